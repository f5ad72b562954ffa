"""Judges how well the camera sees each seat and the dealer, from the camera model and what has just been read."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

import cv2
import numpy as np

from upcard.vision.camera_model import CameraModel
from upcard.vision.geometry import foot_of
from upcard.vision.layout import Layout
from upcard.vision.setting_up.seating import (
    ONE_HAND,
    ONE_HEAP,
    USUAL_BET,
    Heap,
    find_piles,
    heaps_of,
    in_picture,
    on_table,
)
from upcard.vision.setting_up.views import view_of
from upcard.vision.sight import Picture, Point, Sight

# The limits on size and tilt come from drawn cards and stacks: see tests/benchmarks.
SMALLEST_INDEX = 18  # pixels
SMALLEST_STACK_CHIP = 44  # pixels across
OVERHEAD, PILE_TILT, BET_TILT, MOST_TILT = 30, 35, 45, 65  # degrees off vertical; a pile is counted again and again
TILT_ERROR = 2  # of the camera model
DARKEST_PAPER, BLOWN_OUT = 70, 250  # of 255
GLARE_SHARE = 0.12  # of the bare table around a seat
READ_WELL = 0.9
ROOM = {"cards": 55, "bet": 30, "pile": 23}  # millimetres around each that must be in the picture
NEXT_COLUMN = 27  # more, beside a pile: its row of columns may go on beyond the edge
GLARE_REACH, CARD_REACH = 130, 62

Part = Literal["cards", "bet", "pile"]
Fault = Literal["cut off", "too small", "dark", "glare", "blurred", "from above", "from too low", "not seen"]


@dataclass(frozen=True, slots=True)
class Scene:
    size: Point  # of the picture
    camera: CameraModel | None
    sights: tuple[Sight, ...]  # the last few from where it stands, the newest last
    index: float  # the height of this deck's indices, in millimetres
    has_cards: bool  # whether any has been read from there
    mirrored: bool = False

    @property
    def has_chips(self) -> bool:
        return any(sight.chips for sight in self.sights)


@dataclass(frozen=True, slots=True)
class Verdict:
    owner: str | None  # None is the dealer
    part: Part
    at: complex  # on the table
    outline: tuple[complex, ...]  # what must be in the picture
    outward: complex  # towards its owner, a millimetre long
    fault: Fault | None


def judge(picture: Picture, scene: Scene, layout: Layout, flat_bets: bool) -> list[Verdict]:
    """The dealer's cards, then each seat's cards, bet and pile. With `flat_bets`, no stack needs counting."""
    if scene.camera is None:
        return []
    return list(_Judge(picture, scene, scene.camera, flat_bets).verdicts(layout))


def is_dark(picture: Picture) -> bool:
    return bool(np.percentile(view_of(picture), 99) < DARKEST_PAPER)


def stack_advice(scene: Scene, verdicts: Sequence[Verdict]) -> str:
    """Whether this camera position can count stacked chips, however the table means to bet."""
    camera = scene.camera
    if camera is None or not scene.has_chips:
        return "Put a short stack of chips on a betting spot to see whether stacks can be counted from here."
    places = [(in_picture(camera, each.at), each.part) for each in verdicts if each.part != "cards"]
    places = places or [(stack.at, "bet") for sight in scene.sights for stack in sight.chips]
    faults = [_stack_fault(camera, at, part) for at, part in places]
    if median(abs(camera.lean_at(at)) for at, _ in places) < OVERHEAD:
        return "Stacks cannot be counted from overhead: bets must be laid out flat, and piles are not tallied."
    if "from above" in faults:
        return "Some stacks cannot be counted from this high: lay those bets out flat."
    if "from too low" in faults:
        return "The camera is so low that stacks hide each other."
    if "too small" in faults:
        return "Some chips are too small to count in stacks: lay those bets out flat."
    return "Most stacks of up to ten chips can be counted from here, above all if squared up."


def least_tilt(part: Part) -> float:
    return BET_TILT if part == "bet" else PILE_TILT


def _stack_fault(camera: CameraModel, at: Point, part: Part) -> Fault | None:
    tilt = abs(camera.lean_at(at))
    if tilt < least_tilt(part) - TILT_ERROR:
        return "from above"
    if tilt > MOST_TILT:
        return "from too low"
    return "too small" if camera.chip * camera.scale(at) < SMALLEST_STACK_CHIP else None


class _Judge:
    def __init__(self, picture: Picture, scene: Scene, camera: CameraModel, flat_bets: bool) -> None:
        self._scene, self._camera, self._flat_bets = scene, camera, flat_bets
        self._view = view_of(picture)
        self._shrink = self._view.shape[1] / scene.size[0]

    def verdicts(self, layout: Layout) -> Iterator[Verdict]:
        dealer, firsts = self._marked(layout.dealer_at), [self._marked(seat.cards_at) for seat in layout.seats]
        bets = [self._marked(seat.bet_at) if seat.bet_at else None for seat in layout.seats]
        piles = self._piles(dealer, firsts, [bet for bet in bets if bet is not None])
        yield self._cards(None, dealer, _unit(dealer - sum(firsts) / len(firsts)))
        for seat, first, bet, pile in zip(layout.seats, firsts, bets, piles, strict=True):
            outward = _unit(first - dealer if bet is None else bet - first)
            yield self._cards(seat.player, first, outward)
            if bet is not None:
                yield self._chips(seat.player, "bet", bet, _ring(bet, ROOM["bet"]), outward)
            if pile:
                ends = [on_table(self._camera, end) for stack in pile.stacks for end in (stack.at, foot_of(stack))]
                outline = _around_columns(ends, outward)
                yield self._chips(seat.player, "pile", pile.at, outline, outward)
            elif any(piles):
                usual = first + 2 * USUAL_BET * outward
                outline = _around_columns([usual], outward)
                yield Verdict(seat.player, "pile", usual, outline, outward, self._cut_off(outline) or "not seen")

    def _piles(self, dealer: complex, firsts: Sequence[complex], bets: Sequence[complex]) -> list[Heap | None]:
        """The most of each that has shown lately, since a hand often covers a column."""
        readings = []
        for sight in reversed(self._scene.sights):
            heaps = heaps_of(sight, self._camera)
            spare = [heap for heap in heaps if heap.is_a_pile or all(abs(heap.at - bet) > ONE_HEAP for bet in bets)]
            readings.append(find_piles(dealer, firsts, spare))
        return [max(each, key=lambda pile: len(pile.stacks) if pile else 0) for each in zip(*readings, strict=True)]

    def _cards(self, owner: str | None, at: complex, outward: complex) -> Verdict:
        camera, outline = self._camera, _ring(at, ROOM["cards"])
        index = math.dist(*(in_picture(camera, at + end * outward * self._scene.index / 2) for end in (1, -1)))
        near = [[c for c in sight.cards if abs(on_table(camera, c.at) - at) < ONE_HAND] for sight in self._scene.sights]
        best = max((card.confidence for cards in near for card in cards), default=1)
        paper = max((self._brightest(card.corners[0].at, card.corners[0].height) for card in near[-1]), default=255)
        faults: list[tuple[bool, Fault]] = [
            (round(index) < SMALLEST_INDEX, "too small"),
            (paper < DARKEST_PAPER, "dark"),
            (self._glare(at) > GLARE_SHARE, "glare"),
            (best < READ_WELL and all(near), "blurred"),
        ]
        fault = self._cut_off(outline) or next((fault for found, fault in faults if found), None)
        return Verdict(owner, "cards", at, outline, outward, fault)

    def _chips(self, owner: str, part: Part, at: complex, outline: tuple[complex, ...], outward: complex) -> Verdict:
        stacked = self._scene.has_chips and not self._flat_bets
        uncounted = _stack_fault(self._camera, in_picture(self._camera, at), part) if stacked else None
        return Verdict(owner, part, at, outline, outward, self._cut_off(outline) or uncounted)

    def _cut_off(self, outline: Sequence[complex]) -> Fault | None:
        pixels = np.array([in_picture(self._camera, place) for place in outline])
        return "cut off" if (pixels < 0).any() or (pixels > self._scene.size).any() else None

    def _glare(self, at: complex) -> float:
        """The share of the bare table near here that is blown out."""
        newest, near = self._scene.sights[-1], np.zeros(self._view.shape, np.uint8)
        covers = [*(card.at for card in newest.cards), *(back.at for back in newest.backs)]
        rings = [(_ring(at, GLARE_REACH), 1), *((_ring(on_table(self._camera, c), CARD_REACH), 0) for c in covers)]
        for ring, value in rings:
            corners = np.array([in_picture(self._camera, place) for place in ring]) * self._shrink
            cv2.fillConvexPoly(near, corners.round().astype(np.int32), [value])
        table = self._view[near > 0]
        return float(np.mean(table >= BLOWN_OUT)) if table.size else 0

    def _brightest(self, at: Point, reach: float) -> float:
        side = max(2, round(reach * self._shrink))
        return float(cv2.getRectSubPix(self._view, (side, side), (at[0] * self._shrink, at[1] * self._shrink)).max())

    def _marked(self, at: Point) -> complex:
        return on_table(self._camera, (at[0] * self._scene.size[0], at[1] * self._scene.size[1]))


def _around_columns(columns: Sequence[complex], outward: complex) -> tuple[complex, ...]:
    beside = (column + side * outward * NEXT_COLUMN for column in columns for side in (1j, -1j))
    return tuple(place for middle in beside for place in _ring(middle, ROOM["pile"]))


def _ring(at: complex, radius: float) -> tuple[complex, ...]:
    return tuple(at + radius * 1j ** (turn / 2) for turn in range(8))


def _unit(step: complex) -> complex:
    return step / abs(step) if step else 1j
