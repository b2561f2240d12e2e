"""The parts of a mail of news, and of the monthly report."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import UnionType
from typing import Literal

from pbem.games.contract import EVERYONE, Event
from pbem.games.thule import events
from pbem.reports.page import Page
from pbem.reports.thule.headlines import ThuleHeadline, headlines_of, month_of

# These ask something of the reader, and so come with his options.
_ASKING = (
    events.YourPick
    | events.TurnBegan
    | events.BattleSheet
    | events.CrownsRevealed
    | events.LoneReport
    | events.ReportsDiffer
    | events.ResultOwed
    | events.ResultWithdrawn
    | events.ResultAnnulled
    | events.PostponementAsked
    | events.BattlePostponed
    | events.PickPassed
    | events.TerritoryOpened
    | events.TerritoryOwed
    | events.Rests
)
# These need the free land too.
_MAPPED = (
    events.CapitalsDrawn
    | events.TerritoryOpened
    | events.TerritoryOwed
    | events.IslandRedrawn
    | events.IslandCharted
)
# These would push the deadline off the first screen.
_LONG = (
    events.BattleSheet
    | events.TurnBegan
    | events.PurchasesMade
    | events.FinaleSheet
    | events.DisasterStruck
)
_MOST_BEFORE_TODO = 2
# The box that says what to do tells these already.
_IN_THE_BOX = events.YourPick | events.PostponementAsked
# A monthly report tells these in its own way, or makes them pointless.
_OUTDATED = (
    events.Accounts
    | events.YourPick
    | events.BattleSheet
    | events.CrownsRevealed
    | events.LoneReport
    | events.ReportsDiffer
)


@dataclass(frozen=True)
class ThuleNews:
    headlines: Sequence[ThuleHeadline]
    # The events told before the box that says what to do, and those told after it.
    first: Sequence[Event]
    with_todo: bool
    sheets: Sequence[Event]
    rest: Sequence[Event]
    island: Literal["whole", "empires", "picture"] | None
    with_options: bool


@dataclass(frozen=True)
class MonthlyReport:
    headlines: Sequence[ThuleHeadline]
    accounts: events.Accounts | None
    private: Sequence[Event]


def news_of(happened: Sequence[Event], page: Page) -> ThuleNews:
    def any_of(kinds: type | UnionType) -> bool:
        return any(isinstance(each, kinds) for each in happened)

    headlines = headlines_of(happened, page.view, page.rules)
    first: list[Event] = [each for each in happened if isinstance(each, events.FinaleBegan)]
    rest = [each for each in happened if not isinstance(each, _IN_THE_BOX | events.FinaleBegan)]
    if len(rest) <= _MOST_BEFORE_TODO and not (headlines or any_of(_LONG | events.YourPick)):
        first, rest = first + rest, []
    fought = any(
        isinstance(each, events.BattleSettled) and page.reader in each.battle.pair
        for each in happened
    )
    island: Literal["whole", "empires", "picture"] | None = "empires" if page.with_map else None
    if any_of(_MAPPED | events.EmpiresFounded):
        island = "whole" if any_of(_MAPPED) else "picture"
    return ThuleNews(
        headlines=headlines,
        first=first,
        with_todo=not any_of(events.CampaignEnded | events.RulingWanted),
        sheets=[each for each in rest if isinstance(each, events.BattleSheet)],
        rest=[each for each in rest if not isinstance(each, events.BattleSheet)],
        island=island,
        with_options=fought or any_of(_ASKING),
    )


def report_of(happened: Sequence[Event], page: Page) -> MonthlyReport | None:
    """Return the reader's own part of a monthly report, if these events make one."""
    if not any(isinstance(each, events.MonthClosed) for each in happened):
        return None
    own = (e for e in happened if isinstance(e, events.Accounts) and e.seat == page.reader)
    accounts = next(own, None)
    return MonthlyReport(
        headlines=month_of(accounts) if accounts else [],
        accounts=accounts,
        private=[e for e in happened if e.to is not EVERYONE and not isinstance(e, _OUTDATED)],
    )
