"""Lengths of time in settings: "7d", "36h", "90m", or a plain number of days."""

import re
from datetime import timedelta
from typing import Annotated

from pydantic import BeforeValidator, Field

_UNITS = {"": "days", "d": "days", "h": "hours", "m": "minutes", "s": "seconds", "w": "weeks"}
_SHORT = re.compile(r"\s*(\d{1,6})\s*(?:([dhmsw])[^\W\d]*)?\s*")


def _read(value: object) -> object:
    short = _SHORT.fullmatch(str(value)) if isinstance(value, int | str) else None
    return timedelta(**{_UNITS[short[2] or ""]: int(short[1])}) if short else value


Duration = Annotated[
    timedelta, BeforeValidator(_read), Field(gt=timedelta(0), le=timedelta(days=366))
]
