"""An order's name by itself gives a command or a form, and either can be printed."""

import re

import pytest

from pbem.games.contract import MASTER
from pbem.orders.language import language_of
from tests.orders.tables import lines_of, read


@pytest.mark.parametrize(("locale", "text"), [("es", "incursiones"), ("en", "raids")])
def test_raids_with_no_number_get_a_form(locale, text):
    (line,) = read(text, "thule", locale).unread
    assert lines_of([line.form], "thule", locale)[0].endswith("(…)")


@pytest.mark.slow
@pytest.mark.parametrize("locale", ["es", "en"])
@pytest.mark.parametrize("game", ["astartes", "thule"])
def test_whatever_a_bare_name_gives_can_be_printed(game, locale):
    for order in language_of(game, locale).grammar.orders.values():
        names = re.split(
            "[,\n]", re.sub(r"\[.*?]|/\S+|=\w+|\*", "", f"{order.verbs},{order.nouns}")
        )
        for name in filter(str.strip, names):
            reading = read(name, game, locale, **({"writer": MASTER} if order.master else {}))
            commands = [each.command for each in reading.understood]
            commands += [command for each in reading.unread for command in each.readings]
            assert all(lines_of(commands, game, locale)), name
