"""What the network is told of each word."""

from collections import Counter
from collections.abc import Iterator

from pbem.orders.learned.sites import MOST_WORDS, Sites

# A feature that starts with the first is the grammar's verdict, and with the second a spelling.
# Training hides each kind at times, so that the network can do without it.
VERDICT, SPELLING = "?", "'"
_STEM = 5


def word_features(sites: Sites) -> list[list[str]]:
    """As far as there are sites, and a little further."""
    policy, wording = sites.policy, sites.wording
    text, setting = policy.text, f"{sites.role} {policy.situation.phase}"
    found = [
        [sites.role, setting, *wording.kinds[at], *_own(sites, at)]
        for at in range(min(len(text), text.start + 2 * MOST_WORDS))
    ]
    for at, feature in (*_repeats(sites), *_verdicts(sites)):
        if at < len(found) and feature not in found[at]:
            found[at].append(feature)
    return found


def _own(sites: Sites, at: int) -> Iterator[str]:
    text, word = sites.policy.text, sites.wording.words[at]
    cue, typed = text.cues[at], text.words[at].text
    if word.islower():
        edged = f"<{word}>"
        parts = [edged, edged[: _STEM + 1], *(edged[n : n + 3] for n in range(len(word)))]
        yield from (SPELLING + each for each in dict.fromkeys(parts))
        yield from ["accented"] * (not typed.isascii())
    else:
        yield f"is {word}"
    yield from ["capitals" if typed.isupper() else "capital"] * typed[0].isupper()
    yield from [f"mood {cue.mood.name}"] if cue.mood else []
    yield from ["pronoun"] * cue.pronoun
    yield from ["misspelt"] * any(each.meant for each in text.tokens[at])
    yield from ["asked"] * (at in text.asked)
    yield from ["earlier"] * (at < text.start)
    yield from ["opens"] * (sites.wording.pieces[sites.wording.piece_at[at]].start == at)
    if cue.content and isinstance(cue.content.value, int):
        yield f"size {min(cue.content.value.bit_length(), 11)}"
    yield from (f"{VERDICT}under {each}" for each in sorted(sites.policy.hedges[at]))


def _repeats(sites: Sites) -> Iterator[tuple[int, str]]:
    """Where a name or a number comes that is also elsewhere."""
    named = [cue.content for cue in sites.policy.text.cues if cue.content]
    left, seen = Counter(each.value for each in named), set()
    for token in named:
        left[token.value] -= 1
        yield from [(token.start, "named before")] * (token.value in seen)
        yield from [(token.start, "named again")] * bool(left[token.value])
        seen.add(token.value)


def _verdicts(sites: Sites) -> Iterator[tuple[int, str]]:
    """What the grammar made of each clause, and which fields its values went to."""
    for site in sites.all:
        if decision := site.decision:
            yield from ((at, VERDICT + site.verdict) for at in decision.words)
            yield decision.head, f"{VERDICT}names {site.tag}"
            for mention in sites.mentions_in(decision.words):
                paths = (path for path, value in site.fields.items() if value == mention.value)
                for path in paths:
                    yield mention.start, f"{VERDICT}fills"
                    yield mention.start, f"{VERDICT}fills {path}"
