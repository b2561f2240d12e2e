"""Looks for secret orders in a mail's documents, which would else go out as they came."""

from dataclasses import replace

from pbem.mail.reading import Line
from pbem.orders.reading import Reading
from pbem.referee.attachments import OpenedDocument, with_documents_opened
from pbem.referee.command_kinds import is_secret
from pbem.referee.match import Match
from pbem.referee.read.mail_text import read
from pbem.referee.submission import Submission


def with_orders_in_documents(match: Match, mail: Submission, reading: Reading) -> Submission:
    """Put the text of each such document under the mail's own, in place of its file.

    It is set apart from a story or message that he typed, which it would else go on with.
    """
    apart = any(item.prose for item in reading.understood) or any(u.prose for u in reading.unread)
    files, lines, names = [], list(mail.lines), []
    for each in with_documents_opened(mail.attachments):
        if isinstance(each, OpenedDocument) and _has_secrets(read(match, mail.seat, each.text)):
            lines += [Line(""), *(line._replace(apart=apart) for line in each.text)]
            names.append(each.filename)
        else:
            files.append(each)
    return replace(mail, lines=lines, attachments=files, read_as_text=tuple(names))


def _has_secrets(reading: Reading) -> bool:
    commands = [item.command for item in reading.understood]
    commands += [command for line in reading.unread for command in line.proposed]
    return any(map(is_secret, commands))
