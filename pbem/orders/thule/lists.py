"""Reads the master's lists, with one item on each line: scenarios, and an army's epithets."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from pbem.games.contract import Command, Override
from pbem.games.thule import orders
from pbem.orders import problems
from pbem.orders.blocks import Block, BlockSource, WholeLine, understood
from pbem.orders.commands import Message, Story
from pbem.orders.master import MasterCommand
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.tokens import PUNCTUATION
from pbem.orders.reading import Unread
from pbem.orders.words import fold

_LONGEST_HEADING = 120
_WORDS_IN_A_TITLE = 4
# Under a heading with one of these, the list may be of anything.
_HEDGES = ("NOT", "CANCEL", "IF", "ONLY_IF", "MUSING", "MAYBE", "EARLIER", "SAYING", "ASKING")
# A name, and then its effect after a colon or a dash, or in brackets.
_NAMED = re.compile(r"(.+?)\s*(?:(?::|=|→|\s[-–—]+>?\s)\s*(.*)|\((.*)\)[.,;]?)?")


def find(source: BlockSource) -> Iterator[Block]:
    at = 0
    while at < len(source.lines):
        line, at = source.lines[at], at + 1
        label, colon, inline = line.bare.partition(":")
        if not label or len(label) > _LONGEST_HEADING:
            continue
        heading, inline = source.lex(label), inline.strip(" *_")
        titles = _is_only(heading, "SCENARIOS") or heading.starts(0, ("EPITHETS",))
        if not (colon or titles) or not _is_heading(heading):
            continue
        items = _items(source, at, bulleted_only=bool(inline) or not colon)
        texts = [" ".join(each.bare for each in item) for item in items]
        if commands := _commands(source, heading, inline, texts):
            yield from _decided(heading, commands, [line, *chain(*items)])
            at = source.lines.index(items[-1][-1]) + 1 if items else at


def _is_heading(text: Text) -> bool:
    return _has(text, "SCENARIOS", "EPITHETS")


def _has(text: Text, *kinds: str) -> bool:
    return any(t.kind in kinds and not t.meant for tokens in text.tokens for t in tokens)


def _is_only(text: Text, kind: str) -> bool:
    return len(text) == 1 and text.starts(0, (kind,))


def _decided(
    heading: Text, commands: Sequence[Command], lines: Sequence[WholeLine]
) -> Iterator[Block]:
    rows, typed = tuple(row for line in lines for row in line.rows), lines[0].bare
    if heading.asked or any(cue.is_a(*_HEDGES) for cue in heading.cues):
        yield Unread(rows=rows, typed=typed, problem=problems.MaybeTalk(), proposed=tuple(commands))
    else:
        yield from understood(commands, lines)


def _items(source: BlockSource, start: int, *, bulleted_only: bool) -> list[list[WholeLine]]:
    """The lines of each item under a heading, for as long as they look like the first."""
    items: list[list[WholeLine]] = []
    gap = False
    for line in source.lines[start:]:
        if not line.text:
            gap = True
            continue
        first = items[0][0] if items else line
        if first.is_bulleted and line.is_bulleted:
            items.append([line])
        elif (bulleted_only and not items) or _ends_list(source, line):
            break
        elif first.is_bulleted and not gap:
            items[-1].append(line)
        elif not items or (not first.is_bulleted and (not gap or _titled(first, line))):
            items.append([line])
        else:
            break
        gap = False
    return items


def _titled(*lines: WholeLine) -> bool:
    return all(":" in line.text[:-1] for line in lines)


def _ends_list(source: BlockSource, line: WholeLine) -> bool:
    """Whether a line is a farewell, a command of the master's or another heading."""
    text = source.lex(line.bare)
    if text.cues[:1] and text.cues[0].is_a("COURTESY"):
        following = text.cues[0].end
        if following == len(text) or text.starts(following, PUNCTUATION):
            return True
    label = source.lex(line.bare.partition(":")[0])
    island = any(
        token.kind in ("ISLAND", "LANDINGS", "RUINS", "PLACES") and token.end == len(label)
        for tokens in label.tokens[:1]
        for token in tokens
    )
    charts = island and (line.bare.endswith(":") or _has(text, "HEX"))
    # A player's orders are no sign of the end: a scenario may well be called "Raid".
    commands = (each.command for each in source.read(line.bare).understood)
    rules = any(isinstance(each, MasterCommand | Override | Message | Story) for each in commands)
    return charts or rules or (":" in line.text and _is_heading(label))


def _commands(
    source: BlockSource, heading: Text, inline: str, texts: Sequence[str]
) -> list[Command]:
    if _has(heading, "SCENARIOS"):
        texts = [*_split(inline), *texts]
        if _has(heading, "FURTHER"):
            return [orders.AddScenario(text=each) for each in texts]
        return [orders.SetScenarios(texts=tuple(texts))] if texts else []
    # On one line, they are an order like any other.
    if inline or not texts or not (army := _army(source, heading)):
        return []
    return [orders.SetEpithets(army=army, epithets=tuple(map(_epithet, texts)))]


def _split(inline: str) -> list[str]:
    """The scenarios on a heading's own line. Commas part them only if each is a mere title."""
    titles = ":" not in inline and all(
        len(each.split()) <= _WORDS_IN_A_TITLE for each in inline.split(",")
    )
    mark = "|" if "|" in inline else ";" if ";" in inline or not titles else ","
    return [each.strip() for each in inline.split(mark) if each.strip()]


def _army(source: BlockSource, heading: Text) -> str:
    """The name after "the epithets of", which is a seat's if it is spelt like one."""
    at = next(at for at in range(len(heading)) if heading.starts(at, ("EPITHETS",))) + 1
    if not heading.starts(at, ("OF", "MEANT_FOR")):
        return ""
    at += 1 + heading.starts(at + 1, ("ARTICLE",))
    end = len(heading) - heading.starts(len(heading) - 1, ("IS",))
    typed = heading.typed(at, end) if at < end else ""
    return next((seat for seat in source.situation.players if fold(seat) == fold(typed)), typed)


def _epithet(text: str) -> orders.NewEpithet:
    found = _NAMED.fullmatch(text)
    name, effect = (found[1], found[2] or found[3] or "") if found else (text, "")
    return orders.NewEpithet(name=name.strip(' *_.,;«»"'), effect=effect.strip(" *_;"))
