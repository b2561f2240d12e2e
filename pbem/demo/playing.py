"""Plays one game's script from the invitations to the last mail."""

from collections.abc import Callable
from itertools import cycle
from pathlib import Path

from pbem.demo.bot import Bot
from pbem.demo.game_pages import write_game
from pbem.demo.mail_clients import CLIENTS
from pbem.demo.phrasebook import Phrasebook
from pbem.demo.progress import GameResult, Progress
from pbem.demo.scripts import Script, script_of
from pbem.demo.simulation import DemoFailed, Simulation, open_simulation
from pbem.games.contract import MASTER, Seat
from pbem.orders.words import fold
from pbem.referee.opening import NewMatch

# A match that waits for the master is reminded for ever, so a script that forgets him must stop.
_MOST_IDLE_ALARMS = 50


def play(
    game: str, locale: str, folder: Path, imap: bool, tell: Callable[[Progress], object]
) -> GameResult:
    """Play one game to its end, and leave its home, inboxes and pages in the folder."""
    script, phrasebook = script_of(game), Phrasebook(game, locale)
    cast = script.casts[locale]
    new = NewMatch(
        game=game,
        name=cast.match,
        master=_address(MASTER),
        players=[(seat, _address(seat)) for seat in cast.players],
        settings={**script.settings, "language": locale},
        seed=script.seed,
    )
    with open_simulation(folder, new, imap=imap) as simulation:
        bots = [
            Bot(simulation, mailbox, phrasebook, client, script.seed)
            for mailbox, client in zip(simulation.mailboxes.values(), cycle(CLIENTS))
        ]
        idle = 0
        while not simulation.match.stage.over:
            sent = simulation.sent
            if not _answer_mail(script, bots):
                simulation.await_alarm()
            idle = idle + 1 if simulation.sent == sent else 0
            if idle > _MOST_IDLE_ALARMS:
                raise DemoFailed(f"{game} is stuck in {simulation.match.stage.place}")
            tell(_progress(game, script, simulation))
        _answer_mail(script, bots)
        return write_game(simulation, phrasebook, script.standings(simulation.match), folder)


def _answer_mail(script: Script, bots: list[Bot]) -> bool:
    """Let each bot that has new mail answer it. False if none has any."""
    anybody = False
    for bot in bots:
        if bot.fetch_mail():
            (script.master if bot.seat == MASTER else script.player)(bot)
            anybody = True
    return anybody


def _progress(game: str, script: Script, simulation: Simulation) -> Progress:
    mails = simulation.sent + simulation.received
    match = simulation.match
    return Progress(game, match.stage.turn, script.turns(match.rules), match.stage.over, mails)


def _address(seat: Seat) -> str:
    return f"{fold(seat)}@example.com"
