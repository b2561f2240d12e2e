"""Bots play Astartes, to show whether its tables are playable and how fast its rules run.

python -m benchmarks.astartes_balance [GAMES]
"""

import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from pbem.demo.astartes import PLAYERS, choose
from pbem.games.astartes import GAME, events
from pbem.games.astartes.galaxy import held_by
from pbem.games.astartes.orders import Produce
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, Planet
from pbem.games.contract import Context, Order, Refusal, Seat, Step
from pbem.games.dice import CommittedDice
from pbem.orders.rulefiles import load_rules
from pbem.resources import RULES


@dataclass(frozen=True)
class Played:
    """One turn of a game between bots."""

    opening: AstartesState
    # Each order in turn, with what came of giving it.
    said: list[tuple[Seat, Order, Step[AstartesState] | Refusal]]
    ordered: AstartesState
    closed: Step[AstartesState]
    context: Context[AstartesRules]


def context_of(rules: AstartesRules, seed: int) -> Context[AstartesRules]:
    now = datetime(2027, 1, 3, 12, tzinfo=UTC)
    return Context(rules, CommittedDice(str(seed)), now, ZoneInfo("Europe/Madrid"))


def taken(outcome: Step[AstartesState] | Refusal) -> Step[AstartesState]:
    if isinstance(outcome, Refusal):
        raise AssertionError(f"refused: {outcome!r}")
    return outcome


def play_turn(
    opening: AstartesState, rules: AstartesRules, seed: int, rng: random.Random
) -> Played:
    state, context, said = opening, context_of(rules, seed), []
    seats = list(GAME.stage(state).playing)
    rng.shuffle(seats)
    for seat in seats:
        for order in choose(GAME.view(state, seat, rules), rules, rng):
            outcome = GAME.give(state, seat, order, context)
            said.append((seat, order, outcome))
            state = state if isinstance(outcome, Refusal) else outcome.state
    return Played(opening, said, state, taken(GAME.close(state, True, context)), context)


def play(rules: AstartesRules, seed: int, seats: Sequence[Seat] = PLAYERS) -> Iterator[Played]:
    rng, state = random.Random(seed), taken(GAME.start(seats, context_of(rules, seed))).state
    while not GAME.stage(state).over:
        played = play_turn(state, rules, seed, rng)
        state = played.closed.state
        yield played


def figures(turns: Sequence[Played]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for number, event in ((t.opening.turn, each) for t in turns for each in t.closed.events):
        match event:
            case events.WorldFound():
                counts["worlds found"] += 1
            case events.WorldChanged():
                counts[f"worlds {event.how}"] += 1
                if event.planet == "Terra" and event.after:
                    counts["times Terra gets an owner"] += 1
                    counts["Terra falls"] = 1
                    counts[f"Terra first falls on turn {number:2}"] += (
                        counts["times Terra gets an owner"] == 1
                    )
            case events.BattleFought():
                counts["battles with " + ("natives" if event.defenders.natives else "legions")] += 1
                counts["joint attacks"] += len(event.attackers.contingents) > 1
                counts["joint defences"] += len(event.defenders.contingents) > 1
            case events.DealChanged(how="delivered"):
                counts["deals and gifts"] += 1
            case events.LegionFell():
                counts["legions exterminated"] += 1
            case events.GameEnded():
                counts[f"ended by {event.why}"] += 1
                counts["winner's planets"] += event.scores[0].planets if event.scores else 0
    return counts


def crowded(rules: AstartesRules, legions: int, planets_each: int, neighbours: int) -> Played:
    """A mid-game turn in which everybody owns as many planets, and knows some of a rival's."""
    seats = [f"L{number}" for number in range(legions)]
    state, rng = next(play(rules, 0, seats)).closed.state, random.Random(0)
    for index, seat in enumerate(seats):
        names = [f"{seat}-{number}" for number in range(planets_each - 1)]
        known = names + [name.replace(seat, seats[index - 2]) for name in names[:neighbours]]
        explored = state.legions[seat].explored | dict.fromkeys(known, 0)
        state = state.with_legion(seat, chapters=30, money=20, explored=explored)
        for name in names:
            world = Planet(name=name, segmentum=rng.choice(sorted(rules.segmenta)), terrain="Roca")
            state = state.with_planet(held_by(world, seat, state.legions[seat], 0, rules))
    return play_turn(state, rules, 0, rng)


def milliseconds(work: Callable[[], object], times: int) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return 1000 * (time.process_time() - start)

    # The best run is the one that other programs disturbed least.
    return min(once() for _ in range(times))


def time_turn(turn: Played) -> None:
    state, rules = turn.ordered, turn.context.rules
    battles = sum(isinstance(event, events.BattleFought) for event in turn.closed.events)
    took = milliseconds(lambda: GAME.close(state, True, context_of(rules, 0)), 21)
    size = f"{len(state.legions)} legions, {len(state.planets)} planets and {battles} battles"
    print(f"{took:8.2f}  ms for a turn of {size}")


def main(games: int) -> None:
    rules = load_rules(AstartesRules, [RULES / "astartes"])
    totals = sum((figures(list(play(rules, seed))) for seed in range(games)), Counter[str]())
    print(f"Mean of {games} games of {len(PLAYERS)} bots")
    for name, total in sorted(totals.items()):
        print(f"{total / games:8.2f}  {name}")

    for neighbours in 2, 9:
        time_turn(crowded(rules, 60, 10, neighbours))
    small = crowded(rules, 6, 6, 2)

    def receipt() -> None:
        state = taken(GAME.give(small.opening, "L0", Produce(), small.context)).state
        GAME.view(state, "L0", rules)

    print(f"{milliseconds(receipt, 501):8.2f}  ms for an order and a view, with 6 legions")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
