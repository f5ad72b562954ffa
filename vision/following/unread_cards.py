"""The cards of a round whose faces have not been seen: backs, a tucked hole card, and whatever could not be read."""

import math
from collections.abc import Sequence

from upcard.vision.following import tuning
from upcard.vision.following.hands import Dealt
from upcard.vision.following.landing import owner_at
from upcard.vision.following.round import Round
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import PatchTrack, Track


class UnreadCards:
    def __init__(self, round_: Round, tracker: Tracker, last_round: Round | None) -> None:
        self._round, self._tracker = round_, tracker
        self._early_backs = _dealt_early(tracker.backs, last_round) if last_round else []

    def drop_needless_backs(self) -> None:
        """At the sweep: cards never turned cannot save a bust, and a back that was barely seen was no card."""
        round_ = self._round
        for player, hands in round_.hands.items():
            seen_well = any(back.established for back in round_.backs_of(player))
            turned = any(
                card.face_down and card.track and card.trail[0][0] > round_.turned_at for card in round_.of(player)
            )
            dealt_up = all(card.track for card in round_.of(player)[:2])
            if len(hands[0].faces) >= 2 and (hands[0].bust or dealt_up or not (seen_well or turned)):
                round_.cards = [card for card in round_.cards if card not in round_.face_down(player)]

    def note_backs(self, now: float) -> None:
        round_ = self._round
        for back in (*self._tracker.backs, *filter(self._may_be_a_back, self._tracker.patches)):
            old = back.since < round_.began and back not in self._early_backs
            if back in round_.backs or back.gone is not None or not back.believed or old:
                continue
            claim = owner_at(round_, back.at)
            if claim is None or round_.sweeping or (claim[0] is None and back.since < round_.first_card):
                continue  # what lay by the dealer before the deal is the deck, or a burned card
            owner, distance = claim
            if owner is not None and distance > tuning.ON_MARK:
                continue
            gone = (other for other in round_.backs if other.gone is not None)
            seen_before = any(round_.ruler.between(other.at, back.at) < tuning.SAME_PLACE for other in gone)
            round_.backs[back] = owner
            cards = round_.of(owner)
            if owner is None:
                wanted = len(cards) < 2 and not round_.face_down(None) and round_.plan.rules.has_hole_card
            else:
                second = len(cards) == 1 and cards[0].face_down and not seen_before
                second = second and back.since - cards[0].since > tuning.DEAL_GAP  # some designs are found twice
                wanted = round_.turned_at == math.inf and (not cards or second)
            if wanted:  # something unread may have lain there since the last round, so it cannot begin this one
                since = max(back.since, round_.first_card) if isinstance(back, PatchTrack) else back.since
                round_.cards.append(Dealt(owner, since, back.at, face_down=True))
        self._withdraw_passing_backs()
        self._withdraw_backs_found_again()
        for back, owner in round_.backs.items():
            if owner is not None and self._joins_open_cards(back, owner, now):
                round_.cards.append(Dealt(owner, back.since, back.at, face_down=True))

    def _withdraw_backs_found_again(self) -> None:
        """A back can read as a new one when an arm or the next card crosses it.

        It then seems to come with that card, or to give one seat two backs where the others have one down and one up.
        """
        seats = [cards for player in self._round.plan.players if len(cards := self._round.of(player)) > 1]
        one_up = sum(first.face_down and not second.face_down for first, second, *_ in seats)
        for first, *later in seats:
            faces = [card for card in later if not card.face_down]
            for slot in (card for card in later if card.face is None and first.face_down):
                odd_one_out = slot is later[0] and bool(faces) and one_up > max(1, len(seats) / 2)
                if odd_one_out or any(abs(face.since - slot.since) < tuning.TOGETHER for face in faces):
                    self._round.cards.remove(slot)

    def _joins_open_cards(self, back: Track, player: str, now: float) -> bool:
        """It is their second card, or a double's, which many dealers turn only once they have played their own."""
        round_, cards = self._round, self._round.of(player)
        all_open = 0 < len(cards) <= 2 and all(card.track and card.gone is None for card in cards)
        if not (all_open and back.established and back.showing and round_.turned_at == math.inf):
            return False
        if len(cards) == 1:
            return not cards[0].face_down and now - back.since > tuning.HELD  # or it is about to be turned up
        return back.since > max(round_.dealt_at, *(card.trail[0][0] for card in cards)) + tuning.DEAL_GAP

    def _may_be_a_back(self, patch: PatchTrack) -> bool:
        """Something unread on the mark of a player who has no cards, while others are being dealt."""
        round_ = self._round
        if not patch.lasting or not round_.cards or (patch.like_card and not self._dealt_face_down()):
            return False
        claim = owner_at(round_, patch.at, marks_only=True)
        return bool(claim and claim[0] and claim[1] < 2 * tuning.NUDGE and not round_.of(claim[0]))

    def _dealt_face_down(self) -> bool:
        """The up card was read, but none of the players' cards. So those are pale backs, not unreadable faces."""
        round_ = self._round
        unread = [patch for patch, owner in round_.patches.items() if owner and patch.like_card and patch.lasting]
        return len(unread) > 1 and {card.owner for card in round_.cards if card.track} == {None}

    def _withdraw_passing_backs(self) -> None:
        """A shuffle on the table, a deck put down to be cut, or a card dealt down and then turned, is no hand."""
        round_ = self._round
        if not any(round_.tracks()) and all(back.gone is not None for back in round_.backs):
            round_.cards = [card for card in round_.cards if card.given_face]
            round_.backs.clear()
        for owner in round_.plan.players:
            backs = round_.backs_of(owner)
            passed = all(not back.believed or (back.gone is not None and not round_.of(None)) for back in backs)
            if backs and passed and not any(back.established for back in backs if round_.of(None)):
                round_.cards = [card for card in round_.cards if card not in round_.face_down(owner)]

    def assume_hole_card(self) -> None:
        """One that is tucked under the up card cannot be seen. A lone back is the hole card, dealt first."""
        round_ = self._round
        dealer = round_.of(None)
        lone_up_card = len(dealer) == 1 and dealer[0].face is not None
        if lone_up_card and round_.plan.rules.hole_card == "peek" and round_.dealt_at < math.inf:
            since = max(round_.dealt_at, dealer[0].since) + tuning.TOGETHER
            round_.cards.append(Dealt(None, since, dealer[0].at, face_down=True))

    def note_patches(self) -> None:
        round_ = self._round
        for patch in self._tracker.patches:
            new = patch not in round_.patches and patch.showing and patch.since >= round_.began
            if new and not round_.sweeping and (claim := owner_at(round_, patch.at)) and claim[1] < tuning.BESIDE:
                round_.patches[patch] = claim[0]


def _dealt_early(backs: Sequence[Track], last_round: Round) -> list[Track]:
    """The backs that landed at an empty seat just before the last round was cleared."""
    late = (back for back in backs if back.since > last_round.closed_at - tuning.DEAL_PASS)
    claims = {back: owner_at(last_round, back.at, marks_only=True) for back in late if back not in last_round.backs}
    return [back for back, claim in claims.items() if claim and claim[0] and last_round.is_empty(claim[0])]
