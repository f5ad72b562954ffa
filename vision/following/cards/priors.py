"""How likely each move is at this point of the round, before asking where the card landed or what it reads as."""

import math
from functools import cached_property

from upcard.engine import hands as worth
from upcard.vision.following import tuning
from upcard.vision.following.cards import costs
from upcard.vision.following.cards.account import Account
from upcard.vision.following.cards.arrivals import Absence, Arrival
from upcard.vision.following.cards.order import may_draw
from upcard.vision.following.hands import Dealt, Hand
from upcard.vision.following.plan import Owner
from upcard.vision.following.tracks import Track

NEARLY_APART = 0.55  # card lengths: any nearer, and two cards overlap as one hand's do


class Priors:
    """Each method gives a cost."""

    def __init__(self, account: Account, arrival: Arrival) -> None:
        self._account, self._arrival = account, arrival

    def deal(self, hand: Hand) -> float:
        """One of a player's first two cards."""
        account, arrival = self._account, self._arrival
        cost = costs.EXPECTED + self._too_late(hand) + self._wrong_arm(hand.owner)
        if account.is_in_play and not arrival.together:
            return cost + costs.OUT_OF_ORDER
        seats, held = list(account.marks), len(hand.faces)
        seat = seats.index(hand.owner)
        skipped = any(
            len(other.faces) > held if seats.index(other.owner) > seat else 0 < len(other.faces) != held + 1
            for other in account.hands
            if other.owner != hand.owner
        )
        return cost + costs.OUT_OF_ORDER * (skipped and not arrival.together)

    def draw(self, hand: Hand) -> float:
        account, seats = self._account, list(self._account.marks)
        cost = self._wish(hand) + self._too_late(hand) + self._wrong_arm(hand.owner) + self._unseen_back(hand)
        if [bool(card.face) for card in hand.cards[:2] if card.face_down] == [True, False]:
            cost += costs.TURNED_APART
        if self._arrival.together:
            return cost
        out_of_turn = account.last_draw and seats.index(account.last_draw.owner) > seats.index(hand.owner)
        return cost + costs.OUT_OF_ORDER * bool(out_of_turn) + costs.DURING_THE_DEAL * (not account.is_dealt)

    def hit_or_split(self, hand: Hand) -> tuple[float, float]:
        """Given how its cards lie. Lying apart is not enough, since some dealers lay every hand side by side."""
        if len(hand.cards) != 2 or not hand.shown:
            return 0, math.inf
        first, second = hand.cards
        apart, moved = abs(first.place - second.place), len(first.stays) + len(second.stays) > 2
        hit, split = costs.PARTED if moved and apart > tuning.APART else costs.SIDE_BY_SIDE
        if apart < NEARLY_APART:
            hit, split = costs.OVERLAPPING
        if hand.faces[0].value == hand.faces[1].value:
            return hit, split
        return 0, math.inf if apart < NEARLY_APART else split + costs.UNEQUAL_SPLIT

    def turn(self, hand: Hand) -> float:
        """A player's face-down card. A pair of them is turned together."""
        account, arrival = self._account, self._arrival
        cost = costs.EXPECTED + self._unseen_back(hand) + costs.AFTER_ITS_TIME * bool(account.next_round)
        if hand.cards[0].face and hand.cards[1].face:  # a double's card, which the dealer turns
            return cost
        if (left := hand.departure(arrival.scene)) and account.by_dealer(left.arm, hand.owner):
            cost += costs.TO_A_CLEARED_HAND
        cost += costs.ODD_ARM * bool(account.by_dealer(arrival.arm, hand.owner))
        cost += costs.DURING_THE_DEAL * (not account.is_dealt or len(hand.cards) < 2)
        second = not account.face_up and hand.cards[0].face is not None
        return cost + costs.TURNED_APART * (second and arrival.seconds > hand.cards[0].shown_at + tuning.BRIEF)

    def dealers_card(self) -> float:
        account, arrival, hand = self._account, self._arrival, self._account.dealer
        cost = costs.AFTER_ITS_TIME * (bool(account.next_round) + self._sweeping)
        if not hand.cards:
            return cost + costs.EXPECTED + costs.OUT_OF_ORDER * (account.face_up > 0 and not account.hands)
        cost += costs.TO_A_LIFTED_HAND * (hand.departure(arrival.scene) is not None)
        if account.dealer_stands:
            return cost + self._mistake(hand)
        if len(hand.faces) > 1 or account.rules.hole_card == "open":
            return cost + (costs.EXPECTED if account.waits_for_dealer else costs.LIKELY)
        # The second face ends the players' turns.
        up, face = hand.faces[0], arrival.face
        assert face
        natural = worth.is_natural([up, face])
        peeked = account.rules.hole_card == "peek" and up.value in (1, 10) and not (account.is_in_play or natural)
        unfinished = sum(len(other.cards) < 2 or (not natural and _must_draw(other)) for other in account.hands)
        cost += costs.EXPECTED + costs.OUT_OF_ORDER * min(unfinished, 2)
        return cost + costs.PEEKED * (peeked and (arrival.in_hand or not arrival.lasting))

    def shift(self, hand: Hand, card: Dealt) -> float:
        account, arrival = self._account, self._arrival
        mates = (other for other in hand.cards if other is not card and len(other.stays) > 1 and not other.swept)
        along = any(arrival.seconds - other.stays[-1].seconds < tuning.BRIEF for other in mates)
        cost = (costs.MOVED_ALONG if along else costs.MOVED) + costs.AFTER_ITS_TIME * bool(account.next_round)
        absence, left = card.absence(arrival.scene), hand.departure(arrival.scene)
        if card.swept or (left and (hand.bust or left.seconds > account.turned_at)):  # it was being cleared away
            return cost + costs.LIKELY + self.time_away(absence)
        if not along and account.by_dealer(arrival.arm, hand.owner):
            cost += costs.WRONG_ARM if absence and arrival.seconds > absence.seconds + tuning.BRIEF else costs.ODD_ARM
        return cost

    def sweep(self, hand: Hand, onto_a_hand: bool) -> float:
        account, arrival = self._account, self._arrival
        along = any(card.swept and arrival.seconds - card.stays[-1].seconds < tuning.BRIEF for card in hand.cards)
        if along or self._sweeping or (account.dealer_stands and account.turned_at < math.inf):
            return costs.SWEPT
        in_the_way = onto_a_hand and account.waits_for_dealer
        return costs.SWEPT_EARLY[hand.live and account.waits_for_dealer] + costs.ON_ANOTHER_HAND * in_the_way

    def next_round(self, owner: Owner) -> float:
        """A new deal's first card, at this seat."""
        account, scene = self._account, self._arrival.scene
        in_view = [card for _, card in account.lying.values() if not card.absence(scene)]
        in_the_way = any(card.owner == owner for card in in_view)
        if account.next_round:
            return costs.NEXT_ROUND + costs.BEFORE_THE_SWEEP * in_the_way
        if self._sweeping or account.turned_at < math.inf or not account.waits_for_dealer:
            swept = self._sweeping or not in_view or (not account.waits_for_dealer and account.face_up == 2)
            return costs.NEXT_ROUND + costs.STILL_IN_VIEW * in_the_way + costs.BEFORE_THE_SWEEP * (not swept)
        dealers = any(card.owner is None for card in in_view) or not account.is_dealt
        return costs.NEXT_ROUND + costs.UNDECIDED + costs.STILL_IN_VIEW * (dealers + len(in_view) / len(account.lying))

    def time_away(self, absence: Absence | None) -> float:
        """Of a card that is still being carried, so long after it left."""
        away = self._arrival.seconds - absence.seconds if absence and absence.gone else 0
        return min(max(away, 0) * costs.PER_SECOND_AWAY, costs.LONG_AWAY)

    def left(self, track: Track) -> Absence:
        """When a card that has turned up elsewhere left this place."""
        absence = self._arrival.scene.get(track)
        return absence if absence and absence.gone else Absence(self._arrival.seconds, True, 0j)

    def _wish(self, hand: Hand) -> float:
        """Of this hand wanting another card."""
        if len(hand.cards) < 2:
            return costs.EXPECTED
        if not hand.shown:
            finished = worth.hard_total(hand.faces) >= 21 or (len(hand.cards) > 2 and hand.cards[-1].face is None)
            return costs.MISTAKE if finished else costs.LIKELY
        if hand.natural or "hit" not in worth.legal_plays(hand.faces, self._account.rules, 1 + hand.split):
            return self._mistake(hand)
        if _must_draw(hand):
            return costs.EXPECTED
        return costs.UNWISE if worth.total(hand.faces) >= (19 if worth.is_soft(hand.faces) else 17) else costs.LIKELY

    def _mistake(self, hand: Hand) -> float:
        """Of one card too many. If it showed together with the last, it may have come before it."""
        rules, face = self._account.rules, self._arrival.face
        drawn = len(hand.cards) >= (2 if hand.owner is None else 3)  # the last card, which could change places
        if not (face and drawn and self._arrival.seconds - hand.cards[-1].shown_at <= tuning.TOGETHER):
            return costs.MISTAKE
        swapped = [*hand.faces[:-1], face]
        return costs.LIKELY if may_draw(hand.owner, rules, swapped) else costs.GUESSED_MISTAKE

    def _too_late(self, hand: Hand) -> float:
        """Of any card at all being dealt to this player now."""
        account, left = self._account, hand.departure(self._arrival.scene)
        cost = costs.AFTER_ITS_TIME * (bool(account.next_round) + self._sweeping)
        cost += costs.AFTER_THE_DEALER * (self._arrival.seconds > account.turned_at + tuning.TOGETHER)
        if left is None:
            return cost
        cleared = hand.bust or account.by_dealer(left.arm, hand.owner)
        return cost + (costs.TO_A_CLEARED_HAND if cleared else costs.TO_A_LIFTED_HAND)

    def _wrong_arm(self, owner: Owner) -> float:
        return costs.WRONG_ARM * (self._account.by_dealer(self._arrival.arm, owner) is False)

    def _unseen_back(self, hand: Hand) -> float:
        return costs.UNSEEN_BACK * (not hand.shown and all(owner != hand.owner for _, owner in self._account.backs))

    @cached_property
    def _sweeping(self) -> bool:
        return self._account.is_sweeping(self._arrival.scene)


def _must_draw(hand: Hand) -> bool:
    """No card could harm it."""
    return hand.shown and len(hand.cards) == 2 and worth.total(hand.faces) <= 11
