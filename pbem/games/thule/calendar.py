"""When each step of a campaign ends: by the calendar, unless that would leave too little time."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbem.games.contract import Context, Seat
from pbem.games.thule import stories
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import Picker, ThuleState
from pbem.games.thule.terms import Awaiting
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import replace

_DAY = timedelta(days=1)
_HOUR = timedelta(hours=1)
# A step keeps its date if it still has one part in this many of its usual time. That much is
# left of February's purchases, the shortest step, when deadlines are looked at once a day.
_ENOUGH = 3


def month_of(first_month: date, turn: int) -> date:
    year, month = divmod(first_month.year * 12 + first_month.month - 1 + turn - 1, 12)
    return date(year, month + 1, 1)


def moment(day: date, zone: ZoneInfo, hour: int = 0) -> datetime:
    return datetime.combine(day, time(hour), zone).astimezone(UTC)


def end_of(day: date, zone: ZoneInfo) -> datetime:
    return moment(day + _DAY, zone)


def by_day(end: datetime, context: Context[ThuleRules]) -> datetime:
    """Move the end of a wait out of the night, to the morning. Midnight itself stays."""
    hours, local = context.rules.calendar.waking_hours, end.astimezone(context.zone)
    if hours and time(0) < local.time() < time(hours[0]):
        return moment(local.date(), context.zone, hours[0])
    return end


def after(campaign: Campaign, span: timedelta) -> datetime:
    """Return the time `span` from now, rounded up to the minute, as mails print it."""
    end = campaign.now + span
    end += -timedelta(seconds=end.second, microseconds=end.microsecond) % timedelta(minutes=1)
    return by_day(end, campaign.context)


def on_the_hour(start: datetime, span: timedelta, context: Context[ThuleRules]) -> datetime:
    """Return the whole hour nearest to `span` after `start`, which is easy to remember."""
    end = (start.astimezone(UTC) + max(span, _HOUR) + _HOUR / 2).astimezone(context.zone)
    return by_day(end.replace(minute=0, second=0, microsecond=0).astimezone(UTC), context)


def first_month(context: Context[ThuleRules]) -> date:
    if chosen := context.rules.settings.first_month:
        return date.fromisoformat(f"{chosen}-01")
    month = month_of(context.now.astimezone(context.zone).date(), 2)
    while moment(month, context.zone) - context.now < context.rules.calendar.notice:
        month = month_of(month, 2)
    return month


def setup_limits(month: date, context: Context[ThuleRules]) -> dict[Awaiting, datetime]:
    calendar, start = context.rules.calendar, moment(month, context.zone)
    share = (start - context.now) / calendar.army_share
    return {
        Awaiting.ARMIES: on_the_hour(context.now, share, context),
        Awaiting.OPENING_BATTLE: by_day(start - calendar.opening_battle_ends, context),
        Awaiting.TERRITORY: by_day(start - calendar.territory_ends, context),
        Awaiting.MONTH: start,
    }


def turn_limits(state: ThuleState, context: Context[ThuleRules]) -> dict[Awaiting, datetime]:
    settings, zone = context.rules.settings, context.zone
    month, following = (month_of(state.first_month, state.turn + ahead) for ahead in (0, 1))
    days = {
        Awaiting.EVENTS: settings.events_day,
        Awaiting.CHALLENGES: settings.challenges_day,
        Awaiting.CROWNS: settings.crowns_day,
        Awaiting.RESULTS: settings.results_day,
        Awaiting.DISPUTES: settings.disputes_day,
    }
    return {wait: moment(month + day * _DAY, zone) for wait, day in days.items()} | {
        Awaiting.PURCHASES: by_day(
            moment(following - _DAY, zone, settings.purchases_hour), context
        ),
        Awaiting.MONTH: moment(following, zone),
    }


def begin(campaign: Campaign, wait: Awaiting) -> None:
    """Start a step now, and move its deadline if too little time is left."""
    campaign.change(wait=wait, picker=None, queue=(), passed=())
    if wait in campaign.state.limits and wait is not Awaiting.MONTH:
        _leave_time(campaign, wait, campaign.now)


def move_limit(campaign: Campaign, limit: datetime) -> None:
    """Change when the current step ends, and push the later steps as far as they need."""
    wait, limit = campaign.state.wait, by_day(limit, campaign.context)
    _set_limits(campaign, campaign.state.limits | {wait: limit})
    if wait is not Awaiting.MONTH:
        _leave_time(campaign, list(Awaiting)[list(Awaiting).index(wait) + 1], limit)


def renew_month(campaign: Campaign) -> None:
    """Give players a little longer for their stories, because the month is already over."""
    limit = on_the_hour(campaign.now, campaign.rules.calendar.margin, campaign.context)
    _set_limits(campaign, campaign.state.limits | {Awaiting.MONTH: limit})


def renew_overdue_month(campaign: Campaign) -> None:
    """Renew the stories' deadline if it passed over a day ago.

    Deadlines are checked at least daily, so that one passed while the match's clock was stopped.
    """
    due = stories.next_due(campaign.state, campaign.rules)
    if due and campaign.now - due > _DAY:
        renew_month(campaign)


def _leave_time(campaign: Campaign, first: Awaiting, start: datetime) -> None:
    """Keep the date of each step from `first` on, or give it its usual time if that is too soon."""
    limits, usual = dict(campaign.state.limits), _usual_times(campaign)
    for wait in list(Awaiting)[list(Awaiting).index(first) :]:
        if wait in usual:
            if limits[wait] - start < usual[wait] / _ENOUGH:
                limits[wait] = on_the_hour(start, usual[wait], campaign.context)
            start = limits[wait]
    _set_limits(campaign, limits | {Awaiting.MONTH: max(limits[Awaiting.MONTH], start)})


def _set_limits(campaign: Campaign, limits: dict[Awaiting, datetime]) -> None:
    stories.defer_early_stories(campaign, limits[Awaiting.MONTH])
    campaign.change(limits=limits)


def _usual_times(campaign: Campaign) -> dict[Awaiting, timedelta]:
    state, calendar = campaign.state, campaign.rules.calendar
    if state.turn == 0:
        return {
            Awaiting.ARMIES: calendar.army_grace,
            Awaiting.OPENING_BATTLE: calendar.opening_battle_ends,
            Awaiting.TERRITORY: calendar.opening_battle_ends - calendar.territory_ends,
        }
    limits = turn_limits(state, campaign.context)
    starts = [
        moment(month_of(state.first_month, state.turn), campaign.context.zone),
        *limits.values(),
    ]
    spans = zip(limits.items(), starts, strict=False)
    return {wait: end - start for (wait, end), start in spans if wait is not Awaiting.MONTH}


def share_time(campaign: Campaign, seat: Seat, pickers: int) -> Picker:
    """Make a seat the picker, with his share of the waking hours that are left in the phase."""
    until = limit = campaign.state.limits[campaign.state.wait]
    spells = list(_waking_spells(campaign, limit))
    left = sum((length for _, length in spells), timedelta())
    share = max(left / pickers, campaign.rules.calendar.shortest_pick)
    for start, length in spells if pickers > 1 else ():
        if share <= length:
            span = start + share - campaign.now
            until = min(on_the_hour(campaign.now, span, campaign.context), limit)
            break
        share -= length
    picker = Picker(seat=seat, until=until)
    campaign.change(picker=picker)
    return picker


def _waking_spells(campaign: Campaign, limit: datetime) -> Iterator[tuple[datetime, timedelta]]:
    """Yield the start and length of each day's waking hours, from now to a limit."""
    now, zone, hours = campaign.now, campaign.context.zone, campaign.rules.calendar.waking_hours
    if hours is None:
        yield now, limit - now
        return
    day = now.astimezone(zone).date()
    while (start := max(moment(day, zone, hours[0]), now)) < limit:
        if (end := min(moment(day, zone, hours[1]), limit)) > start:
            yield start, end - start
        day += _DAY


