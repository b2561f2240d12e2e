"""What a writer is told, and what happens, when a line of his needs a question back."""

from datetime import UTC, datetime

import pytest

from pbem.games.contract import MASTER
from tests.orders.tables import meaning, read
from tests.referee.test_relays import PHOTO
from tests.support.table import LEGIONS, Club, crusade, only, to

REPORT = "Los cañones tronaron hasta que se puso el sol."


@pytest.fixture(scope="module")
def begun(tmp_path_factory):
    return crusade(Club(tmp_path_factory.mktemp("crusade")))


@pytest.fixture
def club(begun, tmp_path):
    return begun.copy(tmp_path / "home")


@pytest.fixture
def landed(tmp_path):
    """Two armies, before their opening battle."""
    club = Club(tmp_path, now=datetime(2026, 12, 1, 10, tzinfo=UTC))
    armies = ("Enanos", "Caos", "Silvanos", "Lagartos")
    club.open("thule", armies)
    for seat in armies:
        club.write(seat, f"Ejército: {seat}\nHistoria\nDesembarcaron al alba.")
    return club


@pytest.mark.parametrize("game", ["astartes", "thule"])
@pytest.mark.parametrize(
    "line",
    [
        "Admite historia de Osos",
        "Sustituye al que no juega",
        "Hola, expulsa al de siempre",
        "Expulsa al de siempre si",
        "Empareja a los que quedan",
        "Crea algo bonito",
        "Incomparecencia",
        "Suma algo",
        "Dado 12",
        "Plazo pronto",
        "Invita a",
        "Muestra todo",
    ],
)
def test_a_line_that_starts_like_a_masters_command_is_never_chat(game, line):
    for who in ({"writer": MASTER}, {"is_deputy": True}):
        reading = read(line, game, **who)
        assert (len(reading.unread), reading.chat, reading.understood) == (1, (), ())


@pytest.mark.parametrize("line", ["Dado que nadie contesta, os aviso", "Da gusto leeros"])
def test_the_master_may_still_chat(line):
    assert read(line, writer=MASTER).chat == (line,)


def test_a_command_of_another_game_voids_the_masters_mail(club):
    before = club.deadline
    receipt = club.write("master", "Prórroga 2 días\nAdmite historia de Lobos")
    assert "no he aplicado nada" in receipt.subject
    assert club.deadline == before


@pytest.mark.parametrize("who", ["Pepe", "Pepe Ruiz,", "Pepe, su correo es"])
def test_a_substitute_may_be_named_before_his_address(who):
    assert meaning(f"Sustituye a Toros por {who} <pepe@example.org>", writer=MASTER) == [
        "Sustituye a Toros por pepe@example.org"
    ]


def test_a_stranger_is_not_expelled_by_expelling_someone_else(club):
    receipt = club.write("master", "Expulsa a Osos")
    assert "No conozco «Osos»" in receipt.text
    assert not [seat for seat in LEGIONS if f"Expulsa a {seat}" in receipt.text]


def test_an_order_with_no_target_is_shown_blank_and_is_no_link(club):
    receipt = club.write("Lobos", "invado con 4")
    assert "Invasión (4) …" in receipt.text
    assert "Invasi%C3%B3n" not in receipt.html


@pytest.mark.parametrize(
    "line",
    ["Probabilidades contra Aurora con 5", "¿qué probabilidades tengo si ataco Aurora con 5?"],
)
def test_odds_against_a_planet_suppose_its_secret_garrison(club, line):
    receipt = club.write("Lobos", line)
    assert all(f"5 contra {defenders}" in receipt.text for defenders in (1, 2, 3, 4))
    assert "son secretos, así que los supongo" in receipt.text
    club.write("Lobos", "sí")
    assert club.plan("Lobos") == []
    assert "%" in club.write("Lobos", "Probabilidades 5 contra 2").text


def test_an_order_taken_back_is_not_said_to_be_misunderstood(club):
    text = club.write("Lobos", "exploro solar\nuy no").text
    assert "No he apuntado «exploro solar" in text
    assert "No he entendido" not in text
    club.write("Lobos", "sí")
    assert club.plan("Lobos") == []


def test_a_name_past_the_limit_is_refused_with_the_limit(landed):
    receipt = landed.write("Enanos", "Ejército: Los muy " + "viejos y nobles " * 4 + "barbudos")
    assert "No vale" in receipt.text
    assert "60" in receipt.text


def test_a_report_goes_out_while_its_result_is_asked_about(landed):
    mails = landed.reply(landed.last("Enanos"), f"Resultado: 1450 a 620\n{REPORT}", files=[PHOTO])
    receipt = only(mails, "Enanos").text
    assert "ganaste o perdiste" in receipt
    assert "marginal" not in receipt
    assert REPORT in to(mails, "Caos")[-1].text
    assert "foto.png" in to(mails, "Caos")[-1].files


def test_the_opening_battle_needs_no_grade(landed):
    assert "Atención" not in landed.write("Enanos", "Resultado: victoria").subject
    assert meaning("Resultado: victoria", "thule", turn=1) == []
    assert meaning("para mí", "thule", turn=0) == []
    assert meaning("Resultado Caos contra Enanos: victoria de Caos", "thule", turn=0) == [
        "Resultado Caos contra Enanos: victoria de Caos"
    ]


def test_a_line_under_an_orders_label_is_never_chat():
    reading = read("Resultado: nos fue regular", "thule")
    assert (len(reading.unread), reading.chat) == (1, ())
