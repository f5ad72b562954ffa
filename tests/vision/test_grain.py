"""A dim camera's grain is no movement, and hides none. Pictures are one pixel to a cell."""

from random import Random

import cv2
import numpy as np
import pytest

from upcard.models.art.surfaces import wood
from upcard.vision.looking.focus import Focus
from upcard.vision.looking.grain import Grain
from upcard.vision.looking.motion import MotionGate
from upcard.vision.looking.thumbnail import CELLS, Thumbnail

CARD = 20
DARK_CLOTH = np.full((180, CELLS, 3), (14, 30, 12), np.uint8)


class Camera:
    def __init__(self, spread):
        self.spread, self.rng, self.seconds = spread, np.random.default_rng(0), 0
        first = self.thumbnail(DARK_CLOTH)
        self.grain, self.gate = Grain(first), MotionGate(first, 0)

    def thumbnail(self, picture):
        grainy = picture + self.rng.normal(0, self.spread, picture.shape)
        return Thumbnail.of(grainy.round().clip(0, 255).astype(np.uint8))

    def reads(self, picture, frames):
        boxes = []
        for _ in range(frames):
            self.seconds += 0.1
            if ready := self.gate.watch(self.grain.removed(self.thumbnail(picture)), self.seconds, CARD):
                self.gate.mark_read(np.ones_like(self.gate.moving), upset=False)
                boxes += ready
        return boxes


@pytest.mark.parametrize("spread", [2, 3])
def test_a_still_dark_cloth_is_left_alone_but_a_dark_chip_on_it_is_read_once(spread):
    camera, with_chip = Camera(spread), DARK_CLOTH.copy()
    with_chip[80:90, 100:110] = (45, 20, 12)
    camera.reads(DARK_CLOTH, 20)
    assert len(camera.reads(DARK_CLOTH, 30)) <= 1
    ((left, top, right, bottom),) = camera.reads(with_chip, 3)
    assert 100 - CARD < left <= 100 < 110 <= right < 110 + CARD
    assert 80 - CARD < top <= 80 < 90 <= bottom < 90 + CARD


def test_an_exposure_that_drifts_does_not_bring_the_grain_back():
    camera, brown = Camera(2.7), np.full_like(DARK_CLOTH, (16, 40, 90))
    reads = [camera.reads(brown * (1 + 0.3 * np.sin(frame / 4)), 1) for frame in range(60)]
    assert sum(map(len, reads[20:])) <= 3


def test_the_blocks_of_a_coarse_jpeg_are_grain_too():
    camera, cloth = Camera(4), cv2.resize(wood(Random(1), CELLS, 180) // 3, (1280, 720))
    coarse = [cv2.IMWRITE_JPEG_QUALITY, 35]
    grain = camera.rng.normal(0, 4.5, (1440, 1280, 3)).astype(np.int16)

    def thumbnail(picture):
        grainy = cv2.add(picture, grain[camera.rng.integers(720) :][:720], dtype=cv2.CV_8U)
        return Thumbnail.of(cv2.imdecode(cv2.imencode(".jpg", grainy, coarse)[1], cv2.IMREAD_COLOR))

    camera.thumbnail = thumbnail
    camera.reads(cloth, 20)
    assert len(camera.reads(cloth, 20)) <= 1


def test_an_arm_leaves_no_trail():
    camera, with_arm = Camera(3), DARK_CLOTH.copy()
    with_arm[:100, 100:130] = (22, 38, 20)
    camera.reads(with_arm, 10)
    left = camera.grain.removed(camera.thumbnail(DARK_CLOTH)).levels
    assert left[:100, 100:130].mean() == pytest.approx(left[:100, 200:230].mean(), abs=1)


def test_grain_does_not_hide_a_hunting_lens():
    camera, table = Camera(5), wood(Random(1), 2 * CELLS, 360) // 2
    table[::40, :] = table[:, ::40] = 110
    for _ in range(8):
        camera.grain.removed(camera.thumbnail(table))
    focus, spread = Focus(camera.thumbnail(table)), camera.grain.spread
    assert not focus.is_hunting(camera.thumbnail(table), spread, 1)
    blurred = camera.thumbnail(cv2.blur(table, (3, 3)))
    assert focus.is_hunting(blurred, spread, 2)


def test_a_shaken_camera_is_not_grainy():
    camera, table = Camera(0), wood(Random(1), CELLS, 180)
    for shift in range(0, 50, 5):
        camera.grain.removed(camera.thumbnail(np.roll(table, shift, 0)))
    at_rest = camera.thumbnail(cv2.circle(np.roll(table, 45, 0), (90, 90), 9, (200,) * 3, -1))
    assert camera.grain.removed(at_rest) is at_rest


def test_a_clean_picture_is_untouched():
    camera = Camera(0)
    thumbnails = [camera.thumbnail(cv2.circle(DARK_CLOTH.copy(), (9 * x, 90), 9, (200,) * 3, -1)) for x in range(10)]
    assert all(camera.grain.removed(each) is each for each in thumbnails)


def test_a_frozen_picture_stays_frozen():
    camera = Camera(3)
    camera.reads(DARK_CLOTH, 10)
    frozen = camera.thumbnail(DARK_CLOTH)
    assert np.array_equal(camera.grain.removed(frozen).levels, camera.grain.removed(frozen).levels)


def test_the_picture_may_change_its_shape():
    camera, square = Camera(3), np.full((CELLS, CELLS, 3), 30, np.uint8)
    camera.reads(DARK_CLOTH, 10)
    for _ in range(3):
        assert camera.grain.removed(camera.thumbnail(square)).levels.shape == square.shape
