"""Scripted sightings as a low or a near camera would have them: foreshortened, and smaller at the far side."""

import cmath
import math
from dataclasses import dataclass, replace

from upcard.vision.look import Reach
from upcard.vision.looking.scale import Scale
from upcard.vision.sight import Sight


@dataclass(frozen=True)
class Slant:
    tilt: float  # degrees off vertical
    turn: float = 0.0  # degrees around the table: 0 is behind the players
    distance: float = 1200  # to the table's middle, in pixels, of which a card is 100 long

    def to_picture(self, at):
        flat = complex(*at) * self._around
        seen = complex(flat.real, flat.imag * self._cos) * self._size(flat)
        return seen.real, seen.imag

    def to_table(self, at):
        x, y = at
        near = y * self.distance / max(self.distance * self._cos + y * self._sin, 1)
        flat = complex(x / self._size(1j * near), near) / self._around
        return flat.real, flat.imag

    def size(self, at):
        return self._size(complex(*at) * self._around)

    def lean(self, at):
        """As a chip's outline there shows it."""
        return 1j * math.degrees(math.acos(min(self._cos * self.size(at), 1)))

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
    """Stands between scripted eyes and the follower, and learns the scale as the lookout does."""

    def __init__(self, eyes, slant):
        self.eyes, self.slant, self.scale = eyes, slant, Scale(1600)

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
        self.scale.learn(sight)
        unread = tuple(replace(patch, at=self.slant.to_picture(patch.at)) for patch in look.unread)
        return replace(look, sight=sight, ground=self, card_length=self.scale.card_length, unread=unread)

    def _card(self, card):
        seen = self.slant.to_picture
        corners = (replace(c, top=seen(c.top), bottom=seen(c.bottom), centre=seen(c.centre)) for c in card.corners)
        return replace(card, at=seen(card.at), corners=tuple(corners), lean=self.scale.leans.at(seen(card.at)) or 0j)

    def _back(self, back):
        left, top, right, bottom = back.box
        xs, ys = zip(*(self.slant.to_picture((x, y)) for x in (left, right) for y in (top, bottom)), strict=True)
        return replace(back, at=self.slant.to_picture(back.at), box=(min(xs), min(ys), max(xs), max(ys)))

    def _chips(self, stack):
        at, size = self.slant.to_picture(stack.at), self.slant.size(stack.at)
        return replace(stack, at=at, radius=stack.radius * size, lean=self.slant.lean(stack.at))

    def was_read(self, at):
        return self.eyes.was_read(self.slant.to_table(at))

    def cover(self, at):
        return self.eyes.cover(self.slant.to_table(at))

    def changed(self, at):
        return self.eyes.changed(self.slant.to_table(at))

    def last_reach(self, at):
        reach = self.eyes.last_reach(self.slant.to_table(at))
        return reach and Reach(reach.seconds, self.slant.to_picture(reach.origin))
