"""What `make demo` plays, prints and leaves."""

import json
import mailbox
import re

import pytest

from pbem.demo.mailbox import ReceivedMail

pytestmark = pytest.mark.slow

MATCHES = {"astartes": "crusade", "thule": "thule"}


def inbox(demo, game, name):
    maildir = mailbox.Maildir(demo.folder / game / "inboxes" / name, create=False)
    return [ReceivedMail(maildir.get_bytes(key)) for key in maildir.iterkeys()]


def record(demo, game):
    """The one that the master was sent at the end."""
    files = (file for mail in inbox(demo, game, "master") for file in mail.files())
    (found,) = [file.data for file in files if file.name == f"{MATCHES[game]}.json"]
    return found


def orders(demo, game):
    journal = json.loads(record(demo, game))["journal"]
    return [
        (entry["turn"], move["seat"], move["order"]["kind"])
        for entry in journal
        if (move := entry["move"]) and move["kind"] == "Give"
    ]


@pytest.mark.parametrize("game", MATCHES)
def test_each_game_ends_with_a_record_that_verifies(demo, game, tmp_path):
    (tmp_path / "record.json").write_bytes(record(demo, game))
    assert "the record is sound" in demo.pbem(game).run("verify", tmp_path / "record.json").stdout
    assert demo.pbem(game).status(MATCHES[game])["phase"] == "over"


def test_the_bots_use_every_action_of_astartes(demo):
    used = {kind for _, _, kind in orders(demo, "astartes")}
    assert used >= {"Explore", "Scout", "Spy", "Sabotage", "Colonise", "Invade"}
    assert used >= {"Bombard", "Produce", "Fortify"}


def test_thule_is_played_from_december_to_the_finale(demo):
    mails = sorted(inbox(demo, "thule", "enanos"), key=lambda mail: mail.date)
    found = ((re.search(r"Informe del turno (\d)", m.header("Subject")), m) for m in mails)
    reports = [(int(turn[1]), mail.date.month) for turn, mail in found if turn]
    assert mails[0].date.month == 12
    assert reports == [(month, month) for month in range(1, 7)]
    assert "EndFinale" in record(demo, "thule").decode()


def test_whoever_misses_his_story_misses_that_turn_alone(demo):
    fought = {
        turn
        for turn, seat, kind in orders(demo, "thule")
        if (seat, kind) == ("Slaanesh", "ReportResult")
    }
    assert 3 not in fought
    assert {2, 4} <= fought


def test_the_master_settles_a_disputed_result(demo):
    journal = json.loads(record(demo, "thule"))["journal"]
    claims = [
        move["order"]["outcome"]
        for entry in journal
        if entry["turn"] == 2 and (move := entry["move"]) and "outcome" in move.get("order", ())
    ]
    assert claims.count("win") > claims.count("loss")
    assert "SetResult" in json.dumps([entry["move"] for entry in journal if entry["turn"] == 2])


def test_it_ends_with_the_standings_and_says_where_everything_is(demo):
    assert len(re.findall(r"^ \w+ +\d+ +wins", demo.printed, re.MULTILINE)) == 2
    for game in MATCHES:
        assert str(demo.folder / game / "inboxes") in demo.printed
        for seat in demo.pbem(game).status(MATCHES[game])["players"]:
            assert re.search(rf"^ {seat} +\d+", demo.printed, re.MULTILINE)
    assert demo.printed.split()[-1] == (demo.folder / "index.html").as_uri()
