"""What real mail programs and gateways do to a reply: nothing typed is lost, nor more passed on."""

import io
import re
import struct
from email import message_from_bytes, policy
from email.message import EmailMessage
from html import escape

import pytest
from PIL import Image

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
@pytest.mark.slow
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


@pytest.mark.slow
def test_a_link_that_lost_its_prefix_is_no_part_of_the_story(astartes):
    mail = astartes.last("Lobos")
    quote = quoted(mail.body).replace("Solar\n", f"Solar\n<mailto:{SERVER}?body=Explorar>\n")
    raw = answering(mail, f"{STORY}\n> {INTRO}\n{quote}")
    assert story_in(astartes, raw)[0] == ["Las naves llegaron al alba."]


@pytest.mark.slow
def test_orders_typed_inside_an_unbroken_quote_are_proposed(astartes):
    typed = as_html("Guarnición (3) Fenrak\nExplorar Solar")
    raw = in_roundcube(
        astartes.last("Lobos"), "", lambda html: html.replace("</h3>", f"</h3>{typed}", 1)
    )
    receipt = only(astartes.deliver(raw), "Lobos")
    assert astartes.plan("Lobos") == []
    astartes.reply(receipt, "sí")
    assert sorted(astartes.plan("Lobos")) == ["Explorar Solar", "Guarnición (3) Fenrak"]


@pytest.mark.slow
def test_an_example_changed_in_the_quote_is_proposed(club):
    invitation = only(club.open("astartes", LEGIONS), "Lobos")
    example = re.search(r"Legión: .*", invitation.body)[0]
    raw = in_roundcube(invitation, "", lambda html: html.replace(example, "Legión: Los Grises"))
    assert heard(club, raw) == ([], ["Legión: Los Grises"])


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_banner_and_a_legal_footer_raise_no_question(astartes):
    mail = astartes.last("Lobos")
    body = "\n\n".join(["\n".join(ORDERS), OUTLOOK, BANNER, mail.body, FOOTER])
    receipt = only(astartes.deliver(answering(mail, body)), "Lobos")
    assert astartes.plan("Lobos") == ORDERS
    assert "Atención" not in receipt.subject


@pytest.mark.parametrize("layout", ["{0}\n\n{1}\n\n{2}", "{1}\n\n{0}\n{2}", "{0}\n\n{2}"])
@pytest.mark.slow
def test_a_legal_footer_never_reaches_another_player(astartes, layout):
    mail = astartes.last("Lobos")
    body = layout.format(ANONYMOUS, f"{INTRO}\n{quoted(mail.body)}", FOOTER)
    relayed = only(astartes.deliver(answering(mail, body)), "Cuervos")
    assert "os van a traicionar" in relayed.text
    assert not re.search("Ruiz|AVISO", relayed.text + relayed.html)


@pytest.mark.slow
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
@pytest.mark.slow
def test_a_marked_signature_and_its_logo_never_reach_another_player(astartes, box):
    html = f'{as_html(ANONYMOUS)}<div {box}>Gestoría Ruiz<br><img src="cid:logo"></div>'
    mails = astartes.deliver(with_picture(astartes.last("Lobos"), html, b"x"))
    relayed, receipt = only(mails, "Cuervos"), only(mails, "Lobos")
    assert "«Gestoría Ruiz»" in receipt.text
    assert "logo.png" in receipt.text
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


@pytest.mark.parametrize(
    "heading",
    [
        "De: Horus <horus@example.com>\nEnviado: 3 de enero de 2027 10:00\nAsunto: guerra",
        "----- Mensaje original -----",
        "El 3 de enero de 2027 a las 10:00, Horus <horus@example.com> escribió:",
    ],
)
@pytest.mark.parametrize(
    "quote", [lambda body: f"{INTRO}\n{quoted(body)}", f"{OUTLOOK}\n\n{{}}".format]
)
def test_a_letter_in_a_story_is_his_since_it_is_not_the_mail_that_he_answers(
    first_turn, heading, quote
):
    mail = first_turn.last("Lobos")
    typed = f"{STORY}\n\n{heading}\n\nRendíos ya o arderéis.\n\nY no nos rendimos."
    below = quote(mail.body).replace("Asunto: Turno 1", f"Asunto: {mail.subject}")
    reply = read_letter(answering(mail, f"{typed}\n\n{below}"))
    assert read_against(reply, mail.raw).text == typed


