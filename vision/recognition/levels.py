"""What the readers of a far stack say of it, and how much say each has."""

from dataclasses import dataclass

import numpy as np

from upcard.models.weights.formats import RIM_LEVELS, Array
from upcard.vision.recognition.network import softmax

BY_EDGES = 0.9  # the edge reader's share of the say
SINGLE_BY_RIM, BY_RIM, COLOURS_BY_RIM = 0.8, 0.55, 0.7  # and the rim reader's, of what they then say
CAUTION = 0.72  # together the readers are surer of a height than they are right
SINGLE_BY_FLANK = 0.5  # alone, it can be sure that a real chip in a stretched picture is two
UPPER_COLOURS_BY_FLANK = 0.5  # the rim reader is better at naming a sliver that lies in shade


@dataclass(frozen=True, slots=True)
class Levels:
    odds: Array  # logits of each count from one up
    colours: Array  # logits, a row for each chip from the top down
    inks: Array  # each chip's body as it would look in white light
    tilt: float
    single_by_side: float | None = None  # the log odds of one chip by its side, if that was read

    @staticmethod
    def of(outputs: list[Array], tilt: float) -> "Levels":
        """The mean of a reader's answers for several crops."""
        odds, colours, inks = (output.mean(0) for output in outputs[:3])
        return Levels(odds, colours.T, inks.T, tilt)

    @property
    def single(self) -> float:
        return float(self.odds[0] - np.logaddexp.reduce(self.odds[1:]))

    @property
    def surest_single(self) -> float:
        return self.single if self.single_by_side is None else self.single_by_side

    @property
    def doubt(self) -> float:
        """The chance that its likeliest count is wrong."""
        return 1 - float(self.chances(self.surest_single).max())

    def chances(self, single: float) -> Array:
        """Of each count from one up, if these are the log odds of one chip."""
        return softmax(np.append(self.odds[0] + single - self.single, self.odds[1:]))


def with_side(whole: Levels, side: Levels) -> Levels:
    """What the side says of one chip or several is kept apart, since not every view can be trusted on that."""
    several = _as_likely_as(CAUTION * _mixed(whole.odds[1:], side.odds[1:], BY_EDGES), whole.odds[1:])
    colours, inks = _mixed(whole.colours, side.colours, BY_EDGES), _mixed(whole.inks, side.inks, BY_EDGES)
    return Levels(np.append(whole.odds[0], several), colours, inks, whole.tilt, side.single)


def with_rim(levels: Levels, rim: Levels) -> Levels:
    """The rim's last odds are of any greater height, and its colours begin at the second chip."""
    by_rim = np.append(rim.odds[1:-1], _as_likely_as(levels.odds[RIM_LEVELS:], rim.odds[-1:]))
    several = _as_likely_as(_mixed(levels.odds[1:], by_rim, BY_RIM), levels.odds[1:])
    colours, inks, lower = levels.colours.copy(), levels.inks.copy(), slice(1, RIM_LEVELS)
    share = COLOURS_BY_RIM if levels.odds.argmax() else 1  # the others saw no lower chip to name
    colours[lower], inks[lower] = _mixed(colours[lower], rim.colours, share), _mixed(inks[lower], rim.inks, share)
    single = levels.surest_single + SINGLE_BY_RIM * (rim.single - levels.surest_single)
    return Levels(np.append(levels.odds[0], several), colours, inks, levels.tilt, single)


def with_flank(levels: Levels, flank: Levels) -> Levels:
    """The smaller readers add nothing to its word on the height."""
    odds = np.append(levels.odds[0], _as_likely_as(flank.odds[1:], levels.odds[1:]))
    single = levels.surest_single + SINGLE_BY_FLANK * (flank.single - levels.surest_single)
    shares = np.where(np.arange(len(odds)) < RIM_LEVELS, UPPER_COLOURS_BY_FLANK, 1)[:, None]
    colours, inks = _mixed(levels.colours, flank.colours, shares), _mixed(levels.inks, flank.inks, shares)
    return Levels(odds, colours, inks, levels.tilt, single)


def _mixed(first: Array, second: Array, share: Array | float) -> Array:
    return (1 - share) * first + share * second


def _as_likely_as(odds: Array, others: Array) -> Array:
    """These logits, raised or lowered until they together weigh what the others do."""
    return np.asarray(odds + np.logaddexp.reduce(others) - np.logaddexp.reduce(odds))
