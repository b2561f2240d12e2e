"""The Thule demo: a whole campaign with its stories, a missed one and a disputed result."""

from datetime import timedelta
from itertools import count

from pbem.demo.bot import Bot
from pbem.demo.mailbox import AttachedFile
from pbem.demo.progress import FinalStanding
from pbem.demo.scripts import Script
from pbem.demo.thule import CASTS, SETTINGS, choose, owes_story
from pbem.games.contract import Command
from pbem.games.thule.orders import CountAsStory, EndFinale, ReportResult, SetResult
from pbem.games.thule.standings import standings as by_size
from pbem.games.thule.terms import Awaiting, BattleOutcome, FinaleEnding, Grade
from pbem.games.thule.view import ThuleView
from pbem.orders.commands import Ready
from pbem.referee.match import Match
from pbem.reports.maps import to_png
from pbem.resources import LAYOUTS, read_text

# Their places in the cast.
_PAINTER, _FORGETFUL = 0, -1
_MISSED_TURN = 3
# In this turn the painter and his rival both claim the victory.
_DISPUTED_TURN = 2
_BANNER = LAYOUTS / "demo" / "landfall.svg"
# The month's battle is over, so there is something to tell.
_STORY_TIME = (Awaiting.PURCHASES, Awaiting.MONTH, Awaiting.SUMMARIES)


def _player(bot: Bot) -> None:
    view: ThuleView = bot.view
    if bot.is_player(_FORGETFUL) and view.turn == _MISSED_TURN and bot.first_time("missed"):
        bot.point_out("missed_story")
    reported = bot.is_player(_PAINTER) and (view.turn, view.wait) == (4, Awaiting.PURCHASES)
    if reported and bot.first_time("report"):
        bot.point_out("report")
    if view.wait is Awaiting.ARMIES:
        if bot.first_time("army"):
            _present_army(bot, view)
        return
    if bot.seat in view.awaited and bot.first_time(view.turn, view.wait):
        _give_orders(bot, view, list(choose(view, bot.rules, bot.rng)))
    if bot.view.wait in _STORY_TIME and _will_tell(bot, bot.view):
        _tell_story(bot, bot.view)


def _will_tell(bot: Bot, view: ThuleView) -> bool:
    return owes_story(view) and not (bot.is_player(_FORGETFUL) and view.turn + 1 == _MISSED_TURN)


def _present_army(bot: Bot, view: ThuleView) -> None:
    orders = choose(view, bot.rules, bot.rng)
    text = "\n\n".join([*map(bot.line, orders), bot.phrasebook.say("army_story", bot.seat)])
    if bot.is_player(_PAINTER):
        picture = AttachedFile(
            bot.phrasebook.say("picture_name"), "image/png", to_png(read_text(_BANNER))
        )
        bot.write(text, meaning=orders, picture=picture)
        bot.point_out("painted")
    else:
        bot.write(text, meaning=orders)


def _tell_story(bot: Bot, view: ThuleView) -> None:
    me = view.players[bot.seat]
    if view.story_due is None:
        bot.write(bot.phrasebook.say("closing_summary", me))
    else:
        episode = next(number for number in count() if bot.first_time("episode", number))
        bot.write(bot.phrasebook.say("monthly_story", me, episode))


def _give_orders(bot: Bot, view: ThuleView, orders: list[Command]) -> None:
    match orders:
        case [ReportResult() as result]:
            _report_battle(bot, view, result)
        case _ if view.wait is Awaiting.PURCHASES:
            bot.order([*orders, Ready()])
            if bot.is_player(_PAINTER) and view.turn == 1:
                bot.point_out("bought", sample=True)
        case [_, *_]:
            bot.order(orders)


def _report_battle(bot: Bot, view: ThuleView, result: ReportResult) -> None:
    assert view.own and view.own.battle
    battle, players = view.own.battle, bot.simulation.match.referee.players
    if not battle.reports:
        bot.simulation.let_time_pass(timedelta(days=3))
    if view.turn == _DISPUTED_TURN and players[_PAINTER] in battle.pair:
        result = ReportResult(outcome=BattleOutcome.WIN, grade=Grade.MARGINAL)
    orders: list[Command] = [result]
    # Every other month his report is his story too.
    if (players.index(bot.seat) + view.turn) % 2 and view.story_due and _will_tell(bot, view):
        orders.insert(0, CountAsStory())
    prose = bot.phrasebook.say("battle_report", bot.seat, battle.rival(bot.seat), result, view.turn)
    bot.write("\n".join([*map(bot.line, orders), "", prose]), meaning=orders)


def _master(bot: Bot) -> None:
    view: ThuleView = bot.view
    painter = bot.simulation.match.referee.players[_PAINTER]
    for battle in view.battles:
        first, second = battle.pair
        ruling = SetResult(first=first, second=second, winner=painter, grade=Grade.MARGINAL)
        asked = " ".join(bot.mailbox.from_referee().mail.body("plain").split())
        if not battle.verdict and bot.line(ruling) in asked and bot.first_time("ruling"):
            bot.point_out("disputed")
            bot.write(bot.phrasebook.say("ruling", bot.line(ruling)), meaning=[ruling])
    if view.wait is Awaiting.FINAL_BATTLE and bot.first_time("finale"):
        bot.simulation.let_time_pass(timedelta(days=9))
        ending = EndFinale(ending=FinaleEnding.LARGEST, seat=view.champion)
        bot.write(bot.line(ending), meaning=[ending])
        bot.point_out("ended")


def _standings(match: Match) -> list[FinalStanding]:
    winner = match.view(None).winner
    empires = [
        FinalStanding(each.seat, each.hexes, each.seat == winner) for each in by_size(match.state)
    ]
    return sorted(empires, key=lambda each: not each.won)


SCRIPT = Script(
    casts=CASTS,
    settings=SETTINGS,
    seed="demo",
    turns=lambda rules: rules.campaign.turns,
    standings=_standings,
    player=_player,
    master=_master,
)
