"""Taking a result back: its reporter withdraws it, his rival disputes it, the master annuls it."""

from pbem.games.contract import MASTER, Refusal, Seat
from pbem.games.thule import events, orders, postponement, refusals, results, which_battle
from pbem.games.thule.state import Battle, VerdictBasis
from pbem.games.thule.terms import FINALE, Awaiting
from pbem.games.thule.working_copy import Campaign


def withdraw(campaign: Campaign, seat: Seat, order: orders.WithdrawResult) -> Refusal | None:
    battle = _reported(campaign, seat, order, own=True)
    if isinstance(battle, Refusal):
        return battle
    audience = (*battle.pair, MASTER) if battle.disputed else battle.pair
    battle = campaign.change_side(battle, seat, report=None, score=None)
    battle = campaign.change_side(battle, battle.rival(seat), objects=False)
    battle = postponement.keep_open(campaign, campaign.change_battle(battle, stands_at=None))
    until = None if battle.reports else battle.due(campaign.state.wait, campaign.state.limits)
    campaign.tell(events.ResultWithdrawn(to=audience, seat=seat, battle=battle, until=until))
    if battle.reports:
        results.compare(campaign, battle)
    return None


def dispute(campaign: Campaign, seat: Seat, order: orders.DisputeResult) -> Refusal | None:
    battle = _reported(campaign, seat, order, own=False)
    if isinstance(battle, Refusal):
        return battle
    if battle.disputed:
        return refusals.AlreadyDisputed()
    results.compare(campaign, campaign.change_side(battle, seat, objects=True))
    return None


def _reported(
    campaign: Campaign, seat: Seat, order: orders.AboutBattle, *, own: bool
) -> Battle | Refusal:
    """Find the unsettled battle that has a seat's own report, or else his rival's."""

    def has_report(battle: Battle) -> bool:
        return not battle.verdict and (seat if own else battle.rival(seat)) in battle.reports

    state = campaign.state
    if state.wait in FINALE:
        return refusals.WrongMoment(needs=Awaiting.RESULTS, now=state.wait)
    battle = which_battle.find(state, seat, order, has_report)
    if isinstance(battle, Refusal) or has_report(battle):
        return battle
    if battle.basis is VerdictBasis.UNPLAYED:
        return results.closed_unplayed(campaign, seat, battle)
    if battle.verdict:
        return refusals.ResultIsFinal(verdict=battle.verdict)
    other = orders.DisputeResult() if own else orders.WithdrawResult()
    instead = (which_battle.naming(state, seat, other, battle),) if battle.reports else ()
    return refusals.NoSuchResult(own=own, instead=instead)


def annul(campaign: Campaign, order: orders.AnnulResult) -> Refusal | None:
    """Wipe a battle's reports and result, and take back what it paid, so that it is open again."""

    def has_result(battle: Battle) -> bool:
        missed = battle.basis is VerdictBasis.UNPLAYED
        return not missed and bool(battle.verdict or battle.reports)

    state = campaign.state
    if state.wait in FINALE:
        return refusals.PointsAreSpent()
    before = which_battle.find(state, order.seat, order, has_result)
    if isinstance(before, Refusal):
        return before
    if not has_result(before):
        return refusals.NothingToAnnul(seat=order.seat)
    if refusal := results.check_can_rule(state, before):
        return refusal
    battle = before
    for seat in battle.pair:
        earned = battle.sides[seat].earned
        # He may have spent what it paid as unplayed, before it was revived.
        taken = min(earned, campaign.player(seat).points) if battle.verdict else 0
        campaign.add_points(seat, -taken)
        battle = campaign.change_side(
            battle, seat, report=None, score=None, objects=False, earned=earned - taken
        )
        results.remember(campaign, battle, seat, None)
    battle = campaign.change_battle(
        battle, verdict=None, basis=None, stands_at=None, counts_in=None
    )
    if state.wait is Awaiting.TERRITORY:
        campaign.tell(events.ResultAnnulled(before=before, battle=battle, until=None))
        results.settle(campaign, battle, results.DRAW, VerdictBasis.UNPLAYED)
    else:
        battle = postponement.keep_open(campaign, battle)
        until = battle.due(state.wait, state.limits)
        campaign.tell(events.ResultAnnulled(before=before, battle=battle, until=until))
    return None
