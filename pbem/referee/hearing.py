"""Hears one mail from a seat, from its text to its receipt."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from pbem.games.contract import MASTER, Query
from pbem.orders.commands import No, YesOrNo
from pbem.orders.reading import Reading, Understood
from pbem.referee.commands import replies, seats, submissions, telling
from pbem.referee.commands.answer import Answer, Submission
from pbem.referee.commands.ordering import TurnCommand, take_turn
from pbem.referee.commands.queries import answer_query
from pbem.referee.commands.strays import stray_orders
from pbem.referee.commands.understanding import narrative_rows, understand, whole_text
from pbem.referee.dispatch.conclusion import conclude
from pbem.referee.dispatch.post import Posted
from pbem.referee.documents.tickets import AddLines, DidYouWrite, Question
from pbem.referee.facts.mails import Asking
from pbem.referee.facts.refusals import InsideProse, QuestionExpired
from pbem.referee.facts.remarks import FilesIgnored, LastEmptyAnswer, LeftAsItWas
from pbem.referee.master.sitting import is_for_master, sit
from pbem.referee.match import Match
from pbem.referee.outgoing import Outgoing
from pbem.store.tables import Fate


def hear(match: Match, mail: Submission) -> list[Posted]:
    """Act on a mail, answer it, and tell the others what follows from it."""
    shown: list[object] = []
    receipt = None
    for heard, answer in consider(match, mail):
        if (
            answer.worth_sending
            and not match.chair(mail.seat).gone
            and _may_answer(match, heard, answer)
        ):
            _send(match, heard, answer)
            shown += [*answer.events, *(e for each in answer.outcomes for e in each.effects)]
            receipt = answer.events if answer.shows_plan else receipt
    return conclude(match, mail.seat, shown, receipt)


def consider(match: Match, mail: Submission) -> list[tuple[Submission, Answer]]:
    """The answer to a mail, after that to the held mail which it confirms."""
    seats.note_contact(match, mail)
    match.chair(mail.seat).asked = None
    mail, reading = understand(match, mail)
    answer = Answer()
    items = _set_prose_apart(match, mail, reading, answer)
    answer.unread += stray_orders(match, mail, reading.understood)
    earlier: list[tuple[Submission, Answer]] = []
    words = [item for item in items if isinstance(item.command, YesOrNo)]
    items = [item for item in items if not isinstance(item.command, YesOrNo)]
    question = mail.ticket.question
    if words and isinstance(question, DidYouWrite):
        earlier = _settle_held(match, mail, question, words[0], answer)
    elif words:
        items = _with_reply(question, replies.follow_up(match, mail, words[0], answer), items)
        if isinstance(question, AddLines) and question.why == "late":
            mail = replace(mail, ticket=submissions.present(match, mail.seat))
    if not match.chair(mail.seat).gone:
        _obey(match, mail, items, answer)
    _offer_guess(match, answer)
    seats.guard_key(match, mail, answer)
    return [*earlier, (mail, answer)]


def _with_reply(
    question: Question | None, meant: list[Understood], written: list[Understood]
) -> list[Understood]:
    """The master's yes may close a stage, so it goes last, and not at all if he spelt it out."""
    if isinstance(question, AddLines) and question.why == "ruling":
        spelt = [item.command for item in written]
        return [*written, *(item for item in meant if item.command not in spelt)]
    return [*meant, *written]


def _obey(match: Match, mail: Submission, items: Sequence[Understood], answer: Answer) -> None:
    take_turn(match, mail, [i for i in items if isinstance(i.command, TurnCommand)], answer)
    items = sit(match, mail, items, answer) if any(map(is_for_master, items)) else items
    for item in items:
        if isinstance(item.command, seats.SeatCommand):
            seats.manage_seat(match, mail, item, answer)
    telling.take_tales(match, mail, items, answer)
    # The same question twice is answered once, so that a short mail cannot draw a huge one.
    for item in {i.command: i for i in items if isinstance(i.command, Query)}.values():
        answer_query(match, mail, item, answer)


def _set_prose_apart(
    match: Match, mail: Submission, reading: Reading, answer: Answer
) -> list[Understood]:
    """Note what is no command, and ask whether long prose or a lone file is a story."""
    items, has_tale = list(reading.understood), any(map(telling.tells, reading.understood))
    narrative = narrative_rows(mail, reading) if mail.seat != MASTER else range(0)
    answer.unread = [
        line for line in reading.unread if not line.rows or line.rows[0] not in narrative
    ]
    answer.chat = [mail.lines[row].text for row in reading.chat]
    lone_files = mail.attachments and not items and not reading.unread
    if (narrative or lone_files) and not has_tale and mail.seat != MASTER:
        # Commands before and after the prose are obeyed, and stay out of the story.
        outside = {row for item in items for row in item.rows if row not in narrative}
        prose = tuple(line for line in whole_text(mail, reading) if line.row not in outside)
        telling.ask_if_story(match, mail, prose, mail.attachments, answer)
    elif mail.attachments and not has_tale:
        answer.remarks.append(FilesIgnored([each.filename for each in mail.attachments]))
    inside = [item for item in items if item.rows and item.rows[0] in narrative]
    for item in inside:
        if not isinstance(item.command, Query | YesOrNo) and not telling.tells(item):
            answer.refuse(item, InsideProse(instead=(item.command,)))
    return [item for item in items if item not in inside or telling.tells(item)]


def _settle_held(
    match: Match, mail: Submission, question: DidYouWrite, word: Understood, answer: Answer
) -> list[tuple[Submission, Answer]]:
    replies.use_up(match, mail.key, question=None)
    if isinstance(word.command, No):
        submissions.take_held(match, mail.seat, question.mail, Fate.IGNORED)
        answer.accept(word, LeftAsItWas())
        return []
    held = submissions.from_held(match, mail.seat, question)
    if held is None:
        answer.refuse(word, QuestionExpired())
        return []
    answer.accept(word)
    answer.answered_apart = True
    return consider(match, replace(held, sender=mail.sender, parents=mail.parents))


def _offer_guess(match: Match, answer: Answer) -> None:
    """A yes can accept a guess only when the receipt holds no other."""
    guesses = [guess for line in answer.unread for guess in line.guesses]
    if len(guesses) == 1 and not answer.void:
        answer.questions.append(AddLines(lines=(match.line(guesses[0]),), why="guess"))


def _may_answer(match: Match, mail: Submission, answer: Answer) -> bool:
    """Mail that says nothing gets few answers, so that a loop with another robot dies out."""
    if answer.outcomes:
        return True
    limit = match.house.limits.empty_answers_per_day
    used = match.chair(mail.seat).spend("empty", mail.arrived, timedelta(days=1))
    if used == limit:
        answer.warnings.append(LastEmptyAnswer())
    return used <= limit


def _send(match: Match, mail: Submission, answer: Answer) -> None:
    listing = tuple(map(match.line, match.plan(mail.seat))) if answer.shows_plan else ()
    receipt = Outgoing(
        mail.seat,
        answer,
        address=mail.sender,
        parents=mail.parents,
        question=answer.question,
        listing=listing,
    )
    for question in answer.questions[1:]:
        if not isinstance(question, AddLines):
            match.send(replace(receipt, mail=Asking(question), question=question, listing=()))
    match.send(receipt)
