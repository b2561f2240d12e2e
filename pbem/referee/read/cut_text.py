"""Finds orders in the text that was cut from a mail. They are asked about, and never obeyed."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pbem.games.contract import MASTER, Command, Order, Override, Seat
from pbem.mail.reading import Attachment, Letter
from pbem.orders import problems
from pbem.orders.commands import Absent, Message, Resign
from pbem.orders.master import Announce, MasterCommand
from pbem.orders.reading import Problem, Understood, Unread
from pbem.referee.command_kinds import TurnCommand
from pbem.referee.match import Match
from pbem.referee.read.mail_text import read_words
from pbem.referee.submission import Submission

CutPlace = Literal["signature", "bullet", "quote", "forward", "subject", "document"]

_MOST_LINES = 60
_LONGEST_LINE = 200
# Each has a command's verb and a real target, which a motto or a job title has not.
_NEAR_MISSES = problems.MissingAmount | problems.BadAmount | problems.UnsureTarget


class InCutText(Problem):
    place: CutPlace


def orders_in_cut_text(
    match: Match, mail: Submission, written: Sequence[Understood]
) -> list[Unread]:
    """The orders in a mail's signature and quotes, except those that its new text gives too."""
    if (letter := mail.letter) is None:
        return []
    texts: tuple[Letter | Attachment, ...] = (letter, *letter.attachments)
    places: dict[CutPlace, Sequence[str]] = {
        "signature": [row for text in texts for row in text.signature],
        "bullet": [row for text in texts for row in text.bullets],
        "quote": letter.inserted,
    }
    given: list[object] = [(item.command,) for item in written]
    found = []
    for place, lines in places.items():
        for line in _orders_among(match, mail.seat, lines, place) if any(lines) else ():
            if (key := line.proposed or line.typed) not in given:
                given.append(key)
                found.append(line)
    return found


def _orders_among(
    match: Match, seat: Seat, lines: Sequence[str], place: CutPlace
) -> Iterator[Unread]:
    short = [line if len(line) <= _LONGEST_LINE else "" for line in lines[:_MOST_LINES]]
    reading, problem = read_words(match, seat, short), InCutText(place=place)
    # A quote's header can read as the start of a message, and then what follows is inside it.
    inside = (
        Understood(command=command, rows=line.rows, typed=line.typed, adds=line.adds)
        for line in reading.unread
        if isinstance(line.problem, problems.OrderInProse)
        for command in line.proposed
    )
    for item in sorted((*reading.understood, *inside), key=lambda each: each.rows):
        if _matters(match, seat, item.command) and not (
            place == "signature" and _describes_him(match, seat, item)
        ):
            proposed = (item.command,)
            yield Unread(
                rows=(), typed=item.typed, problem=problem, proposed=proposed, adds=item.adds
            )
        elif place == "signature" and isinstance(item.command, Message) and item.prose:
            yield Unread(rows=(), typed=item.typed or item.prose[0].text, problem=problem)
    for line in reading.unread:
        attempt = place == "bullet" or isinstance(line.problem, _NEAR_MISSES)
        settled = isinstance(line.problem, problems.OrderInProse | problems.TakenBack)
        if attempt and not settled and any(_matters(match, seat, each) for each in line.readings):
            # Two doubts at once are too many for a yes.
            choices = line.proposed + line.choices
            yield Unread(
                rows=(), typed=line.typed, problem=problem, choices=choices, form=line.form
            )


def _matters(match: Match, seat: Seat, command: Command) -> bool:
    if isinstance(command, MasterCommand | Override):
        return match.referee.has_master_powers(seat) and not isinstance(command, Announce)
    return seat != MASTER and isinstance(command, TurnCommand | Absent | Resign)


def _describes_him(match: Match, seat: Seat, item: Understood) -> bool:
    """A signature may repeat a line of his set-up, as `Label: value`, when it orders nothing."""
    if ":" not in item.typed or not isinstance(item.command, Order) or item.command.listed:
        return False
    return match.refusal_of(seat, item.command) is not None
