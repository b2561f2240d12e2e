"""Runs `thule/*.txt`, whose format `docs/thule.md` explains, through the real parser."""

import re
import tomllib
from itertools import count

import pytest

from pbem.games import moves
from pbem.games.contract import MASTER, Order, Override
from pbem.games.thule import GAME
from pbem.games.thule.state import Stories, ThulePlayer
from pbem.games.thule.terms import Awaiting
from pbem.games.values import replace
from pbem.orders import commands, master
from pbem.orders.language import language_of
from pbem.orders.reading import Situation
from tests.games.thule.campaign import MADRID, Campaign, madrid, rules_with
from tests.support.pages import text_of
from tests.support.scenarios import SCENARIOS, ScriptedDice, Typed, read_scenarios

ISLAND = SCENARIOS / "thule" / "island.toml"


class Dice(ScriptedDice):
    """A die that the scenario does not script is as dull as can be."""

    def __init__(self, seats, landings):
        super().__init__()
        self.seats, self.landings = seats, landings

    def roll(self, label, sides=6):
        if self.script[label.seat, label.action]:
            return super().roll(label, sides)
        if label.action in ("tie", "territory"):
            return self.seats.index(label.seat) + 1 if label.seat in self.seats else 6
        if label.action == "capital":
            return self.landings.index(label.target) + 1
        return int(label.part or 1)


def names(text):
    return [name for name in re.split(r"[,\s]+", text) if name and name != "nobody"]


