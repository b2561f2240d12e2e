"""Finds the lines of a text that may be a signature or a footer, which its writer sees first."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from pbem.mail.reading import read_letter
from pbem.mail.reading.contact_card import CONTACT, RULE
from pbem.orders.commands import Prose
from pbem.orders.reading import Understood
from pbem.orders.words import fold
from pbem.referee.match import Match
from pbem.referee.stored.relayed_text import RelayedText
from pbem.referee.submission import Submission
from pbem.store import inbox, matches

_NAME = re.compile(r"[^\W\d_]{3,}")
_LINK = re.compile(r"https?://")
_SENTENCE_END = re.compile(r"(?<=[.!?…]) +")
# What a signature's lines look like: a capital, few words, and no sentence.
_LABEL = re.compile(r"[^a-zñ¿¡].{0,58}[^.!?…]|\w+(?: \w+)?\.")
_EARLIER_MAILS = 4
_LARGEST_EARLIER_MAIL = 500_000
_SHORTEST_FOOTER = 100


def with_name_apart(mail: Submission, item: Understood) -> Understood:
    """Give the last sentence of a text a line of its own, if it ends in its writer's name."""
    if not item.prose:
        return item
    *above, last = item.prose
    if not _names_of(mail).intersection(_NAME.findall(fold(last.text))[-1:]):
        return item
    gaps = list(_SENTENCE_END.finditer(last.text)) or list(re.finditer("(?<=,) ", last.text))
    if not gaps:
        return item
    halves = last.text[: gaps[-1].start()], last.text[gaps[-1].end() :]
    return replace(item, prose=(*above, *(last._replace(text=half) for half in halves)))


def doubtful_lines(
    match: Match, mail: Submission, item: Understood, *, anonymous: bool
) -> set[int]:
    """The indexes of those lines in the item's prose."""
    rows = [line.row for line in item.prose]
    # A text that he began under the quote is all his.
    began_apart = any(mail.lines[row].apart for row in (*item.rows, *rows)[:1])
    doubtful = {i for i, row in enumerate(rows) if mail.lines[row].apart and not began_apart}
    written = {i: line.text.strip() for i, line in enumerate(item.prose) if line.text.strip()}
    starts = _usual_ending(match, mail, written, anonymous=anonymous)
    if anonymous:
        later = list(written)[1:]
        starts += [i for i in later if _gives_him_away(mail, written[i])]
        starts += takewhile(lambda i: _is_label(mail, item.prose, i), reversed(later))
    return doubtful.union(range(min(starts, default=len(rows)), len(rows)))


def _gives_him_away(mail: Submission, line: str) -> bool:
    """His seat's name does only on a line of its own, since a message may well speak of it."""
    words, seat = (set(_NAME.findall(fold(each))) for each in (line, mail.seat))
    contact = CONTACT.search(line) or _LINK.search(line) or RULE.fullmatch(line)
    return bool(contact or words & _names_of(mail) or (words and words <= seat))


def _names_of(mail: Submission) -> set[str]:
    if mail.letter is None:
        return set()
    person = f"{mail.letter.sender_name} {mail.letter.sender.partition('@')[0]}"
    return set(_NAME.findall(fold(person))) - set(_NAME.findall(fold(mail.seat)))


def _is_label(mail: Submission, prose: Prose, index: int) -> bool:
    continues = mail.lines[prose[index - 1].row].wrapped
    return not continues and bool(_LABEL.fullmatch(prose[index].text.strip()))


def _usual_ending(
    match: Match, mail: Submission, written: dict[int, str], *, anonymous: bool
) -> list[int]:
    """The last lines that a mail of his to the referee had too, as a footer in any language does.

    Under his name, a motto that he repeats gives nothing away.
    """
    if len(written) < 2:
        return []
    opening = written[min(written)]
    endings = [
        _last_lines_in(earlier, written)
        for earlier in _earlier_texts(match, mail)
        # One that opens the same way is another try at this text.
        if opening not in earlier
    ]
    ending = max(endings, key=len, default=[])
    words = " ".join(written[index] for index in ending)
    return ending if anonymous or CONTACT.search(words) or len(words) >= _SHORTEST_FOOTER else []


def _last_lines_in(earlier: str, written: dict[int, str]) -> list[int]:
    return list(takewhile(lambda index: written[index] in earlier, reversed(written)))


def _earlier_texts(match: Match, mail: Submission) -> Iterator[str]:
    """The new text of his last mails, but for those that were passed on."""
    rows = inbox.latest_of_seat(
        match.session, match.name, mail.seat, _EARLIER_MAILS, _LARGEST_EARLIER_MAIL
    )
    relayed = matches.relayed_texts(match.session, match.name)
    passed_on = {RelayedText.model_validate_json(row.tale).at for row in relayed}
    for row in rows:
        if row.arrived not in passed_on:
            yield read_letter(row.raw, match.server.limits.reading).text
