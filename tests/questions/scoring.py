"""Prints the replies to a set of questions, to be judged: `python -m tests.questions.scoring FILE`.

A row has the mail, what a right answer must say and the setting. Once it has been judged, it also
has the topics that say so, joined by `&`.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from pbem.mail.reading import read_typed
from pbem.referee.answer.receipt import receipt_mails
from pbem.referee.commit.rendering import page_for
from pbem.referee.pipeline import act_on
from pbem.referee.read.mail_text import read_mail
from pbem.referee.read.questions import set_questions_apart
from pbem.referee.submission import from_console
from pbem.reports.text_part import to_text
from tests.questions.settings import SETTINGS
from tests.support.stages import Stages

SETS = Path(__file__).parent / "sets"


class Row(NamedTuple):
    mail: str
    label: str
    setting: str
    topics: str = ""


def rows_of(path):
    lines = (line for line in path.read_text("utf-8").splitlines() if line and line[0] != "#")
    return [Row(*line.replace("\\n", "\n").split("\t")) for line in lines]


def reply_of(club, seat, text):
    """The receipt that a mail would get, on one line. The match is left as it was."""
    with club.home.database.transaction() as session:
        match = club.load(session)
        mail, result = act_on(match, from_console(match, seat, read_typed(text)))[-1]
        page = page_for(match, seat, with_todo=False)
        said = [to_text(page.say(each.mail)) for each in receipt_mails(match, mail, result)]
        session.rollback()
    return " ".join(" ".join(said).split())


def reply_in(stages, setting, text):
    seat, steps = SETTINGS[setting]
    return reply_of(stages.original(*steps), seat, text)


def topics_in(stages, setting, text):
    """The topics on which a mail is given a sure answer."""
    seat, steps = SETTINGS[setting]

    def answered(match):
        mail, reading = read_mail(match, from_console(match, seat, read_typed(text)))
        _, questions = set_questions_apart(match, mail, reading)
        return {f"{t.kind}.{t.name}" for each in questions if each.answered for t in each.topics}

    return stages.original(*steps).look(answered)


def main(path):
    with tempfile.TemporaryDirectory() as folder:
        stages = Stages(lambda name: Path(tempfile.mkdtemp(dir=folder)))
        for number, row in enumerate(rows_of(path), 1):
            reply = reply_in(stages, row.setting, row.mail)
            print(f"{number} [{row.setting}] {row.mail!r}\n  WANTED {row.label}\n  {reply}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
