"""Each language has every term of the rule files, and a rulebook that says the same."""

import re
from collections import Counter

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.orders.rulefiles import load_rules
from pbem.orders.terms import terms_of
from pbem.reports.edition import shipped_edition, shipped_games
from pbem.reports.rulebook import topics_of
from pbem.resources import DEFAULT_LOCALE, RULES, TEMPLATES

TRANSLATIONS = [
    (game, path.parent.parent.name)
    for game in shipped_games()
    for path in sorted(TEMPLATES.parent.glob(f"*/{game}/lines.j2"))
    if path.parent.parent.name != DEFAULT_LOCALE
]
each_translation = pytest.mark.parametrize(("game", "locale"), TRANSLATIONS)


def rules_of(game):
    return load_rules(shipped_edition(game).game.rules, [RULES / game], {})


def astartes_terms(rules):
    worlds = (*rules.sacred_worlds.values(), rules.prize, rules.refuge)
    yield from (*rules.skills.names, *rules.natives, *rules.artefacts)
    yield from (terrain for table in rules.segmenta.values() for terrain in table.terrain)
    yield from (world.terrain for world in worlds)


def thule_terms(rules):
    armies = rules.armies.values()
    described = (*rules.events.values(), *(each for army in armies for each in army.epithets))
    named = (*described, *armies, *rules.terrains.values(), *rules.buildings.values())
    yield from (rules.title, *rules.scenarios)
    yield from (each.name for each in named)
    yield from (each.effect for each in described)


@each_translation
def test_every_name_and_text_of_the_rule_files_is_translated(game, locale):
    rules, translations = rules_of(game), terms_of(game, locale).translations
    terms = {"astartes": astartes_terms, "thule": thule_terms}[game](rules)
    assert not {*terms, *rules.setting_names.values()} - translations.keys()
    assert len(set(translations.values())) == len(translations)
    for text, translated in translations.items():
        assert re.findall(r"{\w+}", text) == re.findall(r"{\w+}", translated)


@each_translation
def test_a_rulebook_has_the_same_sections_paragraphs_and_numbers(game, locale):
    def outline(locale):
        for topic in topics_of(shipped_edition(game, locale), rules_of(game)):
            page = LexborHTMLParser(str(topic.html))
            tags = Counter(node.tag for node in page.css("p, li, tr, code, br"))
            # One die is "1d6" or "D6".
            text = re.sub(r"\b1(?=[dD]\d)", "", page.text(separator=" "))
            yield topic.title, (tags, sorted(re.findall(r"\d+", text)))

    for (_, original), (title, translated) in zip(
        outline(DEFAULT_LOCALE), outline(locale), strict=True
    ):
        assert translated == original, title
