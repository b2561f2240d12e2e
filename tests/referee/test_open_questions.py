"""A question waits for its answer, in whatever mail and words that comes."""

import pytest

from pbem.referee.keys import context_under
from tests.referee.test_relays import PHOTO, SAGA, send
from tests.support.table import address_of, letter, only, to

pytestmark = pytest.mark.slow

SOLAR, ULTIMA, DEFENCE = "Explorar Solar", "Explorar Ultima", "Defensa Fenrak"
GARRISON = "Guarnición (3) Fenrak"
THREE_DOUBTS = "¿exploro solar?\n¿fortifico fenrak?\n¿guarnición 3 en fenrak?"


def held(club, text):
    return only(club.deliver(letter(address_of("Lobos"), text)), "Lobos")


def gifts(club):
    return [mail for mail in to(club.mails, "Toros") if "Regalo" in mail.text]


@pytest.mark.parametrize("reply", ["si soy yo", "que si que soy yo", "venga va"])
def test_everyday_words_confirm_a_held_mail(astartes, reply):
    astartes.reply(held(astartes, SOLAR), reply)
    assert astartes.plan("Lobos") == [SOLAR]


def test_a_reply_that_misses_the_question_gets_it_again(astartes):
    again = only(astartes.reply(held(astartes, SOLAR), "quien va a ser hombre"), "Lobos")
    assert "sigue sin contar" in again.text
    assert SOLAR in again.text
    astartes.reply(again, "vale")
    assert astartes.plan("Lobos") == [SOLAR]


def test_a_question_that_was_asked_twice_is_answered_once(astartes):
    first = astartes.write("Lobos", "¿doy 2$ a toros?")
    second = only(astartes.reply(first, "lo que tu veas hombre"), "Lobos")
    astartes.reply(second, "sí")
    assert "ninguna pregunta" in only(astartes.reply(first, "sí"), "Lobos").text
    assert len(gifts(astartes)) == 1


def test_he_is_reminded_of_a_held_mail_once_and_manners_do_not_confirm_it(astartes):
    report = astartes.last("Lobos")
    held(astartes, "Doy a Toros 2$")
    reminder = only(astartes.reply(report, DEFENCE), "Lobos")
    assert "sigue sin contar" in reminder.text
    assert "sigue sin contar" not in only(astartes.reply(report, SOLAR), "Lobos").text
    astartes.reply(reminder, "vale, gracias")
    assert not gifts(astartes)


def test_a_yes_to_another_mail_answers_the_only_open_question(astartes):
    report = astartes.last("Lobos")
    astartes.reply(report, "¿exploro solar?")
    astartes.reply(report, "sí")
    assert astartes.plan("Lobos") == [SOLAR]


def test_what_cannot_be_undone_is_shown_again_first(astartes):
    report = astartes.last("Lobos")
    astartes.reply(report, "¿doy 2$ a toros?")
    again = only(astartes.reply(report, "sí"), "Lobos")
    assert "Doy a Toros 2$" in again.text
    assert not gifts(astartes)
    astartes.reply(again, "sí")
    assert len(gifts(astartes)) == 1


@pytest.mark.parametrize("since", [DEFENCE, "¿fortifico fenrak?"])
def test_later_orders_or_a_later_list_replace_a_question(astartes, since):
    report = astartes.last("Lobos")
    for text in ("¿exploro solar?", since, "sí"):
        astartes.reply(report, text)
    assert astartes.plan("Lobos") == [DEFENCE]


def test_a_question_ends_with_its_turn(astartes):
    astartes.write("Lobos", "¿exploro solar?")
    astartes.say("master", "Resuelve")
    assert "ninguna pregunta" in astartes.write("Lobos", "sí").text
    assert astartes.plan("Lobos") == []


def test_files_beside_orders_wait_for_a_yes_and_take_no_order_along(astartes):
    (receipt,) = send(astartes, "Lobos", f"{SOLAR}\ny os adjunto el capítulo III", files=[PHOTO])
    story = only(astartes.reply(receipt, "sí"), "Toros")
    assert "foto.png" in story.files
    assert "Solar" not in story.text
    assert astartes.plan("Lobos") == [SOLAR]


