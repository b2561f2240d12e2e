"""How long a mid-game turn takes: its rules alone, and stored with all its mail queued."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import serving, worlds
from benchmarks.astartes_balance import Played, crowded, play
from benchmarks.serving import Row
from pbem.games.astartes import GAME
from pbem.games.astartes.events import BattleFought
from pbem.games.astartes.rules import AstartesRules
from pbem.orders.rulefiles import load_rules
from pbem.referee.match import Match
from pbem.reports.maps import to_png
from pbem.resources import RULES
from pbem.server import agenda
from pbem.server.home import open_home, real_clock

_PLANETS_EACH = 10
_NEIGHBOURS = 2
_LEGIONS = 20
_RUNS = 7


def against_the_floor(folder: Path) -> Iterator[Row]:
    rules, least = _rules(), serving.floor_time(folder / "floor")
    game = list(play(rules, 0, worlds.seats(6)))
    for name, turn in (("bots", game[len(game) // 2]), ("crowded", _crowded(6))):
        taken, _ = _whole(folder / name, turn, _RUNS)
        yield _title(turn), f"{taken:.0f} ms, {taken / least:.0f} times the floor's {least:.1f}"


def with_more_players(folder: Path) -> Iterator[Row]:
    few, many = _crowded(_LEGIONS), _crowded(10 * _LEGIONS)
    least, smallest = _whole(folder / "few", few, 3)
    yield _title(few), f"{least:.0f} ms, {smallest / 1e6:.1f} MB of mail"
    yield "the rules alone for that turn", f"{_rules_alone(few):.0f} ms"
    taken, size = _whole(folder / "many", many, 1)
    ratios = f"{taken / least:.1f} times the time, {size / smallest:.1f} times the bytes"
    yield _title(many), f"{taken:.0f} ms, {ratios}"


def _rules() -> AstartesRules:
    return load_rules(AstartesRules, [RULES / "astartes"])


def _crowded(legions: int) -> Played:
    return crowded(_rules(), legions, _PLANETS_EACH, _NEIGHBOURS)


def _title(turn: Played) -> str:
    battles, state = sum(isinstance(e, BattleFought) for e in turn.closed.events), turn.ordered
    legions, planets = len(state.legions), len(state.planets)
    return f"a whole turn: {legions} legions, {planets} planets, {battles} battles"


def _whole(folder: Path, turn: Played, runs: int) -> tuple[float, int]:
    """A turn's median time in milliseconds, and the bytes of its reports without their files.

    The first run loads templates and fonts, and is not the median of three or more.
    """
    home = worlds.new_home(folder, len(turn.ordered.legions))
    worlds.put_state(home, turn.ordered)
    worlds.last_mails(home)
    with home.database.reading() as session:
        deadline = Match.load(session, home.server_settings, worlds.MATCH, real_clock()).deadline
    assert deadline
    home.database.close()
    times = []
    for run in range(runs):
        copy = open_home(shutil.copytree(folder, Path(f"{folder}-{run}")))
        to_png.cache_clear()
        start = time.perf_counter()
        agenda.do_all(copy, deadline, deadline)
        times.append(time.perf_counter() - start)
        with copy.database.reading() as session:
            closed = Match.load(session, copy.server_settings, worlds.MATCH, deadline).stage.turn
        assert closed == GAME.stage(turn.closed.state).turn
        size = sum(map(len, worlds.last_mails(copy).values()))
        copy.database.close()
    return 1000 * median(times), size


def _rules_alone(turn: Played) -> float:
    times = []
    for _ in range(3 * _RUNS):
        start = time.perf_counter()
        GAME.close(turn.ordered, True, turn.context)
        times.append(time.perf_counter() - start)
    return 1000 * median(times)
