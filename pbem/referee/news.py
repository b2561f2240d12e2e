"""Turns a transaction's events into at most one mail for each seat."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import EVERYONE, MASTER, Command, Event, MasterChoice, Seat, StageCommand
from pbem.games.values import revive
from pbem.orders.master import AdmitOrders, ReopenTurn, Resolve
from pbem.referee.facts.mails import Digest, Dossier, Oversight, Preview, Update
from pbem.referee.facts.notices import Notice
from pbem.referee.facts.receipt import Receipt
from pbem.referee.match import Match, StageChange
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.stored.journal import JournalEntry
from pbem.referee.stored.reply_context import AddLines
from pbem.store import inbox, matches
from pbem.store.tables import Fate

MISSED_TURNS = 2
BOUNCES = 2
# With more players, their secrets would push the digest past the size at which mail is clipped.
_MOST_DOSSIERS = 8
_MOST_STRANGERS = 10
_STAGE_COMMANDS = {StageCommand.RESOLVE: Resolve(), StageCommand.REOPEN: ReopenTurn()}


def send_news(match: Match, replies: Sequence[OutgoingMail]) -> None:
    """Send the replies to a seat's mail, and then tell everybody what he may know.

    The writer is not told again what his receipts show. What his orders set off within the same
    stage joins the receipt that shows his plan, and needs no mail of its own.
    """
    replies, updates = list(replies), {}
    receipts = {n: each.mail for n, each in enumerate(replies) if isinstance(each.mail, Receipt)}
    shown = {id(fact) for receipt in receipts.values() for fact in _facts_in(receipt)}
    with_plan = max((n for n, receipt in receipts.items() if receipt.shows_plan), default=None)
    writer = replies[0].seat if replies else None

    def unseen_by(seat: Seat) -> list[Event]:
        return [e for e in match.unsaved.news if seat != writer or id(e) not in shown]

    for seat in match.referee.players:
        events = [event for event in unseen_by(seat) if event.seen_by(seat)]
        minor = not (match.unsaved.stage_change or _split(events)[1])
        if seat == writer and with_plan is not None and minor:
            receipt = replace(receipts[with_plan], events=(*receipts[with_plan].events, *events))
            replies[with_plan] = replace(replies[with_plan], mail=receipt)
        elif events:
            updates[seat] = events
    for reply in replies:
        match.send(reply)
    for seat, events in updates.items():
        _update_player(match, seat, events)
    for seat in filter(None, (MASTER, match.referee.deputy)):
        _update_master(match, seat, unseen_by(seat))


def _facts_in(receipt: Receipt) -> list[object]:
    return [*receipt.events, *(fact for each in receipt.outcomes for fact in each.effects)]


def _split(events: Sequence[Event]) -> tuple[list[Event], list[Notice]]:
    notices = [event for event in events if isinstance(event, Notice)]
    return [event for event in events if not isinstance(event, Notice)], notices


def _update_player(match: Match, seat: Seat, seen: Sequence[Event]) -> None:
    events, notices = _split(seen)
    asked = match.game.question(match.view(seat))
    update = OutgoingMail(
        seat,
        Update(events, notices, match.unsaved.digest),
        report=match.unsaved.report,
        question=AddLines(lines=(match.line(asked),), why="asked") if asked else None,
        with_calendar=True,
        essential=True,
    )
    match.send(update)


def _update_master(match: Match, seat: Seat, news: Sequence[Event]) -> None:
    stage_change = match.unsaved.stage_change
    mail: Digest | Update
    if stage_change and stage_change.stage:
        mail = _digest(
            match, seat, stage_change, [event for event in news if event.seen_by(MASTER)]
        )
    elif events := [event for event in news if _concerns_master(match, seat, event)]:
        mail = Update(*_split(events))
    else:
        return
    choices = [event.master_choice() for event in (*mail.events, *mail.notices)]
    if isinstance(mail, Digest):
        choices += [MasterChoice(AdmitOrders(seat=late)) for late in mail.oversight.late]
    ask_master(match, seat, mail, [choice for choice in choices if choice])


def ask_master(
    match: Match, seat: Seat, mail: Digest | Preview | Update, choices: Sequence[MasterChoice]
) -> None:
    """Send the master a mail. If it leaves him just one choice, a bare yes or no makes it."""
    offers = {
        AddLines(
            lines=(_line_of(match, choice.yes),),
            why="ruling",
            otherwise=(_line_of(match, choice.no),) if choice.no else (),
        )
        for choice in choices
    }
    question = offers.pop() if len(offers) == 1 else None
    outgoing = OutgoingMail(
        seat,
        replace(mail, shortcut=question),
        question=question,
        as_master=True,
        with_calendar=True,
        essential=True,
    )
    match.send(outgoing)


def _line_of(match: Match, command: Command | StageCommand) -> str:
    return match.line(_STAGE_COMMANDS[command] if isinstance(command, StageCommand) else command)


def _concerns_master(match: Match, seat: Seat, event: Event) -> bool:
    if event.to is EVERYONE:
        # One who plays has it in his player's mail.
        return isinstance(event, Notice) and not match.referee.is_blind(seat)
    return MASTER in event.to


def _digest(match: Match, seat: Seat, stage_change: StageChange, seen: Sequence[Event]) -> Digest:
    assert stage_change.stage
    asked = stage_change.stage.playing if stage_change.stage.sealed else ()
    reported = stage_change.stage.sealed or match.unsaved.report is not None
    hidden = (
        not reported or match.referee.is_blind(seat) or len(match.referee.players) > _MOST_DOSSIERS
    )
    events, notices = _split(seen)
    if not match.referee.is_blind(seat):
        events = [*_public_events_of_the_stage(match), *events]
    secrets = (
        [] if hidden else dossiers(match, match.state, match.unsaved.news[stage_change.news :])
    )
    return Digest(
        wrote=[player for player in asked if player not in stage_change.silent],
        silent=[player for player in asked if player in stage_change.silent],
        events=events,
        notices=notices,
        dossiers=[dossier for dossier in secrets if dossier.events],
        oversight=oversight(match),
    )


def _public_events_of_the_stage(match: Match) -> list[Event]:
    """The stage's earlier public events, which players were sent at once and the master was not."""
    since = matches.last_snapshot_number(match.session, match.name)
    rows = matches.journal(match.session, match.name, after=since)
    stored = (event for row in rows for event in JournalEntry.model_validate_json(row.entry).events)
    events = (revive(match.game.events, event) for event in stored)
    return [event for event in events if event.to is EVERYONE]


