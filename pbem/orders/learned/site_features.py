"""What the network is told of a site, besides its words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pbem.orders.learned.sites import Site, Sites
from pbem.orders.learned.word_features import VERDICT
from pbem.orders.reader.clauses import CORRECTING, DENYING

# How many words around a site are its context, and how far from it another order or a value counts.
NEAR, FAR = 10, 60
SECOND_THOUGHTS = CORRECTING | DENYING | {"NO"}


class SiteDescription(NamedTuple):
    # Its words, its sentence, the words up to the next order, its first word and its last.
    spans: tuple[range, range, range, range, range]
    features: Sequence[str]


class SiteFeatures:
    def __init__(self, sites: Sites, site: Site) -> None:
        self.sites, self.site = sites, site
        self._wording, self._span = sites.wording, site.words
        self.around = range(site.words.start - FAR, site.words.stop + FAR)
        self.others = [s for s in sites.standing_in(self.around) if s is not site]

    @property
    def description(self) -> SiteDescription:
        site, span = self.site, self._span
        later = (each.words.start for each in self.others if each.piece > site.piece)
        stop = min(next(later, len(self._wording.words)), span.stop + 3 * NEAR)
        spans = span, self._wording.sentence_of(span), range(span.stop, stop), span[:1], span[-1:]
        verdict = [site.tag, f"others {min(len(self.others), 2)}", *self.doubts]
        verdict += dict.fromkeys(self._beside())
        verdict += [f"spare {min(site.decision.spare_words, 4)}"] if site.decision else []
        verdict = [f"{site.verdict} {each}" for each in verdict]
        verdict += ["given", f"{site.verdict} as {site.ground}", f"reads {site.tag}"]
        quoting = ["before a quotation"] if self.sites.quotation_after(site) else []
        return SiteDescription(spans, [*quoting, *(VERDICT + each for each in verdict)])

    @cached_property
    def doubts(self) -> list[str]:
        """The words of correction that follow what the grammar read."""
        end = self.site.decision.words.stop if self.site.decision else self._span.stop
        after = self._wording.cues(range(end, end + 3 * NEAR))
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
            if site.tag:
                yield f"{site.tag} {side} {other.tag}"
                ties.append("an order")
            if other.tag == site.tag:
                ties.append("the same" if other.command == site.command else "another")
                yield f"{side} {ties[-1]} {site.tag}"
            yield from (f"{side} {tie} {doubt}" for tie in ties for doubt in ("", *self.doubts))
