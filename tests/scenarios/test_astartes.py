"""Plays each scenario of tests/scenarios/astartes, whose README gives the format."""

import re
from datetime import timedelta

import pytest

from pbem.games.astartes import GAME
from pbem.games.astartes.events import Ledger
from pbem.games.astartes.galaxy import held_by
from pbem.games.astartes.state import Planet
from pbem.games.contract import MASTER
from pbem.games.values import replace
from pbem.orders.language import language_of
from tests.games.astartes.table import HOMES, Table, read, rules_with
from tests.support.scenarios import ScriptedDice, read_scenarios

ATTRIBUTES = {
    "Exploración": "exploration",
    "Expansión": "expansion",
    "Exterminación": "extermination",
}


def facts_of(line):
    subject, _, facts = line.partition(": ")
    return [(subject, fact) for fact in facts.split(", ")]


def set_legion(table, seat, fact):
    legion = table.state.legions[seat]
    word, _, rest = fact.partition(" ")
    if rest == "chapters":
        changes = {"chapters": int(word)}
    elif fact.endswith("$"):
        changes = {"money": int(fact[:-1])}
    elif word in ATTRIBUTES:
        changes = {"attributes": replace(legion.attributes, **{ATTRIBUTES[word]: int(rest[0])})}
    elif word == "has":
        changes = {"artefacts": tuple(sorted({*legion.artefacts, rest}))}
    elif word == "ignores":
        changes = {"explored": {name: 0 for name in legion.explored if name != rest}}
    else:
        assert fact in table.rules.skills.names, fact
        changes = {"skills": (*legion.skills, fact)}
    table.state = table.state.with_legion(seat, **changes)


def planet_fields(fact, rules):
    word, _, rest = fact.partition(" ")
    if fact in HOMES:
        return {"owner": fact}
    if fact in rules.natives:
        return {"natives": fact, "troops": rules.natives[fact].troops}
    if fact in rules.segmenta:
        return {"segmentum": fact}
    if bonuses := re.fullmatch(r"([+-]\d)/([+-]\d)", fact):
        return {"chapters": int(bonuses[1]), "money": int(bonuses[2])}
    if rest == "troops":
        return {"troops": int(word)}
    if word == "Defensa":
        return {"built_defences": int(rest)}
    if word == "since":
        return {"since": int(rest)}
    if word == "type":
        return {"terrain": rest}
    return {
        "empty": {"owner": None, "troops": 0, "destroyed": False},
        "destroyed": {"owner": None, "destroyed": True},
        "ruins": {"ruins": True},
    }[fact]


def set_planet(table, name, fact):
    if name not in table.state.planets:
        new = Planet(name=name, segmentum="Pacificus", terrain="Rocoso")
        table.state = table.state.with_planet(new)
        for seat, legion in table.state.legions.items():
            table.state = table.state.with_legion(seat, explored=legion.explored | {name: 0})
    planet = table.state.planets[name]
    if fact.startswith("garrison "):
        garrisons = table.state.legions[planet.owner].garrisons | {name: int(fact[9:])}
        table.state = table.state.with_legion(planet.owner, garrisons=garrisons)
    else:
        table.state = table.state.with_planet(replace(planet, **planet_fields(fact, table.rules)))


def set_position(table, lines):
    for subject, fact in (pair for line in lines for pair in facts_of(line)):
        if subject == "Match":
            changes = {"heresy": True} if fact == "heresy" else {"turn": int(fact[5:])}
            table.state = replace(table.state, **changes)
        else:
            (set_legion if subject in HOMES else set_planet)(table, subject, fact)
    for each in table.state.planets.values():
        if legion := table.state.legions.get(each.owner):
            held = held_by(each, each.owner, legion, each.since, table.rules)
            table.state = table.state.with_planet(held)


def legion_facts(table, seat):
    state, own = table.state, table.view(seat).own
    if own is None:
        return {state.players[seat].status}
    return {
        f"{own.legion.chapters} chapters",
        f"{own.legion.money}$",
        f"{own.budget.action_limit} actions",
        f"importance {own.importance}",
        f"rank {state.players[seat].rank}",
        "wins" if seat in state.winners else "does not win",
        *(f"has {name}" for name in own.legion.artefacts),
        f"{len(own.legion.artefacts)} artefacts",
        *(f"{'knows' if n in own.legion.explored else 'ignores'} {n}" for n in state.planets),
    }


def check_planet(table, name, fact):
    planet = table.state.planets[name]
    if fact.startswith("garrison "):
        holdings = table.view(planet.owner).own.budget.holdings
        assert (name, int(fact[9:])) in [(each.planet, each.garrison) for each in holdings]
    elif fact.startswith("Defensa "):
        assert planet.defences == int(fact[8:]), name
    else:
        expected = planet_fields(fact, table.rules)
        assert {field: getattr(planet, field) for field in expected} == expected, name


def check_position(table, lines):
    state = table.state
    for subject, fact in (pair for line in lines for pair in facts_of(line)):
        if subject == "Match":
            heresy = "heresy" if state.heresy else "no heresy"
            assert fact in (f"turn {state.turn}", state.phase, heresy)
        elif subject in HOMES:
            assert fact in legion_facts(table, subject), subject
        else:
            check_planet(table, subject, fact)


def write(table, seat, lines):
    for line in lines:
        text, _, refused = line.partition(" => ")
        command = read(text, table.state, seat, table.rules)
        if seat == MASTER:
            refusal = table.do(GAME.override, command)
        elif command.kind == "Resign":
            refusal = table.do(GAME.leave, seat)
        elif command.kind == "Cancel":
            refusal = table.do(GAME.withdraw, seat, command.number - 1)
        else:
            refusal = table.do(GAME.give, seat, command)
        kind, colon, offered = refused.partition(":")
        assert (refusal.kind if refusal else "") == kind, text
        if colon:
            lines = map(language_of("astartes").line, refusal.instead)
            assert ("; ".join(lines) or "nothing") == offered.strip(), text


def close(table, dice):
    table.close()
    assert not dice.unused()
    for ledger in (each for each in table.events if isinstance(each, Ledger)):
        assert ledger.closing.money - ledger.opening.money == sum(e.money for e in ledger.entries)
        gained = sum(entry.chapters for entry in ledger.entries)
        assert ledger.closing.chapters - ledger.opening.chapters == gained


def check_wording(table, heading, lines):
    for seat, _, words in (line.partition(": ") for line in lines):
        text = table.text(seat, "plan") if "arned" in heading else table.told(seat)
        assert (words in text) != heading.startswith("Not"), text


@pytest.mark.parametrize("scenario", read_scenarios("astartes"), ids=lambda each: each.name)
def test_the_scenario_ends_as_the_rules_say(scenario):
    dice = ScriptedDice()
    table = Table(dice=dice)
    for heading, lines in scenario.sections:
        match heading:
            case "Settings":
                table.at(rules=rules_with(**dict(line.split(" = ") for line in lines)))
            case "Position":
                set_position(table, lines)
            case "Dice":
                for line in lines:
                    who, action, values = re.fullmatch(r"(.+) ([a-z]+) ([\d ]+)", line).groups()
                    dice.load(who, action, map(int, values.split()))
            case "After":
                close(table, dice)
                check_position(table, lines)
            case "Later":
                table.at(now=table.context.now + timedelta(hours=1))
                for seat, _, line in (each.partition(": ") for each in lines):
                    write(table, seat, [line])
            case "Now":
                check_position(table, lines)
            case "Told" | "Not told" | "Warned" | "Not warned":
                check_wording(table, heading, lines)
            case _:
                write(table, MASTER if heading == "Master" else heading, lines)
