"""What the host has asked of the television and the caller. None of it is part of the score."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from upcard.api.files import write_whole

Caller = Literal["full", "rulings", "off"]
FILE = "caller.json"


@dataclass(frozen=True, slots=True)
class Replay:
    """A hand that the host has sent to the television."""

    id: str  # differs each time, so that the same hand can be sent again
    round: int
    player: str | None  # None: the whole round


@dataclass(frozen=True, slots=True)
class Show:
    caller: Caller = "full"
    speaker: str | None = None  # the id that a console gave itself; None: the scoreboard
    sounds: bool = True
    tutorial: int | None = None  # the step of the lesson that is on show
    real_cards: bool = False  # the lesson's
    guide: bool = False  # talk the dealer through each step
    replay: Replay | None = None

    @property
    def holds_camera(self) -> bool:
        """A lesson's cards must not count as a round."""
        return self.tutorial is not None and self.real_cards


def load_show(folder: Path) -> Show:
    """Only the caller is remembered. A file that cannot be read costs three taps, so it is no reason not to start."""
    try:
        kept = json.loads((folder / FILE).read_bytes())
        caller, speaker, sounds = kept["caller"], kept["speaker"], kept["sounds"]
    except (OSError, ValueError, KeyError, TypeError):
        return Show()
    is_sound = caller in get_args(Caller) and isinstance(speaker, str | None) and isinstance(sounds, bool)
    return Show(caller, speaker, sounds) if is_sound else Show()


def save_show(folder: Path, before: Show, after: Show) -> None:
    old, new = ({"format": 1, "caller": s.caller, "speaker": s.speaker, "sounds": s.sounds} for s in (before, after))
    if new != old:
        write_whole(folder / FILE, json.dumps(new).encode())
