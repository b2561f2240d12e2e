"""Reads a few words that give no order by themselves, and lean on the mail which they answer."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from itertools import groupby, takewhile
from typing import NamedTuple

from pbem.games.contract import MASTER, Seat
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.tokens import PUNCTUATION, Token
from pbem.orders.words import keys

_SLIGHT = {"ARTICLE", "COURTESY", "FILLER", "LINK", "LAUGH", "AND", "BUT", "PRONOUN", *PUNCTUATION}
_DENIALS = {"NOT", "NO", "NEVER"}
_HEDGES = {"IF", "ONLY_IF", "MUSING", "LATER", "ASKING", "UNDOING", "JOKE", "BUT", *_DENIALS}
_NUMBERS = {"NUMBER", "NTH", "ORDINAL"}
_THUMBS_UP = "👍👌✅"
_READERS = {"PLAYER", "MASTER", "EVERYBODY"}


class Swap(NamedTuple):
    """A sentence that puts something in the place of one of some lines, or of a part of it."""

    sentence: str
    # The index of that line, the words that point to it, and those for what takes their place.
    line: int
    old: str
    new: str


class Gist:
    """What can be told of a text from its words alone. `grammar/*/common.toml` lists them."""

    def __init__(self, text: Text) -> None:
        self._text = text

    def has(self, *kinds: str) -> bool:
        return any(self._text.starts(at, kinds) for at in range(len(self._text)))

    def affirms(self, kind: str) -> bool:
        """Whether it has a phrase of some kind, in a clause that does not deny it."""
        return any(self._text.starts(at, (kind,)) for at in self._affirmed())

    def opens_with(self, kind: str) -> bool:
        """Whether a phrase of some kind comes first, but for greetings."""
        manners = self._covered({"COURTESY", "LAUGH", *PUNCTUATION})
        first = next((at for at in range(len(self._text)) if at not in manners), 0)
        return any(self._text.starts(at, (kind,)) for at in range(first + 1))

    @property
    def is_a_nod(self) -> bool:
        """Whether it is a thumb up or a lone "vale", without so much as a thanks."""
        said = self._covered({"NOD", *PUNCTUATION})
        signed = self.has("NOD") or any(sign in self.typed for sign in _THUMBS_UP)
        return signed and len(said) == len(self._text) and not self.is_question

    @property
    def only_agrees(self) -> bool:
        """Whether it opens with a yes, and has a few words more that could change nothing."""
        opening = self._covered({"YES", "NOD"})
        others = set(range(len(self._text))) - opening - self._covered(_SLIGHT)
        hedges = self._covered({*_HEDGES, *_NUMBERS, "EXCEPT", "MAYBE", "RATHER"}) - opening
        plain = not (hedges or self.is_question or self.has_names or self.has("MUSING"))
        return (
            plain
            and bool(opening)
            and len(others) <= 2
            and min(opening) < min(others, default=len(self._text))
        )

    @property
    def after_its_answer(self) -> str:
        """Its words after an opening yes or no."""
        opening = self._covered({"YES", "NO", "NOD", "BUT", *PUNCTUATION})
        rest = [at for at in range(len(self._text)) if at not in opening]
        return self._text.typed(rest[0], len(self._text)) if rest else ""

    @property
    def as_correction(self) -> str:
        """Those words as ones that correct whatever comes before them."""
        rather = max(self._text.grammar.phrases_of("CORRECTS"))
        return f"{rather} {rest}" if (rest := self.after_its_answer) else ""

    @property
    def typed(self) -> str:
        return self._text.source

    @property
    def essence(self) -> str:
        """Its words without the slight ones at either end: "4" of "pues con 4, gracias"."""
        slight = self._covered({*_SLIGHT, "YES", "PICKING"}) - self._covered(self._text.names.kinds)
        places = [at for at in range(len(self._text)) if at not in slight]
        return self._text.typed(places[0], places[-1] + 1) if places else ""

    @property
    def clauses(self) -> list[str]:
        """Those of its clauses that hold no denial or condition."""
        return [self._text.typed(places[0], places[-1] + 1) for places in self._clauses()]

    @property
    def is_question(self) -> bool:
        return bool(self._text.asked)

    @property
    def is_hedged(self) -> bool:
        hedges = any(not _HEDGES.isdisjoint(kinds) for _, kinds in self._cues())
        return hedges or self.is_question or self.has("MUSING")

    @property
    def has_names(self) -> bool:
        return any(cue.content and cue.content.kind != "NUMBER" for cue in self._text.cues)

    @property
    def named(self) -> set[Seat]:
        tokens = (token for each in self._text.tokens for token in each)
        return {str(t.value) for t in tokens if t.kind == "PLAYER" and not t.weak}

    @property
    def called(self) -> Seat | None:
        """The player whom it opens by speaking to: "Chema, …", "hola Chema te cuento"."""
        slight = self._covered(_SLIGHT)
        for at, tokens in enumerate(self._text.tokens):
            for name in (each for each in tokens if each.kind == "PLAYER" and not each.weak):
                if self._text.starts(name.end, ("COMMA", "COLON", "TO_YOU")):
                    return str(name.value)
            if at not in slight:
                break
        return None

    def addressed_to(self, seat: Seat, kinds: Collection[str]) -> str:
        """The text with a player's name in place of some kinds of pronoun."""
        source, words = self._text.source, self._text.words
        for token in (t for each in self._text.tokens[::-1] for t in each if t.kind in kinds):
            left, right = words[token.start].start, words[token.end - 1].end
            source = f"{source[:left]}{token.value} {seat}{source[right:]}"
        return source

    def numbered_answers(self) -> dict[int, bool]:
        """The yes or no given to each number, if it says nothing else: "la 1 sí, la 2 no"."""
        said = self._made_of({*_NUMBERS, "YES", *_DENIALS, "AS_WELL", "PICKING", "ORDER"})
        marks = [token for token in said if token.kind in (*_NUMBERS, "YES", *_DENIALS)]
        # An opening "sí," or "no," is about the whole question.
        if marks and marks[0].kind not in _NUMBERS and self._text.starts(marks[0].end, PUNCTUATION):
            marks = marks[1:]
        if marks and marks[0].kind in _NUMBERS:
            marks.reverse()
        answers, agrees = {}, True
        for mark in marks:
            if mark.kind in _NUMBERS and isinstance(mark.value, int):
                answers[mark.value] = agrees
            else:
                agrees = mark.kind == "YES"
        return answers

    def says_only(self, kind: str) -> bool:
        """Whether it has a phrase of some kind, and beside it at most a yes and slight words."""
        return not self.is_question and any(t.kind == kind for t in self._made_of({kind, "YES"}))

    @property
    def wants_the_rest(self) -> bool:
        """Whether all that it says is to take the others too."""
        kinds = {t.kind for t in self._made_of({"THE_REST", "AS_WELL", "YES", "NUMBER", "PICKING"})}
        return "THE_REST" in kinds and not kinds.isdisjoint({"AS_WELL", "YES", "PICKING"})

    @property
    def only_passes_on(self) -> bool:
        """Whether all that it says is to send a text on, or to whom."""
        said = self._made_of({"PASS_ON", "PICKING", "YES", *_DENIALS, *_READERS})
        return not self.is_question and (
            bool(said) and (self.affirms("PASS_ON") or bool(self.readers))
        )

    @property
    def readers(self) -> list[Seat | None]:
        """Those to whom it says that something goes. None stands for everybody."""
        affirmed = set(self._affirmed())
        return [
            MASTER if token.kind == "MASTER" else token.value  # type: ignore[misc]
            for token in self._made_of({"PASS_ON", "PICKING", "YES", *_DENIALS, *_READERS})
            if token.kind in _READERS and token.start in affirmed
            if any(self._text.starts(token.start - n, ("TO", "MEANT_FOR")) for n in (1, 2))
        ]

    def picks(self, lines: Sequence[str]) -> tuple[list[int], bool]:
        """The indexes of the lines that its words point to, and whether it says nothing else."""
        counts = [Counter(keys(line)) for line in lines]
        slight = self._covered(_SLIGHT - {"FILLER"})
        words = {at: self._text.words[at].key for at in self._affirmed() if at not in slight}
        fewest = {key: min(each[key] for each in counts) for key in words.values()}
        telling = [key for key in fewest if any(each[key] > fewest[key] for each in counts)]
        if not telling or self.is_question:
            return [], False
        known = self._covered({*_SLIGHT, "PICKING", "YES"})
        plain = all(at in known or any(key in c for c in counts) for at, key in words.items())
        fitting = (n for n, c in enumerate(counts) if all(c[key] > fewest[key] for key in telling))
        return list(fitting), plain

    def values_of(self, kind: str) -> list[object]:
        """What its phrases of some kind stand for, the longest first."""
        tokens = (token for each in self._text.tokens for token in each if token.kind == kind)
        return [each.value for each in sorted(tokens, key=lambda each: each.start - each.end)]

    @property
    def amount(self) -> int | timedelta | None:
        """Its one number, or its one length of time."""
        tokens = [token for each in self._text.tokens for token in each]
        units = {t.start: t.value for t in tokens if t.kind == "UNIT"}
        counts = {
            t.end: 1 if t.kind == "ONE" else t.value
            for t in tokens
            if t.kind in ("NUMBER", "NTH") or (t.kind == "ONE" and t.end in units)
        }
        if len(counts) != 1:
            return None
        end, count = counts.popitem()
        if not isinstance(count, int):
            return None
        unit = units.get(end)
        return timedelta(seconds=count * unit) if isinstance(unit, int) else count

    def kept(self, lines: Sequence[str]) -> list[int]:
        """The indexes of the lines that it says to keep: those that it names, or else all."""
        slight = self._covered({*_SLIGHT, "KEEPING"}) - self._covered(self._text.names.kinds)
        keeping, found = self._covered({"KEEPING"}), set()
        for inside, run in groupby(range(len(self._text)), self._is_word):
            clause = list(run)
            denied = any(self._text.starts(at, ("NOT",)) for at in clause if at not in keeping)
            if inside and not denied and keeping.intersection(clause):
                words = {self._text.words[at].key for at in clause if at not in slight}
                named = {n for n, line in enumerate(lines) if words.intersection(keys(line))}
                # A bare "déjalo" may as well mean to leave things as they are.
                bare = any(self._text.starts(at, ("UNDOING",)) for at in clause)
                found |= named or set(() if bare else range(len(lines)))
        return sorted(found)

    def _is_word(self, at: int) -> bool:
        return not self._text.starts(at, PUNCTUATION)

    def swap_in(self, lines: Sequence[str]) -> Swap | None:
        """What it changes in one of some lines: "cambia C6 por D5", "en vez de Aurora, Cadia"."""
        text = self._text
        hedges = self._covered(_HEDGES - {"NO", "BUT"}) | text.asked
        for start, end in text.sentences():
            if hedges.intersection(range(start, end)):
                continue
            for mark in (t for at in range(start, end) for t in text.tokens[at]):
                if mark.kind in ("CHANGING", "INSTEAD_OF") and (
                    swap := self._swap_at(mark, range(start, end), lines)
                ):
                    return swap
        return None

    def _swap_at(self, mark: Token, sentence: range, lines: Sequence[str]) -> Swap | None:
        text, after = self._text, range(mark.end, sentence.stop)
        slight = self._covered({"ARTICLE", "PRONOUN", "OWN", "OF", "IN"})
        written = [set(keys(line)) for line in lines]
        known = set().union(*written)

        def points(at: int) -> bool:
            stops = text.starts(at, ("BECOMING", *PUNCTUATION))
            return not stops and (at in slight or text.words[at].key in known)

        run = list(takewhile(points, after))
        old = [at for at in run if at not in slight]
        fitting = [n for n, each in enumerate(written) if {text.words[a].key for a in old} <= each]
        if not old or len({lines[n] for n in fitting}) != 1:
            return None
        rest = range(old[-1] + 1, sentence.stop)
        if mark.kind == "CHANGING":
            rest = rest[1:] if text.starts(rest.start, ("BECOMING",)) else rest[:0]
        idle = self._covered({"COURTESY", "RATHER", "SORRY", "AND", "NO", "BUT", *PUNCTUATION})
        before = range(sentence.start, mark.start)
        sides = [[at for at in side if at not in idle] for side in (rest, before)]
        new = [side for side in sides if side]
        if len(new) != 1 or (mark.kind == "CHANGING" and not sides[0]):
            return None
        return Swap(
            sentence=text.typed(sentence.start, sentence.stop),
            line=fitting[-1],
            old=text.typed(old[0], old[-1] + 1),
            new=text.typed(new[0][0], new[0][-1] + 1),
        )

    def _cues(self) -> Iterator[tuple[range, frozenset[str]]]:
        at = 0
        while at < len(self._text):
            cue = self._text.cues[at]
            yield range(at, cue.end), cue.kinds
            at = cue.end

    def _clauses(self) -> Iterator[list[int]]:
        """The places of the words in each clause that holds no denial or condition."""
        breaks = {*PUNCTUATION, "BUT"}
        for inside, run in groupby(self._cues(), lambda cue: breaks.isdisjoint(cue[1])):
            clause = list(run)
            if inside and all(k.isdisjoint({*_DENIALS, "ONLY_IF", "JOKE"}) for _, k in clause):
                yield [at for places, _ in clause for at in places]

    def _affirmed(self) -> Iterator[int]:
        return (at for places in self._clauses() for at in places)

    def _covered(self, kinds: Collection[str]) -> set[int]:
        tokens = (token for each in self._text.tokens for token in each if token.kind in kinds)
        return {at for token in tokens for at in range(token.start, token.end)}

    def _made_of(self, kinds: Collection[str]) -> list[Token]:
        """Its phrases of some kinds, if all its other words are slight ones."""
        found, at, slight = [], 0, self._covered(_SLIGHT)
        # One word that the grammar does not know, as an adverb or an oath, changes nothing.
        unknown = [
            cue.start for cue in self._text.cues if not (self._text.tokens[cue.start] or cue.mood)
        ]
        slight.update([at for at in unknown if at not in self._covered(kinds)][:1])
        while at < len(self._text):
            # With a word after it, an unaccented "si" is lexed as a condition.
            tokens = [
                each._replace(kind="YES") if each.kind == "IF" and each.end == at + 1 else each
                for each in self._text.tokens[at]
            ]
            fitting = [each for each in tokens if each.kind in kinds]
            if fitting:
                found.append(max(fitting, key=lambda each: each.end))
            elif at not in slight:
                return []
            at = found[-1].end if fitting else at + 1
        return found
