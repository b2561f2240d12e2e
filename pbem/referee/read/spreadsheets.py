"""Lets a master send as a spreadsheet what he could send as a CSV file, such as a map."""

from dataclasses import replace

from pbem.games.contract import MASTER
from pbem.mail.reading import Attachment, Line, attached_file
from pbem.media.converter import Converter
from pbem.media.formats import is_spreadsheet
from pbem.orders.reading import Reading
from pbem.referee.command_kinds import is_master_command
from pbem.referee.match import Match
from pbem.referee.read.mail_text import read
from pbem.referee.submission import Submission

# With the time for the mail's other files, it stays under the wait for the database's lock.
_MOST_SECONDS = 4


def with_spreadsheets_read(match: Match, mail: Submission) -> Submission:
    """Give each spreadsheet of a master's the lines that an attached text file has."""
    if not match.referee.has_master_powers(mail.seat):
        return mail
    converter, files = Converter(_MOST_SECONDS), []
    for each in mail.attachments:
        lines = _lines_of(converter, each) if is_spreadsheet(each.filename) else ()
        # That of a master who plays may as well be his army list.
        wanted = lines and (mail.seat == MASTER or _has_rulings(read(match, mail.seat, lines)))
        files.append(replace(each, lines=lines) if wanted else each)
    return replace(mail, attachments=files)


def _lines_of(converter: Converter, file: Attachment) -> tuple[Line, ...]:
    csv = converter.sheet(file.data)
    as_text = None if isinstance(csv, str) else attached_file("sheet.csv", "text/csv", csv)
    return as_text.lines if as_text else ()


def _has_rulings(reading: Reading) -> bool:
    return any(map(is_master_command, reading.understood))
