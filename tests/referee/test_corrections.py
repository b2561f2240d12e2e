"""Review before sending, and taking a published turn back."""

import re

import pytest

from pbem.referee.documents.journal import Entry
from pbem.store import matches
from tests.support.table import LEGIONS, crusade, only, to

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
    entry = next(e for e in map(Entry.model_validate_json, reversed(rows)) if e.report)
    return {(roll.label, roll.reopened): roll.value for roll in entry.rolls}


def shown_dice(preview):
    table = preview.body.partition("Dados\n=====")[2].partition("=====")[0]
    return dict(re.findall(r"^ *(\d+)  .*  (\d)$", table, re.MULTILINE))


@pytest.fixture
def ordered(astartes):
    for seat, orders in ORDERS.items():
        astartes.write(seat, orders)
    return astartes


@pytest.fixture
def preview(ordered):
    rule(ordered, "Revisión: sí")
    (mail,) = ordered.pass_deadline()
    return mail


def test_a_closed_turn_goes_to_the_master_first_and_publishes_itself_in_a_day(ordered, preview):
    assert preview.seat == "master"
    assert (ordered.status()["turn"], ordered.status()["phase"]) == (1, "review")
    assert ordered.tick(hours=23) == []
    assert {mail.seat for mail in ordered.tick(hours=1)} == {"master", *LEGIONS}
    assert ordered.status()["turn"] == 2


def test_players_hear_that_the_master_closed_a_turn_to_review_it(ordered):
    rule(ordered, "Revisión: sí")
    text = only(rule(ordered, "Resuelve porque me voy de viaje"), "Lobos").text
    assert "en manos del máster" in text
    assert "me voy de viaje" in text


def test_the_reason_for_a_die_is_published_with_it(ordered, preview):
    for text in ("Dado 1 = 6 porque cayó al suelo", "Dado 2 = 1 porque llueve", "Deshaz"):
        rule(ordered, text)
    text = only(rule(ordered, "Publica"), "Lobos").text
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


def test_one_die_changes_and_the_others_stay(ordered, preview):
    before = shown_dice(preview)
    value = "1" if before["1"] != "1" else "2"
    mails = ordered.reply(preview, f"Dado 1 = {value}")
    assert {mail.seat for mail in mails} == {"master"}
    after = shown_dice(mails[-1])
    assert after["1"] == value
    assert all(before[n] == after[n] for n in before.keys() & after.keys() - {"1"})
    reports = rule(ordered, "Publica")
    assert all("ha cambiado 1 dado" in only(reports, seat).text for seat in LEGIONS)


@pytest.mark.parametrize(("line", "why"), [("Dado 99 = 1", "del 1 al"), ("Dado 1 = 7", "de 1 a 6")])
def test_a_die_that_cannot_be_is_refused(ordered, preview, line, why):
    assert why in only(ordered.reply(preview, line), "master").text


def test_cancelling_an_order_leaves_the_other_dice_alone(ordered, preview):
    before = shown_dice(preview)
    after = shown_dice(to(ordered.reply(preview, "Anula orden 1 de Cuervos"), "master")[-1])
    assert after.items() < before.items()


def test_an_order_given_after_the_dice_were_seen_gets_a_new_die(ordered, preview):
    rule(ordered, "Anula orden 2 de Lobos\nPor Lobos: Explorar Solar")
    rule(ordered, "Publica")
    solar = [label for label, _ in last_rolls(ordered) if label.target == "Solar"]
    assert solar
    assert all(label.revision > 0 for label in solar)


def test_orders_sent_during_a_review_wait_for_the_master(ordered, preview):
    assert "Llega tarde" in ordered.write("Lobos", "Producción Dinero").text
    ordered.reply(preview, "Admite órdenes de Lobos")
    assert ordered.plan("Lobos") == ["Producción Dinero"]


def test_a_repeated_publish_or_resolve_does_nothing(ordered):
    answer = ordered.write("master", "Revisión: sí")
    review = to(ordered.reply(answer, "Resuelve"), "master")[-1]
    ordered.reply(answer, "Resuelve")
    assert ordered.status()["phase"] == "review"
    ordered.reply(review, "Publica")
    ordered.reply(review, "Publica")
    assert (ordered.status()["turn"], ordered.status()["phase"]) == (2, "orders")


def test_taking_a_turn_back_asks_first_and_keeps_its_dice(ordered):
    ordered.pass_deadline()
    rolls = last_rolls(ordered)
    question = ordered.write("master", "Deshaz turno")
    assert ordered.status()["turn"] == 2
    ordered.reply(question, "sí")
    assert (ordered.status()["turn"], ordered.status()["phase"]) == (1, "review")
    reports = rule(ordered, "Publica")
    assert last_rolls(ordered) == rolls
    assert all("CORRECCIÓN" in only(reports, seat).subject for seat in LEGIONS)
    assert "CORRECCIÓN" not in only(rule(ordered, "Resuelve"), "Lobos").subject


def test_reopening_lets_players_order_again_with_new_dice(ordered):
    ordered.pass_deadline()
    rolls = last_rolls(ordered)
    mails = confirmed(ordered, "Reabre turno")
    assert "CORRECCIÓN" in only(mails, "Lobos").subject
    assert (ordered.status()["turn"], ordered.status()["phase"]) == (1, "orders")
    assert ordered.deadline > ordered.now
    assert ordered.plan("Toros") == ORDERS["Toros"].splitlines()
    ordered.write("Lobos", "Producción Dinero")
    assert "CORRECCIÓN" in only(ordered.pass_deadline(), "Lobos").subject
    assert not last_rolls(ordered).keys() & rolls.keys()


