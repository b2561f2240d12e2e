"""What was learned for one language: the commands' fields, and the weight of each feature."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import repeat
from math import exp
from typing import Any, NamedTuple

from pbem.resources import grammar_in, read_bytes

FILE = "learned.json"


class WeighedOption(NamedTuple):
    """One answer to a choice. Each of its parts is weighed by the table that it names."""

    value: Any
    parts: Sequence[tuple[str, Sequence[str]]]


class CommandField(NamedTuple):
    """A place in a command, such as `gives.money`, and what may fill it."""

    path: str
    # Values that words imply without naming them, such as a grade or a yes.
    constants: Sequence[Any]
    # The kinds of name or number that it takes from the mail.
    kinds: Sequence[str]


@dataclass(frozen=True, eq=False)
class Weights:
    # The tags of the commands that each role gives. A role is a game, for a player or its master.
    commands: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # By the game and the command's tag.
    fields: Mapping[str, Sequence[CommandField]] = field(default_factory=dict)
    # Those of them that cannot be taken back.
    final: Sequence[str] = ()
    tables: dict[str, dict[str, float]] = field(default_factory=dict)

    def chances(self, options: Sequence[WeighedOption]) -> list[float]:
        """How likely each option is, given that one of them is right."""
        scores = [
            sum(
                sum(map(self.tables[table].get, features, repeat(0.0)))
                for table, features in option.parts
                if table in self.tables
            )
            for option in options
        ]
        best = max(scores)
        odds = [exp(score - best) for score in scores]
        total = sum(odds)
        return [each / total for each in odds]

    def by_value(self, options: Sequence[WeighedOption]) -> dict[Any, float]:
        sums: dict[Any, float] = {}
        for option, chance in zip(options, self.chances(options), strict=True):
            sums[option.value] = sums.get(option.value, 0) + chance
        return sums


@cache
def weights_of(locale: str) -> Weights:
    """A language that has not been trained knows no command, and so has no opinion."""
    path = grammar_in(locale) / FILE
    if not path.exists():
        return Weights()
    stored = json.loads(read_bytes(path))
    fields = {
        name: [CommandField(*each) for each in rows] for name, rows in stored["fields"].items()
    }
    return Weights(stored["commands"], fields, stored["final"], stored["tables"])
