"""What every guest may read."""

import io
from collections.abc import AsyncIterable
from dataclasses import dataclass
from typing import Annotated

import segno
from fastapi import HTTPException, Query, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from upcard.api.live.album import hand_picture_id
from upcard.api.web.context import JpegResponse, SvgResponse, TheSession, TheSite, guest_router, state_response
from upcard.api.web.wire import State, json_response, model_of
from upcard.engine.codec import as_json
from upcard.engine.results import RoundResult
from upcard.engine.steps import Step

HEARTBEAT = 5.0  # seconds

router = guest_router("Scoreboard")


@dataclass(frozen=True, slots=True)
class HandPicture:
    player: str | None
    picture: str


@dataclass(frozen=True, slots=True)
class RoundExtras:
    pictures: tuple[HandPicture, ...]
    rulings: tuple[Step, ...]  # the host's voids and overrulings


@router.get("/state", response_model=State)
async def get_state(session: TheSession) -> Response:
    """The night as it stands. A balance includes every closed round."""
    return state_response(session)


@router.get("/events", response_class=EventSourceResponse)
async def follow_events(request: Request, site: TheSite) -> AsyncIterable[ServerSentEvent]:
    """A `state` event at once and after every change, and a `heartbeat` after five quiet seconds."""
    async for state in site.session.broadcast.follow(HEARTBEAT):
        if not site.network.is_ours(request.url.hostname or ""):
            return  # the home network has been closed since this viewer came
        yield ServerSentEvent(event="state" if state else "heartbeat", raw_data=state or "{}")


@router.get("/rounds", response_model=list[model_of(RoundResult)])  # type: ignore[misc]
def list_rounds(
    session: TheSession,
    before: Annotated[int | None, Query(ge=1)] = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> Response:
    """Closed rounds, the newest first."""
    with session.writer.reading() as night:
        newest = min(before or night.round_number, night.round_number) - 1
        rounds = [night.round(number) for number in range(newest, max(newest - limit, 0), -1)]
    return json_response(as_json(rounds))


@router.get("/rounds/{number}", response_model=model_of(RoundResult, RoundExtras, name="RoundWithPictures"))
def get_round(session: TheSession, number: int) -> Response:
    """One round, open or closed, with the camera's last picture of each hand."""
    with session.writer.reading() as night:
        if not 1 <= number <= night.round_number:
            raise HTTPException(404, "There is no such round.")
        result, rulings, album = night.round(number), night.rulings_in(number), session.writer.current.album
    seats = [HandPicture(name, hand_picture_id(number, name)) for name in [None, *(p.name for p in result.players)]]
    extras = RoundExtras(tuple(seat for seat in seats if album and album.has(seat.picture)), rulings)
    return json_response(as_json(result) | as_json(extras))


@router.get("/pictures/{picture:path}", response_class=JpegResponse)
def get_picture(session: TheSession, picture: str) -> Response:
    """The picture that a call, a question or a round names."""
    album = session.writer.current.album
    if not (album and album.has(picture)):
        raise HTTPException(404, "There is no such picture.")
    return JpegResponse(album.read(picture))


@router.get("/guest-code", response_class=SvgResponse)
def get_guest_code(site: TheSite) -> Response:
    """A QR code of the guests' page on the home network, which leads on to the scoreboard."""
    return qr_response(site.network.guests_page)


def qr_response(url: str | None) -> Response:
    if url is None:
        raise HTTPException(404, "Upcard is not open to the home network.")
    drawing = io.BytesIO()
    segno.make_qr(url).save(drawing, kind="svg", omitsize=True, border=3, light="#fff")
    return SvgResponse(drawing.getvalue(), headers={"cache-control": "no-store"})
