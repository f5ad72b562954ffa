"""The command `upcard serve`."""

import os
import signal
import socket
import subprocess
from contextlib import ExitStack
from importlib.resources import files
from urllib.parse import urlsplit

import pytest
from support.server import UPCARD, Host, launched

from upcard.api.cli import main

FILM = files("upcard.models") / "demo" / "film.mp4"
TABLE = '[[players]]\nname = "Ana"\nstack = 300\n'


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """serve(*flags, then=...) runs the command in this process, where it stops once `then(host)` returns."""

    def run(*flags, then=lambda _: None):
        def serve_briefly(site, _):
            site.network.start()
            with Host(site.network.local_url, site.token) as host:
                then(host)

        monkeypatch.setattr("upcard.api.web.serving.serve_until_stopped", serve_briefly)
        monkeypatch.setattr("upcard.api.web.serving.exit_now", lambda: None)
        return main(["serve", *map(str, ["--port", 0, "--data", tmp_path, *flags])])

    return run


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.toml"
    path.write_text(TABLE)
    return path


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--camera", "missing.mp4", "missing.mp4"),
        ("--table", __file__, "not a readable table file"),
        ("--weights", "missing.onnx", "missing.onnx"),
        ("--data", __file__, "test_serve.py"),
    ],
)
def test_a_bad_start_is_one_plain_sentence_and_leaves_no_night(serve, capfd, tmp_path, table, flag, value, cause):
    assert serve("--table", table, flag, value) == 1
    [sentence] = capfd.readouterr().err.splitlines()
    assert cause in sentence
    assert not list(tmp_path.glob("nights/2*"))


@pytest.mark.parametrize(("camera", "cause"), [("97", "Camera 97 does not answer"), (__file__, "cannot be played")])
def test_opencv_adds_nothing_to_that_sentence_in_a_new_process(tmp_path, table, camera, cause):
    command = [*UPCARD, "serve", "--no-browser", "--port", "0", "--data", tmp_path, "--table", table]
    result = subprocess.run([*command, "--camera", camera], capture_output=True, text=True, timeout=60)
    [sentence] = result.stderr.splitlines()
    assert (result.returncode, cause in sentence) == (1, True), sentence
    assert not list(tmp_path.glob("nights/2*"))


def test_a_second_upcard_is_told_about_the_first(serve, capfd, tmp_path, table):
    with launched("serve", "--data", tmp_path, "--table", table) as first:
        assert serve("--port", urlsplit(first.url).port, "--data", tmp_path / "other") == 1
        assert "is in use" in capfd.readouterr().err
        assert serve() == 1
        assert "open in another Upcard" in capfd.readouterr().err
        assert first.balances() == {"Ana": 300}


def test_the_same_command_resumes_and_new_or_another_table_does_not(serve, table):
    seen = []

    def look(host):
        seen.append((host.balances(), len(host.ask("GET", "/api/nights"))))

    serve("--table", table, then=lambda host: host.play("10C 8D", Ana="AS KH"))
    serve("--table", table, then=look)
    serve("--table", table, "--new", then=look)
    table.write_text(TABLE.replace("Ana", "Ben"))
    serve("--table", table, then=look)
    assert seen == [({"Ana": 315}, 1), ({"Ana": 300}, 2), ({"Ben": 300}, 3)]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_exits_cleanly_with_viewers_connected(tmp_path, table, capfd):
    with launched("serve", "--data", tmp_path, "--table", table, "--camera", FILM) as host, ExitStack() as viewers:
        for _ in range(3):
            viewers.enter_context(host.stream("GET", "/api/events"))
        half_sent = viewers.enter_context(socket.create_connection(("127.0.0.1", urlsplit(host.url).port)))
        head = f"POST /api/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {host.token}\r\n"
        half_sent.sendall(f"{head}Content-Length: 99\r\n\r\n".encode())
        host.state()
        host.process.send_signal(signal.SIGINT)
        assert host.process.wait(20) == 0
    assert capfd.readouterr().err == ""
