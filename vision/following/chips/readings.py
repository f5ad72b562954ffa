"""What one stack may really be. The recogniser's readings get heavy tails, since it is sometimes sure and wrong."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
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
OUT_OF_ORDER = 0.1  # for each colour that comes back lower down a stack: people sort their chips
LEAST_PHANTOM, ONE_LOOK = 1e-4, 0.05  # the chance that there are no chips at all: at least, and after a single look
NEGLIGIBLE = 2e-5


@dataclass(frozen=True, slots=True)
class ChipSet:
    """What is known of this table's chips."""

    colours: tuple[str, ...]  # those that have a value
    stacking: float  # the chance that chips in play are stacked, and not laid flat
    passes_for: frozenset[tuple[str, str]]  # a true colour, and one that it may be read as


def chances_of(track: ChipTrack, chips: ChipSet) -> Chances:
    readings = tuple((colours, round(chance, 3)) for colours, chance in track.readings.items() if chance > 5e-4)
    readings = readings or ((track.colours, 0.0),)  # a tall stack of doubtful colours has no likely reading
    if track.may_be_topped:
        readings += ((tuple(sorted(track.names_given)), TOPPED),)
    phantom = (1 - track.support) ** 3 if track.believed else 1 - track.support
    phantom = max(float(f"{phantom:.0e}"), ONE_LOOK if track.chances < 2 else LEAST_PHANTOM)
    return _with_tails(readings, track.counted, track.named, track.edges_hardly_show, min(phantom, 0.9), chips)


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
    best = likeliest(dict(readings))
    listed = sum(chance for _, chance in readings)
    no_rivals = dict(readings)[best] > 0.999
    rest = max(1 - listed, 0) + SURE_AND_WRONG
    heights = [((*best, colour), 3.0 if colour == best[-1] else 1.0) for colour in chips.colours]
    heights += [(best[:-1], 3.0)] * (len(best) > 1)
    swaps = [(level, colour) for level, read in enumerate(best) for colour in chips.colours if colour != read]
    recoloured = [((*best[:level], colour, *best[level + 1 :]), 1 / len(best)) for level, colour in swaps]
    unsure_top = not named and (no_rivals or len(best) == 1)  # the readings never doubt the top chip
    weights = [
        *readings,
        *_shared(heights, 0.7 * rest + GUESSED * (no_rivals and not counted)),
        *_shared(recoloured, 0.3 * rest + GUESSED * unsure_top),
        *(((*best, colour), HIDDEN * chips.stacking) for colour in chips.colours if may_hide),
        *(
            (new, MISNAMED)
            for (new, _), (n, true) in zip(recoloured, swaps, strict=True)
            if (true, best[n]) in chips.passes_for
        ),
    ]
    taller = 1.0 if counted and len(best) > 1 else min(max(2 * chips.stacking, FLAT_TABLE), 1.0)
    real = normalised(
        (tuple(sorted(priced)), weight * share * _tidiness(colours) * (taller if len(colours) > 1 else 1))
        for colours, weight in weights
        for priced, share in _priced(colours, chips)
    )
    return {colours: chance * (1 - phantom) for colours, chance in real.items()} | {(): phantom}


def _shared(options: list[tuple[Colours, float]], chance: float) -> list[tuple[Colours, float]]:
    total = sum(weight for _, weight in options)
    return [(colours, chance * weight / total) for colours, weight in options]


def _tidiness(colours: Colours) -> float:
    return OUT_OF_ORDER ** (len(list(groupby(colours))) - len(set(colours)))


def _priced(colours: Colours, chips: ChipSet) -> list[tuple[Colours, float]]:
    """A colour that has no value here could be any that has."""
    if all(colour in chips.colours for colour in colours):
        return [(colours, 1.0)]
    share = 1 / len(chips.colours)
    return [(tuple(read if read in chips.colours else true for read in colours), share) for true in chips.colours]
