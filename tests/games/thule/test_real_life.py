"""Illness, a result for the wrong battle and an organiser with a phone, all by mail."""

import pytest

from tests.games.thule.campaign import madrid
from tests.support.files import ods, xlsx
from tests.support.table import Club, only, to

pytestmark = pytest.mark.slow

STORY = "Historia\nLos exploradores volvieron al alba."
PLAYERS = ("Enanos", "Caos", "Silvanos", "Lagartos")
GRID = """\
~ L C B ~
D B M C D
L C R P L
L L B M L
D L L L D"""
CELLS = [line.replace("~", "").split(" ") for line in GRID.splitlines()]
RULED_CELLS = [["", *"ABCDE"], *([number, *row] for number, row in enumerate(CELLS, 1))]
PLACE = ["B2 se llama Bosque Viejo"]
BINARY = "application/octet-stream"


def run_until(club, step, turn):
    while club.look(lambda match: (match.stage.step, match.stage.turn)) != (step, turn):
        club.pass_deadline()


def points(club, seat):
    return club.status()["players"][seat]["empire_points"]


def opened(folder):
    club = Club(folder, now=madrid("2026-12-01 10:00"))
    club.open("thule", PLAYERS)
    return club


def january(club):
    """Enanos is to play Caos, and everybody has told February's story."""
    for seat in (*PLAYERS, *PLAYERS):
        club.write(seat, STORY)
    run_until(club, "month", 0)
    pair_enanos(club, "Caos", "Silvanos", "Lagartos", turn=1)
    for seat in PLAYERS:
        club.write(seat, STORY)


def pair_enanos(club, rival, third, fourth, *, turn):
    for one, other in (("Enanos", rival), (rival, "Enanos"), (third, fourth), (fourth, third)):
        club.write(one, f"Evento: ninguno\nDesafío a {other}\n")
    while club.status()["turn"] < turn or club.status()["phase"] != "battles":
        club.pass_deadline()
    run_until(club, "results", turn)


def february(club):
    run_until(club, "month", 1)
    pair_enanos(club, "Silvanos", "Caos", "Lagartos", turn=2)


def test_a_campaign_survives_an_absence_a_postponement_and_a_wrong_report(played):
    club = played(opened, january)
    mails = club.reply(
        club.last("Caos"),
        "Estoy con gripe. Aplazo la batalla hasta el 13 de febrero.\nAusente hasta el 5 de febrero",
    )
    asked = only(mails, "Enanos")
    assert "Caos pide aplazar su batalla" in asked.subject
    assert not to(mails, "Silvanos")
    agreed = only(club.reply(asked, "vale"), "Enanos")
    assert "se aplaza, de común acuerdo, hasta el sábado 13 de febrero" in agreed.text

    club.write("Silvanos", "Resultado: empate")
    club.write("Lagartos", "Confirmo")
    assert club.deadline == madrid("2027-01-31 12:00")
    assert "tu batalla sigue pendiente" in club.last("Enanos").subject
    february(club)

    unclear = club.write("Enanos", "Resultado: victoria decisiva")
    assert "Resultado contra Caos: victoria decisiva" in unclear.text
    wrong = club.write("Enanos", "Resultado contra Silvanos: victoria decisiva")
    assert "Retira resultado contra Silvanos" in wrong.text
    club.write("Silvanos", "No estoy de acuerdo con el resultado, aún no hemos jugado")
    club.tick(days=3)
    assert points(club, "Enanos") == 0
    club.write("Enanos", "perdón, retiro el resultado")

    # January's mail is the one that he finds.
    mails = club.reply(agreed, "por fin jugamos la de enero, gané yo, decisiva")
    club.reply(only(mails, "Caos"), "Confirmo")
    assert (points(club, "Enanos"), points(club, "Caos")) == (8, 2)
    run_until(club, "purchases", 2)
    assert points(club, "Enanos") == 10
    prize = club.look(lambda match: match.view("Caos").own.exposed[0])
    club.write("Enanos", f"Conquistar {prize}")
    run_until(club, "month", 2)
    assert club.status()["map"][prize]["owner"] == "Enanos"
    assert not any(row.sender == "master@example.org" for row in club.inbox())


