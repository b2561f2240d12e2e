"""Committed dice: every roll follows from the match's secret and the roll's own label."""

import hashlib
import hmac
import json
from collections.abc import Iterable, Mapping
from itertools import count
from typing import NamedTuple, Protocol, TypeVar

from pbem.games.values import Value

T = TypeVar("T")


class Label(NamedTuple):
    """What a roll is for. Two rolls of a match never share a label."""

    turn: int
    seat: str
    action: str
    target: str = ""
    occurrence: int = 0
    # Which die, when an action rolls several.
    part: str = ""
    # Above 0 for an order given after its turn's dice were seen.
    revision: int = 0


class Dice(Protocol):
    def roll(self, label: Label, sides: int = 6) -> int:
        """Roll a number from 1 to `sides`."""
        ...


class Roll(Value):
    label: Label
    reopened: int
    sides: int
    value: int
    # The master chose the value.
    fixed: bool = False


def commitment(secret: str) -> str:
    """Hash the dice secret. Players get the hash at the start, to check the secret at the end."""
    return hashlib.sha256(secret.encode()).hexdigest()


def sign(secret: str, *parts: object) -> str:
    """Return the HMAC-SHA-256, in hex, of the parts written as a compact JSON list."""
    message = json.dumps(parts, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return hmac.digest(secret.encode(), message.encode(), "sha256").hex()


def derive(secret: str, reopened: int, label: Label, sides: int) -> int:
    """Compute a label's roll.

    A draw past the last multiple of `sides` is redrawn, to avoid bias.
    """
    limit = 2**64 - 2**64 % sides
    draws = (int(sign(secret, "roll", reopened, label, attempt)[:16], 16) for attempt in count())
    return next(draw for draw in draws if draw < limit) % sides + 1


class CommittedDice:
    """A match's dice, which remember what they rolled."""

    def __init__(
        self, secret: str, reopened: int = 0, fixed: Mapping[Label, int] | None = None
    ) -> None:
        self._secret = secret
        self._reopened = reopened
        self._fixed = fixed or {}
        self.rolls: list[Roll] = []

    def roll(self, label: Label, sides: int = 6) -> int:
        fixed = label in self._fixed and self._fixed[label] <= sides
        value = self._fixed[label] if fixed else derive(self._secret, self._reopened, label, sides)
        self.rolls.append(
            Roll(label=label, reopened=self._reopened, sides=sides, value=value, fixed=fixed)
        )
        return value


LOT_SIDES = 1_000_000


def by_lot(dice: Dice, tickets: Iterable[tuple[Label, T]]) -> list[T]:
    """Shuffle things. Each draws its own lot, so removing one keeps the others' order."""
    entered = sorted(tickets, key=lambda ticket: ticket[0])
    if len(entered) > 1:
        entered.sort(key=lambda ticket: dice.roll(ticket[0], LOT_SIDES))
    return [thing for _, thing in entered]
