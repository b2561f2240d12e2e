"""Works out what loose words change in an order's canonical line: "con 3 no, con los 14"."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from pbem.orders.gist import SLIGHT, Gist
from pbem.orders.reader.clauses import Fill
from pbem.orders.reader.free_text import FREE
from pbem.orders.reader.grammar import OrderDeclaration
from pbem.orders.reader.slots import fills_at
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import NUMBERS, PUNCTUATION, Token

_CORRECTING = ("CHANGING", "RATHER", "MISTAKE", "INSTEAD_OF")
_TALK = ("ASKING", "CAN", "EARLIER", "LATER", "MUSING", "JOKE", "SAYING", "REMARK", "NEVER")
_IDLE = {*SLIGHT, *_CORRECTING, "PICKING", "YES", "NO", "NOT", "SORRY", "LIGHT", "THING", "THAT"}
_IDLE |= {"MORE", "FEWER", "ONE", "ADD", "ALL", "OWN", "BEING", "NOW", "GOING_ON"}
_IDLE |= {"AGAIN", "RETRY"}
# With more words that change nothing, a sentence may be about something else.
_MOST_OTHER_WORDS = 4


class NamedValue(NamedTuple):
    """A name or a number. `kinds` are all that it may be."""

    start: int
    end: int
    value: object
    kinds: frozenset[str]

    @property
    def is_amount(self) -> bool:
        return isinstance(self.value, int)


class Edit(NamedTuple):
    line: str
    # The words say that they change that order, and little else.
    sure: bool
    # They give it another verb.
    other_kind: bool = False


class Phrasing(Gist):
    """The orders, names and numbers that a text speaks of."""

    @cached_property
    def mentions(self) -> list[NamedValue]:
        text, found = self._text, []
        for places, _ in self._cues():
            token = text.cues[places.start].content
            if token and token.value is not None:
                kinds = {t.kind for t in text.tokens[token.start] if text.is_content(t)}
                family = NUMBERS if token.kind in NUMBERS else frozenset(kinds)
                found.append(NamedValue(token.start, token.end, token.value, family))
            elif text.starts(places.start, ("ONE",)) and self._step(places.stop):
                found.append(NamedValue(places.start, places.stop, 1, NUMBERS))
        return found

    @property
    def names(self) -> set[object]:
        return {each.value for each in self.mentions if not each.is_amount}

    @property
    def values(self) -> set[object]:
        return {each.value for each in self.mentions}

    @property
    def is_about_the_game(self) -> bool:
        """Whether it has a name, a number, a thing or an order of the game, or bids something."""
        bids = any(self._text.cues[at.start].mood is Mood.IMPERATIVE for at, _ in self._cues())
        return bids or bool(self.mentions or self.heads) or self.has("THING", "CANCEL", "CHANGING")

    @property
    def has_other_words(self) -> bool:
        """Whether it says more than orders, names and numbers."""
        return self._others([]) > 0

    @cached_property
    def heads(self) -> list[tuple[Token, OrderDeclaration]]:
        """The words that name an order by themselves."""
        heads = self._text.grammar.heads
        tokens = (t for each in self._text.tokens for t in each if t.kind in heads)
        return [(t, heads[t.kind][0]) for t in tokens if heads[t.kind][1] != "weak"]

    @property
    def orders(self) -> set[OrderDeclaration]:
        return {order for _, order in self.heads}

    @property
    def own_orders(self) -> set[OrderDeclaration]:
        """The orders that a canonical line may be."""
        return {order for token, order in self.heads if token.start == 0}

    @cached_property
    def denied(self) -> set[int]:
        """The words after a denial in their clause, or before one that closes it."""
        found: set[int] = set()
        breaks = {*PUNCTUATION, "BUT"}
        for _, run in groupby(self._cues(), lambda cue: breaks.isdisjoint(cue[1])):
            cues = list(run)
            start, stop = cues[0][0].start, cues[-1][0].stop
            for places, kinds in cues:
                if kinds & {"NOT", "INSTEAD_OF"} or ("NO" in kinds and places.stop == stop):
                    found.update(range(start if places.stop == stop else places.stop, stop))
        return found

    @property
    def is_talk(self) -> bool:
        """Whether it asks, muses, or tells of another time."""
        cues = [self._text.cues[places.start] for places, _ in self._cues()]
        idle = self._covered({*_CORRECTING, "BEING", "PICKING", "SORRY"})
        tells = any(cue.mood is Mood.PAST and cue.start not in idle for cue in cues)
        return tells or self.is_question or any(cue.is_a(*_TALK) for cue in cues)

    @property
    def is_bare_amount(self) -> bool:
        amounts = [each.is_amount and each.start not in self.denied for each in self.mentions]
        return amounts == [True] and not (self.heads or self.is_hedged or self._others([]))

    @property
    def corrects(self) -> bool:
        return self.has("BEING", *_CORRECTING) or bool(self.denied)

    @property
    def goes_by_steps(self) -> bool:
        """Whether it has an amount of so many more or fewer."""
        return any(each.is_amount and self._step(each.end) for each in self.mentions)

    @property
    def only_points(self) -> bool:
        """Whether it names an order or its target, and says next to nothing of it."""
        amounts = any(each.is_amount for each in self.mentions)
        states = any("COPULA" in kinds for _, kinds in self._cues())
        return not (amounts or states or self.denied or self.is_talk) and self._others([]) <= 1

    @property
    def only_drops(self) -> bool:
        """Whether it denies or cancels an order or its target, and says nothing else of it."""
        heads = {at for token, _ in self.heads for at in range(token.start, token.end)}
        named = {at for each in self.mentions for at in range(each.start, each.end)}
        small = self._covered({*_IDLE, "CANCEL", "REMOVE_IT", "AFTER_ALL"})
        amounts = any(each.is_amount for each in self.mentions)
        denies = bool(self.denied) != self.has("CANCEL", "REMOVE_IT")
        return denies and not amounts and len(heads | named | small) == len(self._text)

    @property
    def asks_for_information(self) -> bool:
        return any(order.query for order in self.orders)

    def speaks_of(self, line: "Phrasing") -> bool:
        """Whether it names the kind or the names of a line's order, and no others."""
        kind = self.orders & line.own_orders
        return bool(kind or (self.names and not self.heads)) and self.names <= line.names

    def edit(self, line: "Phrasing", *, expected: bool = False) -> Edit | None:
        """The line with the values that these words give it.

        With `expected`, he is known to be speaking of an order, so he need not say that it changes.
        """
        if self.is_talk or not line.own_orders:
            return None
        affirmed = {order for token, order in self.heads if token.start not in self.denied}
        roles = {order.master for order in line.own_orders}
        affirmed = {order for order in affirmed if order.master in roles and not order.query}
        if affirmed and affirmed.isdisjoint(line.own_orders):
            return self._with_other_verb(line, affirmed)
        details = list(self._details(line))
        inside = {at for fill in details for at in range(fill.start, fill.end)}
        # What is found is named only if it is found, so the "if" before a name changes nothing.
        named = any(token.kind in FREE for fill in details for token in fill.tokens)
        loose = [m for m in self.mentions if m.start not in inside and not (named and m.value == 1)]
        changes = self._values(line, loose, expected=expected)
        if changes is None or not (changes or details):
            return None
        old = [m for m in loose if any(m.value == each.value for each in line.mentions)]
        points = bool(affirmed) or any(not each.is_amount for each in old)
        corrects = self.has(*_CORRECTING) or any(each.start in self.denied for each in old)
        corrects |= any(self._step(each.end) for each in loose if each.is_amount)
        others = self._others(details)
        if any(not each.is_amount for each in changes) and not corrects:
            return None
        filled = {fill.slot: fill for fill in line._details(line)}
        worded = [
            f for f in details if self._says_what_for(f) and (f.values or f.slot not in filled)
        ]
        meant = corrects or expected or (bool(worded) and not changes) or (points and not others)
        # After an article, a bare number points to an item of a list.
        bare = bool(changes) and not (others or self.opens_with("ARTICLE") or self.has("ANEW"))
        if not (meant or bare or (points and others <= 1)):
            return None
        if others > _MOST_OTHER_WORDS and not (expected or (corrects and points)):
            return None
        spans = {(each.start, each.end): words for each, words in changes.items()}
        for fill in details:
            was = filled.get(fill.slot)
            spans[(was.start, was.end) if was else (-1, fill.start)] = self._words_of(fill)
        conditional = any(kinds & {"IF", "ONLY_IF", "MAYBE"} for _, kinds in self._cues())
        # With nothing that points to the order, one odd word may be what the number is about.
        most = _MOST_OTHER_WORDS if points or expected or details else 0
        sure = meant and others <= most and (named or not conditional)
        return Edit(line._with(spans), sure)

    def _with_other_verb(self, line: "Phrasing", affirmed: set[OrderDeclaration]) -> Edit | None:
        """The line's target under the verb that he says he meant: "Aurora era explorar"."""
        denies = any(order in line.own_orders for _, order in self.heads)
        corrects = denies or self.has("BEING", *_CORRECTING)
        named = [each for each in line.mentions if each.value in self.names]
        if len(affirmed) > 1 or not (corrects and self.names <= line.names and (named or denies)):
            return None
        verb = next(token for token, order in self.heads if order in affirmed)
        names = named or [each for each in line.mentions if not each.is_amount][:1]
        amounts = [each for each in self.mentions if each.is_amount]
        words = [self._words_of(verb), *map(line._words_of, names), *map(self._words_of, amounts)]
        sure = not self.has("IF") and self._others([]) <= _MOST_OTHER_WORDS
        return Edit(" ".join(words), sure, other_kind=True)

    def _details(self, line: "Phrasing") -> Iterator[Fill]:
        """The longest words that fill each slot which the line's order may be given later."""
        text, done, slots = self._text, 0, set()
        for at in (each for each in range(len(text)) if each not in self.denied):
            fills = [
                f for o in line.own_orders for f in fills_at(text, o, at) if f.slot in o.details
            ]
            fill = max(fills, key=lambda each: each.end, default=None)
            lacks = fill and not fill.values and any(m.start >= fill.end for m in self.mentions)
            if fill and at >= done and fill.slot not in slots and not lacks:
                done = fill.end
                slots.add(fill.slot)
                yield fill

    def _says_what_for(self, fill: Fill) -> bool:
        """Whether a detail has words of its own, and not only a link before a name."""
        plain = self._covered({"LINK", "ARTICLE", "THING"}) | {m.start for m in self.mentions}
        tokens = (each for each in fill.tokens if each.kind not in FREE)
        return any(at not in plain for each in tokens for at in range(each.start, each.end))

    def _values(
        self, line: "Phrasing", said: list[NamedValue], *, expected: bool
    ) -> dict[NamedValue, str] | None:
        """The new words for each of a line's values. None if one that he says has no place."""
        values = {each.value for each in line.mentions}
        new = [m for m in said if m.value not in values or (m.is_amount and self._step(m.end))]
        old = {each.value for each in said if each not in new}
        changes: dict[NamedValue, str] = {}
        for mention in new:
            places = [each for each in line.mentions if each.kinds & mention.kinds]
            places = [each for each in places if each.value in old] or places
            if mention.is_amount and self._text.starts(mention.end, ("THING",)):
                slots = self._slots_over(line, range(mention.start, mention.end + 1))
                places = [
                    e for e in places if slots & line._slots_over(line, range(e.start, e.end))
                ]
            places = places[:1] if expected and mention.is_amount else places
            if mention.start in self.denied or len(places) != 1 or places[0] in changes:
                return None
            was, value = places[0].value, mention.value
            if isinstance(was, int) and isinstance(value, int):
                step = self._step(mention.end)
                changes[places[0]] = str(was + step * value if step else value)
            else:
                changes[places[0]] = self._words_of(mention)
        return changes

    def _step(self, at: int) -> int:
        """1 if the amount that ends at a word is so many more, -1 if so many fewer, or else 0."""
        text = self._text
        after = (at, at + 1) if text.starts(at, ("THING",)) else (at,)
        for kind, step in (("MORE", 1), ("FEWER", -1)):
            if any(text.starts(each, (kind,)) for each in after):
                return step
        return int(text.starts(at - 1, ("ANOTHER",)) and len(after) > 1)

    def _slots_over(self, line: "Phrasing", words: range) -> set[str]:
        """The slots of a line's order that can be filled with some words."""
        fills = (f for order in line.own_orders for f in fills_at(self._text, order, words.start))
        return {fill.slot for fill in fills if fill.end >= words.stop}

    def _others(self, details: list[Fill]) -> int:
        """How many of its words are neither small ones nor about an order."""
        spans: list[NamedValue | Fill | Token] = [*self.mentions, *details]
        spans += [token for token, _ in self.heads]
        known = self._covered(_IDLE) | {at for e in spans for at in range(e.start, e.end)}
        return len(self._text) - len(known)

    def _words_of(self, span: NamedValue | Fill | Token) -> str:
        return self._text.typed(span.start, span.end)

    def _with(self, spans: dict[tuple[int, int], str]) -> str:
        """The text with new words for some runs of its own. Those from -1 go at its end."""
        source, words = self.typed, self._text.words
        for (start, end), new in sorted(spans.items(), reverse=True):
            if start < 0:
                source = f"{source} {new}"
            else:
                source = source[: words[start].start] + new + source[words[end - 1].end :]
        return source
