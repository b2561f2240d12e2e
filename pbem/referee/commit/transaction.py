"""Ends a transaction on a match: runs what no longer waits, tells everybody, and stores it all."""

from collections.abc import Sequence

from pbem.games.contract import Seat
from pbem.games.moves import Settle
from pbem.referee import allowances, restored, secrecy
from pbem.referee.clock import closing
from pbem.referee.clock.alarms import next_alarm
from pbem.referee.commit.final_mail import send_final_mail
from pbem.referee.commit.former_holders import tell_former_holders
from pbem.referee.commit.rendering import QueuedMail, queue_mails
from pbem.referee.facts.notices import Notice
from pbem.referee.match import Match, StageChange
from pbem.referee.news import quiet
from pbem.referee.news.telling import send_news
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.stored.journal import Snapshot
from pbem.store import matches
from pbem.store.tables import JournalRow, SnapshotRow


def commit(
    match: Match, replies: Sequence[OutgoingMail] = (), writer: Seat | None = None
) -> list[QueuedMail]:
    """End the transaction on a match.

    `replies` answer the mail that began it, if one did, and `writer` pays for the mail it causes.
    """
    over_allowance = writer is not None and quiet.begin_if_over_allowance(match, writer)
    restored.read_newcomers_again(match)
    restored.forget_settled(match)
    if not (match.referee.review or match.stage.over or restored.awaited(match)):
        match.play(Settle())
        closing.close_early_if_ready(match)
    if match.unsaved.preview and match.referee.review:
        closing.show_preview(match)
    secrecy.announce_masters_seat(match)
    secrecy.print_looks(match)
    tell_former_holders(match)
    send_news(match, replies, put_off=over_allowance and quiet.can_put_off(match))
    if writer is not None:
        allowances.charge_for_mail(match, writer)
    _store_history(match)
    if match.stage.over and not match.row.over:
        send_final_mail(match)
    queued = queue_mails(match)
    _store_match(match)
    return queued


def _store_history(match: Match) -> None:
    session, unsaved = match.session, match.unsaved
    for entry in unsaved.entries:
        session.add(
            JournalRow(match=match.name, number=entry.number, entry=entry.model_dump_json())
        )
    for number in unsaved.undone:
        session.get_one(SnapshotRow, (match.name, number)).undone = True
    if unsaved.stage_change:
        session.add(
            SnapshotRow(
                match=match.name,
                number=match.referee.entries,
                report=unsaved.report,
                snapshot=_snapshot(match, unsaved.stage_change).model_dump_json(),
            )
        )
        match.referee.note_digest(match.now)


def _snapshot(match: Match, stage_change: StageChange) -> Snapshot:
    events = match.unsaved.news[stage_change.news :]
    return Snapshot(
        at=match.now,
        turn=stage_change.stage.turn if stage_change.stage else 0,
        before=stage_change.state and stage_change.state.model_dump(mode="json"),
        after=match.state.model_dump(mode="json"),
        events=tuple(e.model_dump(mode="json") for e in events if not isinstance(e, Notice)),
        digest=match.unsaved.digest,
        revision=stage_change.revision,
    )


def _store_match(match: Match) -> None:
    row, alarm = match.row, next_alarm(match)
    if match.rules is not match.stored_rules:
        row.rules = match.rules.model_dump_json()
    row.state = match.state.model_dump_json()
    match.store_referee_state()
    row.wake_at = alarm[0] if alarm else None
    row.over = match.stage.over
    if (addresses := match.referee.addresses()) != match.stored_addresses:
        matches.set_addresses(match.session, match.name, addresses)
