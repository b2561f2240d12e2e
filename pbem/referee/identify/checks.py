"""The checks that decide whether a stored mail is read, and as which seat's."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial

from sqlmodel import Session

from pbem.mail.addresses import split_tag
from pbem.mail.reading import Letter, read_letter
from pbem.orders.commands import Confirm, Yes
from pbem.orders.words import fold
from pbem.referee import allowances, submission
from pbem.referee.bounces import handle_bounce
from pbem.referee.club.desk import Desk
from pbem.referee.commit.transaction import commit
from pbem.referee.facts.mails import OverLimit
from pbem.referee.identify import club_mail, confirmation, join_requests, sender
from pbem.referee.identify.sender import Proof, SeatClaim
from pbem.referee.keys import close_question, spend_one_use
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.read.mail_text import only_answers, read, read_mail
from pbem.referee.server_settings import ServerSettings
from pbem.referee.stored.reply_context import DidYouWrite
from pbem.store import inbox
from pbem.store.tables import Fate, InboxRow


@dataclass
class IncomingMail:
    """A mail, and what has been found out about it so far."""

    session: Session
    server: ServerSettings
    row: InboxRow
    letter: Letter
    now: datetime
    # It was set aside, and its writer may have sent other orders since.
    retried: bool

    @cached_property
    def claimed(self) -> SeatClaim | None:
        # Here and below, the mail's row waits to be written once, with its fate.
        with self.session.no_autoflush:
            return sender.claim_of(self.session, self.letter)

    @cached_property
    def match(self) -> Match:
        assert self.claimed
        with self.session.no_autoflush:
            return Match.load(self.session, self.server, self.claimed.match, self.now)

    @cached_property
    def claim(self) -> SeatClaim:
        assert self.claimed
        seat = confirmation.seat_meant(self.match, self.claimed, self.letter)
        self.row.match, self.row.seat = self.match.name, seat
        return replace(self.claimed, seat=seat)

    @cached_property
    def proof(self) -> Proof:
        match, claim, letter = self.match, self.claim, self.letter
        proof = sender.proof_of(match, claim, letter)
        if (
            proof == "key"
            and claim.reply_context
            and letter.sender not in match.seat(claim.seat).addresses
        ):
            # From a strange address, a question's key answers that question and does no more.
            mail = submission.from_letter(match, claim.seat, letter, self.now, claim.reply_context)
            return proof if only_answers(read_mail(match, mail)[1]) else "none"
        return proof

    def reply(self, mail: object) -> None:
        parents = (self.letter.message_id,) if self.letter.message_id else ()
        self.match.send(OutgoingMail(self.claim.seat, mail, parents=parents))


@dataclass(frozen=True)
class Accepted:
    """The mail is a seat's, and goes on to be read."""

    match: Match
    mail: submission.Submission


def second_copy(incoming: IncomingMail) -> Fate | None:
    """A copy of a mail that was already seen."""
    if inbox.has_copy(incoming.session, incoming.row, incoming.letter.fingerprint):
        return Fate.IGNORED
    incoming.row.fingerprint = incoming.letter.fingerprint
    return None


def automatic(incoming: IncomingMail) -> Fate | None:
    """A bounce, an automatic reply or the server's own mail."""
    letter = incoming.letter
    if letter.kind == "bounce" and letter.permanent:
        handle_bounce(incoming.session, incoming.server, incoming.row.raw, incoming.now)
    own = incoming.server.address in (letter.sender, split_tag(letter.sender)[0])
    return Fate.IGNORED if letter.kind != "letter" or own else None


def for_the_club(incoming: IncomingMail) -> Fate | None:
    """For the club and no match: it asks for a match or for his list, or answers about one."""
    letter, claimed = incoming.letter, incoming.claimed
    if incoming.row.oversize or letter.exceeded:
        return None
    read_as_seat = None
    if claimed and letter.sender in (seat_state := incoming.match.seat(claimed.seat)).addresses:
        if not seat_state.gone and incoming.proof == "key":
            return None
        read_as_seat = partial(read, incoming.match, claimed.seat, letter.lines)
    desk = Desk(incoming.session, incoming.server, incoming.now)
    return club_mail.handle(desk, letter, read_as_seat)


def stranger(incoming: IncomingMail) -> Fate | None:
    """From nobody who has a seat."""
    seat_state = incoming.match.seat(incoming.claimed.seat) if incoming.claimed else None
    if (
        seat_state
        and not seat_state.gone
        and (incoming.letter.sender in seat_state.addresses or incoming.proof == "key")
    ):
        return None
    match = join_requests.match_of_stranger(
        incoming.session, incoming.server, incoming.letter, incoming.now
    )
    incoming.row.match = match.name if match else None
    if match and join_requests.pass_on_request(match, incoming.letter):
        commit(match)
        return Fate.STRANGER
    # With a live key it may be a player on another of his addresses, so the seat is asked.
    context = incoming.claimed and incoming.claimed.reply_context
    live = (
        context
        and seat_state
        and not seat_state.gone
        and context.generation == seat_state.generation
    )
    return None if live else Fate.STRANGER


