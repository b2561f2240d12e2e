"""The master's commands that a game defines for itself, such as giving a player money."""

from pbem.games.contract import MASTER, Override, Refusal
from pbem.games.moves import Overrule
from pbem.referee.facts.remarks import TheMap
from pbem.referee.master.declaration import Declaration, Done, Effect, MasterContext


@Declaration(Override)
def overrule(context: MasterContext, command: Override) -> Effect:
    outcome = context.match.play(Overrule(override=command), blind=context.blind)
    if isinstance(outcome, Refusal):
        return outcome
    return Done((TheMap(),) if context.match.game.shows_map(outcome, MASTER) else ())
