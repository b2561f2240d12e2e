import logging
import queue
import re
import threading
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta, timezone

import pytest

from pbem.mail.endpoints import Endpoint, Login
from pbem.mail.errors import Insecure, LoginFailed, Unavailable, Unreachable
from pbem.mail.imap import ImapMailbox
from pbem.mail.poller import Poller
from pbem.resources import UserError
from tests.support.certificates import make_certificate
from tests.support.dovecot import imap_server, needs_dovecot, pymap_with_junk
from tests.support.ports import free_port, silent_port

pytestmark = pytest.mark.slow

INIT = datetime(2024, 3, 1, 12, tzinfo=UTC)
PATIENCE = 20


def hour(n):
    return INIT + timedelta(hours=n)


def mail(subject, body="hola"):
    return f"Subject: {subject}\r\n\r\n{body}\r\n".encode()


def mailbox_of(server, url=None, ca_file=None, login=None, **options):
    endpoint = Endpoint.parse(url or server.url, ca_file)
    options = {"not_before": INIT, "max_bytes": 10_000, **options}
    return ImapMailbox(endpoint, login or Login(lambda: server.password), **options)


class Inbox:
    """Stands for the database. It fails once on each subject in `no_room_for`."""

    def __init__(self, server, **options):
        self.arrivals, self.cursors, self.no_room_for = [], {}, set()
        self.stored, self.syncs, self.errors = queue.Queue(), queue.Queue(), queue.Queue()
        self.mailbox = mailbox_of(server, **options)
        self.poller = Poller(
            mailbox=self.mailbox,
            cursors=self.cursors.values,
            store=self.store,
            synced=self.syncs.put,
            failed=self.errors.put,
            clock=lambda: datetime.now(UTC),
            interval=600,
            first_retry=0.02,
            longest_retry=0.1,
        )

    def store(self, arrival, cursor):
        subject = arrival.raw.split()[1].decode()
        if subject in self.no_room_for:
            self.no_room_for.remove(subject)
            raise OSError("disk full")
        self.arrivals.append(arrival)
        self.cursors[cursor.folder] = cursor
        self.stored.put(subject)

    def poll(self):
        self.poller.poll_once()
        return self.news()

    def news(self):
        return [self.stored.get() for _ in range(self.stored.qsize())]

    @contextmanager
    def running(self):
        stop = threading.Event()
        thread = threading.Thread(target=self.poller.run, args=(stop,), daemon=True)
        thread.start()
        try:
            self.syncs.get(timeout=PATIENCE)
            yield
        finally:
            stop.set()
            thread.join(PATIENCE)
        assert not thread.is_alive()


@pytest.fixture
def server():
    with imap_server() as running:
        yield running


def test_each_mail_is_fetched_once_whoever_has_opened_it(server):
    inbox = Inbox(server)
    server.append(mail("a"))
    assert inbox.poll() == ["a"]
    assert inbox.poll() == []
    server.append(mail("b"))
    with server.client() as owner:
        owner.select_folder("INBOX")
        unseen = owner.search("UNSEEN")
        assert len(unseen) == 2
        owner.add_flags(unseen, [b"\\Seen"])
    assert inbox.poll() == ["b"]
    assert inbox.arrivals[1].raw == mail("b")


def test_inbox_and_spam_come_in_order_of_arrival_with_utc_times(server):
    server.append(mail("c"), when=hour(3))
    server.append(mail("a"), when=hour(1).astimezone(timezone(timedelta(hours=9))))
    server.append(mail("b"), "Junk", hour(2))
    inbox = Inbox(server)
    assert inbox.poll() == ["a", "b", "c"]
    assert [(a.arrived, a.arrived.tzinfo) for a in inbox.arrivals] == [
        (hour(n), UTC) for n in (1, 2, 3)
    ]


def test_spam_is_found_by_flag_or_usual_name_and_nothing_else_is_watched():
    with imap_server(junk="Correo no deseado") as server, closing(mailbox_of(server)) as mailbox:
        with server.client() as owner:
            for name in ("Spam", "Sent", "Old.Spam"):
                owner.create_folder(name)
        mailbox.connect()
        assert sorted(mailbox.folders()) == ["Correo no deseado", "INBOX", "Spam"]


@needs_dovecot
def test_mail_filed_under_a_plus_tag_is_fetched_once_and_other_folders_are_left(server):
    inbox = Inbox(server, plus_tags=re.compile(r"key\d"))
    for n, folder in enumerate(["key1", "INBOX.key2", "Trash.key3", "key4s", "INBOX.Bills"]):
        with server.client() as owner:
            owner.create_folder(folder)
        server.append(mail(folder), folder, hour(n))
    assert inbox.poll() == ["key1", "INBOX.key2"]
    assert inbox.poll() == []
    server.append(mail("again"), "key1")
    assert inbox.poll() == ["again"]


