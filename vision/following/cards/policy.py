"""What to say of rival accounts of the cards: nothing, unless one is likely and would move counters. Then ask."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from upcard.engine import events as ev
from upcard.engine.results import RoundResult
from upcard.vision.following.cards.account import Account
from upcard.vision.following.doubts import fouls_in, has_chip_foul, outcome_of, whose
from upcard.vision.following.hands import Hand
from upcard.vision.following.plan import Owner
from upcard.vision.following.round import Round
from upcard.vision.following.teller import Doubt, Teller

ASK = math.log(0.85 / 0.15)  # the host is asked about a rival that costs no more than this over the leader
OFFER = math.log(100)  # and can then choose any of these
# The chips are decoded under the leading account only. Any account under which they show a foul pays this.
CHIP_FOUL = math.log(50)
MOST_RIVALS = 6


class Rival(NamedTuple):
    cost: float
    hands: list[Hand]
    events: tuple[ev.RoundEvent, ...]  # that would make it so


class RivalPolicy:
    def __init__(self, round_: Round, teller: Teller) -> None:
        self._round, self._teller = round_, teller
        self._weighed: object = None
        self._doubts: list[Doubt] = []

    def doubts(self, settled: bool) -> list[Doubt]:
        """Later cards usually tell rivals apart, so only a foul is worth a question before the dealer has played."""
        round_, as_told = self._round, self._teller.result()
        played = round_.closed_at < math.inf or (settled and round_.dealer_stands and as_told.phase == "paying")
        if not (played or fouls_in(as_told)):
            return []
        if self._weighed != (weighed := (round_.rivals, round_.closed_at, as_told)):
            self._weighed, self._doubts = weighed, self._question(as_told)
        return self._doubts

    def _question(self, as_told: RoundResult) -> list[Doubt]:
        round_, rivals = self._round, self._rivals(as_told)
        if not rivals or rivals[0].cost >= ASK:
            return []
        answers = [(rival.hands, rival.events) for rival in rivals if rival.cost < OFFER]
        told = [*round_.all_hands(), round_.dealer]
        owners = [
            owner
            for owner in round_.plan.cards_at
            if any(_spoken(hands, [owner]) != _spoken(told, [owner]) for hands, _ in answers)
        ]
        if not owners:
            return []
        offered = (
            ev.Answer(_spoken(told, owners)),
            *(ev.Answer(_spoken(hands, owners), events) for hands, events in answers),
        )
        text = f"The camera is not sure of {' and '.join(map(whose, owners))} cards: which are they?"
        about: ev.Topic = "hand" if len(owners) == 1 else "round"
        player, labels = owners[0] if len(owners) == 1 else None, tuple(answer.label for answer in offered)
        return [Doubt(("rivals", *owners), about, text, player, None, offered, answers_rest_on=labels)]

    def _rivals(self, as_told: RoundResult) -> list[Rival]:
        """The likeliest account of each other outcome, and the likeliest of those first."""
        round_, teller, found = self._round, self._teller, []
        if not round_.rivals or round_.rivals[0][0] >= ASK + CHIP_FOUL * has_chip_foul(as_told):
            return []
        distinct = {_holdings(rival): (cost, rival) for cost, rival in reversed(round_.rivals)}
        distinct.pop(_holdings(round_.account), None)
        outcomes = [outcome_of(as_told)]
        for cost, rival in sorted(distinct.values(), key=lambda each: each[0])[:MOST_RIVALS]:
            hands = round_.hands_in(rival)
            shown = all(hand.shown for hand in hands)
            if not (shown or fouls_in(as_told) or round_.closed_at < math.inf):
                continue  # its face-down cards will be turned, or it will fall behind
            ruled = teller.result(events := teller.retelling(hands))
            if shown:
                cost += CHIP_FOUL * (has_chip_foul(ruled) - has_chip_foul(as_told))
            if outcome_of(ruled) not in outcomes:
                outcomes.append(outcome_of(ruled))
                found.append(Rival(cost, hands, tuple(events)))
        return sorted(found, key=lambda rival: rival.cost)


def _holdings(account: Account) -> frozenset[tuple[Owner, tuple[str, ...]]]:
    """Who holds which cards, in no order."""
    hands = (*account.hands, account.dealer)
    return frozenset((hand.owner, tuple(sorted(str(card.face) for card in hand.cards))) for hand in hands)


def _spoken(hands: Sequence[Hand], owners: Sequence[Owner]) -> str:
    """As in "8-3-9 and 8-K", and with each name if several people's cards are in doubt."""
    seats = []
    for owner in owners:
        each = (
            "-".join(card.face.rank if card.face else "?" for card in hand.cards)
            for hand in hands
            if hand.owner == owner
        )
        cards = " and ".join(each) or "no cards"
        seats.append(cards if len(owners) == 1 else f"{owner or 'Dealer'} {cards}")
    return ", ".join(seats)
