"""Canonical lines read back, decoration changes nothing, and no text raises."""

from importlib import import_module

import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from pbem.games.contract import MASTER, Command, Override, Query
from pbem.games.values import members
from pbem.orders.language import language_of
from tests.orders import samples
from tests.orders.tables import MADRID, lines_of, read

pytestmark = pytest.mark.slow

GAMES = ["astartes", "thule"]
LOCALES = ["es", "en"]


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


def commands_in(text, game, **changes):
    reading = read(text, game, **changes)
    return [each.command for each in reading.understood] + list(reading.unread)


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.parametrize("game", GAMES)
def test_every_order_has_a_builder_and_every_slot_a_parser(game, locale):
    language = language_of(game, locale)
    orders = language.grammar.orders
    assert orders.keys() - {"on_behalf"} == language.builders.keys() - {"on_behalf"}
    assert all(parser.wanted for order in orders.values() for _, parser in order.parsers)


@pytest.mark.parametrize("game", GAMES)
def test_the_samples_cover_every_command(game):
    import_module(f"pbem.games.{game}.orders")
    homes = (f"pbem.games.{game}.orders", "pbem.orders.commands", "pbem.orders.master")
    kinds = {kind for kind in members(Command) if kind.__module__ in homes}
    assert kinds == set(samples.commands(game))


def reinforces_his_own(command):
    """In English, the line of this refused order is also how one raises a garrison."""
    return command.kind == "Reinforce" and command.planet == "Fenrak"


def check_round_trip(game, locale, examples):
    @seeded(examples)
    @given(st.tuples(*samples.commands(game).values()))
    def check(commands):
        for command, line in zip(commands, lines_of(commands, game, locale), strict=True):
            presides = type(command).__module__ == "pbem.orders.master"
            writer = {"writer": MASTER} if presides or isinstance(command, Override) else {}
            if locale != "es" and reinforces_his_own(command):
                continue
            assert commands_in(line, game, locale=locale, **writer) == [command], line

    check()


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.parametrize("game", GAMES)
def test_every_canonical_line_reads_back(game, locale):
    check_round_trip(game, locale, 10)


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.parametrize("game", GAMES)
def test_many_more_canonical_lines_read_back(game, locale):
    check_round_trip(game, locale, 200)


@pytest.mark.parametrize("game", GAMES)
@seeded(40)
@given(data=st.data())
def test_an_added_line_reads_back_as_added(game, data):
    order, language = data.draw(st.one_of(*samples.orders(game).values())), language_of(game)
    (understood,) = read(language.adding(language.line(order, MADRID)), game).understood
    assert (understood.command, understood.adds) == (order, True)


@st.composite
def decorated(draw, line):
    words = draw(st.sampled_from([str, str.lower, str.upper, str.title]))(line).split()
    # A label such as "Turno:" starts a line of its own, so no label is cut in two.
    cut = draw(st.integers(1 + "".join(words[1:2]).endswith(":"), len(words)))
    space = draw(st.sampled_from([" ", "  ", "\u00a0", "\t", " \u200b"]))
    text = "\\\n".join(space.join(half) for half in (words[:cut], words[cut:]) if half)
    bullet = draw(st.sampled_from(["", "- ", "• ", "* ", "1. ", "2) ", "  ", "a) ", "👉 "]))
    around = draw(st.sampled_from(["{}", "“{}”", '"{}"', "*{}*", "«{}».", "{}.", "{} 💪", "_{}_"]))
    return bullet + around.format(text)


def has_free_text(order):
    order = getattr(order, "order", order)
    return any(getattr(order, field, None) for field in ("name", "terrain", "character"))


@pytest.mark.parametrize("game", GAMES)
@seeded(100)
@given(data=st.data())
def test_bullets_quotes_case_spaces_and_wrapping_change_nothing(game, data):
    order = st.one_of(*samples.orders(game).values()).filter(lambda each: not has_free_text(each))
    plain = order.filter(lambda each: not each.takes_prose)
    orders = data.draw(st.lists(plain, min_size=1, max_size=3, unique_by=type))
    text = "\n".join(data.draw(decorated(line)) for line in lines_of(orders, game))
    assert commands_in(f"Hola:\n{text}\n\nUn saludo", game) == orders, repr(text)


@pytest.mark.parametrize("game", GAMES)
@seeded(60)
@given(data=st.data())
def test_no_order_survives_a_denial_or_a_condition(game, data):
    order = data.draw(
        st.one_of(*samples.orders(game).values()).filter(lambda o: not has_free_text(o))
    )
    frames = ["nunca {}", "¿{}?"]
    # Some orders are by their nature about the past, or about what others may do.
    if order.kind not in ("ReportResult", "CountAsStory", "AcceptReinforcement", "Diplomacy"):
        frames += ["si me atacan, {}", "{} si llueve", "ayer {}"]
        # After a line that ends in "no", another "no" may only repeat it.
        frames += ["{}, bueno no"] * getattr(order, "on", True)
    text = data.draw(st.sampled_from(frames)).format(*lines_of([order], game))
    assert all(isinstance(each.command, Query) for each in read(text, game).understood), text


_WORDS = """
invado aurora con 3 0 ٣ ² 99999999999999999999 y no si , . : ? ( ) « » " $ - + x2 plazo 31 de
febrero 30/2 24:61 0/0 99:99 9999999 semanas prórroga pausa hasta por Lobos Caos mensaje a historia
fin pd reclamo d7 z99 evento victoria porque regla ausente como legión sobrenombres
"""
WORDS = [*_WORDS.split(), "\n", "\\\n"]


@pytest.mark.parametrize("game", GAMES)
@seeded(60)
@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join), st.booleans())
@example("plazo 1/1/9999 24:00\nprórroga 9999999 semanas\nplazo 0001-01-01\n" + "9" * 5000, True)
@example("\uff9e", False)
@example("\u0301 ﷽ \ud800 ͺ ゛", False)
def test_no_text_raises(game, text, as_master):
    reading = read(text, game, **({"writer": MASTER} if as_master else {}))
    offered = [command for each in reading.unread for command in each.readings]
    assert all(lines_of([each.command for each in reading.understood] + offered, game))
