"""The order language of Regata."""

from pbem.games.regata import Sail

from pbem.orders.language import Language
from pbem.resources import GRAMMAR, TEMPLATES

LANGUAGE = Language(
    GRAMMAR / "regata.lark",
    {"sail": lambda form, situation: Sail(miles=form.get("NUMBER"))},
    TEMPLATES / "regata" / "lines.j2",
)
