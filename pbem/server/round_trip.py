"""Mails the server itself, to learn what its provider does to the carriers of a key."""

import time
from contextlib import ExitStack, closing
from dataclasses import dataclass

from pbem.mail.addresses import with_tag
from pbem.mail.compose import Draft, compose
from pbem.mail.errors import Deferred, Rejected
from pbem.mail.reading import read_letter
from pbem.mail.reading.mime import split_mail
from pbem.referee.keys import key_reference
from pbem.referee.stored.reply_context import new_key
from pbem.resources import UserError
from pbem.server import courier, layout
from pbem.server.errors import describe
from pbem.server.home import Home, real_clock
from pbem.server.polling import PolledAccount
from pbem.server.receiving import receiver_for
from pbem.store import inbox
from pbem.store.tables import Fate

_PAUSE_SECONDS = 1.0


@dataclass(frozen=True, kw_only=True)
class RoundTrip:
    keeps_id: bool
    keeps_references: bool
    keeps_reply_to: bool
    # What befell the mail to a plus address. Empty if it came back, or none was sent.
    plus_failure: str
    plus_folder: bool


def make(home: Home, wait: float) -> RoundTrip:
    """Send probes and wait for them, or raise. Players' mail is stored meanwhile as always."""
    config = home.config
    # They are shaped as keys, since only such a plus folder is read.
    plain, tagged = new_key(), new_key()
    awaited, plus_failure = {plain}, ""
    with home.database.reading() as session:
        known = inbox.last_number(session)
    with ExitStack() as running:
        if config.receiver and not layout.is_served(home.path):
            receiver = receiver_for(home, config.receiver, real_clock, lambda: None)
            receiver.start()
            running.callback(receiver.stop)
        _send(home, config.address, plain)
        if config.plus_addressing:
            try:
                _send(home, with_tag(config.address, tagged), tagged)
                awaited.add(tagged)
            except (Rejected, Deferred) as error:
                plus_failure = f"was refused ({describe(error)})"
        back, bounced = _await(home, awaited, known, wait)
    if plain in bounced:
        raise UserError(
            f"a mail to {config.address} bounced: check `address`, and read the bounce for a"
            " blocked account"
        )
    if plain not in back:
        raise UserError(
            f"a mail to {config.address} did not come back in {wait:g} s: check that this address"
            " leads to the server, and that no filter moves its mail; --wait allows more time"
        )
    if tagged in awaited - back.keys():
        plus_failure = "bounced" if tagged in bounced else "did not come back"
    headers = split_mail(back[plain])[0]
    return RoundTrip(
        keeps_id=plain in headers.first("message-id"),
        keeps_references=plain in headers.first("references"),
        keeps_reply_to=with_tag(config.address, plain) in headers.addresses("reply-to"),
        plus_failure=plus_failure,
        plus_folder=_has_folder(home, tagged),
    )


def _has_folder(home: Home, token: str) -> bool:
    imap = home.config.imap
    folders = PolledAccount(home, imap, real_clock).cursors() if imap else []
    return any(token in cursor.folder.lower() for cursor in folders)


def _send(home: Home, to: str, token: str) -> None:
    address = home.config.address
    draft = Draft(
        sender_name="pbem",
        sender=address,
        to_name="",
        to=to,
        reply_to=with_tag(address, token),
        subject=f"[pbem] doctor {token}",
        message_id=f"<{token}@{home.server_settings.domain}>",
        references=(key_reference(token, home.server_settings.domain),),
        date=real_clock(),
        text="`pbem doctor` sent this to check that mail comes back. It can be deleted.",
        auto="auto-generated",
    )
    with closing(courier.sender_for(home)) as sender:
        sender.send(address, to, compose(draft))


def _await(
    home: Home, tokens: set[str], known: int, wait: float
) -> tuple[dict[str, bytes], set[str]]:
    """The probes that reach the inbox table, by whichever way, and those that bounce."""
    back: dict[str, bytes] = {}
    bounced: set[str] = set()
    until = time.monotonic() + wait
    while True:
        if home.config.imap:
            PolledAccount(home, home.config.imap, real_clock).poller(lambda _: None).poll_once()
        with home.database.transaction() as session:
            for row in inbox.after(session, known):
                known = max(known, row.id or 0)
                for token in (token for token in tokens if token.encode() in row.raw):
                    row.fate, row.note = Fate.IGNORED, "Sent by `pbem doctor`."
                    if read_letter(row.raw).kind == "bounce":
                        bounced.add(token)
                    else:
                        back[token] = row.raw
        if back.keys() | bounced == tokens or time.monotonic() >= until:
            return back, bounced
        time.sleep(_PAUSE_SECONDS)
