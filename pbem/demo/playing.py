"""Plays one game's script from the invitations to the last mail."""

from collections.abc import Callable
from itertools import cycle
from pathlib import Path

from pbem.demo.bot import Bot
from pbem.demo.clients import CLIENTS
from pbem.demo.outcome import Outcome, Progress
from pbem.demo.pages import write_game
from pbem.demo.scripts import Script, script_of
from pbem.demo.voice import Voice
from pbem.demo.world import DemoFailed, World, open_world
from pbem.games.contract import MASTER, Seat
from pbem.orders.words import fold
from pbem.referee.opening import NewMatch

# A match that waits for the master is reminded for ever, so a script that forgets him must stop.
_MOST_IDLE_ALARMS = 50


def play(game: str, folder: Path, imap: bool, tell: Callable[[Progress], object]) -> Outcome:
    """Leaves the home, the inboxes and their pages in the folder."""
    script, voice = script_of(game), Voice(game)
    new = NewMatch(
        game=game,
        name=script.match,
        master=_address(MASTER),
        players=[(seat, _address(seat)) for seat in script.players],
        settings=script.settings,
        seed=script.seed,
    )
    with open_world(folder, new, imap=imap) as world:
        bots = [
            Bot(world, mailbox, voice, client, script.seed)
            for mailbox, client in zip(world.mailboxes.values(), cycle(CLIENTS))
        ]
        idle = 0
        while not world.match.stage.over:
            sent = world.sent
            if not _answer_mail(script, bots):
                world.await_alarm()
            idle = idle + 1 if world.sent == sent else 0
            if idle > _MOST_IDLE_ALARMS:
                raise DemoFailed(f"{game} is stuck in {world.match.stage.place}")
            tell(_progress(game, script, world))
        _answer_mail(script, bots)
        return write_game(world, voice, script.standings(world.match), folder)


def _answer_mail(script: Script, bots: list[Bot]) -> bool:
    """Give each bot that has new mail his say. False if none has."""
    anybody = False
    for bot in bots:
        if bot.fetch_mail():
            (script.master if bot.seat == MASTER else script.player)(bot)
            anybody = True
    return anybody


def _progress(game: str, script: Script, world: World) -> Progress:
    mails = world.sent + world.received
    match = world.match
    return Progress(game, match.stage.turn, script.turns(match.rules), match.stage.over, mails)


def _address(seat: Seat) -> str:
    return f"{fold(seat)}@example.com"
