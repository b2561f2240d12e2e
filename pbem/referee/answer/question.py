"""Chooses the one question that a receipt asks. Nothing here changes the match."""

from pbem.referee.facts.receipt import Result
from pbem.referee.stored.reply_context import AddCommands, OpenQuestion, Proposal


def choose_questions(result: Result) -> tuple[OpenQuestion | None, list[OpenQuestion]]:
    """Return the receipt's question, and those that must each get a mail of their own."""
    ranked = sorted(
        result.questions,
        key=lambda each: (not isinstance(each, Proposal), isinstance(each, AddCommands)),
    )
    # Dropped orders need no second mail: the receipt shows them, ready to be sent again.
    others = [q for q in ranked[1:] if not (isinstance(q, AddCommands) and q.why == "dropped")]
    return next(iter(ranked), None), others
