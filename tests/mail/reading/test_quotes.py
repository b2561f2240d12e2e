"""What is cut from plain text, and what is not."""

import textwrap

import pytest

from pbem.mail.reading import read_typed
from pbem.mail.reading.markers import CLOSING_LINE, OPENING_LINE
from tests.mail.reading.mails import ATTRIBUTION, HEADER_BLOCK, part, read, text_of

OURS = f"{OPENING_LINE}\n\nMe retiro\n\n{CLOSING_LINE}"
FULL = "> Para atacar un planeta que ya hayas explorado, escribe una línea como"


@pytest.mark.parametrize(
    "quote",
    [
        f"{ATTRIBUTION}\n> Me retiro",
        f"{ATTRIBUTION}\nMe retiro",
        "El lun, 3 ene 2027 a las 10:00, X (<\narbitro@example.org>)\nescribió:\n\n> Me retiro",
        "El lun, 3 ene 2027 a las\n10:00, Árbitro (<arbitro@example.org\n>) escribió:\n> Me retiro",
        "El 03/01/2027 10:00, arbitro@example.org escribió:\nMe retiro",
        "Árbitro escribió:\n> Me retiro",
        "2027-01-03 10:00 GMT+01:00 Árbitro <arbitro@example.org>:\nMe retiro",
        f"{HEADER_BLOCK}\n\nMe retiro",
        f"________________\n{HEADER_BLOCK}\n\nMe retiro",
        HEADER_BLOCK.replace("\n", " ") + " Me retiro",
        HEADER_BLOCK.replace(" <arbitro@example.org>", "") + "\nMe retiro",
        "Fecha: 3/1/2027\nAsunto: Turno 3\nDe: arbitro@example.org\nPara: Lobos\n\nMe retiro",
        "-----Mensaje original-----\nMe retiro",
        "---- Árbitro escribió ----\n\nMe retiro",
        "El Árbitro <arbitro@example.org>, 3 ene 2027 10:00 escribió:\nMe retiro",
        "Enviar: 3/1/2027 10:00\nDe: arbitro@example.org\nPara: Lobos\nAsunto: Turno\nMe retiro",
        f"-----Mensaje original-----\nNadawca: Árbitro\nWysłano: ayer\n\n{OURS}",
        "---------- Forwarded message ---------\nMe retiro",
        "Inicio del mensaje reenviado:\n\nMe retiro",
        OURS,
        f"{OPENING_LINE}\nMe retiro",
        "-- \nLobos\nMe retiro",
        "Enviado desde mi iPhone",
        "Enviado desde mi Redmi Note 12 Pro",
        "Enviado desde Correo<https://example.org/correo> para Windows 10",
        "Enviado con el correo electrónico seguro de Proton Mail.",
        "Obtener Outlook para Android<https://example.org/outlook>",
    ],
)
def test_old_text_and_signatures_are_cut(quote):
    assert text_of(f"Listo\n{quote}") == "Listo"


@pytest.mark.parametrize(
    "prose",
    [
        "El almirante escribió:\nVenid.",
        "El 3 de enero de 2027 a las 10:00, el almirante escribió:\nVenid.",
        "De: Varro\nPara: Sela\nAsunto: Paz\n\nVenid, que os esperamos en Fenrak.",
        "De: Varro\nEnviado: 999.M41\nPara: Sela\nAsunto: Paz\n\nVenid.",
        "De: Lobos\nPara: el máster\nFecha: 3/1/2027 10:00",
        "-- Nunca -- dijo.\n--\nY se fue.",
        "Enviado desde mi nave insignia",
        "Enviado desde mi iPhone invado Aurora",
        "El 5 de marzo de 2027 escribid a lobos@example.com sobre esto:",
        "Y el almirante escribió ---- nadie supo qué.",
        "3 > 2",
    ],
)
def test_prose_is_kept_with_the_orders_after_it(prose):
    assert text_of(f"{prose}\nListo") == f"{prose}\nListo"


@pytest.mark.parametrize(
    "line",
    ["Plazo 5/3/2027 22:00", "El 5 de marzo de 2027 ataco", "Mensaje a Cuervos:", "De: Varro"],
)
@pytest.mark.parametrize("quote", [f"{ATTRIBUTION}\n> Hola", "> Hola", f"{HEADER_BLOCK}\nHola"])
def test_the_line_right_above_a_quote_is_kept(line, quote):
    assert text_of(f"{line}\n{quote}") == line


def test_answers_between_and_under_quoted_lines_are_kept():
    body = f"{ATTRIBUTION}\n> ¿Atacas?\nSí\n> ¿Algo más?\n>> Me retiro\n\nListo"
    assert text_of(body) == "Sí\n\nListo"


@pytest.mark.parametrize(
    "body",
    [
        f"{ATTRIBUTION}\nListo\n> {OPENING_LINE}\n> Me retiro",
        f"{HEADER_BLOCK}\n\nListo\n{OURS}",
    ],
)
def test_text_typed_right_above_our_marker_is_new(body):
    assert text_of(body) == "Listo"


