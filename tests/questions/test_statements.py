"""What a sentence states is not lost to a question, whatever the order reader makes of it."""

import pytest

from pbem.games.astartes.orders import Fortify
from pbem.mail.reading import read_typed
from pbem.orders.commands import Confirm
from pbem.orders.problems import MaybeTalk
from pbem.orders.reading import Reading, Understood, Unread
from pbem.referee.read.questions import set_questions_apart
from pbem.referee.submission import from_console
from tests.questions.settings import SETTINGS

pytestmark = pytest.mark.slow

ORDER = Fortify(planet="Fenrak")
# A mail, and the words in it that the reader is made to take for an order.
STATEMENTS = [
    ("astartes", "me voy a roma hasta el 20 de enero, q juegue el piloto", "q juegue el piloto"),
    ("astartes", "el piloto automático ataca", "el piloto automático ataca"),
    ("astartes", "me voy a roma, ¿qué hace el piloto automático?", "me voy a roma"),
    ("astartes", "cuando cierra el turno, que me voy a roma", "me voy a roma"),
    ("en:astartes", "off to rome until 20 january, autopilot can play", "autopilot can play"),
    ("en:astartes", "off to rome, what does the autopilot do?", "off to rome"),
    ("en:astartes", "when is the deadline, off to rome", "off to rome"),
]


def set_apart(stages, setting, text, reading):
    seat, steps = SETTINGS[setting]

    def look(match):
        return set_questions_apart(match, from_console(match, seat, read_typed(text)), reading)

    return stages.original(*steps).look(look)


@pytest.mark.parametrize(("setting", "text", "typed"), STATEMENTS)
def test_what_was_obeyed_stays_obeyed(stages, setting, text, typed):
    reading = Reading(understood=(Understood(command=ORDER, rows=(0,), typed=typed),))
    assert set_apart(stages, setting, text, reading)[0] == reading


@pytest.mark.parametrize(("setting", "text", "typed"), STATEMENTS)
def test_what_was_proposed_stays_proposed(stages, setting, text, typed):
    line = Unread(rows=(0,), typed=typed, problem=MaybeTalk(), proposed=(ORDER,))
    assert set_apart(stages, setting, text, Reading(unread=(line,)))[0].unread == (line,)


def test_a_proposal_that_spans_the_question_stays_if_the_statement_gives_it(stages):
    text = "I fortify Fenrak, when is the deadline?"
    line = Unread(rows=(0,), typed=text, problem=MaybeTalk(), proposed=(ORDER,))
    reading, questions = set_apart(stages, "en:astartes", text, Reading(unread=(line,)))
    assert reading.unread == (line,)
    assert [each.answered for each in questions] == [True]


@pytest.mark.parametrize(
    ("setting", "text"),
    [("astartes", "los tratos son vinculantes"), ("en:astartes", "unspent money carries over")],
)
def test_words_that_may_not_ask_are_still_reported_as_no_order(stages, setting, text):
    reading, questions = set_apart(stages, setting, text, Reading(chat=(text,)))
    assert reading.chat == (text,)
    assert [(each.answered, each.certain) for each in questions] == [(True, False)]


@pytest.mark.parametrize(
    ("setting", "typed", "rest"),
    [
        ("astartes", "Le escribo para confirmar", "si recibió mis órdenes."),
        ("en:astartes", "Would you kindly confirm", "the date and time of the deadline?"),
        ("en:astartes", "I want to confirm", "if my orders arrived?"),
    ],
)
def test_asking_to_have_something_confirmed_confirms_nothing(stages, setting, typed, rest):
    reading = Reading(understood=(Understood(command=Confirm(), rows=(0,), typed=typed),))
    assert set_apart(stages, setting, f"{typed} {rest}", reading)[0] == Reading()
