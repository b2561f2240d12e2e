"""Names a player's warnings, so that each is explained to him only once."""

from pbem.games.thule.view import ThulePlanLine, ThuleView


def names(view: ThuleView) -> list[str]:
    if view.own is None:
        return []
    failing = [failing_line(line) for line in view.own.plan if line.problem]
    return [*failing, exposure(view)] if view.own.exposed else failing


def exposure(view: ThuleView) -> str:
    return f"exposed {view.turn}"


def failing_line(line: ThulePlanLine) -> str:
    return f"{line.problem and line.problem.kind} {line.order.model_dump_json()}"
