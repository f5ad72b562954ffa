"""Paints a staged night, frame by frame. Only what moved is painted again."""

import cmath
import math
from collections.abc import Iterator
from random import Random

import cv2
import numpy as np

from upcard.models.art import paint
from upcard.models.art.chips import ChipSet
from upcard.models.art.decks import Deck
from upcard.models.art.paint import Floats, Image
from upcard.models.art.stacks import StackSprite, draw_stack
from upcard.models.art.surfaces import surface
from upcard.models.simulator.night import StagedNight
from upcard.models.simulator.stage import ARM_RADIUS, CHIP_WIDTH, FINGERS, Arm, Pose, Thing, unit

SKINS = ((150, 178, 228), (120, 155, 205), (82, 115, 165), (52, 72, 112))
LAMP_OFF = (0.42, 0.52, 0.6)  # the gain of blue, green and red
SHADOW, SHADOW_FALLS = 0.72, 0.3 + 0.4j
GLARE, GLARE_RADIUS = 70, 1.3
FOCUS_EVERY, FOCUS_LOST = 11.0, 0.7  # seconds
NOISE = 2.0


class Film:
    def __init__(
        self, night: StagedNight, cloth: Image | None = None, noise: float = NOISE, chips: str | None = None
    ) -> None:
        self._night, self._camera, self._rng = night, night.camera, Random(night.style.seed)
        self._deck, self._chips = Deck(night.style.seed), ChipSet(night.style.seed, chips)
        self._cloth = surface(self._rng, *night.camera.size) if cloth is None else cloth
        self._grain = [self._make_grain(noise) for _ in range(2 if noise else 0)]
        self._stacks: dict[Thing, StackSprite] = {}
        self._seconds, self._bumps = 0.0, 0
        self._bare, self._at_rest = self._cloth, self._cloth.copy()
        self._resting: dict[Thing, Pose] = {}

    def frames(self, rate: float, start: float = 0.0) -> Iterator[tuple[float, Image]]:
        for number in range(math.ceil(start * rate), int(self._night.seconds * rate)):
            yield number / rate, self.frame(number / rate)

    def frame(self, seconds: float) -> Image:
        self._seconds = seconds
        lying = self._night.stage.lying(seconds)
        self._repaint({thing: pose for thing, pose in lying if not pose.held})
        picture = cv2.add(self._at_rest, self._rng.choice(self._grain)) if self._grain else self._at_rest.copy()
        for thing, pose in lying:
            if pose.held:
                self._lay(picture, thing, pose)
        for arm in self._night.stage.reaching(seconds):
            self._draw_arm(picture, arm)
        return self._through_the_lens(picture)

    def _make_grain(self, noise: float) -> Image:
        grain = paint.noise(self._rng, *self._camera.size, grain=1.5) * noise + 2 * noise
        return cv2.cvtColor(grain.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)

    def _repaint(self, resting: dict[Thing, Pose]) -> None:
        if (bumps := self._camera.bumps(self._seconds)) != self._bumps:
            move = self._camera.matrix(self._seconds) @ np.linalg.inv(self._camera.matrix(0))
            self._bare = cv2.warpPerspective(self._cloth, move, self._camera.size, borderMode=cv2.BORDER_REFLECT)
            self._bumps, self._at_rest, self._resting = bumps, self._bare.copy(), {}
        changed = [pose.at for _, pose in resting.items() ^ self._resting.items()]
        self._resting = resting
        if not changed:
            return
        left, top, right, bottom = self._bounds(
            [at + corner for at in changed for corner in (1 + 1j, -1 - 1j, 1 - 1j, 1j - 1)]
        )
        region = self._at_rest[top:bottom, left:right]
        region[:] = self._bare[top:bottom, left:right]
        for thing, pose in resting.items():
            self._lay(region, thing, pose, (left, top))
        self._stacks = {thing: sprite for thing, sprite in self._stacks.items() if thing.pose(self._seconds)}

    def _lay(self, canvas: Image, thing: Thing, pose: Pose, corner: tuple[int, int] = (0, 0)) -> None:
        into_canvas = paint.placing(corner, (0, 0))
        if thing.chips:
            at, lean = self._project(pose.at), self._camera.lean(pose.at, self._seconds)
            width = max(math.dist(at, self._project(pose.at + way * CHIP_WIDTH)) for way in (1, 1j))
            if thing not in self._stacks:
                chips = [self._chips.chip(colour) for colour in thing.chips]
                rests = next(each.at for each in thing.poses if each and not each.held)
                self._stacks[thing] = draw_stack(chips, width, abs(self._camera.lean(rests)), self._rng)
            stack = self._stacks[thing]
            scale, turn = width / (2 * stack.radius), math.degrees(cmath.phase(lean / 1j)) if lean else 0
            paint.lay(canvas, stack.sprite, into_canvas @ paint.placing(stack.base, at, turn, scale), shadow=0.3)
            return
        sprite = self._deck.face(thing.card) if pose.face_up and thing.card else self._deck.back()
        height, breadth = sprite.shape[:2]
        degrees = math.degrees(math.atan2(pose.up.real, -pose.up.imag))
        on_table = paint.placing((breadth / 2, height / 2), (pose.at.real, pose.at.imag), degrees, 1 / height)
        paint.lay(canvas, sprite, into_canvas @ self._camera.matrix(self._seconds) @ on_table, shadow=0.3)

    def _draw_arm(self, picture: Image, arm: Arm) -> None:
        palm = arm.palm(self._seconds)
        ahead = unit(palm - arm.shoulder)
        person = Random(f"{self._night.style.seed} {arm.shoulder:.1f}")
        skin, sleeve = person.choice(SKINS), paint.any_colour(person)
        wrist, cuff, far = palm - 0.45 * ahead, palm - 2.0 * ahead, arm.shoulder - 6 * ahead
        forearm = _limb(wrist, far, 0.24, 0.7)
        shadow = self._points([point + SHADOW_FALLS for point in _limb(palm, far, ARM_RADIUS, 0.7)])
        left, top, right, bottom = self._bounds([point + SHADOW_FALLS for point in _limb(palm + ahead, far, 1, 1.2)])
        if min(right - left, bottom - top) > 16:
            light = np.full(((bottom - top) // 8, (right - left) // 8), 255, np.uint8)
            paint.polygon(light, (shadow - (left, top)) / 8, [int(255 * SHADOW)])
            soft = cv2.resize(cv2.cvtColor(cv2.blur(light, (5, 5)), cv2.COLOR_GRAY2BGR), (right - left, bottom - top))
            region = picture[top:bottom, left:right]
            region[:] = cv2.multiply(region, soft, scale=1 / 255)
        parts = [(forearm, skin), (_limb(palm + 0.1 * ahead, wrist, ARM_RADIUS, 0.25), skin)]
        for finger in (-1.5, -0.5, 0.5, 1.5):
            knuckle = palm + ahead * 0.16j * finger
            tip = knuckle + ahead * (FINGERS + 0.05 - 0.06 * abs(finger) + 0.02j * finger)
            parts.append((_limb(tip, knuckle, 0.07, 0.085), paint.mix(skin, (0, 0, 0), 0.04 * abs(finger + 0.5))))
        for outline, colour in [*parts, (_limb(cuff, far, 0.4, 0.75, tip=0.1), sleeve)]:
            paint.polygon(picture, self._points(outline), colour)

    def _through_the_lens(self, picture: Image) -> Image:
        style, seconds = self._night.style, self._seconds
        if style.glare:
            self._add_glare(picture)
        gain = np.array(LAMP_OFF if sum(at <= seconds for at in style.lamp_at) % 2 else (1.0, 1.0, 1.0))
        if style.hunting:
            gain *= 0.92 + 0.1 * math.sin(seconds * 1.3)
            if seconds % FOCUS_EVERY > FOCUS_EVERY - FOCUS_LOST:
                picture = cv2.blur(picture, (7, 7))
        return picture if (gain == 1).all() else cv2.transform(picture, np.diag(gain))

    def _add_glare(self, picture: Image) -> None:
        at = next(iter(self._night.places.values())).spot(0.5, -0.3)
        left, top, right, bottom = self._bounds([at + GLARE_RADIUS * 1j**turn for turn in range(4)])
        region = picture[top:bottom, left:right]
        pool = cv2.cvtColor((np.outer(np.hanning(16), np.hanning(16)) * GLARE).astype(np.uint8), cv2.COLOR_GRAY2BGR)
        region[:] = cv2.add(region, cv2.resize(pool, (right - left, bottom - top)))

    def _project(self, place: complex) -> paint.Point:
        return self._camera.project(place, self._seconds)

    def _points(self, places: list[complex]) -> Floats:
        return paint.moved([(place.real, place.imag) for place in places], self._camera.matrix(self._seconds))

    def _bounds(self, places: list[complex]) -> list[int]:
        points = self._points(places).clip(0, self._camera.size)
        return [int(side) for side in (*points.min(0), *points.max(0))]


def _limb(end: complex, start: complex, end_radius: float, start_radius: float, tip: float = 1.0) -> list[complex]:
    """The outline of a taper with a rounded end."""
    ahead = unit(end - start)
    turns = (math.pi * (step / 6 - 0.5) for step in range(7))
    rounded = [end + ahead * end_radius * complex(tip * math.cos(turn), math.sin(turn)) for turn in turns]
    return [*rounded, start + ahead * 1j * start_radius, start - ahead * 1j * start_radius]
