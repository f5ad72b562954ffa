"""Whether a card that has just shown is one of this round's in a new place."""

import math
from collections.abc import Sequence
from enum import Enum, auto

from upcard.vision.following import tuning
from upcard.vision.following.card_parts import alike
from upcard.vision.following.hands import Dealt, Hand
from upcard.vision.following.landing import landed_between_seats, on_a_mark, owner_at
from upcard.vision.following.old_cards import OldCards
from upcard.vision.following.round import Round
from upcard.vision.following.tracks import CardTrack


class Verdict(Enum):
    ANOTHER_CARD = auto()
    TOO_SOON = auto()  # the next looks will tell
    MOVED = auto()
    PASSED_ON = auto()  # it was dealt to the wrong place, and is this one's
    NEXT_ROUND = auto()


class Arrival:
    """A card that has just shown. With twins in the shoe, its name alone proves nothing."""

    def __init__(
        self, round_: Round, old_cards: OldCards, track: CardTrack, fresh: Sequence[CardTrack], now: float
    ) -> None:
        self._round, self._old_cards, self._track, self._fresh = round_, old_cards, track, fresh
        self._age, self._twins = now - track.since, round_.plan.rules.decks > 1
        claim = owner_at(round_, track.at)
        self._at_a_hand, self._owner = claim is not None, claim[0] if claim else None

    def follow_if_moved(self) -> bool:
        """Returns whether it is, or may yet prove to be, a card that the round already has."""
        track = self._track
        if self._age < tuning.HELD and any(_awaits_a_look(old, track) for old in self._round.tracks()):
            return True
        for card in self._namesakes():
            assert card.track is not None
            verdict = self._judge(card, card.track)
            if verdict in (Verdict.MOVED, Verdict.PASSED_ON):
                card.follow(track)
            if verdict is Verdict.PASSED_ON:
                card.owner, card.since, card.landed = self._owner, track.since, track.at
            if verdict is not Verdict.ANOTHER_CARD:
                return verdict is not Verdict.NEXT_ROUND
        return False

    def _namesakes(self) -> list[Dealt]:
        """The likeliest first."""
        round_, track = self._round, self._track
        lifted = [card for card in round_.of(self._owner) if self._at_a_hand and _was_lifted(card, track)]
        held = [card for card in lifted if card.held]
        return sorted(held or round_.namesakes(track.card) or lifted, key=lambda card: _unlikeliness(card, track))

    def _judge(self, card: Dealt, old: CardTrack) -> Verdict:
        round_, track = self._round, self._track
        if self._swept_onto_a_hand(card):
            return Verdict.MOVED
        if old.seen_at > min(track.seen_at, track.since + tuning.TOGETHER) or (old.pinned and card.gone is None):
            return Verdict.ANOTHER_CARD
        if card.held and (self._twins or old.card != track.card) and not self._is_put_back(card):
            return Verdict.TOO_SOON if self._age < tuning.PASSING else Verdict.ANOTHER_CARD  # its mate may yet show
        nudged = self._was_nudged(card, old)
        if self._twins and old.hidden and not nudged and self._age < tuning.HELD:
            return Verdict.TOO_SOON
        if round_.sweeping and self._begins_next_round():
            return Verdict.NEXT_ROUND
        hand = round_.hand_of(card)
        carried, as_if_dealt = self._was_carried(card), self._lies_as_if_dealt(card)
        if carried and as_if_dealt and card is hand.cards[-1] and hand.gone is None:
            resplit = hand.split and hand.is_pair  # a third hand is laid wherever there is room
            return Verdict.MOVED if self._owner == card.owner or card.face_down or resplit else Verdict.PASSED_ON
        if carried and self._was_pulled_in(card):
            return Verdict.PASSED_ON
        still_in_play = hand.live or hand.gone is None
        put_back = self._at_a_hand and self._owner == card.owner and card.gone is not None and still_in_play
        taken_there = carried and (not as_if_dealt or self._lay_astray(card))
        same = not self._twins or card.held or nudged or put_back or taken_there
        return Verdict.MOVED if same else Verdict.ANOTHER_CARD

    def _was_nudged(self, card: Dealt, old: CardTrack) -> bool:
        """It lay near by and was lost just then, or a card on it has moved, or the shoe holds no more of its name."""
        round_, track = self._round, self._track
        just_lost = old.hidden or old.lost_at > track.since - tuning.TOGETHER
        none_left = sum(other.card == track.card for other in round_.tracks()) >= round_.plan.rules.decks
        on_top = (other for other in round_.hand_of(card).cards if other.since > card.since)
        uncovered = old.gone is None and any(other.moved_at(track.since) for other in on_top)
        return (just_lost or uncovered or none_left) and round_.ruler.between(old.at, track.at) < tuning.SLIDE

    def _was_carried(self, card: Dealt) -> bool:
        if not self._round.sweeping:
            return card.gone is not None and card.could_be(self._track)
        return card.could_be(self._track) or (card.gone is not None and self._in_a_heap())  # which may hide it long

    def _lay_astray(self, card: Dealt) -> bool:
        """It was dealt short, and has not been played on since. A card that went to the wrong seat is no draw."""
        round_ = self._round
        draws = (other for player in round_.hands for other in round_.of(player)[2:])
        played = bool(round_.of(None)) and any(round_.dealt_by < other.since < self._track.since for other in draws)
        return landed_between_seats(round_, card) and not played

    def _was_pulled_in(self, card: Dealt) -> bool:
        """A player who is short of cards has taken it from a neighbour who had too many."""
        round_, track = self._round, self._track
        uneven = self._owner is not None and len(round_.of(self._owner)) < 2 < len(round_.of(card.owner))
        return uneven and round_.turned_at == math.inf and round_.by_dealer(track.brought, track.at) is False

    def _lies_as_if_dealt(self, card: Dealt) -> bool:
        """At a hand that wants a card, and alone, unless that hand's face-down pair has just been turned."""
        round_, owner = self._round, self._owner
        if not self._at_a_hand or round_.sweeping or not round_.wants_card(owner):
            return False
        return (owner not in (None, card.owner) and bool(round_.face_down(owner))) or not self._in_a_heap()

    def _in_a_heap(self) -> bool:
        return self._old_cards.came_in_a_heap(self._track, self._fresh)

    def _is_put_back(self, card: Dealt) -> bool:
        """Held cards come back together, or to their own seat, and the dealer brings only new ones."""
        round_, track, owner = self._round, self._track, self._owner
        backs = round_.backs_of(owner)
        if any(other.came_with(track, tuning.TOGETHER) for other in (*self._fresh, *round_.tracks(), *backs)):
            return True
        hand = round_.hand_of(card)
        if owner != card.owner or (hand.bust and round_.wants_card(owner)):
            return False  # or it is a draw to their other hand
        pair = hand if len(hand.cards) > 1 else Hand(0, round_.of(owner))  # which may seem split already
        if pair.is_pair and not all(other.held for other in pair.cards):
            return True  # it was put back under the other, and the split has uncovered it
        return not (round_.by_dealer(track.brought, track.at) and round_.wants_card(owner))

    def _swept_onto_a_hand(self, card: Dealt) -> bool:
        """After the dealer has stood, it left its place, and then this showed on a player's finished hand."""
        round_, owner, shown = self._round, self._owner, self._track.first_seen
        if owner is None or card.gone is None or round_.is_empty(owner) or round_.face_down(owner):
            return False
        return round_.dealer_stands and round_.turned_at < card.gone <= shown < card.gone + tuning.CARRY

    def _begins_next_round(self) -> bool:
        """It is alone on the mark of a place that is empty, after a shuffle that nobody saw."""
        return on_a_mark(self._round, self._track.at) and self._round.is_empty(self._owner) and not self._in_a_heap()


def _awaits_a_look(old: CardTrack, track: CardTrack) -> bool:
    """That card's place has not been read since this one came, or it has just gone missing and read as another suit."""
    if old.card == track.card:
        return old.showing and old.uncovered
    missing = old.gone is None and not old.showing and old.lost_at > track.since - tuning.TOGETHER
    near = tuning.NUDGE < math.dist(old.at, track.at) / track.footprint.length < tuning.SLIDE
    return missing and near and alike(old.card, track.card)


def _unlikeliness(card: Dealt, track: CardTrack) -> tuple[bool, bool, float]:
    """A pair of one colour may be put back in either order, so its name counts before its place."""
    return not (card.held or card.could_be(track)), card.face != track.card, math.dist(card.at, track.at)


def _was_lifted(card: Dealt, track: CardTrack) -> bool:
    """That card is held or was only just picked up, and its suit may read otherwise now that both corners show."""
    if card.track is None or not alike(card.track.card, track.card):
        return False
    return card.held or (card.could_be(track) and card.track.left_for(track, tuning.HELD))
