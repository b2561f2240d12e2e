"""What players and the master can tell Thule. Each docstring gives the canonical line."""

from datetime import date
from typing import Annotated, Self

from pbem.games.contract import Command, Order, Override, Query, Seat
from pbem.games.thule.terms import (
    BattleOutcome,
    Building,
    Card,
    FinaleEnding,
    Grade,
    Hex,
    Resource,
    Terrain,
)
from pbem.games.values import UNSTORED_IF_NONE, Value, replace


class NameArmy(Order, tag="NameArmy"):
    """`Ejército: Enanos`. Any name will do; one of `rules.armies` is spelt as it is there."""

    secret = False

    name: str


class ChooseTerritory(Order, tag="ChooseTerritory"):
    """`Territorio B2, C2, C3`."""

    hexes: tuple[Hex, ...]


class Choice(Value):
    """One entry of a ranked list of events.

    `Desastre contra Caos`, `El oro de los tontos contra Caos`, `Diplomacia con Lagartos`,
    `Prosperidad constructiva, Mina en C7`, `Exploradores`, or with no card `ninguno`.
    """

    card: Card | None
    target: Seat | None = None
    building: Building | None = None
    hex: Hex | None = None


class PickEvent(Order, tag="PickEvent"):
    """`Evento: Desastre contra Caos, si no Exploradores`, `Evento: ninguno`."""

    secret = False
    looks_ahead = True

    choices: tuple[Choice, ...]


class Challenge(Order, tag="Challenge"):
    """`Desafío a Caos, si no a Silvanos`."""

    secret = False
    looks_ahead = True

    rivals: tuple[Seat, ...]


class SpendCrowns(Order, tag="SpendCrowns"):
    """`Coronas 120`."""

    amount: int


class AboutBattle(Command):
    """A command that may say which of a player's battles it means: `del turno 1 contra Caos`."""

    rival: Annotated[Seat | None, UNSTORED_IF_NONE] = None
    turn: Annotated[int | None, UNSTORED_IF_NONE] = None


class ReportResult(AboutBattle, Order, tag="ReportResult"):
    """`Resultado: victoria marginal, 1450 a 1020`, `Resultado contra Caos: empate`."""

    secret = False
    takes_prose = True

    outcome: BattleOutcome
    # None for a draw.
    grade: Grade | None = None
    # Victory points, in the order typed.
    score: tuple[int, int] | None = None
    # A battle report, as prose or attachments, came with it. The line does not show this.
    told: bool = False

    def with_prose(self) -> Self:
        return replace(self, told=True)


class WithdrawResult(AboutBattle, Order, tag="WithdrawResult"):
    """`Retira resultado`."""

    withdraws = True
    secret = False


class DisputeResult(AboutBattle, Order, tag="DisputeResult"):
    """`Disputo resultado`."""

    secret = False


class PostponeBattle(AboutBattle, Order, tag="PostponeBattle"):
    """`Aplaza batalla hasta el 6 de febrero de 2027`."""

    secret = False

    # With none, the day that his rival has asked for, or else the last that is allowed.
    until: date | None = None


class CountAsStory(Order, tag="CountAsStory"):
    """`Vale como historia`."""

    secret = False
    claims_story = True


class GiveEpithet(Order, tag="GiveEpithet"):
    """`Sobrenombre: Thorgrim, el Vengador de Agravios, con hacha rúnica`.

    With a place, `Sobrenombre: Krell, el Saqueador de Karak Azul`. The equipment is optional.
    """

    secret = False
    goes_last = True
    narrated = True

    character: str
    # An `Epithet.name`, such as "el Saqueador", without its place.
    epithet: str
    place: str = ""
    equipment: str = ""


class SetEquipment(Order, tag="SetEquipment"):
    """`Equipo de Thorgrim: hacha rúnica y escudo`, for a character who has a sobrenombre."""

    secret = False
    goes_last = True
    narrated = True

    character: str
    equipment: str


class ClaimHex(Order, tag="Claim"):
    """`Reclamar D7, si no E8`: one hex, the first of these that can be had."""

    listed = True

    hexes: tuple[Hex, ...]


class ConquerHex(Order, tag="Conquer"):
    """`Conquistar F3, si no F4`: one hex, the first of these that can be had."""

    listed = True

    hexes: tuple[Hex, ...]


class Build(Order, tag="Build"):
    """`Construir Mina en C7`."""

    listed = True

    building: Building
    hex: Hex


class Raid(Order, tag="Raid"):
    """`Incursión`, `Incursión (3)`."""

    listed = True

    times: int = 1


