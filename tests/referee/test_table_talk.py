"""Replying to all, and the thread of a battle's two sides."""

from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.table import Club, crusade, letter, only, to

STORY = "Historia: Invierno\nLa nieve cubría Fenrak."
TABLE = "juego+mesa@example.org"


def reply_to_all(club, mail, text):
    return club.reply(mail, text, headers={"Cc": str(mail.message["Cc"])})


def link_to(mail, label):
    """The address, subject and text of the mail that a button opens."""
    (link,) = (each for each in LexborHTMLParser(mail.html).css("a") if each.text() == label)
    url = urlsplit(link.attrs["href"])
    fields = parse_qs(url.query)
    return unquote(url.path), fields["subject"][0], fields["body"][0]


def root(mail):
    return mail.message["References"].split()[0]


def whole(mail):
    return f"{mail.text} {mail.html} {mail.message.items()}".lower()


@pytest.fixture
def story(astartes):
    return only(astartes.say("Lobos", STORY), "Toros")


def test_a_plain_reply_to_a_story_stays_private(astartes, story):
    assert story.message["Cc"].addresses[0].addr_spec == TABLE
    assert {mail.seat for mail in astartes.reply(story, "Muy buena")} == {"Lobos", "Toros"}


def test_a_reply_to_all_reaches_the_table_in_the_storys_thread(astartes, story):
    first = reply_to_all(astartes, story, "Muy buena")
    second = reply_to_all(astartes, only(first, "Cuervos"), "Pues a mí no")
    for mails, text, readers in [
        (first, "Muy buena", ("Lobos", "Cuervos", "master")),
        (second, "Pues a mí no", ("Lobos", "Toros", "master")),
    ]:
        for mail in (only(mails, seat) for seat in readers):
            assert text in mail.text
            assert (mail.subject, root(mail)) == (f"Re: {story.subject}", root(story))
            assert "La nieve" not in mail.text
            assert story.message["Message-ID"][1:27] not in whole(mail)
            assert "toros@" not in whole(mail) or mail.seat == "Toros"
    assert root(only(astartes.say("Lobos", STORY), "Toros")) != root(story)


def test_a_reply_to_all_keeps_its_writers_key_and_counts_once_if_it_comes_twice(astartes, story):
    headers = {"Cc": TABLE, "Message-ID": "<twice@example.com>"}
    assert to(astartes.reply(story, "Muy buena", headers=headers), "Cuervos")
    assert astartes.reply(story, "Muy buena", headers=headers) == []
    assert to(astartes.reply(story, "Y otra cosa"), "Lobos")


@pytest.mark.parametrize("plus_addressing", [True, False])
def test_the_button_does_what_a_reply_to_all_does(tmp_path, plus_addressing):
    club = crusade(Club(tmp_path, plus_addressing=plus_addressing))
    story = only(club.say("Lobos", STORY), "Toros")
    assert (story.message["Cc"] is not None) == plus_addressing
    address, subject, body = link_to(story, "Responder a todos")
    mails = club.deliver(letter(story.recipient, f"{body}Muy buena", to=address, subject=subject))
    answer = only(mails, "Cuervos")
    assert "Muy buena" in answer.text
    assert (answer.subject, root(answer)) == (f"Re: {story.subject}", root(story))


@pytest.mark.parametrize("order", ["Explorar Solar", "Invadir Aurora"])
def test_an_order_in_a_reply_to_all_is_not_shown_to_the_table(astartes, story, order):
    mails = reply_to_all(astartes, story, f"Muy buena\n{order}") + astartes.tick(days=1)
    assert "Muy buena" in only(mails, "Cuervos").text
    assert order not in only(mails, "Cuervos").text


def test_the_tables_address_publishes_neither_a_private_reply_nor_orders(astartes):
    message = only(astartes.say("Lobos", "Mensaje a Toros: ¿tregua?"), "Toros")
    assert message.message["Cc"] is None
    assert not to(astartes.reply(message, "Vale, tregua", headers={"Cc": TABLE}), "Cuervos")
    mails = astartes.reply(astartes.last("Toros"), "Explorar Solar\nhola", headers={"Cc": TABLE})
    assert [mail.seat for mail in mails] == ["Toros"]


def test_an_anonymous_writer_stays_so_when_he_replies_to_all(astartes):
    rumour = only(astartes.say("Lobos", "Mensaje anónimo a todos: habrá guerra"), "Toros")
    mails = reply_to_all(astartes, rumour, "¿Quién lo dice?")
    asked = only(mails, "Lobos")
    assert "sigues sin dar tu nombre" in asked.text
    assert "anónimo" in link_to(asked, "Responder a todos")[2]
    answer = only(reply_to_all(astartes, asked, "Un amigo"), "Cuervos")
    assert "Un amigo" in answer.text
    for mail in (rumour, only(mails, "Toros"), only(mails, "Cuervos"), answer):
        assert "lobos" not in whole(mail)
    assert "Toros" in only(mails, "Cuervos").message["From"]


def test_the_two_sides_of_a_battle_have_a_thread_of_their_own(at):
    club = at("battles")
    (first, second), (third, _) = club.status()["battles"]
    asked = only(club.say(first, f"Mensaje a {second}: ¿el sábado?"), second)
    mails = club.reply(asked, "Mejor el domingo")
    assert {mail.seat for mail in mails} == {first, second}
    answer = only(mails, first)
    assert (answer.subject, root(answer)) == (asked.subject, root(asked))
    assert all(words in asked.subject for words in (first, second, "batalla del turno 1"))
    for writer, line in [(third, "Mensaje a"), (first, "Mensaje anónimo a")]:
        other = only(club.say(writer, f"{line} {second}: hola"), second)
        assert root(other) != root(asked)
        assert "batalla" not in other.subject
