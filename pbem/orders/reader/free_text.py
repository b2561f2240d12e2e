"""Finds where a slot's free text ends: a new name, a phrase, or the rest of a line."""

from collections.abc import Iterator

from pbem.orders.reader.lexer import Text
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import ENDS, PUNCTUATION, Token

# NAME is a new proper name, and UNKNOWN_NAME one with a capital and no meaning yet. PHRASE
# runs to the next mark, CLAUSE to a reason, and TEXT to the line's end.
FREE = frozenset({"NAME", "UNKNOWN_NAME", "PHRASE", "CLAUSE", "TEXT"})
_LINE_ENDS = ("NEWLINE", "PARAGRAPH")
_HEDGES = ("NOT", "NO", "IF", "ONLY_IF", "LATER", "EARLIER", "MUSING", "ASKING", "NO_NAME")
_ENDS_NAME = (*_HEDGES, "AND", "OR", "BUT", "THEN", "THAT", "BECAUSE", "COPULA", "LIGHT", "NOW")
_LONGEST_NAME, _LONGEST_LOWER_CASE = 24, 4


def free_tokens(text: Text, kind: str, start: int) -> Iterator[Token]:
    """The token of a free kind that starts at a word. A weak name may be talk instead."""
    before = text.cues[start - 1] if start else None
    if before and before.end > start and before.is_a("FILLER") and text.words[start].text.islower():
        # It is the end of a set phrase, such as "por favor".
        return
    if kind in ("NAME", "UNKNOWN_NAME"):
        quoted = any(left == text.words[start].start for left, _ in text.quoted)
        new = not text.words[start].text.islower() and not text.cues[start].kinds
        # A capital in mid-sentence makes a name of an ordinary word.
        slight = {"FILLER", "OURS"} | ({"COURTESY"} if _is_titled(text, start + 1) else set())
        ordinary = text.cues[start].kinds <= slight and not text.starts(start - 1, ENDS)
        heads_a_name = text.starts(start + 1, text.names.kinds)
        new |= (
            bool(start)
            and ordinary
            and text.words[start].text[1:].islower()
            and text.words[start].text.istitle()
            and not heads_a_name
        )
        # One who types no capitals shows a name only by its being unknown.
        careless = text.source[1:].islower() and not (
            text.cues[start].kinds or text.cues[start].mood
        )
        if (
            careless
            and start
            and kind == "UNKNOWN_NAME"
            and len(text.words[start].key) > 3
            and not text.tokens[start]
        ):
            listed = text.starts(start + 1, ("COMMA",)) and text.starts(start + 2, ("TRAIT",))
            yield Token(kind, start, start + 1, text.words[start].text, weak=not listed)
        # A word that starts a line and has a colon is a label.
        label = text.starts(start - 1, ENDS) and text.starts(start + 1, ("COLON",))
        for token in _name(text, start) if not label else ():
            labelled = text.starts(start - 1, ("COLON",)) and token.end > text.cues[start].end + 1
            if (
                kind == "NAME"
                or quoted
                or new
                or (labelled and text.words[start].text.istitle() and text.cues[start].content)
            ):
                yield token._replace(kind=kind)
        return
    stops = {"PHRASE": (*PUNCTUATION, "AND"), "CLAUSE": (*_LINE_ENDS, "MOTIVE"), "TEXT": _LINE_ENDS}
    end = start
    depth = 0
    while end < len(text) and not text.starts(end, _LINE_ENDS if depth > 0 else stops[kind]):
        depth += text.starts(end, ("OPEN",)) - text.starts(end, ("CLOSE",))
        end += 1
    if end > start:
        yield Token(kind, start, end, _as_typed(text, start, end, wide=kind != "PHRASE"))


def _as_typed(text: Text, start: int, end: int, *, wide: bool) -> str:
    """With `wide`, also the quotes and emoji between these words and their neighbours."""
    if not wide:
        return text.typed(start, end)
    left = text.words[start - 1].end if start else 0
    right = text.words[end].start if end < len(text) else len(text.source)
    return text.source[left:right].strip()


