"""`upcard serve` as a process."""

import os
import signal
import socket
import subprocess
from contextlib import ExitStack
from importlib.resources import files
from urllib.parse import urlsplit

import pytest
from support.server import UPCARD, launched

FILM = files("upcard.models") / "demo" / "film.mp4"
TABLE = '[[players]]\nname = "Ana"\nstack = 300\n'


def serve(*arguments):
    return subprocess.run(
        [*UPCARD, "serve", "--no-browser", *map(str, arguments)], capture_output=True, text=True, timeout=60
    )


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.toml"
    path.write_text(TABLE)
    return path


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--camera", "97", "Camera 97 does not answer"),
        ("--camera", "missing.mp4", "missing.mp4"),
        ("--camera", __file__, "cannot be played"),
        ("--table", __file__, "not a readable table file"),
        ("--weights", "missing.onnx", "missing.onnx"),
        ("--data", __file__, "test_serve.py"),
    ],
)
def test_a_bad_start_is_one_plain_sentence_and_leaves_no_night(tmp_path, table, flag, value, cause):
    result = serve("--port", 0, "--data", tmp_path, "--table", table, flag, value)
    [sentence] = result.stderr.splitlines()
    assert (result.returncode, cause in sentence) == (1, True), sentence
    assert not list(tmp_path.glob("nights/2*"))


def test_a_second_upcard_is_told_about_the_first(tmp_path, table):
    with launched("serve", "--data", tmp_path, "--table", table) as first:
        assert "is in use" in serve("--port", urlsplit(first.url).port, "--data", tmp_path / "other").stderr
        assert "open in another Upcard" in serve("--port", 0, "--data", tmp_path).stderr
        assert first.balances() == {"Ana": 300}


def test_the_same_command_resumes_and_new_or_another_table_does_not(tmp_path, table):
    command = ("serve", "--data", tmp_path, "--table", table)
    with launched(*command) as host:
        host.play("10C 8D", Ana="AS KH")
    with launched(*command) as host:
        assert host.balances() == {"Ana": 315}
    with launched(*command, "--new") as host:
        assert host.balances() == {"Ana": 300}
    table.write_text(TABLE.replace("Ana", "Ben"))
    with launched(*command) as host:
        assert (host.balances(), len(host.ask("GET", "/api/nights"))) == ({"Ben": 300}, 3)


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
