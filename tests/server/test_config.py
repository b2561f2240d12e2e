"""pbem.toml: what `init` writes, what is refused, and what the manual says of it."""

import os
import re
import tomllib
from pathlib import Path

import pytest

from pbem.orders.rulefiles import load_rules
from pbem.referee.opening import settings_of
from pbem.reports.edition import shipped_edition, shipped_games
from pbem.resources import UserError
from pbem.server.config import TABLES, parse_config
from pbem.server.home import load_home
from tests.support.command import Command
from tests.support.table import SERVER

MANUAL = Path(__file__).parents[2] / "docs" / "configuration.md"
IMAP = "imaps://juego@imap.example.org"


def config(text):
    return parse_config(tomllib.loads(f'address = "{SERVER}"\n{text}'))


def keys_of(table):
    return TABLES[table].model_fields.keys() - TABLES.keys()


def documented(heading):
    """Each key of the table under a heading, and its default."""
    section = MANUAL.read_text("utf-8").partition(f"# {heading}\n")[2].partition("\n#")[0]
    rows = re.findall(r"^\| `(\w+)` \| (?:`([^`]*)`)?", section, re.MULTILINE)
    return {key: tomllib.loads(f"x = {default}")["x"] if default else None for key, default in rows}


@pytest.mark.parametrize("table", TABLES)
def test_the_manual_has_every_key_with_its_default(table):
    fields = {key: TABLES[table].model_fields[key] for key in keys_of(table)}
    defaults = {
        k: None if f.is_required() or f.default == "" else f.default for k, f in fields.items()
    }
    assert documented(f"`[{table}]`" if table else "Top level") == defaults


@pytest.mark.parametrize("game", shipped_games())
def test_the_manual_has_every_match_setting_with_its_default(game):
    edition, own = shipped_edition(game), documented(game.capitalize())
    assert {*documented("Every game"), *own} == set(settings_of(edition))
    typed = {key: default for key, default in own.items() if default is not None}
    rules = edition.game.rules, [edition.rules]
    assert load_rules(*rules, typed).settings == load_rules(*rules).settings


def test_init_offers_every_key_and_each_works_once_uncommented(tmp_path):
    written = Command(tmp_path).init().settings.read_text("utf-8")
    document = tomllib.loads(re.sub(r"^# (?=\w+ = |\[\w+\]$)", "", written, flags=re.MULTILINE))
    parse_config(document)
    for table in TABLES:
        assert (document[table] if table else document).keys() - TABLES.keys() == keys_of(table)


def test_init_writes_its_arguments_as_they_were_given(tmp_path):
    command = 'sed \'s/\\\\"//\' "$HOME/año 🎲" # {{ x }}'
    options = ("--imap", IMAP, "--smtp", "smtp://juego@smtp.example.org", "--listen", "[::1]:2525")
    Command(tmp_path).init(*options, "--operator", "Yo@example.org", "--password-command", command)
    read = load_home(tmp_path).config
    assert (read.imap.url, read.smtp.endpoint.port) == (IMAP, 587)
    assert read.imap.password_command == read.smtp.password_command == command
    assert (read.listen.host_and_port, read.operator) == (("::1", 2525), "yo@example.org")


def test_with_no_way_in_the_receiver_listens_on_loopback():
    assert config("").receiver.host_and_port == ("127.0.0.1", 8025)
    assert config(f'imap.url = "{IMAP}"').receiver is None


def test_a_new_home_is_private(tmp_path):
    home = Command(tmp_path / "home").init().home
    assert not [file for file in (home, *home.iterdir()) if file.stat().st_mode & 0o077]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_root_is_kept_from_leaving_files_in_another_users_home(tmp_path):
    pbem = Command(tmp_path).init()
    os.chown(tmp_path / "pbem.db", 54321, -1)
    assert "run pbem as that user" in pbem.refuses("backup")
    assert not (tmp_path / "backups").exists()


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        (("--address", "juego"), "not a mail address"),
        (("--address", ""), "address"),
        (("--imap", "imap.example.org"), "imaps://user@host"),
        (("--imap", "smtps://juego@example.org"), "must start with imap"),
        (("--smtp", "smtps://juego:hunter2@example.org"), "take the password out"),
        (("--listen", "8025"), "HOST:PORT"),
        (("--database", "mysql://pbem:hunter2@example.org/pbem"), "postgresql://"),
    ],
)
def test_a_wrong_init_writes_nothing_and_repeats_no_password(tmp_path, options, hint):
    why = Command(tmp_path / "home").refuses("init", "--address", SERVER, *options)
    assert hint in why and "hunter2" not in why
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("keepdays = 3", "keepdays: unknown setting: did you mean keep_days?"),
        ("[limits]\nkeep_days = 3", "it goes above the first [table]"),
        ("poll_seconds = 3", "it goes under [imap]"),
        ("[limits]\ncolour = 3", "choose from mail_bytes"),
        (f'[imap]\nurl = "{IMAP}"\npassword = "hunter2"', "secrets stay out of this file"),
        ('[smtp]\nhost = "example.org"', 'url = "smtps://user@host:port"'),
        ("[imap]", "imap.url: this setting is needed"),
        (f'imap = "{IMAP}"', "starts with the line [imap]"),
        (f'[imap]\nurl = "{IMAP}"\nmove_to = "Inbox"', "imap.move_to: handled mail cannot"),
        ('trusted_host = "imaps://mx.example.org"', "not a host's name"),
        ("keep_days = true", "keep_days"),
        ("[limits]\nmail_bytes = 0", "limits.mail_bytes"),
        ('[smtp]\nurl = "smtp://localhost"\ndaily_quota = 5\nreserve = 5', "daily_quota"),
    ],
)
def test_a_wrong_setting_is_named_with_its_fix(text, hint):
    with pytest.raises(UserError) as refusal:
        config(text)
    assert hint in str(refusal.value) and "hunter2" not in str(refusal.value)


def secret(settings):
    return config(f'[imap]\nurl = "{IMAP}"\n{settings}').imap.login.secret()


def test_the_variable_outranks_the_command_except_for_a_token(monkeypatch):
    monkeypatch.setenv("PBEM_IMAP_PASSWORD", "variable")
    assert secret('password_command = "echo fresh"') == "variable"
    assert secret('password_command = "echo fresh"\nauth = "xoauth2"') == "fresh"


def test_a_password_is_the_first_line_of_a_file_saved_on_windows(tmp_path, monkeypatch):
    monkeypatch.delenv("PBEM_IMAP_PASSWORD", raising=False)
    (tmp_path / "password").write_bytes("contraseña\r\nnotas\r\n".encode("utf-8-sig"))
    assert secret(f'password_command = "cat {tmp_path}/password"') == "contraseña"


def test_a_ca_file_is_looked_for_in_the_home(tmp_path):
    Command(tmp_path).init("--imap", IMAP).edit(
        '# ca_file = "ca.pem"\n# poll', 'ca_file = "ca.pem"\n# poll'
    )
    assert load_home(tmp_path).config.imap.ca_file == tmp_path / "ca.pem"


def test_a_ca_file_may_begin_with_a_tilde(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ana")
    account = config(f'[imap]\nurl = "{IMAP}"\nca_file = "~/ca.pem"').imap
    assert account.ca_file == Path("/home/ana/ca.pem")
