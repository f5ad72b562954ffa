"""Weighs cards and chips against the camera model and each other: print on one can look like the other."""

import math
from collections.abc import Sequence
from dataclasses import replace

from upcard.vision.calibration import card_size_ratio, chip_size_ratio
from upcard.vision.camera_model import CameraModel
from upcard.vision.geometry import Footprint
from upcard.vision.sight import Back, ChipStack, Corner, SeenCard

LIKELY, SURE = 0.5, 0.9
CARD_SIZE_SPREAD, CHIP_SIZE_SPREAD = 0.17, 0.09  # of the log of a size over the camera model's
TILT_ERROR = 0.03  # radians
LEAN_SPREAD = 9.0  # degrees further than the camera says: a back's edge can pass for a stack seen from the side
# Log odds. None is final: a chip may be tossed on a card.
ON_A_CARD, IN_COMPANY = 6.0, 1.5
NEAR, SAME_SIZE = 6, 0.08  # in radii


def printed_on_a_chip(corner: Corner, stacks: Sequence[ChipStack]) -> bool:
    return any(math.dist(corner.at, stack.at) < 0.6 * stack.radius for stack in stacks if stack.confidence >= LIKELY)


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
    judged = [replace(stack, confidence=_weighed(stack.confidence, _company(stack, sure))) for stack in judged]
    return [stack for stack in judged if stack.confidence >= LIKELY]


def _misfit(stack: ChipStack, camera: CameraModel) -> float:
    """Near the horizon, a small error in the model is a large one in size."""
    tilt = abs(camera.lean_at(stack.at))
    spread = CHIP_SIZE_SPREAD + TILT_ERROR * math.tan(math.radians(min(tilt, 87)))
    too_low = max(0, stack.tilt - tilt - LEAN_SPREAD) / LEAN_SPREAD
    return ((math.log(chip_size_ratio(stack, camera)) / spread) ** 2 + too_low**2) / 2


def _company(stack: ChipStack, sure: Sequence[ChipStack]) -> float:
    """Few other things are round and exactly the size of a chip near by."""
    near = (other for other in sure if 0 < math.dist(other.at, stack.at) < NEAR * stack.radius)
    return IN_COMPANY * any(abs(other.radius / stack.radius - 1) < SAME_SIZE for other in near)


def _weighed(chance: float, log_odds: float) -> float:
    odds = chance * math.exp(log_odds)
    return odds / (odds + 1 - chance + 1e-12)
