"""`pbem backup` and `pbem restore`."""

import shutil
import smtplib
import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from pbem.referee.restored import RESTORED
from pbem.server import layout
from pbem.server.home import open_home
from tests.support.command import Command
from tests.support.ports import LOOPBACK, free_port
from tests.support.process import Pbem, wait_until
from tests.support.stages import astartes_begun
from tests.support.table import SERVER, Mail, letter, reply_to


def give_an_order(club):
    club.write("Lobos", "Explorar Solar")


@pytest.fixture
def astartes(played):
    return played(astartes_begun, give_an_order)


@pytest.fixture
def pbem(astartes):
    astartes.home.database.close()
    return Command(astartes.home.path)


@pytest.fixture
def backup(pbem):
    return Path(pbem("backup").out.strip())


@pytest.fixture
def other(tmp_path):
    return Command(tmp_path / "other")


def rows(pbem):
    """All but the mark that a restore leaves."""
    with closing(sqlite3.connect(pbem.home / "pbem.db")) as connection:
        lines = [line for line in connection.iterdump() if line.startswith("INSERT")]
    return sorted(line for line in lines if f"VALUES('{RESTORED}'," not in line)


def test_a_restored_home_has_every_row_and_plays_on(pbem, backup, other, astartes):
    other("restore", backup)
    assert rows(other) == rows(pbem)
    assert other.settings.read_bytes() == pbem.settings.read_bytes()
    astartes.home = open_home(other.home)
    astartes.write("Lobos", "Listo")
    assert len(astartes.plan("Lobos")) == 1
    astartes.pass_deadline()
    assert astartes.status()["turn"] == 2


def test_a_backup_and_what_it_restores_are_private(backup, other):
    other("restore", backup)
    files = (backup, backup.parent, other.home, other.settings, other.home / "pbem.db")
    assert not [file for file in files if file.stat().st_mode & 0o077]


def test_a_home_keeps_its_own_settings(backup, other):
    settings = other.init("--operator", "nuevo@example.org").settings.read_bytes()
    other("restore", backup)
    assert other.settings.read_bytes() == settings
    assert other("status", "cruzada", "--json").json[0]["turn"] == 1


@pytest.mark.slow
def test_matches_are_replaced_only_by_force_and_can_be_had_back(pbem, backup):
    old = rows(pbem)
    pbem("new", "astartes", "otra", "--master", "master@example.org")
    new = rows(pbem)
    assert "cruzada, otra" in pbem.refuses("restore", backup)
    assert rows(pbem) == new
    printed = pbem("restore", backup, "--force").out
    assert rows(pbem) == old
    (kept,) = pbem.home.glob("backups/before-restore-*.zip")
    assert str(kept) in printed
    pbem("restore", kept, "--force")
    assert rows(pbem) == new


@pytest.mark.slow
def test_mail_that_reached_an_empty_home_is_backed_up_before_a_restore(backup, other):
    other.init()("deliver", stdin=letter("lobos@example.org", "Listo"))
    assert "before-restore" in other("restore", backup).out


@pytest.mark.slow
@pytest.mark.parametrize("kept_bytes", [0, 8192])
def test_a_damaged_database_is_moved_aside(pbem, backup, kept_bytes):
    good, file = rows(pbem), pbem.home / "pbem.db"
    wreck = file.read_bytes()[:kept_bytes].ljust(file.stat().st_size, b"x")
    file.write_bytes(wreck)
    assert "pbem restore" in pbem.refuses("status")
    assert "pbem restore" in pbem.refuses("backup", "--keep", "1")
    pbem("restore", backup)
    assert rows(pbem) == good
    assert [each.read_bytes() for each in pbem.home.glob("pbem.damaged-*.db")] == [wreck]


def test_what_is_not_a_sound_backup_changes_nothing(pbem, backup, tmp_path):
    def zipped(name, data):
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(name, data)
        return file.read_bytes()

    before, whole, file = rows(pbem), backup.read_bytes(), tmp_path / "bad.zip"
    for data in (
        b"",
        whole[:-200],
        whole[:500] + bytes(100) + whole[600:],
        zipped("photo.jpg", b"x"),
        zipped("pbem.db", b""),
        zipped("pbem.db", b"x" * 5000),
    ):
        file.write_bytes(data)
        assert "damaged" in pbem.refuses("restore", file, "--force")
    assert "not a file" in pbem.refuses("restore", backup.parent, "--force")
    assert rows(pbem) == before


