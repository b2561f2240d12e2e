"""After a battle: the two reports, the result that stands, and its Puntos de Imperio."""

from datetime import datetime

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import battles, calendar, epithets, news, refusals
from pbem.games.thule.orders import ReportResult
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import Basis, Battle, Fought, State, Verdict
from pbem.games.thule.table import Table
from pbem.games.thule.terms import FIGHTING, FINALE, Card, Grade, Outcome, Wait
from pbem.games.values import replace

DRAW = Verdict()


def report(table: Table, seat: Seat, order: ReportResult) -> Refusal | None:
    state = table.state
    battle = state.battle_of(seat)
    if state.wait in (Wait.ARMIES, Wait.EVENTS, Wait.CHALLENGES, *FINALE):
        return refusals.WrongMoment(needs=Wait.RESULTS, now=state.wait)
    if battle is None:
        return refusals.NoBattle(seat=seat)
    # It is kept as a draw, but does not pay like one.
    if battle.basis is Basis.UNPLAYED:
        return refusals.ResultIsLate()
    # Any victory is the same in the opening battle.
    if order.outcome is not Outcome.DRAW and order.grade is None and battle.turn:
        return refusals.GradeMissing(instead=tuple(replace(order, grade=each) for each in Grade))
    verdict = _claimed(battle, seat, order)
    if battle.verdict and not _agree(battle, battle.verdict, verdict):
        return refusals.ResultIsFinal(verdict=battle.verdict)
    if order.told:
        table.change_stories(seat, report=True)
    repeated = battle.sides[seat].report == verdict
    score = order.score or battle.sides[seat].score
    battle = table.change_side(battle, seat, report=verdict, score=score)
    if not (battle.verdict or repeated):
        _compare(table, battle)
    return None


def _claimed(battle: Battle, seat: Seat, order: ReportResult) -> Verdict:
    if order.outcome is Outcome.DRAW:
        return DRAW
    winner = seat if order.outcome is Outcome.WIN else battle.rival(seat)
    return Verdict(winner=winner, grade=order.grade)


def as_order(verdict: Verdict, seat: Seat) -> ReportResult:
    return ReportResult(outcome=verdict.outcome(seat), grade=verdict.grade)


def _agree(battle: Battle, one: Verdict, other: Verdict) -> bool:
    return one.winner == other.winner and (one.grade == other.grade or battle.turn == 0)


def _lower(battle: Battle) -> Verdict:
    return min(battle.reports.values(), key=lambda each: each.grade.rank if each.grade else -1)


def last_word(state: State) -> datetime:
    """When every open result gets its default."""
    return state.limits[Wait.DISPUTES if state.turn else Wait.OPENING_BATTLE]


def _compare(table: Table, battle: Battle) -> None:
    if not battle.disputed:
        stands_at = calendar.after(table.now, table.rules.calendar.lone_report)
        battle = table.change_battle(battle, stands_at=stands_at)
        until = min(stands_at, last_word(table.state))
        table.tell(news.LoneReport(to=battle.pair, battle=battle, until=until))
    elif _agree(battle, *battle.reports.values()):
        settle(table, battle, _lower(battle), Basis.AGREED)
    elif table.state.wait in FIGHTING:
        battle = table.change_battle(battle, stands_at=None)
        table.tell(news.ReportsDiffer(to=battle.pair, battle=battle, until=last_word(table.state)))
        table.tell(news.RulingWanted(battle=battle, until=last_word(table.state)))


def settle(table: Table, battle: Battle, verdict: Verdict, basis: Basis) -> None:
    """Give a battle its result, or a new one, and pay the difference."""
    before = battle if battle.verdict else None
    battle = battles.muster(table, battle)
    battle = table.change_battle(battle, verdict=verdict, basis=basis, stands_at=None)
    for seat in battle.pair:
        earned = _earned(battle, seat, verdict, table.rules)
        table.add_points(seat, earned - battle.sides[seat].earned)
        battle = table.change_side(battle, seat, earned=earned)
    table.tell(news.BattleSettled(battle=battle, before=before))
    for seat in battle.pair:
        _remember(table, battle, seat, verdict if basis.played else None)
    if battle.turn < table.state.turn:
        table.drop_battle(battle)


def _earned(battle: Battle, seat: Seat, verdict: Verdict, rules: ThuleRules) -> int:
    points, outcome = rules.empire_points, verdict.outcome(seat)
    gambled = Card.ALL_OR_NOTHING in battle.sides[seat].cards
    if battle.turn == 0:
        return 0
    if battle.basis is Basis.UNPLAYED:
        return points.unplayed
    if outcome is Outcome.WIN:
        return points.win[verdict.grade or Grade.MARGINAL] + _winnings(rules, gambled=gambled)
    if gambled:
        return 0
    if battle.basis is Basis.FORFEIT:
        return points.absent
    return points.draw if outcome is Outcome.DRAW else points.loss


def earned_resting(state: State, seat: Seat, rules: ThuleRules) -> int:
    gambled = state.players[seat].holds(Card.ALL_OR_NOTHING)
    return rules.empire_points.rest + _winnings(rules, gambled=gambled)


def _winnings(rules: ThuleRules, *, gambled: bool) -> int:
    return rules.events[Card.ALL_OR_NOTHING].amount if gambled else 0


def _remember(table: Table, battle: Battle, seat: Seat, played: Verdict | None) -> None:
    player = table.player(seat)
    last = player.last_battle
    if played and (last is None or last.turn <= battle.turn):
        last = Fought(turn=battle.turn, verdict=played)
    elif last and last.turn == battle.turn:
        last = None
    table.change_player(seat, last_battle=last)
    if battle.turn == table.state.turn:
        scouting = Card.SCOUTS in battle.sides[seat].cards and not played
        met = player.met | {battle.rival(seat): battle.turn}
        table.change_player(seat, scouting=scouting, met=met)
    epithets.review(table, seat, battle.turn, played)


def forfeit(table: Table, battle: Battle, absent: Seat) -> None:
    settle(table, battle, Verdict(winner=battle.rival(absent), grade=Grade.MARGINAL), Basis.FORFEIT)


def let_stand(table: Table, *, all_of_them: bool) -> None:
    """Lone reports whose time has come become results."""
    for battle in table.state.open_battles:
        if battle.stands_at and (all_of_them or battle.stands_at <= table.now):
            settle(table, battle, _lower(battle), Basis.LONE)


def renew_overdue(table: Table) -> None:
    """A lone report whose time ran out while the clock was stopped gets it anew."""
    for battle in table.state.open_battles:
        if battle.stands_at and battle.stands_at <= table.now:
            _compare(table, battle)


def end_reports(table: Table) -> None:
    for battle in table.state.open_battles:
        if not battle.reports:
            settle(table, battle, DRAW, Basis.UNPLAYED)


def end_disputes(table: Table) -> None:
    let_stand(table, all_of_them=True)
    end_reports(table)
    for battle in table.state.open_battles:
        if len({report.winner for report in battle.reports.values()}) == 1:
            settle(table, battle, _lower(battle), Basis.DEFAULT)
        elif battle.turn == 0:
            settle(table, battle, DRAW, Basis.DEFAULT)
        else:
            _adjourn(table, battle)


def _adjourn(table: Table, battle: Battle) -> None:
    """The winners differ, so the turn goes on without this battle until the master rules."""
    for seat in battle.pair:
        met = table.player(seat).met | {battle.rival(seat): battle.turn}
        table.change_player(seat, scouting=False, met=met)
    table.tell(news.BattleAdjourned(pair=battle.pair))
    table.tell(news.RulingWanted(battle=battle, until=None))
