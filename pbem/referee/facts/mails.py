"""The kinds of mail that the referee writes. Each has its macro in `templates/layouts/mails/`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pbem.games.contract import Event, Seat
from pbem.games.dice import Roll
from pbem.referee.facts.notices import Notice
from pbem.referee.server_settings import Limits
from pbem.referee.stored.looks import Look
from pbem.referee.stored.relayed_text import RelayedText
from pbem.reports.prose import StoryBody


@dataclass(frozen=True)
class Invitation:
    # The hash of the dice secret.
    commitment: str
    players: Sequence[Seat]
    # He takes over a seat that somebody else played.
    substitute: bool = False


@dataclass(frozen=True)
class MasterWelcome:
    commitment: str
    players: Sequence[Seat]
    plays: bool
    deputy: bool = False


@dataclass(frozen=True)
class Update:
    """A report, or any other news."""

    events: Sequence[Event]
    notices: Sequence[Notice] = ()
    digest: str = ""
    # The player asked for it again.
    copy: bool = False
    # What a bare yes from the master stands for.
    shortcut: object = None
    # It is a copy, and a later report has gone out since.
    outdated: bool = False


@dataclass(frozen=True)
class Meanwhile:
    """News that has waited for a mail, oldest first."""

    events: Sequence[Event]


@dataclass(frozen=True)
class DailySummary:
    """The mail of one who asked for a summary. The day's stories follow it."""

    events: Sequence[Event]
    texts: int


@dataclass(frozen=True)
class OtherSeat:
    """In a mail to a master who plays: what follows is for this seat, or with None the master's."""

    seat: Seat | None


@dataclass(frozen=True)
class Dossier:
    """One player's secrets, for a master who may see them."""

    seat: Seat
    view: object
    events: Sequence[Event] = ()


@dataclass(frozen=True)
class Oversight:
    """What needs the master's eye."""

    missing: Sequence[tuple[Seat, int]]
    absent: Sequence[Seat]
    held: Sequence[Seat]
    late: Sequence[Seat]
    bouncing: Sequence[Seat]
    strangers: Sequence[str]


@dataclass(frozen=True)
class Digest:
    """The master's summary of a stage that has closed."""

    # Both empty unless the stage that closed took sealed orders.
    wrote: Sequence[Seat]
    silent: Sequence[Seat]
    # Those who were awaited and sent only mails that came to nothing, each with how many.
    not_understood: Sequence[tuple[Seat, int]]
    events: Sequence[Event]
    notices: Sequence[Notice]
    dossiers: Sequence[Dossier]
    oversight: Oversight
    shortcut: object = None


@dataclass(frozen=True)
class Preview:
    """A stage under review. A master who plays gets neither dice nor dossiers."""

    until: datetime
    blind: bool
    dice: Sequence[tuple[int, Roll]] = ()
    orders: Sequence[tuple[Seat, Sequence[str]]] = ()
    # The public side of the outcome.
    view: object = None
    events: Sequence[Event] = ()
    dossiers: Sequence[Dossier] = ()
    late: Sequence[Seat] = ()
    shortcut: object = None


@dataclass(frozen=True)
class FinalMail:
    """Reveals the dice secret as a match ends. It is kept small, so that it always arrives."""

    secret: str
    commitment: str
    # The name of the attached record.
    record: str


@dataclass(frozen=True)
class ChronicleMail:
    # The name of the attached zip.
    filename: str
    # It has no room for every file, or for its pictures at their full size.
    abridged: bool


@dataclass(frozen=True)
class Talk:
    """How the reader of a story or message can answer it."""

    # The starts of a message to its author and to the table. Empty where there is none.
    to_author: str
    to_table: str
    # His replies to the table go without his name.
    masked: bool
    # The mail has the table's address in Cc.
    reply_to_all: bool
    # The text is a section of one of the referee's mails, to which a plain reply gives orders.
    enclosed: bool = False


@dataclass(frozen=True)
class Meeting:
    """A battle whose two sides write to each other."""

    turn: int
    pair: tuple[Seat, ...]


@dataclass(frozen=True)
class Relay:
    text: RelayedText
    body: StoryBody
    # The names of its files that are no pictures.
    documents: Sequence[str]
    talk: Talk


@dataclass(frozen=True)
class FilesRefused:
    """Tells a text's author that the SMTP server took it only without its files."""

    names: Sequence[str]


@dataclass(frozen=True)
class ConfirmationRequest:
    sender: str
    subject: str
    arrived: datetime
    lines: Sequence[str]
    files: Sequence[str]
    cut_short: bool
    commands: Sequence[str]
    matches: Sequence[str]
    # No more will be sent today.
    last: bool
    # A yes also adds `sender` to the seat's addresses.
    adds_sender: bool = False


@dataclass(frozen=True)
class ExtraQuestion:
    """A question that did not fit in the receipt, since a mail asks only one."""

    question: object


@dataclass(frozen=True)
class JoinRequest:
    name: str
    address: str
    line: str


@dataclass(frozen=True)
class AddressAdded:
    address: str


@dataclass(frozen=True)
class SeatLost:
    """To an address that no longer holds a seat."""

    match: str
    seat: Seat
    # It has just lost the seat to a person or a bot, or been dropped from its holder's addresses.
    how: Literal["replaced", "bot", "dropped", "earlier"]
    looks: Sequence[Look] = ()


@dataclass(frozen=True)
class Goodbye:
    """The last mail to a player who resigned or was expelled."""

    expelled: bool
    reason: str = ""


@dataclass(frozen=True)
class OverLimit:
    which: Literal["size", "parts", "depth", "text", "format", "sealed", "rate"]
    limits: Limits


@dataclass(frozen=True)
class SetAside:
    """An apology for a mail that the server failed to process."""

    subject: str


@dataclass(frozen=True)
class Alert:
    """A fault of the server, for the masters of a home that names no operator."""

    detail: str
