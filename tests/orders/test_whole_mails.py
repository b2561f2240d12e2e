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


def test_a_sentence_of_a_report_is_not_lost_for_looking_like_a_score():
    tale = "Vorgath derribó la puerta del molino y arrancó de allí a los artilleros uno a uno."
    reading = _read(f"Resultado: victoria por masacre\n{tale} Nadie huyó.", "thule-battles")
    assert prose_of(reading.understood[0]) == [f"{tale} Nadie huyó."]


@pytest.mark.parametrize(
    "remark",
    [
        "Muchas gracias por organizarlo, qué partida más bonita.\nMarta",
        "El mes que viene pienso ir a por el Caos con todo el oro.",
    ],
)
def test_a_compliment_or_a_plan_under_a_result_is_no_report(remark):
    reading = _read(f"Resultado: victoria marginal\n{remark}", "thule-battles")
    assert not any(each.prose for each in (*reading.understood, *reading.unread))
