"""Every fact that the referee can state has its words."""

import inspect

import pytest

from pbem.games.values import members
from pbem.referee.facts import club, mails, notices, refusals, remarks
from pbem.referee.stored.reply_context import (
    AddLines,
    DidYouWrite,
    OpenQuestion,
    Proposal,
    WasItAStory,
)
from pbem.reports.edition import shipped_edition, shipped_games

MACROS = shipped_edition(shipped_games()[0]).wording.shared_files


def defined_in(module, *but):
    classes = inspect.getmembers(module, inspect.isclass)
    own = ((name, found) for name, found in classes if found.__module__ == module.__name__)
    return {getattr(found, "tag", name) for name, found in own} - set(but)


CLUB = defined_in(club, "ListedMatch")
MAILS = defined_in(mails, "Dossier", "Meeting", "OtherSeat", "Oversight", "Talk")
NOTICES = defined_in(notices, "Notice")
# The first two are worded by the mails that ask them, and the others are no longer asked.
UNWORDED = (DidYouWrite, Proposal, WasItAStory, AddLines)
QUESTIONS = {kind.tag for kind in members(OpenQuestion) if kind not in UNWORDED}


@pytest.mark.parametrize(
    "names", [CLUB, MAILS, NOTICES, QUESTIONS, defined_in(refusals), defined_in(remarks)]
)
def test_each_class_has_a_macro(names):
    assert names
    assert names - MACROS.keys() == set()


def test_whatever_can_lead_a_mail_has_a_subject():
    assert {f"{name}_subject" for name in MAILS | NOTICES} - MACROS.keys() == set()
