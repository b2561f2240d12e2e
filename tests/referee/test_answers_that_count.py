"""A short answer does all that it says and nothing more, and its receipt tells one story."""

import pytest

from tests.support.table import only, to

pytestmark = pytest.mark.slow


def speaking(club, seat, language):
    if language == "en":
        club.write(seat, "Language: English")
    return club


def reply(club, seat, text):
    return club.reply(club.last(seat), text)


def fall_silent(club, seat):
    for _ in range(club.home.server_settings.limits.empty_answers_per_day):
        reply(club, seat, "bla")
    assert not to(reply(club, seat, "bla"), seat)


@pytest.mark.parametrize(("language", "order"), [("es", "Explorar Solar"), ("en", "Explore Solar")])
def test_an_understood_mail_ends_the_silence(astartes, language, order):
    fall_silent(speaking(astartes, "Lobos", language), "Lobos")
    astartes.write("Lobos", order)
    assert to(reply(astartes, "Lobos", "bla"), "Lobos")


@pytest.mark.parametrize(("language", "attempt"), [("es", "invado con 3"), ("en", "invade with 3")])
def test_an_attempt_at_an_order_never_meets_silence(astartes, language, attempt):
    fall_silent(speaking(astartes, "Lobos", language), "Lobos")
    assert to(reply(astartes, "Lobos", attempt), "Lobos")
    answered = [bool(to(reply(astartes, "Lobos", "bla"), "Lobos")) for _ in range(4)]
    assert answered == [True, True, True, False]


def asked_to_confirm(at, language):
    club = at("battles")
    winner, loser = club.status()["battles"][0]
    speaking(club, loser, language).say(winner, "victoria por masacre")
    return club, loser


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("es", "Confirmo. Prefiero ahorrar para la que viene.\n\nUn saludo,\nMarta", "ahorrar"),
        ("es", "Es correcto, perdí yo. ¡Qué partida más bonita!\n\nUn saludo,\nMarta", "bonita"),
        ("en", "Confirmed.\nWhat a lovely afternoon that was.\n\nRegards,\nMarta", "lovely"),
    ],
)
def test_a_remark_beside_a_confirmation_goes_out_only_when_he_says(at, language, text, word):
    club, loser = asked_to_confirm(at, language)
    mails = reply(club, loser, text)
    assert loser not in club.status()["waiting_on"]
    assert {mail.seat for mail in mails if word in mail.text} == {loser}
    mails = reply(club, loser, {"es": "para todos", "en": "for everybody"}[language])
    assert any(word in mail.text for mail in mails if mail.seat != loser)


def test_a_long_report_under_a_confirmation_goes_out(at):
    club, loser = asked_to_confirm(at, "es")
    mails = reply(club, loser, "Confirmo\n" + "Los cañones tronaron toda la tarde sin tregua. " * 5)
    assert any("tronaron" in mail.text for mail in mails if mail.seat != loser)


@pytest.mark.parametrize(
    ("language", "text"),
    [("es", "q confirmo q perdi x masacre"), ("en", "confirmed, i guess i lost by massacre")],
)
def test_a_result_that_is_confirmed_is_not_proposed_too(at, language, text):
    club, loser = asked_to_confirm(at, language)
    receipt = club.write(loser, text)
    assert loser not in club.status()["waiting_on"]
    assert "Atención" not in receipt.subject and "Attention" not in receipt.subject


@pytest.mark.parametrize(
    ("language", "text", "reader"),
    [
        ("es", "Y dile a la reptil: «El río bajará rojo».", "A los Toros"),
        ("es", "dile a la reptil: El río bajará rojo", "toros"),
        ("es", "Mensaje a reptil:\nHas roto el pacto.\nEl río bajará rojo.", "para Toros"),
        ("en", "tell the lizard: El río bajará rojo", "to Toros"),
    ],
)
def test_a_message_keeps_its_text_until_he_names_its_reader(astartes, language, text, reader):
    speaking(astartes, "Lobos", language).write("Lobos", f"Explorar Solar\n{text}")
    mails = reply(astartes, "Lobos", reader)
    assert "El río bajará rojo" in only(mails, "Toros").text
    assert not to(mails, "Cuervos")


@pytest.mark.parametrize(
    ("language", "answer", "count"),
    [
        ("es", "Sí a las dos.", 2),
        ("es", "no a las dos", 0),
        ("es", "la dos", 1),
        ("en", "yes to both", 2),
    ],
)
def test_an_answer_to_both_is_not_about_the_second(astartes, language, answer, count):
    doubts = {"es": "¿exploro solar?\n¿fortifico fenrak?", "en": "explore solar?\nfortify fenrak?"}
    speaking(astartes, "Lobos", language).write("Lobos", doubts[language])
    astartes.write("Lobos", answer)
    assert len(astartes.plan("Lobos")) == count


def test_two_out_of_three_are_asked_again(astartes):
    astartes.write("Lobos", "¿exploro solar?\n¿fortifico fenrak?\n¿guarnición 3 en fenrak?")
    astartes.write("Lobos", "sí a las dos")
    assert not astartes.plan("Lobos")
    astartes.write("Lobos", "sí")
    assert len(astartes.plan("Lobos")) == 3


@pytest.mark.parametrize(
    ("language", "doubt", "answer"),
    [("es", "¿exploro solar?", "si y listo"), ("en", "explore solar?", "yes and ready")],
)
def test_a_yes_runs_on_into_another_command(astartes, language, doubt, answer):
    speaking(astartes, "Lobos", language).write("Lobos", doubt)
    astartes.write("Lobos", answer)
    assert astartes.plan("Lobos") == ["Explorar Solar"]
    assert astartes.look(lambda match: match.seat("Lobos").ready)


@pytest.mark.parametrize(("stage", "seat"), [("crusade", "Lobos"), ("landed", "Enanos")])
@pytest.mark.parametrize(
    ("language", "answer"),
    [("es", "Es mi historia."), ("es", "que es mi historia"), ("en", "It's my story.")],
)
def test_saying_that_it_is_a_story_raises_no_doubt(at, stage, seat, language, answer):
    club = speaking(at(stage), seat, language)
    tale = {"es": "La noche en Umbra dura cuarenta días.", "en": "Night on Umbra lasts for ages."}
    club.write(seat, tale[language])
    mails = reply(club, seat, answer)
    assert any("Umbra" in mail.text for mail in mails if mail.seat != seat)
    assert answer.rstrip(".") not in only(mails, seat).text


@pytest.mark.parametrize(
    ("language", "change", "first"),
    [
        ("es", "explora con +1", "Explorar Solar +1"),
        ("en", "explore +1", "Explorar Solar +1"),
        ("es", "explora con +9", "Explorar Solar"),
    ],
)
def test_an_order_with_no_target_changes_its_like(astartes, language, change, first):
    astartes.write("Lobos", "Explorar Solar\nProducción Dinero")
    speaking(astartes, "Lobos", language).write("Lobos", change)
    assert astartes.plan("Lobos") == [first, "Producción Dinero"]


@pytest.mark.parametrize(
    ("language", "text", "said", "unsaid"),
    [
        ("es", "los tratos son vinculantes", "como una pregunta", "No he tomado"),
        ("en", "unspent money carries over", "as a question", "not take"),
    ],
)
def test_words_that_are_answered_are_not_also_turned_down(astartes, language, text, said, unsaid):
    receipt = speaking(astartes, "Lobos", language).write("Lobos", text)
    assert said in receipt.text and unsaid not in receipt.text
