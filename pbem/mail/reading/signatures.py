"""Finds what a client or an employer adds to a mail: signatures, banners and legal footers."""

import re
from collections.abc import Iterator
from itertools import islice

from pbem.mail.reading.vocabulary import any_of, words_of

_SIGNATURE = re.compile(r"-- $(?<![^\n]-- )(?>\n(?! *+>).*+)*+", re.MULTILINE)
_DEVICE = (
    rf" (?:{any_of('fillers')} ){{0,3}}(?i:{any_of('devices')})\b"
    rf"(?> (?i:{any_of('devices', 'fillers', 'models')})\b){{0,6}}+\.?(?: ?<[^<>\s]{{1,200}}+>)?"
)
# Some phones glue it to the writer's last word.
_PHONE_SIGNATURE = re.compile(rf"{any_of('sent_from')}{_DEVICE} *+$", re.MULTILINE)
_SLOGAN = re.compile(rf"{any_of('slogans')} *+$", re.MULTILINE)
# From its first words to the end of its paragraph. A short heading may stand apart.
_NOTICE = re.compile(
    rf"\n[ *_\[-]{{0,20}}+(?i:{any_of('notice_openers')})\b(?:.{{0,30}}+\n *+$)?.*+"
    r"(?>\n(?! *+(?:>|$)).*+){0,30}+",
    re.MULTILINE,
)
_NOTICE_WORDS = [re.compile(word, re.IGNORECASE) for word in words_of("notice_words")]
_LEAST_NOTICE_WORDS = 3
_LONGEST_NOTICE = 4000
_MOST_ADDITIONS = 200


def added_text(text: str) -> list[tuple[int, int]]:
    """The start and end of each signature and notice, in a text whose quotes start with `>`."""
    found = [each.span() for each in islice(_SIGNATURE.finditer(text), _MOST_ADDITIONS)]
    notices = [n for n in _notices(text) if not any(s < n[1] and n[0] < e for s, e in found)]
    return sorted(found + notices)


def without_notices(rows: list[str]) -> list[str]:
    text = "\n".join(rows)
    for start, end in reversed(list(_notices(text))):
        text = text[:start] + text[end:]
    return without_slogans(text).split("\n") if rows else []


def reads_as_notice(paragraph: str) -> bool:
    """Whether a paragraph has the words of a legal footer or a banner, however it starts."""
    words = " ".join(paragraph[:_LONGEST_NOTICE].split())
    return sum(bool(word.search(words)) for word in _NOTICE_WORDS) >= _LEAST_NOTICE_WORDS


def _notices(text: str) -> Iterator[tuple[int, int]]:
    for paragraph in islice(_NOTICE.finditer("\n" + text), _MOST_ADDITIONS):
        if reads_as_notice(paragraph[0]):
            yield paragraph.start(), paragraph.end() - 1


def without_slogans(text: str) -> str:
    """The text with spaces in place of what phones and mail programs say of themselves."""
    return _SLOGAN.sub(_blank, _PHONE_SIGNATURE.sub(_blank, text))


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
