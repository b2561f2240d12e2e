"""Hands a mail to a sender in a thread, so that a reply that never comes holds up no other."""

import threading

from pbem.mail.sending import Sender

# How long a server may take over one recipient before the next mail goes ahead without it.
PATIENCE_SECONDS = 2.0


class Handover:
    def __init__(self, sender: Sender, address: str, recipient: str, raw: bytes) -> None:
        self.sender = sender
        self._errors: list[BaseException] = []
        self._thread = threading.Thread(
            target=self._send, args=(address, recipient, raw), name="handover", daemon=True
        )
        self._thread.start()

    @property
    def done(self) -> bool:
        return not self._thread.is_alive()

    def wait_unless_it_hangs(self) -> None:
        """Wait for the end, or until the server is slow to answer about this very mail.

        A slow login or upload is waited for, since a second connection would fare no better.
        """
        self._thread.join(PATIENCE_SECONDS)
        while not (self.done or self.sender.awaiting_answer):
            self._thread.join(PATIENCE_SECONDS)

    def finish(self) -> None:
        """Wait for the end, and raise whatever the sender raised."""
        self._thread.join()
        if self._errors:
            # Kept here, it would form a cycle that holds the whole mail until a collection.
            raise self._errors.pop()

    def _send(self, address: str, recipient: str, raw: bytes) -> None:
        try:
            self.sender.send(address, recipient, raw)
        except BaseException as error:
            self._errors.append(error)
