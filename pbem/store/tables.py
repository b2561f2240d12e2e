"""The tables. Whatever belongs to a game or to the referee is a JSON document in a text column."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import BigInteger, DateTime, Dialect, Index, String, TypeDecorator
from sqlmodel import Field, Relationship, SQLModel


class UtcTime(TypeDecorator[datetime]):
    """SQLite keeps no time zone, so every time is stored as naive UTC and read back aware."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _time(**options: Any) -> Any:
    return Field(sa_type=UtcTime, **options)


def _of_match(**options: Any) -> Any:
    return Field(foreign_key="matches.name", **options)


class MatchRow(SQLModel, table=True):
    __tablename__ = "matches"

    name: str = Field(primary_key=True)
    game: str
    # The version of the three documents below.
    format: int
    secret: str
    rules: str
    state: str
    table: str
    # When something next happens by itself.
    wake_at: datetime | None = _time(default=None, index=True)
    over: bool = False


class AddressRow(SQLModel, table=True):
    """Finds a sender's seats without opening every match."""

    __tablename__ = "addresses"

    address: str = Field(primary_key=True)
    match: str = _of_match(primary_key=True, index=True)
    seat: str = Field(primary_key=True)


class KeyRow(SQLModel, table=True):
    """The key of one outgoing mail."""

    __tablename__ = "keys"

    key: str = Field(primary_key=True)
    match: str = _of_match(index=True)
    seat: str
    # What a reply to that mail is an answer to.
    ticket: str


class ClubKeyRow(SQLModel, table=True):
    """The key of an outgoing mail that belongs to no match."""

    __tablename__ = "club_keys"

    key: str = Field(primary_key=True)
    address: str
    sent: datetime = _time()
    # Whose allowance it counts against.
    payer: str
    # What it asks, until that is answered.
    question: str


class JournalRow(SQLModel, table=True):
    __tablename__ = "journal"

    match: str = _of_match(primary_key=True)
    number: int = Field(primary_key=True)
    entry: str


class SnapshotRow(SQLModel, table=True):
    """The state on each side of a change of phase."""

    __tablename__ = "snapshots"

    match: str = _of_match(primary_key=True)
    # The last journal entry that it includes.
    number: int = Field(primary_key=True)
    report: int | None = None
    undone: bool = False
    snapshot: str


class RelayedTextRow(SQLModel, table=True):
    """A story, battle report or message."""

    __tablename__ = "tales"

    id: int | None = Field(default=None, primary_key=True)
    match: str = _of_match(index=True)
    relayed: bool = False
    tale: str


class ContentRow(SQLModel, table=True):
    """The bytes of a file, under their SHA-256."""

    __tablename__ = "contents"

    digest: str = Field(primary_key=True)
    data: bytes


class FileRow(SQLModel, table=True):
    """An attachment of a relayed text."""

    __tablename__ = "files"

    id: int | None = Field(default=None, primary_key=True)
    tale: int = Field(foreign_key="tales.id", index=True)
    filename: str
    content_type: str
    digest: str = Field(foreign_key="contents.digest")
    # A small JPEG copy of a picture, for a mail that has no room for it.
    small: str | None = Field(default=None, foreign_key="contents.digest")


class Fate(StrEnum):
    QUEUED = "queued"
    HANDLED = "handled"
    # It claims a seat, and waits for that seat to confirm it.
    HELD = "held"
    # It raised, or went over a limit. The operator can queue it again.
    ASIDE = "aside"
    STRANGER = "stranger"
    # A second copy, an automatic mail, or one that its seat disowned.
    IGNORED = "ignored"


class InboxBytesRow(SQLModel, table=True):
    """A mail as it came in.

    SQLite writes a whole row to change one column, so in the mail's own row these bytes would need
    room again even to put it off or drop it.
    """

    __tablename__ = "inbox_bytes"

    mail: int | None = Field(default=None, foreign_key="inbox.id", primary_key=True)
    raw: bytes


class InboxRow(SQLModel, table=True):
    __tablename__ = "inbox"
    __table_args__ = (Index("ix_inbox_fate_arrived", "fate", "arrived"),)

    id: int | None = Field(default=None, primary_key=True)
    arrived: datetime = _time()
    fate: Fate = Field(default=Fate.QUEUED, sa_type=String)
    # Only its headers were fetched.
    oversize: bool = False
    # It came straight to the built-in receiver, so no host has vouched for its headers.
    direct: bool = False
    fingerprint: str | None = Field(default=None, index=True)
    sender: str = ""
    match: str | None = None
    seat: str | None = None
    # Why it met its fate, for the operator.
    note: str = ""
    # The match in whose queue it waits, if its headers tell.
    lane: str | None = None
    # The tries that were begun on a mail that failed or waited long, and when the next may be.
    tries: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    retry_at: datetime | None = _time(default=None)
    stored: InboxBytesRow = Relationship()

    @property
    def raw(self) -> bytes:
        """Its bytes, which are read from the database when first asked for."""
        return self.stored.raw


class Delivery(StrEnum):
    PENDING = "pending"
    SENT = "sent"
    FAILED = "failed"


class Vital(StrEnum):
    """A mail without which a player cannot play."""

    INVITATION = "invitation"
    REPORT = "report"


class OutboxRow(SQLModel, table=True):
    __tablename__ = "outbox"
    __table_args__ = (
        Index("ix_outbox_delivery_due", "delivery", "due"),
        Index("ix_outbox_order", "delivery", "attempts", "place", "id"),
        Index("ix_outbox_lane", "delivery", "match", "answer", "place"),
    )

    id: int | None = Field(default=None, primary_key=True)
    queued: datetime = _time()
    delivery: Delivery = Field(default=Delivery.PENDING, sa_type=String)
    # When to try a pending mail, or when the last try was.
    due: datetime = _time()
    attempts: int = 0
    # The game cannot go on without it, so it may use the part of the quota that is kept back.
    essential: bool = False
    recipient: str
    match: str | None = None
    seat: str | None = None
    note: str = ""
    # The key in its Message-ID, by which a bounce is tied to it.
    key: str | None = Field(default=None, index=True)
    carries: Vital | None = Field(default=None, sa_type=String)
    # How often the provider blocked it, and how often it took it whole and never answered.
    blocks: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    unconfirmed: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    # Its place in its match's queue. The lowest goes first, so that the matches take turns.
    place: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    # It answers a mail, so somebody is waiting for it.
    answer: bool = Field(default=False, sa_column_kwargs={"server_default": "0"})
    # It lacks the bytes of its enclosures, which are put in as it is sent.
    raw: bytes


class EnclosureRow(SQLModel, table=True):
    """A stored file that an outgoing mail carries."""

    __tablename__ = "enclosures"

    mail: int = Field(foreign_key="outbox.id", ondelete="CASCADE", primary_key=True)
    digest: str = Field(foreign_key="contents.digest", primary_key=True, index=True)


class CursorRow(SQLModel, table=True):
    """How far a folder of an IMAP account has been read."""

    __tablename__ = "cursors"

    account: str = Field(primary_key=True)
    folder: str = Field(primary_key=True)
    uidvalidity: int = Field(sa_type=BigInteger)
    last_uid: int = Field(sa_type=BigInteger)
    since: datetime = _time()


class MarkRow(SQLModel, table=True):
    """When something last happened to the server itself, such as a good poll."""

    __tablename__ = "marks"

    name: str = Field(primary_key=True)
    at: datetime = _time()
    note: str = ""
