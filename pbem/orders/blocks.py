"""Commands that are a grid or a list of several lines, which no clause can hold.

A game finds its own. Their lines are then kept from the reader of clauses.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pbem.games.contract import Command
from pbem.orders.problems import TooLong
from pbem.orders.reader.lexer import Text
from pbem.orders.reading import Reading, Situation, TypedLine, Understood, Unread
from pbem.orders.words import tidy, undecorated

Block = Understood | Unread


class WholeLine(NamedTuple):
    """A line as its writer typed it, however his mail program wrapped it."""

    rows: tuple[int, ...]
    text: str
    wrapped: bool = False

    @property
    def is_bulleted(self) -> bool:
        return undecorated(self.text).startswith("•")

    @property
    def bare(self) -> str:
        return undecorated(self.text).removeprefix("• ")


@dataclass(frozen=True)
class BlockSource:
    """A mail's lines, and the ways to look at one."""

    lines: Sequence[WholeLine]
    situation: Situation
    lex: Callable[[str], Text]
    # How a line would be read if it came alone.
    read: Callable[[str], Reading]


BlockFinder = Callable[[BlockSource], Iterable[Block]]


def understood(commands: Iterable[Command], lines: Sequence[WholeLine]) -> list[Understood]:
    """A block's commands. Each claims all its text, so that no line is taken for a question."""
    rows = tuple(row for line in lines for row in line.rows)
    typed = "\n".join(undecorated(line.text) for line in lines)
    return [Understood(command=each, rows=rows, typed=typed) for each in commands]


def whole_lines(lines: Sequence[TypedLine]) -> Iterator[WholeLine]:
    last: WholeLine | None = None
    for row, typed in enumerate(lines):
        line = WholeLine((row,), tidy(typed.text), typed.wrapped)
        if last and last.wrapped and line.text and not line.is_bulleted:
            line = WholeLine((*last.rows, row), f"{last.text} {line.text}", line.wrapped)
        elif last:
            yield last
        last = line
    if last:
        yield last


def read_with_blocks(
    lines: Sequence[TypedLine],
    read: Callable[[Sequence[TypedLine]], Reading],
    find: Callable[[], Iterable[Block]],
) -> Reading:
    """Read a mail's blocks, and its other lines as usual. A block in a story or message is text."""
    plain = read(lines)
    if any(isinstance(each.problem, TooLong) for each in plain.unread):
        return plain
    blocks = list(find())
    rows = {row for block in blocks for row in block.rows}
    texts = (each.prose for each in plain.understood if rows.isdisjoint(each.rows))
    told = {line.row for prose in texts for line in prose}
    blocks = [block for block in blocks if told.isdisjoint(block.rows)]
    if not blocks:
        return plain
    rows = {row for block in blocks for row in block.rows}
    rest = read([WholeLine((), "") if row in rows else line for row, line in enumerate(lines)])
    items: list[Block] = [*rest.understood, *rest.unread, *blocks]
    items.sort(key=lambda item: item.rows[:1])
    return replace(
        rest,
        understood=tuple(item for item in items if isinstance(item, Understood)),
        unread=tuple(item for item in items if isinstance(item, Unread)),
    )
