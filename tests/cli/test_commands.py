"""The commands, flags and JSON that scripts rely on."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from pbem.cli import app, run
from tests.support.command import Command
from tests.support.process import Pbem
from tests.support.table import SERVER, Mail, legion, letter, reply_to

NOW = ("--now", "2027-01-03T10:00:00Z")
MASTER = ("--master", "master@example.org")
PLAYERS = ("--player", "Lobos <lobos@example.org>", "--player", "Toros <toros@example.org>")
MANUAL = Path(__file__).parents[2] / "docs" / "command-line.md"


@pytest.fixture
def empty(tmp_path):
    return Command(tmp_path / "home").init("--rehearsal")


@pytest.fixture
def pbem(astartes):
    """On turn 1 of `cruzada`."""
    pbem = Command(astartes.home.path)
    pbem.edit("rehearsal = false", "rehearsal = true")
    return pbem


def sent_to(pbem, address):
    mails = (Mail(0, address, None, f.read_bytes()) for f in pbem.home.glob("outbox/new/*"))
    return [mail for mail in mails if address in mail.message["To"]]


def test_a_match_is_played_from_the_console(empty):
    opened = empty("new", "astartes", "cruzada", *MASTER, *PLAYERS, "--set", "last_turn=9", *NOW)
    assert "Lobos, Toros" in opened.out and str(empty.home / "outbox") in opened.out
    (setup,) = empty("status", "cruzada", "--json").json
    assert (setup["turn"], setup["phase"], setup["deadline"]) == (0, "setup", None)

    (invitation,) = sent_to(empty, "lobos@example.org")
    empty("deliver", *NOW, stdin=reply_to(invitation, legion("Lobos")))
    assert len(sent_to(empty, "lobos@example.org")) == 2
    empty("say", "cruzada", "--as", "Toros", *NOW, stdin=legion("Toros").encode("cp1252"))
    assert "Explorar" in empty("say", "cruzada", "--as", "lobos", "Explorar Solar", *NOW).out

    (state,) = empty("status", "cruzada", "--as", "Lobos", "--json", *NOW).json
    heading = [state[key] for key in ("match", "game", "turn", "phase", "deadline")]
    assert heading == ["cruzada", "astartes", 1, "orders", "2027-01-10T21:00:00Z"]
    assert state["players"]["Lobos"]["planets"] == ["Fenrak"]
    assert {"chapters", "money"} <= state["players"]["Lobos"].keys()
    assert not {"chapters", "money"} & state["players"]["Toros"].keys()
    assert state["waiting_on"] == ["Toros"]

    late = ("--now", "2027-01-10T21:00:01Z")
    empty("say", "cruzada", "--as", "Toros", "Estado", *late)
    assert empty("status", "cruzada", "--json", *late).json[0]["turn"] == 1
    empty("tick", *late)
    assert empty("status", "cruzada", "--json").json[0]["turn"] == 2


def test_thule_has_its_own_keys_in_json_and_no_map_dump_in_text(empty):
    empty("new", "thule", "isla", *MASTER, *PLAYERS, *NOW)
    (state,) = empty("status", "isla", "--json").json
    assert (state["turn"], state["phase"], state["battles"]) == (0, "setup", [])
    assert {"hexes", "crowns", "empire_points"} <= state["players"]["Lobos"].keys()
    assert max(map(len, empty("status", "isla").out.splitlines())) < 100


def test_public_status_holds_no_secret_and_the_masters_holds_all(pbem):
    def lobos(*seat):
        return pbem("status", "cruzada", "--json", *seat).json[0]["players"]["Lobos"]

    assert "money" not in lobos()
    assert "money" in lobos("--as", "master")


def test_check_sorts_each_line_and_changes_nothing(pbem, astartes, tmp_path):
    first, second = tmp_path / "a.txt", tmp_path / "b.eml"
    first.write_text("exploro solar\nInvasión (99) Planeta X\nMapa\nInvasión (2)\n", "utf-8")
    second.write_bytes(reply_to(astartes.last("Lobos"), "Explorar Solar"))
    one, two = pbem("check", "cruzada", "--as", "Lobos", first, second, "--json", *NOW).json
    assert (one["file"], two["file"]) == (str(first), str(second))
    explore, invade = one["orders"]
    assert explore["refused"] is None and two["orders"] == [explore]
    assert invade["text"] == "Invasión (99) Planeta X" and invade["refused"]
    assert one["queries"] == ["Mapa"]
    assert [(each["line"], bool(each["why"])) for each in one["unread"]] == [("Invasión (2)", True)]
    assert not astartes.plan("Lobos") and not astartes.collect()
    shown = pbem("check", "cruzada", "--as", "Lobos", first, *NOW).out
    assert re.findall(r"^  (\w+)", shown, re.MULTILINE) == ["order", "refused", "query", "unread"]


def test_check_finds_no_order_in_mail_that_the_server_would_ignore(pbem, tmp_path):
    file = tmp_path / "away.eml"
    away = {"Auto-Submitted": "auto-replied"}
    file.write_bytes(letter("lobos@example.org", "Explorar Solar", headers=away))
    (verdict,) = pbem("check", "cruzada", "--as", "Lobos", file, "--json", *NOW).json
    assert (verdict["kind"], verdict["orders"]) == ("autoreply", [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_check_reads_an_order_file_saved_on_windows(pbem, tmp_path, encoding):
    file = tmp_path / "orders.txt"
    file.write_bytes("Invasión (2) Planeta X\r\nÓrdenes\r\n".encode(encoding))
    (verdict,) = pbem("check", "cruzada", "--as", "Lobos", file, "--json", *NOW).json
    assert [order["text"] for order in verdict["orders"]] == ["Invasión (2) Planeta X"]
    assert verdict["queries"] == ["Órdenes"]


def test_read_needs_no_home(tmp_path):
    files = {
        "a.eml": letter("ana@example.org", "Hola\n\n> Explorar"),
        "b.txt": "Invasión\r\n".encode("cp1252"),
        "c.html": b"<p>Listo</p><blockquote>Explorar</blockquote>",
        "d.eml": letter("ana@example.org", "Fuera", headers={"Auto-Submitted": "auto-replied"}),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    found = Command(tmp_path / "none")("read", *(tmp_path / name for name in files), "--json").json
    assert [Path(each["file"]).name for each in found] == list(files)
    assert [each["kind"] for each in found] == ["letter", "letter", "letter", "autoreply"]
    assert [each["text"].strip() for each in found[:3]] == ["Hola", "Invasión", "Listo"]


def test_a_mail_cannot_drive_the_terminal(pbem, tmp_path):
    file = tmp_path / "a.txt"
    file.write_text("Invasión \x1b[2J\x9b2J", "utf-8")
    for command in (("read", file), ("check", "cruzada", "--as", "Lobos", file)):
        printed = pbem(*command).out
        assert "Invasión" in printed and not {"\x1b", "\x9b"} & set(printed)


def test_a_seed_fixes_the_secret_and_is_warned_of_outside_a_rehearsal(tmp_path, empty):
    seeded = ("new", "astartes", "cruzada", *MASTER, "--seed", "tigres")
    assert not empty(*seeded).err
    assert empty("export", "cruzada").json[0]["secret"] == "tigres"
    assert "foresee" in Command(tmp_path / "real").init()(*seeded).err


@pytest.mark.parametrize(
    "command",
    [
        ("new", "astartes", "otra", *MASTER),
        ("tick",),
        ("say", "cruzada", "--as", "Lobos", "Listo"),
        ("check", "cruzada", "--as", "Lobos", __file__),
        ("status",),
    ],
    ids=lambda command: command[0],
)
def test_only_a_rehearsal_takes_the_time(astartes, command):
    assert "--rehearsal" in Command(astartes.home.path).refuses(*command, *NOW)


NEW = ("new", "astartes", "otra", *MASTER)
MISTAKES = [
    (("init", "--address", SERVER), "already exists"),
    (("new", "ajedrez", "otra", *MASTER), "astartes or thule"),
    (("new", "astartes", "CRUZADA", *MASTER), "already a match named cruzada"),
    (("new", "astartes", "../otra", *MASTER), "cannot name a match"),
    (("new", "astartes", "otra", "--master", "manu"), "not a mail address"),
    (("new", "astartes", "otra", "--master", SERVER), "the server's own"),
    ((*NEW, "--player", "Ana ana@example.org"), "Ana <ana@example.org>"),
    ((*NEW, "--player", "Ana <a@example.org>", "--player", "ana <b@example.org>"), "twice"),
    ((*NEW, "--player", "Ana <a@example.org>", "--player", "Bea <A@example.org>"), "another"),
    ((*NEW, "--set", "last_turn"), "KEY=VALUE"),
    ((*NEW, "--set", "turn_lenght=3d"), "did you mean turn_length?"),
    ((*NEW, "--set", "timzone=UTC"), "did you mean timezone?"),
    ((*NEW, "--set", "last_turn=doce"), "last_turn"),
    ((*NEW, "--set", "timezone=Madrid"), "Europe/Madrid"),
    ((*NEW, "--set", "review=quizá"), "true nor false"),
    ((*NEW, "--rules", "missing.toml"), "cannot read missing.toml"),
    (("say", "otra", "--as", "Lobos", "Listo"), "matches: cruzada"),
    (("say", "cruzada", "--as", "Osos", "Listo"), "choose from"),
    (("say", "cruzada", "--as", "obos", "Listo"), "choose from"),
    (("say", "cruzada", "--as", "", "Listo"), "choose from"),
    (("check", "cruzada", "--as", "Lobos", "missing.txt"), "cannot read missing.txt"),
    (("read", "."), "cannot read ."),
    (("status", "--as", "Lobos"), "needs a MATCH"),
    (("tick", "--now", "mañana"), "2027-01-10T21:00:00Z"),
    (("tick", "--now", "0001-01-01"), "--now"),
    (("retry", "99"), "not set aside"),
    (("export", "cruzada", "--out", "/missing/folder/x.json"), "/missing/folder"),
]


def test_a_wrong_argument_gets_one_line_and_changes_nothing(pbem, astartes):
    for arguments, hint in MISTAKES:
        assert hint in pbem.refuses(*arguments), arguments
    assert not astartes.collect()
    assert [state["match"] for state in pbem("status", "--json").json] == ["cruzada"]


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (("stauts",), "status"),
        (("new", "astartes", "cruzada"), "--master"),
        (("status", "--jsno"), "--json"),
        (("status", "--home", "elsewhere"), "before the command"),
        (("backup", "--keep", "0"), "--keep"),
    ],
)
def test_wrong_usage_gets_one_line_and_exit_2(tmp_path, arguments, hint):
    assert hint in Command(tmp_path).refuses(*arguments, code=2)


def test_say_takes_orders_written_as_a_list(pbem, astartes):
    pbem("say", "cruzada", "--as=Lobos", "- Explorar Solar\n- Producción Dinero", *NOW)
    assert astartes.plan("Lobos") == ["Explorar Solar", "Producción Dinero"]


def test_say_asks_about_an_order_under_a_signature(pbem, astartes):
    pbem("say", "cruzada", "--as=Lobos", "Explorar Solar\n-- \nProducción Dinero", *NOW)
    assert astartes.plan("Lobos") == ["Explorar Solar"]
    pbem("say", "cruzada", "--as=Lobos", "sí", *NOW)
    assert astartes.plan("Lobos") == ["Explorar Solar", "Producción Dinero"]


@pytest.mark.slow
def test_a_chronicle_can_be_read_by_a_web_server(pbem, tmp_path):
    Pbem(pbem.home).run("chronicle", "cruzada", "--out", site := tmp_path / "site")
    assert site.stat().st_mode & 0o777 == 0o755
    assert {file.stat().st_mode & 0o777 for file in site.iterdir()} == {0o644}


def test_a_folder_that_is_no_home_is_left_empty(tmp_path):
    for command in ("status", "tick", "serve", "backup"):
        assert "pbem init" in Command(tmp_path).refuses(command)
    assert not any(tmp_path.iterdir())


def test_whatever_stops_deliver_has_the_mail_server_try_again(tmp_path, empty):
    mail = letter("ana@example.org", "Hola")
    Command(tmp_path / "none").refuses("deliver", stdin=mail, code=75)
    empty.refuses("deliver", "--typo", stdin=mail, code=75)
    (empty.home / "pbem.db").write_bytes(b"not a database" * 100)
    assert "not stored" in empty.refuses("deliver", stdin=mail, code=75)


def test_the_home_is_the_option_else_the_variable_else_the_folder(tmp_path, monkeypatch):
    init = ["init", "--address", SERVER]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PBEM_HOME", "~/variable")
    assert run(["--home", "option", *init]) == run(init) == 0
    monkeypatch.delenv("PBEM_HOME")
    assert run(init) == 0
    homes = {file.parent for file in tmp_path.rglob("pbem.toml")}
    assert homes == {tmp_path, tmp_path / "option", tmp_path / "variable"}


def test_help_loads_none_of_the_slow_libraries():
    script = "import sys; from pbem.cli import run; run(['--help']); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    loaded = set(printed.splitlines()[-1].split())
    assert "typer" in loaded
    assert not loaded & {"sqlalchemy", "pydantic", "jinja2", "lark", "rich", "asyncio"}


def test_the_manual_has_every_command_with_its_flags():
    rows = re.findall(r"^\| `([a-z]+)\b([^`]*)`", MANUAL.read_text("utf-8"), re.MULTILINE)
    for name, command in get_command(app).commands.items():
        flags = {flag for each in command.params for flag in each.opts if flag.startswith("--")}
        usage = next(usage for each, usage in rows if each == name)
        assert set(re.findall(r"--[a-z-]+", usage)) == flags, name
