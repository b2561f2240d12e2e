"""How a stage closes: early when all are ready, and by way of the master if he reviews it."""

from collections.abc import Sequence
from datetime import timedelta

from pbem.games.contract import EVERYONE, MASTER, Refusal, Seat, Step
from pbem.games.dice import LOT_SIDES, Roll, derive
from pbem.games.moves import Close
from pbem.referee.documents.table import Review
from pbem.referee.facts.mails import Preview
from pbem.referee.facts.notices import (
    Because,
    ClosingEarly,
    CorrectionPublished,
    DiceWereChanged,
    DieChanged,
    NotClosingEarly,
)
from pbem.referee.match import Match
from pbem.referee.news import ask_master, dossiers

NOTICE = timedelta(minutes=30)
REVIEW = timedelta(hours=24)


def weigh_readiness(match: Match) -> None:
    """Bring the close forward if everybody is ready, and put it back if not any more."""
    table, stage = match.table, match.stage
    if not stage.sealed or not stage.deadline or table.pause or table.review:
        return
    if table.closing_at and table.closing_at <= match.now:
        return
    answers = [table.chairs[seat].ready for seat in (MASTER, *stage.playing)]
    ready = (
        False not in answers
        and (True in answers or not stage.quorum)
        and all(match.chair(seat).ready or match.is_absent(seat) for seat in stage.quorum)
    )
    if ready and not table.closing_at and match.now + NOTICE < stage.deadline:
        table.closing_at = match.now + NOTICE
        match.tell(ClosingEarly(to=EVERYONE, at=table.closing_at))
    elif table.closing_at and not ready:
        table.closing_at = None
        match.tell(NotClosingEarly(to=EVERYONE))


def close(match: Match, *, forced: bool) -> Refusal | None:
    table = match.table
    if table.review_on and match.stage.sealed and not table.master_plays:
        trial = match.game.close(match.state, forced, match.context(match.dice()))
        if isinstance(trial, Step) and match.game.stage(trial.state).place != match.stage.place:
            open_review(match)
            return None
    outcome = match.play(Close(forced=forced))
    return outcome if isinstance(outcome, Refusal) else None


def open_review(match: Match, published: Sequence[Roll] = ()) -> None:
    rolls = [roll for roll in published if roll.sides < LOT_SIDES]
    match.table.epoch += 1
    match.table.closing_at = None
    match.table.review = Review(
        until=match.now + REVIEW,
        dice=[(roll.label, roll.sides) for roll in rolls],
        fixed={number: roll.value for number, roll in enumerate(rolls, 1) if roll.fixed},
    )
    match.unsaved.preview = True


def publish(match: Match) -> Refusal | None:
    review = match.table.review
    assert review
    if match.table.correcting:
        # The stage may close with no other news for some, who would not know that play goes on.
        match.tell(CorrectionPublished(to=EVERYONE))
    if review.fixed:
        match.tell(DiceWereChanged(to=EVERYONE, count=len(review.fixed)))
    for number, value in review.fixed.items():
        label, sides = review.dice[number - 1]
        rolled = derive(match.row.secret, match.table.reopened, label, sides)
        match.tell(DieChanged(to=(label.seat,), label=label, before=rolled, after=value))
    for reason in dict.fromkeys(filter(None, review.reasons.values())):
        match.tell(Because(to=EVERYONE, reason=reason))
    outcome = match.play(Close(forced=True))
    match.table.review = None
    return outcome if isinstance(outcome, Refusal) else None


def show_preview(match: Match) -> None:
    """Send the master the outcome as it now stands."""
    table = match.table
    assert table.review
    for seat in filter(None, (MASTER, table.deputy)):
        preview = Preview(table.review.until, blind=True) if table.blind(seat) else _outcome(match)
        ask_master(match, seat, preview)
    # These dice have been seen, so any order given from now on gets others.
    table.revision += 1


def planned_lines(match: Match) -> list[tuple[Seat, list[str]]]:
    return [(s, [match.line(order) for order in match.plan(s)]) for s in match.table.players]


def _outcome(match: Match) -> Preview:
    review, dice = match.table.review, match.dice()
    assert review
    step = match.game.close(match.state, True, match.context(dice))
    step = step if isinstance(step, Step) else Step(match.state)
    rolls = [roll for roll in dice.rolls if roll.sides < LOT_SIDES]
    numbers = {die: number for number, die in enumerate(review.dice, 1)}
    for roll in rolls:
        numbers.setdefault((roll.label, roll.sides), len(numbers) + 1)
    review.dice = list(numbers)
    return Preview(
        review.until,
        blind=False,
        dice=[(numbers[roll.label, roll.sides], roll) for roll in rolls],
        orders=planned_lines(match),
        view=match.game.view(step.state, None, match.rules),
        events=[event for event in step.events if event.seen_by(MASTER)],
        dossiers=dossiers(match, step.state, step.events),
        late=list(filter(match.is_late, match.table.players)),
    )
