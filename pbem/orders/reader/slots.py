"""Runs each slot's parser over the words, passing over the small ones between its terminals."""

from collections.abc import Iterator

from pbem.orders.reader.clauses import STRENGTH, Fill
from pbem.orders.reader.free_text import FREE, free_tokens
from pbem.orders.reader.grammar import OrderDeclaration, ParserState
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import Token

_SKIPPED = frozenset({"FILLER", "ARTICLE", "PRONOUN", "OWN", "ADD", "AGAIN"})
_SKIPPED |= {"COLON", "OPEN", "CLOSE", "DASH"}
# Unknown words, or twice as many small ones.
_MOST_SKIPPED = 2


def fills_at(text: Text, order: OrderDeclaration, at: int) -> list[Fill]:
    """Every way to fill a slot of an order, or to name it, from a word on."""
    kinds = text.kinds[at] | FREE
    if kinds.isdisjoint(order.first_terminals):
        return []
    fills = [
        Fill(slot, tokens, _role(text, order, tokens))
        for slot, parser in order.parsers
        if not kinds.isdisjoint(parser.wanted)
        for tokens in _parses(text, order, parser, at, (), 0)
    ]
    # Of two fills that end together the first is taken, so the fuller one goes first.
    fills.sort(key=_rank)
    named = (token for token in text.tokens[at] if token.kind in order.heads)
    heads = [Fill(order.heads[token.kind], (token,), order.heads[token.kind]) for token in named]
    # An everyday verb in the past is only that verb.
    heads = [
        h for h in heads if order.past or h.role != "weak" or h.tokens[0].mood is not Mood.PAST
    ]
    heads = [head for head in heads if head.role != "weak" or not head.tokens[0].meant]
    if any(head.role == "nouns" for head in heads) and not text.starts(at - 1, ("THAT",)):
        # A noun may be spelt like a form of its verb, which then seldom gives an order.
        adjective = at > 1 and not (text.cues[at - 1].kinds or text.cues[at - 1].mood)
        verbs = Mood.FIRST if text.starts(at - 1 - adjective, ("DETERMINER",)) else Mood.SECOND
        heads = [head for head in heads if (head.tokens[0].mood or 0) < verbs]
    return [*sorted(heads, key=lambda f: (-STRENGTH[f.role], f.tokens[0].mood or 0)), *fills]


def _role(text: Text, order: OrderDeclaration, tokens: tuple[Token, ...]) -> str:
    """Whether a slot's words name the order too, as in "two defences"."""
    roles = {"nouns" for token in tokens if token.kind in order.named_by}
    for token in (each for each in tokens if each.kind not in FREE):
        inner = (t for at in range(token.start, token.end) for t in text.tokens[at])
        roles |= {
            order.heads[t.kind] for t in inner if t.kind in order.heads and t.end <= token.end
        }
    return "nouns" if "nouns" in roles else "weak" if "weak" in roles else ""


def _parses(
    text: Text,
    order: OrderDeclaration,
    parser: ParserState,
    at: int,
    so_far: tuple[Token, ...],
    skipped: int,
) -> Iterator[tuple[Token, ...]]:
    """Every way in which the words from `at` on complete a slot."""
    if at == len(text):
        return
    tokens = [token for token in text.tokens[at] if token.kind in parser.wanted]
    tokens += (token for kind in FREE & parser.wanted for token in free_tokens(text, kind, at))
    for token in tokens:
        after = parser.after(token.kind)
        if after.complete:
            yield (*so_far, token)
        yield from _parses(text, order, after, token.end, (*so_far, token), 0)
    cue = text.cues[at]
    unknown = not (cue.kinds or cue.mood) and text.words[at].key.isalpha()
    unknown &= not (text.words[at].text.istitle() or text.starts(at, ("TRAIT",)))
    named = any(token.kind in FREE for token in tokens)
    if so_far and not named and skipped < 2 * _MOST_SKIPPED and parser.wanted != {"$END"}:
        # A description has verbs between its figures and what they are for.
        if cue.kinds & _SKIPPED or (order.gathers and cue.is_a("LIGHT", "ASSIGNING")):
            yield from _parses(text, order, parser, cue.end, so_far, skipped + 1)
        elif unknown and so_far[-1].kind not in FREE:
            yield from _parses(text, order, parser, cue.end, so_far, skipped + 2)


def _rank(fill: Fill) -> tuple[int, ...]:
    free = sum(token.end - token.start for token in fill.tokens if token.kind in FREE)
    return any(token.meant for token in fill.tokens), free, -len(fill.values)
