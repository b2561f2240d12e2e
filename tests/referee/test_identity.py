"""Who wrote: keys, the trusted host, and hold-and-confirm."""

import re

import pytest

from pbem.store.tables import Fate
from tests.support.table import (
    MASTER_ADDRESS,
    SERVER,
    Club,
    crusade,
    letter,
    only,
    reply_to,
    to,
)

LOBOS = "lobos@example.org"
ORDER = "Explorar Solar"


def vouched(raw, host="mx.example.org", result="pass", above=True):
    results = f"Authentication-Results: {host}; dmarc={result} header.from=example.org\r\n"
    hop = "Received: from out.example.com by mx.example.org; Sun, 3 Jan 2027 10:00:00 +0000\r\n"
    return (results + hop if above else hop + results).encode() + raw


def play_turns(club, count):
    for _ in range(count):
        club.say("master", "Resuelve")


def test_a_plain_reply_counts(astartes):
    receipt = astartes.write("Lobos", ORDER)
    assert astartes.plan("Lobos") == [ORDER]
    assert receipt.recipient == LOBOS
    assert receipt.message["Auto-Submitted"] == "auto-replied"
    assert receipt.message["In-Reply-To"].endswith("@example.com>")


def test_every_mail_has_one_recipient_and_its_own_key(astartes):
    ids = [mail.message["Message-ID"] for mail in astartes.mails]
    assert len(set(ids)) == len(ids)
    for mail in astartes.mails:
        key = re.fullmatch(r"<(\w{26})@example.org>", mail.message["Message-ID"])[1]
        assert mail.message["Reply-To"].addresses[0].addr_spec == f"juego+{key}@example.org"
        assert len(mail.message["To"].addresses) == 1


@pytest.mark.parametrize("carrier", ["address", "thread"])
def test_either_place_of_the_key_is_enough(astartes, carrier):
    last = astartes.last("Lobos").message
    if carrier == "address":
        astartes.deliver(letter(LOBOS, ORDER, to=last["Reply-To"].addresses[0].addr_spec.upper()))
    else:
        astartes.deliver(letter(LOBOS, ORDER, headers={"In-Reply-To": last["Message-ID"]}))
    assert astartes.plan("Lobos") == [ORDER]


def test_a_forged_from_is_held_and_the_seat_is_shown_what_it_would_confirm(astartes):
    question = only(astartes.deliver(letter(LOBOS, ORDER)), "Lobos")
    assert astartes.plan("Lobos") == []
    assert ORDER in question.text
    receipt = only(astartes.reply(question, "sí"), "Lobos")
    assert astartes.plan("Lobos") == [ORDER]
    assert ORDER in receipt.text


def test_a_disowned_mail_never_counts(astartes):
    question = only(astartes.deliver(letter(LOBOS, ORDER)), "Lobos")
    astartes.reply(question, "no")
    astartes.reply(question, "sí")
    assert astartes.plan("Lobos") == []


def test_a_confirmation_counts_once(astartes):
    question = only(astartes.deliver(letter(LOBOS, f"Añade {ORDER}")), "Lobos")
    astartes.reply(question, "Confirmo")
    astartes.reply(question, "Confirmo")
    assert astartes.plan("Lobos") == [ORDER]


def test_a_forged_yes_confirms_nothing(astartes):
    astartes.deliver(letter(LOBOS, ORDER))
    astartes.deliver(letter(LOBOS, "sí"))
    assert astartes.plan("Lobos") == []


def test_confirmed_mail_never_overrides_newer_orders(astartes):
    report = astartes.last("Lobos")
    question = only(astartes.deliver(letter(LOBOS, ORDER)), "Lobos")
    astartes.reply(report, "Producción Dinero")
    receipt = only(astartes.reply(question, "sí"), "Lobos")
    assert astartes.plan("Lobos") == ["Producción Dinero"]
    assert "más recientes" in receipt.text


def test_confirmed_mail_does_not_count_once_its_turn_is_resolved(astartes):
    question = only(astartes.deliver(letter(LOBOS, ORDER)), "Lobos")
    play_turns(astartes, 1)
    receipt = only(astartes.reply(question, "sí"), "Lobos")
    assert astartes.plan("Lobos") == []
    assert "Llega tarde" in receipt.text


def test_confirmed_mail_counts_from_its_first_arrival(astartes):
    question = only(astartes.deliver(letter(LOBOS, ORDER)), "Lobos")
    astartes.now = astartes.deadline
    astartes.reply(question, "sí")
    assert astartes.plan("Lobos") == [ORDER]


