import socket

import pytest

from pbem.server import round_trip
from tests.support.ports import LOOPBACK


@pytest.fixture
def loopback_only(monkeypatch):
    """Fail, before any look-up, a test that would reach the host of a preset or a library."""
    look_up = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host not in (LOOPBACK, "localhost"):
            pytest.fail(f"{host} is not on loopback")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
def checking(monkeypatch, loopback_only):
    """For tests that log in and run the checks: no password is inherited, and no wait is long."""
    monkeypatch.setattr(round_trip, "_PAUSE_SECONDS", 0.05)
    monkeypatch.delenv("PBEM_IMAP_PASSWORD", raising=False)
    monkeypatch.delenv("PBEM_SMTP_PASSWORD", raising=False)
