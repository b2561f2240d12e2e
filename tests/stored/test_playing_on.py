"""What each release stored opens whole, and its matches go on, through the command line alone."""

import io
import shutil
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from tests.support.command import Command
from tests.support.slow import slow_but
from tests.support.table import Mail, address_of, reply_to

FIRST, SECOND = FORMATS = [Path(__file__).parent / name for name in ("1", "1-schema-0006")]


class Stored:
    def __init__(self, folder, pbem):
        self.folder, self.pbem = folder, pbem
        self.now = datetime.fromisoformat((folder / "now.txt").read_text().strip())

    def run(self, *arguments, **options):
        self.now += timedelta(minutes=1)
        return self.pbem(*arguments, "--now", self.now.isoformat(), **options)

    def status(self, match, seat="master"):
        return self.run("status", match, "--as", seat, "--json").json[0]

    def answer_the_old_mail(self, match, seat, text):
        old = Mail(0, address_of(seat), seat, (self.folder / f"{match}.eml").read_bytes())
        self.run("deliver", stdin=reply_to(old, text, headers={"Message-ID": "<on@example.com>"}))

    def pass_deadline(self, match):
        self.now = datetime.fromisoformat(self.status(match)["deadline"])
        self.run("tick")

    def mail(self, seat, subject):
        files = self.pbem.home.glob("*/new/*")
        mails = (Mail(0, "", seat, file.read_bytes()) for file in files)
        (found,) = (
            m for m in mails if address_of(seat) in m.message["To"] and subject in m.subject
        )
        return found

    def chronicle(self, match, seat):
        self.run("say", match, "--as", "master", "Termina")
        zipped = self.mail(seat, "la crónica").files["cronica.zip"].get_content()
        return zipfile.ZipFile(io.BytesIO(zipped))


@pytest.fixture(params=FORMATS, ids=lambda folder: f"format {folder.name}")
def folder(request):
    return request.param


@pytest.fixture(params=slow_but(["home"], ["home", "export"]))
def stored(request, folder, tmp_path):
    pbem = Command(tmp_path / "home")
    if request.param == "home":
        shutil.unpack_archive(folder / "home.zip", pbem.home)
    else:
        pbem.init("--rehearsal")
        for export in folder.glob("*.json"):
            pbem("import", export)
    return Stored(folder, pbem)


def test_astartes_goes_on_with_its_pending_orders_offers_and_keys(stored):
    stored.answer_the_old_mail("cruzada", "Lobos", "Añade Producción\nAcepto la oferta 1")
    stored.pass_deadline("cruzada")
    report = stored.mail("Lobos", "Informe del turno 2").text
    assert all(words in report for words in ("Defensa Fenrak", "Producción", "Toros te da 2$"))
    assert stored.status("cruzada")["turn"] == 3
    assert "Explorar Aurora" in stored.run("say", "cruzada", "--as", "Lobos", "Informe 1").out
    assert "map-1.svg" in stored.chronicle("cruzada", "Lobos").namelist()


@pytest.mark.slow
def test_thule_goes_on_with_its_reported_result_and_its_stories(stored):
    stored.answer_the_old_mail("isla", "Enanos", "Confirmo")
    while stored.status("isla")["turn"] == 1:
        stored.pass_deadline("isla")
    assert "Victoria decisiva" in stored.mail("Enanos", "Informe del turno 1").text
    chronicle = stored.chronicle("isla", "Enanos")
    assert "Cayó nuestro estandarte." in chronicle.read("index.html").decode()
    assert any(name.endswith(".png") for name in chronicle.namelist())


@pytest.mark.parametrize("folder", [SECOND])
def test_a_seats_language_a_proposal_a_standing_order_and_a_bot_are_kept(stored):
    stored.answer_the_old_mail("proposal", "Cuervos", "yes")
    stored.pass_deadline("cruzada")
    report = stored.mail("Cuervos", "Turn 2 report").text
    assert all(words in report for words in ("Explore Ultima", "Produce Money", "Osos"))


@pytest.mark.slow
@pytest.mark.parametrize("folder", [FIRST])
def test_thule_keeps_its_own_rules_and_its_master_can_postpone(stored):
    def say(seat, text):
        return " ".join(stored.run("say", "isla", "--as", seat, text).out.split())

    assert "solo el máster puede aplazar" in say("Enanos", "Aplaza batalla")
    assert "El máster anula" in say("master", "Anula resultado de Enanos")
    assert "El máster aplaza" in say("master", "Aplaza batalla de Enanos")
    while stored.status("isla")["turn"] == 1:
        stored.pass_deadline("isla")
    assert "Tienes pendiente la batalla del turno 1" in say("Enanos", "Estado")
