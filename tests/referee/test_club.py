"""Opening a match by mail, a person's list of matches, and the rematch."""

from dataclasses import replace

import pytest

from pbem.referee.server_settings import Limits
from pbem.server.home import open_home
from pbem.server.layout import IN_USE
from pbem.store import matches
from pbem.store.tables import Fate
from tests.referee.test_identity import vouched
from tests.support.stages import SETTINGS
from tests.support.table import MASTER_ADDRESS, Club, letter, only, reply_to

HOST, PEPE, LOBOS = "operator@example.org", "pepe@example.org", "lobos@example.org"
REQUEST = "Nueva partida: astartes primos\nAna <ana@example.com>\nJavi <javi@example.com>"
GUESTS = {"ana@example.com", "javi@example.com"}

pytestmark = pytest.mark.slow


def configure(club, **changes):
    club.home = replace(club.home, server_settings=replace(club.home.server_settings, **changes))


def names(club):
    with club.home.database.reading() as session:
        return list(matches.names(session))


def at(mails, address):
    (mail,) = (each for each in mails if each.recipient == address)
    return mail


def recipients(mails):
    return {mail.recipient for mail in mails}


def master_of(club, name):
    club.match = name
    return club.look(lambda match: match.seat("master").addresses)


def test_a_strangers_request_goes_to_the_host_and_opens_once_both_have_said_yes(club):
    (asked,) = club.deliver(letter(PEPE, REQUEST))
    assert asked.recipient == HOST
    assert all(part in asked.text for part in (PEPE, "Astartes", "primos", *GUESTS))
    mails = club.reply(asked, "sí")
    assert recipients(mails) == {HOST, PEPE} and not names(club)
    mails = club.reply(at(mails, PEPE), "Sí, adelante")
    assert recipients(mails) == {PEPE, *GUESTS}
    assert master_of(club, "primos") == (PEPE,)
    assert "Osos" in club.reply(at(mails, PEPE), "Invita a Osos osos@example.com")[0].text


def test_a_request_that_the_mail_host_vouches_for_opens_on_the_hosts_yes(club):
    (asked,) = club.deliver(vouched(letter(PEPE, REQUEST)))
    assert recipients(club.reply(asked, "vale")) == {HOST, PEPE, *GUESTS}
    assert "no he cambiado nada" in at(club.reply(asked, "sí"), HOST).text
    assert names(club) == ["primos"]


def test_a_request_can_fill_seats_with_bots(club):
    text = "Nueva partida: astartes solo\nYo juego como Lobos\nAñade bot Toros\nAñade bot Osos"
    (asked,) = club.deliver(vouched(letter(PEPE, text)))
    club.reply(asked, "sí")
    club.match = "solo"
    assert sorted(club.status()["players"]) == ["Lobos", "Osos", "Toros"]


def test_the_subject_can_be_the_request(club):
    raw = letter(PEPE, "Ana <ana@example.com>", subject="Nueva partida: thule primos")
    assert "ana@example.com" in at(club.deliver(raw), HOST).text


def test_a_stranger_who_is_turned_down_hears_nothing(club):
    (asked,) = club.deliver(vouched(letter(PEPE, REQUEST)))
    assert recipients(club.reply(asked, "no")) == {HOST}
    assert recipients(club.reply(asked, "sí")) == {HOST} and not names(club)


@pytest.mark.parametrize("how", ["other address", "failed", "no key", "unclear"])
def test_only_the_hosts_own_plain_yes_approves(club, how):
    (asked,) = club.deliver(vouched(letter(PEPE, REQUEST)))
    raw = {
        "other address": reply_to(asked, "sí", sender=PEPE),
        "failed": vouched(reply_to(asked, "sí"), result="fail"),
        "no key": letter(HOST, "sí"),
        "unclear": reply_to(asked, "déjame pensarlo"),
    }[how]
    assert recipients(club.deliver(raw)) <= {HOST}
    assert not names(club)
    club.reply(asked, "sí")
    assert names(club) == ["primos"]


def test_a_listed_master_needs_no_approval_but_does_need_proof(club):
    configure(club, masters=(PEPE,))
    (question,) = club.deliver(letter(PEPE, REQUEST))
    assert question.recipient == PEPE and not names(club)
    assert recipients(club.reply(question, "sí")) == {PEPE, *GUESTS}
    club.deliver(vouched(letter(PEPE, "Nueva partida: thule otra")))
    assert names(club) == ["otra", "primos"]


