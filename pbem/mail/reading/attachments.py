"""Choose the parts that the writer attached, and give them safe names."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set

from pbem.mail.reading.body_text import from_plain
from pbem.mail.reading.characters import one_line
from pbem.mail.reading.headers import Headers
from pbem.mail.reading.letter import Attachment
from pbem.mail.reading.mime import MimePart
from pbem.mail.reading.new_text import new_text

_MACHINERY = re.compile(
    r"message/|multipart/|text/(?:rfc822-headers|x-amp-html|watch-html)"
    r"|application/(?:x-)?(?:pkcs7-|pgp-|vnd\.ms-outlook|applefile)"
    # Some programs sign every mail with a contact card.
    r"|text/(?:x-)?vcard"
)
_MAIL_TYPES = ("message/rfc822", "message/global", "application/vnd.ms-outlook")
_CARD_TYPES = ("text/vcard", "text/x-vcard")
_MAIL_NAMES = (".eml", ".msg")
_MACHINERY_NAMES = (*_MAIL_NAMES, ".p7s", "signature.asc")
_OUR_CALENDAR = re.compile(rb"^PRODID:.{0,80}\bpbem\b", re.MULTILINE | re.IGNORECASE)
_OUR_IMAGE = "@pbem"
_UNSAFE = re.compile(r'[<>:"|?*]')
_EXTENSIONS = {
    "image/jpeg": "jpg",
    "message/rfc822": "eml",
    "text/plain": "txt",
    "application/octet-stream": "bin",
}
_LONGEST_NAME = 100
# A photo is larger, so it is kept even if it was pasted under the signature.
_LARGEST_LOGO = 100_000


def attachments_of(
    leaves: Iterable[MimePart], quoted_images: Set[str], places: Mapping[bytes, int], lines: int
) -> tuple[Attachment, ...]:
    # Clients repeat a file in each alternative of the body.
    distinct = {part.data: part for part in leaves if _is_attachment(part, quoted_images)}
    return tuple(_attachment(part, places.get(data), lines) for data, part in distinct.items())


def attached_file(filename: str, content_type: str, data: bytes) -> Attachment | None:
    """A file that came packed in another, unless it is of a kind that is never passed on."""
    part = MimePart(Headers(()), content_type, one_line(filename) or "file", data)
    return _attachment(part, None, 0) if _is_attachment(part, frozenset()) else None


def attached_mails(leaves: Iterable[MimePart]) -> tuple[str, ...]:
    return tuple(
        _safe_name(part)
        for part in leaves
        if part.content_type in _MAIL_TYPES or part.filename.lower().endswith(_MAIL_NAMES)
    )


def attached_cards(leaves: Iterable[MimePart]) -> tuple[str, ...]:
    return tuple(_safe_name(part) for part in leaves if part.content_type in _CARD_TYPES)


def pasted_in_quote(
    leaves: Iterable[MimePart], quoted_images: Set[str], ours: Sequence[str]
) -> tuple[str, ...]:
    """The names of a quote's pictures, if it has more than the mail that it quotes."""
    shown = {part.data: part for part in leaves if part.content_id in quoted_images}.values()
    # A client may rename ours, so only their number is certain.
    others = tuple(_safe_name(part) for part in shown if part.filename not in ours)
    return others if len(shown) > len(ours) else ()


def logos_among(leaves: Iterable[MimePart], images: Set[str]) -> dict[str, str]:
    """The name of each of these images that is small enough for a logo, by its Content-ID."""
    return {
        part.content_id: _safe_name(part)
        for part in leaves
        if part.content_id in images and len(part.data) <= _LARGEST_LOGO
    }


def _attachment(part: MimePart, place: int | None, lines: int) -> Attachment:
    name = _safe_name(part)
    if not part.is_text_file:
        last = bool(part.content_id) and place is not None and place >= lines
        logo = last and len(part.data) <= _LARGEST_LOGO
        return Attachment(name, part.content_type, part.data, lines_above=place, may_be_logo=logo)
    new = new_text(from_plain(part.text()))
    return Attachment(name, part.content_type, part.data, new.lines, new.signature, new.bullets)


def _is_attachment(part: MimePart, quoted_images: Set[str]) -> bool:
    return not (
        part.is_body
        or not part.data
        or _MACHINERY.match(part.content_type)
        or part.filename.lower().endswith(_MACHINERY_NAMES)
        or part.content_id in quoted_images
        or part.content_id.endswith(_OUR_IMAGE)
        or _OUR_CALENDAR.search(part.data, 0, 500)
    )


def _safe_name(part: MimePart) -> str:
    name = _UNSAFE.sub("_", re.split(r"[/\\]", part.filename)[-1])
    # The end is kept, for the extension.
    name = name[-_LONGEST_NAME:].strip(". ")
    kind, _, subtype = part.content_type.partition("/")
    return name or f"{kind[:20]}.{_EXTENSIONS.get(part.content_type, subtype[:20])}"
