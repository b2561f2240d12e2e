"""When each wait ends: by the calendar, unless that would leave too little time."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbem.games.contract import Context, Seat
from pbem.games.thule import stories
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import Picker, State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import Wait
from pbem.games.values import replace

_DAY = timedelta(days=1)
_HOUR = timedelta(hours=1)
# A wait keeps its date if it still has one part in this many of its usual time. That much is
# left of February's purchases, the shortest wait, when deadlines are looked at once a day.
_ENOUGH = 3


def month_of(first_month: date, turn: int) -> date:
    year, month = divmod(first_month.year * 12 + first_month.month - 1 + turn - 1, 12)
    return date(year, month + 1, 1)


def moment(day: date, zone: ZoneInfo, hour: int = 0) -> datetime:
    return datetime.combine(day, time(hour), zone).astimezone(UTC)


def after(start: datetime, span: timedelta) -> datetime:
    """Rounded up to the minute, which is how mails print it."""
    end = start.astimezone(UTC) + span
    return end + -timedelta(seconds=end.second, microseconds=end.microsecond) % timedelta(minutes=1)


def on_the_hour(start: datetime, span: timedelta, zone: ZoneInfo) -> datetime:
    """About that much later, at a time that people can remember."""
    end = (start.astimezone(UTC) + max(span, _HOUR) + _HOUR / 2).astimezone(zone)
    return end.replace(minute=0, second=0, microsecond=0).astimezone(UTC)


def first_month(context: Context[ThuleRules]) -> date:
    if chosen := context.rules.settings.first_month:
        return date.fromisoformat(f"{chosen}-01")
    month = month_of(context.now.astimezone(context.zone).date(), 2)
    while moment(month, context.zone) - context.now < context.rules.calendar.notice:
        month = month_of(month, 2)
    return month


def setup_limits(month: date, context: Context[ThuleRules]) -> dict[Wait, datetime]:
    calendar, start = context.rules.calendar, moment(month, context.zone)
    share = (start - context.now) / calendar.army_share
    return {
        Wait.ARMIES: on_the_hour(context.now, share, context.zone),
        Wait.OPENING_BATTLE: start - calendar.opening_battle_ends,
        Wait.TERRITORY: start - calendar.territory_ends,
        Wait.MONTH: start,
    }


def turn_limits(state: State, context: Context[ThuleRules]) -> dict[Wait, datetime]:
    settings, zone = context.rules.settings, context.zone
    month, following = (month_of(state.first_month, state.turn + ahead) for ahead in (0, 1))
    days = {
        Wait.EVENTS: settings.events_day,
        Wait.CHALLENGES: settings.challenges_day,
        Wait.CROWNS: settings.crowns_day,
        Wait.RESULTS: settings.results_day,
        Wait.DISPUTES: settings.disputes_day,
    }
    return {wait: moment(month + day * _DAY, zone) for wait, day in days.items()} | {
        Wait.PURCHASES: moment(following - _DAY, zone, settings.purchases_hour),
        Wait.MONTH: moment(following, zone),
    }


def begin(table: Table, wait: Wait) -> None:
    """Start a wait now."""
    table.change(wait=wait, picker=None, queue=())
    if wait in table.state.limits and wait is not Wait.MONTH:
        _leave_time(table, wait, table.now)


def move_limit(table: Table, limit: datetime) -> None:
    """Change when the current wait ends, and push the later ones as far as they need."""
    wait = table.state.wait
    _set_limits(table, table.state.limits | {wait: limit})
    if wait is not Wait.MONTH:
        _leave_time(table, list(Wait)[list(Wait).index(wait) + 1], limit)


def renew_month(table: Table) -> None:
    """The month is over, and players get a little longer for their stories."""
    limit = on_the_hour(table.now, table.rules.calendar.margin, table.context.zone)
    _set_limits(table, table.state.limits | {Wait.MONTH: limit})


def renew_overdue_month(table: Table) -> None:
    """Deadlines are looked at daily, so one that is more overdue passed with the clock stopped."""
    due = stories.next_due(table.state, table.rules)
    if due and table.now - due > _DAY:
        renew_month(table)


def _leave_time(table: Table, first: Wait, start: datetime) -> None:
    """A wait keeps its date if that leaves it enough time. Otherwise it gets its usual time."""
    limits, usual = dict(table.state.limits), _usual_times(table)
    for wait in list(Wait)[list(Wait).index(first) :]:
        if wait in usual:
            if limits[wait] - start < usual[wait] / _ENOUGH:
                limits[wait] = on_the_hour(start, usual[wait], table.context.zone)
            start = limits[wait]
    _set_limits(table, limits | {Wait.MONTH: max(limits[Wait.MONTH], start)})


def _set_limits(table: Table, limits: dict[Wait, datetime]) -> None:
    stories.put_off(table, limits[Wait.MONTH])
    table.change(limits=limits)


def _usual_times(table: Table) -> dict[Wait, timedelta]:
    state, calendar = table.state, table.rules.calendar
    if state.turn == 0:
        return {
            Wait.ARMIES: calendar.army_grace,
            Wait.OPENING_BATTLE: calendar.opening_battle_ends,
            Wait.TERRITORY: calendar.opening_battle_ends - calendar.territory_ends,
        }
    limits = turn_limits(state, table.context)
    starts = [moment(month_of(state.first_month, state.turn), table.context.zone), *limits.values()]
    spans = zip(limits.items(), starts, strict=False)
    return {wait: end - start for (wait, end), start in spans if wait is not Wait.MONTH}


def share_time(table: Table, pickers: int) -> Picker:
    """Give the head of the queue his share of what is left of the phase."""
    limit = table.state.limits[table.state.wait]
    share = max((limit - table.now) / pickers, table.rules.calendar.shortest_pick)
    until = min(on_the_hour(table.now, share, table.context.zone), limit) if pickers > 1 else limit
    picker = Picker(seat=table.state.queue[0], until=until)
    table.change(picker=picker)
    return picker


def deadline(state: State) -> datetime | None:
    """The next moment at which something happens by itself."""
    if state.wait not in state.limits:
        return None
    timers = [battle.stands_at for battle in state.open_battles if battle.stands_at]
    if state.picker:
        timers.append(state.picker.until)
    return min([state.limits[state.wait], *timers])


def due(state: State, seat: Seat | None) -> datetime | None:
    """The deadline that concerns one player. He is not told when the others' clocks stop."""
    battle = state.battle_of(seat) if seat else None
    limit = state.limits.get(state.wait)
    if state.picker and state.picker.seat == seat:
        return state.picker.until
    if seat and state.wait is Wait.CROWNS and (battle is None or battle.mustered):
        limit = state.limits[Wait.RESULTS]
    return min(filter(None, (limit, battle.stands_at if battle else None)), default=None)


def resume(table: Table, new: datetime) -> None:
    """A pause stopped every clock of the wait, so all move as far as the next one does."""
    state = table.state
    lost = new - (deadline(state) or new)
    move_limit(table, state.limits[state.wait] + lost)
    if state.picker:
        table.change(picker=replace(state.picker, until=state.picker.until + lost))
    for battle in state.open_battles:
        if battle.stands_at:
            table.change_battle(battle, stands_at=battle.stands_at + lost)


def postpone(table: Table, old: datetime, new: datetime) -> None:
    """Move the next deadline. Whatever was due after it keeps some of its distance."""
    state = table.state
    limit = state.limits[state.wait]
    rest = limit - old if state.picker else min(limit - old, table.rules.calendar.margin)
    move_limit(table, max(limit, new + rest) if rest else new)
    if state.picker:
        table.change(picker=replace(state.picker, until=new))
    for battle in state.open_battles:
        if battle.stands_at and (battle.stands_at == old or battle.stands_at < new):
            table.change_battle(battle, stands_at=new)
