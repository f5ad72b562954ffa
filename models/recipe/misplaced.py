"""Where the chip networks' training crops are cut: near a real stack, or on something that only looks like one."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.labels import Example, StackLabel
from upcard.models.weights.formats import Place

PARTS = 0.15  # of the decoys are a spot or a stretch of edge, as the finder may propose in a close photo


def near(stack: StackLabel, looseness: float, turn: float, rng: Random) -> Place:
    """`looseness` is the spread of the error, in diameters. `turn` is the error itself, in radians."""
    top = stack.top + np.array([rng.gauss(0, looseness), rng.gauss(0, looseness)]) * stack.diameter
    down = np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]]) @ stack.down
    return Place(top, down, stack.diameter * math.exp(rng.gauss(0, 1.3 * looseness)))


def decoy(example: Example, picture: Image, rng: Random) -> Place | None:
    """A place without a chip's top, or None if the one drawn has one after all."""
    if example.stacks and rng.random() < PARTS:
        stack = rng.choice(example.stacks)
        aside = np.array([rng.gauss(0, 0.25), rng.gauss(0, 0.2)]) * stack.diameter
        middle = stack.top + (stack.base - stack.top) * rng.random() + aside
        return turned(middle, stack.diameter * rng.uniform(0.18, 0.42), rng.choice([0, rng.uniform(0, math.tau)]), rng)
    anywhere = np.array([rng.random(), rng.random()]) * picture.shape[1::-1], rng.uniform(24, 90)
    # The side of a stack is made of chips, but is not the top of one.
    flanks = [(stack.base, stack.diameter) for stack in example.stacks if stack.length > 0.6]
    # Nor is the table that shows between chips, although their rims surround it.
    gaps = [
        (stack.top + stack.diameter * rng.uniform(0.55, 0.8) * way / (np.hypot(*way) + 1e-6), stack.diameter)
        for stack in example.stacks
        for way in [
            np.mean([other.top for other in example.stacks], 0) - stack.top + (rng.gauss(0, 5), rng.gauss(0, 5))
        ]
    ]
    middle, diameter = rng.choice(example.mistaken_for_chips or [*example.false_chips * 3, *flanks, *gaps, anywhere])
    if any(math.dist(middle, stack.top) < 0.4 * stack.diameter for stack in example.stacks):
        return None
    return turned(middle, diameter, rng.choice([rng.gauss(0, 0.2), rng.uniform(0, math.tau)]), rng)


def missized(example: Example, rng: Random) -> Place | None:
    """From low down, a stretch of a stack's side looks very like a whole, narrower stack."""
    if not example.stacks:
        return None
    stack = rng.choice(example.stacks)
    size = rng.choice([rng.uniform(0.25, 0.72), rng.uniform(0.25, 0.72), rng.uniform(1.45, 2)])
    aside = Place(stack.top, stack.down, stack.diameter).moved(
        rng.uniform(-0.6, 0.6) * abs(1 - size), 0, math.log(size), 0
    )
    return replace(aside, top=aside.top + (stack.base - stack.top) * rng.choice([0, rng.random()]))


def turned(middle: Floats, diameter: float, turn: float, rng: Random) -> Place:
    """Of about this size. `turn` is in radians from upright."""
    return Place(middle, np.array([math.sin(turn), math.cos(turn)]), diameter * math.exp(rng.gauss(0, 0.06)))
