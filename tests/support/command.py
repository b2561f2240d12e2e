"""Runs `pbem` commands inside the test's process, which saves a second of imports on each."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from pbem.cli import run
from tests.support.table import SERVER


@dataclass(frozen=True)
class Printed:
    out: str
    err: str

    @property
    def json(self):
        return [json.loads(line) for line in self.out.splitlines()]


class Command:
    """The command line on one home."""

    def __init__(self, home):
        self.home = Path(home)
        self.settings = self.home / "pbem.toml"

    def __call__(self, *arguments, stdin=b"", code=0, terminal=False):
        out, err = io.StringIO(), io.StringIO()
        given = io.TextIOWrapper(io.BytesIO(stdin))
        given.isatty = lambda: terminal
        with redirect_stdout(out), redirect_stderr(err), mock.patch("sys.stdin", given):
            exited = run(["--home", str(self.home), *map(str, arguments)])
        assert exited == code, f"exit {exited}: {err.getvalue()}{out.getvalue()}"
        return Printed(out.getvalue(), err.getvalue())

    def on_terminal(self, *arguments, answers, code=0):
        typed = "".join(f"{answer}\n" for answer in answers).encode()
        # getpass would read from the terminal of whoever runs the tests.
        with mock.patch("getpass.getpass", input):
            return self(*arguments, stdin=typed, code=code, terminal=True)

    def init(self, *options):
        self("init", "--address", SERVER, *options)
        return self

    def refuses(self, *arguments, code=1, **options):
        """The one line that says why."""
        printed = self(*arguments, code=code, **options)
        assert printed.err.startswith("pbem: ") and printed.err.count("\n") == 1, printed.err
        return printed.err

    def edit(self, old, new):
        """Change pbem.toml, as the operator does."""
        text = self.settings.read_text("utf-8")
        assert old in text
        self.settings.write_text(text.replace(old, new), "utf-8")
