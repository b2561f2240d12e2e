"""Sets aside the words of a mail that ask for nothing, so that they hold up nothing."""

from dataclasses import replace

from pbem.orders.reading import Reading
from pbem.orders.words import keys
from pbem.referee.facts.receipt import MOST_SHOWN
from pbem.referee.match import Match
from pbem.referee.read.mail_text import wording_of
from pbem.referee.submission import Submission


def without_manners(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Leave unmentioned the thanks, cries and signature of a mail that gives a command."""
    if not (reading.understood or reading.unread) or reading.chat[MOST_SHOWN:]:
        return reading
    written = [line.text for line in mail.lines if line.text]

    def is_manners(sentence: str) -> bool:
        said = wording_of(match, mail.seat, sentence)
        is_last = len(written) > 1 and keys(written[-1].rstrip(".")) == keys(sentence)
        about_others = said.names - {mail.seat} or any(e.is_amount for e in said.mentions)
        return said.is_a_cry or (
            not (about_others or said.heads) and (said.is_courtesy or (is_last and said.is_a_name))
        )

    return replace(reading, chat=tuple(each for each in reading.chat if not is_manners(each)))
