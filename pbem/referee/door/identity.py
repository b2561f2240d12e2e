"""Works out which seat a mail claims, and whether it proves it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlmodel import Session

from pbem.games.contract import MASTER, Seat
from pbem.mail.addresses import split_tag
from pbem.mail.reading import Letter
from pbem.referee.documents.tickets import KEY, TURNS_VALID, Ticket
from pbem.referee.match import Match
from pbem.store import matches
from pbem.store.tables import AddressRow, KeyRow, MatchRow

Proof = Literal["key", "host", "none"]

_TAG = re.compile(r"\[([^\[\]]{1,40})\]")
_MOST_KEYS = 12


@dataclass(frozen=True, kw_only=True)
class Claim:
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
    def ticket(self) -> Ticket | None:
        return Ticket.model_validate_json(self.key.ticket) if self.key else None


def keys_in(session: Session, letter: Letter) -> list[KeyRow]:
    """The keys of ours that a mail carries, starting with that of the mail which it answers."""
    places = (*letter.parents[:1], *letter.recipients, *letter.delivered_to, letter.subject)
    found = KEY.findall(" ".join((*places, *letter.parents[1:])).lower())
    rows = (session.get(KeyRow, key) for key in list(dict.fromkeys(found))[:_MOST_KEYS])
    return [row for row in rows if row]


def tags_in(letter: Letter) -> list[str]:
    return [tag.strip() for tag in _TAG.findall(letter.subject)]


def claim_of(session: Session, letter: Letter) -> Claim | None:
    seats = matches.seats_of(session, letter.sender)
    keys = keys_in(session, letter)
    own = {(row.match, row.seat) for row in seats}
    for key in keys:
        claim = Claim(match=key.match, seat=key.seat, key=key)
        if (key.match, key.seat) in own or (key is keys[0] and _is_one_use(claim)):
            return claim
    if not keys:
        return _without_key(session, letter, seats)
    # A player with another's key is asked himself, since the question quotes what he wrote.
    if here := [row for row in seats if row.match == keys[0].match]:
        return Claim(match=keys[0].match, seat=_seat_among(here), borrowed=True)
    return Claim(match=keys[0].match, seat=keys[0].seat, key=keys[0])


def _is_one_use(claim: Claim) -> bool:
    return claim.ticket is not None and claim.ticket.one_use


def _without_key(session: Session, letter: Letter, seats: Sequence[AddressRow]) -> Claim | None:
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
    return Claim(match=names[0], seat=seat, choices=tuple(names) if len(names) > 1 else ())


def seat_in(session: Session, address: str, match: str) -> Seat | None:
    rows = [row for row in matches.seats_of(session, address) if row.match == match]
    return _seat_among(rows) if rows else None


def _seat_among(rows: Sequence[AddressRow]) -> Seat:
    """A master who also plays writes as the player, unless a key says otherwise."""
    return next((row.seat for row in rows if row.seat != MASTER), MASTER)


def proof_of(match: Match, claim: Claim, letter: Letter) -> Proof:
    chair, ticket = match.chair(claim.seat), claim.ticket
    current = ticket is not None and ticket.generation == chair.generation
    if ticket and ticket.one_use and (current or letter.sender in chair.addresses):
        return "key"
    if letter.verdict == "fail" or letter.sender not in chair.addresses:
        return "none"
    if ticket and current and ticket.turn >= match.stage.turn - TURNS_VALID:
        return "key"
    own = match.house.address
    addressed = any(own in (to, split_tag(to)[0]) for to in letter.recipients)
    vouched = letter.verdict == "pass" and addressed and not (claim.borrowed or claim.choices)
    return "host" if vouched and claim.seat != MASTER else "none"
