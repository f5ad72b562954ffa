"""Motion gating, arms and camera bumps, on painted frames and with a reader that only counts its calls."""

import math
from random import Random

import cv2
import numpy as np
import pytest

from upcard.models.art.surfaces import wood
from upcard.vision.look import Cover
from upcard.vision.looking.lookout import AROUND, Lookout
from upcard.vision.looking.registration import camera_move
from upcard.vision.sight import ChipStack, Corner, SeenCard, Sight

CARD = (400, 300)
ELSEWHERE = (700, 150)


class BlindReader:
    def __init__(self):
        self.regions, self.suspects = [], []

    def beans(self):
        return []

    def read(self, picture, hints):
        return Sight()

    def read_region(self, picture, box, index_height, hints):
        self.regions.append(box)
        return Sight()

    def read_chips(self, picture, places, radius, hints):
        self.suspects += places
        return []


class Scene:
    def __init__(self, first=None):
        self.reader, self.seconds = BlindReader(), 0.0
        self.lookout = Lookout(self.reader, bare() if first is None else first, 0.0)
        self.show(bare() if first is None else first)

    def show(self, picture, frames=3, again=()):
        """The last look while this picture is shown."""
        looks = []
        for _ in range(frames):
            looks.append(self.lookout.see(picture, self.seconds, again))
            self.seconds += 0.1
        return next(filter(None, reversed(looks)), None)


TABLE = wood(Random(1), 960, 540)
for spot in range(12):
    cv2.putText(TABLE, "K7"[spot % 2], (40 + 77 * spot, 60 + 430 * (spot % 2)), 0, 1.2, (230, 230, 230), 3)


def bare():
    return TABLE.copy()


def with_card(picture, at=CARD):
    return cv2.rectangle(picture, (at[0] - 20, at[1] - 29), (at[0] + 20, at[1] + 29), (240, 240, 240), -1)


def with_arm(picture, to=CARD):
    return cv2.line(picture, (to[0] - 60, -20), to, (200, 90, 40), 70)


def test_a_still_table_is_not_read_again_whatever_the_noise_or_exposure():
    scene, rng = Scene(), np.random.default_rng(0)
    for step in range(20):
        noisy = bare() * (1 + 0.008 * step) + rng.normal(0, 3, TABLE.shape)
        assert scene.show(noisy.clip(0, 255).astype(np.uint8), frames=1) is None


def test_only_the_place_that_changed_is_read():
    scene = Scene()
    look = scene.show(with_card(bare()))
    ((left, top, right, bottom),) = scene.reader.regions
    assert left < CARD[0] < right
    assert (right - left) * (bottom - top) < 960 * 540 / 10
    assert look.ground.was_read(CARD)
    assert not look.ground.was_read(ELSEWHERE)
    assert look.ground.changed(CARD) > look.ground.changed(ELSEWHERE)


def test_a_card_is_not_read_while_it_moves():
    scene = Scene()
    assert not any(scene.show(with_card(bare(), (200 + 45 * step, 300)), frames=1) for step in range(10))


def test_something_unread_is_reported():
    (patch,) = Scene().show(with_card(bare())).unread
    assert math.dist(patch.at, CARD) < 6


def test_a_resting_arm_hides_and_only_bare_table_is_bare():
    scene = Scene()
    scene.show(with_card(bare()))
    assert scene.show(with_arm(with_card(bare())), frames=600).ground.cover(CARD) == Cover.HIDDEN
    assert scene.show(with_card(bare())).ground.cover(CARD) == Cover.UNKNOWN
    scene.show(with_arm(with_card(bare())))
    ground = scene.show(bare()).ground
    assert ground.cover(CARD) == Cover.BARE
    assert math.dist(ground.last_reach(CARD).origin, (CARD[0] - 56, 0)) < 20


