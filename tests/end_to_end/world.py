"""`pbem serve` between a real IMAP server and a real SMTP server, and the people who write to it.

Turns last days, and a turn of a few seconds would close on a busy machine before its orders came.
So the processes share a clock that the test can move.
"""

import sys
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import make_msgid
from pathlib import Path

from sqlmodel import func, select

from pbem.referee import console
from pbem.referee.match import Match
from pbem.server.home import load_home
from pbem.store import inbox, matches, outbox
from pbem.store.tables import Delivery, Fate, InboxRow
from tests.faults import clocked
from tests.support import clients
from tests.support.dovecot import imap_server
from tests.support.process import Pbem, wait_until
from tests.support.smtp_sink import smtp_sink
from tests.support.table import SERVER, Mail, address_of, only

PROJECT = Path(__file__).parents[2]
# In the past, since Dovecot takes no mail dated in the future.
START = datetime(2024, 12, 2, 10, tzinfo=UTC)

# How each person's mail program writes a reply.
PROGRAMS = {
    "master": {"client": "outlook_mobile"},
    "Lobos": {"client": "gmail"},
    "Cuervos": {"client": "apple", "form": "html"},
    "Toros": {"client": "thunderbird", "position": "below", "form": "text"},
    "Enanos": {"client": "samsung", "encoding": "base64"},
    "Caos": {"client": "outlook_desktop", "charset": "windows-1252"},
    "Silvanos": {"client": "yahoo"},
    "Lagartos": {"client": "gmail", "language": "en"},
}


class World:
    """Every method that makes something happen returns the mails that the SMTP server then got."""

    def __init__(self, folder, imap, sink, database_url, project):
        self.imap, self.sink = imap, sink
        self._folder, self._database_url, self._project = folder, database_url, project
        self._seats = {address_of(seat): seat for seat in PROGRAMS}
        self._posted, self.mails = 0, []
        self.clock = clocked.SharedClock(folder / "clock")
        self.clock.set(START)
        self.pbem = self.new_home("home")
        self.home = load_home(self.pbem.home)

    def new_home(self, name):
        """For the same mailbox and, on PostgreSQL, the same database."""
        pbem = Pbem(
            self._folder / name,
            PYTHONPATH=f"{self._project}:{PROJECT}",
            PBEM_IMAP_PASSWORD=self.imap.password,
            PBEM_SMTP_PASSWORD=self.sink.password,
            **{clocked.VARIABLE: str(self.clock.file)},
        )
        pbem.command = (sys.executable, "-P", "-m", clocked.__name__)
        accounts = ("--imap", self.imap.url, "--smtp", self.sink.url)
        pbem.run("init", "--address", SERVER, *accounts, "--database", self._database_url)
        return pbem

    def open(self, game, name, players, seed="s"):
        seats = (f"--player={seat} <{address_of(seat)}>" for seat in players)
        self.pbem.run("new", game, name, "--master", address_of("master"), "--seed", seed, *seats)
        return Game(self, name, self.settle())

    def seat(self, address, seat):
        """From now on, this address is that seat's."""
        self._seats[address] = seat

    def post(self, mail, text):
        """Answer a mail, and do not wait for what follows."""
        # IMAP dates mail to the second.
        self.clock.move(seconds=2)
        raw = clients.reply(
            mail.body,
            mail.html,
            text,
            sender=mail.recipient,
            to=mail.message["Reply-To"].addresses[0].addr_spec,
            subject=f"Re: {mail.subject}",
            message_id=make_msgid(domain="example.com"),
            in_reply_to=mail.message["Message-ID"],
            **PROGRAMS[mail.seat],
        )
        self.imap.append(raw, when=self.clock())
        self._posted += 1

    def reply(self, mail, text):
        self.post(mail, text)
        return self.settle()

    def wait(self, until=None, **length):
        self.clock.set(until or self.clock() + timedelta(**length))
        return self.settle()

    def settle(self):
        wait_until(self._at_rest, 90, "the server to finish its work")
        seen = len(self.mails)
        for number, sent in enumerate(self.sink.mails[seen:], seen):
            self.mails.append(Mail(number, sent.recipient, self._seats[sent.recipient], sent.raw))
        return self.mails[seen:]

    def _at_rest(self):
        """Only the database can tell that no more mail is coming."""
        with self.home.database.reading() as session:
            aside = [row.note for row in inbox.listed(session, Fate.ASIDE)]
            assert not aside, aside
            return (
                session.exec(select(func.count(InboxRow.fingerprint))).one() >= self._posted
                and not inbox.listed(session, Fate.QUEUED)
                and not matches.due(session, self.clock())
                and not outbox.listed(session, Delivery.PENDING)
            )


class Game:
    """One match of a world."""

    def __init__(self, world, name, invitations):
        self.world, self.name, self.invitations = world, name, invitations

    def own(self, mails):
        return [mail for mail in mails if f"[{self.name}]" in mail.subject]

    def mails(self, seat):
        return [mail for mail in self.own(self.world.mails) if mail.seat == seat]

    def last(self, seat):
        """From the referee, not from another player."""
        return [mail for mail in self.mails(seat) if "(vía " not in mail.message["From"]][-1]

    def send(self, seat, text):
        return self.world.reply(self.last(seat), text)

    def write(self, seat, text):
        """The receipt."""
        return only(self.send(seat, text), seat, answers=True)

    def status(self, seat=None):
        """What `pbem status --json` prints, without the second that a process takes to start."""
        home = self.world.home
        with home.database.reading() as session:
            return console.status(
                Match.load(session, home.server_settings, self.name, self.world.clock()), seat
            )

    def player(self, seat):
        return self.status(seat)["players"][seat]

    @property
    def place(self):
        status = self.status()
        return status["turn"], status["phase"]

    @property
    def deadline(self):
        return datetime.fromisoformat(self.status()["deadline"])

    def pass_deadline(self):
        return self.own(self.world.wait(self.deadline + timedelta(seconds=1)))


@contextmanager
def world_in(folder, database_url="", project=PROJECT):
    """With no `pbem serve` running yet. `project` has the code that the processes run."""
    with imap_server() as imap, smtp_sink(password="smtp-s3cret") as sink:
        world = World(folder, imap, sink, database_url, project)
        with closing(world.home.database):
            yield world
