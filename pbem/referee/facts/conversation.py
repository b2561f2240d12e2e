"""What keeps a conversation going: a question that is asked again, and a player who is stuck."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pbem.games.contract import Command, Seat
from pbem.referee.command_kinds import ProseCommand
from pbem.referee.stored.relayed_text import RelayedText


@dataclass(frozen=True)
class WaitingItem:
    command: Command
    # The text that goes out with it, and that text's first line.
    text: RelayedText | None = None
    opening: str = ""
    taken: bool = False

    @property
    def is_prose(self) -> bool:
        return isinstance(self.command, ProseCommand)


@dataclass(frozen=True)
class WaitingList:
    items: Sequence[WaitingItem]
    # A no sends a held text whole.
    holds_a_text: bool = False


@dataclass(frozen=True)
class WaitingMail:
    """A mail that does not count until its seat says that he wrote it."""

    arrived: datetime
    sender: str
    lines: Sequence[str]
    # All that a yes would obey.
    commands: Sequence[Command]
    adds_sender: bool


@dataclass(frozen=True)
class RepeatedQuestion:
    # The key under which it is stored.
    key: str
    # A `WaitingList`, a `WaitingMail`, or a question that has words of its own.
    shown: object
    # His mail was about other things.
    in_passing: bool


@dataclass(frozen=True)
class ProposalLeft:
    """What an earlier receipt proposed, and he has gone on without."""

    commands: Sequence[Command]


@dataclass(frozen=True)
class PlayerStuck:
    """Tells the master of a player whose mails are not understood. A plain reply reaches him."""

    seat: Seat
    count: int
    # Empty for a master who plays.
    lines: Sequence[str]


@dataclass(frozen=True)
class MasterWasTold:
    pass


@dataclass(frozen=True)
class MasterPlays:
    """Warns a player who is about to write to the master."""


@dataclass(frozen=True)
class HandedOver:
    """A master who plays gave a command for a player, and may not know all that came of it."""

    seat: Seat
    # Those of its orders that are public, and did not count.
    refused: Sequence[Command] = ()
