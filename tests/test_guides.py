"""The guides in docs/ are the ones that the server sends, and their examples work.

After changing their templates: PBEM_REWRITE=1 pytest tests/test_guides.py
"""

import re
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.games.contract import MASTER
from pbem.mail.reading import read_typed
from pbem.orders.commands import Help, ShowRules
from pbem.referee.commit.rendering import page_for
from pbem.referee.facts.remarks import Guide
from pbem.referee.read.mail_text import read
from pbem.reports.edition import shipped_games
from pbem.reports.rulebook import look_up, topics_of
from tests.support.browser import chromium, needs_chromium
from tests.support.golden import assert_golden
from tests.support.table import crusade

DOCS = Path(__file__).parent.parent / "docs"
PLAYERS = {"es": ["Lobos", "Cuervos", "Toros"], "en": ["Wolves", "Ravens", "Bulls"]}
PLAYERS_GUIDE = {"es": "guia-{}.md", "en": "guide-{}.md"}
MASTERS_GUIDE = {"es": "guia-del-master.md", "en": "guide-gm.md"}
each_language = pytest.mark.parametrize("locale", PLAYERS)
AROUND = {
    "h2": "\n\n## {}\n\n",
    "h3": "\n\n### {}\n\n",
    "p": "\n\n{}\n\n",
    "ul": "\n\n{}\n\n",
    "ol": "\n\n{}\n\n",
    "strong": "**{}**",
    "em": "*{}*",
    "code": "`{}`",
    "br": "\n",
}


def markdown(node):
    if node.tag == "-text":
        text = node.text_content
        return "" if "\n" in text and not text.strip() else re.sub(r"\s+", " ", text)
    if node.attributes.get("class") == "menu":
        return "\n\n" + ", ".join(f"`{tap.text()}`" for tap in node.iter()) + "\n\n"
    if node.attributes.get("class") == "taps":
        return "\n\n```\n" + "\n".join(tap.text() for tap in node.iter()) + "\n```\n\n"
    inside = "".join(markdown(child) for child in node.iter(include_text=True)).strip(" ")
    if node.attributes.get("class") == "example":
        return f"\n\n```\n{inside}\n```\n\n"
    if node.tag == "li":
        number = node.parent.css("li").index(node) + 1
        return f"{number}. {inside}\n" if node.parent.tag == "ol" else f"- {inside}\n"
    return AROUND.get(node.tag, "{}").format(inside)


def check(name, *sections):
    text = "".join(markdown(LexborHTMLParser(str(html)).body) for html in sections)
    text = "# " + re.sub(r"\n{3,}", "\n\n", text).strip().lstrip("# ") + "\n"
    assert_golden(DOCS / name, text)


def page(club, game, seat, locale):
    club.open(game, PLAYERS[locale], name=game, language=locale)
    return club.look(lambda match: page_for(match, seat))


@each_language
@pytest.mark.parametrize("game", shipped_games())
def test_the_players_guide(club, game, locale):
    guide = page(club, game, PLAYERS[locale][0], locale).say(Guide(master=False, player=True))
    check(PLAYERS_GUIDE[locale].format(game), guide)


@each_language
def test_the_masters_guide(club, locale):
    first, *others = (page(club, game, "master", locale) for game in shipped_games())
    own_commands = (other.game("master_guide") for other in others)
    check(MASTERS_GUIDE[locale], first.say(Guide(master=True, player=False)), *own_commands)


def examples(html):
    page = LexborHTMLParser(str(html))
    blocks = page.css("code, .example, .tap")
    texts = [(block.text(separator="\n"), block.attributes.get("class") or "") for block in blocks]
    return [
        example
        for text, classes in texts
        for example in ([text] if "whole" in classes else text.splitlines())
    ]


def assert_understood(match, seat, html):
    """Follows each `Ayuda <tema>`, since that is where the rest of a guide is."""
    topics = topics_of(match.edition_for(seat), match.rules)
    for line in examples(html):
        reading = read(match, seat, read_typed(line).lines)
        assert reading.understood and not (reading.unread or reading.chat), (line, reading)
        command = reading.understood[0].command
        if isinstance(command, Help | ShowRules) and command.topic:
            found = look_up(topics, command.topic)
            assert found, line
            if isinstance(command, Help):
                (topic,) = found
                assert_understood(match, seat, topic.html)


def astartes_table(club):
    crusade(club)
    club.say("master", "Crea planeta Remanso, Solar, Templado, +1 Capítulo, +1 Dinero")


def thule_table(club):
    club.open("thule", ["Lobos", "Caos", "Enanos", "Toros"])


def english_astartes_table(club):
    club.open("astartes", PLAYERS["en"], language="en")
    for seat, home in zip(PLAYERS["en"], ("Fenrak", "Aurora", "Taurus"), strict=True):
        club.say(seat, f"Homeworld: {home}, Ice, Obscurus, +2 Chapters, +0 Money")
    club.say("master", "Start")
    club.say("master", "Create planet Haven, Solar, Temperate, +1 Chapter, +1 Money")


def english_thule_table(club):
    club.open("thule", ["Wolves", "Chaos", "Dwarfs", "Bulls"], language="en")


@pytest.mark.parametrize(
    "lay", [astartes_table, thule_table, english_astartes_table, english_thule_table]
)
def test_every_example_is_understood(club, lay):
    def try_guides(match):
        for seat in (match.referee.players[0], MASTER):
            guide = Guide(master=seat == MASTER, player=seat != MASTER)
            assert_understood(match, seat, page_for(match, seat).say(guide))

    lay(club)
    club.look(try_guides)


@each_language
@pytest.mark.parametrize("game", shipped_games())
def test_a_players_guide_is_short(game, locale):
    text = (DOCS / PLAYERS_GUIDE[locale].format(game)).read_text("utf-8")
    assert len(text.splitlines()) <= 35
    assert len(text.split()) <= 250


@each_language
def test_the_masters_guide_is_one_page_long(locale):
    assert len((DOCS / MASTERS_GUIDE[locale]).read_text("utf-8").split()) <= 350


@pytest.mark.slow
@needs_chromium
@each_language
@pytest.mark.parametrize("game", shipped_games())
def test_each_guide_fits_two_screens_of_a_phone(club, game, locale):
    """From its title to the box that says what is awaited."""
    club.open(game, PLAYERS[locale], language=locale)
    with chromium() as browser, browser.page() as phone:
        for seat in PLAYERS[locale][0], MASTER:
            mail = club.write(seat, {"es": "Ayuda", "en": "Help"}[locale])
            phone.set_content(mail.html)
            top, end = (phone.locator(each).first.bounding_box()["y"] for each in ("h2", ".todo"))
            assert 0 < end - top <= 2 * phone.viewport_size["height"], seat
