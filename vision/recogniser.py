"""Sees the cards, backs and chips in one picture."""

import math
import statistics
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from upcard.engine.cards import Card
from upcard.engine.errors import UpcardError
from upcard.models import weights as shipped
from upcard.models.weights.convert import to_onnx
from upcard.models.weights.formats import CHIP, INDEX, OVERHEAD, Array, Place
from upcard.vision.bean_lessons import kinds_of, lesson_from, with_lesson
from upcard.vision.beans import Kind
from upcard.vision.calibration import fit_camera
from upcard.vision.camera_model import CameraModel
from upcard.vision.geometry import foreshortening, middle
from upcard.vision.lessons import Lessons, chip_crop, chip_picture, to_png
from upcard.vision.recognition.backs import BackReader
from upcard.vision.recognition.chip_search import ChipSearch
from upcard.vision.recognition.chips import ChipReader
from upcard.vision.recognition.colours import Palette
from upcard.vision.recognition.counting import Counter
from upcard.vision.recognition.finder import AT_ONE_SCALE, MOST_ZOOM, Find, Finder, distinct, suspected_chip
from upcard.vision.recognition.fitting import Fitter, proposed_place
from upcard.vision.recognition.grouping import group_corners
from upcard.vision.recognition.hints import Hints
from upcard.vision.recognition.indices import IndexReader, index_crop, point, view_of
from upcard.vision.recognition.lettering import Lettering
from upcard.vision.recognition.network import Network
from upcard.vision.recognition.other_weights import CornerModel, is_finder
from upcard.vision.recognition.plausibility import (
    SURE,
    as_laid,
    plausible_backs,
    plausible_cards,
    plausible_chips,
    printed_on_a_chip,
)
from upcard.vision.recognition.templates import CardTemplates
from upcard.vision.sight import Box, ChipStack, Picture, Point, SeenCard, Sight

LONGEST_LEVEL = 2600  # pixels: larger photos are searched at this size, and read at their own
SMALL_PICTURE = 1000  # one no longer than this is searched at twice its size too
SMALL_INDEX = 17  # and so is one whose indices are no taller than this
BEST_INDEX_HEIGHT = 19  # what a region is scaled to: the smallest that the finder sees well, for speed
TAP_REACH = 1.5  # how far a host's tap may miss, in the size of what they tapped


