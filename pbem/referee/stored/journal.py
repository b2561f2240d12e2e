"""The stored history of a match: its journal entries and its snapshots."""

import hashlib
import json
from collections.abc import Mapping
from datetime import datetime

from pydantic import JsonValue

from pbem.games.contract import Seat
from pbem.games.dice import Roll, sign
from pbem.games.values import Value

# The format of a match's documents. Raising it takes a migration that rewrites them.
FORMAT = 1

_DIGEST_DIGITS = 16
_ORDER_MOVES = ("Give", "Withdraw")


class Ruling(Value):
    """A command of the master's."""

    by: Seat
    line: str
    reason: str


class JournalEntry(Value):
    """A move with all that it takes to play it again, or a ruling."""

    number: int
    version: str
    at: datetime
    turn: int
    move: dict[str, JsonValue] | None = None
    revision: int = 0
    reopened: int = 0
    blind: bool = False
    rolls: tuple[Roll, ...] = ()
    events: tuple[JsonValue, ...] = ()
    # The turn that the move reported, and the digest that its reports printed.
    report: int | None = None
    digest: str = ""
    ruling: Ruling | None = None
    # The match's settings from here on.
    settings: JsonValue = None


class Snapshot(Value):
    """A change of stage."""

    at: datetime
    # The turn that was in play before it.
    turn: int
    before: JsonValue
    after: JsonValue
    events: tuple[JsonValue, ...]
    digest: str
    revision: int


def extended_trails(
    trails: Mapping[Seat, str], move: Mapping[str, JsonValue]
) -> Mapping[Seat, str]:
    """Add an order to its seat's running hash.

    Each seat has its own, so that the digest does not depend on who wrote first.
    """
    if move["kind"] not in _ORDER_MOVES:
        return trails
    seat = str(move["seat"])
    link = trails.get(seat, "") + json.dumps(move, sort_keys=True, separators=(",", ":"))
    return {**trails, seat: hashlib.sha256(link.encode()).hexdigest()}


def digest_of(secret: str, turn: int, trails: Mapping[Seat, str]) -> str:
    return sign(secret, "digest", turn, trails)[:_DIGEST_DIGITS]
