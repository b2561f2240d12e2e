"""Tells an address that it has lost a seat, and of any look at the secrets that it left there."""

from pbem.games.contract import MASTER
from pbem.games.values import replace
from pbem.referee import secrecy
from pbem.referee.facts.mails import SeatLost
from pbem.referee.match import Match
from pbem.referee.seatless_mail import Addressee, send_seatless
from pbem.referee.stored.looks import FormerHolder


def tell_former_holders(match: Match) -> None:
    referee, turn = match.referee, match.stage.turn
    current, looks = referee.addresses(), secrecy.looks_in_news(match)
    holders = []
    for address, seat in sorted(match.stored_addresses - current):
        # One who leaves the match gets a goodbye, and the master still gets its news.
        if match.seat(seat).gone or (address, MASTER) in current:
            continue
        if any((each, seat) in match.stored_addresses for each in match.seat(seat).addresses):
            _send(match, address, SeatLost(match.name, seat, "dropped"))
        else:
            lost = SeatLost(match.name, seat, "bot" if seat in referee.bots else "replaced", looks)
            _send(match, address, lost)
            told = tuple(look.how for look in looks)
            holders.append(FormerHolder(address=address, seat=seat, turn=turn, told=told))
    for holder in referee.former_holders:
        # The turn before this one can still be reopened.
        if holder.turn < turn - 1 or (holder.address, holder.seat) in current:
            continue
        if untold := [look for look in looks if look.how not in holder.told]:
            _send(match, holder.address, SeatLost(match.name, holder.seat, "earlier", untold))
        holders.append(replace(holder, told=(*holder.told, *(look.how for look in untold))))
    referee.set_former_holders(holders)


def _send(match: Match, address: str, mail: SeatLost) -> None:
    to = Addressee(address, locale=match.edition_for(mail.seat).locale)
    send_seatless(match.session, match.server, to, mail, match.now, essential=True)
