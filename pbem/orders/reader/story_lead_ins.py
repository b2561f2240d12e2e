"""Finds the words with which a player introduces his story, and the title that he gives it."""

from collections.abc import Callable
from itertools import pairwise

from pbem.games.contract import Order
from pbem.orders.commands import Story
from pbem.orders.reader.headings import Heading, LeadInWords, Opening, headings, is_quoted
from pbem.orders.reader.policy import ClauseDecision, Policy
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import PUNCTUATION
from pbem.orders.reading import Understood
from pbem.orders.words import quotations

_LEAST_WORDS = 10
_LONGEST_TITLE = 80
# A heading with no word that hands the story over is only a label.
_LONGEST_LABEL = 12
_LONGEST_LOOK = 400
_LONGEST_HEADING = 24


class StoryLeadIn:
    """Reads one line. `read` gives the policy on a text in which no prose may start."""

    def __init__(
        self,
        line: str,
        read: Callable[[str], Policy],
        words: LeadInWords,
        below: str,
        *,
        wrapped: bool,
    ) -> None:
        self._read, orders = read, read(line)
        self._orders, self._text, self._words = orders, orders.text, words
        self._below, self._wrapped = below, wrapped

    def find(self, *nouns: str, known: int | None) -> Opening | None:
        """If a story is `known` to start at some character, this only finds its text and title."""
        for heading in headings(self._text, self._words):
            named = self._words.find(heading.words, *nouns)
            # "As my story" is said of another text.
            named = [
                n
                for n in named
                if not any(self._text.starts(n.start - i, ("AS",)) for i in (1, 2, 3))
            ]
            if not named or is_quoted(self._text, named[0].start):
                continue
            titled = self._words.find(heading.words, "TITLED")
            if heading.mark == "quote" or (heading.mark == "stop" and not titled):
                heading = self._up_to_its_verb(heading, named[0].end)
            # A long sentence that nothing marks off is already part of the story.
            runs_on = heading.mark == "stop" and not titled and heading.words[_LONGEST_HEADING:]
            if heading.mark == "quote" or runs_on:
                continue
            heading = self._without_orders(heading, named[0].start)
            title, text = self._title_and_text(heading)
            if (known is not None and heading.text_at > known) or (
                self._hands_over(heading) and self._is_a_tale(heading, text)
            ):
                start = self._text.words[heading.words.start].start
                typed = self._text.source[start : heading.text_at].strip()
                item = Understood(command=Story(title=title), rows=(), typed=typed)
                return Opening(start, [item], text)
        return None

    def _up_to_its_verb(self, heading: Heading, noun_end: int) -> Heading:
        """In "my story is that…", the story starts in the same sentence."""
        start = heading.words.start
        verbs = self._words.find(range(noun_end, min(noun_end + 5, heading.words.stop)), "IT_GOES")
        own = any(self._text.starts(at, ("OWN",)) for at in range(start, noun_end))
        # With neither a "my" nor a month, "the story is that…" is a way of speaking.
        if not verbs or not (own or verbs[0].start > noun_end):
            return heading
        return Heading(
            range(start, verbs[0].start), "colon", self._text.words[verbs[0].end - 1].end
        )

    def _without_orders(self, heading: Heading, noun: int) -> Heading:
        """A heading without what its sentence has before an "and", or up to an order."""
        text, start = self._text, heading.words.start
        ordered = any(start <= each.head < noun for each in self._orders.decisions)
        breaks = ("AND", "COMMA") if ordered else ("AND",)
        start = max((at for at in range(start, noun) if text.starts(at, breaks)), default=start)
        return Heading(range(start, heading.words.stop), heading.mark, heading.text_at)

    def _title_and_text(self, heading: Heading) -> tuple[str, str]:
        text = self._text
        left, rest = text.words[heading.words.start].start, text.source[heading.text_at :].strip()
        for start, end in text.quoted:
            if left < start < heading.text_at:
                return text.source[start:end], rest
        for titled in self._words.find(heading.words, "TITLED")[-1:]:
            if 0 < heading.words.stop - titled.end <= _LONGEST_LABEL:
                return text.typed(titled.end, heading.words.stop), rest
        if heading.mark == "colon" and self._below and not self._wrapped:
            if (quoted := quotations(rest)) and quoted[0] == (1, len(rest.rstrip(".")) - 1):
                rest = rest[1 : quoted[0][1]]
            if len(rest) <= _LONGEST_TITLE and not rest.endswith((".", ",")):
                return rest, ""
        return "", rest

    def _hands_over(self, heading: Heading) -> bool:
        text, words, places = self._text, self._words, heading.words
        titled = words.find(places, "TITLED")
        own = range(places.start, titled[0].start if titled else places.stop)
        own_words = [at for at in own if not is_quoted(text, at)]
        if len(own_words) > _LONGEST_HEADING or text.asked.intersection(own_words):
            return False
        about = words.covered(own, "ABOUT", "RECEIVED") - words.covered(own, "HERE")
        if about.intersection(own_words):
            return False
        cues = [text.cues[at] for at in own_words]
        if any(cue.is_a("PLAYER") and not cue.is_a("SELF") for cue in cues):
            return False
        # "Next month's story" is no story for another day.
        if heading.mark != "colon" and any(cue.is_a("LATER", "EARLIER") for cue in cues):
            return False
        here = words.find(places, "HERE")
        if here and text.starts(here[0].start - 1, ("NOT",)):
            return False
        if here or titled:
            return True
        idle = any(cue.is_a("NOT", "IF", "MUSING") for cue in cues)
        # "My story is a mess:" says something of it.
        idle |= any(
            cue.is_a("COPULA") and after.is_a("ARTICLE", "ONE") for cue, after in pairwise(cues)
        )
        idle |= any(cue.mood is Mood.PAST for cue in cues[:3])
        said = [at for at in own_words if not text.starts(at, PUNCTUATION)]
        return heading.mark == "colon" and not idle and len(said) <= _LONGEST_LABEL

    def _is_a_tale(self, heading: Heading, text: str) -> bool:
        """Whether enough follows, and neither it nor the heading is an order or a question."""
        whole = f"{text} {self._below}".strip()[:_LONGEST_LOOK]
        if len(whole.split()) < _LEAST_WORDS:
            return False
        below = self._read(whole)
        tale, (start, end) = below.text, next(below.text.sentences(), (0, 0))
        promised = any(tale.starts(at, ("LATER", "PENDING")) for at in range(start, end)[:6])
        if promised or end - 1 in tale.asked:
            return False
        # With no colon and no title, only the past tense shows that a tale follows.
        marked = heading.mark == "colon" or self._words.find(heading.words, "TITLED")
        if not marked and all(cue.mood is not Mood.PAST for cue in tale.cues):
            return False
        orders = [each for each in self._orders.decisions if each.head in heading.words]
        orders += [each for each in below.decisions if each.head < end]
        return not any(map(_is_an_order, orders))


def _is_an_order(decision: ClauseDecision) -> bool:
    command = decision.item.command if isinstance(decision.item, Understood) else None
    return isinstance(command, Order) and not command.claims_story and decision.spare_words <= 2


def where_business_starts(words: LeadInWords, line: str) -> int | None:
    """Where a line of a story turns to the referee: "As for the game, …"."""
    for phrase in words.find(None, "BUSINESS"):
        at = words.offset(phrase.start)
        stop = max(line.rfind(mark, 0, at) for mark in ".!?") + 1
        spoken = any(left <= at < right for left, right in quotations(line))
        if spoken or line.startswith("—"):
            continue
        if len(line[stop:at].split()) <= 2:
            return stop
        for joint in words.find(range(max(phrase.start - 1, 0), phrase.start), "AND"):
            return stop if words.opens(stop, "INTENT") else words.offset(joint.start)
    return None
