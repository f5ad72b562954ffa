"""The decoder's observations. A lot is chips that came together, lay together and went together.

Only what is plain is joined here: chips that were read again, nudged or lifted for a moment are the same chips.
Whether a lot is a bet, a stake, a payment or nothing is the decoder's question.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

from upcard.vision.following import tuning
from upcard.vision.following.chips.piles import PILE_DEPTH, PileChanges
from upcard.vision.following.chips.readings import (
    Chances,
    ChipSet,
    chances_of,
    is_unpriced,
    likeliest,
    normalised,
    ranked,
    together,
    unread_chances,
)
from upcard.vision.following.chips.spot import Currency, Mover, Spot
from upcard.vision.following.tracks import ChipTrack, PatchTrack, Track
from upcard.vision.geometry import is_a_gap

Past = Literal["fresh", "bet", "winnings", "pile"]  # what chips were in the last round
Worth = tuple[tuple[float, float], ...]  # amounts in units, each with its chance, the likeliest first

SAME_PLACE = 0.7  # chip widths
SHINGLED, BORROWED = 0.85, 0.005  # chips closer than this overlap, and one of any colour may read as the other
MOST_AMOUNTS = 16  # that are kept in mind for one lot, or for one sum of them
NUDGED = 1.2  # card lengths
GAP_IN_CHIPS = 0.3  # the chance that what is ringed by three chips is the table between them
READ_AGAIN = 0.1  # the least chance that chips which replace others are only those, read otherwise


@dataclass(frozen=True, slots=True)
class Lot:
    tracks: tuple[Track, ...]  # in every place that its chips have lain
    came: float
    went: float  # infinity while it lies there
    brought: Mover
    taken: Mover
    past: Past
    worth: Worth
    under: Track | None  # of the lot whose place it took
    adds: Worth  # to that lot
    buried: bool  # another lot took its place, so it may not have gone
    unread: bool
    stacked: bool
    unpriced: bool  # a colour is a guess, or has no value: the same error would be in its payment too

    @property
    def as_read(self) -> float:
        return self.worth[0][0]

    def went_with(self, other: "Lot") -> bool:
        return abs(self.went - other.went) < tuning.ONE_MOVE

    def left_by(self, seconds: float) -> bool:
        return self.went < seconds and not self.buried


@dataclass(slots=True)
class _Chips:
    """One chip or stack, through all its tracks."""

    tracks: list[Track]
    past: Past
    under: "_Chips | None" = None
    buried: bool = False

    @property
    def first(self) -> Track:
        return self.tracks[0]

    @property
    def last(self) -> Track:
        return self.tracks[-1]

    @property
    def went(self) -> float:
        return math.inf if self.last.gone is None else self.last.gone


class LotFinder:
    """Chips that move between `locked_at` and `settles_from` stay what they were, since nothing is due until then."""

    def __init__(self, spot: Spot, chips: ChipSet, currency: Currency, locked_at: float, settles_from: float) -> None:
        self._spot, self._set, self._currency = spot, chips, currency
        self._locked_at, self._settles_from = locked_at, settles_from

    def find(self, nearby: Iterable[Track], pasts: Mapping[Track, Past]) -> list[Lot]:
        tracks = sorted(nearby, key=lambda track: (track.since, self._spot.from_mark(track)))
        chips = [track for track in tracks if isinstance(track, ChipTrack)]
        seen = [track for track in tracks if isinstance(track, ChipTrack) or not self._is_fringe(track, chips)]
        everything = self._linked(seen, pasts)
        likely = [each for each in everything if self._may_be_in_play(each)]
        if any(each.past != "pile" and self._spot.from_mark(each.first) < PILE_DEPTH for each in likely):
            likely = [each for each in likely if each.past != "pile" or self._spot.depth(each.first) < PILE_DEPTH]
        changes = PileChanges(self._spot, chips, self._set)
        return [self._lot(group, changes) for group in self._grouped(likely)]

    def _is_fringe(self, patch: Track, chips: Sequence[ChipTrack]) -> bool:
        """It is a chip's own edge or shadow, or that chip before it was read."""
        return any(self._spot.widths(chip, patch) < SAME_PLACE and _overlap(chip, patch) for chip in chips)

    def _linked(self, tracks: Sequence[Track], pasts: Mapping[Track, Past]) -> list[_Chips]:
        found: list[_Chips] = []
        columns = [track for track, past in pasts.items() if past == "pile" and isinstance(track, ChipTrack)]
        for track in tracks:
            left = [each for each in found if each.went < track.since + tuning.BRIEF and not each.buried]
            left.sort(key=lambda each: self._spot.widths(track, each.last))
            if same := next((each for each in left if self._continues(each, track)), None):
                same.tracks.append(track)
                continue
            piled = self._spot.depth(track) > PILE_DEPTH and any(self._spot.widths(track, c) < 1 for c in columns)
            new = _Chips([track], pasts.get(track, "pile" if piled else "fresh"))
            here = [each for each in left if self._spot.widths(track, each.last) < SAME_PLACE]
            new.under = next((each for each in here if _covers(track, each.last)), None)
            if new.under:
                new.under.buried = True
            found.append(new)
        return found

    def _continues(self, earlier: _Chips, track: Track) -> bool:
        old, spot = earlier.last, self._spot
        if not (isinstance(old, ChipTrack) and isinstance(track, ChipTrack)) or old.colours != track.colours:
            return False
        # What was cleared away before the deal is not the stake that is later laid in its place.
        in_play = self._locked_at < track.since < self._settles_from and earlier.went > self._locked_at - tuning.CARRY
        if spot.widths(track, old) < SAME_PLACE and (in_play or _covers(track, old)):
            return in_play or (spot.mover(old.taken), spot.mover(track.brought)) != ("dealer", "player")
        off_the_pile = spot.from_mark(track) < spot.from_mark(old) - tuning.PARTED
        return in_play and old.left_for(track) and spot.ruler.between(old.at, track.at) < NUDGED and not off_the_pile

    def _may_be_in_play(self, chips: _Chips) -> bool:
        if chips.went < self._locked_at:
            return False
        if chips.first.since <= self._locked_at or isinstance(chips.first, PatchTrack):
            return self._spot.from_mark(chips.first) < tuning.OFF_SPOT
        return chips.past != "pile" and self._spot.depth(chips.first) < tuning.OFF_SPOT

    def _grouped(self, everything: Sequence[_Chips]) -> list[list[_Chips]]:
        groups: list[list[_Chips]] = []
        for chips in everything:
            mates = [group for group in groups if any(self._are_one_lot(chips, other) for other in group)]
            if mates:
                groups = [group for group in groups if not any(group is mate for mate in mates[1:])]
                mates[0] += [*(each for mate in mates[1:] for each in mate), chips]
            else:
                groups.append([chips])
        return groups

    def _are_one_lot(self, one: _Chips, other: _Chips) -> bool:
        """Stacks stand alone, since a bet and the column that it came from change at the same moment."""
        came = abs(one.first.since - other.first.since) < tuning.ONE_MOVE
        went = one.went == other.went or abs(one.went - other.went) < tuning.ONE_MOVE
        alike = one.past == other.past and not (one.under or other.under or one.buried or other.buried)
        flat = all(isinstance(each.first, ChipTrack) and len(each.first.colours) == 1 for each in (one, other))
        return came and went and alike and flat and self._spot.widths(one.first, other.first) < tuning.TOUCHING

    def _chances(self, chips: _Chips, group: Sequence[_Chips] = ()) -> Chances:
        track = max(chips.tracks, key=lambda track: track.evidence)
        if not isinstance(track, ChipTrack):
            return unread_chances(self._set)
        chances = chances_of(track, self._set)
        around = [each.first for each in group if each is not chips and isinstance(each.first, ChipTrack)]
        if is_a_gap(track.at, max(each.radius for each in (track, *around)), [each.at for each in around]):
            return normalised([*chances.items(), ((), GAP_IN_CHIPS)])
        if any(each.colours == track.colours and track.widths_from(each.at) < SHINGLED for each in around):
            return normalised([*chances.items(), *(((colour,), BORROWED) for colour in self._set.colours)])
        return chances

    def _lot(self, group: Sequence[_Chips], changes: PileChanges) -> Lot:
        spot, head = self._spot, group[0]
        tracks = tuple(track for chips in group for track in chips.tracks)
        chances = reduce(together, (self._chances(each, group) for each in group))
        worth = self._priced(changes.weigh(tracks, head.first.since, head.went, chances))
        read = [track for track in tracks if isinstance(track, ChipTrack)]
        dated = (chips.first for chips in group if chips.first.first_seen - chips.first.since < tuning.STAKE_LAG)
        lot = Lot(
            tracks=tracks,
            came=head.first.since,
            went=max(chips.went for chips in group),
            brought=_agreed(spot.mover(track.brought) for track in dated),
            taken=_agreed(spot.mover(chips.last.taken) for chips in group),
            past=head.past,
            worth=_ranked(worth),
            under=head.under.first if head.under else None,
            adds=(),
            buried=head.buried,
            unread=not read,
            stacked=any(len(track.colours) > 1 for track in read),
            unpriced=any(is_unpriced(track, self._set) for track in read),
        )
        return replace(lot, adds=_ranked(self._added(worth, head.under))) if head.under else lot

    def _added(self, worth: Mapping[float, float], under: _Chips) -> Mapping[float, float]:
        """It is those chips read again, or those with more on top, or new ones that hide them."""
        before = self._priced(self._chances(under))
        same = max(sum(min(chance, before.get(amount, 0)) for amount, chance in worth.items()), READ_AGAIN)
        below = likeliest(before)
        taller = [(amount - below, chance) for amount, chance in worth.items() if amount > below]
        hiding = 1 - 0.9 * sum(chance for _, chance in taller)
        return normalised([(0.0, same), *taller, *((amount, hiding * chance) for amount, chance in worth.items())])

    def _priced(self, chances: Chances) -> Mapping[float, float]:
        return normalised((self._currency.worth(colours), p) for colours, p in chances.items())


def was_there(track: Track) -> bool:
    if isinstance(track, PatchTrack):
        return track.lasting and not track.like_card and track.first_seen - track.since < tuning.CARRY
    passing = track.gone is not None and track.gone - track.since < tuning.PASSING
    seen = track.believed or (track.free and track.support > tuning.FAINT and track.gone is None)
    return isinstance(track, ChipTrack) and seen and not (track.fleeting or passing)


def _overlap(one: Track, other: Track) -> bool:
    return all(a.since < (b.gone or math.inf) + tuning.BRIEF for a, b in ((one, other), (other, one)))


def _covers(track: Track, old: Track) -> bool:
    """The table was never seen between them."""
    return isinstance(old, ChipTrack) and not old.left_bare_table and old.left_for(track)


def _agreed(movers: Iterable[Mover]) -> Mover:
    seen = set(movers) - {None}
    return seen.pop() if len(seen) == 1 else None


def _ranked(worth: Mapping[float, float]) -> Worth:
    """Rounded, so that a look which adds nothing leaves the lot as it was."""
    return tuple((amount, float(f"{p:.1e}")) for amount, p in ranked(worth, MOST_AMOUNTS).items())
