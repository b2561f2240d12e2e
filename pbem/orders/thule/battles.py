"""Builds the orders about a battle: its crowns, its result and the epithets won in it."""

from itertools import pairwise

from pbem.games.contract import MASTER, Command, Seat
from pbem.games.thule import orders
from pbem.games.thule.terms import BattleOutcome, Grade
from pbem.games.values import replace
from pbem.orders import problems
from pbem.orders.reader.clauses import Clause
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear, always
from pbem.orders.reading import BLANK, Problem
from pbem.orders.thule.which_battle import (
    BattleName,
    battles_of,
    only_pair_of,
    recalls_another,
    turn_named,
)
from pbem.orders.words import fold

_OUTCOMES = {
    "WON": BattleOutcome.WIN,
    "CRUSHED": BattleOutcome.WIN,
    "DRAWN": BattleOutcome.DRAW,
    "LOST": BattleOutcome.LOSS,
    "WAS_CRUSHED": BattleOutcome.LOSS,
}


class UnclearResult(problems.UnclearReport):
    """It does not say both how the battle went for the writer and by what grade."""

    # Any victory is the same in the opening battle.
    graded: bool


class WhichMonth(Problem):
    """The mail speaks of an earlier month's battle, and the result does not say that it is its."""


def _crowns(frame: Frame) -> Command:
    view = frame.situation.view
    told = frame.has("weak") or frame.has("LIGHT") or frame.has("purpose")
    # On another phase's sheet, the figure is his treasury.
    labelled = any(frame.text.starts(fill.end, ("COLON",)) for fill in frame.fills("nouns"))
    listed = labelled or frame.has("amount")
    frame.background = listed and not told and view.phase not in ("battles", "challenges")
    if frame.has("none"):
        return orders.SpendCrowns(amount=0)
    named = frame.has("CROWNS") or view.phase == "battles"
    if (amount := frame.get("amount", frame.get("number"))) is not None:
        if frame.has("COPULA") and not told:
            raise Misfit
        exclaimed = not told and not frame.has("nouns") and frame.is_exclaimed
        if exclaimed or not named:
            frame.doubt(problems.MaybeTalk() if exclaimed else problems.UnclearAmount())
        return orders.SpendCrowns(amount=amount)
    if not (told and named):
        raise Misfit
    own = view.players.get(frame.situation.writer)
    frame.infer()
    held = getattr(own, "crowns", None) if frame.has("everything") else None
    amount = BLANK if held is None else held // frame.get("everything", 1)
    return frame.make(orders.SpendCrowns, amount=amount)


def _outcomes(frame: Frame) -> set[BattleOutcome]:
    """How a result says that the battle went for its writer."""
    kinds = [token.kind for fill in frame.fills("outcome") for token in fill.tokens]
    said = {_OUTCOMES[kind] for kind in kinds}
    ends = {fill.end for slot in ("outcome", "grade", "nouns") for fill in frame.fills(slot)}
    near = (f for f in frame.fills("winner") if f.tokens[0].kind != "OF" or f.start in ends)
    if kinds[-1:] == ["DRAWN"]:
        # A winner named before a draw was named in error.
        near = (fill for fill in near if fill.start > frame.fills("outcome")[-1].start)
    for winner in (value for fill in near for value in fill.values):
        # Before a name, "victoria" is that player's.
        mine = winner in ("me", frame.situation.writer)
        if not (mine and said == {BattleOutcome.LOSS}):
            said = (said - {BattleOutcome.WIN}) | {
                BattleOutcome.WIN if mine else BattleOutcome.LOSS
            }
    return said


def _results(frame: Frame) -> list[Command]:
    """One result, or one for each of two battles that are named on lines of their own."""
    starts = [fill.start for fill in frame.fills("nouns")]
    two_battles = len(set(frame.all("rival"))) > 1 or len(frame.fills("battle")) > 1
    if not (starts[1:] and two_battles):
        return [_result(frame)]
    results = []
    for start, end in pairwise([*starts, frame.clause.end]):
        fills = tuple(fill for fill in frame.clause.fills if start <= fill.start < end)
        part = Frame(Clause(frame.clause.order, start, end, fills), frame.text, frame.situation, ())
        results.append(_result(part))
        frame.absorb([frame, part])
    return results


