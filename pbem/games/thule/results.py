"""After a battle: the two reports, the result that stands, and its Puntos de Imperio."""

from datetime import datetime

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import battles, calendar, epithets, events, refusals
from pbem.games.thule.orders import ReportResult
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import Battle, BattleVerdict, PlayedBattle, ThuleState, VerdictBasis
from pbem.games.thule.terms import FIGHTING, FINALE, Awaiting, BattleOutcome, Card, Grade
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import replace

DRAW = BattleVerdict()


def report(campaign: Campaign, seat: Seat, order: ReportResult) -> Refusal | None:
    state = campaign.state
    battle = state.battle_of(seat)
    if state.wait in (Awaiting.ARMIES, Awaiting.EVENTS, Awaiting.CHALLENGES, *FINALE):
        return refusals.WrongMoment(needs=Awaiting.RESULTS, now=state.wait)
    if battle is None:
        return refusals.NoBattle(seat=seat)
    # It is kept as a draw, but does not pay like one.
    if battle.basis is VerdictBasis.UNPLAYED:
        return refusals.ResultIsLate()
    # Any victory is the same in the opening battle.
    if order.outcome is not BattleOutcome.DRAW and order.grade is None and battle.turn:
        return refusals.GradeMissing(instead=tuple(replace(order, grade=each) for each in Grade))
    verdict = _claimed(battle, seat, order)
    if battle.verdict and not _agree(battle, battle.verdict, verdict):
        return refusals.ResultIsFinal(verdict=battle.verdict)
    if order.told:
        campaign.change_stories(seat, report=True)
    repeated = battle.sides[seat].report == verdict
    score = order.score or battle.sides[seat].score
    battle = campaign.change_side(battle, seat, report=verdict, score=score)
    if not (battle.verdict or repeated):
        _compare(campaign, battle)
    return None


def _claimed(battle: Battle, seat: Seat, order: ReportResult) -> BattleVerdict:
    if order.outcome is BattleOutcome.DRAW:
        return DRAW
    winner = seat if order.outcome is BattleOutcome.WIN else battle.rival(seat)
    return BattleVerdict(winner=winner, grade=order.grade)


def as_order(verdict: BattleVerdict, seat: Seat) -> ReportResult:
    return ReportResult(outcome=verdict.outcome(seat), grade=verdict.grade)


def _agree(battle: Battle, one: BattleVerdict, other: BattleVerdict) -> bool:
    return one.winner == other.winner and (one.grade == other.grade or battle.turn == 0)


def _lower(battle: Battle) -> BattleVerdict:
    return min(battle.reports.values(), key=lambda each: each.grade.rank if each.grade else -1)


def final_deadline(state: ThuleState) -> datetime:
    """Return the moment at which every battle still open gets its default result."""
    return state.limits[Awaiting.DISPUTES if state.turn else Awaiting.OPENING_BATTLE]


def _compare(campaign: Campaign, battle: Battle) -> None:
    if not battle.disputed:
        stands_at = calendar.after(campaign.now, campaign.rules.calendar.lone_report)
        battle = campaign.change_battle(battle, stands_at=stands_at)
        until = min(stands_at, final_deadline(campaign.state))
        campaign.tell(events.LoneReport(to=battle.pair, battle=battle, until=until))
    elif _agree(battle, *battle.reports.values()):
        settle(campaign, battle, _lower(battle), VerdictBasis.AGREED)
    elif campaign.state.wait in FIGHTING:
        battle = campaign.change_battle(battle, stands_at=None)
        campaign.tell(
            events.ReportsDiffer(
                to=battle.pair, battle=battle, until=final_deadline(campaign.state)
            )
        )
        campaign.tell(events.RulingWanted(battle=battle, until=final_deadline(campaign.state)))


def settle(campaign: Campaign, battle: Battle, verdict: BattleVerdict, basis: VerdictBasis) -> None:
    """Set or change a battle's result, and pay each player the difference in points."""
    before = battle if battle.verdict else None
    battle = battles.reveal_crowns(campaign, battle)
    battle = campaign.change_battle(battle, verdict=verdict, basis=basis, stands_at=None)
    for seat in battle.pair:
        earned = _earned(battle, seat, verdict, campaign.rules)
        campaign.add_points(seat, earned - battle.sides[seat].earned)
        battle = campaign.change_side(battle, seat, earned=earned)
    campaign.tell(events.BattleSettled(battle=battle, before=before))
    for seat in battle.pair:
        _remember(campaign, battle, seat, verdict if basis.played else None)
    if battle.turn < campaign.state.turn:
        campaign.drop_battle(battle)