def test_the_key_of_the_question_works_once_from_anywhere(astartes):
    alias = "alias@example.com"
    question = only(astartes.reply(astartes.last("Lobos"), ORDER, sender=alias), "Lobos")
    assert question.recipient == LOBOS
    mails = astartes.reply(question, "sí", sender=alias)
    assert astartes.plan("Lobos") == [ORDER]
    assert {mail.recipient for mail in mails} == {LOBOS}
    astartes.reply(question, "Producción Dinero", sender="otro@example.com")
    assert astartes.plan("Lobos") == [ORDER]


def addresses(club, seat="Lobos"):
    return club.look(lambda match: match.seat(seat).addresses)


@pytest.mark.parametrize("confirmed_from", [LOBOS, "alias@example.com"])
def test_a_confirmed_mail_adds_its_address_as_the_question_says(astartes, confirmed_from):
    alias, report = "alias@example.com", astartes.last("Lobos")
    question = only(astartes.reply(report, ORDER, sender=alias), "Lobos")
    assert f"apuntaré {alias} como otra dirección tuya" in question.text
    astartes.reply(question, "sí", sender=confirmed_from)
    receipt = only(astartes.reply(report, "Producción Dinero", sender=alias), "Lobos")
    assert (astartes.plan("Lobos"), receipt.recipient) == (["Producción Dinero"], alias)
    assert addresses(astartes) == (LOBOS, alias)


def test_a_disowned_or_forged_address_is_not_added(astartes):
    report = astartes.last("Lobos")
    astartes.reply(only(astartes.reply(report, ORDER, sender="a@example.com"), "Lobos"), "no")
    forged = vouched(reply_to(report, ORDER, sender="b@example.org"), result="fail")
    question = only(astartes.deliver(forged), "Lobos")
    assert "apuntaré" not in question.text
    astartes.reply(question, "sí")
    assert (astartes.plan("Lobos"), addresses(astartes)) == ([ORDER], (LOBOS,))


def test_an_address_that_another_took_meanwhile_is_not_added(astartes):
    question = only(astartes.reply(astartes.last("Lobos"), ORDER, sender="a@example.com"), "Lobos")
    astartes.reply(astartes.last("Cuervos"), "Nueva dirección a@example.com")
    astartes.reply(question, "sí")
    assert addresses(astartes) == (LOBOS,)


@pytest.fixture
def like_gmail(monkeypatch):
    monkeypatch.setattr("pbem.mail.addresses.GMAIL_DOMAINS", ("example.org", "example.com"))


@pytest.mark.parametrize("spelling", ["lo.bos@example.org", "L.obos+rol@example.com"])
def test_gmails_spellings_of_a_mailbox_are_one_address(astartes, like_gmail, spelling):
    receipt = only(astartes.reply(astartes.last("Lobos"), ORDER, sender=spelling), "Lobos")
    assert (astartes.plan("Lobos"), receipt.recipient) == ([ORDER], LOBOS)


def test_another_spelling_of_a_rivals_mailbox_is_still_his(astartes, like_gmail):
    assert "No vale" in astartes.write("Lobos", "Nueva dirección cuer.vos@example.com").text
    assert (
        "clave nueva"
        in astartes.write("Lobos", "Estado", headers={"Cc": "to.ros@example.com"}).text
    )


def test_elsewhere_a_dot_makes_another_address(astartes):
    astartes.reply(astartes.last("Lobos"), ORDER, sender="lo.bos@example.org")
    assert astartes.inbox()[-1].fate == Fate.HELD


def test_the_key_tells_apart_two_seats_of_one_mailbox(astartes, like_gmail):
    astartes.write("master", "Sustituye a Toros por lobos+toros@example.org")
    astartes.reply(astartes.last("Toros"), ORDER, sender=LOBOS)
    assert (astartes.plan("Lobos"), astartes.plan("Toros")) == ([], [ORDER])


def test_the_key_survives_a_rewritten_message_id_and_no_plus_address(astartes):
    rewritten = "<de-otro@example.com>"
    references = f"{astartes.last('Lobos').message['References']} {rewritten}"
    headers = {"In-Reply-To": rewritten, "References": references}
    astartes.deliver(letter(LOBOS, ORDER, headers=headers))
    assert astartes.plan("Lobos") == [ORDER]


def test_the_trusted_host_vouches_for_a_player_with_no_key(astartes):
    astartes.deliver(vouched(letter(LOBOS, ORDER)))
    assert astartes.plan("Lobos") == [ORDER]


@pytest.mark.parametrize(
    "raw",
    [
        vouched(letter(LOBOS, ORDER), above=False),
        vouched(letter(LOBOS, ORDER), host="mx.example.com"),
        vouched(letter(LOBOS, ORDER, to="amigo@example.com")),
    ],
    ids=["written by the sender", "another host", "not addressed to the server"],
)
def test_other_authentication_results_prove_nothing(astartes, raw):
    astartes.deliver(raw)
    assert astartes.plan("Lobos") == []
    assert astartes.inbox()[-1].fate == Fate.HELD


