"""A mail that waits for the end of the transaction to be written."""

from dataclasses import dataclass

from pbem.games.contract import Seat
from pbem.mail.compose import Part
from pbem.referee.facts import mails
from pbem.referee.facts.receipt import Receipt
from pbem.referee.stored.reply_context import OpenQuestion, Thread

_TAKE_NEWS = (
    Receipt,
    mails.DailySummary,
    mails.Digest,
    mails.Invitation,
    mails.MasterWelcome,
    mails.Preview,
    mails.Update,
)


@dataclass(frozen=True)
class OutgoingMail:
    seat: Seat
    # Worded by the macro of its class's name, with its subject in `NAME_subject`.
    mail: object
    # One of the seat's addresses, when it is not the first.
    address: str = ""
    # The Message-IDs of the mail that it answers, and of those before; None if it answers none.
    parents: tuple[str, ...] | None = None
    question: OpenQuestion | None = None
    thread: Thread | None = None
    # The reader's orders as this mail numbers them.
    listing: tuple[str, ...] = ()
    # His orders before the mail that this one answers, if that mail changed them.
    earlier: tuple[str, ...] | None = None
    # The words of his mail that a receipt did not take for orders.
    left_over: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ()
    # Whose words these are: a seat, "" for an anonymous one, or None for the referee's own.
    author: Seat | None = None
    # A deputy reads it as the master, with the public view.
    as_master: bool = False
    # A past state to show in place of the current one.
    state: object = None
    report: int | None = None
    # What names its thread within the match, if that is not the turn's.
    root: str = ""
    # What gives it its subject, if that is its thread's and not its own.
    titled_by: object = None
    # It may use the part of the sending quota that is kept for reports.
    essential: bool = False

    @property
    def takes_news(self) -> bool:
        """Whether the reader's other news can join this mail."""
        return self.state is None and isinstance(self.mail, _TAKE_NEWS)
