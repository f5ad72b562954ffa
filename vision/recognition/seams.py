"""Counts a stack by following its chips down its side, which corrects what adding up their thicknesses gets wrong."""

import math

import numpy as np

from upcard.models.weights.formats import MOST_CHIPS, Array

STEPS = 12  # places within one chip that are told apart
DRIFTS = np.arange(-3 * STEPS, 3 * STEPS) / STEPS  # in chips
GAP_ROWS = 6  # without a stack, after which it has ended
ROW_TRUST = 0.45  # neighbouring rows see much the same pixels, so each counts for less than it claims
UNEVENNESS = 0.15  # how far one chip's apparent thickness may stray, as a share of it
END_SLACK = 0.25  # in chips: how far the side's two ends may be misplaced
# Where seams are too fine to see, the network misjudges every chip's thickness alike. These are the log errors tried.
THICKNESS_DOUBT = 0.08
THICKNESS_ERRORS = np.linspace(-2.4, 2.4, 9) * THICKNESS_DOUBT


def follow(inside: Array, shares: Array, places: Array) -> Array:
    """Carry a belief about how many chips lie above the current row down the stack: a hidden Markov model.

    Its state is the drift from what the rows' shares add up to. Each row blurs that, and each seam sharpens it again.
    """
    inside = _one_run(inside)
    rows = np.flatnonzero(inside > 0.02)
    shares = (shares * inside)[rows]
    added_up = np.outer(shares.cumsum() - shares / 2, np.exp(THICKNESS_ERRORS))  # a row is seen at its middle
    across, up = ROW_TRUST * inside[rows] * places[:, rows]
    turns = math.tau * (added_up[..., None] + DRIFTS[:STEPS]) - np.arctan2(up, across)[:, None, None]
    seen = np.tile(np.exp(np.hypot(across, up)[:, None, None] * np.cos(turns)), len(DRIFTS) // STEPS)
    blur = _bell(DRIFTS[:, None] - DRIFTS, UNEVENNESS * math.sqrt(shares.mean() if rows.size else 1))
    belief = np.outer(_bell(THICKNESS_ERRORS, THICKNESS_DOUBT), _bell(DRIFTS, END_SLACK))
    for likelihoods in seen:
        belief = belief @ blur * (likelihoods / belief.sum())
    totals = (shares.sum() * np.exp(THICKNESS_ERRORS)[:, None] + DRIFTS).ravel()
    nearest = totals.round()
    chances = np.bincount(
        nearest.clip(0).astype(int), belief.ravel() * _bell(totals - nearest, END_SLACK), MOST_CHIPS + 1
    )
    return np.asarray((chances + 1e-12) / (chances.sum() + 1e-9))


def _bell(values: Array, spread: float) -> Array:
    return np.asarray(np.exp(-0.5 * (values / spread) ** 2))


def _one_run(inside: Array) -> Array:
    """Keep the first stretch of stack: another that stands in front of it shows further down."""
    begun = np.maximum.accumulate(inside) > 0.5
    gap = np.convolve(inside < 0.1, np.ones(GAP_ROWS))[: len(inside)] == GAP_ROWS
    return np.asarray(inside * ~np.logical_or.accumulate(begun & gap))
