"""Passes stories, battle reports and messages on, written anew."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace as copy_with
from datetime import datetime, timedelta
from pathlib import PurePosixPath
from urllib.parse import unquote

from pbem.games.contract import Seat
from pbem.games.values import replace
from pbem.mail.compose import Part
from pbem.mail.reading import Attachment, Line
from pbem.media.formats import WEB_PICTURES
from pbem.orders.commands import Prose
from pbem.referee import talk
from pbem.referee.attachments import PreparedFiles, prepare, room_for_files
from pbem.referee.facts.mails import Relay
from pbem.referee.facts.receipt import TextPreview
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.stored.relayed_text import DocumentText, RelayedText
from pbem.referee.stored.reply_context import KEY, Thread
from pbem.referee.stored.waiting_news import WaitingText
from pbem.reports.prose import RichLine
from pbem.store import contents, matches
from pbem.store.tables import FileRow, RelayedTextRow

_HOLD = timedelta(days=1)

_KEY_BYTES = re.compile(KEY.pattern.encode(), re.IGNORECASE)


def without_keys(text: str) -> str:
    """Blank out any key in a text, keeping its length so that emphasis stays in place."""
    return KEY.sub(lambda key: "·" * len(key[0]), text)


def rich_lines(
    prose: Prose, lines: Sequence[Line], attachments: Sequence[Attachment]
) -> tuple[RichLine, ...]:
    """A mail's prose with its emphasis, its links, and the index of each attachment set in it."""
    rows = [piece.row for piece in prose]
    above: dict[int, list[int]] = {}
    for index, each in enumerate(attachments):
        if each.lines_above is not None:
            above.setdefault(bisect_left(rows, each.lines_above), []).append(index)
    return tuple(
        _rich(lines[piece.row], piece.text, above.get(place, ()))
        for place, piece in enumerate(prose)
    )


def _rich(line: Line, text: str, pictures: Sequence[int] = ()) -> RichLine:
    """`text`, which is all or part of a line, with no key in its words or its links."""
    shift = max(line.text.rfind(text), 0)
    spans = ((e.start - shift, e.end - shift, e.style) for e in line.emphasis)
    links = ((start - shift, end - shift, to) for start, end, to in line.links)
    return RichLine(
        text=without_keys(text),
        emphasis=tuple((max(start, 0), end, style) for start, end, style in spans if end > 0),
        wrapped=line.wrapped,
        links=tuple(
            (max(start, 0), end, address)
            for start, end, address in links
            if end > 0 and start < len(text) and not KEY.search(unquote(address))
        ),
        pictures=tuple(pictures),
    )


def store(match: Match, text: RelayedText, attachments: Sequence[Attachment]) -> int:
    """Store a text and its files, and return its number."""
    session = match.session
    prepared = prepare(
        attachments, room_for_files(match) if attachments else 0, anonymous=text.anonymous
    )
    row = RelayedTextRow(
        match=match.name, tale=_with_files(text, attachments, prepared).model_dump_json()
    )
    session.add(row)
    session.flush()
    assert row.id is not None
    for each in prepared.files:
        is_text = each.content_type.startswith("text/")
        file = FileRow(
            tale=row.id,
            filename=_shown_name(text, each.index, each.filename),
            content_type=each.content_type,
            digest=contents.put(session, _KEY_BYTES.sub(b"", each.data) if is_text else each.data),
            small=contents.put(session, each.small) if each.small else None,
        )
        session.add(file)
    return row.id


def _with_files(
    text: RelayedText, attachments: Sequence[Attachment], prepared: PreparedFiles
) -> RelayedText:
    """Add to a text what came of its attachments, and number its pictures as they are stored."""
    places = {file.index: place for place, file in enumerate(prepared.files)}
    lines = tuple(
        replace(line, pictures=tuple(places[i] for i in line.pictures if i in places))
        if line.pictures
        else line
        for line in text.lines
    )
    documents = tuple(
        DocumentText(
            name=_shown_name(text, each.index, attachments[each.index].filename),
            lines=tuple(_rich(line, line.text) for line in each.lines),
            cut_short=each.cut_short,
        )
        for each in prepared.documents
    )
    return replace(text, lines=lines, documents=documents, problems=tuple(prepared.problems))


def _shown_name(text: RelayedText, index: int, filename: str) -> str:
    # A file's name can give its author away.
    unsigned = f"{index + 1}{PurePosixPath(filename).suffix}"
    return unsigned if text.anonymous else without_keys(filename)


