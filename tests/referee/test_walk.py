"""Short walks. `walk.py` says how to take more."""

import pytest

from tests.referee.walk import Walk


@pytest.mark.slow
@pytest.mark.parametrize(("game", "seed"), [("astartes", 9), ("astartes", 15), ("thule", 20)])
def test_a_match_keeps_its_promises_whatever_its_people_write(tmp_path, game, seed):
    walk = Walk(tmp_path, game, seed)
    try:
        walk.take(20)
    finally:
        print(*walk.log, sep="\n")
