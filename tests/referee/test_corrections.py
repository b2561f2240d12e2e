"""Review before sending, and taking a published turn back."""

import re

import pytest

from pbem.referee.stored.journal import JournalEntry
from pbem.store import matches
from tests.support.stages import astartes_begun, astartes_begun_with_a_master_who_plays
from tests.support.table import LEGIONS, Club, only, to

ORDERS = {
    "Lobos": "Explorar Aurora\nExplorar Solar",
    "Cuervos": "Explorar Ultima\nExplorar Ultima",
    "Toros": "Explorar Fenrak\nExplorar Pacificus",
}


def rule(club, text):
    return club.reply(club.last("master"), text)


def confirmed(club, text):
    return club.reply(club.write("master", text), "Confirmo")


def last_rolls(club):
    rows = club.look(
        lambda match: [row.entry for row in matches.journal(match.session, club.match)]
    )
    entry = next(e for e in map(JournalEntry.model_validate_json, reversed(rows)) if e.report)
    return {(roll.label, roll.reopened): roll.value for roll in entry.rolls}


def shown_dice(preview):
    table = preview.body.partition("Dados\n=====")[2].partition("=====")[0]
    return dict(re.findall(r"^ *(\d+)  .*  (\d)$", table, re.MULTILINE))


def give_orders(club):
    for seat, orders in ORDERS.items():
        club.write(seat, orders)


def close_for_review(club):
    rule(club, "Revisión: sí")
    assert len(club.pass_deadline()) == 1


@pytest.fixture
def ordered(played):
    return played(astartes_begun, give_orders)


@pytest.fixture
def published(played):
    """Turn 1 is over."""
    return played(astartes_begun, give_orders, Club.pass_deadline)


@pytest.fixture
def reviewed(played):
    """Turn 1 is in the master's hands."""
    return played(astartes_begun, give_orders, close_for_review)


@pytest.fixture
def preview(reviewed):
    return reviewed.mails[-1]


def test_a_closed_turn_goes_to_the_master_first_and_publishes_itself_in_a_day(reviewed, preview):
    assert preview.seat == "master"
    assert (reviewed.status()["turn"], reviewed.status()["phase"]) == (1, "review")
    assert reviewed.tick(hours=23) == []
    assert {mail.seat for mail in reviewed.tick(hours=1)} == {"master", *LEGIONS}
    assert reviewed.status()["turn"] == 2


def test_players_hear_that_the_master_closed_a_turn_to_review_it(ordered):
    rule(ordered, "Revisión: sí")
    text = only(rule(ordered, "Resuelve porque me voy de viaje"), "Lobos").text
    assert "en manos del máster" in text
    assert "me voy de viaje" in text


def test_the_reason_for_a_die_is_published_with_it(reviewed):
    for text in ("Dado 1 = 6 porque cayó al suelo", "Dado 2 = 1 porque llueve", "Deshaz"):
        rule(reviewed, text)
    text = only(rule(reviewed, "Publica"), "Lobos").text
    assert "cayó al suelo" in text
    assert "llueve" not in text


def test_a_reopened_set_up_waits_for_players_to_change_their_legions(astartes):
    assert "aún puedes cambiarla" in only(confirmed(astartes, "Reabre turno"), "Lobos").text
    receipt = astartes.write("Lobos", "Atributos: Exploración 3+, Expansión 5+, Exterminación 4+")
    assert "Atención" not in receipt.subject
    assert "empezará el domingo 10 de enero" in receipt.text
    astartes.pass_deadline()
    assert astartes.status()["turn"] == 1
    assert "Exploración 3+" in astartes.write("Lobos", "Estado").text


def test_one_die_changes_and_the_others_stay(reviewed, preview):
    before = shown_dice(preview)
    value = "1" if before["1"] != "1" else "2"
    mails = reviewed.reply(preview, f"Dado 1 = {value}")
    assert {mail.seat for mail in mails} == {"master"}
    after = shown_dice(mails[-1])
    assert after["1"] == value
    assert all(before[n] == after[n] for n in before.keys() & after.keys() - {"1"})
    reports = rule(reviewed, "Publica")
    assert all("ha cambiado 1 dado" in only(reports, seat).text for seat in LEGIONS)


