"""Keeps a command from counting twice when a mail both says yes to it and spells it out."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from pbem.games import values
from pbem.games.contract import Command, Order, Override
from pbem.orders.commands import YesOrNo
from pbem.orders.master import Extend
from pbem.orders.problems import Ambiguous, UnclearReport
from pbem.orders.prose import with_prose
from pbem.orders.reading import Reading, Understood, Unread


def word_of(reading: Reading) -> Command | None:
    """The yes or no that answers the question."""
    commands = (item.command for item in reading.understood)
    return next((each for each in commands if isinstance(each, YesOrNo)), None)


def without_echoes(asked: list[Command], reading: Reading) -> tuple[list[int], Reading]:
    """The places in `asked` that only the yes gives, and what the mail gives by itself."""
    understood, unread, left = list(reading.understood), [], dict(enumerate(asked))
    for line in reading.unread:
        if meant := next((each for each in asked if _completes(each, line)), None):
            item = Understood(command=meant, rows=line.rows, typed=line.typed)
            understood.append(with_prose(item, line.prose))
        else:
            unread.append(line)
    for item in tuple(understood):
        echoed = [place for place, each in left.items() if _restates(item.command, each)]
        if not echoed or item.adds:
            continue
        meant = left.pop(min(echoed, key=lambda place: left[place] != item.command))
        if _abridges(item.command, meant):
            understood.remove(item)
            both = (meant, item.command)
            unread.append(
                Unread(rows=item.rows, typed=item.typed, problem=Ambiguous(), guesses=both)
            )
    if len(left) == len(asked):
        return list(left), reading
    # The yes would have kept the writer's list, so what stands in for it does too.
    adding = tuple(replace(item, adds=True) for item in understood)
    return list(left), replace(reading, understood=adding, unread=tuple(unread))


def _restates(written: Command, asked: Command) -> bool:
    """It may correct an amount, and add or omit details, but not put one in another's place."""
    if type(written) is not type(asked) or not isinstance(asked, Order | Override | Extend):
        return written == asked
    if isinstance(asked, Order) and asked.takes_prose:
        # There is only one result to report, however it is told.
        return True
    ours, theirs = _details(written), _details(asked)
    return ours <= theirs or ours >= theirs


def _abridges(written: Command, asked: Command) -> bool:
    """What it omits may be withdrawn or taken for said. A result is the same without its score."""
    reports = isinstance(asked, Order) and asked.takes_prose
    return not reports and _details(written) < _details(asked)


def _details(command: Command) -> set[tuple[object, ...]]:
    """Each thing that a command says, with its field. Of an amount, only its sign."""
    return set(_leaves(command.model_dump(exclude_defaults=True), ()))


def _leaves(value: object, path: tuple[str, ...]) -> Iterator[tuple[object, ...]]:
    if isinstance(value, dict):
        for field, each in value.items():
            yield from _leaves(each, (*path, field))
    elif isinstance(value, tuple):
        for each in value:
            yield from _leaves(each, path)
    elif isinstance(value, int) and path[-1] != "number":
        yield (*path, value < 0)
    else:
        yield path if isinstance(value, timedelta) else (*path, value)


def _completes(asked: Command, line: Unread) -> bool:
    """Whether the question holds the details that a line left out: "sí, perdí"."""
    return isinstance(line.problem, UnclearReport) and any(
        type(guess) is type(asked)
        and values.replace(asked, **guess.model_dump(exclude_defaults=True, exclude={"kind"}))
        == asked
        for guess in line.guesses
    )
