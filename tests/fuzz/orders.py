"""Fuzzes the order language with atheris: no text may raise, nor may wording what it gave.

pip install atheris
python -m tests.fuzz.orders -max_total_time=180
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pbem.orders"]):
    from tests.orders.tables import lines_of, read

from pbem.games.contract import MASTER

PHRASES = Path(__file__).parents[1] / "orders" / "phrases"
ROWS = [row for path in sorted(PHRASES.iterdir()) for row in path.read_text("utf-8").splitlines()]
LINES = [cell.replace("\\n", "\n") for row in ROWS if row[0] != "#" for cell in row.split("\t")]
WORDS = sorted({word for line in LINES for word in line.split()} | set("\n:,.?()«»"))


def text_from(data):
    """Raw bytes seldom spell a keyword, so they mostly pick known lines and words."""
    source, parts = atheris.FuzzedDataProvider(data), []
    while source.remaining_bytes():
        match source.ConsumeIntInRange(0, 7):
            case 0:
                parts.append(source.ConsumeUnicode(6))
            case 1 | 2:
                parts.append(source.PickValueInList(LINES))
            case 3:
                parts.append(source.PickValueInList(["\n", "\\\n"]))
            case _:
                parts.append(source.PickValueInList(WORDS))
    return " ".join(parts).replace("\n ", "\n")


def check(data):
    game = "thule" if len(data) % 2 else "astartes"
    text, changes = text_from(data), {"writer": MASTER} if len(data) % 3 == 0 else {}
    try:
        reading = read(text, game, **changes)
        offered = [command for each in reading.unread for command in each.readings]
        assert all(lines_of([each.command for each in reading.understood] + offered, game))
    except Exception:
        print(game, changes, repr(text))
        raise


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=64"], check)
    atheris.Fuzz()
