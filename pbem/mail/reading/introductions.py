"""Recognise what clients put before a quote: attributions, banners and header blocks.

Every repetition is bounded or possessive, so that time stays linear in the text.
"""

import re
from typing import Literal, NamedTuple

from pbem.mail.reading.markers import CLOSING, LONGEST_PREVIEW, OPENING
from pbem.mail.reading.vocabulary import any_of, words_of

_WORD = r"[^\W\d_]{2,12}+"
_YEAR = r"(?:19|20)\d\d(?!\d)"
DATE = (
    rf"(?:\d\d?[/.-]\d\d?[/.-]\d\d|{_YEAR} ?[/.年-] ?\d"
    rf"|\d\d?\.? (?:de |d')?{_WORD}[.,]{{0,2}} (?:del? )?{_YEAR}|{_WORD}\.? \d\d?, )"
)
_OPENER = any_of("openers")
_WROTE = any_of("wrote")
_CLOCK = r"\d\d?:\d\d"
_DATED = rf"[ *-]{{0,12}}+(?:{_OPENER} )?(?:(?:{_WORD}|{_CLOCK})[.,]{{0,2}} ){{0,2}}?{DATE}"
# How an attribution starts, in the languages of the vocabulary.
OPENER_AND_DATE = re.compile(rf"{_OPENER} (?:(?:{_WORD}|{_CLOCK})[.,]{{0,2}} ){{0,2}}?{DATE}")
_ATTRIBUTION = re.compile(
    rf"(?:[^\n]|\n(?!{_DATED}|\n[^<]| *>(?!\)? ?(?:{_WROTE}|:)))){{8,300}}?"
    rf"(?:{_WROTE}\s?(?:[:：]|-{{2,}}+)|(?:[:：]|> {_WROTE}(?! *+\n:)) *+$"
    rf"|@[\w.-]{{1,255}}+> *+$(?=\s{{0,20}}+[>|](?!\)? ?{_WROTE})))",
    re.MULTILINE,
)
_OPENS = re.compile(rf"[ *-]*{_OPENER} ")
_EVIDENTLY_WRAPPED = re.compile(r".{50}|.*(?:[<(] *\n|\n<)")
_VERB = re.compile(_WROTE)
_ADDRESS = re.compile(r"\w@[\w-]++\.\w")
_WHOLE_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@[\w.-]{0,254}\w")
_NAME_ALONE = re.compile(r" *+(?:[^\s.,;:!?]++ ++){0,6}")
_PREFIXED = re.compile(r"\s{0,1000}+(?:\w{0,20}+>|\|)")
_UP_TO_MARKER = re.compile(rf"[\W_]{{0,200}}?{OPENING.pattern}")

_FROM = any_of("from")
_BEFORE_FROM = any_of("sent", "date", "to", "subject")
_LABEL = rf"\*?{any_of('from', 'sent', 'date', 'to', 'subject', 'other')} ?:"
# A label, and more of them after it, with room for wrapped values and blank lines between.
_BLOCK = re.compile(rf"(?:.*+\n(?:.++\n){{0,2}}?\s{{0,20}}+(?={_LABEL})){{0,9}}.*+")
_LABELS = re.compile(_LABEL)
_SUBJECT = re.compile(rf"{any_of('subject')} ?:")
_AFTER_SUBJECT = re.compile(rf".*+(?>\n *+{_LABEL}.*+)*+")
_SENT = re.compile(rf"{any_of('sent')} ?:")
_TIMESTAMP = re.compile(rf"(?<!\d){_YEAR}|\d/\d\d?/\d\d|{_CLOCK}")
_FROM_LABEL = re.compile(rf"{_FROM} ?:")
_BLOCK_START = re.compile(rf"[\s*]{{0,20}}+({_LABEL})")
_LATER_FROM = re.compile(rf"\n[ *]*+{_FROM} ?:")
_LONGEST_BLOCK = 1500
_FULL_LINE = 62
# No person writes so many lines like an introduction. What follows them is taken for old text.
_MOST_CANDIDATES = 3000

