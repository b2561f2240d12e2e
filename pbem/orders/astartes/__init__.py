"""The order language of Astartes."""

from collections.abc import Iterator

from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.view import AstartesView
from pbem.orders.astartes import actions, creation, holdings, overrides, trade
from pbem.orders.language import Language
from pbem.orders.names import Name
from pbem.orders.reading import Situation
from pbem.orders.vocabulary import Fit
from pbem.resources import GRAMMAR, TEMPLATES


def _names(situation: Situation) -> Iterator[Name]:
    view: AstartesView = situation.view
    rules: AstartesRules = situation.rules
    for seat, player in view.players.items():
        if player.legion:
            yield Name("PLAYER", player.legion, seat, Fit.PART)
        if player.homeworld and seat == situation.writer:
            yield Name("PLANET", "@home", player.homeworld)
    for name, planet in view.planets.items():
        yield Name("PLANET", name, name, Fit.TYPO, planet.owner)
    yield from (Name("SEGMENTUM", segmentum, segmentum) for segmentum in view.segmenta)
    yield from (Name("SKILL", skill, skill, Fit.PART) for skill in rules.skills.names)
    yield from (Name("NATIVES", natives, natives, Fit.PART) for natives in rules.natives)
    yield from (Name("ARTEFACT", artefact, artefact, Fit.PART) for artefact in rules.artefacts)


LANGUAGE = Language(
    GRAMMAR / "astartes.lark",
    creation.BUILDERS | actions.BUILDERS | holdings.BUILDERS | trade.BUILDERS | overrides.BUILDERS,
    TEMPLATES / "astartes" / "lines.j2",
    _names,
)
