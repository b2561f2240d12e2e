"""Correcting a whole stage: its dice under review, publishing it, and taking it back."""

from pbem.games.contract import EVERYONE, Order, Refusal
from pbem.games.dice import Roll
from pbem.games.moves import CreditStory, Give, Join, Leave, Reopen, Restore, revive_move
from pbem.orders import master as typed
from pbem.referee.clock import closing, pausing
from pbem.referee.documents.journal import Entry, Snapshot
from pbem.referee.documents.tickets import ReallyTakeBack
from pbem.referee.facts.notices import OrdersSetAside, TurnTakenBack
from pbem.referee.facts.refusals import (
    NoSuchDie,
    NotForAMasterWhoPlays,
    NothingUnderReview,
    NotOnTheDie,
    NoTurnToTakeBack,
    NotWhileReviewing,
)
from pbem.referee.facts.remarks import DieSet
from pbem.referee.master.bench import Bench
from pbem.referee.match import Match
from pbem.referee.relays import without_keys
from pbem.store import matches
from pbem.store.tables import SnapshotRow


def set_die(bench: Bench, command: typed.SetDie) -> Refusal | None:
    review = bench.match.table.review
    if bench.blind:
        return NotForAMasterWhoPlays()
    if review is None:
        return NothingUnderReview()
    if not 1 <= command.number <= len(review.dice):
        return NoSuchDie(count=len(review.dice))
    label, sides = review.dice[command.number - 1]
    if not 1 <= command.value <= sides:
        return NotOnTheDie(sides=sides)
    bench.remarks.append(DieSet(label, bench.match.dice().roll(label, sides), command.value))
    review.fixed[command.number] = command.value
    review.reasons[command.number] = without_keys(bench.reason)
    return None


def publish(bench: Bench, command: typed.Publish) -> Refusal | None:
    if bench.match.table.review is None:
        return NothingUnderReview()
    return closing.publish(bench.match)


def take_back(bench: Bench, command: typed.UndoTurn | typed.ReopenTurn) -> Refusal | None:
    reopen = isinstance(command, typed.ReopenTurn)
    return (
        _take_back(bench.match, reopen)
        if command is bench.answer.confirmed
        else _ask(bench, reopen)
    )


def _ask(bench: Bench, reopen: bool) -> Refusal | None:
    match = bench.match
    if match.table.review and not reopen:
        return NotWhileReviewing(instead=(typed.Publish(), typed.ReopenTurn()))
    last = _last_snapshot(match)
    if not match.table.review and last is None:
        return NoTurnToTakeBack()
    turn = match.stage.turn if match.table.review or last is None else last[1].turn
    bench.answer.questions.insert(0, ReallyTakeBack(reopen=reopen, turn=turn, reason=bench.reason))
    return None


def _take_back(match: Match, reopen: bool) -> Refusal | None:
    if not match.table.review and (refusal := _restore_last(match)):
        return refusal
    pausing.lift(match)
    match.table.correcting = True
    if reopen:
        _reopen(match)
    else:
        closing.open_review(match, _published_rolls(match))
    match.tell(TurnTakenBack(to=EVERYONE, turn=match.stage.turn, reopened=reopen))
    return None


def _published_rolls(match: Match) -> list[Roll]:
    """Those of the stage that was just taken back. "The same dice" includes any that he set."""
    opened, ended = matches.snapshots(match.session, match.name, undone_too=True, last=2)
    rows = matches.journal(match.session, match.name, after=opened.number)
    entries = (Entry.model_validate_json(row.entry) for row in rows if row.number <= ended.number)
    return [roll for entry in entries if entry.report is not None for roll in entry.rolls]


def _last_snapshot(match: Match) -> tuple[SnapshotRow, Snapshot] | None:
    """The one change of stage that can be taken back: the last, unless it already was."""
    row = matches.snapshots(match.session, match.name, undone_too=True, last=1)[-1]
    snapshot = Snapshot.model_validate_json(row.snapshot)
    untouched = not (row.undone or match.table.correcting or match.unsaved.turning)
    return (row, snapshot) if untouched and snapshot.before is not None else None


def _restore_last(match: Match) -> Refusal | None:
    last = _last_snapshot(match)
    if last is None:
        return NoTurnToTakeBack()
    row, snapshot = last
    turn, place = match.stage.turn, match.stage.place
    plans = {seat: list(match.plan(seat)) for seat in match.table.players}
    outcome = match.play(Restore(state=snapshot.before))
    if isinstance(outcome, Refusal):
        return outcome
    match.unsaved.undone.append(row.number)
    match.begin_wait()
    # These overrides went with their stage, and must not be undone again when it comes back.
    match.table.undoable = [each for each in match.table.undoable if each.place != place]
    match.table.revision = snapshot.revision + 1
    if snapshot.turn != turn:
        # The turn's close will count who missed it again.
        for chair in match.table.chairs.values():
            chair.active, chair.missed = chair.missed == 0, max(chair.missed - 1, 0)
    _carry_over(match, row.number, plans)
    return None


def _carry_over(match: Match, since: int, plans: dict[str, list[Order]]) -> None:
    """Stories and seats outlive the undone stage. Its orders go back to their writers."""
    for stored in matches.journal(match.session, match.name, after=since):
        entry = Entry.model_validate_json(stored.entry)
        move = entry.move and revive_move(match.game, entry.move)
        if isinstance(move, Join | Leave):
            # The master may have undone it since, and the table knows who really sits at it.
            if isinstance(move, Join) == (move.seat in match.table.players):
                match.play(move, at=entry.at)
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
    match.begin_wait()
    match.table.reopened += 1
    match.table.revision = 0
    match.play(Reopen(opening=Snapshot.model_validate_json(opened.snapshot).after))
