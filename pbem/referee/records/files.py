"""Reads a record or an export from a file."""

import json
from pathlib import Path

from pydantic import ValidationError

from pbem.referee.commit.record import MatchRecord
from pbem.referee.records.export import Export
from pbem.referee.stored.journal import FORMAT
from pbem.resources import UserError, read_text

_KINDS: dict[str, type[MatchRecord]] = {"record": MatchRecord, "export": Export}


def read_record(path: Path) -> MatchRecord:
    text = read_text(path)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not JSON: {error}") from error
    if not isinstance(document, dict) or str(document.get("pbem")) not in _KINDS:
        raise UserError(f"{path} is neither a match's record nor an export")
    if isinstance(version := document.get("format"), int) and version > FORMAT:
        raise UserError(f"{path} has format {version}, from a newer pbem: upgrade pbem")
    try:
        return _KINDS[document["pbem"]].model_validate_json(text)
    except ValidationError as error:
        raise damaged(path, error) from error


def damaged(path: Path, error: ValidationError) -> UserError:
    first = error.errors()[0]
    return UserError(f"{path} is damaged at {'.'.join(map(str, first['loc']))}: {first['msg']}")
