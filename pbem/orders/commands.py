"""The commands that players have in every game."""

from datetime import date

from pbem.games.contract import Command, Query, Seat
from pbem.games.values import Value


class ProseLine(Value):
    # Its index among the lines that were read.
    row: int
    # The whole line, or its end when the prose starts after a colon.
    text: str
    # The whole line also reads as a command that changes something.
    suspect: bool = False


Prose = tuple[ProseLine, ...]


class Help(Query):
    topic: str = ""


class ShowRules(Query):
    topic: str = ""


class ShowStatus(Query):
    pass


class ShowOrders(Query):
    pass


class ShowMap(Query):
    pass


class ShowReport(Query):
    turn: int | None = None


class Ready(Command):
    pass


class Wait(Command):
    pass


class Cancel(Command):
    # As the receipt numbers it, from 1.
    number: int


class CancelAll(Command):
    pass


class Yes(Command):
    pass


class Confirm(Command):
    """A yes that cannot be small talk, so it also answers what the game is asking."""


class No(Command):
    pass


class Story(Command):
    title: str = ""


class Message(Command):
    # A player, the master, or None for everybody.
    to: Seat | None
    anonymous: bool = False
    text: str = ""


class AskToJoin(Command):
    name: str = ""


class Resign(Command):
    pass


class Absent(Command):
    # The last day away, or None for a player who is back.
    until: date | None


class NewAddress(Command):
    address: str


class NewKey(Command):
    pass
