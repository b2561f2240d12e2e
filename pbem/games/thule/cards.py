"""The events phase: each player picks one of the eight cards, from the smallest empire."""

from pbem.games.contract import Refusal, Seat
from pbem.games.dice import Label
from pbem.games.thule import calendar, events, hex_checks, picking, postponement, refusals, stories
from pbem.games.thule.orders import Build, Choice, PickEvent
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.standings import smallest_first
from pbem.games.thule.state import DisasterRoll, ThuleState
from pbem.games.thule.terms import Awaiting, Building, Card
from pbem.games.thule.working_copy import Campaign

NO_EVENT = Choice(card=None)


def begin_turn(campaign: Campaign) -> None:
    due = campaign.state.limits[Awaiting.MONTH]
    postponement.carry_battles_over(campaign)
    # If the master starts the month early, any story from now on is for the next.
    campaign.change(turn=campaign.state.turn + 1, began=min(due, campaign.now))
    campaign.change(limits=calendar.turn_limits(campaign.state, campaign.context))
    calendar.begin(campaign, Awaiting.EVENTS)
    for seat in campaign.state.seats:
        campaign.change_player(seat, pick=None, strikes=())
        campaign.change_orders(seat, crowns=None)
        stories.spend(campaign, seat, due)
    order = smallest_first(campaign, campaign.state.turn)
    campaign.change(order=tuple(standing.seat for standing in order))
    campaign.change(queue=campaign.state.active)

    state = campaign.state
    without_story = tuple(seat for seat in state.seats if seat not in state.active)
    if not any(each.has_turn or each.stories.unspent for each in state.players.values()):
        campaign.tell(events.NobodyTold(turn=state.turn))
    campaign.tell(
        events.TurnBegan(
            turn=state.turn,
            month=calendar.month_of(state.first_month, state.turn),
            order=order,
            without_story=without_story,
        )
    )
    for seat in without_story:
        if campaign.player(seat).stories.unspent:
            stories.ask_about_late(campaign, seat)


def send_list(campaign: Campaign, seat: Seat, order: PickEvent) -> Refusal | None:
    state, pick = campaign.state, campaign.player(seat).pick
    choices = order.choices or (NO_EVENT,)
    if refusal := picking.check_list_can_run(campaign, seat, Awaiting.EVENTS):
        return refusal
    if state.wait is Awaiting.EVENTS and pick:
        return refusals.PickIsFinal(card=pick.card)
    for choice in choices:
        if refusal := _malformed(state, seat, choice, campaign.rules):
            return refusal
    obstacles = [
        why for choice in choices if (why := obstacle(state, seat, choice, campaign.rules))
    ]
    if len(obstacles) == len(choices):
        return obstacles[0]
    revision = campaign.context.revision
    campaign.change_orders(seat, events=PickEvent(choices=choices), events_revision=revision)
    picking.note_if_early(campaign, seat, Awaiting.EVENTS)
    return None


def _malformed(state: ThuleState, seat: Seat, choice: Choice, rules: ThuleRules) -> Refusal | None:
    """Return what makes a choice invalid in any turn, such as a missing target."""
    if choice.card and choice.card.targets:
        if choice.target is None:
            return refusals.EventNeedsTarget(card=choice.card)
        return picking.check_rival(state, seat, choice.target)
    if choice.card is Card.PROSPERITY:
        if not (choice.building and choice.hex):
            return refusals.EventNeedsSite()
        return hex_checks.unsuitable(state.island, choice.hex, choice.building, rules)
    return None


def obstacle(state: ThuleState, seat: Seat, choice: Choice, rules: ThuleRules) -> Refusal | None:
    """Return why a seat cannot have a card, as far as can be known by now."""
    card = choice.card
    if refusal := _malformed(state, seat, choice, rules):
        return refusal
    if card and rules.settings.events_once_per_player and card in state.players[seat].cards_used:
        return refusals.EventUsed(card=card)
    if card is None or state.wait is not Awaiting.EVENTS:
        return None
    for other in state.seats:
        if state.players[other].holds(card):
            return refusals.EventTaken(card=card, by=other)
    if card is Card.PROSPERITY and choice.building and choice.hex:
        order = Build(building=choice.building, hex=choice.hex)
        return hex_checks.unbuildable(state.island, seat, order, rules)
    return None