def dossiers(match: Match, state: object, events: Sequence[Event] = ()) -> list[Dossier]:
    private = [event for event in _split(events)[0] if not event.seen_by(MASTER)]
    return [
        Dossier(
            seat,
            match.game.view(state, seat, match.rules),
            [event for event in private if event.seen_by(seat)],
        )
        for seat in match.referee.players
    ]


def oversight(match: Match) -> Oversight:
    seats = {seat: match.seat(seat) for seat in match.referee.players}
    strangers = inbox.senders(match.session, Fate.STRANGER, match.name, match.referee.digested_at)
    # Who has written in a sealed stage is a secret from whoever plays.
    sealed = match.stage.sealed and match.referee.master_plays
    return Oversight(
        missing=[
            (seat, seat_state.missed)
            for seat, seat_state in seats.items()
            if seat_state.missed >= MISSED_TURNS and seat in match.stage.playing
            if sealed or not seat_state.active
        ],
        absent=[seat for seat in seats if match.is_absent(seat)],
        held=[seat for seat, seat_state in seats.items() if seat_state.held],
        late=list(filter(match.is_late, seats)),
        bouncing=[seat for seat, seat_state in seats.items() if seat_state.bounces >= BOUNCES],
        strangers=strangers[:_MOST_STRANGERS],
    )
