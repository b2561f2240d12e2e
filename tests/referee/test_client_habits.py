"""What real mail programs and gateways do to a reply: nothing typed is lost, nor more passed on."""

import re
from email import message_from_bytes, policy
from email.message import EmailMessage
from html import escape

import pytest

from pbem.mail.reading import read_against, read_letter
from pbem.mail.reading.markers import CLOSING_LINE, OPENING_LINE
from pbem.referee.stored.relayed_text import RelayedText
from pbem.store import matches
from tests.referee.test_cut_text import heard
from tests.support.clients import as_html
from tests.support.table import LEGIONS, SERVER, letter, only, reply_to, to

ORDERS = ["Explorar Solar", "Producción Capítulos"]
STORY = "Historia: La vigilia\nLas naves llegaron al alba."
ANONYMOUS = "Mensaje anónimo a Cuervos: Los Toros os van a traicionar."
REFEREE = "Árbitro de cruzada"
INTRO = f"El 2027-01-03 11:00, {REFEREE} escribió:"
FOOTER = (
    "AVISO LEGAL: este correo es confidencial y solo para su destinatario.\n"
    "Si le llega por error, avise a Gestoría Ruiz."
)
BANNER = "PRECAUCIÓN: viene de fuera de la organización. No abra enlaces ni adjuntos."
OUTLOOK = (
    f"De: {REFEREE} <{SERVER}>\nEnviado: domingo, 3 de enero de 2027 11:00\n"
    "Para: Lobos\nAsunto: Turno 1"
)


def quoted(text):
    return "".join(f"> {row}\n" for row in text.splitlines())


def answering(mail, text="", html=None, **options):
    headers = {"In-Reply-To": mail.message["Message-ID"]}
    return letter(mail.recipient, text, html=html, headers=headers, **options)


def in_roundcube(mail, typed, edit=lambda html: html):
    *above, last = typed.split("\n")
    paragraphs = "".join(f"<p>{escape(row)}</p>" for row in (*above, last + INTRO))
    return answering(
        mail, html=f'{paragraphs}<blockquote type="cite">{edit(mail.html)}</blockquote>'
    )


def story_in(club, raw):
    """The lines of the story that a mail gets relayed, and its writer's receipt."""
    receipt = only(club.deliver(raw), "Lobos")
    return club.look(last_text), receipt


def last_text(match):
    row = matches.relayed_texts(match.session, match.name)[-1]
    return [line.text for line in RelayedText.model_validate_json(row.tale).lines if line.text]


@pytest.mark.parametrize("gap", ["", " "])
def test_an_order_glued_to_the_attribution_counts(first_turn, gap):
    raw = in_roundcube(first_turn.last("Lobos"), "\n".join(ORDERS) + gap)
    assert heard(first_turn, raw) == (ORDERS, [])


@pytest.mark.parametrize(
    "intro",
    [
        f" {INTRO}",
        f"Dňa 2027-01-03 11:00 {REFEREE} napísal(a):",
        f"{REFEREE} kirjoitti 2027-01-03 11:00:",
        f"\n\nMissatge de {REFEREE} <{SERVER}> del dia dg., 3 de gen.\n2027 a les 11:00:",
        f"\n3 Oca 2027 Paz, 11:00 tarihinde {REFEREE} <{SERVER}>\nşunu yazdı:",
        f"\n{REFEREE} <{SERVER}> ezt írta (időpont: 2027. jan. 3., V, 11:00):",
    ],
)
def test_a_story_goes_without_the_attribution_in_any_language(astartes, intro):
    mail = astartes.last("Lobos")
    raw = answering(mail, f"{STORY}{intro}\n\n{quoted(mail.body)}")
    assert story_in(astartes, raw)[0] == ["Las naves llegaron al alba."]


def test_a_quote_with_no_marks_under_an_unknown_header_block_is_cut(first_turn):
    mail = first_turn.last("Lobos")
    block = f"Kimden: {REFEREE} <{SERVER}>\nTarih: 3 Ocak 2027\nKime: Lobos\nKonu: {mail.subject}"
    trimmed = mail.body.partition("✂")[2].partition(CLOSING_LINE)[0]
    raw = answering(mail, f"Listo\n\n{block}\n{trimmed}")
    assert heard(first_turn, raw) == (["Listo"], [])


@pytest.mark.parametrize("intro", [f"{INTRO}\n", ""])
def test_naming_the_referee_over_the_quote_cuts_nothing(first_turn, intro):
    mail = first_turn.last("Lobos")
    typed = f"Hola, {REFEREE}, van las del 3/1/27 a las 10:00:\n{ORDERS[0]}\n"
    assert heard(first_turn, answering(mail, typed + intro + quoted(mail.body)))[0] == ORDERS[:1]


