"""Every question gets the same reply in two matches that differ only in a rival's secrets."""

import re
from typing import NamedTuple

import pytest

from pbem.games.values import replace
from pbem.orders.questions.grammar import question_grammar
from pbem.reports.edition import shipped_edition
from tests.questions.scoring import reply_of
from tests.questions.settings import SETTINGS, change_state
from tests.support.stages import astartes_begun_with_a_master_who_plays

# The name that stands for each kind in the examples. The player and the places are the rival's.
NAMES = {
    "PLAYER": {"astartes": "Cuervos", "thule": "Lagartos"},
    "PLANET": "Aurora",
    "SEGMENTUM": "Solar",
    "SKILL": "Apoyo Pesado",
    "ARTEFACT": "Forja Eterna",
    "NATIVES": "Orkos",
    "HEX": "I4",
    "CARD": "Desastre",
    "EPITHET": "el Matador",
    "TARGET": "3+",
    "BONUS": "+1",
}


def _a_quiet_legion(club):
    club.say("Cuervos", "Producción Dinero")


def _a_scheming_legion(club):
    def armed(state):
        legion = state.legions["Cuervos"]
        legion = replace(
            legion,
            attributes=replace(legion.attributes, exploration=6, extermination=2),
            skills=("heavy_support", "fast_attack"),
            artefacts=("Forja Eterna",),
            chapters=17,
            money=23,
            explored=legion.explored | dict.fromkeys(("Fenrak", "Planeta X"), 0),
        )
        return replace(state, legions=state.legions | {"Cuervos": legion})

    change_state(club, armed)
    club.say("Cuervos", "Invasión (7) Fenrak\nEspionaje Planeta X\nGuarnición (5) Aurora")


def _sending(text):
    def send(club):
        def rich(state):
            player = replace(state.players["Lagartos"], brought_forward=90)
            return replace(state, players=state.players | {"Lagartos": player})

        change_state(club, rich)
        club.say("Lagartos", text)

    return send


class Twins(NamedTuple):
    asker: str
    steps: tuple
    one: object
    other: object


def _thule(setting, one, other):
    return Twins(*SETTINGS[setting], _sending(one), _sending(other))


LEGIONS = (_a_quiet_legion, _a_scheming_legion)
CASES = {
    "astartes-player": Twins(*SETTINGS["astartes"], *LEGIONS),
    "astartes-master-who-plays": Twins(
        "master", (astartes_begun_with_a_master_who_plays,), *LEGIONS
    ),
    "thule-events": _thule("thule-events", "Evento: Exploradores", "Evento: Todo o nada"),
    "thule-challenges": _thule("thule-challenges", "Desafío a Caos", "Desafío a Enanos"),
    "thule-crowns": _thule("thule-battles", "Coronas 10", "Coronas 80"),
    "thule-purchases": _thule("thule-conquest", "Reclamar H4", "Incursión"),
}


def _questions(game, each):
    """The examples of every topic: `each` picks among those of one that reads the match."""

    def named(kind):
        name = NAMES[kind[0]]
        return name if isinstance(name, str) else name[game]

    for topic in question_grammar(shipped_edition(game).language).topics:
        for example in each(topic.examples) if topic.kind == "facts" else topic.examples[:1]:
            yield re.sub(rf"\b({'|'.join(NAMES)})\b", named, f"¿{example}?")


def _the_first_and_a_rivals(examples):
    return [examples[0], *[each for each in examples if re.search("PLAYER|PLANET", each)][-1:]]


@pytest.mark.parametrize(
    ("case", "each"),
    [
        ("astartes-player", _the_first_and_a_rivals),
        *(pytest.param(case, list, marks=pytest.mark.slow) for case in CASES),
    ],
)
def test_no_answer_depends_on_a_rivals_secrets(stages, case, each):
    twins, game = CASES[case], case.partition("-")[0]
    one, other = (stages.original(*twins.steps, step) for step in (twins.one, twins.other))
    rival = NAMES["PLAYER"][game]
    assert reply_of(one, rival, "Órdenes") != reply_of(other, rival, "Órdenes")
    leaks = [
        text
        for text in _questions(game, each)
        if reply_of(one, twins.asker, text) != reply_of(other, twins.asker, text)
    ]
    assert leaks == []


def test_a_master_who_does_not_play_is_told_what_the_player_would_be(stages):
    club = stages.original(*SETTINGS["astartes"][1], _a_scheming_legion)
    assert "17 Capítulos y 23$" in reply_of(club, "master", "¿cuánto dinero tiene Cuervos?")
    assert "Eso es secreto" in reply_of(club, "Lobos", "¿cuánto dinero tiene Cuervos?")
