"""Builds the orders about a battle: its crowns, its result and the epithets won in it."""

from pbem.games.contract import Command
from pbem.games.thule import orders
from pbem.games.thule.terms import BattleOutcome, Grade
from pbem.orders import problems
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear, always
from pbem.orders.reading import BLANK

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
    everything = getattr(own, "crowns", BLANK) if frame.has("everything") else BLANK
    return frame.make(orders.SpendCrowns, amount=everything)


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


def _result(frame: Frame) -> Command:
    outcomes, grades = _outcomes(frame), set(map(Grade, frame.all("grade")[-1:]))
    if len(set(frame.all("grade"))) > 1:
        frame.doubt(problems.UnsureCorrection())
    if frame.has("CRUSHED") or frame.has("WAS_CRUSHED") or frame.has("CRUSHES"):
        grades.add(Grade.MASSACRE)
    own = getattr(frame.situation.view, "own", None)
    rival = own.battle.rival(frame.situation.writer) if own and own.battle else None
    named = {*frame.all("winner", "PLAYER"), *frame.all("rival")} - {frame.situation.writer}
    scored = any(cue.is_a("NUMBER") for cue in frame.clause.unexplained)
    told = frame.has("nouns") or frame.has("score") or bool((grades or scored) and outcomes)
    if frame.clause.missing and frame.clause.free and not frame.has("COLON"):
        raise Misfit
    lost_track = "TO_ME" in frame.clause.kinds and not (told or frame.has("rival"))
    if (
        len(named) > 1
        or lost_track
        or (not told and (frame.clause.free or frame.clause.kinds & {"OURS", "NOT"}))
    ):
        raise Misfit
    frame.background = frame.situation.view.phase == "conquest"
    verb = any(token.mood for fill in frame.fills("outcome") for token in fill.tokens)
    marked = verb or any(map(frame.has, ("nouns", "score", "winner", "rival", "played", "LIGHT")))
    # "Victoria decisiva" among other words may be said of anybody's battle.
    marked |= frame.mentions("SUFFERED")
    if not marked and not frame.is_a_line:
        frame.doubt(problems.MaybeTalk())
    graded = frame.situation.turn != 0
    possible: list[Grade | None] = list(Grade) if graded else [None]
    points = frame.all("score", "NUMBER") or frame.all("side", "NUMBER")
    points = points if len(points) == 2 else []
    results = [
        orders.ReportResult(outcome=outcome, grade=grade, score=tuple(points) or None)
        for outcome in sorted(outcomes) or (BattleOutcome.WIN, BattleOutcome.LOSS)
        for grade in ([None] if outcome is BattleOutcome.DRAW else sorted(grades) or possible)
    ]
    if results[1:]:
        raise Unclear(UnclearResult(graded=graded), results)
    # Another player's victory may be in a battle that was not the writer's.
    hearsay = not (frame.has("LOST") or frame.has("WAS_CRUSHED")) and outcomes == {
        BattleOutcome.LOSS
    }
    if named - {rival} and (rival or hearsay):
        frame.doubt(UnclearResult(graded=graded))
    return results[0]


def _epithet(frame: Frame) -> Command:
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
    return frame.make(
        orders.GiveEpithet,
        character=character,
        epithet=frame.get("epithet", kind="EPITHET") or BLANK,
        place=frame.get("epithet", "", kind="NAME"),
        equipment=frame.get("equipment", "").rstrip(".)"),
    )


BUILDERS: dict[str, Builder] = {
    "crowns": _crowns,
    "result": _result,
    "as_story": always(orders.CountAsStory),
    "epithet": _epithet,
}
