"""A draft becomes the bytes of a mail: CRLF, seven bits, and the same bytes every time.

The MIME tree is joined here, around the standard library's C encoders, because its generator
rewrites every body line in Python and decodes encoded words that a user typed into a header.
"""

import binascii
import re
import struct
from dataclasses import dataclass
from datetime import datetime
from email.message import Message
from email.utils import format_datetime
from typing import Literal

from pbem.mail import headers

_OPAQUE = "application/octet-stream"
_TOKEN = r"[A-Za-z0-9][A-Za-z0-9.+_-]{0,126}"
# Base64 is forbidden for message/* and multipart/*, and their raw bytes could hold anything.
_LEAF_TYPE = re.compile(rf"(?!message/|multipart/){_TOKEN}/{_TOKEN}")
_BASE64_LINE = 76


@dataclass(frozen=True, slots=True)
class Part:
    """An attachment, or with a `cid` a picture that the HTML shows as `cid:...`."""

    filename: str
    content_type: str
    data: bytes
    cid: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """One mail for one recipient. Message identifiers may come with or without their brackets."""

    sender_name: str
    sender: str
    to_name: str
    to: str
    reply_to: str = ""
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
    body = _text("plain", draft.text)
    if draft.html:
        page = _multipart("related", _text("html", draft.html), [_inline(p) for p in inline])
        body = _multipart("alternative", body, [page])
    return _heading(draft) + _multipart("mixed", body, [_attachment(p) for p in attached])


def _heading(draft: Draft) -> bytes:
    message_id = headers.identifier(draft.message_id)
    if not message_id:
        raise ValueError("the draft's Message-ID cannot be written in a header")
    return _fields(
        ("From", headers.mailbox(draft.sender_name, draft.sender)),
        ("To", headers.mailbox(draft.to_name, draft.to)),
        ("Reply-To", draft.reply_to and headers.mailbox(draft.sender_name, draft.reply_to)),
        ("Subject", headers.text(draft.subject)),
        ("Date", format_datetime(draft.date)),
        ("Message-ID", message_id),
        ("In-Reply-To", headers.identifier(draft.in_reply_to)),
        ("References", headers.identifiers(draft.references or (draft.in_reply_to,))),
        ("Auto-Submitted", draft.auto),
        # Not "All": that would also silence the bounces, which the master needs to see.
        ("X-Auto-Response-Suppress", "OOF, AutoReply, RN, NRN"),
        ("MIME-Version", "1.0"),
    )


def _fields(*fields: tuple[str, str]) -> bytes:
    return "".join(f"{name}: {value}\r\n" for name, value in fields if value).encode("ascii")


def _multipart(subtype: str, first: bytes, others: list[bytes]) -> bytes:
    if not others:
        return first
    # Neither quoted-printable nor base64 can produce "=_", so no body can hold the boundary.
    boundary = f"=_pbem_{subtype}"
    root = '; type="text/html"' if subtype == "related" else ""
    heading = _fields(("Content-Type", f'multipart/{subtype}; boundary="{boundary}"{root}'))
    delimiter = f"\r\n--{boundary}".encode()
    return (delimiter + b"\r\n").join([heading, first, *others]) + delimiter + b"--\r\n"


def _text(subtype: str, text: str) -> bytes:
    data = text.encode("utf-8", "replace").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    heading = _fields(
        ("Content-Type", f"text/{subtype}; charset=utf-8"),
        ("Content-Transfer-Encoding", "quoted-printable"),
    )
    body = binascii.b2a_qp(data.removesuffix(b"\n") + b"\n").replace(b"\n", b"\r\n")
    return heading + b"\r\n" + body


def _inline(part: Part) -> bytes:
    return _fields(("Content-ID", headers.identifier(part.cid))) + _file(part, "inline")


def _attachment(part: Part) -> bytes:
    return _file(part, "attachment")


def _file(part: Part, disposition: str) -> bytes:
    heading = _fields(
        ("Content-Type", _content_type(part.content_type)),
        ("Content-Disposition", disposition + headers.filename(part.filename)),
        ("Content-Transfer-Encoding", "base64"),
    )
    data = binascii.b2a_base64(part.data, newline=False)
    # Cut into lines in C, which takes half the time of slicing.
    whole, rest = divmod(len(data), _BASE64_LINE)
    lines = struct.Struct(f"{_BASE64_LINE}s" * whole + f"{rest}s").unpack(data)
    return b"\r\n".join([heading, *lines, b""])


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
