"""Finds the words of a text that give a value: names, numbers, dates and lengths of time."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from pbem.games.contract import MASTER
from pbem.orders.builders import dates
from pbem.orders.reader.frames import Frame, Unclear
from pbem.orders.reader.free_text import free_tokens
from pbem.orders.reader.policy import Policy
from pbem.orders.reader.tokens import Token

# The order whose slots take every form of date, hour and length of time.
_DATED = "extend"
# The kinds of a new name, and of the writer's only thing, which needs no naming.
NAME, OWN_THING = "NAME", "OWN_THING"
# The kind of an amount with a minus sign, which only the master gives.
TAKEN_AWAY = "TAKEN_AWAY"
# Before any other word, "a" is only an article.
_COUNTED = "THING", "CHAPTERS", "MONEY", "POINTS", "DEFENCES"
_OWN_NAME = "PLAYER", "SELF"
_DATE_SLOTS = frozenset({"date", "day", "weekday", "days_ahead", "span"})


class ValueMention(NamedTuple):
    kind: str
    # As JSON has it.
    value: Any
    start: int
    end: int


def mentions_in(policy: Policy) -> list[ValueMention]:
    text = policy.text
    found: list[ValueMention] = []
    for at in range(text.start, len(text)):
        # The numbers of a set phrase, as in "one by one", count nothing.
        idle = any(
            c.is_a("FILLER") and c.end > max(at, c.start + 1)
            for c in text.cues[max(at - 2, 0) : at + 1]
        )
        for token in (each for each in text.tokens[at] if not (idle and each.kind == "NUMBER")):
            found += _of_token(policy, token)
        if not text.words[at].text.islower() or not (text.tokens[at] or text.cues[at].mood):
            found += (ValueMention(NAME, t.value, at, t.end) for t in free_tokens(text, "NAME", at))
    return sorted(dict.fromkeys([*found, *_times(policy)]), key=lambda each: each.start)


def only_thing(policy: Policy, owner: object) -> set[object]:
    """What a player owns, if that is one thing."""
    things = {name.value for name in policy.text.names.all if name.owner == owner}
    return things if len(things) == 1 else set()


def _of_token(policy: Policy, token: Token) -> Iterator[ValueMention]:
    span = token.start, token.end
    if token.kind == "ONE" and not policy.text.starts(token.end, _COUNTED):
        return
    if token.kind == "ONE":
        yield ValueMention(token.kind, 1, *span)
    elif token.value is not None and not _has_a_narrower_kind(policy, token):
        kind = "PHRASE" if token.kind in policy.text.grammar.lasting_names else token.kind
        yield ValueMention(kind, token.value, *span)
    if token.kind in ("NUMBER", "ONE") and policy.situation.writer == MASTER:
        yield ValueMention(TAKEN_AWAY, -token.value if isinstance(token.value, int) else -1, *span)
    if token.kind in ("PLAYER", "HOME"):
        owner = token.value if token.kind == "PLAYER" else policy.situation.writer
        yield from (
            ValueMention(f"OF_{token.kind}", each, *span) for each in only_thing(policy, owner)
        )


def _has_a_narrower_kind(policy: Policy, token: Token) -> bool:
    """As PLANET has OWN_PLANET. So a field for a rival never takes the writer's own name."""
    kinds = (each.kind for each in policy.text.tokens[token.start] if each.value == token.value)
    return any(each.endswith(f"_{token.kind}") or (token.kind, each) == _OWN_NAME for each in kinds)


def _times(policy: Policy) -> Iterator[ValueMention]:
    text, splitter, done = policy.text, policy.splitter, 0
    order = text.grammar.orders[_DATED]
    for at in range(text.start, len(text)):
        ends = [fill.end for fill in splitter.fills(order, at) if fill.slot in _DATE_SLOTS]
        if not ends or at < done:
            continue
        done = max(ends)
        frame = Frame(splitter.fragment(order, at), text, policy.situation, ())
        values: list[tuple[str, object]] = []
        with suppress(Unclear):
            values += [("SPAN", dates.span_of(frame))] if frame.has("span") else []
            if dates.has_day(frame):
                values.append(("DATE", dates.day_of(frame)))
                moments = dates.moments_of(frame)
                values += [] if moments[1:] else [("MOMENT", moments[0])]
        yield from (ValueMention(kind, to_jsonable_python(each), at, done) for kind, each in values)
