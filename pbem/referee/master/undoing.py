"""Takes back the master's last override, and nothing that players have done since.

Restoring a whole snapshot would lose their orders, so only the places that the override changed
are put back, and only while they still hold what it wrote.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from pbem.games.contract import EVERYONE, MASTER, Audience, Command, Event, Refusal
from pbem.games.moves import Restore, Settle
from pbem.games.values import replace
from pbem.orders import master as typed
from pbem.referee.documents.table import Change, Table, Undoable
from pbem.referee.facts.mails import Goodbye
from pbem.referee.facts.notices import Undone, UndoneLine
from pbem.referee.facts.refusals import NothingToUndo, TooLateToUndo
from pbem.referee.master.bench import Bench
from pbem.referee.master.settings import with_settings
from pbem.referee.match import Match
from pbem.referee.outgoing import Outgoing

Document = dict[str, Any]

_REMEMBERED = 10
_OF_THE_TABLE: Any = {
    "deputy": True,
    "review_on": True,
    "pause": True,
    "review": {"until", "fixed", "reasons"},
    "chairs": {"__all__": {"addresses", "gone", "uninvited"}},
}
# Players change these too. An undo puts them back only if they have not, and never fails on them.
_OF_A_PLAYER = {"ready", "late", "held", "ordered_at"}


def overridable(match: Match) -> Document:
    """All that an override can change."""
    chairs = match.table.chairs.items()
    return {
        "players": {
            seat: chair.model_dump(mode="json", include=_OF_A_PLAYER) for seat, chair in chairs
        },
        "state": match.state.model_dump(mode="json"),
        "settings": match.rules.settings.model_dump(mode="json"),
        "table": match.table.model_dump(mode="json", include=_OF_THE_TABLE),
    }


def remember(
    bench: Bench, command: Command, line: str, before: Document, caused: Sequence[Event]
) -> None:
    match = bench.match
    changes = tuple(_differences(before, overridable(match), ()))
    # What was seen cannot be unseen, so the override before it is still the last one.
    if isinstance(command, typed.RevealOrders) or not (changes or caused):
        return
    affected = told_in_full(command, caused)
    repeated = line in (each.line for each in match.table.undoable[-1:])
    # A second copy is no override, unless finding that it did nothing would tell him a secret.
    if repeated and not changes and not (bench.blind and affected):
        return
    place = match.stage.place
    undoable = Undoable(line=line, place=place, affected=affected, changes=changes, by=bench.seat)
    match.table.undoable = [*match.table.undoable, undoable][-_REMEMBERED:]


def remember_what_follows(match: Match) -> None:
    """What the game does at once because of an override is part of it: the next pick, say."""
    if match.table.review or match.stage.over or not match.table.undoable:
        return
    before, last = overridable(match), match.table.undoable[-1]
    match.play(Settle())
    if match.stage.place == last.place:
        changes = (*last.changes, *_differences(before, overridable(match), ()))
        match.table.undoable[-1] = replace(last, changes=changes)


def told_in_full(command: Command, caused: Sequence[Event]) -> Audience:
    """The players who may read a command's line."""
    if isinstance(command, typed.OnBehalf):
        return (command.seat,)
    told = {seat for event in caused for seat in event.to or ()}
    return tuple(sorted(told - {MASTER})) if told or not caused else EVERYONE


def undo(bench: Bench, command: typed.Undo) -> Refusal | None:
    match = bench.match
    if not match.table.undoable:
        return NothingToUndo(instead=(typed.UndoTurn(),))
    last, document = match.table.undoable.pop(), overridable(match)
    if last.place != match.stage.place:
        return TooLateToUndo(instead=(typed.UndoTurn(),))
    for change in reversed(last.changes):
        if not _revert(document, change) and change.path[0] != "players":
            return TooLateToUndo()
    if document["settings"] != match.rules.settings.model_dump(mode="json"):
        match.set_rules(with_settings(match.rules, document["settings"]))
    seated = match.table.players
    _restore_table(match, document["table"], document["players"])
    outcome = match.play(Restore(state=document["state"]))
    overdue = match.deadline and match.deadline <= match.now
    if isinstance(outcome, Refusal) or overdue or not _seats_are_sound(match.table):
        return TooLateToUndo()
    # Players never heard of a change that touched only the review.
    match.tell(Undone(to=(MASTER,) if last.affected == () else EVERYONE))
    match.tell(UndoneLine(to=last.affected, line=last.line))
    if bench.blind and last.affected is not EVERYONE and last.by == bench.seat:
        # It is no secret from the one who wrote it.
        bench.remarks.append(UndoneLine(to=(), line=last.line))
    for seat in seated:
        if match.chair(seat).gone:
            match.send(Outgoing(seat, Goodbye(expelled=True), with_calendar=True))
    return None


def _seats_are_sound(table: Table) -> bool:
    """A former deputy may have withdrawn since, or a rival may have taken a freed address."""
    addresses = [address for seat in table.players for address in table.chairs[seat].addresses]
    return table.deputy in (None, *table.players) and len(addresses) == len(set(addresses))


def _restore_table(match: Match, restored: Document, players: Document) -> None:
    table = match.table.model_dump(mode="json")
    for seat, chair in table["chairs"].items():
        # A seat whose invitation is undone keeps its chair, since its keys point to it.
        was = restored["chairs"].get(seat, {"gone": True, "uninvited": True})
        chair["generation"] += was.get("addresses", chair["addresses"]) != chair["addresses"]
        chair |= was | players.get(seat, {})
    if table["review"] and restored["review"]:
        table["review"] |= restored["review"]
    table |= {key: restored[key] for key in ("deputy", "review_on", "pause")}
    match.table = Table.model_validate(table)


def _differences(before: Document, after: Document, path: tuple[str, ...]) -> Iterator[Change]:
    for key in before | after:
        old, new = _at(before, key), _at(after, key)
        if old == new:
            continue
        if old and new and isinstance(old[0], dict) and isinstance(new[0], dict):
            yield from _differences(old[0], new[0], (*path, key))
        else:
            yield Change(path=(*path, key), before=old, after=new)


def _at(document: Document, key: str) -> tuple[Any, ...]:
    return (document[key],) if key in document else ()


def _revert(document: Document, change: Change) -> bool:
    parent: Any = document
    for key in change.path[:-1]:
        parent = parent.get(key) if isinstance(parent, dict) else None
    if not isinstance(parent, dict) or _at(parent, change.path[-1]) != change.after:
        return False
    if change.before:
        parent[change.path[-1]] = change.before[0]
    else:
        del parent[change.path[-1]]
    return True
