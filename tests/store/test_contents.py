"""Files are stored once, outlive the mail that carried them, and come through the migration."""

import random
from contextlib import closing
from datetime import timedelta

from sqlalchemy import text
from sqlmodel import select

from pbem.server import agenda, courier
from pbem.store import contents, inbox, schema
from pbem.store.database import Database
from pbem.store.tables import ContentRow, FileRow, OutboxRow
from tests.support.table import START, crusade, only

SOUND = ("himno.mp3", "audio/mpeg", random.Random(0).randbytes(1_000_000))


def stored(club, column):
    with club.home.database.reading() as session:
        return session.exec(select(column)).all()


def forget_mail(club):
    courier.send_all(club.home, club.now)
    agenda.tidy(club.home, club.now + timedelta(days=100))


def test_a_file_is_stored_once_however_many_read_it_or_send_it(club):
    crusade(club)
    for seat in ("Lobos", "Cuervos"):
        mails = club.reply(club.last(seat), "Historia\nCantaban.", files=[SOUND])
        assert only(mails, "Toros").files["himno.mp3"].get_content() == SOUND[2]
    assert stored(club, ContentRow.data).count(SOUND[2]) == 1
    assert max(map(len, stored(club, OutboxRow.raw))) < 100_000


def test_pruning_keeps_a_storys_files_and_gives_the_rest_of_the_space_back(club):
    crusade(club).reply(club.last("Lobos"), "Historia\nCantaban.", files=[SOUND])
    with club.home.database.transaction() as session:
        contents.put(session, b"carried by no mail")
    forget_mail(club)
    assert stored(club, ContentRow.data) == [SOUND[2]]
    if club.home.database.file:
        assert sum(file.stat().st_size for file in club.home.path.glob("pbem.db*")) < 1_400_000


def test_the_migration_keeps_the_first_releases_files_and_queued_mail(place):
    rows = {
        'matches (name, game, format, secret, rules, state, "table", "over")': [
            "'m', 'astartes', 1, '', '', '', '', false"
        ],
        "tales (id, match, relayed, tale)": ["1, 'm', true, ''"],
        "files (id, tale, filename, content_type, data)": [
            "1, 1, 'a.png', 'image/png', :one",
            "2, 1, 'b.pdf', 'application/pdf', :other",
            "3, 1, 'c.png', 'image/png', :one",
        ],
        "outbox (queued, delivery, due, attempts, essential, recipient, note, raw)": [
            ":at, 'pending', :at, 0, false, 'a@example.org', '', :other"
        ],
    }
    values = {"one": b"\0\xff", "other": b"\r\n", "at": f"{START:%F %T}"}
    with closing(Database(place)) as database:
        schema.migrate(database, "0001")
        with database.transaction() as session:
            for table, each in rows.items():
                statement = f"INSERT INTO {table} VALUES ({'), ('.join(each)})"
                session.connection().execute(text(statement), values)
        schema.upgrade(database)
        with database.reading() as session:
            files = session.exec(select(FileRow).order_by(FileRow.id)).all()
            assert [(file.filename, contents.read(session, file.digest)) for file in files] == [
                ("a.png", b"\0\xff"),
                ("b.pdf", b"\r\n"),
                ("c.png", b"\0\xff"),
            ]
            assert len(session.exec(select(ContentRow.digest)).all()) == 2
            assert session.exec(select(OutboxRow.raw)).all() == [b"\r\n"]


def test_the_migration_gives_mail_that_was_sent_its_key(place):
    key = "k0" + "a" * 24
    raw = f"To: a@example.org\r\nMessage-ID: <{key}@example.org>\r\n\r\nhola".encode()
    columns = "queued, delivery, due, attempts, essential, recipient, note, raw"
    insert = f"INSERT INTO outbox ({columns}) VALUES (:at, 'sent', :at, 1, true, 'a', '', :raw)"
    with closing(Database(place)) as database:
        schema.migrate(database, "0002")
        with database.transaction() as session:
            session.connection().execute(text(insert), {"at": f"{START:%F %T}", "raw": raw})
        schema.upgrade(database)
        with database.reading() as session:
            mail = session.exec(select(OutboxRow)).one()
    assert (mail.key, mail.raw, mail.blocks, mail.carries) == (key, raw, 0, None)


def test_the_migration_keeps_the_bytes_of_mail_that_came_in(place):
    columns = "arrived, fate, oversize, direct, sender, note, raw"
    insert = f"INSERT INTO inbox ({columns}) VALUES (:at, 'queued', false, false, '', '', :raw)"
    with closing(Database(place)) as database:
        schema.migrate(database, "0001")
        with database.transaction() as session:
            rows = [{"at": f"{START:%F %T}", "raw": raw} for raw in (b"\0\xff", b"")]
            session.connection().execute(text(insert), rows)
        schema.upgrade(database)
        with database.transaction() as session:
            inbox.add(session, b"new", START, oversize=False)
            assert [row.raw for row in inbox.after(session, 0)] == [b"\0\xff", b"", b"new"]
