"""Applies the master's commands in one mail: all of them, or none."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from pbem.games.contract import EVERYONE, MASTER, Command, Event, Override, Query, Refusal
from pbem.games.moves import Overrule
from pbem.orders import master as typed
from pbem.orders.reading import Understood
from pbem.referee.clock.closing import planned_lines
from pbem.referee.commands.answer import Answer, Outcome, Submission
from pbem.referee.documents.journal import Ruling
from pbem.referee.facts.mails import Goodbye
from pbem.referee.facts.notices import Because, ByDeputy, DeputyRuled, MasterSeatChanged, Notice
from pbem.referee.facts.refusals import (
    ConfirmFirst,
    KeyNeeded,
    MatchIsOver,
    OnlyForTheMaster,
    SendApart,
    StaleCommand,
)
from pbem.referee.master import corrections, orders, people, settings, timing, undoing
from pbem.referee.master.bench import Bench
from pbem.referee.match import Match
from pbem.referee.relays import without_keys

# These end a stage, so each needs the very stage that the master was looking at.
_ENDINGS = (typed.Begin, typed.Resolve, typed.UndoTurn, typed.ReopenTurn)
# These mean something else in another stage of the same turn, unless the same mail opened it.
_OF_A_STAGE = (typed.Extend, typed.SetDeadline, typed.SetDie, typed.Publish)
_TIMELESS = (typed.Invite, typed.Substitute)
_ADDRESS = re.compile(r"[^\s@]*@[^\s@]+")


def is_for_master(item: Understood) -> bool:
    return isinstance(item.command, typed.MasterCommand | Override)


def sit(
    match: Match, mail: Submission, items: Sequence[Understood], answer: Answer
) -> list[Understood]:
    """Returns what is left to do of the mail's items."""
    commands = [item for item in items if is_for_master(item)]
    rest = [item for item in items if not is_for_master(item)]
    if barred := _barred(match, mail):
        for item in commands:
            answer.refuse(item, barred)
        return rest
    bookmark, asked = match.bookmark(), list(answer.questions)
    announcements = [item for item in commands if isinstance(item.command, typed.Announce)]
    alone, undoable = not match.unsaved.entries, match.table.undoable[-1:]
    outcomes = _apply_all(match, mail, [i for i in commands if i not in announcements], answer)
    slips = answer.unread or (mail.seat == MASTER and answer.refused)
    if not slips and not any(outcome.refusal for outcome in outcomes):
        back = any(isinstance(each.command, (typed.Undo, *_ENDINGS)) for each in outcomes)
        if alone and len(outcomes) == 1 and not back and match.table.undoable[-1:] != undoable:
            undoing.remember_what_follows(match)
        # A later line may have undone an invitation or an expulsion.
        match.unsaved.mail = [
            each
            for each in match.unsaved.mail
            if match.chair(each.seat).gone == isinstance(each.mail, Goodbye)
        ]
        answer.outcomes += outcomes
        return [*rest, *announcements]
    match.rewind(bookmark)
    answer.void, answer.questions = True, asked
    # A deputy's own play stands. The master's messages may speak of what was not done.
    stands = [i for i in rest if mail.seat != MASTER or isinstance(i.command, Query)]
    outcomes += [Outcome(item) for item in (*announcements, *rest) if item not in stands]
    answer.outcomes += [Outcome(each.understood, each.refusal, voided=True) for each in outcomes]
    return stands


def _apply_all(
    match: Match, mail: Submission, items: Sequence[Understood], answer: Answer
) -> list[Outcome]:
    numbered, epoch = dict(planned_lines(match)), match.table.epoch
    blind, outcomes = match.table.blind(mail.seat), []
    # Why the rest of the mail cannot be tried.
    barrier: Refusal | None = None
    for item in items:
        if barrier:
            outcomes.append(Outcome(item, barrier))
            continue
        bench, state = Bench(match, mail.seat, answer, numbered, item.reason), match.state
        outcomes.append(outcome := _apply(bench, mail, item, epoch))
        if outcome.pending:
            # He means the rest for the turn that he is taking back, which is not the open one yet.
            barrier = ConfirmFirst()
        elif blind and not outcome.refusal and _uncovered(bench, item.command, state):
            # A refusal would tell him a secret and void the mail, so that nobody else would know.
            barrier = SendApart(after=match.line(item.command))
        elif isinstance(item.command, _ENDINGS):
            # The lists that the rest of the mail speaks of are now another stage's.
            numbered = dict(planned_lines(match))
    return outcomes


def _uncovered(bench: Bench, command: Command, state: object) -> bool:
    """What was secret from a master who plays no longer is."""
    closes = isinstance(command, typed.Resolve | typed.Publish)
    return closes or not bench.blind or bench.match.game.unsealed(state, bench.match.state)


def _barred(match: Match, mail: Submission) -> Refusal | None:
    if not match.table.commands(mail.seat):
        own = set(match.chair(mail.seat).addresses) & set(match.chair(MASTER).addresses)
        return OnlyForTheMaster(wrong_seat=bool(own))
    return None if mail.keyed else KeyNeeded()


