"""A second mail settles a wish, and a reply does nothing that its writer did not mean."""

import pytest

from tests.referee.test_following_up import MONEY, plan_after
from tests.referee.test_open_questions import DEFENCE, SOLAR, ULTIMA
from tests.support.table import only, to

pytestmark = pytest.mark.slow

ENGLISH = "Language: English"


@pytest.mark.parametrize(
    ("mails", "plan"),
    [
        (["¿exploro solar?", "Es una orden, árbitro. Que partan."], [SOLAR]),
        (["¿exploro solar?", "no era una orden"], []),
        (["¿exploro solar?", "era una orden, que vayan a Ultima, digo"], [ULTIMA]),
        (["¿exploro solar?", "No, Solar no. Un planeta nuevo en Ultima."], [ULTIMA]),
        (["¿exploro solar?", "que va en serio"], [SOLAR]),
        (
            [
                "Doblad la guardia de Fenrak.",
                "Quiero decir que Fenrak tenga dos Capítulos de guarnición en lugar de uno.",
            ],
            ["Guarnición (2) Fenrak"],
        ),
        (["fortifico", "en Fenrak, que es donde vivo"], [DEFENCE]),
        ([f"{SOLAR}\n{MONEY}", "al final no exploro solar"], [MONEY]),
        ([f"{SOLAR}\n{MONEY}", "al final no exploro solar", "déjalo como estaba"], [MONEY, SOLAR]),
        ([f"{SOLAR}\n{MONEY}", "no quiero perder Solar"], [SOLAR, MONEY]),
        ([f"{SOLAR}\n{MONEY}", "no espera, en vez de la pasta exploro tb ultima"], [SOLAR, ULTIMA]),
        ([ENGLISH, "explore solar?", "That's an order."], [SOLAR]),
        ([ENGLISH, f"{SOLAR}\n{MONEY}", "I won't explore Solar after all"], [MONEY]),
    ],
)
def test_a_reply_does_what_it_says_and_no_more(astartes, mails, plan):
    assert plan_after(astartes, *mails) == plan


def offer(club):
    return only(club.reply(club.last("Cuervos"), "Ofrezco a Lobos 2 Capítulos por 3$"), "Lobos")


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("ni de coña, q se los quede", "Oferta rechazada"),
        ("no me compensa, lo siento", "Oferta rechazada"),
        ("Regatea como un mercader, pero sea: acepto su precio.", "Trato cerrado"),
        ("Me lo tengo que pensar. Me interesa.", ""),
        ("La cena genial. De acuerdo con la hora.", ""),
        ("mañana paso por tu casa", ""),
    ],
)
def test_an_offer_is_taken_or_left_in_any_plain_words(astartes, reply, outcome):
    mails = astartes.reply(offer(astartes), reply)
    assert outcome in only(mails, "Lobos").text
    assert bool(to(mails, "Cuervos")) == bool(outcome)


def test_a_refusal_that_names_the_offer_is_no_answer_to_another_question(astartes):
    astartes.reply(offer(astartes), "bla bla")
    assert "Oferta rechazada" in astartes.write("Lobos", "q no quiero la oferta").text


def test_a_counter_offer_is_for_whoever_made_the_offer(astartes):
    astartes.reply(offer(astartes), "Tres es mucho, le doy 2 monedas por los dos capítulos.")
    assert plan_after(astartes, "sí") == ["Ofrezco a Cuervos 2$ por 2 Capítulos"]


def test_a_yes_to_the_offer_gives_the_one_that_was_proposed(astartes):
    plan = plan_after(astartes, "¿ofrezco a Toros 2 capítulos por 3$?", "Sí a la oferta.")
    assert plan == ["Ofrezco a Toros 2 Capítulos por 3$"]


def test_a_confirmation_that_names_the_rival_passes_no_mail_on(at):
    club = at("battles")
    rival = club.look(lambda match: match.game.opponent(match.view("Enanos")))
    club.write(rival, "Resultado: victoria decisiva")
    club.write("Enanos", "bla bla")
    mails = club.reply(club.last("Enanos"), f"confirmo lo de {rival}")
    assert "derrota decisiva" in only(mails, "Enanos").text
    assert not any("bla bla" in mail.text for mail in mails)


def test_a_listo_beside_a_proposed_order_is_proposed_with_it(astartes):
    astartes.write("Lobos", "¿exploro solar?\nListo")
    assert not astartes.look(lambda match: match.seat("Lobos").ready)
    assert plan_after(astartes, "sí") == [SOLAR]
    assert astartes.look(lambda match: match.seat("Lobos").ready)


def test_listo_in_reply_to_the_master_is_for_the_referee(astartes):
    mails = astartes.reply(astartes.last("master"), "Mensaje a Lobos: di listo cuando acabes")
    astartes.reply(only(mails, "Lobos"), "ok listo")
    assert astartes.look(lambda match: match.seat("Lobos").ready)


def test_an_amount_with_no_sure_place_is_not_announced(astartes):
    planet = "Para animar esto, pon un planeta nuevo en Ultima que se llame Prospero, desértico,"
    asked = astartes.write("master", f"{planet} que dé +2 de dinero y con 4 orkos.")
    mails = astartes.reply(asked, "Sí, pero que los orkos tengan 4 tropas.")
    assert [mail.seat for mail in mails] == ["master"]
    assert "«Crea planeta Prospero" in mails[0].text
    assert "Responde «Sí» para aceptarlo" in mails[0].text


def test_an_unanswered_proposal_is_mentioned_once(astartes):
    astartes.write("Lobos", "¿exploro solar?")
    texts = [astartes.write("Lobos", f"Mensaje a Toros: {word}").text for word in ("hola", "adiós")]
    assert ["sigue sin hacer" in text for text in texts] == [True, False]


def test_small_talk_beside_an_order_is_not_quoted(astartes):
    assert "No he tomado" not in astartes.write("Lobos", f"q no me acuerdo de nada\n{SOLAR}").text