def too_large(incoming: IncomingMail) -> Fate | None:
    """Over a limit of size."""
    which = "size" if incoming.row.oversize else incoming.letter.exceeded
    if which is None:
        return None
    if sender.may_refuse(incoming.match, incoming.claim.seat, incoming.proof, incoming.row.arrived):
        incoming.reply(OverLimit(which, incoming.server.limits))
    commit(incoming.match)
    return Fate.IGNORED


def unproven(incoming: IncomingMail) -> Fate | None:
    """It claims a seat and does not prove it."""
    if incoming.proof != "none":
        return None
    confirmation.hold(incoming.match, incoming.claim, incoming.row, incoming.letter)
    commit(incoming.match)
    return Fate.HELD


def too_many(incoming: IncomingMail) -> Fate | None:
    """Over the seat's mails for an hour."""
    limits = incoming.server.limits
    match, seat, arrived = incoming.match, incoming.claim.seat, incoming.row.arrived
    left = allowances.spend(match, seat, "mail", arrived)
    if left >= 0:
        return None
    if left == -1:
        incoming.reply(OverLimit("rate", limits))
    commit(incoming.match)
    return Fate.ASIDE


def names_a_match(incoming: IncomingMail) -> Accepted | Fate | None:
    """It says which match a held mail was for."""
    question = incoming.claim.reply_context and incoming.claim.reply_context.question
    if not isinstance(question, DidYouWrite) or not question.matches or incoming.proof != "key":
        return None
    words = {word.strip(".,;:!¡[]«»\"'") for word in fold(incoming.letter.text).split()}
    named = [name for name in question.matches if fold(name) in words]
    held = incoming.session.get(InboxRow, question.mail)
    if held is None or held.fate != Fate.HELD:
        return None
    seat = sender.seat_in(incoming.session, held.sender, named[0]) if len(named) == 1 else None
    if seat is None:
        said = read(incoming.match, incoming.claim.seat, incoming.letter.lines).understood
        if not any(isinstance(item.command, Yes | Confirm) for item in said):
            return None
        # A bare yes says that it is his, but not where it goes.
        claim = replace(incoming.claim, key=None, choices=question.matches)
        confirmation.hold(
            incoming.match, claim, held, read_letter(held.raw, incoming.server.limits.reading)
        )
        commit(incoming.match)
        return Fate.HANDLED
    close_question(incoming.match, incoming.claim.token)
    spend_one_use(incoming.match, incoming.claim.token)
    incoming.match.seat(incoming.claim.seat).forget_held_mail()
    commit(incoming.match)
    match = Match.load(incoming.session, incoming.server, named[0], incoming.now)
    mail = submission.from_held(match, seat, question)
    return Accepted(match, mail) if mail else Fate.HANDLED


def from_a_seat(incoming: IncomingMail) -> Accepted:
    """Read as its seat's mail."""
    match, claim, arrived = incoming.match, incoming.claim, incoming.row.arrived
    context = claim.reply_context or submission.context_on_arrival(match, claim.seat, arrived)
    key = claim.token
    if sender.answers_a_lost_mail(incoming.session, claim, incoming.letter):
        # An earlier key in its thread proves it, but it answers none of what that mail said.
        lost = {"question": None, "listing": (), "thread": None}
        context, key = context.model_copy(update=lost), None
    elif incoming.proof == "host":
        # An outdated key still says what the mail answers, but settles no question.
        context, key = context.model_copy(update={"question": None}), None
    elif context.one_use:
        spend_one_use(match, key)
    mail = submission.from_letter(match, claim.seat, incoming.letter, arrived, context)
    keyed = incoming.proof == "key"
    return Accepted(match, replace(mail, key=key, keyed=keyed, delayed=incoming.retried))


# The whole policy, in order. A check returns None to pass the mail on to the next one. Its
# docstring is the reason that the operator sees beside the mail's fate.
CHECKS: tuple[Callable[[IncomingMail], Accepted | Fate | None], ...] = (
    second_copy,
    automatic,
    for_the_club,
    stranger,
    too_large,
    unproven,
    too_many,
    names_a_match,
    from_a_seat,
)


def identify(incoming: IncomingMail) -> tuple[Accepted | Fate, str]:
    """Return the verdict of the first check that has one, and that check's reason."""
    return next((verdict, check.__doc__ or "") for check in CHECKS if (verdict := check(incoming)))
