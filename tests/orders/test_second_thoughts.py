"""A mail that takes back or corrects its own order: what it took back is never obeyed."""

import pytest

from pbem.orders import problems
from tests.orders.tables import lines_of, meaning, read, said

INVASION = "Invasión (4) Aurora"
BOTH = "invado aurora con 4\nexploro solar\n"


def offered(reading, game="astartes"):
    return lines_of([command for each in reading.unread for command in each.readings], game)


@pytest.mark.parametrize(
    "afterthought",
    [
        "olvida lo de aurora",
        "olvida la invasión",
        "aborta el ataque",
        "al final no ataco",
        "lo de aurora nada",
        "marcha atrás con lo de aurora",
        "PD: lo de los cuervos déjalo",
        "la primera no",
    ],
)
def test_an_order_that_is_taken_back_is_reported_and_not_offered_again(afterthought):
    reading = read(BOTH + afterthought)
    assert (said(reading), offered(reading)) == (["Explorar Solar"], [])
    assert [each.problem for each in reading.unread] == [problems.TakenBack()]


@pytest.mark.parametrize(
    "afterthought", ["la invasión es para el turno 5", "no ataques a los cuervos"]
)
def test_an_order_that_may_have_been_taken_back_is_asked_about(afterthought):
    reading = read(BOTH + afterthought)
    assert (said(reading), offered(reading)) == (["Explorar Solar"], [INVASION])


@pytest.mark.parametrize(
    ("afterthought", "order"),
    [
        ("mejor que sean 5", "Invasión (5) Aurora"),
        ("que sean 5 en vez de 4", "Invasión (5) Aurora"),
        ("PD: perdón, eran 5 capítulos", "Invasión (5) Aurora"),
        ("mejor invado planeta x con 4", "Invasión (4) Planeta X"),
        ("invado planeta x con 4 en su lugar", "Invasión (4) Planeta X"),
    ],
)
def test_a_correction_changes_only_the_order_that_it_fits(afterthought, order):
    assert meaning(BOTH + afterthought) == [order, "Explorar Solar"]


@pytest.mark.parametrize("afterthought", ["perdón, planeta x", "*planeta x"])
def test_a_planet_corrects_the_order_that_had_one(afterthought):
    assert meaning(BOTH + afterthought) == ["Invasión (4) Planeta X", "Explorar Solar"]


def test_an_order_is_taken_back_on_its_own_line_too():
    assert meaning("invado aurora con 4 / exploro solar / olvida lo de aurora") == [
        "Explorar Solar"
    ]


@pytest.mark.parametrize("afterthought", ["anula todo", "todo esto para el turno que viene"])
def test_all_orders_may_be_taken_back_at_once(afterthought):
    reading = read(BOTH + afterthought)
    assert set(said(reading)) <= {"Anula todo"}
    assert [each.problem for each in reading.unread] == [problems.TakenBack()] * 2


def test_a_late_condition_on_everything_leaves_nothing_obeyed():
    assert meaning(BOTH + "esto si hay dinero") == []


@pytest.mark.parametrize("between", ["\nperdón, ", "\nno, ", "\nuy ", ". Perdón, ", ", uy, "])
def test_a_corrected_order_is_not_given_twice(between):
    reading = read(f"invado aurora con 4{between}invado aurora con 5")
    assert (said(reading), reading.unread) == (["Invasión (5) Aurora"], ())


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("reclamo d7\n*d8", "Reclamar D8"),
        ("reclamo d7\nperdón, d8", "Reclamar D8"),
        ("reto al caos\nno, a los lagartos", "Desafío a Lagartos"),
    ],
)
def test_a_bare_name_corrects_an_order_and_does_not_extend_it(text, order):
    assert meaning(text, "thule") == [order]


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


def test_an_order_is_taken_back_by_its_bare_name_and_a_no():
    assert meaning("Bombardeo Cadia 4. Uy, bombardeo no, sabotaje") == ["Sabotaje (1) Cadia 4"]
