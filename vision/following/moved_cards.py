"""Whether a card that has just shown is one of this round's in a new place."""

import math
from collections.abc import Sequence

from upcard.vision.following import tuning
from upcard.vision.following.card_parts import alike
from upcard.vision.following.hands import Dealt
from upcard.vision.following.old_cards import OldCards
from upcard.vision.following.plan import Owner
from upcard.vision.following.round import Round
from upcard.vision.following.tracks import CardTrack


class MovedCards:
    def __init__(self, round_: Round, old_cards: OldCards) -> None:
        self._round, self._old_cards = round_, old_cards
        self._twins = round_.plan.rules.decks > 1

    def claim(self, track: CardTrack, fresh: Sequence[CardTrack], now: float) -> bool:
        """Follows the card that this one is, if any. With twins in the shoe, a name alone proves nothing."""
        round_ = self._round
        claim = round_.owner_at(track.at)
        owner = claim[0] if claim else None
        if now - track.since < tuning.HELD and any(_may_have_slid(old, track) for old in round_.tracks()):
            return True  # the next look will show
        lifted = [card for card in round_.of(owner) if claim and _was_lifted(card, track)]
        namesakes = [card for card in lifted if card.held] or round_.namesakes(track.card) or lifted
        namesakes.sort(key=lambda card: _unlikeliness(card, track))
        none_left = sum(other.card == track.card for other in round_.tracks()) >= round_.plan.rules.decks
        for card in namesakes:
            assert card.track is not None
            if self._swept_onto(owner, card, track):
                card.follow(track)
                return True
            if card.track.seen_at > track.seen_at or card.track.seen_at > track.since + tuning.TOGETHER:
                continue
            if card.track.pinned and card.gone is None:
                continue
            may_be_another = self._twins or card.track.card != track.card
            if card.held and may_be_another and not self._is_put_back(card, owner, track, fresh):
                if now - track.since < tuning.PASSING:
                    return True  # the card that was held with it may yet show
                continue
            just_lost = card.track.hidden or card.track.lost_at > track.since - tuning.TOGETHER
            nudged = (just_lost or none_left) and round_.ruler.between(card.at, track.at) < tuning.SLIDE
            if self._twins and card.track.hidden and not nudged and now - track.since < tuning.HELD:
                return True  # the arm will soon show whether that card is still there
            hand = round_.hand_of(card)
            picked_up = (
                claim is not None and owner == card.owner and card.gone is not None and not (hand.bust or hand.natural)
            )
            carried = card.could_be(track) and (card.gone is not None or round_.sweeping)
            wanted = claim is not None and round_.wants_card(owner) and not round_.sweeping
            if round_.sweeping and claim and self._begins_next_round(track, claim, fresh):
                return False
            turned_up = wanted and owner not in (None, card.owner) and bool(round_.face_down(owner))  # so it has a mate
            alone = turned_up or not self._old_cards.came_in_a_heap(track, fresh)
            carried |= round_.sweeping and card.gone is not None and not alone  # a heap may hide it for any time
            resplit = hand.split and hand.is_pair  # a third hand is laid wherever there is room
            misplaced = carried and wanted and alone and card is hand.cards[-1] and hand.gone is None
            if not self._twins or card.held or nudged or picked_up or misplaced or (carried and not (wanted and alone)):
                card.follow(track)
                if misplaced and owner != card.owner and not (card.face_down or resplit):
                    card.owner, card.since, card.landed = owner, track.since, track.at
                return True
        return False

    def _is_put_back(self, card: Dealt, owner: Owner, track: CardTrack, fresh: Sequence[CardTrack]) -> bool:
        """Held cards come back together, or to their own seat, and the dealer brings only new ones."""
        round_ = self._round
        if any(other.came_with(track, tuning.TOGETHER) for other in (*fresh, *round_.tracks())):
            return True
        hand = round_.hand_of(card)
        if owner == card.owner and hand.is_pair and not all(other.held for other in hand.cards):
            return True  # it was put back under the other, and the split has uncovered it
        return owner == card.owner and not (round_.by_dealer(track.brought, track.at) and round_.wants_card(owner))

    def _swept_onto(self, owner: Owner, card: Dealt, track: CardTrack) -> bool:
        """After the dealer has stood, it left its place, and then this showed on a player's finished hand."""
        round_ = self._round
        if owner is None or card.gone is None or round_.is_empty(owner) or round_.face_down(owner):
            return False
        return round_.dealer_stands and round_.turned_at < card.gone <= track.first_seen < card.gone + tuning.CARRY

    def _begins_next_round(self, track: CardTrack, claim: tuple[Owner, float], fresh: Sequence[CardTrack]) -> bool:
        """A card alone on the mark of a place that is empty, after a shuffle that nobody saw."""
        on_mark = self._round.owner_at(track.at, marks_only=True)
        alone = not self._old_cards.came_in_a_heap(track, fresh)
        return bool(on_mark and on_mark[1] < tuning.ON_MARK and alone and self._round.is_empty(claim[0]))


def _may_have_slid(old: CardTrack, track: CardTrack) -> bool:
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
