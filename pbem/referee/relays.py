"""Passes stories, battle reports and messages on, written anew."""

import re
from collections.abc import Sequence
from datetime import timedelta
from pathlib import PurePosixPath

from pbem.games.contract import MASTER, Seat
from pbem.games.values import replace
from pbem.mail.compose import Part
from pbem.mail.reading import Attachment, Line
from pbem.orders.commands import Prose
from pbem.referee.facts.mails import Relay
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.stored.relayed_text import RelayedText
from pbem.referee.stored.reply_context import KEY, Thread
from pbem.reports.prose import RichLine, prose_html
from pbem.store import contents, matches
from pbem.store.tables import FileRow, TaleRow

HOLD = timedelta(days=1)
# What every mail program and browser shows in place, and none runs scripts from.
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")

_KEY_BYTES = re.compile(KEY.pattern.encode(), re.IGNORECASE)


def without_keys(text: str) -> str:
    """Blank out any key in a text, keeping its length so that emphasis stays in place."""
    return KEY.sub(lambda key: "·" * len(key[0]), text)


def rich_lines(prose: Prose, lines: Sequence[Line]) -> tuple[RichLine, ...]:
    rich = []
    for piece in prose:
        line, text = lines[piece.row], piece.text
        shift = max(line.text.rfind(text), 0)
        spans = ((e.start - shift, e.end - shift, e.style) for e in line.emphasis)
        emphasis = tuple((max(start, 0), end, style) for start, end, style in spans if end > 0)
        rich.append(RichLine(text=without_keys(text), emphasis=emphasis, wrapped=line.wrapped))
    return tuple(rich)


def store(match: Match, text: RelayedText, attachments: Sequence[Attachment]) -> int:
    """Store a text and its files, and return its number."""
    if sum(len(each.data) for each in attachments) > match.server.limits.relayed_attachment_bytes:
        text, attachments = replace(text, stripped=True), ()
    row = TaleRow(match=match.name, tale=text.model_dump_json())
    match.session.add(row)
    match.session.flush()
    assert row.id is not None
    for number, each in enumerate(attachments, 1):
        # A file's name can give its author away.
        unsigned = f"{number}{PurePosixPath(each.filename).suffix}"
        is_text = each.content_type.startswith("text/")
        file = FileRow(
            tale=row.id,
            filename=unsigned if text.anonymous else without_keys(each.filename),
            content_type=each.content_type,
            digest=contents.put(
                match.session, _KEY_BYTES.sub(b"", each.data) if is_text else each.data
            ),
        )
        match.session.add(file)
    return row.id


def load(match: Match, number: int) -> tuple[TaleRow, RelayedText]:
    row = match.session.get_one(TaleRow, number)
    return row, RelayedText.model_validate_json(row.tale)


def release(match: Match, number: int, *, keep_suspects: bool) -> RelayedText:
    """Send a stored text to its readers, with or without the lines that read as commands."""
    row, text = load(match, number)
    cut = set() if keep_suspects else set(text.suspects)
    lines = tuple(line for index, line in enumerate(text.lines) if index not in cut)
    text = replace(text, lines=lines, suspects=())
    row.tale = text.model_dump_json()
    match.referee.release_text(number)
    parts = tuple(
        Part(
            file.filename,
            file.content_type,
            b"",
            stored=file.digest,
            cid=f"picture{index}@pbem" if file.content_type in PICTURES else "",
        )
        for index, file in enumerate(matches.files_of(match.session, row), 1)
    )
    relay = Relay(
        text,
        prose_html(text.lines),
        pictures=[part.cid for part in parts if part.cid],
        documents=[part.filename for part in parts if not part.cid],
    )
    has_content = parts or text.stripped or any(line.text.strip() for line in lines)
    row.relayed = bool(has_content)
    for seat in _readers(match, text) if has_content else ():
        outgoing = OutgoingMail(
            seat,
            relay,
            parts=parts,
            author="" if text.anonymous else text.author,
            thread=Thread(
                seat=text.author,
                hidden=text.anonymous,
                masked=text.to_hidden,
                confirmable=text.kind == "report",
            ),
        )
        match.send(outgoing)
    return text


def _readers(match: Match, text: RelayedText) -> list[Seat]:
    referee = match.referee
    if text.to is not None:
        return [] if match.seat(text.to).gone else [text.to]
    everybody = referee.players if referee.master_plays else [*referee.players, MASTER]
    return [seat for seat in everybody if seat != text.author]
