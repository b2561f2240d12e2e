"""Every phrase of `phrases/` gives its label. A file's name starts with its game."""

from pathlib import Path

import pytest

from pbem.games.contract import MASTER
from tests.orders.tables import read, said

FILES = sorted((Path(__file__).parent / "phrases").glob("*.tsv"))


def phrases(path):
    rows = path.read_text(encoding="utf-8").splitlines()
    return [row.split("\t") for row in rows if row and not row.startswith("#")]


def outcome(path, typed, label):
    """What a phrase gives, in the notation of its label."""
    game = path.stem.split("-")[0]
    writer = {"writer": MASTER} if "master" in path.stem else {}
    reading = read(typed.replace("\\n", "\n"), game, **writer)
    lines = said(reading, game, queries=label not in ("-", "?", "."))
    if lines:
        return " | ".join(lines + ["?"] * bool(reading.unread)).replace("\n", "\\n")
    if label == "-":
        return label
    return "?" if reading.unread else "."


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_phrase_gives_its_meaning(path):
    got = [(typed, label, outcome(path, typed, label)) for typed, label in phrases(path)]
    assert [each for each in got if each[1] != each[2]] == []
