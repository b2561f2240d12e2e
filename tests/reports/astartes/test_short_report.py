"""A report is short, opens with what matters, and has one button for the whole turn."""

import pytest

from benchmarks.astartes_balance import context_of, play
from pbem.games.astartes import GAME
from pbem.games.astartes.orders import (
    Bombard,
    Garrison,
    Gift,
    Goods,
    Invade,
    Sabotage,
    Scout,
    SetPlanetOwner,
    Spy,
)
from pbem.games.contract import Refusal
from pbem.reports.astartes import gazette_of, sheet_of
from tests.games.astartes.table import Table, rules_with
from tests.games.astartes.wild import wild_turns
from tests.reports.gallery import bots_play, save
from tests.support.browser import chromium, needs_chromium
from tests.support.maps import real_maps
from tests.support.scenarios import ScriptedDice
from tests.support.slow import slow_but
from tests.support.table import Club, only, press, to

SIX_LEGIONS = ("Lobos", "Cuervos", "Toros", "Halcones", "Osos", "Dragones")


def told(table, seat, macro="update"):
    seen = [event for event in table.events if event.seen_by(seat)]
    return table.text(seat, macro, seen, report=table.state.turn - 1)


def invasion(attack, defence):
    dice = ScriptedDice()
    table = Table(dice=dice)
    table.give("Lobos", Invade(planet="Aurora", chapters=4))
    table.give("Cuervos", Garrison(planet="Aurora", chapters=2))
    dice.load("Lobos", "attack", [attack])
    dice.load("Cuervos", "defence", [defence])
    table.close()
    return table


@pytest.mark.parametrize(
    ("dice", "attacker", "defender"),
    [
        ((6, 1), "ganas Aurora", "pierdes Aurora"),
        ((1, 4), "fracasa tu invasión de Aurora", "Aurora resiste"),
    ],
)
def test_each_side_of_a_battle_has_its_news_in_the_subject(dice, attacker, defender):
    table = invasion(*dice)
    assert told(table, "Lobos", "subject") == f"Informe del turno 1: {attacker}"
    assert told(table, "Cuervos", "subject") == f"Informe del turno 1: {defender}"
    assert "vas en el puesto" in told(table, "Toros", "subject")


def test_both_sides_read_the_same_sentence_of_colour():
    table = invasion(1, 4)
    for seat in "Lobos", "Cuervos":
        assert any(each in told(table, seat) for each in ("cierra la brecha", "la rendición"))
    assert "No has hecho ninguna acción" in told(table, "Cuervos")


def test_the_short_gazette_leaves_out_the_conquests_that_he_was_in():
    news = invasion(6, 1).events
    shown = {seat: gazette_of(news, 2, seat) for seat in ("Lobos", "Cuervos", "Toros")}
    assert [len(each.clashes) for each in shown.values()] == [0, 0, 1]
    assert len({each.unmentioned for each in shown.values()}) == 1


def test_threats_come_before_the_deadline():
    dice = ScriptedDice()
    table = Table(dice=dice, heresy_turn=3)
    table.state = table.state.with_legion("Toros", explored={"Cadia": 0})
    table.give("Toros", Scout(planet="Fenrak"))
    dice.load("Toros", "scout", [6])
    table.close()
    table.do(GAME.override, SetPlanetOwner(planet="Terra", seat="Cuervos"))
    top = told(table, "Lobos").partition("Responde con tus órdenes")[0]
    assert "Cuervos domina Terra" in top and "La Herejía llega al cerrarse el turno" in top
    assert "Alguien ha explorado Fenrak" in top and "Toros" not in top
    assert "gana si lo conserva" not in told(table, "Cuervos")


def test_the_heresy_is_told_before_the_deadline_when_it_breaks_out():
    table = Table(heresy_turn=2)
    table.close()
    assert "Ha estallado la Herejía" in told(table, "Lobos").partition("Responde con tus")[0]


def test_the_last_gazette_has_an_epilogue_that_names_the_victor():
    table = Table(last_turn=1)
    table.state = table.state.with_legion("Toros", chapters=30)
    table.close()
    for macro in "update", "gazette":
        assert "el nombre de Toros" in told(table, "Lobos", macro).partition("Epílogo")[2]
    assert told(table, "Lobos", "subject") == "Fin de la partida: gana Toros"
    assert told(table, "Toros", "subject") == "Fin de la partida: has ganado"


def test_a_gift_asks_for_nothing():
    table = Table()
    table.give("Lobos", Gift(to="Toros", gives=Goods(money=2)))
    assert "Lobos te da 2$." in table.told("Toros")


