"""What Windows does differently, played by stand-ins."""

import asyncio
import errno
import os
import socket
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.server import UPCARD, served

from upcard.api import files
from upcard.engine.errors import UpcardError


class ProactorLoop(asyncio.SelectorEventLoop):
    """Like Windows' own loop, it closes the listening socket when an accept fails."""

    def _accept_connection(self, protocols, listening, *args, **kwargs):
        try:
            super()._accept_connection(protocols, listening, *args, **kwargs)
        except OSError:
            self.remove_reader(listening)
            listening.close()


def test_a_phone_that_drops_out_as_it_connects_does_not_close_the_port(tmp_path, monkeypatch):
    monkeypatch.setattr("uvicorn.loops.asyncio.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(asyncio, "ProactorEventLoop", ProactorLoop, raising=False)
    drops, accept = [ConnectionResetError("The specified network name is no longer available")], socket.socket.accept

    def accept_or_drop(listening):
        if drops:
            raise drops.pop()
        return accept(listening)

    with served(tmp_path) as host:
        monkeypatch.setattr(socket.socket, "accept", accept_or_drop)
        assert host.get("/api/state").is_success
        assert not drops


def scan_everything(monkeypatch, refusals, winerror=32):
    """A virus scanner holds each new file or folder through this many attempts to rename it. Returns the attempts."""
    attempts = []

    def held(move):
        def move_unless_held(old, new):
            attempts.append(old)
            if attempts.count(old) <= refusals:
                error = PermissionError(errno.EACCES, "It is being used by another process")
                error.winerror = winerror
                raise error
            return move(old, new)

        return move_unless_held

    monkeypatch.setattr(Path, "replace", held(Path.replace))
    monkeypatch.setattr(Path, "rename", held(Path.rename))
    monkeypatch.setattr(files, "RENAME_PAUSES", [0] * 3)
    return attempts


@pytest.mark.parametrize("winerror", [5, 32])
def test_the_set_up_and_a_new_night_are_saved_under_a_virus_scanner(tmp_path, monkeypatch, winerror):
    scan_everything(monkeypatch, refusals=3, winerror=winerror)
    with served(tmp_path) as host:
        host.begin("Ana")
    with served(tmp_path) as host:
        assert host.balances() == {"Ana": 100}
        assert host.ask("GET", "/api/setup")["table"]["players"][0]["name"] == "Ana"


@pytest.mark.parametrize(("winerror", "tries"), [(32, 4), (None, 1)])
def test_a_file_that_stays_held_is_reported_and_left_as_it_was(tmp_path, monkeypatch, winerror, tries):
    path = tmp_path / "setup.json"
    path.write_bytes(b"old")
    attempts = scan_everything(monkeypatch, refusals=99, winerror=winerror)
    with pytest.raises(UpcardError, match="could not be saved: It is being used"):
        files.write_whole(path, b"new")
    assert (len(attempts), path.read_bytes(), list(tmp_path.iterdir())) == (tries, b"old", [path])


def serve_with(module, source, folder):
    """Run `upcard serve` with a stand-in for one library."""
    (folder / f"{module}.py").write_text(source)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENCV")}
    command = [*UPCARD, "serve", "--no-browser", "--port", "0", "--data", folder]
    return subprocess.run(
        command, env=environment | {"PYTHONPATH": str(folder)}, capture_output=True, text=True, timeout=60
    )


@pytest.mark.parametrize(("module", "extension"), [("onnxruntime", "onnxruntime_pybind11_state"), ("cv2", "cv2")])
def test_a_missing_runtime_is_one_line_that_says_what_to_install(tmp_path, module, extension):
    message = f"DLL load failed while importing {extension}: Das angegebene Modul wurde nicht gefunden."
    result = serve_with(module, f"raise ImportError({message!r}, name={extension!r})", tmp_path)
    [line] = result.stderr.splitlines()
    assert (result.returncode, "Visual C++" in line, "Media Feature Pack" in line) == (1, True, module == "cv2")


def test_another_failed_import_is_not_blamed_on_the_runtime(tmp_path):
    result = serve_with("cv2", "raise ImportError('something else')", tmp_path)
    assert result.stderr.splitlines()[-1] == "ImportError: something else"


def test_hardware_transforms_are_off_before_opencv_loads(tmp_path):
    tell = "import os; print(os.getenv('OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS')); raise SystemExit"
    assert serve_with("cv2", tell, tmp_path).stdout == "0\n"
