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

from pbem.games.contract import MASTER, Refusal
from pbem.games.moves import Start
from pbem.orders.rulefiles import load_rules
from pbem.orders.words import fold
from pbem.referee import roster
from pbem.referee.commit.transaction import commit
from pbem.referee.facts.refusals import AddressInUse
from pbem.referee.match import Match
from pbem.referee.server_settings import ServerSettings
from pbem.referee.stored.journal import FORMAT
from pbem.referee.stored.state import RefereeState
from pbem.reports.edition import Edition
from pbem.resources import DEFAULT_LOCALE, UserError, suggest
from pbem.store import matches
from pbem.store.tables import MatchRow

DEFAULT_ZONE = "Europe/Madrid"

# It goes in subjects, Message-IDs and file names.
_MATCH_NAME = re.compile(r"[^\W_][\w-]{0,39}")


@dataclass(frozen=True, kw_only=True)
class NewMatch:
    game: str
    name: str
    master: str
    # Each player's name and address.
    players: Sequence[tuple[str, str]] = ()
    settings: Mapping[str, object] = field(default_factory=dict)
    # Edited rule files, or folders of them, to lay over the game's own.
    rules: Sequence[Path] = ()
    seed: str | None = None


def open_match(session: Session, server: ServerSettings, new: NewMatch, now: datetime) -> None:
    edition = server.edition(new.game)
    check_match_name(session, new.name)
    settings = dict(new.settings)
    known = settings_of(edition)
    if unknown := [key for key in settings if key not in known]:
        raise UserError(f"{unknown[0]}: {new.game} has no such setting{suggest(unknown[0], known)}")
    zone = _zone(settings.pop("timezone", DEFAULT_ZONE))
    locale = _locale(edition, settings.pop("language", DEFAULT_LOCALE))
    referee = _first_state(server, new, now, zone, locale)
    referee.switch_review(on=_review(edition, referee, settings.pop("review", False)))
    rules = load_rules(edition.game.rules, [edition.rules, *new.rules], settings)
    row = MatchRow(
        name=new.name,
        game=new.game,
        format=FORMAT,
        secret=new.seed or secrets.token_hex(32),
        rules=rules.model_dump_json(),
        state="",
        table=referee.model_dump_json(),
    )
    session.add(row)
    session.flush()
    match = Match(session, server, row, now)
    match.journal(settings=rules.settings.model_dump(mode="json"))
    outcome = match.play(Start(seats=tuple(referee.players)))
    if isinstance(outcome, Refusal):
        why = _in_english(outcome)
        raise UserError(f"{new.game} cannot start with these rules and players: {why}")
    for seat in referee.players:
        roster.invite(match, seat)
    roster.welcome_master(match, MASTER)
    commit(match)


def settings_of(edition: Edition) -> tuple[str, ...]:
    """The names of a match's settings: the referee's own, and then the game's."""
    schema: Any = edition.game.rules.model_fields["settings"].annotation
    return ("timezone", "language", "review", *schema.model_fields)


def check_match_name(session: Session, name: str) -> None:
    if not _MATCH_NAME.fullmatch(name):
        raise UserError(f"{name!r} cannot name a match: use up to 40 letters, digits, - and _")
    # A player who names his match is not held to its capitals or accents.
    if twins := [each for each in matches.names(session) if fold(each) == fold(name)]:
        raise UserError(f"there is already a match named {twins[0]}")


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
        unfit = referee.seats and roster.check_name(referee, name)
        if unfit and unfit.why == "taken":
            raise UserError(f"the player's name {name!r} is reserved or given twice")
        if unfit:
            raise UserError(
                f"{name!r} cannot name a player: use up to 40 characters, "
                "with a letter and none of : , ; | / @"
            )
        if refusal := roster.check_address(server, referee, name, address):
            why = "another player's" if isinstance(refusal, AddressInUse) else "the server's own"
            raise UserError(f"{address} cannot be {name}'s address: it is {why}")
        referee.give_seat(name, address)
    return referee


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