@pytest.mark.parametrize(
    "report",
    [
        "Al fin jugué contra Caos.\nResultado: victoria marginal",
        "Resultado: victoria marginal\nCayeron al atardecer, en la batalla atrasada.",
        "Por fin jugamos la batalla de enero. Resultado: victoria marginal",
    ],
)
def test_an_unplayed_battles_result_is_not_taken_for_the_next_rivals(played, report):
    club = played(opened, january, february)
    receipt = club.write("Enanos", report)
    assert "se cerró como no jugada" in receipt.text
    assert "Resultado del turno 2" not in receipt.text
    assert "Enanos" in club.status()["waiting_on"]


def test_a_late_result_is_refused_in_so_many_words_beside_another_order(played):
    club = played(opened, january, purchases)
    receipt = club.write("Enanos", "Resultado: victoria marginal\nIncursión")
    assert "se cerró como no jugada" in receipt.text


def test_a_postponed_battle_closes_by_itself_without_closing_the_purchases(played):
    club = played(opened, january)
    club.write("master", "Aplaza batalla de Caos hasta el 28 de enero")
    run_until(club, "purchases", 1)
    club.write("Silvanos", "Listo")
    reminder = only(club.tick(madrid("2027-01-28 00:01")), "Caos")
    assert "Falta el resultado de tu batalla contra Enanos" in reminder.subject
    club.tick(madrid("2027-01-29 00:01"))
    assert (points(club, "Caos"), club.deadline) == (2, madrid("2027-01-31 12:00"))


def test_a_pause_gives_a_postponed_battle_its_days_back(played):
    club = played(opened, january)
    club.write("master", "Aplaza batalla de Caos hasta el 28 de enero")
    club.write("master", "Pausa")
    club.tick(days=2, hours=12)
    club.write("master", "Reanuda")
    assert "antes del domingo 31 de enero" in club.write("Caos", "Estado").text


def test_nobody_but_its_two_players_hears_of_a_request_or_a_withdrawn_report(played):
    club = played(opened, january)
    club.write("Silvanos", "Correo: todo")
    seen = len(club.mails)
    for text in ("Aplaza batalla", "Resultado: victoria por masacre", "Retira resultado"):
        club.write("Enanos", text)
    assert not to(club.mails[seen:], "Silvanos")
    assert "aplaz" not in club.write("Silvanos", "Órdenes").text.lower()


@pytest.mark.parametrize(
    "report",
    [
        "Resultado: derrota decisiva\nNos barrieron del vado en dos turnos.\n{}",
        "{}\nResultado: derrota decisiva\nNos barrieron del vado en dos turnos.",
    ],
)
def test_an_epithet_counts_wherever_it_stands_in_a_battle_report(played, report):
    club = played(opened, january)
    receipt = club.write("Enanos", report.format("Sobrenombre: Brokk, el Matador"))
    assert "Equipo de Brokk: martillo y escudo" in receipt.text
    club.write("Enanos", "Equipo de Brokk: dos hachas")
    (honour,) = club.look(lambda match: match.view(None).players["Enanos"].honours)
    assert (honour.character, honour.equipment) == ("Brokk", "dos hachas")


@pytest.mark.parametrize(
    "mail",
    [
        {"text": f"Hola, esta es la isla:\n\n{GRID}\n\nB2 se llama Bosque Viejo\n\nUn saludo"},
        {
            "text": "Te adjunto la isla.\nB2 se llama Bosque Viejo",
            "files": [("isla.csv", "text/csv", GRID.replace(" ", ";").replace("~", "").encode())],
        },
        {"text": "Ahí va.", "files": [("Isla.XLSX", BINARY, xlsx([*RULED_CELLS, PLACE]))]},
        {"text": "", "files": [("isla.ods", BINARY, ods([*CELLS, [], PLACE]))]},
    ],
    ids=["typed", "csv", "xlsx", "ods"],
)
def test_the_masters_island_is_answered_with_its_map_and_can_be_undone(played, mail):
    club = played(opened)
    before = club.status()["map"]
    receipt = club.write("master", **mail)
    assert "23 casillas, con la ciudad en ruinas en C3" in receipt.text
    assert "mapa.png" in receipt.files and "no es de nadie" not in receipt.text
    assert club.status()["map"]["C2"]["terrain"] == "mountain"
    assert "Bosque Viejo (B2)" in club.write("Caos", "Mapa").text
    club.write("master", "Deshaz")
    assert club.status()["map"] == before


def test_a_spreadsheet_that_cannot_be_opened_is_named(played):
    receipt = played(opened).write("master", "", files=[("isla.xlsx", BINARY, b"PK")])
    assert "No he hecho nada con el adjunto isla.xlsx" in receipt.text


