"""Photos that follow a battle report."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.referee.commit.chronicle import chronicle_of
from pbem.reports.chronicle import INDEX, site_of
from tests.support.files import drawing
from tests.support.table import only, to

pytestmark = pytest.mark.slow


@pytest.fixture
def reported(at):
    club = at("battles")
    return club, club.reply(club.last("Enanos"), "Resultado: empate\nCayó su estandarte.")


def answer(club, receipt, text, **options):
    """Reply as a mail program does, with the whole chain in References."""
    chain = f"{receipt.message['References']} {receipt.message['Message-ID']}"
    return club.reply(receipt, text, headers={"References": chain}, **options)


def test_photos_that_answer_a_reports_receipt_join_that_report(reported):
    club, told = reported
    stories = club.look(lambda match: match.state.players["Enanos"].stories)
    mails = answer(club, only(told, "Enanos"), "Así quedó la mesa.", files=[drawing()])
    assert "He añadido tus fotos" in only(mails, "Enanos").text
    for seat in ("Caos", "Silvanos", "Lagartos", "master"):
        assert "foto.png" in only(mails, seat).files
    roots = {only(each, "master").message["References"].split()[0] for each in (mails, told)}
    assert len(roots) == 1
    assert club.look(lambda match: match.state.players["Enanos"].stories) == stories
    index = club.look(lambda match: dict(site_of(chronicle_of(match))))[INDEX]
    (article,) = (each for each in LexborHTMLParser(index).css("article") if each.css("img"))
    words = [each.text() for each in article.css(".story p")]
    assert words == ["Cayó su estandarte.", "Así quedó la mesa."]


def test_photos_that_answer_another_mail_are_shown_to_nobody_unasked(reported):
    club, _ = reported
    mails = answer(club, club.write("Enanos", "Estado"), "", files=[drawing()])
    assert mails == to(mails, "Enanos")
    assert "Más fotos" in only(club.reply(mails[0], "sí"), "master").text