def _name(text: Text, start: int) -> Iterator[Token]:
    labelled = text.starts(start - 1, ("COLON",))
    if not labelled and _only_leads(text, start):
        yield from (token._replace(start=start) for token in _name(text, text.cues[start].end))
        return
    opens, quoted = text.words[start].start, None
    for left, right in text.quoted:
        if left <= opens < right and (not start or text.words[start - 1].end <= left):
            end = next((at for at in range(start, len(text)) if text.words[at].end > right), None)
            quoted = Token("NAME", start, end or len(text), text.source[left:right])
    end = _labelled_end(text, start) if labelled else _unlabelled_end(text, start)
    if quoted and (quoted.end >= end or not labelled):
        yield quoted
    elif end > start and not (text.starts(start, ("TRAIT",)) and text.words[start].text.islower()):
        name = _as_typed(text, start, end, wide=any(q in text.typed(start, end) for q in '"«»“”'))
        article = text.starts(start - 1, ("ARTICLE",)) and text.words[start - 1].text.istitle()
        if article and start > 1 and not text.starts(start - 2, ENDS):
            name = f"{text.words[start - 1].text} {name}"
        inner = text.cues[start:end]
        lower = [cue for cue in inner if text.words[cue.start].text.islower()]
        hedged = name[0].islower() and any(cue.is_a(*_HEDGES, "THAT") for cue in lower)
        traits = any(text.starts(cue.start, ("TRAIT",)) for cue in lower)
        # Plain words that run into a known name are a sentence about it.
        traits |= name[0].islower() and bool(inner[0].mood) and any(c.content for c in inner)
        unsure = hedged or traits or "." in name or any(cue.is_a("OR") for cue in lower)
        yield Token("NAME", start, end, name, weak=unsure)


def _only_leads(text: Text, at: int) -> bool:
    """Whether a known word in lower case comes before a capital, and so is no part of the name."""
    cue = text.cues[at]
    quoted = any(left <= text.words[at].start < right for left, right in text.quoted)
    small = cue.is_a("ARTICLE", "FILLER", "NOW", "OURS") and text.words[at].text.islower()
    return small and not quoted and _is_titled(text, cue.end)


def _is_titled(text: Text, at: int) -> bool:
    return at < len(text) and text.words[at].text.istitle()


def _labelled_end(text: Text, start: int) -> int:
    """After a label, a name runs to a mark, or to an "and" that starts something else."""
    end = start
    while end < min(len(text), start + _LONGEST_NAME):
        following = text.cues[min(end + 1, len(text) - 1)]
        word = text.words[following.start]
        abbreviated = text.words[end].key == "." and word.start == text.words[end].end
        if text.starts(end, PUNCTUATION) and not (abbreviated and word.key.isalpha()):
            break
        goes_on = following.kinds <= {"COURTESY"} or word.text.istitle()
        if text.starts(end, ("AND",)) and not goes_on:
            break
        end += 1
    return end


def _unlabelled_end(text: Text, start: int) -> int:
    """A name in running text is a run of capitalised words, or a few plain ones."""
    words, end = text.words, start
    around = text.source[max(words[start].start - 30, 0) : words[start].end + 30]
    capitalised = not words[start].text.islower() and not around.isupper()
    for at in range(start, min(len(text), start + _LONGEST_NAME)):
        cue = text.cues[at]
        if text.starts(at, (*PUNCTUATION, "PLUS", "MINUS", "ADDRESS")):
            break
        if capitalised and not words[at].text.islower():
            end = at + 1
        elif cue.is_a("IN_NAME") or (capitalised and cue.is_a("AND") and is_new(text, at + 1)):
            continue
        elif capitalised or at - start >= _LONGEST_LOWER_CASE or _ends_name(text, at, start):
            break
        else:
            end = at + 1
    return end


def is_new(text: Text, at: int) -> bool:
    return _is_titled(text, at) and not text.cues[at].kinds


def _ends_name(text: Text, at: int, start: int) -> bool:
    cue = text.cues[at]
    heads = any(kind in text.grammar.heads for kind in cue.kinds) and cue.mood is not None
    trait = at > start and (
        bool(cue.content and not cue.is_a("SELF")) or text.starts(at, ("TRAIT",))
    )
    return heads or trait or cue.mood is Mood.PAST or cue.is_a(*_ENDS_NAME, "LINK", "COURTESY")
