"""Finds what each run of words may be: a name, an amount, a verb, a hedge, or just a word."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import pairwise

from pbem.orders.reader.grammar import Grammar
from pbem.orders.reader.senses import Senses
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tables import copied_prices
from pbem.orders.reader.tokens import ENDS, NUMBERS, PUNCTUATION, Cue, Token
from pbem.orders.reader.vocabulary import Key, Names, Trie
from pbem.orders.words import MARKS, Word, quotations, split

_DECIMAL = re.compile(r"\d+([.,]\d|k)")
_CELL = re.compile(r"[a-z]\d+")
_MOST_DIGITS = 7
_YEARS = range(2000, 2200)


class Text:
    """Words, with every token that starts at each. Lines of `earlier` orders may precede them."""

    def __init__(
        self, source: str, grammar: Grammar, names: Names, turn: int | None, earlier: str = ""
    ) -> None:
        # The number of words, and of characters, that are not the mail's.
        self.offset, source = len(earlier), earlier + source
        self.source, self.grammar, self.names, self._turn = source, grammar, names, turn
        words = split(source)
        self.words = [word for at, word in enumerate(words) if not self._abbreviates(words, at)]
        self.start = sum(word.start < self.offset for word in self.words)
        self._keys = list(map(self._keys_of, self.words, [*self.words[1:], *self.words[-1:]]))
        root = grammar.vocabulary.phrases
        self._known = [list(self._phrases(root, at, at, Key(""))) for at in range(len(self.words))]
        self._senses = Senses(self.words, self._keys, self._known, names.phrases, self.asked)
        self.tokens = [list(self._found(at)) for at in range(len(self.words))]
        self._read_numbers()
        self._keep_names_whole()
        for at in copied_prices([frozenset(t.kind for t in each) for each in self.tokens]):
            self.tokens[at] = [Token("FILLER", at, at + 1)]
        self._find_subjects()
        self.cues = [self._cue(at) for at in range(len(self.words))]

    def __len__(self) -> int:
        return len(self.words)

    def typed(self, start: int, end: int) -> str:
        return self.source[self.words[start].start : self.words[end - 1].end]

    def starts(self, at: int, kinds: Collection[str]) -> bool:
        return 0 <= at < len(self.words) and any(each.kind in kinds for each in self.tokens[at])

    def is_content(self, token: Token) -> bool:
        """Whether a token is a name or a number, which an order must not leave unexplained."""
        return token.kind in NUMBERS or token.kind in self.names.kinds or token.kind == "ADDRESS"

    def sentences(self) -> Iterator[tuple[int, int]]:
        """Each sentence's first word, and the one after its last."""
        ends = [at for at in range(self.start, len(self)) if self.starts(at, ENDS)]
        return ((a + 1, b) for a, b in pairwise([self.start - 1, *ends, len(self)]) if b > a + 1)

    def mistyped_present(self, at: int) -> bool:
        """Whether a past tense differs from the first person only in its accent."""
        key = self.words[at].key
        return any(each.mood is Mood.FIRST for each in self.grammar.vocabulary.keys(key, key))

    @cached_property
    def kinds(self) -> list[frozenset[str]]:
        """The terminals that start at each word."""
        return [frozenset(token.kind for token in tokens) for tokens in self.tokens]

    @property
    def may_open(self) -> bool:
        """Whether it has the words that a story, a message or an announcement needs to start."""
        kinds = frozenset().union(*self.kinds)
        for order in (each for each in self.grammar.orders.values() if each.opens):
            roles = {role for kind, role in order.heads.items() if kind in kinds}
            loose = roles or (kinds.intersection(order.named_by) and kinds & {"COLON", "COMMA"})
            if roles - {"weak"} or (loose and kinds & {"PLAYER", "MASTER", "EVERYBODY"}):
                return True
        return False

    @cached_property
    def quoted(self) -> list[tuple[int, int]]:
        return quotations(self.source)

    @cached_property
    def asked(self) -> set[int]:
        """The words inside a question. With no opening mark, it starts at a word that asks,
        or else at the last comma or colon.
        """
        found: set[int] = set()
        start, opened = 0, False
        for at, word in enumerate(self.words):
            if word.key == "?":
                found.update(range(start, at))
            if MARKS.get(word.key) in ENDS or (word.key in ",:" and not opened):
                start, opened = at + 1, word.key == "¿"
            opened |= at == start and any(each.kind == "QUESTION" for each in self._known[at])
        return found

    def _abbreviates(self, words: list[Word], at: int) -> bool:
        """Whether a full stop only closes an abbreviation."""
        if words[at].key != "." or not 0 < at < len(words) - 1:
            return False
        following = words[at + 1]
        runs_on = not following.text.istitle() or self.names.knows(following.key)
        return runs_on and words[at - 1].key in self.grammar.vocabulary.spelling.abbreviations

    def _keys_of(self, word: Word, following: Word) -> tuple[Key, ...]:
        vocabulary = self.grammar.vocabulary
        found = vocabulary.keys(word.key, word.text.lower())
        letter = vocabulary.spelling.letters.get(word.key)
        if letter and not (found and following.key.isdigit()):
            found = (*found, Key(letter))
        for token in vocabulary.phrases.branches.get(word.key, Trie()).senses:
            if token.kind == "NUMERAL":
                # So that a name with a figure in it is found when it is spelt out.
                found = (*found, Key(str(token.value)))
        if self.names.knows(word.key) or not word.key.isalpha():
            return found if Key(word.key) in found else (Key(word.key), *found)
        if found or vocabulary.spelling.tense(word.text.lower()):
            return found
        return self.names.typos(word.key) + vocabulary.typos(word.key)

    def _found(self, at: int) -> Iterator[Token]:
        key = self.words[at].key
        if key in MARKS:
            yield Token(MARKS[key], at, at + 1)
        elif key.isascii() and key.isdigit() and len(key) <= _MOST_DIGITS:
            yield Token("NUMBER", at, at + 1, int(key))
        elif key.isdigit() or _DECIMAL.fullmatch(key):
            yield Token("DECIMAL", at, at + 1)
        elif _CELL.fullmatch(key) and not self.names.knows(key):
            yield Token("THING", at, at + 1)
        elif "@" in key:
            yield Token("ADDRESS", at, at + 1, self.words[at].text)
        vocabulary, lower = self.grammar.vocabulary, self.words[at].text.lower()
        yield from self._phrases(self.names.phrases, at, at, Key(""))
        accented = lower in vocabulary.spelling.accent_matters
        if accented and lower in vocabulary.phrases.branches:
            senses = vocabulary.phrases.branches[lower].senses
            yield from (Token(sense.kind, at, at + 1, sense.value) for sense in senses)
        phrases = (t for t in self._known[at] if not (accented and t.end == at + 1))
        yield from filter(None, map(self._senses.in_its_place, phrases))

    def _phrases(self, node: Trie, start: int, at: int, so_far: Key) -> Iterator[Token]:
        """The phrases that go on from a node. `so_far` has what their earlier words showed."""
        for key in self._keys[at] if at < len(self._keys) else ():
            if branch := node.branches.get(key.key):
                mood, pronoun = so_far.mood or key.mood, so_far.pronoun or key.pronoun
                typo = so_far.meant or key.meant
                for kind, value, weak, label, partial, listed in branch.senses:
                    meant = (label or typo) if typo or partial else ""
                    weak |= bool(typo and label)
                    span = start, at + 1
                    yield Token(kind, *span, value, listed or mood, weak, meant, partial, pronoun)
                if branch.branches:
                    yield from self._phrases(branch, start, at + 1, Key("", mood, pronoun, typo))

    def _read_numbers(self) -> None:
        """Join numbers in words, and tell a number that points from one that counts."""
        at = 0
        while at < len(self.tokens):
            if numeral := self._numeral(at):
                self.tokens[at].append(numeral)
            number = next((each for each in self.tokens[at] if each.kind == "NUMBER"), None)
            spans = number and self.starts(at - 1, ("TURN",)) and self.starts(number.end, ("UNIT",))
            if number and self._is_pointed_at(at) and not spans:
                self.tokens[at].remove(number)
                self.tokens[at].append(number._replace(kind="NTH"))
                if self.starts(at - 1, ("TURN",)):
                    # A wrong turn may be a slip, so it is a doubt and no plan for later.
                    kind = "NOW" if number.value == self._turn else "MAYBE"
                    self.tokens[at - 1].append(Token(kind, at - 1, number.end))
            elif number and number.value in _YEARS:
                self.tokens[at].append(number._replace(kind="YEAR"))
            at = number.end if number else at + 1

    def _is_pointed_at(self, at: int) -> bool:
        before = (each for start in range(max(at - 3, 0), at) for each in self.tokens[start])
        kinds = {each.kind for each in before if each.end == at}
        counted = "UNIT" in kinds and self.starts(at - 2, ("NUMBER",))
        return "POINTING" in kinds and "NOW" not in kinds and not counted

    def _numeral(self, start: int) -> Token | None:
        total, room, at = 0, 10**6, start
        while at < len(self.tokens):
            joined = total % 100 >= 30 and room == 10 and self.starts(at, ("AND",))
            tokens = self.tokens[at + joined] if at + joined < len(self.tokens) else []
            numerals = (each for each in tokens if each.kind == "NUMERAL")
            # After a ten, "one hundred" is its unit and then a hundred.
            part = (min if room == 10 else max)(numerals, key=lambda each: each.end, default=None)
            if part is None or not isinstance(value := part.value, int):
                break
            if value in (100, 1000) and 1 < total < 100:
                total, room = total * value, value
            elif value < room and (value or at == start):
                total += value
                room = (
                    1000
                    if value == 1000
                    else 100
                    if value >= 100
                    else 10 * (value >= 20 and not value % 10)
                )
            else:
                break
            at = part.end
        return Token("NUMBER", start, at, total) if at > start else None

    def _keep_names_whole(self) -> None:
        """Drop the tokens inside a name of several words, and the parts of a name given whole."""
        for at, tokens in enumerate(self.tokens):
            names = [each for each in tokens if self.is_content(each) and not each.weak]
            if not names:
                continue
            end = max(each.end for each in names)
            exact = {each.kind for each in names if each.end == end and not each.partial}
            tokens[:] = [
                each
                for each in tokens
                if each.end >= end and not (each.partial and each.kind in exact)
            ]
            for inner in range(at + 1, end):
                self.tokens[inner] = []
            for before in self.tokens[max(at - 3, 0) : at]:
                before[:] = [each for each in before if not at < each.end < end]

    def _find_subjects(self) -> None:
        """Give each verb that shows no person the mood that the words before it call for."""
        for at, tokens in enumerate(self.tokens):
            if any(token.mood is Mood.BASE for token in tokens):
                mood = self._mood_by_subject(at)
                tokens[:] = [t._replace(mood=mood) if t.mood is Mood.BASE else t for t in tokens]

    def _mood_by_subject(self, at: int) -> Mood:
        future = False
        while helper := self._ending_at(at, ("WILL", "AUXILIARY")):
            future, at = future or helper.kind == "WILL", helper.start
        if self._ending_at(at, ("WE",)):
            return Mood.FIRST
        if self._ending_at(at, ("INFINITIVE_MARK",)):
            return Mood.INFINITIVE
        subject = self._ending_at(at, ("THEY", "PLAYER", "OURS", "NATIVES"))
        if subject and not self._ending_at(subject.start, ("LINK", *self.grammar.heads)):
            return Mood.FORETOLD if future else Mood.PLURAL
        return Mood.FIRST

    def _ending_at(self, end: int, kinds: Collection[str]) -> Token | None:
        """The longest token of some kinds that ends just before a word."""
        before = (token for each in self.tokens[max(end - 4, 0) : end] for token in each)
        return next((each for each in before if each.end == end and each.kind in kinds), None)

    def _cue(self, at: int) -> Cue:
        grammar = self.grammar
        # One order's everyday phrase must not hide the words that another order has a use for.
        tokens = [
            each
            for each in self.tokens[at]
            if each.kind in grammar.cues
            or each.kind in PUNCTUATION
            or (self.is_content(each) and not each.weak)
            or (each.kind in grammar.heads and not grammar.is_weak(each.kind))
            or (each.end == at + 1 and not each.weak and grammar.may_name(each.kind))
        ]
        if not tokens:
            moods = [key.mood for key in self._keys[at] if key.mood and not key.meant]
            moods = [Mood.SUBJUNCTIVE if mood is Mood.SECOND else mood for mood in moods]
            moods = [self._mood_by_subject(at) if mood is Mood.BASE else mood for mood in moods]
            tense = grammar.vocabulary.spelling.tense(self.words[at].text.lower())
            opens = at == 0 or self.starts(at - 1, ENDS)
            takes = opens and self.starts(at + 1, ("ARTICLE", "DEFINITE", *self.names.kinds))
            placed = takes or self.starts(at - 1, ("CLITIC",))
            if placed and grammar.vocabulary.spelling.may_be_first(self.words[at].key):
                moods.append(Mood.FIRST)
            return Cue(at, at + 1, frozenset(), tense or min(moods, default=None), None, False)
        end = max(each.end for each in tokens)
        tokens = [each for each in tokens if each.end == end]
        return Cue(
            at,
            end,
            frozenset(each.kind for each in tokens),
            min((each.mood for each in tokens if each.mood), default=None),
            next(filter(self.is_content, tokens), None),
            any(each.pronoun or each.kind == "PRONOUN" for each in tokens),
        )