def test_a_link_that_lost_its_prefix_is_no_part_of_the_story(astartes):
    mail = astartes.last("Lobos")
    quote = quoted(mail.body).replace("Solar\n", f"Solar\n<mailto:{SERVER}?body=Explorar>\n")
    raw = answering(mail, f"{STORY}\n> {INTRO}\n{quote}")
    assert story_in(astartes, raw)[0] == ["Las naves llegaron al alba."]


def test_orders_typed_inside_an_unbroken_quote_are_proposed(astartes):
    typed = as_html("Guarnición (3) Fenrak\nExplorar Solar")
    raw = in_roundcube(
        astartes.last("Lobos"), "", lambda html: html.replace("</h3>", f"</h3>{typed}", 1)
    )
    obeyed, asked = heard(astartes, raw)
    assert (obeyed, sorted(asked)) == ([], ["Explorar Solar", "Guarnición (3) Fenrak"])


def test_an_example_changed_in_the_quote_is_proposed(club):
    invitation = only(club.open("astartes", LEGIONS), "Lobos")
    example = re.search(r"Legión: .*", invitation.body)[0]
    raw = in_roundcube(invitation, "", lambda html: html.replace(example, "Legión: Los Grises"))
    assert heard(club, raw) == ([], ["Legión: Los Grises"])


def test_lines_typed_under_each_example_all_count(club):
    invitation = only(club.open("astartes", LEGIONS), "Lobos")
    typed = {
        "Legión": "Cuervos de la Noche",
        "Atributos": "Exploración 3+, Expansión 4+, Exterminación 5+",
        "Habilidades": "Diplomáticos y Ataque Rápido",
        "Mundo natal": "Kiavahr, Helado, Tempestus, +2 Dinero",
    }
    quote = quoted(invitation.body)
    for label, value in typed.items():
        quote = re.sub(rf">  +{label}: .*\n", rf"\g<0>{label}: {value}\n", quote, count=1)
    obeyed, asked = heard(club, answering(invitation, f"{INTRO}\n{quote}"))
    assert (len(obeyed), asked) == (4, [])
    assert "Exploración 3+" in obeyed[1]


def test_a_hidden_preview_that_the_client_quotes_was_not_typed_by_him():
    preview, body = "Apuntado: Explorar Solar y nada más", "Apuntado:\nExplorar Solar y nada más"
    banner = "Astartes, partida cruzada"
    html = f'<p style="display:none">[{preview}]</p>'
    html += as_html(f"{OPENING_LINE}\n{banner}\n{body}\n{CLOSING_LINE}")
    ours = letter(SERVER, f"[{preview}] {OPENING_LINE}\n{body}\n{CLOSING_LINE}", html=html)
    quote = quoted(f"[{preview}] {OPENING_LINE}\n{banner}\n{body}\n{CLOSING_LINE}")
    assert (
        read_against(read_letter(letter("a@example.com", f"Listo\n{quote}")), ours).inserted == ()
    )


def test_a_quote_is_compared_even_if_the_provider_rewrote_our_message_id(first_turn):
    mail = first_turn.last("Lobos")
    headers = {
        "In-Reply-To": "<otro@example.com>",
        "References": f"{mail.message['References']} <otro@example.com>",
    }
    quote = quoted(mail.body.replace(CLOSING_LINE, f"Defensa Fenrak\n{CLOSING_LINE}"))
    raw = letter(mail.recipient, f"{INTRO}\n{quote}", headers=headers)
    assert heard(first_turn, raw) == ([], ["Defensa Fenrak"])


def test_a_banner_and_a_legal_footer_raise_no_question(astartes):
    mail = astartes.last("Lobos")
    body = "\n\n".join(["\n".join(ORDERS), OUTLOOK, BANNER, mail.body, FOOTER])
    receipt = only(astartes.deliver(answering(mail, body)), "Lobos")
    assert astartes.plan("Lobos") == ORDERS
    assert "Atención" not in receipt.subject


@pytest.mark.parametrize("layout", ["{0}\n\n{1}\n\n{2}", "{1}\n\n{0}\n{2}", "{0}\n\n{2}"])
def test_a_legal_footer_never_reaches_another_player(astartes, layout):
    mail = astartes.last("Lobos")
    body = layout.format(ANONYMOUS, f"{INTRO}\n{quoted(mail.body)}", FOOTER)
    relayed = only(astartes.deliver(answering(mail, body)), "Cuervos")
    assert "os van a traicionar" in relayed.text
    assert not re.search("Ruiz|AVISO", relayed.text + relayed.html)


def test_a_secret_in_a_story_is_no_legal_footer(astartes):
    line = "Este mensaje es confidencial, dijo, y lo quemó."
    raw = reply_to(astartes.last("Lobos"), f"{STORY}\n{line}")
    assert story_in(astartes, raw)[0][-1] == line


def with_picture(mail, html, data):
    message = EmailMessage()
    message["From"], message["To"] = mail.recipient, SERVER
    message["In-Reply-To"] = mail.message["Message-ID"]
    message.set_content(html, "html")
    message.add_related(data, "image", "png", cid="<logo>", filename="logo.png")
    return message.as_bytes()


