"""Decides the fate of one stored mail, by an ordered table of checks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from sqlmodel import Session

from pbem.mail.addresses import split_tag
from pbem.mail.reading import Letter, read_letter
from pbem.orders.commands import Confirm, Yes
from pbem.orders.words import fold
from pbem.referee.commands import submissions
from pbem.referee.commands.replies import use_up
from pbem.referee.commands.understanding import only_answers, read, understand
from pbem.referee.dispatch.conclusion import conclude
from pbem.referee.documents.tickets import DidYouWrite, Ticket
from pbem.referee.door import holding, identity, trouble
from pbem.referee.door.identity import Claim, Proof
from pbem.referee.facts.mails import OverLimit
from pbem.referee.hearing import hear
from pbem.referee.house import House
from pbem.referee.match import Match
from pbem.referee.outgoing import Outgoing
from pbem.store import inbox
from pbem.store.tables import Fate, InboxRow


@dataclass
class Case:
    """A mail, and what has been found out about it so far."""

    session: Session
    house: House
    row: InboxRow
    letter: Letter
    now: datetime
    # It was set aside, and its writer may have sent other orders since.
    retried: bool

    @cached_property
    def claimed(self) -> Claim | None:
        # Here and below, the mail's row waits to be written once, with its fate.
        with self.session.no_autoflush:
            return identity.claim_of(self.session, self.letter)

    @cached_property
    def match(self) -> Match:
        assert self.claimed
        with self.session.no_autoflush:
            return Match.load(self.session, self.house, self.claimed.match, self.now)

    @cached_property
    def claim(self) -> Claim:
        assert self.claimed
        seat = holding.seat_meant(self.match, self.claimed, self.letter)
        self.row.match, self.row.seat = self.match.name, seat
        return replace(self.claimed, seat=seat)

    @cached_property
    def proof(self) -> Proof:
        match, claim, letter = self.match, self.claim, self.letter
        proof = identity.proof_of(match, claim, letter)
        if (
            proof == "key"
            and claim.ticket
            and letter.sender not in match.chair(claim.seat).addresses
        ):
            # From a strange address, a question's key answers that question and does no more.
            mail = submissions.from_letter(match, claim.seat, letter, self.now, claim.ticket)
            return proof if only_answers(understand(match, mail)[1]) else "none"
        return proof

    def answer(self, mail: object) -> None:
        parents = (self.letter.message_id,) if self.letter.message_id else ()
        self.match.send(Outgoing(self.claim.seat, mail, parents=parents))


def second_copy(case: Case) -> Fate | None:
    """A copy of a mail that was already seen."""
    if inbox.has_copy(case.session, case.row, case.letter.fingerprint):
        return Fate.IGNORED
    case.row.fingerprint = case.letter.fingerprint
    return None


def automatic(case: Case) -> Fate | None:
    """A bounce, an automatic reply or the server's own mail."""
    letter = case.letter
    if letter.kind == "bounce" and letter.permanent:
        for key in identity.keys_in(case.session, letter)[:1]:
            match = Match.load(case.session, case.house, key.match, case.now)
            # A mail to a seat's former holder says nothing about the present one's address.
            if (
                Ticket.model_validate_json(key.ticket).generation
                == match.chair(key.seat).generation
            ):
                trouble.note_bounce(match, key.seat)
    own = case.house.address in (letter.sender, split_tag(letter.sender)[0])
    return Fate.IGNORED if letter.kind != "letter" or own else None


def stranger(case: Case) -> Fate | None:
    """From nobody who has a seat."""
    chair = case.match.chair(case.claimed.seat) if case.claimed else None
    if chair and not chair.gone and (case.letter.sender in chair.addresses or case.proof == "key"):
        return None
    match = holding.match_of_stranger(case.session, case.house, case.letter, case.now)
    case.row.match = match.name if match else None
    if match and holding.pass_on_request(match, case.letter):
        conclude(match)
        return Fate.STRANGER
    # With a live key it may be a player on another of his addresses, so the seat is asked.
    ticket = case.claimed and case.claimed.ticket
    live = ticket and chair and not chair.gone and ticket.generation == chair.generation
    return None if live else Fate.STRANGER


