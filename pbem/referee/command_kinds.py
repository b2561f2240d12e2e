"""Which part of the referee carries out each kind of command."""

from pbem.games.contract import Order, Override
from pbem.orders.commands import (
    Absent,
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
from pbem.orders.reading import Understood

# Carried out by `apply/orders.py`.
TurnCommand = Order | Cancel | CancelAll | Ready | Wait
# Carried out by `apply/seats.py`.
SeatCommand = Absent | AskToJoin | NewAddress | NewKey | Resign | SetMailMode
# Carried out by `apply/prose.py`.
ProseCommand = Story | Message | Announce


def is_master_command(item: Understood) -> bool:
    return isinstance(item.command, MasterCommand | Override)


def carries_prose(item: Understood) -> bool:
    """Whether the text under a command is meant for other people."""
    command = item.command
    return command.takes_prose if isinstance(command, Order) else isinstance(command, ProseCommand)
