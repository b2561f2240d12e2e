"""Maps at their extremes: odd names, and islands of a master's own."""

import pytest

from pbem.referee.opening import NewMatch, open_match
from pbem.reports.emblems import emblems_of
from pbem.reports.map_labels import drawable, ems, fit
from pbem.reports.maps import draw_svg
from tests.reports.gallery import BEFORE_THULE
from tests.support.browser import DESKTOP, chromium, needs_chromium
from tests.support.table import MASTER_ADDRESS, Club, crusade

# The title, the turn and the compass are the only group that is filled with the paper's colour.
COVERED = """() => {
    const boxes = all => [...document.querySelectorAll(all)].map(e => e.getBoundingClientRect());
    const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const hexes = boxes("use[href='#hex']");
    return boxes("g[fill='#f6eed9'] > *").map(box => hexes.some(hex => meet(box, hex)));
}"""
CLIPPED = """() => {
    const edge = document.querySelector("svg").getBoundingClientRect().right;
    return [...document.querySelectorAll("text")]
        .filter(text => text.getBoundingClientRect().right > edge).map(text => text.textContent);
}"""


def map_of(club):
    return club.look(lambda match: draw_svg(match.edition, match.view(None), match.rules))


def in_a_browser(svg, script):
    with chromium() as browser, browser.page(DESKTOP) as page:
        page.set_content(svg)
        return page.evaluate(script)


def test_initials_differ_by_more_than_an_accent():
    emblems = emblems_of({"Ángel": 0, "Ana": 1, "Álvaro": 2})
    assert [each.initial for each in emblems.values()] == ["Á", "AN", "ÁL"]


@pytest.mark.parametrize(
    ("name", "drawn"), [("Ștefan", "Stefan"), ("Ἀθῆναι", "Αθηναι"), ("Ñu 🔥", "Ñu"), ("地球", "?")]
)
def test_a_name_keeps_every_letter_that_the_font_can_draw(name, drawn):
    assert drawable(name) == drawn


def test_long_names_that_begin_alike_fit_and_still_differ():
    labels = {fit(f"Nueva Esperanza de los Mártires {end}", 164, 23) for end in ("II", "III", "IV")}
    assert len(labels) == 3
    assert all(text.startswith("Nueva") and ems(text) * size <= 164 for text, size in labels)


@pytest.mark.slow
@needs_chromium
@pytest.mark.parametrize(("columns", "rows"), [(6, 5), (9, 9), (20, 4)])
def test_a_square_island_covers_neither_the_title_nor_the_compass(tmp_path, columns, rows):
    chart = tmp_path / "isla.toml"
    chart.write_text(
        f"[island]\ncolumns = {['L' * rows] * columns}\nlandings = ['A1', 'F1']\nruins = 'C3'"
    )
    club = Club(tmp_path / "home", now=BEFORE_THULE)
    players = [("Ana", "ana@example.org"), ("Blas", "blas@example.org")]
    new = NewMatch(game="thule", name="isla", master=MASTER_ADDRESS, players=players, rules=[chart])
    with club.home.database.transaction() as session:
        open_match(session, club.home.server_settings, new, club.now)
    club.match = "isla"
    assert in_a_browser(map_of(club), COVERED) == [False, False, False]


@pytest.mark.slow
@needs_chromium
def test_a_chronicles_map_holds_its_labels_in_a_wider_font(tmp_path):
    svg = map_of(crusade(Club(tmp_path))).replace('font-family="', 'font-family="DejaVu Sans, ')
    assert in_a_browser(svg, CLIPPED) == []
