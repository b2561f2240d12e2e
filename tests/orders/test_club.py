"""Requests for a match, as people write them."""

import pytest

from pbem.orders.club import Guest, ListMatches, OpenMatch, Rematch
from pbem.orders.language import language_of, shared_language
from tests.orders.tables import Line, situation_in

ANA, JAVI = "ana@example.org", "javi@example.com"
BOTH = [("Ana", ANA), ("Javi", JAVI)]


def read(text, language=None):
    situation = situation_in("astartes")
    return (language or shared_language()).read(list(map(Line, text.split("\n"))), situation)


def request(game, name, players=()):
    guests = tuple(Guest(name=who, address=address) for who, address in players)
    return OpenMatch(game=game, name=name, players=guests)


STATED = [
    ("Nueva partida: thule primos", "thule", "primos", []),
    ("Nueva partida: thule amigos, gracias", "thule", "amigos", []),
    ("Nueva partida: thule liga-2027-b", "thule", "liga-2027-b", []),
    ("Nueva partida: primos (thule)", "thule", "primos", []),
    ("Quiero ser máster de una partida de Thule llamada primos", "thule", "primos", []),
    (f"Nueva partida:\nthule primos\nAna {ANA}<mailto:{ANA}>", "thule", "primos", BOTH[:1]),
    ("Nueva partida: thule otra", "thule", "otra", []),
    ("nueva partida thule primos", "thule", "primos", []),
    ("NUEVA PARTIDA: Astartes, Cruzada-2", "astartes", "Cruzada-2", []),
    ("Nueva partida: tule los primos", "thule", "los-primos", []),
    ("Hola! Quiero abrir una partida de Thule que se llame primos. Gracias", "thule", "primos", []),
    ("ábreme una partida de astartes llamada «La gran cruzada»", "astartes", "La-gran-cruzada", []),
    (
        "me gustaría montar una campaña de la Conquista de Thule, nombre: oficina",
        "thule",
        "oficina",
        [],
    ),
    (f"Nueva partida: thule primos\nAna <{ANA}>\nJavi <{JAVI}>", "thule", "primos", BOTH),
    (f"Nueva partida: thule primos Ana <{ANA}> Javi <{JAVI}>", "thule", "primos", BOTH),
    (f"Nueva partida: thule primos con Ana ({ANA}) y Javi ({JAVI})", "thule", "primos", BOTH),
    (
        f"Nueva partida: thule primos\nJugadores:\n- Ana: {ANA}\n- Javi, {JAVI}",
        "thule",
        "primos",
        BOTH,
    ),
    (
        f"Nueva partida: thule primos\nInvita a Ana {ANA}\nInvita a Javi {JAVI}",
        "thule",
        "primos",
        BOTH,
    ),
    (f"Nueva partida: thule primos\n{ANA} (Ana), {JAVI} como Javi", "thule", "primos", BOTH),
    (
        f"Nueva partida\nJuego: thule\nNombre: primos\nJugadores: Ana {ANA}, Javi {JAVI}",
        "thule",
        "primos",
        BOTH,
    ),
    (
        f"Nueva partida: thule primos, {ANA}, {JAVI}",
        "thule",
        "primos",
        [("ana", ANA), ("javi", JAVI)],
    ),
    (
        f"Nueva partida: thule primos\nJuegan mi prima Ana, {JAVI} y yo como Enanos",
        "thule",
        "primos",
        [("javi", JAVI), ("Enanos", "")],
    ),
    (
        f"Nueva partida: thule primos\nAna {ANA}\nYo también juego",
        "thule",
        "primos",
        [("Ana", ANA), ("", "")],
    ),
    (f"Nueva partida: thule primos\nAna {ANA}\nYo no juego", "thule", "primos", [("Ana", ANA)]),
    (f"Nueva partida: thule primos\n\nUn saludo,\nJavi\n{JAVI}", "thule", "primos", []),
    ("Nueva partida: ajedrez primos", "", "", []),
]


@pytest.mark.parametrize(("text", "game", "name", "players"), STATED)
def test_a_request_is_read_whole_and_its_line_reads_back(text, game, name, players):
    wanted = request(game, name, players)
    for typed in (text, shared_language().line(wanted)):
        reading = read(typed)
        assert [item.command for item in reading.understood] == [wanted], typed
        assert not reading.unread


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Nueva partida: thule", request("thule", "")),
        ("¿me puedes abrir una partida de thule?", request("thule", "")),
        ("nueva partida de thule porfa", request("thule", "")),
        ("nueva partida de thule el sábado", request("thule", "el-sábado")),
        ("Nueva partida de thule si os apetece", request("thule", "")),
        ("Nueva partida: thule primos, pero no antes de marzo", request("thule", "primos")),
        (f"quiero montar una partida de thule con Ana ({ANA})", request("thule", "", BOTH[:1])),
    ],
)
def test_one_with_no_name_or_with_a_hedge_is_only_proposed(text, wanted):
    reading = read(text)
    assert not reading.understood
    assert [line.proposed for line in reading.unread] == [(wanted,)]


@pytest.mark.parametrize(
    "text",
    [
        "ojalá haya otra partida pronto",
        "no quiero abrir una partida de thule",
        "en la otra partida de thule gané yo",
        "el año pasado montamos una partida de thule",
        "os espero en la revancha, cobardes",
        "mis partidas siempre acaban mal",
    ],
)
def test_talk_of_matches_asks_for_nothing(text):
    assert not read(text, language_of("astartes")).understood


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Mis partidas", ListMatches()),
        ("hola, dime mis partidas por favor", ListMatches()),
        ("¿en qué partidas estoy?", ListMatches()),
        ("Revancha", Rematch()),
        ("¡quiero la revancha!", Rematch()),
    ],
)
def test_the_short_commands(text, command):
    assert [item.command for item in read(text).understood] == [command]


def test_an_order_beside_a_request_is_kept_and_a_guests_line_is_no_command():
    text = (
        f"Explorar Solar\nNueva partida: thule primos\nInvita a Ana {ANA}\nNueva dirección {JAVI}"
    )
    language = language_of("astartes")
    assert [language.line(item.command) for item in read(text, language).understood] == [
        "Explorar Solar",
        f"Nueva partida: thule primos, con Ana <{ANA}>",
        f"Nueva dirección {JAVI}",
    ]


def test_a_name_with_an_and_is_whole_on_a_line_of_its_own():
    (item,) = read(f"Nueva partida: thule primos\nOrcos y Goblins <{ANA}>").understood
    assert item.command == request("thule", "primos", [("Orcos y Goblins", ANA)])
