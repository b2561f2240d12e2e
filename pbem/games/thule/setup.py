"""Before turn 1: army stories, then the draw of capitals and of the opening battles."""

from pbem.games.contract import MASTER, Refusal, Seat
from pbem.games.dice import Label, by_lot
from pbem.games.thule import battles, calendar, epithets, events, refusals
from pbem.games.thule.orders import NameArmy
from pbem.games.thule.spelling import fold
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import Awaiting, Hex
from pbem.games.thule.working_copy import Campaign

_LONGEST_NAME = 60
# The players who owe a story get the first extension, and the master the second.
_GRACES = 2


def name_army(campaign: Campaign, seat: Seat, order: NameArmy) -> Refusal | None:
    known, player = campaign.rules.army_called(order.name), campaign.player(seat)
    name = known.name if known else " ".join(order.name.split())
    if not 0 < len(name) <= _LONGEST_NAME:
        return refusals.BadName(longest=_LONGEST_NAME)
    if fold(name) == fold(player.army):
        return None
    if player.army and (player.honours or (campaign.state.turn and player.last_battle)):
        return refusals.ArmyIsFixed(army=player.army)
    campaign.change_player(seat, army=name)
    if not epithets.of_army(campaign.state, name, campaign.rules):
        campaign.tell(events.EpithetsWanted(seat=seat, army=name))
    return None


def without_army_story(state: ThuleState) -> tuple[Seat, ...]:
    return tuple(seat for seat in state.seats if not state.players[seat].stories.army)


def can_start(campaign: Campaign) -> bool:
    told = len(campaign.state.players) - len(without_army_story(campaign.state))
    return told >= campaign.rules.campaign.fewest_players


def expire(campaign: Campaign) -> None:
    """Extend the deadline for army stories, then ask the master, then start without the missing."""
    graces, missing, times = (
        campaign.state.graces,
        without_army_story(campaign.state),
        campaign.rules.calendar,
    )
    if graces >= _GRACES and can_start(campaign):
        draw(campaign)
        return
    extension = times.army_grace if graces < _GRACES else times.army_retry
    until = calendar.on_the_hour(campaign.now, extension, campaign.context)
    campaign.change(graces=graces + 1)
    calendar.move_limit(campaign, until)
    if missing:
        campaign.tell(events.StoryOwed(to=missing, turn=0, due=until))
    if graces or not missing:
        campaign.tell(
            events.ArmiesMissing(seats=missing, until=until, can_start=can_start(campaign))
        )


def draw(campaign: Campaign) -> None:
    if missing := without_army_story(campaign.state):
        players = {
            seat: each for seat, each in campaign.state.players.items() if seat not in missing
        }
        campaign.change(players=players, left_out=missing)
        campaign.tell(events.LeftOut(seats=missing))
    calendar.begin(campaign, Awaiting.OPENING_BATTLE)
    seats = campaign.state.seats
    capitals = {seat: land(campaign, seat) for seat in seats}
    campaign.tell(events.CapitalsDrawn(capitals=tuple(capitals.items())))

    founder = {capital: seat for seat, capital in capitals.items()}
    ring = [founder[capital] for capital in campaign.state.island.clockwise(founder)]
    start = campaign.context.dice.roll(Label(0, MASTER, "pairing"), len(ring)) - 1
    ring = ring[start:] + ring[:start]
    for first, second in zip(ring[::2], ring[1::2], strict=False):
        battles.pair(campaign, first, second, events.Pairing.NEIGHBOURS)
    battles.send_sheets(campaign)


def free_landings(state: ThuleState) -> list[Hex]:
    return [name for name in state.island.landings if state.island.is_free(name)]


def land(campaign: Campaign, seat: Seat) -> Hex:
    """Draw a player's capital among the landing points that are free."""
    number = campaign.player(seat).number
    tickets = [
        (Label(0, seat, "capital", name, number), name) for name in free_landings(campaign.state)
    ]
    capital = by_lot(campaign.context.dice, tickets)[0]
    campaign.change_player(seat, capital=capital)
    campaign.change_hex(capital, owner=seat)
    return capital