# A block is never so short that another From comes at once.
_FROM_VALUE = rf" ?:(?=(?:(?!{_FROM} ?:)[\s\S]){{30}})"
# Every branch starts with a literal, so that the search skips most characters unexamined. An
# empty group at the end names the branch; those that begin a header block have none.
_CANDIDATE = re.compile(
    "|".join(
        [
            r"\n *+>.*+(?>\n *+>.*+)*+(?P<prefixed>)",
            rf"\n(?=.....)(?:(?={_DATED})(?P<dated>)| *+{any_of('forwards')}(?P<forward>)"
            rf"|(?={_BEFORE_FROM} ?:(?:.*+\n){{1,3}}?{_FROM}{_FROM_VALUE}))",
            *(label + _FROM_VALUE for label in words_of("from")),
            rf"--(?<!---)-*+ ?(?=\w)(?i:{any_of('banners')}) ?-{{2,}}+\*?(?P<banner>)",
            rf" {_WROTE}(?: ?:| am .{{0,60}}+(?:\n.{{0,40}}+)??(?<=:))(?P<verb>)",
            rf" {_WROTE} -{{3,}}+(?P<dashed>)",
            rf"{OPENING.pattern}(?P<opening>)",
            rf"{CLOSING.pattern}(?P<closing>)",
        ]
    )
)


class Landmark(NamedTuple):
    kind: Literal["attribution", "headers", "banner", "opening", "closing", "excess"]
    start: int
    end: int


