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


def _context(game, name):
    return Context(load_rules(game.rules, [RULES / name]), CommittedDice("letters"), NOW, MADRID)


def _situation(seats, view, context, phase, turn):
    fields = {"rules": context.rules, "now": NOW, "zone": MADRID, "phase": phase, "turn": turn}
    return Situation(writer=seats[0], players=seats, view=view, **fields)


def _astartes(phase):
    game, context, seats = astartes.GAME, _context(astartes.GAME, "astartes"), tuple(LEGIONS)
    state = game.start(seats, context).state
    for seat in seats[phase == "setup" :]:
        legion, home = LEGIONS[seat]
        for order in (
            orders.NameLegion(name=legion.replace("Minotauros de Acero", "Minotauros de Bronce")),
            orders.SetAttributes(exploration=4, expansion=4, extermination=4),
            orders.ChooseSkills(skills=context.rules.legion.default_skills),
            orders.SetHomeworld(
                name=home, terrain="Helado", segmentum="Solar", chapters=1, money=1
            ),
        ):
            state = game.give(state, seat, order, context).state
    state = game.settle(state, context).state
    if phase != "setup":
        offer = orders.Offer(to="Lobos", gives=orders.Goods(money=2), asks=orders.Goods(chapters=1))
        state = game.give(state, "Halcones", offer, context).state
    view = game.view(state, seats[0], context.rules)
    planets = {name: each for name, each in view.planets.items() if each.owner or each.sacred}
    planets |= {name: Planet(name=name, segmentum="Solar", terrain="Rocoso") for name in UNOWNED}
    view = changed(view, planets=planets)
    return _situation(seats, view, context, phase, int(phase != "setup"))


def _thule(phase):
    game, context, seats = thule.GAME, _context(thule.GAME, "thule"), tuple(ARMIES)
    state = game.start(seats, context).state
    for seat in seats[phase == "setup" :]:
        state = game.give(state, seat, NameArmy(name=ARMIES[seat]), context).state
    view = game.view(state, seats[0], context.rules)
    owners = {"I1": "Enanos", "I2": "Enanos"} | dict.fromkeys(("I4", "I5", "H5"), "Lagartos")
    owners = {"I1": "Enanos"} if phase == "setup" else owners
    hexes = {name: changed(cell, owner=owners.get(name)) for name, cell in view.hexes.items()}
    hexes["I2"] = changed(hexes["I2"], building=Building.CASTLE)
    players = view.players | {"Enanos": changed(view.players["Enanos"], capital="I1", crowns=120)}
    view = changed(view, phase=phase, hexes=hexes, players=players)
    return _situation(seats, view, context, phase, int(phase != "setup"))


@cache
def situation_of(setting):
    """A setting is a game, and then a phase or "master"."""
    game, _, phase = setting.partition("-")
    usual = {"astartes": "orders", "thule": "battles"}[game]
    build = {"astartes": _astartes, "thule": _thule}[game]
    situation = build(usual if phase in ("", "master") else phase)
    if phase != "master":
        return situation
    return replace(situation, writer=MASTER, view=changed(situation.view, seat=None, own=None))
