"""What each new card on the table is: dealt, turned over, moved, swept along, or the start of the next round."""

import math
from collections.abc import Sequence

from upcard.engine import hands as worth
from upcard.vision.following import tuning
from upcard.vision.following.card_parts import alike
from upcard.vision.following.hands import Dealt
from upcard.vision.following.plan import Owner
from upcard.vision.following.round import Round
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import CardTrack, Track
from upcard.vision.following.unread_cards import UnreadCards


class Dealing:
    """Fills one round with cards."""

    def __init__(self, round_: Round, tracker: Tracker, last_round: Round | None, ignored: set[Track]) -> None:
        self._round, self._tracker = round_, tracker
        self._old_cards = list(last_round.cards) if last_round else []
        self.unread = UnreadCards(round_, tracker, last_round)
        self._twins = round_.plan.rules.decks > 1
        self.ignored = ignored  # left over from the last round, or struck out by the host
        self._placed: set[CardTrack] = set()  # even if they were then lost from sight for a moment
        self.waiting: list[CardTrack] = []  # fresh cards that this round has no place for

    def update(self, now: float) -> None:
        self._placed.update(track for track in self._round.tracks() if track.seen_well)
        self._withdraw_mistaken()
        self.unread.note_backs()
        self._sort_out_returned(now)
        taken = {*self._round.tracks(), *self.ignored}
        fresh = [card for card in self._tracker.cards if card.gone is None and card.believed and card not in taken]
        self.waiting = []
        while fresh:
            track = min(fresh, key=lambda track: self._order(track, fresh))
            fresh.remove(track)
            if not self._is_old_card(track, fresh) and not self._is_moved_card(track, fresh, now):
                self._place(track, fresh, now)
        self._note_how_they_lie(now)
        self.unread.assume_hole_card()
        self.unread.note_patches()

    def forget_last_round(self) -> None:
        self._old_cards.clear()
        self.ignored.clear()

    def _order(self, track: CardTrack, fresh: Sequence[CardTrack]) -> tuple[bool, float]:
        """The earliest first. Cards that came together were laid outwards from the mark."""
        claim = self._round.owner_at(track.at)
        late = track.since > min(other.since for other in fresh) + tuning.TOGETHER / 3
        return late, claim[1] if claim else math.inf

    def _note_how_they_lie(self, now: float) -> None:
        """A card may pause on its way down. It turns later only as it is gathered up, or in a misreading."""
        turned_at = self._round.turned_at
        for card in self._round.cards:
            if not card.face_down:
                card.landed = card.where(card.since + tuning.HELD)
            if card.track and (card.axis is None or now - tuning.HELD < card.trail[-1][0] < turned_at):
                card.axis = card.track.footprint.axis

    def _withdraw_mistaken(self) -> None:
        """A card that later looks did not bear out, or that only paused here, was never dealt."""
        round_ = self._round
        for card in list(round_.cards):
            if card.track and (not card.track.believed or _never_moved(card, card.track)):
                card.forget_move()
            track = card.track
            if track is None or card.given_face:
                continue
            others = [other for other in round_.of(card.owner) if other is not card and other.track]
            hand = round_.hand_of(card)
            left_alone = _left_alone(card, track, [other for other in others if other in hand.cards] or others)
            only_card = track.gone is not None and not others and not round_.decided and card.owner is not None
            mistaken = left_alone or only_card or self._turned_back(card) or _was_only_moved(card, track, others)
            if not track.believed or (mistaken and not round_.sweeping):
                if card.face_down:
                    card.track, card.earlier_trail, card.glimpsed = None, [], track.card
                else:
                    round_.cards.remove(card)

    def _sort_out_returned(self, now: float) -> None:
        """A card shows where it lay last round. It never left, unless it is a twin that has just been dealt there."""
        for card in list(self._old_cards):
            if (track := card.track) is None or track.gone is not None:
                continue
            if track not in self.ignored and self._round.cards:
                self._deal_again(card, track, track.seen_at)
            elif self._was_replaced(card, track, now):
                self._deal_again(card, track, track.shifted_at[-1])
            elif self._opened_the_deal(card, track):
                self._deal_again(card, track, track.since)
            else:
                self.ignored.add(track)

    def _was_replaced(self, card: Dealt, track: CardTrack, now: float) -> bool:
        """It shifted under the dealer's arm, and has stayed since, though every other old card has gone."""
        shifted = max(track.shifted_at, default=-math.inf)
        return self._outstayed(card, track) and self._round.began < shifted < now - tuning.SECOND_THOUGHTS

    def _opened_the_deal(self, card: Dealt, track: CardTrack) -> bool:
        """It came as the last cards were being swept, stayed when they went, and the deal has gone on around it."""
        round_ = self._round
        claim = round_.owner_at(track.at, marks_only=True)
        on_mark = claim is not None and claim[1] < 2 * tuning.NUDGE
        came_late = bool(card.earlier_trail) and track.since > round_.began - tuning.CARRY
        return on_mark and came_late and bool(round_.cards) and self._outstayed(card, track)

    def _outstayed(self, card: Dealt, track: CardTrack) -> bool:
        others = (other for other in self._old_cards if other is not card and other.track)
        return track.showing and all(other.gone is not None for other in others)

    def _deal_again(self, card: Dealt, track: CardTrack, since: float) -> None:
        track.since, track.trail, track.shifted_at = since, [(since, track.at)], []
        self._old_cards.remove(card)
        self.ignored.discard(track)

    def _turned_back(self, card: Dealt) -> bool:
        """The hole card was only being peeked at."""
        if card.owner is not None or not card.face_down or card.track is None or card.track.showing:
            return False
        backs = (back for back, owner in self._round.backs.items() if owner is None and back.showing)
        return len(self._round.of(None)) == 2 and any(back.since > card.track.since for back in backs)

    def _is_old_card(self, track: CardTrack, fresh: Sequence[CardTrack]) -> bool:
        """Is it one of the last round's, still being gathered up?"""
        sources = [card for card in self._old_cards if _could_be(card, track)]
        if not sources or track in self._placed:
            return False
        if self._lies_as_dealt(track) and not self._came_in_a_heap(track, fresh):
            return False
        sources[0].follow(track)
        self.ignored.add(track)
        return True

    def _lies_as_dealt(self, track: CardTrack) -> bool:
        """It is on a mark or a hand, or beside a hand that is waiting for a card."""
        round_ = self._round
        if (claim := round_.owner_at(track.at)) is None:
            return False
        owner, distance = claim
        return distance < tuning.HEAPED or (bool(round_.of(owner)) and round_.wants_card(owner))

    def _came_in_a_heap(self, track: CardTrack, fresh: Sequence[CardTrack]) -> bool:
        near = tuning.HEAPED * self._round.card_length
        known = [*self._old_cards, *self._round.cards]
        mates = [other for other in fresh if any(_could_be(card, other) for card in known)]
        moved = (card.track for card in known if card.track and card.earlier_trail and card.track.showing)
        mates += [other for other in moved if _came_together(other, track, tuning.CARRY)]
        mates += [card.track for card in self._old_cards if card.track and card.track.showing]
        return any(math.dist(mate.at, track.at) < near and mate is not track for mate in mates)

    def _is_moved_card(self, track: CardTrack, fresh: Sequence[CardTrack], now: float) -> bool:
        """Is it one of this round's cards in a new place? With twins in the shoe, a name alone proves nothing."""
        round_ = self._round
        claim = round_.owner_at(track.at)
        owner = claim[0] if claim else None
        if now - track.since < tuning.HELD and any(_may_have_slid(old, track) for old in round_.tracks()):
            return True  # the next look will show
        lifted = [card for card in round_.of(owner) if claim and _was_lifted(card, track)]
        namesakes = round_.namesakes(track.card) or lifted
        namesakes.sort(key=lambda card: (not _could_be(card, track), math.dist(card.at, track.at)))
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
            just_lost = card.track.hidden or card.track.lost_at > track.since - tuning.TOGETHER
            nudged = (just_lost or none_left) and math.dist(card.at, track.at) < tuning.SLIDE * round_.card_length
            if self._twins and card.track.hidden and not nudged and now - track.since < tuning.HELD:
                return True  # the arm will soon show whether that card is still there
            hand = round_.hand_of(card)
            picked_up = (
                claim is not None and owner == card.owner and card.gone is not None and not (hand.bust or hand.natural)
            )
            carried = _could_be(card, track) and (card.gone is not None or round_.sweeping)
            wanted = claim is not None and round_.wants_card(owner) and not round_.sweeping
            if round_.sweeping and claim and self._begins_next_round(track, claim, fresh):
                return False
            alone = not self._came_in_a_heap(track, fresh)
            carried |= round_.sweeping and card.gone is not None and not alone  # a heap may hide it for any time
            resplit = hand.split and hand.is_pair  # a third hand is laid wherever there is room
            misplaced = carried and wanted and alone and card is hand.cards[-1] and hand.gone is None
            if not self._twins or nudged or picked_up or misplaced or (carried and not (wanted and alone)):
                card.follow(track)
                if misplaced and owner != card.owner and not (card.face_down or resplit):
                    card.owner, card.since, card.landed = owner, track.since, track.at
                return True
        return False

    def _swept_onto(self, owner: Owner, card: Dealt, track: CardTrack) -> bool:
        """After the dealer has stood, it left its place, and then this showed on a player's finished hand."""
        round_ = self._round
        if owner is None or card.gone is None or round_.is_empty(owner) or round_.face_down(owner):
            return False
        return round_.dealer_stands and round_.turned_at < card.gone <= track.first_seen < card.gone + tuning.CARRY

    def _begins_next_round(self, track: CardTrack, claim: tuple[Owner, float], fresh: Sequence[CardTrack]) -> bool:
        """A card alone on the mark of a place that is empty, after a shuffle that nobody saw."""
        on_mark = self._round.owner_at(track.at, marks_only=True)
        alone = not self._came_in_a_heap(track, fresh)
        return bool(on_mark and on_mark[1] < tuning.HEAPED and alone and self._round.is_empty(claim[0]))

    def _place(self, track: CardTrack, fresh: list[CardTrack], now: float) -> None:
        round_ = self._round
        claim = round_.owner_at(track.at)
        if claim is None:
            return
        owner = claim[0]
        settled = track.chances >= 2 and now - track.since >= tuning.SECOND_THOUGHTS
        if self._has_no_place(owner) and not self._is_unseen_hand(track, owner, fresh):
            if round_.is_empty(owner):
                self.waiting += [track] if settled else []
            return
        if mate := self._taken_for_a_hit(track, owner):
            round_.cards.remove(mate)
            fresh += [mate.track] if mate.track else []
        slot = self._slot_for(track, owner, fresh)
        # Among face-down hands whose backs are not recognised, the hole card has no slot yet.
        unseen_hole_card = round_.plan.rules.hole_card == "peek" and len(round_.of(None)) == 1
        if owner is None and (slot or unseen_hole_card) and self._may_be_a_peek(track, fresh, now):
            return
        if slot:
            slot.track = track
        elif owner is not None and self._was_face_down(track, owner, fresh):
            round_.cards.append(Dealt(owner, round_.first_card, track.at, track, face_down=True))
        elif round_.wants_card(owner) or settled:
            last = max((card.since for card in round_.of(owner)), default=-math.inf)
            since = track.since if track.since < last - tuning.TOGETHER else max(track.since, last + 1e-3)
            round_.cards.append(Dealt(owner, since, track.at, track, noticed=track.first_seen, first_read=track.card))

    def _taken_for_a_hit(self, track: CardTrack, owner: Owner) -> Dealt | None:
        """The other card of a pair that was turned up, if it was read first."""
        round_ = self._round
        if owner is None or not (cards := round_.of(owner)) or self._back_shows(owner):
            return None
        missed_the_deal = bool(round_.of(None)) and min(cards[0].since, track.since) > round_.dealt_by
        backs_unseen = missed_the_deal and not any(card.face_down for card in cards)
        if len(round_.face_down(owner)) < 2 and not backs_unseen:
            return None
        last = cards[-1]
        return last if last.track and not last.given_face and self._paired(track, owner, [last.track]) else None

    def _was_face_down(self, track: CardTrack, player: str, fresh: Sequence[CardTrack]) -> bool:
        """A player who got no cards in the deal shows some afterwards: their backs were never recognised."""
        round_ = self._round
        if not round_.of(None):
            return False
        hidden = [card.owner for card in round_.cards if card.face_down and card.owner is not None]
        short = hidden.count(player) < 2 and len(hidden) - hidden.count(player) >= 2
        if short and round_.of(player) and self._paired(track, player, fresh):
            return True  # what it seemed to be dealt were hits
        dealt_by = round_.dealt_by
        if sum(card.since <= dealt_by for card in round_.of(player)) >= 2:
            return False
        return track.since > round_.turned_at or (track.since > dealt_by and self._paired(track, player, fresh))

    def _paired(self, track: CardTrack, player: str, fresh: Sequence[CardTrack]) -> bool:
        """Face-down cards are turned up together."""
        near = 2 * tuning.HEAPED * self._round.card_length
        others = [*fresh, *(card.track for card in self._round.of(player) if card.track and card.face_down)]
        within = tuning.BRIEF if self._replaces_backs(track, player) else tuning.DEAL_GAP
        return any(_came_together(other, track, within) and math.dist(other.at, track.at) < near for other in others)

    def _replaces_backs(self, track: CardTrack, player: str) -> bool:
        """It lies where the player's face-down cards lay, and they have only just gone."""
        backs = [back for back, holder in self._round.backs.items() if holder == player and back.believed]
        here = any(math.dist(back.at, track.at) < 2 * tuning.NUDGE * self._round.card_length for back in backs)
        gone = [back.gone for back in backs if back.gone is not None]  # one may have been a misreading, and gone early
        return here and len(gone) == len(backs) and track.first_seen - max(gone) < tuning.HELD

    def _is_unseen_hand(self, track: CardTrack, owner: Owner, fresh: Sequence[CardTrack]) -> bool:
        """A pair shows at a seat that seemed empty, while the dealer's cards still lie. A new deal comes singly."""
        if owner is None or self._round.dealer.gone is not None or len(cards := self._round.of(owner)) > 1:
            return False
        return all(card.face_down for card in cards) and self._paired(track, owner, fresh)

    def _has_no_place(self, owner: Owner) -> bool:
        round_ = self._round
        if round_.cleared(owner) and not round_.face_down(owner):
            return True
        if owner is None:
            return round_.sweeping and round_.dealer_stands
        cards = round_.of(owner)
        maybe_hits = round_.has_back(owner) and len(cards) == 2 and not all(card.face_down for card in cards)
        if round_.face_down(owner) or maybe_hits:
            return False
        unplayed = round_.turned_at < math.inf and not cards and not round_.has_back(owner)
        return round_.sweeping or unplayed

    def _slot_for(self, track: CardTrack, owner: Owner, fresh: Sequence[CardTrack]) -> Dealt | None:
        """The face-down card that this one is, turned over."""
        round_ = self._round
        slots = round_.face_down(owner)
        if not slots or owner is None:
            return slots[0] if slots and (round_.dealer.faces or not self._back_shows(owner)) else None
        if again := next((slot for slot in slots if slot.glimpsed == track.card), None):
            return again
        backs = [back for back, holder in round_.backs.items() if holder == owner]
        in_place = tuning.SAME_PLACE * round_.card_length
        replaced = any(math.dist(back.at, track.at) < in_place and _left_with(back, track) for back in backs)
        paired = self._paired(track, owner, fresh)
        other_turned = len(slots) == 1 and any(card.face_down and card.track for card in round_.of(owner))
        if replaced or round_.turned_at < track.since or (paired and (other_turned or not self._back_shows(owner))):
            return slots[0]
        if len(round_.of(owner)) == 1 and round_.of(None):  # a hit, so the second back lay unseen on the first
            round_.cards.append(Dealt(owner, slots[0].since + tuning.TOGETHER, slots[0].landed, face_down=True))
        return None

    def _back_shows(self, owner: Owner) -> bool:
        return any(back.showing for back, holder in self._round.backs.items() if holder == owner)

    def _may_be_a_peek(self, track: CardTrack, fresh: Sequence[CardTrack], now: float) -> bool:
        round_ = self._round
        if any(math.dist(other.at, track.at) < tuning.BESIDE * round_.card_length for other in fresh):
            return False  # the dealer has drawn to it
        faces = round_.dealer.faces
        if not faces or faces[0].value not in (1, 10) or round_.first_draw < math.inf:
            return False
        passing = now - track.since < (tuning.PEEK if track.let_go else tuning.LONGEST_HELD)
        return passing and not worth.is_natural([faces[0], track.card])


