"""Which of the camera's pictures are kept with the night."""

from collections.abc import Sequence
from uuid import uuid4

from upcard.api.live.album import Album, hand_picture_id
from upcard.engine.events import CardDealt, Event, PictureTaken, RoundClosed
from upcard.engine.results import RoundResult
from upcard.engine.view import NightView
from upcard.vision.watcher import Watcher


def picture_hands(album: Album, watcher: Watcher, events: Sequence[Event], view: NightView) -> None:
    """Keep each hand as it last lay: whenever it gets a card, and once more as its round is swept."""
    hands = {(event.round, event.player) for event in events if isinstance(event, CardDealt)}
    if any(isinstance(event, RoundClosed) for event in events) and (swept := _just_swept(view)):
        hands |= {(swept.number, name) for name in [None, *(player.name for player in swept.players)]}
    for number, player in hands:
        if jpeg := watcher.picture_of(player):
            album.keep(hand_picture_id(number, player), jpeg)


def picture_fouls(album: Album, watcher: Watcher, view: NightView) -> list[PictureTaken]:
    """Keep a picture for each foul that has none, and return the events that say so."""
    taken = []
    for call in (_just_swept(view) or view.round).calls:
        if call.level == "foul" and not call.picture and (jpeg := watcher.picture_of(call.player)):
            picture = uuid4().hex
            album.keep(picture, jpeg)
            taken.append(PictureTaken(source="camera", round=call.round, picture=picture, call=call.key))
    return taken


def _just_swept(view: NightView) -> RoundResult | None:
    """The last round, until the next deal replaces the watcher's pictures of it."""
    return view.last_round if view.round.phase == "betting" else None
