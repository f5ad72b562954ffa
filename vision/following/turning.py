"""Whether a card that has just shown is a face-down one turned over, or only peeked at."""

import math
from collections.abc import Sequence

from upcard.engine import hands as worth
from upcard.vision.following import tuning
from upcard.vision.following.hands import Dealt
from upcard.vision.following.plan import Owner
from upcard.vision.following.round import Round
from upcard.vision.following.tracks import CardTrack, Track


class Turning:
    def __init__(self, round_: Round) -> None:
        self._round = round_

    def taken_for_a_hit(self, track: CardTrack, owner: Owner) -> Dealt | None:
        """The other card of a pair that was turned up, if it was read first."""
        round_ = self._round
        if owner is None or not (cards := round_.of(owner)) or round_.back_shows(owner):
            return None
        missed_the_deal = bool(round_.of(None)) and min(cards[0].since, track.since) > round_.dealt_by
        backs_unseen = missed_the_deal and not any(card.face_down for card in cards)
        if len(round_.face_down(owner)) < 2 and not backs_unseen:
            return None
        last = max(cards, key=lambda card: max(card.since, card.noticed))  # white on white, it may be dated early
        return last if last.track and not last.given_face and self._paired(track, owner, [last.track]) else None

    def slot_for(self, track: CardTrack, owner: Owner, fresh: Sequence[CardTrack]) -> Dealt | None:
        """The face-down card that this one is, turned over."""
        round_ = self._round
        slots = round_.face_down(owner)
        if not slots or owner is None:  # the dealer's first face is the up card, even if it was dealt face down
            return slots[0] if slots and round_.dealer.faces else None
        if again := next((slot for slot in slots if slot.glimpsed == track.card), None):
            return again
        backs = round_.backs_of(owner)
        replaced = any(back.left_for(track) for back in self._near(track, backs, tuning.SAME_PLACE))
        paired = self._paired(track, owner, fresh)
        other_turned = len(slots) == 1 and any(card.face_down and card.track for card in round_.of(owner))
        by_dealer = round_.by_dealer(track.brought, track.at)
        turned = paired and (other_turned or by_dealer is False or not round_.back_shows(owner))
        if {card.face_down for card in round_.of(owner)[:2]} == {True, False}:  # one down and one up
            turned |= by_dealer is False or (by_dealer is None and any(back.left_for(track) for back in backs))
        if replaced or turned or round_.turned_at < track.since:
            return slots[0]
        dealt_later = not any(back.came_with(track, tuning.DEAL_GAP) for back in backs)
        if len(round_.of(owner)) == 1 and dealt_later and self._is_a_hit(track):  # so one back hid the other
            round_.cards.append(Dealt(owner, slots[0].since + tuning.TOGETHER, slots[0].landed, face_down=True))
        return None

    def was_face_down(self, track: CardTrack, player: str, fresh: Sequence[CardTrack]) -> bool:
        """A player who got no cards in the deal shows some afterwards: their backs were never recognised."""
        round_ = self._round
        if not round_.of(None) or self._drew_after_turning(player):
            return False
        hidden = [card.owner for card in round_.cards if card.face_down and card.owner is not None]
        short = hidden.count(player) < 2 and len(hidden) - hidden.count(player) >= 2
        if short and round_.of(player) and self._paired(track, player, fresh):
            return True  # what it seemed to be dealt were hits
        if not round_.wants_card(player) and self._shown_by_its_player(track, player):
            return True
        dealt_by = round_.dealt_by
        if sum(card.since <= dealt_by for card in round_.of(player)) >= 2:
            return False
        unasked = not (round_.wants_card(player) or round_.by_dealer(track.brought, track.at))
        turned_as_a_pair = track.since > dealt_by and self._paired(track, player, fresh)
        return unasked or turned_as_a_pair or track.since > round_.turned_at

    def is_unseen_hand(self, track: CardTrack, owner: Owner, fresh: Sequence[CardTrack]) -> bool:
        """A pair shows at a seat that seemed empty, while the dealer's cards still lie. A new deal comes singly."""
        if owner is None or self._round.dealer.gone is not None or len(cards := self._round.of(owner)) > 1:
            return False
        return all(card.face_down for card in cards) and self._paired(track, owner, fresh)

    def may_be_a_peek(self, track: CardTrack, fresh: Sequence[CardTrack], now: float) -> bool:
        round_ = self._round
        if self._near(track, fresh, tuning.BESIDE):
            return False  # the dealer has drawn to it
        faces = round_.dealer.faces
        if not faces or faces[0].value not in (1, 10) or round_.first_draw < math.inf:
            return False
        passing = now - track.since < (tuning.PEEK if track.let_go else tuning.LONGEST_HELD)
        return passing and not worth.is_natural([faces[0], track.card])

    def turned_back(self, card: Dealt) -> bool:
        """The hole card was only being peeked at."""
        if card.owner is not None or not card.face_down or card.track is None or card.track.showing:
            return False
        backs = (back for back in self._round.backs_of(None) if back.showing)
        return len(self._round.of(None)) == 2 and any(back.since > card.track.since for back in backs)

    def _drew_after_turning(self, player: str) -> bool:
        """Then they have nothing left to show, since a face-down pair is turned together."""
        cards = self._round.of(player)
        turned = min((card.trail[0][0] for card in cards if card.face_down and card.track), default=math.inf)
        return any(not card.face_down and card.since > turned + tuning.BRIEF for card in cards)

    def _shown_by_its_player(self, track: CardTrack, player: str) -> bool:
        """It came by an arm that was not the dealer's, unlike their other cards."""
        round_ = self._round
        dealt = [card.track for card in round_.of(player) if card.track and not card.face_down]
        arms = {round_.by_dealer(other.brought, other.at) for other in dealt}
        room = sum(card.face_down for card in round_.of(player)) < 2
        return room and False not in arms and round_.by_dealer(track.brought, track.at) is False

    def _is_a_hit(self, track: CardTrack) -> bool:
        """Some tables deal one card down and the next up, which then follows the rest of the deal with no pause."""
        round_ = self._round
        if not round_.of(None):
            return False
        seats = [round_.of(player)[:2] for player in round_.plan.players]
        seconds_down = [cards[1].face_down for cards in seats if len(cards) == 2]
        lone_pair = seconds_down == [True] and sum(map(bool, seats)) > 2  # which may be one back, found again
        if seconds_down and not lone_pair:
            return 2 * sum(seconds_down) > len(seconds_down)
        faces = (card.since for card in round_.cards if card.owner is not None and not card.face_down)
        first_face = min([track.since, *faces])
        before = max((card.since for card in round_.cards if card.since < first_face), default=first_face)
        return len(round_.of(None)) > 1 or first_face > before + tuning.DEAL_PASS

    def _paired(self, track: CardTrack, player: str, fresh: Sequence[CardTrack]) -> bool:
        """Face-down cards are turned up together."""
        others = [*fresh, *(card.track for card in self._round.of(player) if card.track and card.face_down)]
        within = tuning.BRIEF if self._replaces_backs(track, player) else tuning.DEAL_GAP
        return any(other.came_with(track, within) for other in self._near(track, others, 2 * tuning.HEAPED))

    def _replaces_backs(self, track: CardTrack, player: str) -> bool:
        """It lies where the player's face-down cards lay, and they have only just gone."""
        backs = [back for back in self._round.backs_of(player) if back.believed]
        here = bool(self._near(track, backs, 2 * tuning.NUDGE))
        gone = [back.gone for back in backs if back.gone is not None]  # one may have been a misreading, and gone early
        return here and len(gone) == len(backs) and track.first_seen - max(gone) < tuning.HELD

    def _near(self, track: CardTrack, others: Sequence[Track], within: float) -> list[Track]:
        return [other for other in others if self._round.ruler.between(other.at, track.at) < within]
