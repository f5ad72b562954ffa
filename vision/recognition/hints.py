"""What a night at one table teaches, which a single picture cannot."""

from dataclasses import dataclass, field

from upcard.vision.recognition.kinds import Kinds
from upcard.vision.recognition.lean import Leaning, unknown_lean


@dataclass(frozen=True, slots=True)
class Hints:
    lean: Leaning = unknown_lean
    reach: float | None = None  # from an index to the middle of its card, in index heights
    kinds: Kinds = field(default_factory=Kinds)


NO_HINTS = Hints()
