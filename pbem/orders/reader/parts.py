"""Splits a mail into what is for the referee and what is for other people, and reads each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.commands import Message, Prose, ProseLine, Story
from pbem.orders.master import Announce
from pbem.orders.reader.clauses import CORRECTING
from pbem.orders.reader.grammar import Grammar
from pbem.orders.reader.items import (
    ReadItem,
    is_letter,
    is_next_order,
    is_plain_order,
    opened,
    proposed_as_corrected,
    proposed_inside,
    text_of,
    with_prose,
)
from pbem.orders.reader.own_part import OwnPart, chat_of
from pbem.orders.reader.policy import ClauseDecision, Policy, SecondOpinion
from pbem.orders.reader.tokens import Cue
from pbem.orders.reading import Reading, Situation, TypedLine, Understood, Unread
from pbem.orders.words import keys, tidy, undecorated

# The referee's part may have this many words for each line of its limit, and prose is read
# closely for as many again.
_WORDS_PER_LINE = 16
_LONGEST_LINE = 4000
_MOST_BLANKS = 3
# Room for "PS:" and a word of correction.
_CORRECTION_LEAD = 3


class MailTooLong(Exception):
    pass


class MailReader:
    """Reads one mail. `decide` gives the policy's decisions on any text."""

    def __init__(
        self,
        decide: Callable[[str, bool], Policy],
        review: SecondOpinion,
        grammar: Grammar,
        situation: Situation,
        limit: int,
    ) -> None:
        self._decide, self._grammar, self._situation = decide, grammar, situation
        self._review = review
        self._limit, self._allowance = limit, limit * _WORDS_PER_LINE
        self._alone = cache(self._read_alone)
        self._lines: list[str] = []
        self._wrapped: list[bool] = []
        self._own: list[ProseLine] = []
        self._items: list[ReadItem] = []

    def read(self, lines: Sequence[TypedLine]) -> Reading:
        self._lines = [line.text.rstrip() for line in lines]
        self._wrapped = [line.wrapped for line in lines]
        try:
            row = self._story_by_subject()
            while row < len(lines):
                row = self._take_line(
                    row, self._grammar.vocabulary.spelling.undictated(tidy(self._lines[row]))
                )
            chat = OwnPart(self._own, lines, self._decide, self._review).read(self._items)
        except MailTooLong:
            problem = problems.TooLong(limit=self._limit)
            return Reading(
                unread=(Unread(rows=(0,), typed=self._own[0].text[:80], problem=problem),)
            )
        items = sorted(self._items, key=lambda item: item.rows[:1])
        return Reading(
            understood=tuple(item for item in items if isinstance(item, Understood)),
            unread=tuple(item for item in items if isinstance(item, Unread)),
            chat=tuple(chat),
        )

    def _read_alone(self, line: str) -> Policy | None:
        """One line by itself, or None once the mail has used up its allowance."""
        if self._allowance < 0:
            return None
        self._allowance -= line[:_LONGEST_LINE].count(" ") + _WORDS_PER_LINE // 2
        return self._decide(line[:_LONGEST_LINE], True)

    def _story_by_subject(self) -> int:
        """Take the body for a story if the subject says so, and give the row after it."""
        first = next((tidy(line) for line in self._lines if line), "")
        found = self._opener(tidy(self._situation.subject))
        headed = (opener := self._opener(first)) and isinstance(opened(opener.item), Story)
        if not found or headed or not isinstance(found.item, Understood):
            return 0
        if not isinstance(found.item.command, Story):
            return 0
        prose, row = self._prose_under(0, found.item.command, [])
        self._items.append(replace(found.item, prose=prose))
        return row

    def _opener(self, line: str) -> ClauseDecision | None:
        """The words in a line that start a story, a message or an announcement."""
        policy = self._alone(line) if self._grammar.may_open(line[:_LONGEST_LINE]) else None
        if policy is None or not policy.text.may_open:
            return None
        found = next((each for each in policy.decisions if opened(each.item)), None)
        # "Tell them that I accept" is an order that reaches them by itself.
        reported = found and isinstance(opened(found.item), Message) and ":" not in found.item.typed
        if found and reported:
            others = self._decide(line[:_LONGEST_LINE], False).decisions
            return None if any(d.spoken and d.end > found.start for d in others) else found
        return found

    def _take_line(self, row: int, line: str) -> int:
        """Take a line of the referee's, with any prose that it starts, and give the next row."""
        broken = row and self._wrapped[row - 1] and self._lines[row - 1][-1:].isalpha()
        found = None if broken and ":" not in line else self._opener(line)
        own = line[: found.start] if found else line
        if own or (self._own and self._own[-1].text):
            self._own.append(ProseLine(row, own))
        if len(self._own) > 2 * self._limit + 1 or len(own) > 8 * self._limit * _WORDS_PER_LINE:
            raise MailTooLong
        if found is None:
            self._check_length(last=row == len(self._lines) - 1)
            return row + 1
        opener = opened(found.item)
        assert opener
        start = text_of(opener) or line[found.end :].lstrip(" .:,!?")
        start = start if start.strip(" .:,!?*_") else ""
        lead, rest = self._first_line(row, start, opener, quoted=":" not in found.item.typed[:60])
        prose, following = (tuple(lead), row + 1)
        if rest is None:
            prose, following = self._prose_under(row + 1, opener, lead)
        else:
            self._own.append(ProseLine(row, rest))
        if isinstance(opener, Story) and not prose and len(opener.title.split()) > 5:
            prose = (ProseLine(row, opener.title),)
        policy = self._alone(line)
        for each in policy.decisions if policy else ():
            if each.start == found.start:
                item = with_prose(replace(each.item, rows=(row,)), prose)
                corrected = isinstance(opener, Message) and self._corrects(prose, rest)
                self._items.append(proposed_as_corrected(item) if corrected else item)
        return following

    def _corrects(self, message: Prose, rest: str | None) -> bool:
        """Whether a correction follows a message, or starts a later line that names a player."""
        later = (self._as_correction(line.text) for line in message[1:])
        named = any(cue.is_a("PLAYER") and not cue.is_a("SELF") for each in later for cue in each)
        return named or bool(rest and self._as_correction(rest))

    def _as_correction(self, line: str) -> Sequence[Cue]:
        """The words of a line, if it starts with a correction."""
        policy = self._alone(tidy(line)) if line else None
        cues = policy.text.cues if policy else []
        return cues if any(cue.kinds & CORRECTING for cue in cues[:_CORRECTION_LEAD]) else ()

    def _check_length(self, *, last: bool) -> None:
        if last:
            lines = [line.text for line in self._own if line.text]
            words = sum(line.count(" ") + 1 for line in lines)
            if len(lines) > self._limit or words > self._limit * _WORDS_PER_LINE:
                raise MailTooLong

    def _first_line(
        self, row: int, text: str, opener: Command, *, quoted: bool
    ) -> tuple[list[ProseLine], str | None]:
        """The prose on an opener's own line, and what follows it there if the prose ends there.

        A message ends with its quotation marks, and one in reported speech with its line or at
        a new sentence that is an order.
        """
        if not text:
            return [], None
        policy = self._alone(text)
        if policy and isinstance(opener, Message | Announce):
            spans = policy.text.quoted
            if spans and spans[0][0] == 1 and text[spans[0][1] + 1 :][:1] != ":":
                return [ProseLine(row, text[1 : spans[0][1]])], text[spans[0][1] + 1 :]
            orders = [each for each in policy.decisions if is_plain_order(each) and each.start]
            if orders and text[: orders[0].start].rstrip()[-1:] in ".;" and quoted:
                return [ProseLine(row, text[: orders[0].start].strip())], text[orders[0].start :]
            if quoted:
                return list(self._with_suspects(row, text, skip_first=True)), ""
        return list(self._with_suspects(row, text, skip_first=not isinstance(opener, Story))), None

    def _prose_under(self, start: int, opener: Command, lead: list[ProseLine]) -> tuple[Prose, int]:
        """The prose from a row to its end, and the row that follows it."""
        end, closed = len(self._lines), False
        for row in range(start, len(self._lines)):
            if line := self._lines[row]:
                kind = self._grammar.marker(line[:60])
                starts = not (kind or isinstance(opener, Story)) and self._opener(tidy(line))
                if kind or (starts and not starts.start and isinstance(starts.item, Understood)):
                    end, closed = row, kind == "THE_END"
                    break
        if not closed:
            end = self._before_orders(start, end, begun=bool(lead))
        prose, private, blanks = lead, False, 0
        for row in range(start, end):
            line = self._lines[row]
            blanks = 0 if line else blanks + 1
            private = private and (bool(line) or prose[-1].text.endswith(":"))
            if line and private:
                prose.append(ProseLine(row, line, suspect=True))
                self._items[-1] = with_prose(self._items[-1], (*self._items[-1].prose, prose[-1]))
            elif line:
                count = len(self._items)
                prose += self._with_suspects(row, line, skip_first=False)
                private = len(self._items) > count and bool(opened(self._items[-1]))
            elif prose and blanks <= _MOST_BLANKS:
                prose.append(ProseLine(row, ""))
        while prose and not prose[-1].text:
            prose.pop()
        return tuple(prose), end + closed

    def _before_orders(self, start: int, end: int, *, begun: bool) -> int:
        """Where prose ends if its last paragraphs are nothing but orders and farewells."""
        cut, ordered = end, False
        for row in reversed(range(max(start, end - self._limit), end)):
            if not (line := tidy(self._lines[row])):
                told = [each for each in self._lines[max(start, row - 5) : row] if each]
                if ordered and (told or begun) and not (told and told[-1].endswith(":")):
                    cut, ordered = row, False
                continue
            policy = self._alone(undecorated(line))
            plain = policy and any(map(is_plain_order, policy.decisions))
            if policy is None or sum(map(len, chat_of(policy, policy.decisions))) > 40 * bool(
                plain
            ):
                break
            ordered |= bool(plain)
        return cut

    def _with_suspects(self, row: int, line: str, *, skip_first: bool) -> Iterator[ProseLine]:
        """A line of prose, with its orders and private letters marked and proposed."""
        text = tidy(line)
        if (policy := self._alone(text)) is None:
            yield ProseLine(row, line, self._grammar.starts_like_an_order(text[:60]))
            return
        found = [
            each
            for each in policy.decisions
            if is_plain_order(each)
            or is_letter(each)
            or (skip_first and is_next_order(each, policy))
        ]
        # A dash starts what a character says, unless the line is nothing but an order.
        if text.startswith("—") and found and keys(text[found[-1].end :]):
            found = []
        found = [each for each in found if not skip_first or text[: each.start].count(" ") > 2]
        if not found:
            yield ProseLine(row, line)
            return
        left, right = found[0].start, found[-1].end
        left = left if keys(undecorated(text[:left]))[3:] else 0
        right = right if keys(text[right:])[3:] else len(text)
        for piece, suspect in (
            (text[:left], False),
            (text[left:right], True),
            (text[right:], False),
        ):
            if piece.strip():
                yield ProseLine(row, piece.strip(), suspect)
        self._items += [proposed_inside(each.item, row) for each in found]
