"""Walks down a whole mail, reading each line in the light of those around it."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import Command, Query
from pbem.orders import problems
from pbem.orders.bearing import Bearing
from pbem.orders.commands import No, Passage, Prose, Story
from pbem.orders.grammar import Exhausted
from pbem.orders.joining import join
from pbem.orders.lines import LineReader, Role
from pbem.orders.master import OnBehalf
from pbem.orders.passages import Passages
from pbem.orders.prose import (
    LONGEST_TITLE,
    filled,
    inner,
    is_opener,
    is_unclear_report,
    opener_of,
    takes_prose,
    text_of,
    with_prose,
)
from pbem.orders.reading import Problem, Reading, TypedLine, Understood, Unread
from pbem.orders.retractions import cancels_unlisted, taken_back
from pbem.orders.verdicts import Verdict
from pbem.orders.words import is_bulleted, tidy, undecorated

# After so many lines of chat, a yes or no is someone's dialogue and no answer.
_CHAT_BEFORE_ANSWER = 3
_MOST_JOINED = 8
_LONGEST_FAREWELL = 40
# More of a line than is ever parsed or shown.
_LONGEST_QUOTE = 1500
_ENDS_STORY = frozenset({Role.POSTSCRIPT})
_ENDS_MESSAGE = frozenset({Role.POSTSCRIPT, Role.STORY, Role.MESSAGE})
_ENDS_REPORT = _ENDS_MESSAGE | {Role.CHANGE, Role.QUERY}


class LetterReader:
    def __init__(self, lines: Sequence[TypedLine], reader: LineReader, limit: int) -> None:
        self._lines, self._reader, self._limit = lines, reader, limit
        self._passages = Passages(lines, reader)
        self._understood: list[Understood] = []
        self._unread: list[Unread] = []
        self._chat: list[int] = []
        self._row = 0
        self._heading = ""
        self._heading_governs = False
        # The heading has had a line right under it, so a blank one ends it.
        self._heading_is_tight = False
        # How many commands the line before gave.
        self._latest = 0

    def read(self, subject: str) -> Reading:
        try:
            if (title := self._reader.story_title(subject)) is not None:
                story = Understood(command=Story(title=title), rows=(), typed=subject)
                self._whole_body_is(story)
            self._read_lines()
        except Exhausted:
            row = min(self._row, len(self._lines) - 1)
            problem = problems.TooLong(limit=self._limit)
            return Reading(
                unread=(Unread(rows=(row,), typed=self._text(row)[:80], problem=problem),)
            )
        unread = sorted(self._unread, key=lambda each: each.rows)
        return Reading(
            understood=tuple(self._understood), unread=tuple(unread), chat=tuple(self._chat)
        )

    def _text(self, row: int) -> str:
        return tidy(self._lines[row].text) if row < len(self._lines) else ""

    def _is_last(self) -> bool:
        """Whether the line just read has no text close under it."""
        return not (self._text(self._row) or self._text(self._row + 1))

    def _whole_body_is(self, story: Understood) -> None:
        first = next((row for row, line in enumerate(self._lines) if line.text.strip()), 0)
        if self._reader.role(self._text(first)) is Role.STORY:
            # The body has its own heading, which is read as usual.
            return
        self._understood.append(with_prose(story, self._prose(story.command)))

    def _read_lines(self) -> None:
        count = 0
        while self._row < len(self._lines):
            if not self._lines[self._row].text.strip():
                self._heading = "" if self._heading_is_tight else self._heading
                self._row += 1
                continue
            if (count := count + 1) > self._limit:
                raise Exhausted
            first = self._row
            text, verdict = self._joined()
            self._take(tuple(range(first, self._row)), text, verdict)

    def _joined(self) -> tuple[str, Verdict]:
        """The next line, with those that continue it."""
        text = undecorated(self._text(self._row))
        verdict = self._reader.verdict(text)
        self._row += 1
        for _ in range(_MOST_JOINED):
            following = self._text(self._row)
            if not following or is_bulleted(following) or opener_of(verdict) or text.endswith(":"):
                break
            wrapped = self._lines[self._row - 1].wrapped
            if (joint := join(self._reader, text, verdict, following, wrapped=wrapped)) is None:
                break
            text, verdict = joint
            self._row += 1
        return text, verdict

    def _take(self, rows: tuple[int, ...], text: str, verdict: Verdict) -> None:
        if verdict.is_bare_no and text.isalpha() and self._text(self._row)[:1].islower():
            # One that runs on in lower case may deny what follows.
            verdict = Verdict(chat=True, bearing=Bearing(retracts=True, governs=True))
        elif verdict.is_answer and len(self._chat) >= _CHAT_BEFORE_ANSWER:
            verdict = Verdict(chat=True)
        verdict = self._headed(rows[0], text, verdict)
        verdict = self._retract(rows, text, verdict)
        understood = [replace(each, rows=rows) for each in verdict.understood]
        unread = [replace(each, rows=rows) for each in verdict.unread]
        if opener := opener_of(verdict):
            self._heading = ""
            understood, unread = self._give_prose(opener, understood, unread)
        elif report := next((each for each in understood if takes_prose(each.command)), None):
            understood[understood.index(report)] = with_prose(report, self._report())
        elif is_unclear_report(verdict):
            unread[-1] = replace(unread[-1], prose=self._report())
        self._understood += understood
        self._unread += unread
        self._chat += rows if verdict.chat and not unread else ()
        self._latest = 0 if opener else len(understood)

    def _headed(self, row: int, text: str, verdict: Verdict) -> Verdict:
        """A line's verdict, given that it may be a heading or be under one."""
        if verdict.bearing.governs or (text.endswith(":") and not verdict.understood):
            self._heading, self._heading_is_tight = text[:_LONGEST_QUOTE], False
            self._heading_governs = verdict.bearing.governs
            heads_nothing = self._is_last() and not text.endswith(":")
            if verdict.pointed or opener_of(verdict) or heads_nothing:
                return verdict
            # "Aurora no" may lead on, and may also be all that it has to say of a pending order.
            kept: list[Problem] = [problems.MaybeCancel()]
            kept += [] if text.endswith(":") else [problems.BrokenCommand()]
            unread = [each for each in verdict.unread if each.problem in kept]
            bare = any(
                each.problem == problems.BrokenCommand() or not text.endswith(":")
                for each in verdict.unread
            )
            return replace(verdict, unread=unread, chat=verdict.chat or bare)
        if not self._heading:
            return verdict
        self._heading_is_tight |= undecorated(self._text(row - 1))[:_LONGEST_QUOTE] == self._heading
        return self._under_heading(text, verdict)

    def _under_heading(self, text: str, verdict: Verdict) -> Verdict:
        """A heading may be the start of each line under it, or put them all in doubt."""
        together = self._reader.verdict(f"{self._heading} {text}")
        spoken = verdict.understood or verdict.unread or verdict.chat
        # Free text after the heading would take the whole block for names.
        greedy = together.ends_in_free_text and self._text(self._row - 2) != self._heading
        if spoken and together.clean and together.understood and not greedy:
            first = together.understood[0]
            if first.adds or isinstance(first.command, OnBehalf) or not verdict.understood:
                return together
        if not self._heading_governs or opener_of(verdict):
            return verdict
        problem = problems.UnderHeading(heading=self._heading[:LONGEST_TITLE])
        kept = [each for each in verdict.understood if isinstance(each.command, Query)]
        asked = [_asked(each, problem) for each in verdict.understood if each not in kept]
        return replace(verdict, understood=kept, unread=asked + verdict.unread)

    def _retract(self, rows: tuple[int, ...], text: str, verdict: Verdict) -> Verdict:
        """Turn the commands that a line takes back into questions. Give what is left of it."""
        closes = verdict.bearing.quotes and self._is_last()
        taken = taken_back(self._reader, verdict, self._understood, self._latest, closes=closes)
        for index in sorted(taken, reverse=True):
            each = self._understood.pop(index)
            both = replace(
                each, rows=each.rows + rows, typed=f"{each.typed} … {text[:_LONGEST_QUOTE]}"
            )
            self._unread.append(_asked(both, problems.TakenBack()))
        if not taken:
            return verdict
        understood = [
            e
            for e in verdict.understood
            if e.command != No() and not cancels_unlisted(self._reader, e)
        ]
        unread = [each for each in verdict.unread if each.guesses]
        return replace(verdict, understood=understood, unread=unread, chat=False)

    def _give_prose(
        self, opener: Command, understood: list[Understood], unread: list[Unread]
    ) -> tuple[list[Understood], list[Unread]]:
        """Hand the lines under a story or message to it, even if it needs a question back."""
        start = text_of(opener)
        own, under = self._row - 1, self._prose(opener)
        prose = under.after(own, start) if start else under
        understood = [
            with_prose(each, prose) if is_opener(each.command) else each for each in understood
        ]
        unread = [
            replace(
                each,
                rows=each.rows + under.rows,
                guesses=tuple(filled(guess, prose) for guess in each.guesses),
            )
            if any(map(is_opener, each.readings))
            else each
            for each in unread
        ]
        return understood, unread

    def _prose(self, opener: Command) -> Passage:
        """The lines under a story or message."""
        is_story = isinstance(inner(opener), Story)
        return self._lines_until(_ENDS_STORY if is_story else _ENDS_MESSAGE)

    def _report(self) -> Prose:
        """The prose under an order, unless it is only a farewell."""
        prose = self._lines_until(_ENDS_REPORT)
        polite = (self._reader.is_courtesy(line.text) for line in prose)
        return () if len(prose) <= _LONGEST_FAREWELL and all(polite) else prose

    def _lines_until(self, ends: frozenset[Role]) -> Passage:
        prose, self._row = self._passages.under(self._row, ends)
        return prose


def _asked(understood: Understood, problem: Problem) -> Unread:
    return Unread(
        rows=understood.rows, typed=understood.typed, problem=problem, guesses=(understood.command,)
    )
