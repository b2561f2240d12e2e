"""Tells each person a transaction's events: now, or with whatever mail he gets next."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import EVERYONE, MASTER, Event, Seat
from pbem.referee import relays
from pbem.referee.facts.mails import DailySummary, Meanwhile, Relay, Update
from pbem.referee.facts.notices import Notice, split_notices
from pbem.referee.facts.receipt import Receipt
from pbem.referee.match import Match
from pbem.referee.news import waiting
from pbem.referee.news.digest import ask_master, digest_of
from pbem.referee.news.urgency import can_wait
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.stored.commands import dump_command
from pbem.referee.stored.reply_context import AddCommands, OpenDoubt, OpenQuestion, Proposal


def send_news(match: Match, replies: Sequence[OutgoingMail], *, put_off: bool = False) -> None:
    """Send the replies to a seat's mail, and the news that is due. Keep the rest.

    With `put_off`, news goes only with a mail that is being sent anyway. What goes to one person
    here becomes one mail, in `commit/combining.py`.
    """
    for reply in replies:
        match.send(reply)
    referee, news, stage_change = match.referee, match.unsaved.news, match.unsaved.stage_change
    unseen = {reader: _unseen_by(match, reader) for reader in referee.readers}
    now = {
        reader
        for reader, events in unseen.items()
        if any(each.takes_news for each in _mail_to(match, reader))
        or (not put_off and _deserves_a_mail(match, reader, events))
    }
    later = {reader: set(map(id, unseen[reader])) for reader in unseen if reader not in now}
    for number, event in enumerate(news, referee.event_count):
        seats = [reader for reader, events in later.items() if id(event) in events]
        if seats and not (isinstance(event, Notice) and event.fleeting):
            waiting.keep(match, number, event, seats)
    referee.count_events(len(news), stage_change.news if stage_change else None)
    for reader, events in unseen.items():
        if reader in now:
            _tell(match, reader, events)
        elif any(_is_signed_text(each) for each in _mail_to(match, reader)):
            # A reply to it reaches other people, perhaps with its quote, so it holds no secret.
            _send_meanwhile(match, reader, waiting.take(match, reader, only_public=True))
        if match.stage.over or match.seat(reader).mail_mode != "summary":
            _send_texts(match, reader, referee.take_texts(reader))


def send_summary(match: Match, reader: Seat) -> None:
    """Send all that has waited for a person's daily mail."""
    events, texts = waiting.take(match, reader), match.referee.take_texts(reader)
    match.send(OutgoingMail(reader, DailySummary(events, len(texts)), essential=True))
    _send_texts(match, reader, texts)


def _mail_to(match: Match, reader: Seat) -> list[OutgoingMail]:
    return [each for each in match.unsaved.mail if match.referee.reader_of(each.seat) == reader]


def _is_signed_text(outgoing: OutgoingMail) -> bool:
    """News beside an anonymous text could show who had just written."""
    return isinstance(outgoing.mail, Relay) and not outgoing.mail.text.anonymous


def _names_master(event: Event) -> bool:
    return event.to is not EVERYONE and MASTER in event.to


def _unseen_by(match: Match, reader: Seat) -> list[Event]:
    """The transaction's events that a person may know, bar those that his receipts show."""
    receipts = [each.mail for each in _mail_to(match, reader) if isinstance(each.mail, Receipt)]
    shown = {id(event) for each in receipts for event in each.events}
    shown |= {id(fact) for each in receipts for done in each.outcomes for fact in done.effects}
    rules = match.referee.has_master_powers(reader)
    return [
        event
        for event in match.unsaved.news
        if (event.seen_by(reader) or (rules and _names_master(event))) and id(event) not in shown
    ]


def _deserves_a_mail(match: Match, reader: Seat, events: Sequence[Event]) -> bool:
    if match.stage.over or not all(can_wait(match, event, reader) for event in events):
        return True
    change, mode = match.unsaved.stage_change, match.seat(reader).mail_mode
    if not (change and change.stage):
        return False
    if reader == MASTER:
        # His commands act on the stage of the mail that they answer, so he needs one of each.
        return mode != "summary" or change.stage.sealed
    return mode != "summary" and match.game.news.ends_round(change.stage, match.stage)