def test_a_story_that_waits_is_not_forgotten_among_orders(astartes):
    report = astartes.last("Lobos")
    astartes.reply(report, f"{SAGA}\n{SAGA}", files=[PHOTO])
    reminder = only(astartes.reply(report, SOLAR), "Lobos")
    assert "foto.png" in only(astartes.reply(reminder, "sí"), "Toros").files


@pytest.mark.parametrize(
    ("reply", "plan"),
    [
        ("la 1 sí, la 2 no", [SOLAR]),
        ("si a la 1 y no a la 3", [SOLAR]),
        ("la segunda", [DEFENCE]),
        ("1 y 3", [SOLAR, GARRISON]),
        ("la 1 no", [DEFENCE, GARRISON]),
    ],
)
def test_a_list_is_answered_by_its_numbers(astartes, reply, plan):
    astartes.write("Lobos", THREE_DOUBTS)
    astartes.write("Lobos", reply)
    assert astartes.plan("Lobos") == plan


@pytest.mark.parametrize("first", ["solo la 1", "Añade Explorar Solar"])
@pytest.mark.parametrize(
    ("then", "added"),
    [("y las otras dos tambien", [DEFENCE, GARRISON]), ("la 2 también", [DEFENCE])],
)
def test_he_may_come_back_for_the_rest_of_a_list(astartes, first, then, added):
    for text in (THREE_DOUBTS, first, then):
        astartes.write("Lobos", text)
    assert astartes.plan("Lobos") == [SOLAR, *added]


def test_a_bare_yes_does_not_take_what_he_turned_down(astartes):
    for text in (THREE_DOUBTS, "solo la 1", "sí"):
        astartes.write("Lobos", text)
    assert astartes.plan("Lobos") == [SOLAR]


@pytest.mark.parametrize(
    ("typed", "reply", "order"),
    [
        ("guarnición en fenrak", "con 3", GARRISON),
        ("guarnición en fenrak", "3", GARRISON),
        ("guarnición en fenrak", "pues tres, gracias", GARRISON),
        ("fortifico mordor", "perdón, fenrak", DEFENCE),
        ("exploro", "solar", SOLAR),
    ],
)
def test_the_missing_part_is_answer_enough(astartes, typed, reply, order):
    for text in (ULTIMA, typed, reply):
        astartes.write("Lobos", text)
    assert astartes.plan("Lobos") == [ULTIMA, order]


@pytest.mark.parametrize(
    "reply", ["con 3 no", "¿con 3?", "igual con 3", "tengo 3 hijos y un perro"]
)
def test_a_hedged_or_stray_number_fills_nothing(astartes, reply):
    astartes.write("Lobos", "guarnición en fenrak")
    astartes.write("Lobos", reply)
    assert astartes.plan("Lobos") == []


def test_a_doubt_is_settled_once(astartes):
    asking = astartes.write("Lobos", "exploro")
    astartes.reply(asking, "solar")
    astartes.reply(asking, "solar")
    assert astartes.plan("Lobos") == [SOLAR]


@pytest.mark.parametrize("reply", ["decisiva", "la segunda", "masacre no, decisiva"])
def test_one_of_several_readings_is_picked_by_a_word_or_its_place(at, reply):
    club = at("battles")
    winner, _ = club.status()["battles"][0]
    club.write(winner, "Resultado: victoria")
    assert "Apuntado: - Resultado: victoria decisiva" in club.write(winner, reply).text


def test_the_missing_part_may_read_as_an_order_that_cannot_be_given(at):
    club = at("events")
    (seat,) = club.status()["waiting_on"]
    club.write(seat, "prosperidad")
    receipt = club.write(seat, "una mina en la capital")
    assert "Evento: Prosperidad constructiva, Mina en" in receipt.text


