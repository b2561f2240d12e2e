"""An order typed where text is cut is asked about. A signature or a quote never is."""

import re
from html import escape

import pytest

from pbem.mail.reading import read_against, read_letter
from pbem.mail.reading.html_text import from_html
from pbem.mail.reading.markers import CLOSING_LINE, OPENING_LINE
from pbem.referee import console
from tests.support.clients import CLIENTS, as_html, reply, server_mail
from tests.support.table import LEGIONS, SERVER, Club, address_of, letter, only, reply_to

NEW = "Guarnición (3) Fenrak"
# The report itself offers this one.
OFFERED = "Explorar Solar"
HEADING = "Las legiones"


def answer(mail, typed, edit=lambda text: text, edit_html=None, **options):
    return reply(
        edit(mail.body),
        (edit_html or edit)(mail.html),
        typed,
        sender=mail.recipient,
        to=SERVER,
        in_reply_to=mail.message["Message-ID"],
        **options,
    )


def heard(club, raw, seat="Lobos"):
    """What would be obeyed, and what asked about."""
    with club.home.database.reading() as session:
        result = console.check(club.load(session), seat, read_letter(raw))
    return [each["text"] for each in result["orders"]], [each["line"] for each in result["unread"]]


def test_a_yes_adds_the_order_that_was_under_the_signature(astartes):
    receipt = astartes.write("Lobos", f"Defensa Fenrak\n-- \nJuan\n{OFFERED}")
    assert astartes.plan("Lobos") == ["Defensa Fenrak"]
    assert "Atención" in receipt.subject
    assert "tu firma" in receipt.text
    astartes.write("Lobos", "sí")
    assert astartes.plan("Lobos") == ["Defensa Fenrak", OFFERED]


@pytest.mark.parametrize("client", ["gmail", "apple", "outlook_web", "yahoo"])
@pytest.mark.parametrize("form", ["text", "html"])
def test_orders_with_a_quote_mark_for_a_bullet_are_asked_about(first_turn, client, form):
    mail = first_turn.last("Lobos")
    for position in ("above", "below"):
        options = {"client": client, "form": form, "position": position}
        raw = answer(mail, f"Listo\n> {OFFERED}\n\nGracias", **options)
        assert heard(first_turn, raw) == (["Listo"], [OFFERED]), position


@pytest.mark.parametrize("html", [None, as_html("Listo\n-- \nMe retiro")])
def test_an_order_under_a_signature_is_asked_about(first_turn, html):
    raw = reply_to(first_turn.last("Lobos"), "Listo\n-- \nMe retiro", html=html)
    assert heard(first_turn, raw) == (["Listo"], ["Me retiro"])


def test_bullets_in_a_mail_that_answers_nothing_are_asked_about(first_turn):
    raw = letter(address_of("Lobos"), f"> {OFFERED}\n> Invasión Aurora\nListo")
    assert heard(first_turn, raw) == (["Listo"], [OFFERED, "Invasión Aurora"])


@pytest.mark.parametrize("client", ["outlook_desktop", "yahoo", "samsung"])
@pytest.mark.parametrize("form", ["text", "html"])
def test_orders_typed_inside_an_unprefixed_quote_are_asked_about(first_turn, client, form):
    typed = f"{NEW}\n{OFFERED}\n"
    raw = answer(
        first_turn.last("Lobos"),
        "Listo",
        lambda text: text.replace(f"\n{HEADING}\n", f"\n{typed}{HEADING}\n"),
        lambda html: html.replace(f">{HEADING}<", f">{as_html(typed)}{HEADING}<"),
        client=client,
        form=form,
    )
    obeyed, asked = heard(first_turn, raw)
    # The report's own copy of a line may be the one that is counted, and it comes earlier.
    assert (obeyed, sorted(asked)) == (["Listo"], sorted([NEW, OFFERED]))


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(CLOSING_LINE, NEW),
        lambda text: text.partition(HEADING)[0] + NEW,
        lambda text: text.replace("  Guarnición (2) Fenrak", NEW),
    ],
)
def test_an_order_under_a_trimmed_quote_or_over_an_example_is_asked_about(first_turn, edit):
    raw = answer(first_turn.last("Lobos"), "Listo", edit, client="outlook_web", form="text")
    assert heard(first_turn, raw) == (["Listo"], [NEW])


