"""The caller, the lesson and the guide for a new dealer."""

from dataclasses import replace
from typing import Annotated
from uuid import uuid4

from fastapi import Response
from pydantic import Field

from upcard.api.live.setup import Model, Text
from upcard.api.live.show import Caller, Replay
from upcard.api.web.context import TheSession, guest_router, host_router, state_response
from upcard.api.web.wire import State, json_response, model_of
from upcard.engine.codec import as_json
from upcard.engine.dealing_record import DealingRecord, dealing_records
from upcard.engine.errors import UpcardError

guests = guest_router("Show")
router = host_router("Show")


class HandToReplay(Model):
    round: int = Field(ge=1)
    player: Text | None = None


class ShowChange(Model):
    """A field that is left out stays as it is."""

    caller: Caller = "full"
    speaker: Text | None = Field(default=None, description="The id that a console gave itself; null: the scoreboard.")
    sounds: bool = True
    tutorial: Annotated[int, Field(ge=0, le=99)] | None = Field(default=None, description="The lesson's step.")
    real_cards: bool = False
    guide: bool = False
    replay: HandToReplay | None = None


@router.patch("/show", response_model=State)
def change_show(session: TheSession, change: ShowChange) -> Response:
    """Choose the caller, turn the lesson's pages, guide the dealer, or send a hand to the television."""
    fields = change.model_dump(exclude_unset=True)
    with session.writer.reading() as night:
        if hand := change.replay:
            if hand.round > night.round_number:
                raise UpcardError(f"There is no round {hand.round}.")
            fields["replay"] = Replay(uuid4().hex, hand.round, hand.player)
        show = replace(session.show, **fields)
        mid_round = session.writer.current.view.round.phase != "betting"
        if show.holds_camera and not session.show.holds_camera and session.camera and mid_round:
            raise UpcardError("Finish this round first: the camera keeps no score during a lesson with real cards.")
        session.put_on(show)
    return state_response(session)


@guests.get("/show/cards")
def get_lesson_cards(session: TheSession) -> list[str]:
    """The cards on the table during a lesson with real cards. At any other time, none."""
    camera = session.camera
    if not (session.show.holds_camera and camera and camera.state == "paused" and camera.picture is not None):
        return []
    with camera.watcher() as watcher:
        return [mark.label for mark in sorted(watcher.marks(), key=lambda mark: mark.at) if mark.kind == "card"]


@guests.get("/dealing", response_model=list[model_of(DealingRecord)])  # type: ignore[misc]
def get_dealing(session: TheSession) -> Response:
    """How accurately each of tonight's dealers has dealt and paid."""
    with session.writer.reading() as night:
        rounds = night.rounds()
    return json_response(as_json(dealing_records(rounds)))