@pytest.mark.parametrize("reply", ["no, fue decisiva", "que va, masacre no, fue decisiva"])
def test_a_result_is_contested_by_its_grade_alone(at, reply):
    club = at("battles")
    winner, loser = club.status()["battles"][0]
    club.say(winner, "victoria por masacre")
    assert "1. «Resultado: derrota decisiva»" in club.write(loser, reply).text
    assert "Apuntado: - Resultado: derrota decisiva" in club.write(loser, "sí").text


@pytest.mark.parametrize("first", ["confrimo", "sí"])
def test_a_yes_mends_an_unclear_confirmation_of_a_result(at, first):
    club = at("battles")
    winner, loser = club.status()["battles"][0]
    club.say(winner, "victoria decisiva")
    club.write(loser, "Órdenes")
    assert "Apuntado" not in club.write(loser, first).text
    assert "Resultado: derrota decisiva" in club.write(loser, "sí").text
    assert loser not in club.status()["waiting_on"]


def test_a_result_is_confirmed_among_other_words_to_the_rival(at):
    club = at("battles")
    winner, loser = club.status()["battles"][0]
    club.write(winner, "victoria decisiva\nSus cañones no fallaron ni un disparo.")
    report = only(send(club, winner, "Fotos del informe", files=[PHOTO]), loser)
    mails = club.reply(report, "Confirmo. Menuda paliza me diste con esos cañones.")
    assert "Resultado: derrota decisiva" in only(mails, loser, answers=True).text


@pytest.mark.parametrize("reply", ["ok acepto", "sí", "trato hecho"])
def test_a_reply_to_an_offer_is_about_that_offer(astartes, reply):
    astartes.write("Cuervos", "Ofrezco a Lobos 1$ por 1 Capítulo")
    offer = only(send(astartes, "Toros", "Ofrezco a Lobos 2$ por 1 Capítulo"), "Lobos")
    receipt = only(astartes.reply(offer, reply), "Lobos")
    assert "Trato cerrado: Toros te da 2$" in receipt.text


def test_accepting_a_pact_takes_no_other_offer(astartes):
    astartes.write("Cuervos", "Ofrezco a Lobos 1$ por 1 Capítulo")
    pact = only(send(astartes, "Toros", "Pacto con Lobos"), "Lobos")
    receipt = only(astartes.reply(pact, "acepto"), "Lobos")
    assert "Apuntado: - Pacto con Toros" in receipt.text
    assert "Trato cerrado" not in receipt.text


@pytest.mark.parametrize("reply", ["paso", "no me interesa, gracias", "no"])
def test_an_offer_is_turned_down_in_a_word(astartes, reply):
    offer = only(send(astartes, "Toros", "Ofrezco a Lobos 2$ por 1 Capítulo"), "Lobos")
    assert (
        "Rechazo oferta 1"
        in only(astartes.reply(offer, reply), "Lobos").text.partition("Apuntado")[2]
    )


@pytest.mark.parametrize("reply", ["vale, gracias", "ok, me lo pienso", "sí, ya veremos"])
def test_manners_close_no_deal(astartes, reply):
    offer = only(send(astartes, "Toros", "Ofrezco a Lobos 2$ por 1 Capítulo"), "Lobos")
    again = only(astartes.reply(offer, reply), "Lobos")
    assert "Trato cerrado" not in again.text
    assert "Trato cerrado" in only(astartes.reply(again, "vale"), "Lobos").text


def test_the_master_rules_a_dispute_with_a_word(at):
    club = at("battles")
    winner, loser = club.status()["battles"][0]
    club.write(winner, "victoria por masacre")
    club.write(loser, "derrota marginal")
    for _ in range(8):
        if to(club.tick(hours=12), "master"):
            break
    receipt = club.write("master", "lo dejamos en decisiva")
    assert f"victoria decisiva de {winner}" in receipt.text.partition("Hecho")[2]


def test_questions_are_stored_as_typed_commands(astartes):
    astartes.write("Lobos", SOLAR)
    astartes.write("Lobos", DEFENCE)
    question = astartes.look(lambda m: context_under(m, m.seat("Lobos").asked).question)
    assert [command.segmentum for command in question.yes] == ["Solar"]


