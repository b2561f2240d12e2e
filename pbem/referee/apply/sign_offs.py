"""Finds the lines of a text that may be a signature or a footer, which its writer sees first."""

import re
from dataclasses import replace
from itertools import groupby, takewhile

from pbem.mail.reading.contact_card import CONTACT, RULE, is_label, names_in, signs
from pbem.mail.reading.signatures import reads_as_notice
from pbem.orders.reading import Understood
from pbem.referee.earlier_mail import unrelayed_letters
from pbem.referee.match import Match
from pbem.referee.submission import Submission

_SENTENCE_END = re.compile(r"(?<=[.!?…]) +")
_LEAST_CARD_LINES = 3
_SHORTEST_FOOTER = 100


def with_name_apart(mail: Submission, item: Understood) -> Understood:
    """Give the last sentence of a text a line of its own, if it ends in its writer's name."""
    if not item.prose:
        return item
    *above, last = item.prose
    if not _names_of(mail).intersection(names_in(last.text)[-1:]):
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
    later = dict(list(written.items())[1:])
    for paragraph in _paragraphs(later):
        if reads_as_notice(" ".join(later[i] for i in paragraph)):
            starts.append(paragraph[0])
    for labels in _runs_of_labels(mail, item, later):
        # With nothing to say who wrote, a name or a job that the server does not know is enough.
        if anonymous and labels[-1] == max(later):
            starts.append(labels[0])
        starts += _card_starts(mail, labels, written)
    if anonymous:
        starts += [i for i, line in later.items() if _gives_him_away(mail, line)]
    return doubtful.union(range(min(starts, default=len(rows)), len(rows)))


def _paragraphs(lines: dict[int, str]) -> list[list[int]]:
    runs = groupby(enumerate(lines), lambda each: each[1] - each[0])
    return [[index for _, index in run] for _, run in runs]


def _runs_of_labels(mail: Submission, item: Understood, lines: dict[int, str]) -> list[list[int]]:
    def stands_alone(index: int) -> bool:
        continues = mail.lines[item.prose[index - 1].row].wrapped
        return not continues and is_label(lines[index])

    return [list(run) for alone, run in groupby(lines, stands_alone) if alone]


def _card_starts(mail: Submission, labels: list[int], written: dict[int, str]) -> list[int]:
    """Where these labels are a signature: more than his name, or a paragraph of his details."""
    contacts = [i for i in labels if CONTACT.search(written[i])]
    if written[max(i for i in written if i < labels[0])].endswith(":"):
        return []
    if not contacts and labels[-1] != max(written):
        return []
    names = _names_of(mail)
    starts = [i for i in labels[:-1] if written[i] == "--" or signs(written[i], names)]
    starts += [i for i in contacts if signs(written[i], names)]
    for block in _paragraphs({i: written[i] for i in labels}):
        details = [i for i in block if i in contacts]
        # A caption over a link has two lines too.
        is_long = len(block) >= _LEAST_CARD_LINES
        if block[0] - 1 not in written and block[0] not in details:
            starts += [block[0] for i in details if is_long or "://" not in written[i]]
    return [i - 1 if i - 1 in labels and RULE.fullmatch(written[i - 1]) else i for i in starts]


def _gives_him_away(mail: Submission, line: str) -> bool:
    """His seat's name does only on a line of its own, since a message may well speak of it."""
    words, seat = set(names_in(line)), set(names_in(mail.seat))
    contact = CONTACT.search(line) or RULE.fullmatch(line)
    return bool(contact or words & _names_of(mail) or (words and words <= seat))


def _names_of(mail: Submission) -> set[str]:
    if mail.letter is None:
        return set()
    person = f"{mail.letter.sender_name} {mail.letter.sender.partition('@')[0]}"
    return set(names_in(person)) - set(names_in(mail.seat))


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
        _last_lines_in(earlier.text, written)
        for earlier in unrelayed_letters(match, mail.seat)
        # One that opens the same way is another try at this text.
        if opening not in earlier.text
    ]
    ending = max(endings, key=len, default=[])
    words = " ".join(written[index] for index in ending)
    return ending if anonymous or CONTACT.search(words) or len(words) >= _SHORTEST_FOOTER else []


def _last_lines_in(earlier: str, written: dict[int, str]) -> list[int]:
    return list(takewhile(lambda index: written[index] in earlier, reversed(written)))
