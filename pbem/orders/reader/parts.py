"""Splits a mail into what is for the referee and what is for other people, and reads each."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from pbem.games.contract import MASTER, Command
from pbem.orders import problems
from pbem.orders.commands import Message, Prose, ProseLine, Reported, Story
from pbem.orders.master import Announce
from pbem.orders.reader.clauses import CORRECTING
from pbem.orders.reader.errands import is_unsure_errand
from pbem.orders.reader.grammar import Grammar
from pbem.orders.reader.headings import LeadInWords, Opening
from pbem.orders.reader.items import (
    ReadItem,
    after_an_and,
    gives_an_order,
    is_letter,
    is_next_order,
    is_plain_order,
    may_give_an_order,
    opened,
    proposed_as_anonymous,
    proposed_as_corrected,
    proposed_inside,
    takes_prose,
    text_of,
    with_prose,
)
from pbem.orders.reader.message_lead_ins import MessageLeadIn, how_reported
from pbem.orders.reader.own_part import OwnPart, chat_of
from pbem.orders.reader.policy import Policy, SecondOpinion
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.story_endings import without_closing, without_farewell
from pbem.orders.reader.story_lead_ins import StoryLeadIn, where_business_starts
from pbem.orders.reader.tokens import Cue
from pbem.orders.reading import Reading, Situation, TypedLine, Understood, Unread
from pbem.orders.words import keys, quotations, tidy, undecorated

# The referee's part may have this many words for each line of its limit, and prose is read
# closely for as many again.
_WORDS_PER_LINE = 16
_LONGEST_LINE = 4000
_LONGEST_VERBLESS = 12
_ORDERING = Mood.FIRST, Mood.FUTURE, Mood.IMPERATIVE
_MOST_BLANKS = 3
# Room for "PS:" and a word of correction.
_CORRECTION_LEAD = 3
# How far a lead-in looks for its text, and back for a battle's result.
_LINES_AHEAD = 8
# A story may turn to the referee in so many of a mail's last lines.
_LAST_LINES = 40
_LONGEST_FAREWELL, _LONGEST_AFTERWORD = 40, 200
# In words.
_SHORTEST_TALE = 15
_SAYING = "TELL", "ASK", "WISH", "ERRAND", "HEAR", "PROCLAIM"
_INTRODUCING = *_SAYING, "TEXT", "COLON", "STORY", "TALE"
_DOUBTS = problems.UnsureCorrection | problems.Conditional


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
        # The policy on a text in which no prose may start.
        self._plain = cache(lambda text: decide(text[:_LONGEST_LINE], False))
        self._lines: list[str] = []
        self._wrapped: list[bool] = []
        self._own: list[ProseLine] = []
        self._items: list[ReadItem] = []

    def read(self, lines: Sequence[TypedLine]) -> Reading:
        self._lines = [line.text.rstrip() for line in lines]
        self._wrapped = [line.wrapped for line in lines]
        try:
            row = self._story_by_subject() or self._story_by_its_closing()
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
        row = next((row for row, line in enumerate(self._lines) if line), 0)
        first = tidy(self._lines[row]) if self._lines else ""
        found = self._by_keyword(tidy(self._situation.subject))
        if not found or not isinstance(item := found.items[0], Understood):
            return 0
        headed = (opening := self._opening(row, first)) and opened(opening.items[0])
        if isinstance(headed, Story) or not isinstance(item.command, Story):
            return 0
        prose, row = self._prose_under(0, item.command, [])
        self._items.append(replace(item, prose=prose))
        return row

    def _story_by_its_closing(self) -> int:
        """Take the body for a story if its last words say so, and give the row after it."""
        whole = tuple(ProseLine(row, line) for row, line in enumerate(self._lines))
        signed = without_farewell(whole, self._words_of)
        tale = without_closing(signed, self._words_of)
        words = "\n".join(line.text for line in tale)
        if tale == signed or len(words.split()) < _SHORTEST_TALE or tale[_LAST_LINES:]:
            return 0
        items = [each.item for each in self._plain(words).decisions]
        if any(isinstance(each, Understood) and not each.inferred for each in items):
            return 0
        if any(self._opening(line.row, tidy(line.text)) for line in tale if line.text):
            return 0
        self._lines[tale[-1].row :] = [tale[-1].text, *[""] * (len(whole) - len(tale))]
        greets = self._words_of(tale[0].text).closing("GREETING") == 0
        prose, row = self._prose_under(int(greets), Story(), [])
        typed = signed[-1].text.removeprefix(tale[-1].text).strip()
        item = Understood(command=Story(), rows=(signed[-1].row,), typed=typed, prose=prose)
        self._items.append(item)
        return row

    def _words_of(self, line: str) -> LeadInWords:
        spelling = self._grammar.vocabulary.spelling
        return LeadInWords.of(line[:_LONGEST_LINE], self._situation.locale, spelling)

    def _opening(self, row: int, line: str) -> Opening | None:
        """The words in a line that start a story, a message or an announcement."""
        found = self._by_any_words(row, line)
        heading = line[found.start :].removesuffix(found.text) if found else ""
        # "That is no letter for the dwarf: …" starts none.
        disowned = found and isinstance(opened(found.items[0]), Message)
        return None if disowned and self._words_of(heading).has("DISOWNING") else found

    def _by_any_words(self, row: int, line: str) -> Opening | None:
        keyword = self._by_keyword(line)
        if keyword is None:
            return self._by_lead_in(row, line)
        item = keyword.items[0]
        if isinstance(item, Unread):
            # A doubt about whom it is for, or whether it is meant, stays.
            doubted = isinstance(item.problem, _DOUBTS)
            return keyword if doubted else self._by_lead_in(row, line) or keyword
        if isinstance(item.command, Story):
            return self._by_lead_in(row, line, known=keyword.start) or keyword
        if self._words_of(line[: keyword.start]).find(None, "UNSIGNED"):
            return replace(keyword, items=list(map(proposed_as_anonymous, keyword.items)))
        # What a player proclaims is a message to everybody.
        foreign = isinstance(item.command, Announce) and self._situation.writer != MASTER
        found = self._by_lead_in(row, line) if foreign or not keyword.text else None
        return found if found and found.text and found.start <= keyword.start else keyword

    def _by_keyword(self, line: str) -> Opening | None:
        policy = self._alone(line) if self._grammar.may_open(line[:_LONGEST_LINE]) else None
        if policy is None or not policy.text.may_open:
            return None
        found = next((each for each in policy.decisions if opened(each.item)), None)
        if found is None or (opener := opened(found.item)) is None:
            return None
        # "Tell them that I accept" is an order that reaches them by itself.
        heading = found.item.typed.removesuffix(text_of(opener))
        reported = isinstance(opener, Message) and ":" not in heading
        if reported and any(d.spoken and d.end > found.start for d in self._plain(line).decisions):
            return None
        text = text_of(opener) or line[found.end :].lstrip(" .:,!?")
        items = [each.item for each in policy.decisions if each.start == found.start]
        return Opening(found.start, items, text, one_line=":" not in found.item.typed[:60])

    def _by_lead_in(self, row: int, line: str, known: int | None = None) -> Opening | None:
        """An opening in any other words. For a story that is `known`, it finds the true title."""
        if self._allowance < 0 or len(line) > _LONGEST_LINE:
            return None
        words = self._words_of(line)
        marked = ":" in line or quotations(line)
        if not (marked or words.find(None, *_INTRODUCING)):
            return None
        if self._alone(line) is None:
            return None
        below = " ".join(filter(None, self._lines[row + 1 : row + _LINES_AHEAD]))
        message = (
            None
            if known is not None
            else MessageLeadIn(self._plain(line), self._review, words, below).find()
        )
        nouns = words.find(None, "STORY", "TALE")
        if not nouns or self._situation.writer == MASTER:
            return message
        if known is not None and nouns[0].start == 0 and keys(line)[1:2] in ((), (":",)):
            return None
        # Under a result, a tale is its report.
        kinds = ("STORY",) if known is None and self._has_a_result(line) else ("STORY", "TALE")
        lead_in = StoryLeadIn(line, self._plain, words, below, wrapped=self._wrapped[row])
        found = filter(None, (lead_in.find(*kinds, known=known), message))
        return min(found, key=lambda each: each.start, default=None)

    def _has_a_result(self, line: str) -> bool:
        above = (each.text for each in self._own[-_LINES_AHEAD:])
        decisions = self._plain("\n".join([*above, line.partition(":")[0]])).decisions
        return any(takes_prose(each.item) for each in decisions)

    def _take_line(self, row: int, line: str) -> int:
        """Take a line of the referee's, with any prose that it starts, and give the next row."""
        broken = row and self._wrapped[row - 1] and self._lines[row - 1][-1:].isalpha()
        found = None if broken and ":" not in line else self._opening(row, line)
        own = line[: found.start] if found else line
        if own or (self._own and self._own[-1].text):
            self._own.append(ProseLine(row, own))
        if len(self._own) > 2 * self._limit + 1 or len(own) > 8 * self._limit * _WORDS_PER_LINE:
            raise MailTooLong
        if found is None:
            self._check_length(last=row == len(self._lines) - 1)
            return row + 1
        opener = opened(found.items[0])
        assert opener
        start, first = found.text.lstrip(" :") if found.text.strip(" .:,!?*_") else "", row
        reported: Reported = ""
        if isinstance(opener, Message) and start and found.one_line and not _is_quotation(start):
            heading = line[found.start : line.rfind(start)]
            reported = how_reported(heading, self._words_of(heading))
        if not start and not isinstance(opener, Story):
            below = next((at for at in range(row + 1, len(self._lines)) if self._lines[at]), row)
            if _is_quotation(tidy(self._lines[below])):
                start, first = tidy(self._lines[below]), below
        lead, rest = self._first_line(first, start, opener, one_line=found.one_line)
        if reported and lead and not lead[0].suspect:
            lead[0] = lead[0]._replace(reported=reported)
        prose, following = (tuple(lead), first + 1)
        if rest is None:
            prose, following = self._prose_under(first + 1, opener, lead)
        else:
            self._own.append(ProseLine(first, rest))
        if isinstance(opener, Story) and not prose and len(opener.title.split()) > 5:
            prose = (ProseLine(row, opener.title),)
        if isinstance(opener, Story) and prose:
            prose = self._with_last_wish_apart(prose)
        corrected = isinstance(opener, Message) and self._corrects(prose, rest)
        if reported and not corrected:
            heading, told = (
                line[: line.rfind(start)],
                "\n".join(e.text for e in lead if not e.suspect),
            )
            corrected = is_unsure_errand(self._words_of, self._plain, heading, told)
        elif isinstance(opener, Story) and self._words_of(line).after(0, "ABOUT"):
            corrected = self._words_of(line).has("DISOWNING")
        for each in found.items:
            item = with_prose(replace(each, rows=(row,)), prose)
            self._items.append(proposed_as_corrected(item) if corrected else item)
        return following

    def _corrects(self, message: Prose, rest: str | None) -> bool:
        """Whether a correction follows a message, or starts a later line that names a player."""
        later = (self._as_correction(line.text) for line in message[1:])
        named = any(cue.is_a("PLAYER") and not cue.is_a("SELF") for each in later for cue in each)
        spoken = message[0].text if message and rest is not None else ""
        named |= any(self._readdresses(each) for each in re.split(r"(?<=[.;!]) ", spoken)[1:])
        return named or bool(rest and self._as_correction(rest.lstrip(" .?!")))

    def _readdresses(self, sentence: str) -> bool:
        """Whether it corrects or denies, and says to whom: "Not to the Bulls, to the Hawks"."""
        text = self._plain(sentence).text
        names = sum(cue.is_a("PLAYER") and not cue.is_a("SELF") for cue in text.cues)
        denies = any(cue.is_a("NO", "NOT") for cue in text.cues[:4])
        sends = self._words_of(sentence).find(None, "SEND")
        corrects = bool(self._as_correction(sentence)) or (denies and bool(sends))
        return (corrects and bool(names or sends)) or (denies and names > 1)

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
        self, row: int, text: str, opener: Command, *, one_line: bool
    ) -> tuple[list[ProseLine], str | None]:
        """The prose on an opener's own line, and what follows it there if the prose ends there.

        A message ends with its quotation marks, and one in reported speech with its line or at
        a new sentence that is an order.
        """
        if not text:
            return [], None
        if isinstance(opener, Story):
            at = where_business_starts(self._words_of(text), text)
            told = list(self._with_suspects(row, text[:at].strip(), skip_first=False))
            return told, None if at is None else text[at:]
        if self._alone(text):
            if _is_quotation(text):
                end = quotations(text)[0][1]
                return [ProseLine(row, text[1:end])], text[end + 1 :]
            if one_line:
                return self._spoken(row, text)
        return list(self._with_suspects(row, text, skip_first=True)), None

    def _spoken(self, row: int, text: str) -> tuple[list[ProseLine], str]:
        """Nothing marks where a dictated message ends, so any order in it may be past its end."""
        if at := where_business_starts(self._words_of(text), text):
            return self._spoken(row, text[:at].strip())[0], text[at:]
        policy = self._plain(text)
        orders = [each for each in self._review(policy) if each.start and gives_an_order(each)]
        for each in orders:
            stop = max(text.rfind(mark, 0, each.start + 1) for mark in ".;?!") + 1
            if stop and is_plain_order(each):
                return self._spoken(row, text[:stop])[0], text[stop:]
            if at := stop or after_an_and(each, policy):
                self._items += [proposed_inside(d.item, row) for d in orders if d.end > at]
                said = ProseLine(row, text[:at].strip(" ,"))
                return [said, ProseLine(row, text[at:].strip(), suspect=True)], ""
        return list(self._with_suspects(row, text, skip_first=True)), ""

    def _prose_under(self, start: int, opener: Command, lead: list[ProseLine]) -> tuple[Prose, int]:
        """The prose from a row to its end, and the row that follows it."""
        end, closed, business = len(self._lines), False, None
        for row in range(start, len(self._lines)):
            if line := self._lines[row]:
                kind = self._grammar.marker(line[:60])
                if kind or self._starts_another(row, opener):
                    end, closed = row, kind == "THE_END"
                    break
                told = isinstance(opener, Story) and len(self._lines) - row < _LAST_LINES
                at = where_business_starts(self._words_of(line), line) if told else None
                if at is not None:
                    self._lines[row], end, closed = line[:at], row + 1, True
                    business = ProseLine(row, tidy(line[at:]))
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
            elif line and prose and self._ends_a_text(row, end) and self._holds(row, line, opener):
                prose.append(ProseLine(row, line, suspect=True))
            elif line:
                count = len(self._items)
                prose += self._with_suspects(row, line, skip_first=False)
                private = len(self._items) > count and bool(opened(self._items[-1]))
            elif prose and blanks <= _MOST_BLANKS:
                prose.append(ProseLine(row, ""))
        while prose and not prose[-1].text:
            prose.pop()
        if business:
            self._own.append(business)
        return tuple(prose), end + (closed and not business)

    def _ends_a_text(self, row: int, end: int) -> bool:
        """Whether a line stands by itself, with at most a farewell under it."""
        above = self._lines[row - 1]
        apart = not above or (not self._wrapped[row - 1] and above[-1] in ".!?…»")
        below = self._lines[row + 1 : min(end, row + 1 + _LINES_AHEAD)]
        return apart and sum(map(len, below)) < _LONGEST_FAREWELL

    def _holds(self, row: int, last_words: str, opener: Command) -> bool:
        """Whether the last words of a text may be for the referee. Their orders are proposed."""
        line = tidy(last_words)
        if len(line) > _LONGEST_AFTERWORD or line[:1] in "—«" or not (alone := self._alone(line)):
            return False
        if any(opened(d.item) or is_plain_order(d) for d in alone.decisions):
            return False
        policy = self._plain(line)
        if sum(cue.mood is Mood.PAST for cue in policy.text.cues) > 1:
            return False
        decisions = self._review(policy)
        if isinstance(opener, Story) and len(policy.text) > _LONGEST_VERBLESS:
            # A tale names things of the game too, and only his own verb makes an order of one.
            verbs = {cue.start for cue in policy.text.cues if cue.mood in _ORDERING}
            decisions = [each for each in decisions if verbs.intersection(each.words)]
        intends = isinstance(opener, Story) and self._words_of(line).opens(0, "INTENT")
        orders = [d for d in decisions if gives_an_order(d) or (intends and may_give_an_order(d))]
        self._items += [proposed_inside(each.item, row) for each in orders]
        of_the_game = any(cue.content or cue.is_a("THING") for cue in policy.text.cues)
        return bool(orders) or (intends and (of_the_game or bool(decisions)))

    def _with_last_wish_apart(self, story: Prose) -> Prose:
        """A story whose last sentence is marked, if it says what he wants to do in the game."""
        last = story[-1]
        told, stop, wish = last.text.rpartition(". ")
        if last.suspect or not stop or not self._words_of(wish).opens(0, "INTENT"):
            return story
        if not self._holds(last.row, wish, Story()):
            return story
        return *story[:-1], last._replace(text=f"{told}."), ProseLine(last.row, wish, suspect=True)

    def _starts_another(self, row: int, opener: Command) -> bool:
        """Whether a line under a message starts a text of its own."""
        found = not isinstance(opener, Story) and self._opening(row, tidy(self._lines[row]))
        if not found or found.start or not isinstance(found.items[0], Understood):
            return False
        # "Tell the Hawks that…" may be said to the message's reader.
        return bool(self._by_keyword(tidy(self._lines[row]))) or not found.one_line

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
        left = left if keys(undecorated(text[:left]).rstrip(", "))[3:] else 0
        # What an "and" joins to an order may be one more.
        joined = not left and self._words_of(text[right:]).after(0, "AND")
        right = right if keys(text[right:])[3:] and not joined else len(text)
        for piece, suspect in (
            (text[:left], False),
            (text[left:right], True),
            (text[right:], False),
        ):
            if piece.strip():
                yield ProseLine(row, piece.strip(), suspect)
        self._items += [proposed_inside(each.item, row) for each in found]


def _is_quotation(text: str) -> bool:
    """Whether a text starts with a quotation that is no label."""
    spans = quotations(text[:_LONGEST_LINE])
    return bool(spans) and spans[0][0] == 1 and text[spans[0][1] + 1 :][:1] != ":"
