"""The public record of a match: all that it takes to check its dice, and nothing personal."""

from typing import Literal

from pydantic import JsonValue

from pbem import __version__
from pbem.games.dice import commitment, sign
from pbem.games.values import Value
from pbem.referee.match import Match
from pbem.referee.stored.journal import FORMAT, JournalEntry, Snapshot
from pbem.store import matches


class RecordedEntry(JournalEntry):
    # The state after it, where a stage ended. A replay goes on from here.
    state: JsonValue = None
    # Keyed by the secret, over all the rest of the entry.
    seal: str = ""


class MatchRecord(Value):
    pbem: Literal["record"] = "record"
    format: int
    version: str
    match: str
    game: str
    zone: str
    secret: str
    commitment: str
    rules: dict[str, JsonValue]
    entries: int
    journal: tuple[RecordedEntry, ...]


def seal_of(secret: str, entry: RecordedEntry) -> str:
    return sign(secret, "seal", entry.model_dump(mode="json", exclude={"seal"}))


def record_of(match: Match) -> MatchRecord:
    secret = match.row.secret
    states = {
        row.number: Snapshot.model_validate_json(row.snapshot).after
        for row in matches.snapshots(match.session, match.name, undone_too=True)
    }
    entries = (
        RecordedEntry.model_validate_json(row.entry).model_copy(
            update={"state": states.get(row.number)}
        )
        for row in matches.journal(match.session, match.name)
    )
    return MatchRecord(
        format=FORMAT,
        version=__version__,
        match=match.name,
        game=match.edition.name,
        zone=match.referee.zone,
        secret=secret,
        commitment=commitment(secret),
        rules=match.rules.model_dump(mode="json"),
        entries=match.referee.entries,
        journal=tuple(e.model_copy(update={"seal": seal_of(secret, e)}) for e in entries),
    )
