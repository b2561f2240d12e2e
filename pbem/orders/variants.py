"""Other lines of an example's form, which differ only in what its writer left unsaid."""

from collections.abc import Collection, Iterator
from typing import TypeVar, cast

from pbem.games import values
from pbem.games.contract import Command
from pbem.orders.names import Names

T = TypeVar("T")

# The amounts to try, after the example's own.
_AMOUNTS = range(1, 6)


def names_in(command: Command) -> set[str]:
    return {leaf for leaf in _leaves(command) if type(leaf) is str and leaf}


def variants(example: Command, given: Collection[object], names: Names) -> Iterator[Command]:
    """The example, and then each way to change its names and amounts, but none of those `given`."""
    # Who names a player and no place means one of that player's.
    held = frozenset().union(*(names.holdings(each) for each in given if isinstance(each, str)))

    def options(leaf: object) -> list[object]:
        if leaf in given or type(leaf) not in (int, str) or not leaf:
            return [leaf]
        others = _AMOUNTS if isinstance(leaf, int) else names.siblings(leaf)
        return [leaf, *(o for o in others if o != leaf and (o in held or leaf not in held))]

    def varied(value: T) -> Iterator[T]:
        if isinstance(value, values.Value):
            for parts in varied(tuple(vars(value).values())):
                yield values.replace(value, **dict(zip(vars(value), parts, strict=True)))
        elif isinstance(value, tuple) and value:
            for first in varied(value[0]):
                yield from (cast(T, (first, *rest)) for rest in varied(value[1:]))
        else:
            yield from cast(list[T], options(value))

    return varied(example)


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, values.Value | tuple):
        for each in value if isinstance(value, tuple) else vars(value).values():
            yield from _leaves(each)
    else:
        yield value
