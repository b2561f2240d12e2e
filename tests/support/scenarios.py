"""What the scenario files of every game share: sections, scripted dice and typed orders."""

from collections import defaultdict, deque
from dataclasses import dataclass
from pathlib import Path

SCENARIOS = Path(__file__).parent.parent / "scenarios"


@dataclass(frozen=True)
class Scenario:
    name: str
    # Each is a heading and its lines, in the file's order.
    sections: list


def read_scenarios(game):
    """A `## title` line starts a scenario, `Heading:` a section, and indented lines fill it."""
    scenarios = []
    for path in sorted((SCENARIOS / game).glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("## "):
                scenarios.append(Scenario(f"{path.stem}: {line[3:].strip()}", []))
            elif not line.strip() or line.lstrip().startswith("#"):
                continue
            elif line[0].isspace():
                scenarios[-1].sections[-1][1].append(line.strip())
            else:
                heading, _, rest = line.partition(":")
                scenarios[-1].sections.append((heading, [rest.strip()] if rest.strip() else []))
    return scenarios


class ScriptedDice:
    """Dice whose results are written beforehand, in order, for each seat and action."""

    def __init__(self):
        self.script = defaultdict(deque)

    def load(self, seat, action, values):
        self.script[seat, action].extend(values)

    def roll(self, label, sides=6):
        queue = self.script[label.seat, label.action]
        assert queue, f"the scenario has no die for {label}"
        value = queue.popleft()
        assert 1 <= value <= sides, f"{value} is not on a d{sides}, for {label}"
        return value

    def unused(self):
        return {key: list(values) for key, values in self.script.items() if values}


@dataclass(frozen=True)
class Typed:
    text: str
    wrapped: bool = False
