"""Luck or skill tonight, and the season over every stored night."""

from fastapi import Response
from pydantic import Field, create_model

from upcard.api.live.season_book import Merge, SeasonNotes
from upcard.api.live.setup import Model
from upcard.api.web.context import TheSession, guest_router, host_router
from upcard.api.web.wire import json_response, model_of
from upcard.engine.codec import as_json
from upcard.engine.luck import LuckAndSkill
from upcard.engine.season import Season

guests = guest_router("Season")
router = host_router("Season")

SeasonView = create_model("SeasonView", __base__=model_of(Season, SeasonNotes), merges=(list[Merge], ...))


class Merges(Model):
    merges: list[Merge] = Field(max_length=500, description="Each makes `spelling` count as `name`.")


@guests.get("/luck", response_model=list[model_of(LuckAndSkill)])  # type: ignore[misc]
def get_luck(session: TheSession) -> Response:
    """How much of each player's gain tonight came from the cards, and what their choices cost."""
    return json_response(as_json(session.season_book.tonight()))


@router.get("/season", response_model=SeasonView)
def get_season(session: TheSession) -> Response:
    """Everyone's nights added up. Nights are summed up the first time, so ask again while any are `pending`."""
    merges = session.season_book.merges()
    season, notes = session.season_book.season(merges)
    return json_response(as_json(season) | as_json(notes) | {"merges": [merge.model_dump() for merge in merges]})


@router.put("/season/merges", response_model=SeasonView)
def put_merges(session: TheSession, body: Merges) -> Response:
    """Replace the list of spellings that are one person. No stored night changes."""
    session.season_book.set_merges(body.merges)
    return get_season(session)
