import html
import re
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest

from benchmarks.astartes_balance import crowded, play
from pbem.demo.astartes import PLAYERS
from pbem.games.astartes import GAME
from pbem.games.astartes.events import AstartesEvent
from pbem.games.astartes.orders import (
    AddResources,
    ChooseSkills,
    Explore,
    Garrison,
    GrantArtefact,
    Invade,
    NameLegion,
    Sabotage,
    Scout,
    SetHomeworld,
    SetPlanetOwner,
)
from pbem.games.astartes.refusals import AstartesRefusal, NotStarted
from pbem.games.astartes.state import Planet, Resources
from pbem.games.astartes.view import Caution
from pbem.games.contract import Refusal
from pbem.games.values import members
from pbem.reports.edition import shipped_edition
from pbem.reports.rulebook import look_up, topics_of
from pbem.reports.text_part import to_line, to_text
from tests.games.astartes.table import Table, page, read, rules_with
from tests.games.astartes.wild import wild_turns
from tests.support.golden import assert_golden
from tests.support.scenarios import ScriptedDice


def assert_clean(markup):
    text = to_line(markup)
    assert not re.search(r"None|True|False|Undefined|&\w+;|[{}_]|[ (][.,;]|\s1 Capítulos", text), (
        text
    )
    assert not re.search(r"[a-z][.,][A-ZÁÉ]", text), text


def test_every_refusal_event_and_caution_has_a_macro():
    kinds = {
        each.tag for base in (AstartesRefusal, AstartesEvent, Caution) for each in members(base)
    }
    assert kinds <= shipped_edition("astartes").wording.own_files.keys()


@pytest.mark.parametrize("kind", list(members(AstartesRefusal)))
def test_every_refusal_is_a_sentence(kind):
    samples = {int: [1, 2], str: ["Aurora"], Resources: [Resources(chapters=1, money=2)]}
    choices = {
        name: get_args(hint) if get_origin(hint) is Literal else samples[hint]
        for name, field in kind.model_fields.items()
        if field.is_required() and (hint := field.annotation)
    }
    reader = page(Table().state, "Lobos", rules_with())
    for index in range(max(map(len, choices.values()), default=1)):
        said = reader.say(kind(**{name: each[index % len(each)] for name, each in choices.items()}))
        assert said.endswith(".")
        assert_clean(said)


@pytest.mark.parametrize("game", [play, wild_turns])
def test_all_that_happens_in_a_game_reads_cleanly_for_a_player_and_the_master(game):
    rules = rules_with(last_turn=8, heresy_turn=4)
    for turn in game(rules, 3):
        steps = [outcome for *_, outcome in turn.said if not isinstance(outcome, Refusal)]
        news = [event for step in steps for event in step.events]
        for seat in "Lobos", None:
            before = page(turn.ordered, seat, rules)
            after = page(turn.closed.state, seat, rules, report=turn.closed.report)
            for reader, events in (before, news), (after, turn.closed.events):
                seen = [each for each in events if seat is None or each.seen_by(seat)]
                for macro in "subject", "update":
                    assert_clean(reader.game(macro, seen))
            for macro in "plan", "status", "todo", "phase_name":
                assert_clean(before.game(macro))
        for roll in turn.context.dice.rolls:
            assert roll.label.target in after.game("roll_name", roll.label)


