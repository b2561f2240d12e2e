"""Mails the server itself, to learn whether a player's reply would come back with its key."""

import secrets
import time
from contextlib import ExitStack, closing

from pbem.mail.addresses import with_tag
from pbem.mail.compose import Draft, compose
from pbem.mail.errors import Deferred, Rejected
from pbem.mail.reading import Letter, read_letter
from pbem.resources import UserError
from pbem.server import courier, layout
from pbem.server.arrivals import PolledAccount, receiver_for
from pbem.server.home import Home, real_clock
from pbem.store import inbox
from pbem.store.tables import Fate

_PAUSE_SECONDS = 1.0


def check(home: Home, wait: float) -> str:
    """Send a probe and wait for it, or raise. Players' mail is stored meanwhile as always."""
    config = home.config
    plain, tagged = secrets.token_hex(12), secrets.token_hex(12)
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
            except (Rejected, Deferred) as error:
                raise _no_plus(f"was refused ({error})") from error
        back = _await(home, {plain, tagged} if config.plus_addressing else {plain}, known, wait)
    if plain not in back:
        raise UserError(
            f"a mail to {config.address} did not come back in {wait:g} s: check that this address"
            " leads to the server, and that no filter moves its mail; --wait allows more time"
        )
    if config.plus_addressing and tagged not in back:
        raise _no_plus("did not come back")
    return _verdict(home, keeps_id=plain in back[plain].message_id)


def _no_plus(what: str) -> UserError:
    return UserError(
        f"a mail to a plus address {what}: turn those on at the provider,"
        " or set plus_addressing = false"
    )


def _verdict(home: Home, *, keeps_id: bool) -> str:
    if home.config.plus_addressing:
        rewritten = "" if keeps_id else " (keep those on: the provider rewrites Message-IDs)"
        return f"mail came back, to a plus address too{rewritten}"
    if not keeps_id:
        raise UserError(
            "the provider rewrites Message-IDs, so replies may lose their key:"
            " set plus_addressing = true, or send through another provider"
        )
    return "mail came back with its Message-ID"


def _send(home: Home, to: str, token: str) -> None:
    address = home.config.address
    draft = Draft(
        sender_name="pbem",
        sender=address,
        to_name="",
        to=to,
        subject=f"[pbem] doctor {token}",
        message_id=f"<{token}@{home.server_settings.domain}>",
        date=real_clock(),
        text="`pbem doctor` sent this to check that mail comes back. It can be deleted.",
        auto="auto-generated",
    )
    with closing(courier.sender_for(home)) as sender:
        sender.send(address, to, compose(draft))


def _await(home: Home, tokens: set[str], known: int, wait: float) -> dict[str, Letter]:
    """Wait for the probe to reach the inbox table, by whichever way it comes."""
    back: dict[str, Letter] = {}
    until = time.monotonic() + wait
    while True:
        if home.config.imap:
            PolledAccount(home, home.config.imap, real_clock).poller(lambda _: None).poll_once()
        with home.database.transaction() as session:
            for row in inbox.after(session, known):
                known, letter = max(known, row.id or 0), read_letter(row.raw)
                token = letter.subject.rpartition(" ")[2]
                if token in tokens and letter.kind != "bounce":
                    row.fate, row.note = Fate.IGNORED, "Sent by `pbem doctor`."
                    back[token] = letter
        if back.keys() == tokens or time.monotonic() >= until:
            return back
        time.sleep(_PAUSE_SECONDS)
