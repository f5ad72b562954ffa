"""Judges whether the camera sees the table well enough, and says how to move it if not."""

import math
import statistics

import cv2
import numpy as np

from upcard.vision.layout import Layout
from upcard.vision.sight import Picture, Point, SeenCard, Sight

# The limits on size and tilt come from drawn cards and stacks: see tests/benchmarks.
SMALLEST_INDEX = 18  # pixels
OVERHEAD, STACK_TILTS = 25, (50, 65)  # degrees off vertical
SMALLEST_STACK_CHIP = 44  # pixels across
DARKEST_PAPER = 70  # of 255
BLOWN_OUT = 250
GLARE_SHARE = 0.12  # of the bare table around a seat
READ_WELL = 0.9
EDGE = 0.7  # the room that a seat needs from the picture's edge, in card diagonals


def check_sight(picture: Picture, sight: Sight, layout: Layout | None) -> list[str]:
    """What to mend, worst first. Nothing means ready."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    if not sight.cards:
        if np.percentile(grey, 99) < DARKEST_PAPER:
            return ["The picture is too dark: switch on a lamp."]
        return ["No card can be read: lay a few face up, and if some are there already, lower the camera."]
    findings = []
    if statistics.median(card.corners[0].height for card in sight.cards) < SMALLEST_INDEX:
        findings.append("Cards too small: lower the camera, or use a deck with jumbo indices.")
    if statistics.median(_paper(grey, card) for card in sight.cards) < DARKEST_PAPER:
        findings.append("The cards are too dark: switch on a lamp.")
    diagonal = 2 * statistics.median(math.dist(card.corners[0].top, card.at) for card in sight.cards)
    height, width = grey.shape
    for name, (x, y) in _places(layout):
        at = x * width, y * height
        if finding := _check_place(grey, sight, at, diagonal):
            findings.append(finding.format(name))
    if not findings and sum(card.confidence < READ_WELL for card in sight.cards) > len(sight.cards) / 4:
        findings.append("The cards read badly: wipe the lens, let it focus, or run the deck check.")
    return findings


def stack_advice(sight: Sight) -> str:
    """Whether this camera position can count stacked chips."""
    if not sight.chips:
        return "Put a short stack of chips on a betting spot to see whether stacks can be counted from here."
    tilt = statistics.median(stack.tilt for stack in sight.chips)
    if tilt < STACK_TILTS[0] - 3:
        trouble = "cannot be counted from overhead" if tilt < OVERHEAD else "are often in doubt from this high"
        return (
            f"Stacks {trouble}: lay bets out flat, or move the camera to one side until it "
            f"looks down at least {STACK_TILTS[0]} degrees off vertical."
        )
    if tilt > STACK_TILTS[1]:
        return "The camera is so low that stacks hide each other: raise it."
    if statistics.median(2 * stack.radius for stack in sight.chips) < SMALLEST_STACK_CHIP:
        return "The chips are too small to count in stacks: bring the camera closer, or lay bets out flat."
    return "Most stacks of up to ten chips can be counted from here, above all if squared up. Flat bets are surer."


def _places(layout: Layout | None) -> list[tuple[str, Point]]:
    if layout is None:
        return []
    seats = [(f"seat {number} ({seat.player})", seat.cards_at) for number, seat in enumerate(layout.seats, 1)]
    return [*seats, ("the dealer's place", layout.dealer_at)]


def _paper(grey: cv2.typing.MatLike, card: SeenCard) -> float:
    side = max(2, round(card.corners[0].height))
    return float(np.percentile(cv2.getRectSubPix(grey, (side, side), card.corners[0].at), 85))


def _check_place(grey: cv2.typing.MatLike, sight: Sight, at: Point, diagonal: float) -> str:
    """A sentence with a gap for the place's name, or nothing."""
    height, width = grey.shape
    if min(at[0], at[1], width - at[0], height - at[1]) < EDGE * diagonal / 2:
        return "Cards at {} would leave the picture: turn or raise the camera."
    near = np.zeros((height, width), np.uint8)
    cv2.circle(near, (round(at[0]), round(at[1])), round(1.2 * diagonal), [1], -1)
    for middle in [card.at for card in sight.cards] + [back.at for back in sight.backs]:
        cv2.circle(near, (round(middle[0]), round(middle[1])), round(0.6 * diagonal), [0], -1)
    table = grey[near > 0]
    if table.size and np.mean(table >= BLOWN_OUT) > GLARE_SHARE:
        return "Glare at {}: move the lamp or the camera to one side."
    cards = [card for card in sight.cards if math.dist(card.at, at) < diagonal]
    if cards and max(card.confidence for card in cards) < READ_WELL:
        return "Cards at {} read badly: look for glare or shadow there."
    return ""
