"""Works out which seat a mail claims, and whether it proves it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from sqlmodel import Session

from pbem.games.contract import MASTER, Seat
from pbem.mail.addresses import domains_of, mailbox_of, split_tag
from pbem.mail.reading import Letter
from pbem.referee import allowances
from pbem.referee.keys import context_of
from pbem.referee.match import Match
from pbem.referee.server_settings import ServerSettings
from pbem.referee.stored.reply_context import KEY, TURNS_VALID, ReplyContext
from pbem.store import matches, outbox
from pbem.store.tables import AddressRow, KeyRow, MatchRow

Proof = Literal["key", "host", "none"]

_TAG = re.compile(r"\[([^\[\]]{1,40})\]")
_MOST_KEYS = 12


@dataclass(frozen=True, kw_only=True)
class SeatClaim:
    match: str
    seat: Seat
    # A key of that seat which the mail carries.
    key: KeyRow | None = None
    # It carries another seat's key instead.
    borrowed: bool = False
    # The sender's matches, when nothing says which one he means.
    choices: tuple[str, ...] = ()

    @property
    def token(self) -> str | None:
        return self.key.key if self.key else None

    @property
    def reply_context(self) -> ReplyContext | None:
        return context_of(self.key) if self.key else None


def keys_in(session: Session, letter: Letter) -> list[KeyRow]:
    """The keys of ours that a mail carries, starting with that of the mail which it answers."""
    rows = (session.get(KeyRow, key) for key in tokens_in(letter))
    return [row for row in rows if row]


def tokens_in(letter: Letter) -> list[str]:
    """All that has the form of a key, in that same order."""
    places = (*letter.parents[:1], *letter.recipients, *letter.delivered_to, letter.subject)
    found = KEY.findall(" ".join((*places, *letter.parents[1:])).lower())
    return list(dict.fromkeys(found))[:_MOST_KEYS]


def answers_a_lost_mail(session: Session, claim: SeatClaim, letter: Letter) -> bool:
    """Whether a mail answers one that has a key like ours, and that we have no trace of."""
    tokens = tokens_in(letter)[:1]
    if tokens in ([], [claim.token]):
        return False
    return not (session.get(KeyRow, tokens[0]) or outbox.latest_with_key(session, tokens))


def tags_in(letter: Letter) -> list[str]:
    return [tag.strip() for tag in _TAG.findall(letter.subject)]


def with_known_sender(session: Session, letter: Letter) -> Letter:
    """The letter, with its sender spelt as the seat that has his mailbox spells it."""
    rows = [
        row
        for domain in domains_of(letter.sender)
        for row in matches.seats_at(session, domain)
        if mailbox_of(row.address) == mailbox_of(letter.sender)
    ]
    if not rows:
        return letter
    # One mailbox may hold several seats, each under a spelling of its own.
    keyed = [(key.match, key.seat) for key in keys_in(session, letter)[:1]]
    tags = tags_in(letter)
    best = max(
        rows,
        key=lambda row: (
            (row.match, row.seat) in keyed,
            row.match in tags,
            row.address == letter.sender,
        ),
    )
    return replace(letter, sender=best.address)


def claim_of(session: Session, letter: Letter) -> SeatClaim | None:
    seats = matches.seats_of(session, letter.sender)
    keys = keys_in(session, letter)
    own = {(row.match, row.seat) for row in seats}
    for key in keys:
        claim = SeatClaim(match=key.match, seat=key.seat, key=key)
        if (key.match, key.seat) in own or (key is keys[0] and _is_one_use(claim)):
            return claim
    if not keys:
        return _without_key(session, letter, seats)
    # A player with another's key is asked himself, since the question quotes what he wrote.
    if here := [row for row in seats if row.match == keys[0].match]:
        return SeatClaim(match=keys[0].match, seat=_seat_among(here), borrowed=True)
    return SeatClaim(match=keys[0].match, seat=keys[0].seat, key=keys[0])


def _is_one_use(claim: SeatClaim) -> bool:
    return claim.reply_context is not None and claim.reply_context.one_use


def _without_key(session: Session, letter: Letter, seats: Sequence[AddressRow]) -> SeatClaim | None:
    names = sorted({row.match for row in seats})
    tags = {tag.casefold() for tag in tags_in(letter)}
    tagged = [name for name in names if name.casefold() in tags]
    if not tagged and any(session.get(MatchRow, tag) for tag in tags_in(letter)):
        # It is for a match in which he has no seat, and must not count in another.
        return None
    names = tagged or names
    if len(names) > 1:
        names = [name for name in names if not session.get_one(MatchRow, name).over] or names
    if not names:
        return None
    seat = _seat_among([row for row in seats if row.match == names[0]])
    return SeatClaim(match=names[0], seat=seat, choices=tuple(names) if len(names) > 1 else ())


def seat_in(session: Session, address: str, match: str) -> Seat | None:
    rows = [row for row in matches.seats_of(session, address) if row.match == match]
    return _seat_among(rows) if rows else None


def _seat_among(rows: Sequence[AddressRow]) -> Seat:
    """The seat that an address writes as: the player's, if it is also the master's."""
    return next((row.seat for row in rows if row.seat != MASTER), MASTER)


def proof_of(match: Match, claim: SeatClaim, letter: Letter) -> Proof:
    """What shows that a mail is its seat's: one of his keys, our mail host's word, or nothing."""
    seat_state, context = match.seat(claim.seat), claim.reply_context
    current = context is not None and context.generation == seat_state.generation
    if context and context.one_use and (current or letter.sender in seat_state.addresses):
        return "key"
    if letter.verdict == "fail" or letter.sender not in seat_state.addresses:
        return "none"
    if context and current and context.turn >= match.stage.turn - TURNS_VALID:
        return "key"
    vouched = is_vouched_for(match.server, letter) and not (claim.borrowed or claim.choices)
    return "host" if vouched and claim.seat != MASTER else "none"


def is_vouched_for(server: ServerSettings, letter: Letter) -> bool:
    """Whether our mail host says that a mail is its sender's, and he meant it for us."""
    addressed = any(server.address in (to, split_tag(to)[0]) for to in letter.recipients)
    return letter.verdict == "pass" and addressed


def may_refuse(match: Match, seat: Seat, proof: Proof, arrived: datetime) -> bool:
    """Whether to answer a mail that was not read. An unproven one spends none of the seat's own."""
    if match.seat(seat).gone:
        return False
    if proof == "none":
        return allowances.spend(match, seat, "confirmation") >= 0
    return allowances.spend(match, seat, "empty", arrived) >= 0
