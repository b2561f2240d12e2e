"""HTML to a page: its lines, emphasis and images, with marked-up quotes reduced to `>`.

It scans tags and builds no tree. HTML5 tree builders take quadratic time on nested blocks
(lexbor needs a second for 100 kB of `<div>`), and a scan can jump over a quote unread.
"""

import html
import re
from collections import defaultdict
from functools import cache
from itertools import accumulate, pairwise
from urllib.parse import unquote

from pbem.mail.reading.characters import clean
from pbem.mail.reading.introductions import attribution_verb
from pbem.mail.reading.markers import CLOSING, OPENING, OPENING_LINE
from pbem.mail.reading.page import BOLD, ITALIC, UNDERLINE, Page
from pbem.mail.reading.tags import PRE, RAW_TEXT, Tag, parse_tag

_EMPHASIS = BOLD | ITALIC | UNDERLINE
_STYLE_BYTES = [bytes([bits]) for bits in range(_EMPHASIS + 1)]

# Gmail and Yahoo leave <name@host> unescaped in attributions: that is text, not a tag.
_TOKEN = re.compile(
    r"""((?>[^<]++|<(?![a-zA-Z/!?])|<[\w.+-]{1,64}+@[\w.-]{1,255}+>)*+)"""
    r"""(?:<!--(?:-?>|.*?(?:-->|\Z))"""
    r"""|<(/?[a-zA-Z][^\s/>]*+(?>[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+)>?|<[^>]*+>?|\Z)""",
    re.DOTALL,
)
_CONTENT_ID = re.compile(r"cid:([^\s\"'<>)\]]{1,900})")
_LONG_NUMBER = re.compile(r"&#\d{10,}")  # html.unescape raises on thousands of digits.
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
# The two usual containers of a quote have patterns of their own, for speed.
_ANY_TAG = {
    name: re.compile(rf"<(/?)({name or '[a-z][a-z0-9:-]*+'})(?=[\s/>])[^<>]*+>?", re.IGNORECASE)
    for name in ("blockquote", "div", "")
}
_BLOCKQUOTE = re.compile("<blockquote", re.IGNORECASE)
_OUTLOOK_BANNER = "-----Original Message-----"


def html_page(source: str) -> Page:
    return _Scanner(_LONG_NUMBER.sub("", source)).scan()


def content_ids(source: str) -> set[str]:
    """Every image that HTML shows, quoted or not, or that Outlook names in plain text."""
    return {unquote(name) for name in _CONTENT_ID.findall(source)}


def _flowing_text(source: str) -> str:
    return clean(_WHITE_SPACE.sub(" ", html.unescape(source)))


def _inside_of_our_mail(source: str) -> tuple[int, int]:
    """What lies between our markers. It would all be cut, so it need not be read."""
    opening = OPENING.search(source)
    if opening and source.rfind("<", 0, opening.start()) < source.rfind(">", 0, opening.start()):
        closing = CLOSING.search(source, opening.end())
        if closing and not CLOSING.search(source, closing.end()):
            return opening.end(), closing.start()
    return len(source), len(source)


