"""What each new card on the table is: dealt, turned over, moved, swept along, or the start of the next round."""

import math
from collections.abc import Sequence

from upcard.vision.following import tuning
from upcard.vision.following.hands import Dealt
from upcard.vision.following.landing import owner_at
from upcard.vision.following.mistaken_cards import withdraw_mistaken
from upcard.vision.following.moved_cards import Arrival
from upcard.vision.following.old_cards import OldCards
from upcard.vision.following.plan import Owner
from upcard.vision.following.round import Round
from upcard.vision.following.slid_cards import follow_slid_cards
from upcard.vision.following.suits import fit_suits_to_decks
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import CardTrack, Track
from upcard.vision.following.turning import Turning
from upcard.vision.following.unread_cards import UnreadCards


class Dealing:
    """Fills one round with cards."""

    def __init__(self, round_: Round, tracker: Tracker, last_round: Round | None, ignored: set[Track]) -> None:
        self._round, self._tracker = round_, tracker
        self.ignored = ignored  # left over from the last round, or struck out by the host
        self.unread = UnreadCards(round_, tracker, last_round)
        self._old_cards = OldCards(round_, last_round, ignored)
        self._turning = Turning(round_)
        self._placed: set[CardTrack] = set()  # even if they were then lost from sight for a moment
        self.waiting: list[CardTrack] = []  # fresh cards that this round has no place for

    def update(self, now: float) -> None:
        self._placed.update(track for track in self._round.tracks() if track.seen_well)
        withdraw_mistaken(self._round, self._turning)
        for card in self._round.cards:
            card.held = card.gone is not None and (card.held or self._was_picked_up(card, card.gone))
        self.unread.note_backs(now)
        self._old_cards.sort_out_returned(now)
        taken = {*self._round.tracks(), *self.ignored}
        fresh = [card for card in self._tracker.cards if card.gone is None and card.believed and card not in taken]
        self.waiting = []
        while fresh:
            track = min(fresh, key=lambda track: self._order(track, fresh))
            fresh.remove(track)
            old = track not in self._placed and self._old_cards.claim(track, fresh)
            if not old and not Arrival(self._round, self._old_cards, track, fresh, now).follow_if_moved():
                self._place(track, fresh, now)
        follow_slid_cards(self._round)
        self._note_how_they_lie(now)
        fit_suits_to_decks(self._round.cards, self._round.plan.rules.decks)
        self.unread.assume_hole_card()
        self.unread.note_patches()

    def forget_last_round(self) -> None:
        self._old_cards.forget()
        self.ignored.clear()

    def _order(self, track: CardTrack, fresh: Sequence[CardTrack]) -> tuple[bool, float]:
        """The earliest first. Cards that came together were laid outwards from the mark."""
        claim = owner_at(self._round, track.at)
        late = track.since > min(other.since for other in fresh) + tuning.TOGETHER / 3
        return late, claim[1] if claim else math.inf

    def _note_how_they_lie(self, now: float) -> None:
        """A card may pause on its way down. It turns later only as it is gathered up, or in a misreading."""
        turned_at = self._round.turned_at
        for card in self._round.cards:
            if not card.face_down:
                card.landed = card.where(card.since + tuning.HELD)
            if card.track and (card.axis is None or now - tuning.HELD < card.trail[-1][0] < turned_at):
                card.axis = self._round.ruler.direction(card.at, card.track.footprint.point(1, 0))

    def _was_picked_up(self, card: Dealt, gone: float) -> bool:
        """With the rest of its hand, before the dealer played, and by an arm that was not the dealer's.

        Where no arm was seen, it is enough that another player's live hand has gone the same way.
        """
        round_ = self._round
        if card.owner is None or gone > round_.turned_at or round_.hand_of(card).gone is None:
            return False
        tracks = (each.track for each in round_.of(card.owner) if each.track)
        together = (track for track in tracks if track.gone is not None and abs(track.gone - gone) < tuning.BRIEF)
        if reached := [track for track in together if track.taken]:
            return not any(round_.by_dealer(track.taken, track.at) for track in reached)
        lifted = {hand.cards[0].owner for hand in round_.live_hands() if (hand.gone or math.inf) < round_.turned_at}
        return bool(lifted - {card.owner}) and len(round_.of(card.owner)) <= 2

    def _place(self, track: CardTrack, fresh: list[CardTrack], now: float) -> None:
        round_ = self._round
        settled = track.chances >= 2 and now - track.since >= tuning.SECOND_THOUGHTS
        claim = owner_at(round_, track.at, drawn=self._was_drawn(track))
        if claim is None or (not settled and claim != owner_at(round_, track.at)):
            return
        owner = claim[0]
        if self._has_no_place(owner) and not self._turning.is_unseen_hand(track, owner, fresh):
            if round_.is_empty(owner):
                self.waiting += [track] if settled else []
            return
        if mate := self._turning.taken_for_a_hit(track, owner):
            round_.cards.remove(mate)
            fresh += [mate.track] if mate.track else []
        slot = self._turning.slot_for(track, owner, fresh)
        # Among face-down hands whose backs are not recognised, the hole card has no slot yet.
        unseen_hole_card = round_.plan.rules.hole_card == "peek" and len(round_.of(None)) == 1
        if owner is None and (slot or unseen_hole_card) and self._turning.may_be_a_peek(track, fresh, now):
            return
        if slot:
            slot.track = track
        elif owner is not None and self._turning.was_face_down(track, owner, fresh):
            round_.cards.append(Dealt(owner, round_.first_card, track.at, track, face_down=True))
        elif round_.dealer_stands and track.since > round_.settling_from:
            self.ignored.add(track)  # someone wanted to know what would have come
        elif round_.wants_card(owner) or settled:
            since = self._drawn_at(track, owner)
            round_.cards.append(Dealt(owner, since, track.at, track, noticed=track.first_seen, first_read=track.card))
        if owner is not None and any(card.face_down and card.track is track for card in round_.cards):
            track.brought = None  # its player turned it, and that arm must not be taken for the one that deals

    def _drawn_at(self, track: CardTrack, owner: Owner) -> float:
        """If it comes back with a held card, then its twin, which seemed to be put back alone, was the one drawn."""
        cards = self._round.of(owner)
        put_back = [card.track for card in cards if card.track and card.earlier_track]
        twin = next((old for old in put_back if old.card == track.card and old.since < track.since), None)
        if twin and any(mate is not twin and mate.came_with(track, tuning.TOGETHER) for mate in put_back):
            return twin.since
        last = max((card.since for card in cards), default=-math.inf)
        return track.since if track.since < last - tuning.TOGETHER else max(track.since, last + 1e-3)

    def _was_drawn(self, track: CardTrack) -> bool:
        """It plainly came from the dealer, and is no card of the round on its way to the discards."""
        round_ = self._round
        discarded = any(card.gone is not None and card.could_be(track) for card in round_.cards)
        dealt = round_.by_dealer(track.brought, track.at)
        announced = dealt or (dealt is None and track.since > round_.first_card)
        began = round_.began - (tuning.DEAL_PASS if dealt else 0)  # a deal may open as the last cards are cleared
        return announced and track.sure and track.since > began and not discarded

    def _has_no_place(self, owner: Owner) -> bool:
        round_ = self._round
        if round_.cleared(owner) and not (round_.face_down(owner) or round_.plays_from_the_hand(owner)):
            return True
        if owner is None:
            return round_.sweeping and round_.dealer_stands
        cards = round_.of(owner)
        maybe_hits = round_.has_back(owner) and len(cards) == 2 and not all(card.face_down for card in cards)
        if round_.face_down(owner) or maybe_hits:
            return False
        unplayed = round_.turned_at < math.inf and not cards and not round_.has_back(owner)
        return round_.sweeping or unplayed
