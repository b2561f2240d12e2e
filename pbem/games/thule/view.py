"""What a seat may know of a campaign."""

from pbem.games.contract import Seat
from pbem.games.thule.rules import Epithet
from pbem.games.thule.terms import Building, Hex, Terrain
from pbem.games.values import Value


class HexView(Value):
    name: Hex
    # Flat-topped hexes. The column counts from 0; `y` counts half hexes down from the top, so
    # the next hex of a column is at y + 2, and those of the next column at y - 1 and y + 1.
    column: int
    y: int
    terrain: Terrain
    owner: Seat | None
    building: Building | None
    # Whose capital it was founded as.
    capital: Seat | None
    landing: bool
    ruins: bool
    coast: bool
    # Its owner or building changed this month.
    changed: bool


class PlayerView(Value):
    seat: Seat
    # Empty until he names it.
    army: str
    hexes: tuple[Hex, ...]
    capital: Hex | None
    crowns: int
    points: int
    # All three of his army's, given or not.
    epithets: tuple[Epithet, ...]


class View(Value):
    seat: Seat | None
    turn: int
    phase: str
    hexes: dict[Hex, HexView]
    # In the order in which they joined, which never changes.
    players: dict[Seat, PlayerView]
