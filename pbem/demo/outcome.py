"""What a game tells whoever started it: how far it has got, and how it ended."""

from collections.abc import Sequence
from dataclasses import dataclass

INDEX = "index.html"
INBOXES, HOME = "inboxes", "home"


@dataclass(frozen=True)
class Progress:
    game: str
    turn: int
    turns: int
    over: bool
    mails: int


@dataclass(frozen=True)
class Standing:
    seat: str
    score: int
    won: bool


@dataclass(frozen=True)
class Outcome:
    game: str
    title: str
    match: str
    turns: int
    mails: int
    score_name: str
    # The best first.
    standings: Sequence[Standing]
    # The game's part of the front page, as HTML.
    section: str
