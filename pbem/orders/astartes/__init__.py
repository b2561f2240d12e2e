"""The order language of Astartes."""

from collections.abc import Iterator

from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import Planet
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import MASTER, Seat
from pbem.orders.astartes import (
    actions,
    alliances,
    autopilot,
    creation,
    overrides,
    planets,
    routine,
    trade,
)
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
    for planet in view.planets.values():
        for name in planet.name, *planet.former_names:
            yield from _planet_names(name, planet, situation.writer)
    yield from (Name("SEGMENTUM", segmentum, segmentum) for segmentum in view.segmenta)
    yield from (Name("SKILL", skill, skill) for skill in rules.skills.names)
    yield from (Name("NATIVES", natives, natives, parts=True) for natives in rules.natives)
    yield from (Name("ARTEFACT", artefact, artefact, parts=True) for artefact in rules.artefacts)


def _planet_names(name: str, planet: Planet, writer: Seat) -> Iterator[Name]:
    parts = name == planet.name
    yield Name("PLANET", name, planet.name, parts=parts, owner=planet.owner)
    # The master may be speaking for anybody.
    if planet.owner == writer or (planet.owner and writer == MASTER):
        yield Name("OWN_PLANET", name, planet.name, parts=parts)
    if planet.owner != writer:
        yield Name("FOREIGN_PLANET", name, planet.name, parts=parts)


_TURN_BUILDERS = actions.BUILDERS | planets.BUILDERS | trade.BUILDERS | alliances.BUILDERS

LANGUAGE = Language(
    GRAMMAR / "astartes.toml",
    creation.BUILDERS
    | autopilot.BUILDERS
    | routine.with_routine(_TURN_BUILDERS)
    | overrides.BUILDERS,
    TEMPLATES / "astartes" / "lines.j2",
    _names,
)
