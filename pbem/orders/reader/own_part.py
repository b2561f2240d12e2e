"""Reads the lines that are for the referee, and finds the report or unmarked story in them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from pbem.games.contract import MASTER, Command, Order
from pbem.orders import problems
from pbem.orders.commands import Confirm, Prose, ProseLine, Story, Yes
from pbem.orders.reader.items import (
    ReadItem,
    has_reading,
    is_disbelieved,
    is_narrated,
    opened,
    proposed_inside,
    takes_prose,
    text_of,
    with_prose,
)
from pbem.orders.reader.policy import ClauseDecision, Policy, SecondOpinion
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import PUNCTUATION
from pbem.orders.reading import TypedLine, Understood, Unread
from pbem.orders.words import keys, undecorated

# Unmarked prose may be a story from this many characters on, or from half if it tells the past.
_LONG_PROSE = 400
# Up to this many characters beside a confirmation may be secret, unless they tell the past.
_LONGEST_REMARK = 160
# In words.
_LONGEST_DETAIL = 10
# A bullet or a label starts its own line, however long the one before. One short word after
# the colon is the end of a broken order.
_NEW_LINE = re.compile(r"•|[A-Z]\w+( \w+)?:(?! *[^\W\d]{2,3}\W*$)")
_SIGNED = re.compile(r"-\d")


class OwnPart:
    """The lines that are for the referee, read as one text."""

    def __init__(
        self,
        own: Sequence[ProseLine],
        lines: Sequence[TypedLine],
        decide: Callable[[str, bool], Policy],
        review: SecondOpinion,
    ) -> None:
        self._own = own
        # After a wrapped line, a dash before a figure is its sign and no bullet.
        signed = {
            line.row
            for line in own
            if line.row and lines[line.row - 1].wrapped and _SIGNED.match(line.text)
        }
        texts = [line.text if line.row in signed else undecorated(line.text) for line in own]
        ends = [
            " "
            if lines[line.row].wrapped and following and not _NEW_LINE.match(following)
            else "\n"
            for line, following in zip(own, [*texts[1:], ""], strict=False)
        ]
        self._policy = decide("".join(map(str.__add__, texts, ends)).rstrip(), False)
        self._decisions = review(self._policy)
        lengths = (len(text) + 1 for text in texts)
        self._starts = list(accumulate(lengths, initial=self._policy.text.offset))

    def _index(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def read(self, items: list[ReadItem]) -> list[str]:
        """Add its decisions to the mail's items, and give its chat."""
        decisions = list(self._decisions)
        told = any(isinstance(opened(item), Story) for item in items)
        report = next(
            (d for d in decisions if takes_prose(d.item) and not is_disbelieved(d.item)), None
        )
        result = report and self._without_its_tale(report)
        span = self._report_span(result) if result else None if told else self._story_span()
        prose: Prose = ()
        if span:
            # Narrative looks like failed orders, and only a reading is worth a question there.
            decisions = [d for d in decisions if d is report or not _is_flag_in(d, span)]
            decisions = [d for d in decisions if d is report or not self._is_only_told(d, span)]
            apart = (result if result and d is report else d for d in decisions)
            prose = self._prose(span, [d for d in apart if not is_narrated(d.item)])
        for each in decisions:
            first, last = self._index(each.start), self._index(each.end - 1)
            item = replace(each.item, rows=tuple(line.row for line in self._own[first : last + 1]))
            if isinstance(item, Unread) and (opener := opened(item)):
                item = replace(item, prose=(ProseLine(item.rows[0], text_of(opener)),))
            if span and not report and span[0] < each.start and each.end < span[1]:
                inside = isinstance(item, Understood) and not item.inferred
                item = (
                    proposed_inside(item, item.rows[0])
                    if inside and self._is_own_line(each)
                    else item
                )
            items.append(with_prose(item, prose) if each is report else item)
        if prose and not report:
            rows, typed = tuple(line.row for line in prose), prose[0].text
            problem = problems.MaybeStory()
            items.append(
                Unread(rows=rows, typed=typed, problem=problem, proposed=(Story(),), prose=prose)
            )
        taken = [*decisions, *([ClauseDecision(*span, items[-1])] if span and prose else [])]
        return list(chat_of(self._policy, taken))

    def _without_its_tale(self, result: ClauseDecision) -> ClauseDecision:
        """A result up to its first later sentence that is a tale, even if that gave it a detail."""
        text = self._policy.text
        for start, end in text.sentences():
            inside = result.start < text.words[start].start < result.end
            if inside and end - start > _LONGEST_DETAIL and self._tells(range(start, end)):
                return replace(result, end=text.words[start - 1].end)
        return result

    def _tells(self, words: range) -> bool:
        cues = self._policy.text.cues[words.start : words.stop]
        return any(cue.mood is Mood.PAST and not cue.is_a("COPULA") for cue in cues)

    def _is_only_told(self, decision: ClauseDecision, span: tuple[int, int]) -> bool:
        """Whether an order is a guess at words of a tale that are in the past tense."""
        item = decision.item
        guessed = isinstance(item, Unread) and isinstance(item.problem, problems.Guessed)
        if not guessed or takes_prose(item) or is_narrated(item) or _claims_story(item):
            return False
        return span[0] <= decision.start < span[1] and self._tells(decision.words)

    def _is_no_report(self, sentence: str) -> bool:
        """Whether it is a compliment, or a plan that may be secret, and tells nothing."""
        text = self._policy.text
        left = text.source.find(sentence)
        places = [at for at, w in enumerate(text.words) if left <= w.start < left + len(sentence)]
        cues = [text.cues[at] for at in places]
        plans = any(c.is_a("THING") for c in cues) and any(c.is_a("LIGHT") for c in cues)
        idle = plans or any(cue.is_a("REMARK", "LATER") for cue in cues)
        return idle and not any(cue.mood is Mood.PAST for cue in cues)

    def _is_own_line(self, decision: ClauseDecision) -> bool:
        return (
            decision.start in self._starts
            and decision.end + 2 >= self._starts[self._index(decision.end - 1) + 1]
        )

    def _report_span(self, result: ClauseDecision) -> tuple[int, int] | None:
        """What follows a result is its report, up to a postscript, unless it is only a farewell."""
        text = self._policy.text
        asides = (
            text.words[at].start for at in range(len(text)) if text.starts(at, ("POSTSCRIPT",))
        )
        end = next(
            (at for at in asides if at > result.end and at in self._starts), len(text.source)
        )
        told = self._story_span()
        start = told[0] if told and told[0] < result.start else result.end
        others = [
            ClauseDecision(0, start, result.item),
            ClauseDecision(end, len(text.source), result.item),
        ]
        taken = [d for d in self._decisions if has_reading(d) or d.start < start]
        taken = [result if each.item is result.item else each for each in taken]
        said = list(chat_of(self._policy, [*others, *taken]))
        if all(f"{each}?" in text.source for each in said):
            return None
        apart = self._index(end - 1) > self._index(result.end - 1)
        below = (cue for cue in text.cues if result.end < text.words[cue.start].start < end)
        past = (cue for cue in below if cue.mood is Mood.PAST and not cue.is_a("COPULA"))
        narrated = (text.typed(cue.start, cue.end) in each for cue in past for each in said)
        remarks = self._only_confirms() and not any(narrated)
        too_short = _LONGEST_REMARK if remarks else 12 if apart else 60
        if sum(map(len, said)) <= _LONGEST_REMARK:
            said = [each for each in said if not self._is_no_report(each)]
        return (start, end) if sum(map(len, said)) > too_short else None

    def _only_confirms(self) -> bool:
        """Whether he agrees to a result, and does not ask for his words to count as a story."""
        items = [each.item for each in self._decisions]
        agrees = any(isinstance(each, Confirm | Yes) for item in items for each in _meant(item))
        return agrees and not any(map(_claims_story, items))

    def _story_span(self) -> tuple[int, int] | None:
        """The long prose that has no keyword, if there is any."""
        text, decided = self._policy.text, list(filter(has_reading, self._decisions))
        told, length = [], 0
        for start, end in self._policy.text.sentences():
            left, right = text.words[start].start, text.words[end - 1].end
            if not any(each.start < right and left < each.end for each in decided):
                length += right - left
                if any(cue.mood is Mood.PAST for cue in text.cues[start:end]):
                    told.append((left, right))
        enough = _LONG_PROSE if decided or not told[2:] else _LONG_PROSE // 2
        if length < enough or (decided and not told[3:]) or self._policy.situation.writer == MASTER:
            return None
        if not decided:
            return text.offset, len(text.source)
        last = self._index(told[-1][1] - 1)
        return self._starts[self._index(told[0][0])], self._starts[last + 1] - 1

    def _prose(self, span: tuple[int, int], decisions: Sequence[ClauseDecision]) -> Prose:
        """The text of a span, without the sentences that hold an order."""
        source = list(self._policy.text.source)
        words = self._policy.text.words
        cut = [(0, span[0]), (span[1], len(source))]
        for start, end in self._policy.text.sentences():
            left, right = words[start].start, words[min(end, len(words) - 1)].end
            if any(each.start < right and left < each.end for each in decisions):
                cut.append((left, right))
        for left, right in cut:
            source[left:right] = "\0" * len(source[left:right])
        prose = []
        for line, (left, right) in zip(
            self._own, zip(self._starts, self._starts[1:], strict=False), strict=True
        ):
            piece = "".join(source[left : right - 1])
            if "\0" not in piece and (piece or span[0] < left < span[1]):
                prose.append(line)
            elif keys(piece := " ".join(piece.replace("\0", " ").split()).lstrip("•.!¡, ")):
                prose.append(ProseLine(line.row, piece))
        rows = [index for index, line in enumerate(prose) if line.text]
        return tuple(prose[rows[0] : rows[-1] + 1]) if rows else ()


