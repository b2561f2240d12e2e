"""Stores the key of each outgoing mail, with what a reply that carries it is answering."""

from collections.abc import Sequence

from pbem.games.values import replace
from pbem.referee.facts.receipt import Receipt
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.stored.reply_context import KEY, DidYouWrite, OpenQuestion, ReplyContext, new_key
from pbem.store import matches
from pbem.store.tables import KeyRow


def issue_key(match: Match, outgoing: OutgoingMail) -> str:
    seat_state, key = match.seat(outgoing.seat), new_key()
    question = outgoing.question
    repeated = outgoing.mail.repeated if isinstance(outgoing.mail, Receipt) else None
    asked_in = repeated.key if repeated and question else None
    context = ReplyContext(
        generation=seat_state.generation,
        turn=match.stage.turn,
        epoch=match.referee.epoch,
        between_turns=match.stage.between_turns,
        question=None if asked_in else question,
        asked_in=asked_in,
        reminds=repeated is not None and repeated.in_passing,
        thread=outgoing.thread,
        listing=outgoing.listing,
        earlier=outgoing.earlier,
        left_over=outgoing.left_over,
        sent=match.now,
        one_use=isinstance(question, DidYouWrite) and not asked_in,
    )
    if question:
        seat_state.note_question(asked_in or key)
    row = KeyRow(key=key, match=match.name, seat=outgoing.seat, ticket=context.model_dump_json())
    match.session.add(row)
    return key


def key_reference(key: str, domain: str) -> str:
    """The last of a mail's References, which a reply keeps even if the Message-ID was rewritten.

    It is not the Message-ID itself, since a mail that refers to itself breaks some threading.
    """
    return f"<{key}.ref@{domain}>"


def is_key_reference(message_id: str) -> bool:
    return ".ref@" in message_id and bool(KEY.search(message_id))


def context_of(row: KeyRow) -> ReplyContext:
    return ReplyContext.model_validate_json(row.ticket)


def context_under(match: Match, key: str | None) -> ReplyContext | None:
    row = match.session.get(KeyRow, key) if key else None
    return context_of(row) if row else None


def contexts_under(match: Match, keys: Sequence[str]) -> dict[str, ReplyContext]:
    rows = matches.keys_among(match.session, keys) if keys else ()
    return {row.key: context_of(row) for row in rows}


def change_question(match: Match, key: str | None, question: OpenQuestion) -> None:
    _change(match, key, question=question)


def close_question(match: Match, key: str | None) -> None:
    """Take its question from a key, so that it is answered only once."""
    _change(match, key, question=None)


def spend_one_use(match: Match, key: str | None) -> None:
    """Make a key that worked from any address an ordinary one."""
    _change(match, key, one_use=False)


def _change(match: Match, key: str | None, **changes: object) -> None:
    if key and (row := match.session.get(KeyRow, key)):
        row.ticket = replace(context_of(row), **changes).model_dump_json()
