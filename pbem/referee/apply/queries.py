"""Answers the commands that only ask for information."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import MASTER, Query, Refusal, Seat
from pbem.games.values import revive
from pbem.orders.commands import (
    Help,
    ShowChronicle,
    ShowMap,
    ShowOrders,
    ShowReport,
    ShowRules,
    ShowStatus,
)
from pbem.orders.questions.grammar import question_grammar
from pbem.orders.reading import Understood
from pbem.orders.words import keys
from pbem.referee import allowances, secrecy
from pbem.referee.commit.chronicle import chronicle_mails
from pbem.referee.facts.mails import Update
from pbem.referee.facts.receipt import Result, accepted, combined, refused
from pbem.referee.facts.refusals import (
    ChronicleTooLarge,
    NoSuchReport,
    OnlyForPlayers,
    TooManyChronicles,
)
from pbem.referee.facts.remarks import (
    AllOrders,
    Guide,
    MasterStatus,
    PlayerStatus,
    RuleTopics,
    TheMap,
)
from pbem.referee.match import Match
from pbem.referee.news.digest import oversight
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.stored.journal import Snapshot
from pbem.referee.submission import Submission
from pbem.reports.rulebook import look_up, topics_of
from pbem.store import matches
from pbem.store.tables import SnapshotRow


def answer_queries(match: Match, mail: Submission, items: Sequence[Understood]) -> Result:
    # The same question twice is answered once, so that a short mail cannot draw a huge one.
    distinct = {item.command: item for item in items}.values()
    return combined(_answer(match, mail, item) for item in distinct)


def _answer(match: Match, mail: Submission, item: Understood) -> Result:
    seat, referee = mail.seat, match.referee
    match item.command:
        case Help(topic=topic):
            topics = _topics(match, seat, topic) if topic else None
            guide = Guide(master=referee.has_master_powers(seat), player=seat != MASTER)
            return accepted(item, topics if topics and topics.found else guide)
        case ShowRules(topic=topic):
            return accepted(item, _topics(match, seat, topic))
        case ShowStatus() if seat == MASTER:
            return accepted(item, _master_status(match))
        case ShowStatus():
            return accepted(item, PlayerStatus(referee.players, _ready(match))) + Result(
                shows_plan=True
            )
        case ShowOrders() if seat == MASTER:
            return accepted(item, AllOrders(secrecy.orders_for(match, seat)))
        case ShowOrders():
            return accepted(item) + Result(shows_plan=True)
        case ShowMap():
            return accepted(item, TheMap())
        case ShowChronicle():
            return _send_chronicle(match, mail, item)
        case ShowReport(turn=turn):
            return _send_report(match, mail, turn, item)
        case query:
            assert isinstance(query, Query)
            return _ask_the_game(match, seat, item)


def _ask_the_game(match: Match, seat: Seat, item: Understood) -> Result:
    fact = match.game.answer(match.view(seat), item.command, match.rules)
    if fact is None:
        return refused(item, OnlyForPlayers())
    return refused(item, fact) if isinstance(fact, Refusal) else accepted(item, fact)


def _topics(match: Match, seat: Seat, asked: str) -> RuleTopics:
    edition = match.edition_for(seat)
    topics = topics_of(edition, match.rules)
    # "The whole rulebook, please" names no topic.
    named = set(keys(asked)) - question_grammar(edition.language).small
    found = look_up(topics, asked) if named else topics
    return RuleTopics(found, [topic.title for topic in topics], asked)


def _ready(match: Match) -> list[Seat]:
    return [seat for seat in match.referee.players if match.seat(seat).ready]


def _master_status(match: Match) -> MasterStatus:
    referee = match.referee
    names = match.setting_names
    return MasterStatus(
        players=[(seat, match.seat(seat).addresses[0]) for seat in referee.people],
        silent=None if match.stage.sealed and referee.is_blind(MASTER) else match.silent,
        ready=_ready(match),
        deputy=referee.deputy,
        review_on=referee.review_on,
        settings=[(names.get(key, key), value) for key, value in match.rules.settings],
        oversight=oversight(match),
        dossiers=secrecy.dossiers(match, MASTER, match.state),
    )


def _send_chronicle(match: Match, mail: Submission, item: Understood) -> Result:
    if allowances.spend(match, mail.seat, "chronicle", mail.arrived) < 0:
        return refused(item, TooManyChronicles(limit=allowances.limit_of(match, "chronicle")))
    mails = chronicle_mails(match, [mail.seat])
    if not mails:
        return refused(item, ChronicleTooLarge())
    match.send(replace(mails[0], address=mail.sender, parents=mail.parents))
    return accepted(item) + Result(answered_apart=True)


def _send_report(match: Match, mail: Submission, turn: int | None, item: Understood) -> Result:
    reported = matches.reported_turns(match.session, match.name)
    turn = max(reported, default=None) if turn is None else turn
    if turn not in reported:
        return refused(item, NoSuchReport(turns=tuple(reported)))
    row = match.session.get_one(SnapshotRow, (match.name, reported[turn]))
    snapshot = Snapshot.model_validate_json(row.snapshot)
    events = (revive(match.game.events, event) for event in snapshot.events)
    seen = [event for event in events if event.seen_by(mail.seat)]
    looks = secrecy.looks_in_report(match, turn)
    copy = OutgoingMail(
        mail.seat,
        Update(seen, looks, snapshot.digest, copy=True, outdated=turn < max(reported)),
        address=mail.sender,
        parents=mail.parents,
        state=match.game.state.model_validate(snapshot.after),
        report=turn,
    )
    match.send(copy)
    return accepted(item) + Result(answered_apart=True)
