"""Finds the words that introduce a message: a way to say it, its readers, and where it starts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from pbem.games.contract import MASTER, Command, Query, Seat
from pbem.orders import problems
from pbem.orders.commands import Message, Reported, YesOrNo
from pbem.orders.master import Announce
from pbem.orders.reader.clauses import CORRECTING
from pbem.orders.reader.headings import (
    Heading,
    LeadInWords,
    Opening,
    headings,
    is_hedged,
    is_quoted,
)
from pbem.orders.reader.items import ReadItem, has_reading, opened
from pbem.orders.reader.policy import ClauseDecision, Policy, SecondOpinion
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import PUNCTUATION, Token
from pbem.orders.reading import Understood, Unread
from pbem.orders.words import keys, quotations

_SAYING = "TELL", "ASK", "PROCLAIM"
_SENDING = (*_SAYING, "HEAR", "SEND", "TEXT")
_OF_A_HEADING = (*_SENDING, "THIS", "HIM", "TO", "RANK", "MANNER", "UNSIGNED", "DENIAL", "SENDER")
_SLIGHT = "ARTICLE", "LINK", "FILLER", "COURTESY", "AND", "THAT", "ADD", "THEN", "LIGHT", "TO_ME"
_LONGEST_HEADING = 28


class MessageLeadIn:
    """Reads one line. `orders` is the policy on it when no prose may start there."""

    def __init__(self, orders: Policy, review: SecondOpinion, words: LeadInWords, below: str) -> None:
        self._review = review
        self._orders, self._text, self._words, self._below = orders, orders.text, words, below
        self._writer = orders.situation.writer

    def find(self) -> Opening | None:
        for heading in headings(self._text, self._words):
            reported = self._reported(heading.words)
            for each in filter(None, (reported, heading if heading.mark != "stop" else None)):
                if found := self._opening(each):
                    return found
        return None

    def _reported(self, sentence: range) -> Heading | None:
        """The heading of reported speech, which is a verb of saying and its readers."""
        text, words = self._text, self._words
        for verb in words.find(sentence, *_SAYING):
            if verb.mood not in (None, Mood.IMPERATIVE, Mood.THIRD, Mood.INFINITIVE):
                continue
            readers = self._readers(range(verb.start, sentence.stop))
            named = {at for each in readers for at in range(each.start, each.end)}
            at = last = verb.end
            while at < sentence.stop:
                past = at + 1 if at in named else words.after(at, "MANNER", "HIM")
                if past > at:
                    at = last = past
                elif (past := words.after(at, "TO", "RANK")) > at:
                    at = past
                elif text.starts(at, ("AND", "COMMA")):
                    at += 1
                else:
                    break
            last += text.starts(last, ("COMMA",))
            start = words.after(last, "THAT")
            asks = verb.kind == "ASK" and words.after(last, "WHETHER") > last
            bare = words.after(verb.start, "BARE") > verb.start and last > verb.start + 1
            bare &= words.after(last, "THIS", "TEXT", "WHETHER") == last < sentence.stop - 1
            direct = words.after(last, "COLON") > last or text.starts(last, PUNCTUATION)
            if start < sentence.stop and (start > last or asks or bare) and not direct:
                return Heading(range(sentence.start, last), "stop", text.words[start].start)
        return None

    def _opening(self, heading: Heading) -> Opening | None:
        text, words = self._text, self._words
        body = text.source[heading.text_at :].strip()
        if not (self._readers(heading.words) or words.find(heading.words, *_SENDING)):
            return None
        places = self._own_words(heading.words)
        if not places or len(places) > _LONGEST_HEADING or not (body or self._below):
            return None
        quoted = [span for span in quotations(body or self._below)[:1] if span[0] == 1]
        readers = self._readers(places)
        kinds = {token.kind for token in words.find(places, *_SENDING, "THIS")}
        if not self._may_introduce(places, readers) or (heading.mark == "quote" and not kinds - {"THIS"} and not readers):
            return None
        if heading.mark == "stop" and not self._is_plain_request(places):
            return None
        after = [each for each in self._readings() if each.head >= places.stop]
        says = bool(kinds & {*_SAYING, "TEXT"}) or ("HEAR" in kinds and not after)
        says |= bool(quoted and kinds & {"SEND", "HEAR"})
        if not says and not self._is_addressed(places, readers, kinds, after, quoted=bool(quoted)):
            return None
        seats, sure = self._seats(places, readers, kinds)
        if not seats:
            return None
        if not (says or quoted or kinds >= {"SEND", "THIS"}) and seats != [None]:
            sure &= bool(words.find(range(places.stop, len(text)), "YOU"))
        ends = heading.text_at + text.source[heading.text_at :].find(body) + quoted[0][1] if quoted and body else 0
        trailing = range(next((at for at, w in enumerate(text.words) if ends and w.start >= ends), len(text)), len(text))
        anonymous = self._is_unsigned(places) or self._is_unsigned(trailing)
        if not anonymous and (self._is_unsigned(range(places.start)) or (heading.mark == "stop" and self._is_unsigned(range(places.stop, len(text))))):
            anonymous, sure = True, False
        sure &= anonymous or not words.find(places, "DENIAL")
        sure &= not any(text.cues[at].kinds & (CORRECTING - {"SORRY"}) for at in places)
        announces = self._writer == MASTER and seats == [None] and not anonymous and heading.mark != "stop"
        commands: list[Command] = [
            Announce(text=body) if announces else Message(to=seat, anonymous=anonymous, text=body)
            for seat in seats
        ]
        start = text.words[places.start].start
        items = list(_items(commands, text.source[start:].strip(" ,"), sure=sure))
        dictated = heading.mark != "colon" or text.source[heading.text_at - 1] != ":"
        return Opening(start, items, body, one_line=dictated)

    def _is_plain_request(self, places: range) -> bool:
        """Whether reported speech is asked of the referee, and is not how an order is put."""
        text, verbs = self._text, self._words.find(places, *_SAYING)
        if not verbs or self._odd_words(range(places.start, verbs[0].start)):
            return False
        ends = (at for at in range(places.stop + 1, len(text)) if text.starts(at, ("AND", "STOP")))
        said = range(places.start, next(ends, len(text)))
        named = any(each.kind != "PLAYER" for each in self._readers(places))
        return named or not any(each.head in said for each in self._readings())

    @cached_property
    def _decisions(self) -> list[ClauseDecision]:
        return self._review(self._orders)

    def _readings(self) -> Iterator[ClauseDecision]:
        for each in filter(has_reading, self._decisions):
            if not (opened(each.item) or isinstance(getattr(each.item, "command", None), Query | YesOrNo)):
                yield each

    def _own_words(self, sentence: range) -> range:
        """A heading without the earlier clauses of its sentence, which may be orders."""
        text, words = self._text, self._words
        breaks = [at for at in sentence[1:] if text.starts(at, ("AND", "COMMA", "COLON"))]
        clauses = list(map(range, [sentence.start, *breaks], [*breaks, sentence.stop]))
        start, named = sentence.stop, False
        for clause in reversed(clauses):
            own = range(start, sentence.stop)
            says = words.find(own, *_SENDING) or text.starts(start, ("AND",))
            whole = (named or words.find(own, "PROCLAIM")) and says
            if own and (text.starts(start, ("COLON",)) or self._is_of_the_game(clause)):
                break
            if whole and self._odd_words(clause)[not text.starts(start, ("AND",)) :]:
                break
            if named and says and self._readers(clause) and not text.starts(start, ("AND",)):
                break
            start = clause.start
            named = bool(self._readers(range(start, sentence.stop)))
            # What a pronoun stands for is named in a clause that says something else.
            if not named and self._has_pronoun(clause) and words.find(clause, *_SENDING):
                before = range(sentence.start, start)
                if self._odd_words(before) or not self._readers(before):
                    break
        return range(start, sentence.stop)

    def _is_of_the_game(self, clause: range) -> bool:
        cues = (self._text.cues[at] for at in clause)
        things = any(c.is_a("THING") or (c.content and not c.is_a("PLAYER", "SELF")) for c in cues)
        if things and not self._readers(clause):
            return True
        orders = (each for each in self._readings() if each.head in clause)
        return any(each.head not in self._words.covered(clause, *_SENDING) for each in orders)

    def _odd_words(self, places: range) -> list[int]:
        """The words that a heading has no use for."""
        known = self._words.covered(places, *_OF_A_HEADING, "ALL", "POLITE")
        for cue in (self._text.cues[at] for at in places):
            if cue.is_a(*_SLIGHT, *PUNCTUATION, "PLAYER", "SELF"):
                known.update(range(cue.start, cue.end))
        return [at for at in places if at not in known and not self._text.starts(at, ("MASTER",))]

    def _has_pronoun(self, places: range) -> bool:
        verbs = self._words.find(places, *_SENDING)
        return bool(self._words.find(places, "HIM")) or any(verb.pronoun for verb in verbs)

    def _names(self, places: range) -> Iterator[Token]:
        """The other players, the master and the table, wherever they are named."""
        end = 0
        for at in places:
            own = self._text.starts(at, ("SELF",))
            tokens = [t for t in self._text.tokens[at] if t.kind in ("PLAYER", "MASTER")]
            tokens = [t for t in tokens if not (t.weak or own)]
            tokens += self._words.find(range(at, at + 1), "ALL")
            if tokens and at >= end:
                end = (name := max(tokens, key=lambda each: each.end)).end
                yield name

    def _readers(self, places: range) -> list[Token]:
        """The names that follow a "to", a verb of saying, or another reader and an "and"."""
        text, found = self._text, list[Token]()
        ranks = self._words.covered(places, "RANK")
        leads = {token.end for token in self._words.find(places, "TO", "TELL", "ASK", "HEAR", "SEND")}
        for name in self._names(places):
            at = name.start
            while at - 1 in ranks and at not in leads:
                at -= 1
            listed = found and found[-1].end == at - 1 and text.starts(at - 1, ("AND", "COMMA"))
            if at in leads or listed:
                found.append(name)
        return found

    def _may_introduce(self, places: range, readers: Sequence[Token]) -> bool:
        """Whether a heading asks for it now, and is about nobody else and no order."""
        text, words = self._text, self._words
        first = min((t.start for t in words.find(places, *_SENDING)), default=places.stop)
        asked = range(places.start, first)
        if is_hedged(text, words, places) or is_quoted(text, places.start):
            return False
        if any(text.cues[at].is_a("NOT", "ASKING", "CAN") for at in asked):
            return False
        others = [n for n in self._names(places) if n not in readers and n.kind == "PLAYER"]
        if others or words.find(places, "SOME"):
            return False
        sending = words.covered(places, *_SENDING)
        for each in self._orders.decisions:
            spoken = each.spoken and each.head >= places.start
            if spoken and text.source[text.words[places.stop - 1].end :].lstrip()[:1] not in ':«"“':
                return False
        return not any(
            each.head in places and (isinstance(each.item, Understood) or each.head not in sending)
            for each in self._readings()
        )

    def _is_addressed(
        self,
        places: range,
        readers: Sequence[Token],
        kinds: set[str],
        after: Sequence[ClauseDecision],
        *,
        quoted: bool,
    ) -> bool:
        """Whether a heading that has no word for a message still has one after it, and no order."""
        text, words = self._text, self._words
        body = range(places.stop, len(text))
        if not quoted and any(isinstance(each.item, Understood) for each in after):
            return False
        if kinds >= {"SEND", "THIS"}:
            goods = any(text.cues[at].is_a("NUMBER", "THING") for at in body[:4])
            return not goods
        first = next((at for at in places if not text.starts(at, ("AND", *PUNCTUATION))), 0)
        if not readers or words.after(first, "TO") == first:
            return False
        if quoted:
            return True
        # "To the master:" may head his orders, and the master's "For the Wolves:" theirs.
        for_the_referee = readers[0].kind == "MASTER" or (
            self._writer == MASTER and readers[0].kind == "PLAYER"
        )
        return not for_the_referee and len(body) > 3 and not self._odd_words(places)[4:]

    def _seats(
        self, places: range, readers: Sequence[Token], kinds: set[str]
    ) -> tuple[list[Seat | None], bool]:
        """Whom it is for, with None for everybody, and whether that is certain."""
        seats = list(dict.fromkeys(map(_seat_of, readers)))
        if seats:
            return seats, None not in seats or not seats[1:]
        odd = self._odd_words(places)
        if "PROCLAIM" in kinds and not self._has_pronoun(places):
            return [None] * (not odd[2:] and self._writer == MASTER), True
        if not self._has_pronoun(places) or odd[1:]:
            return [], False
        earlier = [_seat_of(n) for n in self._names(range(places.start)) if n.kind == "PLAYER"]
        later = [_seat_of(n) for n in self._names(range(places.stop, len(self._text)))]
        only = len(set(earlier)) == 1 and earlier[0] not in later and self._writer != MASTER
        return earlier[-1:], only and not odd

    def _is_unsigned(self, places: range) -> bool:
        denials = self._words.find(places, "DENIAL")
        senders = self._words.find(places, "SENDER")
        hidden = any(0 <= each.start - no.end <= 6 for no in denials for each in senders)
        return hidden or bool(self._words.find(places, "UNSIGNED"))


def _seat_of(name: Token) -> Seat | None:
    return None if name.kind == "ALL" else MASTER if name.kind == "MASTER" else str(name.value)


def _items(commands: Sequence[Command], typed: str, *, sure: bool) -> Iterator[ReadItem]:
    if sure:
        yield from (Understood(command=each, rows=(), typed=typed) for each in commands)
    else:
        said = Unread(rows=(), typed=typed, problem=problems.UnclearMessage())
        yield replace(said, proposed=tuple(commands))


def how_reported(heading: str, words: LeadInWords) -> Reported:
    """How the words of a heading report what follows, if they do not give it word for word."""
    count = len(keys(heading))
    if ":" in heading or not words.find(None, *_SAYING, "THAT"):
        return ""
    last = {t.kind for t in words.find(None, "THAT", "COLON", "THIS") if t.end == count}
    if words.find(None, "ASK") and not last - {"THAT"}:
        return "ask"
    return "tell that" if "THAT" in last else "" if last or words.find(None, "TEXT") else "tell"
