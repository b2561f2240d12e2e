"""Importing this plays a turn, so that a process forked afterwards is a server at once."""

import os
import sys
import tempfile
from pathlib import Path

from tests.faults import clocked
from tests.faults.site import SOLAR, first_turn

with tempfile.TemporaryDirectory() as folder:
    club = first_turn(Path(folder))
    club.write("Lobos", f"{SOLAR}\nMensaje a Toros: hola")
    club.tick(days=7)
    club.pass_deadline()
    club.home.database.close()


def serve(environment, log):
    os.environ.update(environment)
    with log.open("ab") as file:
        os.dup2(file.fileno(), 2)
    sys.argv = ["pbem", "serve"]
    clocked.main()
