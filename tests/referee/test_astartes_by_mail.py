"""Astartes' standing orders, invitations and declarations, as their mails go back and forth."""

import re

import pytest

from tests.support.table import LEGIONS, crusade, legion, only, to

pytestmark = pytest.mark.slow


def test_the_invitations_example_makes_the_homeworld_pay_from_turn_one(club):
    club.open("astartes", LEGIONS)
    assert "Guarnición mínima" in club.last("Lobos").text
    assert "Fenrak no rendirá nada" in club.write("Lobos", legion("Lobos")).text
    assert "no rendirá nada" not in club.write("Lobos", "Guarnición mínima").text
    for seat in "Cuervos", "Toros":
        club.write(seat, legion(seat))
    club.say("master", "Resuelve")
    held = {seat: club.status(seat)["players"][seat]["chapters"] for seat in LEGIONS}
    assert held == {"Lobos": 5 + 3, "Cuervos": 5, "Toros": 5}


def test_an_ally_joins_with_the_line_that_he_is_sent_and_nobody_else_hears(club):
    crusade(club)
    mails = club.reply(club.last("Lobos"), "invado Discordia con 4 e invito a los Toros")
    assert {mail.seat for mail in mails} == {"Lobos", "Toros"}
    invitation = only(mails, "Toros")
    assert "Lobos te invita" in invitation.subject
    assert "(4)" not in invitation.text
    line = re.search(r"Añade Invasión .+", invitation.body)[0]
    assert {mail.seat for mail in club.reply(invitation, line)} == {"Toros"}
    assert "Ataca Lobos con 4 Capítulos y Toros con" in only(club.pass_deadline(), "Toros").text


@pytest.mark.parametrize("answer", ["acepto", "me apunto", "acepto la invitación"])
def test_an_ally_who_only_agrees_is_asked_for_his_chapters(club, answer):
    crusade(club)
    club.write("Lobos", "Invasión (4) Discordia con Toros, invítale")
    assert "Invasión (…) Discordia con Lobos" in club.write("Toros", answer).text
    club.write("Toros", "voy con 3")
    assert club.plan("Toros") == ["Invasión (3) Discordia con Lobos"]


@pytest.mark.parametrize(
    ("language", "answers"),
    [
        ("español", ["Sí", "con 3"]),
        ("español", ["vale", "3"]),
        ("español", ["sí, con 3 capítulos"]),
        ("inglés", ["Yes", "with 3"]),
        ("inglés", ["yes, 3 chapters"]),
    ],
)
def test_a_yes_to_an_invitation_to_invade_waits_for_his_chapters(club, language, answers):
    crusade(club)
    club.write("Toros", f"Idioma: {language}\nProducción")
    club.write("Lobos", "Invasión (4) Discordia con Toros\nInvito a Toros a invadir Discordia")
    for answer in answers[:-1]:
        assert re.search(r"\(…\) Discordia|Discordia with …", club.write("Toros", answer).text)
        assert club.plan("Toros") == ["Producción"]
    club.write("Toros", answers[-1])
    assert club.plan("Toros") == ["Producción", "Invasión (3) Discordia con Lobos solo si viene"]


@pytest.mark.parametrize("answer", ["no", "no, solo tengo 3", "te contesto en 2 días", "¿con 3?"])
def test_no_invasion_is_ordered_by_another_reply_to_an_invitation(club, answer):
    crusade(club)
    club.write("Lobos", "Invasión (4) Discordia con Toros\nInvito a Toros a invadir Discordia")
    club.write("Toros", answer)
    assert club.plan("Toros") == []


@pytest.mark.parametrize(
    ("language", "request_", "earlier", "latest"),
    [
        ("español", "Informe", "informe anterior", "el último informe"),
        ("inglés", "Report", "earlier report", "the latest report"),
    ],
)
def test_only_an_earlier_report_says_that_it_is_one(club, language, request_, earlier, latest):
    crusade(club)
    club.write("Toros", f"Idioma: {language}")
    for _ in range(2):
        club.write("Lobos", "Producción")
        club.pass_deadline()
    newest, first = (club.write("Toros", f"{request_} {turn}").text for turn in ("", 1))
    assert latest in newest and earlier not in newest
    assert earlier in first and latest not in first


@pytest.mark.parametrize(
    "answer",
    [
        "sí",
        "acepto",
        "Acepto el pacto",
        "firmo la alianza",
        "acepto\nProducción",
        "Pacto con Lobos",
    ],
)
def test_a_word_signs_the_pact_that_was_offered(club, answer):
    crusade(club)
    club.write("Lobos", "Pacto con Toros")
    club.write("Toros", answer)
    assert "Toros firma tu pacto" in club.last("Lobos").subject
    assert "firman un pacto" in only(club.pass_deadline(), "Cuervos").text


def test_a_bare_acceptance_finds_its_pact_in_any_later_mail_of_the_turn(club):
    crusade(club)
    club.write("Lobos", "Pacto con Toros")
    club.write("Toros", "Producción")
    club.write("Toros", "acepto")
    assert club.plan("Toros") == ["Producción", "Pacto con Lobos"]


def test_a_bare_acceptance_of_an_earlier_turns_pact_is_asked_about(club):
    crusade(club)
    club.write("Lobos", "Pacto con Toros")
    club.pass_deadline()
    assert "1. «Pacto con Lobos»" in club.write("Toros", "acepto").text
    assert club.plan("Toros") == []


