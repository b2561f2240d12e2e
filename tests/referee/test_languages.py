"""Each seat reads and writes its own language, and the match is the same for all."""

import json
import zipfile
from io import BytesIO

import pytest

from pbem.referee.commit.record import record_of
from pbem.resources import UserError
from tests.support.command import Command
from tests.support.table import LEGIONS, Club, crusade, only, to

pytestmark = pytest.mark.slow

WOLVES = (
    "Legion: Lobos de Ceniza\n"
    "Attributes: Exploration 4+, Expansion 4+, Extermination 4+\n"
    "Skills: Shock Troops, Master Strategists\n"
    "Homeworld: Fenrak, Ice, Obscurus, +2 Chapters, +0 Money"
)


@pytest.fixture
def mixed(club):
    """Turn 1 of a Spanish match, in which Lobos plays in English."""
    crusade(club)
    club.write("Lobos", "Language: English")
    return club


def test_a_match_is_spanish_and_its_invitation_offers_english_in_one_line(club):
    text = only(club.open("astartes", LEGIONS), "Lobos").text
    assert "La Gran Cruzada te espera".lower() in text.lower()
    (offer,) = [line for line in text.splitlines() if "English" in line]
    assert "To play in English" in offer and "Language: English" in offer


@pytest.mark.parametrize("game", ["astartes", "thule"])
def test_a_match_in_english_writes_english_to_everybody_and_offers_spanish(club, game):
    mails = club.open(game, LEGIONS, language="en")
    assert "You are invited to play" in only(mails, "Lobos").subject
    assert "Idioma: español" in only(mails, "Lobos").text
    assert "You are running a game" in only(mails, "master").subject
    assert only(mails, "master").message["From"].startswith("Referee of")


def test_an_unknown_language_is_refused_with_those_that_there_are(club):
    with pytest.raises(UserError, match="language: 'fr' is not one of en, es"):
        club.open("astartes", LEGIONS, language="fr")


@pytest.mark.parametrize(
    "typed", ["Language: English", "Idioma: inglés", "english please", "quiero jugar en inglés"]
)
def test_who_changes_language_before_the_start_gets_the_invitation_again(club, typed):
    club.open("astartes", LEGIONS)
    text = club.write("Lobos", typed).text
    assert "From now on I will write to you in English" in text
    assert "Skills: " in text
    assert "Habilidades" in club.write("Cuervos", "Reglas habilidades").text.title()


@pytest.mark.parametrize("typed", ["Idioma: español", "Language: Spanish"])
def test_a_seat_can_go_back(mixed, typed):
    assert "te escribo en español" in mixed.write("Lobos", typed).text


def test_orders_under_the_change_of_language_are_read_in_the_new_one(club):
    crusade(club)
    club.write("Lobos", "Language: English\nExplore Obscurus\nGarrison Fenrak with 2")
    assert club.plan("Lobos") == ["Explorar Obscurus", "Guarnición (2) Fenrak"]


def test_orders_in_the_old_language_count_beside_the_change(club):
    crusade(club)
    club.write("Lobos", "exploro obscurus y dejo 2 en fenrak\nIdioma: inglés")
    assert club.plan("Lobos") == ["Explorar Obscurus", "Guarnición (2) Fenrak"]


@pytest.mark.parametrize(
    "typed", ["I want to attack the planet with all my troops", "sorry, how do I play this game?"]
)
def test_a_mail_in_english_gets_the_offer_instead_of_no_order(club, typed):
    receipt = crusade(club).write("Lobos", typed)
    assert "Would you like to play in English?" in receipt.subject
    assert "Language: English" in receipt.text
    assert "no veo en él ninguna orden" not in receipt.text


def test_a_mail_in_spanish_gets_the_offer_at_an_english_seat(mixed):
    receipt = mixed.write("Lobos", "hola, quiero atacar con todas mis tropas pero no sé cómo")
    assert "Idioma: español" in receipt.text


@pytest.mark.parametrize("typed", ["qué buen día hace hoy", "asdf qwer zxcv", "ok", "Fenrak"])
def test_other_talk_gets_no_offer(club, typed):
    assert "English" not in crusade(club).write("Lobos", typed).text


@pytest.mark.parametrize(
    "typed",
    [
        "Explorar Obscurus\nGuarnición (2) Fenrak",
        "Explorar Obscurus; Guarnición (2) Fenrak",
        "- explorar obscurus\nGarrison Fenrak with 2",
    ],
)
def test_spanish_canonical_lines_are_understood_from_an_english_seat(mixed, typed):
    receipt = mixed.write("Lobos", typed)
    assert mixed.plan("Lobos") == ["Explorar Obscurus", "Guarnición (2) Fenrak"]
    assert "Garrison Fenrak with 2" in receipt.text


def test_what_people_write_is_not_translated(mixed):
    said = "Os espero en Fenrak. " * 20
    mails = mixed.reply(mixed.last("Lobos"), f"Mensaje a Cuervos: {said}\nMapa")
    relayed = only(mails, "Cuervos")
    assert "Lobos te escribe" in relayed.subject
    assert "Os espero en Fenrak" in relayed.text and "Map\n" not in relayed.text
    answer = only(mixed.reply(relayed, "Allí nos veremos"), "Lobos")
    assert "Cuervos wrote to you" in answer.subject and "Allí nos veremos" in answer.text


