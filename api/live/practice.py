"""The practice round of this run: whole pictures are read for it as the console asks."""

import math
import threading
from dataclasses import dataclass
from itertools import count

from upcard.api.live.recognition import Recognition
from upcard.api.live.setup import Guest, Table
from upcard.engine.table import name_key
from upcard.vision.layout import Layout, Seat
from upcard.vision.setting_up.chip_kinds import Kind
from upcard.vision.setting_up.practice import FoundSeat, Practice
from upcard.vision.setting_up.sight_check import Scene
from upcard.vision.sight import Picture, Point


@dataclass(frozen=True, slots=True)
class Reading:
    scene: Scene
    kinds: list[Kind]
    found: tuple[Point, list[FoundSeat]] | None


class PracticeRound:
    def __init__(self, recognition: Recognition) -> None:
        self._recognition = recognition
        self._lock = threading.Lock()
        self._practice = Practice()

    def read(self, picture: Picture, times: int = 1) -> Reading:
        """With `times`, the picture stands for so many of a table that lies still."""
        with self._lock:
            sight = self._recognition.read(picture)
            for _ in range(times):
                self._practice.see(picture, sight)
            kinds = self._practice.kinds()
            return Reading(self._practice.scene, kinds, self._practice.seats(kinds))

    def forget(self) -> None:
        with self._lock:
            self._practice = Practice()


def seated(table: Table, dealer_at: Point, seats: list[FoundSeat]) -> Table:
    """The table with its people at these seats, and new ones at any left over. Whoever has no seat comes last."""
    taken = _in_their_old_places(table.players, seats) if len(table.players) != len(seats) else {}
    waiting = [guest for guest in table.players if guest not in taken.values()]
    used = {name_key(guest.name) for guest in table.players}
    stack = table.players[0].stack if table.players else Guest.model_fields["stack"].default
    guests = []
    for index in range(len(seats)):
        name = next(name for number in count(index + 1) if name_key(name := f"Player {number}") not in used)
        guests.append(taken.get(index) or (waiting.pop(0) if waiting else Guest(name=name, stack=stack)))
        used.add(name_key(guests[-1].name))
    places = (Seat(guest.name, seat.cards_at, seat.bet_at) for guest, seat in zip(guests, seats, strict=True))
    unseated = (Guest(name=guest.name, stack=guest.stack) for guest in waiting)
    return table.with_players([*guests, *unseated]).placed(Layout(dealer_at, tuple(places)))


def _in_their_old_places(guests: list[Guest], seats: list[FoundSeat]) -> dict[int, Guest]:
    """By seat, the nearest pairs first."""
    pairs = [(math.dist(g.cards_at, s.cards_at), i, g) for g in guests if g.cards_at for i, s in enumerate(seats)]
    taken: dict[int, Guest] = {}
    for _, index, guest in sorted(pairs, key=lambda pair: pair[0]):
        if index not in taken and guest not in taken.values():
            taken[index] = guest
    return taken
