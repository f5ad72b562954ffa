"""A beam search for what each lot at a seat was, by where it lay, when it came and went, and whose arm moved it.

Each weight is a likelihood ratio against the lot being none of this seat's business: the player's own chips, old
winnings, the next bet, or a fingertip. Amounts are weighed afterwards, in `amounts.py`.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from upcard.vision.following import tuning
from upcard.vision.following.chips.lots import Lot, Past
from upcard.vision.following.chips.play import Play, Slot
from upcard.vision.following.chips.spot import Mover, Spot

Role = Slot | Literal["bet", "payment"]
Fate = Literal["kept", "taken", "withdrawn"]  # taken by the dealer, or withdrawn by its player during play

BEAM, BEAM_DEPTH = 24, 1e-5  # the most castings that are kept, and the least weight against the best
MOST_BET_LOTS = 5
BEHIND = 0.25  # card lengths from the bet, towards its player
TOWARDS_PILE = 1.05  # card lengths towards its player, as far as a fresh bet is sought

BET_AT = (0.0, 0.5, 0.75, 1.1, 1.6), (400, 300, 100, 15, 1)  # by card lengths from the mark
BET_PAST: Mapping[Past, float] = {"fresh": 1, "bet": 0.3, "winnings": 0.003, "pile": 0.002}
JOINS_BET: Mapping[Past, float] = {"fresh": 20, "bet": 10, "winnings": 0.05, "pile": 0.01}  # if it touches the rest
SAME_HANDFUL, APART = 1000.0, 0.02  # and if it also came with the rest; if it lies near and does not touch
AMONG_THE_PILE = 0.05
LOST_WITH_IT, HANDED_OVER_WITH_IT = 100.0, 10.0
LEFT_WITH_THE_BET = 20.0  # winnings are likelier to ride if the bet stayed too
NO_BET_SEEN, NO_BET_YET = 0.02, 3.0  # at a seat with cards, and at one without
LATE_BET, OVERLOOKED = 0.05, 0.002  # it was first seen as the deal ended, or later still
BESIDE_PLAY = (1.45, 1.8, 2.4, 3.7, 5.0), (300, 30, 6, 0.5, 0.01)  # by chip widths from the chips in play
SET_BACK = 0.01  # it lies behind those, clear of the bet: people toy with their chips
ON_THE_CARDS = 0.01
ON_OTHER_CHIPS = 0.003  # it took the place of chips that are not in play
UNREAD = 0.02  # most things that cannot be read are fingers
ITS_OWN_ARM = 8.0  # the arm that should have brought it was seen
NEXT_HANDFUL = 6.0  # no arm was seen, but it was laid against a payment that had just come
RAISE_BY_NO_ARM = 0.05
UNTIMELY = 0.003  # a payment before anything is owed, or long after the sweep
AFTER_SWEEP = 0.03
EMPTIED = 0.006  # a payment to a spot whose bet, split stakes and insurance have gone, where the next bet is likelier
REFUND = 0.2  # the same, by the dealer to a bust hand that still lies there
RETURNED = 0.5  # a chip too many was paid, and went back
LOST_FROM_SIGHT = 0.01
TOYED_WITH = 1e-4  # a stake that its player took up again before it was settled
WITHDRAWN, PART_WITHDRAWN = 0.02, 0.5  # a whole bet that goes may only have been moved out of sight
HANDED_OVER = TAKEN_LATE = 0.3  # a lost stake goes by its player's arm, or after the sweep
UNSEEN_TAKER = 0.02, 10.0  # the longest odds: habit alone is enough to ask, and never to accuse
SWEPT_APART = 0.003  # chips that went in one move went different ways
TIDIED = 0.05  # the dealer pushes a player's chips away once the cards have gone


@dataclass(frozen=True, slots=True)
class Ways:
    """This table's habits, as chances."""

    wrong_arm: float  # an arm is taken for the other side's
    dealer_unseen: float  # the dealer's arm comes and goes unseen
    player_unseen: float
    collects_early: float  # a player takes up their chips while their cards still lie there
    takes_late: float  # the dealer takes a lost bet after the sweep
    left_lying: float  # the dealer is not seen to take a lost bet, and no mistake is made
    handed_straight: float  # winnings are not seen on the spot, likewise


