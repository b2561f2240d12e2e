"""Writes `grammar/LANGUAGE/learned.json` anew: `python -m training es`."""

import gc
import json
import sys
from pathlib import Path

from pbem.orders.learned.weights import FILE, Weights
from pbem.resources import DEFAULT_LOCALE, grammar_in
from tests.orders.scoring import language_in, mails_in
from training.examples import LabelledMail, mails_of, phrases_of, questions_of
from training.learner import Learner

_MAILS = Path(__file__).parent / "mails"
_TESTS = Path(__file__).parent.parent / "tests" / "orders"


def labelled_in(locale: str) -> list[LabelledMail]:
    found = [
        m for path in sorted((_MAILS / locale).glob("*.tsv")) for m in mails_of(path, tuned=False)
    ]
    for path in sorted((_TESTS / "letters").glob("*.tsv")):
        if language_in(mails_in(path)[0][-1]).locale == locale:
            found += mails_of(path, tuned=True)
    for path in sorted((_TESTS.parent / "questions" / "sets").glob(f"{locale}-*.tsv")):
        found += questions_of(path)
    for path in sorted((_TESTS / "phrases").glob("*.tsv")) if locale == DEFAULT_LOCALE else ():
        found += phrases_of(path)
    return found


def save(weights: Weights, locale: str) -> None:
    text = json.dumps(vars(weights), ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    (grammar_in(locale) / FILE).write_text(f"{text}\n", encoding="utf-8")


def main(locale: str) -> None:
    # Every mail stays in memory, and the collector would spend minutes walking through them.
    gc.disable()
    mails = labelled_in(locale)
    weights = Learner(mails).fit()
    save(weights, locale)
    print(f"{sum(map(len, weights.tables.values()))} weights from {len(mails)} mails")


if __name__ == "__main__":
    main(*sys.argv[1:])
