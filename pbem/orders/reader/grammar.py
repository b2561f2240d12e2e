"""Loads the grammar files, in which each order declares its words and its slots."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from lark import Lark, Token
from lark.parsers.lalr_interactive_parser import InteractiveParser

from pbem.orders.reader.spelling import Spelling
from pbem.orders.reader.vocabulary import Vocabulary
from pbem.orders.words import fold, keys
from pbem.resources import cache_folder, read_toml

_INLINE_WORDS = re.compile(r'"([^"]+)"')
_WORDED = ("verbs", "nouns", "weak", "hints", "slots")
_TERMINAL = re.compile(r"\b[A-Z][A-Z_0-9]*\b")


class ParserState:
    """A slot's Lark parser after some terminals. Each state is worked out once and kept."""

    def __init__(self, parser: InteractiveParser) -> None:
        self._parser = parser
        self.wanted = frozenset(parser.choices())  # type: ignore[no-untyped-call]
        self.complete = "$END" in self.wanted
        self.after = cache(self._after)

    def _after(self, terminal: str) -> "ParserState":
        parser: InteractiveParser = self._parser.copy()  # type: ignore[no-untyped-call]
        parser.feed_token(Token(terminal, ""))
        return ParserState(parser)


@cache
def parser_of(pattern: str) -> ParserState:
    """A pattern is the body of a Lark rule, over terminals that the lexer finds."""
    declared = " ".join(sorted(set(_TERMINAL.findall(pattern))))
    rule = f"start: {' '.join(pattern.split())}\n%declare {declared}"
    # Lark's own choice of file is in a folder where any user could plant a pickle.
    folder = cache_folder()
    kept = str(folder / f"pbem-{sha256(rule.encode()).hexdigest()}.lark") if folder else False
    return ParserState(Lark(rule, parser="lalr", lexer="basic", cache=kept).parse_interactive(""))


@dataclass(frozen=True, kw_only=True, eq=False)
class OrderDeclaration:
    """One order, as its table in a grammar file declares it. `grammar/README.md` has each key."""

    name: str
    verbs: str = ""
    nouns: str = ""
    weak: str = ""
    hints: str = ""
    slots: Mapping[str, str] = field(default_factory=dict)
    needs: Sequence[str] = ()
    many: Sequence[str] = ()
    named_by: Sequence[str] = ()
    trailing: Sequence[str] = ()
    details: Sequence[str] = ()
    recalls: Sequence[str] = ()
    phases: Sequence[str] = ()
    implied: Sequence[str] = ()
    bare: bool = False
    master: bool = False
    final: bool = False
    hostile: bool = False
    alone: bool = False
    ranked: bool = False
    single: bool = False
    gathers: bool = False
    past: bool = False
    about_others: bool = False
    query: bool = False
    spoken: bool = False
    standing: bool = False
    leads: bool = False
    opens: bool = False
    disowns: bool = False
    corrects: bool = True

    def terminal(self, role: str) -> str:
        """The terminal of its `verbs`, `nouns`, `weak` words or `hints`."""
        return f"{self.name.upper()}__{role.upper()}"

    @cached_property
    def heads(self) -> dict[str, str]:
        """The role of each terminal that names it."""
        return {self.terminal(role): role for role in ("verbs", "nouns", "weak")}

    @cached_property
    def parsers(self) -> list[tuple[str, ParserState]]:
        return [(slot, parser_of(pattern)) for slot, pattern in self.slots.items()]

    @cached_property
    def first_terminals(self) -> frozenset[str]:
        """Those with which its name or one of its slots may start."""
        return frozenset(self.heads).union(*(parser.wanted for _, parser in self.parsers))

    @cached_property
    def ways(self) -> list[set[str]]:
        """For each thing that it needs, the slots that can supply it."""
        return [set(need.split("|")) for need in self.needs]

    def terminals_in(self, slot: str) -> set[str]:
        return set(_TERMINAL.findall(self.slots[slot]))


