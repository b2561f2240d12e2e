"""A home with a fake clock, and people who answer its mail as a mail program would."""

import copy
import itertools
import re
import shutil
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from functools import cached_property, lru_cache, partial
from urllib.parse import parse_qs, urlsplit

from selectolax.lexbor import LexborHTMLParser
from sqlalchemy.orm import joinedload
from sqlmodel import select

from pbem.mail.compose import with_stored_files
from pbem.mail.reading import read_typed
from pbem.orders.words import fold
from pbem.referee import console
from pbem.referee.match import Match
from pbem.referee.opening import NewMatch, open_match
from pbem.server import agenda, arrivals
from pbem.server.config import parse_config
from pbem.server.home import create_home, load_home
from pbem.store import contents
from pbem.store.tables import Fate, InboxRow, OutboxRow

SERVER = "juego@example.org"
MASTER_ADDRESS = "master@example.org"
START = datetime(2027, 1, 3, 10, tzinfo=UTC)

_numbers = itertools.count(1)


class _HeadersReadOnce(HeaderRegistry):
    """The parser reads a header anew whenever it looks at it, and most recur in every mail."""

    __call__ = lru_cache(maxsize=4096)(HeaderRegistry.__call__)
    __getitem__ = lru_cache(maxsize=256)(HeaderRegistry.__getitem__)


_READING = policy.default.clone(header_factory=_HeadersReadOnce())
_WRITING = _READING.clone(linesep="\r\n", max_line_length=998)


@dataclass(frozen=True)
class Mail:
    """A mail that the server queued."""

    number: int
    recipient: str
    seat: str | None
    raw: bytes

    @cached_property
    def message(self):
        return message_from_bytes(self.raw, policy=_READING)

    @property
    def subject(self):
        return str(self.message["Subject"])

    @cached_property
    def body(self):
        return self.message.get_body(["plain"]).get_content().replace("\r\n", "\n")

    @property
    def preview(self):
        return " ".join(self.body[1:].partition("] ")[0].split()) if self.body[0] == "[" else ""

    @property
    def text(self):
        """The text part after its preview, on one line, so that wrapping does not matter."""
        return " ".join(self.body.split()).removeprefix(f"[{self.preview}] ")

    @property
    def html(self):
        return self.message.get_body(["html"]).get_content()

    @property
    def files(self):
        return {p.get_filename(): p for p in self.message.walk() if p.get_filename()}


def address_of(seat):
    return f"{fold(seat)}@example.org"


def letter(sender, text, *, to=SERVER, subject="hola", headers=None, files=(), html=None):
    message = EmailMessage(policy=_WRITING)
    fields = {"From": sender, "To": to, "Subject": subject}
    fields["Message-ID"] = f"<{next(_numbers)}@example.com>"
    for name, value in (fields | (headers or {})).items():
        message[name] = value
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    for filename, content_type, data in files:
        main, sub = content_type.split("/")
        message.add_attachment(data, main, sub, filename=filename)
    return message.as_bytes()


def reply_to(mail, text, *, sender=None, headers=None, **options):
    quote = "".join(f"> {line}\n" for line in mail.body.splitlines())
    body = f"{text}\n\nEl dom, 3 ene 2027 a las 10:00, Árbitro (<{SERVER}>) escribió:\n{quote}"
    to = mail.message["Reply-To"] or mail.message["From"]
    options = {"to": to.addresses[0].addr_spec, "subject": f"Re: {mail.subject}"} | options
    headers = {"In-Reply-To": mail.message["Message-ID"]} | (headers or {})
    return letter(sender or mail.recipient, body, headers=headers, **options)


def press(mail, edit=lambda body: body):
    """The mail that the large button opens."""
    url = urlsplit(LexborHTMLParser(mail.html).css_first(".button a").attrs["href"])
    (subject,), (body,) = map(parse_qs(url.query).get, ("subject", "body"))
    return letter(mail.recipient, edit(body), to=url.path, subject=subject)


