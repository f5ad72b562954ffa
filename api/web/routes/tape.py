"""The tape of a call or a hand, for every guest."""

from contextlib import suppress

from fastapi import HTTPException, Response

from upcard.api.live.clips import Shot, clip_of_call, clip_of_hand
from upcard.api.live.tape import Reel
from upcard.api.web.context import JpegResponse, TheSession, guest_router
from upcard.api.web.wire import json_response, model_of
from upcard.engine.codec import as_json

router = guest_router("Tape")


@router.get("/rounds/{number}/tape", response_model=list[model_of(Shot)])  # type: ignore[misc]
def get_tape(session: TheSession, number: int, call: str | None = None, player: str | None = None) -> Response:
    """The pictures that show a call, given its key, or a player's hand, or the round. Empty if none was kept."""
    with session.writer.reading() as night:
        if not 1 <= number <= night.round_number:
            raise HTTPException(404, "There is no such round.")
        calls, current = night.round(number).calls, session.writer.current
    stills = Reel(current.album.folder, number).stills() if current.album else []
    if call is None:
        return json_response(as_json(clip_of_hand(stills, player, current.renames)))
    if (made := next((each for each in calls if each.key == call), None)) is None:
        raise HTTPException(404, "There is no such call.")
    return json_response(as_json(clip_of_call(stills, made, current.renames)))


@router.get("/rounds/{number}/tape/{picture}", response_class=JpegResponse)
def get_tape_picture(session: TheSession, number: int, picture: int) -> Response:
    """One picture of the tape. They play at four a second."""
    if (album := session.writer.current.album) and picture >= 0:
        reel = Reel(album.folder, number)
        with suppress(IndexError, OSError):
            return JpegResponse(reel.jpeg(reel.stills()[picture]))
    raise HTTPException(404, "There is no such picture.")
