"""The Astartes demo: a short crusade, with table talk, a typo and a player who needs reminding."""

from datetime import timedelta

from pbem.demo.astartes import CASTS, SETTINGS, choose
from pbem.demo.bot import Bot
from pbem.demo.progress import FinalStanding
from pbem.demo.scripts import Script
from pbem.games.astartes.orders import AskOdds, Invade, Spy
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import Command
from pbem.games.values import replace
from pbem.orders.commands import Ready
from pbem.orders.master import Extend
from pbem.referee.match import Match

# Their places in the cast.
_NEWCOMER, _CHATTY, _FORGETFUL = 0, 1, -1
_FORGOTTEN_TURN = 2
_EXTENDED_TURN = 4
# In these everybody says that he is ready. The others close at their deadline.
_BRISK_TURNS = (1, 3)


def _player(bot: Bot) -> None:
    view: AstartesView = bot.view
    if view.phase == "over":
        return
    if bot.is_player(_FORGETFUL) and view.turn == _FORGOTTEN_TURN:
        if not _deadline_is_near(bot):
            return
        if bot.first_time("reminded"):
            bot.point_out("reminded")
    if not bot.first_time("orders", view.turn):
        return
    if bot.is_player(_NEWCOMER) and view.turn in (0, bot.rules.settings.heresy_turn + 1):
        bot.point_out("report" if view.turn else "invited")
    if talk := bot.phrasebook.say("table_talk", bot.seat, view.turn):
        bot.write(talk)
    _give_orders(bot, view.turn, _first_spy(bot, view) or list(choose(view, bot.rules, bot.rng)))


def _first_spy(bot: Bot, view: AstartesView) -> list[Command]:
    """Order the demo's one espionage, if this bot can.

    Bots seldom spy, and the demo should show every action.
    """
    if view.own and view.own.budget.available.money >= bot.rules.costs.espionage:
        for name in sorted(view.own.legion.explored):
            if view.planets[name].owner not in (None, bot.seat) and bot.simulation.first_time(
                "spy"
            ):
                return [Spy(planet=name)]
    return []


def _deadline_is_near(bot: Bot) -> bool:
    deadline = bot.simulation.match.deadline
    return deadline is not None and deadline - bot.simulation.now <= timedelta(days=1)


def _give_orders(bot: Bot, turn: int, orders: list[Command]) -> None:
    invasion = next((each for each in orders if isinstance(each, Invade)), None)
    if invasion and bot.simulation.first_time("typo"):
        _misspell(bot, orders, invasion)
        orders = []
    elif invasion and bot.simulation.first_time("odds"):
        bot.write(bot.line(AskOdds(attackers=invasion.chapters, defenders=2)))
        bot.point_out("odds")
    if turn in _BRISK_TURNS:
        orders.append(Ready())
    if orders:
        bot.order(orders)
    if bot.is_player(_CHATTY) and turn == 2:
        bot.point_out("ordered", sample=True)


def _misspell(bot: Bot, orders: list[Command], invasion: Invade) -> None:
    """Misspell an invasion's target, so that the referee asks about it, and then answer yes."""
    name = invasion.planet
    slip = replace(invasion, planet=name[:3] + name[2:])
    lines = [bot.line(slip) if each is invasion else bot.phrase(each) for each in orders]
    bot.write("\n".join(lines), meaning=orders, on_purpose_unclear=True)
    bot.point_out("misspelt")
    bot.write(bot.phrasebook.say("yes"), meaning=[invasion])


def _master(bot: Bot) -> None:
    view: AstartesView = bot.view
    if view.turn == _EXTENDED_TURN and bot.first_time("extension"):
        bot.write(bot.phrasebook.say("extension"), meaning=[Extend(by=timedelta(days=2))])
        bot.point_out("extended")
    if view.phase == "over":
        bot.point_out("ended")


def _standings(match: Match) -> list[FinalStanding]:
    """Rank the legions for the front page. One that fell has no rank, and comes last."""
    public: AstartesView = match.view(None)
    players = match.referee.players
    ranked = sorted(players, key=lambda seat: public.players[seat].rank or len(players))
    legions = {seat: match.view(seat).own for seat in ranked}
    return [
        FinalStanding(seat, own.importance if own else 0, seat in public.winners)
        for seat, own in legions.items()
    ]


SCRIPT = Script(
    casts=CASTS,
    settings=SETTINGS,
    seed="demo",
    turns=lambda rules: rules.settings.last_turn,
    standings=_standings,
    player=_player,
    master=_master,
)
