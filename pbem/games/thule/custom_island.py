"""An island as the master types it in a rules file."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from pbem.games.thule.island import Island, of_columns
from pbem.games.thule.spelling import fold
from pbem.games.thule.terms import Terrain
from pbem.games.values import Value, replace

SEA = "~"
TypedHex = Annotated[str, AfterValidator(str.upper)]


class CustomIsland(Value):
    columns: Annotated[tuple[str, ...], Field(min_length=1, max_length=26)]
    landings: Annotated[tuple[TypedHex, ...], Field(min_length=2)]
    ruins: TypedHex

    def read(self, legend: Mapping[str, Terrain]) -> Island:
        """Build the island, or raise a ValueError that names the key at fault."""
        island = of_columns([list(_cells(column, legend)) for column in self.columns])
        for key, names in (("landings", self.landings), ("ruins", (self.ruins,))):
            if lost := [name for name in names if name not in island.tiles]:
                raise ValueError(f"{key}: {lost[0]} is not on the island")
        if len({*self.landings, self.ruins}) <= len(self.landings):
            raise ValueError("landings: each must be a different hex, and none the ruins")
        return replace(island, landings=self.landings, ruins=self.ruins)


def _cells(column: str, legend: Mapping[str, Terrain]) -> Iterator[Terrain | None]:
    for word in fold(column.replace(",", " ")).split():
        # Letters need no spaces between them.
        for cell in [word] if word in legend else word:
            if cell != SEA and cell not in legend:
                letters = ", ".join(key.upper() for key in legend if len(key) == 1)
                raise ValueError(f"columns: {word!r} is no terrain; use {letters} or {SEA}")
            yield legend.get(cell)
