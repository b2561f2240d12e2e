"""A match goes from one kind of database to another, by a backup or an export, and plays on."""

from contextlib import closing

import pytest

from pbem.cli import run
from tests.support.files import drawing
from tests.support.table import LEGIONS, Club, crusade, only

PHOTO = drawing()
KINDS = [("postgresql", "postgresql"), ("sqlite", "postgresql"), ("postgresql", "sqlite")]

pytestmark = pytest.mark.slow


def pbem(club, *arguments):
    assert run(["--home", str(club.home.path), *map(str, arguments)]) == 0


@pytest.fixture(params=KINDS, ids="-to-".join)
def clubs(request, postgresql, tmp_path):
    """A match in mid-turn, and an empty home."""
    urls = [postgresql.new_database() if kind == "postgresql" else "" for kind in request.param]
    old, new = (Club(tmp_path / name, database=url) for name, url in zip("ab", urls, strict=True))
    with closing(old.home.database), closing(new.home.database):
        crusade(old).write("Lobos", "Producción Dinero")
        old.write("Toros", "Historia: Uno\nLlegaron de noche.", files=[PHOTO])
        yield old, new


def plays_on(old, new):
    """With the keys of the old home's mails. New rows must not take the numbers of old ones."""
    new.match, new.now = old.match, old.now
    new.collect()
    assert new.status("master") == old.status("master")
    assert new.plan("Lobos") == ["Producción Dinero"]
    told = new.reply(old.last("Cuervos"), "Historia: Dos\nSe fueron al alba.", files=[PHOTO])
    assert "al alba" in only(told, "Lobos").text
    assert {mail.seat for mail in new.pass_deadline()} == {"master", *LEGIONS}
    assert new.status("Lobos")["players"]["Lobos"]["money"] == 5 + 1


def test_a_backup_is_restored(clubs, tmp_path):
    old, new = clubs
    pbem(old, "backup", tmp_path / "backup.zip")
    pbem(new, "restore", tmp_path / "backup.zip")
    assert new.inbox() == old.inbox()
    plays_on(old, new)


def test_an_export_is_imported(clubs, tmp_path):
    old, new = clubs
    pbem(old, "export", "cruzada", "--out", tmp_path / "before.json")
    pbem(new, "import", tmp_path / "before.json")
    plays_on(old, new)
    pbem(new, "export", "cruzada", "--out", tmp_path / "after.json")
    pbem(new, "verify", tmp_path / "after.json")


def test_a_backup_replaces_what_came_after_it_only_by_force(postgresql, tmp_path):
    club = crusade(Club(tmp_path / "home", database=postgresql.new_database()))
    with closing(club.home.database):
        pbem(club, "backup", tmp_path / "backup.zip")
        club.write("Lobos", "Producción Dinero")
        assert run(["--home", str(club.home.path), "restore", str(tmp_path / "backup.zip")]) == 1
        assert club.plan("Lobos") == ["Producción Dinero"]
        pbem(club, "restore", tmp_path / "backup.zip", "--force")
        assert club.plan("Lobos") == []
