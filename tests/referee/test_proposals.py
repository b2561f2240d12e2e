"""What a mail probably meant is asked once, in one list, and waits with its text and files."""

from datetime import timedelta

import pytest

from pbem.games.astartes.orders import Explore
from pbem.mail.reading import read_typed
from pbem.orders.master import OnBehalf, SetRule
from pbem.referee import console
from pbem.referee.records.export import Export, export_match, import_match
from pbem.referee.stored.commands import dump_command, load_command
from tests.referee.test_campaign import offered
from tests.referee.test_relays import PHOTO, SAGA, send
from tests.support.table import Club, only, to

SOLAR, DEFENCE = "Explorar Solar", "Defensa Fenrak"
TWO_DOUBTS = "¿exploro solar?\n¿fortifico fenrak?"
OFFER = "te cedo el flanco norte"
WITH_SECRETS = (
    f"Historia\nLa nieve cubría la fortaleza.\n{SOLAR}\nMensaje a Toros: {OFFER}\n\n"
    "Al alba las naves partieron hacia las estrellas lejanas."
)


def test_one_yes_accepts_every_likely_reading(astartes):
    receipt = astartes.write("Lobos", TWO_DOUBTS)
    assert receipt.text.index(f"1. «{SOLAR}»") < receipt.text.index(f"2. «{DEFENCE}»")
    assert receipt.text.count("Parece una pregunta") == 2
    assert astartes.plan("Lobos") == []
    assert "Atención" not in only(astartes.reply(receipt, "sí"), "Lobos").subject
    astartes.reply(receipt, "sí")
    assert astartes.plan("Lobos") == [SOLAR, DEFENCE]


@pytest.mark.parametrize(
    ("reply", "plan"), [("sí, menos la 2", [SOLAR]), ("solo la 2", [DEFENCE]), ("no", [])]
)
def test_a_proposal_may_be_taken_in_part(astartes, reply, plan):
    astartes.write("Lobos", TWO_DOUBTS)
    astartes.write("Lobos", reply)
    assert astartes.plan("Lobos") == plan


def test_a_number_that_is_not_in_the_proposal_leaves_it_open(astartes):
    receipt = astartes.write("Lobos", TWO_DOUBTS)
    assert "no tenía un número 3" in astartes.write("Lobos", "sí, menos la 3").text
    assert astartes.plan("Lobos") == []
    astartes.reply(receipt, "solo la 1")
    assert astartes.plan("Lobos") == [SOLAR]


@pytest.mark.parametrize(
    ("typed", "plan"),
    [
        ("¿exploro solar?", [DEFENCE, SOLAR]),
        ("Añade explorar solar?", [DEFENCE, SOLAR]),
        ("Explorar Ultima\n¿exploro solar?", ["Explorar Ultima", SOLAR]),
    ],
)
def test_a_yes_leaves_the_list_as_if_the_mail_had_been_obeyed_at_once(astartes, typed, plan):
    astartes.write("Lobos", DEFENCE)
    astartes.write("Lobos", typed)
    astartes.write("Lobos", "sí")
    assert astartes.plan("Lobos") == plan


def test_a_yes_to_an_old_proposal_keeps_the_orders_sent_since(astartes):
    receipt = astartes.write("Lobos", "¿exploro solar?")
    astartes.write("Lobos", DEFENCE)
    astartes.reply(receipt, "sí")
    assert astartes.plan("Lobos") == [DEFENCE, SOLAR]


def test_a_proposed_cancellation_follows_its_order(astartes):
    astartes.write("Lobos", f"{DEFENCE}\n{SOLAR}")
    astartes.write("Lobos", "Anula 1\n¿anula 2?\nExplorar Ultima")
    astartes.write("Lobos", "sí")
    assert astartes.plan("Lobos") == ["Explorar Ultima"]


def test_an_order_that_its_mail_took_back_is_only_mentioned(astartes):
    receipt = astartes.write("Lobos", f"{DEFENCE}\nexploro solar\nuy no")
    assert "No he apuntado «exploro solar»" in receipt.text
    assert "Atención" not in receipt.subject
    assert not [line for line in offered(receipt) if "Solar" in line]
    astartes.write("Lobos", "sí")
    assert astartes.plan("Lobos") == [DEFENCE]


def test_one_yes_applies_all_of_a_masters_mail_that_a_doubt_voided(astartes):
    before = astartes.deadline
    typed = "Suma 2$ a Lobos\n¿prórroga 2 días?\nAnuncia: hay más tiempo"
    (receipt,) = send(astartes, "master", typed)
    assert "no he aplicado nada" in receipt.subject
    assert receipt.text.index("1. «Suma 2$") < receipt.text.index("2. «Prórroga 2 días")
    assert to(astartes.reply(receipt, "sí"), "Toros")
    assert astartes.deadline == before + timedelta(days=2)
    assert astartes.status("master")["players"]["Lobos"]["money"] == 7
    assert sum("hay más tiempo" in mail.text for mail in to(astartes.mails, "Toros")) == 1


def test_a_masters_mail_is_not_offered_in_part(astartes):
    before = astartes.deadline
    astartes.write("master", "¿prórroga 2 días?\nExpulsa a Osos")
    astartes.write("master", "sí")
    assert astartes.deadline == before


