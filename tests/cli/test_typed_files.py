"""Settings, rule and map files, as editors and people leave them."""

import pytest

from pbem.resources import UserError, read_toml
from tests.support.command import Command

ISLAND = """\
title = "Campaña del Peñón"
[island]
columns = ["L C B", "B L Montaña C", "C P L B L", "L M C B", "B C L"]
landings = ["A1", "C5", "E1"]
ruins = "C3"
"""
NEW = ("new", "thule", "isla", "--master", "master@example.org")


@pytest.fixture
def pbem(tmp_path):
    return Command(tmp_path / "home").init()


def rules(tmp_path, **texts):
    for name, text in texts.items():
        (tmp_path / f"{name}.toml").write_text(text, "utf-8")
    return [each for name in texts for each in ("--rules", tmp_path / f"{name}.toml")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_and_a_map_saved_on_windows_work(pbem, tmp_path, encoding):
    island = tmp_path / "isla.toml"
    for file, text in ((island, ISLAND), (pbem.settings, "# Año\n" + pbem.settings.read_text())):
        file.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    pbem(*NEW, "--rules", island)
    assert pbem("export", "isla").json[0]["rules"]["title"] == "Campaña del Peñón"
    hexes = pbem("status", "isla", "--json").json[0]["map"]
    assert (len(hexes), hexes["B3"]["terrain"]) == (19, "mountain")


@pytest.mark.parametrize("ending", ["", "\nlast = 0.250\n"])
@pytest.mark.parametrize(
    "line",
    [
        "address = “a@example.org”",
        "keep_days\u00a0= 3",
        "bonus = –1",
        "poll_seconds = 2,5",
        "mail_bytes = 25 000 000",
        "first = 2",
        "rehearsal = True",
        "address = a@example.org",
        "turn_length = 7d",
        "```toml",
    ],
)
def test_bad_toml_is_refused_with_its_file_its_line_and_the_parsers_message(tmp_path, line, ending):
    file = tmp_path / "typed.toml"
    file.write_text(f"first = 1\n{line}{ending}", "utf-8")
    with pytest.raises(UserError) as refusal:
        read_toml(file)
    assert str(refusal.value) == f"{file} is not valid TOML: {refusal.value.__cause__}"
    assert "line 2" in str(refusal.value) and line not in str(refusal.value)


def test_spanish_thousands_are_not_read_as_a_small_number(tmp_path):
    file = tmp_path / "typed.toml"
    file.write_text("daily_quota = 2.000", "utf-8")
    with pytest.raises(UserError, match=r"typed\.toml: 2\.000 is ambiguous"):
        read_toml(file)


def test_a_word_processors_document_is_refused(pbem):
    pbem.settings.write_bytes(b'{\\rtf1\\ansi address = "juego@example.org"}')
    assert "pbem.toml is not valid TOML" in pbem.refuses("status")


def test_an_empty_rule_file_does_not_open_a_match_with_the_usual_rules(pbem, tmp_path):
    assert "isla.toml: it sets nothing" in pbem.refuses(*NEW, *rules(tmp_path, isla=""))


def test_a_bad_rule_names_the_file_that_has_it(pbem, tmp_path):
    files = rules(tmp_path, a="[settings]\nevents_day = 99", b="[settings]\ncrowns_day = 8")
    why = pbem.refuses(*NEW, *files, "--set", "results_day=20")
    assert "a.toml: settings.events_day" in why


def test_a_misspelt_rule_is_offered_the_right_key(pbem, tmp_path):
    why = pbem.refuses(*NEW, *rules(tmp_path, a="[terrains.mountain]\nsurchage = 2"))
    assert "a.toml: terrains.mountain.surchage: unknown key: did you mean surcharge?" in why


def test_a_map_too_small_for_its_players_is_refused(pbem, tmp_path):
    players = [each for name in "abcd" for each in ("--player", f"{name}@example.org")]
    assert "no landing point" in pbem.refuses(*NEW, *players, *rules(tmp_path, isla=ISLAND))
