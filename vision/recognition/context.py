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
# Log odds. None is final: some sets are small, and a chip may be tossed on a card.
ODD_SIZE, ON_A_CARD, IN_COMPANY = 4.0, 6.0, 1.5
NEAR, SAME_SIZE = 6, 0.08  # in radii
LIKELY, SURE = 0.5, 0.9
# From overhead, a smaller chip is on the floor or a shelf. At an angle it may only be far away.
TILTS, SMALLEST_SHARES = (22, 50), (0.82, 0.48)


def printed_on_a_chip(corner: Corner, stacks: Sequence[ChipStack]) -> bool:
    return any(math.dist(corner.at, stack.at) < 0.6 * stack.radius for stack in stacks if stack.confidence >= LIKELY)


def on_the_table(stacks: Sequence[ChipStack], cards: Sequence[SeenCard], backs: Sequence[Back]) -> list[ChipStack]:
    faces = [Footprint.of_card(card) for card in cards if card.confidence > SURE]
    covers = [*faces, *map(Footprint.of_back, backs)]
    judged = [_weighed(stack, -_against(stack, faces, covers)) for stack in stacks]
    sure = [stack for stack in judged if stack.confidence > SURE]
    in_company = (_weighed(stack, _company(stack, sure)) for stack in judged)
    likely = [stack for stack in in_company if stack.confidence >= LIKELY]
    if not likely:
        return []
    usual = [stack for stack in sure if _odd_size(stack, faces) < 1] or sure or likely
    radius = statistics.median_high(stack.radius for stack in usual)
    share = np.interp(statistics.median(stack.tilt for stack in usual), TILTS, SMALLEST_SHARES)
    return [stack for stack in likely if share < stack.radius / radius < 1.2 / share]


def among_stacks(stacks: Sequence[ChipStack]) -> list[ChipStack]:
    """A sliver under a chip may be only its shadow. Where other chips are stacked, the better guess is another chip."""
    if all(len(stack.colours) == 1 for stack in stacks):
        return list(stacks)
    return [_taller_if_likelier(stack) for stack in stacks]


def _taller_if_likelier(stack: ChipStack) -> ChipStack:
    taller = {colours: chance for colours, chance in stack.readings if len(colours) > 1}
    if len(stack.colours) > 1 or sum(taller.values()) < LIKELY:
        return stack
    return replace(stack, colours=max(taller, key=taller.__getitem__), counted=False)


def of_the_set(stacks: Sequence[ChipStack], radius: float) -> list[ChipStack]:
    """Those that are likely to be chips, at a table whose chips have this radius."""
    judged = (_weighed(stack, IN_COMPANY * (abs(stack.radius / radius - 1) < SAME_SIZE)) for stack in stacks)
    return [stack for stack in judged if stack.confidence >= LIKELY]


def _weighed(stack: ChipStack, log_odds: float) -> ChipStack:
    chance = stack.confidence
    return replace(stack, confidence=chance / (chance + (1 - chance) * math.exp(-log_odds)))


def _against(stack: ChipStack, faces: Sequence[Footprint], covers: Sequence[Footprint]) -> float:
    on_a_card = any(card.holds(stack.at, 0.6) for card in covers)
    return min(_odd_size(stack, faces), ODD_SIZE) + ON_A_CARD * on_a_card


def _company(stack: ChipStack, sure: Sequence[ChipStack]) -> float:
    """Few other things are round and exactly the size of a chip near by."""
    near = (other for other in sure if 0 < math.dist(other.at, stack.at) < NEAR * stack.radius)
    return IN_COMPANY * any(abs(other.radius / stack.radius - 1) < SAME_SIZE for other in near)


def _odd_size(stack: ChipStack, faces: Sequence[Footprint]) -> float:
    nearest = sorted(faces, key=lambda card: math.dist(card.at, stack.at))[:3]
    if not nearest:
        return 0
    expected = CHIP_PER_CARD * statistics.median(card.length for card in nearest)
    return (math.log(2 * stack.radius / expected) / SIZE_SPREAD) ** 2 / 2
