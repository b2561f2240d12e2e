"""Tells players apart in a picture: by colour and, for the colour-blind, by initial."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count

from pbem.games.contract import Seat
from pbem.orders.words import fold
from pbem.reports.map_labels import drawable

_WHITE, _BLACK = "#fff", "#14161c"
# Each with the ink that reads on it. They all stand out from parchment and from night sky.
_COLOURS = (
    ("#d7352b", _WHITE),
    ("#2a6fdb", _WHITE),
    ("#f4c20d", _BLACK),
    ("#9446c9", _WHITE),
    ("#f5821f", _BLACK),
    ("#19c2c9", _BLACK),
    ("#f078b8", _BLACK),
    ("#148a45", _WHITE),
    ("#8d5a2b", _WHITE),
    ("#a9d62e", _BLACK),
    ("#667085", _WHITE),
    ("#a8175c", _WHITE),
)


@dataclass(frozen=True)
class Emblem:
    seat: Seat
    initial: str
    colour: str
    ink: str


def emblems_of(numbers: Mapping[Seat, int]) -> dict[Seat, Emblem]:
    """Give each seat a colour and an initial, by order of joining, so a newcomer changes none."""
    emblems: dict[Seat, Emblem] = {}
    taken: set[str] = set()
    serials: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for seat in sorted(numbers, key=numbers.__getitem__):
        # On a map's small badges, an accent is too little to tell two letters apart.
        initial = next(each for each in _initials(seat, serials) if fold(each) not in taken)
        taken.add(fold(initial))
        emblems[seat] = Emblem(seat, initial, *_COLOURS[numbers[seat] % len(_COLOURS)])
    return emblems


def _initials(seat: Seat, serials: Mapping[str, Iterator[int]]) -> Iterable[str]:
    first, *rest = [each for each in drawable(seat.upper()) if each.isalnum()] or ["?"]
    return chain([first], (first + each for each in rest), (f"{first}{n}" for n in serials[first]))
