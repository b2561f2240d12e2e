"""Reads the master's island: its grid, landing points, ruins and place names, or a rules file."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pydantic import ValidationError

from pbem.games.thule import orders
from pbem.games.thule.custom_island import CustomIsland
from pbem.games.thule.island import hex_name
from pbem.games.thule.terms import Hex, Terrain
from pbem.games.values import Value
from pbem.orders.blocks import Block, BlockSource, WholeLine, understood
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.tokens import PUNCTUATION
from pbem.orders.reading import Problem, Unread
from pbem.orders.thule import grid

_HEX = re.compile(r"[a-z]\d{1,2}")
# A line may hold several parts. In a list of places, each starts with its hex.
_PARTS = re.compile(r";\s| / |(?<=\d)\.\s")
_NEXT_PLACE = re.compile(r",\s*(?=[A-Za-z]\d{1,2}\b)")
_TOML_START = re.compile(r"\[island\]|scenarios\s*=")
_FEWEST_LINES, _MOST_LINES = 3, 26
# The ruins and the landing points stand on open ground.
_LAND = {each.value: each for each in Terrain} | dict.fromkeys(("ruins", "landing"), Terrain.PLAIN)


class UnknownGround(Problem):
    typed: str


class UnclearIsland(Problem):
    pass


class _RulesFile(Value):
    """The part of a `--rules` file that can be sent by mail."""

    island: CustomIsland | None = None
    scenarios: tuple[str, ...] = ()


@dataclass
class _Draft:
    """What a mail has said of the island so far."""

    lines: list[grid.GridLine] = field(default_factory=list)
    landings: list[Hex] = field(default_factory=list)
    ruins: list[Hex] = field(default_factory=list)
    places: list[tuple[Hex, str]] = field(default_factory=list)
    # The lines above are a list of places.
    naming: bool = False

    def decided(self, lines: Sequence[WholeLine]) -> Iterator[Block]:
        found, rows = self._commands(), tuple(row for line in lines for row in line.rows)
        if isinstance(found, Problem):
            yield Unread(rows=rows, typed=lines[0].text, problem=found)
        else:
            yield from understood(found, lines)

    def _commands(self) -> Sequence[orders.ChartIsland | orders.NameHex] | Problem:
        lines = grid.without_letters([line for line in self.lines if not line.is_ruler])
        for line in lines:
            if None in line.cells:
                return UnknownGround(typed=line.words[line.cells.index(None)])
        columns = grid.columns_of(lines) if lines else []
        if columns is None or len(columns) > _MOST_LINES:
            return UnclearIsland()
        cells = {hex_name(x, y): c for x, each in enumerate(columns) for y, c in enumerate(each)}
        landings = [*(name for name in cells if cells[name] == "landing"), *self.landings]
        ruins = {*(name for name in cells if cells[name] == "ruins"), *self.ruins}
        if len(ruins) > 1:
            return UnclearIsland()
        if not (columns or landings or ruins):
            return [orders.NameHex(hex=name, place=place) for name, place in self.places]
        chart = orders.ChartIsland(
            columns=tuple(tuple(_LAND.get(cell or "") for cell in each) for each in columns),
            landings=tuple(dict.fromkeys(landings)),
            ruins=min(ruins, default=None),
            places=tuple(self.places),
        )
        return [chart]


def find(source: BlockSource) -> Iterator[Block]:
    if start := next((line for line in source.lines if _TOML_START.match(line.text)), None):
        yield from _rules_file(source, source.lines.index(start))
        return
    draft, in_grid = _Draft(), _grid_lines(source)
    taken: list[WholeLine] = []
    for line in (each for each in source.lines if each.text):
        if line in in_grid:
            draft.lines.append(in_grid[line])
        elif not _take_line(source, draft, line, charting=bool(in_grid or draft.lines)):
            draft.naming = False
            continue
        taken.append(line)
    if taken:
        yield from draft.decided(taken)


def _grid_lines(source: BlockSource) -> dict[WholeLine, grid.GridLine]:
    """The runs of lines that are a grid, with any mistyped line in or beside them."""
    found: dict[WholeLine, grid.GridLine] = {}
    run: dict[WholeLine, grid.GridLine] = {}
    end = WholeLine((), "")
    for above, line in pairwise((end, *source.lines, end)):
        if not line.text and line is not end:
            continue
        read = grid.line_of(line.text, source.lex)
        # Below a grid, an initial is a signature.
        signs = bool(run) and not (above.text or read.label) and len(read.cells) < _FEWEST_LINES
        if (read.is_likely and not signs) or (read.label.isalpha() and read.words and run):
            run[line] = read
            continue
        if len(run) >= _FEWEST_LINES and any(each.is_clean or each.label for each in run.values()):
            found |= run
        run = {}
    return found


def _take_line(source: BlockSource, draft: _Draft, line: WholeLine, *, charting: bool) -> bool:
    """Add a line to the draft if every part of it is about the island."""
    label, colon, rest = line.bare.partition(":")
    heading = source.lex(label)
    headed, naming = _is_phrase(heading, "ISLAND"), _is_phrase(heading, "PLACES")
    rest = rest.strip(" *_") if headed or naming else line.bare
    if not rest:
        draft.naming = naming
        return naming or (charting and bool(colon))
    naming = naming or draft.naming
    more = _Draft(naming=naming)
    parts = _PARTS.split(rest)
    parts = [each for part in parts for each in _NEXT_PLACE.split(part)] if naming else parts
    if not all(_take_part(source, more, each, charting or headed, headed) for each in parts):
        return False
    draft.lines += more.lines
    draft.landings += more.landings
    draft.ruins += more.ruins
    draft.places += more.places
    draft.naming = naming
    return True


def _is_phrase(text: Text, kind: str) -> bool:
    return any(t.kind == kind and t.end == len(text) for first in text.tokens[:1] for t in first)


def _take_part(source: BlockSource, draft: _Draft, part: str, charting: bool, headed: bool) -> bool:
    text = source.lex(part)
    for kind, hexes in (("LANDINGS", draft.landings), ("RUINS", draft.ruins)):
        if named := _hexes_of(text, kind):
            hexes += named
            return True
    called = text.starts(1, ("CALLED",))
    if (charting or draft.naming or called) and (place := _place(text, listed=draft.naming)):
        draft.places.append(place)
        return True
    read = grid.line_of(part, source.lex)
    if headed and read.is_likely:
        draft.lines.append(read)
    return headed and read.is_likely


def _hexes_of(text: Text, kind: str) -> list[Hex]:
    """The hexes of words that say nothing but where the landing points or the ruins are."""
    hexes, named, at = [], False, 0
    while at < len(text):
        ends = [token.end for token in text.tokens[at] if token.kind == kind]
        if _HEX.fullmatch(key := text.words[at].key):
            hexes.append(key.upper())
        elif not (ends or text.starts(at, (*PUNCTUATION, "PLACING"))) or key == "?":
            return []
        named |= bool(ends)
        at = max(ends, default=at + 1)
    return hexes if named else []


def _place(text: Text, *, listed: bool) -> tuple[Hex, str] | None:
    """A hex and its name. Outside a list of places, a colon or "is called" must join them."""
    if len(text) < 2 or not _HEX.fullmatch(text.words[0].key):
        return None
    joints = ("CALLED", "COLON", "DASH", *(["IS"] if listed else []))
    start = max((token.end for token in text.tokens[1] if token.kind in joints), default=1)
    terrain = start == len(text) - 1 and text.starts(start, ("TERRAIN", "GROUND"))
    if start == len(text) or terrain or (start == 1 and not listed):
        return None
    for at in range(start, len(text)):
        names_another = _HEX.fullmatch(text.words[at].key) and text.starts(at + 1, ("CALLED",))
        if names_another or text.words[at].key == "?":
            return None
    name = text.source[text.words[start - 1].end :]
    return text.words[0].key.upper(), name.strip(' .:«»“”"')


def _rules_file(source: BlockSource, start: int) -> Iterator[Block]:
    """The island and scenarios of a file written for `--rules`. It runs to the mail's end."""
    lines = source.lines[start:]
    rows, typed = tuple(row for line in lines for row in line.rows), lines[0].text
    try:
        file = _RulesFile.model_validate(tomllib.loads("\n".join(line.text for line in lines)))
    except (tomllib.TOMLDecodeError, ValidationError):
        yield Unread(rows=rows, typed=typed, problem=UnclearIsland())
        return
    if island := file.island:
        columns = [
            grid.line_of(f"{hex_name(at, 0)[0]}: {column}", source.lex)
            for at, column in enumerate(island.columns)
        ]
        yield from _Draft(columns, list(island.landings), [island.ruins]).decided(lines)
    if file.scenarios:
        yield from understood([orders.SetScenarios(texts=file.scenarios)], lines)
