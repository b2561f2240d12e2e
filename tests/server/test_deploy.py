"""The files in deploy/, as far as they can be checked without installing them."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from pbem.referee.server_settings import Limits
from pbem.server.config import DEFAULT_LISTEN
from tests.support.command import Command

TOP = Path(__file__).parents[2]
DEPLOY = TOP / "deploy"
INSTALLED = "/opt/pbem/bin/pbem"

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")


def analyze(*arguments):
    done = subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@needs_systemd
def test_systemd_finds_nothing_wrong_with_the_units(tmp_path):
    units = [
        tmp_path / name for name in ("pbem.service", "pbem-backup.service", "pbem-backup.timer")
    ]
    for unit in units:
        # It wants the program to exist.
        unit.write_text((DEPLOY / unit.name).read_text().replace(INSTALLED, sys.executable))
    code, printed = analyze("verify", *units)
    # A misspelt key is only a warning, and the machine's own units may earn some too.
    assert code == 0 and "pbem" not in printed, printed


@needs_systemd
@pytest.mark.parametrize("unit", ["pbem.service", "pbem-backup.service"])
def test_systemd_rates_the_services_as_confined(unit):
    if "--offline" not in analyze("--help")[1]:
        pytest.skip("needs systemd 250")
    code, printed = analyze("security", "--offline=true", "--threshold=25", DEPLOY / unit)
    assert code == 0, printed


@pytest.mark.parametrize(("file", "count"), [("pbem-backup.service", 1), ("pbem.cron", 2)])
def test_the_scheduled_commands_run_quietly_and_leave_a_backup(tmp_path, file, count):
    pbem = Command(tmp_path).init()
    commands = re.findall(rf"{INSTALLED} ([^>\n]*)(>?)", (DEPLOY / file).read_text())
    assert len(commands) == count
    for command, silenced in commands:
        printed = pbem(*shlex.split(command))
        # Cron mails whatever is printed.
        assert not printed.err and (silenced or file != "pbem.cron" or not printed.out)
    assert len(list(tmp_path.glob("backups/*.zip"))) == 1


def test_the_image_is_built_from_all_that_the_wheel_needs_and_is_not_root():
    text = (DEPLOY / "Dockerfile").read_text()
    lines = re.findall(r"^COPY (?!--)(.*) \S+$", text, re.MULTILINE)
    copied = set(" ".join(lines).split())
    project = tomllib.loads((TOP / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert copied >= {*wheel["packages"], *wheel["force-include"], project["project"]["readme"]}
    assert all((TOP / name).exists() for name in copied)
    assert int(re.findall(r"^USER (\d+)$", text.rpartition("FROM ")[2], re.MULTILINE)[-1]) > 0


def test_postfix_is_given_the_receivers_own_port_and_size_limit():
    text = (DEPLOY / "postfix.cf").read_text()
    assert f"lmtp:inet:{DEFAULT_LISTEN} " in text
    assert f"message_size_limit = {Limits().mail_bytes}\n" in text
