"""What one seat says to others: a story, a battle report or a message."""

from datetime import datetime
from typing import Literal

from pbem.games.contract import Seat
from pbem.games.values import Value
from pbem.reports.prose import RichLine

TextKind = Literal["story", "report", "message"]


class RelayedText(Value):
    kind: TextKind
    author: Seat
    # A seat, or None for everybody.
    to: Seat | None = None
    anonymous: bool = False
    # It answers an anonymous message, so its author does not know who gets it.
    to_hidden: bool = False
    title: str = ""
    lines: tuple[RichLine, ...]
    # The lines that also read as commands.
    suspects: tuple[int, ...] = ()
    at: datetime
    turn: int
    # Its attachments were too large to pass on.
    stripped: bool = False

    @property
    def public(self) -> bool:
        return self.to is None
