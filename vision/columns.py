"""Follows the stacks at one seat from move to move, and keeps the inventory of what they are worth."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from upcard.vision.following.chips.spot import Currency, Spot
from upcard.vision.following.tracks import ChipTrack
from upcard.vision.inventory import Inventory, Move, Worth
from upcard.vision.sight import Colours

AT_REST = 1.2  # seconds with nothing coming or going, after which a move is over
IN_HAND = 6.0  # or so many, if only columns have changed: what was taken off them may be on its way to the spot
BEHIND_THE_SPOT = 0.55  # card lengths, from which a stack is a column of the pile
HALF_LIFE = 60.0  # seconds, of the belief that what does not show is only hidden
# The chance that a stack on the spot is the dealer's doing, by whose arm was seen: while the seat is paid, and not.
BY_THE_DEALER = {"dealer": (0.95, 0.3), None: (0.5, 0.02), "player": (0.015, 0.002)}
TALL = 4  # chips, from which a stack is nearly always of one colour
MIXED_COLUMN, MIXED_BET = 0.02, 0.5  # the weight of each change of colour
MISNAMED = 0.5  # the odds that an odd chip in a faint reading is really like the rest
SURE_AND_WRONG = 0.005  # the odds of each neighbouring height
UNLISTED = 0.003  # the chance of a reading that was too faint to be listed
PHANTOM = 1e-4
MOST_AMOUNTS = 8


class Columns:
    def __init__(self, currency: Currency) -> None:
        self.currency = currency
        self.inventory = Inventory()
        self.at_rest = False
        self.total, self.total_since = 0.0, -math.inf  # the likeliest, in units
        self.paid_at = math.inf  # when the seat was last being paid
        self._lying: list[ChipTrack] = []
        self._votes: dict[ChipTrack, float] = {}
        self._moved_at = self._seconds = -math.inf
        self._paying = False  # at any time since the last move

    def follow(self, chips: Sequence[ChipTrack], spot: Spot, paying: bool, seconds: float) -> None:
        """`chips` are the seat's, with those that have lately gone."""
        self._paying |= paying
        self.paid_at = seconds if paying else self.paid_at
        lying = [chip for chip in chips if chip.gone is None]
        came, went = [c for c in lying if c not in self._lying], [c for c in self._lying if c not in lying]
        in_place = bool(went) and all(_is_column(chip, spot) for chip in came + went) and _in_place(went, came)
        latest = max((max(chip.first_seen, chip.gone or -math.inf) for chip in chips), default=-math.inf)
        self.at_rest = seconds - latest >= (IN_HAND if in_place else AT_REST)
        if not self.at_rest:
            return
        self.inventory.doubt_the_unseen(0.5 ** (min(seconds - self._seconds, HALF_LIFE) / HALF_LIFE))
        self._seconds = seconds
        for chip in self._lying:
            if self._votes[chip] != sum(chip.votes.values()):
                self.inventory.reread(chip, self._worth(chip))
        if came or went:
            passed = [chip for chip in chips if chip not in self._lying and self._lay_on_the_spot(chip, spot)]
            move = self._move(came + passed, went + passed, lying, spot)
            self.inventory.follow(
                replace(move, unprompted=in_place and not passed), {chip: self._worth(chip) for chip in came + passed}
            )
            self._lying, self._moved_at = lying, seconds
            self._votes = {chip: self._votes[chip] for chip in lying}
        self._paying, totals = paying, self.inventory.totals()
        if (total := max(totals, key=totals.__getitem__)) != self.total:
            self.total, self.total_since = total, seconds

    def _lay_on_the_spot(self, chip: ChipTrack, spot: Spot) -> bool:
        """It came and went within this move, as winnings do that are picked up at once."""
        return chip.gone is not None and chip.first_seen > self._moved_at and not _is_column(chip, spot)

    def _move(self, came: list[ChipTrack], went: list[ChipTrack], lying: list[ChipTrack], spot: Spot) -> Move:
        def by_the_dealer(chip: ChipTrack, going: bool) -> float:
            if not self._lying:
                return 1.0  # there is nothing yet for it to have come from
            arm = spot.mover(chip.taken if going else chip.brought)
            return 0.0 if _is_column(chip, spot) else BY_THE_DEALER[arm][not self._paying]

        return Move(
            {chip: by_the_dealer(chip, False) for chip in came},
            {chip: by_the_dealer(chip, True) for chip in went},
            may_hide=not _in_place(went, came),
            may_lag=not (all(chip.showing for chip in lying) and any(_is_column(chip, spot) for chip in went)),
        )

    def _worth(self, chip: ChipTrack) -> Worth:
        self._votes[chip] = sum(chip.votes.values())
        return worth_of(chip, self.currency)


def _in_place(went: Sequence[ChipTrack], came: Sequence[ChipTrack]) -> bool:
    """Each stack that went has only grown or shrunk."""
    return all(any(new.colours[-1] == old.colours[-1] and new.widths_from(old.at) < 1 for new in came) for old in went)


def _is_column(chip: ChipTrack, spot: Spot) -> bool:
    return spot.depth(chip) > BEHIND_THE_SPOT


def worth_of(chip: ChipTrack, currency: Currency) -> Worth:
    """People sort their chips, so an odd one in a doubtful reading is likely a misreading. Heights get heavy tails."""
    readings = {colours: chance for colours, chance in chip.readings.items() if chance} or {chip.colours: 0.01}
    miscounted = SURE_AND_WRONG + UNLISTED / max(*readings.values(), 4 * UNLISTED)
    weights: defaultdict[float, float] = defaultdict(float)
    for colours, chance in readings.items():
        for stack, weight in _tidied(colours, chance, currency.of_colour):
            for height, share in ((stack, 1), (stack[:-1], miscounted), ((*stack, stack[-1]), miscounted)):
                weights[currency.worth(height)] += weight * share if height else 0
    likeliest = sorted(weights.items(), key=lambda each: -each[1])[:MOST_AMOUNTS]
    real = (1 - max((1 - chip.support) ** 3, PHANTOM)) / sum(weight for _, weight in likeliest)
    worth = {amount: weight * real for amount, weight in likeliest if amount}
    return worth | {0.0: 1 - sum(worth.values())}


def _tidied(colours: Colours, chance: float, priced: Mapping[str, int]) -> Iterable[tuple[Colours, float]]:
    """The stack as read, and all of each colour. A colour that has no value here could be any that has."""
    counts = Counter(colour for colour in colours if colour in priced)
    if counts.total() == len(colours) and len(counts) > 1:
        yield (
            colours,
            chance * (MIXED_COLUMN if len(colours) >= TALL else MIXED_BET) ** (len(list(groupby(colours))) - 1),
        )
    for colour in priced:
        odd = counts.total() - counts[colour]
        yield (colour,) * len(colours), chance * max(MISNAMED * (1 - chance) ** 3, SURE_AND_WRONG) ** odd
