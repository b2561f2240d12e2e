"""Servers as processes on loopback, and players who write to them and wait for the answer."""

import itertools
import os
import queue
import smtplib
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path

from benchmarks.worlds import SERVER
from pbem.demo.servers import LOOPBACK, post_office, wait_until_listening

_ORDERS = (
    "Hola!\nexploro solar\nproduzco dinero",
    "dejo 3 en casa\nExplorar Ultima\nProducción Capítulos",
    "Explorar Obscurus\npongo defensas en casa",
)
_PATIENCE_SECONDS = 120
_numbers = itertools.count()


class Answers:
    """When each answer reached the post office, and how many other mails did."""

    def __init__(self) -> None:
        self.url = ""
        self._times: queue.Queue[float] = queue.Queue()
        self._others = threading.Semaphore(0)

    def deliver(self, _recipient: str, raw: bytes) -> None:
        if b"In-Reply-To:" in raw:
            self._times.put(time.perf_counter())
        else:
            self._others.release()

    def next(self) -> float:
        return self._times.get(timeout=_PATIENCE_SECONDS)

    def await_others(self, count: int) -> None:
        for _ in range(count):
            if not self._others.acquire(timeout=_PATIENCE_SECONDS):
                raise TimeoutError("the server has stopped sending")


@contextmanager
def collecting() -> Iterator[Answers]:
    answers = Answers()
    with post_office(answers.deliver) as answers.url:
        yield answers


@contextmanager
def running(arguments: Sequence[object], port: int, log: Path, **environment: str) -> Iterator[int]:
    """A Python module that listens on a port. Yields its process id."""
    command = [sys.executable, "-m", *map(str, arguments)]
    with log.open("wb") as output:
        env = os.environ | environment
        process = subprocess.Popen(command, stdout=output, stderr=output, env=env)
    try:
        wait_until_listening(process, port, log)
        yield process.pid
    finally:
        process.kill()
        process.wait()


def order_mails(last_mails: Mapping[str, bytes]) -> Iterator[bytes]:
    """Endless replies from each player in turn, which quote his last mail and change his orders."""
    drafts = [_reply(raw, orders) for orders in _ORDERS for raw in last_mails.values()]
    for draft in itertools.cycle(drafts):
        yield b"Message-ID: <%d@example.com>\r\n" % next(_numbers) + draft


def _reply(raw: bytes, orders: str) -> bytes:
    original = message_from_bytes(raw, policy=policy.default)
    body = original.get_body(("plain",))
    assert body
    quote = "".join(f"> {line}\n" for line in body.get_content().splitlines())
    reply = EmailMessage(policy=policy.SMTP)
    reply["From"], reply["To"] = original["To"], original["Reply-To"]
    reply["Subject"], reply["In-Reply-To"] = f"Re: {original['Subject']}", original["Message-ID"]
    attribution = f"El dom, 3 ene 2027 a las 10:00, Árbitro (<{SERVER}>) escribió:"
    reply.set_content(f"{orders}\n\n{attribution}\n{quote}")
    return reply.as_bytes()


def send(port: int, raw: bytes) -> None:
    """On a connection of its own, as each player's provider would."""
    with smtplib.SMTP(LOOPBACK, port, local_hostname="localhost") as smtp:
        assert smtp.sock
        smtp.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        smtp.sendmail("player@example.org", [SERVER], raw)


def resident_mib(pid: int, *, peak: bool = False) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    name = "VmHWM" if peak else "VmRSS"
    return next(int(line.split()[1]) for line in lines if line.startswith(name)) / 1024
