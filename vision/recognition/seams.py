"""Counts a stack by following its chips down its side, which corrects what adding up their thicknesses gets wrong."""

import math

import numpy as np

from upcard.models.weights.formats import MOST_CHIPS, Array

STEPS = 12  # places within one chip that are told apart
GAP_ROWS = 6  # without a stack, after which it has ended
ROW_TRUST = 0.45  # neighbouring rows see much the same pixels, so each counts for less than it claims
UNEVENNESS = 0.15  # how far one chip's apparent thickness may stray, as a share of it
END_SLACK = 0.25  # in chips: how far the side's two ends may be misplaced
# Where seams are too fine to see, the network misjudges every chip's thickness alike. These are the log errors tried.
THICKNESS_DOUBT = 0.08
THICKNESS_ERRORS = np.linspace(-2.4, 2.4, 9) * THICKNESS_DOUBT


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