def _parts(match: Match, row: RelayedTextRow) -> tuple[Part, ...]:
    """A text's files as a mail carries them, with small pictures if there is no room for more."""
    files = matches.files_of(match.session, row)
    size = sum(contents.size(match.session, file.digest) for file in files)
    tight = bool(files) and size > room_for_files(match)
    parts = []
    for file in files:
        cid = f"picture{file.id}@pbem" if file.content_type in WEB_PICTURES.values() else ""
        if tight and file.small:
            name = f"{PurePosixPath(file.filename).stem}.jpg"
            parts.append(Part(name, "image/jpeg", b"", cid, stored=file.small))
        else:
            parts.append(Part(file.filename, file.content_type, b"", cid, stored=file.digest))
    return tuple(parts)


def load(match: Match, number: int) -> tuple[RelayedTextRow, RelayedText]:
    row = match.session.get_one(RelayedTextRow, number)
    return row, RelayedText.model_validate_json(row.tale)


def readdress(match: Match, number: int, heading: RelayedText) -> None:
    """Give a stored text that has not gone out the kind, readers and thread of `heading`."""
    row, text = load(match, number)
    fields = ("kind", "to", "to_hidden", "title", "topic", "is_answer", "is_addition")
    row.tale = replace(text, **{each: getattr(heading, each) for each in fields}).model_dump_json()


def preview(match: Match, number: int) -> TextPreview:
    row, text = load(match, number)
    lines = {index: line.text for index, line in enumerate(text.lines) if line.text.strip()}
    return TextPreview(
        text,
        kept=tuple(line for index, line in lines.items() if index not in text.suspects),
        cut=tuple(line for index, line in lines.items() if index in text.suspects),
        files=tuple(file.filename for file in matches.files_of(match.session, row)),
    )


def hold(match: Match, number: int) -> datetime:
    """Keep a stored text back, and return when it goes out without its suspect lines."""
    until = match.end_of_wait(match.now + _HOLD)
    match.referee.hold_text(number, until)
    return until


def release(match: Match, number: int, *, keep_suspects: bool) -> RelayedText:
    """Send a stored text to its readers, with or without the lines that read as commands."""
    row, text = load(match, number)
    cut = set() if keep_suspects else set(text.suspects)
    lines = tuple(line for index, line in enumerate(text.lines) if index not in cut)
    text = replace(text, lines=lines, suspects=())
    row.tale = text.model_dump_json()
    match.referee.release_text(number)
    has_content = text.has_words or text.files_left_out > 0 or text.stripped
    row.relayed = has_content or bool(matches.files_of(match.session, row))
    readers = _readers(match, text) if row.relayed else []
    daily = [seat for seat in readers if text.public and _wants_a_summary(match, seat)]
    for seat in daily:
        match.referee.keep_text(WaitingText(number=number, since=match.now, seat=seat))
    for outgoing in mails_for(match, number, [seat for seat in readers if seat not in daily]):
        match.send(outgoing)
    return text


def mails_for(match: Match, number: int, readers: Sequence[Seat]) -> list[OutgoingMail]:
    """The mail that brings a released text to each of these readers."""
    row, text = load(match, number)
    parts, meeting = _parts(match, row), talk.meeting_of(match, text)
    body = text.body({index: f"cid:{part.cid}" for index, part in enumerate(parts) if part.cid})
    thread = Thread(
        seat=text.author,
        hidden=text.anonymous,
        masked=text.to_hidden,
        confirmable=text.kind == "report",
        topic=text.topic,
    )

    def mail_to(seat: Seat) -> OutgoingMail:
        relay = Relay(
            text,
            body,
            documents=[part.filename for part in parts if not part.cid],
            talk=talk.ways_to_answer(match, text, seat),
        )
        return OutgoingMail(
            seat,
            relay,
            parts=parts,
            author="" if text.anonymous else text.author,
            thread=thread,
            root=talk.root_of(match, text, meeting),
            titled_by=meeting or copy_with(relay, text=talk.opening_of(text)),
        )

    return [mail_to(seat) for seat in readers]


def _readers(match: Match, text: RelayedText) -> list[Seat]:
    referee = match.referee
    if text.to is not None:
        return [] if match.seat(text.to).gone else [text.to]
    return [seat for seat in referee.readers if seat != referee.reader_of(text.author)]


def _wants_a_summary(match: Match, seat: Seat) -> bool:
    return match.seat(seat).mail_mode == "summary" and not match.stage.over
