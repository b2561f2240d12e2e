"""Both games, played to their end by mail, at a table where the seats differ in language."""

import random
import re
from functools import cache
from importlib import import_module

import polib
import pytest

from pbem.demo.thule import owes_story
from pbem.games.thule.orders import EndFinale
from pbem.games.thule.terms import Awaiting, FinaleEnding
from pbem.orders.commands import Help, SetLanguage, ShowMap, ShowRules, ShowStatus, Story
from pbem.orders.terms import terms_of
from pbem.referee.commit.record import record_of
from pbem.referee.records.verifying import verify
from pbem.resources import RULES, templates_in
from tests.reports.gallery import BEFORE_THULE
from tests.support.table import Club

pytestmark = pytest.mark.slow

OTHER = {"en": "es", "es": "en"}
# More than this, and the match is stuck.
MOST_MAILS = 1000
NOT_UNDERSTOOD = re.compile("No he aplicado|Es esto lo que|I have not acted on|Is this what you")


def words(text):
    return set(re.findall(r"[^\W\d_]{3,}", text.lower()))


@cache
def words_of(game, locale):
    """Every word that the referee may write in a language."""
    folder, terms = templates_in(locale), terms_of(game, "en").translations
    entries = [each for path in folder.rglob("*.po") for each in polib.pofile(str(path))]
    texts = [text for each in entries for text in (each.msgstr, *each.msgstr_plural.values())]
    texts += terms.values() if locale == "en" else terms
    book = RULES / game / ("en" if locale == "en" else "") / "reglamento.html.j2"
    files = (book, *folder.glob("*.j2"), *folder.glob("*.txt"), folder / game / "lines.j2")
    texts += [path.read_text("utf-8") for path in files]
    return words(re.sub(r"{\w[\w.]*}|</?\w+>", " ", " ".join(texts)))


def write(club, seat, *commands, prose=""):
    """Send commands as a seat's own canonical lines, and check that all were understood."""
    lines = club.look(lambda match: [match.line_for(seat, each) for each in commands])
    receipt = club.write(seat, "\n".join([*lines, prose]))
    assert not NOT_UNDERSTOOD.search(receipt.text), (lines, receipt.text)
    return lines, receipt


def give_orders(club, game, seats, rng):
    choose, anybody = import_module(f"pbem.demo.{game}").choose, False
    for seat in seats:
        view, rules = club.look(lambda match, seat=seat: (match.view(seat), match.rules))
        if orders := choose(view, rules, rng):
            lines, receipt = write(club, seat, *orders)
            assert [line for line in lines if line not in receipt.text] == []
            anybody = True
        if game == "thule" and club.look(lambda match, seat=seat: owes_story(match.view(seat))):
            write(club, seat, Story(title="Krell"), prose="Krell, Krell.")
    return anybody


def open_table(club, game, languages, **settings):
    club.open(game, [seat for seat in languages if seat != "master"], name="x", **settings)
    for seat, locale in languages.items():
        write(club, seat, SetLanguage(locale=locale))
    return len(club.mails)


def ask_everything(club, languages):
    for seat in languages:
        for query in (Help(), ShowRules(), ShowStatus(), ShowMap()):
            write(club, seat, query)


def check(club, game, languages, since, names):
    """Each mail is in its reader's language alone, and the record replays."""
    for mail in club.mails[since:]:
        locale = languages[mail.seat]
        foreign = words_of(game, OTHER[locale]) - words_of(game, locale) - words(names)
        text = re.sub(r"\S+@\S+|\S*\d\S*", "", f"{mail.subject} {mail.body}")
        assert not words(text) & foreign, (mail.seat, mail.subject, words(text) & foreign)
        assert f'<html lang="{locale}">' in mail.html
    assert club.look(lambda match: verify(record_of(match), match.game)).replayed


def test_astartes_in_a_spanish_match(club):
    languages = {"Wolves": "en", "Cuervos": "es", "Bulls": "en", "Toros": "es", "master": "en"}
    since, rng = (
        open_table(club, "astartes", languages, last_turn=7, heresy_turn=4),
        random.Random(1),
    )
    while (status := club.status())["phase"] != "over":
        assert len(club.mails) < MOST_MAILS
        give_orders(club, "astartes", list(languages)[:-1], rng)
        if status["turn"] == 5:
            ask_everything(club, languages)
        if status["turn"]:
            club.pass_deadline()
    view = club.look(lambda match: match.view(None))
    assert view.winners
    names = (*view.planets, *languages, *(each.legion for each in view.players.values()))
    check(club, "astartes", languages, since, " ".join(names))


def test_thule_in_an_english_match(tmp_path):
    club = Club(tmp_path, now=BEFORE_THULE)
    languages = {"Ann": "en", "Berta": "es", "Colin": "en", "master": "es"}
    since, rng = open_table(club, "thule", languages, language="en"), random.Random(1)
    while (view := club.look(lambda match: match.view(None))).wait is not Awaiting.FINAL_BATTLE:
        assert len(club.mails) < MOST_MAILS
        if not give_orders(club, "thule", list(languages)[:-1], rng) and club.deadline:
            club.pass_deadline()
    ask_everything(club, languages)
    write(club, "master", EndFinale(ending=FinaleEnding.LARGEST, seat=view.champion))
    assert (view.turn, club.status()["phase"]) == (6, "over")
    check(club, "thule", languages, since, " ".join(languages))
