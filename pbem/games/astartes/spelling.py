"""When two names are the same name, and which signs a planet's may have."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def fits_in_a_line(name: str) -> bool:
    """A planet's name stands inside order lines, where other signs would mean something."""
    return all(sign.isalnum() or sign in " -'’" for sign in name)