def too_large(case: Case) -> Fate | None:
    """Over a limit of size."""
    which = "size" if case.row.oversize else case.letter.exceeded
    if which is None:
        return None
    if trouble.may_refuse(case.match, case.claim.seat, case.proof, case.row.arrived):
        case.answer(OverLimit(which, case.house.limits))
    conclude(case.match)
    return Fate.IGNORED


def unproven(case: Case) -> Fate | None:
    """It claims a seat and does not prove it."""
    if case.proof != "none":
        return None
    holding.hold(case.match, case.claim, case.row, case.letter)
    conclude(case.match)
    return Fate.HELD


def too_many(case: Case) -> Fate | None:
    """Over the seat's mails for an hour."""
    limits = case.house.limits
    used = case.match.chair(case.claim.seat).spend("mail", case.row.arrived, timedelta(hours=1))
    if used <= limits.mails_per_hour:
        return None
    if used == limits.mails_per_hour + 1:
        case.answer(OverLimit("rate", limits))
    conclude(case.match)
    return Fate.ASIDE


def names_a_match(case: Case) -> Fate | None:
    """It says which match a held mail was for."""
    question = case.claim.ticket and case.claim.ticket.question
    if not isinstance(question, DidYouWrite) or not question.matches or case.proof != "key":
        return None
    words = {word.strip(".,;:!¡[]«»\"'") for word in fold(case.letter.text).split()}
    named = [name for name in question.matches if fold(name) in words]
    held = case.session.get(InboxRow, question.mail)
    if held is None or held.fate != Fate.HELD:
        return None
    seat = identity.seat_in(case.session, held.sender, named[0]) if len(named) == 1 else None
    if seat is None:
        said = read(case.match, case.claim.seat, case.letter.lines).understood
        if not any(isinstance(item.command, Yes | Confirm) for item in said):
            return None
        # A bare yes says that it is his, but not where it goes.
        claim = replace(case.claim, key=None, choices=question.matches)
        holding.hold(case.match, claim, held, read_letter(held.raw, case.house.limits.reading))
        conclude(case.match)
        return Fate.HANDLED
    use_up(case.match, case.claim.token, question=None, one_use=False)
    case.match.chair(case.claim.seat).held = None
    conclude(case.match)
    match = Match.load(case.session, case.house, named[0], case.now)
    if mail := submissions.from_held(match, seat, question):
        hear(match, mail)
    return Fate.HANDLED


def from_a_seat(case: Case) -> Fate:
    """Heard."""
    match, claim, arrived = case.match, case.claim, case.row.arrived
    ticket = claim.ticket or submissions.unkeyed(match, claim.seat, arrived)
    key = claim.token
    if case.proof == "host":
        # An outdated key still says what the mail answers, but settles no question.
        ticket, key = ticket.model_copy(update={"question": None}), None
    elif ticket.one_use:
        use_up(match, key, one_use=False)
    mail = submissions.from_letter(match, claim.seat, case.letter, arrived, ticket)
    hear(match, replace(mail, key=key, keyed=case.proof == "key", confirmed=case.retried))
    return Fate.HANDLED


# The whole policy. The first check that gives a fate settles the mail, and its docstring is the
# reason that the operator sees.
CHECKS: tuple[Callable[[Case], Fate | None], ...] = (
    second_copy,
    automatic,
    stranger,
    too_large,
    unproven,
    too_many,
    names_a_match,
    from_a_seat,
)


def handle(session: Session, house: House, row: InboxRow, now: datetime) -> None:
    letter = read_letter(row.raw, house.limits.reading, "" if row.direct else house.trusted_host)
    case = Case(session, house, row, letter, now, retried=row.seat is not None)
    for check in CHECKS:
        if fate := check(case):
            row.fate, row.sender, row.note = fate, letter.sender, check.__doc__ or ""
            return
