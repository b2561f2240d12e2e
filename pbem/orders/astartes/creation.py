"""Builds the orders that create a legion."""

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.astartes.slots import amount
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear
from pbem.orders.words import fold

_ATTRIBUTES = ("exploration", "expansion", "extermination")


def bonus(frame: Frame, slot: str) -> int | None:
    """One of a planet's two bonuses."""
    if (points := amount(frame, slot if frame.has(slot) else "even_bonus")) is None:
        return None
    minus = any(token.kind == "MINUS" for fill in frame.fills(slot) for token in fill.tokens)
    return -points if minus else points


def terrain(frame: Frame) -> str | None:
    name: str | None = frame.get("terrain", frame.get("other_terrain"))
    return name and frame.situation.terms.original(name)


def _in_setup(frame: Frame) -> bool:
    view = frame.situation.view
    return bool(view.phase == "setup" or view.creating)


def _is_settled(frame: Frame) -> bool:
    """Whether he has a finished legion, which a sheet may describe beside its orders."""
    return frame.situation.view.own is not None and not _in_setup(frame)


def _is_heading(frame: Frame, name: str | None, field: str) -> bool:
    """Whether a line only repeats what his legion or homeworld is called, as a sheet does."""
    player = frame.situation.view.players.get(frame.situation.writer)
    known = fold(f"{getattr(player, field, '')} {frame.situation.writer}")
    return not _in_setup(frame) and fold(name or "") in known


def _legion(frame: Frame) -> Command:
    name, marked = frame.new_name("name"), frame.has("COLON") or frame.has("CALLED")
    if not name or not (_in_setup(frame) or (marked and not frame.clause.free)):
        raise Misfit
    for given in frame.fills("name"):
        # His own name may start it, as in "Lobos de Ceniza".
        own = (cue for cue in frame.clause.extra if cue.is_a("SELF") and cue.end == given.start)
        name = next((frame.text.typed(cue.start, given.end) for cue in own), name)
    frame.background = _is_heading(frame, name, "legion")
    if name.islower() and not marked:
        frame.doubt(problems.UnsureName(typed=name))
    return orders.NameLegion(name=name)


def _wished_legion(frame: Frame) -> Command:
    """The same words may be small talk: "quiero ser el primero", "llevo las cervezas"."""
    player = frame.situation.view.players.get(frame.situation.writer)
    name, article = frame.new_name("name"), frame.all("name")[0]
    named = any(isinstance(each, orders.NameLegion) for each in frame.earlier)
    named |= any(isinstance(each, orders.SetHomeworld) for each in frame.earlier) and frame.has(
        "CALLED"
    )
    if (
        not name
        or player is None
        or named
        or (name.islower() and (player.legion or article == name))
    ):
        raise Misfit
    if (article != "plural" and not frame.has("CALLED")) or name.islower() or player.legion:
        frame.doubt(problems.UnsureName(typed=name))
    return orders.NameLegion(name=name)


def _attributes(frame: Frame) -> Command:
    frame.background = _is_settled(frame)
    if row := frame.all("row"):
        return orders.SetAttributes(**dict(zip(_ATTRIBUTES, row * (3 // len(row)), strict=True)))
    scores = dict(zip(frame.all("score", "ATTRIBUTE"), frame.all("score", "NUMBER"), strict=True))
    if not scores:
        raise Unclear(problems.Incomplete())
    # "Exploración 2" by itself may as well be two explorations.
    if len(scores) == 1 and not (frame.has("nouns") or frame.has("PLUS")):
        frame.doubt(problems.UnclearAmount())
    return orders.SetAttributes(**scores)


def _skills(frame: Frame) -> Command:
    skills = tuple(frame.kept("skill"))
    if not (_in_setup(frame) or (frame.has("nouns") and not frame.clause.free) or skills[1:]):
        raise Misfit
    frame.background = _is_settled(frame)
    if not skills:
        raise Misfit if frame.clause.free else Unclear(problems.Incomplete())
    return orders.ChooseSkills(skills=skills)


def _homeworld(frame: Frame) -> Command:
    name, sector = frame.new_name("name") or frame.new_name("called"), frame.get("sector")
    # Alone after the label, a segmentum's name is where the world is.
    segmenta = {fold(each): each for each in frame.situation.view.segmenta}
    if name and not sector and not frame.is_quoted("name") and fold(name) in segmenta:
        name, sector = None, segmenta[fold(name)]
    kind = terrain(frame)
    # In "it is a Gloomy world", the capital is the terrain's.
    if name and not kind and frame.has("COPULA") and frame.has("ONE") and _follows_world(frame):
        name, kind = None, name
    order = orders.SetHomeworld(
        name=name,
        terrain=kind,
        segmentum=sector,
        chapters=bonus(frame, "chapter_bonus"),
        money=bonus(frame, "money_bonus"),
    )
    if order == orders.SetHomeworld() or not (
        _in_setup(frame) or frame.has("COLON") or order.segmentum
    ):
        raise Misfit
    frame.background = bool(name) and _is_heading(frame, name, "homeworld")
    if name and name.islower() and name.split()[3:] and not frame.is_quoted("name"):
        frame.doubt(problems.UnsureName(typed=name))
    return order


def _follows_world(frame: Frame) -> bool:
    return any(
        frame.text.starts(fill.start - 1, ("WORLD",)) and not fill.tokens[1:]
        for fill in frame.fills("name")
    )


def _default_legion(frame: Frame) -> list[Command]:
    """The usual choices, for the parts that neither his draft nor this mail has."""
    creating, usual = frame.situation.view.creating, frame.situation.rules.legion
    if creating is None:
        raise Misfit
    given = {type(each): each for each in frame.earlier}
    home = creating.sample_homeworld
    if isinstance(begun := given.pop(orders.SetHomeworld, None), orders.SetHomeworld):
        said = {field for field, value in vars(begun).items() if value is not None}
        said |= {"chapters", "money"} if said & {"chapters", "money"} else set()
        home = orders.SetHomeworld(**{k: v for k, v in vars(home).items() if k not in said})
    defaults: dict[str, Command] = {
        "name": orders.NameLegion(name=frame.situation.writer),
        "attributes": orders.SetAttributes(**dict.fromkeys(_ATTRIBUTES, usual.attribute)),
        "skills": orders.ChooseSkills(skills=usual.default_skills),
        "homeworld": home,
    }
    frame.infer()
    wanted = (defaults[part] for part in creating.missing)
    return [each for each in wanted if type(each) not in given and each != orders.SetHomeworld()]


BUILDERS: dict[str, Builder] = {
    "legion": _legion,
    "wished_legion": _wished_legion,
    "attributes": _attributes,
    "skills": _skills,
    "homeworld": _homeworld,
    "default_legion": _default_legion,
}
