"""Runs the master's commands in one mail: all of them, or none."""

import re
from collections.abc import Sequence
from typing import Any

from pbem.games.contract import EVERYONE, MASTER, Audience, Command, Event, Query, Refusal, Seat
from pbem.orders.reading import Understood
from pbem.referee import allowances, overtaking, restored
from pbem.referee.command_kinds import is_master_command, voids_master_commands
from pbem.referee.facts.mails import Goodbye
from pbem.referee.facts.notices import Because, ByDeputy, DeputyRuled, Notice
from pbem.referee.facts.receipt import CommandOutcome, Result, accepted, combined, pending, refused
from pbem.referee.facts.refusals import (
    ConfirmFirst,
    KeyNeeded,
    MatchIsOver,
    NewerMailStands,
    NotForAMasterWhoPlays,
    OnlyForTheMaster,
    SendApart,
    StaleCommand,
)
from pbem.referee.master import undoing
from pbem.referee.master.catalogue import declaration_of
from pbem.referee.master.declaration import (
    AskFirst,
    Declaration,
    MasterContext,
    Stale,
    UndoneBy,
    Who,
)
from pbem.referee.match import Match
from pbem.referee.relays import without_keys
from pbem.referee.stored.journal import Ruling
from pbem.referee.submission import Submission

_ADDRESS = re.compile(r"[^\s@]*@[^\s@]+")


def run_master_commands(
    match: Match,
    mail: Submission,
    items: Sequence[Understood],
    so_far: Result,
    confirmed: Command | None,
) -> tuple[Result, list[Understood]]:
    """Run the master's commands among `items`. Return their result, and the items left to apply.

    One that is refused voids them all, and so does a faulty line in the mail `so_far`.
    """
    commands = [item for item in items if is_master_command(item)]
    rest = [item for item in items if not is_master_command(item)]
    if refusal := _check_sender(match, mail):
        return combined(refused(item, refusal) for item in commands), rest
    relayed = [item for item in commands if declaration_of(item.command).effect is None]
    commands = [item for item in commands if item not in relayed]
    savepoint, last_undoable = match.savepoint(), match.referee.undoable[-1:]
    alone = len(commands) == 1 and not match.unsaved.entries
    result = _run_all(match, mail, commands, confirmed)
    doubtful = any(map(voids_master_commands, so_far.unread))
    if result.refused or doubtful or (mail.seat == MASTER and so_far.refused):
        match.rewind(savepoint)
        # A deputy's own play stands. The master's messages may speak of what was not done.
        stands = [i for i in rest if mail.seat != MASTER or isinstance(i.command, Query)]
        return _voided(result, [i for i in (*relayed, *rest) if i not in stands]), stands
    if (
        alone
        and declaration_of(commands[0].command).undone_by is UndoneBy.UNDO
        and match.referee.undoable[-1:] != last_undoable
    ):
        undoing.remember_what_follows(match)
    if commands:
        overtaking.note_obeyed(match, mail, overtaking.RULINGS)
    # A later line may have undone an invitation or an expulsion.
    match.unsend(lambda each: match.seat(each.seat).gone != isinstance(each.mail, Goodbye))
    return result, [*rest, *relayed]


def _check_sender(match: Match, mail: Submission) -> Refusal | None:
    if not match.referee.has_master_powers(mail.seat):
        return OnlyForTheMaster()
    if not mail.keyed:
        return KeyNeeded()
    ruler = match.referee.ruler_of(mail.seat)
    return None if mail.by_host else allowances.check(match, ruler, "ruling")


def _voided(tried: Result, untried: Sequence[Understood]) -> Result:
    outcomes = (*tried.outcomes, *map(CommandOutcome, untried))
    voided = (CommandOutcome(each.understood, each.refusal, voided=True) for each in outcomes)
    return Result(outcomes=tuple(voided), void=True)


def _run_all(
    match: Match, mail: Submission, items: Sequence[Understood], confirmed: Command | None
) -> Result:
    numbered, first_epoch = _numbered(match), match.referee.epoch
    was_blind, total = match.referee.is_blind(mail.seat), Result()
    seat = match.referee.ruler_of(mail.seat)
    # Why the rest of the mail cannot be tried.
    barrier: Refusal | None = None
    for item in items:
        if barrier:
            total += refused(item, barrier)
            continue
        declared, state = declaration_of(item.command), match.state
        is_confirmed = item.command is confirmed
        context = MasterContext(match, seat, numbered, item.reason, is_confirmed, mail.by_host)
        refusal = _check_command(context, mail, item.command, first_epoch)
        result = refused(item, refusal) if refusal else _run(context, item, declared)
        total += result
        if result.questions:
            # He means the rest for the turn that he is taking back, which is not the open one yet.
            barrier = ConfirmFirst()
        elif was_blind and not result.refused and _revealed_secrets(context, declared, state):
            # A refusal would tell him a secret and void the mail, so that nobody else would know.
            barrier = SendApart(after=match.line(item.command))
        elif declared.stale is Stale.ANY_STAGE_CHANGE:
            # Such a command ends its stage, so the rest of the mail speaks of the next one's lists.
            numbered = _numbered(match)
    return total


