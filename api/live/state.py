"""The state that every page is drawn from."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal
from uuid import uuid4

from upcard.api.live.phones import Phone
from upcard.api.live.show import Show
from upcard.engine.codec import as_json
from upcard.engine.night import Night
from upcard.engine.settling_up import SettlingUp
from upcard.engine.shoe import Shoe, shoe_of
from upcard.engine.steps import WaysBack
from upcard.engine.view import Lesson, NightView
from upcard.vision.tally import Hindrance

CameraState = Literal["none", "waiting", "live", "paused", "lost", "ended"]


@dataclass(frozen=True, slots=True)
class Gains:
    name: str
    gains: tuple[Fraction, ...]  # after round 0, 1, 2...


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the pages show besides the night."""

    night: str | None
    camera: CameraState
    trouble: str | None  # why the camera's sightings are not being recorded
    guest_url: str | None
    demo: bool
    show: Show
    phones: tuple[Phone, ...]  # guests' phones that play a seat, or ask to
    uncounted_piles: Mapping[str, Hindrance]  # whose chips the camera could not count after the last round, and why


@dataclass(frozen=True, slots=True)
class Extras:
    run: str  # differs each time the server starts
    revision: int  # rises within a run
    history: tuple[Gains, ...]
    lessons: tuple[Lesson, ...]  # once the night has ended, if the coach is on
    ways_back: WaysBack
    shoe: Shoe
    settling_up: SettlingUp | None  # once the night has ended


STATE_PARTS = (NightView, Surroundings, Extras)


class StateEncoder:
    """Turns the state into JSON, once for all viewers."""

    def __init__(self) -> None:
        self._run = uuid4().hex
        self._revision = 0
        self._charted: object = None
        self._history: object = []

    def encode(self, night: Night, view: NightView, surroundings: Surroundings) -> str:
        # The chart grows with the night, so it is worked out again only when the ledger has moved.
        ledger = (surroundings.night, view.rounds_played, view.adjustments, [(p.name, p.gain) for p in view.players])
        if ledger != self._charted:
            self._charted = ledger
            self._history = as_json([Gains(name, tuple(gains)) for name, gains in night.history().items()])
        self._revision += 1
        lessons = tuple(night.lessons()) if view.finished and view.coach else ()
        settling_up = night.settling_up() if view.finished else None
        extras = Extras(self._run, self._revision, (), lessons, night.ways_back(), shoe_of(night), settling_up)
        state = as_json(view) | as_json(surroundings) | as_json(extras) | {"history": self._history}
        return json.dumps(state, separators=(",", ":"))
