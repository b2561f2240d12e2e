"""Turns a transaction's events into at most one mail for each seat."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import EVERYONE, MASTER, Event, Seat
from pbem.games.values import revive
from pbem.referee.documents.journal import Entry
from pbem.referee.documents.tickets import AddLines
from pbem.referee.facts.mails import Digest, Dossier, Oversight, Preview, Update
from pbem.referee.facts.notices import Notice
from pbem.referee.match import Match, Turning
from pbem.referee.outgoing import Outgoing
from pbem.reports.plain import to_line
from pbem.store import inbox, matches
from pbem.store.tables import Fate

MISSED_TURNS = 2
BOUNCES = 2
# With more players, their secrets would push the digest past the size at which mail is clipped.
_MOST_DOSSIERS = 8
_MOST_STRANGERS = 10


def spread(
    match: Match, writer: Seat | None, shown: Sequence[object], receipt: list[Event] | None
) -> None:
    """Tell everybody what he may know. The writer's receipt already holds what is in `shown`.

    What his orders set off within the same stage needs no mail of its own: it joins `receipt`.
    """
    already = {id(event) for event in shown}
    news, turning = match.unsaved.news, match.unsaved.turning
    for seat in match.table.players:
        seen = [e for e in news if e.seen_by(seat) and (seat != writer or id(e) not in already)]
        if seat == writer and receipt is not None and not (turning or _split(seen)[1]):
            receipt += seen
        elif seen:
            _update_player(match, seat, seen)
    for seat in filter(None, (MASTER, match.table.deputy)):
        _update_master(match, seat, [e for e in news if seat != writer or id(e) not in already])


def _split(events: Sequence[Event]) -> tuple[list[Event], list[Notice]]:
    notices = [event for event in events if isinstance(event, Notice)]
    return [event for event in events if not isinstance(event, Notice)], notices


def _update_player(match: Match, seat: Seat, seen: Sequence[Event]) -> None:
    events, notices = _split(seen)
    asked = match.game.question(match.view(seat))
    update = Outgoing(
        seat,
        Update(events, notices, match.unsaved.digest),
        report=match.unsaved.report,
        question=AddLines(lines=(match.line(asked),), why="asked") if asked else None,
        with_calendar=True,
        essential=True,
    )
    match.send(update)


def _update_master(match: Match, seat: Seat, news: Sequence[Event]) -> None:
    turning = match.unsaved.turning
    mail: Digest | Update
    if turning and turning.stage:
        mail = _digest(match, seat, turning, [event for event in news if event.seen_by(MASTER)])
    elif events := [event for event in news if _concerns_master(match, seat, event)]:
        mail = Update(*_split(events))
    else:
        return
    ask_master(match, seat, mail, [*mail.events, *mail.notices])


def ask_master(
    match: Match, seat: Seat, mail: Digest | Preview | Update, facts: Sequence[object] = ()
) -> None:
    """Send him a mail that a bare yes answers, if it has just one line for a yes to mean.

    The lines are those of the macros `NAME_yes` and `NAME_no`, beside the one that asks.
    """
    offers = {
        AddLines(lines=(line,), why="ruling", otherwise=_answers(match, fact, "_no"))
        for fact in (mail, *facts)
        for line in _answers(match, fact, "_yes")
    }
    question = offers.pop() if len(offers) == 1 else None
    outgoing = Outgoing(
        seat,
        replace(mail, shortcut=question),
        question=question,
        as_master=True,
        with_calendar=True,
        essential=True,
    )
    match.send(outgoing)


def _answers(match: Match, fact: object, suffix: str) -> tuple[str, ...]:
    wording = match.edition.wording
    rows = wording.of(fact, suffix)(fact).splitlines() if wording.has(fact, suffix) else ()
    return tuple(filter(None, map(to_line, rows)))


def _concerns_master(match: Match, seat: Seat, event: Event) -> bool:
    if event.to is EVERYONE:
        # One who plays has it in his player's mail.
        return isinstance(event, Notice) and not match.table.blind(seat)
    return MASTER in event.to


def _digest(match: Match, seat: Seat, turning: Turning, seen: Sequence[Event]) -> Digest:
    assert turning.stage
    asked = turning.stage.playing if turning.stage.sealed else ()
    reported = turning.stage.sealed or match.unsaved.report is not None
    hidden = not reported or match.table.blind(seat) or len(match.table.players) > _MOST_DOSSIERS
    events, notices = _split(seen)
    if not match.table.blind(seat):
        events = [*_public_events_of_the_stage(match), *events]
    secrets = [] if hidden else dossiers(match, match.state, match.unsaved.news[turning.news :])
    return Digest(
        wrote=[player for player in asked if player not in turning.silent],
        silent=[player for player in asked if player in turning.silent],
        events=events,
        notices=notices,
        dossiers=[dossier for dossier in secrets if dossier.events],
        oversight=oversight(match),
    )


def _public_events_of_the_stage(match: Match) -> list[Event]:
    """Players heard of these as they happened. The master was left in peace."""
    since = matches.last_snapshot_number(match.session, match.name)
    rows = matches.journal(match.session, match.name, after=since)
    stored = (event for row in rows for event in Entry.model_validate_json(row.entry).events)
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
        for seat in match.table.players
    ]


def oversight(match: Match) -> Oversight:
    chairs = {seat: match.chair(seat) for seat in match.table.players}
    strangers = inbox.senders(match.session, Fate.STRANGER, match.name, match.table.digested_at)
    # Who has written in a sealed stage is a secret from whoever plays.
    sealed = match.stage.sealed and match.table.master_plays
    return Oversight(
        missing=[
            (seat, chair.missed)
            for seat, chair in chairs.items()
            if chair.missed >= MISSED_TURNS and seat in match.stage.playing
            if sealed or not chair.active
        ],
        absent=[seat for seat in chairs if match.is_absent(seat)],
        held=[seat for seat, chair in chairs.items() if chair.held],
        late=list(filter(match.is_late, chairs)),
        bouncing=[seat for seat, chair in chairs.items() if chair.bounces >= BOUNCES],
        strangers=strangers[:_MOST_STRANGERS],
    )
