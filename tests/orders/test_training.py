"""The trainer learns a wording that the grammar does not have."""

from pbem.orders.learned import review
from tests.orders.tables import lines_of, read
from training.examples import mails_of
from training.learner import Learner

RIVALS = ("Cuervos", "Halcones", "Víboras")


def test_an_unknown_verb_is_learned_from_labels_alone(tmp_path, monkeypatch):
    rows = [(f"Qué frío. Zarandeo a los {rival}", f"Guerra a {rival}") for rival in RIVALS] * 4
    rows += [(f"Qué frío. Envidio a los {rival}", "-") for rival in RIVALS] * 4
    path = tmp_path / "mails.tsv"
    path.write_text("".join(f"{text}\t{label}\tphone\tastartes\n" for text, label in rows))
    mails = list(mails_of(path, tuned=False)) * 5
    weights = Learner(mails).fit()
    assert weights.tables == Learner(mails).fit().tables
    monkeypatch.setattr(review, "weights_of", lambda locale: weights)
    (unread,) = read("Zarandeo a los Toros").unread
    assert lines_of(unread.proposed) == ["Guerra a Toros"]
    assert read("Envidio a los Toros").unread == ()
