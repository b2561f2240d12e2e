"""What each of the master's commands works with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pbem.games.contract import Refusal, Seat
from pbem.referee.commands.answer import Answer
from pbem.referee.facts.refusals import NotSeated
from pbem.referee.match import Match


@dataclass
class Bench:
    match: Match
    # The master, or his deputy.
    seat: Seat
    answer: Answer
    # Each player's orders as they were numbered before this mail changed any.
    numbered: Mapping[Seat, Sequence[str]]
    reason: str = ""
    # What to tell him besides the events that the command causes.
    remarks: list[object] = field(default_factory=list)

    @property
    def blind(self) -> bool:
        return self.match.table.blind(self.seat)

    def check_seated(self, seat: Seat) -> Refusal | None:
        return None if seat in self.match.table.players else NotSeated(seat=seat)