def deadline(state: ThuleState) -> datetime | None:
    """Return the next moment at which something happens by itself."""
    if state.wait not in state.limits:
        return None
    timers = [battle.stands_at for battle in state.open_battles if battle.stands_at]
    if state.picker:
        timers.append(state.picker.until)
    return min([state.limits[state.wait], *timers])


def due(state: ThuleState, seat: Seat) -> datetime | None:
    """Return the date for a player's calendar. In a turn, that of his battle or his purchases.

    Picks, crowns and confirmations have hours or a few days, and the mail that asks says which.
    """
    battle = state.battle_of(seat)
    match state.wait:
        case Awaiting.ARMIES:
            owed = not state.players[seat].stories.army
        case Awaiting.TERRITORY:
            owed = seat in state.queue
        case Awaiting.PURCHASES:
            owed = state.players[seat].has_turn
        case Awaiting.OPENING_BATTLE | Awaiting.CROWNS | Awaiting.RESULTS:
            owed = battle in state.open_battles
        case _:
            owed = False
    step = Awaiting.RESULTS if state.wait is Awaiting.CROWNS else state.wait
    own = (each for each in state.postponed_battles if seat in each.pair and not each.reports)
    dates = [state.limits[step] if owed else None, *(each.until for each in own)]
    return min(filter(None, dates), default=None)


def resume(campaign: Campaign, new: datetime) -> None:
    """End a pause: move the next deadline to `new`, and the step's other deadlines as far."""
    state = campaign.state
    lost = new - (deadline(state) or new)

    def later(end: datetime | None) -> datetime | None:
        return end and by_day(end + lost, campaign.context)

    move_limit(campaign, state.limits[state.wait] + lost)
    if state.picker:
        campaign.change(picker=replace(state.picker, until=later(state.picker.until)))
    for battle in (*state.open_battles, *state.postponed_battles):
        campaign.change_battle(battle, stands_at=later(battle.stands_at), until=later(battle.until))


def postpone(campaign: Campaign, old: datetime, new: datetime) -> None:
    """Move the next deadline from `old` to `new`, keeping a margin before the later ones."""
    state, new = campaign.state, by_day(new, campaign.context)
    limit = state.limits[state.wait]
    rest = limit - old if state.picker else min(limit - old, campaign.rules.calendar.margin)
    move_limit(campaign, max(limit, new + rest) if rest else new)
    if state.picker:
        campaign.change(picker=replace(state.picker, until=new))
    for battle in state.open_battles:
        if battle.stands_at and (battle.stands_at == old or battle.stands_at < new):
            campaign.change_battle(battle, stands_at=new)
