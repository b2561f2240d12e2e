"""Handles a mail that proves no seat, if it is for the club: a request, an answer or a listing."""

from collections.abc import Callable
from dataclasses import replace
from zoneinfo import ZoneInfo

from pbem.games import values
from pbem.games.contract import Command, Query
from pbem.mail.addresses import mailbox_of, valid_address
from pbem.mail.reading import Letter, Line
from pbem.orders.club import ListMatches, OpenMatch
from pbem.orders.commands import AskToJoin, No, YesOrNo
from pbem.orders.language import shared_language
from pbem.orders.master import AddBot
from pbem.orders.reading import Reading, Situation
from pbem.referee import allowances
from pbem.referee.club import answers, requests
from pbem.referee.club.desk import Desk
from pbem.referee.club.listing import matches_of
from pbem.referee.identify import sender
from pbem.referee.seatless_mail import Addressee
from pbem.referee.stored.match_request import ClubQuestion
from pbem.resources import DEFAULT_LOCALE, GRAMMAR
from pbem.store.tables import ClubKeyRow, Fate

# Anybody can send such a mail, so only its beginning is read.
_MOST_LINES = 120
_LONGEST_NAME = 40


def handle(desk: Desk, letter: Letter, read_as_seat: Callable[[], Reading] | None) -> Fate | None:
    """The mail's fate, or None if it is not only for the club.

    `read_as_seat` reads it in the match that it claims, if it claims one.
    """
    key = next(filter(None, map(desk.find, sender.tokens_in(letter)[:1])), None)
    locale, reading = _read(desk, letter, is_reply=key is not None)
    command = _club_command(reading)
    replies = key and (key.question or _answers_in(reading))
    if not (command or replies) or not valid_address(letter.sender):
        return None
    if not (key and key.question) and read_as_seat and _has_play(read_as_seat()):
        return None
    desk.lock()
    if key:
        desk.session.refresh(key)
    question = ClubQuestion.model_validate_json(key.question) if key and key.question else None
    if command is None:
        return _answer(desk, letter, key, question, reading, locale) if key else None
    own_key = key is not None and _is_from_its_reader(key, letter)
    proven = own_key or sender.is_vouched_for(desk.server, letter)
    replaces = question if own_key and question and question.asks != "approve" else None
    to = Addressee(letter.sender, locale, letter.message_id)
    return _request(desk, letter, to, reading, command, replaces, proven=proven)


def _request(
    desk: Desk,
    letter: Letter,
    to: Addressee,
    reading: Reading,
    command: OpenMatch | ListMatches,
    replaces: ClubQuestion | None,
    *,
    proven: bool,
) -> Fate:
    """`replaces` is the question about an earlier request of his that this mail answers."""
    approved = replaces is not None and replaces.request.approved
    stranger = desk.is_stranger(letter.sender) and not approved
    desk = replace(
        desk, payer=allowances.club_payer(letter.sender, proven=proven, stranger=stranger)
    )
    if stranger and isinstance(command, ListMatches):
        return Fate.STRANGER
    if not allowances.club_may_write(desk.session, desk.server, desk.payer, desk.now):
        return Fate.STRANGER if stranger else Fate.ASIDE if proven else Fate.IGNORED
    if isinstance(command, ListMatches):
        # It goes only to the address that holds the seats, so a forger learns nothing.
        desk.send(to, matches_of(desk, to.address, to.locale))
        return Fate.HANDLED
    if replaces:
        desk.close(replaces)
    stated = any(item.command == command for item in reading.understood)
    words = "".join(c if c.isalnum() else " " for c in letter.sender_name[:_LONGEST_NAME]).split()
    request = requests.request_for(desk, command, to, " ".join(words))
    bots = tuple(each.name for each in _commands(reading) if isinstance(each, AddBot))
    request = values.replace(request, bots=bots, proven=proven and stated, approved=approved)
    requests.tell_writer(desk, to, request, requests.advance(desk, request))
    return Fate.HANDLED if desk.server.operator or not stranger else Fate.STRANGER


def _answer(
    desk: Desk,
    letter: Letter,
    key: ClubKeyRow,
    question: ClubQuestion | None,
    reading: Reading,
    locale: str,
) -> Fate:
    said, own = _answers_in(reading), _is_from_its_reader(key, letter)
    locale = question.request.locale if question else locale
    to = Addressee(key.address, locale, letter.message_id if own else "")
    # As with a held mail, the key alone confirms. An approval must also come from the host.
    may_settle = own or (question and question.asks == "confirm")
    if question and may_settle and len(said) == 1 and not reading.unread:
        answers.settle(desk, question, to, agrees=said.pop())
        return Fate.HANDLED
    desk = replace(desk, payer=allowances.club_payer(key.address, proven=own))
    if not allowances.club_may_write(desk.session, desk.server, desk.payer, desk.now):
        return Fate.IGNORED
    answers.ask_again(desk, question, to)
    return Fate.HANDLED


def _answers_in(reading: Reading) -> set[bool]:
    """True for a yes, and False for a no."""
    words = (item.command for item in reading.understood if isinstance(item.command, YesOrNo))
    return {not isinstance(word, No) for word in words}


def _read(desk: Desk, letter: Letter, *, is_reply: bool) -> tuple[str, Reading]:
    """The first language in which a mail, or else its subject, says anything to the club."""
    zone = ZoneInfo(desk.server.timezone)
    situation = Situation(
        writer="", players=(), view=None, rules=None, now=desk.now, zone=zone, asked=is_reply
    )
    body = letter.lines[:_MOST_LINES]
    for lines in [body] if is_reply else [body, (Line(letter.subject), *body)]:
        for locale in _locales():
            reading = shared_language(locale).read(lines, situation, limit=_MOST_LINES + 1)
            if _club_command(reading) or (is_reply and _answers_in(reading)):
                return locale, reading
    return DEFAULT_LOCALE, Reading()


def _locales() -> list[str]:
    found = sorted(path.parent.name for path in GRAMMAR.parent.glob("*/common.toml"))
    return sorted(found, key=lambda locale: locale != DEFAULT_LOCALE)


def _commands(reading: Reading) -> list[Command]:
    proposed = (command for line in reading.unread for command in line.proposed)
    return [*(item.command for item in reading.understood), *proposed]


def _club_command(reading: Reading) -> OpenMatch | ListMatches | None:
    own = (each for each in _commands(reading) if isinstance(each, OpenMatch | ListMatches))
    return min(own, key=lambda each: isinstance(each, ListMatches), default=None)


def _has_play(reading: Reading) -> bool:
    """Whether a mail also has something for its match, and so must be proven as its seat's."""
    return not all(
        isinstance(e, OpenMatch | AskToJoin | Query | YesOrNo) for e in _commands(reading)
    )


def _is_from_its_reader(key: ClubKeyRow, letter: Letter) -> bool:
    return mailbox_of(letter.sender) == mailbox_of(key.address) and letter.verdict != "fail"
