"""Replace or add, questions, late orders, queries and limits."""

from datetime import timedelta

import pytest

from pbem.store.tables import Fate
from tests.support.table import Club, crusade, only, reply_to, to

SOLAR, ULTIMA, MONEY = "Explorar Solar", "Explorar Ultima", "Producción Dinero"


def test_a_receipt_shows_the_whole_turn_and_the_deadline_with_its_weekday(astartes):
    astartes.write("Lobos", "Guarnición (2) Fenrak")
    receipt = astartes.write("Lobos", "exploro solar")
    assert "Guarnición (2) Fenrak" in receipt.text
    assert SOLAR in receipt.text
    assert "domingo 10 de enero de 2027 a las 22:00" in receipt.text
    assert "Atención" not in receipt.subject


def test_new_actions_replace_the_list_and_a_yes_brings_the_old_back(astartes):
    astartes.write("Lobos", SOLAR)
    receipt = astartes.write("Lobos", MONEY)
    assert astartes.plan("Lobos") == [MONEY]
    assert "Atención" in receipt.subject
    assert receipt.text.index(f"Añade {SOLAR}") < receipt.text.index(MONEY)
    astartes.reply(receipt, "sí")
    assert astartes.plan("Lobos") == [MONEY, SOLAR]


@pytest.mark.parametrize("line", [f"Añade {MONEY}", "además produzco dinero"])
def test_adding_keeps_the_list(astartes, line):
    astartes.write("Lobos", SOLAR)
    astartes.write("Lobos", line)
    assert astartes.plan("Lobos") == [SOLAR, MONEY]


def test_sending_the_same_list_again_drops_nothing(astartes):
    astartes.write("Lobos", SOLAR)
    assert "Atención" not in astartes.write("Lobos", f"{MONEY}\n{SOLAR}").subject


@pytest.mark.parametrize("text", ["Invasión (2) Aurora", "invado aurora", "gracias", "Estado"])
def test_a_mail_with_nothing_valid_changes_nothing(astartes, text):
    astartes.write("Lobos", SOLAR)
    astartes.write("Lobos", text)
    assert astartes.plan("Lobos") == [SOLAR]


def test_a_garrison_beside_a_refused_action_leaves_the_list_alone(astartes):
    astartes.write("Lobos", SOLAR)
    astartes.write("Lobos", "Invasión (2) Aurora\nGuarnición (3) Fenrak")
    assert astartes.plan("Lobos") == [SOLAR, "Guarnición (3) Fenrak"]


def test_a_bad_line_is_explained_with_one_that_works_and_the_rest_count(astartes):
    receipt = astartes.write("Lobos", f"Invasión (2) Aurora\n{MONEY}")
    assert astartes.plan("Lobos") == [MONEY]
    assert "Atención" in receipt.subject
    assert "Añade Explorar Aurora" in receipt.text


def test_a_yes_accepts_the_only_guess_once(astartes):
    astartes.write("Lobos", f"{SOLAR}\n{MONEY}")
    receipt = astartes.write("Lobos", "al final no exploro solar si va Toros")
    assert astartes.plan("Lobos") == [SOLAR, MONEY]
    astartes.reply(receipt, "sí")
    assert astartes.plan("Lobos") == [MONEY]
    astartes.reply(receipt, "sí")
    assert astartes.plan("Lobos") == [MONEY]


def test_a_yes_answers_only_the_mail_that_it_replies_to(astartes):
    report = astartes.last("Lobos")
    astartes.write("Lobos", SOLAR)
    astartes.write("Lobos", MONEY)
    astartes.reply(report, "sí")
    assert astartes.plan("Lobos") == [MONEY]


def test_cancelling_goes_by_the_numbers_of_the_receipt_answered(astartes):
    receipt = astartes.write("Lobos", f"{SOLAR}\n{MONEY}")
    astartes.reply(receipt, "Anula 1")
    assert "ya no está" in only(astartes.reply(receipt, "Anula 1"), "Lobos").text
    assert astartes.plan("Lobos") == [MONEY]
    astartes.reply(receipt, "Anula 2")
    assert astartes.plan("Lobos") == []


def test_cancelling_one_line_and_writing_another_keeps_the_rest(astartes):
    astartes.write("Lobos", f"{SOLAR}\n{MONEY}")
    astartes.write("Lobos", f"Anula 1\n{ULTIMA}")
    assert astartes.plan("Lobos") == [MONEY, ULTIMA]