class Landmarks:
    """The introductions and markers outside `>` lines, in a text that starts with a line break."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._allowance = _MOST_CANDIDATES
        self._last: tuple[int, Landmark | None] = (-1, None)

    def after(self, position: int) -> Landmark | None:
        if position != self._last[0]:
            self._last = position, self._find(position)
        return self._last[1]

    def _find(self, position: int) -> Landmark | None:
        text = self._text
        examined = 0  # Where the last header block that turned out to be prose ended.
        for found in _CANDIDATE.finditer(text, position):
            if (kind := found.lastgroup) == "prefixed":
                continue
            start, end = found.span()
            self._allowance -= 1
            if self._allowance < 0:
                return Landmark(
                    "excess", text.rfind("\n", position, start + 1) + 1 or start, len(text)
                )
            landmark = None
            match kind:
                case "dated":
                    landmark = _dated_attribution(text, end)
                case "verb":
                    landmark = _undated_attribution(text, start, end)
                case "dashed":
                    landmark = _dashed_attribution(text, start, end)
                case "banner" | "forward":
                    landmark = _banner(text, start, end)
                case None if start >= examined:
                    landmark, examined = _header_block(text, start + (text[start] == "\n"))
                case "opening":
                    landmark = Landmark("opening", start, end)
                case "closing":
                    landmark = Landmark("closing", start, end)
            if landmark:
                return landmark._replace(end=max(end, landmark.end))
        return None


def _quote_follows(text: str, position: int) -> bool:
    return bool(_PREFIXED.match(text, position) or _UP_TO_MARKER.match(text, position))


def _dated_attribution(text: str, start: int) -> Landmark | None:
    found = _ATTRIBUTION.match(text, start)
    if not found:
        return None
    words = found[0]
    if "\n" in words and not (_OPENS.match(words) or _EVIDENTLY_WRAPPED.match(words)):
        return None
    has_verb = bool(_VERB.search(words))
    if _ADDRESS.search(words):
        # Without a verb it must end as clients end it, and not as "write to x@y about this:".
        certain = has_verb or words.rstrip(" :").endswith((">", ")"))
    else:
        certain = has_verb and _quote_follows(text, found.end())
    return Landmark("attribution", start, found.end()) if certain else None


def _undated_attribution(text: str, verb: int, end: int) -> Landmark | None:
    start = text.rfind("\n", max(verb - 200, 0), verb + 1) + 1
    if not start:
        return None
    closed = text[verb - 1] in ">)" or _TIMESTAMP.search(text, start, verb)
    addressed = closed and _ADDRESS.search(text, start, verb)
    if addressed or (_quote_follows(text, end) and _NAME_ALONE.fullmatch(text, start, verb + 1)):
        return Landmark("attribution", start, end)
    return None


def _dashed_attribution(text: str, verb: int, end: int) -> Landmark | None:
    start = text.rfind("\n", max(verb - 200, 0), verb + 1) + 1
    ruled = start and text.startswith("---", start)
    return Landmark("attribution", start, end) if ruled else None


def _banner(text: str, start: int, end: int) -> Landmark:
    label = _BLOCK_START.match(text, end)
    block = _block_end(text, label.start(1)) if label else end
    complete = _SUBJECT.search(text, end, block)
    return Landmark("headers" if complete else "banner", start, block)


def _header_block(text: str, start: int) -> tuple[Landmark | None, int]:
    """The block at a label, unless it reads as a letter in a story, and where it ends."""
    end = _block_end(text, start)
    block = text[start:end]
    if len(set(_LABELS.findall(block))) < 3 or not _FROM_LABEL.search(block):
        return None, end
    # A letter in a story may have any one of these. A client's has two, or our marker under it.
    signs = [sign.search(block) for sign in (_ADDRESS, _TIMESTAMP, _SENT)]
    if sum(map(bool, [*signs, _UP_TO_MARKER.match(text, end)])) < 2:
        return None, end
    return Landmark("headers" if _SUBJECT.search(block) else "banner", start, end), end


def _block_end(text: str, start: int) -> int:
    block = _BLOCK.match(text, start, start + _LONGEST_BLOCK)
    end = block.end() if block else start
    # A block has one From: a client's block may come right under a story's.
    first = _FROM_LABEL.search(text, start, end)
    second = first and _LATER_FROM.search(text, first.end(), end)
    limit = second.start() if second else start + _LONGEST_BLOCK
    end = min(end, limit)
    if subject := _SUBJECT.search(text, start, end):
        tail = _AFTER_SUBJECT.match(text, subject.end(), limit)
        end = tail.end() if tail else end
        last_line = end - text.rfind("\n", max(end - 200, 0), end) - 1
        if _FULL_LINE <= last_line <= 80:  # The subject may go on in the next line.
            end = max(end, text.find("\n", end + 1, limit))
    marker = OPENING.search(text, start, end + 100 + LONGEST_PREVIEW)
    return min(end, marker.start()) if marker else end


def holds_another(text: str, mark: Landmark) -> bool:
    """Whether a header block written on one line runs on into an older introduction."""
    words = text[mark.start : mark.end]
    nested = len(_FROM_LABEL.findall(words)) > 1 or _VERB.search(words)
    return mark.kind != "attribution" and bool(nested)


def author(text: str, mark: Landmark) -> str:
    """The address to which an introduction credits its quote."""
    start, end = mark.start, mark.end
    if mark.kind != "attribution":
        label = _FROM_LABEL.search(text, start, end)
        if not label:
            return ""
        following = _LABELS.search(text, label.end(), end)
        start, end = label.end(), following.start() if following else end
    found = _WHOLE_ADDRESS.search(text, start, end)
    return found[0].lower() if found else ""


def introduces(row: str) -> bool:
    """Whether a line of a quote ends an attribution or a heading, or is in a header block."""
    return row.endswith(":") or bool(_LABELS.match(row))


def attribution_verb(text: str, start: int, end: int) -> str:
    """The verb of an attribution, if this stretch of quoted lines or HTML seems to hold one."""
    verb = _VERB.search(text, start, end)
    return verb[0] if verb else ""
