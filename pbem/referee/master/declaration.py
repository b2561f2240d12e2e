"""How a master's command is declared: its effect, who may give it, when it is stale, its undo."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Generic, TypeVar

from pbem.games.contract import Command, Refusal, Seat
from pbem.referee.facts.refusals import NotSeated
from pbem.referee.match import Match
from pbem.referee.stored.reply_context import OpenQuestion

C = TypeVar("C", bound=Command)


class Who(Enum):
    """Who may give a command."""

    MASTER_OR_DEPUTY = auto()
    # The command shows secrets, so it is not for a deputy or a master who plays.
    NEUTRAL_MASTER = auto()


class Stale(Enum):
    """When a command is refused because the mail that it replies to is out of date."""

    NEVER = auto()
    # That mail was of another turn.
    NEXT_TURN = auto()
    # That mail was of another stage. A stage that his own earlier lines opened is fine.
    NEXT_STAGE = auto()
    # The stage is no longer that mail's, even if one of his own earlier lines ended it.
    ANY_STAGE_CHANGE = auto()


class UndoneBy(Enum):
    """How a command is taken back."""

    # `Deshaz` puts back what it changed.
    UNDO = auto()
    # It closes a stage, so only `Deshaz turno` and `Reabre turno` do.
    TAKING_BACK_THE_STAGE = auto()
    # `Deshaz` passes over it, to the command before.
    NOTHING = auto()


@dataclass(frozen=True)
class MasterContext:
    """What a command's effect works with."""

    match: Match
    # The master, or his deputy.
    seat: Seat
    # Each player's orders as they were numbered before this mail changed any.
    numbered: Mapping[Seat, Sequence[str]]
    # What he wrote after "because".
    reason: str
    # He was asked whether he meant this command, and said yes.
    confirmed: bool
    # It was typed at the console.
    by_host: bool

    @property
    def blind(self) -> bool:
        return self.match.referee.is_blind(self.seat)

    def check_seated(self, seat: Seat) -> Refusal | None:
        return None if seat in self.match.referee.players else NotSeated(seat=seat)


@dataclass(frozen=True)
class Done:
    """The command was obeyed."""

    # What to tell him besides the events that it caused.
    remarks: tuple[object, ...] = ()


@dataclass(frozen=True)
class AskFirst:
    """The command waits for a yes to this question."""

    question: OpenQuestion


# Whatever an effect has changed is rolled back unless it returns `Done`.
Effect = Done | AskFirst | Refusal


@dataclass(frozen=True)
class Declaration(Generic[C]):
    """All that the referee knows about one master's command. It decorates the command's effect."""

    command: type[C]
    who: Who = Who.MASTER_OR_DEPUTY
    stale: Stale = Stale.NEXT_TURN
    undone_by: UndoneBy = UndoneBy.UNDO
    # The game's events that follow from it go in his digest, and not in his receipt.
    reported_in_digest: bool = False
    # It opens sealed orders, so a master who plays can command nothing more in the same mail.
    reveals_secrets: bool = False
    # The only player who may read its line. Otherwise that is whoever hears of its events.
    private_to: Callable[[C], Seat] | None = None
    # Without one, the command is relayed as a message once the mail's others have succeeded.
    effect: Callable[[MasterContext, C], Effect] | None = None

    def __call__(self, effect: Callable[[MasterContext, C], Effect]) -> "Declaration[C]":
        return replace(self, effect=effect)
