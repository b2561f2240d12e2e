"""A mail that takes back or corrects its own order: that order is asked about, never obeyed."""

import pytest

from pbem.orders import problems
from tests.orders.tables import lines_of, meaning, read, said

INVASION = "Invasión (4) Aurora"


def taken_back(reading, game="astartes"):
    unread = [each for each in reading.unread if each.problem == problems.TakenBack()]
    return lines_of([guess for each in unread for guess in each.guesses], game)


@pytest.mark.parametrize(
    "afterthought",
    [
        "olvida lo de aurora",
        "olvida la invasión",
        "aborta el ataque",
        "al final no ataco",
        "lo de aurora nada",
        "marcha atrás con lo de aurora",
        "la invasión es para el turno 5",
        "no ataques a los cuervos",
        "PD: lo de los cuervos déjalo",
        "mejor que sean 5",
        "que sean 5 en vez de 4",
        "PD: perdón, eran 5 capítulos",
        "perdón, planeta x",
        "*planeta x",
        "mejor invado planeta x con 4",
        "invado planeta x con 4 en su lugar",
    ],
)
def test_only_the_order_that_is_taken_back_is_asked_about(afterthought):
    reading = read(f"invado aurora con 4\nexploro solar\n{afterthought}")
    assert (said(reading), taken_back(reading)) == (["Explorar Solar"], [INVASION])


def test_on_one_line_nothing_is_obeyed():
    reading = read("invado aurora con 4 / exploro solar / olvida lo de aurora")
    assert (said(reading), len(reading.unread)) == ([], 1)


@pytest.mark.parametrize(
    "afterthought",
    ["la primera no", "anula todo", "todo esto para el turno que viene", "esto si hay dinero"],
)
def test_when_any_order_may_be_meant_all_are_asked_about(afterthought):
    reading = read(f"invado aurora con 4\nexploro solar\n{afterthought}")
    assert (said(reading), sorted(taken_back(reading))) == ([], ["Explorar Solar", INVASION])


@pytest.mark.parametrize("between", ["\nperdón, ", "\nno, ", "\nuy ", ". Perdón, ", ", uy, "])
def test_a_corrected_order_is_not_given_twice(between):
    reading = read(f"invado aurora con 4{between}invado aurora con 5")
    assert (said(reading), taken_back(reading)) == (["Invasión (5) Aurora"], [INVASION])


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("reclamo d7\n*d8", "Reclamar D7"),
        ("reclamo d7\nperdón, d8", "Reclamar D7"),
        ("reto al caos\nno, a los lagartos", "Desafío a Caos"),
    ],
)
def test_a_bare_name_corrects_an_order_and_does_not_extend_it(text, order):
    reading = read(text, "thule")
    assert (said(reading, "thule"), taken_back(reading, "thule")) == ([], [order])


@pytest.mark.parametrize(
    ("more", "lines"),
    [
        ("perdón por el retraso", []),
        ("perdón, llego tarde a las 5", []),
        ("perdón, exploro solar", ["Explorar Solar"]),
        ("uy, también invado planeta x con 2", ["Añade Invasión (2) Planeta X"]),
        ("invado planeta x con 2", ["Invasión (2) Planeta X"]),
    ],
)
def test_an_apology_or_an_addition_takes_nothing_back(more, lines):
    assert meaning(f"invado aurora con 4\n{more}") == [INVASION, *lines]


def test_cancelling_all_before_new_orders_keeps_them():
    assert meaning("anula todo\nexploro solar") == ["Anula todo", "Explorar Solar"]
