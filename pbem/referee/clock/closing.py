"""How a stage closes: early when all are ready, and by way of the master if he reviews it."""

from collections.abc import Sequence
from datetime import timedelta

from pbem.games.contract import EVERYONE, MASTER, MasterChoice, Refusal, Step
from pbem.games.dice import LOT_SIDES, Roll, derive
from pbem.games.moves import Close
from pbem.orders.master import Publish
from pbem.referee import secrecy
from pbem.referee.facts.mails import Preview
from pbem.referee.facts.notices import (
    Because,
    ClosedUnreached,
    ClosingEarly,
    CorrectionPublished,
    DiceWereChanged,
    DieChanged,
    NotClosingEarly,
)
from pbem.referee.match import Match
from pbem.referee.news.digest import ask_master
from pbem.referee.stored.state import Review
from pbem.store import outbox

NOTICE = timedelta(minutes=30)
REVIEW = timedelta(hours=24)


def close_early_if_ready(match: Match) -> None:
    """Bring the close forward if everybody is ready, and put it back if not any more."""
    referee, stage = match.referee, match.stage
    if not stage.sealed or not stage.deadline or referee.pause or referee.review:
        return
    if referee.closing_at and referee.closing_at <= match.now:
        return
    answers = [referee.seat(seat).ready for seat in (MASTER, *stage.playing)]
    ready = (
        False not in answers
        and (True in answers or not stage.quorum)
        and all(match.seat(seat).ready or match.is_absent(seat) for seat in stage.quorum)
    )
    may_begin = not (referee.closing_at or referee.quiet_until)
    if ready and may_begin and (at := match.end_of_wait(match.now + NOTICE)) < stage.deadline:
        referee.set_closing(at)
        match.tell(ClosingEarly(to=EVERYONE, at=at))
    elif referee.closing_at and not ready:
        referee.set_closing(None)
        match.tell(NotClosingEarly(to=EVERYONE))


def close(match: Match, *, forced: bool) -> Refusal | None:
    """Close the stage, and tell the master who missed it for want of its mail."""
    silent = (seat for seat in match.silent if not match.seat(seat).active)
    unreached = tuple(s for s in silent if outbox.is_unreached(match.session, match.name, s))
    place, refusal = match.stage.place, _close_or_review(match, forced=forced)
    # A game may put off a stage in which nobody wrote, and then nobody has missed it.
    closed = match.stage.place != place or match.referee.review
    if unreached and closed and not match.stage.over:
        match.tell(ClosedUnreached(to=(MASTER,), seats=unreached))
    return refusal


def _close_or_review(match: Match, *, forced: bool) -> Refusal | None:
    referee = match.referee
    if referee.review_on and match.stage.sealed and not referee.master_plays:
        trial = match.game.close(match.state, forced, match.context(match.dice()))
        if isinstance(trial, Step) and match.game.stage(trial.state).place != match.stage.place:
            open_review(match)
            return None
    outcome = match.play(Close(forced=forced))
    return outcome if isinstance(outcome, Refusal) else None


def open_review(match: Match, published: Sequence[Roll] = ()) -> None:
    rolls = [roll for roll in published if roll.sides < LOT_SIDES]
    review = Review(
        until=match.end_of_wait(match.now + REVIEW),
        dice=tuple((roll.label, roll.sides) for roll in rolls),
        fixed={number: roll.value for number, roll in enumerate(rolls, 1) if roll.fixed},
    )
    match.referee.start_review(review)
    match.request_preview()


def publish(match: Match) -> Refusal | None:
    review = match.referee.review
    assert review
    if match.referee.correcting:
        # The stage may close with no other news for some, who would not know that play goes on.
        match.tell(CorrectionPublished(to=EVERYONE))
    if review.fixed:
        match.tell(DiceWereChanged(to=EVERYONE, count=len(review.fixed)))
    for number, value in review.fixed.items():
        label, sides = review.dice[number - 1]
        rolled = derive(match.row.secret, match.referee.reopened, label, sides)
        match.tell(DieChanged(to=(label.seat,), label=label, before=rolled, after=value))
    for reason in dict.fromkeys(filter(None, review.reasons.values())):
        match.tell(Because(to=EVERYONE, reason=reason))
    outcome = match.play(Close(forced=True))
    match.referee.end_review()
    return outcome if isinstance(outcome, Refusal) else None


def show_preview(match: Match) -> None:
    """Send the master the outcome as it now stands."""
    referee = match.referee
    assert referee.review
    for seat in filter(None, (MASTER, referee.deputy)):
        preview = (
            Preview(referee.review.until, blind=True) if referee.is_blind(seat) else _outcome(match)
        )
        # Publishing is no safe guess while there are late orders that he may want to admit.
        ask_master(match, seat, preview, [] if preview.late else [MasterChoice(Publish())])
    referee.note_dice_seen()


def _outcome(match: Match) -> Preview:
    review, dice = match.referee.review, match.dice()
    assert review
    step = match.game.close(match.state, True, match.context(dice))
    step = step if isinstance(step, Step) else Step(match.state)
    rolls = [roll for roll in dice.rolls if roll.sides < LOT_SIDES]
    numbers = match.referee.number_dice([(roll.label, roll.sides) for roll in rolls])
    return Preview(
        review.until,
        blind=False,
        dice=[(numbers[roll.label, roll.sides], roll) for roll in rolls],
        orders=secrecy.orders_for(match, MASTER) or (),
        view=match.game.view(step.state, None, match.rules),
        events=[event for event in step.events if event.seen_by(MASTER)],
        dossiers=secrecy.dossiers(match, MASTER, step.state, step.events),
        late=list(filter(match.is_late, match.referee.players)),
    )
