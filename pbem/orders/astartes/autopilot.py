"""Builds the order that switches the autopilot."""

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.reader.frames import Builder, Frame
from pbem.orders.reader.lexer import PUNCTUATION


def _autopilot(frame: Frame) -> Command:
    text, yeses = frame.text, frame.fills("on")
    # An unaccented yes with more words after it may be an "if".
    if any(
        text.starts(each.start, ("IF",))
        and text.words[each.start].text.isascii()
        and not (each.end == len(text) or text.starts(each.end, (*PUNCTUATION, "COURTESY")))
        for each in yeses
    ):
        frame.doubt(problems.MaybeTalk())
    off = frame.get("verbs") == "off" or (frame.has("off") and not yeses)
    return orders.Autopilot(on=not off)


BUILDERS: dict[str, Builder] = {"autopilot": _autopilot}
