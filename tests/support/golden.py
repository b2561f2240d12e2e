"""Texts that are kept in files, for a reviewer to read. `PBEM_REWRITE=1` writes them anew."""

import os


def assert_golden(path, text):
    if os.environ.get("PBEM_REWRITE"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")