class Part(NamedTuple):
    lot: int
    role: Role
    fate: Fate


class Casting(NamedTuple):
    """A part for each lot that is in play."""

    weight: float
    parts: tuple[Part, ...]


@dataclass(frozen=True, slots=True)
class Places:
    """Where a seat's lots lie. Rounded, so that a better ruler seldom makes it differ."""

    from_mark: tuple[float, ...]
    depth: tuple[float, ...]
    on_cards: tuple[bool, ...]
    apart: tuple[tuple[float, ...], ...]  # chip widths between each two

    @classmethod
    def of(cls, lots: Sequence[Lot], spot: Spot) -> "Places":
        def gap(one: Lot, other: Lot) -> float:
            return round(min(spot.widths(a, b) for a in one.tracks for b in other.tracks), 1)

        return cls(
            tuple(round(min(map(spot.from_mark, lot.tracks)), 1) for lot in lots),
            tuple(round(min(map(spot.depth, lot.tracks)), 1) for lot in lots),
            tuple(spot.ruler.between(lot.tracks[0].at, spot.cards_at) < tuning.HEAPED for lot in lots),
            tuple(tuple(gap(one, other) for other in lots) for one in lots),
        )


class RoleSearch:
    """`elsewhere` is how much likelier the neighbours' accounts are with each lot than without."""

    def __init__(self, lots: Sequence[Lot], places: Places, play: Play, ways: Ways, elsewhere: Sequence[float]) -> None:
        self._lots, self._places, self._play, self._ways = lots, places, play, ways
        self._aside = [(1 + claim) * self._aside_fate(lot) for lot, claim in zip(lots, elsewhere, strict=True)]

    def castings(self) -> list[Casting]:
        beam = _best(self._bets())
        for number, lot in enumerate(self._lots):
            if lot.came > self._play.locked_at and self._play.dealt_to:
                beam = _best(each for casting in beam for each in self._extended(casting, number))
        return beam

    def _bets(self) -> Iterator[Casting]:
        yield Casting(NO_BET_SEEN if self._play.dealt_to else NO_BET_YET, ())
        alone = {number: weight for number in range(len(self._lots)) if (weight := self._as_bet(number))}
        likely = sorted(alone, key=lambda number: -alone[number])[:MOST_BET_LOTS]
        for count in range(1, len(likely) + 1):
            for chosen in combinations(likely, count):
                weight = alone[chosen[0]] * self._all_join(chosen)
                castings = [Casting(weight, ())]
                for number in chosen if weight > BEAM_DEPTH else ():
                    castings = [new for old in castings for new in self._cast(old, number, "bet", 1.0)]
                yield from (casting for casting in castings if casting.parts)

    def _as_bet(self, number: int) -> float:
        lot, away = self._lots[number], self._places.from_mark[number]
        if away > tuning.OFF_SPOT or lot.came > self._play.settles_from:
            return 0.0
        behind = AMONG_THE_PILE if self._places.depth[number] > TOWARDS_PILE else 1.0
        return _curve(away, BET_AT) * BET_PAST[lot.past] * behind * self._in_doubt(lot)

    def _in_doubt(self, lot: Lot) -> float:
        """As part of a bet, for being unread or late."""
        late = LATE_BET if lot.came < self._play.dealt_at + tuning.HANDFUL else OVERLOOKED
        return UNREAD**lot.unread * (late if lot.came > self._play.locked_at else 1.0)

    def _all_join(self, chosen: Sequence[int]) -> float:
        """Outwards from the first, so that two lots cannot vouch for each other."""
        order = sorted(chosen, key=self._places.apart[chosen[0]].__getitem__)
        return math.prod(self._joins(number, order[:count]) for count, number in enumerate(order) if count)

    def _joins(self, number: int, chosen: Sequence[int]) -> float:
        """The weight of a further lot in a bet, which begins with the first of `chosen`."""
        lot, first, places = self._lots[number], self._lots[chosen[0]], self._places
        gap = min(places.apart[number][other] for other in chosen)
        behind = SET_BACK if places.depth[number] - places.depth[chosen[0]] > 2 * BEHIND else 1.0
        if gap > tuning.TOUCHING:
            near = gap < tuning.CLEAR or places.from_mark[number] < tuning.ON_SPOT
            return JOINS_BET[lot.past] * (APART if near else APART**3) * behind * self._in_doubt(lot)
        if abs(lot.came - first.came) < tuning.ONE_MOVE and lot.past == first.past != "pile":
            return SAME_HANDFUL * (behind if lot.stacked else 1.0) * UNREAD**lot.unread
        by_player = "player" in (lot.taken, first.taken)
        went_with = abs(lot.went - first.went) < tuning.PASSING  # an arm uncovers one place before the next
        if self._play.lost and went_with and (lot.went < self._play.cleared_at or not by_player):
            return (HANDED_OVER_WITH_IT if by_player else LOST_WITH_IT) * self._in_doubt(lot)
        late = OVERLOOKED / 2 if lot.came > max(self._play.locked_at, first.came + tuning.ONE_MOVE) else 1.0
        rides = LEFT_WITH_THE_BET if (lot.past, first.past) == ("winnings", "bet") else 1.0
        return JOINS_BET[lot.past] * rides * behind * (UNREAD / 10) ** lot.unread * late

    def _cast_as(self, casting: Casting, role: Role) -> list[Lot]:
        return [self._lots[part.lot] for part in casting.parts if part.role == role]

    def _extended(self, casting: Casting, number: int) -> Iterator[Casting]:
        if any(part.lot == number for part in casting.parts):
            yield casting
            return
        lot, place = self._lots[number], self._place(casting, number)
        paid = place * self._as_payment(casting, number)
        yield Casting(casting.weight * (1 + paid * self._returned(casting, lot) / self._aside[number]), casting.parts)
        yield from self._cast(casting, number, "payment", paid)
        gone = (each for each in self._cast_as(casting, "bet") if each.left_by(lot.came))
        lost = any(each.taken == "dealer" or (not each.taken and each.went > self._play.takes_from) for each in gone)
        if lost and not self._play.split:
            return  # it is the next bet, and no stake
        for slot in self._play.slots if lot.came < self._play.play_ended + tuning.STAKE_LAG else ():
            unseen = RAISE_BY_NO_ARM if slot.purpose == "raise" else 1.0
            weight = slot.weight * slot.timing(lot.came) * self._arm(lot.brought, "player", unseen, ITS_OWN_ARM)
            yield from self._cast(casting, number, slot, place * weight)

    def _cast(self, casting: Casting, number: int, role: Role, weight: float) -> Iterator[Casting]:
        for fate, fit in self._fates(casting, self._lots[number], role).items() if weight > BEAM_DEPTH else ():
            fit *= SWEPT_APART if self._parts_company(casting, Part(number, role, fate)) else 1.0
            yield Casting(
                casting.weight * weight * fit / self._aside[number], (*casting.parts, Part(number, role, fate))
            )

    def _parts_company(self, casting: Casting, new: Part) -> bool:
        """It went in one move with a stake that met another fate, and no second arm was seen."""
        lot = self._lots[new.lot]
        others = (self._lots[part.lot] for part in casting.parts if part.fate != new.fate and part.role != "payment")
        mates = (each for each in others if each.went_with(lot) and not each.buried)
        one_arm = any({each.taken, lot.taken} != {"dealer", "player"} for each in mates)
        return one_arm and new.role != "payment" and not lot.buried

    def _place(self, casting: Casting, number: int) -> float:
        lot, places = self._lots[number], self._places
        in_play = [part.lot for part in casting.parts if not self._is_spent_insurance(part, lot.came)]
        old = (n for n, each in enumerate(self._lots) if each.past == "winnings" and each.went > lot.came)
        beside = [n for n in old if any(places.apart[n][other] < tuning.TOUCHING for other in in_play)]
        nearest = min(in_play + beside, key=places.apart[number].__getitem__, default=None)
        gap, depth = places.from_mark[number] * 2, places.depth[number]
        if nearest is not None:
            gap, depth = places.apart[number][nearest], depth - places.depth[nearest]
        by_the_bet = any(
            places.apart[number][part.lot] < tuning.TOUCHING for part in casting.parts if part.role == "bet"
        )
        weight = _curve(gap, BESIDE_PLAY) * UNREAD**lot.unread
        if depth > BEHIND and not by_the_bet:
            weight *= SET_BACK if lot.brought != "dealer" else math.sqrt(SET_BACK)
        if places.on_cards[number] and gap > tuning.CLEAR:
            weight *= ON_THE_CARDS
        if lot.under and not any(lot.under in self._lots[other].tracks for other in in_play):
            weight *= ON_OTHER_CHIPS
        return weight

    def _is_spent_insurance(self, part: Part, seconds: float) -> bool:
        """Nothing is laid beside it once it has gone, so it must not lead the search into a neighbour's chips."""
        return isinstance(part.role, Slot) and part.role.purpose == "insure" and self._lots[part.lot].left_by(seconds)

    def _as_payment(self, casting: Casting, number: int) -> float:
        play, lot = self._play, self._lots[number]
        handfuls = (part.lot for part in casting.parts if part.role == "payment")
        goes_on = any(
            lot.came - self._lots[other].came < tuning.HANDFUL and self._places.apart[number][other] < tuning.TOUCHING
            for other in handfuls
        )
        weight = self._arm(lot.brought, "dealer", NEXT_HANDFUL if goes_on else 1.0, 0.5)
        if not play.pays_from - tuning.TOGETHER < lot.came < play.closed_at + tuning.MOVED_ON:
            refund = play.bust and lot.came > play.takes_from and lot.came < play.closed_at
            weight *= 1.0 if refund else UNTIMELY
        elif lot.came > play.closed_at:
            weight *= AFTER_SWEEP
        if any(part.fate == "taken" and lot.went_with(self._lots[part.lot]) for part in casting.parts):
            weight *= SWEPT_APART
        staked = [self._lots[part.lot] for part in casting.parts if _may_be_paid(part.role)]
        if staked and all(each.left_by(lot.came + tuning.TOGETHER) for each in staked):
            refund = play.bust and lot.brought == "dealer" and lot.came < play.cleared_at
            change = (lot.brought == "dealer" or play.lost) and lot.came < play.cleared_at + tuning.MOVED_ON
            weight *= REFUND if refund else EMPTIED if change else EMPTIED / 10
        return weight

    def _returned(self, casting: Casting, lot: Lot) -> float:
        """It was handed back if the dealer took it, or if it went while other winnings stayed."""
        alone = any(other.went > lot.went + tuning.PASSING for other in self._cast_as(casting, "payment"))
        return RETURNED * (alone or (lot.taken == "dealer" and lot.went < self._play.cleared_at))

    def _arm(self, seen: Mover, expected: Mover, unseen: float, mistaken: float) -> float:
        return ITS_OWN_ARM if seen == expected else unseen if seen is None else mistaken * self._ways.wrong_arm

    def _aside_fate(self, lot: Lot) -> float:
        """The dealer does not take chips that lay by the bet all along, unless they were part of it."""
        return self._kept(lot) if lot.came <= self._play.locked_at and lot.went > self._play.takes_from else 1.0

    def _kept(self, lot: Lot) -> float:
        if lot.taken != "dealer" or lot.buried:
            return 1.0
        return self._ways.wrong_arm + TIDIED * (lot.went > self._play.cleared_at)

    def _fates(self, casting: Casting, lot: Lot, role: Role) -> Mapping[Fate, float]:
        insured = isinstance(role, Slot) and role.purpose == "insure" and lot.went > lot.came + tuning.HELD
        if lot.went == math.inf or role == "payment":
            return {"kept": self._kept(lot)}
        if insured and lot.taken == "player" and not lot.buried:  # it won, or was only being toyed with
            return {"kept": 1.0, "taken": self._ways.wrong_arm}
        if lot.buried or insured:
            return {"kept": 1.0, "taken": 1.0}
        if role != "bet" and self._is_taken_back(casting, lot):
            return {"kept": TOYED_WITH, "taken": TOYED_WITH}
        if lot.went < self._play.settles_from - tuning.TOGETHER:
            mates = (each for each in self._lots if abs(each.came - lot.came) < tuning.ONE_MOVE and each is not lot)
            withdrawn = PART_WITHDRAWN if any(not each.stacked for each in mates) else WITHDRAWN
            by_player = role == "bet" and lot.taken == "player"
            return {"kept": LOST_FROM_SIGHT, "taken": LOST_FROM_SIGHT, "withdrawn": withdrawn * by_player}
        taker = lot.taken or next((each.taken for each in self._lots if each.taken and each.went_with(lot)), None)
        if taker == "dealer":
            return {"kept": self._kept(lot), "taken": 1.0 if lot.went < self._play.closed_at else TAKEN_LATE}
        if taker == "player":
            owed = lot.went < self._play.cleared_at and self._play.may_lose
            return {"kept": 1.0, "taken": HANDED_OVER if owed else self._ways.wrong_arm}
        weighed = any(lot.went_with(self._lots[part.lot]) for part in casting.parts)  # one move counts once
        odds = 1.0 if weighed else self._unseen_taker(lot)
        return {"kept": min(1 / odds, 1), "taken": min(odds, 1)}

    def _is_taken_back(self, casting: Casting, stake: Lot) -> bool:
        """By its player, before it was settled. Once winnings have come, they may do so and let the bet ride."""
        if stake.taken != "player" or stake.went < self._play.settles_from:
            return stake.taken == "player"
        paid = any(
            self._play.pays_from < lot.came < stake.went and lot.brought != "player" and away < tuning.OFF_SPOT
            for lot, away in zip(self._lots, self._places.from_mark, strict=True)
        )
        bet_stayed = any(each.went > stake.went + tuning.PASSING for each in self._cast_as(casting, "bet"))
        return bet_stayed and stake.went < self._play.cleared_at and not paid

    def _unseen_taker(self, lot: Lot) -> float:
        """The odds that the dealer took it and not its player, by when it went and whose arm this camera misses."""
        play, ways = self._play, self._ways
        odds = ways.dealer_unseen / ways.player_unseen if lot.brought else 1.0
        if lot.went < play.cleared_at:
            odds /= ways.collects_early
        elif lot.went > play.closed_at:
            odds *= ways.takes_late
        return min(max(odds, UNSEEN_TAKER[0]), UNSEEN_TAKER[1])


def _may_be_paid(role: Role) -> bool:
    return role == "bet" or (isinstance(role, Slot) and role.purpose in ("split", "insure"))


@lru_cache(maxsize=256)
def _curve(at: float, points: tuple[tuple[float, ...], tuple[float, ...]]) -> float:
    return math.exp(np.interp(at, points[0], np.log(points[1])))


def _best(castings: Iterator[Casting]) -> list[Casting]:
    ranked = sorted(castings, key=lambda casting: -casting.weight)[:BEAM]
    return [casting for casting in ranked if casting.weight > BEAM_DEPTH * ranked[0].weight]
