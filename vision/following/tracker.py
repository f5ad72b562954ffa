"""What lies where. Things are matched by place, and one leaves only when the table is seen without it."""

import math
from collections.abc import Sequence

from upcard.vision.following import tuning
from upcard.vision.following.cards.tracking import update_cards
from upcard.vision.following.chip_tracking import update_chips
from upcard.vision.following.matching import not_gone, pair, within
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.tracks import CardTrack, ChipTrack, PatchTrack, T, Track, lying
from upcard.vision.geometry import Footprint
from upcard.vision.look import Cover, Look
from upcard.vision.sight import Point

NUDGE = 0.22  # card lengths within which a back is one already known. A patch is placed half as well
FORGET = 30.0  # seconds after a thing has gone


class Tracker:
    def __init__(self) -> None:
        self.cards: list[CardTrack] = []
        self.backs: list[Track] = []
        self.chips: list[ChipTrack] = []
        self.patches: list[PatchTrack] = []
        self.ruler = Ruler(1.0)
        self._begun = 0

    def update(self, look: Look) -> None:
        for track in self._all():
            if look.ground.was_read(track.at):
                track.looks += 1
                track.looked_at, track.uncovered = look.seconds, False
            elif track.hidden:
                track.uncovered = look.ground.cover(track.at) != Cover.HIDDEN
        update_cards(self.cards, look)
        self._update_backs(look)
        update_chips(self.chips, lying(self.cards), look)
        self._update_patches(look)
        for track in (*self.cards, *self.backs, *self.patches):
            if not track.number:
                track.number = self._begun = self._begun + 1
        if (ruler := Ruler(look.card_length, look.camera)) != self.ruler:
            self.ruler = ruler
        recent = look.seconds - FORGET
        self.cards, self.backs = _kept(self.cards, recent), _kept(self.backs, recent)
        self.chips, self.patches = _kept(self.chips, recent), _kept(self.patches, recent)

    def due(self, seconds: float) -> list[Track]:
        """The things that deserve another look."""
        return [track for track in self._all() if track.due(seconds)]

    def changed_at(self, seconds: float) -> bool:
        """Did that look find a card or a chip come or gone?"""
        things: list[Track] = [*self.cards, *self.chips]
        return any(seconds in (track.first_seen, track.gone) and track.support >= tuning.AT_ONCE for track in things)

    def forget_covered_cards(self, seconds: float) -> None:
        """A new round has begun, so a card that is out of sight under it must not be waited for."""
        for track in not_gone(self.cards):
            if not track.showing and (track.missing_since or track.in_view_until < seconds - tuning.CARRY):
                track.gone = track.missing_since or track.in_view_until

    def _all(self) -> list[Track]:
        return not_gone([*self.cards, *self.backs, *self.chips, *self.patches])

    def _update_backs(self, look: Look) -> None:
        known = not_gone(self.backs)
        near = NUDGE * look.card_length
        for back, track in pair(look.sight.backs, known, lambda back, track: within(back.at, track.at, near)):
            if track is None:
                track = Track(at=back.at, since=look.ground.changed(back.at), looks=1, looked_at=look.seconds)
                self.backs.append(track)
            held = Cover.HIDDEN in map(look.ground.cover, Footprint.of_back(back).outline(1.3))
            track.sighted(look.seconds, back.confidence, held)
        for track in known:
            if track.seen_at < look.seconds and look.ground.was_read(track.at):
                _miss_back(track, look)

    def _update_patches(self, look: Look) -> None:
        cards, chips = lying(self.cards), lying(self.chips)

        def explained(at: Point) -> bool:
            on_chip = any(math.dist(at, chip.at) < 1.2 * chip.radius for chip in chips)
            return on_chip or any(card.footprint.holds(at, 1.15) for card in cards)

        unread = [patch for patch in look.unread if not explained(patch.at)]
        known = not_gone(self.patches)
        near = 2 * NUDGE * look.card_length
        for patch, track in pair(unread, known, lambda patch, track: within(patch.at, track.at, near)):
            if track is None:
                since = look.ground.changed(patch.at)
                track = PatchTrack(at=patch.at, like_card=patch.like_card, since=since, looks=1, looked_at=look.seconds)
                self.patches.append(track)
            track.sighted(look.seconds, 1.0, held=_reaches_across(patch.at, cards, look))
        for track in known:
            if track.seen_at < look.seconds and look.ground.was_read(track.at):
                track.showing = False
                if explained(track.at) and look.ground.changed(track.at) <= track.seen_at:
                    track.evidence = 0.0  # it has been read after all
                if explained(track.at) or look.ground.cover(track.at) in (Cover.BARE, Cover.KNOWN):
                    track.leave(look)


def _reaches_across(at: Point, cards: Sequence[CardTrack], look: Look) -> bool:
    """A card hides the join between an arm and the hand that rests on it, and a hand can be as pale as a card."""
    beside = (card for card in cards if card.footprint.holds(at, 2.5))
    return any(Cover.HIDDEN in map(look.ground.cover, card.footprint.outline(1.3)) for card in beside)


def _miss_back(track: Track, look: Look) -> None:
    """A back that was not recognised is still there if its pixels are."""
    cover = look.ground.cover(track.at)
    track.showing, track.hidden = False, cover == Cover.HIDDEN
    changed = look.ground.changed(track.at) > track.seen_at
    if cover == Cover.BARE or (cover == Cover.KNOWN and changed):
        track.leave(look)
    elif not track.hidden and not changed and not track.established:
        track.chances += tuning.SOMETHING_THERE if cover == Cover.UNKNOWN else 1


def _kept(tracks: Sequence[T], recent: float) -> list[T]:
    def worth_keeping(track: T) -> bool:
        if track.gone is not None:
            return track.gone > recent
        return track.support >= tuning.FAINT / 2 or track.seen_at > recent

    return list(filter(worth_keeping, tracks))