def test_cancelling_everything_or_a_number_that_is_not_there(astartes):
    astartes.write("Lobos", f"{SOLAR}\n{MONEY}")
    assert "número 7" in astartes.write("Lobos", "Anula 7").text
    astartes.write("Lobos", "Anula todo")
    assert astartes.plan("Lobos") == []


def test_orders_that_answer_a_closed_turn_wait_for_a_yes(astartes):
    old = astartes.last("Lobos")
    astartes.say("master", "Resuelve")
    receipt = only(astartes.reply(old, SOLAR), "Lobos")
    assert astartes.plan("Lobos") == []
    astartes.reply(receipt, "Sí")
    assert astartes.plan("Lobos") == [SOLAR]


def test_an_order_is_in_time_up_to_the_deadlines_second(astartes):
    astartes.now = astartes.deadline - timedelta(seconds=1)
    astartes.write("Lobos", SOLAR)
    late = astartes.write("Lobos", MONEY)
    assert astartes.plan("Lobos") == [SOLAR]
    astartes.pass_deadline()
    astartes.reply(late, "sí")
    assert astartes.plan("Lobos") == [MONEY]


def test_orders_in_an_attached_text_file_are_read(astartes):
    astartes.write("Lobos", "van adjuntas", files=[("turno.txt", "text/plain", SOLAR.encode())])
    assert astartes.plan("Lobos") == [SOLAR]


def test_the_examples_in_a_quoted_mail_are_never_obeyed(astartes):
    astartes.reply(astartes.write("Lobos", "Ayuda"), "gracias")
    assert astartes.plan("Lobos") == []


def test_chat_is_mentioned_once(astartes):
    chat = "ayer soñé con Marte\nel sábado hay cena en mi casa\nllevo yo el postre"
    receipt = astartes.write("Lobos", f"{chat}\n{SOLAR}")
    assert "Atención" not in receipt.subject
    assert receipt.text.count("No he tomado como orden") == 1


@pytest.mark.parametrize(
    ("query", "fact"),
    [
        ("Ayuda", "Mensaje a todos"),
        ("Ayuda invasión", "apuesta"),
        ("Reglas sabotaje", "Sabotaje"),
        ("Reglas parchís", "No encuentro nada"),
        ("Estado", "Lobos de Ceniza"),
        ("Órdenes", SOLAR),
        ("Mapa", "Planeta X"),
        ("Probabilidades 4 contra 2", "%"),
        ("Informe 9", "No vale"),
    ],
)
def test_queries_are_answered(astartes, query, fact):
    astartes.write("Lobos", SOLAR)
    assert fact in astartes.write("Lobos", query).text


def test_any_past_report_can_be_had_again(astartes):
    astartes.write("Lobos", SOLAR)
    report = only(astartes.say("master", "Resuelve"), "Lobos")
    astartes.say("master", "Resuelve")
    copy = astartes.write("Lobos", "Informe 1")
    assert report.text.partition("no esperar más.")[2] in copy.text


def test_a_rivals_pending_orders_change_nothing_that_a_player_is_told(tmp_path):
    def told(home, orders):
        club = crusade(Club(tmp_path / home))
        club.write("Cuervos", orders)
        return club.write("Lobos", f"{SOLAR}\nEstado\nMapa").body, club.status("Lobos")

    assert told("a", "Explorar Fenrak\nGuarnición (4) Aurora") == told("b", "Estado")


def test_mail_that_says_nothing_gets_ten_answers_a_day(astartes):
    report = astartes.last("Lobos")
    answers = [len(to(astartes.reply(report, "Estoy de vacaciones"), "Lobos")) for _ in range(12)]
    assert answers == [1] * 10 + [0, 0]
    assert astartes.reply(report, SOLAR)
    astartes.now += timedelta(days=1)
    assert astartes.reply(report, "Estoy de vacaciones")


def test_mail_over_the_hourly_limit_is_refused_once_and_kept(tmp_path):
    club = crusade(Club(tmp_path, limits={"mails_per_hour": 2}))
    report = club.last("Lobos")
    club.reply(report, SOLAR)
    (refusal,) = club.deliver(reply_to(report, MONEY), may_fail=True)
    assert "más de 2 correos" in refusal.text
    assert club.deliver(reply_to(report, MONEY), may_fail=True) == []
    assert club.inbox()[-1].fate == Fate.ASIDE
    assert club.plan("Lobos") == [SOLAR]


def test_a_mail_of_too_many_order_lines_is_refused_whole(astartes):
    receipt = astartes.write("Lobos", "\n".join([SOLAR] * 501))
    assert "500" in receipt.text
    assert astartes.plan("Lobos") == []
