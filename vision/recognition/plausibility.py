"""Weighs cards and chips against the camera model and each other: print on one can look like the other."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace

from upcard.vision.calibration import card_size_ratio, chip_size_ratio
from upcard.vision.camera_model import CameraModel
from upcard.vision.geometry import Footprint, foot_of, from_overhead, minus
from upcard.vision.recognition.chips import SURE_COUNT
from upcard.vision.sight import Back, ChipStack, Corner, Point, SeenCard

LIKELY, SURE = 0.5, 0.9
CARD_SIZE_SPREAD, CHIP_SIZE_SPREAD = 0.17, 0.09  # of the log of a size over the camera model's
TILT_ERROR = 0.03  # radians
TAILS = 6  # of Student's t
LEAN_SPREAD = 9.0  # degrees further than the camera says: a back's edge can pass for a stack seen from the side
# Log odds. None is final: a chip may be tossed on a card.
ON_A_CARD, IN_COMPANY, ACROSS = 6.0, 1.5, 4.0
ALL_FLAT, USUALLY_SINGLE = 0.98, 0.5  # shares of single chips: where they are laid flat, and in training
NEAR, SAME_SIZE, OVERLAP = 8, 0.08, 1.6  # in radii
SMALLEST_BACK = 3.0  # chip radii: a card is 3.2 wide
A_SET, SET_SPREAD = 4, 0.035  # so many chips near by give the log of their size to this


def printed_on_a_chip(corner: Corner, stacks: Sequence[ChipStack]) -> bool:
    return any(math.dist(corner.at, stack.at) < 0.6 * stack.radius for stack in stacks if stack.confidence >= LIKELY)


def plausible_backs(backs: Sequence[Back], stacks: Sequence[ChipStack]) -> list[Back]:
    """A chip's printed face, or the side of a stack, can pass for a back that is far too small for it."""

    def is_part_of(back: Back, stack: ChipStack) -> bool:
        left, top, right, bottom = back.box
        small = max(right - left, bottom - top) < SMALLEST_BACK * stack.radius
        return small and left < stack.at[0] < right and top < stack.at[1] < bottom

    return [back for back in backs if not any(is_part_of(back, stack) for stack in stacks if stack.confidence > SURE)]


def plausible_cards(cards: Sequence[SeenCard], camera: CameraModel | None) -> list[SeenCard]:
    """An index counts only at the corner of a card of the table's size."""

    def is_there(card: SeenCard) -> bool:
        misfit = math.log(card_size_ratio(card, camera)) / CARD_SIZE_SPREAD if camera else 0
        return _weighed(card.presence, -(misfit**2) / 2) >= LIKELY

    return list(filter(is_there, cards))


def plausible_chips(
    stacks: Sequence[ChipStack], cards: Sequence[SeenCard], backs: Sequence[Back], camera: CameraModel | None
) -> list[ChipStack]:
    covers = [*(Footprint.of_card(card) for card in cards if card.confidence > SURE), *map(Footprint.of_back, backs)]

    def against(stack: ChipStack) -> float:
        on_a_card = any(cover.holds(stack.at, 0.6) for cover in covers)
        return ON_A_CARD * on_a_card + (_misfit(stack, camera) if camera else 0)

    judged = [replace(stack, confidence=_weighed(stack.confidence, -against(stack))) for stack in stacks]
    sure = [stack for stack in judged if stack.confidence > SURE]
    sizes = {stack.at: chip_size_ratio(stack, camera) if camera else stack.radius for stack in judged}
    judged = [replace(stack, confidence=_weighed(stack.confidence, _company(stack, sure, sizes))) for stack in judged]
    return [stack for stack in judged if stack.confidence >= LIKELY]


def as_laid(stacks: Sequence[ChipStack]) -> list[ChipStack]:
    """In one photo, chips are mostly either all laid flat or not. So each is evidence for the height of the rest."""
    singles = [max(1e-3, sum(chance for colours, chance in each.readings if len(colours) == 1)) for each in stacks]
    own = [
        _weighed(single, ACROSS * _lies_across(stack, stacks)) for stack, single in zip(stacks, singles, strict=True)
    ]
    if_flat = [
        (ALL_FLAT * single / USUALLY_SINGLE, (1 - ALL_FLAT) * (1 - single) / (1 - USUALLY_SINGLE)) for single in own
    ]
    flat = _weighed(0.5, min(30, sum(math.log(sum(pair)) for pair in if_flat)))
    shares = (flat * pair[0] / sum(pair) + (1 - flat) * single for pair, single in zip(if_flat, own, strict=True))
    return [_with_single(stack, single, share) for stack, single, share in zip(stacks, singles, shares, strict=True)]


def _lies_across(stack: ChipStack, stacks: Sequence[ChipStack]) -> bool:
    """Two stacks cannot stand in one place, but two chips can lie there."""
    others = (other for other in stacks if other is not stack)
    steps = ((minus(other.at, stack.at), minus(foot_of(other), foot_of(stack))) for other in others)
    return any(
        all(math.hypot(*from_overhead(step, stack.lean)) < OVERLAP * stack.radius for step in pair) for pair in steps
    )


def _with_single(stack: ChipStack, was: float, now: float) -> ChipStack:
    """With the chance that it is one chip raised."""
    if now <= max(was, LIKELY):
        return stack
    taller = tuple((colours, chance * (1 - now) / (1 - was)) for colours, chance in stack.readings if colours[1:])
    one = stack.colours[:1]
    return replace(stack, colours=one, counted=now >= SURE_COUNT, readings=((one, now), *taller))


def _misfit(stack: ChipStack, camera: CameraModel) -> float:
    """Near the horizon, a small error in the model is a large one in size."""
    tilt = abs(camera.lean_at(stack.at))
    spread = CHIP_SIZE_SPREAD + TILT_ERROR * math.tan(math.radians(min(tilt, 78)))
    too_low = max(0, stack.tilt - tilt - LEAN_SPREAD) / LEAN_SPREAD
    size = math.log(chip_size_ratio(stack, camera)) / spread
    # One that is too small lies off the table. One that is too large may show that the model is wrong.
    return (too_low**2 + (size**2 if size < 0 else (TAILS + 1) * math.log1p(size**2 / TAILS))) / 2


def _company(stack: ChipStack, sure: Sequence[ChipStack], sizes: Mapping[Point, float]) -> float:
    """A set's chips are of one size. Few other round things are, and a dealer's button is larger."""
    near = [other for other in sure if 0 < math.dist(other.at, stack.at) < NEAR * stack.radius]
    on_table = [math.log(sizes[stack.at] / sizes[other.at]) for other in near]
    in_picture = [math.log(stack.radius / other.radius) for other in near]  # the camera model may be wrong
    if len(near) >= A_SET and (excess := min(map(statistics.median, (on_table, in_picture))) - SAME_SIZE) > 0:
        return -((excess / SET_SPREAD) ** 2)
    return IN_COMPANY * any(abs(larger) < SAME_SIZE for larger in in_picture)


def _weighed(chance: float, log_odds: float) -> float:
    odds = chance * math.exp(log_odds)
    return odds / (odds + 1 - chance + 1e-12)
