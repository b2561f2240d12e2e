"""Which of a mail's events gives it its subject, and what that says."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from pbem.games.contract import Event, Seat
from pbem.games.thule import events
from pbem.games.thule.state import BattleVerdict, VerdictBasis
from pbem.games.thule.terms import Awaiting, Card
from pbem.reports.page import Page
from pbem.reports.thule.battles import side_of
from pbem.reports.thule.headlines import borders, month_of

# From the most pressing.
_RANKED = (
    events.CampaignEnded, events.RulingWanted, events.RulingsOwed, events.LateStory,
    events.ArmiesMissing, events.LeftOutWrote, events.StoryConfirmedLate, events.FinaleSheet,
    events.FinaleBegan, events.MonthClosed, events.YourPick, events.ReportsDiffer,
    events.BattleSheet, events.LoneReport, events.PostponementAsked, events.PickPassed,
    events.StoryNotAdmitted, events.TurnBegan, events.ResultAnnulled, events.ResultWithdrawn,
    events.BattlePostponed,
    events.PurchasesMade, events.EmpiresFounded, events.TerritoryOpened, events.CapitalsDrawn,
    events.StoryOwed, events.ResultOwed, events.TerritoryOwed, events.BattleSettled,
    events.CrownsRevealed, events.Rests, events.Paired, events.EventPicked, events.EpithetEarned,
    events.EpithetsWanted, events.Departed, events.Landed, events.IslandRedrawn, events.Adjusted,
    events.IslandCharted, events.HexEdited, events.PickSkipped, events.StoryAdmitted,
)  # fmt: skip


@dataclass(frozen=True)
class Phrase:
    """The id of a message under `subject.`, and the values that it may use."""

    kind: str
    name: str = ""
    rival: Seat = ""
    turn: int = 0
    month: date | None = None
    card: Card | None = None
    verdict: BattleVerdict | None = None
    result: str = ""
    # The reader's figure, and the one that it is set against.
    amount: int = 0
    against: int = 0
    count: int | None = None


@dataclass(frozen=True)
class Subject:
    # Also the mail's heading.
    title: Phrase
    # What it means for the reader.
    news: Phrase | None = None


def subject_of(happened: Sequence[Event], page: Page) -> Subject:
    def is_about_another(event: Event) -> bool:
        own_news = events.StoryNotAdmitted | events.Rests | events.PickPassed
        return isinstance(event, own_news) and event.seat != page.reader

    last = {type(each): each for each in happened if not is_about_another(each)}
    top = next((last[kind] for kind in _RANKED if kind in last), None)
    if top is None:
        return Subject(Phrase("other"))
    title = (
        _question(top)
        or _battle(top, page)
        or _change_of_plan(top)
        or _turn(top, page)
        or _campaign(top, page)
    ) or Phrase("override")
    return Subject(title, _news(top, happened, page))


def _news(top: Event, happened: Sequence[Event], page: Page) -> Phrase | None:
    seat = page.reader
    if not (seat and page.view.own):
        return None
    match top:
        case events.MonthClosed():
            own = (e for e in happened if isinstance(e, events.Accounts) and e.seat == seat)
            if accounts := next(own, None):
                line = month_of(accounts)[0]
                return Phrase(f"month_{line.kind}", rival=line.seat, result=line.result)
        case events.PurchasesMade():
            lines = borders(top, seat)
            won, lost = (
                sum(len(e.hexes) for e in lines if e.kind == k) for k in ("gained", "lost")
            )
            kind = "traded" if won and lost else lines[0].kind
            return Phrase(f"land_{kind}", amount=won or lost, against=lost)
        case events.CrownsRevealed(battle=battle) if seat in battle.pair:
            sides = (side_of(battle, s, page.view, page.rules) for s in (seat, battle.rival(seat)))
            mine, his = (side.points for side in sides)
            return Phrase("armies", amount=mine, against=his)
        case events.TerritoryOpened() if page.view.own.entitlement:
            return Phrase("entitlement", amount=page.view.own.entitlement)
    return None


def _question(event: Event) -> Phrase | None:
    match event:
        case events.RulingWanted(battle=battle):
            return Phrase("ruling", *battle.pair)
        case events.RulingsOwed():
            return Phrase("rulings", count=len(event.battles))
        case events.LateStory() | events.LeftOutWrote():
            return Phrase("admission", event.seat)
        case events.StoryConfirmedLate():
            return Phrase("confirmed_late", event.seat)
        case events.ArmiesMissing():
            return Phrase("armies_missing")
        case events.EpithetsWanted():
            return Phrase("epithets_wanted", event.army)
    return None


def _battle(event: Event, page: Page) -> Phrase | None:
    match event:
        case events.Paired():
            return Phrase("challenge", *event.pair)
        case events.BattleSheet(battle=battle) if page.reader:
            kind = "your_battle" if battle.turn else "your_opening"
            return Phrase(kind, rival=battle.rival(page.reader), turn=battle.turn)
        case events.BattleSheet(battle=battle):
            return Phrase("battles" if battle.turn else "openings", turn=battle.turn)
        case events.CrownsRevealed(battle=battle):
            return Phrase("mustered", *battle.pair)
        case events.LoneReport(battle=b) if page.reader and page.reader in b.silent:
            return Phrase(
                "confirm_last" if event.reminder else "confirm", rival=b.rival(page.reader)
            )
        case events.LoneReport(battle=battle):
            return Phrase("unconfirmed_last" if event.reminder else "unconfirmed", *battle.pair)
        case events.ReportsDiffer(battle=battle):
            return Phrase("differ", *battle.pair)
        case events.ResultOwed():
            return Phrase("result_owed", rival=event.rival)
        case events.BattleSettled(battle=battle):
            kind = "unplayed" if battle.basis is VerdictBasis.UNPLAYED else "settled"
            return Phrase(kind, *battle.pair, verdict=battle.verdict)
        case events.Rests():
            return Phrase("you_rest" if event.turn else "no_opening", turn=event.turn)
        case events.EpithetEarned():
            return Phrase("epithet", event.seat)
    return None


def _change_of_plan(event: Event) -> Phrase | None:
    match event:
        case events.PostponementAsked():
            return Phrase("postponement_asked", event.seat, event.battle.rival(event.seat))
        case events.BattlePostponed():
            return Phrase("postponed", *event.battle.pair)
        case events.ResultWithdrawn():
            return Phrase("withdrawn", event.seat, event.battle.rival(event.seat))
        case events.ResultAnnulled():
            return Phrase("annulled", *event.battle.pair)
        case events.PickPassed():
            return Phrase("still_event" if event.wait is Awaiting.EVENTS else "still_rival")
        case events.IslandCharted():
            return Phrase("charted")
    return None


def _turn(event: Event, page: Page) -> Phrase | None:
    match event:
        case events.StoryOwed():
            kind = "story_owed" if event.turn else "army_owed" if page.reader else "armies_owed"
            return Phrase(kind, turn=event.turn)
        case events.StoryNotAdmitted():
            return Phrase("turn_lost", turn=event.turn)
        case events.TurnBegan():
            kind = "began_without" if page.reader in event.without_story else "began"
            return Phrase(kind, turn=event.turn, month=event.month)
        case events.YourPick():
            what = "event" if event.wait is Awaiting.EVENTS else "rival"
            kind = f"your_{what}" if page.reader else f"his_{what}"
            return Phrase(kind, event.to[0] if event.to else "", turn=page.turn)
        case events.EventPicked(choice=choice):
            who = "you" if event.seat == page.reader else "he"
            return Phrase(
                f"{who}_{'picked' if choice.card else 'passed'}", event.seat, card=choice.card
            )
        case events.MonthClosed():
            kind = "report" if page.view.own else "gazette"
            return Phrase(kind, turn=event.turn, month=event.month)
        case events.PurchasesMade():
            return Phrase("conquests", turn=event.turn)
    return None


def _campaign(event: Event, page: Page) -> Phrase | None:
    match event:
        case events.IslandRedrawn():
            return Phrase("island")
        case events.CapitalsDrawn():
            return Phrase("left_out" if page.reader and not page.view.own else "capitals")
        case events.TerritoryOpened():
            has_chosen = page.view.own and page.reader not in page.view.awaited
            return Phrase("territory_chosen" if has_chosen else "territory")
        case events.TerritoryOwed():
            return Phrase("territory_owed")
        case events.EmpiresFounded():
            return Phrase("founded")
        case events.Landed():
            return Phrase("you_landed" if event.seat == page.reader else "he_landed", event.seat)
        case events.Departed():
            return Phrase("departed", event.seat)
        case events.FinaleBegan():
            return Phrase("ruins", event.champion)
        case events.FinaleSheet():
            return Phrase("finale", event.champion)
        case events.CampaignEnded():
            return Phrase("treasure", event.winner) if event.winner else Phrase("ended")
    return None