def test_mail_from_before_the_start_is_never_fetched_even_after_a_failure(server):
    for subject, when in [("a", 0), ("old", -0.01), ("b", 1), ("older", -900)]:
        server.append(mail(subject), when=hour(when))
    inbox = Inbox(server, not_before=INIT + timedelta(microseconds=500))
    inbox.no_room_for = {"b"}
    with pytest.raises(OSError, match="disk full"):
        inbox.poll()
    assert set(inbox.poll()) == {"a", "b"}
    assert inbox.poll() == []


def test_a_failure_skips_no_mail_whose_uid_is_lower_than_a_stored_one(server):
    inbox = Inbox(server)
    server.append(mail("first"), when=hour(1))
    inbox.poll()
    inbox.syncs.get_nowait()
    server.append(mail("late"), when=hour(3))
    server.append(mail("early"), when=hour(2))
    inbox.no_room_for = {"late"}
    with pytest.raises(OSError, match="disk full"):
        inbox.poll()
    assert inbox.news() == ["early"]
    assert inbox.syncs.empty()
    assert "late" in inbox.poll()
    assert inbox.poll() == []


def test_an_oversize_mail_gives_only_its_headers(server):
    big = mail("big", "line\r\n" * 5000)
    server.append(big)
    inbox = Inbox(server)
    inbox.poll()
    (arrival,) = inbox.arrivals
    assert (arrival.raw, arrival.size, arrival.oversize) == (
        b"Subject: big\r\n\r\n",
        len(big),
        True,
    )


@needs_dovecot
def test_a_new_uidvalidity_rereads_from_shortly_before_the_last_mail(server):
    inbox = Inbox(server)
    server.append(mail("long-ago"), when=hour(1))
    server.append(mail("recent"), when=hour(50))
    inbox.poll()
    with server.client() as owner:
        owner.select_folder("INBOX")
        owner.delete_messages([2])
        owner.expunge()
    server.append(mail("new"), when=hour(49.9))
    before = inbox.cursors["INBOX"]
    server.change_uidvalidity()
    assert inbox.poll() == ["new"]
    assert inbox.cursors["INBOX"].uidvalidity != before.uidvalidity
    assert inbox.poll() == []


def test_since_never_runs_ahead_of_the_clock(server):
    server.append(mail("a"), when=hour(90))
    inbox = Inbox(server)
    Poller(
        mailbox=inbox.mailbox,
        cursors=tuple,
        store=inbox.store,
        synced=inbox.syncs.put,
        failed=inbox.errors.put,
        clock=lambda: hour(5),
    ).poll_once()
    assert inbox.cursors["INBOX"].since == inbox.syncs.get_nowait() == hour(5)


def test_mail_rescued_from_spam_during_a_pass_is_stored_by_that_pass(server):
    server.append(mail("a"), when=hour(1))
    server.append(mail("b"), "Junk", hour(2))
    inbox = Inbox(server)

    def store(arrival, cursor):
        inbox.store(arrival, cursor)
        with server.client() as owner:
            owner.select_folder("Junk")
            if uids := owner.search():
                owner.move(uids, "INBOX")

    with closing(inbox.mailbox):
        inbox.mailbox.connect()
        inbox.mailbox.fetch([], store)
    assert inbox.news() == ["a", "b"]


@pytest.mark.parametrize("options", [{}, {"extra": "imap_capability = IMAP4rev1 UIDPLUS"}])
def test_stored_mail_is_moved_to_a_new_folder_that_is_not_watched(options):
    with imap_server(**options) as server:
        server.append(mail("old"), when=hour(-1))
        server.append(mail("a"), when=hour(1))
        server.append(mail("b"), "Junk", hour(2))
        inbox = Inbox(server, move_to="Leídos")
        assert inbox.poll() == ["a", "b"]
        assert inbox.poll() == []
        with server.client() as owner:
            counts = [owner.select_folder(f)[b"EXISTS"] for f in ("INBOX", "Junk", "Leídos")]
        assert counts == [1, 0, 2]


@needs_dovecot
def test_a_folder_that_cannot_be_made_holds_up_no_mail(server):
    server.append(mail("a"))
    server.append(mail("b"))
    inbox = Inbox(server, move_to="no..such")
    with pytest.raises(Unavailable, match="refused a command"):
        inbox.poll()
    assert inbox.news() == ["a", "b"]


@pytest.mark.parametrize("folder", ["inbox", "Spam"])
def test_mail_cannot_be_moved_to_a_watched_folder(folder):
    with pytest.raises(UserError, match="folder of its own"):
        mailbox_of(None, "imap://ana@localhost", move_to=folder)


def test_mail_that_came_just_before_the_wait_ends_it(server):
    inbox = Inbox(server)
    with closing(inbox.mailbox) as mailbox:
        mailbox.connect()
        mailbox.fetch([], inbox.store)
        server.append(mail("a"))
        waiter = threading.Thread(target=mailbox.wait, args=(600,), daemon=True)
        waiter.start()
        waiter.join(PATIENCE)
        assert not waiter.is_alive()