def test_a_guessed_name_is_shown_first_and_can_be_corrected(club):
    configure(club, masters=(PEPE,))
    (question,) = club.deliver(vouched(letter(PEPE, "quiero abrir una partida de astartes")))
    assert "astartes-1" in question.text and not names(club)
    club.reply(question, "Nueva partida: astartes oficina, con yo como Lobos")
    club.reply(question, "sí")
    assert names(club) == ["oficina"] and master_of(club, "oficina") == (PEPE,)
    assert club.look(lambda match: match.referee.masters_seat) == "Lobos"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Nueva partida: ajedrez", "Astartes y Thule"),
        ("Nueva partida: thule Cruzada", "Ya hay una partida"),
        ("Nueva partida: thule a\nAna a@example.com\nAna b@example.com", "repetido"),
        ("Nueva partida: thule a\nAna a@example.com\nJavi a@example.com", "compartir"),
        ("Nueva partida: thule a\nAna juego@example.org", "No puedo escribir"),
    ],
)
def test_a_fault_is_told_once_the_host_agrees_and_his_yes_covers_the_correction(
    astartes, text, fault
):
    (asked,) = astartes.deliver(letter(PEPE, text))
    told = at(astartes.reply(asked, "sí"), PEPE)
    assert fault in told.text
    astartes.reply(told, REQUEST)
    assert names(astartes) == ["cruzada", "primos"]
    assert HOST in recipients(astartes.reply(told, "Nueva partida: thule otra"))
    assert "otra" not in names(astartes)


def test_a_player_asks_in_a_reply_beside_his_orders(astartes):
    mails = astartes.reply(astartes.last("Lobos"), f"Explorar Solar\n{REQUEST}")
    assert astartes.plan("Lobos") == ["Explorar Solar"]
    assert "pedido permiso" in at(mails, LOBOS).text
    astartes.reply(at(mails, HOST), "sí")
    assert master_of(astartes, "primos") == (LOBOS,)


def test_a_masters_guests_are_not_invited_to_the_match_that_he_replies_in(astartes):
    astartes.write("master", "Nueva partida: thule primos\nInvita a Ana ana@example.com")
    assert astartes.look(lambda match: match.referee.players) == ["Lobos", "Cuervos", "Toros"]


def test_orders_beside_a_request_with_no_key_are_held_and_not_lost(astartes):
    (question,) = astartes.deliver(letter(LOBOS, f"Explorar Solar\n{REQUEST}"))
    assert HOST in recipients(astartes.reply(question, "Confirmo"))
    assert astartes.plan("Lobos") == ["Explorar Solar"]


def test_a_seats_key_does_not_prove_an_address_that_he_merely_added(astartes):
    configure(astartes, masters=(PEPE,))
    own = astartes.write("Lobos", f"Nueva dirección {PEPE}")
    assert recipients(astartes.reply(own, REQUEST, sender=PEPE)) == {PEPE}
    assert names(astartes) == ["cruzada"]


def test_strangers_reach_the_host_only_so_often_and_shut_no_member_out(astartes):
    configure(astartes, limits=Limits(club_mails_per_day=2))
    senders = [PEPE, PEPE, *(f"n{number}@example.com" for number in range(4))]
    assert len([mail for each in senders for mail in astartes.deliver(letter(each, REQUEST))]) == 2
    assert HOST in recipients(astartes.reply(astartes.last("Lobos"), REQUEST))


def test_a_master_has_only_so_many_matches_and_invitations(astartes):
    limits = Limits(matches_per_master=2, invitations_per_day=4)
    configure(astartes, masters=(MASTER_ADDRESS,), limits=limits)
    many = f"{REQUEST}\nuno@example.com\ndos@example.com"
    assert "4 invitaciones" in astartes.write("master", many).text
    welcome = astartes.last("master")
    astartes.reply(welcome, REQUEST)
    (refusal,) = astartes.reply(welcome, "Nueva partida: thule otra")
    assert "a la vez: 2" in refusal.text
    mails = astartes.reply(welcome, "Invita a Uno uno@example.com\nInvita a Dos dos@example.com")
    assert recipients(mails) == {MASTER_ADDRESS}


