"""The events phase: each player picks one of the eight, from the smallest empire."""

from pbem.games.contract import Refusal, Seat
from pbem.games.dice import Label
from pbem.games.thule import calendar, news, picking, refusals, sites, stories
from pbem.games.thule.orders import Build, Choice, PickEvent
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.standings import smallest_first
from pbem.games.thule.state import State, Strike
from pbem.games.thule.table import Table
from pbem.games.thule.terms import Building, Card, Wait

NO_EVENT = Choice(card=None)


def begin_turn(table: Table) -> None:
    due = table.state.limits[Wait.MONTH]
    adjourned = {key: each for key, each in table.state.battles.items() if not each.verdict}
    # If the master starts the month early, any story from now on is for the next.
    table.change(turn=table.state.turn + 1, began=min(due, table.now), battles=adjourned)
    table.change(limits=calendar.turn_limits(table.state, table.context))
    calendar.begin(table, Wait.EVENTS)
    for seat in table.state.seats:
        table.change_player(seat, pick=None, strikes=())
        table.change_orders(seat, crowns=None)
        stories.spend(table, seat, due)
    order = smallest_first(table, table.state.turn)
    table.change(order=tuple(standing.seat for standing in order))
    table.change(queue=table.state.active)

    state = table.state
    without_story = tuple(seat for seat in state.seats if seat not in state.active)
    if not any(each.has_turn or each.stories.unspent for each in state.players.values()):
        table.tell(news.NobodyTold(turn=state.turn))
    table.tell(
        news.TurnBegan(
            turn=state.turn,
            month=calendar.month_of(state.first_month, state.turn),
            order=order,
            without_story=without_story,
        )
    )
    for seat in without_story:
        if table.player(seat).stories.unspent:
            stories.ask_about_late(table, seat)


def send_list(table: Table, seat: Seat, order: PickEvent) -> Refusal | None:
    state, pick = table.state, table.player(seat).pick
    choices = order.choices or (NO_EVENT,)
    if refusal := picking.no_use_for_list(table, seat, Wait.EVENTS):
        return refusal
    if state.wait is Wait.EVENTS and pick:
        return refusals.PickIsFinal(card=pick.card)
    for choice in choices:
        if refusal := _malformed(state, seat, choice, table.rules):
            return refusal
    obstacles = [why for choice in choices if (why := obstacle(state, seat, choice, table.rules))]
    if len(obstacles) == len(choices):
        return obstacles[0]
    revision = table.context.revision
    table.change_orders(seat, events=PickEvent(choices=choices), events_revision=revision)
    picking.note_if_early(table, seat, Wait.EVENTS)
    return None


def _malformed(state: State, seat: Seat, choice: Choice, rules: ThuleRules) -> Refusal | None:
    """What is wrong with a choice whenever it runs."""
    if choice.card and choice.card.targets:
        if choice.target is None:
            return refusals.EventNeedsTarget(card=choice.card)
        return picking.bad_rival(state, seat, choice.target)
    if choice.card is Card.PROSPERITY:
        if not (choice.building and choice.hex):
            return refusals.EventNeedsSite()
        return sites.unsuitable(state.island, choice.hex, choice.building, rules)
    return None


def obstacle(state: State, seat: Seat, choice: Choice, rules: ThuleRules) -> Refusal | None:
    """Why he cannot have it, as far as can be known by now."""
    card = choice.card
    if refusal := _malformed(state, seat, choice, rules):
        return refusal
    if card and rules.settings.events_once_per_player and card in state.players[seat].cards_used:
        return refusals.EventUsed(card=card)
    if card is None or state.wait is not Wait.EVENTS:
        return None
    for other in state.seats:
        if state.players[other].holds(card):
            return refusals.EventTaken(card=card, by=other)
    if card is Card.PROSPERITY and choice.building and choice.hex:
        order = Build(building=choice.building, hex=choice.hex)
        return sites.unbuildable(state.island, seat, order, rules)
    return None


