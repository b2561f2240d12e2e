"""Two servers on one database, and a PostgreSQL that goes away."""

from collections import Counter

import pytest

from tests.end_to_end.world import world_in
from tests.support.postgresql import PASSWORD
from tests.support.table import LEGIONS, legion, only

pytestmark = pytest.mark.slow


def crusade(world):
    game = world.open("astartes", "cruzada", LEGIONS)
    for seat in LEGIONS:
        world.post(game.last(seat), legion(seat))
    world.settle()
    return game


def repeated(mails, header):
    counts = Counter(mail.message[header] for mail in mails if mail.message[header])
    return [value for value, times in counts.items() if times > 1]


def test_two_servers_handle_each_mail_and_deadline_once_and_send_each_mail_once(
    tmp_path, database_url
):
    with world_in(tmp_path, database_url) as world:
        # Only PostgreSQL can be shared between homes.
        second = world.new_home("second") if database_url else world.pbem
        with world.pbem.serving(), second.serving():
            game = crusade(world)
            for turn in (1, 2, 3):
                digest, reports = game.last("master"), [game.last(seat) for seat in LEGIONS]
                for _ in range(5):
                    world.post(digest, "Suma 1$ a Lobos")
                for report in reports:
                    world.post(report, "Producción Dinero")
                # The deadline falls while both are still busy with that mail.
                mails = game.pass_deadline()
                answers = [mail for mail in mails if mail.message["In-Reply-To"]]
                assert len(answers) == 5 + len(LEGIONS)
                told = [mail.seat for mail in mails if f"Informe del turno {turn}" in mail.subject]
                assert sorted(told) == sorted(LEGIONS)
                assert game.place == (turn + 1, "orders")
        assert world.settle() == []
        # Fenrak lacks its garrison, so all that he earns is the master's five and one produced.
        assert game.player("Lobos")["money"] == 5 + 3 * (5 + 1)
    assert repeated(world.mails, "Message-ID") == repeated(world.mails, "In-Reply-To") == []


def test_an_order_that_came_while_postgresql_was_down_counts_once_it_is_back(tmp_path, postgresql):
    with world_in(tmp_path, postgresql.new_database()) as world, world.pbem.serving() as server:
        game = crusade(world)
        postgresql.stop()
        try:
            world.post(game.last("Lobos"), "Producción Dinero")
            server.wait_for("the database failed")
            refused = world.pbem.run("deliver", stdin=b"From: a@example.org\n\nhola", code=75)
        finally:
            postgresql.start()
        receipt = only(game.pass_deadline(), "Lobos", answers=True)
        assert "Producción Dinero" in receipt.text
        assert (game.place, game.player("Lobos")["money"]) == ((2, "orders"), 5 + 1)
    assert PASSWORD not in server.log + refused.stderr
    assert repeated(world.mails, "Message-ID") == []


def test_restore_refuses_while_another_homes_server_runs_even_after_an_outage(tmp_path, postgresql):
    with world_in(tmp_path, postgresql.new_database()) as world:
        second, backup = world.new_home("second"), tmp_path / "backup.zip"
        with world.pbem.serving():
            game = world.open("astartes", "cruzada", LEGIONS)
            second.run("backup", backup)
            assert "stop every one" in second.run("restore", backup, "--force", code=1).stderr
            postgresql.stop()
            postgresql.start()
            world.post(game.last("Lobos"), legion("Lobos"))
            world.settle()
            assert "stop every one" in second.run("restore", backup, "--force", code=1).stderr
        second.run("restore", backup, "--force")
