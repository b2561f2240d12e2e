"""The galaxy, the legions and a legion in the making, as lists to be told."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.astartes.orders import ChooseSkills, MinimumGarrisons, SetAttributes
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import Planet
from pbem.games.astartes.view import AstartesView, Census, UnfinishedLegion
from pbem.games.contract import Order, Seat

# With more, only the planets that the reader has explored are described.
MOST_DESCRIBED = 150


@dataclass(frozen=True)
class SegmentumIndex:
    name: str
    described: Sequence[Planet]
    # The names of them all, if some are not described.
    census: Census | None


@dataclass(frozen=True)
class LegionRow:
    seat: Seat
    legion: str | None
    note: Literal["drafting", "ready", "exterminated", "left"] | None
    planets: int
    rank: int | None


@dataclass(frozen=True)
class DraftSummary:
    name: str | None
    has_attributes: bool
    has_homeworld: bool
    # What the homeworld lacks, of "name", "terrain", "segmentum" and "chapters".
    gaps: Sequence[str]
    # He may have taken a high number for a good one.
    worst_attribute: bool


def index_of(view: AstartesView, whole: bool = True) -> list[SegmentumIndex]:
    """List the planets. Unless `whole`, a large galaxy's list has only the explored ones."""
    if not is_vast(view):
        return [SegmentumIndex(name, view.planets_in(name), None) for name in view.segmenta]
    explored = view.own.legion.explored if view.own else {}
    return [
        SegmentumIndex(name, view.planets_in(name, explored), view.census(name) if whole else None)
        for name in view.segmenta
    ]


def is_vast(view: AstartesView) -> bool:
    return len(view.planets) > MOST_DESCRIBED


def legions_of(view: AstartesView) -> list[LegionRow]:
    rows = []
    for seat, player in view.players.items():
        ready = player.status == "drafting" and seat not in view.unfinished
        row = LegionRow(
            seat=seat,
            legion=player.legion,
            note="ready" if ready else None if player.status == "playing" else player.status,
            planets=len(view.planets_of(seat)),
            rank=player.rank,
        )
        rows.append(row)
    return sorted(rows, key=lambda row: (row.rank is None, row.rank, row.seat.lower()))


def draft_of(view: AstartesView) -> DraftSummary:
    assert view.creating and view.seat
    draft, parts = view.creating.draft, ("name", "terrain", "segmentum", "chapters")
    attributes = draft.attributes
    scores = attributes.exploration, attributes.expansion, attributes.extermination
    gaps = [part for part in parts if getattr(draft.homeworld, part) is None]
    return DraftSummary(
        name=view.players[view.seat].legion,
        has_attributes=any(scores),
        has_homeworld=len(gaps) < len(parts),
        gaps=gaps,
        worst_attribute=6 in scores,
    )


def sample_orders(creating: UnfinishedLegion, rules: AstartesRules) -> dict[str, Order]:
    """Make a valid order for each part of a legion but its name, keeping what he has chosen."""
    usual = rules.legion.attribute
    skills = tuple(dict.fromkeys((*creating.draft.skills, *rules.skills.names)))
    return {
        "attributes": SetAttributes(exploration=usual, expansion=usual, extermination=usual),
        "skills": ChooseSkills(skills=skills[: rules.legion.skills]),
        "homeworld": creating.sample_homeworld,
        "garrisons": MinimumGarrisons(),
    }
