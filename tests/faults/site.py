"""A home with a match on turn 1, between real mail servers, and the ways to run pbem on it."""

import copy
import json
import re
import smtplib
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from email.parser import BytesHeaderParser
from functools import cache
from pathlib import Path

from sqlalchemy import delete

from pbem.server import layout, service
from pbem.server.faults import Faults
from pbem.server.home import BEGAN, open_home
from pbem.store import copying, inbox, marks, matches, outbox, schema
from pbem.store.database import Database
from pbem.store.tables import Delivery, Fate, OutboxRow
from tests.faults import clocked
from tests.support.ports import LOOPBACK, free_port
from tests.support.process import Pbem, wait_until
from tests.support.table import SERVER, Club, crusade, reply_to

# Dovecot dates no mail in the future, and the long run of kills plays for over five years.
START = datetime(2018, 1, 7, 10, tzinfo=UTC)
OPERATOR = "operator@example.org"
SOLAR, MONEY = "Explorar Solar", "Producción Dinero"
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


def first_turn(path):
    # The long run of kills must not play it to its end.
    club = crusade(Club(path, now=START), seed="the dice secret", last_turn="500")
    with club.home.database.transaction() as session:
        marks.put(session, BEGAN, START)
    return club


def id_of(raw):
    return BytesHeaderParser().parsebytes(raw)["Message-ID"]


@cache
def _parent_of(raw):
    found = re.search(rb"\nIn-Reply-To: (.*)\r", raw)
    return found and found[1].decode()


def words(mail):
    return " ".join(mail.text.split())


class Site:
    """With `imap` the mail comes from that account, and with `listen` to the built-in receiver."""

    def __init__(self, club, path, sink, imap=None, listen=False, **settings):
        self.club, self.sink, self.imap = club.copy(path), sink, imap
        self.path, self.port = path, free_port()
        self.clock = clocked.SharedClock(path.with_name("clock"))
        self.clock.set(START + HOUR)
        self.began = START + HOUR - MINUTE
        self.environment = {clocked.VARIABLE: str(self.clock.file)}
        tables = {"smtp": {"url": sink.url}}
        if imap:
            tables["imap"] = {"url": imap.url}
            self.environment["PBEM_IMAP_PASSWORD"] = imap.password
        if sink.password:
            self.environment["PBEM_SMTP_PASSWORD"] = sink.password
        if listen:
            tables["listen"] = {"address": f"{LOOPBACK}:{self.port}"}
        self._settings = {"address": SERVER, "operator": OPERATOR} | tables
        with self.home.database.transaction() as session:
            # The set-up's mail counts as sent long ago. The last row keeps the numbers growing.
            last = self.set_up = self.club.mails[-1].number
            session.exec(delete(OutboxRow).where(OutboxRow.id < last))
            row = session.get_one(OutboxRow, last)
            row.delivery, row.due = Delivery.SENT, START - 2 * DAY
        if url := settings.get("database"):
            with closing(Database(url)) as shared:
                schema.upgrade(shared)
                copying.replace_rows(self.home.database, shared)
        self.configure(**settings)
        self.pbem = Pbem(path, PYTHONPATH=str(Path(__file__).parents[2]), **self.environment)
        self.pbem.command = (sys.executable, "-m", clocked.__name__)

    @property
    def home(self):
        return self.club.home

    def configure(self, **settings):
        """`smtp__reserve=2` sets `reserve` under `[smtp]`."""
        for name, value in settings.items():
            table, _, key = name.rpartition("__")
            (self._settings.setdefault(table, {}) if table else self._settings)[key] = value
        lines = []
        for name, value in self._settings.items():
            pairs = value.items() if isinstance(value, dict) else [("", value)]
            lines += [f"{name}{'.' * bool(key)}{key} = {json.dumps(each)}" for key, each in pairs]
        (self.path / layout.SETTINGS).write_text("\n".join(lines))
        self.home.database.close()
        self.club.home = open_home(self.path)

    def twin(self):
        """Another home on the same database and mail servers, with a receiver of its own."""
        twin = copy.copy(self)
        twin.path, twin.port = self.path.with_name("twin"), free_port()
        twin.path.mkdir()
        settings = (self.path / layout.SETTINGS).read_text()
        settings = settings.replace(f'{LOOPBACK}:{self.port}"', f'{LOOPBACK}:{twin.port}"')
        (twin.path / layout.SETTINGS).write_text(settings)
        twin.pbem = copy.copy(self.pbem)
        twin.pbem.home = twin.path
        twin.pbem.environment = self.pbem.environment | {"PBEM_HOME": str(twin.path)}
        return twin

    @contextmanager
    def serving(self):
        """What `pbem serve` runs, in a thread. It has had its first look at the clock."""
        looked = []

        def clock():
            looked.append(True)
            return self.clock()

        running = service.Service(self.home, clock)
        with ThreadPoolExecutor(1) as pool:
            ended = pool.submit(running.run)
            try:
                wait_until(lambda: ended.done() or (looked and self._listening()))
                yield running
            finally:
                running.stop()
        ended.result()

    def _listening(self):
        try:
            return not self.home.config.receiver or smtplib.SMTP(LOOPBACK, self.port, "x").quit()
        except OSError:
            return False

    def tick(self):
        service.tick(self.home, self.clock)

    def letter(self, seat, text, **options):
        """A reply to the last mail that the referee wrote to a seat."""
        self.club.collect()
        return reply_to(self.club.last(seat), text, **options)

    def append(self, raw, folder="INBOX"):
        self.imap.append(raw, folder, self.clock())
        return raw

    def send(self, raw, to=SERVER):
        """To the built-in receiver. It returns once the mail is acknowledged."""
        with smtplib.SMTP(LOOPBACK, self.port, "example.com", timeout=60) as smtp:
            smtp.sendmail("someone@example.com", [to], raw)
        return raw

    def answers(self, raw):
        parent = id_of(raw)
        return [mail for mail in self.sink.mails if _parent_of(mail.raw) == parent]

    def answer(self, raw):
        return wait_until(lambda: self.answers(raw), what="an answer")[0]

    def mail_to(self, address):
        return [mail for mail in self.sink.mails if mail.recipient == address]

    def orders_of(self, seat):
        """All the orders that a seat's mail ever put in the journal."""
        moves = (entry["move"] or {} for entry in self.journal())
        return [move for move in moves if move.get("kind") == "Give" and move["seat"] == seat]

    def journal(self):
        with self.home.database.reading() as session:
            return [json.loads(row.entry) for row in matches.journal(session, self.club.match)]

    def resolved(self):
        """The turns that were resolved, once for each time."""
        return [entry["report"] for entry in self.journal() if entry["report"]]

    def inbox(self):
        with self.home.database.reading() as session:
            return inbox.listed(session, Fate.QUEUED)

    def outbox(self, delivery=Delivery.PENDING):
        with self.home.database.reading() as session:
            return outbox.listed(session, delivery)

    def failing(self):
        return {fault.step for fault in Faults(self.path).current()}

    def wait_for_turn(self, turn):
        """Until it is open, and all the mail about it has gone."""
        wait_until(lambda: self.club.status()["turn"] == turn, what=f"turn {turn}")
        wait_until(lambda: not self.outbox(), what="an empty outbox")

    def settle(self, running):
        """Leave the server time to do what it should not."""
        running.wake()
        time.sleep(0.3)
