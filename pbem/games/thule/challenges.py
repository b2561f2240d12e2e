"""The challenges phase: from the smallest empire, each unpaired player picks an unpaired rival."""

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import battles, calendar, picking, refusals
from pbem.games.thule.events import Pairing
from pbem.games.thule.orders import Challenge
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import Awaiting, Card
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import replace


def begin(campaign: Campaign) -> None:
    calendar.begin(campaign, Awaiting.CHALLENGES)
    requeue(campaign)


def requeue(campaign: Campaign) -> None:
    state = campaign.state
    queue = tuple(seat for seat in state.active if not state.battle_of(seat))
    if queue != state.queue:
        campaign.change(queue=queue)
        if state.picker and picking.unasked(campaign.state)[:1] != [state.picker.seat]:
            campaign.change(picker=None)


def send_list(campaign: Campaign, seat: Seat, order: Challenge) -> Refusal | None:
    state = campaign.state
    if refusal := picking.check_list_can_run(campaign, seat, Awaiting.CHALLENGES):
        return refusal
    if state.wait is Awaiting.CHALLENGES and (battle := state.battle_of(seat)):
        return refusals.AlreadyPaired(seat=seat, rival=battle.rival(seat))
    if not order.rivals:
        return refusals.NothingOrdered()
    for rival in order.rivals:
        if refusal := picking.check_rival(state, seat, rival):
            return refusal
    obstacles = [why for rival in order.rivals if (why := obstacle(state, seat, rival))]
    if len(obstacles) == len(order.rivals):
        instead = tuple(Challenge(rivals=(rival,)) for rival in legal_rivals(state, seat))
        return replace(obstacles[0], instead=instead)
    campaign.change_orders(seat, rivals=tuple(dict.fromkeys(order.rivals)))
    picking.note_if_early(campaign, seat, Awaiting.CHALLENGES)
    return None


def obstacle(state: ThuleState, seat: Seat, rival: Seat) -> Refusal | None:
    """Return why a seat cannot challenge a rival, as far as can be known by now."""
    if refusal := picking.check_rival(state, seat, rival):
        return refusal
    if picking.turn_for(state, Awaiting.CHALLENGES) != state.turn:
        return None
    if not (state.players[rival].has_turn or state.players[rival].late):
        return refusals.NoStoryNoTurn(seat=rival)
    if battle := state.battle_of(rival):
        return refusals.AlreadyPaired(seat=rival, rival=battle.rival(rival))
    if _barred(state, seat, rival):
        return refusals.BarredByDiplomacy(rival=rival)
    others = [other for other in state.queue if other not in (seat, rival)]
    if state.wait is Awaiting.CHALLENGES and len(others) == 1:
        spared = _just_rested(state, others[0]) and not _just_rested(state, rival)
        if spared and not _barred(state, seat, others[0]):
            return refusals.WouldRestTwice(seat=others[0])
    return None


def _barred(state: ThuleState, seat: Seat, rival: Seat) -> bool:
    return state.aimed_at(seat, Card.DIPLOMACY) == rival


def _just_rested(state: ThuleState, seat: Seat) -> bool:
    return state.players[seat].rested == state.turn - 1


def legal_rivals(state: ThuleState, seat: Seat) -> tuple[Seat, ...]:
    return tuple(rival for rival in state.order or state.seats if not obstacle(state, seat, rival))


def run_lists(campaign: Campaign) -> bool:
    """Pair players in order, as far as their ranked lists allow. True when nobody is awaited."""
    while len(campaign.state.queue) > 1:
        state = campaign.state
        ready = [s for s in state.may_pick if _listed(state, s) or not legal_rivals(state, s)[1:]]
        if not ready:
            # Each challenge pairs two, and the last pair needs no asking.
            picking.ask(campaign, max((len(picking.unasked(state)) - 1) // 2, 1))
            return False
        pick_now(campaign, ready[0])
    return True


def _listed(state: ThuleState, seat: Seat) -> Seat | None:
    rivals = state.players[seat].orders.rivals
    return next((rival for rival in rivals if not obstacle(state, seat, rival)), None)


def pick_now(campaign: Campaign, seat: Seat) -> None:
    state = campaign.state
    legal = legal_rivals(state, seat)
    if listed := _listed(state, seat):
        battles.pair(campaign, seat, listed, Pairing.CHOSEN)
    elif legal:
        how = Pairing.SILENT if len(legal) > 1 else Pairing.FORCED
        battles.pair(campaign, seat, likely_rivals(state, seat)[0], how)
    else:
        # Diplomacia blocks the last pair, so the protected player issues the challenge.
        protected = next(other for other in state.queue if other != seat)
        battles.pair(campaign, protected, seat, Pairing.FORCED)


def likely_rivals(state: ThuleState, seat: Seat) -> tuple[Seat, ...]:
    """Rank a seat's rivals as if he were silent: neighbours first, then those met longest ago."""

    def preference(rival: Seat) -> tuple[bool, int]:
        return not state.island.share_border(seat, rival), state.players[seat].met.get(rival, -1)

    return tuple(sorted(legal_rivals(state, seat), key=preference))


def end(campaign: Campaign) -> None:
    while len(campaign.state.queue) > 1:
        pick_now(campaign, campaign.state.queue[0])
    for seat in campaign.state.seats:
        campaign.change_orders(seat, rivals=())
