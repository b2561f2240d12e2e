"""Parses a mail's HTML with selectolax, once a count has shown that it will be quick."""

import re
from collections import Counter
from collections.abc import Sequence

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from pbem.mail.reading.limits import MOST_ATTRIBUTES, MOST_TAGS, MOST_TAGS_TIMES_OPEN, LimitExceeded

# A tag as HTML5 delimits it, since the count must see what the parser will.
_SPACE = r" \t\r\n\f"
_VALUE = rf"""[{_SPACE}]*+=[{_SPACE}]*+(?>"[^"]*+"|'[^']*+'|[^{_SPACE}>]*+)"""
_ATTRIBUTE = re.compile(rf"[^{_SPACE}/>][^{_SPACE}/>=]*+(?>{_VALUE})?")
_TAG = re.compile(rf"<(/?)([a-zA-Z][^{_SPACE}/>]*+)((?>[{_SPACE}/]++|{_ATTRIBUTE.pattern})*+)")
_NEVER_NESTED = {"br", "hr", "img", "p", "wbr"}
# HTML5 copies these into every later block if they are left open, or merges their attributes,
# so 100 kB of them can take gigabytes. Under another name they are ordinary elements.
_COPIED = {"a", "b", "big", "code", "em", "font", "i", "nobr", "small", "strong", "tt", "u"}
_COPIED |= {"html", "body"}
_PREFIX = "x-"


def check_html(sources: Sequence[str]) -> None:
    """Refuse a mail's HTML parts if they have too many tags, open tags or attributes."""
    tags = sum(source.count("<") for source in sources)
    if tags > MOST_TAGS:
        raise LimitExceeded("format")
    for source in sources:
        unclosed: Counter[str] = Counter()
        depth = 0
        for closes, name, attributes in _TAG.findall(source):
            if (name := name.lower()) not in _NEVER_NESTED:
                step = -min(unclosed[name], 1) if closes else 1
                unclosed[name] += step
                depth += step
            if tags * depth > MOST_TAGS_TIMES_OPEN or _has_too_many(attributes):
                raise LimitExceeded("format")


def _has_too_many(attributes: str) -> bool:
    # Most tags have too few characters to be worth the count.
    is_long = len(attributes) > MOST_ATTRIBUTES
    return is_long and len(_ATTRIBUTE.findall(attributes)) > MOST_ATTRIBUTES


def parse_html(source: str) -> LexborNode:
    """The root element of HTML that has passed `check_html`, without its scripts and styles."""
    tree = LexborHTMLParser(_TAG.sub(_harmless, source), options=LexborDocumentOptions.WO_EVENTS)
    tree.strip_tags(["script", "style", "title"])
    assert tree.root
    return tree.root


def name_of(element: LexborNode) -> str:
    """The element's name as the mail spelt it, in lower case."""
    return (element.tag or "").removeprefix(_PREFIX)


def _harmless(tag: re.Match[str]) -> str:
    closes, name, attributes = tag.groups()
    if "@" in name:
        # Gmail and Yahoo leave <name@host> unescaped in attributions: that is text.
        return tag[0].replace("<", "&lt;")
    if name.lower() in ("s", "strike"):
        # Struck text must end where a mail program ends it. With no attributes, copies are few.
        return f"<{closes}s"
    prefix = _PREFIX if name.lower() in _COPIED else ""
    # No tag may hide from the count inside another.
    return f"<{closes}{prefix}" + (name + attributes).replace("<", "&lt;")
