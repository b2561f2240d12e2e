"""A turn that a bot is putting together. It is built from a view, and so holds no other secret."""

from dataclasses import replace as changed

from pbem.games.astartes import orders
from pbem.games.astartes.actions import RULES
from pbem.games.astartes.budget import budget_of
from pbem.games.astartes.galaxy import Galaxy
from pbem.games.astartes.position import Position
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, PendingAction, Planet, Resources
from pbem.games.astartes.throws import D6, Throw
from pbem.games.astartes.view import AstartesView, TurnBudget
from pbem.games.dice import sign
from pbem.games.values import replace

# A legion with no chapters is exterminated, so this many never fight or garrison.
RESERVE = 1


def luck(seed: int, *about: object) -> float:
    """Return a number from 0 to 1, which is the same whenever a seed is asked the same thing."""
    return int(sign(str(seed), *about)[:8], 16) / 16**8


def chance(throw: Throw, dice: tuple[int, ...] = (D6,)) -> float:
    """Return the probability that the best of some dice makes a throw succeed."""
    failure = 1.0
    for sides in dice:
        failure *= sum(not throw.showing(die).success for die in range(1, sides + 1)) / sides
    return 1 - failure


def worth(world: Planet) -> int:
    return world.chapters + world.money


class Planner:
    """Adds orders to those that a legion has, as long as they cost those nothing."""

    def __init__(self, view: AstartesView, rules: AstartesRules, seed: int) -> None:
        assert view.seat and view.own
        self.view, self.own, self.rules, self.seed = view, view.own, rules, seed
        self.seat = view.seat
        public = AstartesState(heresy=view.heresy, planets=view.planets, players=view.players)
        self.position = Position(self.seat, self.own.legion, self.own.agreed, Galaxy(public), rules)
        self.budget = self.own.budget
        self.actions: list[orders.Action] = []
        self.garrisons: dict[str, int] = {}

    @property
    def chosen(self) -> list[orders.Garrison | orders.Action]:
        """The new orders. Garrisons come first, since they decide what can be paid."""
        usual = {each.planet: each.ordered for each in self.own.budget.holdings}
        posts = (each for each in self.garrisons.items() if each[1] != usual[each[0]])
        return [*(orders.Garrison(planet=name, chapters=n) for name, n in posts), *self.actions]

    @property
    def spare(self) -> Resources:
        left = self.budget.left
        return Resources(chapters=max(0, left.chapters - RESERVE), money=left.money)

    @property
    def turns_left(self) -> int:
        """How many turns follow this one."""
        return self.rules.settings.last_turn - self.view.turn

    def luck(self, *about: object) -> float:
        return luck(self.seed, *about)

    def worlds(self, *, explored: bool) -> list[Planet]:
        """List the worlds that are not his and that no order aims at yet, the richest first."""
        aimed = {getattr(line.order, "planet", None) for line in self.budget.lines}
        worlds = (
            each
            for name, each in self.view.planets.items()
            if (name in self.own.legion.explored) == explored and name not in aimed
            if each.owner != self.seat and not each.destroyed
        )
        return sorted(worlds, key=lambda each: (-worth(each), self.luck("world", each.name)))

    def planned(self, kind: type[orders.Action]) -> int:
        return sum(isinstance(e.order, kind) and not e.skipped for e in self.budget.lines)

    def cost(self, action: orders.Action) -> Resources:
        return RULES[type(action)].cost(action, self.position)

    def chance_of(self, action: orders.Action) -> float:
        throw = RULES[type(action)].throw
        return chance(throw(action, self.position)) if throw else 1

    def act(self, action: orders.Action) -> bool:
        """Add an action if it is legal, paid for and able to succeed. Tell whether it was added."""
        if not self.budget.unused_actions or RULES[type(action)].check(action, self.position):
            return False
        if not (self.spare.covers(self.cost(action)) and self.chance_of(action)):
            return False
        actions = (*self.position.legion.orders.actions, PendingAction(order=action))
        if added := self._adopt(actions=actions):
            self.actions.append(action)
        return added

    def garrison(self, planet: str, chapters: int) -> None:
        """Set a planet's garrison, unless one has been ordered for it this turn."""
        garrisons = self.position.legion.orders.garrisons | {planet: chapters}
        if planet not in self.own.legion.orders.garrisons and self._adopt(garrisons=garrisons):
            self.garrisons[planet] = chapters

    def _adopt(self, **changes: object) -> bool:
        legion = self.position.legion
        legion = replace(legion, orders=replace(legion.orders, **changes))
        position = changed(self.position, legion=legion)
        budget = budget_of(position)
        if _skipped(budget) > _skipped(self.budget):
            return False
        self.position, self.budget = position, budget
        return True


def _skipped(budget: TurnBudget) -> int:
    return sum(line.skipped is not None for line in budget.lines)
