"""The final battle: the largest empire against all the rest, and its three endings."""

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import calendar, news, refusals
from pbem.games.thule.orders import EndFinale
from pbem.games.thule.standings import smallest_first, standings
from pbem.games.thule.state import Orders, State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import FINALE, Ending, Wait
from pbem.games.values import replace


def begin(table: Table) -> None:
    table.change(limits={})
    calendar.begin(table, Wait.SUMMARIES)
    order = smallest_first(table, table.state.turn + 1)
    champion = order[-1].seat
    table.change(order=tuple(standing.seat for standing in order), champion=champion)
    table.tell(news.FinaleBegan(champion=champion, standings=order[::-1]))
    if unsummarised(table.state):
        table.tell(news.EndingWanted(champion=champion, collecting=True))


def unsummarised(state: State) -> tuple[Seat, ...]:
    return tuple(seat for seat in state.seats if not state.players[seat].stories.unspent)


def crown_next(table: Table) -> None:
    """The largest empire has left, and the next takes the ruins."""
    champion = table.state.order[-1]
    table.change(champion=champion)
    table.tell(news.FinaleBegan(champion=champion, standings=standings(table.state)))
    if table.state.wait is Wait.FINAL_BATTLE:
        send_sheet(table)


def send_sheet(table: Table) -> None:
    *allies, champion = table.state.order
    calendar.begin(table, Wait.FINAL_BATTLE)
    table.tell(news.FinaleSheet(champion=champion, allies=tuple(allies[::-1])))
    table.tell(news.EndingWanted(champion=champion, collecting=False))


def decide(table: Table, order: EndFinale) -> Refusal | None:
    state = table.state
    if state.wait not in FINALE or state.champion is None:
        return refusals.WrongMoment(needs=Wait.FINAL_BATTLE, now=state.wait)
    match order.ending:
        case Ending.SURVIVOR if order.seat is None:
            return refusals.FinaleNeedsEnding()
        case Ending.SURVIVOR:
            end(table, order.ending, order.seat)
        case Ending.LARGEST if order.seat not in (state.champion, None):
            instead = (EndFinale(ending=Ending.ALLIES), replace(order, ending=Ending.SURVIVOR))
            return refusals.NotTheLargest(champion=state.champion, instead=instead)
        case Ending.LARGEST:
            end(table, order.ending, state.champion)
        case Ending.ALLIES:
            end(table, order.ending)
    return None


def end(table: Table, ending: Ending | None = None, winner: Seat | None = None) -> None:
    table.change(limits={}, ending=ending, winner=winner)
    calendar.begin(table, Wait.OVER)
    for seat in table.state.seats:
        table.change_player(seat, orders=Orders(), late=False)
    table.tell(news.CampaignEnded(ending=ending, winner=winner, standings=standings(table.state)))
