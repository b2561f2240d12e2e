"""Turns a mail's HTML into lines, emphasis and images. A marked-up quote becomes one `>` line."""

import re
from collections.abc import Callable
from functools import cache, partial
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from pbem.mail.reading.body_text import SIGNATURE_SEPARATOR, BodyText
from pbem.mail.reading.characters import clean, one_line
from pbem.mail.reading.html_elements import PRE, meaning_of
from pbem.mail.reading.html_tree import name_of, parse_html
from pbem.mail.reading.introductions import attribution_verb
from pbem.mail.reading.letter import Link
from pbem.mail.reading.markers import CLOSING, CLOSING_LINE, OPENING, OPENING_LINE

_CONTENT_ID = re.compile(r"cid:([^\s\"'<>)\]]{1,900})")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_OUTLOOK_BANNER = "-----Original Message-----"
# With more than a person would make, the text is kept and its emphasis is not.
_MOST_STYLE_CHANGES = 20_000
_MOST_LINKS = 500
_MOST_SIGNATURES = 10
# With more in it, its owner has typed there.
_LONGEST_SIGNATURE = 1500
_WEB_ADDRESS = re.compile(r"https?://\S{1,2000}", re.IGNORECASE)


def from_html(source: str, keep_quotes: bool = False) -> BodyText:
    """The text of HTML that has passed `check_html`."""
    root = parse_html(source)
    # Where Gmail has a blockquote, answers are typed around it inside its `gmail_quote`.
    quotes = {"quote"} if root.css_first("blockquote") else {"quote", "gmail_quote"}
    return _Writer(set() if keep_quotes else quotes).write(root)


def content_ids(source: str) -> set[str]:
    """Every image that HTML shows, quoted or not, or that Outlook names in plain text."""
    return {unquote(name) for name in _CONTENT_ID.findall(source)}


class _Writer:
    """Walks a tree in reading order, and writes what a mail program would show."""

    def __init__(self, quote_kinds: set[str]) -> None:
        self.quote_kinds = quote_kinds
        # A table repeats the same few elements hundreds of times.
        self.meaning_of = cache(meaning_of)
        self.pieces: list[str] = []
        self.styles = bytearray()
        self.images: list[tuple[int, str]] = []
        self.links: list[Link] = []
        self.style, self.style_changes = 0, 0
        self.signatures = 0
        # How the text ends so far.
        self.breaks, self.after_space = 2, True
        # A stack, since mail nests deeper than Python recurses.
        self.pending: list[Callable[[], None]] = []

    def write(self, root: LexborNode) -> BodyText:
        self._visit(root, 0)
        while self.pending:
            self.pending.pop()()
        self._add("\n")
        styles = bytes(self.styles) if 0 < self.style_changes < _MOST_STYLE_CHANGES else b""
        text, links = "".join(self.pieces), tuple(self.links[:_MOST_LINKS])
        return BodyText(text, styles, tuple(self.images), marked_up=True, links=links)

    def _visit(self, node: LexborNode, style: int, fills_cell: bool = False) -> None:
        if node.is_text_node:
            self._text(node.text_content or "", style)
        elif node.is_element_node:
            self._element(node, style, fills_cell)

    def _element(self, node: LexborNode, style: int, fills_cell: bool) -> None:
        name, attributes = name_of(node), {k: v or "" for k, v in node.attributes.items()}
        classes, identifier, css = (attributes.get(each, "") for each in ("class", "id", "style"))
        kind, breaks, inside = self.meaning_of(name, classes, identifier, css, style)
        if kind in self.quote_kinds:
            self._line(_quote_summary(node))
            return
        # A cell's only paragraph stays in the line of its row.
        breaks = 0 if fills_cell and name in ("p", "div") else breaks
        self._break(breaks)
        if kind == "unseen":
            return
        if kind == "signature" and self._is_signature(node):
            self._line(SIGNATURE_SEPARATOR)
            self.pending.append(partial(self._line, ">"))
        if kind == "outlook_header":
            self._line(_OUTLOOK_BANNER)
        elif name == "hr":
            self._line("---")
        elif name == "br":
            self._break(2 if self.breaks else 1)
        elif name in ("td", "th"):
            self._text(" ", self.style)
        elif name == "img" and attributes.get("src", "").startswith("cid:"):
            self.images.append((len(self.styles), unquote(attributes["src"][4:])))
        elif name == "a" and (web := _WEB_ADDRESS.fullmatch(attributes.get("href", "").strip())):
            self.pending.append(partial(self._end_link, len(self.styles), web[0]))
        alone = name in ("td", "th") and len(list(node.iter())) == 1
        children = [partial(self._visit, c, inside, alone) for c in node.iter(include_text=True)]
        self.pending += [partial(self._break, breaks), *reversed(children)]

    def _is_signature(self, node: LexborNode) -> bool:
        """Phones open with the cursor inside their signature, so it needs some text above it."""
        self.signatures += 1
        return (
            bool(self.quote_kinds)
            and self.signatures <= _MOST_SIGNATURES
            and any(piece.strip() for piece in self.pieces)
            and len(one_line(node.text())) <= _LONGEST_SIGNATURE
        )

    def _end_link(self, start: int, address: str) -> None:
        self.links.append(Link(start, len(self.styles), address))

    def _text(self, text: str, style: int) -> None:
        text = clean(text if style & PRE else _WHITE_SPACE.sub(" ", text))
        if self.after_space and not style & PRE:
            text = text.lstrip(" ")
        if text:
            self.style_changes += (style & ~PRE) != self.style
            self.style = style & ~PRE
            self._add(text)

    def _line(self, text: str) -> None:
        self._break(1)
        self._add(f"{text}\n")

    def _break(self, needed: int) -> None:
        """Make the text end in at least so many line breaks."""
        if needed > self.breaks:
            self._add("\n" * (needed - self.breaks))
            self.breaks = needed

    def _add(self, text: str) -> None:
        self.pieces.append(text)
        self.styles += bytes([self.style]) * len(text)
        self.breaks, self.after_space = int(text[-1] == "\n"), text[-1] in " \n"


def _quote_summary(quote: LexborNode) -> str:
    """One `>` line that shows whether a quote begins with another mail, and our markers in it."""
    text = one_line(quote.text(separator=" "))
    ours = OPENING.search(text)
    verb = attribution_verb(text, 0, ours.start() if ours else len(text))
    if not ours:
        return f"> {verb or '...'}"
    return f"> {verb} {OPENING_LINE} {CLOSING_LINE if CLOSING.search(text, ours.end()) else ''}"
