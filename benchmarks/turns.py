"""How long a mid-game turn takes: its rules alone, and stored with all its mail queued."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import worlds
from benchmarks.astartes_balance import Played, crowded, play
from pbem.games.astartes import GAME
from pbem.games.astartes.events import BattleFought
from pbem.orders.rulefiles import load_rules
from pbem.referee.match import Match
from pbem.reports.maps import to_png
from pbem.resources import RULES
from pbem.server import agenda
from pbem.server.home import open_home, real_clock

_PLANETS_EACH = 10
_NEIGHBOURS = 2
_RUNS = 5


def measure(folder: Path) -> Iterator[tuple[str, str]]:
    rules = load_rules(GAME.rules, [RULES / "astartes"])
    game = list(play(rules, 0, worlds.seats(6)))
    turns = [
        game[len(game) // 2],
        *(crowded(rules, n, _PLANETS_EACH, _NEIGHBOURS) for n in (6, 60)),
    ]
    for number, turn in enumerate(turns):
        battles = sum(isinstance(event, BattleFought) for event in turn.closed.events)
        state = turn.ordered
        what = f"{len(state.legions)} legions, {len(state.planets)} planets, {battles} battles"
        yield f"a whole turn: {what}", f"{_whole(folder / f'turn{number}', turn):.0f} ms"
    yield "the rules alone for that turn", f"{_rules_alone(turn):.0f} ms"


def _whole(folder: Path, turn: Played) -> float:
    home = worlds.new_home(folder, len(turn.ordered.legions))
    worlds.put_state(home, turn.ordered)
    with home.database.reading() as session:
        deadline = Match.load(session, home.server_settings, worlds.MATCH, real_clock()).deadline
    assert deadline
    home.database.close()
    times = []
    # The first run loads templates and fonts, which a running server has done long before.
    for run in range(_RUNS + 1):
        copy = open_home(shutil.copytree(folder, Path(f"{folder}-{run}")))
        to_png.cache_clear()
        start = time.perf_counter()
        agenda.do_all(copy, deadline, deadline)
        times.append(time.perf_counter() - start)
        with copy.database.reading() as session:
            closed = Match.load(session, copy.server_settings, worlds.MATCH, deadline).stage.turn
        assert closed == GAME.stage(turn.closed.state).turn
        copy.database.close()
    return 1000 * median(times[1:])


def _rules_alone(turn: Played) -> float:
    times = []
    for _ in range(3 * _RUNS):
        start = time.perf_counter()
        GAME.close(turn.ordered, True, turn.context)
        times.append(time.perf_counter() - start)
    return 1000 * median(times)
