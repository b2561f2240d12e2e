"""Thule's mails open with what matters to their reader, and have one button for his orders."""

import pytest

from pbem.games import moves
from pbem.games.contract import Refusal
from pbem.games.thule import GAME, orders
from pbem.games.thule.terms import Awaiting, BattleOutcome, Building, Card, FinaleEnding, Grade
from pbem.reports.text_part import to_line
from pbem.reports.thule import sheet_of
from tests.games.thule.campaign import SEATS, Campaign, play_out
from tests.reports.gallery import BEFORE_THULE, about, bots_play, island_at_its_first_events, save
from tests.reports.thule.test_wording import page_for
from tests.support.browser import chromium, needs_chromium
from tests.support.maps import real_maps
from tests.support.slow import slow_but
from tests.support.table import Club, only, press, to


def first_turn(players=2):
    campaign = Campaign(SEATS[:players])
    campaign.tell_stories()
    campaign.tell_stories()
    return campaign.until(Awaiting.EVENTS)


def after_a_massacre():
    """Enanos has massacred Oscuros, and the month's report has gone out."""
    campaign = first_turn().until(Awaiting.RESULTS)
    campaign.give("Enanos", orders.ReportResult(outcome=BattleOutcome.WIN, grade=Grade.MASSACRE))
    campaign.events.clear()
    campaign.give("Oscuros", orders.ReportResult(outcome=BattleOutcome.LOSS, grade=Grade.MASSACRE))
    return campaign


def told(campaign, seat, macro="update", **fields):
    seen = [event for event in campaign.events if event.seen_by(seat)]
    return to_line(page_for(campaign, seat, **fields).game(macro, seen))


def said(campaign, seat, macro):
    """A section, first as it is new and then once its warnings have been seen."""
    pages = (page_for(campaign, seat, warned=w) for w in ((), GAME.warnings(campaign.view(seat))))
    return [to_line(page.game(macro)) for page in pages]


def test_each_side_has_its_own_result_in_the_subject_and_both_read_the_same_colour():
    campaign = after_a_massacre()
    for seat, news in [
        ("Enanos", "victoria por masacre contra Oscuros"),
        ("Oscuros", "derrota por masacre contra Enanos"),
    ]:
        assert told(campaign, seat, "subject") == f"Informe del turno 1: {news}"
        assert "Los cuervos de toda Thule aprenden a seguir el estandarte de Enanos" in told(
            campaign, seat
        )


def test_the_loser_is_warned_before_his_deadline_and_then_in_a_line():
    campaign = after_a_massacre()
    top = told(campaign, "Oscuros").partition("Gasta tus 2 Puntos de Imperio")[0]
    assert "Enanos tiene 10 Puntos de Imperio y puede conquistarte" in top
    assert "conquistarte" not in told(campaign, "Enanos")
    first, again = said(campaign, "Oscuros", "todo")
    assert "será suyo" in first and "será suyo" not in again
    assert "Enanos puede conquistarte" in again


def test_the_warning_tells_nothing_of_the_victors_list_and_the_loss_is_in_the_subject():
    campaign = after_a_massacre()
    before = said(campaign, "Oscuros", "todo")
    target = campaign.view("Oscuros").own.exposed[0]
    assert campaign.give("Enanos", orders.ConquerHex(hexes=(target,)), orders.Raid(times=7)) is None
    assert said(campaign, "Oscuros", "todo") == before
    campaign.events.clear()
    campaign.until(Awaiting.MONTH)
    assert told(campaign, "Oscuros", "subject") == "Las conquistas del turno 1: pierdes 1 casilla"
    assert told(campaign, "Enanos", "subject") == "Las conquistas del turno 1: ganas 1 casilla"
    assert "conquistarte" not in told(campaign, "Oscuros")


def test_a_line_that_will_fail_is_explained_once():
    campaign = first_turn(3)
    first, _, last = campaign.state.queue
    scouts = orders.PickEvent(choices=(orders.Choice(card=Card.SCOUTS),))
    campaign.give(last, scouts)
    campaign.give(first, scouts)
    new, seen = said(campaign, last, "plan")
    assert "no se repiten" in new and "no se repiten" not in seen
    assert "Así no saldrá. «Anula 1»" in seen


def test_an_event_against_him_opens_his_next_mail_though_it_is_told_apart():
    campaign = first_turn()
    first, second = campaign.state.queue
    gold = orders.Choice(card=Card.FOOLS_GOLD, target=second)
    campaign.give(first, orders.PickEvent(choices=(gold,)))
    campaign.events = campaign.events[-1:]
    top = told(campaign, second).partition("Elige tu evento")[0]
    assert f"{first} te deja sin cobrar" in top


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (FinaleEnding.LARGEST, "apartan la última losa"),
        (FinaleEnding.SURVIVOR, "bajan a las criptas"),
        (FinaleEnding.ALLIES, "espera a la próxima flota"),
    ],
)
def test_each_ending_has_its_epilogue(ending, words):
    campaign = first_turn().until(Awaiting.SUMMARIES)
    campaign.tell_stories()
    campaign.events.clear()
    override = orders.EndFinale(ending=ending, seat=campaign.state.champion)
    campaign.mail(moves.Overrule(override=override))
    for macro in "update", "gazette":
        assert words in told(campaign, "Enanos", macro).partition("Epílogo")[2]