@pytest.mark.parametrize("box", ['id="Signature"', 'class="gmail_signature"', 'id="_rc_sig"'])
def test_a_marked_signature_and_its_logo_never_reach_another_player(astartes, box):
    html = f'{as_html(ANONYMOUS)}<div {box}>Gestoría Ruiz<br><img src="cid:logo"></div>'
    relayed = only(astartes.deliver(with_picture(astartes.last("Lobos"), html, b"x")), "Cuervos")
    assert "Ruiz" not in relayed.text + relayed.html
    assert not relayed.files


@pytest.mark.parametrize(("pasted", "named"), [("", ()), ('<img src="cid:mapa">', ("logo.png",))])
def test_a_picture_in_the_quote_is_named_unless_it_can_be_ours(first_turn, pasted, named):
    ours = with_picture(first_turn.last("Lobos"), '<img src="cid:logo">', b"map")
    reply = message_from_bytes(
        with_picture(
            first_turn.last("Lobos"),
            f'Listo<blockquote><img src="cid:logo">{pasted}</blockquote>',
            b"x",
        ),
        policy=policy.default,
    )
    reply.add_related(b"map", "image", "png", cid="<mapa>", filename="mapa.png")
    ours = ours.replace(b"logo.png", b"mapa.png")
    assert read_against(read_letter(reply.as_bytes()), ours).left_out == named


def test_what_is_typed_in_a_signatures_box_is_not_lost(first_turn):
    mail = first_turn.last("Lobos")
    box = f'<div id="AppleMailSignature">{ORDERS[0]}</div>'
    assert heard(first_turn, answering(mail, html=box)) == (ORDERS[:1], [])
    assert heard(first_turn, answering(mail, html=f"Listo{box}")) == (["Listo"], ORDERS[:1])


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("text/vnd.google.email-reaction+json", b'{"version": 1}'),
        ("text/calendar", b"BEGIN:VCALENDAR\r\nMETHOD:REPLY\r\nEND:VCALENDAR\r\n"),
    ],
)
def test_a_reaction_or_a_calendars_answer_gets_no_reply_and_is_no_yes(astartes, kind, data):
    question = astartes.write("Lobos", "Me retiro")
    assert astartes.reply(question, "Sí 👍", files=[("x", kind, data)]) == []
    assert "Lobos" in astartes.look(lambda match: match.referee.players)


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Leído: [cruzada] Turno 1", "Se leyó el domingo."),
        ("Re:", "[like] Ana reacted to your message:"),
    ],
)
def test_outlooks_receipts_and_reactions_get_no_reply(astartes, subject, text):
    assert astartes.reply(astartes.last("Lobos"), text, subject=subject) == []


def test_a_story_in_apple_mails_borderless_wrapper_is_read(astartes):
    html = f'<blockquote type="cite" style="border-left-style: none">{as_html(STORY)}</blockquote>'
    raw = answering(astartes.last("Lobos"), html=html)
    assert story_in(astartes, raw)[0] == ["Las naves llegaron al alba."]


def test_a_row_of_cells_with_paragraphs_is_one_order(first_turn):
    rows = (order.replace(" ", "</p></td><td><p>") for order in ORDERS)
    html = "".join(f"<tr><td>•</td><td><p>{row}</p></td></tr>" for row in rows)
    raw = answering(first_turn.last("Lobos"), html=f"<table>{html}</table>")
    assert heard(first_turn, raw) == (ORDERS, [])


def test_readers_see_the_address_behind_a_worded_link(astartes):
    html = as_html(STORY) + '<div>Las fotos, <a href="https://example.com/77">aquí</a>.</div>'
    relayed = to(astartes.deliver(answering(astartes.last("Lobos"), html=html)), "Cuervos")[0]
    assert "https://example.com/77" in relayed.text
    assert 'href="https://example.com/77"' in relayed.html


def test_pgps_armour_is_not_relayed(astartes):
    signed = (
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{STORY}\n- -Nunca -dijo.\n"
        "-----BEGIN PGP SIGNATURE-----\n\nAAEC\n-----END PGP SIGNATURE-----\n"
    )
    raw = answering(astartes.last("Lobos"), signed)
    assert story_in(astartes, raw)[0] == ["Las naves llegaron al alba.", "-Nunca -dijo."]


@pytest.mark.parametrize(
    "options",
    [
        {"files": [("smime.p7m", "application/x-pkcs7-mime", b"0")]},
        {"text": "-----BEGIN PGP MESSAGE-----\n\nAAEC\n-----END PGP MESSAGE-----"},
    ],
)
def test_the_writer_of_a_sealed_mail_is_told_the_cause(astartes, options):
    answer = only(astartes.deliver(answering(astartes.last("Lobos"), **options)), "Lobos")
    assert "sin cifrar ni firmar" in answer.text
