"""From the invitation to a conquered planet, with nobody but the deadline closing a turn."""

import re
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import unquote

import pytest

from pbem.referee.stored.reply_context import KEY
from tests.support.table import LEGIONS, address_of, only

pytestmark = pytest.mark.slow

# With it Lobos rolls 4 to explore Aurora and 3 to invade it, and Cuervos 2 to hold it.
SEED = "s"


@dataclass(frozen=True)
class Plan:
    """All of it is secret."""

    attributes: str
    skills: tuple[str, str]
    turns: tuple[str, str]


TOROS = Plan(
    "Exploración 4+, Expansión 4+, Exterminación 4+",
    ("Inquebrantables", "Afinidad Tecnológica"),
    ("Guarnición (2) Planeta X\nProducción Dinero", "Producción Dinero"),
)
PLANS = {
    "Lobos": Plan(
        "Exploración 3+, Expansión 6+, Exterminación 3+",
        ("Ataque Rápido", "Diplomáticos"),
        (
            "Hola!\n\ndejo 2 capitulos en fenrak\nexploro aurora\n\nUn saludo",
            "Invado Aurora con cuatro capítulos",
        ),
    ),
    "Cuervos": Plan(
        "Exploración 2+, Expansión 4+, Exterminación 6+",
        ("Tácticas de Terror", "Expertos en Infiltración"),
        ("Guarnición (2) Aurora", ""),
    ),
    "Toros": TOROS,
}
# Other legions, orders, purses and bets, that end in the same public facts.
OTHER_PLANS = {
    "Lobos": Plan(
        "Exploración 4+, Expansión 6+, Exterminación 2+",
        ("Tácticas de Terror", "Inquebrantables"),
        (
            "Guarnición (3) Fenrak\nExplorar Aurora\nProducción Dinero",
            "Guarnición (2) Fenrak\nInvasión (6) Aurora",
        ),
    ),
    "Cuervos": Plan(
        "Exploración 3+, Expansión 3+, Exterminación 6+",
        ("Afinidad Tecnológica", "Ataque Rápido"),
        ("Guarnición (3) Aurora\nOfrezco a Lobos 1$ por 1 Capítulo", ""),
    ),
    "Toros": TOROS,
}


def found_legions(game, plans):
    for seat, plan in plans.items():
        sheet = f"Atributos: {plan.attributes}\nHabilidades: {', '.join(plan.skills)}"
        game.world.post(game.last(seat), f"Legión: {seat} de Ceniza\n{sheet}\n{LEGIONS[seat]}")
    game.world.settle()


def give_orders(game, plans, turn):
    orders = {seat: plan.turns[turn - 1] for seat, plan in plans.items()}
    return {seat: game.write(seat, text) for seat, text in orders.items() if text}


def everything_in(mail):
    """Bar the garrison of 2 that is suggested to whoever holds a planet with 1."""
    text = f"{mail.message.items()} {mail.text} {mail.html}"
    text = re.sub(r"podrías mandar esto:(\s*Guarnición \(2\) \w+)+", "", text)
    return re.sub(r"Añade Guarnición \(2\) \w+", "", text)


def comparable(mail, game):
    """Without what differs between any two matches: their names, keys and digests."""
    text = re.sub(r"[0-9a-f]{16,}", "", f"{mail.subject}\n{mail.body}\n{unquote(mail.html)}")
    pictures = [part.get_content() for name, part in mail.files.items() if name.endswith(".png")]
    return [*KEY.sub("", text).replace(game.name, "").splitlines(), *pictures]


def test_a_planet_is_conquered_by_mail_and_no_report_holds_another_players_secrets(world):
    game, other = (world.open("astartes", name, LEGIONS, SEED) for name in ("mesa1", "mesa2"))
    assert sorted(mail.seat for mail in game.invitations) == sorted([*LEGIONS, "master"])
    found_legions(game, PLANS)
    found_legions(other, OTHER_PLANS)
    assert game.place == (1, "orders")

    receipt = give_orders(game, PLANS, turn=1)["Lobos"]
    assert "Guarnición (2) Fenrak" in receipt.text
    assert "Explorar Aurora" in receipt.text
    give_orders(other, OTHER_PLANS, turn=1)
    assert world.wait(game.deadline - timedelta(minutes=5)) == []
    assert sorted(mail.seat for mail in game.pass_deadline()) == sorted([*LEGIONS, "master"])

    assert "Invasión (4) Aurora" in give_orders(game, PLANS, turn=2)["Lobos"].text
    give_orders(other, OTHER_PLANS, turn=2)
    reminders = game.own(world.wait(game.deadline - timedelta(hours=23)))
    assert [mail.seat for mail in reminders] == ["Cuervos"]
    reports = game.pass_deadline()

    status = world.pbem.status(game.name, "--as", "master")
    assert (status["turn"], status["phase"]) == (3, "orders")
    holdings = {
        seat: (player["planets"], player["chapters"], player["money"])
        for seat, player in status["players"].items()
    }
    # Each began with 5 and 5, and was paid twice. The winner loses 1, and the loser his bet.
    assert holdings == {
        "Lobos": (["Aurora", "Fenrak"], 5 + 2 * 3 - 1, 5 + 2 * 1 - 2 - 2),
        "Cuervos": ([], 5 + 2 * 2 - 2, 5 + 2 * 2),
        "Toros": (["Planeta X"], 5 + 2 * 1, 5 + 2 * (3 + 1 + 1)),
    }
    for seat in LEGIONS:
        report = only(reports, seat)
        assert "Lobos conquista Aurora" in report.text
        assert report.files["mapa.png"].get_content().startswith(b"\x89PNG")
        assert ("[3]" in report.text and "[2]" in report.text) == (seat != "Toros")

    # A bystander could not tell the two matches apart.
    for ours, theirs in zip(game.mails("Toros"), other.mails("Toros"), strict=True):
        assert comparable(ours, game) == comparable(theirs, other), ours.subject
    for seat in LEGIONS:
        assert_only_he_is_told(game, seat)


def assert_only_he_is_told(game, seat):
    own = game.mails(seat)
    keys = [KEY.search(mail.message["Message-ID"])[0] for mail in own]
    garrison = {"Lobos": "(2) Fenrak", "Cuervos": "(2) Aurora", "Toros": "(2) Planeta X"}[seat]
    for secret in (*keys, *PLANS[seat].skills, address_of(seat), garrison):
        assert any(secret in everything_in(mail) for mail in own[1:]) or secret == keys[0], secret
        for rival in LEGIONS.keys() - {seat}:
            # The invitation lists every skill, and was written before there were secrets.
            told = [m.subject for m in game.mails(rival)[1:] if secret in everything_in(m)]
            assert not told, (secret, rival)
