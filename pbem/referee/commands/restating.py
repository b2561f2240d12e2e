"""A yes that goes on to spell out what it agrees to gives that command once, as written."""

from dataclasses import replace

from pbem.games import values
from pbem.games.contract import Command, Order
from pbem.orders.commands import Confirm, No, Yes
from pbem.orders.problems import UnclearReport
from pbem.orders.prose import with_prose
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.variants import names_in


def word_of(reading: Reading) -> Command | None:
    """The yes or no that answers the question."""
    commands = (item.command for item in reading.understood)
    return next((each for each in commands if isinstance(each, Yes | Confirm | No)), None)


def without_echoes(asked: list[Command], reading: Reading) -> tuple[list[int], Reading]:
    """The places in `asked` that only the yes gives, and what the mail gives by itself."""
    understood, unread, left = list(reading.understood), [], dict(enumerate(asked))
    for line in reading.unread:
        if meant := next((each for each in asked if _completes(each, line)), None):
            item = Understood(command=meant, rows=line.rows, typed=line.typed)
            understood.append(with_prose(item, line.prose))
        else:
            unread.append(line)
    for item in understood:
        echoed = [place for place, each in left.items() if _restates(item.command, each)]
        if echoed and not item.adds:
            del left[min(echoed, key=lambda place: left[place] != item.command)]
    if len(left) == len(asked):
        return list(left), reading
    # The yes would have kept the writer's list, so what stands in for it does too.
    adding = tuple(replace(item, adds=True) for item in understood)
    return list(left), replace(reading, understood=adding, unread=tuple(unread))


def _restates(written: Command, asked: Command) -> bool:
    """An order with the same names is the same order, even if it corrects an amount."""
    if isinstance(asked, Order) and type(written) is type(asked):
        return names_in(written) <= names_in(asked) or names_in(written) >= names_in(asked)
    return written == asked


def _completes(asked: Command, line: Unread) -> bool:
    """Whether the question holds the details that a line left out: "sí, perdí"."""
    return isinstance(line.problem, UnclearReport) and any(
        type(guess) is type(asked)
        and values.replace(asked, **guess.model_dump(exclude_defaults=True, exclude={"kind"}))
        == asked
        for guess in line.guesses
    )
