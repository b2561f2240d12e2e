"""HTML to a page: its lines, emphasis and images, with marked-up quotes reduced to `>`.

It scans tags and builds no tree. HTML5 tree builders take quadratic time on nested blocks
(lexbor needs a second for 100 kB of `<div>`), and a scan can jump over a quote unread.
"""

import html
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from html.entities import html5
from itertools import accumulate, pairwise
from urllib.parse import unquote

from pbem.mail.reading.characters import clean
from pbem.mail.reading.introductions import attribution_verb
from pbem.mail.reading.markers import CLOSING, CLOSING_LINE, OPENING, OPENING_LINE
from pbem.mail.reading.page import BOLD, ITALIC, UNDERLINE, Page
from pbem.mail.reading.tags import PRE, RAW_TEXT, Tag, parse_tag

_EMPHASIS = BOLD | ITALIC | UNDERLINE
_STYLE_BYTES = [bytes([bits]) for bits in range(_EMPHASIS + 1)]

# Gmail and Yahoo leave <name@host> unescaped in attributions: that is text, not a tag.
_TOKEN = re.compile(
    r"""([^<]*+(?><(?:(?![a-zA-Z/!?])|[\w.+-]{1,64}+@[\w.-]{1,255}+>)[^<]*+)*+)"""
    r"""(?:<!--(?:-?>|.*?(?:-->|\Z))"""
    r"""|<(/?[a-zA-Z][^\s/>]*+[^>=]*+(?>=\s*+(?:"[^"]*+"|'[^']*+')?[^>=]*+)*+)>?|<[^>]*+>?|\Z)""",
    re.DOTALL,
)
_CONTENT_ID = re.compile(r"cid:([^\s\"'<>)\]]{1,900})")
_LONG_NUMBER = re.compile(r"&#\d{10,}")  # html.unescape raises on thousands of digits.
_WHITE_SPACE = re.compile(r"[\t\r\n\f][ \t\r\n\f]*+| [ \t\r\n\f]++")
# The two usual containers of a quote have patterns of their own, for speed.
_ANY_TAG = {
    name: re.compile(rf"<(/?)({name or '[a-z][a-z0-9:-]*+'})(?=[\s/>])[^<>]*+>?", re.IGNORECASE)
    for name in ("blockquote", "div", "")
}
_BLOCKQUOTE = re.compile("<blockquote", re.IGNORECASE)
_NOT_TEXT = re.compile(r"<(?:style|title)\b[^<]*+|<[^<>]*+>|&#?\w{1,8};|\W", re.IGNORECASE)
_UNREAD = "..."
_NOTHING = Tag("", 0, role="void")
# With more than a person would make, the text is kept and its emphasis is not.
_MOST_STYLE_CHANGES = 20_000
# A few names are known without their semicolon.
_BARE_NAMES = "|".join(name for name in html5 if not name.endswith(";"))
_ENTITY = re.compile(rf"(&(?:#\d++;?|#[xX][0-9a-fA-F]++;?|\w\w++;|(?=\w\w)(?:{_BARE_NAMES})))")


def html_page(source: str, whole: bool = False) -> Page:
    """With `whole`, quotes are read like any other text."""
    return _Scanner(_LONG_NUMBER.sub("", source), whole).scan()


def content_ids(source: str) -> set[str]:
    """Every image that HTML shows, quoted or not, or that Outlook names in plain text."""
    return {unquote(name) for name in _CONTENT_ID.findall(source)}


@lru_cache(maxsize=4096)
def _entity(source: str) -> str:
    return html.unescape(source) if source[1] == "#" else html5.get(source[1:], source)


def _unescape(source: str) -> str:
    if "&" not in source:
        return source
    pieces = _ENTITY.split(source)
    pieces[1::2] = map(_entity, pieces[1::2])
    return "".join(pieces)


def _flowing_text(source: str) -> str:
    if source.isascii() and source.isprintable() and "&" not in source and "  " not in source:
        return source
    return clean(_WHITE_SPACE.sub(" ", _unescape(source)))


def _first_text(source: str) -> str:
    """At the start of a line, or after a space."""
    return _flowing_text(source).lstrip(" ")


def _preformatted_text(source: str) -> str:
    return clean(_unescape(source))


def _inside_of_our_mail(source: str) -> tuple[int, int]:
    """What lies between our markers. It would all be cut, so it need not be read."""
    opening = OPENING.search(source)
    if opening and source.rfind("<", 0, opening.start()) < source.rfind(">", 0, opening.start()):
        closing = CLOSING.search(source, opening.end())
        if closing and not CLOSING.search(source, closing.end()):
            return opening.end(), closing.start()
    return len(source), len(source)