@pytest.mark.parametrize("seed", slow_but([0], [0, 1, 3]))
def test_a_likely_sheet_is_legal_and_spends_every_point_that_it_can(seed):
    kinds = set()

    def send_sheets(campaign, move, outcome):
        if not isinstance(move, moves.Settle | moves.Close):
            return
        for seat in campaign.state.seats:
            state = campaign.state
            sheet = sheet_of(campaign.view(seat), campaign.rules)
            if not (sheet and sheet.likely):
                continue
            kinds.add(sheet.kind)
            for order in sheet.orders:
                step = GAME.give(state, seat, order, campaign.context)
                assert not isinstance(step, Refusal), (order, step)
                state = step.state
            own = GAME.view(state, seat, campaign.rules).own
            assert not any(line.problem for line in own.plan if line.order in sheet.orders)
            if sheet.kind == "purchases":
                assert own.fooled or not own.points_left
                builds = [each for each in sheet.orders if isinstance(each, orders.Build)]
                assert not {each.hex for each in builds} & set(own.exposed)

    play_out(seed, 2 + seed, silence=0.1, meddling=seed % 2 / 5, watch=send_sheets)
    assert kinds >= {"territory", "purchases"} and kinds & {"lists", "event"}


def test_his_likely_events_outnumber_those_who_pick_before_him():
    campaign = first_turn(6)
    for place, seat in enumerate(campaign.state.queue, 1):
        events, _ = sheet_of(campaign.view(seat), campaign.rules).orders
        assert len({choice.card for choice in events.choices}) == place
        assert events.choices[0].building is Building.MINE


@pytest.mark.slow
@pytest.mark.parametrize("edit", [str, lambda body: body.replace("\r\n", " ")])
def test_one_button_sends_both_lists_even_without_line_breaks(played, edit):
    club = played(island_at_its_first_events)
    seat = club.look(lambda match: match.state.queue[-1])
    club.deliver(press(club.write(seat, "Estado"), edit))
    assert [line.split()[0] for line in club.plan(seat)] == ["Evento:", "Desafío"]
    assert "Cambiar mis listas" in club.last(seat).html


@pytest.mark.slow
def test_only_the_lists_that_last_months_mail_asked_for_are_not_late(played):
    club = played(island_at_its_first_events)
    seat = club.look(lambda match: match.state.queue[-1])
    founded = about(club.mails, seat, "Los imperios iniciales")
    for mail, text in (founded, "Resultado: empate"), (to(club.mails, seat)[0], "Evento: ninguno"):
        assert "Llega tarde" in only(club.reply(mail, text), seat).text
    club.deliver(press(founded))
    assert [line.split()[0] for line in club.plan(seat)] == ["Evento:", "Desafío"]


@pytest.mark.slow
def test_the_button_holds_his_purchases_and_replaces_them(played):
    club = bots_play(played(island_at_its_first_events), 1, "conquest")
    receipt = club.write("Enanos", "Incursión")
    club.deliver(press(receipt, lambda body: body.replace("Incursión", "Incursión (2)")))
    assert club.plan("Enanos") == ["Incursión (2)"]


@pytest.mark.parametrize("gap", [" ", ""])
@pytest.mark.slow
def test_the_button_of_his_purchases_survives_lost_line_breaks(played, gap):
    club = bots_play(played(island_at_its_first_events), 1, "conquest")
    receipt = club.write("Enanos", "Incursión\nIncursión")
    club.write("Enanos", "Anula todo")
    club.deliver(press(receipt, lambda body: body.replace("\r\n", gap)))
    assert club.plan("Enanos") == ["Incursión (2)"]


@pytest.mark.slow
@needs_chromium
def test_a_months_mails_are_short_and_their_first_screen_says_what_to_do(tmp_path):
    club = Club(tmp_path / "home", now=BEFORE_THULE)
    club.open("thule", SEATS[:6], name="isla", seed="galería")
    bots_play(club, 1, "conquest")
    start = len(club.mails)
    with real_maps():
        bots_play(club, 2, "conquest")
    titles = ("Las conquistas", "te toca elegir", "Tu batalla del turno", "Informe del turno")
    news = [
        m for m in club.mails[start:] if m.seat in SEATS and any(t in m.subject for t in titles)
    ]
    assert len(news) >= 3 * 6
    with chromium() as browser, browser.page(390) as page:
        for mail in news:
            page.goto(save(mail, tmp_path / "mail.html").as_uri())
            assert page.evaluate("document.documentElement.scrollHeight") < 3500, mail.subject
            box = page.locator(".todo p").first.bounding_box()
            assert box["y"] + box["height"] < page.viewport_size["height"], mail.subject
