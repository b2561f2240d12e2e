"""Whatever a player typed stays text in mails, maps and the chronicle."""

import re
from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.referee.commit.chronicle import chronicle_of
from pbem.referee.opening import NewMatch, open_match
from pbem.reports.chronicle import INDEX, site_of
from tests.reports.gallery import BEFORE_THULE, photo
from tests.support.maps import real_maps
from tests.support.table import LEGIONS, MASTER_ADDRESS, Club, address_of, legion, only

NAME = "<s>R&D'"
OTHERS = ("Lobos", "Toros")
PROSE = '<s onclick="x">{{ 7 * 7 }}</s> &amp; ]]>'
FILES = [photo("../../<s>.png"), ("index.html", "text/html", b"<script>alert(1)</script>")]


def opened(path, game):
    """The order language takes no markup in a name, but a player can be seated with any."""
    club = Club(path, now=BEFORE_THULE)
    players = [(NAME, "raro@example.org"), *((seat, address_of(seat)) for seat in OTHERS)]
    new = NewMatch(game=game, name="liga", master=MASTER_ADDRESS, players=players, seed="s")
    with club.home.database.transaction() as session:
        open_match(session, club.home.server_settings, new, club.now)
    club.match = new.name
    club.collect()
    return club


def astartes(path):
    club = opened(path, "astartes")
    club.write(NAME, legion("Cuervos"))
    club.say("master", "Empieza")
    club.write("Lobos", "Producción")
    return club


def thule(path):
    club = opened(path, "thule")
    for seat, army in zip((NAME, *OTHERS), LEGIONS, strict=True):
        club.write(seat, f"Ejército: {army}\nHistoria: Llegamos\nSí.")
    return club


@pytest.mark.parametrize("start", [astartes, pytest.param(thule, marks=pytest.mark.slow)])
@real_maps()
def test_names_stories_subjects_and_file_names_stay_text(tmp_path, start):
    club = start(tmp_path)
    told = club.reply(club.last(NAME), PROSE, subject=f"Historia: {NAME}", files=FILES)
    story = only(told, "Toros")
    assert PROSE in story.text
    assert NAME in story.subject
    assert story.message["From"].addresses[0].display_name.startswith(NAME)
    assert not [name for name in story.files if "/" in name]
    club.say("Lobos", f"Mensaje a todos: {PROSE}")
    club.say("master", f"Anuncia: {PROSE}")
    club.pass_deadline()
    club.say("master", "Termina")

    site = club.look(lambda match: dict(site_of(chronicle_of(match))))
    assert all(re.fullmatch(r"[a-z0-9-]+\.(png|svg|txt)", name) for name in site.keys() - {INDEX})
    pages = [LexborHTMLParser(html) for html in (site[INDEX], *(m.html for m in club.mails))]
    assert NAME in pages[0].text()
    assert PROSE in pages[0].text()
    assert not [node.html for page in pages for node in page.css("s, script, [onclick]")]
    maps = [ElementTree.fromstring(data) for name, data in site.items() if name.endswith(".svg")]
    assert NAME in "".join(maps[-1].itertext())
    assert not [node for drawn in maps for node in drawn.iter() if node.tag.endswith("}s")]