def test_a_master_who_plays_can_send_an_island_and_his_army_list_is_no_order(played):
    club = played(opened_by_enanos)
    army = [("lista.xlsx", BINARY, xlsx([["Ejército: Orcos"], ["Guerreros", 20]]))]
    assert "Ejército: Orcos" not in club.write("Enanos", "", files=army).text
    island = [("isla.xlsx", BINARY, xlsx(CELLS))]
    assert "23 casillas" in club.write("Enanos", "", files=island).text


def test_a_hex_that_becomes_sea_leaves_the_map_until_that_is_undone(played):
    club = played(opened)
    before = club.status()["map"]
    assert "mapa.png" in club.write("master", "C3 es mar").files
    assert before.keys() - club.status()["map"].keys() == {"C3"}
    club.write("master", "Deshaz")
    assert club.status()["map"] == before


def test_one_mail_sets_up_the_island_the_scenarios_and_an_armys_epithets(played):
    club = played(opened)
    club.write("Caos", "Ejército: Orcos")
    lists = "Escenarios:\n- El puente\n\nSobrenombres de Orcos:\nel Grande\nel Listo\nel Verde"
    assert "el Listo" in club.write("master", f"{GRID}\n\n{lists}\n\nGracias").text
    assert "1. El puente" in club.write("Enanos", "Escenarios").text
    for seat in PLAYERS:
        club.write(seat, STORY)
    capitals = {player["capital"] for player in club.status()["players"].values()}
    assert capitals == {"A2", "E2", "A5", "E5"}
    assert "Escenario. El puente" in club.last("Enanos").text


def test_a_scenario_that_asks_something_is_no_question_to_the_referee(played):
    receipt = played(opened).write("master", "Escenarios:\n- El puente: ¿quién cruza primero?")
    assert "1. El puente: ¿quién cruza primero?" in receipt.text
    assert "El reglamento dice" not in receipt.text


THREE = "el Machacacráneos (+1 F), el Duro de Pelar (+1 R) y el Gritón (causa miedo, o terror)."


@pytest.mark.parametrize(
    ("text", "given"),
    [
        (f"Para los orcos de Caos pon estos: {THREE}", True),
        (f"los de Caos: {THREE}", True),
        (f"los de Enanos: {THREE}", False),
        (f"no me gustan para Caos: {THREE}", False),
        (f"Mensaje a Caos: {THREE}", False),
        ("Caos: pinta (ya), trae dados (muchos)", False),
    ],
)
def test_three_names_with_effects_are_the_epithets_of_an_army_that_lacks_them(played, text, given):
    club = played(opened)
    club.write("Caos", "Ejército: Orcos")
    club.write("master", text)
    players = club.look(lambda match: match.view(None).players)
    found = [(e.name, e.effect) for seat in ("Caos", "Enanos") for e in players[seat].epithets]
    assert (("el Duro de Pelar", "+1 R") in found) == given
    assert (("el Gritón", "causa miedo, o terror") in found) == given


def test_a_short_list_of_starting_hexes_is_warned_of(played):
    club = played(opened)
    for seat in PLAYERS:
        club.write(seat, STORY)
    run_until(club, "territory", 0)
    hexes = club.look(lambda match: match.view("Caos").own.territory.hexes)
    short = club.write("Caos", f"Territorio {hexes[0]}").text
    assert "Te tocan 3 casillas, y a tu lista le faltan 2" in short
    assert "a tu lista le" not in club.write("Caos", f"Territorio {', '.join(hexes[:3])}").text


def test_a_players_grid_or_list_changes_nothing(played):
    club = played(opened)
    before = club.look(lambda match: match.state)
    club.reply(club.last("Caos"), f"Isla:\n{GRID}\n\nEscenarios:\n- El puente")
    assert club.look(lambda match: match.state) == before


@pytest.mark.parametrize(
    ("text", "answer", "paid"),
    [
        ("Resultado contra Caos: victoria decisiva", "sí", (8, 2)),
        ("Resultado contra Caos: derrota marginal", "sí", (2, 6)),
        ("Resultado contra Caos: empate", "sí", (4, 4)),
        ("Resultado Enanos contra Caos: masacre", "la segunda", (2, 10)),
    ],
)
def test_the_masters_result_that_names_no_winner_is_shown_with_one(played, text, answer, paid):
    club = played(opened, january)
    club.write("master", text)
    assert points(club, "Enanos") == 0
    club.write("master", answer)
    assert (points(club, "Enanos"), points(club, "Caos")) == paid


