"""What a person can do about his own seat: its keys and addresses, an absence, resigning."""

from collections.abc import Sequence
from datetime import datetime, time

from pbem.games.contract import MASTER, Order
from pbem.mail.addresses import mailbox_of
from pbem.orders.commands import (
    Absent,
    AskToJoin,
    NewAddress,
    NewKey,
    Resign,
    SetLanguage,
    SetMailMode,
)
from pbem.orders.reading import Understood
from pbem.referee import allowances, overtaking, roster
from pbem.referee.facts.mails import AddressAdded
from pbem.referee.facts.notices import PlayerAbsent
from pbem.referee.facts.receipt import Result, accepted, combined, pending, refused
from pbem.referee.facts.refusals import (
    AlreadySeated,
    DateIsPast,
    MatchIsOver,
    NewerMailStands,
    NoSuchLanguage,
    OnlyForPlayers,
)
from pbem.referee.facts.remarks import (
    AddressNoted,
    HasHisSeat,
    KeyChanged,
    LanguageSet,
    MailModeSet,
    SeenByOthers,
)
from pbem.referee.match import Match
from pbem.referee.news.waiting import SUMMARY_TIME
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.stored.reply_context import AddCommands, ReallyResign
from pbem.referee.submission import Submission


def apply_seat_commands(match: Match, mail: Submission, items: Sequence[Understood]) -> Result:
    return combined(_apply_unless_overtaken(match, mail, item) for item in items)


def _apply_unless_overtaken(match: Match, mail: Submission, item: Understood) -> Result:
    if not isinstance(item.command, Absent | NewAddress | SetLanguage | SetMailMode):
        return _apply(match, mail, item)
    if overtaking.is_overtaken(match, mail, item.command.kind):
        return refused(item, NewerMailStands(instead=(item.command,)))
    result = _apply(match, mail, item)
    if result.accepted:
        overtaking.note_obeyed(match, mail, item.command.kind)
    return result


def _apply(match: Match, mail: Submission, item: Understood) -> Result:
    match item.command:
        case SetMailMode(mode=mode):
            match.seat(match.referee.reader_of(mail.seat)).set_mail_mode(mode)
            return accepted(item, MailModeSet(mode, SUMMARY_TIME))
        case SetLanguage(locale=locale) if locale not in match.edition.locales:
            return refused(item, NoSuchLanguage())
        case SetLanguage(locale=locale):
            match.seat(match.referee.reader_of(mail.seat)).set_locale(locale)
            return accepted(item, LanguageSet())
        case NewKey():
            match.seat(mail.seat).revoke_keys()
            return accepted(item, KeyChanged())
        case NewAddress(address=address):
            return _add_address(match, mail, address.lower(), item)
        case _ if mail.seat == MASTER:
            return refused(item, OnlyForPlayers())
        case _ if match.stage.over:
            return refused(item, MatchIsOver())
        case AskToJoin(name=""):
            return accepted(item, HasHisSeat())
        case AskToJoin():
            return refused(item, AlreadySeated())
        case Resign():
            return pending(item, ReallyResign())
        case Absent(until=until) if until and until < match.now.astimezone(match.zone).date():
            return refused(item, DateIsPast(when=datetime.combine(until, time.max, match.zone)))
        case Absent(until=until):
            match.seat(mail.seat).set_absent(until)
            notice = PlayerAbsent(
                to=(MASTER, mail.seat), seat=mail.seat, until=until, deadline=match.deadline
            )
            match.tell(notice)
            return accepted(item, notice) + (_offer_autopilot(match, mail) if until else Result())
    raise TypeError(f"{item.command.kind} is not a command about a seat")


def _offer_autopilot(match: Match, mail: Submission) -> Result:
    order = match.game.autopilot(match.view(mail.seat))
    if order is None:
        return Result()
    return Result(questions=(AddCommands.of(match.edition.name, "autopilot", [order]),))


def _add_address(match: Match, mail: Submission, address: str, item: Understood) -> Result:
    if refusal := roster.check_own_address(match, mail.seat, address):
        return refused(item, refusal)
    if not mail.by_host and (refusal := allowances.take(match, mail.seat, "address")):
        return refused(item, refusal)
    match.referee.add_address(mail.seat, address)
    match.send(OutgoingMail(mail.seat, AddressAdded(address), address=address))
    return accepted(item, AddressNoted(address))


def revoke_leaked_key(match: Match, mail: Submission, result: Result) -> Result:
    """Change a seat's keys and warn him, if his mail showed a key or a secret order to others."""
    seat_state = match.seat(mail.seat)
    trusted = () if match.referee.master_plays else match.seat(MASTER).addresses
    others = set(map(mailbox_of, mail.copied_to))
    others -= set(map(mailbox_of, (*seat_state.addresses, *trusted)))
    rivals = others.intersection(mailbox_of(address) for address, _ in match.referee.addresses())
    # A line that needs a question back tells a rival as much as one that was understood.
    commands = [outcome.command for outcome in result.outcomes]
    commands += [command for line in result.unread for command in line.readings]
    secret = any(isinstance(command, Order) and command.secret for command in commands)
    if not ((others and secret) or (rivals and mail.key)):
        return Result()
    seat_state.revoke_keys()
    return Result(warnings=(SeenByOthers(secret_orders=secret),))
