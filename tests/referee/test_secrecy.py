"""A look at secrets is announced, and an address that loses its seat is told."""

import io
import re
import zipfile
from pathlib import Path

import pytest

import pbem
from pbem.referee.stored.reply_context import KEY
from tests.support.stages import astartes_begun_with_a_master_who_plays
from tests.support.table import letter, only

SECRET = "Explorar Tempestus como Escondite"
LOBOS, CUERVOS = "lobos@example.org", "cuervos@example.org"
SAW_ORDERS = "el máster vio las órdenes pendientes de todos"
TAKE_BOTH = ["Sustituye a Lobos por uno@example.com", "Sustituye a Cuervos por dos@example.com"]


def a_secret_order(club):
    club.write("Lobos", SECRET)


@pytest.fixture
def playing(played):
    """The master is Toros, and Lobos has sent an order."""
    return played(astartes_begun_with_a_master_who_plays, a_secret_order)


def rule(club, *texts):
    return [mail for text in texts for mail in club.reply(club.last("master"), text)]


def read_at(mails, address):
    return " ".join(mail.text for mail in mails if mail.recipient == address)


@pytest.mark.slow
def test_a_look_from_behind_spare_addresses_is_told_and_outlives_its_undoing(playing):
    mails = rule(playing, *TAKE_BOTH)
    for address in (LOBOS, CUERVOS):
        assert "a otra dirección" in read_at(mails, address)
    mails = rule(playing, "Muestra órdenes")
    assert SECRET in read_at(mails, "toros@example.org")
    for address in (LOBOS, CUERVOS):
        assert SAW_ORDERS in read_at(mails, address)
    rule(playing, "Deshaz", "Deshaz")
    report = read_at(playing.pass_deadline(), CUERVOS)
    assert SAW_ORDERS in report
    assert "pasó el puesto de Lobos a otra dirección" in report
    assert SAW_ORDERS in playing.write("Cuervos", "Informe 1").text
    (archive,) = playing.write("Cuervos", "Crónica").files.values()
    page = zipfile.ZipFile(io.BytesIO(archive.get_content())).read("index.html").decode()
    assert SAW_ORDERS in page
    assert SAW_ORDERS not in read_at(rule(playing, "Resuelve"), CUERVOS)


def test_a_look_in_the_same_mail_as_the_substitution_is_told_too(playing):
    mails = rule(playing, f"{TAKE_BOTH[0]}\nMuestra órdenes")
    assert SAW_ORDERS in read_at(mails, LOBOS)


@pytest.mark.slow
@pytest.mark.parametrize("back", ["Deshaz turno", "Reabre turno"])
def test_a_look_stays_in_the_gazette_of_a_turn_that_is_taken_back(playing, back):
    rule(playing, "Muestra órdenes", "Resuelve", back, "Confirmo")
    again = rule(playing, "Publica" if back == "Deshaz turno" else "Resuelve")
    assert read_at(again, LOBOS).count(SAW_ORDERS) == 1


def test_a_master_who_steps_out_is_announced_to_those_he_displaced(playing):
    mails = rule(playing, TAKE_BOTH[0], "Sustituye a Toros por tres@example.com")
    assert "dejó de jugar y pudo ver" in read_at(mails, LOBOS)


def test_a_master_who_resigns_his_seat_is_announced_as_seeing_secrets(playing):
    question = playing.write("Toros", "Me retiro")
    assert "puede ver las órdenes" in read_at(playing.reply(question, "sí"), LOBOS)


def test_a_deputys_look_names_him(astartes):
    rule(astartes, "Suplente Toros")
    astartes.reply(astartes.last("Toros"), "Muestra órdenes")
    assert "Toros vio como suplente" in read_at(rule(astartes, "Resuelve"), LOBOS)


def test_a_master_who_does_not_play_looks_unannounced(astartes):
    assert {mail.seat for mail in rule(astartes, "Muestra órdenes")} == {"master"}
    assert "Secretos a la vista" not in read_at(rule(astartes, "Resuelve"), LOBOS)


def test_the_mail_to_a_displaced_address_holds_no_secret_and_opens_no_seat(playing):
    note = only(rule(playing, TAKE_BOTH[0]), None)
    assert note.recipient == LOBOS
    assert not re.search("Escondite|uno@", note.text + note.html) and not note.files
    key = KEY.search(note.message["Message-ID"])[0]
    playing.deliver(letter("uno@example.com", "Anula todo", subject=key))
    assert playing.plan("Lobos") == [SECRET]


def test_an_address_that_an_undo_displaces_is_told(astartes):
    rule(astartes, TAKE_BOTH[0])
    assert "a otra dirección" in read_at(rule(astartes, "Deshaz"), "uno@example.com")


def test_an_address_that_is_dropped_for_a_newer_one_is_told(astartes):
    astartes.say("Lobos", "\n".join(f"Nueva dirección a{n}@example.com" for n in range(4)))
    mails = astartes.say("Lobos", "Nueva dirección b@example.com")
    assert "he quitado esta" in read_at(mails, "a3@example.com")


def test_only_the_gate_makes_a_dossier():
    sources = (Path(pbem.__file__).parent / "referee").rglob("*.py")
    makers = [path.name for path in sources if "Dossier(" in path.read_text("utf-8")]
    assert makers == ["secrecy.py"]


@pytest.mark.slow
def test_an_undo_that_hands_a_seat_back_to_a_spare_address_is_a_look(club):
    club.open("astartes", ["Lobos", "Toros"], master="toros@example.org")
    rule(club, "Sustituye a Lobos por real@example.com")
    club.write("Lobos", "Legión: Lobos de Ceniza")
    assert "a otra dirección" in read_at(rule(club, "Deshaz"), "real@example.com")
    mails = rule(club, "Empieza", "Resuelve")
    assert "pasó el puesto de Lobos" in read_at(mails, "toros@example.org")