def _earned(battle: Battle, seat: Seat, verdict: BattleVerdict, rules: ThuleRules) -> int:
    points, outcome = rules.empire_points, verdict.outcome(seat)
    gambled = Card.ALL_OR_NOTHING in battle.sides[seat].cards
    if battle.turn == 0:
        return 0
    if battle.basis is VerdictBasis.UNPLAYED:
        return points.unplayed
    if outcome is BattleOutcome.WIN:
        return points.win[verdict.grade or Grade.MARGINAL] + _winnings(rules, gambled=gambled)
    if gambled:
        return 0
    if battle.basis is VerdictBasis.FORFEIT:
        return points.absent
    return points.draw if outcome is BattleOutcome.DRAW else points.loss


def earned_resting(state: ThuleState, seat: Seat, rules: ThuleRules) -> int:
    gambled = state.players[seat].holds(Card.ALL_OR_NOTHING)
    return rules.empire_points.rest + _winnings(rules, gambled=gambled)


def _winnings(rules: ThuleRules, *, gambled: bool) -> int:
    return rules.events[Card.ALL_OR_NOTHING].amount if gambled else 0


def _remember(campaign: Campaign, battle: Battle, seat: Seat, played: BattleVerdict | None) -> None:
    player = campaign.player(seat)
    last = player.last_battle
    if played and (last is None or last.turn <= battle.turn):
        last = PlayedBattle(turn=battle.turn, verdict=played)
    elif last and last.turn == battle.turn:
        last = None
    campaign.change_player(seat, last_battle=last)
    if battle.turn == campaign.state.turn:
        scouting = Card.SCOUTS in battle.sides[seat].cards and not played
        met = player.met | {battle.rival(seat): battle.turn}
        campaign.change_player(seat, scouting=scouting, met=met)
    epithets.review(campaign, seat, battle.turn, played)


def forfeit(campaign: Campaign, battle: Battle, absent: Seat) -> None:
    settle(
        campaign,
        battle,
        BattleVerdict(winner=battle.rival(absent), grade=Grade.MARGINAL),
        VerdictBasis.FORFEIT,
    )


def accept_lone_reports(campaign: Campaign, *, all_of_them: bool) -> None:
    """Turn unanswered reports into results: those whose time has come, or all of them."""
    for battle in campaign.state.open_battles:
        if battle.stands_at and (all_of_them or battle.stands_at <= campaign.now):
            settle(campaign, battle, _lower(battle), VerdictBasis.LONE)


def renew_overdue(campaign: Campaign) -> None:
    """Restart the wait of each unanswered report whose time ran out while the clock was stopped."""
    for battle in campaign.state.open_battles:
        if battle.stands_at and battle.stands_at <= campaign.now:
            _compare(campaign, battle)


def end_reports(campaign: Campaign) -> None:
    for battle in campaign.state.open_battles:
        if not battle.reports:
            settle(campaign, battle, DRAW, VerdictBasis.UNPLAYED)


def end_disputes(campaign: Campaign) -> None:
    accept_lone_reports(campaign, all_of_them=True)
    end_reports(campaign)
    for battle in campaign.state.open_battles:
        if len({report.winner for report in battle.reports.values()}) == 1:
            settle(campaign, battle, _lower(battle), VerdictBasis.DEFAULT)
        elif battle.turn == 0:
            settle(campaign, battle, DRAW, VerdictBasis.DEFAULT)
        else:
            _adjourn(campaign, battle)


def _adjourn(campaign: Campaign, battle: Battle) -> None:
    """Let the turn go on without a battle whose winner is disputed, until the master rules."""
    for seat in battle.pair:
        met = campaign.player(seat).met | {battle.rival(seat): battle.turn}
        campaign.change_player(seat, scouting=False, met=met)
    campaign.tell(events.BattleAdjourned(pair=battle.pair))
    campaign.tell(events.RulingWanted(battle=battle, until=None))
