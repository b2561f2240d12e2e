"""Opens a match and invites its players."""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import TypeAdapter, ValidationError
from sqlmodel import Session

from pbem.games.contract import MASTER, Refusal, Rules
from pbem.games.moves import SetBot, Start
from pbem.orders.rulefiles import load_rules
from pbem.orders.words import fold
from pbem.referee import allowances, roster
from pbem.referee.commit.transaction import commit
from pbem.referee.facts.club import CannotOpen, OpeningFault
from pbem.referee.facts.refusals import AddressInUse
from pbem.referee.master.settings import with_settings
from pbem.referee.match import Match
from pbem.referee.server_settings import DEFAULT_ZONE, ServerSettings
from pbem.referee.stored.journal import FORMAT
from pbem.referee.stored.state import RefereeState
from pbem.reports.edition import Edition
from pbem.resources import DEFAULT_LOCALE, UserError, suggest
from pbem.store import matches
from pbem.store.tables import MatchRow

# It goes in subjects, Message-IDs and file names.
_MATCH_NAME = re.compile(r"[^\W_][\w-]{0,39}")


@dataclass(frozen=True, kw_only=True)
class NewMatch:
    game: str
    name: str
    master: str
    # Each player's name and address.
    players: Sequence[tuple[str, str]] = ()
    # The names of the seats that the server plays.
    bots: Sequence[str] = ()
    settings: Mapping[str, object] = field(default_factory=dict)
    # Edited rule files, or folders of them, to lay over the game's own.
    rules: Sequence[Path] = ()
    seed: str | None = None
    # For a rematch, the rules to take in place of the game's own.
    earlier_rules: Rules | None = None
    # How many it takes of its master's invitations for the day.
    invitations: int = 0


class NotOpened(UserError):
    """A fault that a request by mail can have too, with the refusal for its writer."""

    def __init__(self, message: str, why: OpeningFault, value: str = "") -> None:
        super().__init__(message)
        self.refusal = CannotOpen(why=why, value=value)


def open_match(session: Session, server: ServerSettings, new: NewMatch, now: datetime) -> None:
    match = check_new_match(session, server, new, now)
    session.add(match.row)
    session.flush()
    if new.invitations:
        allowances.spend(match, MASTER, "invitation", count=new.invitations)
    for seat in match.referee.players:
        roster.invite(match, seat)
    roster.welcome_master(match, MASTER)
    commit(match)


def check_new_match(
    session: Session, server: ServerSettings, new: NewMatch, now: datetime
) -> Match:
    """Start a match without storing it, or raise what keeps it from opening."""
    edition = server.edition(new.game)
    check_match_name(session, new.name)
    if new.bots and not edition.game.set_bot:
        raise NotOpened(f"{new.game} has no bots", "table")
    if len(new.bots) > roster.MOST_BOTS:
        raise NotOpened(f"a match can have at most {roster.MOST_BOTS} bots", "table")
    settings = dict(new.settings)
    known = settings_of(edition)
    if unknown := [key for key in settings if key not in known]:
        raise UserError(f"{unknown[0]}: {new.game} has no such setting{suggest(unknown[0], known)}")
    zone = _zone(settings.pop("timezone", server.timezone))
    locale = _locale(edition, settings.pop("language", DEFAULT_LOCALE))
    referee = _first_state(server, new, now, zone, locale)
    referee.switch_review(on=_review(edition, referee, settings.pop("review", False)))
    rules = load_rules(edition.game.rules, [edition.rules, *new.rules], settings)
    rules = _carried_over(new.earlier_rules, rules) if new.earlier_rules else rules
    row = MatchRow(
        name=new.name,
        game=new.game,
        format=FORMAT,
        secret=new.seed or secrets.token_hex(32),
        rules=rules.model_dump_json(),
        state="",
        table=referee.model_dump_json(),
    )
    match = Match(session, server, row, now)
    match.journal(settings=rules.settings.model_dump(mode="json"))
    outcome = match.play(Start(seats=tuple(referee.players)))
    if isinstance(outcome, Refusal):
        why = _in_english(outcome)
        raise NotOpened(f"{new.game} cannot start with these rules and players: {why}", "table")
    for seat in referee.bots:
        match.play(SetBot(seat=seat, on=True))
    return match


