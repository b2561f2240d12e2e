"""Every client's reply gives back what was typed, and nothing of the mail that it quotes."""

import email
import email.policy
import itertools
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.mail.reading import read_letter
from tests.support.clients import (
    CLIENTS,
    FORMS,
    LANGUAGES,
    PLAYER,
    POSITIONS,
    SERVER,
    as_html,
    reply,
    server_mail,
)
from tests.support.slow import slow_but

REPORT = (
    "Turno 3\n\nTus órdenes:\nBombardeo (3) Remanso\n\n"
    "Si quieres atacar con todo lo que tienes en ese sector, escribe por ejemplo Invasión (9) Cadia"
)
LINES = [
    "Invasión (4) Aurora",
    "Guarnición (3) Fenrak",
    "Ofrezco a Cuervos 3$ por 2 Capítulos",
    "Plazo 5 de marzo de 2027 22:00",
    "Nueva dirección lobos@example.org",
    "Mensaje a Cuervos: ¿paz & <amor>?",
    "El 3 de enero de 2027 salimos de Fenrak.",
    "El almirante escribió: «Venid».",
    "-Nunca -dijo.",
    "—¿Y mañana?",
    "Saludos,",
    "Sí",
]
LAYOUTS = [
    (client, position)
    for client, position in itertools.product(CLIENTS, POSITIONS)
    if position != "inside" or CLIENTS[client].prefixes
]
STORY = """Historia: La carta

El almirante escribió:

De: Almirante Varro
Para: Capitán Sela
Fecha: 999.M41
Asunto: Rendición

-Nunca -dijo.
---
—Jamás.
____
Saludos,
Varro
Fin
Invasión (4) Aurora"""


@pytest.mark.parametrize(("client", "position"), LAYOUTS)
@pytest.mark.parametrize("form", FORMS)
def test_a_story_and_its_orders_come_out_whole(client, position, form):
    for language in LANGUAGES:
        options = {"client": client, "position": position, "form": form, "language": language}
        letter = read_letter(reply(*server_mail(REPORT), STORY, **options))
        assert (letter.text, letter.quoted) == (STORY, True)


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("form", FORMS)
def test_a_quote_without_our_markers_is_cut_too(client, form):
    for language in LANGUAGES:
        raw = reply(REPORT, as_html(REPORT), "Listo", client=client, form=form, language=language)
        assert read_letter(raw).text == "Listo"


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("form", FORMS)
def test_an_empty_reply_has_no_text(client, form):
    assert read_letter(reply(*server_mail(REPORT), "", client=client, form=form)).lines == ()


@pytest.mark.parametrize("second", slow_but(["gmail", "outlook_web"], CLIENTS))
def test_answering_ones_own_reply_does_not_repeat_its_orders(second):
    for first, position, form in itertools.product(CLIENTS, ("above", "below"), ("text", "html")):
        mine = reply(*server_mail(REPORT), "Me retiro", client=first, position=position, form=form)
        body = email.message_from_bytes(mine, policy=email.policy.default).get_content()
        body = body.replace("\r\n", "\n")
        raw = reply(body, body, "Listo", client=second, form=form, encoding="8bit")
        # The outermost introduction credits the quote to him.
        raw = raw.replace(f"<{SERVER}>".encode(), f"<{PLAYER}>".encode(), 1)
        assert read_letter(raw).text == "Listo", (first, position, form)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=250)
@given(
    lines=st.lists(st.sampled_from(LINES), min_size=1, max_size=6),
    old=st.lists(st.lists(st.sampled_from(LINES), max_size=5).map(" ".join), max_size=5),
    layout=st.sampled_from(LAYOUTS),
    form=st.sampled_from(FORMS),
    language=st.sampled_from(LANGUAGES),
    charset=st.sampled_from(["utf-8", "windows-1252"]),
    encoding=st.sampled_from(["8bit", "quoted-printable", "base64"]),
    noise=st.sampled_from(["", "no-break", "zero-width", "decomposed"]),
)
def test_typed_lines_survive_any_layout(
    lines, old, layout, form, language, charset, encoding, noise
):
    text = typed = "\n".join(lines)
    if noise == "no-break":
        typed = text.replace(" ", "\xa0")
    elif noise == "zero-width" and charset == "utf-8":
        typed = "\ufeff" + text.replace("a", "a\u200b")
    elif noise == "decomposed" and charset == "utf-8":
        typed = unicodedata.normalize("NFD", text)
    raw = reply(
        *server_mail("\n".join(old)),
        typed,
        client=layout[0],
        position=layout[1],
        form=form,
        language=language,
        charset=charset,
        encoding=encoding,
    )
    assert read_letter(raw).text == text
