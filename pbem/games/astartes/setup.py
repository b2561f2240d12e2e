"""The set-up: creating a legion, one field at a time, and founding it on the map."""

from collections import Counter
from itertools import cycle
from typing import TypeVar, assert_never

from pbem.games.astartes import events, refusals
from pbem.games.astartes.galaxy import Galaxy, fresh_name, held_by
from pbem.games.astartes.names import check_name, check_planet_name, check_word
from pbem.games.astartes.orders import (
    ChooseSkills,
    Creation,
    MinimumGarrisons,
    NameLegion,
    SetAttributes,
    SetHomeworld,
)
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.spelling import fold
from pbem.games.astartes.state import AstartesState, Legion, LegionAttributes, Planet
from pbem.games.contract import Refusal, Seat, Step
from pbem.games.values import replace

Partial = TypeVar("Partial", SetAttributes, SetHomeworld)


def give(
    state: AstartesState, seat: Seat, order: Creation | MinimumGarrisons, rules: AstartesRules
) -> Step[AstartesState] | Refusal:
    match order:
        case NameLegion():
            outcome = _name(state, seat, order, rules)
        case SetAttributes():
            outcome = _attributes(state, seat, order, rules)
        case ChooseSkills():
            outcome = _skills(state, seat, order, rules)
        case SetHomeworld():
            outcome = _homeworld(state, seat, order, rules)
        case MinimumGarrisons():
            outcome = _redraft(state, seat, minimum_garrisons=order.on)
        case _:
            assert_never(order)
    if isinstance(outcome, Refusal):
        return outcome
    return Step(_redraft(outcome, seat, complete=not missing(outcome, seat, rules)))


def unfinished(state: AstartesState) -> tuple[Seat, ...]:
    """List the people whose legions are not complete. Nobody waits for a bot's."""
    drafts = sorted(state.drafts.items())
    return tuple(seat for seat, draft in drafts if not (draft.complete or seat in state.bots))


def missing(state: AstartesState, seat: Seat, rules: AstartesRules) -> tuple[str, ...]:
    draft = state.drafts[seat]
    lacks = {
        "name": state.players[seat].legion is None,
        "attributes": bool(_blanks(draft.attributes)),
        "skills": len(draft.skills) < rules.legion.skills,
        "homeworld": bool(_blanks(draft.homeworld)),
    }
    return tuple(part for part, lacking in lacks.items() if lacking)


def _name(
    state: AstartesState, seat: Seat, order: NameLegion, rules: AstartesRules
) -> AstartesState | Refusal:
    taken = {
        fold(name)
        for other, player in state.players.items()
        for name in (other, player.legion)
        if name and other != seat
    }
    return check_name(order.name, taken, rules) or state.with_player(seat, legion=order.name)


def _attributes(
    state: AstartesState, seat: Seat, order: SetAttributes, rules: AstartesRules
) -> AstartesState | Refusal:
    limits, earlier = rules.legion, state.drafts[seat].attributes
    total = 3 * limits.attribute
    given = _given(order)
    if len(given) == 2:
        order = replace(order, **{_blanks(order)[0]: total - sum(given.values())})
    merged = _merged(earlier, order)
    # Changing one of three that added up starts afresh, since the others may follow.
    if not _blanks(earlier) and sum(_given(merged).values()) != total:
        merged = order
    values = _given(merged).values()
    in_range = all(limits.best_attribute <= value <= limits.worst_attribute for value in values)
    if not in_range or (not _blanks(merged) and sum(values) != total):
        return refusals.BadAttributes(instead=(_plain_attributes(rules),))
    return _redraft(state, seat, attributes=merged)


def _skills(
    state: AstartesState, seat: Seat, order: ChooseSkills, rules: AstartesRules
) -> AstartesState | Refusal:
    for name in order.skills:
        if name not in rules.skills.names:
            return refusals.NoSuchName(what="skill", name=name)
    wanted, chosen = rules.legion.skills, tuple(dict.fromkeys(order.skills))
    if len(chosen) > wanted:
        return refusals.BadSkills(instead=(ChooseSkills(skills=chosen[:wanted]),))
    if not chosen or len(chosen) < len(order.skills):
        return refusals.BadSkills()
    together = tuple(dict.fromkeys(state.drafts[seat].skills + chosen))
    return _redraft(state, seat, skills=together if len(together) <= wanted else chosen)


