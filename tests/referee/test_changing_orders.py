"""Loose words change the one order that they fit, and a second mail settles what was asked."""

import pytest

from tests.referee.test_following_up import MONEY, plan_after
from tests.referee.test_open_questions import DEFENCE, GARRISON, SOLAR, ULTIMA
from tests.support.stages import NAMED_STAGES, PLAYERS, STORY, astartes_begun, run_until
from tests.support.table import to

pytestmark = pytest.mark.slow

ENGLISH = "Language: English"
ATTACK, SPYING = "Invasión (7) Aurora", "Espionaje Aurora"


def _at_war(club):
    """Turn 2. Lobos is rich, knows the way to Aurora, and last explored Solar and fortified."""
    club.write("Cuervos", "Doy a Lobos la localización de Aurora")
    club.write("master", "Suma 40$ y 20 Capítulos a Lobos")
    club.write("Lobos", f"{SOLAR}\n{DEFENCE}")
    club.pass_deadline()


def _crowns(club):
    club.write("master", "\n".join(f"Suma 340 Coronas a {seat}" for seat in PLAYERS))
    while club.look(lambda match: match.stage.step) != "crowns":
        club.pass_deadline()


def _late_story(club):
    for seat in PLAYERS[1:]:
        club.write(seat, STORY)
    run_until(club, "events", 2).write("Enanos", STORY)


@pytest.fixture
def war(played):
    return played(astartes_begun, _at_war)


@pytest.mark.parametrize(
    ("mails", "chapters"),
    [
        (["mete los 8 en el atake q mas da"], 8),
        (["q no es otra, cambia el 7 x un 8"], 8),
        (["invado aurora con 8"], 8),
        (["Reforzad el asalto a Aurora con un Capítulo más."], 8),
        (["dos capítulos menos en el ataque"], 5),
        (["al ataque van 9 al final", "sí"], 9),
        (["al ataque van 9 al final", "la invasión de ayer me costó 3"], 7),
        (["tengo 3 exámenes esta semana"], 7),
        (["Les propongo yo 1 capítulo por 4$", "sí"], 7),
        (["la 2 también", "sí"], 7),
        (["sube el ataque a 90"], 7),
        (["sube el ataque a 90", "pues con 9"], 9),
        (["sube el ataque a 9", "nooo, dejalo como estaba"], 7),
        ([ENGLISH, "two more chapters in the invasion"], 9),
        ([ENGLISH, "not 7, 12", "leave it as it was"], 7),
    ],
)
def test_an_amount_changes_in_its_place(war, mails, chapters):
    plan = plan_after(war, f"{ATTACK}\n{MONEY}", *mails)
    assert plan == [f"Invasión ({chapters}) Aurora", MONEY]


@pytest.mark.parametrize(
    ("first", "mails", "line"),
    [
        (SOLAR, ["si sale planeta nuevo llamalo Colmillo"], f"{SOLAR} como Colmillo"),
        (SOLAR, [ENGLISH, "if it finds one call it Fang"], f"{SOLAR} como Fang"),
        (SPYING, ["que la culpa recaiga sobre los Toros"], f"{SPYING} culpando a Toros"),
        (SPYING, ["aurora era bombardear no espiar"], "Bombardeo (1) Aurora"),
        (SPYING, ["el espionaje quítalo y en su lugar explora solar"], SOLAR),
        (SPYING, ["cambia el espionaje por una muralla en casa"], DEFENCE),
        (f"{ATTACK} con Toros", ["invado aurora con 6"], "Invasión (6) Aurora con Toros"),
    ],
)
def test_a_detail_or_a_verb_changes_in_its_place(war, first, mails, line):
    assert plan_after(war, f"{first}\n{MONEY}", *mails) == [line, MONEY]


def test_a_correction_of_its_own_mail_leaves_the_list_alone(war):
    text = "Guarnición de 7 en Fenrak y produzco dinero.\n\nPD: donde pone 7 pon 2, que conté mal."
    assert ATTACK in plan_after(war, ATTACK, text)


def test_a_proposal_is_amended_before_a_pending_order_with_that_amount(war):
    mails = "¿invado aurora con 3?\nbombardeo aurora con 3", "Con 3 no, con los 14."
    assert plan_after(war, *mails) == ["Invasión (14) Aurora", "Bombardeo (3) Aurora"]


