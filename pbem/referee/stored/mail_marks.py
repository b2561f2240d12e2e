"""What is kept of a mail that must outrank older ones, and of one that a restore left unproven."""

from datetime import datetime

from pbem.games.contract import Seat
from pbem.games.values import Value


class MailTimes(Value):
    # By its writer's clock, if it says.
    written: datetime | None
    arrived: datetime
    handled: datetime


class UnprovenMail(Value):
    """A held mail whose key was issued after the backup that the home was restored from."""

    number: int
    seat: Seat
    arrived: datetime
    # When it came to be held: at the restore, or on its arrival if that was later.
    since: datetime
