"""The names in a game's demo, from its `demo/cast.toml`."""

from typing import Self

from pbem.games.contract import Seat
from pbem.games.values import Value
from pbem.resources import TEMPLATES, read_toml


class Cast(Value):
    match: str
    players: tuple[Seat, ...]

    @classmethod
    def of(cls, game: str) -> Self:
        return cls.model_validate(read_toml(TEMPLATES / game / "demo" / "cast.toml"))
