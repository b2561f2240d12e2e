"""When two names are the same name, and which signs a planet's may have."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Reduce a name to its letters and digits, without case or accents, for comparing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def fits_in_a_line(name: str) -> bool:
    """Tell whether a name can stand in an order line, where most signs have a meaning."""
    return all(sign.isalnum() or sign in " -'’" for sign in name)