def test_a_shadow_is_not_a_thing():
    shade = np.ones(TABLE.shape, np.float32)
    shade[:400, 300:500] = 0.65
    shaded = (bare() * cv2.blur(shade, (31, 31))).astype(np.uint8)
    look = Scene().show(shaded, again=[CARD])
    assert look.ground.cover(CARD) == Cover.BARE
    assert not look.unread


def test_a_lamp_changes_nothing_that_lies_on_the_table():
    scene = Scene()
    laid = scene.show(with_card(bare())).ground.changed(CARD)
    look = scene.show(cv2.transform(with_card(bare()), np.diag([0.4, 0.5, 0.6])), again=[CARD])
    assert (look.ground.cover(CARD), look.ground.cover(ELSEWHERE)) == (Cover.UNKNOWN, Cover.BARE)
    assert look.ground.changed(CARD) == laid


def test_nothing_is_read_while_the_lens_hunts_unless_it_stays_soft():
    scene = Scene()
    soft = cv2.blur(with_card(bare()), (5, 5))
    assert scene.show(soft, frames=15) is None
    assert scene.show(soft, frames=15).ground.was_read(CARD)


def test_an_arm_that_passed_for_a_rough_cloth_leaves_no_ghost():
    grain = cv2.resize(np.random.default_rng(0).uniform(30, 150, (90, 160)).astype(np.uint8), (960, 540))
    cloth = cv2.cvtColor(grain, cv2.COLOR_GRAY2BGR)
    scene = Scene(cloth)
    scene.show(cv2.line(cloth.copy(), (CARD[0] - 60, -20), CARD, (70, 85, 110), 70))
    look = scene.show(cloth)
    assert look.ground.cover(CARD) == Cover.BARE
    assert not look.unread


def test_a_thing_on_the_edge_of_a_region_is_not_taken_to_have_been_read():
    look = Scene().show(bare(), frames=1, again=[CARD])
    reach = AROUND * look.card_length
    assert look.ground.was_read((CARD[0] + 0.6 * reach, CARD[1]))
    assert not look.ground.was_read((CARD[0] + reach, CARD[1]))


@pytest.mark.parametrize("first", [with_arm, with_card])
def test_what_was_in_the_first_frame_leaves_no_ghost(first):
    assert Scene(first(bare())).show(bare()).ground.cover(CARD) == Cover.BARE


@pytest.mark.parametrize(("degrees", "shift"), [(0, 7), (2, 25), (-8, 40)])
def test_a_bumped_camera_is_registered_again(degrees, shift):
    scene = Scene()
    scene.show(with_card(bare()))
    bump = cv2.getRotationMatrix2D((480, 270), degrees, 1) + [[0, 0, shift], [0, 0, -shift / 2]]
    look = scene.show(cv2.warpAffine(with_card(bare()), bump, (960, 540), borderMode=cv2.BORDER_REFLECT))
    assert math.dist(scene.lookout.to_picture(CARD), bump @ (*CARD, 1)) < 3
    assert (look.ground.cover(CARD), look.ground.cover(ELSEWHERE)) == (Cover.UNKNOWN, Cover.BARE)


def test_a_bump_is_registered_when_it_changes_only_half_of_the_outlines():
    striped = bare()
    striped[:, 520:] += (
        np.random.default_rng(0).integers(0, 50, (45, 37, 1), np.uint8).repeat(12, 0).repeat(12, 1)[:, :440]
    )
    for row in range(0, 540, 12):  # these run the way that the camera moves
        striped[row : row + 6, :520] = 60
        striped[row + 6 : row + 12, :520] = 130
    scene = Scene(striped)
    scene.show(cv2.warpAffine(striped, np.float32([[1, 0, 20], [0, 1, 0]]), (960, 540), borderMode=cv2.BORDER_REFLECT))
    assert scene.lookout.to_picture(CARD) == pytest.approx((CARD[0] + 20, CARD[1]), abs=2)


