"""A webcam that shows a simulated table, and plays only as far as a test lets it."""

import time
from random import Random

from support.server import wait_until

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

    def play_until(self, seconds):
        """Returns once the camera's thread has dealt with every frame up to then, and a few more of the same."""
        self._stop_at = seconds
        wait_until(lambda: self.seconds >= seconds, 300)
        self._hold(0.6)

    def go_dark(self, seconds):
        lit, self.picture = self.picture, self.picture // 30
        self._hold(seconds)
        self.picture = lit

    def _hold(self, seconds):
        until = self._clock + seconds
        wait_until(lambda: self._clock > until, 300)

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
