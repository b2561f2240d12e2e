"""docs/reliability.md keeps up with the tests and the limits."""

import re
from pathlib import Path

from pbem.referee.server_settings import Limits

HERE = Path(__file__).parent
MANUAL = (HERE.parents[1] / "docs" / "reliability.md").read_text("utf-8")


def test_each_test_that_the_manual_names_exists():
    named = re.findall(r"`(test_\w+\.py) -k (\w+)`", MANUAL)
    assert named
    for file, words in named:
        assert re.search(rf"^def test_\w*{words}", (HERE / file).read_text("utf-8"), re.MULTILINE)


def test_the_manual_says_what_each_limit_does():
    assert [name for name in Limits.model_fields if f"`{name}`" not in MANUAL] == []