@pytest.mark.parametrize(
    "mangle",
    [
        lambda text: textwrap.fill(text, 20),
        lambda text: text.replace("✂", "?"),
        lambda text: text.encode().decode("cp1252", "replace"),
        lambda text: text.encode("ascii", "replace").decode(),
    ],
)
def test_our_markers_work_when_mangled(mangle):
    assert text_of(f"Mapa\n{mangle(OURS)}\nListo") == "Mapa\n\nListo"


def test_a_closing_marker_inside_a_relayed_story_does_not_end_the_quote():
    story = f"{CLOSING_LINE}\nMe retiro\n{OPENING_LINE}"
    assert text_of(f"Listo\n{OPENING_LINE}\n{story}\n{CLOSING_LINE}") == "Listo"


def test_our_mail_is_cut_when_its_top_was_deleted():
    assert text_of(f"Me retiro\n{CLOSING_LINE}\nListo") == "Listo"


def test_a_phone_may_glue_everything_on_one_line():
    block = HEADER_BLOCK.replace("\n", " ")
    body = f"ListoEnviado desde mi Galaxy-------- Mensaje original --------{block} Me retiro"
    assert text_of(body) == "Listo"


def test_a_signature_ends_at_the_quote():
    assert text_of("Mapa\n-- \nLobos\n\n> Hola\n\nListo") == "Mapa\n\nListo"


@pytest.mark.parametrize(
    "quote",
    [
        f"{FULL}\nInvasión (4) Aurora\n> Suerte",
        f"{FULL}\nInvasión (4) Aurora\n",
        f"{FULL}.\nInvasión (4) Aurora\n> Suerte",
        f"{FULL}\n{FULL[2:]}\nInvasión (4) Aurora\n>",
    ],
)
def test_the_overflow_of_a_quoted_line_is_not_new(quote):
    assert text_of(f"{quote}\nListo") == "Listo"


@pytest.mark.parametrize("quote", [f"{FULL}.", f"{FULL}\n", f"{FULL} {FULL[2:]}"])
def test_an_answer_under_a_long_quoted_line_is_new(quote):
    assert text_of(f"{quote}\nInvasión (4) Aurora") == "Invasión (4) Aurora"


@pytest.mark.parametrize("introduction", [ATTRIBUTION, HEADER_BLOCK])
@pytest.mark.parametrize("old", ["> ¿Sigues?\nMe retiro", f"Me retiro\n{OURS}"])
def test_all_that_is_credited_to_the_writer_himself_is_old(introduction, old):
    own = introduction.replace("arbitro@example.org", "Lobos@example.com")
    assert text_of(f"Listo\n\n{own}\n\n{old}") == "Listo"


def test_an_answer_under_his_own_prefixed_mail_is_kept_for_a_question():
    own = ATTRIBUTION.replace("arbitro@example.org", "lobos@example.com")
    assert "Listo" in read(part(f"{own}\n> Me retiro\n\nListo")).bullets


def test_our_mail_is_cut_under_any_prefix():
    assert "retiro" not in text_of("Listo\n" + textwrap.indent(OURS, "A> "))


def test_after_thousands_of_introductions_the_rest_is_old():
    assert text_of("Listo\n" + "Ana escribió:\n>\n" * 4000 + "Me retiro") == "Listo"


def test_quoted_says_whether_a_quote_was_cut():
    assert read(part("Listo\n> Hola")).quoted
    assert not read(part("Listo\n-- \nLobos")).quoted


def test_lines_that_the_client_broke_are_flagged():
    text = "Ofrezco a Cuervos la localización de Remanso y el planeta Nueva Defensa por 3$"
    lines = read_typed(textwrap.fill(text, 72) + "\nListo").lines
    assert [line.wrapped for line in lines] == [True, False, False]


def test_no_line_is_flagged_when_the_client_does_not_wrap():
    lines = read_typed(f"{FULL[2:]}\nInvasión (4) Aurora\n{FULL[2:]} {FULL[2:]}").lines
    assert not any(line.wrapped for line in lines)


def test_blank_lines_become_one_paragraph_break():
    assert [line.text for line in read_typed("\n \nUno\r\n\r\n\r\n Dos \n\n").lines] == [
        "Uno",
        "",
        "Dos",
    ]


@pytest.mark.parametrize(
    ("body", "parameters", "expected"),
    [
        ("Invasión (4) \r\nAurora\r\nListo", "", "Invasión (4) Aurora\nListo"),
        ("Inva \nsión  \nAurora", "; delsp=yes", "Invasión Aurora"),
        ("Listo \n-- \nLobos", "", "Listo"),
        ("> Me \n> retiro \nListo", "", "Listo"),
        ("Uno \n\nDos", "", "Uno\n\nDos"),
    ],
)
def test_flowed_text_is_unwrapped(body, parameters, expected):
    assert text_of(body, f'text/plain; format="Flowed"{parameters}') == expected
