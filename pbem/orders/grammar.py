"""Loads the grammar files, and finds every way in which a rule fits the words at a position.

Words are ambiguous, so there is no single stream of tokens. Each command has its own LALR parser,
built when a line first holds its keywords, and that parser is forked for each terminal on offer.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, cast

from lark import Lark, Token, Tree, UnexpectedToken
from lark.grammar import NonTerminal, Symbol
from lark.lexer import Lexer
from lark.load_grammar import Grammar as Definitions
from lark.load_grammar import load_grammar
from lark.parsers.lalr_parser_state import ParserState

from pbem.orders.forms import Form
from pbem.orders.lattice import FREE, Edge, Lattice
from pbem.orders.vocabulary import Fit, Vocabulary
from pbem.resources import read_text

# What a command may hold between any two of its terminals.
_SKIPPED_WORDS = frozenset({"FILLER", "ADD", "THEIR"})
_SKIPPED = _SKIPPED_WORDS | {"COMMA", "COLON", "DASH", "OPEN", "CLOSE"}
# These are never passed over where the rule has a place for them.
_TELLING = frozenset({"COLON", "THEIR"})
_MOST_FORKS = 4096
# In words.
_LONG_COMMAND = 16
_END = cast(Token, Edge("$END", 0, 0))

Parser = ParserState[Any]

# Sets of terminals, of which a line must hold one whole to fit a rule.
Needs = frozenset[frozenset[str]]
_NOTHING: Needs = frozenset({frozenset()})


class Exhausted(Exception):
    """A mail has taken more work than any real one does."""


@dataclass
class Budget:
    left: int

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Exhausted


class _NoLexer(Lexer):
    def __init__(self, _: object) -> None:
        pass

    def lex(self, *_: object) -> Iterator[Token]:
        return iter(())


class _Fork:
    """A parser that was fed some terminals, each with its place in the row for a value."""

    def __init__(self, parser: Parser, length: int = 0) -> None:
        self._parser, self._length = parser, length
        self.wanted: Container[str] = parser.parse_conf.states[parser.position]
        self.takes_free_text = any(kind in self.wanted for kind in FREE)

    def fed(self, terminal: str) -> "_Fork | None":
        parser = self._parser.copy(deepcopy_values=False)
        try:
            parser.feed_token(cast(Token, Edge(terminal, 0, 0, self._length)))
        except UnexpectedToken:
            return None
        return _Fork(parser, self._length + 1)

    @cached_property
    def tree(self) -> Form | None:
        try:
            tree: Form = self._parser.copy(deepcopy_values=False).feed_token(_END, is_end=True)
        except UnexpectedToken:
            return None
        return tree


class Grammar:
    def __init__(self, paths: Sequence[Path]) -> None:
        text = "\n".join(read_text(path) for path in paths)
        loaded, _ = load_grammar(text, str(paths[-1]), [], False)  # type: ignore[no-untyped-call]
        self._rules = {str(rule[0]): rule for rule in loaded.rule_defs}
        self.vocabulary = Vocabulary(
            {name: _strings(tree) for name, (tree, _) in loaded.term_defs if tree is not None}
        )
        self.parser = cache(self._parser)
        self._fresh = cache(lambda rule: _Fork(self.parser(rule)))
        # Most lines repeat the terminals of earlier ones, and Lark need not see them again.
        self._fed = lru_cache(maxsize=_MOST_FORKS)(_Fork.fed)
        self._needs_of = cache(lambda rule: self._needs(self._rules[rule][2]))
        # The terminals that a rule may start with.
        self.firsts = cache(lambda rule: self._starts(self._rules[rule][2])[0])
        # Of some rules, those that may start with one of some terminals.
        self.starting = lru_cache(maxsize=1024)(self._starting)

    def _starting(self, rules: tuple[str, ...], terminals: frozenset[str]) -> list[str]:
        return [rule for rule in rules if not self.firsts(rule).isdisjoint(terminals)]

    def __contains__(self, rule: str) -> bool:
        return rule in self._rules

    def fits(self, rule: str, terminals: set[str]) -> bool:
        """Whether a rule's keywords are all among some terminals."""
        return any(map(terminals.issuperset, self._needs_of(rule)))

    def parses(self, rule: str, line: Lattice, start: int, budget: Budget) -> Iterator[Form]:
        fresh = self._fresh(rule)
        forks: list[tuple[_Fork, tuple[Edge, ...]]] = [
            (fresh, (edge,)) for edge in _offers(line, start, fresh, skip=False)
        ]
        while forks:
            budget.spend(1)
            before, edges = forks.pop()
            if (fork := self._fed(before, edges[-1].type)) is None:
                continue
            wanted, end = fork.wanted, edges[-1].end
            forks += [(fork, (*edges, offer)) for offer in _offers(line, end, fork, skip=True)]
            # What follows a colon that the rule has a place for belongs to the rule.
            cut_short = "COLON" in wanted and "COLON" in line.types[end]
            if "$END" in wanted and not (cut_short and end + 1 < line.size):
                # Building a command takes time in line with its length.
                budget.spend((end - start) // (4 if end - start < _LONG_COMMAND else 2))
                if fork.tree:
                    yield fork.tree.over(edges)

    def _parser(self, rule: str) -> Parser:
        used, pending = {}, [rule]
        while pending:
            if (name := pending.pop()) not in used:
                used[name] = self._rules[name]
                values = (node.children[0] for node in used[name][2].find_data("value"))
                pending += [each.name for each in values if isinstance(each, NonTerminal)]
        # Strict, since a conflict that Lark settled by itself would silently lose a reading.
        lark = Lark(
            Definitions(list(used.values()), [], []),
            start=rule,
            parser="lalr",
            lexer=_NoLexer,
            tree_class=Form,
            strict=True,
        )
        return lark.parse_interactive("").parser_state

    def _starts(self, node: Any) -> tuple[frozenset[str], bool]:
        """A node's first terminals, and whether it may be left out."""
        if isinstance(node, Symbol):
            return frozenset({node.name}) if node.is_term else self.firsts(node.name), False
        if node.data == "expr":
            return self._starts(node.children[0])[0], node.children[1] != "+"
        branches = [self._starts(child) for child in _operands(node)]
        if node.data == "expansions":
            return frozenset().union(*(each for each, _ in branches)), any(o for _, o in branches)
        firsts: frozenset[str] = frozenset()
        for more, optional in branches:
            firsts |= more
            if not optional:
                return firsts, False
        return firsts, True

    def _needs(self, node: Any) -> Needs:
        if isinstance(node, Symbol):
            return (
                frozenset({frozenset({node.name})}) if node.is_term else self._needs_of(node.name)
            )
        if node.data == "expr":
            return self._needs(node.children[0]) if node.children[1] == "+" else _NOTHING
        branches = [self._needs(child) for child in _operands(node)]
        if node.data == "expansions":
            return frozenset().union(*branches)
        needs = _NOTHING
        for branch in branches:
            needs = frozenset(these | those for these in needs for those in branch)
        return needs


def _operands(node: Tree[Any]) -> list[Any]:
    return node.children[:1] if node.data == "alias" else node.children


def _strings(tree: Tree[Any]) -> list[str]:
    return [token[1:-1] for token in tree.scan_values(lambda each: isinstance(each, Token))]


def _offers(line: Lattice, start: int, fork: _Fork, *, skip: bool) -> Iterator[Edge]:
    """The wanted terminals at a position, or after it with only skipped things between."""
    # Free text starts with its first word, even if that is an article.
    wanted, reached = fork.wanted, {start: fork.takes_free_text}
    for at in range(start, line.size + 1):
        if at not in reached:
            continue
        free = reached.pop(at)
        if free:
            yield from line.free_text(at, wanted)
        if True in line.strange[at : at + 2]:
            yield from line.unknown_names(at, wanted)
        for edge in line.edges[at]:
            kind = edge.type
            if kind in wanted:
                yield edge
                if kind in _TELLING:
                    continue
            if skip and kind in _SKIPPED and edge.fit <= Fit.TYPO:
                reached[edge.end] = free and kind in ("COLON", "DASH")
        if not reached:
            return
