"""Find what was typed into a quote, by comparing it with the mail that it quotes."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from pbem.mail.reading.answered import MOST_ROWS, AnsweredMail, bare, without_links, words_in
from pbem.mail.reading.introductions import introduces
from pbem.mail.reading.letter import Letter
from pbem.mail.reading.markers import OPENING
from pbem.mail.reading.signatures import without_notices

_MOST_COPIES = 5
_LONGEST_ORDER = 3


class _Row(NamedTuple):
    text: str
    words: list[str]
    prefixed: bool


_EDGE = _Row("", [], False)


def insertions(reply: Letter, original: AnsweredMail) -> list[str]:
    """The lines of a reply's quote that the original lacks. A blank stands for the others."""
    whole = next(reply.uncut(), "")
    if untouched := original.untouched_in(whole):
        # As most quotes are. Only what is around it is left to compare, with the subject.
        whole = f"{whole[: untouched.start]}\n{whole[untouched.stop :]}"
        original = replace(original, read_forms=lambda: iter([""]))
    rows = _rows(original.without_preview(whole))
    typed = (*(line.text for line in reply.lines[:MOST_ROWS]), *reply.signature, *reply.bullets)
    kept = _rows("\n".join(typed))
    forms, said, seen = original.forms, original.said, {row.text for row in kept}
    copies = min(len(OPENING.findall(whole)), _MOST_COPIES) or 1
    # An order may repeat one of the original's examples, and then its words occur once too often.
    surplus = Counter(_words(rows)) - Counter(_words(kept))
    surplus -= Counter(_source(_words(rows), forms) * copies)
    found: list[str] = []
    for above, row, below in zip([_EDGE, *rows], rows, [*rows[1:], _EDGE], strict=False):
        if (
            row.text not in seen
            and not introduces(row.text)
            # What is left of a preview that was typed into. A shorter row may be an order again.
            and not (row.words[_LONGEST_ORDER:] and "".join(row.words) in original.previewed)
            and (
                "".join(row.words) not in said
                or all(surplus[word] for word in row.words)
                or (above.text not in seen and _is_out_of_place(above, row, below, said))
            )
        ):
            found.append(row.text)
        elif found and found[-1]:
            found.append("")
    return [row.strip() for row in without_notices(found)]


def _is_out_of_place(above: _Row, row: _Row, below: _Row, said: str) -> bool:
    """Whether a row has words of the original, but next to neither of its neighbours there."""
    # A line that was picked out to be quoted has a prefix, or an attribution over it.
    if row.prefixed or above is _EDGE or introduces(above.text):
        return False
    follows = "".join(above.words + row.words) in said
    return not follows and (below is _EDGE or "".join(row.words + below.words) not in said)


def _source(quote: list[str], forms: list[list[str]]) -> list[str]:
    """The form, text or HTML, from which the quote was made. In a tie, the wordier."""
    pairs = set(pairwise(quote))
    return max(forms, key=lambda form: (len(pairs & set(pairwise(form))), len(form)), default=[])


def _rows(text: str) -> list[_Row]:
    """The lines of a text that have words, without their prefixes and list markers."""
    rows = []
    for line in without_links(text).split("\n", MOST_ROWS)[:MOST_ROWS]:
        if words := words_in(line):
            rows.append(_Row(bare(line), words, line.lstrip().startswith(">")))
    return rows


def _words(rows: list[_Row]) -> list[str]:
    return [word for row in rows for word in row.words]
