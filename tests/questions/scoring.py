"""Answers a set of questions: `python -m tests.questions.scoring [-v] FILE`.

A row has the mail, what a right answer must say, the setting and, once somebody has judged it,
phrases that the answer must hold, joined by ` & `. Rows without them are printed to be judged.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from pbem.mail.reading import read_typed
from pbem.referee.answer.receipt import receipt_mails
from pbem.referee.commit.rendering import page_for
from pbem.referee.pipeline import act_on
from pbem.referee.submission import from_console
from pbem.reports.text_part import to_text
from tests.questions.settings import SETTINGS
from tests.support.stages import Stages

SETS = Path(__file__).parent / "sets"


class Row(NamedTuple):
    mail: str
    label: str
    setting: str
    phrases: str = ""

    def missing_from(self, answer):
        return [phrase for phrase in self.phrases.split(" & ") if phrase not in answer]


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


def main(path, verbose):
    with tempfile.TemporaryDirectory() as folder:
        stages = Stages(lambda name: Path(tempfile.mkdtemp(dir=folder)))
        rows, right = rows_of(path), 0
        for number, row in enumerate(rows, 1):
            reply = reply_in(stages, row.setting, row.mail)
            passed = bool(row.phrases) and not row.missing_from(reply)
            right += passed
            if verbose or not passed:
                print(f"{number} [{row.setting}] {row.mail!r}\n  WANTED {row.label}\n  {reply}")
    print(f"{right} of {sum(bool(row.phrases) for row in rows)} judged rows hold their phrases")


if __name__ == "__main__":
    main(Path(sys.argv[-1]), "-v" in sys.argv)
