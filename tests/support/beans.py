"""Drawn beans and buttons, on a still table or in a filmed game."""

import cmath
import math
from random import Random

import cv2
import numpy as np

from upcard.models.art import paint
from upcard.models.simulator.counters import CHIPS
from upcard.models.simulator.film import Film
from upcard.vision.camera_model import CARD_LENGTH
from upcard.vision.looking.lookout import Lookout
from upcard.vision.sight import Sight

DRAWN_AT = 4  # pixels to a millimetre


def drawn(colour, length, width, holes=False):
    """Makes sprites that differ a little in size and shade, each rounded and with a highlight."""

    def sprite(rng):
        size = rng.lognormvariate(0, 0.01 if holes else 0.06) * DRAWN_AT
        across, down = np.meshgrid(*(np.linspace(-1.1, 1.1, round(1.1 * side * size)) for side in (length, width)))
        out = np.hypot(across, down)
        light = rng.uniform(0.92, 1.05) * (1 - (0.1 if holes else 0.35) * out**3)
        gloss = 90 * np.exp(-(np.hypot(across + 0.3, down + 0.3) ** 2) / 0.02)
        solid = (out < 1) & ~(holes & (np.hypot(abs(across) - 0.2, abs(down) - 0.2) < 0.09))
        return np.dstack([light[..., None] * colour + gloss[..., None], 255 * solid]).clip(0, 255).astype(np.uint8)

    sprite.length = length
    return sprite


WHITE_BEANS, KIDNEY_BEANS = drawn((205, 225, 235), 17, 10), drawn((35, 30, 115), 17, 9)
BLUE_BUTTONS, BLACK_BUTTONS = drawn((200, 100, 40), 20, 20, holes=True), drawn((28, 26, 26), 15, 15, holes=True)


def lay(picture, kind, places, scale, rng):
    """`scale` is in pixels to a millimetre."""
    for at in places:
        sprite = kind(rng)
        middle = sprite.shape[1] / 2, sprite.shape[0] / 2
        paint.lay(picture, sprite, paint.placing(middle, at, rng.uniform(0, 180), scale / DRAWN_AT), 0.3)
    return picture


def scattered(count, at, apart, rng):
    """Places that are as close together as they can be, and at least `apart`."""
    places, reach = [], apart / 2
    while len(places) < count:
        place, reach = complex(*at) + cmath.rect(reach * rng.random() ** 0.5, rng.uniform(0, math.tau)), reach * 1.02
        if all(abs(place - other) >= apart for other in places):
            places.append(place)
    return [(place.real, place.imag) for place in places]


def shown(table, kind, at=(240, 180)):
    """A copy of a `support.pictures.Table`'s picture, with a card and five around it."""
    bare, places = table.picture.copy(), (complex(*at) + cmath.rect(0.9 * table.card_height, turn) for turn in range(5))
    picture, table.picture = table.deal("7S", at).picture, bare
    return lay(picture, kind, [(p.real, p.imag) for p in places], table.card_height / CARD_LENGTH, table.rng)


class BeanWatch:
    """A real lookout whose reader knows beans and nothing else."""

    def __init__(self, kinds, first):
        self.beans, self.seconds = lambda: kinds, 0.0
        self.lookout = Lookout(self, first, 0.0)
        self.show(first)

    def read(self, *_, **__):
        return Sight()

    read_region = read

    def read_chips(self, *_):
        return []

    def show(self, picture):
        """The handfuls that are seen in it, from left to right."""
        self.lookout.see(picture, self.seconds + 0.1)
        look = None
        while look is None:  # a cut to another picture can pass for a lens that is hunting
            self.seconds += 2
            look = self.lookout.see(picture, self.seconds, again=[(0, 0)])
        return sorted(look.sight.chips, key=lambda stack: stack.at)


class BeanFilm(Film):
    """Every stack is shown as beans worth five each: in two rows, or `heaped`."""

    def __init__(self, night, cloth, kind, heaped=False):
        super().__init__(night, cloth)
        self._kind, self._heaped = kind, heaped

    def _lay(self, canvas, thing, pose, corner=(0, 0)):
        if not thing.chips:
            return super()._lay(canvas, thing, pose, corner)
        count = int(sum(CHIPS[colour] for colour in thing.chips) / 5)
        rng, step = Random(count), 0.22
        offsets = (complex(bean % 2 - 0.5, bean // 2 - count / 4) * step for bean in range(count))
        if self._heaped:
            offsets = (complex(*at) for at in scattered(count, (0, 0), 0.09, rng))
        places = [np.subtract(self._project(pose.at + offset), corner) for offset in offsets]
        scale = math.dist(self._project(pose.at), self._project(pose.at + 1)) / CARD_LENGTH
        return lay(canvas, self._kind, places, scale, rng)


def blurred(picture, rng):
    """As a webcam sends it."""
    grain = np.random.default_rng(rng.getrandbits(32)).normal(0, 2, picture.shape)
    soft = (cv2.GaussianBlur(picture, (0, 0), 0.8) + grain).clip(0, 255).astype(np.uint8)
    return cv2.imdecode(cv2.imencode(".jpg", soft, [cv2.IMWRITE_JPEG_QUALITY, 80])[1], cv2.IMREAD_COLOR)
