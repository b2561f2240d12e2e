"""A whole match as one document, to move it to another home."""

from collections.abc import Mapping
from datetime import datetime
from json import loads
from typing import Literal

from pydantic import ConfigDict, JsonValue
from sqlmodel import Session, select

from pbem.games.contract import Seat
from pbem.games.values import Value, replace
from pbem.referee.clock.alarms import next_alarm
from pbem.referee.commit.record import MatchRecord, record_of
from pbem.referee.match import Match
from pbem.referee.opening import check_match_name
from pbem.referee.server_settings import ServerSettings
from pbem.referee.stored.journal import FORMAT, JournalEntry, Snapshot
from pbem.referee.stored.relayed_text import RelayedText
from pbem.referee.stored.reply_context import (
    DidYouWrite,
    Proposal,
    ReplyContext,
    WasItAnOrder,
    WasItAStory,
)
from pbem.referee.stored.state import RefereeState
from pbem.store import contents, matches
from pbem.store.tables import (
    Fate,
    FileRow,
    InboxBytesRow,
    InboxRow,
    JournalRow,
    KeyRow,
    MatchRow,
    RelayedTextRow,
    SnapshotRow,
)

_BASE64 = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


class ExportedFile(Value):
    model_config = _BASE64

    filename: str
    content_type: str
    data: bytes
    small: bytes | None = None


class ExportedText(Value):
    relayed: bool
    tale: RelayedText
    files: tuple[ExportedFile, ...]


class ExportedSnapshot(Value):
    number: int
    report: int | None
    undone: bool
    snapshot: Snapshot


class ExportedKey(Value):
    key: str
    seat: Seat
    ticket: ReplyContext


class HeldMail(Value):
    model_config = _BASE64

    arrived: datetime
    sender: str
    seat: Seat | None
    raw: bytes


class Export(MatchRecord):
    """The record, and all that is private."""

    pbem: Literal["export"] = "export"  # type: ignore[assignment]
    state: JsonValue
    table: RefereeState
    snapshots: tuple[ExportedSnapshot, ...]
    keys: tuple[ExportedKey, ...]
    tales: dict[int, ExportedText]
    held: dict[int, HeldMail]


def export_match(match: Match) -> Export:
    session, name = match.session, match.name
    keys = session.exec(select(KeyRow).where(KeyRow.match == name).order_by(KeyRow.key))
    texts = session.exec(select(RelayedTextRow).where(RelayedTextRow.match == name)).all()
    held = session.exec(select(InboxRow).where(InboxRow.fate == Fate.HELD, InboxRow.match == name))
    return Export.model_validate(
        {
            **dict(record_of(match)),
            "pbem": "export",
            "state": match.state.model_dump(mode="json"),
            "table": match.referee,
            "snapshots": [
                {**_columns(row, "number", "report", "undone"), "snapshot": loads(row.snapshot)}
                for row in matches.snapshots(session, name, undone_too=True)
            ],
            "keys": [{**_columns(row, "key", "seat"), "ticket": loads(row.ticket)} for row in keys],
            "tales": {row.id: _exported_text(session, row) for row in texts},
            "held": {row.id: _columns(row, *HeldMail.model_fields) for row in held},
        }
    )


def _columns(row: object, *names: str) -> dict[str, object]:
    return {name: getattr(row, name) for name in names}


def _exported_text(session: Session, row: RelayedTextRow) -> dict[str, object]:
    files = [
        ExportedFile(
            filename=file.filename,
            content_type=file.content_type,
            data=contents.read(session, file.digest),
            small=contents.read(session, file.small) if file.small else None,
        )
        for file in matches.files_of(session, row)
    ]
    return {"relayed": row.relayed, "tale": loads(row.tale), "files": files}


def import_match(session: Session, server: ServerSettings, export: Export, now: datetime) -> None:
    """Store an exported match. No mail is sent, since the players' keys go on working."""
    name, game = export.match, server.edition(export.game).game
    check_match_name(session, name)
    row = MatchRow(
        name=name,
        game=export.game,
        format=FORMAT,
        secret=export.secret,
        rules=game.rules.model_validate(export.rules).model_dump_json(),
        state=game.state.model_validate(export.state).model_dump_json(),
        table="",
    )
    session.add(row)
    session.flush()
    # Texts and mails are numbered across the whole home, so they get new numbers here.
    texts = {old: _import_text(session, name, text) for old, text in sorted(export.tales.items())}
    mails = {old: _import_held(session, name, mail) for old, mail in export.held.items()}
    referee = export.table.model_copy(deep=True)
    referee.renumber(texts, mails)
    for key in export.keys:
        context = _renumbered(key.ticket, texts, mails).model_dump_json()
        session.add(KeyRow(key=key.key, match=name, seat=key.seat, ticket=context))
    for entry in export.journal:
        stored = entry.model_dump_json(include=set(JournalEntry.model_fields))
        session.add(JournalRow(match=name, number=entry.number, entry=stored))
    for each in export.snapshots:
        columns = {**dict(each), "snapshot": each.snapshot.model_dump_json()}
        session.add(SnapshotRow(match=name, **columns))
    row.table = referee.model_dump_json()
    match = Match(session, server, row, now)
    alarm = next_alarm(match)
    row.over, row.wake_at = match.stage.over, alarm[0] if alarm else None
    matches.set_addresses(session, name, referee.addresses())


def _import_held(session: Session, name: str, mail: HeldMail) -> int:
    columns, stored = mail.model_dump(exclude={"raw"}), InboxBytesRow(raw=mail.raw)
    return _numbered(session, InboxRow(match=name, fate=Fate.HELD, stored=stored, **columns))


def _numbered(session: Session, row: RelayedTextRow | InboxRow) -> int:
    session.add(row)
    session.flush()
    assert row.id is not None
    return row.id


def _import_text(session: Session, match: str, text: ExportedText) -> int:
    row = RelayedTextRow(match=match, relayed=text.relayed, tale=text.tale.model_dump_json())
    number = _numbered(session, row)
    for file in text.files:
        session.add(
            FileRow(
                tale=number,
                filename=file.filename,
                content_type=file.content_type,
                digest=contents.put(session, file.data),
                small=contents.put(session, file.small) if file.small else None,
            )
        )
    return number


def _renumbered(
    context: ReplyContext, texts: Mapping[int, int], mails: Mapping[int, int]
) -> ReplyContext:
    match context.question:
        case Proposal(items=items, held=held) as proposal:
            items = tuple(
                replace(item, text=texts.get(item.text or 0), inside=texts.get(item.inside or 0))
                for item in items
            )
            held = tuple(texts[number] for number in held)
            return replace(context, question=replace(proposal, items=items, held=held))
        case WasItAnOrder(tale=old) | WasItAStory(tale=old):
            return replace(context, question=replace(context.question, tale=texts[old]))
        case DidYouWrite(mail=old, ticket=answered) if old in mails:
            answered = answered and _renumbered(answered, texts, mails)
            return replace(
                context, question=replace(context.question, mail=mails[old], ticket=answered)
            )
        case DidYouWrite():
            return replace(context, question=None)
    return context
