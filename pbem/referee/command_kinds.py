"""Which part of the referee carries out each kind of command."""

from dataclasses import dataclass

from pbem.games.contract import Command, Order, Override, Query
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
    SetLanguage,
    SetMailMode,
    Story,
    Wait,
    YesOrNo,
)
from pbem.orders.master import Announce, MasterCommand
from pbem.orders.problems import Aside, MaybeReportPhotos, MaybeStory, OrderInProse, TakenBack
from pbem.orders.reading import Understood, Unread

# Carried out by `apply/orders.py`.
TurnCommand = Order | Cancel | CancelAll | Ready | Wait
# Carried out by `apply/seats.py`.
SeatCommand = Absent | AskToJoin | NewAddress | NewKey | Resign | SetLanguage | SetMailMode
# Carried out by `apply/prose.py`.
ProseCommand = Story | AddPhotos | Message | Announce
# Carried out by `master/batch.py`.
RulingCommand = MasterCommand | Override


@dataclass(frozen=True, kw_only=True)
class AcceptedItem(Understood):
    """A command of a proposal, which its writer has now accepted."""

    # The number of the stored text that waited with it.
    text: int | None = None
    # That text was proposed as something else, or for other readers.
    readdressed: bool = False
    # The order of his list that he wrote after it.
    before: Order | None = None


@dataclass(frozen=True, kw_only=True)
class SettledDoubt(Understood):
    """A command of an earlier mail, which its writer has now completed."""

    # What he typed then.
    doubt: str


def waiting_text(item: Understood) -> int | None:
    return item.text if isinstance(item, AcceptedItem) else None


def voids_master_commands(line: Unread) -> bool:
    """Whether an unread line may be a command that the others in its mail depend on."""
    apart = TakenBack | OrderInProse | MaybeStory | MaybeReportPhotos | Aside
    return not isinstance(line.problem, apart)


def is_master_command(item: Understood) -> bool:
    return isinstance(item.command, RulingCommand)


def is_listed(item: Understood) -> bool:
    return isinstance(item.command, Order) and item.command.listed


def carries_prose(item: Understood) -> bool:
    """Whether the text under a command is meant for other people."""
    command = item.command
    return command.takes_prose if isinstance(command, Order) else isinstance(command, ProseCommand)


def is_secret(command: Command) -> bool:
    return isinstance(command, Order) and command.secret


def changes_something(command: Command) -> bool:
    return not isinstance(command, Query | YesOrNo)
