"""Playing a night, and looking after past ones."""

from typing import Literal

from fastapi import Response
from pydantic import Field

from upcard.api.exports import export
from upcard.api.live.setup import Model, Text
from upcard.api.store import Listing
from upcard.api.web.context import TheSession, host_router, state_response
from upcard.api.web.wire import HostEvent, State, json_response, model_of
from upcard.engine.codec import as_json, decode_event
from upcard.engine.errors import UpcardError

EXPORTS = {"notation": ("txt", "text/plain"), "csv": ("csv", "text/csv"), "json": ("json", "application/json")}

router = host_router("Nights")


class Events(Model):
    events: list[HostEvent] = Field(min_length=1, max_length=200)
    night: Text | None = Field(default=None, description="If given, the events are refused when another night is open.")


@router.post("/events", response_model=State)
def post_events(session: TheSession, body: Events) -> Response:
    """Log events as the host, all or none, and answer once they are on disk. A repeated `id` applies once."""
    session.act([decode_event(event.model_dump(exclude_unset=True)) for event in body.events], body.night)
    return state_response(session)


@router.get("/nights", response_model=list[model_of(Listing, name="NightSummary")])  # type: ignore[misc]
def list_nights(session: TheSession) -> Response:
    """Every stored night."""
    return json_response(as_json(session.store.list()))


@router.post("/nights", response_model=State)
def begin_night(session: TheSession) -> Response:
    """Begin a night from the table of the set-up. The night that was open is kept."""
    session.begin_night()
    return state_response(session)


@router.post("/nights/{night}/open", response_model=State)
def open_night(session: TheSession, night: Text) -> Response:
    """Put a past night on the scoreboard, to look through, correct or carry on."""
    session.writer.reopen(night)
    return state_response(session)


@router.get(
    "/nights/{night}/export",
    response_class=Response,
    responses={200: {"content": {media: {} for _, media in EXPORTS.values()}}},
)
def export_night(session: TheSession, night: Text, format: Literal["notation", "csv", "json"] = "json") -> Response:
    """A night as game notation, a spreadsheet or JSON."""
    suffix, media = EXPORTS[format]
    text = export(session.store.read(night), format)
    return Response(text, media_type=media, headers={"content-disposition": f'attachment; filename="night.{suffix}"'})


@router.delete("/nights/{night}", status_code=204)
def delete_night(session: TheSession, night: Text) -> None:
    """Delete a night with its pictures and recordings."""
    if night == session.writer.current.id:
        raise UpcardError("That night is on the scoreboard: begin or open another first.")
    session.store.delete(night)
