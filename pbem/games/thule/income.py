"""Where crowns come from: mines, cities and raids."""

from pbem.games.contract import Seat
from pbem.games.dice import Label
from pbem.games.thule import events
from pbem.games.thule.state import CrownSource, ThuleState, TreasuryEntry
from pbem.games.thule.terms import Building, Card, Hex
from pbem.games.thule.working_copy import Campaign


def has_fools_gold(state: ThuleState, seat: Seat) -> bool:
    """Tell whether El oro de los tontos stops a seat's mines, cities and raids this turn."""
    return state.aimed_at(seat, Card.FOOLS_GOLD) is not None


def collect(campaign: Campaign) -> None:
    island = campaign.state.island
    for seat in campaign.state.active:
        if has_fools_gold(campaign.state, seat):
            campaign.tell(events.IncomeBlocked(to=(seat,), seat=seat))
            continue
        entries = (
            *(_mine(campaign, seat, name) for name in island.built(seat, Building.MINE)),
            *(_city(campaign, seat, name) for name in island.built(seat, Building.CITY)),
        )
        if entries:
            treasury = campaign.player(seat).crowns
            campaign.tell(events.IncomeCollected(seat=seat, entries=entries, treasury=treasury))


def _mine(campaign: Campaign, seat: Seat, name: Hex) -> TreasuryEntry:
    count = campaign.rules.income.mine_dice[campaign.state.island.tiles[name].terrain]
    dice = campaign.roll(Label(campaign.state.turn, seat, "mine", name), count)
    exhausted = len(set(dice)) == 1
    if exhausted:
        campaign.change_hex(name, building=None)
    return _earn(campaign, seat, CrownSource.MINE, dice, name, exhausted=exhausted)


def _city(campaign: Campaign, seat: Seat, name: Hex) -> TreasuryEntry:
    dice = campaign.roll(
        Label(campaign.state.turn, seat, "city", name), campaign.rules.income.city_dice
    )
    return _earn(campaign, seat, CrownSource.CITY, dice, name)


def raid(campaign: Campaign, seat: Seat, revision: int) -> TreasuryEntry:
    turn = campaign.state.turn
    earlier = sum(
        e.turn == turn and e.source is CrownSource.RAID for e in campaign.player(seat).entries
    )
    label = Label(turn, seat, "raid", occurrence=earlier, revision=revision)
    return _earn(
        campaign, seat, CrownSource.RAID, campaign.roll(label, campaign.rules.income.raid_dice)
    )


def _earn(
    campaign: Campaign,
    seat: Seat,
    source: CrownSource,
    dice: tuple[int, ...],
    name: Hex | None = None,
    *,
    exhausted: bool = False,
) -> TreasuryEntry:
    turn, amount = campaign.state.turn, sum(dice) * campaign.rules.income.crowns_per_pip
    entry = TreasuryEntry(
        turn=turn, source=source, amount=amount, hex=name, dice=dice, exhausted=exhausted
    )
    campaign.book(seat, entry)
    return entry
