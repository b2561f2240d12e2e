"""The server's bots play each other, to show what strategies, settings and house worlds do.

python -m benchmarks.astartes_strategies [GAMES] [VARIANT...]
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from statistics import fmean, median

from benchmarks.astartes_balance import context_of, taken
from pbem.games.astartes import GAME, events
from pbem.games.astartes.bots.strategies import STRATEGIES
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState
from pbem.games.contract import Seat, Step
from pbem.games.values import replace
from pbem.orders.rulefiles import load_rules
from pbem.resources import RULES

Turns = Sequence[Step[AstartesState]]
# Each seat has its strategy's name.
ONE_OF_EACH = {name: name for name in STRATEGIES}


def variants() -> dict[str, AstartesRules]:
    def limited(limit: int) -> AstartesRules:
        return load_rules(AstartesRules, [RULES / "astartes"], {"production_limit": limit})

    usual = limited(0)
    return {
        "no-limit": usual,
        "limit-2": limited(2),
        "limit-1": limited(1),
        "no-house-worlds": replace(usual, prize=None, refuge=None),
    }


def play(
    rules: AstartesRules, seed: int, bots: Mapping[Seat, str] = ONE_OF_EACH
) -> Iterator[Step[AstartesState]]:
    """Yield the close of each turn."""
    context = context_of(rules, seed)
    state = replace(taken(GAME.start(list(bots), context)).state, bots=dict(bots))
    state = taken(GAME.close(state, True, context)).state
    while state.phase != "over":
        step = taken(GAME.close(state, True, context_of(rules, seed)))
        state = step.state
        yield step


def first_battle(turns: Turns, *, between_legions: bool) -> int | None:
    for number, step in enumerate(turns, 1):
        battles = (each for each in step.events if isinstance(each, events.BattleFought))
        if any(not (between_legions and each.defenders.natives) for each in battles):
            return number
    return None


def comebacks(turns: Turns) -> Iterator[bool]:
    """For each time that a legion loses its last planet, whether it has one two turns later."""
    owners = [{planet.owner for planet in step.state.planets.values()} for step in turns]
    for index in range(1, len(turns) - 2):
        for seat in (turns[index].state.legions.keys() & owners[index - 1]) - owners[index]:
            yield seat in owners[index + 1] | owners[index + 2]


def report(games: Sequence[Turns]) -> None:
    endings = [e for turns in games for e in turns[-1].events if isinstance(e, events.GameEnded)]
    wins, scores = Counter[Seat](), defaultdict(list)
    for ending in endings:
        wins.update(ending.winners)
        for score in ending.scores:
            scores[score.seat].append(score)
    print(f"{'':12}{'wins':>6}{'alive':>7}{'planets':>9}{'chapters':>10}")
    for seat, own in sorted(scores.items()):
        planets = fmean(each.planets for each in own)
        chapters = fmean(each.held.chapters for each in own)
        shares = f"{wins[seat] / len(games):6.0%}{len(own) / len(games):7.0%}"
        print(f"  {seat:10}{shares}{planets:9.1f}{chapters:10.0f}")
    for why, count in sorted(Counter(each.why for each in endings).items()):
        print(f"  ended by {why}: {count / len(games):.0%}")
    largest = (max(score.held.chapters for score in each.scores) for each in endings)
    print(f"  largest army at the end, median: {median(largest):.0f}")
    for what, between_legions in ("any", False), ("between legions", True):
        firsts = [first_battle(turns, between_legions=between_legions) for turns in games]
        print(f"  first battle, {what}, median turn: {median(each or inf for each in firsts)}")
    back = [each for turns in games for each in comebacks(turns)]
    print(f"  landless legions with a planet two turns later: {sum(back)} of {len(back)}")


def main(games: str = "100", *chosen: str) -> None:
    for name, rules in variants().items():
        if name in chosen or not chosen:
            print(f"{name}: {games} games")
            report([list(play(rules, seed)) for seed in range(int(games))])


if __name__ == "__main__":
    main(*sys.argv[1:])
