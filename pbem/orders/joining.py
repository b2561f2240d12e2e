"""Whether a line is the rest of the one before, broken by its writer or by his mail program."""

from pbem.orders.lines import LineReader
from pbem.orders.prose import opener_of
from pbem.orders.verdicts import Verdict
from pbem.orders.words import undecorated


def join(
    reader: LineReader, text: str, first: Verdict, following: str, *, wrapped: bool
) -> tuple[str, Verdict] | None:
    """The two lines as one, with its verdict, unless they stand apart."""
    second = reader.verdict(undecorated(following))
    silent = second.clean and not second.understood
    both_stand = first.clean and second.clean
    if (opener_of(second) and first.clean) or (not wrapped and (silent or both_stand)):
        return None
    if second.bearing.amends and first.clean and not wrapped:
        return None
    joined = undecorated(f"{text} {following}")
    verdict = reader.verdict(joined)
    if opener_of(second) and not verdict.clean:
        return None
    if wrapped:
        apart = both_stand and not verdict.clean and not first.is_answer
        return None if apart else (joined, verdict)
    if first.understood and reader.continues(following, second):
        return joined, verdict
    # Free text would take any line for its continuation.
    greedy = verdict.ends_in_free_text and (first.clean or bool(second.understood))
    mended = verdict.clean and verdict.understood and not greedy
    return (joined, verdict) if mended else None
