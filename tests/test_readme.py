"""The README shows what the server really does, and the docs' links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support.command import Command
from tests.support.table import crusade

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


@pytest.mark.parametrize(("row", "language"), [(0, "Language: English"), (1, "Idioma: español")])
def test_the_order_mail_gets_the_receipt_beside_it(club, row, language):
    cells = re.findall(r"<pre>\n(.*?)</pre>", PAGES[0].read_text("utf-8"), re.DOTALL)
    orders, shown = cells[2 * row : 2 * row + 2]
    crusade(club).write("Lobos", language)
    receipt = club.write("Lobos", orders).text
    for passage in shown.split("[…]"):
        assert " ".join(passage.split()) in receipt


def test_the_commands_to_try_play_a_turn(tmp_path):
    pbem = Command(tmp_path / "home")
    lines = re.findall(r"^pbem (.*)", PAGES[0].read_text("utf-8"), re.MULTILINE)
    *_, report = [pbem(*shlex.split(line)).out for line in lines]
    assert "Turn 1 report" in report and "Explore Solar" in report


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text("utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
