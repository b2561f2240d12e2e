"""Renders a transaction's mails, each with its own key, and puts them in the outbox."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from markupsafe import Markup

from pbem.games.contract import MASTER, Seat
from pbem.mail.addresses import with_tag
from pbem.mail.compose import Draft, Part, compose
from pbem.mail.reading.markers import MARKERS, before_opening
from pbem.referee.commit.calendar import calendar_for, identifier, next_calendar_version
from pbem.referee.commit.combining import Envelope, envelopes_of
from pbem.referee.commit.restating import restate
from pbem.referee.facts.mails import DailySummary, Digest, Invitation, OtherSeat, Relay, Update
from pbem.referee.facts.receipt import Receipt
from pbem.referee.facts.remarks import TheMap
from pbem.referee.keys import issue_key, key_reference
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.reports.edition import Edition
from pbem.reports.html_part import to_html
from pbem.reports.maps import draw_svg, to_png
from pbem.reports.page import MAP_ID, Mailto, Page
from pbem.reports.preview import Markers, preview_of
from pbem.reports.text_part import to_line, to_text
from pbem.store import contents, outbox
from pbem.store.tables import OutboxRow, Vital

# A smaller file, such as a calendar's, is not worth a row of its own.
_SHARED_BYTES = 10_000


@dataclass(frozen=True)
class QueuedMail:
    outgoing: OutgoingMail
    subject: str
    text: str


def page_for(
    match: Match,
    seat: str | None,
    *,
    state: Any = None,
    edition: Edition | None = None,
    **fields: Any,
) -> Page:
    """What a seat may see of the match, or of one of its past states, in its reader's language."""
    referee, edition = match.referee, edition or match.edition_for(seat)
    reader = seat if seat in referee.players else None
    if state is None:
        stage, deadline, view = match.stage, match.deadline, match.view(reader)
    else:
        stage, view = match.game.stage(state), match.game.view(state, reader, match.rules)
        deadline = stage.deadline
    return Page(
        edition=edition,
        restate=partial(restate, match, edition),
        match=match.name,
        rules=match.rules,
        zone=match.zone,
        view=view,
        reader=reader,
        ready=bool(reader and match.seat(reader).ready),
        turn=stage.turn,
        phase=stage.phase,
        deadline=deadline,
        sealed=stage.sealed,
        paused=state is None and referee.pause is not None,
        reviewing=state is None and referee.review is not None,
        over=stage.over,
        contacts={player: referee.seat(player).addresses[0] for player in referee.people},
        bots=referee.bots,
        **fields,
    )


def queue_mails(match: Match) -> list[QueuedMail]:
    # Every report of a turn carries the same map, so it is drawn once in each language.
    @lru_cache
    def current_map(locale: str) -> bytes:
        return _map(match, locale, match.view(None))

    queued, version = [], next_calendar_version(match)
    for envelope in envelopes_of(match):
        key = issue_key(match, envelope.head)
        pages = _pages(match, envelope, key)
        parts = [part for section in envelope.sections for part in section.parts]
        for section, page in pages:
            if _shows_warnings(section):
                match.seat(section.seat).note_warnings(match.game.warnings(page.view))
            if page.with_map:
                past = section.state and match.game.view(section.state, None, match.rules)
                locale = page.edition.locale
                picture = _map(match, locale, past) if past else current_map(locale)
                parts.append(Part(page.file_name("map"), "image/png", picture, MAP_ID))
        page = next(page for section, page in pages if section is envelope.title)
        parts += calendar_for(match, envelope.head, page, version)
        queued.append(_queue(match, envelope, key, page, _body(pages), parts))
    return queued


def _pages(match: Match, envelope: Envelope, key: str) -> list[tuple[OutgoingMail, Page]]:
    """Each section with its page. Only the first that would show the map does."""
    head, pages, has_map = envelope.head, [], False
    for section in envelope.sections:
        # A button in the master's section writes as the master, and one in a text to its thread.
        apart = section.seat != head.seat or section.thread not in (None, head.thread)
        own_key = issue_key(match, replace(section, question=None)) if apart else key
        page = _page(match, section, own_key)
        shows_map = page.with_map and not has_map
        has_map |= shows_map
        page = replace(page, with_map=shows_map, with_todo=section is envelope.todo)
        pages.append((section, page))
    return pages


def _body(pages: Sequence[tuple[OutgoingMail, Page]]) -> Markup:
    """Word a mail's sections, and say for which seat each is if its reader has two."""
    blocks, reader = [], next((page.reader for _, page in pages if page.reader), None)
    for section, page in pages:
        if page.reader != reader:
            blocks.append(page.say(OtherSeat(page.reader)))
        blocks.append(page.say(section.mail))
        reader = page.reader
    return Markup("\n").join(blocks)


def _page(match: Match, outgoing: OutgoingMail, key: str) -> Page:
    # A link opens a new mail, with no In-Reply-To. The key goes in its subject, since some
    # programs lose a plus in the address, and others save each keyed address as a contact.
    mailto = Mailto(match.server.address, f"[{match.name}] {key}")
    seat = MASTER if outgoing.as_master else outgoing.seat
    return page_for(
        match,
        seat,
        state=outgoing.state,
        # A deputy reads the master's mails in his own language.
        edition=match.edition_for(outgoing.seat),
        report=outgoing.report,
        mailto=mailto,
        unabridged=isinstance(outgoing.mail, Update) and outgoing.mail.copy,
        warned=match.seat(outgoing.seat).warned,
        with_map=match.edition.artist is not None and _shows_map(match, outgoing, seat),
    )


