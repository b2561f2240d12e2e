"""Takes back what a step decided, so that players can order again. All else stays as it is."""

from pbem.games.thule import calendar, events, flow
from pbem.games.thule.state import Battle, Entry, Side, Source, State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import FIGHTING, Wait
from pbem.games.values import replace


def reopen(table: Table, last: State) -> None:
    """The table holds the step's first state, and goes on from its last."""
    opening, table.state = table.state, last
    wait = last.wait
    calendar.begin(table, wait)
    if wait is Wait.EVENTS:
        _take_back_events(table, opening)
    elif wait is Wait.CHALLENGES:
        _take_back_challenges(table)
    elif wait in FIGHTING:
        for battle in last.current_battles:
            if set(battle.pair) <= set(last.players):
                _take_back_result(table, battle, opening)
    elif wait is Wait.TERRITORY:
        for seat in last.seats:
            table.change_orders(seat, territory=())
    elif wait is Wait.MONTH and last.limits[wait] <= table.now:
        calendar.renew_month(table)
    if wait in (Wait.EVENTS, Wait.CHALLENGES, Wait.TERRITORY, Wait.PURCHASES):
        flow.settle(table)


def _take_back_events(table: Table, opening: State) -> None:
    """From the last pick to the first, since one may have built where another destroyed."""
    queue = tuple(sorted(table.state.active, key=lambda seat: seat not in opening.active))
    for seat in reversed(queue):
        events.take_back(table, seat)
        # A list sent in advance would only repeat his pick.
        table.change_orders(seat, events=None)
    table.change(queue=queue)


def _take_back_challenges(table: Table) -> None:
    for battle in table.state.current_battles:
        table.drop_battle(battle)
    for seat in table.state.seats:
        table.change_orders(seat, rivals=())


def _take_back_result(table: Table, battle: Battle, opening: State) -> None:
    before = _as_it_began(battle, opening)
    lone_report = table.rules.calendar.lone_report
    table.change_battle(
        before, stands_at=before.stands_at and calendar.after(table.now, lone_report)
    )
    for seat in battle.pair:
        was, side = before.sides[seat], battle.sides[seat]
        # The master may have taken away some of what the battle gave.
        table.add_points(seat, max(was.earned - side.earned, -table.player(seat).points))
        if refund := (side.crowns or 0) - (was.crowns or 0):
            table.book(seat, Entry(turn=battle.turn, source=Source.TROOPS, amount=refund))
        table.change_orders(seat, crowns=None)
        if player := opening.players.get(seat):
            table.change_player(seat, last_battle=player.last_battle, scouting=player.scouting)


def _as_it_began(battle: Battle, opening: State) -> Battle:
    before = opening.battles.get(battle.key)
    if before and before.pair == battle.pair:
        return before
    # The master made this pair during the step.
    sealed = opening.wait is Wait.CROWNS
    sides = {
        seat: Side(bonus=side.bonus, cards=side.cards, crowns=None if sealed else side.crowns)
        for seat, side in battle.sides.items()
    }
    return replace(battle, sides=sides, stands_at=None, verdict=None, basis=None)
