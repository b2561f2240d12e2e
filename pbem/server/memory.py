"""Sets the cycle collector and the allocator for a process that runs for months."""

import ctypes
import gc

_NEW_OBJECTS = 10_000
# Parameters of glibc's `mallopt`.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE_BYTES = 2**20


def tune_memory() -> None:
    """Call it after the imports."""
    _collect_seldom()
    _give_back_large_blocks()


def _collect_seldom() -> None:
    """The default takes a fifth of the time to read a large mail."""
    gc.freeze()
    gc.set_threshold(_NEW_OBJECTS)


def _give_back_large_blocks() -> None:
    """Left alone, glibc keeps for each thread the room of the largest mails that it ever held."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE_BYTES)
