"""Cuts views of chips from real photos, which come with no counts.

The networks label each stack in the sharp close-up, and it is kept only if every look agrees. The views are then shrunk
and blurred, so the counter learns from real edges and shadows what it could not yet read at that size.
"""

import math
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from upcard.models.art.paint import Colour, Floats, Image, log_uniform, resized
from upcard.models.recipe.camera import photograph
from upcard.models.recipe.labels import Example, StackLabel
from upcard.models.recipe.loop import as_batch
from upcard.models.recipe.mining import proposals
from upcard.models.recipe.photos import Photo
from upcard.models.weights.formats import (
    CHIP,
    HEADROOM,
    ROW_STEP,
    SIDE_SCALE,
    THICKNESS,
    Place,
    face_crop,
    side_crop,
    side_rows,
)

SEARCHED_AT = (160, 320)  # pixels across the photo
LOOKS, SETTLING = 8, 2  # the first few only move the crop
PLAINLY_A_CHIP = 3.0  # log odds
SHARP = 2.5  # the mean certainty of the phase, from which the seams are followed
THICKEST = 0.12  # diameters: a thicker chip is two whose seam was missed
VIEWS_A_STACK = 40
DIAMETERS = (50, 140)


@dataclass(frozen=True, slots=True)
class Labellers:
    finder: nn.Module
    fitter: nn.Module
    counter: nn.Module


def real_stacks(photos: list[Photo], networks: Labellers, rng: Random) -> list[Example]:
    views = []
    for photo in tqdm([photo for photo in photos if photo.has_chips], desc="labelling stacks", unit="photo"):
        picture = photo.picture()
        for place in _places(picture, networks):
            if stack := _label(picture, place, networks.counter):
                views += [_view(picture, stack, rng) for _ in range(VIEWS_A_STACK)]
    return views


def _run(network: nn.Module, crop: Image) -> list[Floats]:
    with torch.no_grad():
        return [output[0].numpy() for output in network(as_batch([crop]))]


def _places(picture: Image, networks: Labellers) -> list[Place]:
    places: list[Place] = []
    for side in SEARCHED_AT:
        step = np.divide(picture.shape[1::-1], side)
        for found in proposals(networks.finder, [resized(picture, side, side)])[0]:
            top, base, _ = (found.points + 0.5) * step - 0.5
            diameter = float((found.box[2] - found.box[0]) * step[0])
            if found.kind != CHIP or any(math.dist(top, other.top) < other.diameter / 2 for other in places):
                continue
            place = Place(top, np.array([0.0, 1.0]), diameter, math.dist(top, base) / diameter)
            for _ in range(4):
                is_chip, (across, along, size), down, _, _, squash = _run(networks.fitter, face_crop(picture, place))
                place = replace(place.moved(across, along, size, math.atan2(*down)), squash=max(0.02, float(squash)))
            if is_chip > PLAINLY_A_CHIP and all(math.dist(place.top, each.top) > each.diameter / 2 for each in places):
                places.append(place)
    return places


def _label(picture: Image, place: Place, counter: nn.Module) -> StackLabel | None:
    numbers = set()
    for look in range(LOOKS):
        way, rows = (-1) ** (look + 1), side_rows(place.length + 0.15 * (look % 3))
        crop = side_crop(picture, place, rows)[:, ::way]
        _, counts, colour, inks, error, inside, _, phase, colours, _ = _run(counter, crop)
        on_stack = np.flatnonzero(inside > 0)
        if not on_stack.size:
            return None
        seams = _seams(on_stack, phase, int(counts.argmax()) + 1)
        numbers |= {len(seams) - 1} if look >= SETTLING else set()
        if look < LOOKS - 1:
            place = replace(place.corrected(error, way), length=len(on_stack) * ROW_STEP / SIDE_SCALE)
    number = numbers.pop()
    if numbers or number < 1 or colours[:, on_stack].mean(1).argmax() != colour.argmax():
        return None
    seams = (seams * ROW_STEP / SIDE_SCALE - HEADROOM + place.squash / 2) * place.diameter
    if np.diff(seams).max() > THICKEST * place.diameter:
        return None
    tilt = math.degrees(math.atan2((seams[1] - seams[0]) / place.diameter / THICKNESS, place.squash))
    body, spots = _ink(inks[:3]), _ink(inks[3:])
    base, layers = place.top + place.down * (seams[-1] - seams[0]), ((int(colour.argmax()),) * number, (body,) * number)
    return StackLabel(place.top, base, place.down, place.diameter, tilt, place.squash, seams, *layers, spots)


def _seams(on_stack: Floats, phase: Floats, counted: int) -> Floats:
    """The rows at which the phase comes full circle, with the two ends; or none, if they do not show."""
    first, last = on_stack[0], on_stack[-1] + 1
    if counted == 1:
        return np.array([first, last], float)
    turns = np.unwrap(np.arctan2(*phase[::-1, first:last])) / math.tau
    turns -= round(turns[0])
    if np.hypot(*phase[:, first:last]).mean() < SHARP or (np.diff(turns) < -0.1).any():
        return np.empty(0)
    between = np.interp(np.arange(1, round(turns[-1])), np.maximum.accumulate(turns), np.arange(first, last) + 0.5)
    return np.array([first, *between, last])


def _ink(levels: Floats) -> Colour:
    blue, green, red = (255 * levels).clip(0, 255).astype(int).tolist()
    return blue, green, red


def _view(picture: Image, stack: StackLabel, rng: Random) -> Example:
    ends = np.array([stack.top, stack.base])
    start = np.maximum(ends.min(0) - stack.diameter, 0).astype(int)
    right, bottom = (ends.max(0) + 1.3 * stack.diameter).astype(int)
    part, scale = picture[start[1] : bottom, start[0] : right], log_uniform(rng, *DIAMETERS) / stack.diameter
    stretch = log_uniform(rng, 0.85, 1.35)
    view = resized(part, part.shape[1] * scale, len(part) * scale * stretch)
    zoom = np.divide(view.shape[1::-1], part.shape[1::-1])
    top, base = (ends - start + 0.5) * zoom - 0.5
    along, across = math.hypot(*stack.down * zoom), math.hypot(*stack.down[::-1] * zoom)
    label = replace(stack, top=top, base=base, down=stack.down * zoom / along, diameter=stack.diameter * across)
    label = replace(label, squash=stack.squash * along / across, seams=stack.seams * along)
    return Example(photograph(view, rng, label.diameter / 75, gentle=True), stacks=[label])
