"""The commands that the master has in every game."""

from datetime import date, datetime, timedelta

from pydantic import SerializeAsAny

from pbem.games.contract import Command, Seat


class MasterCommand(Command):
    pass


class Begin(MasterCommand, tag="Begin"):
    pass


class Resolve(MasterCommand, tag="Resolve"):
    pass


class Pause(MasterCommand, tag="Pause"):
    until: date | None = None


class Resume(MasterCommand, tag="Resume"):
    pass


class End(MasterCommand, tag="End"):
    pass


class Extend(MasterCommand, tag="Extend"):
    by: timedelta


class SetDeadline(MasterCommand, tag="SetDeadline"):
    when: datetime


class SetRule(MasterCommand, tag="SetRule"):
    # As typed: a setting's key, or what the rules call it.
    name: str
    value: bool | int | timedelta | str


class Announce(MasterCommand, tag="Announce"):
    text: str = ""


class SetReview(MasterCommand, tag="SetReview"):
    on: bool


class Publish(MasterCommand, tag="Publish"):
    pass


class SetDie(MasterCommand, tag="SetDie"):
    number: int
    value: int


class Undo(MasterCommand, tag="Undo"):
    pass


class UndoTurn(MasterCommand, tag="UndoTurn"):
    pass


class ReopenTurn(MasterCommand, tag="ReopenTurn"):
    pass


class OnBehalf(MasterCommand, tag="OnBehalf"):
    seat: Seat
    command: SerializeAsAny[Command]


class CancelFor(MasterCommand, tag="CancelFor"):
    seat: Seat
    number: int


class AdmitOrders(MasterCommand, tag="AdmitOrders"):
    seat: Seat


class RevealOrders(MasterCommand, tag="RevealOrders"):
    pass


class Invite(MasterCommand, tag="Invite"):
    # A new player's name as typed, or a seat.
    name: str
    address: str | None = None


class AddBot(MasterCommand, tag="AddBot"):
    name: str


class HandToBot(MasterCommand, tag="HandToBot"):
    seat: Seat


class Substitute(MasterCommand, tag="Substitute"):
    seat: Seat
    address: str


class Expel(MasterCommand, tag="Expel"):
    seat: Seat


class Deputy(MasterCommand, tag="Deputy"):
    # None dismisses the deputy.
    seat: Seat | None