def settings_of(edition: Edition) -> tuple[str, ...]:
    """The names of a match's settings: the referee's own, and then the game's."""
    schema: Any = edition.game.rules.model_fields["settings"].annotation
    return ("timezone", "language", "review", *schema.model_fields)


def check_match_name(session: Session, name: str) -> None:
    if not _MATCH_NAME.fullmatch(name):
        message = f"{name!r} cannot name a match: use up to 40 letters, digits, - and _"
        raise NotOpened(message, "name_form", name)
    if twin := twin_of(session, name):
        raise NotOpened(f"there is already a match named {twin}", "name_taken", twin)


def twin_of(session: Session, name: str) -> str | None:
    """The match with this name. A player who names his is not held to its capitals or accents."""
    return next((each for each in matches.names(session) if fold(each) == fold(name)), None)


def _carried_over(earlier: Rules, fresh: Rules) -> Rules:
    """A finished match's rules, but for the settings that were only for its own start."""
    start = fresh.settings.model_dump(mode="json", include=set(fresh.settings.fixed))
    return with_settings(earlier, earlier.settings.model_dump(mode="json") | start)


def _in_english(refusal: Refusal) -> str:
    """A refusal for the operator: its English text if it has one, or else its name and facts."""
    if refusal.in_english:
        return refusal.in_english.format_map(dict(refusal))
    name = re.sub(r"(?<=.)(?=[A-Z])", " ", refusal.kind).lower()
    facts = refusal.model_dump(mode="json", exclude={"kind", "instead"})
    return "; ".join((name, *(f"{key}: {value}" for key, value in facts.items())))


def _first_state(
    server: ServerSettings, new: NewMatch, now: datetime, zone: str, locale: str
) -> RefereeState:
    times = dict.fromkeys(("stage_since", "turn_since", "reminded_at", "digested_at"), now)
    referee = RefereeState.model_validate({"zone": zone, "locale": locale, "chairs": {}, **times})
    for name, typed in ((MASTER, new.master), *new.players):
        address = typed.lower()
        if referee.seats:
            _check_player_name(referee, name)
        if refusal := roster.check_address(server, referee, name, address):
            shared = isinstance(refusal, AddressInUse)
            why = "another player's" if shared else "the server's own, or not plain ASCII"
            message = f"{address} cannot be {name}'s address: it is {why}"
            raise NotOpened(message, "address_shared" if shared else "address_unfit", address)
        referee.give_seat(name, address)
    for name in new.bots:
        _check_player_name(referee, name)
        referee.give_seat(name)
    return referee


def _check_player_name(referee: RefereeState, name: str) -> None:
    unfit = roster.check_name(referee, name)
    if unfit and unfit.why == "taken":
        message = f"the player's name {name!r} is reserved or given twice"
        raise NotOpened(message, "player_taken", name)
    if unfit:
        message = (
            f"{name!r} cannot name a player: use up to 40 characters, "
            "with a letter and none of : , ; | / @"
        )
        raise NotOpened(message, "player_form", name)


def _zone(name: object) -> str:
    try:
        return ZoneInfo(str(name)).key
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise UserError(f"timezone: {name!r} is not a zone such as {DEFAULT_ZONE}") from error


def _locale(edition: Edition, value: object) -> str:
    if (locale := str(value).lower()) not in edition.locales:
        raise UserError(f"language: {value!r} is not one of {', '.join(edition.locales)}")
    return locale


def _review(edition: Edition, referee: RefereeState, value: object) -> bool:
    try:
        on = TypeAdapter(bool).validate_python(value)
    except ValidationError as error:
        raise UserError(f"review: {value!r} is neither true nor false") from error
    if on and "review" not in edition.game.phases:
        raise UserError(f"review: {edition.name} has no turns to review")
    if on and referee.master_plays:
        raise UserError("review: a master who also plays cannot review turns")
    return on
