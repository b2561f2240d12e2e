"""The order language of Thule."""

from collections.abc import Iterator
from functools import cache

from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.view import ThuleView
from pbem.orders.language import Language
from pbem.orders.names import Name
from pbem.orders.reading import Situation
from pbem.orders.thule import battles, land, overrides
from pbem.orders.vocabulary import Fit
from pbem.resources import GRAMMAR, TEMPLATES, read_toml


@cache
def _other_armies() -> list[Name]:
    armies = read_toml(GRAMMAR / "thule.toml")["armies"]
    return [Name("KNOWN_ARMY", text, army) for army in armies for text in (army, *armies[army])]


def _names(situation: Situation) -> Iterator[Name]:
    view: ThuleView = situation.view
    rules: ThuleRules = situation.rules
    for name, cell in view.hexes.items():
        yield Name("HEX", name, name, owner=cell.owner)
        yield Name("HEX", f"{name[0]} {name[1:]}", name)
    yield from (Name("CARD", card.name, key) for key, card in rules.events.items())
    yield from (Name("BUILDING", each.name, key) for key, each in rules.buildings.items())
    yield from (Name("TERRAIN", each.name, key) for key, each in rules.terrains.items())
    aliases = {army.name: army.aliases for army in rules.armies.values()}
    for army, others in aliases.items():
        yield from (Name("KNOWN_ARMY", text, army) for text in (army, *others))
    if view.phase == "setup":
        yield from _other_armies()
    epithets = [epithet for army in rules.armies.values() for epithet in army.epithets]
    for seat, player in view.players.items():
        epithets += player.epithets
        for text in (player.army, *aliases.get(player.army, ())):
            # A seat's own name always means that seat, whoever leads an army called the same.
            if text not in view.players:
                yield Name("PLAYER", text, seat, Fit.PART)
    for name in dict.fromkeys(epithet.name for epithet in epithets):
        yield Name("EPITHET", name, name, Fit.PART)


LANGUAGE = Language(
    GRAMMAR / "thule.lark",
    battles.BUILDERS | land.BUILDERS | overrides.BUILDERS,
    TEMPLATES / "thule" / "lines.j2",
    _names,
)