def test_a_backup_from_a_newer_release_is_refused(pbem, tmp_path):
    before, newer = rows(pbem), shutil.copy(pbem.home / "pbem.db", tmp_path)
    with closing(sqlite3.connect(newer)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with zipfile.ZipFile(tmp_path / "newer.zip", "w") as archive:
        archive.write(newer, "pbem.db")
    assert "newer pbem" in pbem.refuses("restore", tmp_path / "newer.zip", "--force")
    assert rows(pbem) == before


def test_nothing_is_restored_under_a_running_server(pbem, backup):
    with layout.serving(pbem.home):
        assert "stop it first" in pbem.refuses("restore", backup, "--force")


def test_a_backup_overwrites_only_another_backup(pbem, backup, tmp_path):
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        archive.writestr("photo.jpg", b"x")
    for file in (tmp_path / "photos.zip", pbem.settings, pbem.home / "pbem.db"):
        assert "is not a backup" in pbem.refuses("backup", file)
    assert pbem("backup", backup).out.strip() == str(backup)


@pytest.mark.slow
def test_keep_deletes_only_the_older_routine_backups(pbem, tmp_path):
    folder = tmp_path / "copies"
    assert "needs a folder" in pbem.refuses("backup", folder, "--keep", "2")
    made = [Path(pbem("backup", f"{folder}/").out.strip()) for _ in range(2)]
    others = [folder / "notes.txt", folder / "before-upgrade-20200101-000000-000000.zip"]
    for file in others:
        file.touch()
    made.append(Path(pbem("backup", folder, "--keep", "2").out.strip()))
    assert set(folder.iterdir()) == {*made[1:], *others}


@pytest.mark.slow
def test_each_backup_taken_while_serving_has_one_answer_for_each_handled_mail(tmp_path):
    port, stop = free_port(), threading.Event()
    pbem = Command(tmp_path / "home").init("--listen", f"{LOOPBACK}:{port}")
    pbem.edit("# mails_per_hour = 120", "mails_per_hour = 100000")
    pbem("new", "astartes", "c", "--master", "master@example.org", "--player", "ana@example.org")
    sent = (Mail(0, "ana@example.org", None, f.read_bytes()) for f in pbem.home.glob("*/new/*"))
    (invitation,) = (mail for mail in sent if mail.recipient in mail.message["To"])

    def write():
        with smtplib.SMTP(LOOPBACK, port, "localhost") as smtp:
            while not stop.wait(0.01):
                smtp.sendmail(invitation.recipient, SERVER, reply_to(invitation, "Estado"))

    handled = set()

    def back_up_and_count():
        copy = Command(tmp_path / "copy")
        shutil.rmtree(copy.home, ignore_errors=True)
        copy("restore", pbem("backup").out.strip())
        with closing(sqlite3.connect(copy.home / "pbem.db")) as connection:
            mails, answers, keys = connection.execute(
                "SELECT (SELECT count(*) FROM inbox WHERE fate = 'handled'),"
                " (SELECT count(*) FROM outbox WHERE seat = 'ana'),"
                " (SELECT count(*) FROM keys WHERE seat = 'ana')"
            ).fetchone()
        assert answers == keys == 1 + mails
        handled.add(mails)
        return len(handled) >= 8

    with Pbem(pbem.home).serving():
        writer = threading.Thread(target=write)
        writer.start()
        try:
            wait_until(back_up_and_count, timeout=90)
        finally:
            stop.set()
            writer.join()


@pytest.mark.slow
def test_a_lost_database_is_not_replaced_by_an_empty_one(tmp_path, database_url, request):
    pbem = Command(tmp_path / "home").init("--database", database_url)
    pbem("new", "astartes", "c", "--master", "master@example.org")
    backup = Path(pbem("backup").out.strip())
    if database_url:
        pbem.edit(database_url, request.getfixturevalue("postgresql").new_database())
    else:
        (pbem.home / "pbem.db").unlink()
    for command in (("status",), ("tick",), ("backup", "--keep", "1")):
        assert "missing or empty" in pbem.refuses(*command)
    pbem.refuses("deliver", stdin=letter("ana@example.org", "Listo"), code=75)
    assert "missing or empty" in pbem("doctor", code=1).out
    pbem("restore", backup)
    assert pbem("status", "c", "--json").json[0]["turn"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("way", ["restore", "import"])
def test_a_home_that_got_its_match_from_a_file_starts_afresh_only_on_purpose(
    pbem, backup, other, tmp_path, way
):
    pbem("export", "cruzada", "--out", tmp_path / "export.json")
    other.init()(way, backup if way == "restore" else tmp_path / "export.json")
    (other.home / "pbem.db").write_bytes(b"")
    Path(other.refuses("status").split()[-1]).unlink()
    assert "cruzada" not in other("status").out


def test_an_export_overwrites_none_of_the_homes_files(pbem):
    for file in (pbem.settings, pbem.home / "pbem.db"):
        assert "own files" in pbem.refuses("export", "cruzada", "--out", file)
    pbem("status", "cruzada")
