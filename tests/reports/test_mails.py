"""What holds for every kind of mail of both games."""

import io
import re
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.referee.stored.reply_context import KEY
from pbem.reports.chronicle import INDEX
from pbem.resources import LAYOUTS
from tests.reports.gallery import GALLERIES, photo, save, save_chronicle
from tests.support.browser import DESKTOP, PHONE, chromium, needs_chromium
from tests.support.files import opened
from tests.support.golden import assert_golden
from tests.support.maps import real_maps
from tests.support.slow import slow_but

GOLDEN = {"astartes": ("bad-receipt", "digest"), "thule": ("battle-sheet", "report")}
# Code that was printed by mistake, and plurals that were not worked out.
INTERNAL = re.compile(
    r"\b(?:None|True|False|Undefined)\b|[{}<>]|\w_\w|&\w+;|\w\(e?s\)|\b1 \w+ulos\b"
)


@pytest.fixture(scope="module", params=slow_but(["astartes"], GALLERIES))
def gallery(request, tmp_path_factory):
    """A finished match, and one of its mails of each kind."""
    with real_maps():
        return GALLERIES[request.param](tmp_path_factory.mktemp(request.param))


def test_the_text_fits_72_columns_and_shows_nothing_internal(gallery):
    for mail in gallery[0].mails:
        assert max(map(len, mail.body.splitlines())) <= 72, mail.subject
        assert not INTERNAL.findall(f"{mail.subject}\n{mail.body}"), mail.subject


def test_the_html_is_small_and_fetches_nothing(gallery):
    for mail in gallery[0].mails:
        assert len(mail.message.get_body(["html"]).as_bytes()) < 102_000
        page = LexborHTMLParser(mail.html)
        parts = {f"cid:{p['Content-ID'][1:-1]}" for p in mail.message.walk() if p["Content-ID"]}
        assert {image.attrs["src"] for image in page.css("[src]")} == parts
        assert all(link.attrs["href"].startswith("mailto:") for link in page.css("[href]"))
        assert not re.search(r"url\(|@import|<script", mail.html)


def test_the_text_has_every_word_and_number_of_the_html(gallery):
    for name, mail in gallery[1].items():
        page = LexborHTMLParser(mail.html)
        # A link's label gives way to its line, which the next test looks for.
        for node in reversed(page.css(".ornament, a[title]")):
            node.decompose()
        words = re.findall(r"\w+", page.css_first(".content").text(separator=" "))
        assert set(words) - set(re.findall(r"\w+", mail.body)) == set(), name


def test_each_link_carries_its_mails_key_and_its_line_is_in_the_text(gallery):
    links = 0
    for mail in gallery[1].values():
        key = KEY.search(mail.message["Message-ID"])[0]
        page = LexborHTMLParser(mail.html)
        # The turn's sheet is spelt out only in a report, where it is no repeat of his orders.
        html_only = [] if "Informe del" in mail.subject else page.css(".button a")
        # These stand for something that the text part says in another way.
        html_only += page.css(".menu.ornament a, .ornament > .menu a")
        for link in page.css("a"):
            address, _, body = link.attrs["href"].partition("&body=")
            assert address.startswith("mailto:juego@example.org?subject=")
            # A text that shares a mail with other news is answered with a key of its own.
            answers_text = page.css_first(".byline") and body.startswith("Mensaje")
            assert KEY.search(unquote(address)) if answers_text else key in address
            for line in unquote(body).split(";\r\n") if link not in html_only else ():
                assert " ".join(line.split()) in mail.text
            links += 1
    assert links > 50


def test_every_mail_has_a_preview_of_its_own_words(gallery):
    for mail in gallery[0].mails:
        assert mail.preview and "encima de esta" not in mail.preview, mail.subject
        assert set(re.findall(r"\w+", mail.preview)) <= set(re.findall(r"\w+", mail.text))


def test_only_tables_and_cells_carry_the_widths_and_padding_that_outlook_needs(gallery):
    for name, mail in gallery[1].items():
        assert '<!--[if mso]><table role="presentation" width="600"' in mail.html
        page = LexborHTMLParser(mail.html)
        assert "padding" in page.css_first("td.content").attrs["style"]
        tinted = [
            each for each in page.css("div[style], p[style]") if "background" in each.attrs["style"]
        ]
        assert tinted == [], name
        assert all("width" in image.attrs for image in page.css("img.map"))


def test_some_mails_read_as_they_did(gallery):
    club, shown = gallery
    game = club.status()["game"]
    for name in GOLDEN[game]:
        text = f"{shown[name].subject}\n\n{shown[name].body}"
        assert_golden(Path(__file__).parent / game / f"{name}.txt", text)


def test_the_last_mail_carries_the_stories_their_pictures_and_each_turns_map(gallery):
    archive = zipfile.ZipFile(
        io.BytesIO(gallery[1]["chronicle"].files["cronica.zip"].get_content())
    )
    page = LexborHTMLParser(archive.read(INDEX))
    assert "Así no habrá que buscarlos." in page.text()
    assert {image.attrs["src"] for image in page.css("img")} == set(archive.namelist()) - {INDEX}
    assert {"map-0.svg", "map-1.svg"} <= set(archive.namelist())
    assert opened(archive.read("001-vado.png")).tobytes() == opened(photo()[2]).tobytes()


def test_the_demos_own_styles_reach_no_part_of_a_mail(gallery):
    sheet = re.sub(r"/\*.*?\*/", "", (LAYOUTS / "demo" / "site.css").read_text("utf-8"))
    rules = [each for each in re.findall(r"([^{}]+){", sheet) if "@" not in each]
    # The parser knows no states and no pseudo-elements.
    rules = [re.sub(r":(:after|hover|target)", "", each).strip() for each in rules]
    bodies = [LexborHTMLParser(mail.html).css_first(".mail") for mail in gallery[1].values()]
    assert len(rules) > 50
    assert [rule for rule in rules if any(body.css(rule) for body in bodies)] == []


@pytest.mark.slow
@needs_chromium
def test_every_mail_fits_a_phone_and_the_chronicle_any_screen(gallery, tmp_path):
    club, shown = gallery
    chronicle = save_chronicle(club, tmp_path / "chronicle")
    with chromium() as browser:
        for name, mail in shown.items():
            assert browser.visit(save(mail, tmp_path / f"{name}.html"), PHONE).faults == [], name
        for width in (PHONE, DESKTOP):
            assert browser.visit(chronicle, width).faults == []


def test_the_master_s_status_lists_the_legions_once_and_no_rank_before_there_is_one(astartes):
    text = astartes.write("master", "Estado").text
    assert text.count("Lo que sabe") == 3
    assert text.count("Las legiones --") == 1
    assert "Puesto" not in text
    assert "Las legiones" in astartes.write("Lobos", "Estado").text
