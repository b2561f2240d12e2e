"""Which part of the referee carries out each kind of command."""

from dataclasses import dataclass

from pbem.games.contract import Order, Override
from pbem.orders.commands import (
    Absent,
    AddPhotos,
    AskToJoin,
    Cancel,
    CancelAll,
    Message,
    NewAddress,
    NewKey,
    Ready,
    Resign,
    SetMailMode,
    Story,
    Wait,
)
from pbem.orders.master import Announce, MasterCommand
from pbem.orders.problems import MaybeReportPhotos, MaybeStory, OrderInProse, TakenBack
from pbem.orders.reading import Understood, Unread

# Carried out by `apply/orders.py`.
TurnCommand = Order | Cancel | CancelAll | Ready | Wait
# Carried out by `apply/seats.py`.
SeatCommand = Absent | AskToJoin | NewAddress | NewKey | Resign | SetMailMode
# Carried out by `apply/prose.py`.
ProseCommand = Story | AddPhotos | Message | Announce


@dataclass(frozen=True, kw_only=True)
class AcceptedItem(Understood):
    """A command of a proposal, which its writer has now accepted."""

    # The number of the stored text that waited with it.
    text: int | None = None


def waiting_text(item: Understood) -> int | None:
    return item.text if isinstance(item, AcceptedItem) else None


def voids_master_commands(line: Unread) -> bool:
    """Whether an unread line may be a command that the others in its mail depend on."""
    return not isinstance(line.problem, TakenBack | OrderInProse | MaybeStory | MaybeReportPhotos)


def is_master_command(item: Understood) -> bool:
    return isinstance(item.command, MasterCommand | Override)


def carries_prose(item: Understood) -> bool:
    """Whether the text under a command is meant for other people."""
    command = item.command
    return command.takes_prose if isinstance(command, Order) else isinstance(command, ProseCommand)
