"""Finds the battle report to which a player's later pictures belong."""

from datetime import timedelta

from pbem.games.contract import Seat
from pbem.games.values import replace
from pbem.media.formats import picture_format
from pbem.referee.keys import is_key_reference
from pbem.referee.match import Match
from pbem.referee.stored.relayed_text import RelayedText
from pbem.referee.submission import Submission
from pbem.store import matches

_RECENT = timedelta(days=14)
# More words than these are a story of their own.
_LONGEST_CAPTION = 300


def last_report(match: Match, seat: Seat) -> RelayedText | None:
    """The latest battle report that a seat has sent to the table."""
    rows = reversed(matches.relayed_texts(match.session, match.name))
    texts = (RelayedText.model_validate_json(row.tale) for row in rows)
    reports = (text for text in texts if text.kind == "report" and not text.is_addition)
    return next((text for text in reports if text.author == seat), None)


def likely_report(match: Match, mail: Submission) -> RelayedText | None:
    """The writer's recent report, if his mail has only pictures and at most a caption."""
    pictures = mail.attachments and all(picture_format(each.data) for each in mail.attachments)
    if not pictures or sum(len(line.text) for line in mail.lines) > _LONGEST_CAPTION:
        return None
    report = last_report(match, mail.seat)
    return report if report and mail.arrived - report.at <= _RECENT else None


def answers(mail: Submission, report: RelayedText) -> bool:
    """Whether a mail answers a report or its receipt.

    Only then may its pictures go out unasked, since a photo may as well show secret orders.
    """
    parents = mail.letter.parents if mail.letter else ()
    return report.source in [each for each in parents if not is_key_reference(each)][:2]


def as_addition(text: RelayedText, report: RelayedText) -> RelayedText:
    """Make a text part of a report, in that report's thread."""
    return replace(text, is_addition=True, topic=report.topic or text.topic)
