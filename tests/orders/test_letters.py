"""What only shows in a whole mail: prose, broken lines, headings, and what a question offers."""

from datetime import UTC, datetime, timedelta

import pytest

from pbem.games.astartes.orders import Explore, Invade
from pbem.games.contract import MASTER
from pbem.orders import problems
from pbem.orders.commands import Cancel, Message, Story
from pbem.orders.master import SetDeadline, SetRule
from pbem.orders.reading import Correction
from tests.orders.scoring import _read
from tests.orders.tables import lines_of, meaning, read, said, situation_in

PLAN = (Explore(segmentum="Solar"), Invade(planet="Aurora", chapters=4))


def prose_of(understood):
    return [line.text for line in understood.prose]


def suspects(understood):
    return [line.text for line in understood.prose if line.suspect]


def test_a_story_runs_to_its_end_and_orders_follow():
    reading = read("Historia: La caída\n\nLlovía.\n\n—No.\n\nFIN\nexploro solar")
    assert said(reading) == ["Historia: La caída", "Explorar Solar"]
    assert prose_of(reading.understood[0]) == ["Llovía.", "", "—No."]
    assert [line.row for line in reading.understood[0].prose] == [2, 3, 4]
    assert reading.chat == ()


@pytest.mark.parametrize("mark", ["PD:", "P.D.", "pd", "PS.", "Posdata:", "P. D.:"])
def test_a_postscript_ends_a_story_and_is_read_as_orders(mark):
    reading = read(f"Historia\nLlovía.\n{mark} exploro solar")
    assert said(reading) == ["Historia", "Explorar Solar"]
    assert prose_of(reading.understood[0]) == ["Llovía."]


def test_orders_inside_a_story_are_flagged_and_never_obeyed():
    lines = ["—Sí.", "Mapa", "Invasión (4) Aurora", "Invadían Aurora con 4 naves viejas.", "Listo"]
    reading = read("\n".join(["Historia", *lines]))
    assert said(reading) == ["Historia"]
    assert suspects(reading.understood[0]) == ["Invasión (4) Aurora", "Listo"]


@pytest.mark.parametrize(
    ("subject", "title"),
    [("Historia", ""), ("Historia: El asedio", "El asedio"), ("historia turno 2", "")],
)
def test_a_subject_makes_the_whole_body_a_story(subject, title):
    (story,) = read("Llovía.\nexploro solar", subject=subject).understood
    assert story.command == Story(title=title)
    assert prose_of(story) == ["Llovía.", "exploro solar"]


def test_a_story_may_have_no_body():
    assert meaning("", subject="Historia") == ["Historia"]


def test_a_story_marked_in_both_subject_and_body_is_one():
    assert meaning("Historia: Uno\nLlovía.", subject="Historia") == ["Historia: Uno"]


def test_a_long_text_after_the_colon_is_the_story_and_not_its_title():
    text = "Llovía sobre la colmena y nadie recordaba ya el color del cielo. " * 40
    (story,) = read(f"Historia: {text}").understood
    assert (story.command, prose_of(story)) == (Story(), [text.strip()])


@pytest.mark.parametrize("text", ["buena suerte", "👍", "anónimo", "y Toros", "que sí", "Listo"])
def test_all_that_follows_the_colon_is_the_message(text):
    (message,) = read(f"Mensaje a Cuervos: {text}").understood
    assert message.command == Message(to="Cuervos", text=text)


def test_a_message_ends_where_another_starts():
    reading = read("Mensaje a Cuervos: hola\nexploro solar\nMensaje a Toros:\nadiós\nFin\nlisto")
    assert said(reading) == [
        "Mensaje a Cuervos: hola\nexploro solar",
        "Mensaje a Toros: adiós",
        "Listo",
    ]
    assert suspects(reading.understood[0]) == ["exploro solar"]


@pytest.mark.parametrize("heading", ["Mensaje a Pepe: hola", "mensaje a cuervos en clave: hola"])
def test_the_text_under_an_odd_heading_of_a_message_is_not_obeyed(heading):
    reading = read(f"{heading}\ninvado aurora con 3")
    assert all(isinstance(each.command, Message) for each in reading.understood)
    assert lines_of(reading.unread[-1].proposed) == ["Invasión (3) Aurora"]


def test_a_battle_report_runs_to_the_next_order():
    fighting = situation_in("thule").view.model_copy(update={"phase": "battles"})
    text = "victoria marginal\nLos cañones no fallaron.\nreclamo d7"
    reading = read(text, "thule", view=fighting, phase="battles")
    result, claim = reading.understood
    assert result.command.told
    assert prose_of(result) == ["Los cañones no fallaron."]
    assert lines_of([claim.command], "thule") == ["Reclamar D7"]


def test_a_signature_is_no_battle_report():
    (result,) = read("victoria marginal\n\nUn saludo,\nPedro", "thule").understood
    assert (result.command.told, result.prose) == (False, ())


