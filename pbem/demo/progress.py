"""What a demo game reports to the command that started it: its progress and its result."""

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
class FinalStanding:
    seat: str
    score: int
    won: bool


@dataclass(frozen=True)
class GameResult:
    game: str
    title: str
    match: str
    turns: int
    mails: int
    score_name: str
    # The best first.
    standings: Sequence[FinalStanding]
    # The game's part of the front page, as HTML.
    section: str