def _apply(bench: Bench, mail: Submission, item: Understood, epoch: int) -> Outcome:
    match, command = bench.match, item.command
    if refusal := _out_of_time(match, mail, command, epoch):
        return Outcome(item, refusal)
    bookmark, before = match.bookmark(), undoing.overridable(match)
    line, played = _public(match.line(command)), match.table.master_plays
    match.journal(ruling=Ruling(by=bench.seat, line=line, reason=_public(item.reason)))
    first, asked = len(match.unsaved.news), len(bench.answer.questions)
    if refusal := _run(bench, command):
        match.rewind(bookmark)
        return Outcome(item, refusal)
    if len(bench.answer.questions) > asked:
        # It only asked to be confirmed, so there is nothing to journal yet.
        match.rewind(bookmark)
        return Outcome(item, pending=True)
    caused = match.unsaved.news[first:]
    _sign(bench, command, line, caused)
    if match.table.master_plays != played:
        match.tell(MasterSeatChanged(to=EVERYONE, plays=not played))
    match.unsaved.preview |= match.table.review is not None and bool(caused or bench.remarks)
    if isinstance(command, (*_ENDINGS, typed.Publish, typed.End)):
        # What follows from it in the game comes in the digest.
        notices = (e for e in match.unsaved.news[first:] if isinstance(e, Notice))
        return Outcome(item, effects=[notice for notice in notices if notice.seen_by(MASTER)])
    if not isinstance(command, typed.Undo):
        undoing.remember(bench, command, line, before, caused)
    seen = [e for e in match.unsaved.news[first:] if e.seen_by(MASTER) or not bench.blind]
    return Outcome(item, effects=[*seen, *bench.remarks])


def _sign(bench: Bench, command: Command, line: str, caused: Sequence[Event]) -> None:
    """Say why it was done, and who did it if it was not the master."""
    match, affected = bench.match, undoing.told_in_full(command, caused)
    if caused and bench.reason:
        shown = line if affected is EVERYONE else ""
        match.tell(Because(to=EVERYONE, reason=without_keys(bench.reason), line=shown))
    if bench.seat == MASTER:
        return
    secret = affected and match.table.master_plays
    match.tell(DeputyRuled(to=(MASTER,), seat=bench.seat, line="" if secret else line))
    others = (seat for seat in match.table.players if seat != bench.seat)
    told = tuple(seat for seat in others if any(event.seen_by(seat) for event in caused))
    if told and (notice := ByDeputy(to=told, seat=bench.seat)) not in match.unsaved.news:
        match.tell(notice)


def _public(text: str) -> str:
    """Players read the journal in the end, and a line as soon as it is undone."""
    return _ADDRESS.sub("…", without_keys(text))


def _out_of_time(match: Match, mail: Submission, command: Command, epoch: int) -> Refusal | None:
    if match.stage.over:
        return MatchIsOver()
    if isinstance(command, _ENDINGS):
        stale = mail.ticket.epoch != match.table.epoch
    elif isinstance(command, _OF_A_STAGE) or _done_in_another_stage(match, command):
        stale = mail.ticket.epoch != epoch
    else:
        stale = mail.ticket.turn != match.stage.turn and epoch == match.table.epoch
    if stale and not isinstance(command, _TIMELESS):
        return StaleCommand(turn=mail.ticket.turn, instead=(command,))
    return None


def _done_in_another_stage(match: Match, command: Command) -> bool:
    """Then this may be a second copy, and the first may be what ended that stage."""
    line, place = match.line(command), match.stage.place
    return any(each.line == line and each.place != place for each in match.table.undoable)


def _run(bench: Bench, command: Command) -> Refusal | None:
    if isinstance(command, Override):
        outcome = bench.match.play(Overrule(override=command), blind=bench.blind)
        return outcome if isinstance(outcome, Refusal) else None
    return _HANDLERS[type(command)](bench, command)


_HANDLERS: dict[type[Command], Callable[[Bench, Any], Refusal | None]] = {
    typed.Begin: timing.begin,
    typed.Resolve: timing.resolve,
    typed.Pause: timing.pause,
    typed.Resume: timing.resume,
    typed.Extend: timing.extend,
    typed.SetDeadline: timing.set_deadline,
    typed.End: timing.end,
    typed.SetRule: settings.set_rule,
    typed.SetReview: settings.set_review,
    typed.OnBehalf: orders.on_behalf,
    typed.CancelFor: orders.cancel_for,
    typed.AdmitOrders: orders.admit,
    typed.RevealOrders: orders.reveal,
    typed.Invite: people.invite,
    typed.Substitute: people.substitute,
    typed.Expel: people.expel,
    typed.Deputy: people.name_deputy,
    typed.SetDie: corrections.set_die,
    typed.Publish: corrections.publish,
    typed.UndoTurn: corrections.take_back,
    typed.ReopenTurn: corrections.take_back,
    typed.Undo: undoing.undo,
}