@pytest.mark.parametrize("form", ["text", "html"])
def test_an_order_inside_a_marked_quote_right_above_our_marker_is_asked_about(first_turn, form):
    raw = answer(
        first_turn.last("Lobos"),
        "Listo",
        lambda text: f"{NEW}\n{text}",
        lambda html: as_html(NEW) + html,
        form=form,
    )
    assert heard(first_turn, raw) == (["Listo"], [NEW])


def test_an_offered_order_under_a_trimmed_quote_is_asked_about(first_turn):
    def trim(text):
        return text.partition("Por ejemplo")[0] + f"\n\n{OFFERED}"

    raw = answer(first_turn.last("Lobos"), "Listo", trim, client="outlook_web", form="text")
    assert heard(first_turn, raw) == (["Listo"], [OFFERED])


@pytest.mark.parametrize("form", ["text", "html"])
@pytest.mark.parametrize("position", ["above", "below"])
def test_one_line_picked_out_to_be_quoted_raises_no_question(first_turn, form, position):
    options = {"client": "apple", "form": form, "position": position}
    raw = answer(first_turn.last("Lobos"), "Listo", lambda _: OFFERED, **options)
    assert heard(first_turn, raw) == (["Listo"], [])


def test_an_order_in_a_blockquote_of_his_own_or_at_the_foot_of_ours_is_asked_about(first_turn):
    mail = first_turn.last("Lobos")
    styled = f"Listo<blockquote>{NEW}</blockquote>"
    for raw in (
        answer(mail, "", new_html=styled, form="html"),
        answer(mail, "Listo", lambda html: html + as_html(NEW), form="html"),
    ):
        assert heard(first_turn, raw) == (["Listo"], [NEW])


def test_orders_cut_from_an_attached_text_are_asked_about(first_turn):
    file = ("turno.txt", "text/plain", f"Listo\n> {OFFERED}\n-- \n{NEW}".encode())
    raw = reply_to(first_turn.last("Lobos"), "", files=[file])
    assert heard(first_turn, raw) == (["Listo"], [NEW, OFFERED])


def test_an_order_above_a_quote_that_lost_its_top_is_asked_about(first_turn):
    mail = first_turn.last("Lobos")
    body = NEW + mail.body.partition(OPENING_LINE)[2]
    raw = letter(mail.recipient, body, headers={"In-Reply-To": mail.message["Message-ID"]})
    assert heard(first_turn, raw) == ([], [NEW])


def test_an_order_right_under_a_full_quoted_line_counts(first_turn):
    mail = first_turn.last("Lobos")
    full = next(row for row in mail.body.splitlines() if len(row) > 66 and row[-1].isalpha())
    quote = "".join(f"> {row}\n" for row in mail.body.splitlines())
    body = "Listo\n\n" + quote.replace(f"{full}\n", f"{full}\n{NEW}\n")
    raw = letter(mail.recipient, body, headers={"In-Reply-To": mail.message["Message-ID"]})
    assert heard(first_turn, raw) == (["Listo", NEW], [])


@pytest.mark.parametrize("client", ["outlook_desktop", "yahoo"])
def test_an_order_typed_just_above_the_opening_line_is_not_lost_in_the_preview(first_turn, client):
    mail = first_turn.last("Lobos")
    row = next(row for row in mail.body.splitlines() if OPENING_LINE in row)
    raw = answer(
        mail, "", lambda text: text.replace(row, f"{NEW}\n{row}"), client=client, form="text"
    )
    assert heard(first_turn, raw) in (([NEW], []), ([], [NEW]))


