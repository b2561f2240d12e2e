"""What tells whether a site gives an order, and which."""

from collections.abc import Iterator
from functools import cached_property

from pbem.orders.learned.sites import Site, Sites
from pbem.orders.reader.clauses import CORRECTING, DENYING

# How many words around a site are its context, and how far from it another order or a value counts.
NEAR, FAR = 10, 60
SECOND_THOUGHTS = CORRECTING | DENYING | {"NO"}


class SiteFeatures:
    """With `unaided`, the grammar's verdict on the site is no feature. Training uses both ways."""

    def __init__(self, sites: Sites, site: Site, *, unaided: bool = False) -> None:
        self.sites, self.site, self._unaided = sites, site, unaided
        self._wording, self._span = sites.wording, site.words
        self._sentence = sites.wording.sentence_of(site.words)
        self.read_as = "" if unaided else site.tag
        self.around = range(site.words.start - FAR, site.words.stop + FAR)
        self.others = [s for s in sites.standing_in(self.around) if s is not site]

    @cached_property
    def own(self) -> list[str]:
        """The piece's words, its sentence's, and the things that were named just before."""
        wording, span, sites = self._wording, self._span, self.sites
        setting = f"{sites.role} {sites.policy.situation.phase}"
        found = ["", setting, *wording.bag(span, "", pairs=True)]
        found += wording.bag(range(span.start - NEAR // 2, span.start), "<")
        found += wording.bag(range(span.stop, span.stop + NEAR // 2), ">")
        found += wording.bag(self._sentence, "s:")
        earlier = wording.bag(range(span.start - 2 * NEAR, span.start), "")
        found += [f"<<{each}" for each in earlier if each in wording.telling]
        names = sorted({wording.words[at] for at in span if wording.words[at].isupper()})
        found += [f"{setting} {name}" for name in names]
        stems = [wording.stems[at] for at in span if wording.words[at][3:].islower()]
        found += [f"{stem}&{name}" for stem in stems for name in names]
        found += ["before a quotation"] if sites.quotation_after(self.site) else []
        # A fragment may go on from the order before it.
        return found + [f"after {s.tag}" for s in self.others if s.piece < self.site.piece][-1:]

    @cached_property
    def in_context(self) -> list[str]:
        """Those, the hedges around them, and what the grammar made of it all."""
        wording, span, sentence = self._wording, self._span, self._sentence
        found = self.own + wording.cues(range(sentence.start, span.start), "s<")
        found += wording.cues(range(span.stop, sentence.stop), "s>")
        found += wording.cues(range(span.start - 3 * NEAR, sentence.start), "<<")
        found += wording.cues(range(sentence.stop, span.stop + 3 * NEAR), ">>")
        found.append(f"length {min(len(span), NEAR)}")
        hedges = self.sites.hedges(self.site) - ({"TALK", "DENIED"} if self._unaided else set())
        found += [f"under {each}" for each in sorted(hedges)] or ["unhedged"]
        if self._unaided:
            return [*found, "unaided"]
        status, decision = self.site.status, self.site.decision
        verdict = [self.read_as, f"others {min(len(self.others), 2)}", *self.doubts]
        verdict += [*wording.cues(span, ""), *dict.fromkeys(self._beside())]
        verdict += [f"spare {min(decision.spare_words, 4)}"] if decision else []
        verb = status.split()[0]
        return [*found, status, f"{status} {self.read_as}", *(f"{verb} {each}" for each in verdict)]

    @cached_property
    def window(self) -> list[str]:
        """The words that may tell its details: its own, and those up to the next order."""
        wording, span, sentence = self._wording, self._span, self._sentence
        later = (each.words.start for each in self.others if each.piece > self.site.piece)
        stop = next(later, self.around.stop)
        found = ["", self.sites.role]
        found += wording.bag(range(span.start, min(stop, sentence.stop)), "", pairs=True)
        found += wording.bag(range(sentence.start, span.start), "<")
        found += wording.bag(range(sentence.stop, min(stop, span.stop + 3 * NEAR)), ">")
        cues = wording.text.cues[span.stop : span.stop + 3 * NEAR]
        if turn := next((cue.end for cue in cues if cue.kinds & CORRECTING), 0):
            found += wording.bag(range(turn, turn + 2 * NEAR), "!")
        return found

    @cached_property
    def doubts(self) -> list[str]:
        """The words of correction that follow what the grammar read."""
        end = self.site.decision.words.stop if self.site.decision else self._span.stop
        after = self._wording.cues(range(end, end + 3 * NEAR), "")
        return [f"then {kind}" for kind in after if kind in SECOND_THOUGHTS]

    def _beside(self) -> Iterator[str]:
        """How it stands to the orders that the grammar found elsewhere."""
        site, sentence_at, last = self.site, self._wording.sentence_at, self._span.stop - 1
        values = {each.value for each in self.sites.mentions_in(self._span)}
        for other in self.others:
            assert other.decision
            side = "after" if other.piece < site.piece else "before"
            if last in other.decision.words:
                yield from ("inside", f"inside {other.tag}")
            if sentence_at[other.words.stop - 1] == sentence_at[last]:
                yield f"{side} in its sentence"
            if abs(other.piece - site.piece) <= 2:
                yield f"{side} {other.tag}"
            ties = ["its names"] if values.intersection(other.fields.values()) else []
            if self.read_as:
                yield f"{self.read_as} {side} {other.tag}"
                ties.append("an order")
            if other.tag == self.read_as:
                ties.append("the same" if other.command == site.command else "another")
                yield f"{side} {ties[-1]} {self.read_as}"
            yield from (f"{side} {tie} {doubt}" for tie in ties for doubt in ("", *self.doubts))
