"""What a receipt says of a story, and of an order that comes at the wrong moment."""

from typing import Literal

from pbem.games.thule.events import CountedAs, StoryCounted
from pbem.games.thule.refusals import WrongMoment
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.terms import FIGHTING, FINALE, Awaiting
from pbem.reports.page import Page

_BEFORE_PURCHASES = {Awaiting.EVENTS, Awaiting.CHALLENGES, *FIGHTING} - {Awaiting.OPENING_BATTLE}


def counted_as(story: StoryCounted, page: Page) -> CountedAs:
    """Say what a story counts as. A pause, or reopening the turn, may move the date it missed."""
    author = page.view.players.get(story.seat)
    early = story.counted is CountedAs.LATE and story.turn > page.view.turn
    reprieved = early and author and (page.paused or author.told_next)
    return CountedAs.TURN if reprieved else story.counted


def story_use(turn: int, rules: ThuleRules) -> Literal["army", "turn", "summary"]:
    """Say what the story owed for a turn is. Turn 0 is the set-up."""
    return "summary" if turn > rules.campaign.turns else "turn" if turn else "army"


def moment_of(
    refusal: WrongMoment, turn: int
) -> Literal["early", "bought", "unopened", "finale", "other"]:
    match refusal.needs:
        case Awaiting.PURCHASES if refusal.now in _BEFORE_PURCHASES:
            return "early"
        case Awaiting.PURCHASES if refusal.now is Awaiting.MONTH and turn:
            return "bought"
        case Awaiting.PURCHASES if not turn:
            return "unopened"
        case Awaiting.RESULTS if refusal.now in FINALE:
            return "finale"
    return "other"