def _left_alone(card: Dealt, track: CardTrack, mates: Sequence[Dealt]) -> bool:
    """It has gone while its hand stays, and either lay only a moment or was never more than one doubtful index."""
    if track.gone is None:
        return False
    # One glimpse cannot say since when, and nor can a cloth's pattern that passed faintly for an index.
    faint = track.confidence < tuning.PLAIN_READING and not card.earlier_trail
    came = track.first_seen if track.chances < 2 or faint else card.trail[0][0]
    brief = track.gone - came < (tuning.BRIEF if track.let_go or card.earlier_trail else tuning.LONGEST_HELD)
    showing = [mate.track and mate.track.showing for mate in mates]
    if faint and brief and any(showing):
        return True  # the others may be buried, or as false
    doubtful = faint and track.most_corners == 1 and track.confidence < tuning.CERTAIN
    return all(showing) and (brief or (doubtful and bool(mates)))


def _never_moved(card: Dealt, track: CardTrack) -> bool:
    """It shows again where it lay, and what it was taken for was only glimpsed."""
    back = card.earlier_track is not None and card.earlier_track.showing and card.earlier_track.gone is None
    return back and not track.showing and track.seen_at - track.first_seen < tuning.PASSING


def _was_only_moved(card: Dealt, track: CardTrack, mates: Sequence[Dealt]) -> bool:
    """It was misread at first, and now reads as a card that left its place just as it came."""
    renamed = card.first_read not in (None, track.card)
    return renamed and any(mate.gone is not None and _could_be(mate, track) for mate in mates)


