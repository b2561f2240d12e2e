"""A parsed rule, and the builders that turn one into commands."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pbem.games.contract import Command
from pbem.orders.lattice import Edge
from pbem.orders.reading import Problem, Situation


class Misfit(Exception):
    """The words fit the rule but cannot mean it, so the reading is dropped."""


class Doubt(Exception):
    """The words are an attempt at the rule's command, and need a question back."""

    def __init__(
        self,
        problem: Problem,
        *,
        guesses: Sequence[Command] = (),
        examples: Sequence[Command] = (),
        stand_ins: Sequence[Command] = (),
    ) -> None:
        self.problem, self.guesses, self.examples = problem, tuple(guesses), tuple(examples)
        self.stand_ins = tuple(stand_ins)


class Form:
    """A node of a parse tree. A role is a terminal or a rule directly under it."""

    __slots__ = ("_children", "_roles", "rule")

    def __init__(self, rule: str, children: Sequence["Form | Edge"]) -> None:
        self.rule, self._children = rule, children
        self._roles: dict[str, list[Form | Edge]] | None = None

    @property
    def children(self) -> list["Form | Edge"]:
        # Lark extends this list in place, and forks of one parser share their nodes.
        return list(self._children)

    def over(self, edges: Sequence[Edge]) -> "Form":
        """The same tree, with each leaf replaced by the edge at the place that is its value."""
        return Form(
            self.rule,
            [c.over(edges) if isinstance(c, Form) else edges[c.value] for c in self._children],
        )

    def edges(self) -> Iterator[Edge]:
        for child in self._children:
            if isinstance(child, Form):
                yield from child.edges()
            else:
                yield child

    def within(self, rule: str) -> Iterator[Edge]:
        """The edges under every node of a rule, at any depth."""
        for child in self._children:
            if isinstance(child, Form):
                yield from child.edges() if child.rule == rule else child.within(rule)

    def parts(self, rule: str) -> list["Form"]:
        return [each for each in self._children if isinstance(each, Form) and each.rule == rule]

    def part(self, rule: str) -> "Form | None":
        parts = self.parts(rule)
        if len(parts) > 1:
            raise Misfit
        return parts[0] if parts else None

    def split(self, terminal: str) -> list["Form"]:
        """Its children before, between and after those of a terminal."""
        sides: list[list[Form | Edge]] = [[]]
        for child in self._children:
            if isinstance(child, Edge) and child.type == terminal:
                sides.append([])
            else:
                sides[-1].append(child)
        return [Form(self.rule, side) for side in sides]

    def all(self, role: str) -> list[Any]:
        """Each value of a role. A rule's value is its last one, or True if it holds none."""
        return list(map(_value, self._filling(role)))

    def get(self, role: str, default: Any = None) -> Any:
        """The value of a role that may be filled only once."""
        nodes = self._filling(role)
        if len(nodes) > 1:
            raise Misfit
        return _value(nodes[0]) if nodes else default

    def has(self, role: str) -> bool:
        return bool(self._filling(role))

    def _filling(self, role: str) -> Sequence["Form | Edge"]:
        if self._roles is None:
            self._roles = {}
            for child in self._children:
                name = child.rule if isinstance(child, Form) else child.type
                self._roles.setdefault(name, []).append(child)
        return self._roles.get(role, ())


def _value(node: Form | Edge) -> Any:
    edges = node.edges() if isinstance(node, Form) else (node,)
    values = [edge.value for edge in edges if edge.value is not None]
    return values[-1] if values else True


# It may raise `Doubt` or `Misfit`.
Builder = Callable[[Form, Situation], Command | Sequence[Command]]


def always(command: type[Command]) -> Builder:
    """The builder of a command that has no arguments."""
    return lambda form, situation: command()
