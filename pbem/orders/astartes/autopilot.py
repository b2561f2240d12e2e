"""Builds the order that switches the autopilot."""

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders.reader.frames import Builder, Frame


def _autopilot(frame: Frame) -> Command:
    # After "turn it on", a "no" with more words after it is about something else.
    denied = frame.has("off") and not (
        frame.has("on") or (frame.get("verbs") and frame.clause.free)
    )
    off = frame.get("verbs") == "off" or denied
    return orders.Autopilot(on=not off)


BUILDERS: dict[str, Builder] = {"autopilot": _autopilot}
