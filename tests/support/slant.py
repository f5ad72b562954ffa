"""Scripted sightings as a low or a near camera would have them: foreshortened, and smaller at the far side."""

import cmath
import math
from dataclasses import dataclass, replace

from upcard.vision.geometry import minus, plus
from upcard.vision.look import Reach
from upcard.vision.looking.survey import Survey
from upcard.vision.sight import Sight

CENTRE = 800 + 450j  # of the picture


@dataclass(frozen=True)
class Slant:
    tilt: float  # degrees off vertical
    turn: float = 0.0  # degrees around the table: 0 is behind the players
    distance: float = 1200  # to the table's middle, in pixels, of which a card is 100 long

    def to_picture(self, at):
        flat = complex(*at) * self._around
        seen = complex(flat.real, flat.imag * self._cos) * self._size(flat) + CENTRE
        return seen.real, seen.imag

    def to_table(self, at):
        x, y = at[0] - CENTRE.real, at[1] - CENTRE.imag
        near = y * self.distance / max(self.distance * self._cos + y * self._sin, 1)
        flat = complex(x / self._size(1j * near), near) / self._around
        return flat.real, flat.imag

    def size(self, at):
        return self._size(complex(*at) * self._around)

    def lean(self, at):
        """As a chip's outline there shows it."""
        flat = complex(*at) * self._around
        tilt = math.atan2(abs(flat - 1j * self.distance * self._sin), self.distance * self._cos)
        down = 1j * self._sin - self._cos * (complex(*self.to_picture(at)) - CENTRE) / self.distance
        return math.degrees(tilt) * down / (abs(down) or 1)

    def _size(self, flat):
        return self.distance / max(self.distance - flat.imag * self._sin, self.distance / 4)

    @property
    def _around(self):
        return cmath.rect(1, math.radians(self.turn))

    @property
    def _sin(self):
        return math.sin(math.radians(self.tilt))

    @property
    def _cos(self):
        return math.cos(math.radians(self.tilt))


class SlantedEyes:
    """Stands between scripted eyes and the follower, and fits the camera as the lookout does."""

    def __init__(self, eyes, slant):
        self.eyes, self.slant, self.survey = eyes, slant, Survey((2 * CENTRE.real, 2 * CENTRE.imag))

    def see(self, seconds, again):
        look = self.eyes.see(seconds, [self.slant.to_table(at) for at in again])
        if look is None:
            return None
        sight = look.sight
        sight = Sight(
            tuple(map(self._card, sight.cards)),
            tuple(map(self._back, sight.backs)),
            tuple(map(self._chips, sight.chips)),
        )
        self.survey.learn(sight)
        unread = tuple(replace(patch, at=self.slant.to_picture(patch.at)) for patch in look.unread)
        return replace(
            look,
            sight=sight,
            ground=self,
            card_length=self.survey.card_length,
            unread=unread,
            camera=self.survey.trusted,
        )

    def _card(self, card):
        return replace(card, at=self.slant.to_picture(card.at), corners=tuple(map(self._corner, card.corners)))

    def _corner(self, corner):
        seen = self.slant.to_picture
        halves = tuple(minus(*(seen(plus(corner.centre, half, way)) for way in (0.5, -0.5))) for half in corner.halves)
        return replace(
            corner, top=seen(corner.top), bottom=seen(corner.bottom), centre=seen(corner.centre), halves=halves
        )

    def _back(self, back):
        left, top, right, bottom = back.box
        xs, ys = zip(*(self.slant.to_picture((x, y)) for x in (left, right) for y in (top, bottom)), strict=True)
        return replace(back, at=self.slant.to_picture(back.at), box=(min(xs), min(ys), max(xs), max(ys)))

    def _chips(self, stack):
        at, size, lean = self.slant.to_picture(stack.at), self.slant.size(stack.at), self.slant.lean(stack.at)
        return replace(stack, at=at, radius=stack.radius * size, lean=lean, tilt=stack.tilt and abs(lean))

    def was_read(self, at):
        return self.eyes.was_read(self.slant.to_table(at))

    def cover(self, at):
        return self.eyes.cover(self.slant.to_table(at))

    def changed(self, at):
        return self.eyes.changed(self.slant.to_table(at))

    def last_reach(self, at):
        reach = self.eyes.last_reach(self.slant.to_table(at))
        return reach and Reach(reach.seconds, self.slant.to_picture(reach.origin))
