"""Builds the orders that save writing: last turn's again, and those for every turn."""

from collections.abc import Mapping
from functools import partial

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.astartes.slots import allow_in_prose
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear, always
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.tokens import ENDS, PUNCTUATION, Cue

_LINE_ENDS = ("NEWLINE", "PARAGRAPH")
# How many words apart two things may be, and still bear on each other.
_REACH = 120


def with_routine(builders: Mapping[str, Builder]) -> dict[str, Builder]:
    """Add `Repite` to a turn's builders, and let "every turn" govern each of them."""
    every = {**builders, "as_before": _repeat}
    governed = {name: partial(_governed, builder) for name, builder in every.items()}
    return {**governed, "end_every_turn": always(orders.EndEveryTurn)}


def _repeat(frame: Frame) -> Command:
    """Beside another order, "the same as ever" may only describe it."""
    text, start, end = frame.text, frame.clause.fills[0].start, frame.clause.fills[-1].end
    around = (*text.cues[max(start - _REACH, text.start) : start], *text.cues[end : end + _REACH])
    others = [cue for cue in around if cue.content or _names_an_action(text, cue)]
    others = [cue for cue in others if not cue.is_a("PLAYER", "ADD")]
    if frame.has("weak") and not frame.has("verbs") and others:
        raise Misfit
    for cue in others:
        between = range(min(cue.end, end), max(cue.start, start))
        if not any(text.starts(at, (*ENDS, "AND", "ADD")) for at in between):
            frame.doubt(problems.MaybeTalk())
    if others and text.starts(frame.clause.end, ("COLON",)):
        frame.doubt(problems.MaybeTalk())
    allow_in_prose(frame)
    return orders.Repeat()


def _names_an_action(text: Text, cue: Cue) -> bool:
    heads = (text.grammar.heads[kind] for kind in cue.kinds if kind in text.grammar.heads)
    named = (order for order, role in heads if role != "weak")
    return any(order.corrects and not (order.query or order.master) for order in named)


def _governed(builder: Builder, frame: Frame) -> Command | list[Command]:
    if not _is_for_every_turn(frame):
        built = builder(frame)
        return built if isinstance(built, Command) else list(built)
    try:
        built = builder(frame)
    except Unclear as unclear:
        choices, form = map(_standing, unclear.choices), unclear.form and _standing(unclear.form)
        raise Unclear(unclear.problem, list(choices), form) from None
    return list(map(_standing, [built] if isinstance(built, Command) else built))


def _standing(command: Command) -> Command:
    lasting = isinstance(command, orders.MinimumGarrisons | orders.InviteAlly)
    if lasting or not isinstance(command, orders.SingleOrder):
        return command
    # A form has blanks, which would not validate.
    return orders.EveryTurn.model_construct(order=command)


def _is_for_every_turn(frame: Frame) -> bool:
    """Tell whether "every turn" is among an order's words, right beside them, or over them."""
    text, fills = frame.text, frame.clause.fills
    start, end = min(fill.start for fill in fills), max(fill.end for fill in fills)
    # A correction keeps its order's slots, and has words of its own further on.
    own = range(frame.clause.start, frame.clause.end)
    if any(_says_so(text, at) for at in own) or _follows(text, max(end, frame.clause.end)):
        return True
    if "NOW" in frame.clause.kinds:
        return False
    back = reversed(range(max(start - _REACH, 0), start))
    cue = next((text.cues[at] for at in back if _says_so(text, at)), None)
    if cue is None:
        return False
    between = range(cue.end, start)
    if any(text.cues[at].is_a("NOW") for at in between):
        return False
    breaks = [at for at in between if text.starts(at, _LINE_ENDS)]
    if breaks:
        return _heads_a_list(text, cue.start, range(cue.end, breaks[0]), breaks)
    if all(text.starts(at, PUNCTUATION) for at in range(cue.end, max(frame.clause.start, cue.end))):
        return _stands_apart(text, cue.start) or text.starts(cue.end, ("COLON",))
    if any(text.starts(at, ENDS) for at in between):
        return False
    if text.starts(cue.end, ("COLON",)):
        return True
    # "Every turn I produce and explore" may mean both, or only the first.
    shared = any(isinstance(each, orders.EveryTurn) for each in frame.earlier[-1:])
    if shared and _stands_apart(text, cue.start):
        frame.doubt(problems.Ambiguous())
        return True
    return False


def _says_so(text: Text, at: int) -> bool:
    cue = text.cues[at]
    inside = any(before.end > at for before in text.cues[max(at - 2, 0) : at])
    return cue.is_a("EVERY_TURN") and not inside


def _stands_apart(text: Text, at: int) -> bool:
    """Tell whether a word starts its sentence or clause."""
    return at == 0 or text.cues[at - 1].is_a(*PUNCTUATION, "AND", "ADD", "COURTESY")


def _follows(text: Text, end: int) -> bool:
    """Tell whether only "every turn" comes between an order and the end of its sentence."""
    at = end + text.starts(end, ("COMMA", "OPEN", "DASH"))
    if at >= len(text) or not _says_so(text, at):
        return False
    after = text.cues[at].end
    return after == len(text) or text.starts(after, (*ENDS, "CLOSE"))


def _heads_a_list(text: Text, at: int, rest: range, breaks: list[int]) -> bool:
    """Tell whether "every turn" is a heading, with no blank line or other heading since."""
    bare = all(text.starts(each, PUNCTUATION) for each in rest)
    titled = _stands_apart(text, at) or text.starts(rest.start, ("COLON",))
    ended = any(
        text.starts(b, ("PARAGRAPH",)) or text.starts(b - 1, ("COLON",)) for b in breaks[1:]
    )
    return bare and titled and not ended
