"""What the referee must know about the server that it runs in."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pydantic import PositiveInt

from pbem.games.values import Value
from pbem.mail.addresses import with_tag
from pbem.mail.reading import ReadLimits
from pbem.reports.edition import Edition, shipped_edition

DEFAULT_ZONE = "Europe/Madrid"


class Limits(Value):
    """The `[limits]` of the server's settings file."""

    mail_bytes: PositiveInt = 25_000_000
    mime_parts: PositiveInt = 200
    mime_depth: PositiveInt = 20
    text_bytes: PositiveInt = 1_000_000
    order_lines: PositiveInt = 500
    mails_per_hour: PositiveInt = 120
    relays_per_day: PositiveInt = 20
    empty_answers_per_day: PositiveInt = 10
    confirmations_per_day: PositiveInt = 5
    new_addresses_per_day: PositiveInt = 5
    invitations_per_day: PositiveInt = 40
    notices_per_day: PositiveInt = 10
    rulings_per_day: PositiveInt = 30
    match_notices_per_day: PositiveInt = 150
    matches_per_master: PositiveInt = 3
    club_mails_per_day: PositiveInt = 10
    # Base64 adds a third, and most providers refuse a mail over 25 MB.
    relayed_attachment_bytes: PositiveInt = 15_000_000

    @property
    def reading(self) -> ReadLimits:
        return ReadLimits(self.mime_parts, self.mime_depth, self.text_bytes)


@dataclass(frozen=True, kw_only=True)
class ServerSettings:
    address: str
    plus_addressing: bool = True
    # Whose Authentication-Results to believe.
    trusted_host: str = ""
    operator: str = ""
    # Who may open a match by mail without asking the operator.
    masters: tuple[str, ...] = ()
    # Of a new match that names none.
    timezone: str = DEFAULT_ZONE
    limits: Limits = field(default_factory=Limits)
    edition: Callable[[str], Edition] = shipped_edition

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    @property
    def table_address(self) -> str:
        """The address whose presence in a reply makes it one to all. It holds no key."""
        return with_tag(self.address, "mesa")