class Club:
    """Every method that makes something happen returns the mails that it caused."""

    def __init__(self, path, now=START, editions=None, **settings):
        config = parse_config({"address": SERVER, **settings})
        self.home = replace(
            create_home(path, config), config=config, server_settings=config.server_settings
        )
        if editions:
            self.home = replace(
                self.home, server_settings=replace(self.home.server_settings, edition=editions)
            )
        self.now = now
        self.match = None
        self.mails = []

    def copy(self, path):
        self.home.database.close()
        twin = copy.copy(self)
        twin.home, twin.mails = load_home(shutil.copytree(self.home.path, path)), list(self.mails)
        return twin

    def open(
        self, game, players, name="cruzada", master=MASTER_ADDRESS, seed="s", bots=(), **settings
    ):
        seats = [(player, address_of(player)) for player in players]
        new = NewMatch(
            game=game,
            name=name,
            master=master,
            players=seats,
            bots=bots,
            settings=settings,
            seed=seed,
        )
        with self.home.database.transaction() as session:
            open_match(session, self.home.server_settings, new, self.now)
        self.match = name
        return self.collect()

    def deliver(self, raw, *, may_fail=False):
        self.now += timedelta(seconds=1)
        arrivals.store_mail(self.home, raw, self.now)
        agenda.do_all(self.home, self.now)
        with self.home.database.reading() as session:
            last = session.exec(select(InboxRow).order_by(InboxRow.id.desc()).limit(1)).one()
        assert may_fail or last.fate != Fate.ASIDE, last.note
        return self.collect()

    def reply(self, mail, text, **options):
        return self.deliver(reply_to(mail, text, **options))

    def write(self, seat, text, **options):
        """Answer the seat's last mail from the referee, and return the receipt."""
        last = self.last(seat)
        mails = self.reply(last, text, **options)
        return only(mails, seat if to(mails, seat) else last.seat, answers=True)

    def next_mail(self, seat):
        """The receipt of a query, which brings the news that has been waiting for a seat."""
        return self.write(seat, "Órdenes")

    def say(self, seat, text):
        self.now += timedelta(seconds=1)
        with self.home.database.transaction() as session:
            console.say(self.load(session), seat, read_typed(text))
        return self.collect()

    def tick(self, when=None, **later):
        self.now = when or self.now + timedelta(**later)
        agenda.do_all(self.home, self.now, self.now)
        return self.collect()

    def pass_deadline(self):
        return self.tick(self.deadline + timedelta(seconds=1))

    @property
    def deadline(self):
        return self.look(lambda match: match.deadline)

    def status(self, seat=None):
        return self.look(lambda match: console.status(match, seat))

    def plan(self, seat):
        return self.look(lambda match: [match.line(order) for order in match.plan(seat)])

    def look(self, at):
        with self.home.database.reading() as session:
            return at(self.load(session))

    def load(self, session):
        return Match.load(session, self.home.server_settings, self.match, self.now)

    def read_by(self, seat, mails):
        """The mails for a seat. A master who plays gets most of his as a player."""
        reader = self.look(lambda m: m.referee.reader_of(seat)) if seat == "master" else seat
        return [mail for mail in mails if mail.seat in (seat, reader)]

    def last(self, seat):
        own = reversed(self.read_by(seat, self.mails))
        return next(mail for mail in own if not re.search(r"\(v[ií]a ", mail.message["From"]))

    def inbox(self):
        with self.home.database.reading() as session:
            whole = select(InboxRow).options(joinedload(InboxRow.stored))
            return session.exec(whole.order_by(InboxRow.id)).all()

    def collect(self):
        seen = self.mails[-1].number if self.mails else 0
        with self.home.database.reading() as session:
            rows = session.exec(select(OutboxRow).where(OutboxRow.id > seen).order_by(OutboxRow.id))
            whole = partial(with_stored_files, read=partial(contents.read, session))
            new = [Mail(row.id, row.recipient, row.seat, whole(row.raw)) for row in rows.all()]
        self.mails += new
        return new


def to(mails, seat):
    return [mail for mail in mails if mail.seat == seat]


def only(mails, seat, answers=None):
    found = to(mails, seat)
    if answers is not None:
        found = [m for m in found if (m.message["Auto-Submitted"] == "auto-replied") == answers]
    assert len(found) == 1, [mail.subject for mail in found]
    return found[0]


LEGIONS = {
    "Lobos": "Mundo natal: Fenrak, Helado, Obscurus, +2 Capítulos, +0 Dinero",
    "Cuervos": "Mundo natal: Aurora, Selvas, Solar, +1 Capítulo, +1 Dinero",
    "Toros": "Mundo natal: Planeta X, Rocoso, Ultima, +0 Capítulos, +2 Dinero",
}


def legion(seat):
    return (
        f"Legión: {seat} de Ceniza\n"
        "Atributos: Exploración 4+, Expansión 4+, Exterminación 4+\n"
        "Habilidades: Tropas de Choque, Maestros Estrategas\n" + LEGIONS[seat]
    )


def crusade(club, **options):
    """An Astartes match of three legions, on turn 1."""
    club.open("astartes", LEGIONS, **options)
    for seat in LEGIONS:
        club.write(seat, legion(seat))
    return club
