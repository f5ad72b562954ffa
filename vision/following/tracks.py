"""Things that have been seen on the table, each with the evidence for it."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.vision.following import tuning
from upcard.vision.geometry import Footprint, from_overhead, minus, plus
from upcard.vision.look import Look, Reach
from upcard.vision.sight import ChipStack, Colours, Point, SeenCard

LEAST_CHANCE = 1e-4  # keeps one corner from ruling a reading out altogether


@dataclass(eq=False, kw_only=True)
class Track:
    at: Point
    since: float  # when its place last changed before it was first seen
    brought: Reach | None = None
    first_seen: float = math.inf
    seen_at: float = 0.0
    looked_at: float = 0.0
    looks: int = 0
    chances: float = 0  # looks in which it showed, or should have
    evidence: float = 0.0
    showing: bool = True
    hidden: bool = False  # an arm is over it
    uncovered: bool = False  # it may have gone, with an arm or by a nudge, and its place has not been read since
    let_go: bool = False  # it has been seen with no hand on it
    free: bool = False  # it has been let go, or has lain too long to be on its way somewhere
    gone: float | None = None
    taken: Reach | None = None

    @property
    def support(self) -> float:
        return self.evidence / max(self.chances, 1)

    @property
    def believed(self) -> bool:
        return self.free and self.support >= (tuning.BELIEVED if self.chances > 1 else tuning.AT_ONCE)

    @property
    def sure(self) -> bool:
        return self.support >= tuning.CERTAIN

    @property
    def seen_well(self) -> bool:
        return self.evidence >= 2 * tuning.CERTAIN

    @property
    def established(self) -> bool:
        """It has been seen well enough that glare or blur can no longer count against it."""
        return self.seen_well and self.sure

    def due(self, seconds: float) -> bool:
        """Is it time for another look?"""
        if self.uncovered and self.gone is None:
            return True
        settled = self.looks >= 2 and (self.sure or self.support < tuning.FAINT) and self.free
        if settled or self.gone is not None or self.looks >= tuning.MOST_LOOKS:
            return False
        return bool(seconds >= self.looked_at + tuning.SECOND_LOOK * 2 ** (self.looks - 1))

    def came_with(self, other: "Track", within: float) -> bool:
        """An index that is turned up where a white border lay may not seem to have changed its place."""
        return min(abs(self.since - other.since), abs(self.first_seen - other.first_seen)) < within

    def left_for(self, other: "Track", lag: float = tuning.BRIEF) -> bool:
        """It went just as the other came, though that may be seen a `lag` later."""
        return self.gone is not None and -tuning.BRIEF < self.gone - other.since < lag

    def sighted(self, seconds: float, confidence: float, held: bool) -> None:
        self.seen_at, self.showing, self.hidden = seconds, True, False
        self.first_seen = min(self.first_seen, seconds)
        self.chances += 1
        self.evidence += confidence
        self.let_go |= not held
        self.free |= not held or seconds - self.since >= tuning.HELD

    def leave(self, look: Look) -> None:
        reach = look.ground.last_reach(self.at)
        self.gone, self.showing, self.hidden = look.seconds, False, False
        self.taken = reach if reach and reach.seconds > max(self.seen_at, look.seconds - tuning.BRIEF) else None

    def never_left(self) -> None:
        self.gone = self.taken = None

    def dismiss(self, look: Look) -> None:
        """It was a misreading."""
        self.evidence = 0.0
        self.leave(look)


@dataclass(eq=False, kw_only=True)
class CardTrack(Track):
    footprint: Footprint
    unprompted: bool = False  # nothing showed it being put down, and it has never been read plainly
    echo_of: "CardTrack | None" = None  # a namesake whose spare corners are all that has been seen of it
    lay_elsewhere: bool = False  # it is a card of the round, put down again
    pinned: bool = False  # the card that was drawn to it has not moved, so nor has it
    under_twin: bool = False  # a namesake has come to lie on the card that covered it
    shifted_at: list[float] = field(default_factory=list)  # by no player's arm, as if a twin had landed on it
    stirred_at: set[float] = field(default_factory=set)  # each time that its place was found to have changed
    confidence: float = 0.0  # of its best reading
    most_corners: int = 0  # in any one look
    lost_at: float = 0.0  # the last look at which it was showing, under an arm, or newly missing
    indices: list[Point] = field(default_factory=list)
    trail: list[tuple[float, Point]] = field(default_factory=list)  # each place it has lain, and from when
    ranks: NDArray[np.float64] = field(default_factory=lambda: np.zeros(len(RANKS)))
    suits: NDArray[np.float64] = field(default_factory=lambda: np.zeros(len(SUITS)))
    readings: list[tuple[Card, float]] = field(default_factory=list)  # the likeliest first, with shares of the vote

    @property
    def believed(self) -> bool:
        """A patterned cloth can pass for an index, but only faintly."""
        echo = self.echo_of is not None and self.echo_of.gone is None
        return super().believed and not (self.unprompted or echo)

    @property
    def card(self) -> Card:
        return self.readings[0][0]

    def vote(self, seen: SeenCard, weight: float) -> None:
        """Two corners are independent and multiply. Two looks at a still card are not, and are only averaged."""
        for votes, readings in (
            (self.ranks, [corner.ranks for corner in seen.corners]),
            (self.suits, [corner.suits for corner in seen.corners]),
        ):
            together = np.prod(np.array(readings) + LEAST_CHANCE, axis=0)
            votes += together / together.sum() * weight * len(readings) * max(seen.confidence, LEAST_CHANCE)
        self.unprompted &= not _is_plainly_a_card(seen)
        self.confidence = max(self.confidence, seen.confidence)
        self.most_corners = max(self.most_corners, len(seen.corners))
        if len(seen.corners) > 2:
            self.echo_of = None
        self._count_votes()

    def shift(self, by: Point) -> None:
        self.at = plus(self.at, by)
        self.footprint = replace(self.footprint, at=self.at)
        self.indices = [plus(index, by) for index in self.indices]

    def inherit(self, earlier: "CardTrack") -> None:
        """This is that card in a new place."""
        self.lay_elsewhere, self.brought = True, earlier.brought
        self.shifted_at = earlier.shifted_at + self.shifted_at
        self.stirred_at |= earlier.stirred_at
        self.ranks += earlier.ranks
        self.suits += earlier.suits
        self.evidence += earlier.evidence
        self.unprompted &= earlier.unprompted
        self.chances += earlier.chances
        self._count_votes()

    def _count_votes(self) -> None:
        """Jack against king moves no counters, so ranks of one value pool their votes."""
        suit, shares = SUITS[int(self.suits.argmax())], self.ranks / self.ranks.sum()
        by_value: dict[int, tuple[Card, float]] = {}
        for index in np.argsort(-self.ranks):
            card = Card(RANKS[index], suit)
            best, share = by_value.get(card.value, (card, 0.0))
            by_value[card.value] = best, share + float(shares[index])
        self.readings = sorted(by_value.values(), key=lambda reading: -reading[1])

    @property
    def sure(self) -> bool:
        return super().sure and self.readings[0][1] >= tuning.SURE_READING


def _is_plainly_a_card(seen: SeenCard) -> bool:
    """It reads plainly, or two of its corners do but for their suit."""
    rank = RANKS.index(seen.card.rank)
    plain_corners = sum(corner.confidence * corner.ranks[rank] >= tuning.PLAIN_READING for corner in seen.corners)
    return seen.confidence >= tuning.PLAIN_READING or plain_corners > 1


@dataclass(eq=False, kw_only=True)
class ChipTrack(Track):
    radius: float
    votes: defaultdict[Colours, float] = field(default_factory=lambda: defaultdict(float))
    chance_votes: defaultdict[Colours, float] = field(default_factory=lambda: defaultdict(float))  # shared out
    counts: float = 0  # the votes of looks in which its height and its colours could be seen
    names: float = 0  # and of those in which its colours could
    tilt: float = 0.0
    lean: complex = 0j
    undated: bool = False  # it has been seen only under a hand, and may have come long before `since`
    may_be_topped: bool = False  # its place changed with no arm seen, and it has since read as another colour
    left_bare_table: bool = False
    missed_at: float | None = None  # when its place had changed, and held something that was not recognised

    def vote(self, seen: ChipStack, weight: float) -> None:
        self.votes[seen.colours] += weight
        for colours, chance in seen.readings or [(seen.colours, 1.0)]:
            self.chance_votes[colours] += weight * chance
        self.counts += weight * (seen.counted and seen.named)
        self.names += weight * seen.named
        self.tilt = seen.tilt
        if weight >= 1 or not self.lean:
            self.lean = seen.lean

    def widths_from(self, at: Point) -> float:
        """As it would be from overhead: a low camera crowds together what lies one behind another."""
        return math.hypot(*from_overhead(minus(at, self.at), self.lean)) / (2 * self.radius)

    @property
    def believed(self) -> bool:
        """Some designs are recognised in only some looks, and little else is ever plainly a chip twice."""
        return super().believed or (self.free and self.seen_well and self.support >= tuning.FAINT)

    def due(self, seconds: float) -> bool:
        if self.missed_at is None or self.gone is not None or self.hidden:
            return super().due(seconds)
        return seconds >= self.looked_at + tuning.SECOND_LOOK

    @property
    def fleeting(self) -> bool:
        """It was barely seen and soon gone, as a cuff, a ring or the edge of a card's back may be."""
        # A cuff, or a chip that is being dragged off, shows where nothing had seemed to change.
        came = self.since if self.let_go and self.first_seen - self.since < tuning.CARRY else self.first_seen
        moment = tuning.PASSING if self.support >= tuning.AT_ONCE else tuning.HELD
        return self.gone is not None and self.gone - came < moment and not self.seen_well

    def never_left(self) -> None:
        super().never_left()
        self.left_bare_table = False

    @property
    def colours(self) -> Colours:
        return max(self.votes, key=self.chance_votes.__getitem__)

    @property
    def readings(self) -> dict[Colours, float]:
        """What it may be, with each chance."""
        looks = sum(self.votes.values())
        return {colours: votes / looks for colours, votes in self.chance_votes.items()}

    @property
    def names_given(self) -> set[str]:
        """To its top chip, by looks in which no hand was on it."""
        return {colours[0] for colours, votes in self.votes.items() if votes >= 1}

    @property
    def chance_of_several(self) -> float:
        return 1 - sum(chance for colours, chance in self.readings.items() if len(colours) == 1)

    @property
    def edges_hardly_show(self) -> bool:
        return 0 < self.tilt < tuning.PLAIN_EDGES

    @property
    def counted(self) -> bool:
        return 2 * self.counts >= sum(self.votes.values())

    @property
    def named(self) -> bool:
        return 2 * self.names >= sum(self.votes.values())

    @property
    def steady(self) -> bool:
        """The looks agree on what it is, or on what it most likely is: their own counts are cautious."""
        agreed = self.votes[self.colours] >= tuning.CERTAIN * sum(self.votes.values())
        return agreed or self.readings[self.colours] >= tuning.SURE_READING

    @property
    def sure(self) -> bool:
        return super().sure and self.steady and self.named


@dataclass(eq=False, kw_only=True)
class PatchTrack(Track):
    """Something that has not been read. It is looked at again, and may be worth a question."""

    like_card: bool

    @property
    def lasting(self) -> bool:
        return self.evidence >= 3 or (self.evidence >= 2 and self.gone is not None)

    @property
    def sure(self) -> bool:
        return False


T = TypeVar("T", bound=Track)


def lying(tracks: Iterable[T]) -> list[T]:
    """Those that are believed to be on the table now."""
    return [track for track in tracks if track.gone is None and track.believed]
