"""One person at the table: he reads his mail, answers it, and checks his receipts."""

import random
from collections.abc import Hashable, Sequence
from datetime import timedelta
from typing import Any

from pbem.demo import mail_clients
from pbem.demo.mailbox import AttachedFile, BotMailbox, Exchange, TypedReply
from pbem.demo.phrasebook import Phrasebook
from pbem.demo.simulation import DemoFailed, Simulation
from pbem.games.contract import Command

_WAKING_HOUR = 9
_LOOSE_SHARE = 0.5


class Bot:
    def __init__(
        self,
        simulation: Simulation,
        mailbox: BotMailbox,
        phrasebook: Phrasebook,
        client: str,
        seed: str,
    ):
        self.simulation, self.mailbox, self.phrasebook, self.client = (
            simulation,
            mailbox,
            phrasebook,
            client,
        )
        self.seat = mailbox.seat
        # His decisions have dice of their own, so that a new phrasing changes no game.
        self.rng = random.Random(f"{seed} {self.seat}")
        self._style_rng = random.Random(f"{seed} {self.seat} whim")
        self._read = 0

    @property
    def view(self) -> Any:
        return self.simulation.match.view(self.seat)

    @property
    def rules(self) -> Any:
        return self.simulation.match.rules

    def is_player(self, place: int) -> bool:
        """Whether this is the player at a place in the cast."""
        return self.seat == self.simulation.match.referee.players[place]

    def fetch_mail(self) -> bool:
        """Tell whether mail has come since this bot last looked."""
        before, self._read = self._read, len(self.mailbox.exchanges)
        return self._read > before

    def first_time(self, *deed: Hashable) -> bool:
        return self.simulation.first_time(self.seat, *deed)

    def line(self, command: Command) -> str:
        return self.simulation.match.line_for(self.seat, command)

    def phrase(self, command: Command) -> str:
        """Write a command, at random as its canonical line or in everyday words."""
        loose = self.phrasebook.loosely(command)
        careless = loose and self._style_rng.random() < _LOOSE_SHARE
        return self._style_rng.choice(loose) if careless else self.line(command)

    def order(self, commands: Sequence[Command], then: str = "") -> None:
        lines = "\n".join(map(self.phrase, commands))
        greeting = self._style_rng.choice(self.phrasebook.say("greetings").splitlines()).strip("-")
        self.write("\n\n".join(filter(None, (greeting, lines, then))), meaning=commands)

    def write(
        self,
        text: str,
        *,
        meaning: Sequence[Command] = (),
        picture: AttachedFile | None = None,
        on_purpose_unclear: bool = False,
    ) -> None:
        """Reply to the referee's last mail, and fail unless the receipt shows all of `meaning`."""
        receipt = self._send(text, bool(meaning), picture)
        said = " ".join(receipt.mail.body("plain").split())
        puzzled = any(self.phrasebook.say(words) in said for words in ("not_applied", "proposed"))
        puzzled |= bool(self.simulation.match.referee.held_texts)
        missing = [line for line in map(self.line, meaning) if line not in said]
        if missing or puzzled != on_purpose_unclear:
            raise DemoFailed(f"{self.seat} was misread. He wrote {text!r} and was told: {said}")

    def point_out(self, moment: str, *, sample: bool = False) -> None:
        """Have the demo's page link to the referee's last mail."""
        exchange = self.mailbox.from_referee()
        exchange.caption, exchange.sample = self.phrasebook.say(moment, self.seat), sample

    def _send(self, text: str, gives_orders: bool, picture: AttachedFile | None) -> Exchange:
        self._take_time()
        simulation, mailbox = self.simulation, self.mailbox
        original, known = mailbox.from_referee().mail, len(mailbox.exchanges)
        subject = f"Re: {original.header('Subject')}"
        date = simulation.now.astimezone(simulation.match.zone)
        note = TypedReply(subject, text, date, self.client, gives_orders, picture)
        message_id = f"<{simulation.sent + 1}.{mailbox.address}>"
        raw = mail_clients.reply(original, note, mailbox.address, message_id, self.phrasebook)
        simulation.post(mailbox.address, original.reply_address, raw)
        for exchange in mailbox.exchanges[known:]:
            if exchange.mail.header("In-Reply-To") == message_id:
                exchange.note = note
                return exchange
        raise DemoFailed(f"{self.seat} got no receipt for {text!r}")

    def _take_time(self) -> None:
        hour = self.simulation.now.astimezone(self.simulation.match.zone).hour
        night = timedelta(hours=max(0, _WAKING_HOUR - hour))
        self.simulation.let_time_pass(night + timedelta(minutes=self._style_rng.randint(5, 80)))
