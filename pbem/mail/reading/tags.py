"""What an HTML tag means for the text: line breaks, emphasis, a quote or something unseen."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal
from urllib.parse import unquote

from pbem.mail.reading.page import BOLD, ITALIC, UNDERLINE

PRE = 8
Role = Literal["ordinary", "end", "void", "break", "quote", "gmail_quote", "unseen"]

_ATTRIBUTE = re.compile(
    r"""\s(class|id|style|src)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+))""", re.IGNORECASE
)
# Without one of these, attributes change nothing.
_TELLING = re.compile(r":|mso|quote|zmail_|olk_|divrply", re.IGNORECASE)


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | _names(
    "address article aside blockquote body caption center dd details div dl dt fieldset "
    "figcaption figure footer form header hr li main nav ol p pre section summary table tr ul"
)
RAW_TEXT = _names("script style title")
_ROLES: dict[str, Role] = {"blockquote": "quote", "br": "break"}
_ROLES |= dict.fromkeys(_names("area base col embed hr img input link meta source wbr"), "void")
# Struck text is seen, but an order that its writer crossed out is no order.
_ROLES |= dict.fromkeys(RAW_TEXT | _names("del s strike template xml"), "unseen")
_TEXTS = {"td": " ", "th": " ", "hr": "---\n"}
_OUTLOOK_BANNER = "-----Original Message-----\n"
_TAG_STYLES = dict.fromkeys(_HEADINGS | {"b", "strong"}, BOLD)
_TAG_STYLES |= {"i": ITALIC, "em": ITALIC, "u": UNDERLINE, "pre": PRE}
_CSS_STYLES = (
    (BOLD, re.compile(r"font-weight:(?:(bold|[6-9]00)|\w)")),
    (ITALIC, re.compile(r"font-style:(?:(italic|oblique)|\w)")),
    (UNDERLINE, re.compile(r"text-decoration(?:-line)?:(underline)")),
    (PRE, re.compile(r"(?<!-)white-space:(?:(pre|break-spaces)|\w)")),
)
# Word writes a list's bullets as letters of a symbol font, and marks them to be ignored.
_HIDDEN = re.compile(r"display:none|line-through|mso-list:ignore")
# The blockquotes made by the indent buttons of Gmail and Apple Mail, and of Outlook on the web.
_INDENT = re.compile(
    r"(?!.*solid)margin:[0px]++40px;border|margin-top:0(?:px)?;margin-bottom:0(?:px)?;?$"
)
_TIGHT = re.compile(r"margin(?:-bottom)?:0(?![.\d])")
_QUOTE_CLASS = re.compile(r"(?:yahoo_quoted|protonmail_quote|zmail_extra)(?!\S)")
_WORTH_REMEMBERING = range(16, 500)
_QUOTE_IDS = _names("olk_src_body_section")


# Not frozen, which would make it three times slower to build.
@dataclass(slots=True)
class Tag:
    name: str
    breaks: int
    """The line breaks that it needs around it: 1 for a block, 2 for a paragraph."""
    sets: int = 0
    clears: int = 0
    role: Role = "ordinary"
    text: str = ""
    """What is written in its place: a space, or a whole line if it is a block."""
    image: str = ""


def parse_tag(source: str) -> Tag:
    """The tag written as `source`, without its angle brackets."""
    # The same styled tags come back in every mail of a client, and in every quote of ours.
    return _remembered(source) if len(source) in _WORTH_REMEMBERING else _parse(source)


@lru_cache(maxsize=1024)
def _remembered(source: str) -> Tag:
    return _parse(source)


def _parse(source: str) -> Tag:
    name = (source if source.isalnum() else source[:40].replace("/", " ").split()[0]).lower()
    breaks = 2 if name == "p" or name in _HEADINGS else int(name in _BLOCKS)
    if source[0] == "/":
        return Tag(name, min(breaks, 1), 0, 0, "end")
    sets, clears = _TAG_STYLES.get(name, 0), 0
    role, text = _ROLES.get(name, "ordinary"), _TEXTS.get(name, "")
    attributes = _ATTRIBUTE.findall(source) if "=" in source and _TELLING.search(source) else None
    if not attributes:
        return Tag(name, breaks, sets, clears, role, text)
    found = {key.lower(): double or single or bare for key, double, single, bare in attributes}
    css = found.get("style", "").lower().replace(" ", "")
    classes = found.get("class", "").lower()
    if breaks == 2 and ("mso" in classes or _TIGHT.search(css)):
        breaks = 1  # Outlook makes a paragraph of every line.
    for bit, pattern in _CSS_STYLES if "-" in css else ():
        if declared := pattern.search(css):
            sets, clears = (sets | bit, clears) if declared[1] else (sets & ~bit, clears | bit)
    identifier = found.get("id", "").lower()
    if identifier.endswith("divrplyfwdmsg"):
        return Tag(name, 1, sets, clears, "ordinary", _OUTLOOK_BANNER)
    role = _refined(role, classes, identifier, css)
    address = found.get("src", "")
    image = unquote(address[4:]) if address.startswith("cid:") else ""
    return Tag(name, breaks, sets, clears, role, text, image)


def _refined(role: Role, classes: str, identifier: str, css: str) -> Role:
    if role == "quote":
        return "ordinary" if _INDENT.match(css) and not classes else role
    if role in ("void", "break"):
        return role
    if (classes and _QUOTE_CLASS.search(classes)) or identifier in _QUOTE_IDS:
        return "quote"
    if "gmail_quote" in classes:
        return "gmail_quote"
    return "unseen" if css and _HIDDEN.search(css) else role
