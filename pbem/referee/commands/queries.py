"""Answers the commands that only ask for information."""

from pbem.games.contract import MASTER, Query, Refusal, Seat
from pbem.games.values import revive
from pbem.orders.commands import Help, ShowMap, ShowOrders, ShowReport, ShowRules, ShowStatus
from pbem.orders.reading import Understood
from pbem.referee import news
from pbem.referee.clock.closing import planned_lines
from pbem.referee.commands.answer import Answer, Submission
from pbem.referee.documents.journal import Snapshot
from pbem.referee.facts.mails import Update
from pbem.referee.facts.refusals import NoSuchReport, OnlyForPlayers
from pbem.referee.facts.remarks import (
    AllOrders,
    Guide,
    MasterStanding,
    RuleTopics,
    Standing,
    TheMap,
)
from pbem.referee.match import Match
from pbem.referee.outgoing import Outgoing
from pbem.reports.rulebook import look_up, topics_of
from pbem.store import matches
from pbem.store.tables import SnapshotRow


def answer_query(match: Match, mail: Submission, item: Understood, answer: Answer) -> None:
    seat, table = mail.seat, match.table
    match item.command:
        case Help(topic=topic):
            topics = _topics(match, topic) if topic else None
            guide = Guide(master=table.commands(seat), player=seat != MASTER)
            answer.accept(item, topics if topics and topics.found else guide)
        case ShowRules(topic=topic):
            answer.accept(item, _topics(match, topic))
        case ShowStatus() if seat == MASTER:
            answer.accept(item, _master_standing(match))
        case ShowStatus():
            answer.accept(item, Standing(table.players, _ready(match)))
            answer.shows_plan = True
        case ShowOrders() if seat == MASTER:
            answer.accept(item, AllOrders(None if table.blind(seat) else planned_lines(match)))
        case ShowOrders():
            answer.accept(item)
            answer.shows_plan = True
        case ShowMap():
            answer.accept(item, TheMap())
        case ShowReport(turn=turn):
            _send_report(match, mail, turn, item, answer)
        case query:
            assert isinstance(query, Query)
            _ask_the_game(match, seat, item, answer)


def _ask_the_game(match: Match, seat: Seat, item: Understood, answer: Answer) -> None:
    fact = match.game.answer(match.view(seat), item.command, match.rules)
    if fact is None:
        answer.refuse(item, OnlyForPlayers())
    elif isinstance(fact, Refusal):
        answer.refuse(item, fact)
    else:
        answer.accept(item, fact)


def _topics(match: Match, asked: str) -> RuleTopics:
    topics = topics_of(match.edition, match.rules)
    found = look_up(topics, asked) if asked else topics
    return RuleTopics(found, [topic.title for topic in topics], asked)


def _ready(match: Match) -> list[Seat]:
    return [seat for seat in match.table.players if match.chair(seat).ready]


def _master_standing(match: Match) -> MasterStanding:
    table = match.table
    names = match.rules.setting_names
    return MasterStanding(
        players=[(seat, match.chair(seat).addresses[0]) for seat in table.players],
        silent=None if match.stage.sealed and table.blind(MASTER) else match.silent,
        ready=_ready(match),
        deputy=table.deputy,
        review_on=table.review_on,
        settings=[(names.get(key, key), value) for key, value in match.rules.settings],
        oversight=news.oversight(match),
        dossiers=[] if table.blind(MASTER) else news.dossiers(match, match.state),
    )


def _send_report(
    match: Match, mail: Submission, turn: int | None, item: Understood, answer: Answer
) -> None:
    reported = matches.reported_turns(match.session, match.name)
    turn = max(reported, default=None) if turn is None else turn
    if turn not in reported:
        answer.refuse(item, NoSuchReport(turns=tuple(reported)))
        return
    row = match.session.get_one(SnapshotRow, (match.name, reported[turn]))
    snapshot = Snapshot.model_validate_json(row.snapshot)
    events = (revive(match.game.events, event) for event in snapshot.events)
    copy = Outgoing(
        mail.seat,
        Update([e for e in events if e.seen_by(mail.seat)], digest=snapshot.digest, copy=True),
        address=mail.sender,
        parents=mail.parents,
        state=match.game.state.model_validate(snapshot.after),
        report=turn,
    )
    match.send(copy)
    answer.accept(item)
    answer.answered_apart = True
