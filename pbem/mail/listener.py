"""A listening port whose aiosmtpd sessions run in a thread of their own."""

import asyncio
import errno
import logging
import ssl
import threading
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

from aiosmtpd.smtp import SMTP

from pbem.resources import UserError

# aiosmtpd logs recipients, which hold keys, and lines of mail, even in its warnings.
logging.getLogger("mail.log").setLevel(logging.CRITICAL)

MOST_CONNECTIONS = 100

_ADVICE = {
    errno.EADDRINUSE: "the port is in use; stop the program that has it, or choose another",
    errno.EACCES: "ports below 1024 need privileges; choose a higher one",
}


class _Busy(asyncio.Protocol):
    def connection_made(self, transport: Any) -> None:
        transport.write(b"421 4.3.2 Too many connections; try again later\r\n")
        transport.close()


class Listener:
    """Listens from its creation until `stop`. With port 0 it takes a free one: see `port`.

    aiosmtpd's own controller cannot do that, and connects to itself to learn that it is up.
    """

    def __init__(
        self,
        session: Callable[[asyncio.AbstractEventLoop], SMTP],
        host: str,
        port: int,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self._session = session
        self._sessions: WeakSet[SMTP] = WeakSet()
        self._loop = asyncio.new_event_loop()
        try:
            # Sockets that asyncio makes itself get TCP_NODELAY.
            opening = self._loop.create_server(self._accept, host, port, ssl=tls)
            self._server = self._loop.run_until_complete(opening)
        except OSError as error:
            self._loop.close()
            advice = _ADVICE.get(error.errno or 0, "name an address of this machine")
            raise UserError(f"cannot listen on {host}:{port}: {advice}") from error
        self.port: int = self._server.sockets[0].getsockname()[1]
        self._thread = threading.Thread(target=self._loop.run_forever, name="smtp", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Free the port and hang up. A sender that was not yet answered will try again."""
        if self._loop.is_closed():
            return
        asyncio.run_coroutine_threadsafe(self._hang_up(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _accept(self) -> asyncio.BaseProtocol:
        # One that has ended may wait long for the garbage collector.
        self._sessions -= {each for each in self._sessions if each.session and not each.transport}
        if len(self._sessions) >= MOST_CONNECTIONS:
            return _Busy()
        session = self._session(self._loop)
        self._sessions.add(session)
        return session

    async def _hang_up(self) -> None:
        self._server.close()
        while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            for session in self._sessions:
                if isinstance(session.transport, asyncio.WriteTransport):
                    session.transport.abort()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
