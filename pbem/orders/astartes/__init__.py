"""The order language of Astartes."""

from collections.abc import Iterator

from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import MASTER
from pbem.orders.astartes import actions, creation, overrides, planets, trade
from pbem.orders.language import Language
from pbem.orders.reader.vocabulary import Name
from pbem.orders.reading import Situation
from pbem.resources import GRAMMAR, TEMPLATES


def _names(situation: Situation) -> Iterator[Name]:
    view: AstartesView = situation.view
    rules: AstartesRules = situation.rules
    for seat, player in view.players.items():
        if player.legion:
            yield Name("PLAYER", player.legion, seat, parts=True)
    for name, planet in view.planets.items():
        yield Name("PLANET", name, name, parts=True, owner=planet.owner)
        # The master may be speaking for anybody.
        if planet.owner == situation.writer or (planet.owner and situation.writer == MASTER):
            yield Name("OWN_PLANET", name, name, parts=True)
        if planet.owner != situation.writer:
            yield Name("FOREIGN_PLANET", name, name, parts=True)
    yield from (Name("SEGMENTUM", segmentum, segmentum) for segmentum in view.segmenta)
    yield from (Name("SKILL", skill, skill) for skill in rules.skills.names)
    yield from (Name("NATIVES", natives, natives, parts=True) for natives in rules.natives)
    yield from (Name("ARTEFACT", artefact, artefact, parts=True) for artefact in rules.artefacts)


LANGUAGE = Language(
    GRAMMAR / "astartes.toml",
    creation.BUILDERS | actions.BUILDERS | planets.BUILDERS | trade.BUILDERS | overrides.BUILDERS,
    TEMPLATES / "astartes" / "lines.j2",
    _names,
)
