import http.server
import threading
import time

import cv2
import numpy as np
import pytest

from upcard.engine.errors import UpcardError
from upcard.vision import capture
from upcard.vision.capture import DeviceSource, PushedSource, describe, open_source


def grey(level):
    return np.full((48, 64, 3), level, np.uint8)


def level(frame):
    return round(float(frame.picture.mean()) / 10) * 10


def write_film(path, levels, fps):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, (64, 48))
    for each in levels:
        writer.write(grey(each))
    writer.release()
    return str(path)


def wait_for_level(source, wanted):
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline:
        if (frame := source.next_frame(0.05)) and level(frame) == wanted:
            return True
    return False


class Webcam:
    """Stands in for cv2.VideoCapture: gives some frames, then is unplugged or hangs."""

    def __init__(self, shade, frames, hang=None):
        self.shade, self.frames, self.hang, self.released = shade, frames, hang, False

    def grab(self):
        time.sleep(0.01)
        self.frames -= 1
        if self.frames < 0 and self.hang:
            self.hang.wait(10)
        return self.frames >= 0

    def retrieve(self):
        return True, grey(self.shade)

    def release(self):
        self.released = True


def test_a_slow_reader_gets_only_the_newest_frame():
    source = PushedSource()
    for shade in (10, 20, 30):
        source.push(grey(shade))
    assert level(source.next_frame(0)) == 30
    assert source.next_frame(0) is None


def test_a_source_says_when_it_has_gone_quiet(monkeypatch):
    source = PushedSource()
    assert source.state == "waiting"
    source.push(grey(10))
    assert source.state == "live"
    monkeypatch.setattr(capture, "LOST_AFTER", 0)
    assert source.state == "lost"


def test_an_unplugged_webcam_is_released_and_reconnected(monkeypatch):
    monkeypatch.setattr(capture, "RETRY_EVERY", 0.01)
    first = Webcam(10, frames=2)
    later = iter([Webcam(0, frames=0), Webcam(50, frames=1000)])
    source = DeviceSource(lambda: next(later), first)
    assert wait_for_level(source, 50)
    assert first.released
    source.close()


def test_the_watchdog_replaces_a_webcam_that_hangs(monkeypatch):
    monkeypatch.setattr(capture, "HUNG_AFTER", 0.2)
    let_go = threading.Event()
    source = DeviceSource(lambda: Webcam(70, frames=1000), Webcam(10, frames=1, hang=let_go))
    assert wait_for_level(source, 70)
    let_go.set()
    source.close()


def test_a_webcam_that_is_slow_to_open_is_waited_for_and_opened_once(monkeypatch):
    monkeypatch.setattr(capture, "HUNG_AFTER", 0)
    opened, ready = [], threading.Event()

    def connect():
        opened.append(True)
        ready.wait(10)
        return Webcam(70, frames=1000)

    source = DeviceSource(connect)
    for _ in range(5):
        assert source.next_frame(0.01) is None
    monkeypatch.setattr(capture, "HUNG_AFTER", 600)
    ready.set()
    assert wait_for_level(source, 70)
    assert len(opened) == 1
    source.close()


def test_the_watchdog_replaces_a_webcam_that_never_opens(monkeypatch):
    monkeypatch.setattr(capture, "HUNG_OPENING_AFTER", 0.2)
    let_go = threading.Event()
    attempts = [lambda: let_go.wait(30) and Webcam(0, frames=0)]
    source = DeviceSource(lambda: attempts.pop()() if attempts else Webcam(70, frames=1000))
    assert wait_for_level(source, 70)
    let_go.set()
    source.close()


def test_a_film_drops_no_frame_and_never_runs_ahead(tmp_path):
    source = open_source(write_film(tmp_path / "café night.avi", [10, 20, 30, 40], fps=10))
    began, frames = time.monotonic(), []
    while source.state == "live":
        if frame := source.next_frame(1):
            assert time.monotonic() - began >= frame.seconds - 0.01
            frames.append(frame)
    assert [level(frame) for frame in frames] == [10, 20, 30, 40]
    assert [frame.seconds for frame in frames] == pytest.approx([0, 0.1, 0.2, 0.3])
    assert source.state == "ended"


def test_a_stream_is_picked_up_again_after_it_breaks(monkeypatch):
    monkeypatch.setattr(capture, "RETRY_EVERY", 0.01)
    shades = iter([10, *[90] * 1000])

    class Stream(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("content-type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            jpeg = cv2.imencode(".jpg", grey(next(shades)))[1].tobytes()
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n".encode()
            self.wfile.write((head + jpeg + b"\r\n") * 30)

        def log_message(self, *args):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Stream) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        source = open_source(f"http://127.0.0.1:{server.server_port}/video")
        assert wait_for_level(source, 90)
        source.close()
        server.shutdown()


@pytest.mark.parametrize(
    ("camera", "cause"),
    [
        ("97", "Camera 97 does not answer"),
        ("99999999999", "numbered from 0"),
        ("missing.mp4", "no camera or video called missing.mp4"),
        ("file:///film.mp4", "starts with one of http"),
        ("http://[", "not a URL"),
        (__file__, "not a video"),
    ],
)
def test_a_camera_that_cannot_be_opened_names_the_cause(camera, cause):
    with pytest.raises(UpcardError, match=cause):
        open_source(camera)


def test_a_streams_password_is_never_shown():
    assert describe("rtsp://admin:s3/cr@t@127.0.0.1:554/live?key=abc") == "rtsp://127.0.0.1:554"
