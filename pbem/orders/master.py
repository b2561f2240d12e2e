"""The commands that the master has in every game."""

from datetime import date, datetime, timedelta

from pydantic import SerializeAsAny

from pbem.games.contract import Command, Seat


class MasterCommand(Command):
    pass


class Begin(MasterCommand):
    pass


class Resolve(MasterCommand):
    pass


class Pause(MasterCommand):
    until: date | None = None


class Resume(MasterCommand):
    pass


class End(MasterCommand):
    pass


class Extend(MasterCommand):
    by: timedelta


class SetDeadline(MasterCommand):
    when: datetime


class SetRule(MasterCommand):
    # As typed: a setting's key, or what the rules call it.
    name: str
    value: bool | int | timedelta | str


class Announce(MasterCommand):
    text: str = ""


class SetReview(MasterCommand):
    on: bool


class Publish(MasterCommand):
    pass


class SetDie(MasterCommand):
    number: int
    value: int


class Undo(MasterCommand):
    pass


class UndoTurn(MasterCommand):
    pass


class ReopenTurn(MasterCommand):
    pass


class OnBehalf(MasterCommand):
    seat: Seat
    command: SerializeAsAny[Command]


class CancelFor(MasterCommand):
    seat: Seat
    number: int


class AdmitOrders(MasterCommand):
    seat: Seat


class RevealOrders(MasterCommand):
    pass


class Invite(MasterCommand):
    # A new player's name as typed, or a seat.
    name: str
    address: str | None = None


class Substitute(MasterCommand):
    seat: Seat
    address: str


class Expel(MasterCommand):
    seat: Seat


class Deputy(MasterCommand):
    # None dismisses the deputy.
    seat: Seat | None
