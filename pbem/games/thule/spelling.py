"""When two names are the same name."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """A name without its case, accents or extra spaces, for comparing."""
    letters = unicodedata.normalize("NFD", " ".join(name.casefold().split()))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