class _Scanner:
    def __init__(self, source: str, whole: bool) -> None:
        self.source, self.whole = source, whole
        self.jumped = {"unseen"} if whole else {"unseen", "quote"}
        # Where Gmail has a blockquote, answers are typed around it inside its `gmail_quote`.
        if not whole and not _BLOCKQUOTE.search(source):
            self.jumped.add("gmail_quote")
        self.position = 0
        self.tags: dict[str | None, Tag] = {None: _NOTHING}
        self.pieces: list[str] = []
        # These two count in pieces, which become offsets at the end.
        self.style_changes = [(0, 0)]
        self.images: list[tuple[int, str]] = []

    def scan(self) -> Page:
        size = len(self.source)
        pause, resume = (size, size) if self.whole else _inside_of_our_mail(self.source)
        self._write(self._tokens(pause))
        if self.position == pause < resume:
            self.pieces.append(f"\n{_UNREAD}\n")
            self.position = resume
        self._write(self._tokens(size))
        self.pieces.append("\n")
        return self._page()

    def _tokens(self, end: int) -> Iterator[tuple[str, Tag]]:
        """Each text and the tag after it. An element that is jumped over may go past the end."""
        tags, jumped = self.tags, self.jumped
        while self.position < end:
            tokens, self.position = _TOKEN.finditer(self.source, self.position, end), end
            for token in tokens:
                text, source = token.groups()
                if (tag := tags.get(source)) is None:
                    tag = tags[source] = parse_tag(source)
                if tag.role in jumped:
                    yield text, self._jump(tag, token.end())
                    break
                yield text, tag

    def _write(self, tokens: Iterator[tuple[str, Tag]]) -> None:
        """A megabyte holds 300,000 tags, so the state is local and the usual ones make no calls."""
        pieces, changes = self.pieces, self.style_changes
        pre, first, flowing = cache(_preformatted_text), cache(_first_text), cache(_flowing_text)
        opened: list[Tag] = []
        styles_outside: list[int] = []  # For each open tag, the style to go back to.
        counts: dict[str, int] = {}
        style, written_style = 0, changes[-1][1]
        breaks, after_space = 2, True  # How the text ends.
        for source, tag in tokens:
            if source:
                text = pre(source) if style & PRE else (first if after_space else flowing)(source)
                if text:
                    if style != written_style:
                        changes.append((len(pieces), style))
                        written_style = style
                    pieces.append(text)
                    last = text[-1]
                    breaks = 1 if last == "\n" else 0
                    after_space = last in " \n"
            role, needed = tag.role, tag.breaks
            if role == "end":
                # It closes the innermost such element, and any left open inside it.
                while counts.get(tag.name):
                    closed, style = opened.pop(), styles_outside.pop()
                    counts[closed.name] -= 1
                    if closed.name == tag.name:
                        needed = closed.breaks or needed
                        break
            elif role == "break":
                needed = 2 if breaks else 1
            elif role != "void" and not (needed == 2 and opened and opened[-1] is tag):
                # Paragraphs do not nest: one that follows its like takes its place.
                opened.append(tag)
                styles_outside.append(style)
                counts[tag.name] = counts.get(tag.name, 0) + 1
                style = style & ~tag.clears | tag.sets
            elif tag.image:
                self.images.append((len(self.pieces), tag.image))
            if needed > breaks:
                pieces.append("\n" if needed - breaks == 1 else "\n\n")
                breaks, after_space = needed, True
            if tag.text and (needed or not after_space):
                pieces.append(tag.text)
                breaks, after_space = int(needed > 0), True

    def _jump(self, tag: Tag, start: int) -> Tag:
        """Go past an element, and give what stands for it."""
        self.position = _element_end(self.source, tag.name, start)
        if tag.role == "unseen":
            return Tag("", tag.breaks, role="void") if tag.breaks else _NOTHING
        return Tag("", 1, role="void", text=self._quote(tag, start, self.position))

    def _quote(self, tag: Tag, start: int, end: int) -> str:
        """A quote's stand-in: whether it begins with another mail or ours, and is ours alone."""
        ours = OPENING.search(self.source, start, end)
        verb = attribution_verb(self.source, start, ours.start() if ours else end)
        if not ours:
            return f"> {verb or _UNREAD}\n"
        # A client breaks its blockquote where someone types. Other containers just take it in.
        alone = tag.name == "blockquote" and not _has_text(self.source[start : ours.start()])
        closed = alone and CLOSING.search(self.source, ours.end(), end)
        whole = closed and not _has_text(self.source[closed.end() : end])
        return f"> {verb} {OPENING_LINE} {CLOSING_LINE if whole else ''}\n"

    def _page(self) -> Page:
        text = "".join(self.pieces)
        changes = self.style_changes if len(self.style_changes) <= _MOST_STYLE_CHANGES else []
        if len(changes) <= 1 and not self.images:
            return Page(text, marked_up=True)
        offsets = list(accumulate(map(len, self.pieces), initial=0))
        styles = b"".join(
            _STYLE_BYTES[style & _EMPHASIS] * (offsets[end] - offsets[start])
            for (start, style), (end, _) in pairwise([*changes, (len(self.pieces), 0)])
        )
        images = tuple((offsets[at], name) for at, name in self.images)
        return Page(text, styles, images, marked_up=True)


def _has_text(source: str) -> bool:
    return bool(_NOT_TEXT.sub("", source).strip())


def _element_end(source: str, name: str, start: int) -> int:
    """Just past the end tag that matches, or the end of the source."""
    depth = 1
    for tag in _ANY_TAG.get(name, _ANY_TAG[""]).finditer(source, start):
        if tag[2].lower() == name:
            depth += -1 if tag[1] else name not in RAW_TEXT
            if not depth:
                return tag.end()
    return len(source)
