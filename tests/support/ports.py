"""Loopback ports for tests."""

import socket
import time
from contextlib import contextmanager, suppress

from pbem.demo.servers import LOOPBACK, free_port

__all__ = ["LOOPBACK", "free_port", "silent_port", "wait_until_free"]


@contextmanager
def silent_port():
    """A port that is taken, by something that never speaks."""
    with socket.create_server((LOOPBACK, 0)) as holder:
        yield holder.getsockname()[1]


def wait_until_free(port):
    """A killed server's children let go of its port a moment after it does."""
    for _ in range(500):
        with suppress(OSError), socket.create_server((LOOPBACK, port)):
            return
        time.sleep(0.01)
