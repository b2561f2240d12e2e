"""What each game's bots do besides playing well. A script is found by its game's name."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pbem.demo.bot import Bot
    from pbem.demo.cast import Cast
    from pbem.demo.progress import FinalStanding
    from pbem.referee.match import Match


@dataclass(frozen=True, kw_only=True)
class Script:
    # The match's name and players, in each language.
    casts: Mapping[str, Cast]
    settings: Mapping[str, object]
    # For the dice and for the bots.
    seed: str
    # The last turn, from the rules.
    turns: Callable[[Any], int]
    # Of a match that is over, the best first.
    standings: Callable[[Match], Sequence[FinalStanding]]
    # What a player and the master do on getting mail.
    player: Callable[[Bot], None]
    master: Callable[[Bot], None]


def scripted_games() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def script_of(game: str) -> Script:
    script: Script = import_module(f"{__name__}.{game}").SCRIPT
    return script