class _Scanner:
    def __init__(self, source: str) -> None:
        self.source = source
        # Where Gmail has a blockquote, answers are typed around it inside its `gmail_quote`.
        self.jumped = {"unseen", "quote"} | (
            set() if _BLOCKQUOTE.search(source) else {"gmail_quote"}
        )
        self.tag, self.flowing_text = cache(parse_tag), cache(_flowing_text)
        self.pieces: list[str] = []
        # These two count in pieces, which become offsets at the end.
        self.style_changes = [(0, 0)]
        self.images: list[tuple[int, str]] = []
        self.style = self.written_style = 0
        self.open: list[Tag] = []
        self.styles_outside: list[int] = []  # For each open tag, the style to go back to.
        self.open_counts: defaultdict[str, int] = defaultdict(int)
        self.breaks = 2  # How many line breaks the text ends in.
        self.after_space = True

    def scan(self) -> Page:
        pause, resume = _inside_of_our_mail(self.source)
        position = 0
        while position < pause:
            position = self._scan(position, pause)
        if position == pause < resume:
            self._line("...")
            self.open, self.styles_outside, self.style, position = [], [], 0, resume
            self.open_counts.clear()
        while position < len(self.source):
            position = self._scan(position, len(self.source))
        self.pieces.append("\n")
        return self._page()

    def _scan(self, start: int, end: int) -> int:
        """Read up to the end, or to an element that is jumped over, and say where to go on."""
        for token in _TOKEN.finditer(self.source, start, end):
            text, source = token.groups()
            if text:
                self._text(text)
            if not source:
                continue
            tag = self.tag(source)
            if tag.breaks > self.breaks:
                self._break(tag.breaks)
            if tag.closes:
                self._close(tag.name)
            elif tag.role == "void":
                self._void(tag)
            elif tag.role in self.jumped:
                return self._jump(tag, token.end())
            else:
                self._open(tag)
        return end

    def _page(self) -> Page:
        text = "".join(self.pieces)
        if len(self.style_changes) == 1 and not self.images:
            return Page(text)
        offsets = list(accumulate(map(len, self.pieces), initial=0))
        styles = b"".join(
            _STYLE_BYTES[style & _EMPHASIS] * (offsets[end] - offsets[start])
            for (start, style), (end, _) in pairwise([*self.style_changes, (len(self.pieces), 0)])
        )
        return Page(text, styles, tuple((offsets[at], name) for at, name in self.images))

    def _text(self, source: str) -> None:
        if self.style & PRE:
            text = clean(html.unescape(source))
        else:
            text = self.flowing_text(source)
            if self.after_space:
                text = text.lstrip(" ")
        if not text:
            return
        if self.style != self.written_style:
            self.style_changes.append((len(self.pieces), self.style))
            self.written_style = self.style
        self.pieces.append(text)
        last = text[-1]
        self.breaks = 1 if last == "\n" else 0
        self.after_space = last in " \n"

    def _break(self, count: int) -> None:
        if count > self.breaks:
            self.pieces.append("\n" * (count - self.breaks))
            self.breaks, self.after_space = count, True

    def _line(self, text: str) -> None:
        self._break(1)
        self.pieces.append(text + "\n")
        self.breaks = 1

    def _void(self, tag: Tag) -> None:
        if tag.name == "br":
            self._break(2 if self.breaks else 1)
        elif tag.name == "hr":
            self._line("---")
        elif tag.image:
            self.images.append((len(self.pieces), tag.image))

    def _open(self, tag: Tag) -> None:
        if tag.role == "outlook_header":
            self._line(_OUTLOOK_BANNER)
        elif tag.role == "cell":
            self._text(" ")
        self.open.append(tag)
        self.styles_outside.append(self.style)
        self.open_counts[tag.name] += 1
        self.style = self.style & ~tag.clears | tag.sets

    def _close(self, name: str) -> None:
        """Close the innermost such element, and any left open inside it."""
        while self.open_counts.get(name):
            tag, self.style = self.open.pop(), self.styles_outside.pop()
            self.open_counts[tag.name] -= 1
            if tag.name == name:
                self._break(tag.breaks)
                return

    def _jump(self, tag: Tag, start: int) -> int:
        end = _element_end(self.source, tag.name, start)
        if tag.role != "unseen":
            # Of a quote, later steps ask only whether it begins with our mail or with another.
            ours = OPENING.search(self.source, start, end)
            verb = attribution_verb(self.source, start, ours.start() if ours else end)
            self._line(f"> {verb} {OPENING_LINE if ours else ''}")
        return end


def _element_end(source: str, name: str, start: int) -> int:
    """Just past the end tag that matches, or the end of the source."""
    depth = 1
    for tag in _ANY_TAG.get(name, _ANY_TAG[""]).finditer(source, start):
        if tag[2].lower() == name:
            depth += -1 if tag[1] else name not in RAW_TEXT
            if not depth:
                return tag.end()
    return len(source)
