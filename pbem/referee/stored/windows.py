"""How much a seat, or a whole match, has used of what it may do only so often."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel, ConfigDict

from pbem.games.values import Value, replace

Allowance = Literal[
    "mail",
    "relay",
    "empty",
    "confirmation",
    "join",
    "chronicle",
    "address",
    "invitation",
    "notice",
    "ruling",
]


class Window(Value):
    """How much of an allowance was used in the current period."""

    since: datetime
    used: int = 0
    # The turn in which the period began, for an allowance that a later turn renews.
    turn: int = 0


class Spender(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    windows: Mapping[Allowance, Window] = {}

    def window(
        self, allowance: Allowance, now: datetime, period: timedelta, turn: int = 0
    ) -> Window:
        """The current period of an allowance, which is a new one if the last has ended."""
        window = self.windows.get(allowance)
        if window is None or abs(now - window.since) >= period or turn > window.turn:
            return Window(since=now, turn=turn)
        return window

    def spend(
        self, allowance: Allowance, now: datetime, period: timedelta, turn: int = 0, count: int = 1
    ) -> int:
        """Count uses of an allowance, and return how many the current period has seen."""
        window = self.window(allowance, now, period, turn)
        self.windows = {**self.windows, allowance: replace(window, used=window.used + count)}
        return window.used + count

    def renew(self, allowance: Allowance) -> None:
        self.windows = {name: each for name, each in self.windows.items() if name != allowance}