@pytest.mark.parametrize(
    ("rival", "answer"),
    [
        ("Pacto con Toros", "Acepto el pacto"),
        ("Producción", "propongo un pacto"),
        ("Producción", "no acepto el pacto"),
        ("Producción", "acepto la oferta"),
    ],
)
def test_no_pact_is_signed_by_words_that_may_mean_something_else(club, rival, answer):
    crusade(club)
    club.write("Lobos", "Pacto con Toros")
    club.write("Cuervos", rival)
    club.write("Toros", "Producción")
    club.write("Toros", answer)
    assert club.plan("Toros") == ["Producción"]


def test_whoever_was_offered_a_pact_cannot_tell_that_it_has_become_a_war(club):
    crusade(club)
    club.write("Lobos", "Pacto con Toros")
    before = club.look(lambda match: match.view("Toros"))
    club.write("Lobos", "Guerra a Toros")
    assert club.look(lambda match: match.view("Toros")) == before


def test_sending_the_mail_again_does_not_invite_twice(club):
    crusade(club)
    text = "Invasión (4) Discordia con Toros\nInvito a Toros a invadir Discordia"
    assert to(club.reply(club.last("Lobos"), text), "Toros")
    assert not to(club.reply(club.last("Lobos"), text + "\nProducción"), "Toros")


@pytest.mark.parametrize(
    "prose",
    [
        "Mensaje a Toros: ha llegado la hora. Os propongo un pacto con Lobos, y guerra a Cuervos.",
        "Historia\nAmaneció. ¡Guerra a los Cuervos!, gritaban. Lo de siempre. Y firmamos un pacto"
        " con los Toros.",
    ],
)
def test_talk_of_pacts_and_war_in_a_letter_goes_whole_and_orders_nothing(club, prose):
    crusade(club)
    relayed = only(club.reply(club.last("Lobos"), prose), "Toros")
    assert prose[-30:] in relayed.text
    assert club.plan("Lobos") == []


def test_repite_replaces_the_list_unless_nothing_can_be_repeated(club):
    crusade(club)
    club.write("Lobos", "Defensa Fenrak")
    assert "No tengo apuntada" in club.write("Lobos", "Repite").text
    assert club.plan("Lobos") == ["Defensa Fenrak"]
    club.pass_deadline()
    club.write("Lobos", "Producción\nProducción")
    club.write("Lobos", "lo de siempre")
    assert club.plan("Lobos") == ["Defensa Fenrak"]


def test_repite_says_why_nothing_is_left_also_when_the_master_gives_it(club):
    crusade(club)
    club.write("Lobos", "Defensa Fenrak")
    club.pass_deadline()
    club.say("master", "Fenrak es de Toros")
    assert "Defensa Fenrak. Fenrak no es tuyo" in club.write("Lobos", "Repite").text
    assert "Defensa Fenrak. Fenrak no es" in club.write("master", "Por Lobos: Repite").text


def test_a_new_list_leaves_the_standing_orders_and_anula_todo_does_not(club):
    crusade(club)
    club.write("Lobos", "Cada turno: Producción Dinero\nDefensa Fenrak")
    club.write("Lobos", "Explorar Solar")
    assert club.plan("Lobos") == ["Explorar Solar", "Cada turno: Producción Dinero"]
    club.write("Lobos", "Anula todo")
    assert club.plan("Lobos") == []


def test_a_legion_prospers_through_an_absence_on_its_standing_orders(club):
    crusade(club)
    club.write("Lobos", "Guarnición mínima\nCada turno: Producción Dinero\nAusente 3 semanas")
    for _ in range(3):
        club.write("Toros", "Producción")
        club.pass_deadline()
    lobos = club.status("Lobos")["players"]["Lobos"]
    assert (lobos["chapters"], lobos["money"]) == (5 + 3 * 3, 5 + 3 * (1 + 1))


def test_the_throne_comes_first_in_every_report_and_can_be_attacked_at_once(club):
    crusade(club)
    club.say("master", "Empieza la Herejía\nTerra es de Toros")
    reports = club.say("master", "Resuelve")
    for seat in "Lobos", "Cuervos", "Toros":
        first = "Dominas Terra" if seat == "Toros" else "Toros domina Terra"
        assert only(reports, seat).preview.lstrip("[").startswith(first)
        assert "Terra" in only(reports, seat).subject
    line = re.search(r"Añade (Invasión \(\d+\) Terra)", only(reports, "Lobos").text)
    club.write("Lobos", line[0])
    assert club.plan("Lobos") == [line[1]]


def test_bombs_are_said_to_come_after_an_invasion_of_the_same_planet(club):
    crusade(club)
    assert "después de tu invasión" not in club.write("Lobos", "Bombardeo (1) Discordia").text
    assert "después de tu invasión" in club.write("Lobos", "Añade Invasión (3) Discordia").text


def test_a_renamed_planet_is_told_in_the_gazette_and_answers_to_both_names(club):
    crusade(club)
    club.write("Cuervos", "Renombra Aurora como Nido Negro\nGuerra a Lobos")
    report = only(club.pass_deadline(), "Lobos")
    for words in "Cuervos declara la guerra a Lobos", "Aurora se llama ahora":
        assert words in report.text and words in report.html
    club.write("Lobos", "Explorar Aurora")
    assert club.plan("Lobos") == ["Explorar Nido Negro"]
    assert "Informe del turno 1" in club.write("Cuervos", "Informe 1").text
