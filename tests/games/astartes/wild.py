"""Games in which everybody knows everybody and orders at random, to reach what bots avoid."""

import random

from benchmarks.astartes_balance import Played, context_of, play
from pbem.games.astartes import GAME, orders
from pbem.games.contract import Refusal


def wild_order(rng, state, seat, rules):
    def maybe(value):
        return value if rng.random() < 0.3 else None

    def goods():
        return orders.Goods(
            money=rng.choice((0, 1, 6)),
            chapters=rng.choice((0, 0, 3)),
            planets=(planet,) if maybe(True) else (),
            locations=(planet,) if maybe(True) else (),
            artefacts=state.legions[seat].artefacts[:1] if maybe(True) else (),
        )

    owned = [name for name, each in sorted(state.planets.items()) if each.owner]
    planet = rng.choice(sorted(state.planets) if maybe(True) or not owned else owned)
    mine = rng.choice([name for name in owned if state.planets[name].owner == seat] or [planet])
    other, chapters = rng.choice(sorted(state.players)), rng.randint(0, 6)
    damage, allies = rng.randint(1, 3), (other,) if maybe(True) else ()
    planned = [each.order for each in state.legions[seat].actions] or [orders.Produce()]
    joint = [each for each in planned if isinstance(each, orders.Invade) and each.allies]
    called = (joint[0].allies[0], joint[0].planet) if joint else (other, planet)
    if joint and maybe(True):
        return orders.InviteAlly(ally=called[0], planet=called[1])
    return rng.choice(
        [
            orders.Repeat(),
            orders.EveryTurn(order=rng.choice([*planned, orders.Abandon(planet=mine)])),
            maybe(orders.EndEveryTurn()) or orders.MinimumGarrisons(on=not maybe(True)),
            orders.Autopilot(on=not maybe(True)),
            orders.InviteAlly(ally=called[0], planet=called[1]),
            orders.Declare(
                to=other, stance=rng.choice(["pact", "pact", "end_pact", "war", "end_war"])
            ),
            orders.Rename(
                planet=mine, name=rng.choice(["Albor", "Colmillo", f"Roca {state.turn}"])
            ),
            orders.Explore(segmentum=rng.choice(sorted(rules.segmenta)), name=maybe("Albor")),
            orders.Scout(planet=planet),
            orders.Colonise(planet=rng.choice(sorted(state.planets)), boost=damage - 1),
            orders.Invade(planet=planet, chapters=chapters, allies=allies, keeper=maybe(other)),
            orders.Invade(planet=planet, chapters=3, allies=allies, only_together=bool(allies)),
            orders.Bombard(planet=planet, damage=damage, destroy=bool(maybe(True))),
            orders.Sabotage(planet=planet, damage=damage, blame=maybe(other)),
            orders.Spy(planet=planet, blame=maybe(other), kill=bool(maybe(True))),
            orders.Produce(chapters=maybe(damage)),
            orders.Fortify(planet=mine),
            orders.Garrison(planet=mine, chapters=chapters),
            orders.Garrison(planet=mine, chapters=chapters + 2),
            orders.Reinforce(planet=planet, chapters=2, keeper=maybe(seat)),
            orders.AcceptReinforcement(planet=mine, chapters=2, ally=other),
            maybe(orders.Abandon(planet=mine)) or orders.Diplomacy(natives="Eldar", on=False),
            orders.Offer(to=other, gives=goods(), asks=goods()),
            orders.Gift(to=other, gives=goods()),
            orders.AcceptOffer(number=rng.randint(1, 2)),
            orders.RejectOffer(sender=other),
        ]
    )


def wild_turns(rules, seed, skills=None):
    rng, state = random.Random(seed), next(play(rules, seed)).closed.state
    if skills:
        state = state.with_legion("Lobos", skills=skills)
    while state.phase != "over":
        for seat, legion in state.legions.items():
            known = dict.fromkeys(sorted(state.planets)[1:], 0)
            state = state.with_legion(
                seat, explored=legion.explored | known, money=legion.money + 3
            )
        opening, context, said = state, context_of(rules, seed), []
        for seat in rng.choices(sorted(state.legions), k=54):
            order = wild_order(rng, state, seat, rules)
            outcome = GAME.give(state, seat, order, context)
            said.append((seat, order, outcome))
            state = state if isinstance(outcome, Refusal) else outcome.state
        closed = GAME.close(state, True, context)
        yield Played(opening, said, state, closed, context)
        state = closed.state