def _numbered(match: Match) -> dict[Seat, list[str]]:
    return {seat: list(map(match.line, match.plan(seat))) for seat in match.referee.players}


def _revealed_secrets(context: MasterContext, declared: Declaration[Any], before: object) -> bool:
    """Whether a command uncovered what was secret from a master who plays."""
    match = context.match
    return declared.reveals_secrets or not context.blind or match.game.unsealed(before, match.state)


def _check_command(
    context: MasterContext, mail: Submission, command: Command, first_epoch: int
) -> Refusal | None:
    if context.match.stage.over:
        return MatchIsOver()
    if _is_stale(context.match, mail, command, first_epoch):
        return StaleCommand(turn=mail.reply_context.turn, instead=(command,))
    if declaration_of(command).who is Who.NEUTRAL_MASTER and context.blind:
        return NotForAMasterWhoPlays()
    if overtaking.is_overtaken(context.match, mail, overtaking.RULINGS):
        return NewerMailStands(instead=(command,))
    if declaration_of(command).undone_by is UndoneBy.TAKING_BACK_THE_STAGE:
        return restored.overrule(context.match, mail.arrived)
    return None


def _is_stale(match: Match, mail: Submission, command: Command, first_epoch: int) -> bool:
    """Whether a command answers too old a mail. `first_epoch` is from before this mail ran."""
    seen, stale = mail.reply_context, declaration_of(command).stale
    if stale is Stale.NEVER:
        return False
    if stale is Stale.ANY_STAGE_CHANGE:
        return seen.epoch != match.referee.epoch
    if stale is Stale.NEXT_STAGE or _done_in_another_stage(match, command):
        return seen.epoch != first_epoch
    return seen.turn != match.stage.turn and first_epoch == match.referee.epoch


def _done_in_another_stage(match: Match, command: Command) -> bool:
    """Whether this may be the second copy of a command whose first copy ended that stage."""
    line, place = match.line(command), match.stage.place
    return any(each.line == line and each.place != place for each in match.referee.undoable)


def _run(context: MasterContext, item: Understood, declared: Declaration[Any]) -> Result:
    """Run one command's effect, and journal it, announce it and remember it for an undo."""
    assert declared.effect
    match, command = context.match, item.command
    savepoint, before = match.savepoint(), undoing.undoable_parts(match)
    line = _public(match.line(command))
    match.journal(ruling=Ruling(by=context.seat, line=line, reason=_public(item.reason)))
    first = len(match.unsaved.news)
    effect = declared.effect(context, command)
    if isinstance(effect, Refusal):
        match.rewind(savepoint)
        return refused(item, effect)
    if isinstance(effect, AskFirst):
        match.rewind(savepoint)
        return pending(item, effect.question)
    caused = match.unsaved.news[first:]
    audience = (declared.private_to(command),) if declared.private_to else _audience_of(caused)
    _attribute(context, line, caused, audience)
    if match.referee.review and (caused or effect.remarks):
        match.request_preview()
    if declared.undone_by is UndoneBy.UNDO:
        number = match.referee.event_count + first
        undoing.remember(context, line, before, audience, range(number, number + len(caused)))
    news = match.unsaved.news[first:]
    if declared.reported_in_digest:
        return accepted(item, *(e for e in news if isinstance(e, Notice) and e.seen_by(MASTER)))
    seen = (event for event in news if event.seen_by(MASTER) or not context.blind)
    return accepted(item, *seen, *effect.remarks)


def _audience_of(caused: Sequence[Event]) -> Audience:
    """The players who may read the line of the command that caused these events."""
    told = {seat for event in caused for seat in event.to or ()}
    return tuple(sorted(told - {MASTER})) if told or not caused else EVERYONE


def _attribute(
    context: MasterContext, line: str, caused: Sequence[Event], audience: Audience
) -> None:
    """Announce why a command was given, and who gave it if it was not the master."""
    match = context.match
    if caused and context.reason:
        shown = line if audience is EVERYONE else ""
        match.tell(Because(to=EVERYONE, reason=without_keys(context.reason), line=shown))
    if context.seat == MASTER:
        return
    secret = audience and match.referee.master_plays
    match.tell(DeputyRuled(to=(MASTER,), seat=context.seat, line="" if secret else line))
    others = (seat for seat in match.referee.players if seat != context.seat)
    told = tuple(seat for seat in others if any(event.seen_by(seat) for event in caused))
    if told and (notice := ByDeputy(to=told, seat=context.seat)) not in match.unsaved.news:
        match.tell(notice)


def _public(text: str) -> str:
    """Remove keys and addresses from a text, which players will read in the journal."""
    return _ADDRESS.sub("…", without_keys(text))
