"""The reminders for those who still owe a story, a territory, a result or a ruling."""

from collections.abc import Iterator
from datetime import timedelta

from pbem.games.contract import Context, Reminder
from pbem.games.thule import events, setup, stories
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import FIGHTING, Awaiting

_WEEK = timedelta(days=7)


def reminders(state: ThuleState, context: Context[ThuleRules]) -> list[Reminder]:
    return [*_stories(state, context.rules), *_battles(state, context.rules), *_rulings(state)]


def _stories(state: ThuleState, rules: ThuleRules) -> Iterator[Reminder]:
    if state.wait is Awaiting.ARMIES:
        # An extension comes with its own notice.
        owing = setup.without_army_story(state) if state.graces == 0 else ()
        due, turn = state.limits.get(Awaiting.ARMIES), 0
    else:
        owing = tuple(seat for seat in state.seats if not stories.has_told(state, seat))
        due, turn = stories.next_due(state, rules), state.turn + 1
    if due is None:
        return
    for seat in owing:
        for ahead in rules.calendar.story_reminders:
            yield Reminder(at=due - ahead, event=events.StoryOwed(to=(seat,), turn=turn, due=due))


def _battles(state: ThuleState, rules: ThuleRules) -> Iterator[Reminder]:
    ahead = rules.calendar.reminder
    if state.wait is Awaiting.TERRITORY:
        until = state.limits[Awaiting.TERRITORY]
        for seat in state.queue:
            yield Reminder(at=until - ahead, event=events.TerritoryOwed(to=(seat,), until=until))
    awaited = state.open_battles if state.wait in FIGHTING else ()
    for battle in (*awaited, *state.postponed_battles):
        for seat in battle.silent:
            event: events.ThuleEvent
            if battle.stands_at:
                until = battle.last_word(state.limits) or battle.stands_at
                event = events.LoneReport(to=(seat,), battle=battle, until=until, reminder=True)
            else:
                until = battle.due(state.wait, state.limits)
                event = events.ResultOwed(to=(seat,), rival=battle.rival(seat), until=until)
            yield Reminder(at=until - ahead, event=event)


def _rulings(state: ThuleState) -> Iterator[Reminder]:
    """Remind the master weekly of adjourned battles, which have no default result."""
    battles = tuple(b for b in state.earlier_battles if b.disputed and not b.stands_at)
    end = state.limits.get(Awaiting.MONTH)
    if battles and state.began and end:
        for weeks in range(1, (end - state.began) // _WEEK + 1):
            yield Reminder(
                at=state.began + weeks * _WEEK, event=events.RulingsOwed(battles=battles)
            )
