"""Fuzz the mail reader with atheris. From the checkout, with atheris installed:

python -m tests.fuzz.mail -max_total_time=180 CORPUS_DIRECTORY

An empty directory is first filled with a reply from each client.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pbem", "authres"]):
    from tests.mail.reading.invariants import ENTRANCES, check
    from tests.support.clients import CLIENTS, FORMS, reply, server_mail


def read(data):
    """The first byte chooses which layer gets the rest."""
    if data:
        check(ENTRANCES[data[0] % len(ENTRANCES)] + data[1:])


def seed(corpus):
    for client in CLIENTS:
        for form in FORMS:
            raw = reply(*server_mail("Mapa"), "Listo", client=client, form=form, encoding="8bit")
            (corpus / f"{client}-{form}").write_bytes(b"\0" + raw)


if __name__ == "__main__":
    directory = Path(sys.argv[-1])
    if directory.is_dir() and not any(directory.iterdir()):
        seed(directory)
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
