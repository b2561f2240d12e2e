"""The orders that a mail has given so far, while later clauses may still change them."""

from dataclasses import dataclass, field, replace

from pbem.orders.reader.clauses import Clause
from pbem.orders.reader.grammar import OrderDeclaration
from pbem.orders.reader.scope import Scope
from pbem.orders.reader.stance import Judgement, Stance, doubtful, weakest
from pbem.orders.reading import Problem

# How many earlier orders a later clause may reach.
REACH = 12


@dataclass(eq=False)
class OrderDraft:
    clause: Clause
    judgement: Judgement
    scope: Scope
    # What to do instead, in order, if it cannot be had.
    fallbacks: list[Clause] = field(default_factory=list)
    # A later clause withdrew it and put nothing in its place.
    taken_back: bool = False
    # It is from an earlier mail: its number in the writer's list.
    number: int | None = None
    # The last clause that changed or withdrew it.
    changed_by: Clause | None = None

    @property
    def order(self) -> OrderDeclaration:
        assert self.clause.order
        return self.clause.order

    @property
    def stands(self) -> bool:
        return self.judgement.stance <= Stance.DOUBTFUL and not self.taken_back

    def doubt(self, problem: Problem) -> None:
        self.judgement = weakest(self.judgement, doubtful(problem))

    def edit(self, more: Clause, gone: set[object]) -> None:
        """Put a later clause's slots in place of its own, first of those with a `gone` value."""
        ways = [need - set(self.order.many) for need in self.order.ways if not self.order.gathers]
        changed = more.slots - set(self.order.details)
        others = {slot for each in ways if each & changed for slot in each} - set(
            self.order.details
        )
        fills = list(self.clause.without(others - more.slots).fills)
        for new in reversed(more.given):
            same = [n for n, old in enumerate(fills) if old.slot == new.slot and old.end < more.end]
            same = [n for n in same if fills[n] not in more.given]
            named = [n for n in same if not gone.isdisjoint(fills[n].values)]
            place = (named or same or [len(fills)])[-1]
            fills[place : place + 1] = [new]
        self.clause = replace(self.clause + more, fills=tuple(fills), extra=self.clause.extra)
        self.taken_back, self.changed_by = False, more


@dataclass
class Drafts:
    """The drafts of one text, and where the reading of it stands."""

    all: list[OrderDraft] = field(default_factory=list)
    # The clauses that are no order.
    remarks: list[tuple[Clause, Scope]] = field(default_factory=list)
    # The kinds of the small words met in this sentence since the last order.
    since: set[str] = field(default_factory=set)
    # The last order is in this sentence.
    same_sentence: bool = False
    # The word after the last clause that gave or changed an order.
    done: int = 0
    # The words of the slots that a correction has replaced.
    replaced: set[int] = field(default_factory=set)

    @property
    def recent(self) -> list[OrderDraft]:
        """The last few drafts that a later clause may speak of, whatever their stance."""
        return [each for each in self.all[-REACH:] if each.order.corrects and not each.order.query]

    @property
    def standing(self) -> list[OrderDraft]:
        """Those of them that this mail gave or changed, and has not withdrawn."""
        return [d for d in self.recent if d.stands and (not d.number or d.changed_by)]

    def of(self, order: OrderDeclaration | None) -> list[OrderDraft]:
        return [each for each in self.standing if each.order is order]

    def reached(self, clause: Clause) -> None:
        self.since, self.same_sentence, self.done = set(), True, clause.end

    def corrected(self, old: Clause) -> None:
        self.replaced.update(at for fill in old.given for at in range(fill.start, fill.end))
