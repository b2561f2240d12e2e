"""Correcting a whole stage: its dice under review, publishing it, and taking it back."""

from pbem.games.contract import EVERYONE, MASTER, Order, Refusal
from pbem.games.dice import Roll
from pbem.games.moves import CreditStory, Give, Join, Leave, Reopen, Restore, SetBot, revive_move
from pbem.orders import master as typed
from pbem.referee.clock import closing, pausing
from pbem.referee.facts.notices import OrdersSetAside, TurnTakenBack
from pbem.referee.facts.refusals import (
    NoSuchDie,
    NothingUnderReview,
    NotOnTheDie,
    NoTurnToTakeBack,
    NotWhileReviewing,
)
from pbem.referee.facts.remarks import DieSet
from pbem.referee.master.declaration import (
    AskFirst,
    Declaration,
    Done,
    Effect,
    MasterContext,
    Stale,
    UndoneBy,
    Who,
)
from pbem.referee.match import Match
from pbem.referee.news import waiting
from pbem.referee.relays import without_keys
from pbem.referee.stored.journal import JournalEntry, Snapshot
from pbem.referee.stored.reply_context import ReallyTakeBack
from pbem.store import matches
from pbem.store.tables import SnapshotRow


@Declaration(typed.SetDie, who=Who.NEUTRAL_MASTER, stale=Stale.NEXT_STAGE)
def set_die(context: MasterContext, command: typed.SetDie) -> Effect:
    review = context.match.referee.review
    if review is None:
        return NothingUnderReview()
    if not 1 <= command.number <= len(review.dice):
        return NoSuchDie(count=len(review.dice))
    label, sides = review.dice[command.number - 1]
    if not 1 <= command.value <= sides:
        return NotOnTheDie(sides=sides)
    before = context.match.dice().roll(label, sides)
    context.match.referee.fix_die(command.number, command.value, without_keys(context.reason))
    return Done((DieSet(label, before, command.value),))


@Declaration(
    typed.Publish,
    stale=Stale.NEXT_STAGE,
    undone_by=UndoneBy.TAKING_BACK_THE_STAGE,
    reported_in_digest=True,
    reveals_secrets=True,
)
def publish(context: MasterContext, command: typed.Publish) -> Effect:
    if context.match.referee.review is None:
        return NothingUnderReview()
    return closing.publish(context.match) or Done()


@Declaration(
    typed.UndoTurn,
    stale=Stale.ANY_STAGE_CHANGE,
    undone_by=UndoneBy.NOTHING,
    reported_in_digest=True,
)
def undo_turn(context: MasterContext, command: typed.UndoTurn) -> Effect:
    return (_take_back if context.confirmed else _ask)(context, reopen=False)


@Declaration(
    typed.ReopenTurn,
    stale=Stale.ANY_STAGE_CHANGE,
    undone_by=UndoneBy.NOTHING,
    reported_in_digest=True,
)
def reopen_turn(context: MasterContext, command: typed.ReopenTurn) -> Effect:
    return (_take_back if context.confirmed else _ask)(context, reopen=True)


def _ask(context: MasterContext, *, reopen: bool) -> Effect:
    match = context.match
    if match.referee.review and not reopen:
        return NotWhileReviewing(instead=(typed.Publish(), typed.ReopenTurn()))
    last = _last_snapshot(match)
    if not match.referee.review and last is None:
        return NoTurnToTakeBack()
    turn = match.stage.turn if match.referee.review or last is None else last[1].turn
    return AskFirst(ReallyTakeBack(reopen=reopen, turn=turn, reason=context.reason))


def _take_back(context: MasterContext, *, reopen: bool) -> Effect:
    match = context.match
    if not match.referee.review and (refusal := _restore_last(match)):
        return refusal
    pausing.lift(match)
    match.referee.start_correction()
    if reopen:
        _reopen(match)
    else:
        closing.open_review(match, _published_rolls(match))
    match.tell(TurnTakenBack(to=EVERYONE, turn=match.stage.turn, reopened=reopen))
    return Done()


def _published_rolls(match: Match) -> list[Roll]:
    """The rolls of the stage that was just taken back, with any that the master had set."""
    opened, ended = matches.snapshots(match.session, match.name, undone_too=True, last=2)
    rows = matches.journal(match.session, match.name, after=opened.number)
    entries = (
        JournalEntry.model_validate_json(row.entry) for row in rows if row.number <= ended.number
    )
    return [roll for entry in entries if entry.report is not None for roll in entry.rolls]


def _last_snapshot(match: Match) -> tuple[SnapshotRow, Snapshot] | None:
    """The snapshot of the last change of stage, or None if that change was already taken back."""
    row = matches.snapshots(match.session, match.name, undone_too=True, last=1)[-1]
    snapshot = Snapshot.model_validate_json(row.snapshot)
    untouched = not (row.undone or match.referee.correcting or match.unsaved.stage_change)
    return (row, snapshot) if untouched and snapshot.before is not None else None


def _restore_last(match: Match) -> Refusal | None:
    last = _last_snapshot(match)
    if last is None:
        return NoTurnToTakeBack()
    row, snapshot = last
    left = match.stage
    plans = {seat: list(match.plan(seat)) for seat in match.referee.players}
    outcome = match.play(Restore(state=snapshot.before))
    if isinstance(outcome, Refusal):
        return outcome
    match.discard_snapshot(row.number)
    waiting.withdraw_last_stage(match)
    match.referee.restore_stage(left, snapshot.turn, snapshot.revision, match.now)
    _carry_over(match, row.number, plans)
    return None


def _carry_over(match: Match, since: int, plans: dict[str, list[Order]]) -> None:
    """Replay the undone stage's stories and changes of seats, and hand its orders back."""
    for stored in matches.journal(match.session, match.name, after=since):
        entry = JournalEntry.model_validate_json(stored.entry)
        move = entry.move and revive_move(match.game, entry.move)
        if isinstance(move, Join | Leave):
            # The master may have undone it since, so check who really has a seat.
            if isinstance(move, Join) == (move.seat in match.referee.players):
                match.play(move, at=entry.at)
        elif isinstance(move, SetBot):
            match.play(SetBot(seat=move.seat, on=move.seat in match.referee.bots), at=entry.at)
        elif isinstance(move, CreditStory):
            match.play(move, at=entry.at)
        elif isinstance(move, Give) and not move.order.secret and move.seat in plans:
            plans[move.seat].append(move.order)
    for seat, orders in plans.items():
        kept = match.plan(seat)
        lines = tuple(match.line(order) for order in orders if order.listed or order not in kept)
        if lines:
            match.tell(OrdersSetAside(to=(seat,), lines=lines))


def _reopen(match: Match) -> None:
    rows = matches.snapshots(match.session, match.name, last=2)
    opened = next(row for row in reversed(rows) if row.number not in match.unsaved.undone)
    match.referee.reopen(match.now)
    waiting.withdraw_reopened(match)
    match.play(Reopen(opening=Snapshot.model_validate_json(opened.snapshot).after))
    # Otherwise the lists that were complete would close it again in half an hour.
    match.seat(MASTER).set_ready(False)
