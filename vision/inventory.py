"""What one player's chips are worth, from the readings of their stacks and from chips being conserved.

A bet that leaves a column comes to lie on the spot, and winnings that leave the spot make a column grow. So each
move is a second reading of every stack that it touched. This is a beam filter over the worth of each stack, and it is
told nothing of the ledger.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from upcard.models.weights.formats import Array

Worth = Mapping[float, float]  # what a stack may be worth, with each chance

BEAM, WIDEST = 400, 8000  # accounts kept between moves, and within one
OUT_OF_SIGHT = 0.04  # the weight of any one amount going out of sight, where it can
BACK_IN_SIGHT = 0.3  # of its being drawn from what is out of sight
ELSEWHERE, JUST_THAT = 0.002, 0.15  # of its being pocketed, lent or bought: in passing, and in a move of its own
IMPLAUSIBLE = 3e-5  # of its going out of sight where nothing could hide it
BORNE_OUT = 10.0  # the most that the odds of a total rise, when it turns out to be what was expected
BEYOND_DOUBT = 0.98  # and they rise no further than this, or later looks could never tell against it
LEAST_CHANCE = 1e-4
UNSEEN, UNSEEN_BEFORE, FIRST_STACK = 0, 1, 2  # an account's columns


@dataclass(frozen=True, slots=True)
class Move:
    """Stacks that came and went together, each with the chance that it came from the dealer or went to them."""

    came: Mapping[Hashable, float]
    went: Mapping[Hashable, float]
    may_hide: bool = False  # chips may have been put where they do not show
    may_lag: bool = False  # a column may have been drawn on, and not yet be seen to have shrunk
    unprompted: bool = False  # columns changed, and nothing came to the spot or left it


class Inventory:
    """An account is a row: the worth that is owned and not seen, and then that of each stack."""

    def __init__(self) -> None:
        self.worths: dict[Hashable, Worth] = {}  # of the stacks that lie there, in the accounts' order
        self._accounts: Array = np.zeros((1, FIRST_STACK))
        self._weights: Array = np.ones(1)

    def reread(self, stack: Hashable, worth: Worth) -> None:
        """Further looks at a still stack replace the earlier ones, since they are not independent."""
        amounts = self._accounts[:, self._column(stack)]
        self._weights = self._weights * _chances(amounts, worth) / _chances(amounts, self.worths[stack])
        self.worths[stack] = worth
        if max(worth, key=worth.__getitem__) not in amounts:  # no account is left that has it so
            self._remove(stack, 1.0)
            self._add(stack, worth, 1.0)

    def follow(self, move: Move, worths: Mapping[Hashable, Worth]) -> None:
        """`worths` are those of the stacks that came. One may also have gone again."""
        self._accounts[:, UNSEEN_BEFORE] = self._accounts[:, UNSEEN]
        for stack in (stack for stack in move.went if stack in self.worths and stack not in move.came):
            self._remove(stack, move.went[stack])
        for stack, from_the_dealer in move.came.items():
            self._add(stack, worths[stack], from_the_dealer)
            if stack in move.went:
                self._remove(stack, move.went[stack])
        self._balance(move)

    def doubt_the_unseen(self, factor: float) -> None:
        """Chips that stay out of sight are ever more likely to have gone."""
        self._weights = self._weights * np.where(self._accounts[:, UNSEEN], factor, 1)

    def bear_out(self, total: float) -> None:
        """The likeliest total was counted, so the columns that stay untouched are known better from now on."""
        if (chance := self.totals(in_sight=True)[total]) < 0.5:
            return  # the count rested on hidden chips, and says nothing of those that show
        rise = np.clip(BEYOND_DOUBT / (1 - BEYOND_DOUBT) * (1 - chance) / chance, 1, BORNE_OUT)
        seen_so = (self._accounts.sum(1) == total) & (self._accounts[:, UNSEEN] == 0)
        self._weights = self._weights * np.where(seen_so, rise, 1)

    def totals(self, in_sight: bool = False) -> dict[float, float]:
        """Each total with its chance, or with the chance that it is right and all of it is `in_sight`."""
        weights = self._weights / self._weights.sum() * ((self._accounts[:, UNSEEN] == 0) | (not in_sight))
        totals, which = np.unique(self._accounts.sum(1), return_inverse=True)
        return dict(zip(totals.tolist(), np.bincount(which, weights).tolist(), strict=True))

    def _column(self, stack: Hashable) -> int:
        return FIRST_STACK + list(self.worths).index(stack)

    def _add(self, stack: Hashable, worth: Worth, from_the_dealer: float) -> None:
        self.worths[stack] = worth
        accounts = np.pad(self._accounts, ((0, 0), (0, 1)))
        branches = []
        for amount, chance in worth.items():
            for own, share in ((amount, 1 - from_the_dealer), (0, from_the_dealer)):
                step = np.zeros(accounts.shape[1])
                step[UNSEEN], step[-1] = -own, amount
                branches += [(accounts + step, self._weights * chance * share)] if share else []
        self._keep(branches, WIDEST)

    def _remove(self, stack: Hashable, to_the_dealer: float) -> None:
        column = self._column(stack)
        del self.worths[stack]
        taken = np.delete(self._accounts, column, 1)
        kept = taken.copy()
        kept[:, UNSEEN] += self._accounts[:, column]
        self._keep([(kept, self._weights * (1 - to_the_dealer)), (taken, self._weights * to_the_dealer)], WIDEST)

    def _balance(self, move: Move) -> None:
        """What does not add up is either out of sight, or has left the player's hands."""
        unseen, before = self._accounts[:, UNSEEN], self._accounts[:, UNSEEN_BEFORE]
        plausible = np.where(unseen > before, move.may_hide, move.may_lag)
        adds_up = (unseen == 0) | (unseen == before)
        hidden = np.select(
            [adds_up, (unseen > 0) & (unseen < before), plausible], [1, BACK_IN_SIGHT, OUT_OF_SIGHT], IMPLAUSIBLE
        )
        carried = self._accounts.copy()
        carried[:, UNSEEN_BEFORE] = 0
        as_before, all_seen, unexplained = carried.copy(), carried.copy(), self._weights * ~adds_up
        as_before[:, UNSEEN], all_seen[:, UNSEEN] = before, 0
        elsewhere = JUST_THAT if move.unprompted else ELSEWHERE
        written_off = [(as_before, unexplained * elsewhere), (all_seen, unexplained * ELSEWHERE * (before != 0))]
        self._keep([(carried, self._weights * hidden), *written_off], BEAM)

    def _keep(self, branches: list[tuple[Array, Array]], most: int) -> None:
        """The likeliest accounts, with those that are alike made one."""
        accounts, weights = (np.concatenate(parts) for parts in zip(*branches, strict=True))
        keys = (accounts * np.random.default_rng(0).random(accounts.shape[1])).sum(1)
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        weights = np.bincount(which, weights)
        best = np.argsort(-weights, kind="stable")[: min(most, np.count_nonzero(weights))]
        self._accounts, self._weights = accounts[first[best]], weights[best] / weights[best].sum()


def _chances(amounts: Array, worth: Worth) -> Array:
    return np.asarray(np.maximum((amounts[:, None] == list(worth)) @ list(worth.values()), LEAST_CHANCE))
