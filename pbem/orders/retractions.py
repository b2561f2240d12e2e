"""Which of a mail's earlier commands a later line takes back."""

from collections.abc import Sequence

from pbem.games.contract import Command, Query
from pbem.orders.bearing import Bearing
from pbem.orders.commands import Cancel, CancelAll, No
from pbem.orders.lines import LineReader
from pbem.orders.prose import inner, is_opener
from pbem.orders.reading import Understood
from pbem.orders.verdicts import Verdict

# Going over so many earlier commands takes as long as a step of parsing.
_ORDERS_PER_STEP = 6
_NO_BEARING = Bearing()


def taken_back(
    reader: LineReader,
    verdict: Verdict,
    earlier: Sequence[Understood],
    latest: int,
    *,
    closes: bool,
) -> list[int]:
    """Their places in `earlier`, whose `latest` final commands came from the line just above.

    A line `closes` the mail if it presents some text and has none under it, so it means all above.
    """
    bearing, count = verdict.bearing, len(earlier)
    unlisted = any(cancels_unlisted(reader, each) for each in verdict.understood)
    if not (unlisted or bearing != _NO_BEARING or verdict.is_bare_no):
        return []
    reader.spend(count // _ORDERS_PER_STEP)
    open_to_doubt = {
        index: inner(each.command)
        for index, each in enumerate(earlier)
        if not (isinstance(each.command, Query) or each.prose or is_opener(each.command))
    }
    if bearing.disowns or closes or unlisted:
        return [i for i, each in open_to_doubt.items() if not _undoes(each)]
    reader.spend(len(bearing.denies) * count // 4)
    named = [i for i, each in open_to_doubt.items() if any(s.fits(each) for s in bearing.denies)]
    if named or not (bearing.retracts or verdict.is_bare_no):
        return named
    return [index for index in open_to_doubt if index >= count - latest]


def cancels_unlisted(reader: LineReader, understood: Understood) -> bool:
    """Whether it cancels all, or a number that no receipt had, and so may mean this mail."""
    command = understood.command
    unlisted = isinstance(command, Cancel) and command.number > reader.pending
    return unlisted or isinstance(command, CancelAll)


def _undoes(command: Command) -> bool:
    return isinstance(command, Cancel | CancelAll | No)
