"""Keeps a command from counting twice when a mail both says yes to it and spells it out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from pbem.games import values
from pbem.games.contract import Command, Order, Override
from pbem.orders.master import Extend
from pbem.orders.problems import Ambiguous, Incomplete, UnclearReport
from pbem.orders.reading import Reading, Understood, Unread
from pbem.referee.command_kinds import AcceptedItem, waiting_text


def without_echoes(asked: Sequence[Understood], typed: Reading) -> Reading:
    """What a mail gives with its yes: the commands that only the yes gives, then the typed ones."""
    written, unread = list(typed.understood), []
    for line in typed.unread:
        if meant := next((i.command for i in asked if completes(i.command, line)), None):
            command = meant.with_prose() if line.prose and isinstance(meant, Order) else meant
            written.append(
                Understood(command=command, rows=line.rows, typed=line.typed, prose=line.prose)
            )
        else:
            unread.append(line)
    left, kept = list(asked), []
    for item in written:
        echoed = [each for each in left if _restates(item.command, each.command)]
        if not echoed or item.adds:
            kept.append(item)
            continue
        first = min(echoed, key=lambda each: each.command != item.command)
        left.remove(first)
        if _abridges(item.command, first.command):
            both = (first.command, item.command)
            unread.append(
                Unread(rows=item.rows, typed=item.typed, problem=Ambiguous(), choices=both)
            )
        else:
            kept.append(_with_text_of(first, item))
    if len(left) < len(asked) and asked[0].adds:
        # The yes would have kept the writer's list, so what stands in for it does too.
        kept = [replace(item, adds=True) for item in kept]
    return replace(typed, understood=(*left, *kept), unread=tuple(unread))


def with_objection(objection: Understood, typed: Reading) -> Reading:
    """What a mail gives with its no to a rival's report. A report of his own says it already."""
    unread = tuple(line for line in typed.unread if objection.command not in line.proposed)
    commands = (item.command for item in typed.understood)
    if any(isinstance(each, Order) and each.takes_prose for each in commands):
        return replace(typed, unread=unread)
    return without_echoes([objection], replace(typed, unread=unread))


def spelt_out(
    asked: Mapping[int, Understood], written: Sequence[Understood]
) -> tuple[list[Understood], set[int]]:
    """The written commands with the texts that waited for them, and the numbers of those asked."""
    left, kept = dict(asked), []
    for item in written:
        number = next((n for n in left if _restates(item.command, left[n].command)), None)
        kept.append(item if number is None else _with_text_of(left.pop(number), item))
    return kept, asked.keys() - left.keys()


def _with_text_of(asked: Understood, written: Understood) -> Understood:
    """A command that is written again keeps the text that waited, unless it brings another."""
    if written.prose or waiting_text(written) or not (text := waiting_text(asked)):
        return written
    if isinstance(written.command, Order):
        written = replace(written, command=written.command.with_prose())
    return AcceptedItem(**vars(written), text=text)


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


def completes(asked: Command, line: Unread) -> bool:
    """Whether the question holds the details that a line left out: "sí, perdí"."""
    # There is only one result to report, so a doubtful mention of it is no second order.
    retold = isinstance(asked, Order) and asked.takes_prose and len(line.proposed) == 1
    return (retold or isinstance(line.problem, UnclearReport | Incomplete)) and any(
        type(guess) is type(asked)
        and values.replace(asked, **guess.model_dump(exclude_defaults=True, exclude={"kind"}))
        == asked
        for guess in line.proposed + line.choices
    )
