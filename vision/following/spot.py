"""One betting spot through one round: what its chips are worth, how surely, and how their sum went up and down."""

import math
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from itertools import combinations

from upcard.vision.following import tuning
from upcard.vision.following.bets import touches
from upcard.vision.following.in_play import ChipsInPlay, handful_of, lay
from upcard.vision.following.plan import Plan
from upcard.vision.following.steps import Move, Step, in_steps
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import ChipTrack, PatchTrack
from upcard.vision.geometry import is_a_gap
from upcard.vision.sight import Colours, Point


class Spot(ChipsInPlay):
    def __init__(self, player: str, plan: Plan, last_round: "Spot | None") -> None:
        super().__init__(player, plan, last_round)
        self._plan = plan
        self._values: dict[Colours, Fraction] = {}
        self.steps: list[Step] = []
        # Stacks that are taken to be other than they read: by what this table usually bets, and by what was paid.
        self.as_usual: dict[ChipTrack, Colours] = {}
        self.as_paid: dict[ChipTrack, Colours] = {}
        self.paid_when_recounted = Fraction(0)
        self._patches: set[PatchTrack] = set()

    def gather(self, tracker: Tracker) -> None:
        super().gather(tracker)
        for patch in tracker.patches:
            beside = touches(patch, self.chips, tuning.TOUCHING)
            if patch.gone is None and not patch.like_card and (beside or self._from_mark(patch) < 0.5):
                self._patches.add(patch)

    def count(self, first_card: float, dealt: float, now: float, dealer_from: Point, dealt_to: bool) -> None:
        """Work out the bet and each change since."""
        self._sort_chips(first_card, dealt, dealer_from, dealt_to)
        self.steps = self._find_steps(now)

    def let_ride(self, now: float) -> None:
        self.bet, self.chips = self.bet + self.may_ride, self.chips + self.may_ride
        self.steps = self._find_steps(now)

    def leave_out(self, chips: Sequence[ChipTrack], now: float) -> None:
        self.bet, self.chips = ([chip for chip in each if chip not in chips] for each in (self.bet, self.chips))
        self.beside_winnings, self.steps = True, self._find_steps(now)

    @property
    def murky(self) -> bool:
        """Something that could not be read lies among the chips, or lay there for long."""
        return any(patch.gone is None or patch.lasting for patch in self._patches)

    @property
    def murky_at_lock(self) -> bool:
        return bool(self._unread_at_lock())

    @property
    def colour_guessed(self) -> bool:
        return any(len(chip.colours) == 1 and not chip.named for chip in self.bet)

    @property
    def recounted(self) -> bool:
        return any(chip in self.as_usual or chip in self.as_paid for chip in self.bet)

    def partly_read(self, never_stacked: bool) -> bool:
        """The looks disagree on a chip in the bet, or something put down with it never was read."""
        if not all(chip.steady or (never_stacked and chip.steady_as_one) for chip in self.bet):
            return True
        return any(
            abs(patch.since - chip.since) < tuning.PASSING and not touches(patch, self.bet, tuning.FRINGE)
            for patch in self._unread_at_lock()
            for chip in self.bet
        )

    def worth(self, chips: Iterable[ChipTrack]) -> Fraction:
        return self.value([colour for chip in chips for colour in self.colours_of(chip)])

    def colours_of(self, chip: ChipTrack) -> Colours:
        return self.as_paid.get(chip) or self.as_usual.get(chip) or chip.colours

    def value(self, colours: Iterable[str]) -> Fraction:
        if (stack := tuple(colours)) not in self._values:  # adding fractions is slow
            self._values[stack] = sum((self._plan.chips.get(colour, Fraction(0)) for colour in stack), Fraction(0))
        return self._values[stack]

    def legible(self, chips: Iterable[ChipTrack]) -> bool:
        return all(colour in self._plan.chips for chip in chips for colour in chip.colours)

    @property
    def sure(self) -> bool:
        """Every chip that has been in play was read beyond doubt, and nothing else lies among them."""
        doubted = (chip for chip in self.nearby if not chip.believed and chip.support > tuning.FAINT and chip.free)
        if any(touches(chip, self.chips, tuning.ALONGSIDE) and chip.gone is None for chip in doubted):
            return False
        lasting = [chip for chip in self.chips if chip.gone is None or chip.gone - chip.since > tuning.PASSING]
        if any(_maybe_no_chip(chip, lasting) or _maybe_buried(chip, lasting) for chip in lasting):
            return False
        read = self.legible(lasting) and all(chip.sure and chip.looks >= 2 for chip in lasting)
        return read and not (self.murky or self._loose)

    def disputed_payments(self, paid_right: Collection["Spot"]) -> set[Fraction]:
        """What the spot's total would be too high by, if one chip or handful had been given to the wrong place.

        A neighbour who was `paid_right` has no chip to spare and is owed none, unless a chip may be either's.
        """
        strays = self._strays()
        dealers = [chip for chip in strays if self.mover(chip.brought) == "dealer"]
        dealers += [chip for chip in self._kept_back if self.mover(chip.brought) is None]
        sums = {-self.worth(handful_of(chip, among)) for chip in dealers for among in (dealers, strays)}
        # A player's own chip that comes just as the winnings do is counted with them.
        sums |= {self.worth([chip]) for chip in self._set_back if self.mover(chip.brought) == "player"}
        return sums | self._disputed_with_neighbours(math.inf, paid_right)

    def borders(self, other: "Spot") -> bool:
        """Some chip that came to either during the round may have been meant for the other."""
        return any(map(other.might_claim, self._added())) or any(map(self.might_claim, other._added()))

    def disputed_stakes(self, play_ended: float) -> set[Fraction]:
        """Likewise for the stakes. One may be built on a chip that its player had already put down."""
        staked = self._added(play_ended)
        kept = (chip for chip in self._kept_back if chip.since < play_ended)
        beside = [chip for chip in kept if touches(chip, staked, tuning.ALONGSIDE)]
        sums = {-self.worth(handful_of(chip, beside)) for chip in beside}
        sums |= {-self.worth([chip]) for chip in self._set_back if chip.gone is not None}  # its coming may be masked
        return sums | self.set_back_sums(play_ended) | self._disputed_with_neighbours(play_ended)

    def set_back_sums(self, until: float) -> set[Fraction]:
        """The handfuls that were taken for stakes, though their player may only have been toying with them."""
        return {self.worth(handful_of(chip, self._set_back)) for chip in self._set_back if chip.since < until}

    def _plainly_paid(self, chip: ChipTrack, rival: "Spot") -> bool:
        """The dealer laid it against this spot's chips, and clear of the rival's."""
        here = touches(chip, (other for other in self.chips if other is not chip), tuning.TOUCHING)
        return here and self.mover(chip.brought) == "dealer" and not touches(chip, rival.chips, tuning.CLEAR)

    def _added(self, until: float = math.inf) -> list[ChipTrack]:
        return [chip for chip in self.chips if chip not in self.bet and chip.since < until]

    def _disputed_with_neighbours(self, until: float, paid_right: Collection["Spot"] = ()) -> set[Fraction]:
        sums = set()
        for neighbour in self.neighbours:
            for holder, rival, sign in ((self, neighbour, 1), (neighbour, self, -1)):
                added = holder._added(until)
                for chip in filter(rival.might_claim, added):
                    if neighbour not in paid_right or not holder._plainly_paid(chip, rival):
                        sums |= {sign * self.worth([chip]), sign * self.worth(handful_of(chip, added))}
        return sums

    @property
    def laid_flat(self) -> bool:
        """One handful was put down as single chips, side by side."""
        together = any(abs(a.since - b.since) < tuning.TOGETHER for a, b in combinations(self.chips, 2))
        return together and all(len(chip.colours) == 1 for chip in self.chips)

    def has_backdated(self, seconds: float) -> bool:
        """Some chips are dated before then, but first showed well after. So does a card's pip that passes for one."""
        return any(chip.since < seconds < chip.first_seen - tuning.STAKE_LAG for chip in self.chips)

    def total_at(self, seconds: float) -> Fraction:
        return next((step.total for step in reversed(self.steps) if step.seconds <= seconds), self.worth(self.bet))

    def _unread_at_lock(self) -> list[PatchTrack]:
        """A chip of the cloth's colour can fade out in the dealer's shadow, so the first card counts as well.

        What shows only once the bet has gone was no part of it, however long its place seems to have been unchanged.
        """
        moments = self.locked_at - tuning.LATE_BET, self.locked_at
        bet_gone = max((chip.gone or math.inf for chip in self.bet), default=math.inf)
        in_time = (patch for patch in self._patches if patch.lasting and patch.first_seen <= bet_gone)
        return [patch for patch in in_time if any(lay(patch, when) for when in moments)]

    def _find_steps(self, now: float) -> list[Step]:
        moves = []
        for chip in self.chips:
            if chip not in self.bet:
                moves.append(Move(chip.since, self.worth([chip]), self.mover(chip.brought), chip.since))
            if chip.gone is not None:
                moves.append(Move(chip.gone, -self.worth([chip]), self.mover(chip.taken), chip.since))
        return in_steps(moves, self.worth(self.bet), now)


def _maybe_no_chip(chip: ChipTrack, chips: Sequence[ChipTrack]) -> bool:
    """It may be another of its colour found twice, or the gap between several."""
    beside = [other for other in chips if other is not chip and lay(other, chip.first_seen)]
    twin = any(other.colours == chip.colours and math.dist(other.at, chip.at) < 0.7 * chip.radius for other in beside)
    radius = max(other.radius for other in (chip, *beside))  # a gap reads smaller than the chips around it
    return twin or is_a_gap(chip.at, radius, [other.at for other in beside])


def _maybe_buried(chip: ChipTrack, chips: Sequence[ChipTrack]) -> bool:
    """It changed colour, or seemed to leave as another took its very place: so looks a chip laid on it."""
    if chip.may_be_topped:
        return True
    if chip.gone is None or chip.left_bare_table:
        return False
    return any(
        abs(other.since - chip.gone) < tuning.TOGETHER
        and math.dist(other.at, chip.at) < chip.radius
        and other.colours[-len(chip.colours) :] != chip.colours
        for other in chips
    )
