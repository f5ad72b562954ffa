"""Draws what the recogniser saw over the picture."""

import cmath
import math
from collections import Counter

import cv2
import numpy as np

from upcard.vision.geometry import Footprint, squash
from upcard.vision.sight import ChipStack, Picture, Point, Sight

SURE = 0.9
GREEN, AMBER, BLUE, VIOLET, INK = (110, 220, 90), (40, 180, 255), (255, 190, 90), (240, 140, 220), (20, 20, 20)


def _described(stack: ChipStack) -> str:
    if not stack.counted:
        return f"? {stack.colours[0]}"
    return ", ".join(f"{count} {colour}" for colour, count in Counter(stack.colours).items())


def draw(picture: Picture, sight: Sight) -> Picture:
    drawn = picture.copy()
    size = max(0.4, max(picture.shape[:2]) / 2800)
    line = max(1, round(3 * size))
    for back in sight.backs:
        cv2.rectangle(drawn, back.box[:2], back.box[2:], BLUE, line, cv2.LINE_AA)
        _label(drawn, "back", back.at, BLUE, size)
    for stack in sight.chips:
        colour = VIOLET if stack.counted else AMBER
        face = (
            stack.at,
            (2 * stack.radius * squash(stack.lean), 2 * stack.radius),
            math.degrees(cmath.phase(stack.lean)),
        )
        cv2.ellipse(drawn, face, colour, line, cv2.LINE_AA)
        _label(drawn, _described(stack), stack.at, colour, 0.8 * size)
    for card in sight.cards:
        sure = card.confidence >= SURE
        outline = np.array([_pixel(at) for at in Footprint.of_card(card).outline()])
        cv2.polylines(drawn, [outline], True, GREEN if sure else AMBER, max(1, line // 2), cv2.LINE_AA)
        for corner in card.corners:
            cv2.circle(
                drawn, _pixel(corner.at), round(0.65 * corner.height), GREEN if sure else AMBER, line, cv2.LINE_AA
            )
        # Above the index, where it hides neither this card's print nor the next card's in a fan.
        top, bottom = card.corners[0].top, card.corners[0].bottom
        reach = 0.15 + 22 * size / card.corners[0].height
        above = top[0] + (top[0] - bottom[0]) * reach, top[1] + (top[1] - bottom[1]) * reach
        _label(drawn, f"{card.card}{'' if sure else '?'}", above, GREEN if sure else AMBER, size)
    return drawn


def _pixel(at: Point) -> tuple[int, int]:
    return round(at[0]), round(at[1])


def _label(picture: Picture, text: str, at: Point, colour: tuple[int, int, int], size: float) -> None:
    weight = max(1, round(2 * size))
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, weight)
    left, foot = _pixel((at[0] - width / 2, at[1] + height / 2))
    cv2.rectangle(picture, (left - 2, foot - height - 2), (left + width + 2, foot + 3), colour, -1)
    cv2.putText(picture, text, (left, foot), cv2.FONT_HERSHEY_SIMPLEX, size, INK, weight, cv2.LINE_AA)
