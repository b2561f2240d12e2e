"""A reply to a receipt adds to the list or changes one order, if that is plainly what it means."""

import pytest

from tests.referee.test_open_questions import DEFENCE, GARRISON, SOLAR, THREE_DOUBTS, ULTIMA
from tests.support.stages import thule_landed
from tests.support.table import LEGIONS, only

pytestmark = pytest.mark.slow

MONEY = "Producción Dinero"


def plan_after(club, *mails, seat="Lobos"):
    for text in mails:
        club.write(seat, text)
    return club.plan(seat)


def _territory(club):
    while club.look(lambda match: match.stage.step) != "territory":
        club.pass_deadline()


def _first_lists(club):
    club.pass_deadline()


@pytest.mark.parametrize(
    ("first", "then", "plan"),
    [
        (SOLAR, "pues produzco dinero", [SOLAR, MONEY]),
        (SOLAR, "Con mi segunda acción, produzco dinero.", [SOLAR, MONEY]),
        (SOLAR, "lo de la muralla es una defensa en fenrak", [SOLAR, DEFENCE]),
        (f"{SOLAR}\ninvado aurora con 2", "produzco dinero", [SOLAR, MONEY]),
        (f"{SOLAR}\ninvado aurora con 2", MONEY, [MONEY]),
        (SOLAR, "pues mejor produzco dinero", [MONEY]),
        (SOLAR, "pues solo produzco dinero", [MONEY]),
        (SOLAR, f"Vale.\n{MONEY}", [MONEY]),
        (SOLAR, "pues exploro ultima y produzco dinero", [ULTIMA, MONEY]),
        (f"{SOLAR}\n{ULTIMA}", "pues produzco dinero", [SOLAR, ULTIMA]),
        (SOLAR, "produzco dinero", [SOLAR, MONEY]),
    ],
)
def test_loose_orders_join_the_list_and_a_whole_one_replaces_it(astartes, first, then, plan):
    assert plan_after(astartes, first, then) == plan


@pytest.mark.parametrize(
    ("then", "plan"),
    [
        ("mejor en vez de ultima fortifico fenrak", [SOLAR, DEFENCE, GARRISON]),
        ("produzco dinero en lugar de explorar solar", [MONEY, ULTIMA, GARRISON]),
        ("oye cambia ultima por pacificus", [SOLAR, "Explorar Pacificus", GARRISON]),
        ("no, cambia ultima por pacificus", [SOLAR, "Explorar Pacificus", GARRISON]),
        ("baja la guarnicion a 2", [SOLAR, ULTIMA, "Guarnición (2) Fenrak"]),
        ("no cambies ultima por pacificus", [SOLAR, ULTIMA, GARRISON]),
        ("¿cambio ultima por pacificus?", [SOLAR, ULTIMA, GARRISON]),
        ("dile a toros que cambio ultima por pacificus", [SOLAR, ULTIMA, GARRISON]),
        ("cambia ultima por invadir aurora con 3", [SOLAR, ULTIMA, GARRISON]),
        ("la guarnición, que sean 40", [SOLAR, ULTIMA, GARRISON]),
    ],
)
def test_a_swap_changes_one_order_or_none(astartes, then, plan):
    assert plan_after(astartes, f"{SOLAR}\n{ULTIMA}\n{GARRISON}", then) == plan


def test_one_hex_of_a_territory_is_swapped(played):
    club = played(thule_landed, _territory)
    mails = "Territorio E8, D8, F8", "oye mejor cambia f8 por d7"
    assert plan_after(club, *mails, seat="Enanos") == ["Territorio E8, D8, D7"]
    assert "Queda sin efecto «Territorio E8, D8, D7»" in club.write("Enanos", "Territorio E8").text


def test_follow_ups_are_read_in_english(astartes):
    mails = "Language: English", "explore solar", "ok then fortify fenrak", "swap solar for ultima"
    assert plan_after(astartes, *mails) == [ULTIMA, DEFENCE]


def test_an_order_that_left_the_list_is_not_said_to_stand(at):
    club = at("conquest")
    club.write("Enanos", "castillo en d8 y castillo en e8")
    receipt = club.write("Enanos", "Olvidad los castillos, prefiero reclamar E7.")
    assert club.plan("Enanos") == ["Reclamar E7"]
    assert "sigue en pie" not in receipt.text


@pytest.mark.parametrize(
    ("reply", "plan"),
    [
        ("no no, lo de solar dejalo", [DEFENCE, SOLAR]),
        ("ultima si la quiero", [DEFENCE, ULTIMA]),
        ("déjalo", [DEFENCE]),
        ("no la quiero", [DEFENCE]),
    ],
)
def test_he_gets_back_the_replaced_order_that_he_names(astartes, reply, plan):
    assert plan_after(astartes, f"{SOLAR}\n{ULTIMA}", DEFENCE, reply) == plan


@pytest.mark.parametrize(
    ("mails", "plan"),
    [
        ((SOLAR, DEFENCE, f"sí hombre, las dos cosas. {GARRISON}"), [DEFENCE, SOLAR, GARRISON]),
        ((THREE_DOUBTS, "Sí a la 1 y a la 2. La tercera era una broma."), [SOLAR, DEFENCE]),
        ((THREE_DOUBTS, "lo de solar si"), [SOLAR]),
        ((f"{SOLAR}\nguarnición en fenrak", "3. y produzco dinero"), [SOLAR, MONEY, GARRISON]),
    ],
)
def test_an_answer_counts_among_other_sentences(astartes, mails, plan):
    assert plan_after(astartes, *mails) == plan


