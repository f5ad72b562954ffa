"""Choosing a webcam and finding it again, on stand-ins for Linux, Windows and a Mac."""

import json
import signal
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import cv2
import pytest
from support.server import served, wait_until
from support.webcams import Computer

from upcard.api.web.serving import serve_until_stopped
from upcard.vision import webcams
from upcard.vision.capture import peek_webcam

LID, TABLE, OTHER = ("Built-in Camera", 40), ("HD Pro Webcam C920", 120), ("USB Camera", 200)


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr("upcard.vision.capture.RETRY_EVERY", 0.01)


def grey_seen(host):
    wait_until(lambda: host.site.session.camera.picture is not None)
    return host.site.session.camera.picture[0, 0, 0]


def names(host):
    return [webcam["name"] for webcam in host.ask("GET", "/api/cameras")]


@pytest.mark.parametrize("chosen_by", ["1", "webcam:HD Pro Webcam C920"])
def test_next_week_a_webcam_is_found_under_another_number(tmp_path, monkeypatch, chosen_by):
    computer = Computer(monkeypatch, LID, TABLE)
    with served(tmp_path) as host:
        assert host.ask("PUT", "/api/camera", {"source": chosen_by})["camera"] == TABLE[0]
    wait_until(lambda: TABLE not in computer.in_use)
    computer.plugged = [LID, OTHER, TABLE]
    with served(tmp_path) as host:
        assert grey_seen(host) == TABLE[1]
        assert names(host) == [LID[0], OTHER[0], TABLE[0]]


def test_a_webcam_that_is_unplugged_is_waited_for_and_no_other_is_used(tmp_path, monkeypatch):
    computer = Computer(monkeypatch, LID, OTHER)
    (tmp_path / "setup.json").write_text(json.dumps({"format": 2, "camera": f"webcam:{TABLE[0]}"}))
    with served(tmp_path) as host:
        assert names(host) == [LID[0], OTHER[0]]
        assert host.state()["camera"] == "waiting"
        computer.plugged = [TABLE, LID, OTHER]
        assert grey_seen(host) == TABLE[1]
        refusal = host.put("/api/camera", json={"source": "webcam:Gone"}).json()["detail"]
        assert refusal.startswith("Gone does not answer")


def test_a_released_set_up_opens_its_numbered_webcam_and_can_choose_it_by_name(tmp_path, monkeypatch):
    Computer(monkeypatch, LID, TABLE)
    released = json.loads(Path(__file__).with_name("setup-format-1.json").read_text())
    (tmp_path / "setup.json").write_text(json.dumps(released | {"camera": "1"}))
    with served(tmp_path) as host:
        assert grey_seen(host) == TABLE[1]
        _, in_use = host.ask("GET", "/api/cameras")
        assert host.ask("GET", "/api/setup")["camera"] == in_use["name"]
        host.ask("PUT", "/api/camera", {"source": in_use["source"]})
    assert json.loads((tmp_path / "setup.json").read_text())["camera"] == f"webcam:{TABLE[0]}"


def test_two_webcams_of_one_make_are_told_apart(monkeypatch):
    Computer(monkeypatch, OTHER, (OTHER[0], 90))
    greys = {source: peek_webcam(source)[0, 0, 0] for source in webcams.sources()}
    assert greys == {"webcam:USB Camera": 200, "webcam:USB Camera (2)": 90}


def test_a_system_that_names_no_webcam_still_offers_them_by_number(host, monkeypatch):
    Computer(monkeypatch, LID, TABLE, system="win32")
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", None)
    assert names(host) == ["Camera 0", "Camera 1"]


def test_windows_lists_each_webcam_once_though_its_two_backends_number_them_differently(monkeypatch):
    Computer(monkeypatch, LID, TABLE, system="win32").directshow_only = [OTHER]
    greys = [(source.removeprefix("webcam:"), peek_webcam(source)[0, 0, 0]) for source in webcams.sources()]
    assert greys == [LID, TABLE, OTHER]


@pytest.mark.parametrize(("system", "asks_for_mjpg"), [("linux", True), ("win32", False)])
def test_mjpg_is_asked_for_only_where_it_does_something(monkeypatch, system, asks_for_mjpg):
    computer = Computer(monkeypatch, TABLE, system=system)
    peek_webcam("0")
    size = [cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT]
    assert computer.settings == [cv2.CAP_PROP_FOURCC] * asks_for_mjpg + size


@pytest.mark.parametrize(
    ("mode", "rate", "width"),
    [((3840, 2160), 30, 3840), ((2560, 1440), 0, 2560), ((2304, 1296), 2, 1920), ((2592, 1944), 30, 1920)],
    ids=["4K", "1440p at an untold rate", "only for photos", "another shape"],
)
def test_a_webcam_sends_its_largest_wide_video(monkeypatch, mode, rate, width):
    Computer(monkeypatch, TABLE).modes[mode] = rate
    assert webcams.open_webcam("0").get(cv2.CAP_PROP_FRAME_WIDTH) == width


def test_a_mac_asks_for_the_camera_at_the_first_look_and_shows_it_at_the_next(host, monkeypatch):
    mac = Computer(monkeypatch, TABLE, system="darwin")
    monkeypatch.setattr(host.site.network, "start", lambda: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def ctrl_c():
        raise KeyboardInterrupt

    def look_twice():
        try:
            wait_until(webcams._main_thread_attends.is_set)
            first = names(host)
            mac.allowed = mac.asked
            return first, names(host)
        finally:
            webcams._errands.put((ctrl_c, Future()))

    with ThreadPoolExecutor(1) as console:
        looks = console.submit(look_twice)
        serve_until_stopped(host.site, None)
    assert looks.result() == ([], [TABLE[0]])
