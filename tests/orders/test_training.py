"""The trainer learns a wording that the grammar does not have."""

import pytest

from pbem.orders.learned import opinion, review
from pbem.orders.learned.network import Network
from tests.orders.tables import lines_of, read
from training.examples import examples_of
from training.labelled import mails_of

RIVALS = ("Cuervos", "Halcones", "Víboras")


@pytest.fixture
def learned(tmp_path):
    rows = [(f"Qué frío. Zarandeo a los {rival}", f"Guerra a {rival}") for rival in RIVALS] * 4
    rows += [(f"Qué frío. Envidio a los {rival}", "-") for rival in RIVALS] * 4
    path = tmp_path / "mails.tsv"
    path.write_text("".join(f"{text}\t{label}\tphone\tastartes\n" for text, label in rows))
    return examples_of(list(mails_of(path, tuned=False)))


def test_a_command_is_first_looked_for_where_its_values_are(learned):
    _, examples = learned
    (meant,) = examples[0].meant
    assert (meant.tag, [place.site for place in meant.places]) == ("Declare", [1, 0])
    right = [
        option.value
        for choice, rights in meant.places[0].answers
        for option, is_right in zip(choice.options, rights, strict=True)
        if is_right
    ]
    assert sorted(right) == ["Cuervos", "war"]


@pytest.mark.slow
def test_an_unknown_verb_is_learned_from_labels_alone(learned, monkeypatch):
    pytest.importorskip("torch", reason="needs the `training` extra").set_num_threads(1)
    from training.learner import Learner

    schema, examples = learned
    learner = Learner(examples)
    first, *_, last = learner.passes(60)
    assert last < first
    network = Network(learner.network.stored())
    monkeypatch.setattr(review, "schema_of", lambda locale: schema)
    monkeypatch.setattr(opinion, "trained_network", lambda: network)
    (unread,) = read("Qué frío. Zarandeo a los Toros").unread
    assert lines_of(unread.proposed) == ["Guerra a Toros"]
    assert read("Qué frío. Envidio a los Toros").unread == ()
