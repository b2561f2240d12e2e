"""Words that only resemble a request send nothing, and do nothing that cannot be undone."""

import pytest

from tests.support.stages import NAMED_STAGES

pytestmark = pytest.mark.slow

GREETING = ("Cuervos", "Mensaje a Lobos: hola, ¿qué vas a hacer este turno?")
OFFER = ("Cuervos", "Ofrezco a Lobos 2 Capítulos por 3$")


@pytest.fixture
def crusade(played):
    return played(*NAMED_STAGES["crusade"])


@pytest.fixture
def landed(played):
    return played(*NAMED_STAGES["landed"])


def told_to_others(club, seat, text):
    """What others are sent because of a reply to his last mail, at once and within a day."""
    last = next(mail for mail in reversed(club.mails) if mail.seat == seat)
    mails = [*club.reply(last, text), *club.tick(hours=25)]
    return " ".join(mail.text for mail in mails if mail.seat != seat)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (
            "Silvanos ofreció una alianza secreta contra Enanos por teléfono. "
            "Lagartos también aceptó entrar en ella. Esto no lo publiques.",
            "alianza secreta",
        ),
        (
            "El niño se puso malo y pasó la noche en urgencias. "
            "La abuela vino a casa y se quedó con él hasta el amanecer.",
            "urgencias",
        ),
        (
            "Mi historia es un desastre: no sé qué escribir y además este turno pienso "
            "traicionar a Silvanos con todo lo que tengo",
            "traicionar",
        ),
        (
            "Sobre la historia: todavía no la publiques, que quiero cambiar el final "
            "donde traiciono a los Silvanos",
            "traiciono",
        ),
    ],
)
def test_a_remark_is_not_published_as_a_story(landed, text, secret):
    assert secret not in told_to_others(landed, "Caos", text)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Voy a atacar a Cuervos con mi aliado. Dile que salimos al alba", "al alba"),
        ("Dile a todos que ataco Aurora, pero a Cuervos no", "ataco Aurora"),
        ("Dile a todos que ataco Aurora, menos a Cuervos", "ataco Aurora"),
        ("Dile a Cuervos que quiero paz, mientras tanto exploro Solar", "exploro Solar"),
        ("Mi plan: decir a Cuervos que quiero paz y luego atacarle", "atacarle"),
        ("Avisar a Cuervos de que invado Aurora sería una tontería", "invado Aurora"),
        ("Dile a Toros que ataco Aurora. Bueno no, mejor no le digas nada", "ataco Aurora"),
    ],
)
def test_an_errand_in_doubt_waits_for_a_yes(crusade, text, secret):
    assert secret not in told_to_others(crusade, "Lobos", text)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Explorar Solar\nEl domingo le traiciono.", "traiciono"),
        ("Mis órdenes: voy a por Aurora con todo", "Aurora"),
        ("Mis órdenes: invado con 3", "invado"),
        ("Exploro Solar. El sábado se va a enterar, no se lo espera.", "Solar"),
    ],
)
def test_orders_in_reply_to_a_rival_do_not_reach_him(crusade, text, secret):
    crusade.write(*GREETING)
    assert secret not in told_to_others(crusade, "Lobos", text)


def test_a_bluff_to_a_rival_leaves_his_list_alone(crusade):
    crusade.write("Lobos", "Explorar Ultima")
    crusade.write(*GREETING)
    told_to_others(crusade, "Lobos", "Nada, solo exploro Solar y produzco dinero")
    assert crusade.plan("Lobos") == ["Explorar Ultima"]


@pytest.mark.parametrize("objection", ["cancela el mensaje", "bórralo", "Mejor no le digas nada"])
def test_a_held_message_that_he_cancels_never_goes_out(crusade, objection):
    text = "Mensaje a Cuervos:\nEntre nosotros, traicionaré a Toros.\nExplorar Solar\nAmaneció."
    crusade.write("Lobos", text)
    assert "traicionaré" not in told_to_others(crusade, "Lobos", objection)


@pytest.mark.parametrize(
    "text",
    [
        "Un capítulo más y acepto",
        "Que baje el precio y acepto",
        "Que me devuelva mi planeta y trato hecho",
        "Lo consulto con Toros y acepto",
        "Dame un día y acepto",
    ],
)
def test_haggling_closes_no_deal(crusade, text):
    crusade.write(*OFFER)
    assert "Trato cerrado" not in crusade.write("Lobos", text).text


def test_a_plain_acceptance_closes_it(crusade):
    crusade.write(*OFFER)
    assert "Trato cerrado" in crusade.write("Lobos", "ok acepto").text


def test_an_objection_to_a_gift_does_not_make_it(crusade):
    crusade.write("Lobos", "¿doy 3$ a Toros?")
    objection = "Espera, que le doy 3$ a Toros y no me llega para explorar"
    assert "3$" not in told_to_others(crusade, "Lobos", objection)


@pytest.mark.parametrize("text", ["Es verdad que hizo trampas", "Dice la verdad a medias"])
def test_an_accusation_confirms_no_defeat(played, text):
    club = played(*NAMED_STAGES["battles"])
    club.write("Enanos", "Resultado: victoria decisiva")
    assert "Todavía no lo he hecho" in club.write("Lagartos", text).text


@pytest.mark.parametrize(
    "remark",
    [
        "el sábado mejor a las 4",
        "mejor me voy a dormir, que son las 2",
        "el mapa déjalo como estaba, que se veía mejor",
        "Si no se puede, déjalo como estaba",
        "Mejor tarde que nunca: exploro Ultima",
    ],
)
def test_a_remark_leaves_a_pending_order_as_it_is(crusade, remark):
    crusade.write("Lobos", "Guarnición (3) Fenrak")
    crusade.write("Lobos", remark)
    assert "Guarnición (3) Fenrak" in crusade.plan("Lobos")


def test_a_rejection_is_no_acceptance_for_the_words_of_another_order(crusade):
    crusade.write(*OFFER)
    receipt = crusade.write("Lobos", "Rechazo oferta 1\nAcepto refuerzo (1) de Cuervos en Fenrak")
    assert "Acepto oferta" not in receipt.text
