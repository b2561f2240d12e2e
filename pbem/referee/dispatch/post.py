"""Writes a match's mails into the outbox, each with its own key."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from pbem.games.contract import MASTER
from pbem.mail.addresses import with_tag
from pbem.mail.compose import Draft, Part, compose
from pbem.mail.reading.markers import CLOSING_LINE, OPENING_LINE
from pbem.referee.dispatch.appointment import calendar_for, identifier, update_appointment
from pbem.referee.documents.tickets import DidYouWrite, Ticket, new_key
from pbem.referee.match import Match
from pbem.referee.outgoing import Outgoing
from pbem.reports.maps import draw_svg, to_png
from pbem.reports.page import MAP_ID, Mailto, Page
from pbem.reports.plain import to_line, to_text
from pbem.reports.styled import is_cut, to_html
from pbem.store.tables import KeyRow, OutboxRow


@dataclass(frozen=True)
class Posted:
    outgoing: Outgoing
    subject: str
    text: str


def page_for(match: Match, seat: str | None, *, state: Any = None, **fields: Any) -> Page:
    """What a seat may see of the match, or of one of its past states."""
    table = match.table
    reader = seat if seat in table.players else None
    if state is None:
        stage, deadline, view = match.stage, match.deadline, match.view(reader)
    else:
        stage, view = match.game.stage(state), match.game.view(state, reader, match.rules)
        deadline = stage.deadline
    return Page(
        edition=match.edition,
        match=match.name,
        rules=match.rules,
        zone=match.zone,
        view=view,
        reader=reader,
        turn=stage.turn,
        phase=stage.phase,
        deadline=deadline,
        sealed=stage.sealed,
        paused=state is None and table.pause is not None,
        reviewing=state is None and table.review is not None,
        over=stage.over,
        contacts={player: table.chairs[player].addresses[0] for player in table.players},
        **fields,
    )


def post_all(match: Match) -> list[Posted]:
    # Every report of a turn carries the same map, so it is drawn once.
    @lru_cache
    def current_map() -> bytes:
        return _map(match, match.view(None))

    posted, appointment = [], update_appointment(match)
    for outgoing in match.unsaved.mail:
        key = _issue_key(match, outgoing)
        page = _page(match, outgoing, key)
        body = page.say(outgoing.mail)
        parts = list(outgoing.parts)
        if f'src="cid:{MAP_ID}"' in body:
            past = outgoing.state and match.game.view(outgoing.state, None, match.rules)
            picture = _map(match, past) if past else current_map()
            parts.append(Part(page.file_name("map"), "image/png", picture, MAP_ID))
        parts += calendar_for(match, outgoing, page, appointment)
        posted.append(_queue(match, outgoing, key, page, body, parts))
    return posted


def _issue_key(match: Match, outgoing: Outgoing) -> str:
    chair, key = match.chair(outgoing.seat), new_key()
    ticket = Ticket(
        generation=chair.generation,
        turn=match.stage.turn,
        epoch=match.table.epoch,
        question=outgoing.question,
        thread=outgoing.thread,
        listing=outgoing.listing,
        one_use=isinstance(outgoing.question, DidYouWrite),
    )
    if outgoing.question:
        chair.asked = key
    row = KeyRow(key=key, match=match.name, seat=outgoing.seat, ticket=ticket.model_dump_json())
    match.session.add(row)
    return key


def _page(match: Match, outgoing: Outgoing, key: str) -> Page:
    house = match.house
    # A link opens a new mail, with no In-Reply-To: the key must be in its address or subject.
    if house.plus_addressing:
        mailto = Mailto(with_tag(house.address, key), f"[{match.name}]")
    else:
        mailto = Mailto(house.address, f"[{match.name}] {key}")
    seat = MASTER if outgoing.as_master else outgoing.seat
    return page_for(match, seat, state=outgoing.state, report=outgoing.report, mailto=mailto)


def _queue(
    match: Match, outgoing: Outgoing, key: str, page: Page, body: Markup, parts: list[Part]
) -> Posted:
    house, wording, turning = match.house, match.edition.wording, match.unsaved.turning
    correcting = match.table.correcting or bool(turning and turning.correcting)
    correction = correcting and outgoing.essential and outgoing.author is None
    subject = to_line(wording.shared("subject_line")(page.subject(outgoing.mail), correction, page))
    text = to_text(body)
    html = to_html(page, subject, body, (OPENING_LINE, CLOSING_LINE))
    if is_cut(html):
        parts.append(Part(page.file_name("whole"), "text/plain; charset=utf-8", text.encode()))
    recipient = outgoing.address or match.chair(outgoing.seat).addresses[0]
    parents = outgoing.parents or ()
    # Mails that answer nothing share a root, which threads them in most programs.
    root = f"<{identifier(match, match.stage.turn)}>"
    draft = Draft(
        sender_name=to_line(wording.shared("sender_name")(outgoing.author, page)),
        sender=house.address,
        to_name=page.reader or "",
        to=recipient,
        reply_to=with_tag(house.address, key) if house.plus_addressing else "",
        subject=subject,
        message_id=f"<{key}@{house.domain}>",
        date=match.now.astimezone(match.zone),
        in_reply_to=parents[0] if parents else "",
        references=parents[::-1] or (root,),
        text=f"{OPENING_LINE}\n\n{text}\n\n{CLOSING_LINE}",
        html=html,
        parts=tuple(parts),
        auto="auto-generated" if outgoing.parents is None else "auto-replied",
    )
    match.session.add(
        OutboxRow(
            queued=match.now,
            due=match.now,
            essential=outgoing.essential,
            recipient=recipient,
            match=match.name,
            seat=outgoing.seat,
            raw=compose(draft),
        )
    )
    return Posted(outgoing, subject, text)


def _map(match: Match, public_view: object) -> bytes:
    return to_png(draw_svg(match.edition, public_view, match.rules))
