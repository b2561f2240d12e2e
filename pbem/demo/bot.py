"""One person at the table: he reads his mail, answers it, and checks his receipts."""

import random
from collections.abc import Hashable, Sequence
from datetime import timedelta
from typing import Any

from pbem.demo import clients
from pbem.demo.mailbox import Exchange, File, Mailbox, Note
from pbem.demo.voice import Voice
from pbem.demo.world import DemoFailed, World
from pbem.games.contract import Command

_WAKING_HOUR = 9
_LOOSE_SHARE = 0.5


class Bot:
    def __init__(self, world: World, mailbox: Mailbox, voice: Voice, client: str, seed: str):
        self.world, self.mailbox, self.voice, self.client = world, mailbox, voice, client
        self.seat = mailbox.seat
        # His decisions have dice of their own, so that a new phrasing changes no game.
        self.rng = random.Random(f"{seed} {self.seat}")
        self._whim = random.Random(f"{seed} {self.seat} whim")
        self._read = 0

    @property
    def view(self) -> Any:
        return self.world.match.view(self.seat)

    @property
    def rules(self) -> Any:
        return self.world.match.rules

    def fetch_mail(self) -> bool:
        """Whether anything has come since he last looked."""
        before, self._read = self._read, len(self.mailbox.exchanges)
        return self._read > before

    def first_time(self, *deed: Hashable) -> bool:
        return self.world.first_time(self.seat, *deed)

    def line(self, command: Command) -> str:
        return self.world.match.line(command)

    def phrase(self, command: Command) -> str:
        """Now the canonical line, now everyday words."""
        loose = self.voice.loosely(command)
        careless = loose and self._whim.random() < _LOOSE_SHARE
        return self._whim.choice(loose) if careless else self.line(command)

    def order(self, commands: Sequence[Command], then: str = "") -> None:
        lines = "\n".join(map(self.phrase, commands))
        greeting = self._whim.choice(self.voice.say("greetings").splitlines()).strip("-")
        self.write("\n\n".join(filter(None, (greeting, lines, then))), meaning=commands)

    def write(
        self,
        text: str,
        *,
        meaning: Sequence[Command] = (),
        picture: File | None = None,
        on_purpose_unclear: bool = False,
    ) -> None:
        """Answer the referee's last mail. The receipt must show all that he meant."""
        receipt = self._send(text, bool(meaning), picture)
        said = " ".join(receipt.mail.body("plain").split())
        puzzled = self.voice.say("not_understood") in said or self.world.match.referee.held_texts
        missing = [line for line in map(self.line, meaning) if line not in said]
        if missing or bool(puzzled) != on_purpose_unclear:
            raise DemoFailed(f"{self.seat} was misread. He wrote {text!r} and was told: {said}")

    def point_out(self, moment: str, *, sample: bool = False) -> None:
        """Have the demo's page link to the referee's last mail."""
        exchange = self.mailbox.from_referee()
        exchange.caption, exchange.sample = self.voice.say(moment, self.seat), sample

    def _send(self, text: str, gives_orders: bool, picture: File | None) -> Exchange:
        self._take_time()
        world, mailbox = self.world, self.mailbox
        original, known = mailbox.from_referee().mail, len(mailbox.exchanges)
        subject = f"Re: {original.header('Subject')}"
        date = world.now.astimezone(world.match.zone)
        note = Note(subject, text, date, self.client, gives_orders, picture)
        message_id = f"<{world.sent + 1}.{mailbox.address}>"
        raw = clients.reply(original, note, mailbox.address, message_id, self.voice)
        world.post(mailbox.address, original.reply_address, raw)
        for exchange in mailbox.exchanges[known:]:
            if exchange.mail.header("In-Reply-To") == message_id:
                exchange.note = note
                return exchange
        raise DemoFailed(f"{self.seat} got no receipt for {text!r}")

    def _take_time(self) -> None:
        hour = self.world.now.astimezone(self.world.match.zone).hour
        night = timedelta(hours=max(0, _WAKING_HOUR - hour))
        self.world.dawdle(night + timedelta(minutes=self._whim.randint(5, 80)))
