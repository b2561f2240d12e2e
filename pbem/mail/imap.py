"""An IMAP mailbox: what is new in the inbox, spam and plus folders, and waiting for more."""

import itertools
import logging
import re
import selectors
import socket
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from imapclient import DELETED, IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from pbem.mail.cursors import Backlog, Cursor, earliest, resume
from pbem.mail.endpoints import Endpoint, Login
from pbem.mail.errors import Unavailable
from pbem.mail.folders import INBOX, check_destination, named_after_tag, named_like_junk
from pbem.mail.headers import one_line
from pbem.resources import decode_text

# Below this level imapclient logs whole mails, and tokens too.
logging.getLogger("imapclient").setLevel(logging.WARNING)

_HEADER_BYTES = 64 * 1024
_UIDS_PER_COMMAND = 500
_LISTINGS = 3
_GLANCE = 0.05
# A notice that comes in the same packet as the start of IDLE is seen only when IDLE ends. That
# is likeliest just after other mail, so the first spells are short. All are counted in glances.
_FIRST_SPELLS = (2, 8, 32)
_LONGEST_SPELL = 200
_SECONDS_WITHOUT_IDLE = 5.0


@dataclass(frozen=True, slots=True)
class Arrival:
    """A mail and when the mailbox got it. If it is `oversize`, `raw` holds only its headers."""

    raw: bytes = field(repr=False)
    arrived: datetime
    folder: str
    uid: int
    size: int
    oversize: bool


StoreArrival = Callable[[Arrival, Cursor], object]


@dataclass(frozen=True, slots=True, order=True)
class _Listed:
    arrived: datetime
    uid: int
    folder: str
    size: int


class _Shifted(Unavailable):
    """The mailbox no longer matches its listing: someone else is moving mail."""