@pytest.mark.slow
def test_every_kind_of_event_reads_cleanly_for_each_of_its_readers():
    rules, table, silent = rules_with(heresy_turn=2), Table.opened("Lobos", "Cuervos"), Table()
    table.close()
    for override in (
        AddResources(seat="Lobos", money=1),
        GrantArtefact(seat="Lobos", artefact="Forja Eterna"),
        SetPlanetOwner(planet="Terra", seat="Lobos"),
    ):
        table.do(GAME.override, override)
    table.do(GAME.close, True)
    table.do(GAME.leave, "Cuervos")
    silent.close(forced=False)
    scouted = Table(dice=ScriptedDice())
    scouted.state = scouted.state.with_legion("Lobos", explored={"Fenrak": 0})
    scouted.give("Lobos", Scout(planet="Aurora"))
    scouted.context.dice.load("Lobos", "scout", [6])
    scouted.close()
    events = table.events + silent.events + scouted.events
    for turn in (*play(rules, 5), *play(rules, 6), *wild_turns(rules, 4), *wild_turns(rules, 5)):
        steps = [outcome for *_, outcome in turn.said if not isinstance(outcome, Refusal)]
        events += [event for step in (*steps, turn.closed) for event in step.events]
    assert {type(event) for event in events} == set(members(AstartesEvent))
    pages = {seat: page(turn.closed.state, seat, rules) for seat in (None, *PLAYERS)}
    for event in events:
        for seat in None, *(event.to or ["Lobos"])[:2]:
            assert_clean(pages[seat].say(event))


def test_a_turns_report_reads_as_it_did():
    dice = ScriptedDice()
    table = Table(dice=dice)
    table.give("Lobos", Garrison(planet="Fenrak", chapters=2), Invade(planet="Aurora", chapters=4))
    table.give("Lobos", Explore(segmentum="Obscurus", name="Albor"))
    table.give(
        "Cuervos", Garrison(planet="Aurora", chapters=2), Sabotage(planet="Fenrak", blame="Toros")
    )
    dice.load("Lobos", "explore", [4])
    dice.load("Lobos", "world", [4, 5, 2, 4, 4])
    dice.load("Lobos", "attack", [3])
    dice.load("Cuervos", "defence", [5])
    dice.load("Cuervos", "sabotage", [6])
    table.close()
    seen = [event for event in table.events if event.seen_by("Lobos")]
    report = to_text(page(table.state, "Lobos", table.rules, report=1).game("update", seen))
    assert_golden(Path(__file__).with_name("report.txt"), report + "\n")


def test_a_report_says_so_when_its_reader_took_no_action():
    table = Table()
    table.give("Lobos", Explore(segmentum="Obscurus"))
    table.close()
    for seat, idle in ("Lobos", False), ("Toros", True):
        seen = [event for event in table.events if event.seen_by(seat)]
        assert ("ninguna acción" in table.text(seat, "update", seen, report=1)) == idle


def test_an_exterminated_legion_reads_that_first():
    table = Table(heresy_turn=2)
    table.state = table.state.with_legion("Lobos", chapters=0)
    table.close()
    seen = [event for event in table.events if event.seen_by("Lobos")]
    assert table.text("Lobos", "subject", seen, report=1).endswith("tu legión ha sido exterminada")
    report = table.text("Lobos", "update", seen, report=1)
    assert "ninguna acción" not in report and "Importancia: 0" in report


def test_a_report_with_a_hundred_planets_is_small():
    turn = crowded(rules_with(), 10, 10, neighbours=9)
    seen = [each for each in turn.closed.events if each.seen_by("L0")]
    report = page(turn.closed.state, "L0", rules_with(), report=1).game("update", seen)
    assert len(turn.closed.state.planets) > 100
    assert len(report.encode()) < 40_000


@pytest.mark.slow
def test_a_crowded_report_leaves_the_full_lists_to_its_unabridged_copy():
    turn = crowded(rules_with(), 41, 4, neighbours=1)
    seen = [each for each in turn.closed.events if each.seen_by("L0")]
    report, copy = (
        page(turn.closed.state, "L0", rules_with(), report=1, unabridged=whole).game("update", seen)
        for whole in (False, True)
    )
    assert "Pide su lista con" in report and "Pide su lista con" not in copy
    assert "Por Importancia:" in report
    assert copy.count("<tr>") > report.count("<tr>") + 40
    assert all(name in copy for name in turn.closed.state.planets)
    assert not all(name in report for name in turn.closed.state.planets)


def test_a_huge_map_still_names_every_planet():
    table = Table()
    names = [f"Roca {number}" for number in range(600)]
    for name in names:
        table.state = table.state.with_planet(Planet(name=name, segmentum="Solar", terrain="Roca"))
    text = table.text("Lobos", "map")
    assert all(name in text for name in names) and len(text) < 10_000


