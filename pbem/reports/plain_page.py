"""The `p` of a mail that belongs to no match, and so has no game, view or time zone."""

from dataclasses import dataclass
from functools import cache

from markupsafe import Markup

from pbem.reports.page import Mailto
from pbem.reports.wording import Wording
from pbem.resources import DEFAULT_LOCALE, RULES, templates_in


@cache
def shared_wording(locale: str = DEFAULT_LOCALE) -> Wording:
    return Wording("", templates_in(locale), RULES)


@dataclass(frozen=True)
class PlainPage:
    wording: Wording
    mailto: Mailto

    def say(self, fact: object) -> Markup:
        return self.wording.of(fact)(fact, self)

    def subject(self, mail: object) -> Markup:
        return self.wording.of(mail, "_subject")(mail, self)

    def tap(self, line: str) -> Markup:
        """Make a link that mails one line."""
        return self.mailto.tap(line.unescape() if isinstance(line, Markup) else line)
