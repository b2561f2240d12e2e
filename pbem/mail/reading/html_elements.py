"""What an HTML element means for the text: line breaks, emphasis, a quote or something unseen."""

import re
from typing import Literal, NamedTuple

from pbem.mail.reading.body_text import BOLD, ITALIC, UNDERLINE

# A style bit beside those of emphasis: white space is kept as it is.
PRE = 8

ElementKind = Literal["ordinary", "quote", "gmail_quote", "outlook_header", "signature", "unseen"]


class ElementMeaning(NamedTuple):
    kind: ElementKind
    # The line breaks that it needs on each side: 1 for a block, 2 for a paragraph.
    breaks: int
    # The style bits of its text.
    style: int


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
# The blockquotes made by the indent buttons of Gmail and Apple Mail, and of Outlook on the web,
# and the one with no border in which Apple Mail wraps what is shared from another program.
_INDENT = re.compile(
    r"(?!.*solid)margin:[0px]++40px;border|margin-top:0(?:px)?;margin-bottom:0(?:px)?;?$"
    r"|border-left-style:none"
)
_TIGHT = re.compile(r"margin(?:-bottom)?:0(?![.\d])")
# As a class or an id. Roundcube's is the last.
_SIGNATURE = re.compile(r"signature(?!_prefix)|_rc_sig")
_QUOTE_CLASS = re.compile(r"(?:yahoo_quoted|protonmail_quote|zmail_extra)(?!\S)")


def meaning_of(name: str, classes: str, identifier: str, css: str, outside: int) -> ElementMeaning:
    """What an element means, given its attributes and the style bits of the text around it."""
    classes, css = classes.lower(), css.lower().replace(" ", "")
    kind = _kind(name, classes, identifier.lower(), css)
    return ElementMeaning(kind, _breaks(name, classes, css), _style(name, css, outside))


def _kind(name: str, classes: str, identifier: str, css: str) -> ElementKind:
    if identifier.endswith("divrplyfwdmsg"):
        return "outlook_header"
    if name == "blockquote":
        return "ordinary" if _INDENT.match(css) and not classes else "quote"
    if name in ("br", "hr", "img"):
        return "ordinary"
    if _QUOTE_CLASS.search(classes) or identifier == "olk_src_body_section":
        return "quote"
    if "gmail_quote" in classes:
        return "gmail_quote"
    if name in _UNSEEN or _HIDDEN.search(css):
        return "unseen"
    return "signature" if _SIGNATURE.search(f"{classes} {identifier}") else "ordinary"


def _breaks(name: str, classes: str, css: str) -> int:
    if name != "p" and name not in _HEADINGS:
        return int(name in _BLOCKS)
    # Outlook makes a paragraph of every line.
    return 1 if "mso" in classes or _TIGHT.search(css) else 2


def _style(name: str, css: str, outside: int) -> int:
    style = outside | _TAG_STYLES.get(name, 0)
    for bit, pattern in _CSS_STYLES if css else ():
        if declared := pattern.search(css):
            style = style | bit if declared[1] else style & ~bit
    return style