def _tell(match: Match, reader: Seat, events: Sequence[Event]) -> None:
    retells, (fresh, _) = match.game.news.retells, split_notices(events)
    earlier = [
        event
        for event in waiting.take(match, reader)
        if isinstance(event, Notice) or not any(retells(later, event) for later in fresh)
    ]
    urgent = _deserves_a_mail(match, reader, events)
    if reader == MASTER:
        if _has_digest(match):
            events, earlier = [*earlier, *events], []
        if urgent or _has_digest(match):
            _tell_master(match, MASTER, events)
        else:
            earlier = [*earlier, *events]
    else:
        own = [event for event in events if event.seen_by(reader)]
        if not _add_to_receipt(match, reader, own, urgent=urgent):
            _tell_player(match, reader, own)
        if urgent and match.referee.has_master_powers(reader):
            # He has the public events, and the notices for both his seats, as a player.
            ruling = [e for e in events if _names_master(e)]
            ruling = [e for e in ruling if not (isinstance(e, Notice) and e.seen_by(reader))]
            _tell_master(match, reader if reader == match.referee.deputy else MASTER, ruling)
    _send_meanwhile(match, reader, earlier)


def _has_digest(match: Match) -> bool:
    return bool(match.unsaved.stage_change and match.unsaved.stage_change.stage)


def _add_to_receipt(match: Match, seat: Seat, events: Sequence[Event], *, urgent: bool) -> bool:
    """Put in a player's receipt the small news that his mail set off. False if it is not small."""
    receipts = [e for e in match.unsaved.mail if e.seat == seat and isinstance(e.mail, Receipt)]
    if not receipts:
        return False
    outgoing, receipt = receipts[-1], receipts[-1].mail
    assert isinstance(receipt, Receipt)
    routine = receipt.shows_plan and not (match.unsaved.stage_change or split_notices(events)[1])
    if urgent and not routine:
        return False
    match.unsend(lambda each: each is outgoing)
    match.send(replace(outgoing, mail=replace(receipt, events=(*receipt.events, *events))))
    return True


def _tell_player(match: Match, seat: Seat, events: Sequence[Event]) -> None:
    if not events:
        return
    update = OutgoingMail(
        seat,
        Update(*split_notices(events), match.unsaved.digest),
        report=match.unsaved.report,
        question=_question_for(match, seat, events),
        essential=True,
    )
    match.send(update)


def _question_for(match: Match, seat: Seat, events: Sequence[Event]) -> OpenQuestion | None:
    """What a yes to his news agrees to: what the game asks him, or its only offer or invitation."""
    view = match.view(seat)
    if asked := match.game.question(view):
        objections = filter(None, [match.game.objection(view)])
        return AddCommands.of(match.edition.name, "asked", [asked], objections)
    offers = [event for event in events if event.player_answers()]
    drafts = [draft for event in events if (draft := event.player_draft(seat))]
    if len(offers or drafts) != 1 or match.unsaved.stage_change:
        return None
    if not offers:
        order, amount = drafts[0]
        doubt = OpenDoubt(typed="", tag=order.kind, draft=(dump_command(order), amount))
        return Proposal(items=(), at=match.now, doubts=(doubt,))
    answers, counter = offers[0].player_answers(), offers[0].player_counter()
    question = AddCommands.of(match.edition.name, "offer", answers[:1], answers[1:])
    return question.model_copy(update={"counter": dump_command(counter) if counter else None})


def _tell_master(match: Match, seat: Seat, events: Sequence[Event]) -> None:
    choices = [choice for event in events if (choice := event.master_choice())]
    if _has_digest(match):
        digest = digest_of(match, seat, events)
        ask_master(match, seat, digest, choices)
    elif events:
        ask_master(match, seat, Update(*split_notices(events)), choices)


def _send_meanwhile(match: Match, reader: Seat, events: Sequence[Event]) -> None:
    if events:
        match.send(OutgoingMail(reader, Meanwhile(events)))


def _send_texts(match: Match, reader: Seat, numbers: Sequence[int]) -> None:
    for number in numbers:
        for outgoing in relays.mails_for(match, number, [reader]):
            match.send(outgoing)
