"""Which commands were learned in one language, and what may fill their fields."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel

from pbem.resources import grammar_in, read_bytes

SCHEMA_FILE = "learned.json"


class CommandField(NamedTuple):
    """A place in a command, such as `gives.money`, and what may fill it."""

    path: str
    # Values that words imply without naming them, such as a grade or a yes.
    constants: Sequence[Any]
    # The kinds of name or number that it takes from the mail.
    kinds: Sequence[str]


class LearnedSchema(BaseModel, frozen=True):
    # The tags of the commands that each role gives. A role is a game, for a player or its master.
    commands: Mapping[str, Sequence[str]] = {}
    # By the game and the command's tag.
    fields: Mapping[str, Sequence[CommandField]] = {}
    # Those of them that cannot be taken back.
    final: Sequence[str] = ()


@cache
def schema_of(locale: str) -> LearnedSchema:
    """A language that has not been trained knows no command, and so has no opinion."""
    path = grammar_in(locale) / SCHEMA_FILE
    return LearnedSchema.model_validate_json(read_bytes(path)) if path.exists() else LearnedSchema()
