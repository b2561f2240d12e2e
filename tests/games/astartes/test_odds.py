import pytest

from pbem.games.astartes import GAME
from pbem.games.astartes.orders import AskOdds
from tests.games.astartes.table import Table


def odds(table, **query):
    answer = GAME.answer(table.view("Lobos"), AskOdds(**query), table.rules)
    return answer.taken, answer.emptied, answer.held


@pytest.mark.parametrize(
    ("attackers", "defenders", "expected"),
    [
        (1, 1, (0, 27, 9)),
        (2, 1, (20, 13, 3)),
        (1, 2, (0, 13, 23)),
        (2, 2, (9, 9, 18)),
        (3, 2, (16, 8, 12)),
        (4, 2, (25, 5, 6)),
        (6, 2, (30, 0, 6)),
        (1, 0, (5, 0, 1)),
    ],
)
def test_the_odds_between_plain_legions_are_exact(attackers, defenders, expected):
    assert odds(Table(), attackers=attackers, defenders=defenders) == expected


def test_the_odds_count_the_writers_skills():
    table = Table()
    skills = ("Tropas de Choque", "Maestros Estrategas")
    table.state = table.state.with_legion("Lobos", skills=skills)
    # At +3 and -4, he fails only if the d8 and the d6 both show 4 or less.
    assert odds(table, attackers=2, defenders=0, defences=4) == (48 - 16, 0, 16)


def test_the_odds_count_the_rivals_attribute():
    # The attacker needs a 4, and the defender to miss a 6.
    assert odds(Table(), attackers=2, defenders=2, rival=6)[0] == 3 * 5


def test_the_answer_gives_taken_empty_and_held_in_that_order():
    table = Table()
    answer = GAME.answer(table.view("Lobos"), AskOdds(attackers=4, defenders=2), table.rules)
    text = table.text("Lobos", "Odds", answer)
    assert text.index("69,4 %") < text.index("13,9 %") < text.index("16,7 %")


def test_an_impossible_battle_has_no_odds():
    table = Table()
    query = AskOdds(attackers=0, defenders=2)
    assert GAME.answer(table.view("Lobos"), query, table.rules).kind == "OutOfRange"
