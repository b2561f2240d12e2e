"""Reads a game's rule files, and the host's edited copies, into its validated rules."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pbem.games.contract import Rules
from pbem.resources import UserError, read_toml, suggest

R = TypeVar("R", bound=Rules)


def load_rules(
    schema: type[R], sources: Iterable[Path], settings: Mapping[str, object] | None = None
) -> R:
    """Merge TOML files and folders of them. Later tables change only the keys that they name."""
    layers = [(f"{file}: ", read_toml(file)) for source in sources for file in _files(source)]
    if empty := [place for place, tables in layers if not tables]:
        raise UserError(f"{empty[0]}it sets nothing: check that it was saved")
    if settings:
        layers.append(("", {"settings": dict(settings)}))
    try:
        return schema.model_validate(_stacked(tables for _, tables in layers))
    except ValidationError as error:
        # A misspelt key is both unknown and missing, and the unknown one shows the mistake.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise UserError(_complaint(first, layers)) from error


def _complaint(error: ErrorDetails, layers: Sequence[tuple[str, dict[str, Any]]]) -> str:
    """Blames the last of the files that come nearest to the key."""
    keys = [str(part) for part in error["loc"]]
    place, blamed = max(reversed(layers), key=lambda layer: len(_along(layer[1], keys)))
    why = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        others = _stacked(tables for _, tables in layers if tables is not blamed)
        beside = [others, *_along(others, keys[:-1])][len(keys) - 1 :]
        why = f"unknown key{suggest(keys[-1], beside[0] if beside else ())}"
    return f"{place if keys else ''}{'.'.join(keys) or 'rules'}: {why}"


def _along(value: Any, keys: Sequence[str]) -> list[Any]:
    """The value under each key in turn, as far as they lead."""
    if not (keys and isinstance(value, dict) and keys[0] in value):
        return []
    return [value[keys[0]], *_along(value[keys[0]], keys[1:])]


def _files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    if files := sorted(source.glob("*.toml")):
        return files
    raise UserError(f"{source} holds no .toml file")


def _stacked(layers: Iterable[dict[str, Any]]) -> dict[str, Any]:
    stack: dict[str, Any] = {}
    for tables in layers:
        stack = _merged(stack, tables)
    return stack


def _merged(base: dict[str, Any], edits: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in edits.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both_tables else value
    return merged
