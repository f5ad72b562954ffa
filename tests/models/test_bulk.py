"""What is drawn in bulk must match what is drawn one at a time, or the flank reader learns pictures it never meets."""

import math
from random import Random

import cv2
import numpy as np
import pytest

from upcard.models.art import stacks as art
from upcard.models.art.chips import ChipSet
from upcard.models.art.paint import lay, placing
from upcard.models.art.surfaces import wood
from upcard.models.weights.formats import FLANK_FACE_ROWS, FLANK_REACH, FLANK_WIDTH, MOST_LEVELS, flank_crop

torch = pytest.importorskip("torch", reason="needs the train extra")
from upcard.models.recipe.bulk import cropping, drawing, webcam  # noqa: E402
from upcard.models.recipe.bulk.dice import DEVICE, Dice  # noqa: E402
from upcard.models.recipe.bulk.pool import Pool  # noqa: E402
from upcard.models.recipe.levels import chips_above  # noqa: E402


def one(value):
    return torch.tensor(np.array([value], np.float32), device=DEVICE)


def as_picture(batch):
    return batch[0].permute(1, 2, 0).cpu().numpy()


def stack_on_wood():
    rng = Random(0)
    picture, stack = wood(rng, 112, 144), art.draw_stack([ChipSet(3).chip("red")] * 7, 60, 40, rng)
    lay(picture, stack.sprite, placing(stack.top, (55, 35), 4, stack.scale))
    return picture


@pytest.mark.parametrize(("tilt", "diameter"), [(30, 50), (55, 70)])
def test_a_stack_is_painted_as_the_art_paints_it(tilt, diameter):
    kinds, inks = [0, 0, 1, 0, 1, 1], [ChipSet(5).chip(colour) for colour in ("red", "white")]
    stack = art.draw_stack([inks[kind] for kind in kinds], diameter, tilt, Random(1), untidy=0.03)

    rng, spare = Random(1), [0] * (MOST_LEVELS - len(kinds))  # the same choices, in the same order
    light = art._choose_light(rng)
    wander = np.array([[rng.gauss(0, 0.03), rng.gauss(0, 0.03)] for _ in kinds] + [[0, 0]] * len(spare)).T
    turns = [rng.uniform(0, math.tau) for _ in kinds][::-1] + spare
    number, kind, thickness = one(len(kinds)).long(), one(kinds + spare).long(), one([inks[0].thickness])
    view = drawing.View(one([diameter]), one([math.radians(tilt)]), one([25]))
    layout = drawing.laid_out(number, kind, thickness, one(wander), one(turns), view)
    lamp = (
        one(light.side),
        one([light.bearing]),
        one([light.ambient]),
        one([light.gloom]),
        one([light.gloss * 0.4, 0, 0]),
    )
    prints = drawing.kit(inks)["prints"][None].to(DEVICE)
    sprite = as_picture(drawing.painted(layout, drawing.Light(*lamp), prints, one(inks[0].body) / 2)) * (1, 1, 1, 255)

    x, y = layout.x[0, 0].item(), layout.y[0, 0].item()
    both = [np.full((144, 112, 3), 90, np.uint8) for _ in range(2)]
    lay(both[0], stack.sprite, placing(stack.top, (56, 36), 0, 0.501))
    lay(both[1], sprite.astype(np.uint8), placing((x, y), (56, 36), 0, 0.501))
    first, second = (cv2.GaussianBlur(picture, (0, 0), 0.8).astype(float) for picture in both)
    assert np.abs(first - second)[(first != 90).any(2)].mean() < 5
    rims = (layout.y + layout.tall + layout.depth / 2 - y)[0, : len(kinds)].tolist()
    assert rims == pytest.approx([rim[1] - stack.top[1] for rim in stack.rims], abs=0.01)


def test_a_crop_is_cut_as_in_play():
    picture, place = stack_on_wood(), (np.array([54.3, 35.6]), np.array([-0.08, 0.997]), 61.0, 39.2)
    cut = as_picture(cropping.flank_crops(one(picture).permute(0, 3, 1, 2), *map(one, place)))
    assert np.abs(cut - flank_crop(picture, *place)).mean() < 0.5


@pytest.mark.parametrize("quality", [60, 85])
def test_compression_spoils_a_picture_as_a_jpeg_does(quality):
    picture = stack_on_wood()
    real = cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 1).astype(float)
    imitated = as_picture(webcam.compressed(one(picture).permute(0, 3, 1, 2), one(quality), one(0).bool()))
    assert np.abs(imitated - real).mean() < 0.4 * np.abs(picture - real).mean()


def test_a_chip_hidden_behind_the_one_above_still_counts():
    rims = one([2, 4, 3.5, 7] + [0] * (MOST_LEVELS - 4))
    above = chips_above(rims, one(4).long(), 1, 10)[0, ::2].tolist()
    assert above == pytest.approx([0, 0, 0.5, 1, 1.5, 2.83, 3.17, 3.5, 4, 4, 4], abs=0.01)


def test_each_lanes_labels_lie_on_the_chips_edges_however_the_crop_is_misplaced():
    """Plain black and white chips take turns, so each label must fall on its own chip's shade."""
    count, dice = 16, Dice(Random(0), 16)
    chips = drawing.kit([ChipSet(1, "plain").chip(colour) for colour in ("black", "white")])
    chips["prints"][0], chips["prints"][1] = 0, 255

    def each(value):
        return one(value).expand(count, *np.shape(value))

    number, kind, wander = each(6).long(), each([0, 1] * 7).long(), dice.gauss(0.008, 2, MOST_LEVELS)
    view = drawing.View(each([70]), each([math.radians(50)]), each([25]))
    layout = drawing.laid_out(number, kind, each([0.085]), wander, 0 * kind, view)
    light = drawing.Light(each([1] * 12), each([0]), each([1]), each([0]), each([0, 0, 0]))
    sprites = drawing.painted(layout, light, chips["prints"].expand(count, -1, -1, -1).to(DEVICE), each([99] * 3))
    stacks = {
        "picture": sprites[:, :3],
        "top": torch.stack([layout.x[:, 0], layout.y[:, 0]], 1),
        "down": each([0, 1]),
        "diameter": each(140),
        "tilt": each(50),
        "rims": layout.y + layout.tall + layout.depth / 2 - layout.y[:, :1],
        "slips": layout.x - layout.x[:, :1],
    }
    crops, labels = cropping.misplaced_crops(stacks, dice)
    for lane, across in enumerate(cropping.LANES):
        column = crops[:, 0, FLANK_FACE_ROWS:, round((across / FLANK_REACH + 1) / 2 * (FLANK_WIDTH - 1))]
        white = column.gather(1, labels["rims"][:, lane, :6].long()) > 128
        assert (white == kind[:, :6]).float().mean() > 0.95


def test_a_full_pool_forgets_its_oldest_samples():
    pool = Pool(5)
    for first in (0, 3, 6):
        pool.add({"number": torch.arange(first, first + 3)})
    assert set(pool.draw(100, Random(0))["number"].tolist()) == {4, 5, 6, 7, 8}
