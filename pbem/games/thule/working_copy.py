"""The working copy that a move changes, so that rules read as plain steps and stay pure."""

from datetime import UTC

from pbem.games.contract import Context, Event, Seat, Step
from pbem.games.dice import Label
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import Battle, ThulePlayer, ThuleState, TreasuryEntry
from pbem.games.thule.terms import Hex
from pbem.games.values import replace


class Campaign:
    def __init__(self, state: ThuleState, context: Context[ThuleRules]) -> None:
        self.state = state
        self.context = context
        self.rules = context.rules
        # Sums and differences of local times go wrong when the clocks change.
        self.now = context.now.astimezone(UTC)
        self.events: list[Event] = []
        self.report: int | None = None

    def step(self) -> Step[ThuleState]:
        return Step(self.state, tuple(self.events), self.report)

    def tell(self, event: Event) -> None:
        self.events.append(event)

    def player(self, seat: Seat) -> ThulePlayer:
        return self.state.players[seat]

    def change(self, **changes: object) -> None:
        self.state = replace(self.state, **changes)

    def change_player(self, seat: Seat, **changes: object) -> None:
        self.change(players=self.state.players | {seat: replace(self.player(seat), **changes)})

    def change_orders(self, seat: Seat, **changes: object) -> None:
        self.change_player(seat, orders=replace(self.player(seat).orders, **changes))

    def change_stories(self, seat: Seat, **changes: object) -> None:
        self.change_player(seat, stories=replace(self.player(seat).stories, **changes))

    def change_hex(self, name: Hex, **changes: object) -> None:
        self.change(island=self.state.island.with_tile(name, changed=self.state.turn, **changes))

    def change_battle(self, battle: Battle, **changes: object) -> Battle:
        changed = replace(battle, **changes)
        self.change(battles=self.state.battles | {changed.key: changed})
        return changed

    def change_side(self, battle: Battle, seat: Seat, **changes: object) -> Battle:
        side = replace(battle.sides[seat], **changes)
        return self.change_battle(battle, sides=battle.sides | {seat: side})

    def drop_battle(self, battle: Battle) -> None:
        self.change(battles={k: v for k, v in self.state.battles.items() if k != battle.key})

    def dequeue(self, *seats: Seat) -> None:
        self.change(
            queue=tuple(seat for seat in self.state.queue if seat not in seats),
            passed=tuple(seat for seat in self.state.passed if seat not in seats),
        )
        if self.state.picker and self.state.picker.seat in seats:
            self.change(picker=None)

    def add_points(self, seat: Seat, amount: int) -> None:
        self.change_player(seat, points=self.player(seat).points + amount)

    def book(self, seat: Seat, entry: TreasuryEntry) -> None:
        """Add or take crowns. A treasury is the sum of its ledger, so this is the only way."""
        ledger = self.player(seat).ledger
        keys = (f"{entry.turn} {entry.source} {number}" for number in range(len(ledger) + 1))
        key = next(key for key in keys if key not in ledger)
        self.change_player(seat, ledger=ledger | {key: entry})

    def roll(self, label: Label, count: int) -> tuple[int, ...]:
        dice = self.context.dice
        return tuple(dice.roll(label._replace(part=str(die))) for die in range(1, count + 1))
