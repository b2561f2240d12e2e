"""Tells when reported speech, which has no mark at its end, must be shown before it is sent."""

from collections.abc import Callable

from pbem.games.contract import MASTER
from pbem.orders.reader.headings import LeadInWords
from pbem.orders.reader.items import gives_an_order
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.policy import Policy
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import ENDS

_ASIDE = "COMMA", "BUT", *ENDS


def is_unsure_errand(
    words_of: Callable[[str], LeadInWords], read: Callable[[str], Policy], heading: str, told: str
) -> bool:
    """Whether he only thinks of saying it, or the rest of the line may be for the referee."""
    if _is_only_named(words_of(heading), read(heading).text):
        return True
    policy = read(told)
    text = policy.text
    breaks = (at for at in range(len(text)) if text.starts(at, (*_ASIDE, "EXCEPT")))
    rest = range(next(breaks, len(text)), len(text))
    cues = text.cues[rest.start :]
    leaves_out = any(cue.is_a("PLAYER") for cue in cues) and any(
        cue.is_a("EXCEPT", "NO") for cue in cues
    )
    orders = any(gives_an_order(each) and each.head in rest for each in policy.decisions)
    # In the master's, an amount of the game's things may be what he grants.
    amounts = any(cue.is_a("NUMBER") for cue in cues) and any(cue.is_a("THING") for cue in cues)
    orders |= amounts and policy.situation.writer == MASTER
    return leaves_out or orders or bool(words_of(told).find(rest, "DISOWNING", "KEPT_FROM"))


def _is_only_named(words: LeadInWords, heading: Text) -> bool:
    """An infinitive asks for nothing, unless another verb governs it: "could you tell them"."""
    verbs = words.find(None, "TELL", "ASK")
    if not verbs or verbs[-1].mood is not Mood.INFINITIVE or words.has("POLITE"):
        return False
    return not any(cue.is_a("LIGHT", "CAN") for cue in heading.cues[: verbs[-1].start])
