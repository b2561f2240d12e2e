"""Bots at a table of two, through the demo's real server."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.demo.bot import Bot
from pbem.demo.game_pages import write_game
from pbem.demo.mail_clients import CLIENTS
from pbem.demo.mailbox import AttachedFile
from pbem.demo.phrasebook import Phrasebook
from pbem.demo.simulation import DemoFailed, open_simulation
from pbem.games.astartes.orders import NameLegion
from pbem.referee.opening import NewMatch

VOICE = Phrasebook("astartes")
MARKUP = '</div><script>alert(1)</script><img src=x onerror="alert(1)"> {{ 7 * 7 }}'


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    players = [("Ana", "ana@example.com"), ("Luis", "luis@example.com")]
    new = NewMatch(game="astartes", name="prueba", master="master@example.com", players=players)
    with open_simulation(tmp_path_factory.mktemp("world"), new, imap=False) as world:
        yield world


def ana(world, client="gmail"):
    return Bot(world, world.mailboxes["ana@example.com"], VOICE, client, "seed")


@pytest.mark.parametrize("client", CLIENTS)
def test_a_reply_from_each_mail_program_gives_its_order(world, client):
    bot = ana(world, client)
    bot.order([NameLegion(name=f"Hijos de {client}")])
    assert f"Hijos de {client}" in repr(bot.view)


def test_the_demo_fails_when_a_receipt_lacks_what_the_bot_meant(world):
    with pytest.raises(DemoFailed, match="Ana was misread"):
        ana(world).write("Legión: Grajos", meaning=[NameLegion(name="Urracas")])


def test_what_a_player_typed_stays_text_on_the_pages(world, tmp_path):
    picture = AttachedFile('../../"><b>x.html', "image/png", MARKUP.encode())
    ana(world).write(f"Historia: {MARKUP}\n\nAquella noche nevó. {MARKUP}", picture=picture)
    write_game(world, VOICE, [], tmp_path)
    for name, place in (("ana", ".typed"), ("luis", ".paper")):
        page = LexborHTMLParser((tmp_path / f"{name}.html").read_text("utf-8"))
        assert MARKUP in page.css(place)[-1].text()
        assert page.css("[onerror], main script, nav script, .files b") == []
    kept = [file.suffix for file in tmp_path.glob("files/*") if file.read_bytes() == picture.data]
    assert kept
    assert ".html" not in kept