@pytest.mark.parametrize(("line", "why"), [("Dado 99 = 1", "del 1 al"), ("Dado 1 = 7", "de 1 a 6")])
def test_a_die_that_cannot_be_is_refused(reviewed, preview, line, why):
    assert why in only(reviewed.reply(preview, line), "master").text


def test_cancelling_an_order_leaves_the_other_dice_alone(reviewed, preview):
    before = shown_dice(preview)
    after = shown_dice(to(reviewed.reply(preview, "Anula orden 1 de Cuervos"), "master")[-1])
    assert after.items() < before.items()


def test_an_order_given_after_the_dice_were_seen_gets_a_new_die(reviewed):
    rule(reviewed, "Anula orden 2 de Lobos\nPor Lobos: Explorar Solar")
    rule(reviewed, "Publica")
    solar = [label for label, _ in last_rolls(reviewed) if label.target == "Solar"]
    assert solar
    assert all(label.revision > 0 for label in solar)


def test_orders_sent_during_a_review_wait_for_the_master(reviewed, preview):
    assert "Llega tarde" in reviewed.write("Lobos", "Producción Dinero").text
    reviewed.reply(preview, "Admite órdenes de Lobos")
    assert reviewed.plan("Lobos") == ["Producción Dinero"]


def test_a_repeated_publish_or_resolve_does_nothing(ordered):
    answer = ordered.write("master", "Revisión: sí")
    review = to(ordered.reply(answer, "Resuelve"), "master")[-1]
    ordered.reply(answer, "Resuelve")
    assert ordered.status()["phase"] == "review"
    ordered.reply(review, "Publica")
    ordered.reply(review, "Publica")
    assert (ordered.status()["turn"], ordered.status()["phase"]) == (2, "orders")


def test_taking_a_turn_back_asks_first_and_keeps_its_dice(published):
    rolls = last_rolls(published)
    question = published.write("master", "Deshaz turno")
    assert published.status()["turn"] == 2
    published.reply(question, "sí")
    assert (published.status()["turn"], published.status()["phase"]) == (1, "review")
    reports = rule(published, "Publica")
    assert last_rolls(published) == rolls
    assert all("CORRECCIÓN" in only(reports, seat).subject for seat in LEGIONS)
    assert "CORRECCIÓN" not in only(rule(published, "Resuelve"), "Lobos").subject


def test_reopening_lets_players_order_again_with_new_dice(published):
    rolls = last_rolls(published)
    mails = confirmed(published, "Reabre turno")
    assert "CORRECCIÓN" in only(mails, "Lobos").subject
    assert (published.status()["turn"], published.status()["phase"]) == (1, "orders")
    assert published.deadline > published.now
    assert published.plan("Toros") == ORDERS["Toros"].splitlines()
    published.write("Lobos", "Producción Dinero")
    assert "CORRECCIÓN" in only(published.pass_deadline(), "Lobos").subject
    assert not last_rolls(published).keys() & rolls.keys()


@pytest.mark.slow
def test_orders_for_the_turn_after_are_given_back_and_not_lost(published):
    published.write("Lobos", "Producción Capítulos")
    assert "Producción Capítulos" in only(confirmed(published, "Deshaz turno"), "Lobos").text


def test_a_confirmation_that_comes_after_another_turn_does_nothing(published):
    question = published.write("master", "Deshaz turno")
    rule(published, "Resuelve")
    published.reply(question, "Confirmo")
    assert (published.status()["turn"], published.status()["phase"]) == (3, "orders")


@pytest.mark.slow
def test_orders_for_the_turn_after_are_not_admitted_into_the_one_being_corrected(ordered):
    report = only(ordered.pass_deadline(), "Lobos")
    confirmed(ordered, "Deshaz turno")
    ordered.reply(report, "Producción Dinero")
    assert "Admite" not in rule(ordered, "Dado 1 = 1")[-1].text
    assert "No tengo órdenes" in ordered.write("master", "Admite órdenes de Lobos").text
    rule(ordered, "Publica")
    rule(ordered, "Admite órdenes de Lobos")
    assert ordered.plan("Lobos") == ["Producción Dinero"]


