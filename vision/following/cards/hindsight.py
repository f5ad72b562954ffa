"""What the chips and the clock say of a whole account. It changes too often to be part of any move."""

import math
from collections.abc import Mapping, Set
from dataclasses import dataclass

from upcard.engine import hands as worth
from upcard.vision.following import tuning
from upcard.vision.following.cards import costs
from upcard.vision.following.cards.account import Account

STALLED = 2 * tuning.DEAL_PASS  # seconds with no card, after which a deal is over


@dataclass(frozen=True, slots=True)
class Hindsight:
    bets: Set[str]  # the players who seem to have one
    fresh_bets: Set[str]  # and those who were seen to put it out for this round
    stakes: Mapping[str, int | None]  # how many more each has put out. None: the chips cannot tell
    paying_from: float  # when the dealer first paid or took a hand that had waited
    stalled: bool = False  # no card has come for a while
    over: bool = False

    def loose_ends(self, account: Account) -> float:
        """The cost of all that an account leaves unexplained."""
        return self._of_the_chips(account) + self._of_the_deal(account) + self._of_the_ending(account)

    def _of_the_chips(self, account: Account) -> float:
        cost = costs.DEALER_WITH_A_BET * (account.dealers_seat in self.bets)
        for player, stakes in self.stakes.items():
            if stakes is not None:
                cost += costs.UNSTAKED_SPLIT * max(len(account.of(player)) - 1 - stakes, 0)
        dealer = account.dealer
        drew_late = len(dealer.cards) > 2 and dealer.cards[-1].since > self.paying_from
        if drew_late and not worth.dealer_must_draw(dealer.faces[:-1], account.rules):
            cost += costs.DRAWN_WHILE_PAYING
        return cost

    def _of_the_deal(self, account: Account) -> float:
        played = self.over or account.turned_at < math.inf
        if not (account.lying and (played or account.is_in_play or self.stalled)):
            return 0
        short = sum(len(hand.cards) < 2 and (played or not hand.split) for hand in account.hands)
        cost = costs.NO_DEALER * (not account.dealer.cards) + costs.SHORT_HAND * short
        if account.face_up or self.over:  # until then, a hand that is face down may only have gone unseen
            cost += costs.BET_WITH_NO_CARDS * sum(not account.of(player) for player in self.fresh_bets)
        return cost

    def _of_the_ending(self, account: Account) -> float:
        if not (self.over or account.next_round):
            return 0
        cost = costs.NEVER_TURNED * sum(card.face is None for hand in account.hands for card in hand.cards)
        if account.hands and account.waits_for_dealer and not account.dealer_stands:
            faces = account.dealer.faces
            cost += costs.STOPPED_SHORT[len(faces) > 1 and worth.total(faces) <= 11]
        return cost
