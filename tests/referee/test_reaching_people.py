"""What the referee does not understand can always reach somebody who does."""

import pytest

from tests.referee.test_identity import vouched
from tests.referee.test_relays import SAGA, send
from tests.support.stages import astartes_begun_with_a_master_who_plays
from tests.support.table import letter, only, to

pytestmark = pytest.mark.slow

PLEA = "tengo al niño malo y esta semana voy fatal"
APPEAL = "pero si yo puse 4 defendiendo!! esto esta mal. Ana arreglalo porfa"


@pytest.fixture
def toros_is_master(played):
    return played(astartes_begun_with_a_master_who_plays)


def readers_of(words, mails, writer="Lobos"):
    return {mail.seat for mail in mails if words in mail.text} - {writer}


@pytest.mark.parametrize("typed", [PLEA, APPEAL, "Prórroga 3 días"])
@pytest.mark.parametrize("reply", ["sí", "vale", "pásaselo porfa"])
def test_a_yes_takes_his_words_to_the_master_whose_plain_reply_comes_back(astartes, typed, reply):
    (receipt,) = send(astartes, "Lobos", typed)
    assert "al máster" in receipt.text
    assert "condición" not in receipt.text
    mails = astartes.reply(receipt, reply)
    assert readers_of(typed, mails) == {"master"}
    answer = astartes.reply(only(mails, "master"), "tranquilo, ahora lo miro")
    assert readers_of("tranquilo", answer, "master") == {"Lobos"}


@pytest.mark.parametrize(
    ("reply", "readers"),
    [
        ("para los cuervos", {"Cuervos"}),
        ("a los cuervos", set()),
        ("no, al máster no, mándaselo a toros", {"Toros"}),
        ("es para todos", {"Cuervos", "Toros", "master"}),
        ("no es ninguna orden, es mi historia!!", {"Cuervos", "Toros", "master"}),
        ("Historia", {"Cuervos", "Toros", "master"}),
        ("no", set()),
        ("no es mi historia", set()),
        ("gracias", set()),
        ("vale, exploro solar", set()),
    ],
)
def test_he_says_whom_his_words_are_for(astartes, reply, readers):
    receipt = astartes.write("Lobos", PLEA)
    mails = [m for m in astartes.reply(receipt, reply) if "necesita ayuda" not in m.subject]
    assert readers_of(PLEA, mails) == readers


@pytest.mark.parametrize(
    ("replies", "readers"),
    [
        (["no es ninguna orden, es mi historia!!"], {"Cuervos", "Toros", "master"}),
        (["eso era para el máster"], {"master"}),
        (["a toros"], set()),
        (["a toros", "sí"], {"Toros"}),
        (["sí"], set()),
    ],
)
def test_words_left_beside_an_order_need_not_be_typed_again(astartes, replies, readers):
    astartes.write("Lobos", "Exploro Solar. Gorath tiene hambre. Quiere un elfo.")
    mails = [mail for reply in replies for mail in send(astartes, "Lobos", reply)]
    assert readers_of("Gorath tiene hambre. Quiere un elfo.", mails) == readers
    assert readers_of("Solar", mails) == set()


def test_only_the_appeal_goes_and_none_of_the_orders_beside_it(astartes):
    receipt = astartes.write("Lobos", "Explorar Solar\nMi informe está mal, revísalo por favor.")
    message = only(astartes.reply(receipt, "sí"), "master")
    assert "revísalo" in message.text
    assert "Solar" not in message.text
    assert astartes.plan("Lobos") == ["Explorar Solar"]


def test_a_question_beside_a_complaint_is_still_answered(astartes):
    receipt = astartes.write("Lobos", "Esto está mal, arréglalo. ¿Cuánto dinero tengo?")
    assert "5$" in receipt.text.partition("al máster")[0]


def test_the_master_mends_and_explains_in_one_reply(astartes):
    appeal = only(send(astartes, "Lobos", "Mensaje al máster: me faltan 2$"), "master")
    mails = astartes.reply(appeal, "Tienes razón, perdona. Suma 2$ a Lobos")
    assert readers_of("Tienes razón", mails, "master") == {"Lobos"}
    assert astartes.status("Lobos")["players"]["Lobos"]["money"] == 7


