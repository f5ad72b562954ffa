"""Things that have been seen on the table, each with the evidence for it."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.vision.following import tuning
from upcard.vision.geometry import Footprint, from_overhead, minus
from upcard.vision.look import Look, Reach
from upcard.vision.sight import ChipStack, Colours, Point, SeenCard

LEAST_CHANCE = 1e-4  # keeps one corner from ruling a reading out altogether
SAME_COLOUR = {"S": "C", "C": "S", "H": "D", "D": "H"}
SUIT_MISREAD = 0.005  # how often even a plain reading gives the other suit of its colour
CERTAIN = 0.7  # below this, whether it is there at all is in doubt
SURE_READING = 0.8  # the share of the votes that a value or a colour needs
PLAIN_EDGES = 45.0  # degrees off vertical, from which a stack of two is usually told from one chip


@dataclass(eq=False, kw_only=True)
class Track:
    at: Point
    since: float  # when its place last changed before it was first seen
    number: int = 0  # in the order in which tracks began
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
    missing_since: float | None = None  # a card's: the first look that found no arm there, and no card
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
        return self.support >= CERTAIN

    @property
    def seen_well(self) -> bool:
        return self.evidence >= 2 * CERTAIN

    @property
    def established(self) -> bool:
        """It has been seen well enough that glare or blur can no longer count against it."""
        return self.seen_well and self.sure

    @property
    def missed_from(self) -> float | None:
        """Since when it has not been where it lay. None if it still is, or is only under an arm."""
        return self.missing_since if self.gone is None else self.gone

    def due(self, seconds: float) -> bool:
        """Is it time for another look?"""
        if self.uncovered and self.gone is None:
            return True
        settled = self.looks >= 2 and (self.sure or self.support < tuning.FAINT) and self.free
        if settled or self.gone is not None or self.looks >= tuning.MOST_LOOKS:
            return False
        return bool(seconds >= self.looked_at + tuning.SECOND_LOOK * 2 ** (self.looks - 1))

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
        self.taken = reach if reach and reach.seconds >= max(self.seen_at, look.seconds - tuning.BRIEF) else None

    def never_left(self) -> None:
        self.gone = self.taken = None

    def dismiss(self, look: Look) -> None:
        """It was a misreading."""
        self.evidence = 0.0
        self.leave(look)


@dataclass(frozen=True, eq=False)
class Reading:
    """Votes for each rank and each suit."""

    ranks: NDArray[np.float64]
    suits: NDArray[np.float64]

    @classmethod
    def of(cls, seen: SeenCard, weight: float = 1.0) -> "Reading":
        """Two corners are independent and multiply. Two looks at a still card are not, and are only added."""
        weight *= len(seen.corners) * max(seen.confidence, LEAST_CHANCE)
        ranks = np.prod(np.array([corner.ranks for corner in seen.corners]) + LEAST_CHANCE, axis=0)
        suits = np.prod(np.array([corner.suits for corner in seen.corners]) + LEAST_CHANCE, axis=0)
        return cls(ranks * (weight / ranks.sum()), suits * (weight / suits.sum()))

    def __add__(self, other: "Reading") -> "Reading":
        return Reading(self.ranks + other.ranks, self.suits + other.suits)

    @cached_property
    def faces(self) -> list[tuple[Card, float]]:
        """The likeliest first, with shares of the vote. Jack against king moves no counters, so they pool theirs."""
        suit, shares = SUITS[int(self.suits.argmax())], (self.ranks / self.ranks.sum()).tolist()
        by_value: dict[int, tuple[Card, float]] = {}
        for share, rank in sorted(zip(shares, RANKS, strict=True), reverse=True):
            card = Card(rank, suit)
            best, so_far = by_value.get(card.value, (card, 0.0))
            by_value[card.value] = best, so_far + share
        return sorted(by_value.values(), key=lambda face: -face[1])

    def suit_share(self, suit: str) -> float:
        return float(self.suits[SUITS.index(suit)] / self.suits.sum())

    def agreement(self, other: "Reading") -> float:
        """The chance that the two name one card."""
        ranks = self.ranks @ other.ranks / (self.ranks.sum() * other.ranks.sum())
        suits = self.suits @ other.suits / (self.suits.sum() * other.suits.sum())
        one_colour = SAME_COLOUR[SUITS[int(self.suits.argmax())]] == SUITS[int(other.suits.argmax())]
        return float(ranks * (suits + SUIT_MISREAD * one_colour))


@dataclass(eq=False, kw_only=True)
class CardTrack(Track):
    """One face in one place. A card that is moved begins another track."""

    footprint: Footprint
    reading: Reading
    announced: bool  # its place had just changed when it was first seen
    indices: list[Point] = field(default_factory=list)  # from the look that showed the most of them
    confidence: float = 0.0  # of its best reading
    in_view_until: float = 0.0  # the look at which it last stopped showing
    stirred_at: set[float] = field(default_factory=set)  # each time that its place was found to have changed

    @property
    def card(self) -> Card:
        return self.reading.faces[0][0]

    @property
    def sure(self) -> bool:
        return super().sure and self.reading.faces[0][1] >= SURE_READING

    def due(self, seconds: float) -> bool:
        """A hand that rests beside a card must not keep it out of the game."""
        rested = self.showing and not self.free and self.looked_at < self.since + tuning.HELD <= seconds
        return rested or super().due(seconds)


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
        return 0 < self.tilt < PLAIN_EDGES

    @property
    def counted(self) -> bool:
        return 2 * self.counts >= sum(self.votes.values())

    @property
    def named(self) -> bool:
        return 2 * self.names >= sum(self.votes.values())

    @property
    def steady(self) -> bool:
        """The looks agree on what it is, or on what it most likely is: their own counts are cautious."""
        agreed = self.votes[self.colours] >= CERTAIN * sum(self.votes.values())
        return agreed or self.readings[self.colours] >= SURE_READING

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
