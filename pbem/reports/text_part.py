"""Makes a mail's text part from its HTML, so that both always hold the same facts."""

import re
import textwrap
from collections.abc import Iterable
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

WIDTH = 72

_BLOCKS = {"p", "div", "section", "blockquote", "h1", "h2", "h3", "ul", "ol", "table", "hr"}
_STORY_MARKS = {"b": "*", "i": "_"}
_SPANS = {"die": "[{}]", "house": "({})", "ornament": ""}
_SPACES = re.compile(r"[ \t\r\n]+")
# Stands for the spaces of an order while lines are wrapped, so that it can be copied whole.
_GLUE = "\x1f"
# Stand for the quotation marks around it until the end.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
# A longer one might not fit beside its bullet and its punctuation.
_LONGEST_GLUED = WIDTH - 14


def to_text(html: str, quotes: str = "«»") -> str:
    """`quotes` are the two marks that its language puts around a line to be typed."""
    body = LexborHTMLParser(html).body
    blocks = _blocks(body, WIDTH) if body else []
    text = "\n\n".join("\n".join(block) for block in blocks)
    return text.replace(_GLUE, " ").replace(_OPEN, quotes[0]).replace(_CLOSE, quotes[1])


def to_line(html: str, quotes: str = "«»") -> str:
    """Turn HTML into one line of text, for a subject or a JSON field."""
    return " ".join(to_text(html, quotes).split())


def _children(node: LexborNode) -> Iterable[LexborNode]:
    return node.iter(include_text=True)


def _classes(node: LexborNode) -> list[str]:
    return (node.attributes.get("class") or "").split()


def _blocks(parent: LexborNode, width: int) -> list[list[str]]:
    blocks: list[list[str]] = []
    run: list[str] = []
    for node in _children(parent):
        if node.tag in _BLOCKS:
            blocks += [_wrap("".join(run), width), *_block(node, width)]
            run = []
        else:
            run.append(_inline(node))
    return [block for block in (*blocks, _wrap("".join(run), width)) if block]


def _block(node: LexborNode, width: int) -> list[list[str]]:
    classes = _classes(node)
    match node.tag:
        case "h1" | "h2" | "h3":
            lines = _wrap(_content(node), width)
            rule = "-" if node.tag == "h3" else "="
            return [[*lines, rule * max(map(len, lines))]] if lines else []
        case "ul" | "ol":
            return [_list(node, width)]
        case "table" if "figures" in classes:
            figures = (_content(cell).strip() for cell in node.css("td"))
            return [_wrap(" · ".join(each.replace("\n", ": ") for each in figures), width)]
        case "table":
            return [_table(node, width)]
        case "hr":
            return [["* * *"]]
        case _ if "ornament" in classes:
            return []
        case _ if "taps" in classes or "menu" in classes:
            offered = (tap.attributes.get("title") or tap.text() for tap in node.iter())
            return [_indented("\n".join(offered), width)]
        case _ if "example" in classes:
            return [_indented(_content(node), width)]
        case "blockquote":
            return [["    " + line for line in block] for block in _blocks(node, width - 4)]
        case _:
            return _blocks(node, width)


def _content(node: LexborNode) -> str:
    return "".join(_inline(child) for child in _children(node))


def _inline(node: LexborNode) -> str:
    tag = node.tag
    if tag == "-text":
        return _SPACES.sub(" ", node.text_content or "")
    if tag == "br":
        return "\n"
    text = _content(node)
    if tag == "img" and "photo" in _classes(node):
        return f"[{node.attributes.get('alt')}]\n"
    if tag == "a" and "link" in _classes(node):
        address = node.attributes.get("href")
        return text if node.text() == address else f"{text} <{address}>"
    if tag in ("a", "code"):
        line = (node.attributes.get("title") or text).strip()
        return f"{_OPEN}{line.replace(' ', _GLUE) if len(line) < _LONGEST_GLUED else line}{_CLOSE}"
    if tag == "span":
        return next((_SPANS[each] for each in _classes(node) if each in _SPANS), "{}").format(text)
    mark = _STORY_MARKS.get(tag or "", "")
    return f"{mark}{text}{mark}"


def _wrap(text: str, width: int, hang: str = "") -> list[str]:
    lines: list[str] = []
    for raw in text.strip().split("\n") if text.strip() else ():
        line = _SPACES.sub(" ", raw).strip(" ")
        lines += [line] if len(line) <= width else _fill(line, width, hang)
    return lines


@lru_cache(maxsize=128)
def _fill(line: str, width: int, hang: str) -> list[str]:
    """Wrap a paragraph. It is cached, because the mails of a turn share their longest ones."""
    return textwrap.wrap(
        line, width, subsequent_indent=hang, break_long_words=False, break_on_hyphens=False
    )


def _indented(text: str, width: int) -> list[str]:
    return [f"  {line}".rstrip() for line in _wrap(text, width - 2, hang="  ")]


def _list(node: LexborNode, width: int) -> list[str]:
    lines: list[str] = []
    first = int(node.attributes.get("start") or 1)
    for number, item in enumerate(node.iter(), first):
        bullet = f"{item.attributes.get('value') or number}. " if node.tag == "ol" else "- "
        body = [line for block in _blocks(item, width - len(bullet)) for line in block]
        lines += [(" " * len(bullet) if row else bullet) + line for row, line in enumerate(body)]
    return lines


def _table(node: LexborNode, width: int) -> list[str]:
    rows = [list(row.iter()) for row in node.css("tr")]
    texts = [[_SPACES.sub(" ", _content(cell)).strip() for cell in row] for row in rows]
    widths = [0] * max(map(len, texts), default=0)
    for row in texts:
        for column, text in enumerate(row):
            widths[column] = max(widths[column], len(text))
    while sum(widths) + 2 * (len(widths) - 1) > width and max(widths) > 8:
        widths[widths.index(max(widths))] -= 1
    lines: list[str] = []
    for cells, row in zip(rows, texts, strict=True):
        right = ["n" in _classes(cell) for cell in cells]
        lines += _row(row, widths, right)
    return lines


def _row(texts: list[str], widths: list[int], right: list[bool]) -> list[str]:
    cells = [
        [text] if 0 < len(text) <= width else _wrap(text, width)
        for text, width in zip(texts, widths, strict=False)
    ]
    lines = []
    for depth in range(max(map(len, cells), default=0)):
        parts = (cell[depth] if depth < len(cell) else "" for cell in cells)
        padded = (
            part.rjust(width) if flush else part.ljust(width)
            for part, width, flush in zip(parts, widths, right, strict=False)
        )
        lines.append("  ".join(padded).rstrip())
    return lines
