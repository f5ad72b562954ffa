"""The pictures that go with questions and fouls: each place as it last lay, with no hand in the way."""

from dataclasses import dataclass
from typing import cast

import cv2

from upcard.vision.following.follower import Follower
from upcard.vision.following.plan import Owner
from upcard.vision.look import Cover, Look
from upcard.vision.looking.registration import Mapping
from upcard.vision.sight import Picture, Point

MARGIN = 0.9  # card lengths around a place's cards and chips
RING = 0.7  # card lengths: the radius of the ring around a card in question
RING_COLOUR = (0, 200, 255)
WHOLE_TABLE_WIDTH = 960
QUALITY = 88


@dataclass(frozen=True, slots=True)
class _Crop:
    picture: Picture
    from_table: Mapping
    card_length: float
    round: int


class Evidence:
    def __init__(self) -> None:
        self._crops: dict[Owner, _Crop] = {}
        self._cards_shown: dict[Owner, int] = {}
        self._whole: _Crop | None = None

    def keep(self, picture: Picture, to_picture: Mapping, follower: Follower, look: Look | None) -> None:
        round_ = follower.round
        tracks = list(round_.tracks())
        glimpsed = round_.face_down(None) and any(t.showing and t not in tracks for t in follower.tracker.cards)
        if not tracks or glimpsed:
            return
        for owner in (None, *round_.hands):
            cards = round_.of(owner)
            seat = follower.seats.get(owner) if owner else None
            places = [card.at for card in cards] + [
                c.at for c in (seat.decoding.tracks if seat else ()) if c.gone is None
            ]
            first = owner not in self._crops or self._crops[owner].round != round_.number
            in_play = not round_.sweeping and all(card.track is None or card.track.gone is None for card in cards)
            # With no look, an arm may be in the way, so only a card that the last picture lacks is worth the risk.
            touched = any(map(look.ground.was_read, places)) if look else len(cards) != self._cards_shown.get(owner)
            clear = look is None or Cover.HIDDEN not in map(look.ground.cover, places)
            if cards and (first or (in_play and touched and clear)):
                self._crops[owner] = _crop(picture, to_picture, places, round_.ruler.card_length, round_.number)
                self._cards_shown[owner] = len(cards)
        if not round_.sweeping and (look is None or look.sight.cards or look.sight.chips):
            scale = min(WHOLE_TABLE_WIDTH / picture.shape[1], 1.0)
            small = cast(Picture, cv2.resize(picture, None, fx=scale, fy=scale))
            self._whole = _Crop(small, to_picture.then(Mapping(scale)), round_.ruler.card_length, round_.number)

    def jpeg(self, owner: Owner, ringed: Point | None = None, whole_table: bool = False) -> bytes | None:
        crop = self._whole if whole_table else self._crops.get(owner, self._whole)
        if crop is None:
            return None
        picture = crop.picture.copy()
        if ringed:
            x, y = crop.from_table(ringed)
            radius = RING * crop.card_length * crop.from_table.scale
            cv2.circle(picture, (round(x), round(y)), round(radius), RING_COLOUR, 2, cv2.LINE_AA)
        return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()


def _crop(picture: Picture, to_picture: Mapping, places: list[Point], card_length: float, number: int) -> _Crop:
    xs, ys = zip(*map(to_picture, places), strict=True)
    margin = MARGIN * card_length * to_picture.scale
    left = min(max(int(min(xs) - margin), 0), picture.shape[1] - 1)
    top = min(max(int(min(ys) - margin), 0), picture.shape[0] - 1)
    region = picture[top : max(int(max(ys) + margin), top + 1), left : max(int(max(xs) + margin), left + 1)]
    return _Crop(region.copy(), to_picture.then(Mapping(1, -complex(left, top))), card_length, number)