def test_his_reply_does_not_tell_a_player_what_he_orders_for_another(astartes):
    appeal = only(send(astartes, "Lobos", "Mensaje al máster: me faltan 2$"), "master")
    mails = astartes.reply(appeal, "ahora mismo lo miro\nPor Toros: Explorar Solar")
    assert readers_of("Solar", mails + astartes.tick(hours=25), "master") == set()


def test_what_the_master_narrates_is_offered_to_the_table(astartes):
    receipt = astartes.write("master", "Una tormenta disforme azota la galaxia")
    readers = readers_of("tormenta", astartes.reply(receipt, "sí"), "master")
    assert readers == {"Lobos", "Cuervos", "Toros"}


def test_a_date_is_offered_to_the_rival(at):
    club = at("battles")
    seat, rival = club.status()["battles"][0]
    receipt = club.write(seat, "te viene bien el sabado 12 en mi casa?")
    assert readers_of("sabado 12", club.reply(receipt, "sí"), seat) == {rival}


@pytest.mark.parametrize(
    ("typed", "reader"),
    [("hola toros, menuda semana llevas", "Toros"), ("te digo que los toros van fatal", "master")],
)
def test_words_go_to_the_player_spoken_to_and_not_to_one_spoken_of(astartes, typed, reader):
    assert readers_of(typed, astartes.reply(astartes.write("Lobos", typed), "sí")) == {reader}


def test_the_conversation_is_held_in_english_too(astartes):
    for text in ("Language: English", "explore solar?\nfortify fenrak?", "the first one"):
        astartes.write("Lobos", text)
    astartes.write("Lobos", "the other one too")
    assert astartes.plan("Lobos") == ["Explorar Solar", "Defensa Fenrak"]
    astartes.write("Lobos", "my kid is ill")
    assert readers_of("my kid", send(astartes, "Lobos", "it is for the Toros")) == {"Toros"}
    assert "needs a person" in astartes.write("Lobos", "this is wrong, please fix it").text
    message = only(send(astartes, "Toros", "Mensaje a Lobos: hola"), "Lobos")
    assert "Give Toros $2" in only(astartes.reply(message, "thanks, I give you $2"), "Lobos").text
    offer = only(send(astartes, "Toros", "Ofrezco a Lobos 2$ por 1 Capítulo"), "Lobos")
    assert "Noted: - Accept offer 1" in only(astartes.reply(offer, "ok deal"), "Lobos").text


def test_the_master_is_told_once_of_a_player_who_is_stuck(astartes):
    assert not to(send(astartes, "Lobos", "mueve los de arriba"), "master")
    notice = only(send(astartes, "Lobos", "los de arriba te digo"), "master")
    assert "los de arriba te digo" in notice.text
    assert not to(send(astartes, "Lobos", "que los muevas hombre"), "master")
    assert readers_of("llámame", astartes.reply(notice, "llámame luego"), "master") == {"Lobos"}
    astartes.reply(notice, "Por Lobos: Explorar Solar")
    assert astartes.plan("Lobos") == ["Explorar Solar"]


def test_an_order_between_two_failures_shows_that_he_is_not_stuck(astartes):
    texts = ("mueve los de arriba", "Explorar Solar", "los de arriba te digo")
    assert not [mail for text in texts for mail in to(send(astartes, "Lobos", text), "master")]


def test_a_master_who_plays_is_told_none_of_the_words(toros_is_master):
    send(toros_is_master, "Lobos", "a por los de arriba con sigilo")
    mails = send(toros_is_master, "Lobos", "los de arriba con sigilo te digo")
    assert "Lobos necesita ayuda" in only(mails, "master").subject
    assert readers_of("sigilo", mails) == set()


def test_the_digest_tells_who_wrote_in_vain_from_who_did_not_write(astartes):
    astartes.write("Toros", "Explorar Solar")
    for text in ("mueve los de arriba", "los de arriba te digo"):
        astartes.write("Lobos", text)
    digest = only(astartes.pass_deadline(), "master").text
    assert "Lobos escribió 2 veces, pero no le entendí" in digest
    assert "No mandó nada: Cuervos." in digest


