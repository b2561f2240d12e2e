"""Build replies as mail clients lay them out, in Spanish and English, text and HTML."""

import html
import textwrap
from dataclasses import dataclass
from email.message import EmailMessage
from email.policy import SMTP

from pbem.mail.reading.markers import CLOSING_LINE, OPENING_LINE

SERVER = "arbitro@example.org"
PLAYER = "lobos@example.com"
POSITIONS = ("above", "below", "inside")
LANGUAGES = ("es", "en")
FORMS = ("text", "html", "both")


@dataclass(frozen=True)
class Client:
    """In the layouts, {intro} is the attribution or header block and {quote} the old mail."""

    es: str
    en: str
    text: str
    html: str
    prefixes: bool = False
    width: int = 0
    flowed: bool = False
    signatures: tuple[str, str] = ("", "")


_WHO = f"Árbitro <{SERVER}>"
_OUTLOOK_ES = (
    f"De: {_WHO}\nEnviado: domingo, 3 de enero de 2027 10:00\nPara: Lobos <{PLAYER}>\n"
    "Asunto: [cruzada] Turno 3"
)
_OUTLOOK_EN = (
    f"From: {_WHO}\nSent: Sunday, January 3, 2027 10:00 AM\nTo: Lobos <{PLAYER}>\n"
    "Subject: [cruzada] Turno 3"
)
_OUTLOOK_TEXT = "________________________________\n{intro}\n\n{quote}"
_OUTLOOK_HTML = (
    '<div id="appendonsend"></div><hr style="display:inline-block;width:98%" tabindex="-1">'
    '<div id="divRplyFwdMsg" dir="ltr"><font face="Calibri">{intro}</font><div>&nbsp;</div></div>'
    "<div>{quote}</div>"
)

CLIENTS = {
    "gmail": Client(
        es=f"El dom, 3 ene 2027 a las 10:00, Árbitro de la cruzada (<{SERVER}>) escribió:",
        en=f"On Sun, Jan 3, 2027 at 10:00\u202fAM Árbitro de la cruzada <{SERVER}> wrote:",
        text="\n{intro}\n\n{quote}",
        html='<br><div class="gmail_quote gmail_quote_container"><div class="gmail_attr">{intro}'
        '<br></div><blockquote class="gmail_quote" style="margin:0px 0px 0px 0.8ex">{quote}'
        "</blockquote></div>",
        prefixes=True,
        width=76,
    ),
    "outlook_web": Client(_OUTLOOK_ES, _OUTLOOK_EN, _OUTLOOK_TEXT, _OUTLOOK_HTML),
    "outlook_desktop": Client(
        es=_OUTLOOK_ES.replace("Enviado:", "Enviado el:"),
        en=_OUTLOOK_EN,
        text="\n \n\n{intro}\n\n \n\n{quote}",
        html='<div style="border:none;border-top:solid #E1E1E1 1.0pt"><p class=MsoNormal>{intro}'
        "<o:p></o:p></p></div><p class=MsoNormal><o:p>&nbsp;</o:p></p>{quote}",
        width=76,
    ),
    "outlook_mobile": Client(
        _OUTLOOK_ES,
        _OUTLOOK_EN,
        _OUTLOOK_TEXT,
        _OUTLOOK_HTML,
        signatures=("Obtener Outlook para Android", "Get Outlook for iOS"),
    ),
    "apple": Client(
        es=f"El 3 ene 2027, a las 10:00, {_WHO} escribió:",
        en=f"On Jan 3, 2027, at 10:00, {_WHO} wrote:",
        text="\n> {intro}\n> \n{quote}",
        html='<div dir="ltr"><br><blockquote type="cite">{intro}<br><br></blockquote></div>'
        '<blockquote type="cite"><div dir="ltr">\ufeff{quote}</div></blockquote>',
        prefixes=True,
        signatures=("Enviado desde mi iPhone", "Sent from my iPhone"),
    ),
    "thunderbird": Client(
        es="El 3/1/27 a las 10:00, Árbitro escribió:",
        en="On 1/3/27 10:00, Árbitro wrote:",
        text="\n{intro}\n{quote}",
        html='<div class="moz-cite-prefix">{intro}<br>\n</div>\n'
        '<blockquote type="cite"\n cite="mid:clave@example.org">{quote}</blockquote>',
        prefixes=True,
        flowed=True,
    ),
    "yahoo": Client(
        es=f"En domingo, 3 de enero de 2027, 10:00:00 CET, {_WHO} escribió:",
        en=f"On Sunday, January 3, 2027 at 10:00:00 AM GMT+1, {_WHO} wrote:",
        text="    {intro}  \n \n {quote}",
        html='<div id="yahoo_quoted_1" class="ydp5c1yahoo_quoted"><div><div>{intro}</div>'
        "<div><br></div><div>{quote}</div></div></div>",
        signatures=("Enviado desde Yahoo Mail para Android", "Sent from Yahoo Mail on Android"),
    ),
    "samsung": Client(
        es=f"-------- Mensaje original --------De: {_WHO} Fecha: 3/1/27  10:00  (GMT+01:00) "
        f"Para: {PLAYER} Asunto: [cruzada] Turno 3",
        en=f"-------- Original message --------From: {_WHO} Date: 1/3/27  10:00  (GMT+01:00) "
        f"To: {PLAYER} Subject: [cruzada] Turno 3",
        text="{intro} {quote}",
        html='<div><br></div><div align="left"><!-- originalMessage --><div>{intro}</div>'
        "<div><br></div></div>{quote}",
        signatures=("Enviado desde mi Galaxy", "Sent from my Samsung Galaxy smartphone."),
    ),
}


