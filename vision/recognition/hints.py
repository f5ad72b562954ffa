"""What a night at one table teaches, which a single picture cannot."""

from collections.abc import Callable
from dataclasses import dataclass, field

from upcard.vision.recognition.flanks import FlankMemory
from upcard.vision.recognition.kinds import Kinds
from upcard.vision.recognition.lean import Leaning, unknown_lean
from upcard.vision.sight import Point


@dataclass(frozen=True, slots=True)
class Hints:
    lean: Leaning = unknown_lean
    reach: float | None = None  # from an index to the middle of its card, in index heights
    kinds: Kinds = field(default_factory=Kinds)
    wanted: Callable[[Point], bool] = lambda _: True  # a chip anywhere else is only context, and is not counted
    flanks: FlankMemory | None = None


NO_HINTS = Hints()
