"""Finds the yes in a reply that agrees in its own words: "por mí no hay problema"."""

from dataclasses import replace

from pbem.games.contract import Command, Order, Override
from pbem.orders.commands import Confirm, No, YesOrNo
from pbem.orders.gist import Gist
from pbem.orders.problems import Guessed, Incomplete, Irreversible, NotUnderstood
from pbem.orders.reading import Reading, Understood, Unread
from pbem.referee.command_kinds import is_secret
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, line_of, wording_of
from pbem.referee.read.repeats import completes
from pbem.referee.stored.reply_context import AddCommands
from pbem.referee.submission import Submission

_LONGEST = 400


def with_assent(match: Match, mail: Submission, question: AddCommands, reading: Reading) -> Reading:
    """Take such words for a yes to an offer, a rival's wish or a ruling, or propose that."""
    asked, said = question.yes[0], "\n".join(line.text for line in mail.lines).strip()
    commands = [item.command for item in reading.understood]
    answers = {asked.kind, *(each.kind for each in question.no)}
    if len(said) > _LONGEST or any(each == No() or each.kind in answers for each in commands):
        return reading
    answered = any(isinstance(each, YesOrNo) for each in commands)
    if isinstance(asked, Order) and asked.takes_prose:
        return reading if answered else _with_report_retold(match, mail, asked, reading, said)
    if not isinstance(asked, Order | Override) or any(line.prose for line in reading.unread):
        return reading
    if any(e.kind == asked.kind and e != asked for line in reading.unread for e in line.proposed):
        return reading
    kinds = ("AGREEING", "GRANTING") if question.why == "ruling" else ("AGREEING",)
    sentences = (wording_of(match, mail.seat, e) for e in gist_of(match, mail.seat, said).sentences)
    words = next((each for each in sentences if each.agrees_by(*kinds)), None)
    if words is None:
        return reading
    line = line_of(match, mail.seat, asked)
    same = {each.value for each in words.mentions} <= {each.value for each in line.mentions}
    if not (same or is_secret(asked)):
        return reading
    plain = same and not words.has("BUT", "IF")
    rest, rows = _without_guesses(reading, words.typed), tuple(range(len(mail.lines)))
    if answered:
        return rest if plain else reading
    # A deal is closed only by a mail that says nothing else.
    if plain and not is_secret(asked):
        item = Understood(command=Confirm(), rows=rows, typed=words.typed)
        return replace(rest, understood=(item, *rest.understood))
    offer = Unread(rows=rows, typed=words.typed, problem=Irreversible(), proposed=(*question.yes,))
    return replace(rest, unread=(offer, *rest.unread))


def with_deal_settled(
    match: Match, mail: Submission, offer: AddCommands, reading: Reading, gist: Gist
) -> Reading | None:
    """He takes or leaves an offer in his own words, and sets no terms: "ni de coña"."""
    kinds = {each.kind for each in (*offer.yes, *offer.no)}
    parts: list[Understood | Unread] = [*reading.understood, *reading.unread]
    if any(e.command.kind in kinds for e in reading.understood) or any(e.prose for e in parts):
        return None
    if gist.accepts == gist.declines:
        return None
    answer = Confirm() if gist.accepts else No()
    sentences = (gist_of(match, mail.seat, each) for each in gist.sentences)
    words = next((e.typed for e in sentences if e.accepts or e.declines), gist.typed)
    if gist.accepts and gist_of(match, mail.seat, words).follows_a_request("ACCEPTING"):
        return None
    item = Understood(command=answer, rows=tuple(range(len(mail.lines))), typed=words)
    others = (each for each in reading.understood if not isinstance(each.command, YesOrNo))
    return replace(_without_guesses(reading, words), understood=(item, *others))


def _with_report_retold(
    match: Match, mail: Submission, asked: Command, reading: Reading, said: str
) -> Reading:
    """Confirm a report that he vouches for or tells again, if nothing in his mail is against it."""
    gist = gist_of(match, mail.seat, said)
    apart = [each for each in reading.unread if _is_another_order(match, mail, asked, each)]
    about = [each for each in reading.unread if each not in apart]
    if gist.is_hedged or about[1:]:
        return reading
    vouches = gist.has("VOUCHING")
    line = next(iter(about), Unread(rows=(0,), typed=said, problem=NotUnderstood()))
    tells_it = len(line.proposed) == 1 and completes(asked, line)
    fits = tells_it or completes(asked, replace(line, problem=Incomplete()))
    misread = isinstance(line.problem, Guessed) and asked.kind not in {
        each.kind for each in line.readings
    }
    silent = (misread or not line.readings) and not gist.has("NUMBER")
    if not ((tells_it and line.problem == Irreversible()) or (vouches and (fits or silent))):
        return reading
    if (
        not tells_it
        and silent
        and not any(gist_of(match, mail.seat, e).closes_with("VOUCHING") for e in gist.clauses)
    ):
        # "It is true that he cheated" vouches for something else.
        offer = replace(line, problem=Irreversible(), proposed=(asked,))
        return replace(reading, unread=(offer, *apart), chat=())
    item = Understood(command=Confirm(), rows=line.rows, typed=line.typed, prose=line.prose)
    chat = tuple(e for e in reading.chat if not gist_of(match, mail.seat, e).has("VOUCHING"))
    return Reading(understood=(item, *reading.understood), unread=tuple(apart), chat=chat)


def _is_another_order(match: Match, mail: Submission, asked: Command, line: Unread) -> bool:
    kinds = {each.kind for each in line.readings}
    vouches = gist_of(match, mail.seat, line.typed).has("VOUCHING")
    return bool(kinds) and asked.kind not in kinds and not (vouches or line.prose)


def _without_guesses(reading: Reading, words: str) -> Reading:
    """A reading without the words that agree, and with no guess at an order in the others."""
    unread = [line for line in reading.unread if line.typed not in words]
    guesses = [line for line in unread if isinstance(line.problem, Guessed | NotUnderstood)]
    chat = (*reading.chat, *(line.typed for line in guesses))
    return replace(
        reading,
        unread=tuple(line for line in unread if line not in guesses),
        chat=tuple(each for each in chat if each not in words),
    )