def as_html(text):
    return "".join(f"<div>{html.escape(line) or '<br>'}</div>" for line in text.split("\n"))


def server_mail(text):
    """The text and HTML of a mail from the server, between its markers."""
    text = f"{OPENING_LINE}\n\n{text}\n\n{CLOSING_LINE}"
    return text, as_html(text)


def reply(
    original_text,
    original_html,
    new_text,
    *,
    client="gmail",
    position="above",
    language="es",
    form="both",
    new_html=None,
    charset="utf-8",
    encoding="quoted-printable",
    sender=PLAYER,
    to=SERVER,
    subject="Re: [cruzada] Turno 3",
    message_id="<respuesta@example.com>",
    in_reply_to="<clave@example.org>",
):
    """The raw reply. Only the clients that prefix their quotes can answer "inside" one."""
    layout = CLIENTS[client]
    if position == "inside" and not layout.prefixes:
        raise ValueError(f"{client} does not mark an answer inside its quote")
    intro = getattr(layout, language)
    signature = layout.signatures[LANGUAGES.index(language)]
    text = _text(layout, intro, original_text, new_text, signature, position)
    new_html = as_html(new_text) if new_html is None else new_html
    page = _html(layout, intro, original_html, new_html, signature, position)

    mail = EmailMessage(SMTP)
    mail["From"], mail["To"], mail["Subject"] = sender, to, subject
    mail["Date"] = "Mon, 04 Jan 2027 09:00:00 +0100"
    for name, value in (("Message-ID", message_id), ("In-Reply-To", in_reply_to)):
        if value:
            mail[name] = value
    text = text.encode(charset, "replace").decode(charset)
    page = page.encode(charset, "xmlcharrefreplace").decode(charset)
    if form == "html":
        mail.set_content(page, "html", charset=charset, cte=encoding)
    else:
        params = {"format": "flowed"} if layout.flowed else {}
        mail.set_content(text, charset=charset, cte=encoding, params=params)
    if form == "both":
        mail.add_alternative(page, "html", charset=charset, cte=encoding)
    return mail.as_bytes()


def _text(layout, intro, original, new, signature, position):
    quote = _wrap(layout, original.rstrip("\n"), "> " if layout.prefixes else "")
    new = "\n".join(_wrap(layout, new) + (["", signature] if signature else []))
    if position == "inside":
        middle = len(quote) // 2
        quote[middle:middle] = ["", new, ""]
    old = layout.text.format(intro="\n".join(_wrap(layout, intro)), quote="\n".join(quote))
    return {"above": f"{new}\n{old}", "below": f"{old}\n\n{new}", "inside": old}[position]


def _wrap(layout, text, prefix=""):
    width = 72 if layout.flowed else layout.width
    rows = []
    for line in text.split("\n"):
        pieces = [line]
        if width and line.strip():
            pieces = textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)
        soft = " " if layout.flowed else ""
        rows += [prefix + piece + soft for piece in pieces[:-1]] + [prefix + pieces[-1]]
    return rows


def _html(layout, intro, original, new, signature, position):
    new += as_html(f"\n{signature}") if signature else ""
    if position == "inside":
        original += f'</blockquote>{new}<blockquote type="cite">{original}'
    old = layout.html.format(intro=html.escape(intro).replace("\n", "<br>\n"), quote=original)
    body = {"above": new + old, "below": old + new, "inside": old}[position]
    return f"<html><head><style>p {{margin:0}}</style></head><body>{body}</body></html>"
