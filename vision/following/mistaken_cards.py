"""Cards that were taken for the round's, and prove to have been misread, carried past, peeked at or burned."""

from collections.abc import Sequence

from upcard.vision.following import tuning
from upcard.vision.following.hands import Dealt
from upcard.vision.following.round import Round
from upcard.vision.following.tracks import CardTrack
from upcard.vision.following.turning import Turning


def withdraw_mistaken(round_: Round, turning: Turning) -> None:
    """A card that later looks did not bear out, or that only paused here, was never dealt."""
    for card in list(round_.cards):
        if card.track and (not card.track.believed or _never_moved(card)):
            card.forget_move()
        track = card.track
        if track is None or card.given_face:
            continue
        others = [other for other in round_.of(card.owner) if other is not card and other.track]
        hand = round_.hand_of(card)
        left_alone = _left_alone(card, track, [other for other in others if other in hand.cards] or others)
        only_card = track.gone is not None and not others and not round_.decided and card.owner is not None
        only_card &= not (round_.face_down(card.owner) and card in round_.of(card.owner)[:2])  # or it is nudged
        shown_only = turning.turned_back(card) or _was_burned(card, round_)
        mistaken = left_alone or only_card or shown_only or _was_only_moved(card, track, others)
        if not track.believed or (mistaken and not round_.sweeping):
            if card.face_down:
                card.track, card.earlier_trail, card.glimpsed = None, [], track.card
            else:
                round_.cards.remove(card)


def _was_burned(card: Dealt, round_: Round) -> bool:
    """It was turned up by the dealer before any other, and left before the players had theirs."""
    opened = card.owner is None and card.since <= round_.first_card
    return opened and card.gone is not None and card.gone < round_.dealt_at and not round_.decided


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


def _never_moved(card: Dealt) -> bool:
    """It shows again where it lay, so what it was taken for is a twin or a misreading."""
    return card.earlier_track is not None and card.earlier_track.showing and card.earlier_track.gone is None


def _was_only_moved(card: Dealt, track: CardTrack, mates: Sequence[Dealt]) -> bool:
    """It was misread at first, and now reads as a card that left its place just as it came."""
    renamed = card.first_read not in (None, track.card)
    return renamed and any(mate.gone is not None and mate.could_be(track) for mate in mates)
