"""Builds the order that switches the autopilot."""

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders.reader.frames import Builder, Frame


def _autopilot(frame: Frame) -> Command:
    off = frame.get("verbs") == "off" or (frame.has("off") and not frame.has("on"))
    return orders.Autopilot(on=not off)


BUILDERS: dict[str, Builder] = {"autopilot": _autopilot}