def legal_choices(state: State, seat: Seat, rules: ThuleRules) -> tuple[Choice, ...]:
    choices: list[Choice] = []
    for card in Card:
        if card.targets:
            choices += (Choice(card=card, target=rival) for rival in state.seats)
        elif card is Card.PROSPERITY:
            orders = sites.possible_buildings(state.island, seat, rules)
            choices += (Choice(card=card, building=each.building, hex=each.hex) for each in orders)
        else:
            choices.append(Choice(card=card))
    return tuple(choice for choice in choices if not obstacle(state, seat, choice, rules))


def run_lists(table: Table) -> bool:
    """Go down the order as far as the lists allow. True when the phase awaits nobody."""
    while table.state.queue:
        if _listed(table, table.state.queue[0]) is None:
            picking.ask(table, len(table.state.queue))
            return False
        pick_now(table, table.state.queue[0])
    return not any(player.late for player in table.state.players.values())


def _listed(table: Table, seat: Seat) -> Choice | None:
    listed = table.player(seat).orders.events
    choices = listed.choices if listed else ()
    return next((c for c in choices if not obstacle(table.state, seat, c, table.rules)), None)


def pick_now(table: Table, seat: Seat) -> None:
    """The first of his list that he can have. Silence means no event."""
    listed = _listed(table, seat)
    take(table, seat, listed or NO_EVENT, silent=listed is None)


def take(table: Table, seat: Seat, choice: Choice, *, silent: bool) -> None:
    player = table.player(seat)
    used = tuple(card for card in Card if card in player.cards_used or card is choice.card)
    table.dequeue(seat)
    table.change_player(seat, pick=choice, cards_used=used)
    table.change_orders(seat, events=None)
    table.tell(news.EventPicked(seat=seat, choice=choice, silent=silent))
    # The other five act later, where their rule is: income, challenges, battles and purchases.
    match choice:
        case Choice(card=Card.PROSPERITY, hex=str(name)):
            table.change_hex(name, building=choice.building)
        case Choice(card=Card.DISASTER, target=str(victim)):
            _disaster(table, victim, player.orders.events_revision)
        case Choice(card=Card.SCOUTS):
            table.change_player(seat, scouting=True)


def take_back(table: Table, seat: Seat) -> None:
    """Undo `take`. A hex that the master has changed since keeps his change."""
    player, island = table.player(seat), table.state.island
    match player.pick:
        case Choice(card=Card.PROSPERITY, hex=str(name), building=Building() as building):
            if island.tiles[name].building is building:
                table.change_hex(name, building=table.rules.buildings[building].replaces)
        case Choice(card=Card.DISASTER, target=str(victim)) if victim in table.state.players:
            for strike in table.player(victim).strikes:
                unfit = sites.unsuitable(island, strike.hex, strike.building, table.rules)
                if strike.destroyed and not (island.tiles[strike.hex].building or unfit):
                    table.change_hex(strike.hex, building=strike.building)
            table.change_player(victim, strikes=())
        case Choice(card=Card.SCOUTS):
            table.change_player(seat, scouting=False)
    used = tuple(card for card in player.cards_used if not player.holds(card))
    table.change_player(seat, pick=None, cards_used=used)


def _disaster(table: Table, victim: Seat, revision: int) -> None:
    state, strikes = table.state, []
    for name in state.island.built(victim, *Building):
        label = Label(state.turn, victim, "disaster", name, revision=revision)
        die = table.context.dice.roll(label)
        destroyed = die <= table.rules.events[Card.DISASTER].amount
        if building := state.island.tiles[name].building:
            strikes.append(Strike(hex=name, building=building, die=die, destroyed=destroyed))
        if destroyed:
            table.change_hex(name, building=None)
    table.change_player(victim, strikes=tuple(strikes))
    table.tell(news.DisasterStruck(seat=victim, strikes=tuple(strikes)))


def end(table: Table) -> None:
    """All stored lists run, and late stories can no longer be admitted."""
    while table.state.queue:
        pick_now(table, table.state.queue[0])
    for seat in table.state.seats:
        table.change_orders(seat, events=None)
        if table.player(seat).late:
            stories.turn_down(table, seat, silent=True)
