"""Which kind of mail some events make, and what its subject says."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.astartes import events
from pbem.games.contract import Event
from pbem.reports.astartes.alliances import pact_reply
from pbem.reports.astartes.report import Headline, report_of
from pbem.reports.astartes.throne import throne_threats
from pbem.reports.page import Page

TopicKind = Literal[
    "you_win", "won", "ended", "exterminated", "throne", "heresy_report", "ranked", "report",
    "begun", "nobody_wrote", "offer", "deals", "reinforcement", "heresy", "joined", "left", "other",
    "your_throne", "invasion", "pact", "pact_agreed",
]  # fmt: skip

# Between reports, the first of these that happened names the mail.
_TOPICS: Sequence[tuple[type[Event], TopicKind]] = (
    (events.CrusadeBegun, "begun"),
    (events.NobodyWrote, "nobody_wrote"),
    (events.DealChanged, "deals"),
    (events.ReinforcementOffered, "reinforcement"),
    (events.ReinforcementInvited, "reinforcement"),
    (events.HeresyBegun, "heresy"),
    (events.LegionFounded, "joined"),
    (events.LegionFell, "left"),
)
_ALTER_PLANS = (
    events.DealChanged, events.ResourcesNow, events.LegionFell, events.WorldChanged,
    events.HeresyBegun,
)  # fmt: skip


@dataclass(frozen=True)
class SubjectTopic:
    kind: TopicKind
    names: Sequence[str] = ()
    rank: int = 0


@dataclass(frozen=True)
class AstartesNews:
    kind: Literal["report", "beginning", "ending", "other"]
    founded: Sequence[Event]
    rest: Sequence[Event]
    ending: events.GameEnded | None
    # His orders may no longer work as they did.
    alters_plan: bool


def news_of(happened: Sequence[Event], page: Page) -> AstartesNews:
    founded = [each for each in happened if isinstance(each, events.LegionFounded)]
    begins = any(isinstance(each, events.CrusadeBegun) for each in happened)
    begins = begins or any(each.seat == page.reader for each in founded)
    ending = _ending(happened)
    between: Literal["beginning", "ending", "other"] = (
        "beginning" if begins else "ending" if ending else "other"
    )
    return AstartesNews(
        kind=between if page.report is None else "report",
        founded=founded,
        rest=[each for each in happened if not isinstance(each, events.LegionFounded)],
        ending=ending,
        alters_plan=any(isinstance(each, _ALTER_PLANS) for each in happened),
    )


def topic_of(happened: Sequence[Event], page: Page) -> SubjectTopic | Headline:
    if ending := _ending(happened):
        if ending.winners == (page.reader,):
            return SubjectTopic("you_win")
        return SubjectTopic("won" if len(ending.winners) == 1 else "ended", ending.winners)
    if page.report is not None:
        return _top_story(happened, page)
    if offers := [each.deal.sender for each in happened if isinstance(each, events.OfferMade)]:
        return SubjectTopic("offer", offers[:1])
    for each in happened:
        if isinstance(each, events.InvitedToInvade) and each.invitation.receiver == page.reader:
            return SubjectTopic("invasion", [each.invitation.sender])
        if isinstance(each, events.PactOffered) and each.receiver == page.reader:
            is_open = pact_reply(each.sender, page.view)
            return SubjectTopic("pact" if is_open else "pact_agreed", [each.sender])
    kinds = {type(each) for each in happened}
    return SubjectTopic(next((topic for kind, topic in _TOPICS if kind in kinds), "other"))


def _top_story(happened: Sequence[Event], page: Page) -> SubjectTopic | Headline:
    report = report_of(happened, page.view, page.rules)
    if report.fallen:
        return SubjectTopic("exterminated")
    for threat in throne_threats(page.view, page.rules):
        held = threat.holder == page.reader
        return SubjectTopic("your_throne" if held else "throne", [threat.planet])
    if any(isinstance(each, events.HeresyBegun) for each in happened):
        return SubjectTopic("heresy_report")
    if report.headlines:
        return report.headlines[0]
    if report.standing:
        return SubjectTopic("ranked", rank=report.standing.rank)
    return SubjectTopic("report")


def _ending(happened: Sequence[Event]) -> events.GameEnded | None:
    return next((each for each in happened if isinstance(each, events.GameEnded)), None)
