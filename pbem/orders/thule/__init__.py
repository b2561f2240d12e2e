"""The order language of Thule."""

from collections.abc import Iterator
from functools import cache

from pbem.games.contract import MASTER
from pbem.games.thule.island import sea_among
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.view import ThuleView
from pbem.orders.language import Language, language_of
from pbem.orders.reader.vocabulary import Name
from pbem.orders.reading import Situation
from pbem.orders.thule import battles, land, overrides, picks, preparations, second_chances
from pbem.orders.words import keys
from pbem.resources import GRAMMAR, TEMPLATES, grammar_in, read_toml


@cache
def _other_armies(locale: str) -> list[Name]:
    armies = read_toml(grammar_in(locale) / "thule-armies.toml")["armies"]
    return [Name("KNOWN_ARMY", text, army) for army in armies for text in (army, *armies[army])]


def _is_a_keyword(place: str, locale: str) -> bool:
    vocabulary = language_of("thule", locale).grammar.vocabulary
    return len(keys(place)) in vocabulary.kinds_at_start(place).values()


def _names(situation: Situation) -> Iterator[Name]:
    view: ThuleView = situation.view
    rules: ThuleRules = situation.rules
    for name, cell in view.hexes.items():
        yield Name("HEX", name, name, owner=cell.owner)
        # Its letter may be a word too.
        yield Name("HEX", f"{name[0]} {name[1:]}", name, weak=True)
        if cell.place and not _is_a_keyword(cell.place, situation.locale):
            # A story may name it, and so may a battle's report.
            yield Name("HEX", cell.place, name, weak=True)
    yield from (Name("CARD", card.name, key) for key, card in rules.events.items())
    yield from (Name("BUILDING", each.name, key) for key, each in rules.buildings.items())
    aliases = {army.name: army.aliases for army in rules.armies.values()}
    for army, others in aliases.items():
        yield from (Name("KNOWN_ARMY", text, army) for text in (army, *others))
    if view.phase == "setup":
        yield from _other_armies(situation.locale)
        if situation.writer == MASTER or situation.is_deputy:
            yield from (Name("SEA_HEX", name, name) for name in sea_among(view.hexes))
    epithets = [epithet for army in rules.armies.values() for epithet in army.epithets]
    for seat, player in view.players.items():
        epithets += player.epithets
        for honour in player.honours if seat == situation.writer else ():
            yield Name("CHARACTER", honour.character, honour.character, weak=True)
        for text in (player.army, *aliases.get(player.army, ())):
            # A seat's own name always means that seat, whoever leads an army called the same.
            if text and text not in view.players:
                yield Name("PLAYER", text, seat, parts=True)
    for name in dict.fromkeys(epithet.name for epithet in epithets):
        yield Name("EPITHET", name, name, parts=True)


LANGUAGE = Language(
    GRAMMAR / "thule.toml",
    picks.BUILDERS
    | battles.BUILDERS
    | land.BUILDERS
    | overrides.BUILDERS
    | preparations.BUILDERS
    | second_chances.BUILDERS,
    TEMPLATES / "thule" / "lines.j2",
    _names,
    blocks=preparations.find_blocks,
)
