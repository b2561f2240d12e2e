"""The two matches in which the tests' phrases are written, and short ways to read them."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesPlayer, Planet
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import Query
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.view import HexView, PlayerView, ThuleView
from pbem.orders.language import language_of
from pbem.orders.reading import Situation
from pbem.orders.rulefiles import load_rules
from pbem.resources import RULES

MADRID = ZoneInfo("Europe/Madrid")
# A Wednesday, at noon in Madrid.
NOW = datetime(2027, 1, 6, 11, tzinfo=UTC)

LEGIONS = {
    "Lobos": ("Lobos de Ceniza", "Fenrak"),
    "Cuervos": ("Cuervos de la Noche", "Aurora"),
    "Halcones": ("Halcones de Acero", "Nueva Cádiz"),
    "Toros": ("Minotauros de Acero", "Planeta X"),
    "Víboras": ("Legión Esmeralda", "Cadia 4"),
}
EMPTY_PLANETS = ("Remanso", "Nueva Defensa", "Terra", "Marte", "Érebo")
ARMIES = {
    "Enanos": "Enanos",
    "Oscuros": "Elfos Oscuros",
    "Caos": "Caos",
    "Silvanos": "Elfos Silvanos",
    "Lagartos": "Hombres Lagarto",
    "Slaanesh": "Culto a Slaanesh",
}
HEXES = [
    f"{column}{row}"
    for column, height in zip("ABCDEFGHI", (5, 6, 7, 8, 9, 8, 7, 6, 5), strict=True)
    for row in range(1, height + 1)
]


class Line(NamedTuple):
    text: str
    wrapped: bool = False


def _astartes():
    rules = load_rules(AstartesRules, [RULES / "astartes"])
    owners = {home: seat for seat, (_, home) in LEGIONS.items()} | dict.fromkeys(EMPTY_PLANETS)
    view = AstartesView.model_construct(
        phase="orders",
        segmenta=tuple(rules.segmenta),
        planets={
            name: Planet(name=name, segmentum="Solar", terrain="Rocoso", owner=owner)
            for name, owner in owners.items()
        },
        players={
            s: AstartesPlayer(legion=name, homeworld=home) for s, (name, home) in LEGIONS.items()
        },
    )
    return view, rules


def _thule():
    view = ThuleView.model_construct(
        phase="conquest",
        own=None,
        battles=(),
        adjourned=(),
        scenarios=("El vado: un río", "La aldea", "Campo abierto"),
        hexes={name: HexView.model_construct(name=name, owner=None) for name in HEXES},
        players={
            s: PlayerView.model_construct(army=army, epithets=(), honours=())
            for s, army in ARMIES.items()
        },
    )
    return view, load_rules(ThuleRules, [RULES / "thule"])


@cache
def situation_in(game):
    view, rules = {"astartes": _astartes, "thule": _thule}[game]()
    players = tuple(view.players)
    return Situation(
        writer=players[0],
        players=players,
        view=view,
        rules=rules,
        now=NOW,
        zone=MADRID,
        turn=3,
        phase=view.phase,
    )


def read(text, game="astartes", locale="es", **changes):
    """Read a mail. A line that ends in a backslash was wrapped by the mail program."""
    lines = [Line(line.removesuffix("\\"), line.endswith("\\")) for line in text.split("\n")]
    return language_of(game, locale).read(lines, replace(situation_in(game), **changes))


def lines_of(commands, game="astartes", locale="es"):
    return [language_of(game, locale).line(command, MADRID) for command in commands]


def said(reading, game="astartes", queries=True):
    """What was understood, as canonical lines."""
    language = language_of(game)
    return [
        (language.adding if each.adds else str)(language.line(each.command, MADRID))
        for each in reading.understood
        if queries or not isinstance(each.command, Query)
    ]


def meaning(text, game="astartes", **changes):
    return said(read(text, game, **changes), game)
