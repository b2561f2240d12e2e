"""Reads "lo de Aurora otra vez" as the order about Aurora that he gave in the last turn."""

from dataclasses import replace
from functools import partial

from pbem.games.contract import Order, Seat
from pbem.orders.reading import Reading, Understood
from pbem.referee.match import Match
from pbem.referee.read.mail_text import (
    gist_of,
    line_of,
    own_rows,
    place_of,
    read_without,
    read_words,
    wording_of,
)
from pbem.referee.stored.journal import Snapshot
from pbem.referee.submission import Submission
from pbem.store import matches

# No game has more changes of stage in two turns.
_MOST_SNAPSHOTS = 16


def with_orders_retried(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Give again the order of the last turn that each such clause points to."""
    found = [
        Understood(command=order, rows=(row,), typed=words, inferred=True)
        for row in own_rows(match, mail, reading)
        for words in gist_of(match, mail.seat, mail.lines[row].text).clauses_with("AGAIN", "RETRY")
        if (order := _order_meant(match, mail.seat, words, reading))
    ]
    if not found:
        return reading
    rest = read_without(match, mail, [(item.rows[0], item.typed) for item in found])
    items = sorted((*rest.understood, *found), key=partial(place_of, mail))
    return replace(rest, understood=tuple(items))


def _order_meant(match: Match, seat: Seat, words: str, reading: Reading) -> Order | None:
    said = wording_of(match, seat, words)
    if not said.only_points or (said.heads and read_words(match, seat, [words]).understood):
        return None
    meant = {e for e in _last_orders(match, seat) if said.speaks_of(line_of(match, seat, e))}
    if len(meant) != 1:
        return None
    order = meant.pop()
    # If that order has done its work, he may mean the verb of the clause before.
    given = (item.command for item in reading.understood)
    borrowed = (
        e for e in given if isinstance(e, Order) and said.speaks_of(line_of(match, seat, e))
    )
    works = any(not match.refusal_of(seat, each) for each in borrowed)
    return None if works and match.refusal_of(seat, order) else order


def _last_orders(match: Match, seat: Seat) -> list[Order]:
    for row in reversed(matches.snapshots(match.session, match.name, last=_MOST_SNAPSHOTS)):
        snapshot = Snapshot.model_validate_json(row.snapshot)
        if snapshot.turn == match.stage.turn - 1 and snapshot.before:
            state = match.game.state.model_validate(snapshot.before)
            if orders := [each for each in match.game.plan(state, seat) if each.listed]:
                return orders
    return []
