"""A webcam that shows a simulated table, and plays only as far as a test lets it."""

import time
from random import Random

from upcard.engine.rules import Rules
from upcard.models.art.surfaces import felt
from upcard.models.simulator.film import Film
from upcard.models.simulator.night import StagedNight
from upcard.models.simulator.style import Style
from upcard.vision.capture import Frame

RATE = 5


class Projector:
    """A capture source. No frame is dropped, so a busy computer sees the same film as an idle one."""

    state = "live"

    def __init__(self, game, seed=3):
        self.night = StagedNight(game, Rules(), Style(seed=seed), long_side=1280)
        self._film = Film(self.night, felt(Random(1), *self.night.camera.size))
        self._clock = 0.0
        self.seconds = self._stop_at = 0.0
        self.picture = self._film.frame(0)

    def show(self, seconds):
        """Cut to this moment, and hold it."""
        self.seconds = self._stop_at = seconds
        self.picture = self._film.frame(seconds)

    def play(self):
        self._stop_at = self.night.seconds

    def all_dealt(self, cards):
        """The first moment with this many cards face up on the table and no arm over it."""
        stage = self.night.stage
        for seconds in (step / RATE for step in range(int(self.night.seconds * RATE))):
            face_up = [thing for thing, pose in stage.lying(seconds) if thing.card and pose.face_up and not pose.held]
            if len(face_up) >= cards and not list(stage.reaching(seconds)):
                return seconds
        raise AssertionError("the film has no such moment")

    def next_frame(self, timeout):
        if self.seconds < self._stop_at:
            self.seconds += 1 / RATE
            self.picture = self._film.frame(self.seconds)
        else:
            time.sleep(timeout / 2)
        self._clock += 1 / RATE
        return Frame(self.picture, self._clock)

    def close(self):
        pass
