"""Deciding where to read, reading there, and reporting it as a look."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import Protocol

import cv2
import numpy as np

from upcard.vision.beans import Kind
from upcard.vision.geometry import Footprint, is_a_gap, middle, ring
from upcard.vision.look import Look
from upcard.vision.looking.backdrop import Backdrop
from upcard.vision.looking.focus import Focus
from upcard.vision.looking.grain import Grain
from upcard.vision.looking.ground import cell_of, marked
from upcard.vision.looking.handfuls import Handfuls, View, may_be_a_chip
from upcard.vision.looking.lamp import Lamp
from upcard.vision.looking.motion import MotionGate
from upcard.vision.looking.overlooked import chip_sized
from upcard.vision.looking.regions import around, as_mask, merged, padded
from upcard.vision.looking.registration import Mapping, camera_move
from upcard.vision.looking.surface import Surface, stock_colour, unread_patches
from upcard.vision.looking.survey import Survey
from upcard.vision.looking.thumbnail import Grid, Thumbnail, grown, opened, shrunk
from upcard.vision.looking.wobble import Wobble
from upcard.vision.recognition.hints import Hints
from upcard.vision.sight import Box, ChipStack, Picture, Point, Sight

AROUND = 0.45  # card lengths around a change in which things are reported
CONTEXT = 0.6  # card lengths more that are read, so that none of those things is cut by the region's edge
IN_PLAY = 1.1  # card lengths from a mark or a card, within which a change is read at once
SECOND_OPINIONS = (0.86, 1.16, 1.0)  # a still frame repeats its errors at one scale, so further looks use others
SEARCH_EVERY = 1.5  # seconds between slow any-scale readings, while the size of a card is unknown
SHAKE = 1.0  # seconds to wait for a bumped camera to come to rest
NO_TIME = 0.35  # seconds: too few for an arm to come, put something down and go
WANDER = 0.08  # card lengths by which a thing's place differs between readings, and so may slip out of a region
PLAINLY_A_CHIP = 0.95  # even if its label is the colour of the table
PLAINLY_A_CARD = 0.95  # a cloth's pattern can pass faintly for one, and its colour must not be taken for white
LATELY = 20.0  # seconds for which a chip that was put down may look like the table under it
FRINGE = 1.1  # what a recognised thing is taken to cover, over its measured size
NEAR_CARD = 1.2  # of the usual length: a card that seems any longer has had its middle misplaced
SAME_SET = 1.25  # the most that a chip found without the finder may differ in size from the others
CHIP_THICKNESS = 0.17  # of its radius


class Reader(Protocol):
    def expect_colours(self, names: Sequence[str]) -> None: ...

    def beans(self) -> Sequence[Kind]: ...

    def read(self, picture: Picture, *, hints: Hints) -> Sight: ...

    def read_region(self, picture: Picture, box: Box, index_height: float, *, hints: Hints) -> Sight: ...

    def read_chips(self, picture: Picture, places: Sequence[Point], radius: float, hints: Hints) -> list[ChipStack]: ...


class Lookout:
    def __init__(self, reader: Reader, picture: Picture, seconds: float) -> None:
        self._reader = reader
        self._key = Thumbnail.of(picture)  # the frame of the last look
        self._shape = picture.shape
        self._gate = MotionGate(self._key, seconds)
        self._surface = Surface(self._key.levels, seconds)
        self._survey = Survey((picture.shape[1], picture.shape[0]))
        self._learnt = Hints()
        self._wobble = Wobble(picture, seconds)
        self._grain = Grain(self._key)
        self._focus = Focus(self._key)
        self._lamp = Lamp(self._key)
        self._handfuls = Handfuls()
        self._opinions = cycle(SECOND_OPINIONS)
        self._white: Grid | None = None
        self._began = seconds
        self._steady_at, self._searched = seconds, -np.inf
        self._lying = Sight()  # the latest sighting of everything, read just now or not
        self.busy_at = seconds  # when anything last moved
        self.to_picture = Mapping()  # from the table
        self.marks: Sequence[Point] = ()  # where cards and bets are expected

    @property
    def backdrop(self) -> Backdrop:
        return Backdrop(self._key, self._surface.bare, self.to_picture, self._shape)

    def carry_on_from(self, backdrop: Backdrop) -> None:
        """Before the first look. The camera may have been knocked since."""
        now, self._key, self.to_picture = self._key, backdrop.seen, backdrop.to_picture
        self._surface = Surface(backdrop.bare, self._began)
        self._register(now, self._began, resized=False)
        self._key, self._gate.resumed_at = now, self._began

    def see(self, picture: Picture, seconds: float, again: Sequence[Point] = ()) -> Look | None:
        """A look, if anything is worth reading. `again` names places to read even though they have not changed."""
        thumbnail = self._grain.removed(Thumbnail.of(picture, self._wobble.shift(picture, seconds)))
        resized = picture.shape != self._shape
        changes = [] if resized else self._gate.watch(thumbnail, seconds, self._card, self._play_area())
        upset = resized or self._gate.upset or (bool(changes or again) and self._was_bumped(thumbnail))
        if changes or upset or self._gate.moving.any():
            self.busy_at = seconds
        worth_reading = not resized and (changes or again or upset)
        if worth_reading and self._focus.is_hunting(thumbnail, self._grain.spread, seconds):
            return None
        if upset:
            if not resized and self._gate.shaking and seconds < self._steady_at + SHAKE:
                return None
            self._register(thumbnail, seconds, resized)
            self._shape = picture.shape
        self._steady_at = seconds
        doubts = [(int(x), int(y), int(x) + 1, int(y) + 1) for x, y in map(self._to_cells, again)]
        search = not self._survey.knows_the_cards and seconds > self._searched + SEARCH_EVERY
        if not (changes or doubts or upset or seconds == self._began):
            return None

        cells = thumbnail.levels.shape
        regions = merged((padded(box, AROUND * self._card, cells) for box in (*changes, *doubts)), CONTEXT * self._card)
        regions = [(0, 0, cells[1], cells[0])] if search or upset else regions
        area = as_mask(regions, cells)
        as_lit, picture = picture, self._lamp.undone(picture, thumbnail)
        if search:
            self._searched = seconds
            sight = self._reader.read(picture, hints=self._learnt)
        else:
            opinion = 1.0 if changes else next(self._opinions)
            sight = _joined([self._read(picture, region, opinion) for region in regions])
        self._key = thumbnail
        self._gate.mark_read(area, upset)
        return self._look(picture, as_lit, self.to_picture.inverse().sight(sight), area, seconds)

    def _play_area(self) -> Grid | None:
        if not self.marks or not self._survey.knows_the_cards:
            return None
        places = map(self._to_cells, [*self.marks, *(card.at for card in self._lying.cards)])
        return around(places, IN_PLAY * self._card, self._key.levels.shape)

    @property
    def _to_cells(self) -> Mapping:
        return self.to_picture.then(Mapping(1 / self._key.cell))

    @property
    def _card(self) -> float:
        """A card's length in cells."""
        return self._survey.card_length * self._to_cells.scale

    @property
    def _hints(self) -> Hints:
        camera = self._survey.trusted
        return replace(self._learnt, camera=camera and self.to_picture.camera(camera))

    def _read(self, picture: Picture, region: Box, opinion: float) -> Sight:
        cell = self._key.cell
        left, top, right, bottom = (side * cell for side in region)
        wider = padded((int(left), int(top), int(right), int(bottom)), CONTEXT * self._card * cell, picture.shape)
        on_table = self.to_picture.inverse()(middle([(left, top), (right, bottom)]))
        index_height = self._survey.index_height(on_table) * self.to_picture.scale * opinion
        hints = replace(self._hints, wanted=lambda at: left <= at[0] < right and top <= at[1] < bottom)
        return _only(self._reader.read_region(picture, wider, index_height, hints=hints), hints.wanted)

    def _look(self, picture: Picture, as_lit: Picture, sight: Sight, area: Grid, seconds: float) -> Look:
        if beans := self._reader.beans():
            is_a_chip = may_be_a_chip(beans, self._survey.trusted, max(picture.shape))
            sight = replace(sight, chips=tuple(filter(is_a_chip, sight.chips)))
        self._survey.learn(sight)
        levels, to_cells = self._key.levels, self._to_cells
        was_read, moving = partial(marked, area, to_cells), opened(self._gate.moving, 3)
        sight = _only(sight, lambda at: not marked(moving, to_cells, at))
        near = [*sight.chips, *(stack for stack in self._lying.chips if not was_read(stack.at))]
        chips = (stack for stack in sight.chips if not (self._is_no_chip(stack) or self._is_gap(stack, near)))
        sight = replace(sight, chips=tuple(chips))
        missed = [stack.at for stack in self._lying.chips if was_read(stack.at)]
        self._lying = _joined([sight, _only(self._lying, lambda at: not was_read(at))])
        known = self._paint(self._lying, FRINGE)
        contrast = self._surface.compare(levels, known, seconds)
        strange, on_beans = self._surface.strange(contrast, known, self._card), np.zeros_like(known)
        handfuls: tuple[ChipStack, ...] = ()
        if beans:
            covered = known | grown(opened(contrast.marked & ~known & ~strange, 3) | moving, 2)
            view = View(as_lit, self._key, self.to_picture, self._survey.trusted, self._white, area, covered)
            handfuls, on_beans = self._handfuls.see(view, beans, self._surface)
            known = known | on_beans
        strange &= area & ~self._gate.moving & ~on_beans
        suspects = [*missed, *map(to_cells.inverse(), chip_sized(strange, self._survey.chip_radius * to_cells.scale))]
        suspects = [at for at in suspects if not (marked(known, to_cells, at) or marked(moving, to_cells, at))]
        if suspects and (found := self._overlooked(picture, suspects)):
            sight, self._lying = (_joined([each, Sight(chips=found)]) for each in (sight, self._lying))
            known = self._paint(self._lying, FRINGE) | on_beans
        covers = self._surface.survey(
            levels, contrast, known, self._gate.moving, self._gate.unread, seconds, self._card
        )
        plain_cards = tuple(card for card in sight.cards if card.confidence >= PLAINLY_A_CARD)
        if (faces := self._paint(Sight(plain_cards), 0.8)).any():
            self._white = stock_colour(levels[faces])
            self._lamp.learn(self._key.detail[::2, ::2][faces])
        patches = unread_patches(levels, covers, self._white, self._card)
        on_table = (replace(patch, at=to_cells.inverse()(patch.at)) for patch in patches)
        unread = tuple(patch for patch in on_table if was_read(patch.at))
        ground = self._gate.ground(to_cells, shrunk(area, WANDER * self._card), covers)
        sight = replace(sight, chips=(*sight.chips, *handfuls))
        after_gap = seconds - self._gate.resumed_at < NO_TIME
        return Look(seconds, sight, ground, self._survey.card_length, unread, after_gap, self._survey.trusted)

    def _overlooked(self, picture: Picture, places: list[Point]) -> tuple[ChipStack, ...]:
        """The chips that lie at these places after all."""
        radius, to_picture = self._survey.chip_radius, self.to_picture
        seen = self._reader.read_chips(picture, list(map(to_picture, places)), radius * to_picture.scale, self._hints)
        others = [stack.at for stack in self._lying.chips]
        return tuple(
            stack
            for stack in to_picture.inverse().sight(Sight(chips=tuple(seen))).chips
            if 1 / SAME_SET < stack.radius / radius < SAME_SET
            and all(math.dist(stack.at, other) > radius for other in others)
            and not is_a_gap(stack.at, radius, others)
            and not self._is_no_chip(stack, suspected=True)
        )

    def _is_no_chip(self, stack: ChipStack, suspected: bool = False) -> bool:
        """A busy cloth can pass faintly for a chip wherever one is `suspected`, such as where one has just been."""
        if stack.confidence >= PLAINLY_A_CHIP:
            return False
        at, radius = self._to_cells(stack.at), stack.radius * self._to_cells.scale
        cell = cell_of(self._key.levels, self._to_cells, stack.at)
        long_there = cell is not None and self._gate.changed_at(cell) <= max(self._steady_at - LATELY, self._began)
        printed = long_there and self._survey.chips_read_plainly  # a faint design may be real chips
        return self._surface.is_cloth(self._key.levels, at, radius, printed or suspected)

    def _is_gap(self, stack: ChipStack, chips: Sequence[ChipStack]) -> bool:
        """It is ringed by chips, and is not one laid on them."""
        others = [other.at for other in chips if other is not stack]
        ringed = is_a_gap(stack.at, max(stack.radius, self._survey.chip_radius), others)
        return ringed and self._surface.shows_through(self._key.levels, self._to_cells(stack.at))

    def _paint(self, sight: Sight, size: float) -> Grid:
        longest = NEAR_CARD * self._survey.card_length
        faces = map(Footprint.of_card, sight.cards)
        outlines = [face.outline(size * min(1, longest / face.length)) for face in faces]
        outlines += [Footprint.of_back(back).outline(size) for back in sight.backs]
        for stack in sight.chips:
            outlines.append(ring(stack.at, stack.radius * (size + CHIP_THICKNESS * (len(stack.colours) - 1))))
        mask = np.zeros(self._key.levels.shape[:2], np.uint8)
        for outline in cv2.transform(np.array(outlines), self._to_cells.matrix).astype(np.int32) if outlines else ():
            cv2.fillConvexPoly(mask, outline, 1)
        return mask.view(bool)

    def _was_bumped(self, thumbnail: Thumbnail) -> bool:
        return self._gate.maybe_bumped and camera_move(self._key.detail, thumbnail.detail) is not None

    def _register(self, thumbnail: Thumbnail, seconds: float, resized: bool) -> None:
        matrix = camera_move(self._key.detail, thumbnail.detail)
        if matrix is None and not resized:
            return
        in_detail = Mapping() if matrix is None else Mapping.of(matrix)
        in_cells = Mapping(2).then(in_detail).then(Mapping(0.5))
        self.to_picture = self._to_cells.then(in_cells).then(Mapping(thumbnail.cell))
        self._key = thumbnail
        self._surface.move(in_cells.matrix, thumbnail.levels)
        self._gate = self._gate.moved(in_cells.matrix, thumbnail, seconds)


def _only(sight: Sight, wanted: Callable[[Point], bool]) -> Sight:
    return Sight(
        tuple(card for card in sight.cards if wanted(card.at)),
        tuple(back for back in sight.backs if wanted(back.at)),
        tuple(stack for stack in sight.chips if wanted(stack.at)),
    )


def _joined(sights: Sequence[Sight]) -> Sight:
    return Sight(
        tuple(card for sight in sights for card in sight.cards),
        tuple(back for sight in sights for back in sight.backs),
        tuple(stack for sight in sights for stack in sight.chips),
    )
