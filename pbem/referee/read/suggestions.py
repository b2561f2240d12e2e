"""Checks what is offered for an unread line against what the game would take from its writer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem.games.contract import Command, Order
from pbem.orders.commands import Cancel, YesOrNo
from pbem.orders.problems import MaybeCancel, WhichOrder
from pbem.orders.reading import Unread
from pbem.referee.facts.receipt import MOST_SHOWN, Doubt
from pbem.referee.match import Match
from pbem.referee.submission import Submission


def renumber_cancels(match: Match, mail: Submission, line: Unread, before: Sequence[str]) -> Unread:
    """Make a line's cancellations follow their orders from the list `before` to the present one."""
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
    return replace(line, proposed=proposed, choices=choices)


def doubts_about(match: Match, mail: Submission, unread: Sequence[Unread]) -> tuple[Doubt, ...]:
    """Lines that no yes accepts, each with its readings that would work, or why none would."""
    checks = mail.seat in match.referee.players and not match.stage.over
    return tuple(
        _doubt(match, mail, line, checked=checks and place < MOST_SHOWN)
        for place, line in enumerate(unread)
    )


def _doubt(match: Match, mail: Submission, line: Unread, *, checked: bool) -> Doubt:
    readings = line.proposed + line.choices
    if any(isinstance(each, YesOrNo) for each in readings):
        # A tap would answer this receipt, and not the mail that asked.
        return Doubt(line, shown=readings)
    refusals = [
        match.refusal_of(mail.seat, each) if checked and isinstance(each, Order) else None
        for each in readings
    ]
    working = tuple(each for each, refusal in zip(readings, refusals, strict=True) if not refusal)
    if readings and not working:
        return Doubt(line, shown=readings, obstacle=refusals[0])
    return Doubt(line, taps=working, narrowed=len(working) == 1 < len(readings))
