"""The tables and their queries mean the same on either database."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from sqlmodel import select

from pbem.store import marks, matches, outbox, pruning, queue
from pbem.store.tables import (
    CursorRow,
    Delivery,
    Fate,
    InboxBytesRow,
    InboxRow,
    KeyRow,
    MatchRow,
    OutboxRow,
    SnapshotRow,
)
from tests.support.table import START

HOUR = timedelta(hours=1)


@pytest.fixture
def session(database):
    with database.transaction() as session:
        yield session


def store(session, *rows):
    """They are read back from the database, not from memory."""
    for row in rows:
        session.add(row)
        session.flush()
    session.expunge_all()


def match(name, **columns):
    documents = dict.fromkeys(("rules", "state", "table"), "{}")
    return MatchRow(name=name, game="g", format=1, secret="s", **documents, **columns)


def incoming(raw, arrived, **columns):
    return InboxRow(arrived=arrived, stored=InboxBytesRow(raw=raw), **columns)


def outgoing(raw, due=START, **columns):
    return OutboxRow(queued=START, due=due, recipient="a@example.org", raw=raw, **columns)


def test_a_time_keeps_its_instant_to_the_microsecond(session):
    repeated_hour = START.replace(
        month=10, day=31, hour=2, microsecond=1, tzinfo=ZoneInfo("Europe/Madrid"), fold=1
    )
    store(session, match("a", wake_at=repeated_hour))
    assert matches.next_to_wake(session)[1].isoformat() == "2027-10-31T01:00:00.000001+00:00"


def test_a_mail_keeps_every_byte(session):
    raw = bytes(range(256)) * 4000
    store(session, incoming(raw, START))
    assert queue.next_mail(session, START).raw == raw


def test_a_cursor_holds_the_largest_numbers_of_imap(session):
    top = 2**32 - 1
    store(session, CursorRow(account="a", folder="ñ", uidvalidity=top, last_uid=top, since=START))
    cursor = session.get(CursorRow, ("a", "ñ"))
    assert (cursor.uidvalidity, cursor.last_uid) == (top, top)


def test_mail_is_taken_by_arrival_and_then_as_it_was_stored(session):
    arrivals = {b"late": START + HOUR, b"first": START, b"second": START}
    store(session, *(incoming(raw, when) for raw, when in arrivals.items()))
    taken = []
    while mail := queue.next_mail(session, START):
        mail.fate = Fate.HANDLED
        taken.append(mail.raw)
    assert taken == [b"first", b"second", b"late"]


def test_a_retry_waits_for_its_time_and_holds_no_other_mail_up(session):
    store(session, outgoing(b"retry", START + HOUR / 2, attempts=1), outgoing(b"new"))
    new = outbox.next_due(session, START)
    assert new.raw == b"new"
    new.delivery = Delivery.SENT
    assert outbox.next_due(session, START) is None
    assert outbox.next_due(session, START + HOUR).raw == b"retry"


def test_only_the_mail_sent_in_the_last_day_counts_against_the_quota(session):
    sent = (outgoing(b"", START - hours * HOUR, delivery=Delivery.SENT) for hours in (1, 23, 25))
    store(session, *sent, outgoing(b"pending"))
    assert outbox.sent_today(session, START) == 2


def test_a_match_with_no_alarm_never_wakes(session):
    store(session, match("a"), match("b", wake_at=START + HOUR), match("c", wake_at=START))
    assert matches.next_to_wake(session) == ("c", START)
    assert matches.due(session, START) == ["c"]


def test_finished_matches_can_be_left_out(session):
    store(session, match("b"), match("a", over=True))
    assert matches.names(session) == ["a", "b"]
    assert matches.names(session, running=True) == ["b"]


def test_a_seats_addresses_are_replaced_in_its_match_alone(session):
    store(session, match("a"), match("b"))
    for name in "ab":
        matches.set_addresses(session, name, [("old@example.org", "Lobos")])
    matches.set_addresses(session, "a", [("new@example.org", "Lobos")])
    assert [row.match for row in matches.seats_of(session, "old@example.org")] == ["b"]
    assert [row.match for row in matches.seats_of(session, "new@example.org")] == ["a"]


def test_a_turn_that_was_taken_back_is_reported_by_its_correction(session):
    rows = (
        SnapshotRow(match="a", number=number, report=report, undone=number == 7, snapshot="{}")
        for number, report in {3: None, 7: 1, 10: 1}.items()
    )
    store(session, match("a"), *rows)
    assert matches.reported_turns(session, "a") == {1: 10}
    assert [row.number for row in matches.snapshots(session, "a")] == [3, 10]
    assert [row.number for row in matches.snapshots(session, "a", undone_too=True, last=2)] == [
        7,
        10,
    ]


def test_a_mark_is_renewed_once_a_period(session):
    renewed = [marks.renew(session, "pruned", START + n * HOUR, 2 * HOUR) for n in range(4)]
    assert renewed == [True, False, True, False]


def test_pruning_keeps_what_may_still_be_handled_or_sent(session):
    store(session, match("running"), match("ended", over=True))
    store(session, *(KeyRow(key=n, match=n, seat="s", ticket="") for n in ("running", "ended")))
    store(session, *(incoming(b"x", START, fate=fate) for fate in Fate))
    store(session, *(outgoing(b"x", delivery=delivery) for delivery in Delivery))
    pruning.prune(session, START + HOUR)
    whole = {row.fate for row in session.exec(select(InboxRow)) if row.raw}
    assert whole == {Fate.QUEUED, Fate.ASIDE}
    assert session.exec(select(OutboxRow.delivery)).all() == [Delivery.PENDING]
    assert session.exec(select(KeyRow.key)).all() == ["running"]