def _could_be(card: Dealt, track: CardTrack) -> bool:
    """That card left its place just as this one appeared."""
    old = card.track
    if old is None or old is track or old.showing or not alike(old.card, track.card):
        return False
    return old.seen_at <= track.since + tuning.TOGETHER and (old.gone is None or track.since - old.gone < tuning.CARRY)


def _may_have_slid(old: CardTrack, track: CardTrack) -> bool:
    """That card's place has not been read since this one came, or it is under the arm and has another suit's name."""
    if old.card == track.card:
        return old.showing and old.uncovered
    near = math.dist(old.at, track.at) < tuning.SLIDE * track.footprint.length
    return near and old.hidden and alike(old.card, track.card)


def _was_lifted(card: Dealt, track: CardTrack) -> bool:
    """That card has only just been picked up, and its suit may read otherwise now that both its corners show."""
    return card.track is not None and _could_be(card, track) and _left_with(card.track, track)


def _came_together(one: Track, other: Track, within: float) -> bool:
    """An index that is turned up where a white border lay may not seem to have changed its place."""
    return min(abs(one.since - other.since), abs(one.first_seen - other.first_seen)) < within


def _left_with(other: Track, track: CardTrack) -> bool:
    return other.gone is not None and abs(other.gone - track.since) < tuning.BRIEF
