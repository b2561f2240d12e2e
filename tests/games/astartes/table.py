"""A match of Astartes on the table, and the position that scenarios and most tests start from."""

from dataclasses import replace as changed
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo

from pbem.games.astartes import GAME
from pbem.games.astartes.galaxy import sacred_worlds
from pbem.games.astartes.state import (
    AstartesPlayer,
    AstartesState,
    Legion,
    LegionAttributes,
    Planet,
)
from pbem.games.contract import Context, Refusal
from pbem.games.dice import CommittedDice
from pbem.orders.language import language_of
from pbem.orders.reading import Situation
from pbem.orders.rulefiles import load_rules
from pbem.reports.text_part import to_line
from pbem.resources import RULES
from tests.support.pages import page_of
from tests.support.scenarios import Typed

NOW = datetime(2027, 1, 3, 12, tzinfo=UTC)
MADRID = ZoneInfo("Europe/Madrid")
HOMES = {
    "Lobos": ("Fenrak", "Obscurus"),
    "Cuervos": ("Aurora", "Ultima"),
    "Toros": ("Cadia", "Tempestus"),
    "Halcones": ("Nido", "Tempestus"),
}


@cache
def rules_with(**settings):
    return load_rules(GAME.rules, [RULES / "astartes"], settings)


def usual_position():
    """As tests/scenarios/astartes/README.md describes it."""
    planets = sacred_worlds(rules_with())
    planets["Remanso"] = Planet(name="Remanso", segmentum="Pacificus", terrain="Rocoso")
    for seat, (name, segmentum) in HOMES.items():
        planets[name] = Planet(
            name=name, segmentum=segmentum, terrain="Rocoso", owner=seat, home_of=seat
        )
    legion = Legion(
        attributes=LegionAttributes(exploration=4, expansion=4, extermination=4),
        skills=(),
        chapters=10,
        money=10,
        explored=dict.fromkeys(planets, 0),
    )
    return AstartesState(
        turn=1,
        phase="orders",
        deadline=datetime(2027, 1, 10, 21, tzinfo=UTC),
        planets=planets,
        players={
            seat: AstartesPlayer(status="playing", legion=seat, homeworld=name)
            for seat, (name, _) in HOMES.items()
        },
        legions=dict.fromkeys(HOMES, legion),
    )


def page(state, seat, rules, **fields):
    view = GAME.view(state, seat, rules)
    return page_of(
        "astartes", view=view, rules=rules, reader=seat, stage=GAME.stage(state), **fields
    )


def read(text, state, seat, rules):
    situation = Situation(
        writer=seat,
        players=sorted(state.players),
        view=GAME.view(state, seat if seat in state.players else None, rules),
        rules=rules,
        now=NOW,
        zone=MADRID,
    )
    reading = language_of("astartes").read([Typed(text)], situation)
    assert len(reading.understood) == 1, f"{text!r} was read as {reading}"
    return reading.understood[0].command


class Table:
    def __init__(self, state=None, dice=None, **settings):
        self.state = state or usual_position()
        self.context = Context(rules_with(**settings), dice or CommittedDice("s"), NOW, MADRID)
        self.events = []

    @classmethod
    def opened(cls, *seats, **settings):
        table = cls(**settings)
        table.state = GAME.start(seats, table.context).state
        return table

    @property
    def rules(self):
        return self.context.rules

    def at(self, **changes):
        self.context = changed(self.context, **changes)
        return self

    def do(self, move, *arguments):
        """Make a move and settle, as the referee does. Returns its refusal, if any."""
        outcome = move(self.state, *arguments, self.context)
        if isinstance(outcome, Refusal):
            return outcome
        settled = GAME.settle(outcome.state, self.context)
        self.state = settled.state
        self.events += [*outcome.events, *settled.events]
        assert GAME.broken(self.state, self.rules) is None
        return None

    def give(self, seat, *orders):
        for order in orders:
            assert self.do(GAME.give, seat, order) is None, order

    def close(self, forced=True):
        self.events = []
        assert self.do(GAME.close, forced) is None

    def view(self, seat):
        return GAME.view(self.state, seat, self.rules)

    def text(self, seat, macro, *arguments, **fields):
        return to_line(page(self.state, seat, self.rules, **fields).game(macro, *arguments))

    def told(self, seat):
        return self.text(seat, "happened", [each for each in self.events if each.seen_by(seat)])
