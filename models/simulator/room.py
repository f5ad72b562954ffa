"""Where everyone sits, and where the camera stands."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from upcard.models.art.paint import Floats, Point
from upcard.models.simulator.stage import unit
from upcard.models.simulator.style import Style

SEAT_SPACING = 3.1  # card lengths: room for three split hands
BET, PILE, SHOULDER = 1.3, 2.7, 6.5  # card lengths outwards from a seat's cards
BUMP = (0.35 - 0.22j, 1.5)  # card lengths, and degrees


@dataclass(frozen=True, slots=True)
class Place:
    cards: complex
    outward: complex

    def spot(self, aside: float = 0.0, out: float = 0.0) -> complex:
        """To its occupant's right, and towards them."""
        return self.cards + self.outward * (out - 1j * aside)

    @property
    def bet(self) -> complex:
        return self.spot(out=BET)

    @property
    def pile(self) -> complex:
        return self.spot(out=PILE)

    @property
    def shoulder(self) -> complex:
        return self.spot(0.6, SHOULDER)


def seat_table(players: int, shape: str) -> tuple[Place, list[Place]]:
    """The dealer's place, then the players' from the dealer's left."""
    if shape == "arc" or players < 3:
        offsets = [SEAT_SPACING * ((players - 1) / 2 - seat) * 0.92 for seat in range(players)]
        seats = [Place(x + 1j * (1.0 - 0.022 * x * x), unit(0.035 * x + 1j)) for x in offsets]
        return Place(-2.9j, -1j), seats
    wide = max(SEAT_SPACING * (players - 3) / 2 + 0.4, 4.0)
    row = [SEAT_SPACING * ((players - 3) / 2 - seat) for seat in range(players - 2)]
    lean = 0.09 if shape == "round" else 0.0
    near_side = [Place(x + 1j * (2.0 - lean * x * x / 9), unit(lean * x + 1j)) for x in row]
    ends = [Place(side * wide - 1.0j, unit(side - 2j * lean)) for side in (1, -1)]
    return Place(-2.9j, -1j), [ends[0], *near_side, ends[1]]


class Camera:
    """It frames every place. Seen from the side of the table, the picture is upright."""

    def __init__(self, style: Style, places: Sequence[Place], long_side: int) -> None:
        self._style = style
        upright = 45 < style.turn % 180 < 135
        short_side = round(long_side * 9 / 32) * 2
        self.size = (short_side, long_side) if upright else (long_side, short_side)
        dealer, *seats = places
        wanted = [dealer.spot(aside, out) for aside in (-3.8, 3.8) for out in (0, 1.7)]
        wanted += [seat.spot(aside, out) for seat in seats for aside, out in ((-0.9, PILE + 0.4), (0.9, PILE + 0.4))]
        wanted += [seat.spot(aside, -0.5) for seat in seats for aside in (-2, 2)]
        seen = np.array([_project(self._view(0), place) for place in wanted])
        low, high = seen.min(0), seen.max(0)
        scale = min(np.array(self.size) / (high - low))
        x, y = np.array(self.size) / 2 - scale * (low + high) / 2
        framing = np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]])
        self._matrices = [framing @ self._view(bumps) for bumps in range(len(style.bump_at) + 1)]

    def bumps(self, seconds: float) -> int:
        return sum(bump <= seconds for bump in self._style.bump_at)

    def matrix(self, seconds: float) -> Floats:
        """From the table to the picture."""
        return np.asarray(self._matrices[self.bumps(seconds)])

    def project(self, place: complex, seconds: float = 0.0) -> Point:
        return _project(self.matrix(seconds), place)

    def lean(self, place: complex, seconds: float = 0.0) -> complex:
        """How far off vertical a stack there is seen, in degrees, in the direction from its top to its base."""
        style = self._style
        if not style.real_lens:
            return 1j * style.tilt
        tilt = math.radians(style.tilt)
        to_lens = 1j * style.distance * math.sin(tilt) / cmath.rect(1, math.radians(style.turn)) - place
        here, nearer = (complex(*self.project(place + step * unit(to_lens), seconds)) for step in (0, 0.01))
        return math.degrees(math.atan2(abs(to_lens), style.distance * math.cos(tilt))) * unit(nearer - here)

    def fractions(self, place: complex) -> Point:
        x, y = self.project(place)
        return round(x / self.size[0], 4), round(y / self.size[1], 4)

    def _view(self, bumps: int) -> Floats:
        turn = cmath.rect(1, math.radians(self._style.turn + bumps * BUMP[1]))
        shift = bumps * BUMP[0]
        around = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]])
        tilt = math.radians(self._style.tilt)
        return np.asarray([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt), self._style.distance]] @ around)


def _project(matrix: Floats, place: complex) -> Point:
    x, y, depth = matrix @ (place.real, place.imag, 1)
    return float(x / depth), float(y / depth)