def test_no_host_is_trusted_by_default(tmp_path):
    club = crusade(Club(tmp_path))
    club.deliver(vouched(letter(LOBOS, ORDER)))
    assert club.plan("Lobos") == []


def test_a_dmarc_failure_is_held_despite_its_key_and_can_be_confirmed(astartes):
    failed = vouched(reply_to(astartes.last("Lobos"), ORDER), result="fail")
    question = only(astartes.deliver(failed), "Lobos")
    assert astartes.plan("Lobos") == []
    astartes.deliver(vouched(reply_to(question, "sí"), result="fail"))
    assert astartes.plan("Lobos") == [ORDER]


def test_a_masters_command_always_needs_a_key(astartes):
    question = only(astartes.deliver(vouched(letter(MASTER_ADDRESS, "Resuelve"))), "master")
    assert astartes.status()["turn"] == 1
    astartes.reply(question, "Confirmo")
    assert astartes.status()["turn"] == 2


def test_answers_never_go_to_reply_to(astartes):
    elsewhere = {"Reply-To": "espia@example.com"}
    mails = astartes.reply(astartes.last("Lobos"), "Estado", headers=elsewhere)
    assert [mail.recipient for mail in mails] == [LOBOS]


def test_another_players_key_acts_for_neither_and_shows_him_nothing(astartes):
    mails = astartes.reply(astartes.last("Lobos"), ORDER, sender="cuervos@example.org")
    assert astartes.plan("Lobos") == astartes.plan("Cuervos") == []
    assert [mail.seat for mail in mails] == ["Cuervos"]


def test_a_key_lasts_two_more_turns(astartes):
    old = astartes.last("Lobos")
    play_turns(astartes, 2)
    assert "Capítulos" in only(astartes.reply(old, "Estado"), "Lobos").text
    play_turns(astartes, 1)
    assert "confirma" in only(astartes.reply(old, "Estado"), "Lobos").subject


def test_a_new_key_ends_the_old_ones(astartes):
    old = astartes.last("Lobos")
    receipt = astartes.write("Lobos", "Nueva clave")
    astartes.reply(old, "Producción Dinero")
    assert astartes.plan("Lobos") == []
    astartes.reply(receipt, ORDER)
    assert astartes.plan("Lobos") == [ORDER]


def test_a_replayed_mail_is_ignored(astartes):
    first = reply_to(astartes.last("Lobos"), ORDER)
    astartes.deliver(first)
    astartes.write("Lobos", "Producción Dinero")
    assert astartes.deliver(b"Received: by mx.example.com; hoy\r\n" + first) == []
    assert astartes.plan("Lobos") == ["Producción Dinero"]


def test_a_player_cannot_pose_as_the_master(astartes):
    assert "Solo puede hacerlo el máster" in astartes.write("Lobos", "Resuelve").text
    mails = astartes.reply(astartes.last("Lobos"), "Resuelve", sender=MASTER_ADDRESS)
    assert [mail.recipient for mail in mails] == [MASTER_ADDRESS]
    assert astartes.status()["turn"] == 1


def test_confirmation_requests_are_rate_limited(astartes):
    asked = [astartes.deliver(letter(LOBOS, ORDER)) for _ in range(7)]
    assert [len(mails) for mails in asked] == [1, 1, 1, 1, 1, 0, 0]


def test_unproven_mail_does_not_use_up_the_seats_allowance(tmp_path):
    club = crusade(Club(tmp_path, limits={"mails_per_hour": 2}))
    report = club.last("Lobos")
    for _ in range(4):
        club.deliver(letter(LOBOS, "Producción"))
    club.reply(report, ORDER)
    assert club.plan("Lobos") == [ORDER]


def test_strangers_get_no_answer_and_the_master_sees_them(astartes):
    assert astartes.deliver(letter("nadie@example.com", "Ayuda")) == []
    assert "nadie@example.com" in only(astartes.say("master", "Resuelve"), "master").text


def test_a_request_to_join_goes_to_the_master_who_accepts_it_with_a_yes(astartes):
    (request,) = astartes.deliver(letter("osos@example.com", "Me apunto: Osos"))
    assert request.seat == "master"
    assert "Invita a Osos osos@example.com" in request.text
    assert to(astartes.reply(request, "sí"), "Osos")[0].recipient == "osos@example.com"


def test_the_key_says_which_match(astartes):
    first = astartes.last("Lobos")
    crusade(astartes, name="otra")
    astartes.reply(first, ORDER, subject="[otra]")
    assert astartes.plan("Lobos") == []
    astartes.match = "cruzada"
    assert astartes.plan("Lobos") == [ORDER]


def test_without_a_key_the_subject_says_which_match(astartes):
    crusade(astartes, name="otra")
    astartes.deliver(vouched(letter(LOBOS, ORDER, subject="[otra] órdenes")))
    assert astartes.plan("Lobos") == [ORDER]


