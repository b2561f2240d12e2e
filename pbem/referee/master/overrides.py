"""The master's commands that a game defines for itself, such as giving a player money."""

from pbem.games.contract import Override, Refusal
from pbem.games.moves import Overrule
from pbem.referee.master.declaration import Declaration, Done, Effect, MasterContext


@Declaration(Override)
def overrule(context: MasterContext, command: Override) -> Effect:
    outcome = context.match.play(Overrule(override=command), blind=context.blind)
    return outcome if isinstance(outcome, Refusal) else Done()
