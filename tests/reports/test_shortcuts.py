"""The links that send an order, and the deadline as a calendar attachment."""

from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from icalendar import Calendar
from selectolax.lexbor import LexborHTMLParser

from tests.reports.gallery import ARMIES, bots_play, island_at_its_first_events
from tests.support.stages import astartes_begun_with_a_master_who_plays
from tests.support.table import LEGIONS, SERVER, Club, crusade, letter, only, to


def tap(mail, line):
    """The new mail that a phone opens, which replies to nothing."""
    for link in LexborHTMLParser(mail.html).css("a"):
        url = urlsplit(link.attrs["href"])
        fields = {name: value for name, (value,) in parse_qs(url.query).items()}
        if fields["body"] == line:
            return letter(mail.recipient, line, to=unquote(url.path), subject=fields["subject"])
    raise LookupError(line)


@pytest.mark.parametrize("plus_addressing", [True, False])
def test_a_tap_counts_like_a_reply_and_keeps_the_other_orders(tmp_path, plus_addressing):
    club = crusade(Club(tmp_path, plus_addressing=plus_addressing))
    opening = club.last("Lobos")
    club.write("Lobos", "Producción Dinero")
    club.deliver(tap(opening, "Añade Explorar Solar"))
    assert club.plan("Lobos") == ["Producción Dinero", "Explorar Solar"]


def event_of(mail):
    (part,) = (each for name, each in mail.files.items() if name.endswith(".ics"))
    (event,) = Calendar.from_ical(part.get_content()).walk("VEVENT")
    return event


def test_a_moved_deadline_updates_its_event(astartes):
    deadline, first = astartes.deadline, event_of(astartes.last("Lobos"))
    assert first.decoded("dtstart") == deadline

    moved = event_of(only(astartes.say("master", "Prórroga 2 días"), "Lobos"))
    assert moved.decoded("dtstart") == deadline + timedelta(days=2)
    assert moved["uid"] == first["uid"]
    assert moved["sequence"] > first["sequence"]


def calendar_of(club, seat, skipping=()):
    """The dates in the calendar of one who opens his files, as RFC 5546 has a program read them."""
    events = {}
    for mail in to(club.mails, seat):
        if "plazo.ics" in mail.files and mail not in skipping:
            event = event_of(mail)
            if event["uid"] not in events or event["sequence"] > events[event["uid"]]["sequence"]:
                events[event["uid"]] = event
    return [each.decoded("dtstart") for each in events.values() if each["status"] == "CONFIRMED"]


@pytest.mark.parametrize(
    "mails",
    [
        ["Resuelve"],
        ["Prórroga 9 días", "Resuelve", "Reabre turno", "Confirmo"],
        ["Resuelve", "Deshaz turno", "Confirmo", "Publica"],
        ["Expulsa a Lobos", "Deshaz"],
        ["Revisión: sí", "Resuelve", "Termina"],
    ],
    ids=", ".join,
)
def test_a_calendar_holds_the_running_deadline_and_no_other(astartes, mails):
    for text in mails:
        astartes.say("master", text)
    assert calendar_of(astartes, "Lobos") == ([astartes.deadline] if astartes.deadline else [])
    assert calendar_of(astartes, "master") == []


def test_an_early_close_leaves_nothing_behind_for_one_who_skipped_its_notice(astartes):
    notices = [mail for seat in LEGIONS for mail in astartes.say(seat, "Listo")]
    astartes.pass_deadline()
    assert calendar_of(astartes, "Lobos", skipping=notices) == [astartes.deadline]


def test_a_master_who_plays_gets_the_deadline_that_he_moved_and_no_other_mail_has_one(played):
    club = played(astartes_begun_with_a_master_who_plays)
    moved = event_of(club.write("master", "Prórroga 2 días"))
    assert moved.decoded("dtstart") == club.deadline
    mails = [*club.say("master", "Suma 2$ a Lobos"), club.write("Lobos", "Producción")]
    assert not any(mail.files for mail in mails)


def test_the_event_has_what_the_standards_ask_for_and_an_alarm(first_turn):
    event = event_of(first_turn.last("Lobos"))
    assert event["organizer"] == f"mailto:{SERVER}"
    assert event.decoded("dtend") > event.decoded("dtstart")
    (alarm,) = event.walk("VALARM")
    assert (alarm["action"], alarm.decoded("trigger")) == ("DISPLAY", -timedelta(days=1))
    assert alarm["description"]


@pytest.mark.parametrize(
    ("line", "seat"),
    [
        ("Pausa", "Lobos"),
        ("Termina", "Lobos"),
        ("Expulsa a Lobos", "Lobos"),
    ],
)
def test_a_deadline_that_no_longer_runs_is_cancelled(astartes, line, seat):
    first = event_of(astartes.last("Lobos"))
    (mail,) = (m for m in to(astartes.say("master", line), seat) if "plazo.ics" in m.files)
    event = event_of(mail)
    assert (event["uid"], event["status"]) == (first["uid"], "CANCELLED")
    assert event["sequence"] > first["sequence"]
    assert mail.files["plazo.ics"].get_param("method") == "CANCEL"


def test_the_end_of_a_pause_brings_the_event_back(astartes):
    cancelled = event_of(only(astartes.say("master", "Pausa"), "Lobos"))
    back = event_of(only(astartes.say("master", "Reanuda"), "Lobos"))
    assert (back["uid"], back["status"]) == (cancelled["uid"], "CONFIRMED")
    assert back["sequence"] > cancelled["sequence"]


def test_a_match_with_an_accent_in_its_name_keeps_its_thread_and_its_files(tmp_path):
    club = crusade(Club(tmp_path), name="añó")
    mail = club.last("Lobos")
    assert mail.message["References"].split()[0] == "<a%C3%B1%C3%B3.1@example.org>"
    assert event_of(mail)["uid"].isascii()
    assert "añó.json" in to(club.say("master", "Termina"), "Lobos")[-1].files


@pytest.mark.slow
def test_the_event_follows_a_month_whose_phases_close_early(played):
    club = played(island_at_its_first_events)
    bots_play(club, 1, "conquest")
    titles = {event_of(mail)["summary"] for mail in club.mails if "plazo.ics" in mail.files}
    assert "isla: acaba el plazo (turno 1, batallas)" in titles
    for seat in ARMIES:
        assert calendar_of(club, seat) == [club.deadline]


@pytest.mark.slow
def test_a_calendar_shows_the_battles_date_and_no_shorter_clock(played):
    club = played(island_at_its_first_events)
    club.say("master", "Suma 50 Coronas a Caos\nResuelve")
    club.say("master", "Empareja Caos con Enanos")
    day_24 = datetime(2027, 1, 24, 23, tzinfo=UTC)
    club.say("Caos", "Coronas 10")
    club.say("Caos", "Resultado: empate")
    assert club.deadline != day_24
    assert [calendar_of(club, seat) for seat in ("Caos", "Enanos", "Silvanos")] == [[day_24]] * 3
