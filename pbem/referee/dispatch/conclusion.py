"""Ends a transaction on a match: runs what no longer waits, tells everybody, and stores it all."""

from collections.abc import Sequence

from pbem.games.contract import Event, Seat
from pbem.games.moves import Settle
from pbem.referee import news
from pbem.referee.clock import closing
from pbem.referee.clock.alarms import next_alarm
from pbem.referee.dispatch.farewell import bid_farewell
from pbem.referee.dispatch.post import Posted, post_all
from pbem.referee.documents.journal import Snapshot
from pbem.referee.facts.notices import Notice
from pbem.referee.match import Match, Turning
from pbem.store import matches
from pbem.store.tables import JournalRow, SnapshotRow


def conclude(
    match: Match,
    writer: Seat | None = None,
    shown: Sequence[object] = (),
    receipt: list[Event] | None = None,
) -> list[Posted]:
    if not match.table.review and not match.stage.over:
        match.play(Settle())
        closing.weigh_readiness(match)
    news.spread(match, writer, shown, receipt)
    if match.unsaved.preview and match.table.review:
        closing.show_preview(match)
    _store_history(match)
    if match.stage.over and not match.row.over:
        bid_farewell(match)
    posted = post_all(match)
    _store_match(match)
    return posted


def _store_history(match: Match) -> None:
    session, unsaved = match.session, match.unsaved
    for entry in unsaved.entries:
        session.add(
            JournalRow(match=match.name, number=entry.number, entry=entry.model_dump_json())
        )
    for number in unsaved.undone:
        session.get_one(SnapshotRow, (match.name, number)).undone = True
    if unsaved.turning:
        session.add(
            SnapshotRow(
                match=match.name,
                number=match.table.entries,
                report=unsaved.report,
                snapshot=_snapshot(match, unsaved.turning).model_dump_json(),
            )
        )
        match.table.digested_at = match.now


def _snapshot(match: Match, turning: Turning) -> Snapshot:
    events = match.unsaved.news[turning.news :]
    return Snapshot(
        at=match.now,
        turn=turning.stage.turn if turning.stage else 0,
        before=turning.state and turning.state.model_dump(mode="json"),
        after=match.state.model_dump(mode="json"),
        events=tuple(e.model_dump(mode="json") for e in events if not isinstance(e, Notice)),
        digest=match.unsaved.digest,
        revision=turning.revision,
    )


def _store_match(match: Match) -> None:
    row, alarm = match.row, next_alarm(match)
    if match.rules is not match.stored_rules:
        row.rules = match.rules.model_dump_json()
    row.state = match.state.model_dump_json()
    row.table = match.table.model_dump_json()
    row.wake_at = alarm[0] if alarm else None
    row.over = match.stage.over
    if (addresses := match.table.addresses()) != match.stored_addresses:
        matches.set_addresses(match.session, match.name, addresses)
