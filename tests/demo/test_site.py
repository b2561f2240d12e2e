"""The page that `make demo` ends with."""

from datetime import datetime
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.demo.phrasebook import Phrasebook
from tests.support.browser import DESKTOP, PHONE, chromium, needs_chromium

pytestmark = pytest.mark.slow

# Every mail but the chosen one is hidden, and what is hidden cannot overflow.
SHOW_ALL = ".letter { display: block !important }"
TOO_WIDE = """[document.documentElement, ...document.querySelectorAll(".letters, .paper")]
    .filter(box => box.scrollWidth > box.clientWidth).map(box => box.innerText.slice(0, 200))"""


@cache
def parsed(path):
    return LexborHTMLParser(path.read_text("utf-8"))


def inbox_pages(demo):
    return sorted(demo.folder.glob("*/*.html"))


def test_every_inbox_has_a_page_with_all_its_mail_in_order(demo):
    maildirs = list(demo.folder.glob("*/inboxes/*"))
    assert len(maildirs) == len(inbox_pages(demo)) > 0
    for maildir in maildirs:
        page = parsed(maildir.parent.with_name(f"{maildir.name}.html"))
        times = page.css(".letter > .meta time")
        dates = [datetime.fromisoformat(time.attrs["datetime"]) for time in times]
        assert len(dates) == len(list(maildir.glob("new/*")))
        assert dates == sorted(dates)


def test_the_front_page_leads_to_every_page_and_no_link_is_broken(demo):
    front = demo.folder / "index.html"
    pages, reached = {front, *demo.folder.glob("**/*.html")}, {front}
    for page in pages:
        for link in parsed(page).css("a[href]"):
            url = urlsplit(link.attrs["href"])
            if url.scheme != "mailto":
                target = (page.parent / unquote(url.path)).resolve() if url.path else page
                assert target.is_file(), (page, url)
                assert not url.fragment or parsed(target).css_first(f"#{url.fragment}"), (page, url)
                reached |= {target} if page == front else set()
    assert reached == pages
    assert len([page for page in reached if page.parent.name == "chronicle"]) == 2


@pytest.mark.parametrize(
    ("game", "moment", "shown"),
    [
        ("astartes", "invited", "You are invited"),
        ("astartes", "ordered", "Noted"),
        ("astartes", "reminded", "Reminder"),
        ("astartes", "misspelt", "Is this what you want?"),
        ("astartes", "odds", "%"),
        ("astartes", "extended", "Extend by"),
        ("astartes", "report", "Turn 6 report"),
        ("astartes", "ended", "secret"),
        ("thule", "painted", "Tu historia «"),
        ("thule", "bought", "Puntos de Imperio"),
        ("thule", "missed_story", "historia"),
        ("thule", "disputed", "no coinciden"),
        ("thule", "report", "Informe del turno"),
        ("thule", "ended", "secreto"),
    ],
)
def test_each_suggested_mail_shows_what_its_caption_promises(demo, game, moment, shown):
    caption = (
        Phrasebook(game, {"astartes": "en", "thule": "es"}[game])
        .say(moment, "*")
        .rpartition("*")[2]
    )
    links = parsed(demo.folder / "index.html").css(f"#{game} .links a")
    (link,) = [each for each in links if caption in each.text()]
    page, _, mail = link.attrs["href"].partition("#")
    letter = parsed(demo.folder / page).css_first(f"#{mail}")
    assert shown in letter.css_first(".heading").text() + letter.css_first(".paper").text()


@needs_chromium
@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_no_page_has_a_broken_image_a_script_error_or_sideways_scroll(demo, width):
    with chromium() as browser:
        for path in demo.folder.glob("**/*.html"):
            assert browser.visit(path, width).faults == [], path


@needs_chromium
def test_every_mail_fits_a_phone(demo):
    with chromium() as browser, browser.page(PHONE) as page:
        for path in inbox_pages(demo):
            page.goto(path.as_uri())
            page.add_style_tag(content=SHOW_ALL)
            assert page.evaluate(TOO_WIDE) == [], path


@needs_chromium
def test_a_phone_goes_from_the_front_page_to_a_mail_and_back_to_the_list(demo):
    with chromium() as browser, browser.page(PHONE) as page:
        page.goto((demo.folder / "index.html").as_uri())
        page.click("a[href='astartes/wolves.html']")
        page.click("#row-2")
        page.wait_for_selector("#mail-2")
        assert not page.is_visible(".list")
        page.click("#mail-2 >> text=Next")
        page.click("#mail-3 .back")
        page.wait_for_selector("#row-3[aria-current]")
        assert page.locator(".letter:visible").count() == 0


@needs_chromium
def test_a_desktop_shows_orders_beside_their_receipt_and_beside_their_report(demo):
    with chromium() as browser, browser.page(DESKTOP) as page:
        page.goto((demo.folder / "astartes" / "ravens.html").as_uri())
        typed = []
        for subject in ("Received · Turn 1", "Turn 1 report"):
            page.click(f".list >> text={subject}")
            letter = page.locator(".letter:visible", has_text=subject)
            note, mail = letter.locator(".note"), letter.locator(".paper")
            left, right = note.first.bounding_box(), mail.bounding_box()
            assert left["x"] + left["width"] <= right["x"]
            assert left["y"] == pytest.approx(right["y"], abs=2)
            typed.append(note.all_inner_texts())
        (answered,), in_the_turn = typed
        assert answered in in_the_turn