def test_a_correction_ends_with_its_sentence(astartes):
    astartes.write("Lobos", "¿guarnición 2 en fenrak?")
    receipt = astartes.write("Lobos", "Sí, pero con 3. Ayer soñé con Marte.")
    assert astartes.plan("Lobos") == [GARRISON]
    assert "No he tomado como orden «Ayer soñé con Marte»" in receipt.text


@pytest.mark.parametrize("reply", ["sí", "vale pues explóralo"])
def test_he_takes_the_line_that_a_refusal_showed(astartes, reply):
    assert plan_after(astartes, f"{SOLAR}\ninvado aurora con 2", reply) == [
        SOLAR,
        "Explorar Aurora",
    ]


def test_he_picks_one_of_the_lines_that_a_refusal_showed(at):
    mails = "castillo en e7", "vale pues en D8"
    assert plan_after(at("conquest"), *mails, seat="Enanos") == ["Construir Castillo en D8"]


def test_a_yes_repeats_the_masters_command_that_answered_too_old_a_mail(astartes):
    old = astartes.last("master")
    astartes.write("Lobos", SOLAR)
    astartes.pass_deadline()
    refusal = only(astartes.reply(old, "Quita 1$ a Lobos porque me lo pide"), "master")
    assert "No vale" in refusal.text
    done = only(astartes.reply(refusal, "Sí, ahora."), "master").text
    assert "Hecho" in done
    assert "me lo pide" in done


def test_a_change_to_a_closed_turn_is_told_that_it_closed(astartes):
    receipt = astartes.write("Lobos", SOLAR)
    astartes.pass_deadline()
    answer = only(astartes.reply(receipt, "¿pongo 3 de guarnición en fenrak?"), "Lobos")
    assert "El turno 1 ya está cerrado" in answer.text


def test_he_takes_the_orders_that_a_mail_suggested(played):
    club = played(thule_landed, _territory, _first_lists)
    shown = club.last("Enanos").text
    plan = plan_after(club, "lo que propones me vale", seat="Enanos")
    assert [line.split()[0] for line in plan] == ["Evento:", "Desafío"]
    assert all(line in shown for line in plan)
    assert plan_after(club, "no me gusta lo que propones", seat="Caos") == []


def test_he_takes_the_suggestion_that_he_points_to(played):
    club = played(thule_landed, _territory, _first_lists)
    event, challenge = plan_after(club, "vale lo de la mina en e8. y reto a caos", seat="Enanos")
    assert event.startswith("Evento: Prosperidad constructiva, Mina en E8")
    assert challenge == "Desafío a Caos"


def test_the_example_completes_a_legion(club):
    club.open("astartes", LEGIONS)
    plan_after(club, "ponme lo del ejemplo pero que se llamen Los Cuñados", "sí")
    assert "Lobos" not in club.look(lambda match: match.stage.awaited)


def test_a_yes_before_a_result_does_not_hide_it(at):
    assert "Resultado" in at("battles").write("Enanos", "sip empate").text.split("Apuntado")[1]


def test_a_short_tale_is_offered_as_the_story_that_he_owes(at):
    club = at("conquest")
    tale = "Levanté a los ahogados de la playa. Esa misma noche mis muertos fueron a las ruinas."
    asked = club.write("Caos", tale)
    assert "Enviar tu historia a todos" in asked.text
    club.reply(asked, "sí")
    assert "Manda tu historia" not in club.next_mail("Caos").text


@pytest.mark.parametrize(
    ("reply", "plan"),
    [
        ("que sí pesado", [SOLAR]),
        ("lo has entendido bien", [SOLAR]),
        (f"sii dale. y {GARRISON}", [SOLAR, GARRISON]),
        ("no lo has entendido bien", []),
        ("sí hombre, y qué más", []),
    ],
)
def test_a_loose_yes_takes_orders_that_he_can_still_change(astartes, reply, plan):
    assert plan_after(astartes, "¿exploro solar?", reply) == plan


def test_a_loose_yes_gives_nothing_away(astartes):
    astartes.write("Lobos", "¿doy 2$ a toros?")
    assert "Sigo esperando" in astartes.write("Lobos", "que sí pesado").text


@pytest.mark.parametrize(
    ("replies", "plan"),
    [
        (["pues quita la de solar"], [ULTIMA, DEFENCE]),
        (["en vez de la primera"], [ULTIMA, DEFENCE]),
        (["Anula 1"], [ULTIMA]),
        (["Anula 1", "sí"], [ULTIMA, DEFENCE]),
    ],
)
def test_cancelling_makes_room_for_the_order_that_was_refused(astartes, replies, plan):
    assert plan_after(astartes, f"{SOLAR}\n{ULTIMA}", "y fortifico fenrak", *replies) == plan


def test_he_takes_the_garrison_that_a_receipt_advised(astartes):
    plan = plan_after(astartes, SOLAR, "vale ponme la guarnicion esa")
    assert plan == [SOLAR, "Guarnición (2) Fenrak"]


def test_his_other_action_is_added_whichever_mail_he_answers(astartes):
    report = astartes.last("Lobos")
    astartes.reply(report, SOLAR)
    astartes.reply(report, "con la otra acción produzco dinero")
    assert astartes.plan("Lobos") == [SOLAR, MONEY]


def test_a_refusal_leaves_the_games_own_question_open(at):
    club = at("battles")
    club.write("Enanos", "Resultado: empate")
    assert "No vale" in club.write("Lagartos", "Construir Castillo en E8").text
    assert "Resultado: empate" in club.write("Lagartos", "Confirmo").text


def test_a_refusal_leaves_a_proposal_open(astartes):
    report = astartes.last("Lobos")
    astartes.reply(report, "¿exploro solar?")
    assert "No vale" in only(astartes.reply(report, "Doy a Toros 99$"), "Lobos").text
    astartes.reply(report, "sí")
    assert astartes.plan("Lobos") == [SOLAR]
