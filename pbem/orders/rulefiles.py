"""Reads a game's rule files, and the host's edited copies, into its validated rules."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from pbem.games.contract import Rules
from pbem.resources import UserError, read_toml

R = TypeVar("R", bound=Rules)


def load_rules(
    schema: type[R], sources: Iterable[Path], settings: Mapping[str, object] | None = None
) -> R:
    """Merge TOML files and folders of them. Later tables change only the keys that they name."""
    document: dict[str, Any] = {}
    origin: dict[str, str] = {}
    for path in (file for source in sources for file in _files(source)):
        tables = read_toml(path)
        document = _merged(document, tables)
        origin |= dict.fromkeys(tables, f"{path}: ")
    if settings:
        document = _merged(document, {"settings": dict(settings)})
        origin.pop("settings", None)
    try:
        return schema.model_validate(document)
    except ValidationError as error:
        # A misspelt key is both unknown and missing, and the unknown one shows the mistake.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = ".".join(str(part) for part in first["loc"])
        why = "unknown key" if first["type"] == "extra_forbidden" else first["msg"]
        place = origin.get(key.partition(".")[0], "")
        raise UserError(f"{place}{key or 'rules'}: {why.removeprefix('Value error, ')}") from error


def _files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    if files := sorted(source.glob("*.toml")):
        return files
    raise UserError(f"{source} holds no .toml file")


def _merged(base: dict[str, Any], edits: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in edits.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both_tables else value
    return merged
