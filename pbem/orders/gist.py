"""Reads a few words that give no order by themselves, and lean on the mail which they answer."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from itertools import groupby, takewhile
from typing import NamedTuple

from pbem.games.contract import MASTER, Seat
from pbem.orders.reader.grammar import OrderDeclaration
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.slots import fills_at
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import PUNCTUATION, Token
from pbem.orders.words import keys

SLIGHT = {"ARTICLE", "COURTESY", "FILLER", "LINK", "LAUGH", "AND", "BUT", "PRONOUN", *PUNCTUATION}
_DENIALS = {"NOT", "NO", "NEVER"}
_HEDGES = {"IF", "ONLY_IF", "MUSING", "LATER", "ASKING", "UNDOING", "JOKE", "BUT", *_DENIALS}
_TENTATIVE = {"IF", "ONLY_IF", "MUSING", "MAYBE", "LATER", "ASKING", "JOKE"}
_BREAKS = {*PUNCTUATION, "AND", "BUT", "BECAUSE", "SO"}
_NUMBERS = {"NUMBER", "NTH", "ORDINAL"}
_DRAWN_OUT = re.compile(r"([^\W\d])\1\1")
_SHORTEST_STEM = 6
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

    def closes_with(self, kind: str) -> bool:
        """Whether a phrase of some kind comes last, but for manners."""
        said = set(range(len(self._text))) - self._covered({"COURTESY", "LAUGH", *PUNCTUATION})
        return bool(said) and max(said) in self._covered({kind})

    def follows_a_request(self, kind: str) -> bool:
        """Whether an "and" joins a phrase to other words, as in "one more and I accept"."""
        first = min(self._covered({kind}), default=0)
        return first > 1 and self._text.starts(first - 1, ("AND",))

    def leads_with(self, *kinds: str) -> bool:
        """Whether a phrase of some kinds comes before any name, number or word for an order."""
        text = self._text
        for places, own in self._cues():
            cue = text.cues[places.start]
            tokens = (t for t in text.tokens[places.start] if t.end >= cue.end)
            if any(token.kind in kinds for token in tokens):
                return True
            names_one = any(k in text.grammar.heads and not text.grammar.is_weak(k) for k in own)
            if cue.content or names_one:
                break
        return False

    def clauses_with(self, *kinds: str) -> Iterator[str]:
        """The words around each phrase of some kinds, up to a mark or a word between clauses."""
        for places in self._parts():
            if any(self._text.starts(at, kinds) for at in places):
                hedged = self._text.asked.intersection(places) or self._is_under_an_if(places[-1])
                yield from () if hedged else (self._text.typed(places[0], places[-1] + 1),)

    def up_to(self, kind: str) -> str:
        """Its words as far as a phrase of some kind that is not denied, if it has one."""
        tokens = (t for each in self._text.tokens for t in each if t.kind == kind)
        found = next((t for t in tokens if not self._text.starts(t.start - 1, ("NOT",))), None)
        return self._text.typed(0, found.end) if found else ""

    @property
    def sentences(self) -> list[str]:
        """Those that ask nothing."""
        text = self._text
        return [text.typed(a, b) for a, b in text.sentences() if b - 1 not in text.asked]

    def agrees_by(self, *kinds: str) -> bool:
        """Whether it has a phrase of some kinds, and no hedge before that phrase's clause ends."""
        own = self._covered(kinds)
        for places, each in self._cues():
            if own and places.start > min(own) and each & {"COMMA", "BECAUSE", "BUT"}:
                break
            if places.start not in own and each & _HEDGES:
                return False
        return bool(own)

    @property
    def accepts(self) -> bool:
        """Whether it takes a deal, with no denial and no terms of its own."""
        denies = any(kinds & _DENIALS for _, kinds in self._cues()) or self.has("DECLINING")
        return self._settles_by({"ACCEPTING"}, spare=0) and not denies

    @property
    def declines(self) -> bool:
        """Whether it turns a deal down, with no terms of its own."""
        own = self._covered({"DECLINING", "NEVER"})
        agrees = self._covered({"AGREEING", "YES"}).intersection(self._affirmed()) - own
        both = self._covered({"NEVER"}), self._covered({"DECLINING"})
        # "No way I reject it" may take it.
        twice = any(all(each.intersection(part) for each in both) for part in self._parts())
        return self._settles_by({"DECLINING", "NEVER"}, spare=1) and not (agrees or twice)

    def _settles_by(self, kinds: Collection[str], *, spare: int) -> bool:
        """Whether a clause is such a phrase and `spare` words at most, and no "but" follows."""
        own, cues = self._covered(kinds), self._text.cues
        terms = any(c.content and c.content.kind != "PLAYER" and c.start not in own for c in cues)
        if not own or terms or self.is_tentative:
            return False
        if any(at > min(own) for at in self._covered({"BUT"})):
            return False
        small = own | self._covered({*SLIGHT, "YES", "NOD", "NO", "THE_DEAL", "OWN"})
        for places in (each for each in self._parts() if own.intersection(each)):
            others = [at for at in places if at not in small]
            leads = [at for at in others if not self._text.starts(at, ("THAT",)) or at > min(own)]
            if len(leads) <= spare and not any(cues[at].mood or at < min(own) for at in leads):
                return True
        return False

    def between(self, opening: str, left_out: str) -> str:
        """Its words after a phrase of one kind and its subject, less those of another kind."""
        lead = self._covered({opening, "PLAYER", "IS", "THAT", *PUNCTUATION})
        start = min(self._covered({opening}), default=0)
        start = next((at for at in range(start, len(self._text)) if at not in lead), start)
        gone = self._covered({left_out})
        runs = groupby(range(start, len(self._text)), gone.__contains__)
        kept = (list(places) for out, places in runs if not out)
        return " ".join(self._text.typed(e[0], e[-1] + 1) for e in kept).strip(" .,:")

    def _is_under_an_if(self, end: int) -> bool:
        start = max((a for a, _ in self._text.sentences() if a <= end), default=0)
        return any(start <= p.start <= end and k & {"IF", "ONLY_IF"} for p, k in self._cues())

    @property
    def is_a_cry(self) -> bool:
        """Whether it is an exclamation and at most one word more: "tomaaa", "menudo desastre"."""
        words = self._text.words
        cries = self._covered({"CRY"}) | {
            n for n, w in enumerate(words) if _DRAWN_OUT.search(w.key)
        }
        others = set(range(len(words))) - cries - self._covered({*SLIGHT, "NO", "THAT"})
        follows = len(others) == 1 and self._text.starts(min(others) - 1, ("REMARK",))
        return bool(cries) and not self.has("NUMBER") and (follows or not others)

    @property
    def is_courtesy(self) -> bool:
        """Whether it greets or thanks, with two words more at most and no verb among them."""
        small = self._covered({*SLIGHT, "CRY", "THANKS", "REMARK", "NO", "THAT", "ALL", "SELF"})
        others = [cue for cue in self._text.cues if cue.start not in small]
        polite = self.has("THANKS") or not others
        return polite and not (self.is_question or others[2:] or any(cue.mood for cue in others))

    @property
    def is_a_name(self) -> bool:
        small = self._covered({"IN_NAME", "COURTESY", *PUNCTUATION})
        words = [word.text for at, word in enumerate(self._text.words) if at not in small]
        return all(map(str.istitle, words)) and not any(cue.mood for cue in self._text.cues[:1])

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
        others = set(range(len(self._text))) - opening - self._covered(SLIGHT)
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
        opening = self._covered({"YES", "NO", "NOD", "BUT", "SORRY", *PUNCTUATION})
        opening |= {
            *takewhile((opening | self._covered({"RATHER"})).__contains__, range(len(self._text)))
        }
        rest = [at for at in range(len(self._text)) if at not in opening]
        # "I meant" may as well come last.
        closing = self._covered({"RATHER", "SORRY", *PUNCTUATION}) - self._covered({"CLOSE"})
        last = max((at for at in rest if at not in closing), default=len(self._text) - 1)
        return self._text.typed(rest[0], last + 1) if rest else ""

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
        slight = self._covered({*SLIGHT, "YES", "PICKING"}) - self._covered(self._text.names.kinds)
        places = [at for at in range(len(self._text)) if at not in slight]
        return self._text.typed(places[0], places[-1] + 1) if places else ""

    @property
    def clauses(self) -> list[str]:
        """Those of its clauses that hold no denial or condition."""
        return [self._text.typed(places[0], places[-1] + 1) for places in self._clauses()]

    @property
    def parts(self) -> list[str]:
        """Its words between marks and the words that join clauses."""
        return [self._text.typed(places[0], places[-1] + 1) for places in self._parts()]

    @property
    def is_tentative(self) -> bool:
        """Whether it asks, muses, or sets a condition or a later time."""
        hedges = (kinds & _TENTATIVE for _, kinds in self._cues() if "YES" not in kinds)
        return any(hedges) or self.is_question or self._has_a_condition

    @property
    def _has_a_condition(self) -> bool:
        """An "if" may be spelt like a yes, but a yes has no clause of its own after it."""
        after = (p.stop for p, kinds in self._cues() if kinds >= {"IF", "YES"})
        ends = ("TO", "AS_WELL", "AND", *PUNCTUATION)
        return any(at < len(self._text) and not self._text.starts(at, ends) for at in after)

    @property
    def is_question(self) -> bool:
        return bool(self._text.asked)

    @property
    def is_hedged(self) -> bool:
        hedges = any(not _HEDGES.isdisjoint(kinds) for _, kinds in self._cues())
        return hedges or self.is_question or self.has("MUSING")

    @property
    def verbs_in_the_past(self) -> int:
        return sum(cue.mood is Mood.PAST for cue in self._text.cues)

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
        slight = self._covered(SLIGHT)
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
            if any(self._text.starts(token.start - n, ("TO", "MEANT_FOR", "AND")) for n in (1, 2))
        ]

    def picks(self, lines: Sequence[str]) -> tuple[list[int], bool]:
        """The indexes of the lines that its words point to, and whether it says nothing else."""
        counts = [Counter(keys(line)) for line in lines]
        slight = self._covered(SLIGHT - {"FILLER"})
        words = {at: self._text.words[at].key for at in self._affirmed() if at not in slight}
        fewest = {key: min(each[key] for each in counts) for key in words.values()}
        telling = [key for key in fewest if any(each[key] > fewest[key] for each in counts)]
        if not telling or self.is_question:
            return [], False
        known = self._covered({*SLIGHT, "PICKING", "YES"})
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
        slight = self._covered({*SLIGHT, "KEEPING"}) - self._covered(self._text.names.kinds)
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

    def swap_in(self, lines: Sequence["Gist"]) -> Swap | None:
        """What it changes in one of some lines: "cambia C6 por D5", "en vez de Aurora, Cadia"."""
        text = self._text
        hedges = self._covered(_HEDGES - {"NO", "BUT"}) - self._covered({"MISTAKE"}) | text.asked
        for start, end in text.sentences():
            if hedges.intersection(range(start, end)):
                continue
            for mark in (t for at in range(start, end) for t in text.tokens[at]):
                if mark.kind in ("CHANGING", "INSTEAD_OF") and (
                    swap := self._swap_at(mark, range(start, end), lines)
                ):
                    return swap
        return None

    def _swap_at(self, mark: Token, sentence: range, lines: Sequence["Gist"]) -> Swap | None:
        text, after = self._text, range(mark.end, sentence.stop)
        slight = self._covered({"ARTICLE", "PRONOUN", "OWN", "OF", "IN", "ONE_OF"})
        pointing = [self._words_for(line) for line in lines]

        def points(at: int) -> bool:
            stops = text.starts(at, ("BECOMING", *PUNCTUATION))
            return not stops and (at in slight or any(at in each for each in pointing))

        run = list(takewhile(points, after))
        old = [at for at in run if at not in slight]
        # With no comma between them, the new order starts at its own verb.
        old[1:] = takewhile(lambda at: text.cues[at].mood is not Mood.FIRST, old[1:])
        fitting = [n for n, each in enumerate(pointing) if each.issuperset(old)]
        if not old or len({lines[n].typed for n in fitting}) != 1:
            return None
        rest = range(old[-1] + 1, sentence.stop)
        if mark.kind == "CHANGING":
            rest = rest[1:] if text.starts(rest.start, ("BECOMING",)) else rest[:0]
        idle = self._covered({"COURTESY", "RATHER", "SORRY", "AND", "NO", "BUT", *PUNCTUATION})
        idle |= self._covered({"MISTAKE"})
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

    def _words_for(self, line: "Gist") -> set[int]:
        """The places of the words that a canonical line has too, or that name its order."""
        heads, written = self._text.grammar.heads, set(keys(line.typed))
        orders = [heads[kind][0] for kind in line._text.kinds[0] if kind in heads]
        named = self._covered({o.terminal(role) for o in orders for role in ("verbs", "nouns")})
        # A noun may have an ending that the grammar does not list.
        nouns = tuple(e for o in orders for e in keys(o.nouns) if len(e) >= _SHORTEST_STEM)
        words = enumerate(word.key for word in self._text.words)
        named |= {at for at, key in words if key in written or key.startswith(nouns)}
        given = [meaning for order in orders for _, meaning in line._slot_words(order)]
        return named | {at for o in orders for at, each in self._slot_words(o) if each in given}

    def _slot_words(self, order: OrderDeclaration) -> Iterator[tuple[int, object]]:
        """The place and meaning of each word that fills a slot of an order by itself."""
        for at in range(len(self._text)):
            for fill in (each for each in fills_at(self._text, order, at) if each.end == at + 1):
                yield at, (fill.slot, [(token.kind, token.value) for token in fill.tokens])

    def _parts(self) -> Iterator[list[int]]:
        for inside, run in groupby(self._cues(), lambda cue: _BREAKS.isdisjoint(cue[1])):
            if inside:
                yield [at for places, _ in run for at in places]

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
        found, at, slight = [], 0, self._covered(SLIGHT)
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
