"""What the host is told when a match cannot open."""

import pytest

from pbem.resources import UserError
from tests.support.table import Club


@pytest.mark.parametrize(
    ("game", "settings", "why"),
    [
        ("astartes", {"turn_length": "0"}, "above zero and up to 366 days, such as 7d"),
        ("astartes", {"turn_length": "400d"}, "above zero and up to 366 days, such as 7d"),
        ("astartes", {"silence_wait": "pronto"}, "silence_wait: must be a length of time"),
        ("thule", {"first_month": "2026-03"}, "first_month 2026-03 has already begun"),
    ],
)
def test_a_refused_setting_says_what_would_do(tmp_path, game, settings, why):
    with pytest.raises(UserError, match=why):
        Club(tmp_path).open(game, ["Ana", "Bea"], **settings)