def test_what_a_player_typed_stays_text():
    table = Table.opened("Lobos", "Cuervos")
    table.give("Lobos", NameLegion(name="<b>Lobos</b> & co"), SetHomeworld(terrain="<i>frío"))
    receipt = page(table.state, "Lobos", table.rules).game("plan")
    table.close()
    reader = page(table.state, "Cuervos", table.rules)
    for markup in (
        receipt,
        reader.game("update", table.events),
        reader.game("status") + reader.game("map"),
    ):
        assert "<b>" not in markup and "<i>" not in markup
        assert "<b>Lobos</b> & co" in to_line(markup) and "<i>frío" in to_line(markup)


def examples(markup):
    blocks = re.findall(r'<div class="example">(.*?)</div>', markup)
    return [html.unescape(line) for block in blocks for line in block.split("<br>")]


def test_everybody_can_answer_his_invitation_as_it_is():
    seats = [*PLAYERS, "Ana", "José Luis", "J. Pérez", "Maximiliano Hermenegildo Valdemoro"]
    table = Table.opened(*seats)
    sent = {seat: page(table.state, seat, table.rules).game("invitation") for seat in seats}
    for seat, invitation in sent.items():
        for line in examples(invitation):
            table.give(seat, read(line, table.state, seat, table.rules))
    assert table.state.turn == 1


def test_the_lines_offered_to_finish_a_legion_keep_what_was_chosen():
    table = Table.opened("Lobos")
    table.give(
        "Lobos", SetHomeworld(name="Fenrak", money=2), ChooseSkills(skills=("Apoyo Pesado",))
    )
    for line in examples(page(table.state, "Lobos", table.rules).game("plan")):
        table.give("Lobos", read(line, table.state, "Lobos", table.rules))
    assert table.state.planets["Fenrak"].money == 2
    assert "Apoyo Pesado" in table.state.legions["Lobos"].skills


def test_an_order_in_the_mail_that_starts_the_game_is_asked_for_again():
    waiting, begun = Table.opened("Lobos"), Table()
    assert "aún no ha empezado" in page(waiting.state, "Lobos", rules_with()).say(NotStarted())
    assert "Mándamela otra vez" in page(begun.state, "Lobos", rules_with()).say(NotStarted())


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("invasión", "Invasión"),
        ("apoyo pesado", "Habilidades"),
        ("guarniciones", "Guarniciones e ingresos"),
        ("terra", "La Herejía"),
        ("orkos", "Nativos"),
        ("cómo se gana", "El final de la partida"),
    ],
)
def test_the_rulebook_answers_by_topic(question, title):
    topics = topics_of(shipped_edition("astartes"), rules_with())
    found = look_up(topics, question)
    assert found[0].title == title


def test_every_topic_of_the_rulebook_reads_cleanly():
    for topic in topics_of(shipped_edition("astartes"), rules_with()):
        assert_clean(topic.html)


@pytest.mark.parametrize(
    ("attribute", "action"), [("exploración", "Explorar"), ("expansión", "Colonización")]
)
def test_an_attribute_brings_up_the_action_that_rolls_it(attribute, action):
    topics = topics_of(shipped_edition("astartes"), rules_with())
    assert action in [topic.title for topic in look_up(topics, attribute)]


@pytest.mark.parametrize(
    ("chapters", "said"), [(4, "solo una victoria da el planeta"), (1, "No sobrevive nadie")]
)
def test_an_emptied_planet_is_not_said_to_have_no_survivors_if_attackers_are_left(chapters, said):
    dice = ScriptedDice()
    table = Table(dice=dice, stalemate_empties=True)
    table.give("Lobos", Invade(planet="Aurora", chapters=chapters))
    table.give("Cuervos", Garrison(planet="Aurora", chapters=1))
    dice.load("Lobos", "attack", [1])
    dice.load("Cuervos", "defence", [1])
    table.close()
    seen = [event for event in table.events if event.seen_by("Lobos")]
    assert said in to_line(page(table.state, "Lobos", table.rules, report=1).game("update", seen))
