"""A text as the second opinion sees it: short pieces, whose names are replaced by their kinds."""

from collections.abc import Collection, Iterator
from itertools import accumulate, takewhile

from pbem.orders.reader.clauses import CONNECTORS, OWN_VERB
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.tokens import ENDS, PUNCTUATION

_LONGEST_PIECE, _NEIGHBOURS, _SENTENCE_REACH = 14, 2, 20


class PlainWording:
    """`starts` has the words at which a piece must start."""

    def __init__(self, text: Text, writer: str, starts: Collection[int]) -> None:
        self.text = text
        lasting = text.grammar.lasting_names
        self.kinds = [sorted({lasting.get(k, k).upper() for k in kinds}) for kinds in text.kinds]
        self.words = [word.key for word in text.words]
        for cue in text.cues:
            if cue.content and self.words[cue.start]:
                name = "SELF" if cue.is_a("SELF") else cue.content.kind
                if owner := text.names.owner_of(cue.content.value):
                    self.kinds[cue.start].append("HIS_OWN" if owner == writer else "A_RIVALS")
                self.words[cue.start : cue.end] = [name] + [""] * (cue.end - cue.start - 1)
        self.pieces = list(self._pieces(starts))
        self.piece_at = [n for n, piece in enumerate(self.pieces) for _ in piece]
        self.sentence_at = list(accumulate(not ENDS.isdisjoint(each) for each in self.kinds))

    def _pieces(self, starts: Collection[int]) -> Iterator[range]:
        """A piece is some marks and connectors, and then words with at most one own verb."""
        start, at, body, verb = 0, 0, False, False
        while at < len(self.text):
            cue = self.text.cues[at]
            joins = cue.is_a(*PUNCTUATION, *CONNECTORS)
            acts = cue.mood in OWN_VERB and not cue.is_a("LIGHT")
            if body and (joins or (acts and verb) or at in starts or at - start > _LONGEST_PIECE):
                yield range(start, at)
                start, body, verb = at, False, False
            at, body, verb = cue.end, body or not joins, verb or acts
        if start < at:
            yield range(start, at)

    def sentence_of(self, piece: range) -> range:
        """As much of it as is near."""
        at = self.sentence_at
        near = range(max(piece.start - _SENTENCE_REACH, 0), piece.stop + _SENTENCE_REACH)
        inside = [each for each in near if each < len(at) and at[each] == at[piece[-1]]]
        return range(inside[0], inside[-1] + 1)

    def widened(self, piece: int, taken: Collection[int]) -> range:
        """A piece and its nearest neighbours in its sentence, up to any word that is taken."""
        sentence = self.sentence_at[self.pieces[piece][-1]]

        def is_free(words: range) -> bool:
            return self.sentence_at[words[-1]] == sentence and not any(at in taken for at in words)

        before = [*takewhile(is_free, self.pieces[:piece][: -_NEIGHBOURS - 1 : -1])]
        after = [*takewhile(is_free, self.pieces[piece + 1 :][:_NEIGHBOURS])]
        whole = [*reversed(before), self.pieces[piece], *after]
        return range(max(whole[0].start, self.text.start), whole[-1].stop)

    def cues(self, span: range) -> list[str]:
        """Only the small words that shape a sentence."""
        cues = self.text.cues[max(span.start, self.text.start) : max(span.stop, 0)]
        return sorted({kind for cue in cues for kind in cue.kinds})
