"""Finds the mail of ours that a reply answers, to tell its words from the writer's."""

from pbem.games.contract import Seat
from pbem.mail.reading import Letter, read_against
from pbem.referee.keys import key_reference
from pbem.referee.match import Match
from pbem.referee.stored.reply_context import KEY
from pbem.store import outbox


def against_sent_mail(match: Match, seat: Seat, letter: Letter) -> Letter:
    """The letter, read against the mail that it answers if that is ours and is still kept."""
    key = _answered_key(letter, match.server.domain)
    raw = key and outbox.sent_with_key(match.session, match.name, seat, key)
    return read_against(letter, raw) if raw else letter


def _answered_key(letter: Letter, domain: str) -> str | None:
    """The key of its parent. One further up the thread is not of the mail that it quotes."""
    if letter.parents and (key := KEY.search(letter.parents[0])):
        return key[0].lower()
    # The provider rewrote the parent's Message-ID, and left its References.
    key = KEY.search("".join(letter.parents[1:2]))
    return key[0] if key and letter.parents[1] == key_reference(key[0], domain) else None
