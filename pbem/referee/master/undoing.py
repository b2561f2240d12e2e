"""Takes back the master's last command, and nothing that players have done since.

Restoring a whole snapshot would lose their orders, so only the places that the command changed
are put back, and only while they still hold what it wrote.
"""

from collections.abc import Iterator
from typing import Any

from pbem.games.contract import EVERYONE, MASTER, Audience, Refusal, Seat
from pbem.games.moves import Restore, Settle
from pbem.games.values import replace
from pbem.orders import master as typed
from pbem.referee import restored, secrecy
from pbem.referee.facts.mails import Goodbye
from pbem.referee.facts.notices import Undone, UndoneLine
from pbem.referee.facts.refusals import NothingToUndo, TooLateToUndo
from pbem.referee.master.declaration import Declaration, Done, Effect, MasterContext, UndoneBy
from pbem.referee.master.settings import with_settings
from pbem.referee.match import Match
from pbem.referee.news import waiting
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.stored.state import Change, RefereeState, Undoable

Document = dict[str, Any]


def undoable_parts(match: Match) -> Document:
    """All that a master's command can change, as JSON."""
    return {
        "state": match.state.model_dump(mode="json"),
        "settings": match.rules.settings.model_dump(mode="json"),
        **match.referee.undoable_fields(),
    }


def remember(
    context: MasterContext, line: str, before: Document, affected: Audience, events: range
) -> None:
    """Record what a command changed since `before`, so that it can be undone."""
    match = context.match
    changes = tuple(_differences(before, undoable_parts(match), ()))
    if not (changes or events):
        return
    repeated = line in (each.line for each in match.referee.undoable[-1:])
    # A second copy is left out, unless finding that it did nothing would tell him a secret.
    if repeated and not changes and not (context.blind and affected):
        return
    undoable = Undoable(
        line=line,
        place=match.stage.place,
        affected=affected,
        changes=changes,
        by=context.seat,
        events=(events.start, match.event_count),
    )
    match.referee.push_undoable(undoable)


def remember_what_follows(match: Match) -> None:
    """Add to the last command's undo what the game did at once after it, such as a next pick."""
    waits = match.referee.review or restored.awaited(match)
    if waits or match.stage.over or not match.referee.undoable:
        return
    before, last = undoable_parts(match), match.referee.undoable[-1]
    match.play(Settle())
    if match.stage.place == last.place:
        changes = (*last.changes, *_differences(before, undoable_parts(match), ()))
        events = last.events[0], match.event_count
        match.referee.pop_undoable()
        match.referee.push_undoable(replace(last, changes=changes, events=events))


@Declaration(typed.Undo, undone_by=UndoneBy.NOTHING)
def undo(context: MasterContext, command: typed.Undo) -> Effect:
    match = context.match
    if not match.referee.undoable:
        return NothingToUndo(instead=(typed.UndoTurn(),))
    last, document = match.referee.pop_undoable(), undoable_parts(match)
    if last.place != match.stage.place:
        return TooLateToUndo(instead=(typed.UndoTurn(),))
    for change in reversed(last.changes):
        # Players change their own fields too, so those go back only if they have not.
        if not _revert(document, change) and change.path[0] != "players":
            return TooLateToUndo()
    if document["settings"] != match.rules.settings.model_dump(mode="json"):
        match.set_rules(with_settings(match.rules, document["settings"]))
    seated = match.referee.players
    for seat in _changing_hands(match.referee, document):
        secrecy.hand_back(match, seat, context.seat)
    match.referee.restore_fields(document)
    outcome = match.play(Restore(state=document["state"]))
    overdue = match.deadline and match.deadline <= match.now
    if isinstance(outcome, Refusal) or overdue or not _seats_are_sound(match.referee):
        return TooLateToUndo()
    unaware = waiting.withdraw_command(match, range(*last.events))
    aware = (MASTER, *(seat for seat in match.referee.players if seat not in unaware))
    told = aware if unaware else EVERYONE
    # Players never heard of a change that touched only the review.
    match.tell(Undone(to=(MASTER,) if last.affected == () else told))
    affected = last.affected
    in_full = told if affected is EVERYONE else tuple(s for s in affected if s not in unaware)
    match.tell(UndoneLine(to=in_full, line=last.line))
    for seat in seated:
        if match.seat(seat).gone:
            match.send(OutgoingMail(seat, Goodbye(expelled=True)))
    if context.blind and last.affected is not EVERYONE and last.by == context.seat:
        # It is no secret from the one who wrote it.
        return Done((UndoneLine(to=(), line=last.line),))
    return Done()


def _changing_hands(referee: RefereeState, document: Document) -> list[Seat]:
    """The seats that have other addresses in an earlier value of `undoable_parts`."""
    earlier = document["table"]["chairs"]
    return [
        seat
        for seat in referee.players
        if seat in earlier and tuple(earlier[seat]["addresses"]) != referee.seat(seat).addresses
    ]


def _seats_are_sound(referee: RefereeState) -> bool:
    """Whether the deputy still plays, and no two players share an address."""
    addresses = [address for seat in referee.players for address in referee.seat(seat).addresses]
    return referee.deputy in (None, *referee.players) and len(addresses) == len(set(addresses))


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
