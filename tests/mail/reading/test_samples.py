"""The public mail samples, which are not part of the repository."""

import json
from pathlib import Path

import pytest

from pbem.mail.reading import read_file

SAMPLES = Path(__file__).parents[3] / "../shared/mail-samples"

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the mail samples are absent")


def samples(*kinds):
    manifest = json.loads((SAMPLES / "manifest.json").read_text(encoding="utf-8"))
    return [(s, read_file(SAMPLES / s["file"])) for s in manifest if s["kind"] in kinds]


def holds(letter, fragment):
    return " ".join(fragment.split()) in " ".join(letter.text.split())


def test_no_reply_loses_its_new_text():
    lost = [
        sample["file"]
        for sample, letter in samples("reply")
        if not all(holds(letter, fragment) for fragment in sample["must_contain"])
    ]
    assert lost == []


def test_at_least_132_replies_lose_their_quote():
    replies = samples("reply")
    leaking = [
        sample["file"]
        for sample, letter in replies
        if any(holds(letter, fragment) for fragment in sample["must_not_contain"])
    ]
    assert len(replies) - len(leaking) >= 132, leaking


def test_every_bounce_and_automatic_reply_is_automatic():
    kinds = [letter.kind for _, letter in samples("bounce", "autoreply")]
    assert len(kinds) == 53
    assert "letter" not in kinds


def test_no_human_mail_is_automatic():
    assert {letter.kind for _, letter in samples("reply")} == {"letter"}
