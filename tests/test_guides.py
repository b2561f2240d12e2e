"""The Spanish guides in docs/ are the ones that the server sends.

After changing their templates: PBEM_REWRITE=1 pytest tests/test_guides.py
"""

import re
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.referee.dispatch.post import page_for
from pbem.referee.facts.remarks import Guide
from pbem.reports.edition import shipped_games
from tests.support.golden import assert_golden

DOCS = Path(__file__).parent.parent / "docs"
AROUND = {
    "h2": "\n\n## {}\n\n",
    "h3": "\n\n### {}\n\n",
    "p": "\n\n{}\n\n",
    "ul": "\n\n{}\n\n",
    "ol": "\n\n{}\n\n",
    "li": "- {}\n",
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
    return AROUND.get(node.tag, "{}").format(inside)


def check(name, *sections):
    text = "".join(markdown(LexborHTMLParser(str(html)).body) for html in sections)
    text = "# " + re.sub(r"\n{3,}", "\n\n", text).strip().lstrip("# ") + "\n"
    assert_golden(DOCS / name, text)


def page(club, game, seat):
    club.open(game, ["Lobos", "Cuervos", "Toros"], name=game)
    return club.look(lambda match: page_for(match, seat))


@pytest.mark.parametrize("game", shipped_games())
def test_the_players_guide(club, game):
    check(f"guia-{game}.md", page(club, game, "Lobos").say(Guide(master=False, player=True)))


def test_the_masters_guide(club):
    first, *others = (page(club, game, "master") for game in shipped_games())
    own_commands = (other.game("master_guide") for other in others)
    check("guia-del-master.md", first.say(Guide(master=True, player=False)), *own_commands)
