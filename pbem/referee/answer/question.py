"""Chooses the one question that a receipt asks. Nothing here changes the match."""

from pbem.referee.facts.receipt import Result
from pbem.referee.match import Match
from pbem.referee.stored.reply_context import (
    AddLines,
    OpenQuestion,
    ReallyResign,
    ReallyTakeBack,
    WasItAnOrder,
)

# Each of these holds back something that the mail asked for.
_URGENT = WasItAnOrder | ReallyResign | ReallyTakeBack


def choose_questions(
    match: Match, result: Result
) -> tuple[OpenQuestion | None, list[OpenQuestion]]:
    """Return the receipt's question, and those that must each get a mail of their own."""
    ranked = [
        *(each for each in reversed(result.questions) if isinstance(each, _URGENT)),
        *(each for each in result.questions if not isinstance(each, _URGENT)),
        *_about_a_guess(match, result),
    ]
    # Lines to add need no second mail: the receipt shows them, ready to be sent again.
    return next(iter(ranked), None), [each for each in ranked[1:] if not isinstance(each, AddLines)]


def _about_a_guess(match: Match, result: Result) -> list[OpenQuestion]:
    """A yes can accept a guess only when the receipt holds no other."""
    guesses = [guess for line in result.unread for guess in line.guesses]
    if len(guesses) != 1 or result.void:
        return []
    return [AddLines(lines=(match.line(guesses[0]),), why="guess")]
