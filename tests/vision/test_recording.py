import json
from fractions import Fraction

import cv2
import numpy as np
import pytest

from upcard.engine import events as ev
from upcard.engine.errors import UpcardError
from upcard.vision.layout import Layout, Seat
from upcard.vision.recording import FRAMES, LOG, Recorder, play_back

LAYOUT = Layout((0.5, 0.2), (Seat("Zoë", (0.5, 0.6), (0.5, 0.8)), Seat("Ben", (0.2, 0.6))), {"red": Fraction(5, 2)})
TAP = ev.RoundClosed(round=1)


def table(cards):
    picture = np.full((360, 640, 3), (60, 110, 40), np.uint8)
    for card in range(cards):
        cv2.rectangle(picture, (100 + 90 * card, 150), (150 + 90 * card, 220), (240, 240, 240), -1)
    return picture


@pytest.fixture
def folder(tmp_path):
    recorder = Recorder(tmp_path / "night", "[rules]\n")
    recorder.layout(LAYOUT)
    for second in range(100):
        recorder.frame(table(min(second, 3)), 1000.0 + second)
    recorder.events([TAP])
    recorder.close()
    return tmp_path / "night"


def test_it_plays_back_what_changed_and_drops_a_long_stillness(folder):
    layout, *frames, tap = (
        (item[0], item[1].copy()) if isinstance(item, tuple) else item for item in play_back(folder)
    )
    assert (layout, tap) == (LAYOUT, TAP)
    assert [seconds for seconds, _ in frames] == list(range(11))
    for seconds, picture in frames:
        assert cv2.absdiff(picture, table(min(int(seconds), 3))).mean() < 1.5


@pytest.mark.parametrize("name", [FRAMES, LOG])
def test_a_recording_that_was_cut_off_plays_up_to_the_cut(folder, name):
    whole = len(list(play_back(folder)))
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    assert 3 < len(list(play_back(folder))) < whole


@pytest.mark.parametrize(
    ("log", "cause"),
    [(json.dumps({"format": 2}) + "\n", "newer Upcard"), ("", "damaged"), ('{"format": 1}\n[}\n', "damaged")],
)
def test_a_log_that_cannot_be_read_names_the_cause(folder, log, cause):
    (folder / LOG).write_text(log)
    with pytest.raises(UpcardError, match=cause):
        list(play_back(folder))


def test_an_earlier_recording_is_never_overwritten(folder):
    with pytest.raises(UpcardError, match="already holds a recording"):
        Recorder(folder, "")


def test_a_folder_that_is_no_recording(tmp_path):
    with pytest.raises(UpcardError, match="not a recording"):
        list(play_back(tmp_path))
