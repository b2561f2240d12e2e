"""A master with only a phone saves a match of each game."""

import re

import pytest

from tests.support.table import LEGIONS, legion, only, to

pytestmark = pytest.mark.slow

ARMIES = ("Enanos", "Caos", "Silvanos", "Lagartos")
STORY = "Historia\nLos exploradores volvieron al alba."


def rule(game, text):
    """The master's command, which must be obeyed at once."""
    mails = game.send("master", text)
    receipt = only(mails, "master", answers=True)
    assert "Atención" not in receipt.subject, receipt.body
    return mails


def confirm(game, text):
    before = game.status()
    question = game.write("master", text)
    assert game.status() == before
    return game.world.reply(question, "Confirmo")


def end_and_verify(game, seat, folder):
    """What `pbem verify` says of the record in a player's last mail, given his first one's hash."""
    last = to(rule(game, "Termina"), seat)[-1]
    assert game.status()["phase"] == "over"
    record = folder / "record.json"
    record.write_bytes(last.files[f"{game.name}.json"].get_payload(decode=True))
    promised = re.search("[0-9a-f]{64}", only(game.invitations, seat).html)[0]
    return game.world.pbem.run("verify", record, "--hash", promised).stdout


def test_a_master_rescues_a_match_of_astartes_by_mail_alone(world, tmp_path):
    game = world.open("astartes", "cruzada", LEGIONS)
    for seat in ("Lobos", "Cuervos"):
        game.write(seat, legion(seat))

    # Toros never answers. The match starts without waiting, and a friend takes his seat.
    rule(game, "Empieza")
    assert game.place == (1, "orders")
    world.seat("relevo@example.com", "Toros")
    note, invitation = to(rule(game, "Sustituye a Toros por relevo@example.com"), "Toros")
    assert note.recipient == "toros@example.org" and "otra dirección" in note.subject
    assert invitation.recipient == "relevo@example.com"
    assert "Producción Dinero" in game.write("Toros", "Producción Dinero").text

    # Holidays: no deadline runs.
    rule(game, "Pausa")
    world.wait(days=20)
    assert (game.place, game.status()["deadline"]) == ((1, "orders"), None)
    rule(game, "Reanuda")
    told = rule(game, "Plazo 27 de diciembre a las 20")
    assert all("27 de diciembre" in only(told, seat).text for seat in LEGIONS)
    assert game.status()["deadline"] == "2024-12-27T19:00:00Z"

    # Cuervos's orders come just after the reports went out. The turn is taken back for them.
    game.write("Lobos", "Guarnición (2) Fenrak\nExplorar Aurora")
    call_for_orders = game.last("Cuervos")
    game.pass_deadline()
    lobos = game.player("Lobos")
    world.reply(call_for_orders, "Guarnición (2) Aurora\nProducción Dinero")
    assert game.player("Cuervos")["money"] == 5
    confirm(game, "Deshaz turno")
    assert game.place == (1, "review")
    rule(game, "Admite órdenes de Cuervos")
    reports = rule(game, "Publica")
    assert all("CORRECCIÓN" in only(reports, seat).subject for seat in LEGIONS)
    assert game.place == (2, "orders")
    assert game.player("Cuervos")["money"] == 5 + 2 + 1
    assert game.player("Lobos")["money"] == lobos["money"] == 5 + 1 - 2

    # A mail with one bad line applies none, and a slip of the thumb is undone.
    assert "Atención" in game.write("master", "Suma 2$ a Lobos\nResta 99$ a Cuervos").subject
    mails = rule(game, "Suma 222$ a Lobos porque le cobré de más")
    assert game.player("Lobos")["money"] == 4 + 222
    assert "222" in only(mails, "Lobos").text
    later = game.write("Cuervos", "Órdenes").text
    assert "le cobré de más" in later
    assert "226" not in later
    rule(game, "Deshaz")
    assert game.player("Lobos")["money"] == 4

    # His phone sends a mail twice, and one turn is resolved.
    digest = game.last("master")
    world.reply(digest, "Resuelve")
    world.reply(digest, "Resuelve")
    assert game.place == (3, "orders")

    verdict = end_and_verify(game, "Lobos", tmp_path)
    for override in ("Deshaz turno", "Admite órdenes de Cuervos", "Suma 222$ a Lobos"):
        assert override in verdict


def test_a_master_rescues_a_match_of_thule_by_mail_alone(world, tmp_path):
    game = world.open("thule", "isla", ARMIES)
    for seat in ARMIES[:3]:
        game.write(seat, f"Ejército: {seat}\n{STORY}")

    # Lagartos misses the draw, and is let in.
    while not game.status()["battles"]:
        game.pass_deadline()
    assert "Lagartos" not in game.status()["players"]
    assert to(rule(game, "Admite historia de Lagartos"), "Lagartos")
    assert "Lagartos" in game.status()["players"]
    for seat in ARMIES:
        game.write(seat, STORY)
    while game.place != (1, "events"):
        game.pass_deadline()

    # Whoever must pick is away, and the others are waiting.
    (absent,) = game.status()["waiting_on"]
    rule(game, f"Salta a {absent}")
    (picker,) = game.status()["waiting_on"]
    assert picker != absent

    # The master closes the phase too soon, and opens it again.
    rule(game, "Resuelve")
    assert game.place == (1, "challenges")
    assert "CORRECCIÓN" in only(confirm(game, "Reabre turno"), picker).subject
    assert game.place == (1, "events")
    rule(game, "Resuelve")
    rule(game, "Empareja Caos con Enanos\nEmpareja Silvanos con Lagartos")
    while game.place != (1, "battles"):
        game.pass_deadline()
    assert sorted(map(sorted, game.status()["battles"])) == [
        ["Caos", "Enanos"],
        ["Lagartos", "Silvanos"],
    ]

    # Both claim one battle, and somebody does not turn up to the other.
    game.write("Caos", "Resultado: victoria decisiva")
    dispute = only(game.send("Enanos", "Resultado: victoria marginal"), "master")
    ruling = "Resultado Caos contra Enanos: victoria decisiva de Caos"
    assert "victoria decisiva de Caos" in dispute.text
    told = world.reply(dispute, f"{ruling} porque vi la partida")
    assert all("vi la partida" in only(told, seat).text for seat in ("Caos", "Enanos"))
    assert "vi la partida" in game.write("Silvanos", "Órdenes").text
    rule(game, "Incomparecencia de Lagartos")
    assert game.place == (1, "conquest")
    points = {seat: game.player(seat)["empire_points"] for seat in ARMIES}
    assert points == {"Caos": 8, "Enanos": 2, "Silvanos": 6, "Lagartos": 0}

    # He gives a hex to the wrong player, and takes that back.
    place = game.player("Enanos")["hexes"][-1]
    rule(game, f"{place} es de Caos")
    assert place in game.player("Caos")["hexes"]
    rule(game, "Deshaz")
    assert place in game.player("Enanos")["hexes"]

    game.pass_deadline()
    assert game.player("Caos")["empire_points"] == 0
    verdict = end_and_verify(game, "Caos", tmp_path)
    for override in ("Admite historia de Lagartos", "Reabre turno", ruling):
        assert override in verdict
