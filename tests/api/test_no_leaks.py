"""Every command, run as a first-time user would, writes nothing outside Upcard's own folder and calls nobody."""

import os
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import cv2
import pytest
from support.pictures import Table
from support.server import UPCARD, launched, wait_until

from upcard.api import commands

DEMO = Path(str(files("upcard.models"))) / "demo"
RUNS = {
    "read": ["photo.png"],
    "score": ["game.txt", "--table", "table.toml", "--coach"],
    "replay": ["film.avi", "--table", "table.toml"],
    "nights": [],
    "serve": ["--table", "table.toml", "--camera", "film.avi"],
    "demo": [],
}
# Python loads this as it starts. It stands in for a missing network, and tells of each attempt to use one.
NO_NETWORK = """
import socket, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto") and arguments[0].family in (socket.AF_INET, socket.AF_INET6):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in ("127.0.0.1", "::1", "localhost"):
        with open("network.txt", "a") as attempts:
            print(event, host, file=attempts)
        raise OSError("There is no network.")

sys.addaudithook(refuse)
"""


@pytest.fixture
def computer(tmp_path, monkeypatch):
    """A folder with an empty home and temporary folder, and a working folder that holds the inputs."""
    home, temporary, work = (tmp_path / name for name in ("home", "temporary", "work"))
    for folder in (home, temporary, work):
        folder.mkdir()
    (work / "sitecustomize.py").write_text(NO_NETWORK)
    for name in ("game.txt", "table.toml"):
        (work / name).write_bytes((DEMO / name).read_bytes())
    picture = Table().deal("AS", (100, 120)).picture
    cv2.imwrite(str(work / "photo.png"), picture)
    film = cv2.VideoWriter(str(work / "film.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 5, picture.shape[1::-1])
    for _ in range(5):
        film.write(picture)
    film.release()

    # A library may stay quiet where it finds an opt-out or a CI variable, so nothing is inherited that need not be.
    inherited = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    environment = {
        **inherited,
        "HOME": str(home),
        "TMPDIR": str(temporary),
        "PYTHONPATH": os.pathsep.join([str(work), *filter(None, [os.environ.get("PYTHONPATH")])]),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(work)
    return tmp_path


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if not path.is_dir()}


def test_every_command_is_tried():
    # The launcher is asked to write outside, and test_launcher.py holds it to one file.
    assert {*RUNS, "launcher"} == {path.stem for path in Path(commands.__path__[0]).glob("[!_]*.py")}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no home folder that a variable can move")
@pytest.mark.parametrize("command", RUNS)
def test_a_command_leaves_nothing_outside_upcards_own_folder(computer, command):
    before = files_in(computer)
    if command in ("serve", "demo"):
        with launched(command, *RUNS[command]) as host:
            wait_until(lambda: host.get("/api/camera/picture").is_success)
            host.process.terminate()
            host.process.wait(60)
    else:
        subprocess.run([*UPCARD, command, *RUNS[command]], check=True, capture_output=True, timeout=120)

    written = [path.relative_to(computer) for path, _ in files_in(computer).items() - before.items()]
    own = Path("home", "Library/Application Support" if sys.platform == "darwin" else ".local/share", "upcard")
    assert [path for path in written if not path.is_relative_to(own)] == []
    assert bool(written) == (command == "serve")