@pytest.mark.parametrize("end", ["", "\\"])
@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [
        ("Invasión (4) Nueva", "Cádiz", "Invasión (4) Nueva Cádiz"),
        ("Bombardeo (3) Aurora", "y destruir", "Bombardeo (3) Aurora y destruir"),
        ("invado aurora con", "4", "Invasión (4) Aurora"),
        ("colonizo cadia", "4", "Colonización Cadia 4"),
        ("doy a toros 2$", "por 1 capítulo", "Ofrezco a Toros 2$ por 1 Capítulo"),
    ],
)
def test_a_broken_order_is_joined(first, second, whole, end):
    reading = read(f"{first}{end}\n{second}")
    assert (said(reading), reading.unread) == ([whole], ())


@pytest.mark.parametrize("end", ["", "\\"])
@pytest.mark.parametrize(
    "rest", ["si los toros no vienen", "pero solo si llueve", "con los 3 de reserva", "es broma"]
)
def test_a_complete_first_half_is_not_obeyed_without_the_second(rest, end):
    reading = read(f"invado aurora con 4{end}\n{rest}")
    assert (reading.understood, len(reading.unread)) == ((), 1)


def test_a_signature_does_not_continue_a_name():
    assert meaning("Legión: Lobos Grises\nPedro") == ["Legión: Lobos Grises"]


def test_a_heading_governs_its_block_only():
    reading = read("Si me atacan:\n- invado aurora con 4\n\nexploro solar")
    assert said(reading) == ["Explorar Solar"]
    assert reading.unread[0].problem == problems.Conditional()


def test_a_plain_heading_governs_nothing():
    assert meaning("Lo que hago este turno:\nexploro solar") == ["Explorar Solar"]


@pytest.mark.parametrize(
    "text",
    ["no ataco aurora", "al final no invado", "la 2 no", "aurora no"],
)
def test_denying_a_pending_order_offers_to_cancel_it(text):
    reading = read(text, plan=PLAN)
    assert (reading.understood, reading.unread[0].proposed) == ((), (Cancel(number=2),))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("cancela el ataque a aurora", ["Anula 2"]),
        ("mejor que sean 5", ["Anula 2", "Añade Invasión (5) Aurora"]),
        ("perdón, quería decir pacificus", ["Anula 1", "Añade Explorar Pacificus"]),
        ("mejor invado aurora con 2", ["Anula 2", "Añade Invasión (2) Aurora"]),
        ("perdón por el retraso. produzco dinero", ["Producción Dinero"]),
    ],
)
def test_a_later_mail_amends_one_pending_order_and_keeps_the_rest(text, lines):
    assert meaning(text, plan=PLAN) == lines


def test_denying_an_order_that_is_not_pending_is_chat():
    assert read("no ataco planeta x", plan=PLAN).chat == ("no ataco planeta x",)


def test_an_order_quoted_beside_its_cancellation_is_not_given_again():
    assert meaning("Anula la 2: Invasión (4) Aurora", plan=PLAN) == ["Anula 2"]


def test_a_bare_number_is_an_event_only_while_events_are_picked():
    picking = situation_in("thule").view.model_copy(update={"phase": "events"})
    assert meaning("el 5", "thule", view=picking, phase="events") == ["Evento: Exploradores"]
    assert read("el 5", "thule").chat == ("el 5",)


def test_a_yes_never_picks_an_amount():
    (unread,) = read("invado aurora").unread
    assert (unread.problem, unread.proposed) == (problems.MissingAmount(), ())
    assert lines_of([unread.form]) == ["Invasión (…) Aurora"]


def test_a_typo_in_a_hostile_target_is_offered_back():
    (unread,) = read("invado auroa con 3").unread
    assert unread.problem == problems.UnsureTarget(typed="auroa", meant="Aurora")
    assert lines_of(unread.proposed) == ["Invasión (3) Aurora"]


def test_other_typos_are_corrected_and_reported():
    (understood,) = read("colonisar remaso").understood
    assert understood.corrections == (
        Correction("colonisar", "colonizar"),
        Correction("remaso", "Remanso"),
    )


def test_an_unknown_name_gets_the_nearest_ones():
    (unread,) = read("colonizo remolino").unread
    assert (unread.problem.typed, unread.problem.nearest[0]) == ("remolino", "Remanso")


def test_a_part_of_two_names_offers_both():
    (unread,) = read("regalo 2$ a los de acero").unread
    assert sorted(lines_of(unread.choices)) == ["Doy a Halcones 2$", "Doy a Toros 2$"]


def test_greetings_are_not_listed_as_chat():
    assert read("Hola a todos\n\nqué frío hace\nexploro solar\nGracias,\nLobos").chat == (
        "qué frío hace",
    )


