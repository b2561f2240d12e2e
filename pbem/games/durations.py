"""Lengths of time in settings: "7d", "36h", "90m", or a plain number of days."""

import re
from datetime import timedelta
from typing import Annotated

from pydantic import ValidationError, ValidatorFunctionWrapHandler, WrapValidator

_UNITS = {"": "days", "d": "days", "h": "hours", "m": "minutes", "s": "seconds", "w": "weeks"}
_LONGEST = timedelta(days=366)
_SHORT = re.compile(r"\s*(\d{1,6})\s*(?:([dhmsw])[^\W\d]*)?\s*")


def _read(value: object, parse: ValidatorFunctionWrapHandler) -> timedelta:
    short = _SHORT.fullmatch(str(value)) if isinstance(value, int | str) else None
    try:
        length = timedelta(**{_UNITS[short[2] or ""]: int(short[1])}) if short else parse(value)
    except ValidationError:
        length = timedelta(0)
    if not timedelta(0) < length <= _LONGEST:
        raise ValueError(
            f"must be a length of time above zero and up to {_LONGEST.days} days, "
            "such as 7d, 36h or 90m"
        )
    return length


Duration = Annotated[timedelta, WrapValidator(_read)]
