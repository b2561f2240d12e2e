"""Every problem is put into words."""

from importlib import import_module

from pbem.games.values import members
from pbem.orders import problems
from pbem.orders.reading import Problem
from tests.orders.tables import situation_in
from tests.support.pages import page_of, to_text

FACTS = {"typed": "auroa", "meant": "Aurora", "nearest": ("Aurora", "Marte"), "words": "a lo bruto"}
FACTS |= {"least": 1, "most": 8, "limit": 500}
FACTS |= {"graded": True, "seat": "Cuervos", "count": 3}


def worded(problem):
    game = "astartes" if "astartes" in type(problem).__module__ else "thule"
    situation = situation_in(game)
    return to_text(page_of(game, view=situation.view, rules=situation.rules).say(problem))


def test_every_problem_shows_its_facts():
    import_module("pbem.orders.astartes")
    import_module("pbem.orders.thule")
    # The referee has problems of its own, and tests their wording.
    for kind in (k for k in members(Problem) if k.__module__.startswith("pbem.orders")):
        facts = {field: FACTS[field] for field in kind.model_fields}
        text = " ".join(worded(kind(**facts)).split())
        assert text.endswith(".")
        shown = [fact for fact in facts.values() if not isinstance(fact, tuple | bool)]
        assert all(str(fact) in text for fact in shown)


def test_an_unknown_name_lists_the_nearest():
    assert "Aurora o Marte" in worded(problems.UnknownName(typed="x", nearest=("Aurora", "Marte")))
