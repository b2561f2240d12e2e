"""What a thread of stories and messages is about, which gives its mails their subject."""

from typing import Literal

from pbem.games.contract import Seat
from pbem.games.values import Value

TextKind = Literal["story", "report", "message"]


class TalkTopic(Value):
    """A thread of the whole table, described by the text that began it."""

    # Random, since a count would show how many private messages there had been.
    id: str
    kind: TextKind
    # None if he did not give his name.
    author: Seat | None
    title: str = ""
    # Who has written in it without his name. His replies to the table go without it too.
    masked: tuple[Seat, ...] = ()
