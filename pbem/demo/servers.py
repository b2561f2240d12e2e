"""Real mail servers on loopback, for games that never leave this machine."""

import asyncio
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from aiosmtpd.smtp import DATA_SIZE_DEFAULT, SMTP, Envelope, Session
from imapclient import IMAPClient

from pbem.mail.listener import Listener
from pbem.resources import UserError, read_text

LOOPBACK = "127.0.0.1"
_SECONDS_TO_START = 60


@dataclass(frozen=True)
class ImapAccount:
    port: int
    user: str
    password: str

    @property
    def url(self) -> str:
        return f"imap://{quote(self.user)}@{LOOPBACK}:{self.port}"

    @contextmanager
    def client(self) -> Iterator[IMAPClient]:
        with IMAPClient(LOOPBACK, self.port, ssl=False, timeout=30) as client:
            client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.login(self.user, self.password)
            yield client

    def append(self, raw: bytes, folder: str = "INBOX", when: datetime | None = None) -> None:
        """Make a mail arrive, now or at a past time."""
        with self.client() as client:
            client.append(folder, raw, msg_time=when)


@contextmanager
def pymap_server(user: str = "demouser", password: str = "demopass") -> Iterator[ImapAccount]:
    """Run a pymap IMAP server with one account, kept in memory."""
    port = free_port()
    command = [sys.executable, "-c", "from pymap.main import main; main()"]
    command += ["--host", LOOPBACK, "--port", str(port), "--no-tls"]
    for service in ("admin", "managesieve", "swim"):
        command += ["--no-service", service]
    with tempfile.TemporaryDirectory() as folder:
        command += ["--pid-file", f"{folder}/pid"]
        command += ["dict", "--demo-user", user, "--demo-password", password]
        log = Path(folder, "log")
        with log.open("wb") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder)
        try:
            wait_until_listening(process, port, log)
            yield ImapAccount(port, user, password)
        finally:
            process.kill()
            process.wait()


@contextmanager
def post_office(
    deliver: Callable[[str, bytes], object], most_bytes: int = DATA_SIZE_DEFAULT
) -> Iterator[str]:
    """An SMTP server that calls `deliver(recipient, raw)` in its own thread. Yields its URL."""

    def session(loop: asyncio.AbstractEventLoop) -> SMTP:
        return SMTP(_Postman(deliver), data_size_limit=most_bytes, hostname="localhost", loop=loop)

    listener = Listener(session, LOOPBACK, 0)
    try:
        yield f"smtp://{LOOPBACK}:{listener.port}"
    finally:
        listener.stop()


@dataclass(frozen=True)
class _Postman:
    deliver: Callable[[str, bytes], object]

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        for recipient in envelope.rcpt_tos:
            self.deliver(recipient, envelope.original_content or b"")
        return "250 Delivered"

    async def handle_exception(self, error: Exception) -> str:
        return f"451 Not delivered: {type(error).__name__}"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until_listening(process: subprocess.Popen[bytes], port: int, log: Path) -> None:
    """Wait for a server just started, or fail with the last line of its log."""
    deadline = time.monotonic() + _SECONDS_TO_START
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=1):
            return
        time.sleep(0.02)
    last_line = read_text(log).strip().rpartition("\n")[2]
    raise UserError(f"the server for port {port} did not start: {last_line}")