def test_what_the_master_takes_back_voids_nothing(astartes):
    before = astartes.deadline
    receipt = astartes.write("master", "Prórroga 2 días\nSuma 2$ a Lobos\nuy no")
    assert "Atención" not in receipt.subject
    assert astartes.deadline == before + timedelta(days=2)
    assert astartes.status("master")["players"]["Lobos"]["money"] == 5


@pytest.mark.parametrize(
    ("reply", "plan", "told"),
    [("sí", [SOLAR], ["Toros"]), ("solo la 1", [SOLAR], []), ("solo la 2", [], ["Toros"])],
)
def test_no_yes_publishes_an_order_or_a_letter_inside_a_story(astartes, reply, plan, told):
    (receipt,) = send(astartes, "Lobos", WITH_SECRETS, files=[PHOTO])
    assert "Enviar tu mensaje a Toros" in receipt.text
    mails = [mail for mail in astartes.reply(receipt, reply) if mail.seat != "Lobos"]
    assert astartes.plan("Lobos") == plan
    assert [mail.seat for mail in mails if OFFER in mail.text] == told
    assert not [mail for mail in mails if SOLAR in mail.text]
    story = only(mails, "Cuervos")
    assert "La nieve" in story.text
    assert "Al alba" in story.text
    assert story.files["foto.png"].get_content() == PHOTO[2]


def test_silence_sends_a_story_without_its_order_and_its_letter(astartes):
    send(astartes, "Lobos", WITH_SECRETS)
    mails = astartes.tick(hours=25)
    assert "La nieve" in only(mails, "Toros").text
    assert not [mail for mail in mails if SOLAR in mail.text or OFFER in mail.text]


def test_a_yes_to_unmarked_prose_publishes_none_of_the_orders_around_it(astartes):
    typed = f"Exploro Solar.\n\n{SAGA}\n{SAGA}\n\nDile a Toros que {OFFER}"
    first = send(astartes, "Lobos", typed, files=[PHOTO])
    mails = first + astartes.reply(only(first, "Lobos"), "sí")
    story = only(mails, "Cuervos")
    assert "ciudad dormida" in story.text
    assert "foto.png" in story.files
    assert "Solar" not in story.text
    assert {mail.seat for mail in mails if OFFER in mail.text} - {"Lobos"} == {"Toros"}
    assert astartes.plan("Lobos") == [SOLAR]


@pytest.mark.parametrize(("event", "whole"), [("Exploradores", True), ("Prosperidad", False)])
def test_an_event_at_the_end_of_a_story_is_never_published(at, event, whole):
    club = at("events")
    seat = club.status()["waiting_on"][0]
    mails = send(club, seat, f"Historia\n{SAGA}\nEvento: {event}")
    mails += club.reply(only(mails, seat, answers=True), "sí")
    stories = [mail for mail in mails if "ciudad dormida" in mail.text and mail.seat != seat]
    assert stories
    assert not [mail for mail in stories if f"Evento: {event}" in mail.text]
    assert (seat not in club.status()["waiting_on"]) == whole


@pytest.mark.parametrize("reply", ["sí", "sí, victoria decisiva"])
def test_a_report_and_its_photo_wait_with_their_result(at, reply):
    club = at("battles")
    winner, loser = club.status()["battles"][0]
    typed = "¿victoria decisiva?\nSus cañones no fallaron ni un disparo."
    (receipt,) = send(club, winner, typed, files=[PHOTO])
    (report,) = [mail for mail in to(club.reply(receipt, reply), loser) if "cañones" in mail.text]
    assert report.files["foto.png"].get_content() == PHOTO[2]


def test_a_proposal_and_its_texts_survive_an_export(astartes, tmp_path):
    (receipt,) = send(astartes, "Lobos", WITH_SECRETS)
    export = Export.model_validate_json(astartes.look(export_match).model_dump_json())
    other = Club(tmp_path / "other", now=astartes.now)
    other.open("astartes", ["Osos", "Gatos"], name="otra")
    other.write("Osos", "Mensaje a todos: hola")
    with other.home.database.transaction() as session:
        import_match(session, other.home.server_settings, export, other.now)
    mails = other.reply(receipt, "sí")
    assert "La nieve" in only(mails, "Cuervos").text
    assert [mail.seat for mail in mails if OFFER in mail.text] == ["Toros"]


@pytest.mark.parametrize(
    "command",
    [
        OnBehalf(seat="Lobos", command=Explore(segmentum="Solar")),
        SetRule(name="plazo", value=timedelta(days=2)),
        SetRule(name="título", value="Paz"),
    ],
)
def test_a_stored_command_comes_back_with_its_types(command):
    assert load_command("astartes", dump_command(command)) == command


def test_check_lists_what_one_yes_would_add(astartes):
    letter = read_typed(f"{TWO_DOUBTS}\ninvado aurora")
    verdict = astartes.look(lambda match: console.check(match, "Lobos", letter))
    assert verdict["proposed"] == [SOLAR, DEFENCE]
    assert [each["offered"] for each in verdict["unread"]] == [
        [f"Añade {SOLAR}"],
        [f"Añade {DEFENCE}"],
        [],
    ]
