"""Which chips near one betting mark are in play there: not a neighbour's, nor old winnings, nor the player's own."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Self

from upcard.vision.following import tuning
from upcard.vision.following.bets import BetFinder, adjoining, touches, towards_player
from upcard.vision.following.plan import Plan
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.steps import Mover
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import ChipTrack, Track
from upcard.vision.geometry import cross, dot
from upcard.vision.look import Reach
from upcard.vision.sight import Point


class ChipsInPlay:
    def __init__(self, player: str, plan: Plan, last_round: "ChipsInPlay | None") -> None:
        self._cards_at, self._mark = plan.cards_at[player], plan.bet_at[player]
        self._dealers_mark = self._dealer_from = plan.cards_at[None]
        self._ruler, self._outward = Ruler(1.0), (0.0, 1.0)
        # The very set, since the last round may be paid after this one has begun.
        self._old_winnings: set[ChipTrack] = last_round._winnings if last_round else set()
        self._old_chips = set(last_round.chips) if last_round else set()
        self._old_pile = last_round._pile if last_round else None
        self._winnings: set[ChipTrack] = set()
        self._pile: set[ChipTrack] = set()
        self._loose = False  # some chips that were taken for a stake lie clear of the rest
        self._kept_back: list[ChipTrack] = []  # put down behind the bet, and so taken for the player's own
        self._set_back: list[ChipTrack] = []  # behind the bet too, but so near that they may be a stake
        self._shifted: list[ChipTrack] = []  # chips in play that were moved aside, in their new places
        self.neighbours: list[Self] = []
        self.nearby: dict[ChipTrack, None] = {}
        self.bet: list[ChipTrack] = []
        self.chips: list[ChipTrack] = []  # the bet, and all that joined it
        self.may_ride: list[ChipTrack] = []  # the last round's chips that lie against the bet, and are not in it
        self.at = self._mark  # or the bet's place, once there is one
        self.locked_at = math.inf
        self.beside_winnings = self.off_spot = False

    def gather(self, tracker: Tracker) -> None:
        self._ruler = tracker.ruler
        self._outward = towards_player(self._cards_at, self._mark, self._dealers_mark, self._ruler)
        for chip in tracker.chips:
            if chip not in self.nearby and chip.gone is None and self._from_mark(chip) < 1.5 * tuning.SPOT_WIDTH:
                self.nearby[chip] = None

    def note_winnings(self, settled_at: float) -> None:
        """All that came beside the bet until it was settled is no part of the next bet."""
        left_over = {chip for chip in self._old_winnings if chip.gone is None}
        # One hand may be paid just as another's stake is taken, which leaves the sum as it was.
        taken = (chip.gone for chip in self.chips if chip.gone is not None and self.mover(chip.taken) == "dealer")
        settled_at = max([settled_at, *taken])
        won = {chip for chip in self.chips if chip.since < settled_at + tuning.PASSING}
        won |= {chip for chip in self._strays() if self.mover(chip.brought) != "player"}
        self._winnings.clear()
        self._winnings.update((left_over | won).difference(self.bet))

    def sit_out(self) -> None:
        """With no cards dealt here, winnings were not bet, and are winnings still."""
        self._winnings.update(chip for chip in self._old_winnings if chip.gone is None)

    def might_claim(self, chip: ChipTrack) -> bool:
        within_reach = chip.widths_from(self.at) < tuning.IN_REACH
        return within_reach or touches(chip, self.chips, tuning.TOUCHING)

    @property
    def freshly_placed(self) -> bool:
        return bool(self.bet) and self._old_chips.isdisjoint(self.bet) and any(chip.brought for chip in self.bet)

    def held_old_chips(self, seconds: float) -> bool:
        return any(lay(chip, seconds) for chip in self._old_chips)

    def gap_to(self, handful: Sequence[Point], since: float) -> float:
        """How near a handful came to this mark, or to the chips that were already in play here."""
        earlier = (chip.at for chip in self.chips if chip.since <= since - tuning.TOGETHER)
        return min(self._ruler.between(at, other) for at in (self.at, *earlier) for other in handful)

    def _sort_chips(self, first_card: float, dealt: float, dealer_from: Point, dealt_to: bool) -> None:
        """The bet as it lay at the first card, and all that has joined it. The deal ended at `dealt`."""
        self._dealer_from = dealer_from
        believed = [chip for chip in self.nearby if chip.believed and not chip.fleeting]
        believed.sort(key=lambda chip: (chip.since, self._from_mark(chip)))
        finder = self._bet_finder()
        on_spot = list(filter(finder.on_spot, believed))
        lock = first_card + tuning.LATE_BET
        if not any(lay(chip, lock) for chip in on_spot):  # a hand was over it, or it came late
            late = (chip.since for chip in on_spot if lock < chip.since < dealt + tuning.HANDFUL)
            lock = next((since + tuning.PASSING for since in late), lock)
        self.locked_at = lock
        lying = [chip for chip in believed if lay(chip, lock)]
        self.bet, self.beside_winnings = finder.find(lying, dealt_to)
        self.at = self.bet[0].at if self.bet else self._mark
        self.off_spot = any(not finder.on_spot(chip) or chip in (self._old_pile or ()) for chip in self.bet[:1])
        winnings = [chip for chip in lying if self.beside_winnings and chip in self._old_winnings]
        left = [chip for chip in lying if chip in self._old_winnings or chip in self._old_chips]
        self.may_ride = adjoining(self.bet, left, tuning.TOUCHING) if self.beside_winnings else []
        pile = [chip for chip in lying if chip not in self.bet and chip not in winnings]
        self.chips, self._pile = list(self.bet), set(pile) - self._old_winnings
        self._loose, self._kept_back, self._set_back, self._shifted = False, [], [], []
        for chip in believed:
            if chip.since > lock and self._joins(chip, [*self.chips, *winnings], pile):
                self._take_in(chip, [*self.chips, *winnings])

    def _strays(self) -> list[ChipTrack]:
        """The chips that came near during the round, and are in play at no spot."""
        claimed = set(self.chips).union(*(spot.chips for spot in self.neighbours))
        return [chip for chip in self.nearby if chip.believed and chip not in claimed and chip.since > self.locked_at]

    def _bet_finder(self) -> BetFinder:
        pile = self._old_pile
        if pile is None:  # in the first round, it is whatever lay there first, with no arm seen to bring it
            first = min((chip.since for chip in self.nearby), default=0)
            pile = {chip for chip in self.nearby if chip.brought is None and chip.since < first + tuning.BRIEF}
        rivals = [spot._mark for spot in self.neighbours]
        return BetFinder(self._mark, self._outward, rivals, self._ruler, self._old_winnings, pile)

    def _take_in(self, chip: ChipTrack, here: Sequence[ChipTrack]) -> None:
        """People toy with their chips. What they put down clear of the bet and behind it is still their own."""
        mover = self.mover(chip.brought)
        if any(self._was_moved_to(other, chip) for other in self.chips):
            self._shifted.append(chip)
        elif self.bet and mover != "dealer":
            handful = [chip, *adjoining([chip], handful_of(chip, self.nearby), tuning.CLEAR)]
            stakes = [self.at, *(each.at for each in self.chips if touches(each, handful, tuning.TOUCHING))]
            depth = min(dot(self._ruler.step(at, each.at), self._outward) for each in handful for at in stakes)
            by_the_bet = any(touches(each, (*self.bet, *self._shifted), tuning.CLEAR) for each in handful)
            if depth > tuning.BEHIND and not by_the_bet:
                self._kept_back.append(chip)
                return
            if self._lies_behind([chip, *adjoining([chip], handful, tuning.TOUCHING)]):
                self._set_back.append(chip)
            self._loose |= not any(touches(each, here, tuning.CLEAR) for each in handful)
        self.chips.append(chip)

    def _was_moved_to(self, chip: ChipTrack, new: ChipTrack) -> bool:
        """Its player may put down another of its colour just as the dealer takes it."""
        if not chip.left_for(new) or chip.colours != new.colours:
            return False
        takers = {self.mover(each.taken) for each in handful_of(chip, self.chips) if each.left_for(new)}
        return "dealer" not in takers or self.mover(new.brought) != "player"

    def _lies_behind(self, group: Sequence[ChipTrack]) -> bool:
        depth = min(dot(self._ruler.step(self.at, chip.at), self._outward) for chip in group)
        return depth > tuning.BEHIND and not any(touches(chip, self.bet, tuning.TOUCHING) for chip in group)

    def _joins(self, chip: ChipTrack, here: Sequence[ChipTrack], pile: Sequence[ChipTrack]) -> bool:
        """Is a chip that arrived during the round in play, rather than on the player's own pile?"""
        if touches(chip, handful_of(chip, self.chips), tuning.TOUCHING):
            return True
        away = partial(self._ruler.between, chip.at)
        on_cards = away(self._cards_at) < (tuning.HEAPED if chip.support >= tuning.AT_ONCE else tuning.ON_MARK)
        if on_cards and not touches(chip, here, tuning.CLEAR):
            return False  # it is the medallion on a card's back, or was laid on the cards to stand
        in_play = [self.at, *(other.at for other in here)]
        to_play = min(map(away, in_play))
        paid = self.mover(chip.brought) != "player" and touches(chip, self.bet, tuning.TOUCHING)
        if not paid and touches(chip, (other for other in pile if away(other.at) < to_play), tuning.TOUCHING):
            return False
        together = (other for other in handful_of(chip, self.nearby) if other.believed)
        laid = [other.at for other in together if touches(other, [chip], tuning.TOUCHING)]
        if any(spot.gap_to(laid, chip.since) < self.gap_to(laid, chip.since) for spot in self.neighbours):
            return False
        offset = self._ruler.step(self.at, chip.at)
        depth, aside = dot(offset, self._outward), abs(cross(offset, self._outward))
        if depth > tuning.BET_DEPTH:
            return False
        if aside > tuning.SPOT_WIDTH or depth > tuning.ON_SPOT:
            return touches(chip, here, tuning.TOUCHING)
        # A stake may be put by the cards. So may a lost bet, on its way to the dealer.
        taken = self.mover(chip.brought) == "dealer" or (bool(here) and not any(lay(each, chip.since) for each in here))
        by_the_cards = away(self._cards_at) < tuning.LANDING and not taken
        return by_the_cards or to_play < tuning.BET_DEPTH or min(map(chip.widths_from, in_play)) < tuning.ALONGSIDE

    def _from_mark(self, thing: Track) -> float:
        return self._ruler.between(thing.at, self._mark)

    def mover(self, reach: Reach | None) -> Mover:
        if reach is None:
            return None
        came = self._ruler.direction(self.at, reach.origin)
        dealers, players = dot(came, self._ruler.direction(self.at, self._dealer_from)), dot(came, self._outward)
        if abs(dealers - players) < tuning.TOWARDS / 2 or max(dealers, players) < tuning.TOWARDS:
            return None
        return "dealer" if dealers > players else "player"


def handful_of(chip: ChipTrack, chips: Iterable[ChipTrack]) -> list[ChipTrack]:
    return [other for other in chips if abs(other.since - chip.since) < tuning.TOGETHER]


def lay(track: Track, seconds: float) -> bool:
    return track.since <= seconds and (track.gone is None or track.gone > seconds)
