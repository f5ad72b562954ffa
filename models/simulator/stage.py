"""Things on a table, and the arms that move them, through time.

A place is a complex number, in card lengths from the table's middle: x to the right, and y down as in a picture.
"""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from upcard.engine.cards import Card

CARD_WIDTH = 0.71
CHIP_WIDTH = 39 / 88
ARM_RADIUS = 0.36
FINGERS = 0.5  # from the middle of the palm to what it holds
GRASP = 0.12  # seconds to pick something up


@dataclass(frozen=True, slots=True)
class Pose:
    at: complex
    up: complex = -1j  # the way the top of a card points
    face_up: bool = True
    layer: int = 0
    held: bool = False


@dataclass(eq=False, slots=True)
class Thing:
    """A card, or a stack of chips from the top down."""

    card: Card | None = None
    chips: tuple[str, ...] = ()
    times: list[float] = field(default_factory=list)
    poses: list[Pose | None] = field(default_factory=list)  # None: off the table

    @property
    def last(self) -> Pose:
        return next(pose for pose in reversed(self.poses) if pose)

    def set(self, seconds: float, pose: Pose | None) -> None:
        self.times.append(max([seconds, *self.times[-1:]]))
        self.poses.append(pose)

    def pose(self, seconds: float) -> Pose | None:
        """A held thing glides to its next pose; any other stays put."""
        index = bisect.bisect_right(self.times, seconds) - 1
        pose = self.poses[index] if index >= 0 else None
        if pose is None or not pose.held or index + 1 == len(self.poses) or (to := self.poses[index + 1]) is None:
            return pose
        share = _eased(seconds, self.times[index], self.times[index + 1])
        up = pose.up * (to.up / pose.up) ** share
        return replace(pose, at=pose.at + (to.at - pose.at) * share, up=up)


@dataclass(frozen=True, slots=True)
class Arm:
    """One reach, from out of the picture and back."""

    shoulder: complex
    times: Sequence[float]
    fingertips: Sequence[complex]

    def palm(self, seconds: float) -> complex:
        index = min(bisect.bisect_right(self.times, seconds), len(self.times) - 1)
        start, end = self.fingertips[index - 1], self.fingertips[index]
        tips = start + (end - start) * _eased(seconds, self.times[index - 1], self.times[index])
        return tips + unit(self.shoulder - tips) * FINGERS


class Stage:
    def __init__(self) -> None:
        self.things: list[Thing] = []
        self.arms: list[Arm] = []
        self.now = 0.0
        self._layers = count(1)

    def put(self, thing: Thing, pose: Pose) -> Thing:
        """It lies there from now on, with no arm to bring it."""
        if not thing.poses:
            self.things.append(thing)
        thing.set(self.now, replace(pose, layer=pose.layer or next(self._layers)))
        return thing

    def carry(
        self,
        shoulder: complex,
        things: Sequence[Thing],
        to: Sequence[Pose],
        seconds: float,
        *,
        start: complex | None = None,
        pause: tuple[complex, float] | None = None,
        away: bool = False,
    ) -> None:
        """An arm moves things from where they lie, or new ones from `start`, and leaves them or takes them `away`."""
        origin = things[0].last.at if start is None else start
        stops = [(self.now + 0.25 * seconds, origin)]
        if start is None:
            stops.append((stops[0][0] + GRASP, origin))
        if pause:
            arrives = stops[-1][0] + 0.3 * seconds
            stops += [(arrives, pause[0]), (arrives + pause[1], pause[0])]
        landed = stops[-1][0] + 0.4 * seconds
        for thing, goal in zip(things, to, strict=True):
            before = thing.last if start is None else replace(goal, at=origin + goal.at - to[0].at)
            if not thing.poses:
                self.things.append(thing)
            layer = next(self._layers)
            for when, at in stops:
                thing.set(when, replace(before, at=before.at + at - origin, layer=layer, held=True))
            thing.set(landed, replace(goal, layer=goal.layer or layer))
            if away:
                thing.set(landed, None)
        self.reach(shoulder, [*stops, (landed, to[0].at), (landed + 0.05 * seconds, to[0].at)], 0.25 * seconds)
        self.now = landed + 0.35 * seconds

    def reach(self, shoulder: complex, stops: Sequence[tuple[float, complex]], travel: float) -> None:
        times = [stops[0][0] - travel, *(when for when, _ in stops), stops[-1][0] + travel]
        home = [shoulder + unit(at - shoulder) * 0.1 for _, at in (stops[0], stops[-1])]
        self.arms.append(Arm(shoulder, times, [home[0], *(at for _, at in stops), home[1]]))

    def lying(self, seconds: float) -> list[tuple[Thing, Pose]]:
        """From the bottom up."""
        present = (thing for thing in self.things if thing.poses[-1] or thing.times[-1] > seconds)
        posed = ((thing, pose) for thing in present if thing.times[0] <= seconds and (pose := thing.pose(seconds)))
        return sorted(posed, key=lambda entry: (entry[1].held, entry[1].layer))

    def reaching(self, seconds: float) -> list[Arm]:
        return [arm for arm in self.arms if arm.times[0] < seconds < arm.times[-1]]


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def _eased(seconds: float, start: float, end: float) -> float:
    share = min(max((seconds - start) / (end - start), 0), 1) if end > start else 1
    return share * share * (3 - 2 * share)
