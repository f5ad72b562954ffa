"""What one stack may really be. The recogniser's readings get heavy tails, since it is sometimes sure and wrong."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from upcard.vision.following.tracks import ChipTrack
from upcard.vision.sight import Colours

K = TypeVar("K")
Chances = Mapping[Colours, float]  # the colours are sorted, since their order is worth nothing; () is no chips at all

SURE_AND_WRONG = 0.001  # the chance that a plain reading is out by a chip or a colour
GUESSED = 0.2  # the same, where the recogniser says that it guessed and offers no rival
MISNAMED = 0.01  # that a colour is read as one that this table's chips have passed for
HIDDEN = 0.025  # that a chip of each colour hides under another from high up, at a table that stacks
TOPPED = 0.3  # that a chip which changed colour had another laid on it
FLAT_TABLE = 0.04  # the least weight of a doubtful stack against a single chip
ANY_MIX, RAREST_MIX = 0.3, 0.1  # the share of stacks that one mix may be taken to have, and its least weight
NO_VALUE = 0.01  # how much a reading of a colour that has no value says for each that has one
LEAST_PHANTOM, ONE_LOOK = 1e-4, 0.05  # the chance that there are no chips at all: at least, and after a single look
NEGLIGIBLE = 2e-5


@dataclass(frozen=True, slots=True)
class ChipSet:
    """What is known of this table's chips."""

    colours: tuple[str, ...]  # those that have a value
    stacking: float  # the chance that chips in play are stacked, and not laid flat
    passes_for: frozenset[tuple[str, str]]  # a true colour, and one that it may be read as
    stacks: tuple[tuple[frozenset[str], int], ...] = ()  # how many in play have been made of each set of colours

    def weight(self, colours: Colours) -> float:
        """A mix of colours that this table seldom stacks together is less likely than the recogniser takes it to be."""
        seen, mix = dict(self.stacks), frozenset(colours)
        share = (seen.get(mix, 0) + 1) / (sum(seen.values()) + 1 / ANY_MIX)
        return min(max(share / ANY_MIX, RAREST_MIX), 1.0) if len(mix) > 1 else 1.0


def chances_of(track: ChipTrack, chips: ChipSet) -> Chances:
    readings = tuple((colours, round(chance, 3)) for colours, chance in track.readings.items() if chance > 5e-4)
    readings = readings or ((track.colours, 0.0),)  # a tall stack of doubtful colours has no likely reading
    if track.may_be_topped:
        readings += ((tuple(sorted(track.names_given)), TOPPED),)
    phantom = (1 - track.support) ** 3 if track.believed else 1 - track.support
    phantom = max(float(f"{phantom:.0e}"), ONE_LOOK if track.chances < 2 else LEAST_PHANTOM)
    return _with_tails(readings, track.counted, track.named, track.edges_hardly_show, min(phantom, 0.9), chips)


def is_unpriced(track: ChipTrack, chips: ChipSet) -> bool:
    """No reading tells what it is worth: its colour is plainly one that has no value, or a guess with no rival."""
    if track.named:
        return not set(track.colours) <= {*chips.colours, *(read for _, read in chips.passes_for)}
    return len(track.readings) == len(track.colours) == 1


def unread_chances(chips: ChipSet) -> Chances:
    """Something the size of a chip that no look could read is as likely to be a chip as not."""
    return {(): 0.5} | {(colour,): 0.5 / len(chips.colours) for colour in chips.colours}


def likeliest(chances: Mapping[K, float]) -> K:
    return max(chances, key=chances.__getitem__)


def normalised(weights: Iterable[tuple[K, float]]) -> dict[K, float]:
    added: defaultdict[K, float] = defaultdict(float)
    for key, weight in weights:
        added[key] += weight
    total = sum(added.values())
    return {key: weight / total for key, weight in added.items() if weight > NEGLIGIBLE * total}


def ranked(chances: Mapping[K, float], most: int | None = None) -> dict[K, float]:
    """The likeliest first."""
    return dict(sorted(chances.items(), key=lambda each: -each[1])[:most])


def summed(one: Mapping[float, float], other: Mapping[float, float]) -> Mapping[float, float]:
    return normalised((a + b, p * q) for a, p in one.items() for b, q in other.items())


def together(one: Chances, other: Chances) -> Chances:
    return normalised((tuple(sorted(a + b)), p * q) for a, p in one.items() for b, q in other.items())


@lru_cache(maxsize=1024)
def _with_tails(
    readings: tuple[tuple[Colours, float], ...],
    counted: bool,
    named: bool,
    may_hide: bool,
    phantom: float,
    chips: ChipSet,
) -> Chances:
    listed = sum(chance for _, chance in readings)
    no_rivals, rest = max(chance for _, chance in readings) > 0.999, max(1 - listed, 0) + SURE_AND_WRONG
    priced = normalised(each for colours, chance in readings for each in _priced(colours, chance + NEGLIGIBLE, chips))
    best = likeliest(priced)
    heights = [((*best, colour), 3.0 if colour == best[-1] else 1.0) for colour in chips.colours]
    heights += [(best[:-1], 3.0)] * (len(best) > 1)
    recoloured = {
        (*best[:level], true, *best[level + 1 :]): (true, read) in chips.passes_for
        for level, read in enumerate(best)
        for true in chips.colours
        if true != read
    }
    weights = [
        *((colours, chance * listed) for colours, chance in priced.items()),
        *_shared(heights, 0.7 * rest + GUESSED * (no_rivals and not counted)),
        *_shared([(colours, 1.0) for colours in recoloured], 0.3 * rest + GUESSED * (no_rivals and not named)),
        *((colours, MISNAMED / len(best)) for colours, passes in recoloured.items() if passes),
        *(((*best, colour), HIDDEN * chips.stacking) for colour in chips.colours if may_hide),
    ]
    taller = 1.0 if counted and len(best) > 1 else min(max(2 * chips.stacking, FLAT_TABLE), 1.0)
    real = normalised(
        (tuple(sorted(colours)), weight * chips.weight(colours) * (taller if len(colours) > 1 else 1))
        for colours, weight in weights
    )
    return {colours: chance * (1 - phantom) for colours, chance in real.items()} | {(): phantom}


def _shared(options: list[tuple[Colours, float]], chance: float) -> list[tuple[Colours, float]]:
    total = sum(weight for _, weight in options)
    return [(colours, chance * weight / total) for colours, weight in options]


def _priced(colours: Colours, chance: float, chips: ChipSet) -> list[tuple[Colours, float]]:
    """A colour that has no value here could be any that has, but a reading that names none such is far likelier."""
    if set(colours) <= set(chips.colours):
        return [(colours, chance)]
    stand_ins = (tuple(read if read in chips.colours else true for read in colours) for true in chips.colours)
    return [(each, chance * NO_VALUE) for each in stand_ins]
