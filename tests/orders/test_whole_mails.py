"""The mails of `letters/` are read no worse than `letters/misses.txt` records."""

from pathlib import Path

import pytest

from tests.orders.scoring import mails_in, outcome

LETTERS = Path(__file__).parent / "letters"
RIGHT = ("at once", "talk left", "asked")


def misses(path):
    results = (
        (n, outcome(text, label, setting)[0])
        for n, (text, label, _, setting) in enumerate(mails_in(path), 1)
    )
    return {f"{path.stem} {number} {result}" for number, result in results if result not in RIGHT}


@pytest.mark.parametrize("path", sorted(LETTERS.glob("*.tsv")), ids=lambda path: path.stem)
def test_every_mail_is_read_as_labelled_but_for_the_known_misses(path):
    known = (LETTERS / "misses.txt").read_text(encoding="utf-8").splitlines()
    assert misses(path) <= set(known)
