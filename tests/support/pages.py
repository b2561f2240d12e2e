"""Renders a game's macros as a player would read them, with no match around."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from pbem.reports.edition import shipped_edition
from pbem.reports.page import Mailto, Page
from pbem.reports.text_part import to_text


def page_of(game, *, view, rules, reader=None, stage=None, **fields):
    """A page. Turn, phase and deadline come from `stage`, or from keywords."""
    defaults = {
        "match": "cruzada",
        "zone": ZoneInfo("Europe/Madrid"),
        "turn": stage.turn if stage else 1,
        "phase": stage.phase if stage else "orders",
        "deadline": stage.deadline if stage else datetime(2027, 1, 10, 21, tzinfo=UTC),
        "sealed": stage.sealed if stage else False,
        "mailto": Mailto("juego+clave@example.org", "[cruzada]"),
    }
    edition = shipped_edition(game)
    return Page(edition=edition, view=view, rules=rules, reader=reader, **defaults | fields)


def text_of(game, macro, *arguments, **page):
    return to_text(page_of(game, **page).game(macro, *arguments))
