"""Whatever its weights say, the second opinion keeps the reader's promises."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.games.contract import MASTER
from pbem.orders import problems
from pbem.orders.commands import Message
from pbem.orders.learned import review
from pbem.orders.learned.fields import command_of, fields_of, tag_of
from pbem.orders.learned.network import trained_network
from pbem.orders.learned.schema import LearnedSchema, schema_of
from pbem.resources import locales_of
from tests.orders.samples import commands
from tests.orders.tables import lines_of, read, said


def biased(monkeypatch, bias):
    """The network, made to see an order everywhere or nowhere."""
    weights = trained_network()._weights
    no_order_first = weights["tag.bias"].copy()
    no_order_first[0] -= bias
    monkeypatch.setitem(weights, "tag.bias", no_order_first)


def proposed(reading, game="astartes"):
    return lines_of([command for each in reading.unread for command in each.proposed], game)


@pytest.mark.parametrize(
    "text",
    [
        "no invado aurora con 4, caramba",
        "invado aurora con 4, caramba. olvida lo de aurora",
        "no exploro solar ni harto de vino",
        "4 capítulos rumbo a Aurora. Olvídalo",
        "4 capítulos rumbo a Aurora. No, mejor no",
        "le zurro a Aurora con 4. Bueno no, olvídalo",
        "iba a darme un garbeo por Solar pero paso",
    ],
)
def test_a_denied_order_is_never_offered(monkeypatch, text):
    biased(monkeypatch, 50)
    reading = read(text)
    assert not {"Invasión (4) Aurora", "Explorar Solar"} & {*said(reading), *proposed(reading)}


@pytest.mark.parametrize(
    "text",
    [
        "el turno que viene exploro solar, caramba",
        "ayer exploré solar, caramba",
        "los toros exploran solar, caramba",
        "si me da tiempo exploro solar, caramba",
        "¿exploro solar, caramba?",
    ],
)
def test_a_hedged_order_is_never_obeyed(monkeypatch, text):
    biased(monkeypatch, 50)
    assert "Explorar Solar" not in said(read(text))


def test_what_cannot_be_undone_is_only_proposed(monkeypatch):
    biased(monkeypatch, 50)
    reading = read("suéltales 2$ a los toros sin nada a cambio")
    assert said(reading, queries=False) == []


def test_a_canonical_line_is_obeyed_among_any_words(monkeypatch):
    biased(monkeypatch, -50)
    assert said(read("caramba con el clima\nInvasión (4) Aurora")) == ["Invasión (4) Aurora"]


def test_an_order_that_it_disbelieves_is_still_asked_about(monkeypatch):
    biased(monkeypatch, -50)
    reading = read("caramba con el clima. invado aurora con 4")
    (unread,) = reading.unread
    assert (said(reading), unread.problem) == ([], problems.UnsureReading())
    assert lines_of(unread.readings) == ["Invasión (4) Aurora"]


def test_a_language_that_was_not_trained_is_read_by_its_grammar(monkeypatch):
    monkeypatch.setattr(review, "schema_of", lambda locale: LearnedSchema())
    assert said(read("caramba con el clima. invado aurora con 4")) == ["Invasión (4) Aurora"]


def test_a_quoted_message_in_odd_words_waits_with_its_text():
    reading = read("Que el heraldo lleve a los Cuervos este recado mío: «Nos vemos al alba».")
    items = [*reading.understood, *reading.unread]
    assert [[line.text for line in each.prose] for each in items] == [["Nos vemos al alba"]]


@pytest.mark.parametrize(
    "text",
    [
        'A los Toros ni una palabra. Pásale a mi aliado esto: "os cubro la espalda"',
        'Vocea a los Ultramarines, para su oído: "los Toros engordan"',
    ],
)
def test_a_message_is_never_offered_to_a_player_who_is_only_mentioned(monkeypatch, text):
    biased(monkeypatch, 50)
    assert not any(each.startswith("Mensaje") for each in proposed(read(text)))


def test_a_quoted_message_that_is_taken_back_is_not_sent():
    reading = read('Pásales a los Cuervos esto: "atacamos al alba". No, mejor no se lo mandes')
    assert said(reading) == []


@pytest.mark.parametrize(
    ("heading", "to"),
    [
        ("Mensaje para los Cuervos, digo, para todos", None),
        ("Mensaje a Toros, perdón, a Halcones", "Halcones"),
        ("Mensaje a Toros, no a Halcones", "Toros"),
        ("Mensaje a los Cuervos, no, a los Toros", "Toros"),
    ],
)
def test_a_corrected_recipient_gets_nothing(heading, to):
    reading = read(f"{heading}: hola")
    assert reading.understood == ()
    assert [each.proposed for each in reading.unread] == [(Message(to=to, text="hola"),)]


@pytest.mark.parametrize("game", ["astartes", "thule"])
@settings(max_examples=150, derandomize=True, deadline=None)
@given(data=st.data())
def test_a_command_comes_back_from_its_fields(game, data):
    command = data.draw(st.one_of(*commands(game).values()))
    known = schema_of("es").fields.get(f"{game} {tag_of(command)}", ())
    # A rule's value has several types, which JSON does not tell apart.
    if fields_of(command).keys() <= {field.path for field in known} and command.kind != "SetRule":
        assert command_of(game, tag_of(command), fields_of(command)) == command


@pytest.mark.parametrize("locale", locales_of("astartes"))
def test_no_name_is_ever_a_constant(locale):
    fields = (field for each in schema_of(locale).fields.values() for field in each)
    constants = {each for field in fields for each in field.constants if isinstance(each, str)}
    assert MASTER in constants
    assert [each for each in constants if each[0].isupper() or each[0].isdigit()] == []
