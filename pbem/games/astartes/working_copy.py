"""The working copy on which a turn is resolved. Only here does anything change in place."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from pbem.games.astartes import events
from pbem.games.astartes.events import CancelReason, LedgerEntry
from pbem.games.astartes.galaxy import Galaxy, held_by, vacated
from pbem.games.astartes.orders import Action, Explore, Produce, Reinforce
from pbem.games.astartes.position import Position
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, Resources
from pbem.games.astartes.throws import Throw
from pbem.games.contract import Context, Event, Seat
from pbem.games.dice import Label, by_lot
from pbem.games.values import replace

A = TypeVar("A", bound=Action | Reinforce)


def target_of(order: Action | Reinforce) -> str:
    match order:
        case Explore():
            return order.segmentum
        case Produce():
            return ""
        case _:
            return order.planet


@dataclass(frozen=True)
class FundedAction(Generic[A]):
    """A legal order whose cost is set aside, until it is paid or cancelled."""

    position: Position
    order: A
    cost: Resources
    occurrence: int = 0
    revision: int = 0

    @property
    def seat(self) -> Seat:
        return self.position.seat


@dataclass
class LegionForces:
    """Where a legion's money and chapters are, as the turn goes."""

    money: int
    reserve: int
    garrisons: dict[str, int]
    explored: dict[str, int]
    artefacts: set[str]
    # In battle or on their way back, where nothing else can hurt them.
    away: int = 0
    entries: list[LedgerEntry] = field(default_factory=list)

    @property
    def held(self) -> Resources:
        chapters = self.reserve + self.away + sum(self.garrisons.values())
        return Resources(chapters=chapters, money=self.money)

    def add(self, amount: Resources) -> None:
        self.reserve += amount.chapters
        self.money += amount.money

    def note(self, reason: events.LedgerReason, about: str, amount: Resources) -> None:
        if amount:
            self.entries.append(
                LedgerEntry(
                    reason=reason, about=about, chapters=amount.chapters, money=amount.money
                )
            )

    def gain(self, reason: events.LedgerReason, about: str, amount: Resources) -> None:
        self.add(amount)
        self.note(reason, about, amount)

    def kill(self, most: int, places: Sequence[str | None]) -> int:
        """Kill up to `most` chapters, and return how many died.

        They come from `places` in order, where None is the reserve, and then from the largest
        garrisons.
        """
        killed = 0
        for _ in range(most):
            largest = sorted(self.garrisons, key=lambda name: (-self.garrisons[name], name))
            manned = [place for place in (*places, *largest) if self._troops_in(place)]
            if not manned:
                break
            if manned[0] is None:
                self.reserve -= 1
            else:
                self.garrisons[manned[0]] -= 1
            killed += 1
        return killed

    def _troops_in(self, place: str | None) -> int:
        return self.reserve if place is None else self.garrisons.get(place, 0)


class Turn:
    def __init__(self, state: AstartesState, context: Context[AstartesRules]) -> None:
        self.number = state.turn
        self.rules = context.rules
        self.dice = context.dice
        # As the turn began, which is what legality, Defensas and skills are read from.
        self.start = Galaxy(state)
        self.positions = {
            seat: Position.of(state, seat, self.rules, self.start) for seat in sorted(state.legions)
        }
        self.planets = dict(state.planets)
        self.forces: dict[Seat, LegionForces] = {}
        self.changed_hands: set[str] = set()
        self.sabotaged: set[str] = set()
        # By planet, those that both players agreed on.
        self.reinforcements: dict[str, list[FundedAction[Reinforce]]] = defaultdict(list)
        # Each spy with his victim.
        self.spies: set[tuple[Seat, Seat]] = set()
        self.events: list[Event] = []

    def tell(self, kind: type[events.PersonalEvent], seat: Seat, **facts: Any) -> None:
        self.events.append(kind(to=(seat,), seat=seat, **facts))

    def label(self, act: FundedAction[Any], action: str, part: str = "") -> Label:
        target = target_of(act.order)
        return Label(self.number, act.seat, action, target, act.occurrence, part, act.revision)

    def attempt(self, act: FundedAction[Any], action: str, throw: Throw) -> Throw:
        """Pay for an action, and roll for it."""
        self.pay(act, act.cost)
        return throw.showing(self.dice.roll(self.label(act, action)))

    def pay(self, act: FundedAction[Any], spent: Resources) -> None:
        if spent:
            entry = LedgerEntry(
                reason="action",
                action=act.order.kind,
                about=target_of(act.order),
                chapters=-spent.chapters,
                money=-spent.money,
            )
            self.forces[act.seat].entries.append(entry)

    def cancel(self, act: FundedAction[Any], why: CancelReason) -> None:
        self.forces[act.seat].add(act.cost)
        self.tell(events.Cancelled, act.seat, order=act.order, why=why)

    def in_random_order(self, acts: Iterable[FundedAction[A]]) -> Iterator[FundedAction[A]]:
        """Yield the actions planet by planet, and in random order on each planet."""
        for rivals in by_target(acts):
            lots = [(self.label(act, "lot", act.order.kind), act) for act in rivals]
            yield from by_lot(self.dice, lots)

    def on_same_owner(self, acts: Iterable[FundedAction[A]]) -> Iterator[FundedAction[A]]:
        """Yield each action whose target has not changed hands by then, and cancel the others."""
        for act in acts:
            if target_of(act.order) in self.changed_hands:
                self.cancel(act, "changed_hands")
            else:
                yield act

    def update(self, name: str, **changes: object) -> None:
        self.planets[name] = replace(self.planets[name], **changes)

    def hand_over(self, name: str, seat: Seat | None, how: events.OwnerChange) -> None:
        planet = self.planets[name]
        if planet.owner is not None:
            loser = self.forces[planet.owner]
            loser.away += loser.garrisons.pop(name, 0)
        self.changed_hands.add(name)
        self.events.append(
            events.WorldChanged(planet=name, how=how, before=planet.owner, after=seat)
        )
        if seat is None:
            self.planets[name] = vacated(planet)
            return
        legion = self.positions[seat].legion
        self.planets[name] = held_by(planet, seat, legion, self.number, self.rules)
        self.learn(seat, name)

    def learn(self, seat: Seat, planet: str) -> None:
        self.forces[seat].explored.setdefault(planet, self.number)

    def search_ruins(self, seat: Seat, label: Label) -> None:
        """Give a seat the artefact in the ruins of the label's planet, if nobody has taken it."""
        if self.planets[label.target].ruins:
            self.update(label.target, ruins=False)
            self.find_artefact(seat, label, "ruins")

    def find_artefact(self, seat: Seat, label: Label, source: Literal["ruins", "natives"]) -> None:
        every = self.rules.artefacts.keys()
        self.draw_artefact(seat, label, source, every - self.forces[seat].artefacts or every)

    def draw_artefact(
        self, seat: Seat, label: Label, source: events.ArtefactSource, among: Iterable[str]
    ) -> None:
        names = sorted(among)
        label = label._replace(action="artefact", part=source)
        name = names[self.dice.roll(label, len(names)) - 1] if len(names) > 1 else names[0]
        held = self.forces[seat].artefacts
        facts = {"artefact": name, "source": source, "planet": label.target}
        self.tell(events.ArtefactGained, seat, new=name not in held, **facts)
        held.add(name)


def by_target(acts: Iterable[FundedAction[A]]) -> list[list[FundedAction[A]]]:
    groups = defaultdict(list)
    for act in acts:
        groups[target_of(act.order)].append(act)
    return [groups[target] for target in sorted(groups)]
