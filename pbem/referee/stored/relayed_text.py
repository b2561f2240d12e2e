"""What one seat says to others: a story, a battle report or a message."""

from collections.abc import Mapping
from datetime import datetime
from typing import ClassVar, Literal

from pbem.games.contract import Seat
from pbem.games.values import Value
from pbem.media.results import MOST_PIXELS
from pbem.referee.stored.topic import TalkTopic, TextKind
from pbem.reports.prose import RichLine, ShownDocument, StoryBody, illustrated, prose_html


class FileProblem(Value):
    """Why an attachment was left out, or with "no_text" why it goes only as a file."""

    name: str
    why: Literal["size", "pixels", "unreadable", "time", "logo", "no_text", "author"]

    most_megapixels: ClassVar[int] = MOST_PIXELS // 10**6


class DocumentText(Value):
    """The text of an attached document."""

    name: str
    lines: tuple[RichLine, ...]
    cut_short: bool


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
    # The lines that also read as commands, or may be a signature or a footer.
    suspects: tuple[int, ...] = ()
    at: datetime
    turn: int
    # All its attachments were too large to pass on. Only the first release's texts say so.
    stripped: bool = False
    documents: tuple[DocumentText, ...] = ()
    # Only its author may see these, since they name his files.
    problems: tuple[FileProblem, ...] = ()
    # Its author has been told that the SMTP server refused its files.
    files_refused: bool = False
    # The thread of a text for everybody, and whether it answers an earlier text there.
    topic: TalkTopic | None = None
    is_answer: bool = False
    # It adds pictures to its author's last battle report.
    is_addition: bool = False
    # The Message-ID of the mail in which a battle report came.
    source: str = ""
    # Its words are what its author told the referee to say or ask, and are shown as such.
    errand: Literal["", "whole", "tell", "tell that", "ask"] = ""

    @property
    def has_words(self) -> bool:
        return bool(self.documents) or any(line.text.strip() for line in self.lines)

    @property
    def files_left_out(self) -> int:
        return sum(each.why not in ("logo", "no_text") for each in self.problems)

    @property
    def public(self) -> bool:
        return self.to is None

    def body(self, pictures: Mapping[int, str]) -> StoryBody:
        """The text as it is shown, given the source of each picture by its index."""
        documents = [
            ShownDocument(each.name, prose_html(each.lines), each.cut_short)
            for each in self.documents
        ]
        return StoryBody(illustrated(self.lines, pictures), documents)