class Play:
    """Each method runs the section of its name. Any other heading is a seat that writes."""

    def __init__(self):
        self.changed = {}
        self.released = False
        self.refusals = []

    def run(self, heading, lines):
        section = getattr(self, heading.lower().replace(" ", "_"), None)
        if section:
            section(lines)
        else:
            self.write(heading, lines)

    def settings(self, lines):
        self.changed = tomllib.loads("\n".join(lines))

    def rules(self, lines):
        """`Rules: released` plays as a match that the first release opened."""
        assert lines == ["released"]
        self.released = True

    def players(self, lines):
        seats, rules = names(lines[0]), rules_with(ISLAND, **self.changed)
        if self.released:
            newer = {"waking_hours", "late_picks", "postponements"}
            rules = GAME.rules.model_validate(rules.model_dump(exclude={"calendar": newer}))
        self.game = Campaign(seats, rules=rules, dice=Dice(seats, rules.island.landings))

    def empires(self, lines):
        """Skip the set-up: `Enanos: A1, A2 Mina; 100 crowns; no story`, capital first."""
        self.players([" ".join(line.partition(":")[0] for line in lines)])
        game = self.game
        island, players = game.state.island, {}
        buildings = {each.name: key for key, each in game.rules.buildings.items()}
        for number, line in zip(count(), lines):
            seat, land, *extras = (part.strip() for part in re.split("[:;]", line))
            hexes = [(*each.split(), None)[:2] for each in land.split(",")]
            for name, building in hexes:
                island = island.with_tile(name, owner=seat, building=buildings.get(building))
            players[seat] = ThulePlayer(
                number=number,
                army=game.state.players[seat].army,
                capital=hexes[0][0],
                stories=Stories(army=True, unspent=() if "no story" in extras else (game.now,)),
                brought_forward=sum(int(each.split()[0]) for each in extras if "crowns" in each),
            )
        game.state = replace(game.state, island=island, players=players, wait=Awaiting.MONTH)

    def dice(self, lines):
        for seat, action, *values in map(str.split, lines):
            self.game.dice.load(seat.replace("Master", MASTER), action, map(int, values))

    def stories(self, lines):
        self.game.tell_stories(*(seat for seat in names(lines[0]) if seat != "all"))

    def until(self, lines):
        step, _, turn = lines[0].partition(" of turn ")
        self.game.until(step, int(turn) if turn else None)
        self.opening = self.game.state.model_dump(mode="json")

    def at(self, lines):
        moment = madrid(lines[0])
        while self.game.alarm and self.game.alarm <= moment:
            self.game.tick()
        self.game.now = moment

    def down_until(self, lines):
        self.game.now = madrid(lines[0])
        self.game.tick()

    def unwatched_until(self, lines):
        self.game.now = madrid(lines[0])

    def joins(self, lines):
        seat, _, refusal = lines[0].partition(" => ")
        self.check(self.game.mail(moves.Join(seat=seat)), refusal, seat)

    def leaves(self, lines):
        self.game.mail(moves.Leave(seat=lines[0]))

    def write(self, heading, lines):
        seat = MASTER if heading == "Master" else heading
        for line in lines:
            text, _, refusal = line.partition(" => ")
            played = [self.game.play(self.move(seat, each)) for each in self.read(seat, text)]
            outcome = next(filter(None, played), None)
            self.check(outcome, refusal, line)
            if outcome:
                self.refusals.append((seat, self.explain(seat, outcome)))
        self.game.play(moves.Settle())

    def check(self, outcome, refusal, line):
        assert (outcome.kind if outcome else "") == refusal, f"{line}: {outcome!r}"

    def read(self, seat, text):
        game = self.game
        situation = Situation(
            writer=seat,
            players=game.dice.seats + [s for s in game.state.seats if s not in game.dice.seats],
            view=game.view(None if seat == MASTER else seat),
            rules=game.rules,
            now=game.now,
            zone=MADRID,
        )
        reading = language_of("thule").read([Typed(row) for row in text.split(" / ")], situation)
        assert len({each.rows for each in reading.understood}) == 1, f"{text}: {reading}"
        return [each.command for each in reading.understood]

    def move(self, seat, command):
        match command:
            case Order():
                return moves.Give(seat=seat, order=command)
            case Override():
                return moves.Overrule(override=command)
            case commands.Story():
                return moves.CreditStory(seat=seat)
            case commands.Confirm():
                return moves.Give(seat=seat, order=GAME.question(self.game.view(seat)))
            case commands.Cancel():
                return moves.Withdraw(seat=seat, index=command.number - 1)
            case master.Begin() | master.Resolve():
                return moves.Close(forced=True)
            case master.SetDeadline():
                return moves.Reschedule(deadline=command.when)
            case master.ReopenTurn():
                return moves.Reopen(opening=self.opening)
            case master.End():
                return moves.Finish()
        raise AssertionError(f"scenarios cannot play {command!r}")

    def expect(self, lines):
        """`reads` looks in all that a seat was told since the last of these sections."""
        for line in lines:
            key, _, wanted = (part.strip() for part in line.partition(":"))
            seat, _, verb = key.partition(" ")
            if verb in ("reads", "does not read"):
                told = self.told(MASTER if seat == "Master" else seat)
                assert (wanted in told) == (verb == "reads"), f"{line}\n{told}"
            else:
                assert names(self.fact(key)) == names(wanted), line
        self.game.events.clear()
        self.refusals.clear()

    def page(self, seat):
        game, reader = self.game, None if seat == MASTER else seat
        return {
            "view": game.view(reader),
            "rules": game.rules,
            "reader": reader,
            "stage": game.stage,
            "contacts": {each: f"{each.lower()}@example.org" for each in game.state.seats},
        }

    def told(self, seat):
        page = self.page(seat)
        facts = [event for event in self.game.events if event.seen_by(seat)]
        texts = [text_of("thule", "happened", facts, **page)]
        texts += (text_of("thule", part, **page) for part in ("todo", "plan", "options"))
        texts += (text for writer, text in self.refusals if writer == seat)
        return " ".join(" ".join(texts).split())

    def explain(self, seat, refusal):
        why = text_of("thule", refusal.kind, refusal, **self.page(seat))
        return " ".join([why, *map(language_of("thule").line, refusal.instead)])

    def fact(self, key):
        stage, view = self.game.stage, self.game.view()
        subject, _, field = key.partition(" ")
        if field:
            value = getattr(view.players[subject], field)
            return " ".join(value) if isinstance(value, tuple) else str(value)
        if tile := view.hexes.get(key):
            building = self.game.rules.buildings[tile.building].name if tile.building else "empty"
            return f"{tile.owner or 'independent'} {building}"
        return {
            "phase": f"{stage.phase} {stage.turn}",
            "step": stage.step,
            "deadline": f"{stage.deadline.astimezone(MADRID):%F %R}" if stage.deadline else "none",
            "awaited": " ".join(sorted(stage.awaited)),
            "playing": " ".join(stage.playing),
            "active": " ".join(self.game.state.active),
            "battles": " ".join("-".join(battle.pair) for battle in view.battles),
            "scenarios": " ".join(view.scenarios),
            "winner": view.winner or "",
        }[key]


@pytest.mark.parametrize("scenario", read_scenarios("thule"), ids=lambda scenario: scenario.name)
def test_scenario(scenario):
    play = Play()
    for heading, lines in scenario.sections:
        play.run(heading, lines)
    assert scenario.sections[-1][0] == "Expect"
    assert not play.game.dice.unused()
