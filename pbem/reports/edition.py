"""A game with all that goes with it: its language, its wording, its rule files and its map."""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pbem.games
from pbem.games.contract import AnyGame, Order
from pbem.orders.language import Language, language_of
from pbem.reports.wording import Wording
from pbem.resources import DEFAULT_LOCALE, RULES, UserError, locales_of, templates_in

# From the public view and the rules to the `map` that the game's `map.svg.j2` draws.
Artist = Callable[[Any, Any], object]


@dataclass(frozen=True)
class Edition:
    name: str
    game: AnyGame
    language: Language
    wording: Wording
    rules: Path
    artist: Artist | None = None
    # The orders that a mail puts forward to a view's seat, given the rules.
    suggested_orders: Callable[[Any, Any], Sequence[Order]] = lambda view, rules: ()

    @property
    def locale(self) -> str:
        return self.language.locale

    @property
    def locales(self) -> list[str]:
        """Every language in which the game can be played."""
        return locales_of(self.name)

    def in_locale(self, locale: str) -> "Edition":
        return self if locale == self.locale else shipped_edition(self.name, locale)


def shipped_games() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(pbem.games.__path__) if module.ispkg]


def shipped_edition(name: str, locale: str = DEFAULT_LOCALE) -> Edition:
    """Load a game's parts by its name, so that adding a game changes no other file."""
    return _edition(name, locale)


@cache
def _edition(name: str, locale: str) -> Edition:
    if name not in shipped_games():
        raise UserError(f"there is no game {name!r}: choose {' or '.join(shipped_games())}")
    package = f"pbem.reports.{name}"
    outline = import_module(package) if find_spec(package) else None
    return Edition(
        name=name,
        game=import_module(f"pbem.games.{name}").GAME,
        language=language_of(name, locale),
        wording=Wording(name, templates_in(locale), RULES / name, outline),
        rules=RULES / name,
        artist=getattr(outline, "lay_out", None),
        suggested_orders=getattr(outline, "suggested_orders", Edition.suggested_orders),
    )
