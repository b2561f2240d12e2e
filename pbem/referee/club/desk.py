"""Sends the mails that belong to no match, and keeps what each one asks."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session

from pbem.mail.addresses import mailbox_of
from pbem.referee.seatless_mail import Addressee, send_seatless
from pbem.referee.server_settings import ServerSettings
from pbem.referee.stored.match_request import ClubQuestion
from pbem.store import club_keys, locks, matches
from pbem.store.tables import ClubKeyRow

_KEPT = timedelta(days=30)
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Desk:
    """The club, open for one mail."""

    session: Session
    server: ServerSettings
    now: datetime
    # Whose allowance its mails count against. See `allowances.club_payer`.
    payer: str = ""

    def lock(self) -> None:
        """Keep other processes from opening a match or answering a question meanwhile."""
        locks.take(self.session, "club")

    def is_host(self, address: str) -> bool:
        return bool(self.server.operator) and mailbox_of(address) == mailbox_of(
            self.server.operator
        )

    def needs_no_approval(self, address: str) -> bool:
        listed = map(mailbox_of, self.server.masters)
        return self.is_host(address) or mailbox_of(address) in listed

    def is_stranger(self, address: str) -> bool:
        return not (self.needs_no_approval(address) or matches.seats_of(self.session, address))

    def send(self, to: Addressee, mail: object, question: ClubQuestion | None = None) -> None:
        club_keys.forget(self.session, self.now - _KEPT)
        row = ClubKeyRow(
            key=send_seatless(self.session, self.server, to, mail, self.now),
            address=to.address,
            sent=self.now,
            payer=self.payer,
            question=question.model_dump_json() if question else "",
        )
        self.session.add(row)

    def find(self, key: str) -> ClubKeyRow | None:
        row = self.session.get(ClubKeyRow, key)
        return row if row and row.sent >= self.now - _KEPT else None

    def was_asked_today(self, question: ClubQuestion) -> bool:
        return club_keys.is_asked(self.session, question.model_dump_json(), self.now - _DAY)

    def open_questions(self) -> dict[ClubQuestion, datetime]:
        """Those that can still be answered, and when each was last asked."""
        rows = club_keys.with_questions(self.session, self.now - _KEPT)
        return {ClubQuestion.model_validate_json(row.question): row.sent for row in rows}

    def close(self, question: ClubQuestion) -> None:
        club_keys.close(self.session, question.model_dump_json())
