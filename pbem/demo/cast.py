"""The names in a game's demo, from its `demo/cast.toml`."""

from typing import Self

from pbem.games.contract import Seat
from pbem.games.values import Value
from pbem.resources import TEMPLATES, read_toml


class Cast(Value):
    match: str
    players: tuple[Seat, ...]

    @classmethod
    def by_locale(cls, game: str) -> dict[str, Self]:
        paths = sorted(TEMPLATES.parent.glob(f"*/{game}/demo/cast.toml"))
        return {path.parents[2].name: cls.model_validate(read_toml(path)) for path in paths}
