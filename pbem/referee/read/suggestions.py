"""Fits the lines offered for an unread one to what the game would take from its writer."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from pbem.games.contract import Command, Order, Refusal, Seat
from pbem.orders.reading import Unread
from pbem.referee.match import Match
from pbem.referee.read.mail_text import situation_of

# How many orders are tried for one example, and for one mail.
_TRIES_PER_EXAMPLE, _TRIES_PER_MAIL = 100, 400


def fit_suggestions(match: Match, seat: Seat, unread: Iterable[Unread]) -> tuple[Unread, ...]:
    if seat not in match.referee.players or match.stage.over:
        return tuple(unread)
    return tuple(map(_Trials(match, seat).fitted, unread))


class _Trials:
    """Puts orders to the game's own validator, and throws away the state that they lead to."""

    def __init__(self, match: Match, seat: Seat) -> None:
        self._match, self._seat = match, seat
        self._refusals: dict[Command, Refusal | None] = {}

    def fitted(self, line: Unread) -> Unread:
        offered = line.guesses or line.examples or line.stand_ins
        if not offered or not all(isinstance(each, Order) for each in offered):
            return line
        if len(self._refusals) >= _TRIES_PER_MAIL:
            return line
        if line.guesses:
            working = tuple(each for each in line.guesses if not self._refusal(each))
            # A yes takes a lone guess, and one that the rules picked is not what he wrote.
            if len(working) > 1:
                return replace(line, guesses=working)
            if working and len(line.guesses) > 1:
                return replace(line, guesses=(), examples=working, narrowed=True)
        else:
            found = (self._working(example, line) for example in offered)
            if working := tuple(dict.fromkeys(filter(None, found))):
                return replace(line, examples=working)
        return line if working else replace(line, obstacle=self._refusal(offered[0]))

    def _working(self, example: Command, line: Unread) -> Command | None:
        situation = situation_of(self._match, self._seat)
        variants = self._match.edition.language.variants(example, line.given, situation)
        tried = islice(variants, _TRIES_PER_EXAMPLE)
        return next((each for each in tried if not self._refusal(each)), None)

    def _refusal(self, order: Command) -> Refusal | None:
        assert isinstance(order, Order)
        if order not in self._refusals:
            self._refusals[order] = self._match.refusal_of(self._seat, order)
        return self._refusals[order]
