"""Lays a reply out as one of a few mail programs would."""

import textwrap
from email.header import Header
from email.message import Message
from email.mime.image import MIMEImage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime

from markupsafe import Markup

from pbem.demo.mailbox import ReceivedMail, TypedReply
from pbem.demo.phrasebook import Phrasebook

# Each has a macro of its name, which lays out the text part.
CLIENTS = ("gmail", "iphone", "outlook", "thunderbird")
_SENDS_HTML = "gmail"
_GMAIL = Markup(
    '<div dir="ltr">{}</div><br><div class="gmail_quote"><div class="gmail_attr">{}<br></div>'
    '<blockquote class="gmail_quote">{}</blockquote></div>'
)


def reply(
    original: ReceivedMail, note: TypedReply, sender: str, message_id: str, phrasebook: Phrasebook
) -> bytes:
    message = _body(original, note, phrasebook)
    if note.picture:
        picture = MIMEImage(note.picture.data, note.picture.content_type.partition("/")[2])
        picture.add_header("Content-Disposition", "attachment", filename=note.picture.name)
        message = MIMEMultipart("mixed", _subparts=[message, picture])
    parent = original.header("Message-ID")
    message["From"] = sender
    message["To"] = original.reply_address
    message["Subject"] = Header(note.subject, "utf-8").encode()
    message["Date"] = format_datetime(note.date)
    message["Message-ID"] = message_id
    message["In-Reply-To"] = parent
    message["References"] = " ".join([*original.header("References").split()[-3:], parent])
    return message.as_bytes().replace(b"\n", b"\r\n")


def _body(original: ReceivedMail, note: TypedReply, phrasebook: Phrasebook) -> Message:
    quoted = original.body("plain")
    prefixed = textwrap.indent(quoted, "> ", lambda line: True)
    text = MIMEText(
        phrasebook.say(note.client, note.text, original, quoted, prefixed), "plain", "utf-8"
    )
    if note.client != _SENDS_HTML:
        return text
    lines = (Markup("<div>{}</div>").format(n or Markup("<br>")) for n in note.text.splitlines())
    quote = Markup(original.body("html").partition("</head>")[2])
    page = _GMAIL.format(Markup().join(lines), phrasebook.say("attribution", original), quote)
    return MIMEMultipart("alternative", _subparts=[text, MIMEText(page, "html", "utf-8")])
