"""Counting a close-up photo of one player's chips. The host sees the result, so a doubt is marked and not refused."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass

from upcard.vision.geometry import direction, foot_of, plus, ring
from upcard.vision.sight import ChipStack, Colours, Picture, Point, Sight

SURE = 0.9  # the chance of being exact, in count and colours, from which a stack is not marked

Reading = Callable[[Picture, Collection[str]], Sight]  # of a picture, leaning towards these colours


@dataclass(frozen=True, slots=True)
class PhotoStack:
    colours: Colours
    sure: bool
    box: tuple[float, float, float, float]  # left, top, right, bottom, in fractions of the photo's width and height


def stacks_in(photo: Picture, read: Reading, colours: Collection[str]) -> list[PhotoStack]:
    """From left to right. `colours` are those that have a value."""
    stacks = read(photo, colours).chips
    if unknown := {stack.colours[0] for stack in stacks} - set(colours):
        # Leaning away from a colour gives some of its chips, lower down, the name of another.
        stacks = read(photo, {*colours, *unknown}).chips
    spread_out = all(len(stack.colours) == 1 for stack in stacks)
    found = (PhotoStack(stack.colours, _is_sure(stack, spread_out), _box(stack, photo)) for stack in stacks)
    return sorted(found, key=lambda stack: stack.box)


def _is_sure(stack: ChipStack, spread_out: bool) -> bool:
    """From straight above no height shows, but the host has spread such chips out."""
    exact = stack.named if spread_out else dict(stack.readings).get(stack.colours, stack.counted) >= SURE
    return exact and stack.confidence >= SURE


def _box(stack: ChipStack, photo: Picture) -> tuple[float, float, float, float]:
    down = direction((0, 0), (stack.lean.real, stack.lean.imag)) if stack.lean else (0.0, 1.0)
    squash = math.cos(math.radians(stack.tilt))

    def rim(face: Point) -> list[Point]:
        circle = ring((0, 0), stack.radius, 16)
        return [plus(plus(face, (down[1], -down[0]), across), down, along * squash) for across, along in circle]

    xs, ys = zip(*rim(stack.at), *rim(foot_of(stack)), strict=True)
    height, width = photo.shape[:2]
    return max(min(xs) / width, 0), max(min(ys) / height, 0), min(max(xs) / width, 1), min(max(ys) / height, 1)
