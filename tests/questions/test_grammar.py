"""Each language declares every topic, and each topic has its answer."""

import re
from collections import Counter

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.orders.questions.grammar import question_grammar
from pbem.orders.questions.wording import BONUS, NUMBER, TARGET, Words
from pbem.orders.rulefiles import load_rules
from pbem.referee.apply.table_answers import TABLE_ANSWERS
from pbem.reports.answering import answerers_of
from pbem.reports.edition import shipped_edition, shipped_games
from pbem.reports.passages import RuleIndex
from pbem.reports.rulebook import topics_of
from pbem.resources import DEFAULT_LOCALE, grammar_in, locales_of, read_toml

EDITIONS = [(game, locale) for game in shipped_games() for locale in locales_of(game)]
LISTS = ("cues", "senses", "terms", "subjects")
each_edition = pytest.mark.parametrize(("game", "locale"), EDITIONS)


def topics(game, locale):
    return question_grammar(shipped_edition(game, locale).language).topics


@each_edition
def test_a_language_has_every_topic_and_finds_the_same_rules(game, locale):
    def outline(locale):
        return {(each.kind, each.name, bool(each.rule)) for each in topics(game, locale)}

    assert outline(locale) == outline(DEFAULT_LOCALE)


@each_edition
def test_every_topic_says_what_it_is_about_in_its_own_language(game, locale):
    others = {each.about for each in topics(game, DEFAULT_LOCALE) if locale != DEFAULT_LOCALE}
    answered = [each for each in topics(game, locale) if each.kind != "other"]
    assert [each.name for each in answered if each.about in {"", *others}] == []


@each_edition
def test_every_topic_has_its_answer(game, locale):
    edition = shipped_edition(game, locale)
    say = edition.wording.environment.globals["_"]
    rules = load_rules(edition.game.rules, [edition.rules])
    for topic in topics(game, locale):
        if topic.kind in ("howto", "faq"):
            assert say(f"{topic.kind}.{topic.name}", rules=rules, segmenta="")
        assert topic.rule or topic.kind != "rules"
    facts = {topic.name for topic in topics(game, locale) if topic.kind == "facts"}
    assert facts == TABLE_ANSWERS.keys() | answerers_of(game).keys()


@pytest.mark.parametrize("locale", locales_of(shipped_games()[0]))
def test_every_list_that_a_phrase_names_is_declared(locale):
    tables = list(map(read_toml, (grammar_in(locale) / "questions").glob("words/*.toml")))
    declared = {NUMBER, TARGET, BONUS, "ANY_SUBJECT"}
    for table in tables:
        declared |= set(table["names"].split())
        declared |= {name for group in LISTS for name in table.get(group, ())}
    worded = str(tables).replace("\\n", " ")
    assert set(re.findall(r"\b[A-Z][A-Z_]+\b", worded)) - declared == set()


@pytest.mark.slow
@each_edition
def test_the_words_of_each_rule_are_those_of_a_passage(game, locale):
    edition = shipped_edition(game, locale)
    grammar = question_grammar(edition.language)
    book = topics_of(edition, load_rules(edition.game.rules, [edition.rules]))
    index, strays = RuleIndex(book, grammar), {}
    for topic in (each for each in grammar.topics if each.rule):
        html = index.located(topic.rule)
        passage = LexborHTMLParser(html).text(separator=" ")
        wanted = set(Words.plain(grammar, topic.rule).words) - grammar.small
        if 3 * len(wanted - set(Words.plain(grammar, passage).words)) > len(wanted):
            strays[topic.name] = passage
    assert strays == {}


@each_edition
def test_no_example_is_given_for_two_topics(game, locale):
    counts = Counter(example for topic in topics(game, locale) for example in set(topic.examples))
    assert [example for example, count in counts.items() if count > 1] == []