def _homeworld(
    state: AstartesState, seat: Seat, order: SetHomeworld, rules: AstartesRules
) -> AstartesState | Refusal:
    points, earlier = rules.legion.homeworld_points, state.drafts[seat].homeworld
    if order.name is not None:
        taken = Galaxy(state.with_player(seat, homeworld=None)).names
        if refusal := check_planet_name(order.name, taken, rules):
            return refusal
    if order.terrain is not None and (refusal := check_word(order.terrain, rules)):
        return refusal
    if order.segmentum is not None and order.segmentum not in rules.segmenta:
        return refusals.NoSuchName(what="segmentum", name=order.segmentum)
    if order.chapters is not None or order.money is not None:
        chapters = points - (order.money or 0) if order.chapters is None else order.chapters
        money = points - chapters if order.money is None else order.money
        if min(chapters, money) < 0 or chapters + money != points:
            splits = (replace(order, chapters=n, money=points - n) for n in range(points, -1, -1))
            return refusals.BadHomeworldBonus(instead=tuple(splits))
        order = replace(order, chapters=chapters, money=money)
    merged = _merged(earlier, order)
    return _redraft(state, seat, homeworld=merged).with_player(seat, homeworld=merged.name)


def complete(state: AstartesState, seat: Seat, rules: AstartesRules) -> Step[AstartesState]:
    """Fill in whatever a legion lacks with plain defaults, and tell its player."""
    lacking, draft = missing(state, seat, rules), state.drafts[seat]
    skills = tuple(dict.fromkeys(draft.skills + rules.legion.default_skills))
    name = NameLegion(name=state.players[seat].legion or seat)
    attributes = _plain_attributes(rules) if "attributes" in lacking else draft.attributes
    chosen = ChooseSkills(skills=skills[: rules.legion.skills])
    crowd = Counter(each.homeworld.segmentum for each in state.drafts.values())
    emptiest = min(sorted(rules.segmenta), key=crowd.__getitem__)
    segmentum = draft.homeworld.segmentum or emptiest
    world = fresh_name(segmentum, Galaxy(state).names, rules)
    homeworld = _merged(_plain_homeworld(world, segmentum, rules), draft.homeworld)
    parts = {"attributes": attributes, "skills": chosen.skills, "homeworld": homeworld}
    state = _redraft(state, seat, **parts, complete=True)
    state = state.with_player(seat, legion=name.name, homeworld=homeworld.name)
    lines: dict[str, Creation] = {
        "name": name,
        "attributes": attributes,
        "skills": chosen,
        "homeworld": homeworld,
    }
    told = events.DefaultsGiven(
        to=(seat,), seat=seat, orders=tuple(lines[each] for each in lacking)
    )
    return Step(state, [told] if lacking else [])


def _plain_attributes(rules: AstartesRules) -> SetAttributes:
    plain = rules.legion.attribute
    return SetAttributes(exploration=plain, expansion=plain, extermination=plain)


def sample_homeworld(state: AstartesState, seat: Seat, rules: AstartesRules) -> SetHomeworld:
    """Complete a player's homeworld line as an example.

    Each seat gets a different name, so that all can copy their own example.
    """
    taken = {*Galaxy(state).names}
    for other, segmentum in zip(sorted(state.players), cycle(rules.segmenta)):
        name = fresh_name(segmentum, taken, rules)
        if other == seat:
            break
        taken.add(fold(name))
    return _merged(_plain_homeworld(name, segmentum, rules), state.drafts[seat].homeworld)


def _plain_homeworld(name: str, segmentum: str, rules: AstartesRules) -> SetHomeworld:
    points = rules.legion.homeworld_points
    return SetHomeworld(
        name=name,
        terrain=rules.legion.default_terrain,
        segmentum=segmentum,
        chapters=points // 2,
        money=points - points // 2,
    )


def found(state: AstartesState, seat: Seat, rules: AstartesRules) -> Step[AstartesState]:
    """Put a complete legion on the map."""
    draft = state.drafts[seat]
    world = Planet.model_validate(dict(draft.homeworld) | {"home_of": seat})
    charted = sorted(name for name, each in state.planets.items() if each.charted)
    legion = Legion(
        attributes=LegionAttributes.model_validate(dict(draft.attributes)),
        skills=draft.skills,
        chapters=rules.legion.chapters,
        money=rules.legion.money,
        explored=dict.fromkeys([world.name, *charted], state.turn),
        minimum_garrisons=draft.minimum_garrisons,
        autopilot=draft.autopilot,
    )
    world = held_by(world, seat, legion, state.turn, rules)
    state = replace(
        state.with_planet(world).with_player(seat, status="playing"),
        drafts={other: each for other, each in state.drafts.items() if other != seat},
        legions=state.legions | {seat: legion},
    )
    name = state.players[seat].legion or seat
    return Step(state, [events.LegionFounded(seat=seat, legion=name, homeworld=world)])


def _redraft(state: AstartesState, seat: Seat, **changes: object) -> AstartesState:
    return replace(state, drafts=state.drafts | {seat: replace(state.drafts[seat], **changes)})


def _given(order: SetAttributes) -> dict[str, int]:
    return {field: value for field, value in order if value is not None}


def _blanks(order: SetAttributes | SetHomeworld) -> list[str]:
    return [field for field, value in order if value is None]


def _merged(earlier: Partial, later: Partial) -> Partial:
    return replace(earlier, **{field: value for field, value in later if value is not None})