@pytest.mark.parametrize("client", CLIENTS)
def test_an_untouched_or_trimmed_quote_raises_no_question(first_turn, client):
    mail = first_turn.last("Lobos")
    for edit, options in [
        (lambda text: text, {"form": "html"}),
        (lambda text: text.partition(HEADING)[0], {"form": "html"}),
        (lambda text: text.replace(OPENING_LINE, ""), {"form": "text"}),
        (lambda text: text.encode("ascii", "replace").decode(), {"form": "text"}),
        (lambda text: text.replace("Fenrak\n", "Fenrak<mailto:a@example.org>\n"), {"form": "text"}),
    ]:
        raw = answer(mail, "Listo", edit, client=client, **options)
        assert heard(first_turn, raw) == (["Listo"], [])


@pytest.mark.parametrize("layout", [r"\2 [\1]", r"\2 (\1)", r"[\2](\1)", r"\2<\1>"])
def test_a_quote_that_spells_out_its_links_raises_no_question(first_turn, layout):
    mail = first_turn.last("Lobos")
    spelt = re.sub(r'(?s)<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>', escape(layout), mail.html)
    text = from_html(spelt, keep_quotes=True).text
    raw = answer(mail, "Listo", lambda _: text, client="outlook_web", form="text")
    assert heard(first_turn, raw) == (["Listo"], [])


@pytest.mark.parametrize("mark", ["*", "**", "_"])
def test_emphasis_around_a_numbered_line_is_no_insertion(mark):
    original = letter(SERVER, "Elige:\n5. Exploradores. Despliegas el último.")
    text, _ = server_mail(f"Elige:\n{mark}5. Exploradores.{mark} Despliegas el último.")
    raw = reply(text, "", "Listo", client="outlook_web", form="text")
    assert not [
        row for row in read_against(read_letter(raw), original).inserted if "Exploradores" in row
    ]


def test_a_quote_is_compared_on_each_database(tmp_path, database_url):
    club = Club(tmp_path / "home", database=database_url)
    invitation = only(club.open("astartes", LEGIONS), "Lobos")
    club.write("Lobos", "Estado")
    typed = "Legión: Los Grises"
    raw = answer(
        invitation, "", lambda text: text.replace(CLOSING_LINE, typed), client="yahoo", form="text"
    )
    receipt = only(club.deliver(raw), "Lobos")
    club.home.database.close()
    assert f"Has escrito «{typed}»" in receipt.text


def test_an_ordinary_signature_raises_no_question(first_turn):
    signature = (
        "Juan Pérez\nSeñor de Fenrak\nLegión: Lobos de Ceniza\nMundo natal: Fenrak\n\n"
        "Exportación\nDefensa Nacional\nTel. 600 123 123\njuan@example.com\n\n"
        "Espera lo inesperado\nMensaje confidencial: si no es para usted, bórrelo."
    )
    raw = reply_to(first_turn.last("Lobos"), f"Listo\n-- \n{signature}")
    assert heard(first_turn, raw) == (["Listo"], [])


def test_the_orders_of_his_own_earlier_mail_raise_no_question(first_turn):
    mail = first_turn.last("Lobos")
    old = f"{NEW}\n-- \nMe retiro\n\n{mail.body}"
    for client in CLIENTS:
        raw = reply(
            old,
            as_html(old),
            "Listo",
            client=client,
            form="text",
            sender=mail.recipient,
            encoding="8bit",
        )
        raw = raw.replace(b"<arbitro@example.org>", f"<{mail.recipient}>".encode())
        assert heard(first_turn, raw) == (["Listo"], []), client


def test_a_masters_commands_wait_when_one_of_them_was_cut(astartes):
    mails = astartes.reply(astartes.last("master"), "Resuelve\n-- \nPausa")
    assert "no he aplicado nada" in only(mails, "master").subject
    assert astartes.status()["turn"] == 1
