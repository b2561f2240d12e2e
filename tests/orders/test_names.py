"""A free name is taken whole or asked about, and an unknown one is never swapped for another."""

import pytest

from pbem.games.contract import MASTER
from pbem.orders import problems
from tests.orders.tables import lines_of, meaning, read, said, situation_in

LABELS = [
    ("astartes", "Legión: {}"),
    ("astartes", "Me apunto: {}"),
    ("astartes", "Mundo natal: {}"),
    ("thule", "Ejército: {}"),
]
PLAIN = [
    "Los muy honorables hijos de Ultramar",
    'Los "Lobos"',
    '"Lobos" de Hierro',
    "Los «Lobos» Grises",
    "La que nunca duerme",
    "Los hijos del adiós",
    "Guardia sin piedad",
    "Sangre y suerte",
    "Los hijos del cambio",
    "Los de la casa de al lado de la de Russ",
]
DOUBTFUL = ["los que nunca mueren", "Honor o muerte", "no lo sé todavía", "XIII.ª de Ultramar"]


def names_in(commands):
    return [command.name for command in commands]


@pytest.mark.parametrize(("game", "label"), LABELS)
@pytest.mark.parametrize("name", PLAIN)
def test_a_name_after_its_label_is_taken_whole_and_reads_back(game, label, name):
    commands = [each.command for each in read(label.format(name), game).understood]
    assert names_in(commands) == [name]
    assert [each.command for each in read(*lines_of(commands, game), game).understood] == commands


@pytest.mark.parametrize(("game", "label"), LABELS)
@pytest.mark.parametrize("name", DOUBTFUL)
def test_words_that_may_be_talk_of_a_name_are_offered_whole(game, label, name):
    reading = read(label.format(name), game)
    (unread,) = reading.unread
    assert not reading.understood
    assert (unread.problem, names_in(unread.proposed)) == (problems.UnsureName(typed=name), [name])
    assert names_in(e.command for e in read(*lines_of(unread.proposed, game), game).understood) == [
        name
    ]


def test_a_name_does_not_swallow_what_follows_it():
    assert meaning("Legión: Osos y exploro solar") == ["Legión: Osos", "Explorar Solar"]
    assert meaning("Mundo natal: La que nunca duerme, Helado, Obscurus") == [
        "Mundo natal: «La que nunca duerme», Helado, Obscurus"
    ]
    assert read("Explorar Solar como Edén y ataco aurora a lo bestia").unread
    assert meaning("Legión: Osos Grises y habilidades las que sean") == ["Legión: Osos Grises"]
    assert meaning("Mundo natal: Fenrak helado en el obscurus con mucha nieve") == []
    assert meaning("Explorar Solar como Edén el turno que viene") == []


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("astartes", "Expulsa a Osos"),
        ("astartes", "Expulsa a Monos porque no juega"),
        ("astartes", "Sustituye a Osos por otro@example.org"),
        ("astartes", "Resta 2$ a Osos"),
        ("astartes", "Por Lobos: invado Zanzíbar con 3"),
        ("astartes", "Mensaje a Osos: atacamos mañana\nexploro solar"),
        ("thule", "Salta a Osos"),
        ("thule", "Quita construcción de Z14"),
    ],
)
def test_no_line_is_offered_for_a_name_that_is_no_near_miss(game, text):
    reading = read(text, game, writer=MASTER)
    assert not reading.understood
    assert reading.unread[0].proposed + reading.unread[0].choices == ()


def test_a_near_miss_is_offered():
    (unread,) = read("Expulsa a Cuerbos", writer=MASTER).unread
    assert lines_of(unread.proposed) == ["Expulsa a Cuervos"]


def before_landing():
    view = situation_in("thule").view
    players = view.players | {"Enanos": view.players["Enanos"].model_copy(update={"army": ""})}
    changed = view.model_copy(update={"phase": "setup", "players": players})
    return {"view": changed, "turn": 0, "phase": "setup"}


@pytest.mark.parametrize(
    ("text", "army"),
    [
        ("Juego con orcos y goblins", "Orcos y Goblins"),
        ("llevo a los skavens", "Skavens"),
        ("voy a jugar con los altos elfos", "Altos Elfos"),
        ("voy con enanos del caos", "Enanos del Caos"),
    ],
)
def test_a_usual_army_is_named_without_its_label(text, army):
    assert meaning(text, "thule", **before_landing()) == [f"Ejército: {army}"]


def test_any_other_army_is_asked_about_and_only_during_set_up():
    (unread,) = read("Juego con los Piratas de Sartosa", "thule", **before_landing()).unread
    assert names_in(unread.proposed) == ["Piratas de Sartosa"]
    assert read("juego con Pepe", "thule").chat == ("juego con Pepe",)


def read_in_setup(text, game):
    view = situation_in(game).view
    nameless = {"legion": ""} if game == "astartes" else {"army": ""}
    players = {seat: each.model_copy(update=nameless) for seat, each in view.players.items()}
    view = view.model_copy(update={"phase": "setup", "players": players})
    return read(text, game, view=view, phase="setup")


@pytest.mark.parametrize(
    ("game", "typed", "given", "offered"),
    [
        ("astartes", "quiero ser los Lobos Grises", ["Legión: Lobos Grises"], []),
        ("astartes", "somos los Hijos de Fenris", ["Legión: Hijos de Fenris"], []),
        ("astartes", "voy a ser la Pesadilla", [], ["Legión: Pesadilla"]),
        ("astartes", "llamarnos por Skype", [], ["Legión: Skype"]),
        ("astartes", "quiero ser los lobos grises", [], ["Legión: lobos grises"]),
        ("astartes", "somos los lobos grises", [], ["Legión: lobos grises"]),
        ("astartes", "me pido los Ultramarines", ["Legión: Ultramarines"], []),
        ("astartes", "quiero ser el primero", [], []),
        ("astartes", "hola, soy Pedro", [], []),
        ("thule", "quiero ser los enanos", ["Ejército: Enanos"], []),
        ("thule", "yo cojo el imperio", ["Ejército: Imperio"], []),
        ("thule", "quiero ser los Hijos del Norte", [], ["Ejército: Hijos del Norte"]),
    ],
)
def test_a_side_may_be_named_by_wishing_to_be_it(game, typed, given, offered):
    reading = read_in_setup(typed, game)
    guesses = [guess for line in reading.unread for guess in line.proposed]
    assert (said(reading, game), lines_of(guesses, game)) == (given, offered)
