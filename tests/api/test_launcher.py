"""`upcard launcher`, with a script that stands in for Python and says how it was started."""

import configparser
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from upcard.api.cli import main
from upcard.api.commands import launcher

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no home folder that a variable can move")


@pytest.fixture
def make(tmp_path, monkeypatch):
    """make(system) returns the one file that the command wrote."""
    home, python = tmp_path / "home", tmp_path / 'Zoë\'s "100%" $PATH `id` \\ & co' / "python"
    python.parent.mkdir()
    python.write_text('#!/bin/sh\necho "$@"\nexit ${STATUS:-0}\n')
    python.chmod(0o755)
    monkeypatch.setenv("HOME", str(home))
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)

    def make_for(system, python=python):
        with monkeypatch.context() as patch:
            patch.setattr(launcher, "SYSTEM", system)
            patch.setattr(sys, "executable", str(python))
            assert [main(["launcher"]), main(["launcher"])] == [0, 0]
        [made] = [path for path in home.rglob("*") if path.is_file()]
        return made

    return make_for


def output(command, **variables):
    return subprocess.run(command, input="\n", capture_output=True, text=True, env=os.environ | variables).stdout


def test_a_mac_gets_a_script_on_the_desktop(make):
    script = make("darwin")
    assert script.parts[-2:] == ("Desktop", "Upcard.command")
    assert output([script]) == f"{launcher.SERVE}\n"


def test_linux_gets_a_menu_entry_whose_window_stays_after_a_failure(make):
    file = configparser.RawConfigParser()
    file.read(make("linux"), "utf-8")
    entry = file["Desktop Entry"]
    assert (entry["Terminal"], Path(entry["Icon"]).is_file()) == ("true", True)
    quoted = re.fullmatch(r'sh -c "((?:[^"`$\\%]|\\["`$\\]|%%)*)"', entry["Exec"].replace("\\\\", "\\"))[1]
    command = ["sh", "-c", re.sub(r"\\(.)", r"\1", quoted).replace("%%", "%")]
    assert output(command) == f"{launcher.SERVE}\n"
    assert "Press Enter" in output(command, STATUS="1")


def test_windows_gets_a_batch_file_on_the_desktop(make):
    batch = make("win32", r"C:\Users\Zoë 100%\python.exe")
    assert batch.parts[-2:] == ("Desktop", "Upcard.cmd")
    *preamble, start, end = batch.read_bytes().decode().split("\r\n")
    assert "chcp 65001 >nul" in preamble
    assert (start, end) == (rf'"C:\Users\Zoë 100%%\python.exe" {launcher.SERVE} || pause', "")


def test_what_a_launcher_runs_is_upcard_serve():
    assert output([sys.executable, *shlex.split(launcher.SERVE), "--help"]).startswith("usage: upcard serve")
