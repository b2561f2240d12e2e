"""Takes a phase back to its start, so that players can order again."""

from pbem.games.thule import calendar, flow, roster
from pbem.games.thule.state import State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import Wait


def reopen(table: Table, last: State) -> None:
    """The table holds the phase's first state. What players told and who plays are not undone."""
    if last.wait is table.state.wait and last.wait in (Wait.ARMIES, Wait.PURCHASES):
        # Nothing had been resolved yet, so every list can stay as it was.
        table.state = last
    else:
        _carry_over(table, last)
    state = table.state
    calendar.begin(table, state.wait)
    table.change(queue=state.queue)
    if state.wait is Wait.MONTH and state.limits[Wait.MONTH] <= table.now:
        calendar.move_limit(table, calendar.after(table.now, table.rules.calendar.margin))
    for battle in state.open_battles:
        if battle.stands_at:
            stands_at = calendar.after(table.now, table.rules.calendar.lone_report)
            table.change_battle(battle, stands_at=stands_at)
    if state.picker:
        flow.settle(table)


def _carry_over(table: Table, last: State) -> None:
    for seat in table.state.seats:
        if seat not in (*last.players, *last.left_out):
            roster.leave(table, seat)
    table.change(scenarios=last.scenarios, epithets=last.epithets)
    for seat in last.seats:
        if seat not in table.state.players and roster.join(table, seat):
            continue
        later = last.players[seat]
        table.change_player(seat, army=later.army, stories=later.stories, late=later.late)
        if table.state.wait is Wait.EVENTS:
            # A list sent in advance would only repeat his pick.
            table.change_orders(seat, events=None)
            if later.has_turn and not table.player(seat).has_turn:
                table.change_player(seat, has_turn=True)
                table.change(queue=(*table.state.queue, seat))
        elif table.state.wait is Wait.CHALLENGES:
            table.change_orders(seat, rivals=())
