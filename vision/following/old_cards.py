"""The last round's cards, which may still lie on the table or be gathered up as the next is dealt."""

import math
from collections.abc import Sequence

from upcard.vision.following import tuning
from upcard.vision.following.hands import Dealt
from upcard.vision.following.landing import owner_at, seat_under
from upcard.vision.following.round import Round
from upcard.vision.following.tracks import CardTrack, Track


class OldCards:
    def __init__(self, round_: Round, last_round: Round | None, ignored: set[Track]) -> None:
        self._round = round_
        self._cards = list(last_round.cards) if last_round else []
        self._ignored = ignored

    def forget(self) -> None:
        self._cards.clear()

    def sort_out_returned(self, now: float) -> None:
        """A card shows where it lay last round. It never left, unless it is a twin that has just been dealt there."""
        for card in list(self._cards):
            if (track := card.track) is None or track.gone is not None:
                continue
            if track not in self._ignored and self._round.cards:
                self._deal_again(card, track, track.seen_at)
            elif self._was_replaced(card, track, now):
                self._deal_again(card, track, track.shifted_at[-1])
            elif self._opened_the_deal(card, track):
                self._deal_again(card, track, track.since)
            else:
                self._ignored.add(track)

    def claim(self, track: CardTrack, fresh: Sequence[CardTrack]) -> bool:
        """Takes it for one of these, if it is still being gathered up."""
        sources = [card for card in self._cards if card.could_be(track)]
        if not sources or self._was_pulled_in(track, sources[0]):
            return False
        if self._lies_as_dealt(track) and not self.came_in_a_heap(track, fresh):
            return False
        sources[0].follow(track)
        self._ignored.add(track)
        return True

    def came_in_a_heap(self, track: CardTrack, fresh: Sequence[CardTrack]) -> bool:
        known = [*self._cards, *self._round.cards]
        mates = [other for other in fresh if any(card.could_be(other) for card in known)]
        moved = (card.track for card in known if card.track and card.earlier_trail and card.track.showing)
        mates += [other for other in moved if other.came_with(track, tuning.CARRY)]
        mates += [card.track for card in self._cards if card.track and card.track.showing]
        return any(self._round.ruler.between(mate.at, track.at) < tuning.HEAPED and mate is not track for mate in mates)

    def _was_replaced(self, card: Dealt, track: CardTrack, now: float) -> bool:
        """It shifted under the dealer's arm, and has stayed since, though every other old card has gone."""
        shifted = max(track.shifted_at, default=-math.inf)
        return self._outstayed(card, track) and self._round.began < shifted < now - tuning.SECOND_THOUGHTS

    def _opened_the_deal(self, card: Dealt, track: CardTrack) -> bool:
        """It came as the last cards were being swept, stayed when they went, and the deal has gone on around it."""
        round_ = self._round
        claim = owner_at(round_, track.at, marks_only=True)
        on_mark = claim is not None and claim[1] < 2 * tuning.NUDGE
        came_late = bool(card.earlier_trail) and track.since > round_.began - tuning.CARRY
        return on_mark and came_late and bool(round_.cards) and self._outstayed(card, track)

    def _was_pulled_in(self, track: CardTrack, source: Dealt) -> bool:
        """It was dealt short as its namesake was cleared, and a player who lacks cards has drawn it to their mark."""
        round_, player = self._round, seat_under(self._round, track.at)
        lacking = player not in (None, source.owner) and len(round_.of(player)) < 2
        return lacking and len(round_.cards) > 1 and round_.by_dealer(track.brought, track.at) is False

    def _outstayed(self, card: Dealt, track: CardTrack) -> bool:
        others = (other for other in self._cards if other is not card and other.track)
        return track.showing and all(other.gone is not None for other in others)

    def _deal_again(self, card: Dealt, track: CardTrack, since: float) -> None:
        track.since, track.trail, track.shifted_at = since, [(since, track.at)], []
        self._cards.remove(card)
        self._ignored.discard(track)

    def _lies_as_dealt(self, track: CardTrack) -> bool:
        """It is on a mark or a hand, or beside a hand that is waiting for a card."""
        round_ = self._round
        if (claim := owner_at(round_, track.at)) is None:
            return False
        owner, distance = claim
        return distance < tuning.ON_MARK or (bool(round_.of(owner)) and round_.wants_card(owner))
