"""HTML to a page: its lines, emphasis and images, with marked-up quotes reduced to `>`.

It scans tags and builds no tree. HTML5 tree builders take quadratic time on nested blocks
(lexbor needs a second for 100 kB of `<div>`), and a scan can jump over a quote unread.
"""

import html
import re
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

from pbem.mail.reading.characters import clean
from pbem.mail.reading.introductions import holds_attribution
from pbem.mail.reading.markers import OPENING, OPENING_LINE
from pbem.mail.reading.page import BOLD, ITALIC, UNDERLINE, Page

_PRE = 8
_EMPHASIS = BOLD | ITALIC | UNDERLINE
_STYLE_BYTES = [bytes([bits]) for bits in range(_EMPHASIS + 1)]

# Gmail and Yahoo leave <name@host> unescaped in attributions: that is text, not a tag.
_TOKEN = re.compile(
    r"""((?:[^<]++|<(?![a-zA-Z/!?])|<[\w.+-]{1,64}+@[\w.-]{1,255}+>)*+)"""
    r"""(?:<!--(?:-?>|.*?(?:-->|\Z))"""
    r"""|<(/?[a-zA-Z][^\s/>]*+(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+)>?|<[^>]*+>?|\Z)""",
    re.DOTALL,
)
_NAME = re.compile(r"/?([^\s/]*)")
_ATTRIBUTE = re.compile(
    r"""\s(class|id|style|src|type)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+))""", re.IGNORECASE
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


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | _names(
    "address article aside blockquote body caption center dd details div dl dt fieldset "
    "figcaption figure footer form header hr li main nav ol p pre section summary table tr ul"
)
_VOID = _names("area base br col embed hr img input link meta source track wbr")
_RAW_TEXT = _names("script style title")
_UNSEEN = _RAW_TEXT | _names("del s strike template xml")
_TAG_STYLES = dict.fromkeys(_HEADINGS | {"b", "strong"}, BOLD)
_TAG_STYLES |= {"i": ITALIC, "em": ITALIC, "u": UNDERLINE, "pre": _PRE}
_CSS_STYLES = (
    (BOLD, re.compile(r"font-weight:(?:(bold|[6-9]00)|\w)")),
    (ITALIC, re.compile(r"font-style:(?:(italic|oblique)|\w)")),
    (UNDERLINE, re.compile(r"text-decoration(?:-line)?:(underline)")),
    (_PRE, re.compile(r"(?<!-)white-space:(?:(pre|break-spaces)|\w)")),
)
_HIDDEN = re.compile(r"display:none|line-through")
_TIGHT = re.compile(r"margin(?:-bottom)?:0(?![.\d])")
_QUOTE_CLASS = re.compile(r"(?:yahoo_quoted|protonmail_quote|zmail_extra)(?!\S)")
_QUOTE_IDS = _names("olk_src_body_section")
_OUTLOOK_BANNER = "-----Original Message-----"


@dataclass(frozen=True, slots=True)
class _Tag:
    name: str
    closes: bool
    breaks: int
    """The line breaks that it needs around it: 1 for a block, 2 for a paragraph."""
    sets: int = 0
    clears: int = 0
    role: str = ""
    """One of quote, gmail_quote, unseen, outlook_header and void, or empty for the rest."""
    image: str = ""


def html_page(source: str) -> Page:
    return _Scanner(_LONG_NUMBER.sub("", source)).scan()


def content_ids(source: str) -> set[str]:
    """Every image that HTML shows, quoted or not, or that Outlook names in plain text."""
    return {unquote(name) for name in _CONTENT_ID.findall(source)}


def _parse_tag(source: str) -> _Tag:
    name = _NAME.findall(source[:40])[0].lower()
    breaks = 2 if name == "p" or name in _HEADINGS else int(name in _BLOCKS)
    if source[0] == "/":
        return _Tag(name, True, min(breaks, 1))
    found = {key.lower(): "".join(value) for key, *value in _ATTRIBUTE.findall(source)}
    css = found.get("style", "").lower().replace(" ", "")
    classes = found.get("class", "").lower()
    if breaks == 2 and ("mso" in classes or _TIGHT.search(css)):
        breaks = 1  # Outlook makes a paragraph of every line.
    sets, clears = _TAG_STYLES.get(name, 0), 0
    for bit, pattern in _CSS_STYLES if css else ():
        if declared := pattern.search(css):
            sets, clears = (sets | bit, clears) if declared[1] else (sets & ~bit, clears | bit)
    role = _role(name, classes, found.get("id", "").lower(), css, found.get("type", ""))
    image = _CONTENT_ID.match(found.get("src", "")) if name == "img" else None
    return _Tag(name, False, breaks, sets, clears, role, unquote(image[1]) if image else "")


def _role(name: str, classes: str, identifier: str, css: str, kind: str) -> str:
    if name in _VOID:
        return "void"
    if name == "blockquote":
        # Gmail's indent button makes a blockquote with a margin and no border.
        is_indent = "40px;border:none" in css and not classes and not kind
        return "" if is_indent else "quote"
    if _QUOTE_CLASS.search(classes) or identifier in _QUOTE_IDS:
        return "quote"
    if "gmail_quote" in classes:
        return "gmail_quote"
    if identifier.endswith("divrplyfwdmsg"):
        return "outlook_header"
    return "unseen" if name in _UNSEEN or _HIDDEN.search(css) else ""


def _flowing_text(source: str) -> str:
    return clean(_WHITE_SPACE.sub(" ", html.unescape(source)))


class _Scanner:
    def __init__(self, source: str) -> None:
        self.source = source
        # Where Gmail has a blockquote, answers are typed around it inside its `gmail_quote`.
        self.quote_roles = ("quote",) if _BLOCKQUOTE.search(source) else ("quote", "gmail_quote")
        self.tag, self.flowing_text = cache(_parse_tag), cache(_flowing_text)
        self.pieces: list[str] = []
        self.styles = bytearray()
        self.images: list[tuple[int, str]] = []
        self.style = 0
        self.open: list[tuple[_Tag, int]] = []  # With the style to go back to.
        self.open_counts: dict[str, int] = {}
        self.breaks = 2  # How many line breaks the text ends in.
        self.after_space = True

    def scan(self) -> Page:
        position: int | None = 0
        while position is not None:
            position = self._scan_from(position)
        self._write("\n")
        styles = bytes(self.styles) if any(self.styles) else b""
        return Page("".join(self.pieces), styles, tuple(self.images))

    def _scan_from(self, position: int) -> int | None:
        """Read up to an element that is jumped over, and say where to go on."""
        for token in _TOKEN.finditer(self.source, position):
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
            elif tag.role == "unseen" or tag.role in self.quote_roles:
                return self._jump(tag, token.end())
            else:
                self._open(tag)
        return None

    def _write(self, text: str, style: int = 0) -> None:
        self.pieces.append(text)
        self.styles += _STYLE_BYTES[style] * len(text)

    def _text(self, source: str) -> None:
        if self.style & _PRE:
            text = clean(html.unescape(source))
        else:
            text = self.flowing_text(source)
            if self.after_space and source[0] != "&":
                text = text.removeprefix(" ")
        if text:
            self._write(text, self.style & _EMPHASIS)
            self.breaks = int(text[-1] == "\n")
            self.after_space = text[-1] in " \n"

    def _break(self, count: int) -> None:
        if count > self.breaks:
            self._write("\n" * (count - self.breaks))
            self.breaks, self.after_space = count, True

    def _line(self, text: str) -> None:
        self._break(1)
        self._write(text + "\n")
        self.breaks = 1

    def _void(self, tag: _Tag) -> None:
        if tag.name == "br":
            self._break(min(self.breaks + 1, 2))
        elif tag.name == "hr":
            self._line("---")
        elif tag.image:
            self.images.append((len(self.styles), tag.image))

    def _open(self, tag: _Tag) -> None:
        if tag.role == "outlook_header":
            self._line(_OUTLOOK_BANNER)
        elif tag.name in ("td", "th"):
            self._text(" ")
        self.open.append((tag, self.style))
        self.open_counts[tag.name] = self.open_counts.get(tag.name, 0) + 1
        self.style = self.style & ~tag.clears | tag.sets

    def _close(self, name: str) -> None:
        """Close the innermost such element, and any left open inside it."""
        while self.open_counts.get(name):
            tag, self.style = self.open.pop()
            self.open_counts[tag.name] -= 1
            if tag.name == name:
                self._break(tag.breaks)
                return

    def _jump(self, tag: _Tag, start: int) -> int:
        end = _element_end(self.source, tag.name, start)
        if tag.role != "unseen":
            ours = OPENING.search(self.source, start, end)
            direct = ours and not holds_attribution(self.source, start, ours.start())
            self._line(f"> {OPENING_LINE}" if direct else ">")
        return end


def _element_end(source: str, name: str, start: int) -> int:
    """Just past the end tag that matches, or the end of the source."""
    depth = 1
    for tag in _ANY_TAG.get(name, _ANY_TAG[""]).finditer(source, start):
        if tag[2].lower() == name:
            depth += -1 if tag[1] else name not in _RAW_TEXT
            if not depth:
                return tag.end()
    return len(source)