def test_only_one_step_can_be_taken_back(published):
    confirmed(published, "Reabre turno")
    assert "un paso atrás" in published.write("master", "Deshaz turno").text


def test_a_master_who_plays_corrects_a_turn_without_seeing_it(played):
    club = played(astartes_begun_with_a_master_who_plays)
    club.write("Lobos", "Explorar Tempestus")
    club.pass_deadline()
    mails = to(confirmed(club, "Deshaz turno"), "Toros")
    assert mails
    assert not any("Explorar Tempestus" in mail.text for mail in mails)
    assert "Quien juega" in club.write("master", "Dado 1 = 6").text


def test_a_pause_holds_a_review_and_its_dice(reviewed):
    rule(reviewed, "Dado 1 = 6")
    assert "mientras dure la pausa" in only(rule(reviewed, "Pausa"), "master").text
    assert reviewed.tick(days=3) == []
    assert reviewed.status()["phase"] == "review"
    rule(reviewed, "Reanuda")
    assert "ha cambiado 1 dado" in only(reviewed.pass_deadline(), "Toros").text


def test_a_pause_holds_a_turn_that_was_taken_back(published):
    confirmed(published, "Deshaz turno")
    rule(published, "Pausa")
    published.tick(days=3)
    assert (published.status()["turn"], published.status()["phase"]) == (1, "review")


@pytest.mark.slow
def test_the_same_dice_include_one_that_the_master_set(reviewed, preview):
    value = 1 if shown_dice(preview)["1"] != "1" else 2
    rule(reviewed, f"Dado 1 = {value}\nPublica")
    rolls = last_rolls(reviewed)
    confirmed(reviewed, "Deshaz turno")
    rule(reviewed, "Publica")
    assert last_rolls(reviewed) == rolls


def test_players_do_not_hear_of_a_die_that_was_set_and_unset(reviewed):
    rule(reviewed, "Dado 1 = 6")
    assert {mail.seat for mail in rule(reviewed, "Deshaz")} == {"master"}


def test_the_master_is_asked_once_about_orders_that_come_during_his_review(reviewed):
    asked = only(reviewed.reply(reviewed.last("Lobos"), "Producción Dinero"), "master")
    assert "Admite órdenes de Lobos" in asked.text
    assert "Producción" not in asked.text
    assert not to(reviewed.reply(reviewed.last("Lobos"), "Explorar Ultima"), "master")


@pytest.mark.parametrize("line", ["Expulsa a Toros", "Invita a Osos osos@example.org"])
def test_a_change_of_seats_that_was_undone_stays_undone_when_the_turn_goes_back(published, line):
    rule(published, line)
    rule(published, "Deshaz")
    confirmed(published, "Deshaz turno")
    assert set(published.look(lambda match: match.stage.playing)) == set(LEGIONS)


@pytest.mark.slow
def test_an_override_that_went_with_its_turn_is_not_undone_again(published):
    rule(published, "Suma 2$ a Lobos")
    confirmed(published, "Deshaz turno")
    rule(published, "Publica")
    assert "ningún cambio tuyo" in published.write("master", "Deshaz").text


def test_a_correction_waits_for_the_confirmation_and_can_come_with_it(published):
    line = "Anula orden 1 de Lobos"
    published.write("Lobos", "Producción Dinero")
    assert "confirmarlo antes" in published.write("master", f"Deshaz turno\n{line}").text
    assert published.plan("Lobos") == ["Producción Dinero"]
    mails = published.reply(published.write("master", "Deshaz turno"), f"Confirmo\n{line}\nPublica")
    assert (published.status()["turn"], published.status()["phase"]) == (2, "orders")
    assert "CORRECCIÓN" in only(mails, "Lobos").subject
    targets = {label.target for label, _ in last_rolls(published) if label.seat == "Lobos"}
    assert "Solar" in targets
    assert "Aurora" not in targets
