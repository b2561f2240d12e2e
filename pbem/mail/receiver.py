"""Takes the server's own mail by SMTP or LMTP, and acknowledges it only once it is stored."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session, syntax

from pbem.mail.addresses import split_tag, valid_address
from pbem.mail.headers import one_line
from pbem.mail.listener import Listener

log = logging.getLogger(__name__)

StoreReceived = Callable[[bytes, str, tuple[str, ...]], object]

_MOST_RECIPIENTS = 100
# Past this size a mail waits for its turn, which bounds the memory and holds up no plain order.
_LARGE_BYTES = 500_000
_END_OF_DATA = b"\r\n.\r\n"
_TRY_LATER = "451 4.3.0 The mail could not be stored; try again later"


class Receiver:
    """`store(raw, sender, recipients)` runs in the receiver's thread, one mail at a time.

    `raw` opens with the envelope, as Return-Path and Delivered-To. A bounce's sender is empty.
    """

    def __init__(
        self,
        address: str,
        store: StoreReceived,
        *,
        host: str,
        port: int,
        max_bytes: int,
        lmtp: bool = False,
    ) -> None:
        self.port = port
        self._host = host
        self._address = address
        self._store = store
        self._domain = address.rpartition("@")[2]
        self._max_bytes = max_bytes
        self._protocol = _Lmtp if lmtp else _Smtp
        self._listener: Listener | None = None

    def start(self) -> None:
        """Listen, or raise UserError. If `port` was 0 it is now the one taken."""
        session = partial(self._session, _Handler(self._address, self._store))
        self._listener = Listener(session, self._host, self.port)
        self.port = self._listener.port

    def stop(self) -> None:
        if self._listener:
            self._listener.stop()

    def _session(self, handler: "_Handler", loop: asyncio.AbstractEventLoop) -> SMTP:
        return self._protocol(
            handler,
            hostname=self._domain,
            ident="pbem",
            data_size_limit=self._max_bytes,
            enable_SMTPUTF8=True,
            loop=loop,
        )


class _Handler:
    def __init__(self, address: str, store: StoreReceived) -> None:
        self._address = address.lower()
        self._store = store
        self.room_for_large = asyncio.Lock()

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        lowered = address.lower()
        if not valid_address(address) or self._address not in (lowered, split_tag(lowered)[0]):
            return "550 5.1.1 No such mailbox here, and nothing is relayed"
        if len(envelope.rcpt_tos) >= _MOST_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_exception(self, error: Exception) -> str:
        # The error's text is left out: a database's quotes the row, and so the mail.
        log.error("a mail was not stored (%s); its sender will try again", type(error).__name__)
        return _TRY_LATER

    async def accept(self, envelope: Envelope, raw: bytes) -> str:
        try:
            self._store(raw, _sender_of(envelope), tuple(envelope.rcpt_tos))
        except Exception as error:
            return await self.handle_exception(error)
        return "250 2.0.0 Stored"


def _sender_of(envelope: Envelope) -> str:
    return one_line(envelope.mail_from or "").strip("<>")


class _Smtp(SMTP):
    """An SMTP session with a DATA command of its own.

    aiosmtpd's refuses long lines, keeps an object for each line (a gigabyte for 25 MB of empty
    ones), and gives LMTP one reply however many recipients it has.
    """

    line_length_limit = 64 * 1024

    @syntax("DATA")
    async def smtp_DATA(self, arg: Any) -> None:
        envelope = self.envelope
        if not envelope or not envelope.rcpt_tos:
            await self.push("503 5.5.1 Name a recipient first")
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        async with AsyncExitStack() as held:
            reply = await self._take(envelope, held)
        self._set_post_data_state()  # type: ignore[no-untyped-call]
        await self.push("\r\n".join([reply] * self._replies(envelope)))

    def _replies(self, envelope: Envelope) -> int:
        return 1

    async def _take(self, envelope: Envelope, held: AsyncExitStack) -> str:
        trace = [f"Return-Path: <{_sender_of(envelope)}>"]
        trace += [f"Delivered-To: {to}" for to in envelope.rcpt_tos]
        raw = await self._read_content("\r\n".join(trace).encode(), held)
        if raw is None:
            return f"552 5.3.4 The mail is larger than {self.data_size_limit} bytes"
        return str(await self.event_handler.accept(envelope, raw))

    async def _read_content(self, trace: bytes, held: AsyncExitStack) -> bytes | None:
        """The mail under its trace headers, or None if it is too large: then it is not kept."""
        data, fits, large = bytearray(trace + b"\r\n"), True, False
        most = len(trace) + (self.data_size_limit or 0)
        while not data.endswith(_END_OF_DATA):
            if not large and (large := len(data) > _LARGE_BYTES):
                await held.enter_async_context(self.event_handler.room_for_large)
            if not fits:
                del data[: -len(_END_OF_DATA)]
            try:
                data += await self._reader.readuntil(b".\r\n")
            except asyncio.LimitOverrunError as overrun:
                data += await self._reader.read(overrun.consumed)
            fits = fits and len(data) - len(_END_OF_DATA) <= most
        if not fits:
            return None
        del data[-3:]
        raw = bytes(data)
        del data
        return raw.replace(b"\r\n.", b"\r\n")


class _Lmtp(_Smtp, LMTP):
    def _replies(self, envelope: Envelope) -> int:
        return len(envelope.rcpt_tos)
