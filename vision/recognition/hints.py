"""What a night at one table teaches, which a single picture must work out for itself."""

from collections.abc import Callable
from dataclasses import dataclass, field

from upcard.vision.camera_model import CameraModel
from upcard.vision.recognition.kinds import Kinds
from upcard.vision.recognition.lettering import Lettering
from upcard.vision.recognition.memory import StackMemory
from upcard.vision.sight import Point


@dataclass(frozen=True, slots=True)
class Hints:
    """Reading a picture adds to its `kinds`, `lettering` and `stacks`."""

    camera: CameraModel | None = None
    kinds: Kinds = field(default_factory=Kinds)
    lettering: Lettering = field(default_factory=Lettering)
    stacks: StackMemory = field(default_factory=StackMemory)
    wanted: Callable[[Point], bool] = lambda _: True  # a chip anywhere else is not worth counting
