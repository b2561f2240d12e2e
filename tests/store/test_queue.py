"""Which mail or alarm is next, and which a second process may take meanwhile."""

from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy.exc import OperationalError

from pbem.store import contents, locks, marks, outbox, queue, schema
from pbem.store import database as module
from pbem.store.database import Database
from pbem.store.tables import Delivery, Fate, MatchRow
from tests.store.test_queries import incoming, match, outgoing, store
from tests.support.table import START

MINUTE = timedelta(minutes=1)
NOW = START + 30 * MINUTE


def mail(lane, minute, **columns):
    name = f"{lane}{minute}".encode()
    return incoming(name, START + minute * MINUTE, lane=lane, **columns)


def taken(session):
    found = []
    while row := queue.next_mail(session, NOW):
        row.fate = Fate.HANDLED
        found.append(row.raw.decode())
    return found


@pytest.fixture
def session(database):
    with database.transaction() as session:
        yield session


@pytest.fixture
def shared(postgresql, monkeypatch):
    monkeypatch.setattr(module, "BUSY_SECONDS", 0.1)
    with closing(Database(postgresql.new_database())) as database:
        schema.upgrade(database)
        with database.transaction() as session:
            store(session, match("a", wake_at=START), match("b", wake_at=START + MINUTE))
        yield database


def test_a_mail_that_is_put_off_holds_up_its_own_match_alone(session):
    store(session, *(match(name, wake_at=START + 9 * MINUTE) for name in "ab"))
    store(session, mail("a", 1, retry_at=NOW + MINUTE), mail("a", 2), mail("b", 3), mail(None, 4))
    assert taken(session) == ["b3", "None4"]
    assert queue.claim_alarm(session, NOW, NOW)[0] == "b"
    assert queue.next_mail(session, NOW + MINUTE).raw == b"a1"


def test_a_mail_with_no_lane_is_overtaken_only_while_it_is_put_off(session):
    store(session, match("a", wake_at=START + 2 * MINUTE), mail(None, 1), mail("a", 3))
    assert queue.claim_mail(session, NOW) is queue.claim_alarm(session, NOW, NOW) is None
    assert queue.waits_without_lane(session, NOW)
    queue.next_mail(session, NOW).retry_at = NOW + MINUTE
    assert not queue.waits_without_lane(session, NOW)
    assert queue.claim_mail(session, NOW).raw == b"a3"
    assert queue.claim_alarm(session, NOW, NOW)[0] == "a"


def test_an_alarm_waits_for_the_mailbox_and_for_mail_of_its_very_instant(session):
    store(session, match("a", wake_at=START))
    assert queue.claim_alarm(session, NOW, START - MINUTE) is None
    assert queue.claim_alarm(session, NOW, START) == ("a", START)
    store(session, mail("a", 0))
    assert queue.claim_alarm(session, NOW, NOW) is None


def test_a_clock_that_jumped_back_strands_no_mail(session):
    store(session, mail("a", 1, retry_at=NOW + timedelta(days=30)))
    assert taken(session) == ["a1"]


def test_matches_take_turns_to_send_and_answers_go_before_their_matchs_other_mail(database):
    for name in ("a1", "a2", "a3", "b1", "b2", "a-answer", "a4", "c-answer", "c1"):
        with database.transaction() as session:
            outbox.add(session, outgoing(name.encode(), match=name[0], answer="-" in name))
    sent = []
    with database.transaction() as session:
        while row := outbox.next_due(session, START):
            row.delivery = Delivery.SENT
            sent.append(row.raw.decode())
    assert sent == ["a-answer", "c-answer", "a1", "b1", "c1", "a2", "b2", "a3", "a4"]


@pytest.mark.slow
def test_a_second_process_passes_over_a_claimed_match(shared):
    with shared.transaction() as session:
        store(session, mail("a", 2), mail("a", 3), mail("b", 4))
    for claim, expected in (
        (lambda session: (row := queue.claim_mail(session, NOW)) and row.raw, [b"a2", b"b4"]),
        (lambda session: (due := queue.claim_alarm(session, NOW, NOW)) and due[0], ["a", "b"]),
    ):
        with (
            shared.transaction(shared=True) as first,
            shared.transaction(shared=True) as second,
            shared.transaction(shared=True) as third,
        ):
            assert [claim(first), claim(second), claim(third)] == [*expected, None]


@pytest.mark.slow
@pytest.mark.parametrize(
    "work",
    [lambda session: locks.match_row(session, "a"), lambda session: marks.put(session, "m", NOW)],
)
def test_shared_transactions_wait_for_each_others_matches_and_marks(shared, work):
    with shared.transaction(shared=True) as first:
        work(first)
        with pytest.raises(OperationalError), shared.transaction(shared=True) as second:
            work(second)


@pytest.mark.slow
@pytest.mark.parametrize("first_is_shared", [True, False])
def test_an_ordinary_transaction_overlaps_no_shared_one(shared, first_is_shared):
    with shared.transaction(shared=first_is_shared) as first:
        contents.put(first, b"a file")
        with pytest.raises(OperationalError), shared.transaction(shared=not first_is_shared) as two:
            marks.get(two, "m")


@pytest.mark.slow
def test_locking_a_match_shows_what_was_written_since_it_was_first_read(shared):
    with shared.transaction(shared=True) as first:
        seen = first.get(MatchRow, "a")
        with shared.transaction(shared=True) as second:
            locks.match_row(second, "a").state = "newer"
        assert locks.match_row(first, "a").state == seen.state == "newer"


@pytest.mark.slow
def test_a_server_waits_for_a_mail_that_another_is_storing(shared):
    with shared.arriving(), pytest.raises(OperationalError):
        shared.await_arrivals()
    shared.await_arrivals()
