"""The master's commands: their effect, their refusals, and who is told."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.stages import astartes_begun_with_a_master_who_plays
from tests.support.table import LEGIONS, crusade, legion, letter, only, to

SUNDAY = datetime(2027, 1, 10, 21, tzinfo=UTC)
SOLAR, MONEY = "Explorar Solar", "Producción Dinero"
EVERYBODY = {"master", *LEGIONS}


def rule(club, text):
    return club.reply(club.last("master"), text)


def money(club, seat="Lobos"):
    return club.status(seat)["players"][seat]["money"]


def told(mails):
    return {mail.seat for mail in mails}


@pytest.fixture
def playing(played):
    """The master also plays, as Toros."""
    return played(astartes_begun_with_a_master_who_plays)


def test_the_master_can_start_without_everybody_and_only_once(club):
    club.open("astartes", LEGIONS)
    club.write("Lobos", legion("Lobos"))
    assert told(rule(club, "Empieza")) == EVERYBODY
    assert "ya ha empezado" in club.write("master", "Empieza").text
    assert club.status()["turn"] == 1


def test_a_repeated_resolve_never_runs_the_next_turn(astartes):
    opening = astartes.last("master")
    astartes.reply(opening, "Resuelve")
    assert told(astartes.reply(opening, "Resuelve")) == {"master"}
    rule(astartes, "Resuelve\nResuelve")
    assert astartes.status()["turn"] == 2


@pytest.mark.parametrize("line", ["Suma 2$ a Lobos", "Prórroga 1 día", f"Por Lobos: {SOLAR}"])
def test_a_late_command_never_acts_on_the_following_turn(astartes, line):
    opening = astartes.last("master")
    rule(astartes, "Resuelve")
    before = astartes.status("master")
    assert told(astartes.reply(opening, line)) == {"master"}
    assert astartes.status("master") == before


@pytest.mark.parametrize(
    ("line", "deadline", "echo"),
    [
        (
            "Prórroga 3 días",
            SUNDAY + timedelta(days=3),
            "miércoles 13 de enero de 2027 a las 22:00",
        ),
        ("Plazo 5/3", datetime(2027, 3, 5, 21, tzinfo=UTC), "viernes 5 de marzo de 2027"),
        ("Plazo el martes a las 10", datetime(2027, 1, 5, 9, tzinfo=UTC), "martes 5 de enero"),
        ("Prórroga 80 días", datetime(2027, 3, 31, 20, tzinfo=UTC), "31 de marzo de 2027 a las 22"),
    ],
)
def test_a_new_deadline_is_echoed_in_full_to_everybody(astartes, line, deadline, echo):
    mails = rule(astartes, f"{line} porque hay exámenes")
    assert astartes.deadline == deadline
    for seat in EVERYBODY:
        assert echo in only(mails, seat).text
        assert "domingo 10 de enero" in only(mails, seat).text
        assert "hay exámenes" in only(mails, seat).text


def test_an_extension_outlasts_players_who_were_all_ready(astartes):
    for seat in LEGIONS:
        astartes.write(seat, "Listo")
    rule(astartes, "Prórroga 1 día")
    assert astartes.deadline == SUNDAY + timedelta(days=1)


def test_a_pause_stops_the_clock_and_gives_its_time_back(astartes):
    assert told(rule(astartes, "Pausa")) == EVERYBODY
    assert told(astartes.tick(days=9, hours=23)) == {"master"}
    astartes.write("Lobos", SOLAR)
    assert astartes.plan("Lobos") == [SOLAR]
    assert told(rule(astartes, "Reanuda")) == EVERYBODY
    assert astartes.deadline == SUNDAY + timedelta(days=10)


def test_holidays_end_by_themselves(astartes):
    rule(astartes, "Pausa hasta el 20 de enero")
    astartes.tick(datetime(2027, 1, 19, 22, tzinfo=UTC))
    assert astartes.status()["paused"]
    assert told(astartes.tick(hours=1)) == EVERYBODY
    assert astartes.deadline == SUNDAY + timedelta(days=17)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("Plazo 1 de enero de 2027", "ya ha pasado"),
        ("Reanuda", "no está en pausa"),
        ("Pausa\nPrórroga 1 día", "Reanúdala"),
        ("Publica", "ningún turno en revisión"),
        ("Dado 1 = 5", "ningún turno en revisión"),
        ("Deshaz", "ningún cambio tuyo"),
        ("Regla color: 3", "No conozco ese ajuste"),
        ("Regla last_turn: sí", "no sirve"),
        ("Admite órdenes de Lobos", "No tengo órdenes de Lobos"),
        ("Anula orden 2 de Lobos", "número 2"),
        ("Por Lobos: Invasión (2) Aurora", "A Lobos le diría"),
        ("Por Lobos: Me retiro", "En nombre de otro"),
        ("Invita a Osos", "necesito su dirección"),
        ("Invita a Osos lobos@example.org", "otra persona"),
        ("Invita a Lobos otro@example.org", "ya está cogido"),
        ("Sustituye a Toros por lobos@example.org", "otra persona"),
        ("Resta 9$ a Lobos", "No vale"),
        (SOLAR, "cosa de un jugador"),
    ],
)
def test_a_refused_command_says_why_and_tells_nobody_else(astartes, line, why):
    before = astartes.status("master")
    (answer,) = rule(astartes, line)
    assert why in answer.text
    assert astartes.status("master") == before


@pytest.mark.parametrize("bad", ["Resta 99$ a Toros", "Suma 2$ a Osos", "Prórroga"])
def test_one_bad_command_stops_the_whole_mail(astartes, bad):
    (answer,) = rule(astartes, f"Suma 2$ a Lobos\nPrórroga 1 día\n{bad}\nAnuncia: hola")
    assert "no he aplicado nada" in answer.subject
    assert (money(astartes), astartes.deadline) == (5, SUNDAY)


def test_an_override_is_told_in_full_to_the_affected_and_without_secrets_to_the_rest(astartes):
    mails = rule(astartes, "Suma 32$ a Lobos porque me equivoqué")
    assert money(astartes) == 37
    assert "37" in only(mails, "Lobos").text
    assert "37" in only(mails, "master").text
    later = astartes.next_mail("Toros").text
    assert "me equivoqué" in later
    assert "37" not in later


def test_undo_takes_back_the_last_override_and_keeps_orders_given_since(astartes):
    rule(astartes, "Suma 2$ a Lobos\nSuma 32$ a Lobos")
    astartes.write("Lobos", SOLAR)
    astartes.next_mail("Toros")
    mails = rule(astartes, "Deshaz")
    assert (money(astartes), astartes.plan("Lobos")) == (7, [SOLAR])
    assert "Suma 32$" in only(mails, "Lobos").text
    assert "32$" not in only(mails, "Toros").text
    rule(astartes, "Deshaz")
    assert money(astartes) == 5


@pytest.mark.parametrize(
    "line",
    [
        "Prórroga 2 días",
        "Pausa",
        "Expulsa a Toros",
        "Invita a Osos osos@example.org",
        "Sustituye a Toros por otro@example.org",
        "Suplente Toros",
        "Regla last_turn: 20",
        "Revisión: sí",
        "Aurora es de Lobos",
        f"Por Lobos: {SOLAR}",
    ],
)
def test_every_kind_of_override_can_be_undone(astartes, line):
    before = astartes.write("master", "Estado\nÓrdenes").text
    assert "Atención" not in astartes.write("master", line).subject
    for seat in astartes.look(lambda match: match.referee.players):
        astartes.say(seat, "Órdenes")
    assert told(rule(astartes, "Deshaz")) >= EVERYBODY
    assert astartes.write("master", "Estado\nÓrdenes").text == before


@pytest.mark.parametrize("line", ["Plazo 5/3", "Pausa", "Aurora es de Lobos"])
def test_undo_takes_back_an_override_that_arrived_twice(astartes, line):
    before = astartes.status()
    for text in (line, line, "Deshaz"):
        rule(astartes, text)
    assert astartes.status() == before


def test_undo_brings_back_a_deal_that_the_override_had_voided(astartes):
    astartes.write("Lobos", "Ofrezco a Cuervos 4$ por 1 Capítulo")
    astartes.write("Cuervos", "Acepto oferta")
    deals = astartes.look(lambda match: match.state.deals)
    rule(astartes, "Resta 5$ a Lobos")
    assert astartes.look(lambda match: match.state.deals) != deals
    rule(astartes, "Deshaz")
    assert astartes.look(lambda match: match.state.deals) == deals


@pytest.mark.parametrize(
    ("line", "seat", "since"),
    [
        ("Suplente Lobos", "Toros", ["Me retiro", "Confirmo"]),
        ("Expulsa a Toros", "Lobos", ["Nueva dirección toros@example.org"]),
    ],
)
def test_undo_gives_no_powers_or_address_back_to_one_who_cannot_have_them(
    astartes, line, seat, since
):
    rule(astartes, f"Suplente Toros\n{line}")
    for text in since:
        astartes.say(seat, text)
    assert "ya no puedo retirarlo" in astartes.write("master", "Deshaz").text


def test_a_change_of_seats_that_the_same_mail_undoes_is_not_mailed(astartes):
    mails = rule(astartes, "Invita a Osos osos@example.org\nDeshaz\nExpulsa a Toros\nDeshaz")
    assert not [mail for mail in mails if "Te invitan" in mail.subject]
    assert "deshecho" in only(mails, "Toros").text


def test_a_match_that_ends_during_a_pause_is_not_called_paused(astartes):
    rule(astartes, "Regla último turno: 1\nRevisión: sí\nResuelve")
    rule(astartes, "Pausa")
    rule(astartes, "Publica")
    assert (astartes.status()["phase"], astartes.status()["paused"]) == ("over", False)


def test_a_newcomer_hears_that_a_silent_turn_waits(astartes):
    rule(astartes, "Invita a Osos osos@example.org")
    assert "martes 12 de enero" in to(astartes.pass_deadline(), "Osos")[-1].text


def test_players_are_told_when_it_was_the_deputy_who_ruled(astartes):
    rule(astartes, "Suplente Toros")
    mails = astartes.reply(astartes.last("Toros"), "Suma 2$ a Toros\nPrórroga 1 día porque llueve")
    assert only(mails, "Lobos").text.count("su suplente, Toros") == 1
    assert "Motivo de «Prórroga 1 día»: «llueve»" in only(mails, "Lobos").text


def test_an_override_cannot_be_undone_after_its_turn(astartes):
    rule(astartes, "Suma 2$ a Lobos")
    rule(astartes, "Resuelve")
    assert "Deshaz turno" in astartes.write("master", "Deshaz").text


def test_orders_on_a_players_behalf_add_to_his_list_in_secret(astartes):
    astartes.write("Lobos", MONEY)
    mails = rule(astartes, f"Por Lobos: {SOLAR}")
    assert astartes.plan("Lobos") == [MONEY, SOLAR]
    assert SOLAR in only(mails, "Lobos").text
    later = astartes.next_mail("Toros").text
    assert "órdenes de Lobos" in later
    assert SOLAR not in later


def test_several_cancellations_go_by_the_numbers_that_the_master_saw(astartes):
    astartes.write("Lobos", f"{MONEY}\n{SOLAR}\nGuarnición (2) Fenrak")
    rule(astartes, "Anula orden 1 de Lobos\nAnula orden 2 de Lobos")
    assert astartes.plan("Lobos") == ["Guarnición (2) Fenrak"]


def test_late_orders_can_be_admitted(astartes):
    old = astartes.last("Lobos")
    rule(astartes, "Resuelve")
    astartes.reply(old, SOLAR)
    assert "Admite órdenes de Lobos" in astartes.write("master", "Estado").text
    rule(astartes, "Admite órdenes de Lobos")
    assert astartes.plan("Lobos") == [SOLAR]


def test_a_setting_changes_in_the_open(astartes):
    mails = rule(astartes, "Regla turn_length: 3 días")
    assert "Antes: 7 días. Ahora: 3 días" in only(mails, "Toros").text
    rule(astartes, "Resuelve")
    assert astartes.deadline == datetime(2027, 1, 6, 21, tzinfo=UTC)


def test_a_newcomer_is_invited_and_can_play(astartes):
    rule(astartes, "Invita a Osos osos@example.org")
    assert "Osos" in astartes.next_mail("Lobos").text
    assert "No vale" not in astartes.write("Osos", "Legión: Osos Pardos").text


def test_an_invitation_can_be_sent_again(astartes):
    assert told(rule(astartes, "Invita a Toros")) == {"master", "Toros"}


def test_a_substitute_takes_the_seat_and_the_old_player_is_out(astartes):
    old = astartes.last("Toros")
    mails = rule(astartes, "Sustituye a Toros por otro@example.org")
    assert {mail.recipient for mail in to(mails, "Toros")} == {"otro@example.org"}
    assert "otro@example.org" not in astartes.next_mail("Lobos").text
    assert astartes.reply(old, MONEY) == []
    astartes.write("Toros", SOLAR)
    assert astartes.plan("Toros") == [SOLAR]


def test_an_expelled_player_is_told_and_hears_no_more(astartes):
    assert "no contesta" in only(rule(astartes, "Expulsa a Toros porque no contesta"), "Toros").text
    assert not to(rule(astartes, "Resuelve"), "Toros")


def test_a_deputy_commands_but_sees_no_secrets(astartes):
    astartes.write("Lobos", "Explorar Tempestus como Escondite")
    rule(astartes, "Suplente Toros")
    mails = astartes.reply(astartes.last("Toros"), f"Prórroga 1 día\nSuma 32$ a Lobos\n{MONEY}")
    assert (astartes.deadline, money(astartes)) == (SUNDAY + timedelta(days=1), 37)
    assert astartes.plan("Toros") == [MONEY]
    assert not any("37" in mail.text or "Escondite" in mail.text for mail in to(mails, "Toros"))
    assert "Suma 32$ a Lobos" in only(mails, "master").text
    rule(astartes, "Por Lobos: Explorar Pacificus")
    assert "Pacificus" not in only(rule(astartes, "Deshaz"), "Toros").text
    rule(astartes, "Suplente nadie")
    assert "Solo puede" in astartes.write("Toros", "Pausa").text


def test_an_announcement_reaches_every_player(astartes):
    mails = rule(astartes, "Anuncia: el sábado, cena")
    assert all("el sábado, cena" in only(mails, seat).text for seat in LEGIONS)


def test_ending_the_match_reveals_the_secret_and_nothing_changes_after(astartes):
    mails = rule(astartes, "Termina")
    assert astartes.status()["phase"] == "over"
    assert all("cruzada.json" in to(mails, seat)[-1].files for seat in EVERYBODY)
    assert "ha terminado" in astartes.write("master", "Deshaz turno").text
    assert "ha terminado" in astartes.write("Lobos", SOLAR).text


def test_the_masters_help_is_his_guide(astartes):
    assert "Guía del máster" in astartes.write("master", "Ayuda").text
    assert "Guía del máster" not in astartes.write("Lobos", "Ayuda").text


def test_a_master_who_plays_is_told_the_same_whatever_his_rivals_hold(tmp_path, club):
    def seen(name, orders, gift):
        crusade(club, name=name, master="toros@example.org")
        club.say("master", f"Suma {gift}$ a Lobos")
        club.write("Lobos", orders)
        commands = [
            "Estado",
            "Órdenes",
            "Resta 7$ a Lobos",
            "Por Lobos: Explorar Ultima",
            "Anula orden 3 de Lobos",
        ]
        mails = [mail for line in commands for mail in rule(club, line)]
        return [m.body.replace(name, "") for m in mails if m.recipient == "toros@example.org"]

    assert seen("alfa", f"{SOLAR}\n{MONEY}", 30) == seen("beta", "Guarnición (4) Fenrak", 1)


@pytest.mark.parametrize(
    "first", ["Expulsa a Toros", "Sustituye a Toros por otro@example.com", "Resuelve"]
)
def test_a_mail_that_fails_shows_a_master_who_plays_nothing_that_it_uncovered(playing, first):
    (receipt,) = rule(playing, f"{first}\nResta 99$ a Lobos\nPor Lobos: Defensa Aurora")
    assert receipt.text.count("tiene que ir al final del correo") == 2
    mails = rule(playing, f"Resta 1$ a Lobos\n{first}")
    assert not any("Atención" in mail.subject for mail in mails)
    assert money(playing) != 5


def test_a_master_who_plays_is_not_told_that_a_missing_rival_has_written(playing):
    rule(playing, "Resuelve")
    rule(playing, "Resuelve")
    (before,) = playing.say("master", "Estado")
    playing.write("Lobos", MONEY)
    assert only(playing.say("master", "Estado"), "master").text == before.text


def test_a_master_who_plays_is_told_which_of_his_own_lines_he_undid(playing):
    rule(playing, "Suma 2$ a Lobos")
    assert "sin efecto «Suma 2$ a Lobos»" in playing.write("master", "Deshaz").text


def test_a_master_who_plays_gets_a_digest_without_secrets(playing):
    playing.write("Lobos", "Producción 1 Capítulo")
    (mail,) = (m for m in playing.pass_deadline() if m.recipient == "toros@example.org")
    assert "noticias de Lobos" in mail.text
    assert "Lo que sabe" not in mail.text


def test_a_master_who_plays_cannot_review(playing):
    assert "Quien juega" in playing.write("master", "Revisión: sí").text


def test_everybody_is_told_when_a_master_who_plays_looks_at_the_orders(playing):
    playing.write("Lobos", SOLAR)
    mails = rule(playing, "Muestra órdenes")
    assert SOLAR in only(mails, "Toros").text
    assert "ha pedido ver las órdenes" in only(mails, "Cuervos").text
    assert SOLAR not in only(mails, "Cuervos").text


def test_a_master_who_plays_both_orders_and_rules_in_reply_to_one_mail(playing):
    assert "Solo puede hacerlo el máster" in playing.write("Lobos", "Pausa").text
    mails = playing.reply(playing.last("Toros"), f"{SOLAR}\nPausa")
    assert "suplente" not in only(mails, "Lobos").text
    assert playing.plan("Toros") == [SOLAR]
    assert playing.status()["paused"]


def test_a_message_in_a_mail_that_fails_is_not_sent_either(astartes):
    (answer,) = rule(astartes, "Suma 2$ a Lobos\nResta 99$ a Toros\nMensaje a todos: ya está")
    assert "tampoco las he aplicado" in answer.text


def test_a_deputys_own_orders_stand_when_his_commands_fail_and_he_is_told_so(astartes):
    rule(astartes, "Suplente Toros")
    answer = astartes.write("Toros", f"{SOLAR}\nReanuda")
    assert astartes.plan("Toros") == [SOLAR]
    assert f"Apuntado: - {SOLAR}" in answer.text
    assert "tampoco las he aplicado" not in answer.text


def test_a_mistyped_invitation_is_undone_and_sent_again(astartes):
    rule(astartes, "Invita a Osos osso@example.org")
    wrong = astartes.last("Osos")
    astartes.next_mail("Lobos")
    mails = rule(astartes, "Deshaz")
    assert "Ya no estás" in only(mails, "Osos").subject
    assert "osso@" not in only(mails, "Lobos").text
    mails = rule(astartes, "Invita a Osos osos@example.org")
    assert {mail.recipient for mail in to(mails, "Osos")} == {"osos@example.org"}
    assert astartes.reply(wrong, "Legión: Osos Pardos") == []


def test_undo_takes_back_a_ready_said_for_a_player(astartes):
    rule(astartes, "Por Lobos: Listo")
    rule(astartes, "Deshaz")
    assert "Lobos" in astartes.status()["waiting_on"]


def test_orders_whose_admission_was_undone_can_be_admitted_again(astartes):
    astartes.deliver(letter("lobos@example.org", SOLAR))
    for line, plan in [("Admite órdenes de Lobos", [SOLAR]), ("Deshaz", [])] * 2:
        rule(astartes, line)
        assert astartes.plan("Lobos") == plan


def test_looking_at_the_orders_is_not_what_undo_takes_back(playing):
    rule(playing, "Suma 2$ a Lobos\nMuestra órdenes")
    rule(playing, "Deshaz")
    assert money(playing) == 5


@pytest.mark.parametrize("how", ["late", "held"])
def test_orders_of_two_turns_ago_are_neither_offered_nor_admitted(astartes, how):
    old = astartes.last("Lobos")
    if how == "held":
        astartes.deliver(letter("lobos@example.org", SOLAR))
    rule(astartes, "Resuelve")
    if how == "late":
        astartes.reply(old, SOLAR)
    assert "Admite órdenes" not in rule(astartes, "Resuelve")[-1].text
    rule(astartes, "Admite órdenes de Lobos")
    assert astartes.plan("Lobos") == []


def test_a_held_mail_is_not_admitted_over_newer_orders(astartes):
    astartes.deliver(letter("lobos@example.org", SOLAR))
    astartes.write("Lobos", MONEY)
    rule(astartes, "Admite órdenes de Lobos")
    assert astartes.plan("Lobos") == [MONEY]


def test_an_admitted_mail_does_not_count_again_when_it_is_confirmed(astartes):
    (question,) = astartes.deliver(letter("lobos@example.org", f"Añade {SOLAR}"))
    rule(astartes, "Admite órdenes de Lobos")
    astartes.reply(question, "Confirmo")
    assert astartes.plan("Lobos") == [SOLAR]


def test_a_master_who_plays_is_not_told_which_artefact_his_deputy_gave(playing):
    rule(playing, "Suplente Cuervos")
    mails = playing.reply(playing.last("Cuervos"), "Da artefacto Astrolabio Negro a Lobos")
    assert "Astrolabio" in only(mails, "Lobos").text
    assert "como suplente" in only(mails, "Toros").text
    assert not any("Astrolabio" in m.text for m in mails if m.recipient == "toros@example.org")


def test_a_master_who_plays_is_not_told_who_has_sent_orders(playing):
    # A warning is given in full only the first time.
    playing.write("master", "Estado")
    before = playing.write("master", "Estado").text
    playing.write("Lobos", SOLAR)
    assert playing.write("master", "Estado").text == before


def test_a_master_cannot_leave_his_seat_to_look_without_everybody_knowing(playing):
    mails = rule(playing, "Sustituye a Toros por otro@example.org\nÓrdenes")
    assert "puede ver las órdenes" in only(mails, "Lobos").text
    assert "hasta este momento podía verlos" in only(rule(playing, "Deshaz"), "Lobos").text


def test_a_master_still_plays_however_many_addresses_he_adds(playing):
    playing.write("Lobos", SOLAR)
    for address in (f"casa{number}@example.org" for number in range(6)):
        playing.reply(playing.write("master", f"Nueva dirección {address}"), "Mapa", sender=address)
    assert SOLAR not in playing.write("master", "Órdenes").text


def test_the_subject_says_which_of_his_two_seats_a_mail_is_for(playing):
    playing.reply(playing.last("Lobos"), "Ausente hasta el 20 de marzo")
    playing.write("Toros", SOLAR)
    rule(playing, "Resuelve")
    assert all(("Máster ·" in m.subject) == (m.seat == "master") for m in playing.mails)


def test_a_setting_that_is_newer_than_the_match_goes_by_its_name_too(astartes):
    with astartes.home.database.transaction() as session:
        match = astartes.load(session)
        names = {k: v for k, v in match.rules.setting_names.items() if k != "last_turn"}
        match.row.rules = match.rules.model_copy(update={"setting_names": names}).model_dump_json()
    assert "último turno: 10" in astartes.write("master", "Regla último turno: 10\nEstado").text
    assert astartes.look(lambda match: match.rules.settings.last_turn) == 10