Purchase = ClaimHex | ConquerHex | Build | Raid
BattleOrder = ReportResult | WithdrawResult | DisputeResult | PostponeBattle
ThuleOrder = (
    NameArmy
    | ChooseTerritory
    | PickEvent
    | Challenge
    | SpendCrowns
    | BattleOrder
    | CountAsStory
    | GiveEpithet
    | SetEquipment
    | Purchase
)


class ShowScenarios(Query, tag="ShowScenarios"):
    """`Escenarios`."""


class AdmitStory(Override, tag="AdmitStory"):
    """`Admite historia de Caos`."""

    seat: Seat


class Skip(Override, tag="Skip"):
    """`Salta a Caos`."""

    seat: Seat


class Pair(Override, tag="Pair"):
    """`Empareja Caos con Enanos`."""

    first: Seat
    second: Seat


class SetResult(Override, tag="SetResult"):
    """`Resultado Caos contra Enanos: victoria decisiva de Caos`, `…: empate`."""

    first: Seat
    second: Seat
    # Both None for a draw.
    winner: Seat | None = None
    grade: Grade | None = None
    # For when the same two have two battles: `Resultado del turno 1 Caos contra Enanos: …`.
    turn: Annotated[int | None, UNSTORED_IF_NONE] = None


class Forfeit(AboutBattle, Override, tag="Forfeit"):
    """`Incomparecencia de Caos`."""

    seat: Seat


class AnnulResult(AboutBattle, Override, tag="AnnulResult"):
    """`Anula resultado de Caos`."""

    seat: Seat


class PostponeFor(AboutBattle, Override, tag="PostponeFor"):
    """`Aplaza batalla de Caos hasta el 6 de febrero de 2027`."""

    seat: Seat
    until: date | None = None


class Adjust(Override, tag="Adjust"):
    """`Suma 50 Coronas a Caos`, or with a negative amount `Resta 2 Puntos a Caos`."""

    seat: Seat
    resource: Resource
    amount: int


class SetHexOwner(Override, tag="SetOwner"):
    """`D7 es de Caos`, `D7 es de nadie`."""

    hex: Hex
    owner: Seat | None


class SetTerrain(Override, tag="SetTerrain"):
    """`D7 es colina`, or with no terrain `D7 es mar`."""

    hex: Hex
    terrain: Terrain | None


class PutBuilding(Override, tag="PutBuilding"):
    """`Pon Mina en D7`."""

    building: Building
    hex: Hex


class RemoveBuilding(Override, tag="RemoveBuilding"):
    """`Quita construcción de D7`."""

    hex: Hex


class ChartIsland(Override, tag="ChartIsland"):
    """`Isla: A: L C ~; B: B L M; desembarcos: A1, B3; ruinas: B2; A2 se llama Loma Alta`."""

    # From A, each from the top, with None for sea. With no columns the land stays as it is.
    columns: tuple[tuple[Terrain | None, ...], ...] = ()
    landings: tuple[Hex, ...] = ()
    ruins: Hex | None = None
    places: tuple[tuple[Hex, str], ...] = ()


class NameHex(Override, tag="NameHex"):
    """`D7 se llama Loma Alta`, or with no name `Quita nombre de D7`."""

    hex: Hex
    place: str = ""


class SetScenarios(Override, tag="SetScenarios"):
    """`Escenarios: El puente roto | Campo abierto`."""

    texts: tuple[str, ...]


class RemoveScenario(Override, tag="RemoveScenario"):
    """`Quita escenario: El vado`. It goes by text, since each removal renumbers the list."""

    text: str


class AddScenario(Override, tag="AddScenario"):
    """`Añade escenario: texto`."""

    text: str


class NewEpithet(Value):
    """`el Rompecráneos (repite las tiradas para herir)`. The effect is optional."""

    name: str
    effect: str = ""


class SetEpithets(Override, tag="SetEpithets"):
    """`Sobrenombres de Orcos: el Grande (+1 F); el Astuto (+1 I); el Verde (causa miedo)`."""

    # An army's name, or the seat of the player who leads it.
    army: str
    epithets: tuple[NewEpithet, ...]


class EndFinale(Override, tag="EndFinale"):
    """`Batalla final: gana Caos`, `…: ganan los aliados`, `…: sobrevive Enanos`."""

    ending: FinaleEnding
    # None when the allies win.
    seat: Seat | None = None


BattleOverride = SetResult | Forfeit | AnnulResult | PostponeFor
SetupOverride = ChartIsland | NameHex | SetScenarios | AddScenario | RemoveScenario | SetEpithets
ThuleOverride = (
    AdmitStory
    | Skip
    | Pair
    | BattleOverride
    | Adjust
    | SetHexOwner
    | SetTerrain
    | PutBuilding
    | RemoveBuilding
    | SetupOverride
    | EndFinale
)