def _result(frame: Frame) -> Command:
    outcomes, grades = _outcomes(frame), set(map(Grade, frame.all("grade")[-1:]))
    if len(set(frame.all("grade"))) > 1:
        frame.doubt(problems.UnsureCorrection())
    if frame.has("CRUSHED") or frame.has("WAS_CRUSHED") or frame.has("CRUSHES"):
        grades.add(Grade.MASSACRE)
    writer = frame.situation.writer
    rivals = {battle.rival(writer) for battle in battles_of(frame, writer)}
    named = {*frame.all("winner", "PLAYER"), *frame.all("rival")} - {writer}
    if writer == MASTER and len(named) == 1 == len(outcomes):
        ruling = _ruling(frame, min(named), min(outcomes), grades)
        if ruling:
            return ruling
    scored = any(cue.is_a("NUMBER") for cue in frame.clause.unexplained)
    told = any(map(frame.has, ("nouns", "score", "played", "CRUSHED", "WAS_CRUSHED")))
    told |= bool((grades or scored) and outcomes)
    if (
        frame.clause.missing
        and (frame.clause.free or frame.has("DEFINITE"))
        and not frame.has("COLON")
    ):
        raise Misfit
    lost_track = "TO_ME" in frame.clause.kinds and not (told or frame.has("rival"))
    if (
        len(named) > 1
        or lost_track
        or (not told and (frame.clause.free or frame.clause.kinds & {"OURS", "NOT"}))
    ):
        raise Misfit
    known = all(each.basis and each.basis.played for each in battles_of(frame, writer))
    frame.background = frame.situation.view.phase == "conquest" and known
    verb = any(token.mood for fill in frame.fills("outcome") for token in fill.tokens)
    marked = verb or any(map(frame.has, ("nouns", "score", "winner", "rival", "played", "LIGHT")))
    marked = marked or frame.has("battle")
    # "Victoria decisiva" among other words may be said of anybody's battle.
    marked |= frame.mentions("SUFFERED")
    if not marked and not frame.is_a_line:
        frame.doubt(problems.MaybeTalk())
    graded = frame.situation.turn != 0
    possible: list[Grade | None] = list(Grade) if graded else [None]
    points = frame.all("score", "NUMBER") or frame.all("side", "NUMBER")
    # "Uno a uno" in the tale of a victory is no score.
    spelt = any(frame.text.words[fill.end - 1].key.isalpha() for fill in frame.fills("score"))
    level = spelt and len(set(points)) == 1 and BattleOutcome.DRAW not in outcomes
    points = points if len(points) == 2 and not level else []
    name = _name_of_battle(frame, named, rivals)
    results = [
        orders.ReportResult(outcome=outcome, grade=grade, score=tuple(points) or None, **name)
        for outcome in sorted(outcomes) or (BattleOutcome.WIN, BattleOutcome.LOSS)
        for grade in ([None] if outcome is BattleOutcome.DRAW else sorted(grades) or possible)
    ]
    if results[1:]:
        raise Unclear(UnclearResult(graded=graded), results)
    # Another player's victory may be in a battle that was not the writer's.
    hearsay = not (frame.has("LOST") or frame.has("WAS_CRUSHED")) and outcomes == {
        BattleOutcome.LOSS
    }
    if named - rivals and hearsay and not name["rival"]:
        frame.doubt(UnclearResult(graded=graded))
    if (earlier := recalls_another(frame, writer)) is not None and not name["rival"]:
        # If that battle is closed, he is told so, and not led to record it as this month's.
        closed = any(each.turn == earlier and each.verdict for each in battles_of(frame, writer))
        turns = (earlier,) if closed else (earlier, frame.situation.view.turn)
        raise Unclear(WhichMonth(), [replace(results[0], turn=turn) for turn in turns])
    return results[0]


