"""Finds the words that introduce a message: a way to say it, its readers, and where it starts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from pbem.games.contract import MASTER, Command, Query, Seat
from pbem.orders import problems
from pbem.orders.commands import Message, Reported, YesOrNo
from pbem.orders.master import Announce
from pbem.orders.reader.clauses import CONDITIONS, CORRECTING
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
from pbem.orders.reading import BLANK, Understood, Unread
from pbem.orders.words import fold, keys, quotations

_SAYING = "TELL", "ASK", "PROCLAIM"
_SENDING = (*_SAYING, "HEAR", "SEND", "TEXT")
_OF_A_HEADING = (*_SENDING, "THIS", "HIM", "TO", "RANK", "MANNER", "UNSIGNED", "DENIAL", "SENDER")
_SLIGHT = "ARTICLE", "LINK", "FILLER", "COURTESY", "AND", "THAT", "ADD", "THEN", "LIGHT", "TO_ME"
_LONGEST_HEADING, _LONGEST_NAME = 28, 3
# No more are tried in a line, and in a sentence.
_MOST_HEADINGS, _MOST_VERBS = 24, 8


class MessageLeadIn:
    """Reads one line. `orders` is the policy on it when no prose may start there."""

    def __init__(
        self, orders: Policy, review: SecondOpinion, words: LeadInWords, below: str
    ) -> None:
        self._review = review
        self._orders, self._text, self._words, self._below = orders, orders.text, words, below
        self._writer = orders.situation.writer

    def find(self) -> Opening | None:
        for heading in islice(headings(self._text, self._words), _MOST_HEADINGS):
            if not (self._readers(heading.words) or self._words.find(heading.words, *_SENDING)):
                continue
            marked = heading if heading.mark != "stop" else None
            for each in filter(None, (self._unmarked(heading.words), marked)):
                if found := self._opening(each):
                    return found
            if not marked and (found := self._greeting(heading.words)):
                return found
            if not marked and (found := self._to_a_stranger(heading.words)):
                return found
        return None

    def _to_a_stranger(self, sentence: range) -> Opening | None:
        """In "warn my neighbour that I attack", he gives no order, and is asked whom he means."""
        text, words = self._text, self._words
        verb = words.after(sentence.start, "TELL")
        name = words.after(verb, "TO")
        that = next(iter(words.find(range(name + 1, name + _LONGEST_NAME + 1), "THAT")), None)
        if not (that and sentence.start < verb < name and that.end < sentence.stop):
            return None
        places = range(sentence.start, that.start)
        orders = [each.head for each in self._readings()]
        if (
            self._readers(places)
            or self._is_of_the_game(places)
            or min(orders, default=0) < that.end
        ):
            return None
        start, body = text.words[sentence.start].start, text.source[text.words[that.end].start :]
        asked = Unread(rows=(), typed=text.source[start:], problem=problems.UnclearMessage())
        form = Message(to=BLANK, text=body)
        return Opening(start, [replace(asked, form=form)], body, one_line=True)

    def _greeting(self, sentence: range) -> Opening | None:
        """A sentence such as "wish the Elves luck", which is its own text."""
        text, readers = self._text, self._readers(sentence)
        to_the_master = [each.kind for each in readers] == ["MASTER"] and self._writer != MASTER
        verbs = self._words.find(sentence, "WISH", *["ERRAND"] * to_the_master)
        if not verbs or self._odd_words(range(sentence.start, verbs[0].start)) or not readers:
            return None
        seats = list(dict.fromkeys(map(_seat_of, readers)))
        if self._words.find(range(sentence.start, verbs[0].start), "DENIAL"):
            return None
        if any(text.starts(at, ("BUT",)) for at in sentence):
            return None
        start = text.words[sentence.start].start
        body = text.source[start:]
        messages = [Message(to=seat, text=body) for seat in seats]
        sure = not (self._is_unsigned(sentence) or is_hedged(text, self._words, sentence))
        return Opening(start, list(_items(messages, body, sure=sure)), body, one_line=True)

    def _unmarked(self, sentence: range) -> Heading | None:
        """A heading that no mark ends: "tell the Hawks that", "message for the GM hi Martin"."""
        text, words = self._text, self._words
        for verb in words.find(sentence, *_SENDING)[:_MOST_VERBS]:
            if verb.mood not in (None, Mood.IMPERATIVE, Mood.THIRD, Mood.INFINITIVE):
                continue
            last = self._after_readers(range(verb.start, sentence.stop), verb.end)
            start = words.after(last, "THAT")
            if start >= sentence.stop or words.after(last, "COLON") > last:
                continue
            if verb.kind == "TEXT":
                follows = verb.start == 0 and words.after(last, "GREETING") > last
            elif verb.kind in _SAYING or words.find(range(verb.end, last), "HEAR"):
                bare = words.after(verb.start, "BARE") > verb.start and last > verb.start + 1
                bare &= words.after(last, "THIS", "TEXT", "WHETHER") == last < sentence.stop - 1
                asks = verb.kind == "ASK" and words.after(last, "WHETHER") > last
                follows = start > last or asks or bare
            else:
                continue
            if follows and not text.starts(last, PUNCTUATION) and not is_quoted(text, start):
                return Heading(range(sentence.start, last), "stop", text.words[start].start)
        return None

    def _after_readers(self, places: range, at: int) -> int:
        """Where the words end that follow a verb and say to whom, and how."""
        readers, last = self._readers(places), at
        named = {place for each in readers for place in range(each.start, each.end)}
        while at < places.stop:
            past = max(self._words.after(at, "MANNER", "HIM"), at + (at in named))
            if past > at:
                at = last = past
            elif (past := self._words.after(at, "TO", "RANK")) > at:
                at = past
            elif self._text.starts(at, ("AND", "COMMA")):
                at += 1
            else:
                break
        return last + self._text.starts(last, ("COMMA",))

    def _opening(self, heading: Heading) -> Opening | None:
        text, places = self._text, self._own_words(heading.words)
        body = text.source[heading.text_at :].strip()
        if not (0 < len(places) <= _LONGEST_HEADING and (body or self._below)):
            return None
        quoted = any(left == 1 for left, _ in quotations(body or self._below))
        readers = self._readers(places)
        kinds = {token.kind for token in self._words.find(places, *_SENDING, "THIS")}
        if not self._may_introduce(places, readers):
            return None
        if heading.mark == "stop" and not self._is_plain_request(places):
            return None
        after = [each for each in self._readings() if each.head >= places.stop]
        says = bool(kinds & {*_SAYING, "TEXT"}) or ("HEAR" in kinds and not after)
        says |= quoted and bool(kinds & {"SEND", "HEAR"})
        if not says and not self._is_addressed(places, readers, kinds, after, quoted=quoted):
            return None
        seats, sure = self._seats(places, readers, kinds)
        if not seats:
            return None
        if not (says or quoted or kinds >= {"SEND", "THIS"} or seats == [None]):
            sure &= self._speaks_to_its_reader(range(places.stop, len(text)))
        anonymous, plainly = self._anonymity(places, heading)
        sure &= plainly and not self._wavers(range(heading.words.start, places.stop), places)
        announces = self._writer == MASTER and seats == [None] and heading.mark != "stop"
        commands: list[Command] = [
            Message(to=seat, anonymous=anonymous, text=body) for seat in seats
        ]
        commands = [Announce(text=body)] if announces and not anonymous else commands
        start = text.words[places.start].start
        items = list(_items(commands, text.source[start:].strip(" ,"), sure=sure))
        return Opening(start, items, body, one_line=self._is_dictated(heading))

    def _is_dictated(self, heading: Heading) -> bool:
        return heading.mark != "colon" or self._text.source[heading.text_at - 1] != ":"

    def _speaks_to_its_reader(self, body: range) -> bool:
        """After only "to the Bulls:", a writer may as well tell the referee his plans for them."""
        addresses = self._words.find(body, "YOU", "GREETING")
        return bool(addresses) and not self._words.find(body, "THEM")

    def _wavers(self, sentence: range, heading: range) -> bool:
        """Whether a condition comes before a heading, or a correction inside it."""
        cues = self._text.cues
        polite = self._words.covered(sentence, "POLITE")
        conditional = any(cues[at].kinds & CONDITIONS for at in sentence if at not in polite)
        return conditional or any(cues[at].kinds & (CORRECTING - {"SORRY"}) for at in heading)

    def _anonymity(self, places: range, heading: Heading) -> tuple[bool, bool]:
        """Whether it is to go unsigned, and whether that is plain."""
        text = self._text
        outside = [at for at in range(places.stop, len(text)) if not is_quoted(text, at)]
        quoted = places.stop + 1 < len(text) and is_quoted(text, places.stop + 1)
        after = range(next((at for at in outside if at > places.stop), len(text)), len(text))
        if self._is_unsigned(places) or (quoted and self._is_unsigned(after)):
            return True, True
        if self._is_unsigned(range(places.start)):
            return True, False
        if self._is_dictated(heading) and self._is_unsigned(after):
            return True, False
        denials = self._words.covered(places, "DENIAL")
        return False, denials <= self._words.covered(places, "PRIVATELY")

    def _is_plain_request(self, places: range) -> bool:
        """Whether reported speech is asked of the referee, and is not how an order is put."""
        text, verbs = self._text, self._words.find(places, *_SENDING)
        if not verbs or self._odd_words(range(places.start, verbs[0].start)):
            return False
        ends = (at for at in range(places.stop + 1, len(text)) if text.starts(at, ("AND", "STOP")))
        said = range(places.start, next(ends, len(text)))
        readers = self._readers(places)
        if any(each.kind != "PLAYER" for each in readers):
            return True
        told = self._reports(places, readers)
        # "Tell them no" only says again that he turns their offer down.
        return not any(
            (each.head in said and not told)
            or (each.spoken and (each.head > places.start or not readers))
            for each in self._readings()
        )

    def _reports(self, places: range, readers: Sequence[Token]) -> bool:
        """After "warn the Wolves that", what reads as an order is what they are to be told."""
        follows = self._words.after(places.stop, "THAT") > places.stop
        return follows and bool(readers) and bool(self._words.find(places, "TELL"))

    @cached_property
    def _decisions(self) -> list[ClauseDecision]:
        return self._review(self._orders)

    def _readings(self) -> Iterator[ClauseDecision]:
        for each in filter(has_reading, self._decisions):
            if not (
                opened(each.item)
                or isinstance(getattr(each.item, "command", None), Query | YesOrNo)
            ):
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
        known = self._words.covered(places, *_OF_A_HEADING, "ALL", "POLITE", "PRIVATELY")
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
            end = max(end, self._words.after(at, "PRIVATELY"))
            own = self._text.starts(at, ("SELF",))
            tokens = [t for t in self._text.tokens[at] if t.kind in ("PLAYER", "MASTER")]
            tokens = [t for t in tokens if not (t.weak or own)] or list(self._singulars(at))
            tokens += self._words.find(range(at, at + 1), "ALL")
            if tokens and at >= end:
                end = (name := max(tokens, key=lambda each: each.end)).end
                yield name

    def _singulars(self, at: int) -> Iterator[Token]:
        """A player's name without its ending, if he is told something: "avisa al lobo de que"."""
        if self._words.after(at + 1, "THAT") > at + 1 and self._words.find(range(at), "TELL"):
            for seat in self._orders.situation.players:
                forms = fold(seat)[:-1], fold(seat)[:-2]
                if seat != self._writer and self._text.words[at].key in forms:
                    yield Token("PLAYER", at, at + 1, value=seat)

    def _readers(self, places: range) -> list[Token]:
        """The names that follow a "to", a verb of saying, or another reader and an "and"."""
        text, found = self._text, list[Token]()
        ranks = self._words.covered(places, "RANK")
        leading = "TO", "TELL", "ASK", "HEAR", "SEND", "WISH", "ERRAND"
        leads = {token.end for token in self._words.find(places, *leading)}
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
        sending, told = words.covered(places, *_SENDING), self._reports(places, readers)
        return not any(
            each.head in places
            and ((isinstance(each.item, Understood) and not told) or each.head not in sending)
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
        if not quoted and any(text.cues[at].is_a("NUMBER", "THING") for at in body[:4]):
            # They are goods that he gives.
            return False
        if kinds >= {"SEND", "THIS"}:
            return True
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
        # In "pásale a mi aliado", the pronoun stands for somebody who is not named.
        if any(token.end <= at for token in self._words.find(places, "TO") for at in odd):
            return [], False
        before = (range(a, min(b, places.start)) for a, b in self._text.sentences())
        told = (each for each in before if not self._words.find(each, "KEPT_FROM"))
        earlier = [_seat_of(n) for each in told for n in self._names(each) if n.kind == "PLAYER"]
        # The last player whom he named may as well be the one whom it is about.
        return earlier[-1:], False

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
    if not (count := len(keys(heading))):
        return "whole"
    if ":" in heading or not words.find(None, *_SAYING, "THAT"):
        return ""
    last = {t.kind for t in words.find(None, "THAT", "COLON", "THIS") if t.end == count}
    if words.find(None, "ASK") and not last - {"THAT"}:
        return "ask"
    return "tell that" if "THAT" in last else "" if last or words.find(None, "TEXT") else "tell"
