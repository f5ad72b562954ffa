"""Judges cards and chips by each other: print on one can look like the other, and their sizes go together."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from upcard.vision.geometry import Footprint
from upcard.vision.sight import Back, ChipStack, Corner, SeenCard

CHIP_PER_CARD = 0.45  # a chip's diameter in card lengths
SIZE_SPREAD = 0.2  # of that ratio's logarithm
MOST_AGAINST = 4.0  # log odds: some sets are small, and a chip may be tossed on a card
SURE = 0.9
# From overhead, a smaller chip is on the floor or a shelf. At an angle it may only be far away.
TILTS, SMALLEST_SHARES = (22, 50), (0.82, 0.48)


def printed_on_a_chip(corner: Corner, stacks: Sequence[ChipStack]) -> bool:
    return any(math.dist(corner.at, stack.at) < 0.6 * stack.radius for stack in stacks)


def on_the_table(stacks: Sequence[ChipStack], cards: Sequence[SeenCard], backs: Sequence[Back]) -> list[ChipStack]:
    faces = [Footprint.of_card(card) for card in cards if card.confidence > SURE]
    judged = (_judged(stack, faces, backs) for stack in stacks)
    likely = [stack for stack in judged if stack.confidence >= 0.5]
    if not likely:
        return []
    sure = [stack for stack in likely if stack.confidence > SURE] or likely
    usual = [stack for stack in sure if _odd_size(stack, faces) < 1] or sure
    radius = statistics.median_high(stack.radius for stack in usual)
    share = np.interp(statistics.median(stack.tilt for stack in usual), TILTS, SMALLEST_SHARES)
    return [stack for stack in likely if share < stack.radius / radius < 1.2 / share]


def _judged(stack: ChipStack, faces: Sequence[Footprint], backs: Sequence[Back]) -> ChipStack:
    on_a_card = any(card.holds(stack.at, 0.6) for card in (*faces, *map(Footprint.of_back, backs)))
    against = min(_odd_size(stack, faces), MOST_AGAINST) + MOST_AGAINST * on_a_card
    return replace(stack, confidence=stack.confidence / (stack.confidence + (1 - stack.confidence) * math.exp(against)))


def _odd_size(stack: ChipStack, faces: Sequence[Footprint]) -> float:
    nearest = sorted(faces, key=lambda card: math.dist(card.at, stack.at))[:3]
    if not nearest:
        return 0
    expected = CHIP_PER_CARD * statistics.median(card.length for card in nearest)
    return (math.log(2 * stack.radius / expected) / SIZE_SPREAD) ** 2 / 2