@pytest.mark.parametrize(
    ("mails", "plan"),
    [
        (["espio aurora y lo de solar otra vez"], [SPYING, SOLAR]),
        (["Vuelve a intentar lo de Solar. Y de nuevo la defensa."], [SOLAR, DEFENCE]),
        ([ENGLISH, "try solar again"], [SOLAR]),
        (["otra vez me han fallado los dados en solar"], []),
        (["no vuelvas a explorar solar"], []),
    ],
)
def test_again_means_the_order_of_the_last_turn(war, mails, plan):
    assert plan_after(war, *mails) == plan


def test_a_replaced_list_that_leaves_no_room_can_be_had_back(astartes):
    astartes.write("Lobos", f"{SOLAR}\n{ULTIMA}")
    receipt = astartes.write("Lobos", f"{DEFENCE}\n{MONEY}")
    assert "déjalo como estaba" in receipt.text and "recuperar" not in receipt.text
    assert plan_after(astartes, "déjalo como estaba") == [SOLAR, ULTIMA]


def test_an_accepted_proposal_goes_where_he_wrote_it(astartes):
    assert plan_after(astartes, f"¿exploro solar?\n{DEFENCE}", "sí") == [SOLAR, DEFENCE]


@pytest.mark.parametrize("then", ["Listo", GARRISON, "¿fortifico fenrak?"])
def test_a_proposal_that_he_passes_over_is_mentioned(astartes, then):
    astartes.write("Lobos", "¿exploro solar?")
    assert SOLAR in astartes.write("Lobos", then).text.split("sigue sin hacer")[1]


def test_an_order_that_would_be_refused_is_not_asked_about(astartes):
    text = astartes.write("Lobos", "quizá mejor, si puedo, invado aurora con 2").text
    assert "¿Es esto lo que quieres?" not in text


def test_manners_are_not_turned_down_as_orders(astartes):
    text = "tomaaa\nexploro solar. Menudo desastre. Mil gracias, majete\nCorvan Shaar, el Negro"
    assert "No he tomado" not in astartes.write("Lobos", text).text


def test_another_amount_is_a_counter_offer(war):
    war.write("Cuervos", "Ofrezco a Lobos 1 Capítulo por 3$")
    plan = plan_after(war, "3 es mucho. Le doy 2 y va que chuta.", "sí")
    assert plan == ["Ofrezco a Cuervos 2$ por 1 Capítulo"]


def test_a_message_gets_several_readers(astartes):
    asked = astartes.write("Lobos", "Dile que no se meta en Pacificus.")
    mails = astartes.reply(asked, "A los Toros y a los Cuervos.")
    assert to(mails, "Toros") and to(mails, "Cuervos")


def test_a_bare_number_is_his_crowns(played):
    club = played(*NAMED_STAGES["events"], _crowns)
    assert plan_after(club, "las 340", seat="Enanos") == ["Coronas 340"]


def test_the_master_notes_an_order_for_a_player_who_is_stuck(played):
    club = played(*NAMED_STAGES["events"], _crowns)
    plan_after(club, "bla bla", "ble ble", seat="Enanos")
    club.write("master", "Lo que quiere Enanos es gastar las 340 coronas en tropas. Apúntaselo.")
    assert club.plan("Enanos") == ["Coronas 340"]


@pytest.mark.parametrize(
    ("text", "admitted"),
    [
        ("Venga, por esta vez se la acepto, que es el primer mes.", True),
        ("Deja jugar a Enanos, que la mandó a tiempo y no se la entendiste.", True),
        ("no se la acepto", False),
    ],
)
def test_the_master_admits_a_story_in_his_own_words(played, text, admitted):
    club = played(*NAMED_STAGES["conquest"], _late_story)
    assert ("Hecho" in club.write("master", text).text) == admitted


@pytest.mark.parametrize("first", ["Plazo el jueves a las 10:00", "Plazo hoy a las 9:00"])
def test_the_master_corrects_an_hour(astartes, first):
    astartes.write("master", first)
    astartes.write("master", "A las 23:00, quería decir.")
    assert astartes.look(lambda match: match.deadline.astimezone(match.zone).hour) == 23


@pytest.mark.parametrize(
    ("first", "answer", "agrees"),
    [
        ("Resultado: derrota marginal", "La reptil dice verdad. La victoria es mía.", True),
        ("Resultado: victoria por masacre", "¡Miente! Perdí, pero no hubo masacre.", False),
        ("Aplaza batalla", "Por mí no hay problema. Deséale buen viaje a Lagartos.", True),
        ("Aplaza batalla", "sin problema, pero que sea el 9", False),
    ],
)
def test_he_agrees_with_his_rival_in_his_own_words(at, first, answer, agrees):
    club = at("battles")
    club.write("Lagartos", first)
    assert ("Apuntado" in club.write("Enanos", answer).text) == agrees
