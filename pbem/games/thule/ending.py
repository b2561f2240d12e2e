"""The final battle: the largest empire against all the rest, and its three endings."""

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import calendar, events, refusals
from pbem.games.thule.orders import EndFinale
from pbem.games.thule.standings import smallest_first, standings
from pbem.games.thule.state import PlayerOrders, ThuleState
from pbem.games.thule.terms import FINALE, Awaiting, FinaleEnding
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import replace


def begin(campaign: Campaign) -> None:
    campaign.change(limits={})
    calendar.begin(campaign, Awaiting.SUMMARIES)
    order = smallest_first(campaign, campaign.state.turn + 1)
    champion = order[-1].seat
    campaign.change(order=tuple(standing.seat for standing in order), champion=champion)
    campaign.tell(events.FinaleBegan(champion=champion, standings=order[::-1]))
    if without_summary(campaign.state):
        campaign.tell(events.EndingWanted(champion=champion, collecting=True))


def without_summary(state: ThuleState) -> tuple[Seat, ...]:
    return tuple(seat for seat in state.seats if not state.players[seat].stories.unspent)


def replace_champion(campaign: Campaign) -> None:
    """Make the next largest empire the champion, because the champion has left."""
    champion = campaign.state.order[-1]
    campaign.change(champion=champion)
    campaign.tell(events.FinaleBegan(champion=champion, standings=standings(campaign.state)))
    if campaign.state.wait is Awaiting.FINAL_BATTLE:
        send_sheet(campaign)


def send_sheet(campaign: Campaign) -> None:
    *allies, champion = campaign.state.order
    calendar.begin(campaign, Awaiting.FINAL_BATTLE)
    campaign.tell(events.FinaleSheet(champion=champion, allies=tuple(allies[::-1])))
    campaign.tell(events.EndingWanted(champion=champion, collecting=False))


def decide(campaign: Campaign, order: EndFinale) -> Refusal | None:
    state = campaign.state
    if state.wait not in FINALE or state.champion is None:
        return refusals.WrongMoment(needs=Awaiting.FINAL_BATTLE, now=state.wait)
    match order.ending:
        case FinaleEnding.SURVIVOR if order.seat is None:
            return refusals.FinaleNeedsEnding()
        case FinaleEnding.SURVIVOR:
            end(campaign, order.ending, order.seat)
        case FinaleEnding.LARGEST if order.seat not in (state.champion, None):
            instead = (
                EndFinale(ending=FinaleEnding.ALLIES),
                replace(order, ending=FinaleEnding.SURVIVOR),
            )
            return refusals.NotTheLargest(champion=state.champion, instead=instead)
        case FinaleEnding.LARGEST:
            end(campaign, order.ending, state.champion)
        case FinaleEnding.ALLIES:
            end(campaign, order.ending)
    return None


def end(campaign: Campaign, ending: FinaleEnding | None = None, winner: Seat | None = None) -> None:
    campaign.change(limits={}, ending=ending, winner=winner)
    calendar.begin(campaign, Awaiting.OVER)
    for seat in campaign.state.seats:
        campaign.change_player(seat, orders=PlayerOrders(), late=False)
    campaign.tell(
        events.CampaignEnded(ending=ending, winner=winner, standings=standings(campaign.state))
    )
