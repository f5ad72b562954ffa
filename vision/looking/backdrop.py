"""What a lookout needs to carry on from another: how the bare table looks, and where it lies in the picture."""

from dataclasses import dataclass

from upcard.vision.looking.motion import CHANGED
from upcard.vision.looking.registration import Mapping, camera_move
from upcard.vision.looking.thumbnail import Grid, Thumbnail, difference
from upcard.vision.sight import Picture

MOST_CHANGED = 0.4  # of the picture: more than cards, chips and arms ever cover


@dataclass(frozen=True, slots=True, eq=False)
class Backdrop:
    seen: Thumbnail
    bare: Grid
    to_picture: Mapping
    shape: tuple[int, ...]

    def is_shown_by(self, picture: Picture) -> bool:
        """Is this the same table, through a camera that has at most been knocked?"""
        if picture.shape != self.shape:
            return False
        now = Thumbnail.of(picture)
        unmoved = (difference(now.levels, self.seen.levels) > CHANGED).mean() < MOST_CHANGED
        return bool(unmoved) or camera_move(self.seen.detail, now.detail) is not None
