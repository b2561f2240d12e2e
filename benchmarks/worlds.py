"""Homes with matches in them, as large and as old as each measure needs."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import insert, literal
from sqlmodel import col, select

from pbem.demo.astartes import choose
from pbem.games.astartes.orders import Produce
from pbem.games.moves import Close, Give, Restore
from pbem.referee.commit.transaction import commit
from pbem.referee.match import Match
from pbem.referee.opening import NewMatch, open_match
from pbem.referee.stored.reply_context import new_key
from pbem.server.config import parse_config
from pbem.server.home import Home, create_home, real_clock
from pbem.server.layout import SETTINGS
from pbem.store import outbox
from pbem.store.database import Database
from pbem.store.tables import (
    AddressRow,
    Delivery,
    Fate,
    InboxBytesRow,
    InboxRow,
    KeyRow,
    MatchRow,
    OutboxRow,
)

SERVER = "juego@example.org"
MATCH = "cruzada"
_OLD_MAIL = b"x" * 2000

Columns = dict[str, Any]


def seats(count: int) -> list[str]:
    return [f"L{number}" for number in range(count)]


def address_of(seat: str) -> str:
    return f"{seat.lower()}@example.org"


def new_home(path: Path, legions: int = 6, ago: timedelta = timedelta(), **settings: Any) -> Home:
    """A home whose match is on turn 1. Only the hourly limit is raised, to let bursts in."""
    document = {"address": SERVER, "limits": {"mails_per_hour": 10**6}, **settings}
    home = create_home(path, parse_config(document))
    written = path / SETTINGS
    written.write_text(written.read_text().replace("# mails_per_hour", "mails_per_hour"))
    players = [(seat, address_of(seat)) for seat in seats(legions)]
    new = NewMatch(
        game="astartes",
        name=MATCH,
        master="master@example.org",
        players=players,
        settings={"last_turn": 200},
        seed="bench",
    )
    with home.database.transaction() as session:
        open_match(session, home.server_settings, new, real_clock() - ago)
    with playing(home, ago) as match:
        rng = random.Random(0)
        for seat in match.referee.players:
            for order in choose(match.view(seat), match.rules, rng):
                match.play(Give(seat=seat, order=order))
    return home


@contextmanager
def playing(home: Home, ago: timedelta = timedelta()) -> Iterator[Match]:
    with home.database.transaction() as session:
        match = Match.load(session, home.server_settings, MATCH, real_clock() - ago)
        yield match
        commit(match)


def put_state(home: Home, state: Any) -> None:
    with playing(home) as match:
        match.play(Restore(state=state.model_dump(mode="json")))


def age(home: Home, turns: int) -> None:
    """Play turns through the referee, so that the journal, keys and snapshots pile up."""
    for _ in range(turns):
        with playing(home) as match:
            for seat in match.referee.players:
                match.play(Give(seat=seat, order=Produce()))
            match.play(Close(forced=True))


def overdue_match(path: Path) -> Columns:
    """The row of a match whose first turn has everybody's orders, and is past its deadline."""
    ago = timedelta(days=30)
    home = new_home(path, ago=ago)
    with playing(home, ago) as match:
        for seat in match.referee.players:
            match.play(Give(seat=seat, order=Produce()))
    home.database.close()
    return match.row.model_dump() | {"wake_at": match.deadline}


def copy_match(database: Database, model: Columns, prefix: str, count: int) -> None:
    with database.transaction() as session:
        copies = [model | {"name": f"{prefix}{number}"} for number in range(count)]
        session.connection().execute(insert(MatchRow), copies)


def fill_outbox(home: Home, count: int) -> None:
    """Queue seven reports for each of many matches."""
    now, raw = real_clock(), b"x" * 2000
    with home.database.transaction() as session:
        for number in range(count):
            match, to = f"partida{number // 7}", address_of(f"L{number}")
            outbox.add(session, OutboxRow(queued=now, due=now, recipient=to, match=match, raw=raw))


def crowd(home: Home, matches: int, mails: int) -> None:
    """Copies of the match with players of their own, and handled mail with its answers and keys."""
    past = real_clock() - timedelta(days=1)
    names = [f"partida{number}" for number in range(matches)]
    with home.database.transaction() as session:
        model = session.get_one(MatchRow, MATCH).model_dump()
        execute = session.connection().execute
        execute(insert(MatchRow), [model | {"name": name} for name in names])
        players = [(name, seat) for name in names for seat in seats(6)]
        execute(
            insert(AddressRow),
            [{"address": address_of(f"{s}.{n}"), "match": n, "seat": s} for n, s in players],
        )
        for name in names:
            for table, rows in _old_mail(name, mails // matches, past).items():
                execute(insert(table), rows)
        numbered = select(InboxRow.id, literal(_OLD_MAIL))
        execute(insert(InboxBytesRow).from_select(["mail", "raw"], numbered))


def _old_mail(match: str, count: int, at: datetime) -> dict[Any, list[dict[str, Any]]]:
    common = {"match": match, "seat": "L0"}
    received = common | {"arrived": at, "fate": Fate.HANDLED}
    sent = common | {"queued": at, "due": at, "delivery": Delivery.SENT, "recipient": SERVER}
    return {
        InboxRow: [received | {"fingerprint": new_key()} for _ in range(count)],
        OutboxRow: [sent | {"raw": _OLD_MAIL}] * count,
        KeyRow: [common | {"key": new_key(), "ticket": "{}"} for _ in range(count)],
    }


def last_mails(home: Home) -> dict[str, bytes]:
    """Each player's latest mail. All that was queued is marked as sent."""
    with home.database.transaction() as session:
        pending = select(OutboxRow).where(OutboxRow.delivery == Delivery.PENDING)
        rows = session.exec(pending.order_by(col(OutboxRow.id))).all()
        for row in rows:
            row.delivery = Delivery.SENT
        return {row.recipient: row.raw for row in rows if row.seat != "master"}