def _meant(item: ReadItem) -> tuple[Command, ...]:
    return (item.command,) if isinstance(item, Understood) else item.proposed


def _claims_story(item: ReadItem) -> bool:
    return any(isinstance(each, Order) and each.claims_story for each in _meant(item))


def _is_flag_in(decision: ClauseDecision, span: tuple[int, int]) -> bool:
    labelled = ":" in decision.item.typed[:20] and not decision.spare_words
    return span[0] <= decision.start < span[1] and not (has_reading(decision) or labelled)


def chat_of(policy: Policy, decisions: Sequence[ClauseDecision]) -> Iterator[str]:
    """The sentences outside some decisions that are more than a greeting or a signature."""
    text, spans = policy.text, sorted((each.start, each.end) for each in decisions)
    reach = list(accumulate((end for _, end in spans), max))
    for start, end in policy.text.sentences():
        left, right = text.words[start].start, text.words[end - 1].end
        before = bisect_right(spans, (right - 1, len(text.source)))
        if before and reach[before - 1] > left:
            continue
        said, at = [], start
        while at < end:
            cue = text.cues[at]
            if not cue.is_a("COURTESY", "FILLER", "SELF", "LINK", "ARTICLE", "LAUGH", *PUNCTUATION):
                said.append(text.words[at].text)
            at = cue.end
        of_the_game = any(cue.is_a("THING") for cue in text.cues[start:end])
        if said[3:] or (said and of_the_game) or not all(word[:1].isupper() for word in said):
            yield text.source[left:right]
