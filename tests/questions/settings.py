"""The matches in which the questions of `sets/` are asked: those of `tests/orders/settings.py`."""

import re
from datetime import UTC, datetime

from pbem.games.astartes.state import Planet
from pbem.games.thule.terms import Building
from pbem.games.values import replace
from tests.orders.settings import ENGLISH, UNOWNED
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


class Group:
    """The steps of both matches, as a group that plays in one language takes them."""

    def __init__(self, language, names):
        self._language, self._names = language, names
        astartes = (self._astartes_setup, self._astartes_orders)
        thule = (self._thule_setup, self._events, self._challenges, self._battles, self._conquest)
        legion, army = self.named("Lobos"), self.named("Enanos")
        # Each setting's writer, and its steps for `Stages`.
        self.settings = {
            "astartes-setup": (legion, astartes[:1]),
            "astartes": (legion, astartes),
            "astartes-master": ("master", astartes),
            "thule-setup": (army, thule[:1]),
            "thule-events": (army, thule[:2]),
            "thule-challenges": (army, thule[:3]),
            "thule-battles": (army, thule[:4]),
            "thule": (army, thule[:4]),
            "thule-conquest": (army, thule),
            "thule-master": ("master", thule[:4]),
        }

    def named(self, name):
        return self._names.get(name, name)

    def _say(self, club, seat, line):
        """Send Spanish lines, which any seat may, with the group's names for those in braces."""
        club.say(self.named(seat), re.sub("{(.*?)}", lambda name: self.named(name[1]), line))

    def _found(self, club, seat):
        legion, home = LEGIONS[seat]
        legion = self.named(legion.replace("Minotauros de Acero", "Minotauros de Bronce"))
        self._say(
            club,
            seat,
            f"Legión: {legion}\nAtributos: Exploración 4+, Expansión 4+, Exterminación 4+\n"
            "Habilidades: Tropas de Choque, Maestros Estrategas\n"
            f"Mundo natal: «{self.named(home)}», Helado, Solar, +1 Capítulo, +1 Dinero",
        )

    def _astartes_setup(self, folder):
        club = Club(folder)
        club.open("astartes", map(self.named, LEGIONS), language=self._language)
        for seat in list(LEGIONS)[1:]:
            self._found(club, seat)
        return club

    def _astartes_orders(self, club):
        def with_known_planets(state):
            planets = {name: p for name, p in state.planets.items() if p.owner or p.sacred}
            for name in map(self.named, UNOWNED):
                planets[name] = Planet(name=name, segmentum="Solar", terrain="Rocoso")
            return replace(state, planets=planets)

        self._found(club, "Lobos")
        change_state(club, with_known_planets)
        self._say(club, "Halcones", "Ofrezco a {Lobos} 2$ por 1 Capítulo")

    def _thule_setup(self, folder):
        club = Club(folder, now=datetime(2026, 12, 1, 10, tzinfo=UTC))
        club.open("thule", map(self.named, ARMIES), language=self._language)
        for seat, army in ARMIES.items():
            self._say(club, seat, f"Ejército: {army}\n{STORY}")
        change_state(club, lambda state: self._with_lands(state, most=1))
        return club

    def _with_lands(self, state, most=None):
        lands = {self.named(seat): names for seat, names in LANDS.items()}
        owners = {name: seat for seat, names in lands.items() for name in names[:most]}
        tiles = {n: replace(tile, owner=owners.get(n)) for n, tile in state.island.tiles.items()}
        players = {s: replace(each, capital=lands[s][0]) for s, each in state.players.items()}
        if most is None:
            tiles["I2"] = replace(tiles["I2"], building=Building.CASTLE)
            writer = self.named("Enanos")
            players[writer] = replace(players[writer], brought_forward=120)
        return replace(state, island=replace(state.island, tiles=tiles), players=players)

    def _events(self, club):
        for seat in ARMIES:
            self._say(club, seat, STORY)
        while club.look(lambda match: not match.stage.between_turns):
            club.pass_deadline()
        change_state(club, self._with_lands)
        run_until(club, "events")

    def _challenges(self, club):
        self._say(club, "Caos", "Evento: Todo o nada")
        run_until(club, "challenges")

    def _battles(self, club):
        for one, other in (*map(reversed, PAIRS.items()), *PAIRS.items()):
            self._say(club, one, f"Desafío a {self.named(other)}")
        run_until(club, "battles")

    def _conquest(self, club):
        self._say(club, "Enanos", "Resultado: victoria marginal")
        self._say(club, "Lagartos", "Resultado: derrota marginal")
        run_until(club, "conquest")


SETTINGS = Group("es", {}).settings
SETTINGS |= {f"en:{name}": each for name, each in Group("en", ENGLISH).settings.items()}
