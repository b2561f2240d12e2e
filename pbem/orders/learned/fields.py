"""A command as its tag and a flat table of fields, such as `gives.money`, and back again.

One that only wraps another, as "every turn" does, is the inner one with some more fields.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from pbem.games.contract import Command
from pbem.games.values import members

# The value of a field that is left at its default, and of one that the mail's words do not supply.
ABSENT, UNKNOWN = "(absent)", "(unknown)"
# The value of a record whose own fields are all absent.
_EMPTY = "(empty)"
_WRAPPER = "within"


def tag_of(command: Command) -> str:
    inner = (each for each in vars(command).values() if isinstance(each, Command))
    return next(inner, command).kind


def fields_of(command: Command) -> dict[str, Any]:
    """In the order of its class, and then its wrapper's."""
    dumped = command.model_dump(mode="json", exclude_defaults=True, warnings=False)
    for name, inner in vars(command).items():
        if isinstance(inner, Command):
            del dumped[name]
            dumped["kind"] = f"({dumped['kind']})"
            return fields_of(inner) | dict(_flat(_WRAPPER, dumped))
    # An amount may be given although it is the default.
    amounts = {name: n for name, n in vars(command).items() if n and type(n) is int}
    given = ((name, (amounts | dumped)[name]) for name in vars(command) if name in amounts | dumped)
    return {path: each for name, value in given for path, each in _flat(name, value)}


def _flat(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict | list):
        yield path, value
    elif not value:
        yield path, _EMPTY
    else:
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flat(f"{path}.{key}", each)


def command_of(game: str, tag: str, fields: Mapping[str, Any]) -> Command | None:
    """None if the fields make no such command."""
    if UNKNOWN in fields.values():
        return None
    tree: dict[str, Any] = {}
    for path, value in fields.items():
        *parents, last = path.split(".")
        node = tree
        for key in parents:
            node = node.setdefault(key, {})
        node.setdefault(last, {} if value == _EMPTY else value)
    outer = tree.pop(_WRAPPER, {})
    try:
        command = _classes(game)[tag].model_validate(_with_lists(tree))
        if not outer:
            return command
        wrapper = _classes(game)[outer["kind"].strip("()")]
        return wrapper.model_validate(dict.fromkeys(wrapper.model_fields, command) | outer)
    except (KeyError, ValueError):
        return None


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if node and all(map(str.isdigit, node)):
        return [_with_lists(node[key]) for key in sorted(node, key=int)]
    return {key: _with_lists(each) for key, each in node.items()}


@cache
def _classes(game: str) -> dict[str, type[Command]]:
    """The commands by tag. Two games may share one, so the game's own come last."""
    found = sorted(members(Command), key=lambda each: game in each.__module__.split("."))
    return {each.tag: each for each in found if issubclass(each, Command)}
