"""Export, import and verify."""

import hashlib
import json

import pytest

from pbem.cli import run
from pbem.referee.commit.record import RecordedEntry, seal_of
from tests.support.table import Club, crusade, letter, only

SECRET = "tres tristes tigres"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """The record of a match with a review, a changed die, an undo and a reopening."""
    club = crusade(Club(tmp_path_factory.mktemp("home")), seed=SECRET)
    assert hashlib.sha256(SECRET.encode()).hexdigest() in club.mails[0].text
    club.write("Lobos", "Explorar Aurora\nExplorar Solar\nMensaje a Toros: pacto secreto")
    for line in (
        "Suma 2$ a Lobos porque sí",
        "Deshaz",
        "Invita a Osos osos@example.org",
        "Regla last_turn: 9",
        "Revisión: sí",
        "Resuelve",
        "Dado 1 = 6",
        "Publica",
        "Reabre turno",
        "Confirmo",
        "Revisión: no",
        "Resuelve",
        "Termina",
    ):
        assert not any("no he aplicado" in mail.subject for mail in club.say("master", line))
    last = club.last("Lobos")
    assert SECRET in last.text
    assert not any(SECRET in mail.text for mail in club.mails if "Fin de la" not in mail.subject)
    return last.files["cruzada.json"].get_content()


@pytest.fixture
def verify(tmp_path, capsys):
    def verify(document, *options):
        path = tmp_path / "record.json"
        path.write_text(json.dumps(document))
        code = run(["verify", str(path), *options])
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    return verify


def entry_with(record, found):
    return next(entry for entry in record["journal"] if found(entry))


def test_a_true_record_is_sound_and_its_overrides_are_listed(finished, verify):
    code, printed = verify(json.loads(finished))
    assert code == 0, printed
    for override in ("Suma 2$ a Lobos (sí)", "Deshaz", "Reabre turno", "was set to 6"):
        assert override in printed


def test_the_record_holds_no_address_key_or_private_message(finished):
    for private in (b"@", b"pacto secreto", b'"k0'):
        assert private not in finished


def test_one_changed_die_is_found(finished, verify):
    record = json.loads(finished)
    entry = entry_with(record, lambda entry: entry["report"] == 1)
    roll = next(roll for roll in entry["rolls"] if not roll["fixed"])
    roll["value"] = roll["value"] % 6 + 1
    code, printed = verify(record)
    assert code == 1
    assert f"turn 1, journal entry {entry['number']}" in printed


def test_one_changed_order_is_found(finished, verify):
    record = json.loads(finished)
    entry = entry_with(record, lambda entry: "Aurora" in str(entry["move"]) and entry["turn"])
    entry["move"] = json.loads(json.dumps(entry["move"]).replace("Aurora", "Planeta X"))
    code, printed = verify(record)
    assert code == 1
    assert f"entry {entry['number']} (Give Lobos)" in printed


def resealed(record):
    """Whoever has the record has the secret, so he can seal his forgery."""
    for entry in record["journal"]:
        entry["seal"] = seal_of(SECRET, RecordedEntry.model_validate(entry))
    return record


def test_a_resealed_order_still_breaks_its_turns_digest(finished, verify):
    record = json.loads(finished)
    entry = entry_with(record, lambda entry: "Aurora" in str(entry["move"]) and entry["turn"])
    entry["move"] = json.loads(json.dumps(entry["move"]).replace("Aurora", "Planeta X"))
    assert "the orders of turn 1 do not give its digest" in verify(resealed(record))[1]


def test_a_resealed_outcome_breaks_the_replay(finished, verify):
    record = json.loads(finished)
    entry_with(record, lambda entry: entry["report"] == 1)["events"].pop()
    assert "another outcome" in verify(resealed(record))[1]


def test_another_versions_moves_are_checked_but_not_replayed(finished, verify):
    record = json.loads(finished)
    entry_with(record, lambda entry: entry["report"] == 1)["version"] = "0.9"
    code, printed = verify(resealed(record))
    assert code == 0
    assert "not replayed: 1." in printed


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda record: record.update(secret="otro"), "does not match"),
        (lambda record: record["journal"].pop(3), "entry 4 is missing"),
        (lambda record: record["journal"].pop(), "entries"),
        (lambda record: record.update(format=99), "newer pbem"),
        (lambda record: record.pop("journal"), "damaged at journal"),
        (lambda record: record.clear(), "neither"),
    ],
)
def test_other_damage_is_named(finished, verify, change, why):
    record = json.loads(finished)
    change(record)
    code, printed = verify(record)
    assert (code, why in printed) == (1, True)


def test_the_published_hash_can_be_given(finished, verify):
    assert verify(json.loads(finished), "--hash", "0" * 64)[0] == 1


@pytest.mark.slow
def test_an_imported_match_is_whole_and_plays_on(astartes, tmp_path, capsys):
    photo = ("foto.png", "image/png", bytes(range(256)))
    astartes.write("Lobos", "Explorar Solar")
    story = astartes.write("Toros", "Historia\nAmanecía.\nExplorar Ultima", files=[photo])
    held = only(astartes.deliver(letter("cuervos@example.org", "Producción Dinero")), "Cuervos")
    file = tmp_path / "cruzada.json"
    assert run(["--home", str(astartes.home.path), "export", "cruzada", "--out", str(file)]) == 0
    assert run(["verify", str(file)]) == 0

    other = crusade(Club(tmp_path / "other"), name="previa")
    other.write("Lobos", "Mensaje a todos: hola")
    assert run(["--home", str(other.home.path), "import", str(file)]) == 0
    other.match, other.now = "cruzada", astartes.now
    assert other.collect() == []
    assert other.status("master") == astartes.status("master")
    other.reply(held, "sí")
    assert other.plan("Cuervos") == ["Producción Dinero"]
    assert only(other.reply(story, "no"), "Lobos").files["foto.png"].get_content() == photo[2]
    other.pass_deadline()
    assert other.status()["turn"] == 2

    assert run(["--home", str(other.home.path), "import", str(file)]) == 1
    assert "already a match" in capsys.readouterr().err