@pytest.mark.parametrize("check", [7, 10, 16])
def test_a_checked_cloth_is_still_bare_after_a_bump_that_changes_its_perspective(check):
    rows, columns = np.indices((540, 960)) // check
    cloth = np.where(((rows + columns) % 2)[..., None], (140, 30, 30), (110, 110, 80)).astype(np.uint8)
    cloth[TABLE.min(axis=2) > 220] = 230
    scene = Scene(cloth)
    scene.show(with_card(cloth.copy()))
    bump = np.array([[1, 0.03, 14], [-0.02, 1, 9], [1.5e-5, 2e-5, 1]])
    look = scene.show(cv2.warpPerspective(with_card(cloth.copy()), bump, (960, 540), borderMode=cv2.BORDER_REFLECT))
    assert (
        math.dist(scene.lookout.to_picture(CARD), cv2.perspectiveTransform(np.array([[CARD]], float), bump)[0, 0]) < 6
    )
    assert (look.ground.covers != Cover.BARE).mean() < 0.03
    assert look.ground.cover(CARD) == Cover.UNKNOWN


def test_two_hands_that_are_swept_at_once_on_a_plain_cloth_are_no_bump():
    def table(swept):
        picture = np.full((360, 640, 3), 70, np.uint8)
        for number in range(8):
            cv2.putText(picture, "K7Q2A9J4"[number], (40 + 75 * number, 50 + 280 * (number % 2)), 0, 0.6, (230,) * 3)
        for seed, left in enumerate((200 + swept, 420 + swept)):
            ink = np.random.default_rng(seed).integers(0, 255, (14, 18, 1), np.uint8)
            picture[150:206, left : left + 72] = ink.repeat(4, 0).repeat(4, 1)
        return picture

    assert camera_move(table(0), table(12)) is None
    assert camera_move(table(0), np.roll(table(0), 12, axis=1))[0, 2] == pytest.approx(12, abs=0.5)


def test_a_camera_that_reconnects_at_another_size_keeps_its_places():
    scene = Scene()
    look = scene.show(cv2.resize(with_card(bare()), (640, 360), interpolation=cv2.INTER_AREA))
    assert scene.lookout.to_picture(CARD) == pytest.approx((CARD[0] / 1.5, CARD[1] / 1.5), abs=2)
    assert look.ground.cover(CARD) == Cover.UNKNOWN


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 900, 3), (900, 2, 3), (540, 960, 3)])
def test_a_black_or_absurd_frame_is_survived(shape):
    scene = Scene()
    scene.show(np.zeros(shape, np.uint8), frames=10)
    assert scene.show(with_card(bare()), frames=10).ground.was_read(CARD)


@pytest.mark.parametrize("thickness", [-1, 5], ids=["plain", "label like the table"])
def test_the_reader_is_asked_about_each_thing_of_a_chips_size(thickness):
    scene, picture, chips = Scene(), with_card(bare()), [(600, 300), (629, 300)]
    for at in chips:
        cv2.circle(picture, at, 14 if thickness < 0 else 12, (200, 60, 20), thickness)
    scene.show(picture)
    assert all(min(math.dist(chip, at) for at in scene.reader.suspects) < 4 for chip in chips)
    assert all(min(math.dist(chip, at) for chip in chips) < 4 for at in scene.reader.suspects)


@pytest.mark.parametrize("on_top", [False, True], ids=["a gap", "a fifth chip"])
def test_what_reads_as_a_chip_between_four_others_is_none_if_the_table_shows_there(on_top):
    scene, picture = Scene(), bare()
    around = [(CARD[0] + x, CARD[1] + y) for x in (-15, 15) for y in (-15, 15)]
    for at in around + [CARD] * on_top:
        cv2.circle(picture, at, 14, (200, 60, 20), -1)
    chips = tuple(ChipStack(at, 14, ("blue",), 0.99, True) for at in (*around, CARD))
    scene.reader.read = lambda picture: Sight(chips=chips)
    scene.reader.read_region = lambda picture, *_, hints: Sight(chips=chips)
    assert len(scene.show(picture).sight.chips) == 4 + on_top