class Recogniser:
    def __init__(self, threads: int = 1, weights: Path | None = None, lessons: Lessons | None = None) -> None:
        """`weights` is another ultralytics model: a retrained finder, or a detector with a class for each card."""
        finder, reader, backs, fitter, counter = (
            Network(shipped.FOLDER / f"{name}.onnx", threads) for name in shipped.NETWORKS
        )
        self._indices, self._fitter, self._counter = IndexReader(reader), Fitter(fitter), Counter(counter)
        self._chips = ChipReader(self._counter)
        self._backs, self._corner_model = BackReader(backs), None
        if weights:
            other = _open_weights(weights, threads)
            if is_finder(other):
                finder = other
            else:
                self._corner_model = CornerModel(other, self._indices)
        self._finder, self._palette = Finder(finder), Palette()
        self._search_for_chips = ChipSearch(self._finder, self._fitter, self._chips)
        self.lessons = lessons or Lessons()

    @property
    def lessons(self) -> Lessons:
        return self._lessons

    @lessons.setter
    def lessons(self, lessons: Lessons) -> None:
        taught = [(name, self._inks_of(png)) for name, png in lessons.chips]
        self._lessons, self._templates = lessons, CardTemplates(lessons, self._indices.read_alone)
        self._palette, self._beans = replace(self._palette, taught=taught), kinds_of(lessons.beans)

    def beans(self) -> list[Kind]:
        """The kinds of bean or button that were taught, and have a value at this table."""
        return [kind for kind in self._beans if kind.name in self._palette.expected]

    def expect_colours(self, names: Iterable[str]) -> None:
        """Lean towards these names for chips, which helps under a dim lamp. With none, all are alike."""
        self._palette = replace(self._palette, expected=tuple(names))

    def read(self, picture: Picture, *, hints: Hints | None = None) -> Sight:
        """Read a whole picture with no hint of scale."""
        finds, learnt = self._search(picture), hints or Hints()
        stacks = self._search_for_chips.stacks(picture, _whole(picture), finds, self._palette, learnt, closer=False)
        sight = self._sight(picture, _whole(picture), finds, stacks, learnt, calibrate=True)
        # In play, the follower knows better whether this table stacks its bets.
        return sight if hints else replace(sight, chips=tuple(as_laid(sight.chips)))

    def read_region(self, picture: Picture, box: Box, index_height: float, hints: Hints | None = None) -> Sight:
        """Read part of a picture whose indices are about `index_height` pixels tall. Far quicker than `read`."""
        height, width = picture.shape[:2]
        box = max(0, int(box[0])), max(0, int(box[1])), min(width, int(box[2])), min(height, int(box[3]))
        if box[2] <= box[0] or box[3] <= box[1]:
            return Sight()
        hints = hints or Hints()
        # A low camera flattens a sideways card's index out of the finder's sight. Undoing half of that finds the most.
        scale = min(MOST_ZOOM, BEST_INDEX_HEIGHT / index_height) / np.sqrt(_slant(box, hints.camera).diagonal())
        finds = self._finder.find(picture, box, scale, AT_ONE_SCALE)
        stacks = self._search_for_chips.stacks(picture, box, finds, self._palette, hints, closer=True)
        return self._sight(picture, box, finds, stacks, hints)

    def read_chips(
        self, picture: Picture, places: Sequence[Point], radius: float, hints: Hints | None = None
    ) -> list[ChipStack]:
        """Look for a chip of about this radius at each place, without the finder."""
        hints = hints or Hints()
        fits = self._fitter.fit(picture, [suspected_chip(at, radius) for at in places], outlines=True)
        return plausible_chips(self._chips.read(picture, fits, self._palette, hints), (), (), hints.camera)

    def teach_chip(self, picture: Picture, at: Point, name: str) -> None:
        """From now on, call chips that look like the one at this place by this name."""
        find = _tapped(self._search(picture), at, CHIP, "No chip shows there: lay it flat, apart from the others.")
        place = self._placed(picture, find)
        crop = chip_crop(picture, place)
        self.lessons = replace(self.lessons, chips=(*self.lessons.chips, (name, to_png(crop))))

    def teach_beans(self, picture: Picture, name: str) -> list[Point]:
        """From now on, count things like those that lie around the one card. Returns where those lie."""
        lesson, shown = lesson_from(picture, self.read(picture).cards, name)
        self.lessons = replace(self.lessons, beans=with_lesson(self.lessons.beans, lesson))
        return shown

    def teach_card(self, picture: Picture, at: Point, card: Card) -> None:
        """From now on, read print like that of the corner at this place as this card's rank and suit."""
        finds, lettering = self._search(picture), Lettering()
        ends = _tapped(finds, at, INDEX, "No card corner shows there: tap the card's rank.").points[None, :2]
        self._indices.read(picture, distinct(finds, INDEX), self._templates, lettering, OVERHEAD)  # is it mirrored?
        for _ in range(2):
            ends = self._indices.look(picture, ends, view_of(lettering)).ends
        crop = index_crop(picture, ends[0], view_of(lettering))
        self.lessons = replace(self.lessons, cards=(*self.lessons.cards, (card, to_png(crop))))

    def _placed(self, picture: Picture, find: Find) -> Place:
        return next((fit.place for fit in self._fitter.fit(picture, [find])), proposed_place(find))

    def _inks_of(self, lesson: bytes) -> Array:
        picture, top, diameter = chip_picture(lesson)
        place = self._placed(picture, suspected_chip(point(top), diameter / 2))
        return self._counter.count(picture, [place])[0].inks

    def _search(self, picture: Picture) -> list[Find]:
        longest = max(picture.shape[:2])
        first = min(1, LONGEST_LEVEL / longest)
        finds = self._finder.search(picture, first)
        heights = [find.size * first for find in finds if find.kind == INDEX and find.score > 0.3]
        if longest <= SMALL_PICTURE or (heights and statistics.median(heights) <= SMALL_INDEX):
            finds += self._finder.find(picture, _whole(picture), first * (2 if longest <= SMALL_PICTURE else 1.6))
        return finds

    def _sight(
        self,
        picture: Picture,
        box: Box,
        finds: list[Find],
        stacks: list[ChipStack],
        hints: Hints,
        calibrate: bool = False,
    ) -> Sight:
        camera = hints.camera
        if self._corner_model:
            corners = self._corner_model.corners(picture, box)
        else:
            slant = _slant(box, camera)
            corners = self._indices.read(picture, distinct(finds, INDEX), self._templates, hints.lettering, slant)
        corners = [corner for corner in corners if not printed_on_a_chip(corner, stacks)]
        if calibrate:
            camera = _calibrated(group_corners(corners), stacks, picture)
        cards = plausible_cards(group_corners(corners, camera), camera)
        backs = plausible_backs(self._backs.read(picture, finds), stacks)
        return Sight(tuple(cards), tuple(backs), tuple(plausible_chips(stacks, cards, backs, camera)))


def _calibrated(cards: list[SeenCard], stacks: list[ChipStack], picture: Picture) -> CameraModel | None:
    sure = [card for card in cards if card.presence >= SURE], [stack for stack in stacks if stack.confidence >= SURE]
    return fit_camera(*sure, (picture.shape[1], picture.shape[0]))


def _tapped(finds: list[Find], at: Point, kind: int, otherwise: str) -> Find:
    near = [find for find in distinct(finds, kind) if math.dist(find.at, at) < TAP_REACH * find.size]
    if not near:
        raise UpcardError(otherwise)
    return min(near, key=lambda find: math.dist(find.at, at) / find.size - find.score)


def _open_weights(path: Path, threads: int) -> Network:
    if path.suffix.lower() != ".pt":
        return Network(path, threads)
    with tempfile.TemporaryDirectory() as folder:
        return Network(to_onnx(path, Path(folder)), threads)


def _whole(picture: Picture) -> Box:
    return 0, 0, picture.shape[1], picture.shape[0]


def _slant(box: Box, camera: CameraModel | None) -> Array:
    return foreshortening(camera.lean_at(middle([box[:2], box[2:]])) if camera else 0j)
