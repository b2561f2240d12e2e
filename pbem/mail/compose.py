"""Turns a draft into the bytes of a mail: CRLF, seven bits, and the same bytes every time."""

import re
from base64 import encodebytes
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from email import message_from_bytes
from email.base64mime import body_encode
from email.charset import QP, Charset
from email.message import Message
from email.mime.multipart import MIMEMultipart
from email.policy import compat32
from email.utils import format_datetime
from io import BytesIO
from typing import Literal, cast

from pbem.mail import headers

_OPAQUE = "application/octet-stream"
_TOKEN = r"[A-Za-z0-9][A-Za-z0-9.+_-]{0,126}"
# Base64 is forbidden for message/* and multipart/*, and their raw bytes could hold anything.
_LEAF_TYPE = re.compile(rf"(?!message/|multipart/){_TOKEN}/{_TOKEN}")
# The newer policies decode an encoded word that a user typed, and encode a long Message-ID.
_POLICY = compat32.clone(linesep="\r\n", max_line_length=0)
# No text can imitate this header, since quoted-printable never produces "=_".
_STORED = re.compile(rb"\r\nX-Stored: =_([0-9a-f]{64})\r\n\r\n")
# A line of base64 holds 57 bytes.
_PIECE_BYTES = 57 * 1000
_UTF8 = Charset("utf-8")
_UTF8.body_encoding = QP


@dataclass(frozen=True, slots=True)
class Part:
    """An attachment, or with a `cid` a picture that the HTML shows as `cid:...`."""

    filename: str
    content_type: str
    data: bytes
    cid: str = ""
    # The digest of bytes that are stored elsewhere, in place of `data`. See `with_stored_files`.
    stored: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """One mail for one recipient. Message identifiers may come with or without their brackets."""

    sender_name: str
    sender: str
    to_name: str
    to: str
    reply_to: str = ""
    # Only shown, for "reply to all": the mail is delivered to `to` alone.
    cc_name: str = ""
    cc: str = ""
    subject: str
    message_id: str
    date: datetime
    in_reply_to: str = ""
    references: tuple[str, ...] = ()
    text: str
    html: str = ""
    parts: tuple[Part, ...] = ()
    auto: Literal["auto-replied", "auto-generated"]


def compose(draft: Draft) -> bytes:
    """The mail. Raises ValueError if an address or its own Message-ID cannot be written."""
    inline = [part for part in draft.parts if part.cid and draft.html]
    attached = [part for part in draft.parts if not (part.cid and draft.html)]
    mail = _text("plain", draft.text)
    if draft.html:
        page = _multipart(
            "related", _text("html", draft.html), [_file(p, "inline") for p in inline]
        )
        mail = _multipart("alternative", mail, [page])
    mail = _multipart("mixed", mail, [_file(part, "attachment") for part in attached])
    del mail["MIME-Version"]
    for name, value in _headers_of(draft).items():
        if value:
            mail[name] = value
    return mail.as_bytes(policy=_POLICY)


def with_stored_files(raw: bytes, read: Callable[[str], bytes]) -> bytes:
    """A composed mail, ready to send: each stored part gets the bytes that `read` gives for it."""
    # The files are encoded piece by piece, or a large one would be in memory six times over.
    whole, done = BytesIO(), 0
    for found in _STORED.finditer(raw):
        whole.write(raw[done : found.start()] + b"\r\n\r\n")
        data, done = memoryview(read(found[1].decode())), found.end()
        for start in range(0, len(data), _PIECE_BYTES):
            whole.write(encodebytes(data[start : start + _PIECE_BYTES]).replace(b"\n", b"\r\n"))
    whole.write(raw[done:])
    return whole.getvalue()


def text_only(raw: bytes, note: str) -> bytes | None:
    """A composed mail with only its text part, and a note under that text's first paragraph.

    Returns None if the mail has no file to leave out.
    """
    mail = message_from_bytes(raw, policy=_POLICY)
    if not any(part.get_content_disposition() for part in mail.walk()):
        return None
    plain = next(part for part in mail.walk() if part.get_content_type() == "text/plain")
    text = cast(bytes, plain.get_payload(decode=True)).decode().replace("\r\n", "\n")
    first, _, rest = text.partition("\n\n")
    lighter = _text("plain", f"{first}\n\n{note}\n\n{rest}")
    for name, value in mail.items():
        if name not in lighter:
            lighter[name] = value
    return lighter.as_bytes(policy=_POLICY)


def _headers_of(draft: Draft) -> dict[str, str]:
    message_id = headers.identifier(draft.message_id)
    if not message_id:
        raise ValueError("the draft's Message-ID cannot be written in a header")
    return {
        "From": headers.mailbox(draft.sender_name, draft.sender),
        "To": headers.mailbox(draft.to_name, draft.to),
        "Cc": draft.cc and headers.mailbox(draft.cc_name, draft.cc),
        "Reply-To": draft.reply_to and headers.mailbox(draft.sender_name, draft.reply_to),
        "Subject": headers.subject(draft.subject),
        "Date": format_datetime(draft.date),
        "Message-ID": message_id,
        # Some providers rewrite the Message-ID, and a bounce must still show which mail it returns.
        "X-Pbem-ID": message_id,
        "In-Reply-To": headers.identifier(draft.in_reply_to),
        "References": headers.identifiers(draft.references or (draft.in_reply_to,)),
        "Auto-Submitted": draft.auto,
        # Not "All": that would also silence the bounces, which the master needs to see.
        "X-Auto-Response-Suppress": "OOF, AutoReply, RN, NRN",
        "MIME-Version": "1.0",
    }


def _multipart(subtype: str, first: Message, others: list[Message]) -> Message:
    """A container for these parts, or the first alone if there are no others."""
    if not others:
        return first
    # Neither quoted-printable nor base64 can produce "=_", so no body can hold the boundary.
    container = MIMEMultipart(subtype, f"=_pbem_{subtype}", [first, *others])
    if subtype == "related":
        container.set_param("type", "text/html")
    return container


def _text(subtype: str, text: str) -> Message:
    message = Message()
    message["Content-Type"] = f"text/{subtype}"
    message.set_payload((text.removesuffix("\n") + "\n").encode("utf-8", "replace"), _UTF8)
    return message


def _file(part: Part, disposition: str) -> Message:
    message = Message()
    message["Content-Type"] = _content_type(part.content_type)
    named = {"filename": name} if (name := headers.filename(part.filename)) else {}
    message.add_header("Content-Disposition", disposition, **named)
    message["Content-Transfer-Encoding"] = "base64"
    if disposition == "inline":
        message["Content-ID"] = headers.identifier(part.cid)
    if part.stored:
        message["X-Stored"] = f"=_{part.stored}"
    message.set_payload(body_encode(part.data))
    return message


def _content_type(claimed: str) -> str:
    """The type, with only the parameters that change how a client opens the file."""
    kind = claimed.partition(";")[0].strip().lower()
    if not _LEAF_TYPE.fullmatch(kind):
        return _OPAQUE
    parsed = Message()
    parsed["Content-Type"] = headers.one_line(claimed).replace("*", "")
    for name in ("charset", "method"):
        value = parsed.get_param(name)
        if isinstance(value, str) and re.fullmatch(_TOKEN, value):
            kind += f"; {name}={value}"
    return kind
