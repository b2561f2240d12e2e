"""Stories: which turn each counts for. Without one, a player has no turn."""

from datetime import datetime

from pbem.games.contract import MASTER, Refusal, Seat
from pbem.games.thule import news, refusals
from pbem.games.thule.news import Counted
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import FINALE, Wait

# One late story can be admitted and the next still count; more than that are never needed.
_WORTH_KEEPING = 2


def next_due(state: State, rules: ThuleRules) -> datetime | None:
    """When the next turn's story is due. The closing summary has no date."""
    return state.limits.get(Wait.MONTH) if state.turn < rules.campaign.turns else None


def has_told(state: State, seat: Seat) -> bool:
    """He has sent the next turn's story in time, or the closing summary."""
    due = state.limits.get(Wait.MONTH)
    return any(due is None or arrival < due for arrival in state.players[seat].stories.unspent)


def credit(table: Table, seat: Seat) -> None:
    state = table.state
    if seat in state.left_out and state.wait not in (*FINALE, Wait.OVER):
        table.tell(news.StoryCounted(to=(seat,), seat=seat, counted=Counted.LEFT_OUT))
        table.tell(news.LeftOutWrote(seat=seat))
    elif seat not in state.players or state.wait is Wait.OVER:
        table.tell(news.StoryCounted(to=(seat,), seat=seat, counted=Counted.NOTHING))
    # A report marked as a story is credited both by its order and by its prose.
    elif table.now not in table.player(seat).stories.unspent:
        counted, turn = _count(table, seat)
        table.tell(news.StoryCounted(to=(seat,), seat=seat, counted=counted, turn=turn))


def _count(table: Table, seat: Seat) -> tuple[Counted, int]:
    state, player = table.state, table.player(seat)
    if not player.stories.army:
        table.change_stories(seat, army=True)
        return Counted.ARMY, 0
    can_play = state.wait is Wait.EVENTS and not player.has_turn
    if state.began and table.now < state.began:
        if player.has_turn:
            return Counted.EXTRA, state.turn
        if can_play:
            _give_turn(table, seat)
            return Counted.TURN, state.turn
        table.tell(news.StoryConfirmedLate(to=(seat, MASTER), seat=seat, turn=state.turn))

    told, due = has_told(state, seat), next_due(state, table.rules)
    _keep(table, seat, due)
    if can_play:
        if not player.late:
            ask_about_late(table, seat)
        return Counted.LATE, state.turn
    if due is None:
        return Counted.SUMMARY, 0
    if table.now < due:
        return Counted.EXTRA if told else Counted.TURN, state.turn + 1
    # The month has turned, though the campaign has yet to.
    if not told:
        return Counted.LATE, state.turn + 1
    if state.turn + 2 > table.rules.campaign.turns:
        return Counted.SUMMARY, 0
    return Counted.TURN, state.turn + 2


def _keep(table: Table, seat: Seat, due: datetime | None) -> None:
    unspent = table.player(seat).stories.unspent
    alike = [each for each in unspent if due is None or (each < due) == (table.now < due)]
    if len(alike) < _WORTH_KEEPING:
        table.change_stories(seat, unspent=tuple(sorted((*unspent, table.now))))


def count_report(table: Table, seat: Seat) -> Refusal | None:
    """`Vale como historia`."""
    if not table.player(seat).stories.report:
        return refusals.NoReportToCount()
    table.change_stories(seat, report=False)
    credit(table, seat)
    return None


def put_off(table: Table, due: datetime) -> None:
    """Stories are about to be due later. One that was promised the turn after still gets it."""
    state = table.state
    was = state.limits[Wait.MONTH]
    for seat in state.seats:
        if due > was and has_told(state, seat):
            unspent = state.players[seat].stories.unspent
            moved = tuple(arrival if arrival < was else max(arrival, due) for arrival in unspent)
            table.change_stories(seat, unspent=moved)


def spend(table: Table, seat: Seat, due: datetime) -> None:
    """As a turn begins, the stories that came in time buy it. Later ones stay."""
    unspent = table.player(seat).stories.unspent
    later = tuple(arrival for arrival in unspent if arrival >= due)
    table.change_stories(seat, unspent=later)
    table.change_player(seat, has_turn=len(later) < len(unspent))


def ask_about_late(table: Table, seat: Seat) -> None:
    table.change_player(seat, late=True)
    state = table.state
    table.tell(news.LateStory(seat=seat, turn=state.turn, until=state.limits[Wait.EVENTS]))


def turn_down(table: Table, seat: Seat, *, silent: bool) -> None:
    table.change_player(seat, late=False)
    table.tell(news.StoryNotAdmitted(seat=seat, turn=table.state.turn, silent=silent))


def admit(table: Table, seat: Seat) -> Refusal | None:
    """The master takes a story as told: the army's, the one he is asked about, or the next."""
    state, player = table.state, table.player(seat)
    turn = state.turn
    if state.wait is Wait.EVENTS and not player.has_turn:
        table.change_stories(seat, army=True, unspent=player.stories.unspent[1:])
        _give_turn(table, seat)
    elif not player.stories.army:
        table.change_stories(seat, army=True)
        turn = 0
    elif turn and not player.has_turn and state.wait not in (Wait.MONTH, *FINALE):
        return refusals.WrongMoment(needs=Wait.EVENTS, now=state.wait)
    # Just after an admission, a second copy of it must not give away the next story.
    elif state.wait in (Wait.ARMIES, Wait.EVENTS) or has_told(state, seat):
        return refusals.StoryNotOwed(seat=seat)
    else:
        in_time = min(table.now, state.limits.get(Wait.MONTH, table.now)) - datetime.resolution
        table.change_stories(seat, unspent=(in_time, *player.stories.unspent[1:]))
        turn += 1
    table.tell(news.StoryAdmitted(seat=seat, turn=turn))
    return None


def _give_turn(table: Table, seat: Seat) -> None:
    table.change_player(seat, has_turn=True, late=False)
    table.change(queue=(*table.state.queue, seat))