@pytest.mark.parametrize(
    ("said", "order"),
    [
        (
            "gracias tio! te paso las coordenadas de fenrak",
            "Doy a Cuervos la localización de Fenrak",
        ),
        ("te cambio 2$ por 1 capitulo", "Ofrezco a Cuervos 2$ por 1 Capítulo"),
    ],
)
def test_a_deal_in_a_reply_is_relayed_and_its_order_offered(astartes, said, order):
    message = only(send(astartes, "Cuervos", "Mensaje a Lobos: ¿hacemos un trato?"), "Lobos")
    mails = astartes.reply(message, said)
    assert readers_of(said, mails) == {"Cuervos"}
    receipt = only(mails, "Lobos")
    assert f"1. «{order}»" in receipt.text
    assert f"Apuntado: - {order}" in only(astartes.reply(receipt, "sí"), "Lobos").text


def test_no_offer_names_the_author_of_an_anonymous_message(astartes):
    message = only(send(astartes, "Cuervos", "Mensaje anónimo a Lobos: paga o verás"), "Lobos")
    assert "Cuervos" not in only(astartes.reply(message, "te doy 2$"), "Lobos").text


def test_a_story_sent_in_reply_to_another_can_still_be_told_to_all(astartes):
    story = only(send(astartes, "Cuervos", "Historia\nLos cuervos volaron."), "Lobos")
    receipt = only(astartes.reply(story, f"{SAGA}\n{SAGA}"), "Lobos")
    assert "cuenta una historia" in only(astartes.reply(receipt, "sí"), "Toros").subject


def test_a_master_who_plays_orders_and_tells_in_reply_to_a_masters_mail(toros_is_master):
    club = toros_is_master
    status, before = only(club.say("master", "Estado"), "master"), club.deadline
    mails = club.reply(status, "Explorar Solar\nPrórroga 1 día\nHistoria\nLos toros embisten.")
    assert club.plan("Toros") == ["Explorar Solar"]
    assert (club.deadline - before).days == 1
    assert "Una historia de Toros" in only(mails, "Lobos").text


def test_what_he_gives_as_the_master_is_not_taken_from_his_player(toros_is_master):
    club = toros_is_master
    status = only(club.say("master", "Estado"), "master")
    club.reply(status, "dale 3$ a lobos")
    assert club.status("Toros")["players"]["Toros"]["money"] == 5
    assert club.status("Lobos")["players"]["Lobos"]["money"] == 8


def test_a_deputys_command_with_no_key_is_put_to_him(astartes):
    astartes.write("master", "Suplente Lobos")
    before = astartes.deadline
    (receipt,) = astartes.deliver(vouched(letter("lobos@example.org", "Prórroga 2 días")))
    assert astartes.deadline == before
    astartes.reply(receipt, "sí")
    assert (astartes.deadline - before).days == 2


def test_a_master_who_plays_is_never_told_that_a_refused_order_was_done(toros_is_master):
    texts = [
        toros_is_master.write("Toros", f"Por Lobos: {order}").text
        for order in ("Explorar Solar", "Invasión (50) Aurora")
    ]
    assert texts[0] == texts[1]
    assert "no puedo decirte si ha valido" in texts[0]
    refused = toros_is_master.write("Toros", "Por Lobos: Legión: Perros")
    assert "Atención" in refused.subject
    assert "No ha valido «Legión: Perros»" in refused.text
    assert not [text for text in (*texts, refused.text) if "Apuntado" in text or "Hecho" in text]


@pytest.mark.parametrize("reply", ["Enviadlo.", "Para el máster, naturalmente."])
def test_words_are_sent_on_in_any_style(astartes, reply):
    assert readers_of(PLEA, astartes.reply(astartes.write("Lobos", PLEA), reply)) == {"master"}


def test_a_deal_in_reported_speech_is_offered_too(astartes):
    receipt = astartes.write("Lobos", "dile a los toros que les cambio 2 capitulos por 3$")
    assert "1. «Ofrezco a Toros 2 Capítulos por 3$»" in receipt.text


def test_telling_a_rival_that_he_accepts_is_not_held_back(astartes):
    message = only(send(astartes, "Toros", "Mensaje a Lobos: ¿un trueque?"), "Lobos")
    mails = astartes.reply(message, "Acepto el trueque, hijo de Belisar.")
    assert readers_of("Acepto el trueque", mails) == {"Toros"}
    assert "No tienes abierta esa oferta" in only(mails, "Lobos").text


