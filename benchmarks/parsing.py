"""How long the order language takes to load, to read a line, and to read a megabyte."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pbem.games.astartes import GAME
from pbem.games.contract import Context, Step
from pbem.games.dice import CommittedDice
from pbem.orders.language import language_of
from pbem.orders.reading import Situation
from pbem.orders.rulefiles import load_rules
from pbem.resources import RULES

MEGABYTE = 1_000_000
ORDERS = (
    "Invasión (4) Terra",
    "ataco marte con cinco caps",
    "esploro el segmento pacifico",
    "le doy 3$ a los cuervos a cambio de 2 capitulos",
    "vale exploro solar y produzco pasta",
    "este turno no ataco terra",
    "listo",
)
# With no "p", no word is a postscript.
LETTERS = "abcdefghijklmnoqrstuvwxyz"
MAIL = ("Guarnición (3) Terra", "exploro solar", "produzco dinero")
# It has words that the grammar has no use for, and so gets the second opinion.
LETTER = (
    "Hola a todos, perdonad el retraso, que he tenido a la niña con anginas.",
    "Este turno exploro Solar, a ver si hay suerte, y con la otra acción produzco dinero.",
    "Lo de los Cuervos ya lo hablaremos con calma el sábado. Un abrazo.",
)
PROSE = "El viento barría la llanura y los {} hermanos del capitán esperaban la señal. "
# Each is a first line, and a text to repeat with a different number or word each time.
SHAPES = {
    "story": ("Historia\n", PROSE + "\n"),
    "story of short lines": ("Historia\n", "—Sí {}.\n"),
    "story of orders": ("Historia\n", "invado terra con {}\n"),
    "story of one letter a line": ("Historia\n", "a\n"),
    "story of different words": ("Historia\n", "{word}\n"),
    "story of stretched words": ("Historia\n", "{word}aaa y\n"),
    "story of known words": ("Historia\n", "a y{}\n"),
    "story of false headings": ("Historia\n", "dile {word} x{word}: {}\n"),
    "story with gaps": ("Historia\n", "{word}\n\n\n\n\n"),
    "messages": ("", "Mensaje a todos:\n" + "{word}\n" * 500),
    "chat in paragraphs": ("", PROSE * 40 + "\n"),
    "chat in lines": ("", PROSE + "\n"),
    "one line": ("", PROSE),
    "one line of orders": ("", "invado terra con {}, "),
    "orders": ("", "anula {}\n"),
    "long orders": ("", "invado terra con {} con los cuervos y exploro solar, saboteo marte\n"),
    "orders and second thoughts": ("", "invado terra con {}\nmejor no ataco marte con {}\n"),
    "unknown names": ("", "invado {word}o con {}\n"),
    "orders under a long heading": ("si " * 300_000 + ":\n", "invado terra con {}\n"),
    "chat of known words": ("", "{} de la y con el para mi no que a los en {}\n"),
    "one line of quotes": ("", "'"),
    "one line of numbers": ("", "{} "),
    "blank lines": ("", "\n"),
}
_LOAD = """
import time
from pbem.orders.astartes import LANGUAGE
start = time.process_time()
LANGUAGE.grammar
print(time.process_time() - start)
"""


class Line(NamedTuple):
    text: str
    wrapped: bool = False


def _situation() -> Situation:
    rules, seats = load_rules(GAME.rules, [RULES / "astartes"]), ("Lobos", "Cuervos")
    now, zone = datetime(2027, 1, 6, tzinfo=UTC), ZoneInfo("Europe/Madrid")
    step = GAME.start(seats, Context(rules, CommittedDice("benchmark"), now, zone))
    assert isinstance(step, Step)
    view = GAME.view(step.state, seats[0], rules)
    return Situation(writer=seats[0], players=seats, view=view, rules=rules, now=now, zone=zone)


def _body(opening: str, repeated: str, size: int) -> list[Line]:
    parts, numbers = [opening[-size * 9 // 10 :]], count()
    size -= len(parts[0])
    while size > 0:
        number = next(numbers)
        word = "".join(LETTERS[number // 25**place % 25] for place in range(4))
        parts.append(repeated.replace("{}", str(number)).replace("{word}", word))
        size -= len(parts[-1].encode())
    return [Line(text) for text in "".join(parts).split("\n")]


def _milliseconds(work: Callable[[], object], repeats: int = 3) -> float:
    def timings() -> Iterator[float]:
        for _ in range(repeats):
            start = time.process_time()
            work()
            yield time.process_time() - start

    return 1000 * min(timings())


def measure() -> list[tuple[str, float]]:
    """Each figure's name, and its best of a few runs in milliseconds of CPU time."""
    language, situation = language_of("astartes"), _situation()

    def reading(mails: list[list[Line]]) -> Callable[[], object]:
        return lambda: [language.read(mail, situation) for mail in mails]

    loads = [subprocess.check_output([sys.executable, "-c", _LOAD]) for _ in range(3)]
    mails = [[Line(text)] for text in ORDERS]
    figures = [
        ("load the grammar", 1000 * min(map(float, loads))),
        ("read a typical line", _milliseconds(reading(mails), 50) / len(mails)),
        ("read a mail of three orders", _milliseconds(reading([list(map(Line, MAIL))]), 50)),
        ("read a chatty letter", _milliseconds(reading([list(map(Line, LETTER))]), 50)),
    ]
    for shape, (opening, repeated) in SHAPES.items():
        for label, size in (("0.5", MEGABYTE // 2), ("1", MEGABYTE)):
            taken = _milliseconds(reading([_body(opening, repeated, size)]), 2)
            figures.append((f"read {label} MB, {shape}", taken))
    return figures


if __name__ == "__main__":
    for name, figure in measure():
        print(f"{name:45} {figure:8.2f} ms")
