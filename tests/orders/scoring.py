"""Scores the reader on files of whole mails. `docs/orders.md` has the method.

python -m tests.orders.scoring [-v] FILE...
"""

import re
import sys
from collections import Counter
from pathlib import Path

from pbem.games.contract import MASTER, Query
from pbem.mail.reading import read_typed
from pbem.orders.language import language_of
from pbem.orders.problems import TakenBack
from pbem.orders.words import fold
from tests.orders.settings import situation_of
from tests.orders.tables import MADRID

# The text of a story or message is not in its label, and neither is a battle report.
_PROSE = re.compile(
    r"^(historia|anuncia|mensaje (anonimo )?a [^:]+"
    r"|story|announce|(anonymous )?message to [^:]+)(:.*)?$",
    re.DOTALL,
)
# Details that a canonical line may leave out, or that differ only in spelling.
_OPTIONAL = re.compile(
    r"[«»“”]|\.$|, \+0 (dinero|capitulos|money|chapters)|(?<=oferta)( \d+)?( de halcones)?$"
    r"|(?<=offer)( \d+)?( from hawks)?$| (contra lagartos|against lizards)(?=:| hasta| until|$)"
    r"|(?<=resultado) del turno 1|(?<=result) of turn 1"
)
# With one planet, a production is one point.
_ONE_PLANET = {
    "produccion 1$": "produccion dinero",
    "produccion 1 capitulo": "produccion capitulos",
    "produce $1": "produce money",
    "produce 1 chapter": "produce chapters",
}


def mails_in(path):
    rows = path.read_text(encoding="utf-8").splitlines()
    return [row.split("\t") for row in rows if row and not row.startswith("#")]


def language_in(setting):
    """A setting that starts with "en:" is played in English."""
    locale, _, setting = setting.rpartition(":")
    return language_of(setting.partition("-")[0], locale or "es")


def situation_in(setting):
    return situation_of(setting.rpartition(":")[2], language_in(setting).locale)


def lines_of(commands, setting):
    return [language_in(setting).line(command, MADRID) for command in commands]


def _read(text, setting):
    lines = read_typed(text.replace("\\n", "\n")).lines
    return language_in(setting).read(lines, situation_in(setting))


def _comparable(lines):
    """The same purchases count the same, however they are split into lines."""
    found = Counter()
    for line in (_OPTIONAL.sub("", _PROSE.sub(r"\1", fold(each))) for each in lines):
        # The server tells the sides of a score by the outcome.
        line = re.sub(r", (\d+) (?:a|to) (\d+)$", lambda score: f", {sorted(score.groups())}", line)
        # The order of a list of skills or hexes means nothing.
        if listed := re.fullmatch(r"(habilidades:|skills:|territorio|territory) (.*)", line):
            line = f"{listed[1]} {sorted(listed[2].split(', '))}"
        raids = re.fullmatch(r"(incursion|raid) \((\d+)\)", line)
        found.update([raids[1]] * int(raids[2]) if raids else [_ONE_PLANET.get(line, line)])
    return found


def equivalent(one, other, setting):
    if one == other or one.kind != other.kind:
        return one == other
    return _comparable(lines_of([one], setting)) == _comparable(lines_of([other], setting))


def _canonical(label, setting):
    """A label as the server prints it, since a labeller may spell a canonical line more loosely."""
    commands = [each.command for each in _read(label, setting).understood]
    return lines_of(commands, setting) if len(commands) == 1 else [label]


def outcome(text, label, setting):
    """How a mail fared, and what was obeyed, proposed and flagged."""
    reading = _read(text, setting)
    # A request for information does no harm, so it counts only where the label has it.
    obeyed = [
        each.command
        for each in reading.understood
        if not isinstance(each.command, Query) or lines_of([each.command], setting)[0] in label
    ]
    proposed = [command for each in reading.unread for command in each.proposed]
    flags = [
        each
        for each in reading.unread
        if not all(isinstance(c, Query) for c in each.readings or [0])
    ]
    doubts = [each for each in flags if each.problem != TakenBack()]
    if situation_in(setting).writer == MASTER and doubts:
        # The master's commands apply all together or not at all.
        obeyed, proposed = [], obeyed + proposed
    shown = (
        lines_of(obeyed, setting),
        lines_of(proposed, setting),
        [(e.problem.kind, e.typed) for e in flags],
    )
    if label in ("-", "Q"):
        return "talk obeyed" if obeyed else "talk questioned" if flags else "talk left", shown
    if label == "?":
        return "misread" if obeyed and not flags else "asked" if flags else "dropped", shown
    meant = _comparable(line for each in label.split(" | ") for line in _canonical(each, setting))
    now, later = _comparable(shown[0]), _comparable(shown[0] + shown[1])
    if now - meant:
        return "misread", shown
    if meant in (now, later):
        return "at once" if now == meant else "after a yes", shown
    return "flagged" if flags else "dropped", shown


def main(arguments):
    for path in (Path(each) for each in arguments if each != "-v"):
        counts = Counter()
        for text, label, _, setting in mails_in(path):
            result, shown = outcome(text, label, setting)
            counts[result if label != "?" else f"? {result}"] += 1
            noisy = result == "at once" and shown[2]
            if "-v" in arguments and (noisy or result not in ("at once", "talk left", "asked")):
                print(f"{result.upper()} [{setting}] {text}\n   want {label}\n   got  {shown}")
        print(path.name, dict(sorted(counts.items())))


if __name__ == "__main__":
    main(sys.argv[1:])
