"""The bounds on the mail that a seat, a master or a match can make the server send.

What the host types at the console draws on none of those that reach other people.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session

from pbem.games.contract import MASTER, Seat
from pbem.mail.addresses import mailbox_of
from pbem.referee.facts.refusals import OverAllowance
from pbem.referee.match import Match
from pbem.referee.server_settings import Limits, ServerSettings
from pbem.referee.stored.state import RefereeState
from pbem.referee.stored.windows import Allowance, Spender
from pbem.store import club_keys, matches
from pbem.store.tables import MatchRow

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
# Each takes seconds to make, and megabytes to keep and send.
_CHRONICLES_A_DAY = 3


@dataclass(frozen=True)
class Bound:
    most: Callable[[Limits], int]
    period: timedelta = _DAY
    # It is for mail to the whole table. A new turn renews it, and the match has a bound too.
    of_the_table: bool = False


BOUNDS: dict[Allowance, Bound] = {
    # Mail back to the seat itself.
    "mail": Bound(lambda limits: limits.mails_per_hour, _HOUR),
    "empty": Bound(lambda limits: limits.empty_answers_per_day),
    "chronicle": Bound(lambda limits: _CHRONICLES_A_DAY),
    # Mail that anybody can cause, by forging a sender or asking to join.
    "confirmation": Bound(lambda limits: limits.confirmations_per_day),
    "join": Bound(lambda limits: limits.confirmations_per_day),
    # Mail to the other people in the match.
    "relay": Bound(lambda limits: limits.relays_per_day),
    "notice": Bound(lambda limits: limits.notices_per_day, of_the_table=True),
    "ruling": Bound(lambda limits: limits.rulings_per_day, of_the_table=True),
    # Mail to an address of the writer's choosing.
    "address": Bound(lambda limits: limits.new_addresses_per_day),
    "invitation": Bound(lambda limits: limits.invitations_per_day),
}


def limit_of(match: Match, allowance: Allowance) -> int:
    return BOUNDS[allowance].most(match.server.limits)


def spend(
    match: Match, seat: Seat, allowance: Allowance, at: datetime | None = None, count: int = 1
) -> int:
    """Count uses of a seat's allowance, and return how many are left: under 0 if it is passed."""
    bound, at = BOUNDS[allowance], at or match.now
    if bound.of_the_table:
        match.referee.spend(allowance, at, bound.period, count=count)
    used = match.seat(seat).spend(allowance, at, bound.period, _turn(match, bound), count)
    return limit_of(match, allowance) - used


def check(match: Match, seat: Seat, allowance: Allowance) -> OverAllowance | None:
    """The refusal for a seat that has none left of an allowance, or whose match has none."""
    bound = BOUNDS[allowance]

    def over(spender: Spender, limit: int, turn: int) -> OverAllowance | None:
        window = spender.window(allowance, match.now, bound.period, turn)
        until = window.since + bound.period
        return OverAllowance(what=allowance, until=until) if window.used >= limit else None

    shared = match.server.limits.match_notices_per_day
    refusal = over(match.referee, shared, 0) if bound.of_the_table else None
    return refusal or over(match.seat(seat), limit_of(match, allowance), _turn(match, bound))


def take(match: Match, seat: Seat, allowance: Allowance) -> OverAllowance | None:
    """Use an allowance once, or return the refusal if there is none left."""
    refusal = check(match, seat, allowance)
    if refusal is None:
        spend(match, seat, allowance)
    return refusal


def take_invitation(match: Match) -> OverAllowance | None:
    """Use one of the invitations that a master has for all his matches together."""
    others = matches_run_by(match.session, match.seat(MASTER).addresses, but=match.name)
    referees = [match.referee, *map(_referee_of, others)]
    refusal = _check_invitations(match.server, referees, match.now, 1)
    if refusal is None:
        spend(match, MASTER, "invitation")
    return refusal


def check_invitations(
    session: Session, server: ServerSettings, master: str, now: datetime, count: int
) -> OverAllowance | None:
    """The refusal for a master who has fewer invitations left than a new match needs."""
    referees = map(_referee_of, matches_run_by(session, [master]))
    return _check_invitations(server, referees, now, count)


def matches_run_by(session: Session, addresses: Iterable[str], but: str = "") -> list[MatchRow]:
    seats = (row for address in addresses for row in matches.seats_of(session, address))
    names = {row.match for row in seats if row.seat == MASTER} - {but}
    return [session.get_one(MatchRow, name) for name in sorted(names)]


def club_payer(address: str, *, proven: bool, stranger: bool = False) -> str:
    """Who pays for a mail that belongs to no match. A forger spends none of his victim's share."""
    return "strangers" if stranger else f"{'' if proven else 'unproven '}{mailbox_of(address)}"


def club_may_write(session: Session, server: ServerSettings, payer: str, now: datetime) -> bool:
    return club_keys.paid_by(session, payer, now - _DAY) < server.limits.club_mails_per_day


def charge_for_mail(match: Match, writer: Seat) -> None:
    """Count against a seat the mail that his own has just caused."""
    mails, reader = match.unsaved.mail, match.referee.reader_of(writer)
    answers = sum(each.parents is not None for each in mails)
    if answers > 1:
        # One was counted as his mail came in. The mail that passes the limit is to be told so.
        left = spend(match, writer, "mail", count=0)
        spend(match, writer, "mail", count=max(min(answers - 1, left), 0))
    if any(each.takes_news and match.referee.reader_of(each.seat) != reader for each in mails):
        if has_ruled(match):
            spend(match, match.referee.ruler_of(writer), "ruling")
        else:
            spend(match, reader, "notice")


def has_ruled(match: Match) -> bool:
    """Whether this transaction has obeyed a master's command."""
    return any(entry.ruling for entry in match.unsaved.entries)


def _check_invitations(
    server: ServerSettings, referees: Iterable[RefereeState], now: datetime, count: int
) -> OverAllowance | None:
    bound = BOUNDS["invitation"]
    windows = [each.seat(MASTER).window("invitation", now, bound.period) for each in referees]
    if sum(window.used for window in windows) + count <= bound.most(server.limits):
        return None
    since = min((window.since for window in windows), default=now)
    return OverAllowance(what="invitation", until=since + bound.period)


def _referee_of(row: MatchRow) -> RefereeState:
    return RefereeState.model_validate_json(row.table)


def _turn(match: Match, bound: Bound) -> int:
    return match.stage.turn if bound.of_the_table else 0
