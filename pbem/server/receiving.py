"""Sets up the receiver, which stores the mail that comes by SMTP or LMTP."""

from collections.abc import Callable
from datetime import datetime

from pbem.mail.receiver import Receiver
from pbem.server import arrivals
from pbem.server.config import Listen
from pbem.server.home import Clock, Home
from pbem.server.watch import Watch


def receiver_for(
    home: Home,
    listen: Listen,
    clock: Clock,
    stored: Callable[[], None],
    turned_away: Callable[[datetime], None] = lambda at: None,
) -> Receiver:
    watch = Watch(home, clock)

    def store(raw: bytes, _sender: str, _recipients: tuple[str, ...]) -> None:
        with watch.over("storing"), arrivals.arriving(home, clock, turned_away) as now:
            # Only under LMTP is there a mail server in front, to have checked the sender.
            arrivals.store_mail(home, raw, now, direct=not listen.lmtp)
        stored()

    host, port = listen.host_and_port
    limit = home.config.limits.mail_bytes
    return Receiver(
        home.config.address, store, host=host, port=port, max_bytes=limit, lmtp=listen.lmtp
    )
