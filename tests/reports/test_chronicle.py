import io
import zipfile

import pytest

from pbem.referee.commit.chronicle import chronicle_of
from pbem.reports.chronicle import INDEX, site_of, zip_of
from tests.reports.gallery import BEFORE_THULE, STORY, bots_play, island_at_its_first_events, photo
from tests.support.command import Command
from tests.support.stages import astartes_begun
from tests.support.table import Club


def site(club):
    return club.look(lambda match: dict(site_of(chronicle_of(match))))


def test_a_running_matchs_chronicle_depends_on_no_secret(played):
    def site_after(text):
        club = played(astartes_begun)
        club.write("Lobos", text)
        club.pass_deadline()
        return site(club)

    assert site_after("Explorar Planeta X") == site_after(
        "Explorar Aurora\nMensaje a Toros: a por Cuervos"
    )


def test_private_messages_addresses_and_keys_stay_out_even_at_the_end(astartes):
    astartes.say("Lobos", "Mensaje a Toros: a por Cuervos")
    astartes.say("master", "Termina")
    index = site(astartes)[INDEX].decode()
    assert "Lobos de Ceniza" in index
    assert not [secret for secret in ("a por Cuervos", "@example.org", "k0") if secret in index]


@pytest.mark.parametrize("game", ["astartes", "thule"])
def test_an_invitation_that_was_undone_leaves_no_trace(tmp_path, game):
    club = Club(tmp_path, now=BEFORE_THULE)
    club.open(game, ["Lobos", "Toros"])
    for line in ("Invita a Ana ana@example.org", "Deshaz", "Invita a Alba alba@example.org"):
        club.say("master", line)
    emblems = club.look(chronicle_of).emblems
    assert [(seat, each.initial) for seat, each in emblems.items()] == [
        ("Lobos", "L"),
        ("Toros", "T"),
        ("Alba", "A"),
    ]


def test_an_expulsion_changes_nobodys_mark_on_the_map_or_in_the_chronicle(tmp_path):
    def on_the_map(match):
        island = match.edition.artist(match.view(None), match.rules)
        return {each.emblem.seat: each.emblem for each in island.empires}

    club = Club(tmp_path, now=BEFORE_THULE)
    club.open("thule", ["Ana", "Alba", "Bea"])
    for seat in ("Ana", "Alba", "Bea"):
        club.say(seat, STORY)
    before = club.look(on_the_map)
    club.say("master", "Expulsa a Ana")
    assert club.look(on_the_map) == {seat: before[seat] for seat in ("Alba", "Bea")}
    assert club.look(chronicle_of).emblems == before


@pytest.mark.slow
def test_a_chronicle_too_large_to_mail_leaves_its_biggest_files_behind(astartes):
    huge = ("relato.pdf", "application/pdf", bytes(500_000))
    astartes.reply(astartes.last("Lobos"), STORY, files=[photo(), huge])
    zipped = astartes.look(lambda match: zip_of(chronicle_of(match), 200_000))
    names = zipfile.ZipFile(io.BytesIO(zipped.data)).namelist()
    assert [name[-3:] for name in names if name[0].isdigit()] == ["png"]
    assert astartes.look(lambda match: zip_of(chronicle_of(match), 100)) is None


@pytest.mark.parametrize(("before", "code"), [(None, 0), ("<h1>Mi web</h1>", 1)])
def test_the_command_writes_the_site_but_over_no_other(astartes, tmp_path, before, code):
    index = tmp_path / "web" / INDEX
    if before:
        index.parent.mkdir()
        index.write_text(before)
    for _ in range(2):
        Command(astartes.home.path)("chronicle", "cruzada", "--out", index.parent, code=code)
    assert (before or "Lobos de Ceniza") in index.read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("phase", "sealed"),
    [("battles", "Coronas 10"), ("conquest", "Incursión")],
)
def test_a_chronicle_shows_nothing_that_is_still_sealed(played, phase, sealed):
    club = played(island_at_its_first_events)
    club.say("master", "Suma 50 Coronas a Enanos")
    bots_play(club, 1, phase)
    before = site(club)
    assert "Apuntado" in club.write("Enanos", sealed).text
    assert site(club) == before
