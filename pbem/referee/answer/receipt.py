"""Turns a mail's result into the mails that answer it."""

from dataclasses import replace

from pbem.games.contract import Order
from pbem.mail.reading import read_letter
from pbem.orders.words import keys
from pbem.referee import allowances
from pbem.referee.answer.left_out import left_over, without_small_talk
from pbem.referee.answer.question import choose_questions
from pbem.referee.facts.mails import ExtraQuestion
from pbem.referee.facts.receipt import Receipt, Result
from pbem.referee.facts.remarks import LastEmptyAnswer
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.read.other_language import other_language_of
from pbem.referee.submission import Submission
from pbem.store import inbox

# How many times the limit a seat may pass it by, while its mails differ.
_PATIENCE = 4
_REPEATS, _LARGEST_MAIL = 3, 500_000


def receipt_mails(match: Match, mail: Submission, result: Result) -> list[OutgoingMail]:
    """The receipt, after a mail for each question that it cannot ask. Empty if none is due."""
    question, others = choose_questions(result)
    if match.seat(mail.seat).gone or not (question or _has_news(result)):
        return []
    if result.outcomes:
        # Somebody is there, so his earlier failures were no loop.
        match.seat(mail.seat).renew("empty")
    elif not _attempts_an_order(result):
        # Mail that says nothing gets few answers, so that a loop with another robot dies out.
        left = allowances.spend(match, mail.seat, "empty", mail.arrived)
        # A person tries other words, and is answered for much longer.
        if left <= 0 and not _repeats_himself(match, mail):
            left += _PATIENCE * allowances.limit_of(match, "empty")
        if left < 0:
            return []
        if left == 0:
            result += Result(warnings=(LastEmptyAnswer(),))
    only_asks = all(outcome.is_query for outcome in result.outcomes)
    other_language = other_language_of(match, mail) if only_asks else None
    listing = tuple(map(match.line, match.plan(mail.seat))) if result.shows_plan else ()
    context = mail.reply_context
    # A mail that changes nothing leaves him the way back that he had.
    unchanged = listing == context.listing and context.turn == match.stage.turn
    receipt = OutgoingMail(
        mail.seat,
        Receipt(
            **vars(without_small_talk(match, mail, result)),
            question=question,
            other_language=other_language,
        ),
        address=mail.sender,
        parents=mail.parents,
        question=question,
        listing=listing,
        earlier=context.earlier if unchanged and result.earlier is None else result.earlier,
        left_over=left_over(mail, result),
    )
    apart = replace(receipt, listing=(), earlier=None)
    extra = (replace(apart, mail=ExtraQuestion(q), question=q) for q in others)
    return [*extra, receipt]


def _repeats_himself(match: Match, mail: Submission) -> bool:
    """Whether his last mails have the same words, whatever their figures, as a robot's do."""
    rows = inbox.latest_of_seat(match.session, match.name, mail.seat, _REPEATS, _LARGEST_MAIL)
    texts = [read_letter(row.raw, match.server.limits.reading).text for row in rows]
    texts.append(mail.letter.text if mail.letter else "")
    return len({tuple(filter(str.isalpha, keys(text))) for text in texts}) == 1


def _attempts_an_order(result: Result) -> bool:
    return any(isinstance(each, Order) for line in result.unread for each in line.readings)


def _has_news(result: Result) -> bool:
    """Whether a receipt would say anything that another mail does not."""
    shows = result.shows_plan or any(outcome.effects for outcome in result.outcomes)
    needs_attention = result.refused or result.unread or result.dropped or result.warnings
    return bool(shows or needs_attention or not result.answered_apart)
