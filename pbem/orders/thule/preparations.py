"""Builds the master's one-line changes to the coast, the scenarios and the place names."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.contract import MASTER, Command
from pbem.games.thule import orders
from pbem.games.thule.terms import Terrain
from pbem.orders import problems
from pbem.orders.blocks import Block, BlockSource
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear, always
from pbem.orders.reading import BLANK, Problem
from pbem.orders.thule import island, lists, wanted_epithets


class NoScenarioNumbered(Problem):
    count: int


def find_blocks(source: BlockSource) -> Iterator[Block]:
    """The grids and lists in a mail, if its writer may prepare the campaign."""
    if source.situation.writer == MASTER or source.situation.is_deputy:
        for find in (island.find, lists.find, wanted_epithets.find):
            found = list(find(source))
            yield from found
            rows = {row for block in found for row in block.rows}
            source = replace(source, lines=[e for e in source.lines if rows.isdisjoint(e.rows)])


def _removals(frame: Frame) -> list[Command]:
    """A number is one of the list as it was before this mail."""
    scenarios = frame.situation.view.scenarios
    numbers = [each for each in frame.all("number") if isinstance(each, int)]
    if not all(1 <= number <= len(scenarios) for number in numbers):
        raise Unclear(NoScenarioNumbered(count=len(scenarios)))
    return [orders.RemoveScenario(text=scenarios[number - 1]) for number in dict.fromkeys(numbers)]


def _remove_scenario(frame: Frame) -> list[Command]:
    if frame.has("number"):
        return _removals(frame)
    return [frame.make(orders.RemoveScenario, text=frame.get("text", BLANK, kind="TEXT"))]


def _change_scenario(frame: Frame) -> list[Command]:
    if frame.clause.missing:
        raise Unclear(problems.Incomplete())
    return [orders.AddScenario(text=frame.get("text", kind="TEXT")), *_removals(frame)]


def _name_hex(frame: Frame) -> Command:
    if frame.clause.missing:
        raise Misfit
    # Its plain form is read with the island. In any other, the name's start is a guess.
    place = frame.get("name", kind="PHRASE")
    frame.doubt(problems.UnsureName(typed=place))
    return orders.NameHex(hex=frame.get("hex", kind="HEX"), place=place)


def _flood(frame: Frame) -> list[Command]:
    if frame.clause.missing:
        raise Misfit
    hexes = (*frame.all("hex", "HEX"), *frame.all("hex", "SEA_HEX"))
    return [orders.SetTerrain(hex=name, terrain=None) for name in hexes]


def _raise_land(frame: Frame) -> Command:
    if frame.clause.missing:
        raise Misfit
    terrain = Terrain(frame.get("terrain", kind="TERRAIN"))
    return orders.SetTerrain(hex=frame.get("hex", kind="SEA_HEX"), terrain=terrain)


BUILDERS: dict[str, Builder] = {
    "flood": _flood,
    "terse_flood": _flood,
    "remove_hex": _flood,
    "raise_land": _raise_land,
    "name_hex": _name_hex,
    "unname_hex": lambda frame: frame.make(orders.NameHex, hex=frame.get("hex", BLANK, kind="HEX")),
    "show_scenarios": always(orders.ShowScenarios),
    "remove_scenario": _remove_scenario,
    "change_scenario": _change_scenario,
}
