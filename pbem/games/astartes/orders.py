"""What players and the master can say in Astartes. Each docstring gives the canonical line.

Planets, Segmenta, skills, natives and artefacts go by the name that players read, and players
by their seat. Amounts are as typed: the rules, not the types, refuse a wrong one.
"""

from typing import Annotated, Literal

from pbem.games.contract import Order, Override, Query, Seat
from pbem.games.values import BY_KIND, Value


class NameLegion(Order, tag="NameLegion"):
    """Legión: Lobos de Ceniza"""

    secret = False

    name: str


class SetAttributes(Order, tag="SetAttributes"):
    """Atributos: Exploración 4+, Expansión 5+, Exterminación 3+ (any may be missing)"""

    exploration: int | None = None
    expansion: int | None = None
    extermination: int | None = None


class ChooseSkills(Order, tag="ChooseSkills"):
    """Habilidades: Tropas de Choque, Maestros Estrategas (or one at a time)"""

    skills: tuple[str, ...]


class SetHomeworld(Order, tag="SetHomeworld"):
    """Mundo natal: Fenrak, Helado, Obscurus, +2 Capítulos, +0 Dinero (any may be missing)"""

    secret = False

    name: str | None = None
    terrain: str | None = None
    segmentum: str | None = None
    chapters: int | None = None
    money: int | None = None


class Explore(Order, tag="Explore"):
    """Explorar Obscurus [+1] [como Remanso]"""

    listed = True

    segmentum: str
    boost: int = 0
    name: str | None = None


class Scout(Order, tag="Scout"):
    """Explorar Aurora (a planet on the map; a "+1" is understood, and refused)"""

    listed = True

    planet: str
    boost: int = 0


class Spy(Order, tag="Spy"):
    """Espionaje Aurora [culpando a Toros] [matando]"""

    listed = True

    planet: str
    blame: Seat | None = None
    kill: bool = False


class Sabotage(Order, tag="Sabotage"):
    """Sabotaje (2) Aurora [culpando a Toros] [sin tocar defensas]"""

    listed = True

    planet: str
    damage: int = 1
    blame: Seat | None = None
    spare_defences: bool = False


class Colonise(Order, tag="Colonise"):
    """Colonización Remanso [+1]"""

    listed = True

    planet: str
    boost: int = 0


class Invade(Order, tag="Invade"):
    """Invasión (4) Aurora [con Cuervos y Toros] [solo si viene] [para Cuervos]
    [bajas primero Lobos]"""

    listed = True

    planet: str
    chapters: int
    allies: tuple[Seat, ...] = ()
    only_together: bool = False
    keeper: Seat | None = None
    losses_first: Seat | None = None


class Bombard(Order, tag="Bombard"):
    """Bombardeo (3) Aurora [y destruir]"""

    listed = True

    planet: str
    damage: int = 1
    destroy: bool = False


class Produce(Order, tag="Produce"):
    """Producción [Dinero | Capítulos | 2 Capítulos 1$ | 1 Capítulo | 2$]"""

    listed = True

    # "Dinero" or "Capítulos" with no amount.
    only: Literal["money", "chapters"] | None = None
    # With one amount, the rest goes to the other resource.
    chapters: int | None = None
    money: int | None = None


class Fortify(Order, tag="Fortify"):
    """Defensa Fenrak"""

    listed = True

    planet: str


class Garrison(Order, tag="Garrison"):
    """Guarnición (3) Fenrak"""

    planet: str
    chapters: int


class Reinforce(Order, tag="Reinforce"):
    """Refuerzo (2) Aurora [para Lobos] [bajas primero Lobos]"""

    planet: str
    chapters: int
    keeper: Seat | None = None
    losses_first: Seat | None = None


class AcceptReinforcement(Order, tag="AcceptReinforcement"):
    """Acepto refuerzo (2) de Cuervos en Fenrak [para Lobos] [bajas primero Lobos]"""

    planet: str
    chapters: int
    ally: Seat
    keeper: Seat | None = None
    losses_first: Seat | None = None


class Abandon(Order, tag="Abandon"):
    """Abandonar Remanso"""

    planet: str


class Diplomacy(Order, tag="Diplomacy"):
    """Diplomacia con Eldar | Humanos Hostiles: sí | no"""

    natives: str
    on: bool


class MinimumGarrisons(Order, tag="MinimumGarrisons"):
    """Guarnición mínima[: no]"""

    on: bool = True


class Autopilot(Order, tag="Autopilot"):
    """Piloto automático: sí | no"""

    on: bool


