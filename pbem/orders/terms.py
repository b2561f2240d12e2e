"""The names in a game's rule files, such as its skills, as one language says them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from pbem.orders.words import fold
from pbem.resources import RULES, read_toml


@dataclass(frozen=True)
class Terms:
    """A name that has no translation, as in a group's own rule file, stays as it is."""

    translations: Mapping[str, str] = field(default_factory=dict)

    def translated(self, name: str) -> str:
        return self.translations.get(name, name)

    def original(self, typed: str) -> str:
        """The name that a match stores for what a player typed."""
        found = (name for name, text in self.translations.items() if fold(text) == fold(typed))
        return next(found, typed)


@cache
def terms_of(game: str, locale: str) -> Terms:
    """The language of the rule files themselves needs no `terms.toml`."""
    path = RULES / game / locale / "terms.toml"
    return Terms(read_toml(path)["terms"] if path.exists() else {})
