"""Where the chip networks' training crops are cut: near a real stack, or on something that only looks like one."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.labels import Example, StackLabel


@dataclass(frozen=True, slots=True)
class Guess:
    top: Floats
    down: Floats
    diameter: float


def near(stack: StackLabel, looseness: float, turn: float, rng: Random) -> Guess:
    """`looseness` is the spread of the error, in diameters. `turn` is the error itself, in radians."""
    top = stack.top + np.array([rng.gauss(0, looseness), rng.gauss(0, looseness)]) * stack.diameter
    down = np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]]) @ stack.down
    return Guess(top, down, stack.diameter * math.exp(rng.gauss(0, 1.3 * looseness)))


def decoy(example: Example, picture: Image, rng: Random) -> Guess | None:
    """A place without a chip's top, or None if the one drawn has one after all."""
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


def turned(middle: Floats, diameter: float, turn: float, rng: Random) -> Guess:
    """Of about this size. `turn` is in radians from upright."""
    return Guess(middle, np.array([math.sin(turn), math.cos(turn)]), diameter * math.exp(rng.gauss(0, 0.06)))
