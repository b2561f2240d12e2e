"""The matches in which the whole mails of `letters/` are written, by the name of their setting."""

from dataclasses import replace
from functools import cache

from pbem.games import astartes, thule
from pbem.games.astartes import orders
from pbem.games.astartes.state import Planet
from pbem.games.contract import MASTER, Context
from pbem.games.dice import CommittedDice
from pbem.games.thule.orders import NameArmy
from pbem.games.thule.terms import Building
from pbem.games.values import replace as changed
from pbem.orders.reading import Situation
from pbem.orders.rulefiles import load_rules
from pbem.resources import RULES
from tests.orders.tables import ARMIES, LEGIONS, MADRID, NOW

UNOWNED = ("Áurea", "Umbral", "Albufera", "Aquilón", "Antípoda")

# The same matches, as a group that plays in English names them.
ENGLISH = {
    "Lobos": "Wolves",
    "Cuervos": "Ravens",
    "Halcones": "Hawks",
    "Toros": "Bulls",
    "Víboras": "Vipers",
    "Lobos de Ceniza": "Ash Wolves",
    "Cuervos de la Noche": "Night Ravens",
    "Halcones de Acero": "Steel Hawks",
    "Minotauros de Bronce": "Bronze Minotaurs",
    "Legión Esmeralda": "Emerald Legion",
    "Nueva Cádiz": "New Bristol",
    "Planeta X": "Planet X",
    "Áurea": "Aurea",
    "Umbral": "Threshold",
    "Albufera": "Harrow",
    "Aquilón": "Boreas",
    "Antípoda": "Antipode",
    "Enanos": "Dwarfs",
    "Oscuros": "Druchii",
    "Caos": "Chaos",
    "Silvanos": "Elves",
    "Lagartos": "Lizards",
}


def _context(game, name):
    return Context(load_rules(game.rules, [RULES / name]), CommittedDice("letters"), NOW, MADRID)


def _situation(seats, view, context, phase, turn):
    fields = {"rules": context.rules, "now": NOW, "zone": MADRID, "phase": phase, "turn": turn}
    return Situation(writer=seats[0], players=seats, view=view, **fields)


def _astartes(phase, named):
    game, context, seats = (
        astartes.GAME,
        _context(astartes.GAME, "astartes"),
        tuple(map(named, LEGIONS)),
    )
    state = game.start(seats, context).state
    for seat, (legion, home) in list(zip(seats, LEGIONS.values(), strict=True))[phase == "setup" :]:
        for order in (
            orders.NameLegion(
                name=named(legion.replace("Minotauros de Acero", "Minotauros de Bronce"))
            ),
            orders.SetAttributes(exploration=4, expansion=4, extermination=4),
            orders.ChooseSkills(skills=context.rules.legion.default_skills),
            orders.SetHomeworld(
                name=named(home), terrain="Helado", segmentum="Solar", chapters=1, money=1
            ),
        ):
            state = game.give(state, seat, order, context).state
    state = game.settle(state, context).state
    if phase != "setup":
        offer = orders.Offer(
            to=seats[0], gives=orders.Goods(money=2), asks=orders.Goods(chapters=1)
        )
        state = game.give(state, named("Halcones"), offer, context).state
    view = game.view(state, seats[0], context.rules)
    planets = {name: each for name, each in view.planets.items() if each.owner or each.sacred}
    planets |= {
        name: Planet(name=name, segmentum="Solar", terrain="Rocoso") for name in map(named, UNOWNED)
    }
    view = changed(view, planets=planets)
    return _situation(seats, view, context, phase, int(phase != "setup"))


def _thule(phase, named):
    game, context, seats = thule.GAME, _context(thule.GAME, "thule"), tuple(map(named, ARMIES))
    state = game.start(seats, context).state
    for seat, army in list(zip(seats, ARMIES.values(), strict=True))[phase == "setup" :]:
        state = game.give(state, seat, NameArmy(name=army), context).state
    view = game.view(state, seats[0], context.rules)
    owners = {"I1": seats[0], "I2": seats[0]} | dict.fromkeys(("I4", "I5", "H5"), named("Lagartos"))
    owners = {"I1": seats[0]} if phase == "setup" else owners
    hexes = {name: changed(cell, owner=owners.get(name)) for name, cell in view.hexes.items()}
    hexes["I2"] = changed(hexes["I2"], building=Building.CASTLE)
    players = view.players | {seats[0]: changed(view.players[seats[0]], capital="I1", crowns=120)}
    view = changed(view, phase=phase, hexes=hexes, players=players)
    return _situation(seats, view, context, phase, int(phase != "setup"))


@cache
def situation_of(setting, locale="es"):
    """A setting is a game, and then a phase or "master"."""
    game, _, phase = setting.partition("-")
    usual = {"astartes": "orders", "thule": "battles"}[game]
    build = {"astartes": _astartes, "thule": _thule}[game]
    names = ENGLISH if locale == "en" else {}

    def named(name):
        return names.get(name, name)

    situation = build(usual if phase in ("", "master") else phase, named)
    if phase != "master":
        return situation
    return replace(situation, writer=MASTER, view=changed(situation.view, seat=None, own=None))