def test_a_change_to_his_orders_does_not_reach_the_rival_whom_he_answers(astartes):
    astartes.write("Lobos", "Explorar Solar")
    message = only(send(astartes, "Toros", "Mensaje a Lobos: hola"), "Lobos")
    mails = astartes.reply(message, "hola! al final no exploro solar")
    assert readers_of("solar", mails + astartes.tick(hours=25)) == set()


def test_a_plea_to_the_master_is_no_order(astartes):
    asked = astartes.write("Lobos", "y mi ataque a aurora?? esto está mal, que lo mire el máster")
    assert astartes.plan("Lobos") == []
    assert readers_of("mi ataque a aurora", astartes.reply(asked, "sí")) == {"master"}


def test_a_paragraph_headed_for_the_master_reaches_him_without_the_orders(astartes):
    mails = send(astartes, "Lobos", "para el máster: quiero una compensación\n\nExplorar Solar")
    assert readers_of("una compensación", mails) == {"master"}
    assert readers_of("Explorar Solar", mails) == set()
    assert astartes.plan("Lobos") == ["Explorar Solar"]


def test_words_that_are_sent_on_keep_their_question(astartes):
    astartes.write("Lobos", "Explorar Solar\nEl cuervo crece demasiado. ¿Cuándo acaba el plazo?")
    mails = send(astartes, "Lobos", "Para Toros, como decía.")
    assert "demasiado. ¿Cuándo acaba el plazo?" in only(mails, "Toros").text


def test_an_offer_is_accepted_in_everyday_words(astartes):
    offer = only(send(astartes, "Toros", "Ofrezco a Lobos 2$ por 1 Capítulo"), "Lobos")
    assert "Trato cerrado" in only(astartes.reply(offer, "vale me parece bien"), "Lobos").text


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("Que los turnos sean de 4 días, que se hace eterno.", "Regla duración del turno: 4 días"),
        ("Que el último turno sea el 10.", "Regla último turno: 10"),
        ("La partida la dejamos en 10 turnos", "Regla último turno: 10"),
        ("que las guarniciones no sean permanentes", "Regla guarniciones permanentes: no"),
        ("Este finde estoy fuera, ¿alargamos el plazo 2 días?", "Prórroga 2 días"),
    ],
)
def test_the_master_is_offered_the_command_for_his_plain_words(astartes, words, line):
    assert f"1. «{line}»" in astartes.write("master", words).text
    assert f"Hecho: - {line}" in astartes.write("master", "sí").text


def test_the_master_is_not_told_to_write_to_the_master(astartes):
    assert "para el máster" not in astartes.write("master", "menuda semana llevo").text


def test_two_orders_given_for_a_player_are_one_notice(astartes):
    mails = send(astartes, "master", "Por Lobos: Explorar Solar\nPor Lobos: Explorar Ultima")
    text = only(mails, "Lobos").text
    assert text.count("ha intervenido") == text.count("Tus órdenes del turno 1") == 1
    assert astartes.next_mail("Toros").text.count("ha intervenido") == 1


def test_a_player_who_says_that_he_joins_is_not_refused(astartes):
    receipt = astartes.write("Lobos", "hola! me apunto")
    assert "Ya estás en la partida" in receipt.text
    assert "Atención" not in receipt.subject


def test_the_master_is_asked_for_the_value_of_a_setting(astartes):
    asked = astartes.write("master", "quiero que los turnos sean más cortos")
    assert "Regla duración del turno: …" in asked.text
    assert "Ahora: 3 días" in astartes.write("master", "pues 3 días").text


def test_assent_to_an_offer_among_orders_is_proposed(astartes):
    offer = only(send(astartes, "Toros", "Ofrezco a Lobos 2$ por 1 Capítulo"), "Lobos")
    asked = only(astartes.reply(offer, "me parece bien. y exploro solar"), "Lobos")
    assert "1. «Acepto oferta 1»" in asked.text
    assert "Trato cerrado" in only(astartes.reply(asked, "sí"), "Lobos").text
