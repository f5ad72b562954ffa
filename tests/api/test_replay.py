"""The demo film, from its pixels to its payouts, through the real recogniser."""

import json
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
import pytest

from upcard.api.cli import main
from upcard.api.table_file import read_table
from upcard.engine import events as ev
from upcard.engine.night import Night
from upcard.engine.notation import score
from upcard.engine.report import round_json
from upcard.vision.recogniser import Recogniser
from upcard.vision.recording import Recorder
from upcard.vision.video import Video
from upcard.vision.watcher import Watcher

DEMO = Path(str(files("upcard.models"))) / "demo"
FILM, TABLE = DEMO / "film.mp4", DEMO / "table.toml"
TRUTH = [round_json(result) for result in score((DEMO / "game.txt").read_text())]
DEALT, FIRST_ROUND = 13.0, 31.0  # seconds
VIDEOS = Path(__file__).parents[1] / "vision" / "videos"


def replay(capsys, *words):
    status = main(["replay", *map(str, words)])
    return status, *capsys.readouterr()


def frames(until, start=0.0, film=FILM):
    with Video(film, max_rate=5) as video:
        for seconds, picture in video.frames(start):
            if seconds > until:
                return
            yield seconds, picture


def test_the_demo_is_refereed_as_it_is_written(capsys):
    status, out, _ = replay(capsys, FILM, "--table", TABLE, "--json")
    lines = [json.loads(line) for line in out.splitlines()]
    spans = [line.pop("seconds") for line in lines]
    assert [line.pop("piles") for line in lines] == [{"Ana": None, "Ben": None, "Cara": None}] * 2  # none is in view
    assert (status, lines) == (0, TRUTH)
    assert [call["code"] for call in lines[0]["calls"]] == ["not_blackjack"]
    assert 0 < spans[0][0] < spans[0][1] < FIRST_ROUND < spans[1][0] < spans[1][1]
    assert FILM.stat().st_size < 2_000_000


def test_a_recorded_round_replays_and_shows_where_the_host_corrected_it(tmp_path, capsys):
    table, night = read_table(TABLE), Night()
    recorder = Recorder(tmp_path, TABLE.read_text())
    watcher = Watcher(Recogniser(), table.layout, table.rules)
    watcher.record_to(recorder)

    def apply(events):
        watcher.hear([logged for event in events for logged in night.apply(event)])

    apply(table.opening_events())
    for seconds, picture in frames(FIRST_ROUND, film=FILM):
        apply(watcher.see(picture, seconds).events)
    apply([ev.HandVoided(round=1, player="Ben")])
    recorder.close()
    evidence = cv2.imdecode(np.frombuffer(watcher.picture_of("Ana"), np.uint8), cv2.IMREAD_COLOR)
    assert {str(seen.card) for seen in Recogniser().read(evidence).cards} == set(TRUTH[0]["hands"]["Ana"][0])

    _, out, _ = replay(capsys, tmp_path)
    assert "8-6-7 is 21, not blackjack" in out
    assert "On the night it was settled otherwise: Ana +20, Ben 0, Cara -15." in out


def test_without_a_layout_the_watcher_only_looks():
    table = read_table(TABLE)
    watcher = Watcher(Recogniser(), None, table.rules)
    assert watcher.finish().events == watcher.marks() == ()
    assert not any(watcher.see(picture, seconds).events for seconds, picture in frames(DEALT, DEALT - 2))
    watcher.set_table(table.layout, table.rules)
    for seconds, picture in frames(DEALT + 3, DEALT + 0.1):
        watcher.see(picture, seconds)
    assert {mark.label for mark in watcher.marks() if mark.kind == "card" and mark.owner == "Ben"} == {"QD", "9S"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([FILM], "needs a table file"),
        (["nothing.mp4", "--table", TABLE], "no video file"),
        ([TABLE, "--table", TABLE], "not a video"),
        ([VIDEOS, "--table", TABLE], "not a recording"),
        ([FILM, "--table", TABLE, "--weights", TABLE], "not an ONNX model"),
    ],
)
def test_bad_input_gets_one_sentence(capsys, words, cause):
    status, out, err = replay(capsys, *words)
    assert (status, out) == (1, "")
    assert cause in err
    assert err.count("\n") == 1


def test_a_table_file_without_positions_is_refused(tmp_path, capsys):
    (tmp_path / "table.toml").write_text('[[players]]\nname = "Ana"\n')
    status, _, err = replay(capsys, FILM, "--table", tmp_path / "table.toml")
    assert status == 1
    assert "cards_at" in err


def test_a_film_with_no_game_in_it_says_so(capsys):
    status, out, err = replay(capsys, VIDEOS / "plain.mp4", "--table", TABLE, "--json")
    assert (status, out) == (0, "")
    assert "no round was seen" in err