@pytest.mark.slow
def test_a_message_under_a_signatures_mark_is_named(astartes):
    text = f"{ORDERS[0]}\n-- \nMensaje a Cuervos: os propongo un pacto"
    (receipt,) = astartes.reply(astartes.last("Lobos"), text)
    assert "Mensaje a Cuervos" in receipt.text and "tu firma" in receipt.text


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
@pytest.mark.slow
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
@pytest.mark.slow
def test_outlooks_receipts_and_reactions_get_no_reply(astartes, subject, text):
    assert astartes.reply(astartes.last("Lobos"), text, subject=subject) == []


@pytest.mark.slow
def test_a_story_in_apple_mails_borderless_wrapper_is_read(astartes):
    html = f'<blockquote type="cite" style="border-left-style: none">{as_html(STORY)}</blockquote>'
    raw = answering(astartes.last("Lobos"), html=html)
    assert story_in(astartes, raw)[0] == ["Las naves llegaron al alba."]


def test_a_row_of_cells_with_paragraphs_is_one_order(first_turn):
    rows = (order.replace(" ", "</p></td><td><p>") for order in ORDERS)
    html = "".join(f"<tr><td>•</td><td><p>{row}</p></td></tr>" for row in rows)
    raw = answering(first_turn.last("Lobos"), html=f"<table>{html}</table>")
    assert heard(first_turn, raw) == (ORDERS, [])


@pytest.mark.slow
def test_readers_see_the_address_behind_a_worded_link(astartes):
    html = as_html(STORY) + '<div>Las fotos, <a href="https://example.com/77">aquí</a>.</div>'
    relayed = to(astartes.deliver(answering(astartes.last("Lobos"), html=html)), "Cuervos")[0]
    assert "https://example.com/77" in relayed.text
    assert 'href="https://example.com/77"' in relayed.html


@pytest.mark.slow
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
@pytest.mark.slow
def test_the_writer_of_a_sealed_mail_is_told_the_cause(astartes, options):
    answer = only(astartes.deliver(answering(astartes.last("Lobos"), **options)), "Lobos")
    assert "sin cifrar ni firmar" in answer.text


@pytest.mark.parametrize(
    "signature",
    ["Ana Ruiz\nContable", "--\nContable", "Tel. 600 000 000\nContable", "Lobos\nContable"],
)
@pytest.mark.slow
def test_he_sees_an_anonymous_message_first_if_it_may_be_signed(astartes, signature):
    sender = "Ana Ruiz <lobos@example.org>"
    mails = astartes.reply(astartes.last("Lobos"), f"{ANONYMOUS}\n{signature}", sender=sender)
    assert not to(mails, "Cuervos")
    assert "Contable" in only(mails, "Lobos").text
    relayed = only(astartes.reply(only(mails, "Lobos"), "sí"), "Cuervos")
    assert "os van a traicionar" in relayed.text
    assert not re.search("Ruiz|Contable|600", relayed.text)


@pytest.mark.slow
def test_a_small_picture_under_an_anonymous_message_is_left_out_and_named(astartes):
    html = f'{as_html(ANONYMOUS)}<img src="cid:logo">'
    mails = astartes.deliver(with_picture(astartes.last("Lobos"), html, b"x"))
    assert not only(mails, "Cuervos").files
    assert "logo.png parece el logotipo" in only(mails, "Lobos").text


@pytest.mark.parametrize(("answer", "kept"), [("sí", False), ("no", True)])
@pytest.mark.slow
def test_unknown_words_under_the_quote_join_a_story_only_if_he_says_so(astartes, answer, kept):
    mail, footer = astartes.last("Lobos"), "Ruiz Oy käsittelee tietojasi luottamuksellisesti."
    mails = astartes.deliver(answering(mail, f"{STORY}\n{INTRO}\n{quoted(mail.body)}\n{footer}"))
    assert not to(mails, "Cuervos")
    relayed = only(astartes.reply(only(mails, "Lobos"), answer), "Cuervos")
    assert ("al alba" in relayed.text, footer in relayed.text) == (True, kept)


