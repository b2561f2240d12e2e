"""A real server and its mail on loopback, under a clock that jumps to whatever comes next.

The clock moves only while the server has nothing to do, so every run goes the same way.
"""

import mailbox
import smtplib
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from queue import Empty, SimpleQueue

from sqlmodel import Session, col, func, select

from pbem.demo.mailbox import BotMailbox, Exchange, ReceivedMail
from pbem.demo.progress import HOME, INBOXES
from pbem.demo.servers import LOOPBACK, free_port, post_office, pymap_server
from pbem.games.contract import MASTER
from pbem.referee.match import Match
from pbem.referee.opening import NewMatch, open_match
from pbem.resources import UserError
from pbem.server.config import parse_config
from pbem.server.home import BEGAN, Home, create_home
from pbem.server.service import Service
from pbem.store import marks, matches
from pbem.store.tables import Fate, InboxRow, OutboxRow

START = datetime(2026, 12, 1, 9, tzinfo=UTC)
ADDRESS = "pbem@example.org"
OPERATOR = "operator@example.org"

_PATIENCE_SECONDS = 120
# Only work that sends no mail has to be looked for.
_GLANCE_SECONDS = 0.1
_LAST_MAIL = select(InboxRow.id, InboxRow.fate, InboxRow.note).order_by(col(InboxRow.id).desc())
_MAILS_WRITTEN = select(func.max(OutboxRow.id))

# Takes the sender, the recipient, the mail and the time at which it arrives.
Carrier = Callable[[str, str, bytes, datetime], object]


class DemoFailed(UserError):
    """The server did not do what the bots had a right to expect."""


class PostOffice:
    """Files each person's mail in his Maildir, and keeps it until it is fetched."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self.folder = folder
        self.waiting: SimpleQueue[tuple[str, ReceivedMail]] = SimpleQueue()

    def deliver(self, recipient: str, raw: bytes) -> None:
        inbox = mailbox.Maildir(self.folder / recipient.partition("@")[0])
        inbox.add(raw.replace(b"\r\n", b"\n"))
        self.waiting.put((recipient, ReceivedMail(raw)))


class Simulation:
    """A running server with its players' mailboxes.

    Each method that makes something happen returns once all of its mail is delivered.
    """

    def __init__(self, home: Home, office: PostOffice, carrier: Carrier, new: NewMatch) -> None:
        self.home, self.now = home, START
        self.service = Service(home, lambda: self.now, longest_gap=timedelta.max)
        self.mailboxes = {
            address: BotMailbox(seat, address)
            for seat, address in (*new.players, (MASTER, new.master))
        }
        self.sent = self.received = 0
        self._alarm: datetime | None = None
        self._done: set[Hashable] = set()
        self._office, self._carrier, self._new = office, carrier, new

    def begin(self, serving: Future[None]) -> None:
        self._serving = serving
        with self.home.database.transaction() as session:
            open_match(session, self.home.server_settings, self._new, self.now)
        self.service.wake()
        self._settle()

    def first_time(self, *deed: Hashable) -> bool:
        new = deed not in self._done
        self._done.add(deed)
        return new

    def post(self, sender: str, recipient: str, raw: bytes) -> None:
        self._carrier(sender, recipient, raw, self.now)
        self.sent += 1
        self._settle()

    def let_time_pass(self, length: timedelta) -> None:
        """Let time pass, but well short of whatever is due next."""
        if self._alarm:
            length = min(length, (self._alarm - self.now) / 3)
        # A mailbox keeps whole seconds.
        self.now += timedelta(seconds=length // timedelta(seconds=1))

    def await_alarm(self) -> None:
        if self._alarm is None:
            raise DemoFailed(f"{self._new.name} waits for nobody, and is not over")
        self.now = self._alarm
        self.service.wake()
        self._settle()

    def _settle(self) -> None:
        give_up = time.monotonic() + _PATIENCE_SECONDS
        arrived: list[tuple[str, ReceivedMail]] = []
        written = None
        while written is None or self.received + len(arrived) < written:
            with suppress(Empty):
                arrived.append(self._office.waiting.get(timeout=_GLANCE_SECONDS))
            if written is None:
                written = self._written_at_rest()
            if self._serving.done():
                self._serving.result()
            if time.monotonic() > give_up:
                raise DemoFailed(f"the server has been busy for {_PATIENCE_SECONDS} seconds")
        self.received = written
        for recipient, mail in arrived:
            if recipient not in self.mailboxes:
                raise DemoFailed(f"the server wrote to {recipient}: {mail.body('plain')}")
            self.mailboxes[recipient].exchanges.append(Exchange(self.match.stage.turn, mail))

    def _written_at_rest(self) -> int | None:
        """Return how many mails the referee has written in all, or None while it still has work."""
        with self.home.database.reading() as session:
            if not self._all_handled(session):
                return None
            _, self._alarm = matches.next_to_wake(session) or ("", None)
            if self._alarm and self._alarm <= self.now:
                return None
            self.match = Match.load(session, self.home.server_settings, self._new.name, self.now)
            return session.exec(_MAILS_WRITTEN).one()

    def _all_handled(self, session: Session) -> bool:
        number, fate, note = session.exec(_LAST_MAIL.limit(1)).first() or (0, Fate.HANDLED, "")
        if fate not in (Fate.HANDLED, Fate.QUEUED):
            raise DemoFailed(f"mail {number} was not handled ({fate}): {note}")
        return number == self.sent and fate == Fate.HANDLED


@contextmanager
def open_simulation(folder: Path, new: NewMatch, *, imap: bool) -> Iterator[Simulation]:
    """Start a server and open the match. The home and the inboxes are left in the folder."""
    with ExitStack() as running:
        office = PostOffice(folder / INBOXES)
        way_out = {"smtp": {"url": running.enter_context(post_office(office.deliver))}}
        way_in, carrier = _by_imap(running) if imap else _by_smtp()
        settings = {"address": ADDRESS, "operator": OPERATOR, "rehearsal": True}
        # The home stays whole, to be looked into with the other commands.
        settings["keep_days"] = 0
        home = create_home(folder / HOME, parse_config(settings | way_in | way_out))
        running.callback(home.database.close)
        with home.database.transaction() as session:
            marks.put(session, BEGAN, START)
        simulation = Simulation(home, office, carrier, new)
        serving = running.enter_context(ThreadPoolExecutor(1)).submit(simulation.service.run)
        running.callback(simulation.service.stop)
        simulation.begin(serving)
        yield simulation


def _by_imap(running: ExitStack) -> tuple[dict[str, object], Carrier]:
    account = running.enter_context(pymap_server())
    client = running.enter_context(account.client())
    imap = {"url": account.url, "password_command": f"echo {account.password}"}
    return {"imap": imap}, lambda _from, _to, raw, now: client.append("INBOX", raw, msg_time=now)


def _by_smtp() -> tuple[dict[str, object], Carrier]:
    port = free_port()

    def send(sender: str, recipient: str, raw: bytes, _now: datetime) -> None:
        with smtplib.SMTP(LOOPBACK, port, "localhost", timeout=_PATIENCE_SECONDS) as client:
            client.sendmail(sender, [recipient], raw)

    return {"listen": {"address": f"{LOOPBACK}:{port}"}}, send
