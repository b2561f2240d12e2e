"""The matches in which the questions of `sets/` are asked: those of `tests/orders/settings.py`."""

from datetime import UTC, datetime

from pbem.games.astartes.state import Planet
from pbem.games.thule.terms import Building
from pbem.games.values import replace
from tests.orders.settings import UNOWNED
from tests.orders.tables import ARMIES, LEGIONS
from tests.support.stages import STORY, run_until
from tests.support.table import Club

LANDS = {
    "Enanos": ("I1", "I2"),
    "Lagartos": ("I5", "I4", "H5"),
    "Caos": ("E1", "E2", "D1", "F1"),
    "Oscuros": ("A1", "A2", "B1"),
    "Silvanos": ("A5", "A4", "B6"),
    "Slaanesh": ("E9", "E8", "D8"),
}
PAIRS = {"Enanos": "Lagartos", "Caos": "Oscuros", "Silvanos": "Slaanesh"}


def change_state(club, change):
    with club.home.database.transaction() as session:
        match = club.load(session)
        match.row.state = change(match.state).model_dump_json()


def _found(club, seat):
    legion, home = LEGIONS[seat]
    club.say(
        seat,
        f"Legión: {legion}\nAtributos: Exploración 4+, Expansión 4+, Exterminación 4+\n"
        "Habilidades: Tropas de Choque, Maestros Estrategas\n"
        f"Mundo natal: «{home}», Helado, Solar, +1 Capítulo, +1 Dinero",
    )


def _astartes_setup(folder):
    club = Club(folder)
    club.open("astartes", LEGIONS)
    for seat in list(LEGIONS)[1:]:
        _found(club, seat)
    return club


def _astartes_orders(club):
    def with_known_planets(state):
        planets = {name: each for name, each in state.planets.items() if each.owner or each.sacred}
        free = {name: Planet(name=name, segmentum="Solar", terrain="Rocoso") for name in UNOWNED}
        return replace(state, planets=planets | free)

    _found(club, "Lobos")
    change_state(club, with_known_planets)
    club.say("Halcones", "Ofrezco a Lobos 2$ por 1 Capítulo")


def _thule_setup(folder):
    club = Club(folder, now=datetime(2026, 12, 1, 10, tzinfo=UTC))
    club.open("thule", ARMIES)
    for seat, army in ARMIES.items():
        club.say(seat, f"Ejército: {army}\n{STORY}")
    change_state(club, lambda state: _with_lands(state, most=1))
    return club


def _with_lands(state, most=None):
    owners = {name: seat for seat, names in LANDS.items() for name in names[:most]}
    tiles = {n: replace(tile, owner=owners.get(n)) for n, tile in state.island.tiles.items()}
    players = {s: replace(each, capital=LANDS[s][0]) for s, each in state.players.items()}
    if most is None:
        tiles["I2"] = replace(tiles["I2"], building=Building.CASTLE)
        players["Enanos"] = replace(players["Enanos"], brought_forward=120)
    return replace(state, island=replace(state.island, tiles=tiles), players=players)


def _thule_events(club):
    for seat in ARMIES:
        club.say(seat, STORY)
    while club.look(lambda match: not match.stage.between_turns):
        club.pass_deadline()
    change_state(club, _with_lands)
    run_until(club, "events")


def _thule_challenges(club):
    club.say("Caos", "Evento: Todo o nada")
    run_until(club, "challenges")


def _thule_battles(club):
    for one, other in PAIRS.items():
        club.say(other, f"Desafío a {one}")
    for one, other in PAIRS.items():
        club.say(one, f"Desafío a {other}")
    run_until(club, "battles")


def _thule_conquest(club):
    club.say("Enanos", "Resultado: victoria marginal")
    club.say("Lagartos", "Resultado: derrota marginal")
    run_until(club, "conquest")


_ASTARTES = (_astartes_setup, _astartes_orders)
_THULE = (_thule_setup, _thule_events, _thule_challenges, _thule_battles, _thule_conquest)
# Each setting's writer, and its steps for `Stages`.
SETTINGS = {
    "astartes-setup": ("Lobos", _ASTARTES[:1]),
    "astartes": ("Lobos", _ASTARTES),
    "astartes-master": ("master", _ASTARTES),
    "thule-setup": ("Enanos", _THULE[:1]),
    "thule-events": ("Enanos", _THULE[:2]),
    "thule-challenges": ("Enanos", _THULE[:3]),
    "thule-battles": ("Enanos", _THULE[:4]),
    "thule": ("Enanos", _THULE[:4]),
    "thule-conquest": ("Enanos", _THULE),
    "thule-master": ("master", _THULE[:4]),
}