def _ruling(frame: Frame, seat: Seat, outcome: BattleOutcome, grades: set[Grade]) -> Command | None:
    """The master's result against one seat is told from the side of that seat's rival."""
    drawn = outcome is BattleOutcome.DRAW
    if (frame.has("winner") and not drawn) or not (pair := only_pair_of(frame, seat)):
        return None
    ruling = orders.SetResult(first=pair[0], second=pair[1], turn=turn_named(frame, seat))
    if drawn:
        return ruling
    winner = seat if outcome is BattleOutcome.LOSS else min({*pair} - {seat})
    possible: list[Grade | None] = list(Grade) if frame.situation.turn else [None]
    rulings = [replace(ruling, winner=winner, grade=each) for each in sorted(grades) or possible]
    if rulings[1:]:
        raise Unclear(problems.Incomplete(), rulings)
    return rulings[0]


def _name_of_battle(frame: Frame, named: set[Seat], rivals: set[Seat]) -> BattleName:
    """The rival is kept if he heads the result, or if he is not simply the writer's only one."""
    heads = any(frame.text.starts(fill.end, ("COLON",)) for fill in frame.fills("rival"))
    labelled = frame.has("nouns") or frame.has("battle")
    own = battles_of(frame, frame.situation.writer)
    matters = (heads and labelled) or (own and (named != rivals or own[1:]))
    turn = turn_named(frame, frame.situation.writer)
    return BattleName(rival=min(named) if named and matters else None, turn=turn)


def _epithet(frame: Frame) -> list[Command]:
    if not (frame.has("nouns") or frame.has("dub") or frame.has("character")):
        raise Misfit
    character = frame.new_name("character")
    if (
        character
        and character.islower()
        and not frame.has("COLON")
        and not frame.text.source[1:].islower()
    ):
        character = None
    character = character or frame.last_new_name() or BLANK
    equipment = _first_sentence(frame.get("equipment", frame.get("kit", "").partition(")")[0]))
    apart = _equipment_of_another_line(frame)
    if apart and fold(apart.character) == fold(character):
        equipment, apart = apart.equipment, None
    elif apart:
        equipment = ""
    # Saying the name again does not take his equipment away.
    own = frame.situation.view.players.get(frame.situation.writer)
    held = (h.equipment for h in own.honours if fold(h.character) == fold(character)) if own else ()
    given = frame.make(
        orders.GiveEpithet,
        character=character,
        epithet=frame.get("epithet", kind="EPITHET") or BLANK,
        place=frame.get("epithet", "", kind="NAME"),
        equipment=equipment or next(iter(held), ""),
    )
    return [given, apart] if apart else [given]


def _first_sentence(equipment: str) -> str:
    """Everybody is told of it, and what follows on its line may be for the referee alone."""
    return equipment.partition(". ")[0].rstrip(".)")


def _equipment_of_another_line(frame: Frame) -> orders.SetEquipment | None:
    """Under an epithet, "the equipment of Brokk: an axe" looks like its own "equipment: …"."""
    text = frame.text
    for rest in (fill.tokens[-1] for fill in frame.fills("equipment")):
        colon = next((at for at in range(rest.start, rest.end) if text.starts(at, ("COLON",))), 0)
        if text.starts(rest.start, ("OF",)) and rest.start + 1 < colon < rest.end - 1:
            name, equipment = text.typed(rest.start + 1, colon), text.typed(colon + 1, rest.end)
            return orders.SetEquipment(character=name, equipment=equipment.rstrip("."))
    return None


def _equipment(frame: Frame) -> Command:
    known = frame.get("character", kind="CHARACTER")
    labelled = frame.has("nouns") and frame.has("COLON")
    if frame.clause.missing or not (known or labelled):
        raise Misfit
    if not frame.has("nouns"):
        # "Brokk lleva tres días sin dormir" is only a tale.
        frame.doubt(problems.MaybeTalk())
    equipment = _first_sentence(frame.get("equipment", kind="TEXT"))
    character = known or frame.new_name("character") or BLANK
    return frame.make(orders.SetEquipment, character=character, equipment=equipment)


BUILDERS: dict[str, Builder] = {
    "crowns": _crowns,
    "result": _results,
    "as_story": always(orders.CountAsStory),
    "epithet": _epithet,
    "set_equipment": _equipment,
}