@pytest.mark.parametrize("game", slow_but([play], [play, wild_turns]))
def test_a_likely_sheet_is_legal_fills_the_turn_and_starts_no_war(game):
    rules = rules_with(last_turn=6, heresy_turn=4)
    for turn in game(rules, 2):
        for seat in turn.opening.legions:
            state = turn.opening
            sheet = sheet_of(GAME.view(state, seat, rules).own, rules)
            assert not any(isinstance(each, Invade | Bombard | Sabotage | Spy) for each in sheet)
            for order in sheet:
                outcome = GAME.give(state, seat, order, context_of(rules, 2))
                assert not isinstance(outcome, Refusal), (order, outcome)
                state = outcome.state
            own = GAME.view(state, seat, rules).own
            assert not any(line.skipped for line in own.plan if not line.standing)
            if own.budget.holdings:
                taken = [line for line in own.plan if line.order.listed and not line.skipped]
                assert len(taken) == own.budget.action_limit


def test_the_button_of_a_receipt_holds_his_orders_and_replaces_them(astartes):
    receipt = astartes.write("Lobos", "Guarnición (3) Fenrak\nDefensa Fenrak\nExplorar Solar")
    astartes.deliver(press(receipt, lambda body: body.replace("Solar", "Ultima")))
    assert astartes.plan("Lobos") == ["Defensa Fenrak", "Explorar Ultima", "Guarnición (3) Fenrak"]


MANGLINGS = {
    "spaces": lambda body: body.replace("\r\n", " "),
    "nothing": lambda body: body.replace("\r\n", ""),
    "no plus": lambda body: body.replace("\r\n", " ").replace("+", " "),
}


@pytest.mark.parametrize("mangling", MANGLINGS)
@pytest.mark.slow
def test_the_button_of_a_receipt_survives_lost_line_breaks_and_plus_signs(astartes, mangling):
    orders = "Guarnición (2) Fenrak\nExplorar Solar +1\nExplorar Ultima +2"
    receipt = astartes.write("Lobos", orders)
    plan = astartes.plan("Lobos")
    astartes.write("Lobos", "Anula todo")
    astartes.deliver(press(receipt, MANGLINGS[mangling]))
    assert (len(plan), astartes.plan("Lobos")) == (3, plan)


@pytest.mark.slow
def test_the_receipts_of_a_turn_have_subjects_that_differ(astartes):
    first = astartes.write("Lobos", "Explorar Solar")
    astartes.tick(minutes=5)
    assert astartes.write("Lobos", "Explorar Solar").subject != first.subject


@pytest.mark.parametrize("mangling", slow_but(["no plus"], MANGLINGS))
def test_the_invitations_button_survives_lost_line_breaks_and_plus_signs(tmp_path, mangling):
    def founded(folder, edit):
        club = Club(tmp_path / folder)
        for invitation in club.open("astartes", SIX_LEGIONS[:2], seed="galería"):
            if invitation.seat != "master":
                club.deliver(press(invitation, edit))
        return club.look(lambda match: match.view("Lobos"))

    intact = founded("intact", lambda body: body)
    assert intact.turn == 1
    assert founded("mangled", MANGLINGS[mangling]) == intact


def test_a_warning_is_explained_once_and_then_takes_a_line(astartes):
    first = astartes.write("Lobos", "Guarnición (0) Fenrak").text
    again = astartes.write("Lobos", "Producción").text
    assert "Fenrak no rendirá nada" in first and "no rendirá nada" not in again
    assert "Sin renta, por poca guarnición: Fenrak." in again
    astartes.write("Lobos", "Guarnición (3) Fenrak")
    assert "Fenrak no rendirá nada" in astartes.write("Lobos", "Guarnición (0) Fenrak").text


def test_the_long_lists_are_in_the_text_part_and_come_on_request(astartes):
    astartes.write("Lobos", "Producción")
    report = only(astartes.pass_deadline(), "Lobos")
    for part in "Al empezar", "Custodios":
        assert part in report.text and part not in report.html
        assert any(part in mail.html for mail in to(astartes.say("Lobos", "Informe 1"), "Lobos"))
    assert "Custodios" in astartes.write("Lobos", "Mapa").html


def half_a_crusade(folder):
    club = Club(folder)
    club.open("astartes", SIX_LEGIONS, seed="galería")
    bots_play(club, 6, "orders", story=None)
    with real_maps():
        return bots_play(club, 9, "orders", story=None)


@pytest.mark.slow
@needs_chromium
def test_a_mid_game_report_is_short_and_its_first_screen_says_what_to_do(tmp_path):
    club = half_a_crusade(tmp_path / "home")
    titles = [f"Informe del turno {turn}:" for turn in (6, 7, 8)]
    reports = [mail for mail in club.mails if any(each in mail.subject for each in titles)]
    assert len(reports) >= 3 * len(club.status()["players"]) - 3
    assert any("Tus batallas" in mail.text for mail in reports)
    with chromium() as browser, browser.page(390) as page:
        for mail in reports:
            page.goto(save(mail, tmp_path / "report.html").as_uri())
            assert page.locator("img.map").bounding_box()["height"] > 400
            assert page.evaluate("document.documentElement.scrollHeight") < 3000, mail.subject
            deadline = page.locator(".todo p").first.bounding_box()
            assert deadline["y"] + deadline["height"] < page.viewport_size["height"], mail.subject
