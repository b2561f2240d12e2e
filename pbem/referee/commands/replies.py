"""Acts on a yes or a no, which answers the one question of the mail that it replies to."""

from dataclasses import replace

from pbem.games.values import replace as changed
from pbem.orders.commands import Confirm, No
from pbem.orders.master import ReopenTurn, UndoTurn
from pbem.orders.reading import Understood
from pbem.referee import relays, roster
from pbem.referee.commands import telling
from pbem.referee.commands.answer import Answer, Submission
from pbem.referee.commands.understanding import read_stored
from pbem.referee.documents.tickets import (
    AddLines,
    Question,
    ReallyResign,
    ReallyTakeBack,
    Ticket,
    WasItAnOrder,
    WasItAStory,
)
from pbem.referee.facts.refusals import NothingWasAsked, QuestionExpired
from pbem.referee.facts.remarks import LeftAsItWas, TalePassedOn
from pbem.referee.match import Match
from pbem.store.tables import KeyRow


def use_up(match: Match, key: str | None, **changes: object) -> None:
    """Take its question, or its one use, from a key."""
    if key and (row := match.session.get(KeyRow, key)):
        row.ticket = changed(Ticket.model_validate_json(row.ticket), **changes).model_dump_json()


def follow_up(match: Match, mail: Submission, item: Understood, answer: Answer) -> list[Understood]:
    """Returns the commands that the yes stands for."""
    question = mail.ticket.question
    if question is None:
        asked = isinstance(item.command, Confirm) and match.game.question(match.view(mail.seat))
        if asked:
            return [replace(item, command=asked)]
        answer.refuse(item, NothingWasAsked())
        return []
    use_up(match, mail.key, question=None)
    if isinstance(question, WasItAnOrder):
        return _settle_tale(match, mail, question, item, answer)
    if isinstance(item.command, No):
        if isinstance(question, AddLines) and question.otherwise:
            answer.accept(item)
            return _added(match, mail, question.otherwise, answer)
        answer.accept(item, LeftAsItWas())
        return []
    return _agree(match, mail, question, item, answer)


def _agree(
    match: Match, mail: Submission, question: Question, item: Understood, answer: Answer
) -> list[Understood]:
    match question:
        case AddLines(lines=lines):
            answer.accept(item)
            return _added(match, mail, lines, answer)
        case WasItAStory(tale=number):
            telling.credit(match, relays.stored(match, number)[1], answer)
            answer.accept(item, telling.pass_on(match, number, answer))
        case ReallyResign() if not match.stage.over:
            answer.accept(item)
            answer.answered_apart = True
            roster.unseat(match, mail.seat, expelled=False)
        case ReallyTakeBack(reopen=reopen, reason=reason):
            answer.confirmed = ReopenTurn() if reopen else UndoTurn()
            return [replace(item, command=answer.confirmed, reason=reason)]
        case _:
            answer.refuse(item, QuestionExpired())
    return []


def _settle_tale(
    match: Match, mail: Submission, question: WasItAnOrder, item: Understood, answer: Answer
) -> list[Understood]:
    if question.tale not in match.table.held_tales:
        answer.refuse(item, QuestionExpired())
        return []
    is_prose = isinstance(item.command, No)
    tale = relays.release(match, question.tale, keep_suspects=is_prose)
    went = relays.stored(match, question.tale)[0].relayed
    answer.accept(item, *([TalePassedOn(tale)] if went else []))
    return [] if is_prose else _added(match, mail, question.lines, answer)


def _added(
    match: Match, mail: Submission, lines: tuple[str, ...], answer: Answer
) -> list[Understood]:
    reading = read_stored(match, mail.seat, lines)
    answer.unread += reading.unread
    return [replace(item, adds=True) for item in reading.understood]