def test_a_spanish_order_inside_an_english_story_is_held_back(mixed):
    mails = mixed.reply(mixed.last("Lobos"), "Story: Ice\nIt snowed.\nExplorar Obscurus\nIt froze.")
    assert not to(mails, "Cuervos")
    assert "Explore Obscurus" in only(mails, "Lobos").text


def test_stored_lines_are_shown_in_each_readers_language(mixed):
    mixed.write("Lobos", "Explore Obscurus\nGarrison Fenrak with 2")
    assert "I have removed “Explore Obscurus”" in mixed.write("Lobos", "Cancel 1").text
    assert "Guarnición (2) Fenrak" in mixed.write("master", "Órdenes").text
    told = only(mixed.reply(mixed.last("master"), "Por Lobos: Defensa Fenrak"), "Lobos")
    assert "Fortify Fenrak" in told.text and "Defensa" not in told.text
    mixed.write("master", "Language: English")
    assert "Garrison Fenrak with 2" in mixed.write("master", "Orders").text


def test_the_master_changes_a_setting_by_its_english_name(club):
    crusade(club).write("master", "Language: English")
    mails = club.reply(club.last("master"), "Setting Heresy turn: 5")
    assert "“Heresy turn”" in only(mails, "master").text
    assert "«turno de la Herejía»" in only(mails, "Lobos").text


def test_each_report_has_its_readers_dates_map_and_calendar(mixed):
    mixed.write("Lobos", "Explore Obscurus")
    mails = mixed.pass_deadline()
    english, spanish = only(mails, "Lobos"), only(mails, "Cuervos")
    assert "Turn 1 report" in english.subject and "Informe del turno 1" in spanish.subject
    assert f"{mixed.deadline:%A} {mixed.deadline.day} {mixed.deadline:%B}" in english.text
    assert english.files.keys() == {"map.png", "deadline.ics"}
    assert spanish.files.keys() == {"mapa.png", "plazo.ics"}
    assert english.files["map.png"].get_content() != spanish.files["mapa.png"].get_content()
    assert r"deadline (turn 2\, orders)" in english.files["deadline.ics"].get_content()


def test_each_gets_the_chronicle_in_his_own_language(mixed):
    def front_page(mails, seat, name):
        (archive,) = [mail.files[name] for mail in to(mails, seat) if name in mail.files]
        with zipfile.ZipFile(BytesIO(archive.get_content())) as files:
            return files.read(next(n for n in files.namelist() if "index" in n)).decode()

    mails = mixed.reply(mixed.last("master"), "Termina")
    assert "The chronicle of cruzada" in front_page(mails, "Lobos", "chronicle.zip")
    assert "Crónica de cruzada" in front_page(mails, "Cuervos", "cronica.zip")


def test_the_state_the_record_and_the_json_do_not_depend_on_a_seats_language(tmp_path):
    def played(name, first, legion, orders, ruling):
        club = Club(tmp_path / name)
        club.open("astartes", ["Lobos"])
        for seat, text in (("Lobos", first), ("master", first), ("Lobos", legion)):
            club.write(seat, text)
        club.write("master", ruling)
        club.write("Lobos", orders)
        club.pass_deadline()
        record = club.look(lambda match: record_of(match).model_dump_json())
        return club.look(lambda match: match.state), json.loads(record), club.status("Lobos")

    spanish = played(
        "es",
        "Idioma: español",
        "Legión: Lobos de Ceniza\nAtributos: Exploración 4+, Expansión 4+, Exterminación 4+\n"
        f"Habilidades: Tropas de Choque, Maestros Estrategas\n{LEGIONS['Lobos']}",
        "Explorar Obscurus",
        "Empieza\nRegla último turno: 9\nDa artefacto Forja Eterna a Lobos",
    )
    english = played(
        "en",
        "Language: English",
        WOLVES,
        "Explore Obscurus",
        "Start\nSetting last turn: 9\nGrant artefact Eternal Forge to Lobos",
    )
    assert english == spanish


def test_check_prints_the_seats_language_and_its_json_the_stored_one(tmp_path):
    pbem, orders = Command(tmp_path / "home"), tmp_path / "orders.txt"
    orders.write_text("Skills: Shock Troops, Unbreakable")
    pbem("init", "--address", "game@example.org", "--rehearsal")
    seats = ("--master", "ann@example.org", "--player", "Wolves <wolves@example.org>")
    pbem("new", "astartes", "crusade", "--set", "language=en", *seats)
    check = ("check", "crusade", "--as", "Wolves", str(orders))
    assert "Skills: Shock Troops, Unbreakable" in pbem(*check).out
    (order,) = json.loads(pbem(*check, "--json").out)["orders"]
    assert order == {"text": "Habilidades: Tropas de Choque, Inquebrantables", "refused": None}


def test_done_is_no_yes_to_a_proposal(astartes):
    astartes.write("Lobos", "Language: English")
    assert "Explore Solar" in astartes.write("Lobos", "If I can, I'll explore Solar").text
    astartes.write("Lobos", "done thx")
    assert astartes.plan("Lobos") == []
