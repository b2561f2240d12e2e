"""Put a letter together from a raw mail, a file or typed text."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pbem.mail.reading.answered import AnsweredMail
from pbem.mail.reading.authentication import verdict_of
from pbem.mail.reading.automatic import is_gesture, is_permanent, kind_of, returned_id
from pbem.mail.reading.body import uncut_forms, with_body
from pbem.mail.reading.body_text import from_plain
from pbem.mail.reading.headers import Headers, decode_words, message_ids
from pbem.mail.reading.html_text import from_html
from pbem.mail.reading.html_tree import check_html
from pbem.mail.reading.insertions import insertions
from pbem.mail.reading.letter import Letter, Line
from pbem.mail.reading.limits import LimitExceeded, ReadLimits
from pbem.mail.reading.mime import parse_parts, split_mail
from pbem.mail.reading.new_text import all_lines, new_text
from pbem.resources import decode_text, read_bytes

_DEFAULT_LIMITS = ReadLimits()
_LONGEST_SUBJECT = 900
_MOST_PARENTS = 100
_REPORT_BYTES = 20_000  # Of each part of a bounce: the facts come first.


def read_letter(raw: bytes, limits: ReadLimits = _DEFAULT_LIMITS, trusted_host: str = "") -> Letter:
    """Read a whole mail, or its headers alone. No bytes make it raise."""
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    headers, start = split_mail(raw)
    letter = _from_headers(headers, trusted_host)
    try:
        root = parse_parts(raw, limits)
        letter = with_body(letter, root)
        if letter.kind == "letter" and is_gesture(letter, root):
            letter = replace(letter, kind="autoreply")
        contents = [leaf.data for leaf in root.leaves()]
    except LimitExceeded as refusal:
        letter = replace(letter, exceeded=refusal.limit)
        contents = [raw[start : start + limits.text_bytes]]
    if letter.kind == "bounce":
        letter = _with_report(letter, headers, contents)
    return replace(letter, fingerprint=_fingerprint(letter, headers, contents))


def read_headers(raw: bytes) -> Letter:
    """Who wrote a mail, to whom and in answer to what. Its body is not looked at."""
    return _from_headers(split_mail(raw)[0], "")


def read_against(reply: Letter, original: bytes) -> Letter:
    """Read a reply again, knowing the server's mail that it answers."""
    if reply.root is None or not (reply.quoted or reply.lines):
        return reply
    try:
        root = parse_parts(original, _DEFAULT_LIMITS)
    except LimitExceeded:
        return reply
    ours = _from_headers(root.headers, "")
    pictures = tuple(part.filename for part in root.leaves() if part.content_id)
    answered = AnsweredMail(
        ours.sender, ours.sender_name, ours.subject, pictures, partial(uncut_forms, root)
    )
    reply = with_body(reply, reply.root, answered)
    inserted = insertions(reply, answered) if reply.quoted else []
    return replace(reply, inserted=tuple(inserted) if any(inserted) else ())


def read_file(path: Path) -> Letter:
    """Read a saved mail, or a .txt or .html file as a body. Raises UserError if it cannot."""
    data, suffix = read_bytes(path), path.suffix.lower()
    is_html = suffix in (".html", ".htm")
    may_be_mail = not is_html and suffix != ".txt"
    if may_be_mail and _has_sender(data):
        return read_letter(data)
    # Any other file is text as an editor saved it, even if that text is a mail.
    text = decode_text(data)
    if suffix == ".eml" or (may_be_mail and _has_sender(text.encode())):
        return read_letter(text.encode())
    letter = Letter(fingerprint=hashlib.sha256(data).hexdigest())
    try:
        check_html([text] if is_html else [])
    except LimitExceeded as refusal:
        return replace(letter, exceeded=refusal.limit)
    return new_text(from_html(text) if is_html else from_plain(text)).put_in(letter)


def read_typed(text: str) -> Letter:
    """A letter with this plain body and no headers."""
    return new_text(from_plain(text)).put_in(Letter())


def _has_sender(raw: bytes) -> bool:
    return bool(split_mail(raw)[0].first("from"))


def _from_headers(headers: Headers, trusted_host: str) -> Letter:
    senders = headers.mailboxes("from")
    alone = len({address for _, address in senders}) == 1 and len(headers.every("from")) == 1
    name, sender = senders[-1] if alone else ("", "")
    references = message_ids(headers.first("references"))[::-1]
    parents = dict.fromkeys(message_ids(headers.first("in-reply-to")) + references)
    return Letter(
        kind=kind_of(headers),
        sender=sender,
        sender_name=decode_words(name),
        recipients=headers.addresses("to", "cc"),
        delivered_to=headers.addresses("delivered-to", "x-original-to"),
        subject=decode_words(headers.first("subject"))[:_LONGEST_SUBJECT],
        date=headers.date(),
        message_id=next(iter(message_ids(headers.first("message-id"))), ""),
        parents=tuple(parents)[:_MOST_PARENTS],
        verdict=verdict_of(headers, sender, trusted_host),
    )


def _with_report(letter: Letter, headers: Headers, contents: list[bytes]) -> Letter:
    report = "\n".join(decode_text(content[:_REPORT_BYTES]) for content in contents[:10])
    return replace(
        letter,
        parents=tuple(dict.fromkeys([*letter.parents, *returned_id(report)])),
        permanent=is_permanent(headers, letter.subject, report),
    )


def _fingerprint(letter: Letter, headers: Headers, contents: Iterable[bytes]) -> str:
    """A hash of what the writer's client wrote, and of nothing that a relay adds or recodes."""
    facts = [letter.sender, letter.message_id, decode_words(headers.first("date")), letter.subject]
    facts += [" ".join(letter.recipients), " ".join(letter.parents)]
    digest = hashlib.sha256("\n".join(facts).encode(errors="replace"))
    for content in contents:
        digest.update(hashlib.sha256(content.replace(b"\r\n", b"\n").rstrip()).digest())
    return digest.hexdigest()


def read_html(source: str) -> tuple[Line, ...]:
    """All the lines of an HTML document, or none if it is past the limits on a mail's HTML."""
    try:
        check_html([source])
    except LimitExceeded:
        return ()
    return all_lines(from_html(source, keep_quotes=True))
