"""When two names are the same name."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """Strip a name of its case, accents and extra spaces, for comparing."""
    letters = unicodedata.normalize("NFD", " ".join(name.casefold().split()))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