@pytest.mark.slow
def test_an_answer_typed_inside_a_relayed_message_is_proposed(astartes):
    message = only(astartes.reply(astartes.last("Cuervos"), "Mensaje a Lobos: ¿Pactamos?"), "Lobos")
    words = "Lo hablamos el jueves en el club."
    raw = in_roundcube(message, "", lambda html: html.replace("</p>", f"</p><p>{words}</p>", 1))
    (receipt,) = astartes.deliver(raw)
    assert words in only(astartes.reply(receipt, "sí"), "Cuervos").text


@pytest.mark.slow
def test_words_typed_in_the_quote_under_his_orders_are_named(astartes):
    words = "Esto no me cuadra con lo del otro día."
    raw = in_roundcube(
        astartes.last("Lobos"), ORDERS[0], lambda html: html.replace("</h3>", f"</h3>{words}", 1)
    )
    assert f"No he hecho nada con «{words}»" in only(astartes.deliver(raw), "Lobos").text


@pytest.mark.parametrize(("author", "plan"), [("lobos@example.org", ORDERS), ("x@example.com", [])])
@pytest.mark.parametrize("prefix", [str, quoted])
@pytest.mark.slow
def test_the_orders_in_his_own_forwarded_mail_are_proposed(astartes, author, plan, prefix):
    block = (
        f"De: Ana <{author}>\nFecha: 3 ene 2027 a las 19:02\nAsunto: Turno\nPara: <a@example.org>"
    )
    text = "Mensaje reenviado".center(37, "-") + "\n" + prefix("\n".join([block, "", *ORDERS]))
    keyed = astartes.last("Lobos").message["Reply-To"].addresses[0].addr_spec
    raw = letter(
        "lobos@example.org", f"Puse mal la dirección.\n\n{text}", to=keyed, subject="Fwd: Turno"
    )
    receipt = only(astartes.deliver(raw), "Lobos")
    assert astartes.plan("Lobos") == []
    astartes.reply(receipt, "sí")
    assert astartes.plan("Lobos") == plan


@pytest.mark.parametrize(
    ("subject", "asked"),
    [(ORDERS[0], ORDERS[:1]), (f"Re: [cruzada] {ORDERS[0]}", []), ("Sí", []), ("Hola", [])],
)
def test_an_order_in_the_subject_of_an_empty_mail_is_proposed(first_turn, subject, asked):
    raw = answering(first_turn.last("Lobos"), "Enviado desde mi iPhone", subject=subject)
    assert heard(first_turn, raw) == ([], asked)


def winmail(name, data):
    """A TNEF file with one attachment: its rendering, its title and its bytes (MS-OXTNEF)."""
    attributes = {0x00069002: bytes(14), 0x00018010: name.encode() + b"\0", 0x0006800F: data}
    return struct.pack("<IH", 0x223E9F78, 1) + b"".join(
        struct.pack("<BII", 2, tag, len(value)) + value + struct.pack("<H", sum(value) % 2**16)
        for tag, value in attributes.items()
    )


@pytest.mark.slow
def test_the_photo_in_a_winmail_dat_is_relayed(astartes):
    Image.new("RGB", (8, 8)).save(photo := io.BytesIO(), "PNG")
    files = [("winmail.dat", "application/ms-tnef", winmail("flota.png", photo.getvalue()))]
    mails = astartes.reply(astartes.last("Lobos"), STORY, files=files)
    assert list(only(mails, "Cuervos").files) == ["flota.png"]


@pytest.mark.parametrize(
    "file",
    [
        ("viejo.eml", "application/octet-stream", b"From: a@example.org"),
        ("winmail.dat", "application/ms-tnef", b"\x78\x9f\x3e\x22\1\0" + b"\2" * 40),
    ],
)
@pytest.mark.slow
def test_an_attachment_that_is_not_relayed_is_named_to_its_author(astartes, file):
    mails = astartes.reply(astartes.last("Lobos"), STORY, files=[file])
    assert not only(mails, "Cuervos").files
    assert f"No he leído ni reenviado {file[0]}" in only(mails, "Lobos").text
