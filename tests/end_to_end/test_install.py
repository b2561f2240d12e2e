"""An installed pbem needs no checkout. These tests fetch its dependencies with pip."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).resolve().parents[2]


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement, folder):
    """The `pbem` command of a fresh environment, which has only what the package declares."""
    scripts = folder / "venv" / "bin"
    venv.create(scripts.parent, symlinks=True)
    pip = (sys.executable, "-m", "pip", "--python", scripts / "python")
    pins = ("--constraint", CHECKOUT / "constraints.txt")
    run(*pip, "install", "--no-compile", *pins, requirement, cwd=folder)
    return scripts / "pbem"


def played(folder):
    out = folder / "demo-out"
    assert (out / "index.html").is_file()
    return sorted(page.parts[-3] for page in out.glob("*/chronicle/index.html"))


def test_a_wheel_plays_both_games_outside_the_checkout(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, CHECKOUT, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    run(install(wheel, tmp_path), "demo", cwd=tmp_path)
    assert played(tmp_path) == ["astartes", "thule"]


@pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="this copy has no .git")
@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_last_commit_installed_from_git_plays_by_imap_outside_the_checkout(tmp_path):
    pbem = install(f"git+{CHECKOUT.as_uri()}", tmp_path)
    run(pbem, "demo", "astartes", "--imap", cwd=tmp_path)
    assert played(tmp_path) == ["astartes"]
