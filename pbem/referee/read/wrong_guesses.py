"""Drops or mends the readings that the rest of their mail contradicts."""

from dataclasses import replace

from pbem.games.contract import Order
from pbem.orders.commands import Cancel, YesOrNo
from pbem.orders.problems import Guessed, MaybeCancel, UnsureReading
from pbem.orders.reading import Reading, Unread
from pbem.referee.facts.receipt import MOST_SHOWN
from pbem.referee.match import Match
from pbem.referee.read.mail_text import line_of, read_words, sentence_around, wording_of
from pbem.referee.submission import Submission


def without_wrong_guesses(match: Match, mail: Submission, reading: Reading) -> Reading:
    if mail.seat not in match.referee.players or reading.unread[MOST_SHOWN:]:
        return reading
    answers = any(isinstance(item.command, YesOrNo) for item in reading.understood)
    idle = [line for line in reading.unread if _is_idle(match, mail, line, answers=answers)]
    kept = [e for e in reading.unread if e not in idle and not _is_covered(match, mail, reading, e)]
    lines = [_with_his_amount(match, mail, line) for line in kept]
    chat = (*reading.chat, *(line.typed for line in idle))
    return _without_orders_given_back(match, mail, replace(reading, unread=tuple(lines), chat=chat))


def _is_idle(match: Match, mail: Submission, line: Unread, *, answers: bool) -> bool:
    """Whether words that name nothing were guessed to be an order that he could not give."""
    if not isinstance(line.problem, Guessed) or line.prose or not line.proposed:
        return False
    # He is told why an order does not fit in his list, unless his mail is an answer.
    if not answers and any(isinstance(each, Order) and each.listed for each in line.proposed):
        return False
    refused = (isinstance(e, Order) and match.refusal_of(mail.seat, e) for e in line.proposed)
    return all(refused) and not wording_of(match, mail.seat, line.typed).mentions


def _is_covered(match: Match, mail: Submission, reading: Reading, line: Unread) -> bool:
    """Whether a guess would be refused, and a sound one of its kind has all that it names."""
    match line:
        case Unread(problem=Guessed() | UnsureReading(), proposed=(Order() as guess,), prose=()):
            named = wording_of(match, mail.seat, line.typed).values
            others = (c for each in reading.unread for c in each.proposed if c != guess)
            return bool(named and match.refusal_of(mail.seat, guess)) and any(
                named <= line_of(match, mail.seat, each).values
                and not match.refusal_of(mail.seat, each)
                for each in others
                if isinstance(each, Order) and each.kind == guess.kind and not each.listed
            )
    return False


def _with_his_amount(match: Match, mail: Submission, line: Unread) -> Unread:
    """A guess with the amount that its own words have, if it took one from elsewhere."""
    if not isinstance(line.problem, Guessed | UnsureReading) or len(line.proposed) != 1:
        return line
    said, guess = wording_of(match, mail.seat, line.typed), line.proposed[0]
    guessed = line_of(match, mail.seat, guess)
    if not isinstance(said.amount, int) or not guessed.amount or said.amount in guessed.values:
        return line
    edit = None if said.goes_by_steps else said.edit(guessed, expected=True)
    found = read_words(match, mail.seat, [edit.line]).understood if edit else ()
    commands = tuple(item.command for item in found)
    return replace(line, proposed=commands) if [e.kind for e in commands] == [guess.kind] else line


def _without_orders_given_back(match: Match, mail: Submission, reading: Reading) -> Reading:
    """No order is proposed beside its own cancellation."""
    plan = dict(enumerate(match.plan(mail.seat), 1))
    commands = [item.command for item in reading.understood]
    commands += [each for line in reading.unread for each in line.proposed]
    gone = [plan.get(each.number) for each in commands if isinstance(each, Cancel)]
    lines = []
    for line in reading.unread:
        kept = tuple(each for each in line.proposed if each not in gone)
        if kept == line.proposed or line.prose:
            lines.append(line)
        elif kept and (said := sentence_around(match, mail, line.typed)).has("CANCEL"):
            lines.append(replace(line, proposed=kept, typed=said.typed, problem=MaybeCancel()))
        elif kept:
            lines.append(replace(line, proposed=kept))
    return replace(reading, unread=tuple(lines))