class ImapMailbox:
    """One connection, for one thread. It raises `Unavailable`, and must then connect again."""

    def __init__(
        self,
        endpoint: Endpoint,
        login: Login,
        *,
        not_before: datetime,
        max_bytes: int,
        move_to: str = "",
        plus_tags: re.Pattern[str] | None = None,
        timeout: float = 60,
    ) -> None:
        check_destination(move_to)
        self._endpoint = endpoint
        self._login = login
        self._not_before = not_before
        self._max_bytes = max_bytes
        self._move_to = move_to
        self._plus_tags = plus_tags
        self._timeout = timeout
        self._client: Any = None
        self._selected = ""
        self._inbox_listed: object = None

    def connect(self) -> None:
        """Log in, unless that is done already."""
        if self._client:
            return
        endpoint = self._endpoint
        secret = self._login.reveal(endpoint)
        with self._talking(), ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._client = IMAPClient(
                endpoint.host,
                endpoint.port,
                ssl=endpoint.implicit_tls,
                ssl_context=endpoint.tls_context() if endpoint.implicit_tls else None,
                timeout=self._timeout,
            )
            self._client.normalise_times = False
            self._client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if endpoint.starttls:
                if not self._client.has_capability("STARTTLS"):
                    raise endpoint.lacks_starttls()
                self._client.starttls(endpoint.tls_context())
            self._log_in(secret)
            on_failure.pop_all()

    def close(self) -> None:
        """Hang up without LOGOUT, which on a dead connection would wait out the timeout."""
        client, self._client, self._selected = self._client, None, ""
        if client:
            with suppress(OSError):
                client.shutdown()

    def folders(self) -> tuple[str, ...]:
        """The folders to watch. The inbox is last, so mail rescued from spam is seen in one."""
        with self._talking():
            listing = self._client.list_folders()
        others = []
        for raw_flags, raw_delimiter, name in listing:
            flags = {flag.lower() for flag in raw_flags}
            delimiter = decode_text(raw_delimiter or b"/")
            if name == self._move_to or flags & {b"\\noselect", b"\\nonexistent"}:
                continue
            is_junk = b"\\junk" in flags or named_like_junk(name, delimiter)
            if is_junk or (self._plus_tags and named_after_tag(name, delimiter, self._plus_tags)):
                others.append(name)
        return (*others, INBOX)

    def fetch(
        self, cursors: Iterable[Cursor], store: StoreArrival, stop: threading.Event | None = None
    ) -> None:
        """Hand `store` each new mail, oldest first. Whatever it raises ends the pass, unchanged."""
        known = {cursor.folder: cursor for cursor in cursors}
        for _ in range(_LISTINGS - 1):
            with suppress(_Shifted):
                return self._fetch_listed(known, store, stop)
        return self._fetch_listed(known, store, stop)

    def wait(self, seconds: float, *stops: threading.Event) -> None:
        """Return when the inbox may have news, any of `stops` is set, or the time is up."""
        with self._talking():
            if not self._client.has_capability("IDLE"):
                glances = round(min(seconds, _SECONDS_WITHOUT_IDLE) / _GLANCE)
                _watch(glances, time.sleep, stops)
            elif _mark(self._select(INBOX)) == self._inbox_listed:
                self._idle(max(1, round(seconds / _GLANCE)), stops)

    def _idle(self, glances: int, stops: tuple[threading.Event, ...]) -> None:
        # The socket is watched directly, since `idle_check` takes a closed one for a quiet one.
        with selectors.DefaultSelector() as selector:
            selector.register(self._client.socket(), selectors.EVENT_READ)
            for spell in itertools.chain(_FIRST_SPELLS, itertools.repeat(_LONGEST_SPELL)):
                self._client.idle()
                woken = _watch(min(spell, glances), selector.select, stops)
                _, notices = self._client.idle_done()
                glances -= spell
                # Dovecot holds a notice back for half a second, and ending IDLE does not free it.
                if woken or notices or glances <= 0 or self._client.noop()[1]:
                    return

    def _log_in(self, secret: str) -> None:
        user = self._endpoint.user
        try:
            if self._login.oauth:
                self._client.oauth2_login(user, secret)
            elif (user + secret).isascii():
                self._client.login(user, secret)
            else:
                self._client.plain_login(user, secret)
        except LoginError as error:
            if isinstance(error.__context__, IMAPClientAbortError):
                raise self._endpoint.broken(ConnectionError("it hung up at login")) from None
            raise self._login.refused(self._endpoint, str(error)) from None

    def _fetch_listed(
        self, known: dict[str, Cursor], store: StoreArrival, stop: threading.Event | None
    ) -> None:
        backlogs: dict[str, Backlog] = {}
        listed: list[_Listed] = []
        for folder in self.folders():
            with self._talking():
                if self._is_read_to_its_end(known.get(folder)):
                    continue
                backlogs[folder], mails = self._list(folder, known.get(folder))
            listed += mails
        stored = []
        for mail in sorted(listed):
            if stop and stop.is_set():
                break
            cursor = backlogs[mail.folder].advance(mail.uid, mail.arrived)
            store(self._download(mail, cursor.uidvalidity), cursor)
            known[mail.folder] = cursor
            stored.append(mail)
        # Tidying comes last, so that a folder that cannot take mail holds up no order.
        if self._move_to:
            for mail in stored:
                self._move(mail, known[mail.folder].uidvalidity)

    def _is_read_to_its_end(self, cursor: Cursor | None) -> bool:
        """Ask with one command instead of three, since plus folders come in hundreds."""
        # STATUS may be out of date for the selected folder, and `wait` needs the inbox listed.
        if cursor is None or cursor.folder in (INBOX, self._selected):
            return False
        status = self._client.folder_status(cursor.folder, ["UIDVALIDITY", "UIDNEXT"])
        found = status.get(b"UIDVALIDITY"), status.get(b"UIDNEXT")
        return found == (cursor.uidvalidity, cursor.last_uid + 1)

    def _list(self, folder: str, saved: Cursor | None) -> tuple[Backlog, list[_Listed]]:
        status = self._select(folder)
        if folder == INBOX:
            self._inbox_listed = _mark(status)
        cursor = resume(saved, folder, status[b"UIDVALIDITY"], self._not_before)
        self._client.noop()
        if cursor.last_uid:
            # "n:*" includes the highest UID even when that is below n.
            found = self._client.search(["UID", f"{cursor.last_uid + 1}:*"])
            uids = [uid for uid in found if uid > cursor.last_uid]
            mails = list(self._describe(folder, uids))
        else:
            # SINCE compares days, in a time zone of the server's choosing.
            start = earliest(cursor, self._not_before)
            uids = self._client.search(["SINCE", start.date() - timedelta(days=2)])
            mails = [mail for mail in self._describe(folder, uids) if mail.arrived >= start]
        highest = max([status.get(b"UIDNEXT", 1) - 1, *uids])
        return Backlog(cursor, (mail.uid for mail in mails), highest), mails

    def _describe(self, folder: str, uids: list[int]) -> Iterator[_Listed]:
        for start in range(0, len(uids), _UIDS_PER_COMMAND):
            batch = uids[start : start + _UIDS_PER_COMMAND]
            answers = self._client.fetch(batch, ["INTERNALDATE", "RFC822.SIZE"])
            for uid in batch:
                facts = answers.get(uid, {})
                if not facts.get(b"INTERNALDATE"):
                    raise self._withheld(folder, uid)
                arrived = facts[b"INTERNALDATE"].astimezone(UTC)
                yield _Listed(arrived, uid, folder, facts[b"RFC822.SIZE"])

    def _download(self, mail: _Listed, uidvalidity: int) -> Arrival:
        oversize = mail.size > self._max_bytes
        section = f"BODY.PEEK[HEADER]<0.{_HEADER_BYTES}>" if oversize else "BODY.PEEK[]"
        with self._talking():
            self._return_to(mail, uidvalidity)
            answer = self._client.fetch([mail.uid], [section]).get(mail.uid, {})
        raw = next((value for key, value in answer.items() if key.startswith(b"BODY[")), None)
        if raw is None or (mail.size and not raw):
            raise self._withheld(mail.folder, mail.uid)
        return Arrival(raw, mail.arrived, mail.folder, mail.uid, mail.size, oversize)

    def _move(self, mail: _Listed, uidvalidity: int) -> None:
        client, uid = self._client, mail.uid
        with self._talking():
            self._return_to(mail, uidvalidity)
            if not client.folder_exists(self._move_to):
                client.create_folder(self._move_to)
            if client.has_capability("MOVE"):
                client.move([uid], self._move_to)
                return
            client.copy([uid], self._move_to)
            client.add_flags([uid], [DELETED], silent=True)
            # A plain EXPUNGE would also destroy what the mailbox's owner has flagged.
            if client.has_capability("UIDPLUS"):
                client.uid_expunge([uid])

    def _return_to(self, mail: _Listed, uidvalidity: int) -> None:
        if self._selected == mail.folder:
            return
        if self._select(mail.folder)[b"UIDVALIDITY"] != uidvalidity:
            raise self._withheld(mail.folder, mail.uid)

    def _select(self, folder: str) -> dict[bytes, int]:
        status: dict[bytes, int] = self._client.select_folder(folder, readonly=not self._move_to)
        self._selected = folder
        return status

    def _withheld(self, folder: str, uid: int) -> _Shifted:
        return _Shifted(
            f"{self._endpoint} lists mail {uid} of {folder} but does not hand it over:"
            " if this lasts, move that mail to another folder"
        )

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except (OSError, IMAPClientAbortError) as error:
            self.close()
            raise self._endpoint.broken(error) from error
        except IMAPClientError as error:
            self.close()
            raise Unavailable(
                f"{self._endpoint} refused a command ({one_line(str(error))[:160]}):"
                " check the mailbox's folders and free space"
            ) from error


def _mark(status: dict[bytes, int]) -> object:
    """What changes in a folder's status when mail comes."""
    return status[b"UIDVALIDITY"], status.get(b"UIDNEXT") or status[b"EXISTS"]


def _watch(
    glances: int, glance: Callable[[float], object], stops: tuple[threading.Event, ...]
) -> bool:
    """Poll briefly up to `glances` times. True as soon as there is news or a stop is set."""
    return any(any(s.is_set() for s in stops) or glance(_GLANCE) for _ in range(glances))
