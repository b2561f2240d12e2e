"""The mails of `letters/` are read no worse than `letters/misses.txt` records."""

from pathlib import Path

import pytest

from tests.orders.scoring import mails_in, outcome
from tests.support.slow import slow_but

LETTERS = Path(__file__).parent / "letters"
SETS = sorted(path.stem for path in LETTERS.glob("*.tsv"))
RIGHT = ("at once", "talk left", "asked")


def misses(path):
    results = (
        (n, outcome(text, label, setting)[0])
        for n, (text, label, _, setting) in enumerate(mails_in(path), 1)
    )
    return {f"{path.stem} {number} {result}" for number, result in results if result not in RIGHT}


@pytest.mark.parametrize("name", slow_but(["blind-16"], SETS))
def test_every_mail_is_read_as_labelled_but_for_the_known_misses(name):
    known = (LETTERS / "misses.txt").read_text(encoding="utf-8").splitlines()
    assert misses(LETTERS / f"{name}.tsv") <= set(known)
