"""What a receipt says under a command that was obeyed, or about the mail as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time

from pbem.games.contract import Seat
from pbem.games.dice import Label
from pbem.orders.commands import MailMode
from pbem.referee.facts.mails import Dossier, Oversight
from pbem.referee.stored.relayed_text import RelayedText
from pbem.reports.rulebook import Topic


@dataclass(frozen=True)
class ReadyNoted:
    ready: bool
    # Saying so can bring the close forward.
    matters: bool


@dataclass(frozen=True)
class OrdersCancelled:
    lines: Sequence[str]


@dataclass(frozen=True)
class OrdersSuperseded:
    """Pending orders outside his list, whose place a new one of their kind has taken."""

    lines: Sequence[str]


@dataclass(frozen=True)
class HasHisSeat:
    pass


@dataclass(frozen=True)
class TurnHasClosed:
    """He answers the receipt of an earlier turn."""

    turn: int


@dataclass(frozen=True)
class TextRelayed:
    text: RelayedText


@dataclass(frozen=True)
class TextHeld:
    until: datetime
    text: RelayedText


@dataclass(frozen=True)
class LeftAsItWas:
    pass


@dataclass(frozen=True)
class KeyChanged:
    pass


@dataclass(frozen=True)
class AddressNoted:
    address: str


@dataclass(frozen=True)
class InvitationSent:
    seat: Seat


@dataclass(frozen=True)
class SeenByOthers:
    secret_orders: bool


@dataclass(frozen=True)
class FilesIgnored:
    names: Sequence[str]


@dataclass(frozen=True)
class FilesNotOpened:
    names: Sequence[str]


@dataclass(frozen=True)
class FilesReadAsText:
    names: Sequence[str]


@dataclass(frozen=True)
class ReplyNotPassedOn:
    """His reply to a private message was read as orders, and its author got none of it."""


@dataclass(frozen=True)
class TextWithdrawn:
    """A text that was held will not go out."""


@dataclass(frozen=True)
class SignatureLeftOut:
    first_line: str
    logos: Sequence[str]


@dataclass(frozen=True)
class TextInQuote:
    first_line: str


@dataclass(frozen=True)
class LastEmptyAnswer:
    pass


@dataclass(frozen=True)
class Guide:
    master: bool
    player: bool


@dataclass(frozen=True)
class RuleTopics:
    found: Sequence[Topic]
    titles: Sequence[str]
    asked: str


@dataclass(frozen=True)
class PlayerStatus:
    players: Sequence[Seat]
    ready: Sequence[Seat]


@dataclass(frozen=True)
class MasterStatus:
    players: Sequence[tuple[Seat, str]]
    # None for a master who plays, while orders are sealed.
    silent: Sequence[Seat] | None
    ready: Sequence[Seat]
    deputy: Seat | None
    review_on: bool
    settings: Sequence[tuple[str, object]]
    oversight: Oversight
    dossiers: Sequence[Dossier]


@dataclass(frozen=True)
class TheMap:
    pass


@dataclass(frozen=True)
class AllOrders:
    # None for a master who plays, and has not asked for them in the open.
    orders: Sequence[tuple[Seat, Sequence[str]]] | None


@dataclass(frozen=True)
class DieSet:
    label: Label
    before: int
    after: int


@dataclass(frozen=True)
class MailModeSet:
    mode: MailMode
    summary_at: time


@dataclass(frozen=True)
class LanguageSet:
    pass
