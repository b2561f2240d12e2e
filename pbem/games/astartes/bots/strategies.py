"""The ways in which a bot plays: what legion it makes, and which aims it puts first."""

from collections.abc import Callable
from dataclasses import dataclass

from pbem.games.astartes.bots import growth, war
from pbem.games.astartes.bots.planner import Planner

Aim = Callable[[Planner], None]


@dataclass(frozen=True, kw_only=True)
class Strategy:
    # Added to the plain Exploración, Expansión and Exterminación. Lower is better.
    leaning: tuple[int, int, int] = (0, 0, 0)
    # Fields of the rules' `Skills`.
    skills: tuple[str, ...] = ()
    # What it does with its actions, first things first. Producción takes those that are left.
    aims: tuple[Aim, ...]
    # With this many planets, Producción comes before its aims.
    enough_planets: int
    # The share of its idle chapters that it adds to its garrisons.
    guard: float
    # It plays for somebody else: it lowers no garrison, and leaves the throne and allies alone.
    careful: bool = False


_SEARCHING = (growth.fund, growth.look_for_land)

STRATEGIES = {
    "producer": Strategy(
        skills=("stable_gene_seed", "tech_affinity"),
        aims=(growth.colonise, war.conquer_natives, war.raid, *_SEARCHING),
        enough_planets=5,
        guard=0.75,
    ),
    "raider": Strategy(
        leaning=(0, 1, -1),
        skills=("shock_troops", "prisoners"),
        aims=(
            war.raid,
            war.conquer_natives,
            growth.colonise,
            growth.fund,
            war.look_for_prey,
            growth.look_for_land,
            war.harass,
        ),
        enough_planets=8,
        guard=0.5,
    ),
    "settler": Strategy(
        leaning=(-1, -1, 2),
        skills=("diplomats", "tech_affinity"),
        aims=(growth.colonise, *_SEARCHING),
        enough_planets=11,
        guard=1,
    ),
    "turtle": Strategy(
        skills=("siege_experts", "tech_affinity"),
        aims=(growth.colonise, war.conquer_natives, growth.fortify, *_SEARCHING),
        enough_planets=5,
        guard=1,
    ),
}

AUTOPILOT = Strategy(aims=(growth.colonise, *_SEARCHING), enough_planets=8, guard=0, careful=True)