def _shows_warnings(outgoing: OutgoingMail) -> bool:
    if outgoing.as_master or outgoing.state is not None:
        return False
    mail = outgoing.mail
    return mail.shows_plan if isinstance(mail, Receipt) else outgoing.report is not None


def _shows_map(match: Match, outgoing: OutgoingMail, reader: Seat) -> bool:
    match outgoing.mail:
        case Update(events=events, copy=copy) if events or copy:
            return outgoing.report is not None or match.game.shows_map(events, reader)
        case DailySummary(events=events):
            return match.game.shows_map(events, reader)
        case Digest(events=events):
            return bool(events)
        case Receipt(outcomes=outcomes):
            return any(isinstance(fact, TheMap) for each in outcomes for fact in each.effects)
    return False


def _queue(
    match: Match, envelope: Envelope, key: str, page: Page, body: Markup, parts: list[Part]
) -> QueuedMail:
    outgoing = envelope.head
    server, wording, stage_change = match.server, page.edition.wording, match.unsaved.stage_change
    correcting = match.referee.correcting or bool(stage_change and stage_change.correcting)
    correction = correcting and outgoing.essential and outgoing.author is None
    title = page.subject(envelope.title.titled_by or envelope.title.mail)
    subject = to_line(wording.shared("subject_line")(title, correction, page))
    if isinstance(envelope.title.mail, Receipt):
        # Gmail folds away what a mail repeats of an earlier one with the same subject.
        subject += f" · {wording.shared('short_time')(match.now.astimezone(match.zone))}"
    relay = outgoing.mail if isinstance(outgoing.mail, Relay) else None
    if relay and relay.text.is_answer:
        subject = f"Re: {subject}"
    text = to_text(body, wording.quotes)
    markers = Markers(before_opening(preview_of(body)), *MARKERS[page.edition.locale])
    html, cut_short = to_html(page, subject, body, markers)
    if cut_short:
        parts.append(Part(page.file_name("whole"), "text/plain; charset=utf-8", text.encode()))
    recipient = outgoing.address or match.seat(outgoing.seat).addresses[0]
    parents = outgoing.parents or ()
    draft = Draft(
        sender_name=to_line(wording.shared("sender_name")(outgoing.author, page)),
        sender=server.address,
        to_name="" if outgoing.seat == MASTER else outgoing.seat,
        to=recipient,
        reply_to=with_tag(server.address, key) if server.plus_addressing else "",
        cc_name=to_line(wording.shared("table_name")(page)),
        cc=server.table_address if relay and relay.talk.reply_to_all else "",
        subject=subject,
        message_id=f"<{key}@{server.domain}>",
        date=match.now.astimezone(match.zone),
        in_reply_to=parents[0] if parents else "",
        references=(*_references(match, outgoing), key_reference(key, server.domain)),
        text=markers.around(text),
        html=html,
        parts=tuple(_stored_once(match, part) for part in parts),
        auto="auto-generated" if outgoing.parents is None else "auto-replied",
    )
    outbox.add(
        match.session,
        OutboxRow(
            queued=match.now,
            due=match.now,
            essential=outgoing.essential,
            answer=outgoing.parents is not None,
            recipient=recipient,
            match=match.name,
            seat=outgoing.seat,
            key=key,
            carries=_vital_part(match, envelope),
            raw=compose(draft),
        ),
        enclosures={part.stored for part in draft.parts if part.stored},
    )
    return QueuedMail(outgoing, subject, text)


def _vital_part(match: Match, envelope: Envelope) -> Vital | None:
    """What a mail carries that its player cannot play without."""
    own = [section for section in envelope.sections if not section.as_master]
    if any(isinstance(section.mail, Invitation) for section in own):
        return Vital.INVITATION
    updates = [section for section in own if isinstance(section.mail, Update)]
    if any(match.unsaved.stage_change or each.report is not None for each in updates):
        return Vital.REPORT
    return None


def _stored_once(match: Match, part: Part) -> Part:
    """A part whose bytes, if they are many, all its readers' mails share."""
    if len(part.data) < _SHARED_BYTES:
        return part
    return replace(part, data=b"", stored=contents.put(match.session, part.data))


def _references(match: Match, outgoing: OutgoingMail) -> tuple[str, ...]:
    """The root that threads a turn's mails, and then those that this one answers.

    A button opens a mail that answers none, so its receipt has only the root to hold it there.
    """
    root = identifier(match, outgoing.root or match.stage.turn)
    turns = {identifier(match, turn) for turn in range(match.stage.turn + 1)}
    parents = (each for each in reversed(outgoing.parents or ()) if each.strip("<>") not in turns)
    return (root, *parents)


def _map(match: Match, locale: str, public_view: object) -> bytes:
    return to_png(draw_svg(match.edition.in_locale(locale), public_view, match.rules))
