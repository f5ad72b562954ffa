"""The films in videos/ are three seconds of grey that brightens by 50 a second, with a white corner at the top left."""

from pathlib import Path

import pytest

from upcard.engine.errors import UpcardError
from upcard.vision.video import Video

VIDEOS = Path(__file__).parent / "videos"


def frames(path, **options):
    with Video(path, **options) as video:
        return list(video)


def assert_on_time(film):
    for seconds, picture in film:
        assert picture[48, 48].mean() == pytest.approx(40 + 50 * seconds, abs=4)


@pytest.mark.parametrize(("name", "count"), [("plain.mp4", 30), ("hevc.mov", 30), ("variable.mp4", 15)])
def test_each_frame_has_its_own_time(name, count):
    film = frames(VIDEOS / name)
    assert len(film) == count
    assert_on_time(film)


def test_a_film_shot_upright_on_a_phone_is_turned_as_a_player_would_show_it():
    _, picture = frames(VIDEOS / "upright.mp4")[0]
    assert picture.shape == (160, 96, 3)
    assert picture[5, -5].min() > 240


def test_frames_can_be_thinned_and_skipped():
    assert [round(seconds, 1) for seconds, _ in frames(VIDEOS / "plain.mp4", max_rate=2)] == [0, 0.5, 1, 1.5, 2, 2.5]
    with Video(VIDEOS / "plain.mp4") as video:
        assert next(video.frames(start=2))[0] == pytest.approx(2)


def test_spaces_and_accents_in_the_path(tmp_path):
    path = tmp_path / "soirée 1 %d.mp4"
    path.write_bytes((VIDEOS / "plain.mp4").read_bytes())
    assert len(frames(path)) == 30


def test_a_film_cut_short_plays_as_far_as_it_goes_and_says_so(tmp_path):
    whole, path = (VIDEOS / "plain.mp4").read_bytes(), tmp_path / "cut.mp4"
    path.write_bytes(whole[: len(whole) * 4 // 5])
    with Video(path) as video:
        film = list(video)
    assert 0 < len(film) < 30
    assert_on_time(film)
    assert video.cut_short


@pytest.mark.parametrize("name", ["plain.mp4", "variable.mp4", "hevc.mov"])
def test_a_whole_film_is_not_said_to_be_cut_short(name):
    with Video(VIDEOS / name) as video:
        list(video)
    assert not video.cut_short


@pytest.mark.parametrize("content", [b"", b"not a film", (VIDEOS / "hevc.mov").read_bytes()[:2000]])
def test_what_cannot_be_played_gets_one_sentence(tmp_path, capfd, content):
    (tmp_path / "film.mov").write_bytes(content)
    with pytest.raises(UpcardError, match="not a video, or its recording or copying was cut short"):
        frames(tmp_path / "film.mov")
    assert capfd.readouterr().err == ""


def test_a_missing_file(tmp_path):
    with pytest.raises(UpcardError, match="no video file"):
        Video(tmp_path / "nothing.mp4")