@pytest.mark.parametrize("start", [imap_server, pymap_with_junk])
def test_a_running_poller_notices_mail_and_rests_when_there_is_none(start):
    with start() as server, (inbox := Inbox(server)).running():
        with pytest.raises(queue.Empty):
            inbox.syncs.get(timeout=0.3)
        for subject in "ab":
            server.append(mail(subject))
            assert inbox.stored.get(timeout=PATIENCE) == subject
    assert inbox.errors.empty()


def test_a_server_without_idle_is_polled(monkeypatch):
    monkeypatch.setattr("pbem.mail.imap._SECONDS_WITHOUT_IDLE", 0.1)
    with (
        imap_server(extra="imap_capability = IMAP4rev1") as server,
        (inbox := Inbox(server)).running(),
    ):
        server.append(mail("a"))
        assert inbox.stored.get(timeout=PATIENCE) == "a"
    assert inbox.errors.empty()


def test_a_nudge_reads_the_mailbox_past_that_moment(server):
    with (inbox := Inbox(server)).running():
        server.append(mail("spam"), "Junk")
        asked = datetime.now(UTC)
        inbox.poller.nudge()
        assert inbox.syncs.get(timeout=PATIENCE) >= asked
        assert inbox.news() == ["spam"]


def test_a_running_poller_retries_a_mail_that_could_not_be_stored(server):
    with (inbox := Inbox(server)).running():
        inbox.no_room_for = {"a"}
        server.append(mail("a"))
        assert inbox.stored.get(timeout=PATIENCE) == "a"
    assert str(inbox.errors.get_nowait()) == "disk full"


@needs_dovecot
def test_a_dropped_connection_is_reported_and_made_again_with_a_fresh_secret(server):
    asked = []
    login = Login(lambda: asked.append(1) or server.password)
    with (inbox := Inbox(server, login=login)).running():
        server.stop()
        for _ in range(3):
            assert isinstance(inbox.errors.get(timeout=PATIENCE), Unreachable)
        assert inbox.syncs.empty()
        server.start()
        server.append(mail("a"))
        assert inbox.stored.get(timeout=PATIENCE) == "a"
    assert len(asked) > 1


def first_pauses(poller):
    pauses = []

    class Impatient(threading.Event):
        def wait(self, timeout):
            pauses.append(timeout)
            if len(pauses) == 5:
                self.set()

    poller.run(Impatient())
    return pauses


def test_retries_slow_down_up_to_a_limit():
    inbox = Inbox(None, url=f"imap://ana@127.0.0.1:{free_port()}", login=Login(lambda: "x"))
    assert first_pauses(inbox.poller) == [0.02, 0.04, 0.08, 0.1, 0.1]


@needs_dovecot
def test_a_refused_login_is_tried_again_only_after_minutes(server):
    inbox = Inbox(server, login=Login(lambda: "wrong"))
    assert [pause / 60 for pause in first_pauses(inbox.poller)] == [5, 10, 20, 30, 30]
    assert inbox.errors.qsize() == 5


@pytest.mark.parametrize("scheme", ["imap", "imaps"])
def test_a_server_that_never_speaks_times_out(scheme):
    with silent_port() as port, pytest.raises(Unreachable, match="timed out"):
        url = f"{scheme}://ana@127.0.0.1:{port}"
        mailbox_of(None, url, login=Login(lambda: "x"), timeout=0.1).connect()


def test_tls_needs_a_trusted_certificate(tmp_path, tmp_path_factory):
    ours, other = make_certificate(tmp_path), make_certificate(tmp_path_factory.mktemp("other"))
    with imap_server(certificate=ours) as server:
        for url, ca_file in [(server.tls_url, None), (server.url, other.path)]:
            with pytest.raises(Insecure, match="not trusted"):
                mailbox_of(server, url, ca_file).connect()
        server.append(mail("a"))
        assert Inbox(server, url=server.url, ca_file=ours.path).poll() == ["a"]
        with (inbox := Inbox(server, url=server.tls_url, ca_file=ours.path)).running():
            server.append(mail("b"))
            assert [inbox.stored.get(timeout=PATIENCE) for _ in "ab"] == ["a", "b"]


def test_off_loopback_no_password_goes_to_a_server_without_starttls(server, monkeypatch):
    monkeypatch.setattr(Endpoint, "loopback", False)
    with pytest.raises(Insecure, match="no STARTTLS"):
        mailbox_of(server).connect()


@pytest.mark.parametrize(("secret", "oauth"), [("t0ken", True), ("pa55", False), ("año", False)])
def test_logins_work_and_leave_no_secret_in_logs_or_errors(secret, oauth, caplog):
    caplog.set_level(logging.DEBUG)
    with imap_server(password=secret) as server:
        inbox = Inbox(server, login=Login(lambda: secret, oauth))
        inbox.poll()
        assert inbox.syncs.qsize() == 1
        with pytest.raises(LoginFailed, match="refused the login") as caught:
            mailbox_of(server, login=Login(lambda: secret + "x", oauth)).connect()
    assert secret not in str(caught.value)
    assert not caplog.records
