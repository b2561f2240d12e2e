"""Every fact has its words, every mail renders, and every line that a mail offers can be sent."""

import re
from html import unescape
from urllib.parse import unquote

import pytest

from pbem.games import moves
from pbem.games.contract import MASTER, Refusal
from pbem.games.thule import GAME, orders
from pbem.games.thule.refusals import ThuleRefusal
from pbem.games.thule.terms import FinaleEnding
from pbem.games.values import members
from pbem.orders.language import language_of
from pbem.orders.reading import Situation
from pbem.reports.edition import shipped_edition
from pbem.reports.rulebook import look_up, topics_of
from pbem.reports.text_part import to_text
from tests.games.thule.campaign import MADRID, SEATS, Campaign, play_out, rules_with
from tests.support.pages import page_of
from tests.support.scenarios import Typed

# Leaked internals, stray markup, broken punctuation and false plurals.
FLAWS = re.compile(r"\bNone\b|\w_\w|[{}<>]|&\w+;| [,.:]( |$)|,,|\.\.|\b1 (Puntos|casillas)")
OFFERED = re.compile(r'<a class="tap" href="[^"]*body=([^"&]*)|<div class="example">(.*?)</div>')


def page_for(campaign, seat, **fields):
    reader = None if seat == MASTER else seat
    view, rules, stage = campaign.view(reader), campaign.rules, campaign.stage
    return page_of("thule", view=view, rules=rules, reader=reader, stage=stage, **fields)


class Proofreader:
    """Reads the mails of a campaign: each kind of fact, for each kind of reader, in each step."""

    def __init__(self):
        self.seen, self.sent = set(), set()

    def __call__(self, campaign, move, outcome):
        if isinstance(outcome, Refusal):
            seat = getattr(move, "seat", MASTER) if isinstance(move, moves.Give) else MASTER
            if self.is_new(outcome.kind, seat == MASTER):
                self.read(campaign, seat, page_for(campaign, seat).say(outcome))
            return
        due = [each.event for each in GAME.reminders(campaign.state, campaign.context)]
        stage = campaign.stage
        for seat in (MASTER, *stage.playing):
            for events in (outcome.events, *([event] for event in due)):
                told = [event for event in events if event.seen_by(seat)]
                role = seat == MASTER, seat in stage.awaited
                if sum(self.is_new(e.kind, role, repr(seat) in repr(e)) for e in told):
                    page = page_for(campaign, seat, report=outcome.report)
                    for part in ("subject", "update", "happened"):
                        self.read(campaign, seat, page.game(part, told))
            if isinstance(move, moves.Settle) and self.is_new(stage.step, stage.turn == 6, role):
                page = page_for(campaign, seat)
                for part in ("todo", "plan", "options", "status", "map", "phase_name"):
                    self.read(campaign, seat, page.game(part))

    def is_new(self, *key):
        new = key not in self.seen
        self.seen.add(key)
        return new

    def read(self, campaign, seat, html):
        text = " ".join(to_text(html).split())
        assert not FLAWS.search(text), f"{FLAWS.search(text)} in {text}"
        for found in OFFERED.finditer(html):
            lines = unquote(found[1]).splitlines() if found[1] else unescape(found[2]).split("<br>")
            if (shape := re.sub(r"[A-Z]?\d+", "", lines[0])) not in self.sent:
                self.sent.add(shape)
                assert_understood(campaign, seat, lines)


def assert_understood(campaign, seat, lines):
    situation = Situation(
        writer=seat,
        players=(*campaign.state.seats, *campaign.state.left_out),
        view=campaign.view(None if seat == MASTER else seat),
        rules=campaign.rules,
        now=campaign.now,
        zone=MADRID,
    )
    reading = language_of("thule").read([Typed(line) for line in lines], situation)
    assert reading.understood, lines
    assert not (reading.unread or reading.chat), (lines, reading)


def proofread(seed, players, **options):
    campaign = play_out(seed, players, watch=Proofreader(), **options)
    campaign.tell_stories()
    ending = orders.EndFinale(ending=list(FinaleEnding)[seed % 3], seat=campaign.state.champion)
    campaign.mail(moves.Overrule(override=ending))
    assert campaign.stage.over
    return campaign


@pytest.mark.parametrize("family", [GAME.events, ThuleRefusal])
def test_every_fact_has_a_macro(family):
    macros = shipped_edition("thule").wording.own_files
    assert [kind.tag for kind in members(family) if kind.tag not in macros] == []


@pytest.mark.slow
def test_the_mails_of_a_troubled_campaign_read_cleanly_and_each_roll_has_a_name():
    campaign = proofread(1, 5, silence=0.15, meddling=0.3)
    page = page_for(campaign, MASTER)
    named = {roll.label.action: page.game("roll_name", roll.label) for roll in campaign.dice.rolls}
    assert len(set(named.values())) == len(named) > 8


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 8))
def test_the_mails_of_many_campaigns_read_cleanly(seed):
    proofread(seed, 2 + seed % 6, silence=seed % 4 / 8, meddling=seed % 3 / 5)


def test_the_example_of_the_invitation_is_understood():
    campaign = Campaign(SEATS[:6])
    Proofreader().read(campaign, "Enanos", page_for(campaign, "Enanos").game("invitation"))


def test_what_a_player_typed_stays_text():
    campaign = Campaign(SEATS[:2])
    campaign.give("Enanos", orders.NameArmy(name="<b>Orcos</b>"))
    campaign.tell_stories()
    html = page_for(campaign, "Oscuros").game("happened", campaign.events)
    assert "&lt;b&gt;Orcos" in html
    assert "<b>" not in html


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("minas", "Montaña: 3d6 × 10 Coronas"),
        ("todo o nada", "4 Puntos de Imperio más"),
        ("matador", "derrota decisiva o por masacre"),
        ("conquistar", "3 PI"),
        ("batalla final", "5000 puntos"),
    ],
)
def test_the_rulebook_answers_by_topic_with_the_rules_numbers(question, fact):
    found = look_up(topics_of(shipped_edition("thule"), rules_with()), question)
    assert fact in " ".join(to_text("".join(topic.html for topic in found)).split())


def test_the_masters_copy_of_a_players_status_does_not_repeat_the_standings():
    campaign = Campaign(SEATS[:2])
    campaign.tell_stories()
    master = page_for(campaign, MASTER)
    copy = master.through("Enanos", campaign.view("Enanos")).game("status")
    assert "Clasificación" in master.game("status")
    assert "Tu imperio" in copy
    assert "Clasificación" not in copy
