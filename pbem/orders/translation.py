"""Canonical lines from one language to another: those that are stored, and those that are typed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

from pbem.orders.language import Language
from pbem.orders.reading import Reading, Situation, TypedLine, Understood, Unread
from pbem.orders.words import MARKS, keys, tidy, undecorated

Item = TypeVar("Item", Understood, Unread)

# Past this, only what stands before a line's colon is tried, as in a long message.
_LONGEST_LINE = 300


@dataclass(frozen=True)
class _Line:
    text: str
    wrapped: bool = False


def restated(text: str, source: Language, target: Language, situation: Situation) -> str | None:
    """A line as `target` writes it, if it is nothing but canonical lines of `source`."""
    if len(text) > _LONGEST_LINE:
        head, colon, rest = text.partition(":")
        fits = colon and len(head) < _LONGEST_LINE
        start = restated(head + colon, source, target, situation) if fits else None
        return start and f"{start.removesuffix(':')}:{rest}"
    reading = source.read([_Line(text)], replace(situation, subject="", plan=()))
    items = reading.understood
    if reading.unread or reading.chat or not items:
        return None
    if _words(text) != _words(_written(items, source, situation)):
        return None
    return _written(items, target, situation)


def read_with_lines_of(
    source: Language, own: Language, lines: Sequence[TypedLine], situation: Situation, limit: int
) -> Reading:
    """Read a mail in its writer's own language, taking the canonical lines of `source` too."""
    if source is own:
        return own.read(lines, situation, limit)
    written = islice(((row, line) for row, line in enumerate(lines) if line.text.strip()), limit)
    changed = {
        row: text
        for row, line in written
        if (text := restated(line.text, source, own, situation)) is not None
    }
    mixed = [_Line(changed[row]) if row in changed else line for row, line in enumerate(lines)]
    reading = own.read(mixed, situation, limit)

    def as_typed(item: Item) -> Item:
        """What people write to each other is never translated."""
        prose = (
            each._replace(text=lines[each.row].text) if each.text == changed.get(each.row) else each
            for each in item.prose
        )
        return replace(item, prose=tuple(prose))

    understood, unread = map(as_typed, reading.understood), map(as_typed, reading.unread)
    return replace(reading, understood=tuple(understood), unread=tuple(unread))


def _written(items: Sequence[Understood], language: Language, situation: Situation) -> str:
    lines = ((language.line(item.command, situation.zone), item.adds) for item in items)
    return "; ".join(language.adding(line) if adds else line for line, adds in lines)


def _words(text: str) -> list[str]:
    return [key for key in keys(undecorated(tidy(text))) if key not in MARKS]
