"""Commands that no scenario can type, or that make no sense, are refused in plain words."""

import pytest

from pbem.games import moves
from pbem.games.thule import orders
from pbem.games.thule.terms import BattleOutcome, Card
from pbem.games.values import replace
from tests.games.thule.campaign import SEATS, Campaign, madrid, rules_with
from tests.support.pages import text_of

DRAW = orders.ReportResult(outcome=BattleOutcome.DRAW)


def pick(card):
    return orders.PickEvent(choices=(orders.Choice(card=card),))


def said(campaign, refusal, reader=None):
    page = {"view": campaign.view(reader), "rules": campaign.rules, "stage": campaign.stage}
    return " ".join(text_of("thule", refusal.kind, refusal, reader=reader, **page).split())


def at(step, seats=SEATS[:2]):
    campaign = Campaign(seats)
    campaign.tell_stories()
    campaign.tell_stories()
    return campaign.until(step)


@pytest.mark.parametrize(
    ("step", "order", "why"),
    [
        ("battles", orders.NameArmy(name="Orcos " * 20), "60 caracteres"),
        ("events", pick(Card.DISASTER), "nombrar a otro jugador"),
        ("events", pick(Card.PROSPERITY), "qué construyes y en qué casilla"),
        ("events", orders.Challenge(rivals=("Ogros",)), "Ogros no está en la campaña"),
        ("results", orders.ReportResult(outcome=BattleOutcome.WIN), "Falta el grado"),
        ("purchases", orders.ClaimHex(hexes=("Z14",)), "Z14 no existe"),
        ("purchases", orders.Raid(times=0), "no pide nada"),
    ],
)
def test_an_incomplete_order_is_refused_and_changes_nothing(step, order, why):
    campaign = at(step)
    before = campaign.state
    assert why in said(campaign, campaign.give("Enanos", order), "Enanos")
    assert campaign.state == before


@pytest.mark.parametrize(
    ("step", "move", "why"),
    [
        ("events", moves.Join(seat="Enanos"), "ya está en la campaña"),
        ("events", moves.Reschedule(deadline=madrid("2026-12-25")), "ya ha pasado"),
        ("summaries", moves.Reschedule(deadline=madrid("2028-01-01")), "ningún plazo"),
        ("month", moves.Overrule(override=orders.AdmitStory(seat="Enanos")), "no debe ninguna"),
        ("events", moves.Overrule(override=orders.Forfeit(seat="Enanos")), "no tiene batalla"),
        (
            "events",
            moves.Overrule(override=orders.SetEpithets(army="Orcos", epithets=())),
            "3 sobrenombres",
        ),
    ],
)
def test_the_master_is_told_why_not(step, move, why):
    campaign = at(step)
    assert why in said(campaign, campaign.play(move))


@pytest.mark.parametrize(("seat", "why"), [("Caos", "Falta el lugar"), ("Manu", "tu ejército")])
def test_a_sobrenombre_needs_an_army_and_el_saqueador_a_place(seat, why):
    campaign = at("results", ("Caos", "Manu"))
    epithet = orders.GiveEpithet(character="Krell", epithet="el saqueador")
    assert why in said(campaign, campaign.give(seat, DRAW, epithet), seat)


def test_a_month_that_has_begun_cannot_be_the_first():
    refusal = Campaign(SEATS[:2], rules=rules_with(first_month="2026-12")).refusal
    assert "diciembre de 2026, porque ese mes ya ha empezado" in said(at("battles"), refusal)


def test_nobody_joins_once_all_six_landing_points_are_taken():
    campaign = at("battles", SEATS[:6])
    refusal = campaign.play(moves.Join(seat="Orcos"))
    assert "No quedan puntos de desembarco" in said(campaign, refusal)


def test_a_seventh_player_before_the_draw_is_announced_with_a_larger_island():
    campaign = Campaign(SEATS[:6])
    campaign.play(moves.Join(seat="Orcos"))
    assert "isla nueva, de 91 casillas" in said(campaign, campaign.events[-1], "Enanos")


def test_a_state_with_two_battles_for_one_player_is_refused():
    campaign = at("results", SEATS[:4])
    one, other = campaign.state.current_battles
    twice = replace(other, pair=(other.pair[0], one.pair[0]))
    state = replace(campaign.state, battles={one.key: one, twice.key: twice})
    refusal = campaign.play(moves.Restore(state=state.model_dump(mode="json")))
    assert said(campaign, refusal) == f"{one.pair[0]} tendría dos batallas en el mismo turno."
