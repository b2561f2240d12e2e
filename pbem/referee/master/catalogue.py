"""Finds the declaration of each master's command."""

from typing import Any

from pbem.games.contract import Command
from pbem.referee.master import corrections, orders, overrides, people, settings, timing, undoing
from pbem.referee.master.declaration import Declaration

DECLARATIONS: dict[type, Declaration[Any]] = {
    each.command: each
    for module in (corrections, orders, overrides, people, settings, timing, undoing)
    for each in vars(module).values()
    if isinstance(each, Declaration)
}


def declaration_of(command: Command) -> Declaration[Any]:
    """The declaration of a command's class, or of its family: a game's overrides share one."""
    return next(DECLARATIONS[each] for each in type(command).__mro__ if each in DECLARATIONS)
