"""The questions of past blind sets keep their answers."""

import pytest

from tests.questions.scoring import SETS, rows_of, topics_in


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(SETS.glob("*.tsv")), ids=lambda path: path.stem)
def test_each_question_is_answered_on_its_topics(stages, path):
    rows = [row for row in rows_of(path) if row.topics]
    missed = {
        row.mail: found
        for row in rows
        if not set(row.topics.split(" & ")) <= (found := topics_in(stages, row.setting, row.mail))
    }
    assert len(rows) > 70
    assert missed == {}
