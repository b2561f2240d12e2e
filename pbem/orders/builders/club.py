"""Builds the commands of `common-club.toml`.

A request for a match is read from the whole mail, since its players may be listed below it.
"""

import difflib
import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from pbem.games.contract import Command
from pbem.orders.club import Guest, ListMatches, OpenMatch, Rematch
from pbem.orders.reader.frames import Builder, Frame, Misfit, always
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.tokens import ENDS, PUNCTUATION, Cue
from pbem.orders.reading import Reading
from pbem.resources import RULES

_LINE_ENDS = ("NEWLINE", "PARAGRAPH")
_HEDGES = ("IF", "NOT", "NO", "BUT", "BECAUSE", "THAT", "MAYBE", "LATER", "OR")
# The other orders that take an address, which is then no guest's.
_OTHER_USES = ("NEW_ADDRESS__VERBS", "SUBSTITUTE__VERBS")
_NO_NAME = ("LINK", "ARTICLE", *PUNCTUATION)
_HYPHENATED = re.compile(r"\w+(?:-\w+)+(?![\w.-]*@)")
_LONGEST_NAME, _LONGEST_PHRASE = 4, 8
_CLOSE_SPELLING = 0.8


def without_guest_lines(reading: Reading) -> Reading:
    """Drop whatever else was made of the lines that list a new match's players."""
    commands = [item.command for item in reading.understood]
    commands += [command for line in reading.unread for command in line.proposed]
    guests = [guest for each in commands if isinstance(each, OpenMatch) for guest in each.players]
    if not (addresses := [guest.address for guest in guests if guest.address]):
        return reading

    def stays(typed: str, *commands: Command) -> bool:
        listed = any(address in typed.lower() for address in addresses)
        return not listed or any(isinstance(each, OpenMatch) for each in commands)

    return replace(
        reading,
        understood=tuple(each for each in reading.understood if stays(each.typed, each.command)),
        unread=tuple(each for each in reading.unread if stays(each.typed, *each.proposed)),
        chat=tuple(filter(stays, reading.chat)),
    )


def _open_match(frame: Frame) -> Command:
    assert frame.clause.head
    text, start = frame.text, frame.clause.head.end
    place, game = _game(text, start)
    # With no game, only a label or a line by itself is a request.
    if not (game or start == len(text) or text.starts(start, ("COLON", *ENDS))):
        raise Misfit
    called = _called(text, start)
    name_start, name_end = called or _beside_game(text, start, place)
    name = "-".join(re.findall(r"\w+", text.typed(name_start, name_end))) if name_end else ""
    taken = {place, *range(frame.clause.head.start, start), *range(name_start, name_end)}
    players = tuple(_guests(text, start, taken))
    # In running text, what follows the game may be no name: "of Thule on Saturday".
    labelled = place == start or text.starts(place - 1, ("COLON", *_LINE_ENDS))
    sure = name and (called or labelled or text.starts(name_start - 1, ("COLON",)))
    hedged = any(cue.is_a(*_HEDGES) for cue in _free_cues(text, start, taken))
    if game and (hedged or not sure or frame.clause.end - 1 in text.asked):
        frame.infer()
    return OpenMatch(game=game, name=name, players=players)


def _free_cues(text: Text, start: int, taken: Collection[int]) -> Iterator[Cue]:
    """The phrases of the request's own sentence that are no part of the match's name."""
    at, end = start, _next(text, start, ENDS)
    while at < end:
        called = _end_of(text, at, "MATCH_CALLED")
        if at not in taken and not called:
            yield text.cues[at]
        at = called or text.cues[at].end


def _game(text: Text, start: int) -> tuple[int, str]:
    """The first game that is named after a place, or else before it, and where."""
    games = [folder.name for folder in RULES.iterdir() if folder.is_dir()]
    for at in (*range(start, len(text)), *range(text.start, start)):
        if close := difflib.get_close_matches(text.words[at].key, games, 1, _CLOSE_SPELLING):
            return at, close[0]
    return -1, ""


def _called(text: Text, start: int) -> tuple[int, int] | None:
    """Where the match's name is, if some words announce it."""
    first = next(
        filter(None, (_end_of(text, at, "MATCH_CALLED") for at in range(start, len(text)))), 0
    )
    return _name_at(text, _skip(text, first, ("COLON",))) if first else None


def _beside_game(text: Text, start: int, game: int) -> tuple[int, int]:
    """Where the match's name is if it follows the game, or else is the one word before it."""
    if game < start:
        return 0, 0
    first = _skip(text, start, ("COLON",))
    if _skip(text, first + 1, ("OPEN", "COMMA")) == game and not text.starts(first, _NO_NAME):
        return first, first + 1
    after_game = game + 1
    first = after_game + text.starts(after_game, ("COMMA", "COLON", "DASH", "BAR"))
    goes_on = first + 1 < len(text) and not text.starts(first + 1, ("COMMA", *ENDS))
    if goes_on and text.starts(first, ("BEFORE_GUEST", "I_PLAY")):
        return 0, 0
    # After a comma, a name with an address beside it is a player's.
    listed = text.starts(_skip(text, first + 1, ("OPEN", "COLON")), ("ADDRESS",))
    return (0, 0) if listed and first > after_game else _name_at(text, first)


