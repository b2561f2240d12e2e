"""Stores a match of each game in mid-turn: `python -m tests.stored.make tests/stored/NAME`.

Run it once for each release that stores something new, and never again for that release.
"""

import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.reports.gallery import ARMIES, BEFORE_THULE, STORY, bots_play, photo
from tests.support.command import Command
from tests.support.table import Club, crusade


def play(club, out):
    club.open("thule", ARMIES, name="isla", seed="stored")
    club.reply(club.last("Caos"), f"Ejército: Caos\n{STORY}", files=[photo()])
    for seat in ("Enanos", "Silvanos", "Lagartos"):
        club.write(seat, f"Ejército: {seat}\n{STORY}")
    bots_play(club, 1, "battles")
    (rival,) = next({*pair} - {"Enanos"} for pair in club.status()["battles"] if "Enanos" in pair)
    for seat in ARMIES:
        club.write(seat, "Coronas 0")
    club.write(rival, "Resultado: derrota decisiva\nCayó nuestro estandarte.")
    (out / "isla.eml").write_bytes(club.last("Enanos").raw)

    crusade(club, seed="stored")
    club.write("Lobos", "Guarnición (2) Fenrak\nExplorar Aurora\nExplorar Solar")
    club.write("master", "Resuelve")
    club.write("master", "Suma 2$ a Toros porque pintó su legión")
    club.write("Toros", "Ofrezco a Lobos 2$ por 1 Capítulo")
    club.write("Cuervos", "Idioma: inglés")
    club.write("Cuervos", "Autopilot: yes\nEvery turn: Produce Money")
    (out / "proposal.eml").write_bytes(club.write("Cuervos", "If I can, I'll explore Ultima").raw)
    club.write("Toros", "Pacto con Cuervos")
    club.write("master", "Añade bot Osos")
    club.write("Lobos", "Defensa Fenrak")
    (out / "cruzada.eml").write_bytes(club.last("Lobos").raw)


def make(out):
    out.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        club = Club(Path(folder, "home"), now=BEFORE_THULE, rehearsal=True)
        play(club, out)
        (out / "now.txt").write_text(f"{club.now.isoformat()}\n")
        club.home.database.close()
        for match in ("cruzada", "isla"):
            exported = Command(club.home.path)("export", match).out
            (out / f"{match}.json").write_text(exported, encoding="utf-8")
        # Most of the bytes are mail. One is kept, so that an outbox must open too.
        with closing(sqlite3.connect(club.home.database.file, isolation_level=None)) as database:
            database.execute("DELETE FROM outbox WHERE id < (SELECT max(id) FROM outbox)")
            database.execute("VACUUM")
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        shutil.make_archive(out / "home", "zip", club.home.path)


if __name__ == "__main__":
    make(Path(sys.argv[1]))