class InviteAlly(Order, tag="InviteAlly"):
    """Invito a Toros a invadir Aurora"""

    ally: Seat
    planet: str


class Declare(Order, tag="Declare"):
    """Pacto con Cuervos | Rompo el pacto con Cuervos | Guerra a Cuervos | Paz con Cuervos"""

    to: Seat
    stance: Literal["pact", "end_pact", "war", "end_war"]


class Rename(Order, tag="Rename"):
    """Renombra Remanso como Nueva Fenrak"""

    planet: str
    name: str


class Goods(Value):
    """3$ y 2 Capítulos y planeta Remanso y la localización de Aurora y artefacto <name>"""

    money: int = 0
    chapters: int = 0
    planets: tuple[str, ...] = ()
    locations: tuple[str, ...] = ()
    artefacts: tuple[str, ...] = ()

    @property
    def empty(self) -> bool:
        return self == Goods()


class Offer(Order, tag="Offer"):
    """Ofrezco a Cuervos 3$ por 2 Capítulos (with no "por" when it asks for nothing)"""

    to: Seat
    gives: Goods
    asks: Goods = Goods()


class Gift(Order, tag="Gift"):
    """Doy a Cuervos la localización de Remanso"""

    to: Seat
    gives: Goods


class AcceptOffer(Order, tag="AcceptOffer"):
    """Acepto oferta [2] [de Cuervos]"""

    sender: Seat | None = None
    number: int | None = None


class RejectOffer(Order, tag="RejectOffer"):
    """Rechazo oferta [2] [de Cuervos]"""

    sender: Seat | None = None
    number: int | None = None


class Repeat(Order, tag="Repeat"):
    """Repite"""

    listed = True


Creation = NameLegion | SetAttributes | ChooseSkills | SetHomeworld
Action = Explore | Scout | Spy | Sabotage | Colonise | Invade | Bombard | Produce | Fortify
FreeOrder = Garrison | Reinforce | AcceptReinforcement | Abandon | Diplomacy | MinimumGarrisons
Trade = Offer | Gift | AcceptOffer | RejectOffer
Announcement = InviteAlly | Declare | Rename
# What `Repeat` gives again.
Repeatable = Action | Garrison | Reinforce | AcceptReinforcement
SingleOrder = Action | FreeOrder | Trade | Announcement | Repeat


class EveryTurn(Order, tag="EveryTurn"):
    """Cada turno: Producción Dinero (any order is understood, and only an action stands)"""

    order: Annotated[SingleOrder, BY_KIND]


class EndEveryTurn(Order, tag="EndEveryTurn"):
    """Cada turno: nada"""

    withdraws = True


class AskOdds(Query, tag="AskOdds"):
    """Probabilidades 4 contra 2 [con 1 Defensa] [rival 3+]"""

    attackers: int
    defenders: int
    defences: int = 0
    rival: int | None = None


class AddResources(Override, tag="AddResources"):
    """Suma 2$ [y 1 Capítulo] a Lobos"""

    seat: Seat
    money: int = 0
    chapters: int = 0


class TakeResources(Override, tag="TakeResources"):
    """Resta [2$ y] 1 Capítulo a Lobos (the amounts are positive)"""

    seat: Seat
    money: int = 0
    chapters: int = 0


class SetPlanetOwner(Override, tag="SetOwner"):
    """Remanso es de Lobos | nadie"""

    planet: str
    seat: Seat | None


class CreatePlanet(Override, tag="CreatePlanet"):
    """Crea planeta Edén, Solar[, Helado][, +1 Capítulos][, +0 Dinero][, Defensa 1][, Orkos]"""

    name: str
    segmentum: str
    terrain: str | None = None
    chapters: int = 0
    money: int = 0
    defences: int = 0
    natives: str | None = None


class GrantArtefact(Override, tag="GrantArtefact"):
    """Da artefacto <name> a Lobos"""

    seat: Seat
    artefact: str


class RemoveArtefact(Override, tag="RemoveArtefact"):
    """Quita artefacto <name> a Lobos"""

    seat: Seat
    artefact: str


class StartHeresy(Override, tag="StartHeresy"):
    """Empieza la Herejía"""


TurnOrder = SingleOrder | EveryTurn | EndEveryTurn
AstartesOrder = Creation | TurnOrder | Autopilot
AstartesOverride = (
    AddResources
    | TakeResources
    | SetPlanetOwner
    | CreatePlanet
    | GrantArtefact
    | RemoveArtefact
    | StartHeresy
)