def _name_at(text: Text, first: int) -> tuple[int, int]:
    if first == len(text):
        return 0, 0
    for left, right in text.quoted:
        if left == text.words[first].start:
            return first, first + sum(word.end <= right for word in text.words[first:])
    end = _next(text, first, (*PUNCTUATION, "ADDRESS", "WITH", "AND", "PLEASE", *_HEDGES))
    if text.starts(_skip(text, end, ("OPEN",)), ("ADDRESS",)):
        # The words before an address are its player's.
        end = min(end, first + 1)
    if not (0 <= end - first <= _LONGEST_NAME):
        return 0, 0
    if joined := _HYPHENATED.match(text.source, text.words[first].start):
        end = max(end, first + sum(word.end <= joined.end() for word in text.words[first:]))
    return (first, end) if end > first else (0, 0)


def _guests(text: Text, start: int, taken: Collection[int]) -> Iterator[Guest]:
    at, sentence = start, start
    while at < len(text) and not _signs_off(text, at):
        sentence = at if text.starts(at, ENDS) else sentence
        if text.starts(at, ("ADDRESS",)):
            # Some programs write an address again, as a link.
            is_link = text.words[at - 2].key == "mailto"
            if not (is_link or any(text.starts(i, _OTHER_USES) for i in range(sentence, at))):
                address = text.words[at].text.lower()
                name = _name_after(text, at + 1) or _name_before(text, at, taken)
                yield Guest(name=name or address.partition("@")[0], address=address)
        elif at not in taken and (end := _end_of(text, at, "I_PLAY")):
            name, denied = _name_after(text, end), text.starts(at - 1, ("NOT", "ARTICLE", "OF"))
            ends = end == len(text) or text.starts(end, ("COMMA", "AND", *ENDS))
            if (name or ends) and not denied:
                yield Guest(name=name, address="")
            at = end - 1
        at += 1


def _signs_off(text: Text, at: int) -> bool:
    """Whether a line starts with a farewell, under which an address is a signature's."""
    cue = text.cues[at]
    ends = cue.end == len(text) or text.starts(cue.end, PUNCTUATION)
    return text.starts(at - 1, _LINE_ENDS) and cue.is_a("COURTESY") and ends


def _name_after(text: Text, at: int) -> str:
    """The name in brackets or after "as" that follows a player."""
    at = _skip(text, at, ("DASH", "CLOSE"))
    if not text.starts(at, ("AS", "OPEN")) or text.starts(at + 1, ("MASTER",)):
        return ""
    end = _next(text, at + 1, (*PUNCTUATION, "AND", "ADDRESS"))
    named = 0 < end - at - 1 <= _LONGEST_NAME and not text.starts(end, ("ADDRESS",))
    return text.typed(at + 1, end) if named else ""


def _name_before(text: Text, address: int, taken: Collection[int]) -> str:
    end = address
    while end and (link := _start_of(text, end, ("OPEN", "COLON", "DASH", "BEFORE_ADDRESS"))) < end:
        end = link
    # A comma joins a name to its address only on a line that has nothing else.
    joined = text.starts(end - 1, ("COMMA",)) and _next(text, address, ENDS) == address + 1
    first = end = end - joined
    stops = (*PUNCTUATION, "ADDRESS", "BEFORE_GUEST")
    while first and first - 1 not in taken and _start_of(text, first, stops) == first:
        first -= 1
    # A line's only player may have an "and" in his name, as an army does.
    two_part = text.starts(first - 1, ("AND",)) and text.starts(first - 3, ENDS)
    if two_part and text.words[first - 2].text.istitle() and first - 2 not in taken:
        first -= 2
    if joined and not text.starts(first - 1, ENDS):
        return ""
    return text.typed(first, end) if 0 < end - first <= _LONGEST_NAME else ""


def _next(text: Text, at: int, kinds: Collection[str]) -> int:
    return next((each for each in range(at, len(text)) if text.starts(each, kinds)), len(text))


def _skip(text: Text, at: int, kinds: Collection[str]) -> int:
    return at + text.starts(at, kinds)


def _end_of(text: Text, at: int, kind: str) -> int:
    """Where the longest phrase of a kind that starts at a word ends, or 0 if none does."""
    return max((token.end for token in text.tokens[at] if token.kind == kind), default=0)


def _start_of(text: Text, end: int, kinds: Collection[str]) -> int:
    """Where the longest phrase of some kinds that ends before a word starts, or else that word."""
    before = (t for at in range(max(end - _LONGEST_PHRASE, 0), end) for t in text.tokens[at])
    return min((t.start for t in before if t.end == end and t.kind in kinds), default=end)


def _rematch(frame: Frame) -> Command:
    # Inside a sentence, or against somebody, the word is a taunt or a challenge.
    if frame.clause.unexplained or (frame.has("nouns") and not frame.is_a_line):
        raise Misfit
    return Rematch()


BUILDERS: dict[str, Builder] = {
    "open_match": _open_match,
    "list_matches": always(ListMatches),
    "rematch": _rematch,
}