@pytest.mark.parametrize("reply", ["👍", "vale", "ok!"])
def test_a_lone_nod_is_a_yes_even_to_an_offer(astartes, reply):
    astartes.write("Lobos", "¿exploro solar?")
    astartes.write("Lobos", reply)
    assert astartes.plan("Lobos") == [SOLAR]
    offer = only(send(astartes, "Toros", "Ofrezco a Lobos 2$ por 1 Capítulo"), "Lobos")
    assert "Trato cerrado" in only(astartes.reply(offer, reply), "Lobos").text


@pytest.mark.parametrize(
    ("reply", "plan"),
    [
        ("sí, pero con 3", [SOLAR, GARRISON]),
        ("no, con 3", [GARRISON]),
        ("mejor que sean 3", [GARRISON]),
    ],
)
def test_a_proposed_order_is_corrected_by_its_amount_alone(astartes, reply, plan):
    astartes.write("Lobos", "¿exploro solar?\n¿guarnición 2 en fenrak?")
    astartes.write("Lobos", reply)
    assert astartes.plan("Lobos") == plan


@pytest.mark.parametrize(
    ("first", "then", "plan"),
    [
        (f"{SOLAR}\n¿exploro ultima?", "No. Fortifico Fenrak.", [SOLAR, DEFENCE]),
        (f"{SOLAR}\nfortifico mordor", "las murallas, en Fenrak", [SOLAR, DEFENCE]),
        (f"{SOLAR}\nfortifico mordor", f"{SOLAR}\n{DEFENCE}", [SOLAR, DEFENCE]),
        (SOLAR, "y fortifico fenrak", [SOLAR, DEFENCE]),
        (SOLAR, "fortifico fenrak", [SOLAR, DEFENCE]),
    ],
)
def test_a_mail_that_carries_on_from_a_receipt_adds_to_the_list(astartes, first, then, plan):
    astartes.write("Lobos", first)
    assert "como estaba" not in astartes.write("Lobos", then).text
    assert astartes.plan("Lobos") == plan


@pytest.mark.parametrize("reply", ["joder las dos", "¡No, por el Trono! Quiero ambas cosas."])
def test_he_gets_back_what_his_mail_replaced_by_asking_for_both(astartes, reply):
    for text in (SOLAR, DEFENCE, reply):
        astartes.write("Lobos", text)
    assert astartes.plan("Lobos") == [DEFENCE, SOLAR]


def test_a_yes_with_a_change_that_fits_no_one_order_is_asked_again(astartes):
    astartes.write("Lobos", "¿exploro solar?")
    assert "Sigo esperando" in astartes.write("Lobos", "sí, pero los 7 de arriba").text
    assert astartes.plan("Lobos") == []


def test_what_follows_a_no_is_not_dropped_in_silence(astartes):
    astartes.write("Lobos", "¿exploro solar?")
    receipt = astartes.write("Lobos", "No: dos vueltas más por el lado oscuro")
    assert "No he tomado como orden «dos vueltas más" in receipt.text


def test_a_yes_counts_beside_what_he_says_of_other_words(astartes):
    astartes.write("Lobos", "¿exploro solar?\nGorath tiene hambre.")
    mails = send(astartes, "Lobos", "Sí. Y lo otro es mi historia.")
    assert astartes.plan("Lobos") == [SOLAR]
    assert "Gorath" in only(mails, "Toros").text


def test_a_proposal_names_what_it_would_cancel_and_asks_no_yes_for_the_impossible(astartes):
    astartes.write("Lobos", f"{DEFENCE}\n{SOLAR}")
    swap = astartes.write("Lobos", "al final no exploro solar\n¿exploro ultima?").text
    assert f"Quitaría «{SOLAR}»" in swap
    assert "no valdría" not in swap
    assert "para aceptarlo" not in astartes.write("Lobos", "¿invado aurora con 2?").text