def legal_choices(state: ThuleState, seat: Seat, rules: ThuleRules) -> tuple[Choice, ...]:
    choices: list[Choice] = []
    for card in Card:
        if card.targets:
            choices += (Choice(card=card, target=rival) for rival in state.seats)
        elif card is Card.PROSPERITY:
            orders = hex_checks.possible_buildings(state.island, seat, rules)
            choices += (Choice(card=card, building=each.building, hex=each.hex) for each in orders)
        else:
            choices.append(Choice(card=card))
    return tuple(choice for choice in choices if not obstacle(state, seat, choice, rules))


def run_lists(campaign: Campaign) -> bool:
    """Pick cards in order, as far as the ranked lists allow. True when nobody is awaited."""
    while campaign.state.queue:
        ready = [seat for seat in campaign.state.may_pick if _listed(campaign, seat)]
        if not ready:
            picking.ask(campaign, max(len(picking.unasked(campaign.state)), 1))
            return False
        pick_now(campaign, ready[0])
    return not any(player.late for player in campaign.state.players.values())


def _listed(campaign: Campaign, seat: Seat) -> Choice | None:
    listed = campaign.player(seat).orders.events
    choices = listed.choices if listed else ()
    return next((c for c in choices if not obstacle(campaign.state, seat, c, campaign.rules)), None)


def pick_now(campaign: Campaign, seat: Seat) -> None:
    """Give a seat the first card of his list that he can have, or none if there is no such card."""
    listed = _listed(campaign, seat)
    take(campaign, seat, listed or NO_EVENT, silent=listed is None)


def take(campaign: Campaign, seat: Seat, choice: Choice, *, silent: bool) -> None:
    player = campaign.player(seat)
    used = tuple(card for card in Card if card in player.cards_used or card is choice.card)
    campaign.dequeue(seat)
    campaign.change_player(seat, pick=choice, cards_used=used)
    campaign.change_orders(seat, events=None)
    campaign.tell(events.EventPicked(seat=seat, choice=choice, silent=silent))
    # The other five act later, where their rule is: income, challenges, battles and purchases.
    match choice:
        case Choice(card=Card.PROSPERITY, hex=str(name)):
            campaign.change_hex(name, building=choice.building)
        case Choice(card=Card.DISASTER, target=str(victim)):
            _disaster(campaign, victim, player.orders.events_revision)
        case Choice(card=Card.SCOUTS):
            campaign.change_player(seat, scouting=True)


def take_back(campaign: Campaign, seat: Seat) -> None:
    """Undo `take`. A hex that the master has changed since keeps his change."""
    player, island = campaign.player(seat), campaign.state.island
    match player.pick:
        case Choice(card=Card.PROSPERITY, hex=str(name), building=Building() as building):
            if island.tiles[name].building is building:
                campaign.change_hex(name, building=campaign.rules.buildings[building].replaces)
        case Choice(card=Card.DISASTER, target=str(victim)) if victim in campaign.state.players:
            for strike in campaign.player(victim).strikes:
                unfit = hex_checks.unsuitable(island, strike.hex, strike.building, campaign.rules)
                if strike.destroyed and not (island.tiles[strike.hex].building or unfit):
                    campaign.change_hex(strike.hex, building=strike.building)
            campaign.change_player(victim, strikes=())
        case Choice(card=Card.SCOUTS):
            campaign.change_player(seat, scouting=False)
    used = tuple(card for card in player.cards_used if not player.holds(card))
    campaign.change_player(seat, pick=None, cards_used=used)


def _disaster(campaign: Campaign, victim: Seat, revision: int) -> None:
    state, strikes = campaign.state, []
    for name in state.island.built(victim, *Building):
        label = Label(state.turn, victim, "disaster", name, revision=revision)
        die = campaign.context.dice.roll(label)
        destroyed = die <= campaign.rules.events[Card.DISASTER].amount
        if building := state.island.tiles[name].building:
            strikes.append(DisasterRoll(hex=name, building=building, die=die, destroyed=destroyed))
        if destroyed:
            campaign.change_hex(name, building=None)
    campaign.change_player(victim, strikes=tuple(strikes))
    campaign.tell(events.DisasterStruck(seat=victim, strikes=tuple(strikes)))


def end(campaign: Campaign) -> None:
    """End the phase: run the remaining lists, and turn down the late stories still unanswered."""
    while campaign.state.queue:
        pick_now(campaign, campaign.state.queue[0])
    for seat in campaign.state.seats:
        campaign.change_orders(seat, events=None)
        if campaign.player(seat).late:
            stories.turn_down(campaign, seat, silent=True)
