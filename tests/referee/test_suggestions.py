"""The lines that a receipt offers work, and a yes that spells one out gives it once."""

import pytest

from tests.referee.test_campaign import offered
from tests.support.table import only


@pytest.mark.parametrize(
    ("stage", "seat", "typed"),
    [
        ("conquest", "Enanos", "compro una casilla"),
        ("conquest", "Caos", "reclamo z14"),
        ("conquest", "Caos", "construyo un castillo"),
        ("crusade", "Lobos", "fortifico mordor"),
    ],
)
def test_a_missing_place_is_left_blank_and_no_yes_fills_it(at, stage, seat, typed):
    club = at(stage)
    receipt = club.write(seat, typed)
    assert "…" in receipt.text.partition("en lugar de los puntos")[2]
    assert not [line for line in offered(receipt) if "…" in line]
    club.write(seat, "sí")
    assert club.plan(seat) == []


def test_a_missing_amount_is_not_made_up(at):
    receipt = at("crusade").write("Lobos", "le doy dinero a los cuervos")
    assert "Falta la cantidad" in receipt.text
    assert not [line for line in offered(receipt) if "Doy" in line]


def test_a_proposal_is_checked_against_what_the_rest_of_its_mail_left(at):
    # A legion starts with 5$.
    doubt = "¿doy 2$ a cuervos?"
    assert "no valdría" not in at("crusade").write("Lobos", f"doy 3$ a toros\n{doubt}").text
    assert "no valdría" in at("crusade").write("Lobos", f"doy 4$ a toros\n{doubt}").text


@pytest.mark.parametrize("typed", ["¿invado aurora con 2?", "invado aurorra con 2"])
def test_where_a_proposed_order_would_not_work_it_says_why_and_what_would(at, typed):
    receipt = at("crusade").write("Lobos", typed)
    assert "Aún no has explorado Aurora" in receipt.text
    assert [line for line in offered(receipt) if "Aurora" in line] == ["Añade Explorar Aurora"]


def test_the_rules_never_pick_the_reading_that_a_yes_accepts(at):
    club = at("crusade")
    receipt = club.write("Lobos", "defensa fenrak 20")
    assert [line for line in offered(receipt) if "Fenrak" in line] == ["Añade Defensa Fenrak"]
    club.write("Lobos", "sí")
    assert club.plan("Lobos") == []


@pytest.mark.parametrize(
    ("asked", "reply", "added"),
    [
        ("exploro solar?", "sí, exploro solar", ["Explorar Solar"]),
        ("exploro solar?", "sí, exploro solar +1", ["Explorar Solar +1"]),
    ],
)
def test_a_yes_that_repeats_the_guess_gives_it_once(at, asked, reply, added):
    club = at("crusade")
    club.write("Lobos", f"Defensa Fenrak\n{asked}")
    assert "Atención" not in club.write("Lobos", reply).subject
    assert club.plan("Lobos") == ["Defensa Fenrak", *added]


def test_a_yes_and_another_order_are_both_given(at):
    club = at("crusade")
    club.write("Lobos", "exploro solar?")
    club.write("Lobos", "sí, y exploro ultima")
    assert club.plan("Lobos") == ["Explorar Solar", "Explorar Ultima"]


@pytest.mark.parametrize("other", ["1 Capítulo", "la localización de Fenrak"])
def test_a_yes_and_a_gift_of_something_else_are_both_given(at, other):
    club = at("crusade")
    club.write("Lobos", "doy 2$ a toros?")
    receipt = club.write("Lobos", f"sí, y doy a toros {other}")
    assert f"- Doy a Toros 2$ - Doy a Toros {other}" in receipt.text


def test_a_yes_that_repeats_the_guess_without_a_detail_is_asked_about(at):
    club = at("crusade")
    club.write("Lobos", "Defensa Fenrak\nexploro solar +1?")
    receipt = club.write("Lobos", "sí, exploro solar")
    assert club.plan("Lobos") == ["Defensa Fenrak"]
    assert {"Añade Explorar Solar +1", "Añade Explorar Solar"} <= set(offered(receipt))


@pytest.mark.parametrize("days", [2, 3])
def test_the_masters_yes_that_repeats_the_guess_gives_it_once(at, days):
    club = at("crusade")
    before = club.deadline
    club.write("master", "prórroga 2 días?")
    club.write("master", f"sí, prórroga {days} días")
    assert (club.deadline - before).days == days


@pytest.mark.parametrize("reply", ["si, perdí", "sí, perdí por decisiva", "confirmo, perdí"])
def test_a_result_that_is_confirmed_and_told_again_is_listed_once(at, reply):
    club = at("battles")
    winner, loser = club.status()["battles"][0]
    asking = only(club.say(winner, "victoria decisiva"), loser)
    mails = club.reply(asking, f"{reply}\nSus cañones no fallaron ni un disparo.")
    receipt = only(mails, loser, answers=True)
    assert "Atención" not in receipt.subject
    assert receipt.text.count("Resultado: derrota decisiva") == 1
    assert any("cañones" in mail.text for mail in mails if mail.seat == winner)
