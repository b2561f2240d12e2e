"""Reads a whole mail: joins broken lines, follows headings, and sets prose apart."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.games import values
from pbem.games.contract import Command, Order, Query
from pbem.orders import problems
from pbem.orders.commands import Message, No, Prose, ProseLine, Story, Wait, Yes
from pbem.orders.grammar import Exhausted
from pbem.orders.lines import LineReader
from pbem.orders.master import Announce, OnBehalf
from pbem.orders.reading import Problem, Reading, TypedLine, Understood, Unread
from pbem.orders.sentences import Verdict
from pbem.orders.words import is_bulleted, tidy, undecorated

# More than this after "Historia:" is the story itself.
_LONGEST_TITLE = 80
# After so many lines of chat, a yes or no is someone's dialogue and no answer.
_CHAT_BEFORE_ANSWER = 3
_MOST_JOINED = 8


class Letter:
    def __init__(self, lines: Sequence[TypedLine], reader: LineReader, limit: int) -> None:
        self._lines, self._reader, self._limit = lines, reader, limit
        self._understood: list[Understood] = []
        self._unread: list[Unread] = []
        self._chat: list[int] = []
        self._row = 0
        self._heading = ""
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

    def _whole_body_is(self, story: Understood) -> None:
        first = next((row for row, line in enumerate(self._lines) if line.text.strip()), 0)
        if self._reader.opens_prose(self._text(first), (Story,)):
            # The body has its own heading, which is read as usual.
            return
        self._understood.append(self._with_prose(story, self._prose(story.command)))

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
            if not following or is_bulleted(following) or _opener(verdict) or text.endswith(":"):
                break
            wrapped = self._lines[self._row - 1].wrapped
            if (joint := self._join(text, verdict, following, wrapped=wrapped)) is None:
                break
            text, verdict = joint
            self._row += 1
        return text, verdict

    def _join(
        self, text: str, first: Verdict, following: str, *, wrapped: bool
    ) -> tuple[str, Verdict] | None:
        second = self._reader.verdict(undecorated(following))
        silent = second.clean and not second.understood
        both_stand = first.clean and second.clean
        if _opener(second) or (not wrapped and (silent or both_stand) and not first.dangles):
            return None
        joined = undecorated(f"{text} {following}")
        verdict = self._reader.verdict(joined)
        if wrapped:
            return None if both_stand and not verdict.clean else (joined, verdict)
        if first.dangles or (first.understood and self._reader.continues(following, second)):
            return joined, verdict
        # Free text would take any line for its continuation.
        greedy = verdict.ends_in_free_text and (first.clean or bool(second.understood))
        mended = verdict.clean and verdict.understood and not greedy
        return (joined, verdict) if mended else None

    def _take(self, rows: tuple[int, ...], text: str, verdict: Verdict) -> None:
        answers = [each.command for each in verdict.understood]
        if self._latest and (verdict.retracts or answers == [No()]):
            self._retract(rows, text)
            verdict = replace(verdict, understood=[], chat=False)
        elif answers in ([Yes()], [No()]) and len(self._chat) >= _CHAT_BEFORE_ANSWER:
            verdict = Verdict(chat=True)
        if verdict.governs or (text.endswith(":") and not verdict.understood):
            self._heading, self._heading_is_tight = text, False
            verdict = Verdict(chat=verdict.chat) if not _opener(verdict) else verdict
        elif self._heading:
            self._heading_is_tight |= bool(self._text(rows[0] - 1)) and (
                undecorated(self._text(rows[0] - 1)) == self._heading
            )
            verdict = self._under_heading(text, verdict)
        understood = [replace(each, rows=rows) for each in verdict.understood]
        unread = [replace(each, rows=rows) for each in verdict.unread]
        if opener := _opener(verdict):
            self._heading = ""
            understood, unread = self._give_prose(opener, understood, unread)
        elif report := next((each for each in understood if _takes_prose(each.command)), None):
            understood[understood.index(report)] = self._with_prose(report, self._report())
        self._understood += understood
        self._unread += unread
        self._chat += rows if verdict.chat and not unread else ()
        self._latest = 0 if opener else len(understood)

    def _under_heading(self, text: str, verdict: Verdict) -> Verdict:
        """A heading may be the start of each line under it, or put them all in doubt."""
        heading = self._reader.verdict(self._heading)
        together = self._reader.verdict(f"{self._heading} {text}")
        spoken = verdict.understood or verdict.unread or verdict.chat
        if spoken and together.clean and together.understood:
            delegated = isinstance(together.understood[0].command, OnBehalf)
            if delegated or not verdict.understood:
                return together
        if not heading.governs or _opener(verdict):
            return verdict
        problem = problems.UnderHeading(heading=self._heading)
        kept = [each for each in verdict.understood if isinstance(each.command, Query)]
        asked = [_asked(each, problem) for each in verdict.understood if each not in kept]
        return replace(verdict, understood=kept, unread=asked + verdict.unread)

    def _retract(self, rows: tuple[int, ...], text: str) -> None:
        for each in self._understood[-self._latest :]:
            if not isinstance(each.command, Query) and not each.prose:
                self._understood.remove(each)
                both = replace(each, rows=each.rows + rows, typed=f"{each.typed} {text}")
                self._unread.append(_asked(both, problems.Retracted()))

    def _give_prose(
        self, opener: Command, understood: list[Understood], unread: list[Unread]
    ) -> tuple[list[Understood], list[Unread]]:
        """Hand the lines under a story or message to it, even if it needs a question back."""
        start = _text_of(opener)
        inline = (ProseLine(row=self._row - 1, text=start),) if start else ()
        prose = inline + self._prose(opener)
        understood = [
            self._with_prose(each, prose) if _is_opener(each.command) else each
            for each in understood
        ]
        rows = tuple(line.row for line in prose[len(inline) :])
        unread = [
            replace(
                each,
                rows=each.rows + rows,
                guesses=tuple(self._filled(guess, prose) for guess in each.guesses),
            )
            if any(map(_is_opener, each.guesses + each.examples))
            else each
            for each in unread
        ]
        return understood, unread

    def _prose(self, opener: Command) -> Prose:
        reader, found = self._reader, []
        enders = () if isinstance(_inner(opener), Story) else (Story, Message, Announce)
        while self._row < len(self._lines):
            text = self._lines[self._row].text.rstrip()
            verdict = reader.glance(text)
            if self._closed_by(text) or (enders and reader.opens_prose(text, enders)):
                break
            suspect = verdict is not None and _changes_something(verdict)
            found.append(ProseLine(row=self._row, text=text, suspect=suspect))
            self._row += 1
        return _trimmed(found)

    def _report(self) -> Prose:
        """The prose under an order, up to the next line that is wholly a command."""
        reader, found = self._reader, []
        while self._row < len(self._lines):
            text = self._lines[self._row].text.rstrip()
            verdict = reader.glance(text)
            if self._closed_by(text) or reader.opens_prose(text, (Story, Message, Announce)):
                break
            if verdict and (_changes_something(verdict) or _is_query(verdict)):
                break
            found.append(ProseLine(row=self._row, text=text))
            self._row += 1
        return () if all(reader.is_courtesy(line.text) for line in found) else _trimmed(found)

    def _closed_by(self, text: str) -> bool:
        """Whether a line ends the prose. The word for "the end" is used up in doing so."""
        if self._reader.is_the_end(text):
            self._row += 1
            return True
        return self._reader.is_postscript(text)

    def _with_prose(self, understood: Understood, prose: Prose) -> Understood:
        return replace(understood, command=self._filled(understood.command, prose), prose=prose)

    def _filled(self, command: Command, prose: Prose) -> Command:
        match command:
            case OnBehalf():
                return values.replace(command, command=self._filled(command.command, prose))
            case Message() | Announce():
                return values.replace(command, text="\n".join(line.text for line in prose))
            case Story():
                return Story() if _text_of(command) else command
            case Order() if prose:
                return self._reader.told(command)
        return command


def _inner(command: Command) -> Command:
    return command.command if isinstance(command, OnBehalf) else command


def _is_opener(command: Command) -> bool:
    return isinstance(_inner(command), Story | Message | Announce)


def _takes_prose(command: Command) -> bool:
    order = _inner(command)
    return isinstance(order, Order) and order.takes_prose


def _opener(verdict: Verdict) -> Command | None:
    """The story, message or announcement that a line starts."""
    commands = [each.command for each in verdict.understood]
    if verdict.whole:
        commands += [command for each in verdict.unread for command in each.guesses + each.examples]
    return next(filter(_is_opener, commands), None)


def _text_of(opener: Command) -> str:
    """The prose that starts on a command's own line."""
    match _inner(opener):
        case Message(text=text) | Announce(text=text):
            return text
        case Story(title=title) if len(title) > _LONGEST_TITLE:
            return title
    return ""


def _changes_something(verdict: Verdict) -> bool:
    harmless = (Query, Yes, No, Wait, Story)
    changes = any(not isinstance(each.command, harmless) for each in verdict.understood)
    return verdict.whole and (changes or (verdict.pointed and bool(verdict.unread)))


def _is_query(verdict: Verdict) -> bool:
    asks = any(isinstance(each.command, Query) for each in verdict.understood)
    return asks and verdict.clean and not verdict.ends_in_free_text


def _asked(understood: Understood, problem: Problem) -> Unread:
    return Unread(
        rows=understood.rows, typed=understood.typed, problem=problem, guesses=(understood.command,)
    )


def _trimmed(prose: list[ProseLine]) -> Prose:
    filled = [index for index, line in enumerate(prose) if line.text]
    return tuple(prose[filled[0] : filled[-1] + 1]) if filled else ()
