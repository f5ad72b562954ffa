"""Scripted sightings whose ground is painted onto grids, as a lookout's is, so that they can be stored."""

from dataclasses import replace

import numpy as np
from support.sightings import PIXELS, READ_AROUND

from upcard.models.simulator.stage import ARM_RADIUS, CARD_WIDTH, CHIP_WIDTH, FINGERS, unit
from upcard.vision.look import Cover
from upcard.vision.looking.ground import GroundMap
from upcard.vision.looking.registration import Mapping

CELLS, CORNER = 12, -6 - 5j  # to a card length, and where the first lies on the table
PLACES = CORNER + (np.arange(12 * CELLS) + 0.5 + 1j * (np.arange(10 * CELLS)[:, None] + 0.5)) / CELLS
TO_CELLS = Mapping(CELLS / PIXELS, -CORNER * CELLS)


def covered(thing, pose):
    local = (PLACES - pose.at) / pose.up
    return abs(local) < CHIP_WIDTH / 2 if thing.chips else (abs(local.real) < 0.5) & (abs(local.imag) < CARD_WIDTH / 2)


def reached(shoulder, palm, margin=0.0):
    local = (PLACES - palm) / unit(palm - shoulder)
    return (local.real < FINGERS + margin) & (abs(local.imag) < ARM_RADIUS + 0.04)


class FrozenEyes:
    def __init__(self, eyes):
        self.eyes = eyes
        self.changed_at, self.reached_at = np.zeros(PLACES.shape), np.full(PLACES.shape, -np.inf)
        self.reached_from = np.zeros(PLACES.shape, np.complex64)

    def see(self, seconds, again):
        eyes, look = self.eyes, self.eyes.see(seconds, again)
        for shoulder, palm in eyes.limbs:
            arm = reached(shoulder, palm, 0.15)
            self.reached_at[arm], self.reached_from[arm] = seconds, (shoulder - CORNER) * CELLS
        if look is None:
            return None
        for when, thing, pose in eyes.changes:
            if when == seconds:
                self.changed_at[covered(thing, pose)] = seconds
        covers = np.full(PLACES.shape, Cover.BARE, np.uint8)
        for thing, pose in eyes.lying:
            covers[covered(thing, pose)] = Cover.KNOWN if thing in eyes.still else Cover.HIDDEN
        for limb in eyes.limbs:
            covers[reached(*limb)] = Cover.HIDDEN
        read = np.any([abs(PLACES - centre) < READ_AROUND for centre in eyes.area], axis=0)
        history = (grid.copy() for grid in (self.changed_at, self.reached_at, self.reached_from))
        return replace(look, ground=GroundMap(TO_CELLS, read, covers, *history))