def test_orders_for_the_turn_after_are_given_back_and_not_lost(ordered):
    ordered.pass_deadline()
    ordered.write("Lobos", "Producción Capítulos")
    assert "Producción Capítulos" in only(confirmed(ordered, "Deshaz turno"), "Lobos").text


def test_a_confirmation_that_comes_after_another_turn_does_nothing(ordered):
    ordered.pass_deadline()
    question = ordered.write("master", "Deshaz turno")
    rule(ordered, "Resuelve")
    ordered.reply(question, "Confirmo")
    assert (ordered.status()["turn"], ordered.status()["phase"]) == (3, "orders")


def test_orders_for_the_turn_after_are_not_admitted_into_the_one_being_corrected(ordered):
    report = only(ordered.pass_deadline(), "Lobos")
    confirmed(ordered, "Deshaz turno")
    ordered.reply(report, "Producción Dinero")
    assert "Admite" not in rule(ordered, "Dado 1 = 1")[-1].text
    assert "No tengo órdenes" in ordered.write("master", "Admite órdenes de Lobos").text
    rule(ordered, "Publica")
    rule(ordered, "Admite órdenes de Lobos")
    assert ordered.plan("Lobos") == ["Producción Dinero"]


def test_only_one_step_can_be_taken_back(ordered):
    ordered.pass_deadline()
    confirmed(ordered, "Reabre turno")
    assert "un paso atrás" in ordered.write("master", "Deshaz turno").text


def test_a_master_who_plays_corrects_a_turn_without_seeing_it(club):
    crusade(club, master="toros@example.org")
    club.write("Lobos", "Explorar Tempestus")
    club.pass_deadline()
    mails = to(confirmed(club, "Deshaz turno"), "master")
    assert not any("Explorar Tempestus" in mail.text for mail in mails)
    assert "Quien juega" in club.write("master", "Dado 1 = 6").text


def test_a_pause_holds_a_review_and_its_dice(ordered, preview):
    rule(ordered, "Dado 1 = 6")
    assert "mientras dure la pausa" in rule(ordered, "Pausa")[-1].text
    assert ordered.tick(days=3) == []
    assert ordered.status()["phase"] == "review"
    rule(ordered, "Reanuda")
    assert "ha cambiado 1 dado" in only(ordered.pass_deadline(), "Toros").text


def test_a_pause_holds_a_turn_that_was_taken_back(ordered):
    ordered.pass_deadline()
    confirmed(ordered, "Deshaz turno")
    rule(ordered, "Pausa")
    ordered.tick(days=3)
    assert (ordered.status()["turn"], ordered.status()["phase"]) == (1, "review")


def test_the_same_dice_include_one_that_the_master_set(ordered, preview):
    value = 1 if shown_dice(preview)["1"] != "1" else 2
    rule(ordered, f"Dado 1 = {value}\nPublica")
    rolls = last_rolls(ordered)
    confirmed(ordered, "Deshaz turno")
    rule(ordered, "Publica")
    assert last_rolls(ordered) == rolls


def test_players_do_not_hear_of_a_die_that_was_set_and_unset(ordered, preview):
    rule(ordered, "Dado 1 = 6")
    assert {mail.seat for mail in rule(ordered, "Deshaz")} == {"master"}


def test_the_master_is_asked_once_about_orders_that_come_during_his_review(ordered, preview):
    asked = only(ordered.reply(ordered.last("Lobos"), "Producción Dinero"), "master")
    assert "Admite órdenes de Lobos" in asked.text
    assert "Producción" not in asked.text
    assert not to(ordered.reply(ordered.last("Lobos"), "Explorar Ultima"), "master")


@pytest.mark.parametrize("line", ["Expulsa a Toros", "Invita a Osos osos@example.org"])
def test_a_change_of_seats_that_was_undone_stays_undone_when_the_turn_goes_back(ordered, line):
    ordered.pass_deadline()
    rule(ordered, line)
    rule(ordered, "Deshaz")
    confirmed(ordered, "Deshaz turno")
    assert set(ordered.look(lambda match: match.stage.playing)) == set(LEGIONS)


def test_an_override_that_went_with_its_turn_is_not_undone_again(ordered):
    ordered.pass_deadline()
    rule(ordered, "Suma 2$ a Lobos")
    confirmed(ordered, "Deshaz turno")
    rule(ordered, "Publica")
    assert "ningún cambio tuyo" in ordered.write("master", "Deshaz").text


def test_a_correction_waits_for_the_confirmation_and_can_come_with_it(ordered):
    ordered.pass_deadline()
    line = "Anula orden 1 de Lobos"
    ordered.write("Lobos", "Producción Dinero")
    assert "confirmarlo antes" in ordered.write("master", f"Deshaz turno\n{line}").text
    assert ordered.plan("Lobos") == ["Producción Dinero"]
    mails = ordered.reply(ordered.write("master", "Deshaz turno"), f"Confirmo\n{line}\nPublica")
    assert (ordered.status()["turn"], ordered.status()["phase"]) == (2, "orders")
    assert "CORRECCIÓN" in only(mails, "Lobos").subject
    targets = {label.target for label, _ in last_rolls(ordered) if label.seat == "Lobos"}
    assert "Solar" in targets
    assert "Aurora" not in targets
