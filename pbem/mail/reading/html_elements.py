"""What an HTML element means for the text: line breaks, emphasis, a quote or something unseen."""

import re
from collections.abc import Mapping
from typing import Literal

from pbem.mail.reading.body_text import BOLD, ITALIC, UNDERLINE

# A style bit beside those of emphasis: white space is kept as it is.
PRE = 8

HtmlAttributes = Mapping[str, str]
ElementKind = Literal["ordinary", "quote", "gmail_quote", "outlook_header", "unseen"]


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | _names(
    "address article aside blockquote body caption center dd details div dl dt fieldset "
    "figcaption figure footer form header hr li main nav ol p pre section summary table tr ul"
)
# Struck text is seen, but an order that its writer crossed out is no order.
_UNSEEN = _names("del s template xml")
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


def kind_of_element(name: str, attributes: HtmlAttributes) -> ElementKind:
    classes, identifier = attributes.get("class", "").lower(), attributes.get("id", "").lower()
    if identifier.endswith("divrplyfwdmsg"):
        return "outlook_header"
    if name == "blockquote":
        return "ordinary" if _INDENT.match(_css(attributes)) and not classes else "quote"
    if name in ("br", "hr", "img"):
        return "ordinary"
    if _QUOTE_CLASS.search(classes) or identifier == "olk_src_body_section":
        return "quote"
    if "gmail_quote" in classes:
        return "gmail_quote"
    return "unseen" if name in _UNSEEN or _HIDDEN.search(_css(attributes)) else "ordinary"


def breaks_around(name: str, attributes: HtmlAttributes) -> int:
    """The line breaks that an element needs on each side: 1 for a block, 2 for a paragraph."""
    if name != "p" and name not in _HEADINGS:
        return int(name in _BLOCKS)
    # Outlook makes a paragraph of every line.
    tight = "mso" in attributes.get("class", "").lower() or _TIGHT.search(_css(attributes))
    return 1 if tight else 2


def style_inside(name: str, attributes: HtmlAttributes, outside: int) -> int:
    """The style bits of an element's text, given those of the text around it."""
    style, css = outside | _TAG_STYLES.get(name, 0), _css(attributes)
    for bit, pattern in _CSS_STYLES if css else ():
        if declared := pattern.search(css):
            style = style | bit if declared[1] else style & ~bit
    return style


def _css(attributes: HtmlAttributes) -> str:
    return attributes.get("style", "").lower().replace(" ", "")
