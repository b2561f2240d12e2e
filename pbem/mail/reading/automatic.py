"""Tell a person's letter from a bounce or an automatic reply."""

import re

from pbem.mail.reading.headers import Headers, decode_words, message_ids
from pbem.mail.reading.letter import Letter, LetterKind
from pbem.mail.reading.mime import MimePart
from pbem.mail.reading.vocabulary import any_of

_DAEMON = re.compile(
    r"(?:^|<)\"?(?:mailer[-_]?daemon|post_?master)(?:[@>]|\"? ?(?:$|\(|<>))", re.IGNORECASE
)
_AUTOREPLY_FIELDS = {"x-autoreply", "x-autorespond", "x-autoresponder", "x-autoreply-from"}
_BULK = {"bulk", "junk", "auto_reply", "auto-reply"}
_FLAGS = re.IGNORECASE | re.MULTILINE
_AWAY = re.compile(rf"{any_of('away')} ?:|{any_of('read')} ?: \[", re.IGNORECASE)
_GESTURE_TYPES = ("text/vnd.google.email-reaction+json", "message/disposition-notification")
_CALENDAR_ANSWER = re.compile(rb"^METHOD:(?:REPLY|COUNTER|REFRESH)", _FLAGS)
_REACTED = re.compile(rf".{{1,100}} {any_of('reacted')}:?")
_UNDELIVERED = re.compile("deliver|fail|return|error|entreg", re.IGNORECASE)
_ACTION = re.compile(r"^Action: *+(failed|delayed|delivered|relayed|expanded|deliverable)", _FLAGS)
_DELAY = re.compile(
    r"\bdelay|\bwarning\b|will (?:be )?re(?:tr|attempt)|not yet been delivered"
    r"|still (?:being re)?tr[iy]",
    _FLAGS,
)
_GAVE_UP = re.compile(r"permanent|giv(?:en|ing) up|\b5\.\d\.\d|\b55\d\b", _FLAGS)
_RETURNED_ID = re.compile(r"^[> ]{0,8}Message-ID:\s{0,20}(<[^<>]{1,900}>)", _FLAGS)
_NOTICE_LENGTH = 1500


def kind_of(headers: Headers) -> LetterKind:
    """Classify a mail by its headers. The body is ignored: a player may write that he is away."""
    if headers.token("content-type") == "multipart/report":
        report = headers.parameter("content-type", "report-type").lower()
        return "autoreply" if report == "disposition-notification" else "bounce"
    if _DAEMON.search(headers.first("from")) or headers.first("x-failed-recipients"):
        return "bounce"
    subject = decode_words(headers.first("subject"))
    if (
        headers.token("auto-submitted") not in ("", "no")
        or any(headers.token(name) not in ("", "no") for name in _AUTOREPLY_FIELDS)
        or headers.token("precedence") in _BULK
        or headers.token("x-precedence") in _BULK
        or headers.token("x-apple-action") == "vacation"
        or _AWAY.match(subject)
    ):
        return "autoreply"
    paths = headers.every("return-path")
    if paths and paths[0].replace(" ", "") in ("", "<>"):
        # Vacation programs use the empty path too, but they sign with their owner's address.
        owned = headers.addresses("from") and not _UNDELIVERED.search(subject)
        return "autoreply" if owned else "bounce"
    return "letter"


def is_gesture(letter: Letter, root: MimePart) -> bool:
    """Whether a mail is a reaction, a read receipt or the answer to a calendar's invitation."""
    return bool(_REACTED.fullmatch(letter.text)) or any(
        part.content_type in _GESTURE_TYPES
        or part.headers.token("content-disposition") == "reaction"  # RFC 9078.
        or (part.content_type == "text/calendar" and _CALENDAR_ANSWER.search(part.data, 0, 2000))
        for part in root.leaves()
    )


def is_permanent(headers: Headers, subject: str, report: str) -> bool:
    """Whether a bounce says that the mail will never arrive."""
    if headers.parameter("content-type", "report-type").lower() == "feedback-report":
        return False
    if actions := {action.lower() for action in _ACTION.findall(report)}:
        return "failed" in actions
    notice = report[:_NOTICE_LENGTH]
    return not _DELAY.search(subject) and bool(_GAVE_UP.search(notice) or not _DELAY.search(notice))


def returned_id(report: str) -> list[str]:
    """The Message-ID of the mail that a bounce returns, if it shows one."""
    found = _RETURNED_ID.search(report)
    return message_ids(found[1]) if found else []
