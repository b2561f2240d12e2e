"""Builds the order that switches the autopilot."""

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders.reader.frames import Builder, Frame


def _autopilot(frame: Frame) -> Command:
    return orders.Autopilot(on=not (frame.has("off") or frame.get("verbs") == "off"))


BUILDERS: dict[str, Builder] = {"autopilot": _autopilot}
