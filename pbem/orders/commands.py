"""The commands that players have in every game."""

from datetime import date
from typing import Literal, NamedTuple

from pbem.games.contract import Command, Query, Seat

# How a message came in reported speech: "tell him that…", "ask him if…", or with its own verb.
Reported = Literal["", "whole", "tell", "tell that", "ask"]


class ProseLine(NamedTuple):
    # Its index among the lines that were read.
    row: int
    # The whole line, or the part of it that is prose.
    text: str
    # It also reads as an order or a private letter, so its author is asked before it goes out.
    suspect: bool = False
    reported: Reported = ""


Prose = tuple[ProseLine, ...]


class Help(Query, tag="Help"):
    topic: str = ""


class ShowRules(Query, tag="ShowRules"):
    topic: str = ""


class ShowStatus(Query, tag="ShowStatus"):
    pass


class ShowOrders(Query, tag="ShowOrders"):
    pass


class ShowMap(Query, tag="ShowMap"):
    pass


class ShowChronicle(Query, tag="ShowChronicle"):
    pass


class ShowReport(Query, tag="ShowReport"):
    turn: int | None = None


class Ready(Command, tag="Ready"):
    pass


class Wait(Command, tag="Wait"):
    pass


class Cancel(Command, tag="Cancel"):
    # As the receipt numbers it, from 1.
    number: int


class CancelAll(Command, tag="CancelAll"):
    pass


class Yes(Command, tag="Yes"):
    # Numbers of the proposal that it answers: the only ones that it accepts, or those it leaves.
    only: tuple[int, ...] = ()
    but: tuple[int, ...] = ()


class Confirm(Command, tag="Confirm"):
    """A yes that cannot be small talk, so it also answers what the game is asking."""


class No(Command, tag="No"):
    pass


# What answers a mail's question.
YesOrNo = Yes | Confirm | No


class Story(Command, tag="Story"):
    title: str = ""


class AddPhotos(Command, tag="AddPhotos"):
    """The mail's files belong to its writer's last battle report."""


class Message(Command, tag="Message"):
    # A player, the master, or None for everybody.
    to: Seat | None
    anonymous: bool = False
    text: str = ""


class AskToJoin(Command, tag="AskToJoin"):
    name: str = ""


class Resign(Command, tag="Resign"):
    pass


class Absent(Command, tag="Absent"):
    # The last day away, or None for a player who is back.
    until: date | None


class NewAddress(Command, tag="NewAddress"):
    address: str


# "summary" gathers in a daily mail all that does not need him, and "all" holds nothing back.
MailMode = Literal["normal", "summary", "all"]


class SetMailMode(Command, tag="SetMailMode"):
    mode: MailMode


class SetLanguage(Command, tag="SetLanguage"):
    locale: str


class NewKey(Command, tag="NewKey"):
    pass
