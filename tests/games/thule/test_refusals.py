"""Commands that no scenario can type, or that make no sense, are refused in plain words."""

import pytest

from pbem.games import moves
from pbem.games.thule import orders
from pbem.games.thule.terms import Card, Outcome
from tests.games.thule.campaign import SEATS, Campaign, madrid
from tests.support.pages import text_of

DRAW = orders.ReportResult(outcome=Outcome.DRAW)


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
        ("results", orders.ReportResult(outcome=Outcome.WIN), "Falta el grado"),
        ("purchases", orders.Claim(hexes=("Z14",)), "Z14 no existe"),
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