@pytest.mark.parametrize(("frames", "lost_for", "gap"), [(3, 0, False), (3, 4, True), (40, 0, True)])
def test_a_look_says_if_it_follows_a_lost_or_frozen_picture(frames, lost_for, gap):
    scene = Scene()
    scene.show(with_card(bare(), ELSEWHERE), frames)
    scene.seconds += lost_for
    assert scene.show(with_card(bare())).after_gap == gap


@pytest.mark.parametrize(("usual", "kept"), [(0.999, False), (0.85, True)], ids=["plain chips", "faint chips"])
def test_a_faint_chip_that_has_always_been_there_is_print_on_the_cloth_if_real_ones_read_plainly(usual, kept):
    printed = cv2.circle(bare(), CARD, 13, (20, 20, 20), -1)
    scene, picture = Scene(printed), printed.copy()
    real = [ChipStack((CARD[0] + 30, CARD[1] + y), 14, ("blue",), usual, True) for y in (-15, 15)]
    for chip in real:
        cv2.circle(picture, chip.at, 14, (200, 60, 20), -1)
    motif = ChipStack(CARD, 14, ("red",), 0.8, True)
    scene.reader.read = lambda picture: Sight(chips=(*real, motif))
    scene.reader.read_region = lambda picture, *_, hints: scene.reader.read(picture)
    scene.show(picture)
    assert (motif in scene.show(picture, frames=1, again=[CARD]).sight.chips) == kept


def test_a_faint_chip_that_has_just_come_is_no_print_though_its_middle_matches_the_cloth():
    printed = cv2.circle(bare(), CARD, 13, (20, 20, 20), -1)
    scene, picture = Scene(printed), cv2.circle(printed.copy(), CARD, 11, (200, 60, 20), 7)
    plain = [ChipStack((CARD[0] + 15, CARD[1] + y), 14, ("blue",), 0.999, True) for y in (-15, 15)]
    faint = ChipStack(CARD, 14, ("blue",), 0.8, True)
    scene.reader.read = lambda picture: Sight(chips=(*plain, faint))
    scene.reader.read_region = lambda picture, *_, hints: scene.reader.read(picture)
    scene.show(with_card(printed.copy()))  # the hand that brings it
    scene.show(picture)
    assert faint in scene.show(picture, frames=1, again=[CARD]).sight.chips


def test_a_busy_cloth_that_passes_faintly_for_a_chip_does_not_keep_one_that_was_taken():
    printed = cv2.circle(bare(), CARD, 9, (20, 20, 20), -1)
    scene, chips = Scene(printed), [ChipStack(CARD, 14, ("blue",), 0.9, True)]
    scene.reader.read = lambda picture: Sight(chips=tuple(chips))
    scene.reader.read_region = lambda picture, *_, hints: scene.reader.read(picture)
    assert scene.show(cv2.circle(printed.copy(), CARD, 14, (200, 60, 20), -1)).sight.chips
    chips.clear()
    scene.reader.read_chips = lambda *_: [ChipStack(CARD, 14, ("blue",), 0.65, True)]
    assert not scene.show(printed).sight.chips


@pytest.mark.parametrize(("confidence", "relit"), [(0.6, False), (0.99, True)])
def test_only_a_plainly_read_card_says_what_colour_the_lamp_is(confidence, relit):
    scene, shown = Scene(), []
    corner = Corner((385, 277), (385, 288), CARD, ((0, 27), (19, 0)), (1.0,) * 13, (1.0,) * 4, confidence)
    sight = Sight((SeenCard(corner.card, confidence, CARD, (corner,)),))
    scene.reader.read = scene.reader.read_region = lambda picture, *_, **__: shown.append(picture) or sight
    scene.show(bare(), again=[CARD])
    assert np.array_equal(shown[-1], TABLE) != relit
