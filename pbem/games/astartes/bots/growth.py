"""A bot's peaceful aims. Each adds to a turn what it can of one thing."""

from pbem.games.astartes import orders
from pbem.games.astartes.bots.planner import Planner, worth
from pbem.games.astartes.state import Planet, Resources
from pbem.games.values import replace

# It buys no +1 for a roll that is already this likely.
_LIKELY = 0.8
_MOST_BOOST = 2
_WALLS = 2
_WALLING_SHARE = 0.5
_SURE_WORTH = 6


def colonise(planner: Planner) -> None:
    for world in _unsettled(planner, explored=True):
        _act_with_boost(planner, orders.Colonise(planet=world.name))


def look_for_land(planner: Planner) -> None:
    """Find worlds for next turn's colonies: good ones on the map, and then new ones."""
    wanted = planner.budget.action_limit if planner.turns_left else 0
    for world in _unsettled(planner, explored=False)[:wanted]:
        # Everybody sees a rich world on the map, so it is worth only some bots' while.
        tempting = planner.luck("scout", world.name) < worth(world) / _SURE_WORTH
        if tempting and not planner.planned(orders.Scout):
            planner.act(orders.Scout(planet=world.name))
    for number in range(wanted):
        # Money for the colony comes first, or the discovery is of use only to others.
        if planner.spare.money + planner.budget.income.money <= _colonies_cost(planner):
            return
        segmentum = min(planner.view.segmenta, key=lambda name: _toil(planner, name, number))
        _act_with_boost(planner, orders.Explore(segmentum=segmentum))


def fortify(planner: Planner) -> None:
    """Raise the walls of the weakest planet, on about half of the turns."""
    weak = [each for each in planner.position.planets if each.defences < _WALLS]
    if weak and planner.turns_left and planner.luck("fortify") < _WALLING_SHARE:
        planet = min(weak, key=lambda each: (each.defences, -worth(each)))
        planner.act(orders.Fortify(planet=planet.name))


def fund(planner: Planner) -> None:
    """Produce money once, if there would be too little for next turn's actions."""
    if _needs_money(planner):
        planner.act(orders.Produce(only="money"))


def produce(planner: Planner) -> None:
    """Spend the remaining actions on Producción: chapters, which score, unless money is short."""
    while planner.act(orders.Produce(only="money" if _needs_money(planner) else "chapters")):
        pass


def _needs_money(planner: Planner) -> bool:
    if not planner.turns_left:
        return False
    rules, budget = planner.rules, planner.budget
    wanted = rules.costs.colony_money * budget.action_limit
    if planner.view.heresy or planner.view.turn + 1 >= rules.settings.heresy_turn:
        # An army is of no use against the throne unless it can be shipped.
        wanted = max(wanted, planner.own.legion.chapters // rules.costs.invaders_per_coin)
    made = sum(each == orders.Produce(only="money") for each in planner.actions)
    return planner.spare.money + budget.income.money + made * len(budget.holdings) < wanted


def _unsettled(planner: Planner, *, explored: bool) -> list[Planet]:
    """List the empty worlds. A refuge comes first for who needs one, and is left to him."""

    def is_refuge(world: Planet) -> bool:
        return bool(world.natives) and planner.rules.natives[world.natives or ""].shelter

    empty = [each for each in planner.worlds(explored=explored) if each.empty]
    if planner.budget.holdings:
        return [each for each in empty if not is_refuge(each)]
    return sorted(empty, key=is_refuge, reverse=True)


def _colonies_cost(planner: Planner) -> int:
    searches = planner.planned(orders.Explore) + planner.planned(orders.Scout)
    return planner.rules.costs.colony_money * (1 + searches // 2)


def _toil(planner: Planner, segmentum: str, number: int) -> float:
    """Rate a Segmentum by what a world there costs, and how often it has no hostile natives."""
    natives = planner.rules.segmenta[segmentum].natives
    free = sum(not (each and planner.rules.natives[each].troops) for each in natives)
    price = planner.cost(orders.Explore(segmentum=segmentum)).money
    return (price + 1 + planner.luck("explore", segmentum, number)) / (free + 1)


def _act_with_boost(planner: Planner, action: orders.Colonise | orders.Explore) -> None:
    """Take an action, with the +1s that it needs and that leave enough for a colony."""
    price = planner.cost(action)
    margin = Resources(chapters=price.chapters, money=planner.rules.costs.colony_money)
    while planner.chance_of(action) < _LIKELY and action.boost < _MOST_BOOST:
        dearer = replace(action, boost=action.boost + 1)
        if not planner.spare.covers(planner.cost(dearer) + margin):
            break
        action = dearer
    planner.act(action)