def test_with_no_host_to_ask_a_member_is_told_and_a_stranger_is_not(astartes):
    configure(astartes, operator="")
    assert "no abre partidas por correo" in astartes.write("Lobos", REQUEST).text
    assert not astartes.deliver(letter(PEPE, REQUEST))
    assert astartes.inbox()[-1].fate == Fate.STRANGER


def test_his_list_says_what_each_match_awaits_and_goes_only_to_him(astartes):
    crusade_mail = astartes.last("Lobos")
    astartes.write("Cuervos", "Explorar Tempestus como Escondite")
    astartes.open("thule", ["Ana"], name="isla", master=LOBOS)
    (fresh,) = astartes.deliver(letter(LOBOS, "", subject="mis partidas"))
    (answer,) = astartes.reply(crusade_mail, "Mis partidas")
    for mail in (fresh, answer):
        assert mail.recipient == LOBOS and "Escondite" not in mail.text
        crusade, island = mail.text.split("isla · La Conquista de Thule")
        assert "Juegas como Lobos" in crusade and "10 de enero" in crusade
        assert "Eres el máster" in island
    assert not astartes.deliver(letter(PEPE, "Mis partidas"))


def finished(club):
    club.say("master", "Regla last_turn: 9\nExpulsa a Toros")
    return [mail for mail in club.say("master", "Termina") if "secreto" in mail.subject]


def test_a_players_rematch_needs_the_master_and_keeps_the_table_and_its_rules(astartes):
    configure(astartes, masters=(MASTER_ADDRESS,))
    assert "cuando la partida ha terminado" in astartes.write("Lobos", "Revancha").text
    last = finished(astartes)
    assert all("Revancha" in mail.text for mail in last)
    question = at(astartes.reply(only(last, "Lobos"), "Revancha"), MASTER_ADDRESS)
    assert MASTER_ADDRESS not in recipients(astartes.reply(only(last, "Cuervos"), "Revancha"))
    mails = astartes.reply(question, "sí")
    assert recipients(mails) == {MASTER_ADDRESS, LOBOS, "cuervos@example.org"}
    assert master_of(astartes, "cruzada-2") == (MASTER_ADDRESS,)
    assert astartes.look(lambda match: match.rules.settings.last_turn) == 9
    astartes.reply(only(last, "master"), "Revancha")
    assert names(astartes) == ["cruzada", "cruzada-2"]


def test_a_masters_rematch_goes_to_the_host_like_any_request(astartes):
    asked = at(astartes.reply(only(finished(astartes), "master"), "Revancha"), HOST)
    assert "revancha de cruzada" in asked.text
    astartes.reply(asked, "sí")
    assert names(astartes) == ["cruzada", "cruzada-2"]


def test_a_match_opens_by_mail_on_either_database_and_marks_the_home(tmp_path, database_url):
    club = Club(tmp_path, database=database_url, **SETTINGS)
    (asked,) = club.deliver(vouched(letter(PEPE, REQUEST)))
    welcome = at(club.reply(asked, "sí"), PEPE)
    club.reply(at(club.reply(welcome, "Nueva partida: thule otra"), HOST), "sí")
    assert "otra · La Conquista de Thule" in at(club.reply(welcome, "Mis partidas"), PEPE).text
    club.home.database.close()
    open_home(tmp_path).database.close()
    assert (tmp_path / IN_USE).exists()


def test_a_request_in_english_is_answered_and_played_in_english(club):
    text = "Hi, I'd like to start a game of Thule called cousins\nAna <ana@example.com>\nI play too"
    (asked,) = club.deliver(letter(f"Pepe <{PEPE}>", text))
    question = at(club.reply(asked, "sí"), PEPE)
    assert "Shall I start this game" in question.text
    assert recipients(club.reply(question, "yes")) == {PEPE, "ana@example.com"}
    assert master_of(club, "cousins") == (PEPE,)
    assert club.look(lambda match: (match.referee.locale, match.referee.people)) == (
        "en",
        ["Ana", "Pepe"],
    )
    assert "You are the GM" in at(club.deliver(letter(PEPE, "my games")), PEPE).text