def _orders_in(tables: Sequence[Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    orders: dict[str, dict[str, Any]] = {}
    for table in tables:
        for name, declared in table.get("orders", {}).items():
            orders[name] = _added_up(orders.get(name, {}), declared)
    return orders


def _added_up(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """Two tables of one order as one, with the words, slots and lists of both."""
    both = first | second
    for key in first.keys() & second.keys():
        match first[key]:
            case str():
                both[key] = f"{first[key]}, {second[key]}"
            case list():
                both[key] = first[key] + second[key]
            case dict():
                both[key] = first[key] | second[key]
    return both


class Grammar:
    """The files of one game in one language, read as one. Words of the same name add up."""

    def __init__(
        self, spelling: Path, files: Sequence[Path], original: Sequence[Path] = ()
    ) -> None:
        """A translation gives only words and slots, and takes the rest from the `original`."""
        self._words: dict[str, str] = {}
        self._patterns: dict[str, str] = {}
        self._groups: dict[str, dict[str, str]] = {}
        self._inline: dict[str, str] = {}
        self.orders: dict[str, OrderDeclaration] = {}
        # The terminals that matter wherever they stand, and not only in a slot.
        cues: set[str] = set()
        tables = [read_toml(file) for file in files]
        for table in tables:
            for kind, phrases in (table.get("cues", {}) | table.get("words", {})).items():
                self._words[kind] = f"{self._words.get(kind, '')}, {phrases}"
            cues.update(table.get("cues", ()))
            for name, pattern in table.get("patterns", {}).items():
                self._patterns[name] = f"({self._expanded(pattern)})"
            for name, slots in table.get("slots", {}).items():
                self._groups.setdefault(name, {}).update(slots)
        models = _orders_in([read_toml(file) for file in original])
        for name, declared in _orders_in(tables).items():
            kept = {key: each for key, each in models.get(name, {}).items() if key not in _WORDED}
            self._declare(name, kept | declared)
        self.cues = frozenset(cues)
        self.bare = [order for order in self.orders.values() if order.bare]
        # The order that each terminal names, and in which role.
        self.heads = {
            terminal: (order, role)
            for order in self.orders.values()
            for terminal, role in order.heads.items()
        }
        # The orders that a name or phrase of each terminal names, by standing in one of its slots.
        self.named_by: dict[str, list[OrderDeclaration]] = {}
        for order in self.orders.values():
            for kind in order.named_by:
                self.named_by.setdefault(kind, []).append(order)
        self.vocabulary = Vocabulary(self._words, Spelling(read_toml(spelling)))
        named = (
            f"{order.nouns} {'' if order.query else order.verbs}" for order in self.orders.values()
        )
        self.vocabulary.correct_towards([*named, self._words.get("CORRECTED", "")])

    def may_name(self, kind: str) -> bool:
        named = self.named_by.get(kind, ())
        return kind in self.heads or any(not order.leads for order in named)

    def is_weak(self, kind: str) -> bool:
        return kind in self.heads and self.heads[kind][1] == "weak"

    @cached_property
    def lasting_names(self) -> dict[str, str]:
        """The first phrase of each list in a pattern, since its terminal is only numbered."""
        return {kind: re.split("[,\n]", words)[0] for words, kind in self._inline.items()}

    def phrases_of(self, kind: str) -> set[str]:
        return {fold(phrase.strip()) for phrase in self._words[kind].split(",")}

    def marker(self, line: str) -> str:
        """THE_END for a line that closes prose, POSTSCRIPT for one that turns to the referee."""
        words = [key for key in keys(line) if key.isalnum() or key == ":"]
        kinds = self.vocabulary.kinds_at_start(" ".join(words))
        return (
            "THE_END"
            if kinds.get("THE_END") == len(words)
            else "POSTSCRIPT" * ("POSTSCRIPT" in kinds)
        )

    def starts_like_an_order(self, line: str) -> bool:
        kinds = self.vocabulary.kinds_at_start(line)
        return any(self.heads[kind][1] != "weak" for kind in kinds if kind in self.heads)

    def may_open(self, line: str) -> bool:
        """A quick test that a line must pass to start a story, a message or an announcement."""
        words = (each.key for key in keys(line) for each in self.vocabulary.keys(key, key))
        return ":" in line or not self._opening_words.isdisjoint(words)

    @cached_property
    def _opening_words(self) -> set[str]:
        openers = [order for order in self.orders.values() if order.opens]
        phrases = " ".join(f"{order.verbs} {order.nouns} {order.weak}" for order in openers)
        return {fold(word) for word in re.findall(r"\w{2,}\*?", phrases)} - self.phrases_of("LINK")

    def _declare(self, name: str, declared: dict[str, Any]) -> None:
        slots = declared.pop("slots", {})
        for group in declared.pop("with", ()):
            slots |= {slot: each for slot, each in self._groups[group].items() if slot not in slots}
        slots = {slot: self._expanded(pattern) for slot, pattern in slots.items()}
        order = self.orders[name] = OrderDeclaration(name=name, slots=slots, **declared)
        for role in ("verbs", "nouns", "weak", "hints"):
            self._words[order.terminal(role)] = getattr(order, role)

    def _expanded(self, pattern: str) -> str:
        """A pattern with a terminal for each list of words in quotes, and no named pattern."""
        return _INLINE_WORDS.sub(self._terminal_for, pattern).format_map(self._patterns)

    def _terminal_for(self, words: re.Match[str]) -> str:
        terminal = self._inline.setdefault(words[1], f"WORDS_{len(self._inline)}")
        self._words[terminal] = words[1]
        return terminal
