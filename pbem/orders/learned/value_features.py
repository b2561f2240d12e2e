"""What tells whether a name or a number near a site belongs to its order."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property

from pbem.orders.learned.mentions import NAME, OWN_THING, ValueMention
from pbem.orders.learned.site_features import NEAR, SECOND_THOUGHTS, SiteFeatures


class ValueFeatures:
    def __init__(self, features: SiteFeatures) -> None:
        self._features, self._site, self._span = features, features.site, features.site.words
        self._wording = features.sites.wording
        self.place = cache(self._place)

    @cached_property
    def mentions(self) -> list[ValueMention]:
        """The nearest first, and the writer's own thing last."""
        span, sites = self._span, self._features.sites
        near = sites.mentions_in(self._features.around)
        near.sort(key=lambda each: max(span.start - each.start, each.start - span.stop))
        own = (ValueMention(OWN_THING, each, span.start, span.stop) for each in sites.own_things)
        return [*near, *own]

    def among(
        self, mention: ValueMention, mentions: Sequence[ValueMention], chosen: Collection[object]
    ) -> Iterator[str]:
        """How a mention stands to the values that earlier fields took."""
        taken = [each for each in mentions if each.value in chosen]
        if mention in taken:
            again = sum(each[:2] == mention[:2] for each in mentions) > 1
            yield f"taken {'again' if again else 'once'} {mention.kind}"
        elif taken:
            first = min(each.start for each in taken)
            yield "after the taken" if mention.start > first else "before the taken"
        free = (m.start for m in mentions if m not in taken and m.start >= self._span.start)
        if mention.start == min(free, default=-1):
            yield "first free"

    def _place(self, mention: ValueMention) -> list[str]:
        """Where it is, and how it stands to others of its kind."""
        wording, span = self._wording, self._span
        if mention.kind == OWN_THING:
            return [mention.kind]
        pieces = max(-3, min(4, wording.piece_at[mention.start] - self._site.piece))
        sentences = wording.sentence_at[mention.start] - wording.sentence_at[span.stop - 1]
        found = [mention.kind, f"piece {pieces}", f"sentence {max(-2, min(2, sentences))}"]
        found += [f"past {kind}" for kind in wording.cues(range(span.stop, mention.start))]
        if mention.kind == NAME:
            return [*found, f"name of {min(mention.end - mention.start, 4)}"]
        rivals = [m for m in self.mentions if m.kind == mention.kind and m.value != mention.value]
        side = "before" if pieces < 0 else "after" if pieces else "inside"
        between = range(mention.end, span.start) if pieces < 0 else range(span.stop, mention.start)
        found += [f"{side} {min(sum(m.start in between for m in rivals), 2)} others"]
        found += [f"{side} one inside" for each in rivals if each.start in span]
        cues = wording.text.cues[span.start : span.stop]
        found += [f"{side} a pronoun" for cue in cues if cue.pronoun]
        found += [] if rivals else ["alone"]
        if pieces < 0:
            # "The second", of those that were named.
            nth = 1 + len({each.value for each in rivals if each.start < mention.start})
            counted = (m for m in self.mentions if m.kind == "ORDINAL" and m.start in span)
            found += [f"the nth {each.value == nth}" for each in counted]
        found += [*self._corrections(mention, rivals), *self._claims(mention)]
        return list(dict.fromkeys(found))

    def _corrections(self, mention: ValueMention, rivals: list[ValueMention]) -> Iterator[str]:
        """Whether it corrects another of its kind, or is corrected by one."""
        wording, cues = self._wording, self._wording.text.cues
        later = [each.start for each in rivals if each.start > mention.start]
        after = wording.cues(range(mention.end, mention.end + 2 * NEAR)) if later else []
        yield from (f"another after {kind}" for kind in after if kind in SECOND_THOUGHTS)
        twins = (m for m in self.mentions if m[:2] == mention[:2] and m.start > mention.start)
        for twin in twins:
            beside = wording.cues(range(twin.start - 2, twin.end + 2))
            yield from ("again", *(f"again by {k}" for k in beside if k in SECOND_THOUGHTS))
        before = cues[self._span.start : mention.start]
        if turns := [cue.start for cue in before if cue.kinds & SECOND_THOUGHTS]:
            yield f"corrects {min(sum(turns[0] < m.start < mention.start for m in rivals), 2)}"
            yield f"corrects last {not later}"
            # It is worded as the value that it replaces was.
            lead = wording.words[mention.start - 1]
            first = (each for each in rivals if each.start < turns[-1])
            yield from ("echoes" for each in first if wording.words[each.start - 1] == lead)

    def _claims(self, mention: ValueMention) -> Iterator[str]:
        """Whether another order lies between, or has it already."""
        span = self._span
        for other in self._features.others:
            assert other.decision
            ahead = span.stop <= other.words.start <= mention.start
            if ahead or mention.start < other.words.stop <= span.start:
                yield "beyond an order"
            if mention.start in other.decision.words and mention.value in other.fields.values():
                yield "another's"