def test_a_person_in_several_matches_is_asked_which(astartes):
    crusade(astartes, name="otra")
    (question,) = astartes.deliver(vouched(letter(LOBOS, ORDER)))
    assert "cruzada" in question.text
    assert "otra" in question.text
    (again,) = astartes.reply(question, "sí")
    assert "para qué partida" in again.subject
    astartes.reply(again, "Para otra.")
    assert astartes.plan("Lobos") == [ORDER]
    astartes.match = "cruzada"
    assert astartes.plan("Lobos") == []


def test_a_reply_to_all_with_secret_orders_gets_a_warning_and_a_new_key(astartes):
    old = astartes.last("Lobos")
    receipt = astartes.write("Lobos", ORDER, headers={"Cc": "cuervos@example.org"})
    assert "clave nueva" in receipt.text
    assert astartes.plan("Lobos") == [ORDER]
    astartes.reply(old, "Producción Dinero")
    assert astartes.plan("Lobos") == [ORDER]


def test_a_copy_to_others_of_an_order_that_needs_a_question_gets_the_warning_too(astartes):
    receipt = astartes.write("Lobos", "Invasión Aurora", headers={"Cc": "grupo@example.com"})
    assert "órdenes secretas" in receipt.text


def test_automatic_mail_is_never_answered(astartes):
    away = {"Auto-Submitted": "auto-replied"}
    assert astartes.reply(astartes.last("Lobos"), ORDER, headers=away) == []
    assert astartes.deliver(letter(SERVER, ORDER)) == []


def test_an_address_that_keeps_bouncing_is_reported_once(astartes):
    def bounce():
        returned = astartes.next_mail("Lobos").message["Message-ID"]
        text = f"Delivery failed: 550 5.1.1 no such user\n\nMessage-ID: {returned}\n"
        return astartes.deliver(letter("mailer-daemon@example.com", text))

    assert bounce() == []
    assert LOBOS in only(bounce(), "master").text
    assert bounce() == []


def test_bounces_from_a_seats_former_holder_are_not_held_against_the_new_one(astartes):
    returned = astartes.last("Lobos").message["Message-ID"]
    astartes.write("master", "Sustituye a Lobos por otro@example.org")
    text = f"Delivery failed: 550 5.1.1 no such user\n\nMessage-ID: {returned}\n"
    for _ in range(2):
        assert astartes.deliver(letter("mailer-daemon@example.com", text)) == []


def test_a_new_address_takes_over_once_it_has_written(astartes):
    mails = astartes.reply(astartes.last("Lobos"), "Nueva dirección nuevo@example.com")
    note = next(mail for mail in mails if mail.recipient == "nuevo@example.com")
    assert only(astartes.say("master", "Resuelve"), "Lobos").recipient == LOBOS
    astartes.reply(note, "Estado")
    assert only(astartes.say("master", "Resuelve"), "Lobos").recipient == "nuevo@example.com"


@pytest.mark.parametrize("address", ["cuervos@example.org", MASTER_ADDRESS, SERVER])
def test_nobody_can_add_an_address_that_is_in_use(astartes, address):
    assert "No vale" in astartes.write("Lobos", f"Nueva dirección {address}").text


@pytest.mark.parametrize(("seat", "line"), [("master", "Termina"), ("Lobos", ORDER)])
def test_from_a_strange_address_the_key_of_a_question_does_nothing_else(astartes, seat, line):
    (question,) = astartes.deliver(letter(astartes.last(seat).recipient, "Estado"))
    (asked,) = astartes.reply(question, line, sender="otro@example.com")
    assert (asked.seat, astartes.inbox()[-1].fate) == (seat, Fate.HELD)
    assert (astartes.status()["phase"], astartes.plan("Lobos")) == ("orders", [])


def test_a_player_of_one_match_can_ask_to_join_another(astartes):
    astartes.open("astartes", ["Osos"], name="otra")
    (request,) = astartes.deliver(vouched(letter(LOBOS, "Me apunto: Lobos", subject="[otra]")))
    assert request.subject == "[otra] Máster · Lobos quiere jugar"


def test_mail_for_a_match_in_which_he_has_no_seat_does_not_count_in_his_own(astartes):
    astartes.open("astartes", ["Osos"], name="otra")
    astartes.match = "cruzada"
    astartes.deliver(vouched(letter(LOBOS, ORDER, subject="[otra] órdenes")))
    assert astartes.plan("Lobos") == []


def test_a_player_who_left_can_ask_to_come_back_by_replying(astartes):
    astartes.write("master", "Expulsa a Lobos")
    (request,) = astartes.reply(astartes.last("Lobos"), "Me apunto: Osos")
    assert "Osos quiere jugar" in request.subject
