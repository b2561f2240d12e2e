"""Stores a command of any kind as JSON, under its tag, and reads it back."""

from contextlib import suppress
from datetime import timedelta
from functools import cache, reduce
from operator import or_
from typing import Any

from pydantic import JsonValue, TypeAdapter, ValidationError

from pbem.games.contract import Command, Order
from pbem.games.values import members, revive
from pbem.orders.master import OnBehalf, SetRule

StoredCommand = dict[str, JsonValue]


@cache
def commands_of(game: str) -> Any:
    """The union of the commands that every game has and those of one game, once it is loaded."""
    homes = ("pbem.orders.", f"pbem.games.{game}.")
    return reduce(or_, (c for c in members(Command) if f"{c.__module__}.".startswith(homes)))


def dump_command(command: Command) -> StoredCommand:
    return command.model_dump(mode="json")


def load_command(game: str, stored: StoredCommand) -> Command:
    fields: dict[str, Any] = dict(stored)
    if stored["kind"] == OnBehalf.tag:
        fields["command"] = load_command(game, fields["command"])
    elif stored["kind"] == SetRule.tag and str(stored["value"]).startswith("P"):
        # JSON holds a duration as ISO 8601 text, and a setting's value may be text too.
        with suppress(ValidationError):
            fields["value"] = TypeAdapter(timedelta).validate_python(stored["value"])
    command: Command = revive(commands_of(game), fields)
    return command


def load_order(game: str, stored: StoredCommand | None) -> Order | None:
    command = load_command(game, stored) if stored else None
    return command if isinstance(command, Order) else None