def test_the_masters_reason_is_kept_as_typed():
    (pause,) = read("Pausa porque Ana está de viaje y no llega.", writer=MASTER).understood
    assert pause.reason == "Ana está de viaje y no llega"


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("sí", True),
        ("no", False),
        ("8", 8),
        ("36 horas", timedelta(hours=36)),
        ("2027-03", "2027-03"),
    ],
)
def test_a_rule_takes_the_type_of_its_value(typed, value):
    (rule,) = read(f"Regla last_turn: {typed} porque toca", writer=MASTER).understood
    assert (rule.command, rule.reason) == (SetRule(name="last_turn", value=value), "toca")
    assert type(rule.command.value) is type(value)


def test_a_weekday_whose_hour_has_passed_is_next_weeks():
    (deadline,) = read("plazo el miércoles a las 10", writer=MASTER).understood
    assert deadline.command == SetDeadline(when=datetime(2027, 1, 13, 9, tzinfo=UTC))


def test_a_mail_past_the_limit_says_nothing_else():
    reading = read("exploro solar\n" * 501)
    assert reading.understood == ()
    assert [each.problem for each in reading.unread] == [problems.TooLong(limit=500)]
    assert len(read("exploro solar\n" * 500).understood) == 500


def test_prose_does_not_count_towards_the_limit():
    (story,) = read("Historia\n" + "El viento barría la llanura helada.\n" * 2000).understood
    assert len(story.prose) == 2000


@pytest.mark.parametrize("closing", ["¡FIN!", "  Fin del relato.", "P.D.:"])
def test_the_end_of_a_very_long_story_is_read_like_that_of_a_short_one(closing):
    tail = ["Invasión (4) Aurora", "", "", "", "", "Mensaje a Cuervos: hola", "El fin justifica"]
    filler = "El viento barría la llanura helada.\n" * 13_000
    reading = read("Historia\n" + filler + "\n".join([*tail, "", closing, "exploro solar"]))
    story = reading.understood[0]
    assert [line.text for line in story.prose][13_000:] == [tail[0], *tail[2:]]
    assert suspects(story) == [tail[0], *tail[-2:]]
    assert said(reading)[1:] == ["Explorar Solar"]


def test_the_limit_holds_as_many_different_orders():
    orders = [f"Invasión ({number}) Aurora" for number in range(1, 501)]
    assert said(read("\n".join(orders))) == orders


@pytest.mark.parametrize(
    "tail",
    ["y luego para mi turno de verdad exploro solar", "si quieren y además quiero explorar solar"],
)
def test_an_order_dictated_after_a_message_does_not_go_out_with_it(tail):
    reading = read(f"dile a los cuervos que les propongo una tregua larga {tail}")
    assert any("solar" in each for each in suspects(reading.understood[0]))
    assert lines_of(reading.unread[0].proposed) == ["Explorar Solar"]


@pytest.mark.parametrize("heading", ["La historia de este mes:", "Mi historia es que"])
def test_a_story_may_be_headed_in_plain_words(heading):
    text = "los elfos celebran la victoria con una fiesta de tres días"
    (story,) = read(f"{heading} {text}", "thule").understood
    assert prose_of(story) == [text]


def test_a_yes_that_only_grants_a_point_accepts_nothing():
    text = "Fui vencido, sí, pero no hubo masacre"
    assert "Sí" not in meaning(text, "thule", asked=True)
    assert meaning("hola, sí, pero menos la 2", "thule", asked=True) != []


def test_a_legions_name_may_start_with_its_players():
    reading = read("legion Lobos de Fenris", phase="setup", view=in_setup())
    assert said(reading) == ["Legión: Lobos de Fenris"]


def in_setup():
    return situation_in("astartes").view.model_copy(update={"phase": "setup"})


def test_one_by_one_is_no_score_of_a_victory():
    reading = read("victoria decisiva, cayeron uno a uno", "thule")
    read_as = [each.command for each in reading.understood]
    read_as += [command for each in reading.unread for command in each.readings]
    assert [each.score for each in read_as] == [None]


def test_a_message_waits_if_a_later_line_corrects_its_reader():
    reading = read("Mensaje a Víboras: ¿nos repartimos Solar?\n\nUy, era para los Cuervos.")
    assert reading.understood == ()
    assert [each.problem for each in reading.unread] == [problems.UnsureCorrection()]


def test_a_sentence_of_a_report_is_not_lost_for_looking_like_a_score():
    tale = "Vorgath derribó la puerta del molino y arrancó de allí a los artilleros uno a uno."
    reading = _read(f"Resultado: victoria por masacre\n{tale} Nadie huyó.", "thule-battles")
    assert prose_of(reading.understood[0]) == [f"{tale} Nadie huyó."]


@pytest.mark.parametrize(
    "remark",
    [
        "Muchas gracias por organizarlo, qué partida más bonita.\nMarta",
        "El mes que viene pienso ir a por el Caos con todo el oro.",
    ],
)
def test_a_compliment_or_a_plan_under_a_result_is_no_report(remark):
    reading = _read(f"Resultado: victoria marginal\n{remark}", "thule-battles")
    assert not any(each.prose for each in (*reading.understood, *reading.unread))
