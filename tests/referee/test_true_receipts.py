"""Whatever a mail mixes, its receipt tells each part once, and as what came of it."""

import random
import re

import pytest

from tests.support.table import only, reply_to

# Each has a word that no other has, by which its mentions are found.
VALID = {
    "Explorar Solar": "exploro solar",
    "Explorar Ultima": "a por ellos!!! exploro ultima, que ya toca",
    "Guarnición (3) Fenrak": "Guarnición (3) Fenrak",
    "Doy a Toros 1$": "le doy 1$ a los toros",
}
REFUSED = {"Invasión (50) Aurora": "invado aurora con 50", "Doy a Cuervos 99$": "Doy a Cuervos 99$"}
DOUBTFUL = ["¿fortifico fenrak?", "colonizo mordor", "espío"]
SMALL_TALK = "menuda semanita llevo"
TALK = ["ayer soñé con Marte", SMALL_TALK, "esto esta mal, arreglalo"]
ANSWERS = ["sí", "no", "vale", "confirmo", "solo la 1", "la 2 también", "con 3", "a los toros"]


def section(text, start):
    """The list under a heading of a receipt's text part."""
    return text.partition(f"{start}\n")[2].lstrip("\n").partition("\n\n")[0]


def check(club, parts, mails, before):
    receipt = only(mails, "Lobos", answers=True)
    text, noted = receipt.text, section(receipt.body, "Apuntado:")
    plan, left_out = club.plan("Lobos"), text.partition("No he tomado como orden")[2][:300]
    for line in set(plan) - set(before):
        assert line in noted
    for line in set(before) - set(plan):
        assert line in text and "Atención" in receipt.subject
    for line, typed in (VALID | REFUSED).items():
        if typed in parts:
            assert (line in noted) != (f"No vale «{line}»" in text)
            assert typed[-12:] not in left_out.partition("Si era para")[0]
    for line in REFUSED:
        assert line not in noted
    # An offer to pass words on shows them again, and a reminder quotes an earlier mail.
    told = re.sub(r"¿Se lo paso .*? Si es para otro|Empieza así: «.*?»", "", text)
    for typed in (each.strip("¿?") for each in set(parts) & {*DOUBTFUL, *TALK}):
        assert typed in text or typed == SMALL_TALK, receipt.body
        assert told.count(typed) <= 1, receipt.body
    if set(parts) & {*REFUSED.values(), *DOUBTFUL}:
        assert "Recibido" not in receipt.subject
    if "Recibido" in receipt.subject:
        assert noted or "va de camino" in text or "lo dejo como estaba" in text


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 30))]
)
def test_a_receipt_is_true_and_whole(astartes, seed):
    dice = random.Random(seed)
    for _ in range(8):
        pieces = [*VALID.values(), *REFUSED.values(), *DOUBTFUL, *TALK]
        parts = dice.sample(pieces, dice.randint(1, 4))
        parts = dice.choice([parts, parts, [dice.choice(ANSWERS)]])
        before = astartes.plan("Lobos")
        mails = astartes.deliver(reply_to(astartes.last("Lobos"), "\n\n".join(parts)))
        check(astartes, parts, mails, before)
