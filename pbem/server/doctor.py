"""Checks a home from its settings to a round trip by mail, and says how to fix what fails."""

import errno
import os
import shlex
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from pbem.mail.sending import SmtpSender
from pbem.referee.stored.reply_context import KEY
from pbem.resources import UserError
from pbem.server import courier, habits, layout, pace, round_trip
from pbem.server.errors import describe
from pbem.server.findings import Finding
from pbem.server.home import Home, load_home, prepare, real_clock
from pbem.server.polling import PolledAccount
from pbem.server.receiving import receiver_for
from pbem.server.watch import run_alert_command
from pbem.store import copying, inbox, matches

_LEAST_FREE_BYTES = 200_000_000
# A reply quotes the mail that it answers, and its map.
_LARGE_REPLY_BYTES = 1_000_000
_MAILS_FOR_A_VERDICT = 10


def examine(path: Path, wait: float) -> Iterator[Finding]:
    """Run the checks in order, leaving out any that needs one that failed."""
    try:
        home = load_home(path)
    except (UserError, OSError) as error:
        yield Finding("FAILED", "settings", describe(error))
        return
    yield Finding("ok", "settings", str(path / layout.SETTINGS))
    yield from _advice(home)
    yield _check("permissions", partial(_permissions, path))
    yield _check("disk", partial(_disk, path))
    if home.config.alert_command:
        yield _check("alerts", partial(_alert_command, home))
    with closing(home.database):
        yield (database := _check("database", partial(_database, home)))
        if database.verdict != "ok":
            return
        ways_work = True
        for subject, check in (("imap", _imap), ("receiver", _receiver), ("smtp", _smtp)):
            if getattr(home.config, subject):
                yield (way := _check(subject, partial(check, home)))
                ways_work &= way.verdict == "ok"
        if ways_work and home.config.smtp:
            yield from _round_trip(home, wait)
        if ways_work and (home.config.imap or (home.config.listen and home.config.listen.lmtp)):
            with home.database.reading() as session:
                mails = inbox.latest_relayed(session, _MAILS_FOR_A_VERDICT)
            yield habits.of_verdicts(home.config.trusted_host, mails)


def _round_trip(home: Home, wait: float) -> list[Finding]:
    try:
        return list(habits.of_keys(home.config, round_trip.make(home, wait)))
    except Exception as error:
        return [Finding("FAILED", "round trip", describe(error))]


def _check(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding("ok", subject, check())
    except Exception as error:
        return Finding("FAILED", subject, describe(error))


def _advice(home: Home) -> Iterator[Finding]:
    config = home.config
    if config.rehearsal:
        yield Finding("note", "rehearsal", "commands may set the time: not for a real campaign")
    if not config.operator:
        yield Finding("note", "operator", "none is set, so alerts go to the masters")
    if config.operator == config.address:
        yield Finding("note", "operator", "it is the server's own address: who reads its alerts?")
    if (most := config.limits.mail_bytes) < _LARGE_REPLY_BYTES:
        yield Finding("note", "mail_bytes", f"{most} bytes is so few that orders may be refused")
    if not config.smtp:
        yield Finding("note", "smtp", f"none is set, so mail stays in {home.path / layout.MAILDIR}")


def _permissions(path: Path) -> str:
    files = layout.own_files(path)
    if foreign := [file for file in files if file.stat().st_uid != os.geteuid()]:
        raise UserError(
            f"{foreign[0]} belongs to another user: always run pbem as the home's owner,"
            " and chown its files back"
        )
    if exposed := [file for file in files if file.stat().st_mode & 0o077]:
        raise UserError(f"others may read secrets: chmod go= {shlex.join(map(str, exposed))}")
    mode = path.stat().st_mode
    if mode & stat.S_IWOTH and not mode & stat.S_ISVTX:
        raise UserError(f"anybody may replace its files: chmod o-w {shlex.quote(str(path))}")
    return "only their owner can read the home's files"


def _disk(path: Path) -> str:
    free = shutil.disk_usage(path).free
    if free < _LEAST_FREE_BYTES:
        raise UserError(f"only {free // 10**6} MB are free: free some space, or lower keep_days")
    return f"{free // 10**6} MB free"


def _alert_command(home: Home) -> str:
    run_alert_command(home.config.alert_command, "`pbem doctor` is testing this. Nothing failed.")
    return "alert_command took a test alert: see that it reached you"


def _database(home: Home) -> str:
    prepare(home)
    if damage := copying.damage_in(home.database):
        raise UserError(f"it is damaged ({damage}): `pbem restore` puts a backup in its place")
    with home.database.transaction() as session:
        count = len(matches.names(session))
    return f"{home.database.file or 'PostgreSQL'}, with {count} match{'es' * (count != 1)}"


def _imap(home: Home) -> str:
    assert home.config.imap
    account = PolledAccount(home, home.config.imap, real_clock)
    with closing(account.poller(lambda _: None).mailbox) as mailbox:
        mailbox.connect()
        folders = mailbox.folders()
    account.forget_refusal()
    # A plus folder's name is a key, which is a secret.
    shown = [name for name in folders if not KEY.search(name)]
    plus = f" and plus folders ({count})" if (count := len(folders) - len(shown)) else ""
    return f"logged in, and watching {', '.join(shown)}{plus}"


def _receiver(home: Home) -> str:
    listen = home.config.receiver
    assert listen
    receiver = receiver_for(home, listen, real_clock, lambda: None)
    try:
        receiver.start()
    except UserError as error:
        in_use = getattr(error.__cause__, "errno", None) == errno.EADDRINUSE
        if not (in_use and layout.is_served(home.path)):
            raise
        return f"`pbem serve` has {listen.address}"
    receiver.stop()
    return f"{listen.address} is free"


def _smtp(home: Home) -> str:
    with closing(courier.sender_for(home, courier.HURRIED_SECONDS)) as sender:
        assert isinstance(sender, SmtpSender) and home.config.smtp
        sender.connect()
    with home.database.transaction() as session:
        pace.forget_refused_login(session)
    return "logged in" if home.config.smtp.endpoint.user else "connected, with no login"
