"""The order language of Regata."""

from pbem.games.regata import Sail

from pbem.orders.language import Language
from pbem.orders.reading import BLANK
from pbem.resources import GRAMMAR, TEMPLATES

LANGUAGE = Language(
    GRAMMAR / "regata.toml",
    {"sail": lambda frame: frame.make(Sail, miles=frame.get("miles", BLANK))},
    TEMPLATES / "regata" / "lines.j2",
)
