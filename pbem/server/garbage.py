"""Keeps Python's cycle collector from walking the same objects over and over."""

import gc

_NEW_OBJECTS = 10_000


def collect_seldom() -> None:
    """Call it after the imports. The default takes a fifth of the time to read a large mail."""
    gc.freeze()
    gc.set_threshold(_NEW_OBJECTS)
