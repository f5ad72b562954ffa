"""Counts a stack by following its chips down its side."""

import math
from dataclasses import dataclass

import numpy as np

from upcard.models.weights.formats import Array, side_crop, side_rows
from upcard.vision.recognition.fitting import Place
from upcard.vision.recognition.network import Network, sigmoid
from upcard.vision.sight import Picture

STEPS = 12  # places within one chip that are told apart
MOST_CHIPS = 48
HEADROOM = 0.2  # diameters kept above the first chip: from the side, the top face is hard to place
VIEW_STEPS = np.array([0.05, 0.06, 0.12, 0.08])  # one step of a view's turn in radians, and of its sag, taper and skew
CLOSE_UP = 90  # pixels across: only so near a stack is there taper or skew
PLAIN, SHARP = 0.93, 8.0  # a first reading this likely and this sharp is the last
MOST_MOVES, WORTH_A_MOVE = 6, 1.06
VIEWS_KEPT = 2
GAP_ROWS = 6  # without a stack, after which it has ended
ROW_TRUST = 0.45  # neighbouring rows see much the same pixels, so each counts for less than it claims
UNEVENNESS = 0.15  # how far one chip's apparent thickness may stray, as a share of it
END_SLACK = 0.25  # in chips: how far the side's two ends may be misplaced
# Where seams are too fine to see, the network misjudges every chip's thickness alike. These are the log errors tried.
THICKNESS_DOUBT = 0.13
THICKNESS_ERRORS = np.linspace(-2.4, 2.4, 9) * THICKNESS_DOUBT


@dataclass(frozen=True, slots=True)
class Side:
    """Where to unroll a stack. Lengths are in diameters."""

    place: Place
    rim: float  # how far below the middle of the top face its edge begins
    length: float

    def crop(self, picture: Picture, view: Array) -> Array:
        turn, sag, taper, skew = view * VIEW_STEPS
        place, above = self.place, max(0, HEADROOM - self.rim)
        top, down = place.top - place.down * above * place.diameter, place.way(math.sin(turn), math.cos(turn))
        rows = side_rows(self.length + above)
        return side_crop(picture, top, down, place.diameter, max(0, self.rim) + sag, rows, max(0, taper), skew)


@dataclass(frozen=True, slots=True)
class _Reading:
    view: Array
    inside: Array
    shares: Array
    places: Array

    @property
    def sharpness(self) -> float:
        return float(np.hypot(*self.places) @ self.inside / (self.inside.sum() + 1))


@dataclass(frozen=True, slots=True)
class Seams:
    chances: Array  # of each count from 0 up, by following the seams
    total: float  # the count by the side's height and the chips' apparent thickness
    sharpness: float

    @staticmethod
    def of(readings: list[_Reading]) -> "Seams":
        return Seams(
            np.mean([follow(each.inside, each.shares, each.places) for each in readings], 0),
            float(np.mean([_one_run(each.inside) @ each.shares for each in readings])),
            float(np.mean([each.sharpness for each in readings])),
        )


class SeamReader:
    def __init__(self, network: Network) -> None:
        self._network = network

    def count(self, picture: Picture, side: Side) -> Seams:
        """The unrolling is adjusted, like a lens, until the seams are sharpest."""
        readings = self._read(picture, side, [np.zeros(len(VIEW_STEPS))])
        if readings[0].sharpness > SHARP and (seams := Seams.of(readings)).chances.max() > PLAIN:
            return seams
        best = readings[0]
        moves = np.eye(len(VIEW_STEPS))[: None if side.place.diameter > CLOSE_UP else 2]
        for _ in range(MOST_MOVES):
            views = (best.view + way * move for move in moves for way in (1, -1))
            untried = [view for view in views if not any((view == reading.view).all() for reading in readings)]
            readings += self._read(picture, side, untried)
            last, best = best, max(readings, key=lambda reading: reading.sharpness)
            if best.sharpness < WORTH_A_MOVE * last.sharpness:
                break
        sharpest = sorted(readings, key=lambda reading: -reading.sharpness)[:VIEWS_KEPT]
        sharpest += self._read(picture, side, [reading.view for reading in sharpest], mirrored=True)
        return Seams.of(sharpest)

    def _read(self, picture: Picture, side: Side, views: list[Array], mirrored: bool = False) -> list[_Reading]:
        if not views:
            return []
        crops = [side.crop(picture, view)[:, :: -1 if mirrored else 1] for view in views]
        logits, shares, places = self._network.run_on_crops(crops)
        return [_Reading(*row) for row in zip(views, sigmoid(logits), shares, places, strict=True)]


def follow(inside: Array, shares: Array, places: Array) -> Array:
    """Carry a belief about how many chips lie above the current row down the stack: a hidden Markov model.

    Each row moves the belief on by its share of a chip and blurs it; each sight of a seam sharpens it again.
    """
    inside = _one_run(inside)
    shares = shares * inside
    # Room for every count in question, since a move by Fourier transform wraps around.
    above = (np.arange(8 * math.ceil(min(MOST_CHIPS, 1.4 * shares.sum()) / 8 + 0.6) * STEPS) - 2 * STEPS) / STEPS
    waves = math.tau * np.fft.rfftfreq(len(above), 1 / STEPS)
    move = -1j * waves * np.exp(THICKNESS_ERRORS)[:, None] - 0.5 * (UNEVENNESS * waves) ** 2
    turns = np.stack([np.cos(math.tau * above), np.sin(math.tau * above)])
    belief = np.outer(_bell(THICKNESS_ERRORS, THICKNESS_DOUBT), _bell(above, END_SLACK))
    owed = 0.0  # half of the last row's share: a row is seen at its middle
    for row in np.flatnonzero(inside > 0.02):
        belief = np.fft.irfft(np.fft.rfft(belief) * np.exp(move * (owed + shares[row] / 2))).clip(0)
        belief *= np.exp(ROW_TRUST * inside[row] * (places[:, row] @ turns)) / belief.sum()
        owed = shares[row] / 2
    chances = _bell(np.arange(MOST_CHIPS + 1)[:, None] - above - owed, END_SLACK) @ belief.sum(0) + 1e-12
    return np.asarray(chances / chances.sum())


def _bell(values: Array, spread: float) -> Array:
    return np.asarray(np.exp(-0.5 * (values / spread) ** 2))


def _one_run(inside: Array) -> Array:
    """Keep the first stretch of stack: another that stands in front of it shows further down."""
    begun = np.maximum.accumulate(inside) > 0.5
    gap = np.convolve(inside < 0.1, np.ones(GAP_ROWS))[: len(inside)] == GAP_ROWS
    return np.asarray(inside * ~np.logical_or.accumulate(begun & gap))