def opened_by_enanos(folder):
    club = Club(folder, now=madrid("2026-12-01 10:00"))
    club.open("thule", PLAYERS, master="enanos@example.org")
    return club


@pytest.mark.parametrize("result", ["victoria decisiva", "empate"])
def test_a_master_who_plays_reports_his_own_battle_as_a_player(played, result):
    club = played(opened_by_enanos, january)
    mails = club.say("master", f"Resultado contra Caos: {result}")
    assert "Confirma el resultado" in only(mails, "Caos").subject


def test_the_master_settles_a_dispute_with_a_word(played):
    club = played(opened, january)
    club.write("Enanos", "Resultado: victoria por masacre")
    club.write("Caos", "Resultado: derrota marginal")
    club.write("master", "lo dejamos en decisiva")
    assert points(club, "Enanos") == 8


def test_a_dispute_that_the_turn_left_behind_is_ended_by_a_withdrawal_and_a_new_result(played):
    club = played(opened, january)
    club.write("Enanos", "Resultado: victoria marginal")
    club.write("Caos", "Resultado: victoria decisiva")
    run_until(club, "purchases", 1)
    club.write("Enanos", "retiro el resultado\nResultado: derrota decisiva")
    assert (points(club, "Enanos"), points(club, "Caos")) == (2, 8)


def purchases(club):
    run_until(club, "purchases", 1)
    club.tick(madrid("2027-01-28 02:00"))


def test_an_early_close_waits_for_the_morning(played):
    club = played(opened, january, purchases)
    for seat in PLAYERS:
        receipt = club.write(seat, "Listo")
    assert club.deadline == madrid("2027-01-28 10:00")
    assert "adelanto el cierre al jueves 28 de enero de 2027 a las 10:00" in receipt.text


def test_a_review_waits_for_the_morning_even_if_the_master_moves_it(played):
    club = played(opened, january, purchases)
    club.write("master", "Resuelve")
    club.write("master", "Deshaz turno")
    club.write("master", "Confirmo")
    assert club.deadline == madrid("2027-01-29 10:00")
    club.write("master", "Prórroga 18 horas")
    assert club.deadline == madrid("2027-01-30 10:00")


@pytest.mark.parametrize(
    "told",
    [
        "Brokk aguantó solo en el puente, y desde hoy le llaman el Matador.",
        "Brokk se gana el sobrenombre de el Matador, con dos hachas.",
    ],
)
def test_a_report_keeps_the_sentence_that_tells_of_an_epithet_and_no_other_order(played, told):
    club = played(opened, january)
    report = f"Nos barrieron del vado en dos turnos. {told}\nVolveremos.\nReclamo E4."
    mails = club.reply(club.last("Enanos"), f"Resultado: derrota decisiva\n{report}")
    assert "Sobrenombre: Brokk, el Matador" in only(mails, "Enanos").text
    relayed = only(mails, "Silvanos").text
    assert f"en dos turnos. {told} Volveremos." in relayed and "E4" not in relayed


@pytest.mark.parametrize(
    "denial", ["eso no es así, no hemos jugado", "disputo", "No estoy de acuerdo", "no es verdad"]
)
def test_a_bare_denial_is_offered_as_a_dispute_only_while_a_result_waits(played, denial):
    club = played(opened, january)
    assert "Disputo" not in club.write("Caos", denial).text
    club.write("Enanos", "Resultado: victoria decisiva")
    assert "1. «Disputo resultado»" in club.write("Caos", denial).text
    club.write("Caos", "sí")
    club.tick(days=3)
    assert points(club, "Enanos") == 0


@pytest.mark.parametrize("answer", ["no", "No, aún no hemos jugado"])
def test_a_no_to_a_rivals_result_keeps_it_from_standing(played, answer):
    club = played(opened, january)
    club.write("Enanos", "Resultado: victoria decisiva")
    receipt = club.write("Caos", answer)
    assert "Disputo resultado" in receipt.text and "Atención" not in receipt.subject
    club.tick(days=3)
    assert points(club, "Enanos") == 0


@pytest.mark.parametrize("denial", ["No", "no es así"])
def test_a_denial_with_a_result_of_his_own_asks_nothing_more(played, denial):
    club = played(opened, january)
    club.write("Enanos", "Resultado: victoria decisiva")
    receipt = club.write("Caos", f"{denial}, gané yo, marginal")
    assert "Según Caos: victoria marginal de Caos" in receipt.text
    assert "Atención" not in receipt.subject
