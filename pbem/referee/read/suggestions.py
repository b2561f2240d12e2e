"""Checks what is offered for an unread line against what the game would take from its writer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem.games import values
from pbem.games.contract import Command, Order, Seat
from pbem.orders.commands import Cancel, Message, YesOrNo
from pbem.orders.problems import MaybeCancel, NotUnderstood, WhichOrder
from pbem.orders.reading import BLANK, Unread
from pbem.referee.command_kinds import RulingCommand
from pbem.referee.facts.receipt import MOST_SHOWN, CommandOutcome, Doubt
from pbem.referee.match import Match
from pbem.referee.stored.commands import dump_command
from pbem.referee.stored.reply_context import OpenDoubt
from pbem.referee.submission import Submission

_MOST_OPEN = 5


def renumber_cancels(
    match: Match, mail: Submission, line: Unread, before: Sequence[str]
) -> Unread | None:
    """Make a line's cancellations follow their orders from the list `before` to the present one.

    None if all the orders that it may cancel have left the list already.
    """
    if not any(isinstance(each, Cancel) for each in line.readings):
        return line
    # The reader numbers the present list, and the writer the one in the mail that he answers.
    listing = (
        () if isinstance(line.problem, MaybeCancel | WhichOrder) else mail.reply_context.listing
    )
    numbered = dict(enumerate([*listing, *before[len(listing) :]], 1))
    now = [match.line(order) for order in match.plan(mail.seat)]

    def followed(commands: Sequence[Command]) -> Iterator[Command]:
        for each in commands:
            if not isinstance(each, Cancel) or list(numbered.values()) == now:
                yield each
            elif (meant := numbered.get(each.number)) in now:
                yield Cancel(number=now.index(meant) + 1)

    proposed, choices = tuple(followed(line.proposed)), tuple(followed(line.choices))
    return replace(line, proposed=proposed, choices=choices) if proposed or choices else None


def doubts_about(match: Match, mail: Submission, unread: Sequence[Unread]) -> tuple[Doubt, ...]:
    """Lines that no yes accepts, each with its readings that would work, or why none would."""
    checks = mail.seat in match.referee.players and not match.stage.over
    return tuple(
        _doubt(match, mail, line, checked=checks and place < MOST_SHOWN)
        for place, line in enumerate(unread)
    )


def open_doubts(match: Match, seat: Seat, doubts: Sequence[Doubt]) -> tuple[OpenDoubt, ...]:
    """The first few of them that a word or two could settle."""
    return tuple(
        OpenDoubt(
            typed=doubt.line.typed,
            choices=tuple(dump_command(_with_text(each, doubt.line)) for each in _shown_for(doubt)),
            refused=dump_command(doubt.shown[0]) if _is_turned_down(doubt) else None,
            tag=next((each.kind for each in doubt.line.readings), ""),
            form=_form_of(match, seat, doubt.line),
            lone=len(doubt.line.readings) == 1,
            told=bool(doubt.line.prose),
        )
        for doubt in doubts[:_MOST_OPEN]
        if not (isinstance(doubt.line.problem, NotUnderstood) or is_about_a_yes(doubt.line))
    )


def _is_turned_down(doubt: Doubt) -> bool:
    return len(doubt.line.proposed) == 1 and doubt.shown == doubt.line.proposed


def _shown_for(doubt: Doubt) -> Sequence[Command]:
    return doubt.obstacle.instead if doubt.obstacle and _is_turned_down(doubt) else doubt.taps


def _with_text(command: Command, line: Unread) -> Command:
    """A message with all its text. One that may hold an order keeps none, and is written again."""
    if not isinstance(command, Message):
        return command
    prose = () if any(each.suspect for each in line.prose) else line.prose
    return values.replace(command, text="\n".join(each.text for each in prose))


def _form_of(match: Match, seat: Seat, line: Unread) -> str:
    """The line with a blank. A message that lacks its reader has its text in the lines below."""
    form = line.form and _with_text(line.form, line)
    if isinstance(form, Message) and form.to == BLANK and form.text:
        return f"{match.line_for(seat, values.replace(form, text=''))}\n{form.text}"
    return match.line_for(seat, line.form) if line.form else ""


def open_refusals(refused: Sequence[CommandOutcome]) -> tuple[OpenDoubt, ...]:
    """The first few refused commands, each with the lines that its receipt shows in its place."""
    return tuple(
        OpenDoubt(
            typed=each.understood.typed,
            choices=tuple(map(dump_command, each.refusal.instead)),
            tag=each.command.kind,
            refused=dump_command(each.command),
            reason=each.understood.reason,
        )
        for each in refused[:_MOST_OPEN]
        if each.refusal
        and (each.refusal.instead or isinstance(each.command, Order | RulingCommand))
    )


def is_about_a_yes(line: Unread) -> bool:
    return any(isinstance(each, YesOrNo) for each in line.readings)


def _doubt(match: Match, mail: Submission, line: Unread, *, checked: bool) -> Doubt:
    readings = line.proposed + line.choices
    if is_about_a_yes(line):
        # The receipt asks the question again.
        return Doubt(line)
    refusals = [
        match.refusal_of(mail.seat, each) if checked and isinstance(each, Order) else None
        for each in readings
    ]
    working = tuple(each for each, refusal in zip(readings, refusals, strict=True) if not refusal)
    if readings and not working:
        return Doubt(line, shown=readings, obstacle=refusals[0])
    return Doubt(line, taps=working, narrowed=len(working) == 1 < len(readings))
