"""Counting piles of chips: from the camera, or from a close-up photo."""

import base64
from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from upcard.api.web.context import TheSession, host_router
from upcard.api.web.routes.camera import PictureBody, small_jpeg
from upcard.api.web.routes.sight import not_sending
from upcard.engine.errors import UpcardError
from upcard.engine.events import PileCounted
from upcard.vision.close_up import stacks_in
from upcard.vision.pictures import decode_picture
from upcard.vision.tally import Hindrance, Pile

MAX_PHOTO_PIXELS = 65_000_000
SHOWN_WIDTH = 960

router = host_router("Checks and counts")


class StackInPhoto(BaseModel):
    colours: list[str] = Field(description="One name a chip, from the top down.")
    sure: bool
    box: list[float] = Field(description="Left, top, right and bottom, in fractions of the photo's width and height.")


class Count(BaseModel):
    player: str | None
    value: float | None = Field(description="Null if the chips cannot be counted for sure.")
    chips: dict[str, int]
    hindrance: Hindrance | None = Field(default=None, description="Why the camera could not count the pile.")
    best: float | None = Field(default=None, description="A photo's value, sure or not. Null if a colour has no value.")
    stacks: list[StackInPhoto] = Field(default=[], description="In a photo, from left to right.")
    picture: str | None = Field(default=None, description="The photo, upright and small, as a JPEG in base 64.")


@router.post("/tally")
def count_piles(session: TheSession) -> list[Count]:
    """Count each player's pile from the camera, and log the counts that are sure."""
    with session.watcher() as watcher:
        counted = watcher.piles()
    if hindrance := not_sending(session):
        raise UpcardError(f"Nothing was counted. {hindrance[0]}")
    unseen = {
        player.name: Pile(None, {}, "hidden")
        for player in session.writer.current.view.players
        if player.status != "left"
    }
    piles = unseen | counted
    sure = {name: pile.value for name, pile in piles.items() if pile.value is not None}
    session.act([PileCounted(source="camera", player=name, amount=value) for name, value in sure.items()])
    return [
        Count(player=name, value=_value(pile), chips=dict(pile.chips), hindrance=pile.hindrance)
        for name, pile in piles.items()
    ]


@router.post("/tally/photo")
def count_photo(
    session: TheSession,
    photo: PictureBody,
    picture: Annotated[bool, Query(description="Send the photo back in a form that any browser shows.")] = False,
) -> Count:
    """Count the chips in a close-up. Nothing is logged: send `pile_counted` for that."""
    pixels, values = decode_picture(photo, MAX_PHOTO_PIXELS), session.writer.current.view.chips
    stacks = stacks_in(pixels, session.recognition.read_photo, values)
    pile = Pile.of((stack.colours for stack in stacks), values)
    return Count(
        player=None,
        value=_value(pile) if all(stack.sure for stack in stacks) else None,
        chips=dict(pile.chips),
        best=_value(pile) if stacks else 0,
        stacks=[StackInPhoto(colours=list(s.colours), sure=s.sure, box=[round(x, 3) for x in s.box]) for s in stacks],
        picture=base64.b64encode(small_jpeg(pixels, SHOWN_WIDTH)).decode() if picture else None,
    )


def _value(pile: Pile) -> float | None:
    return None if pile.value is None else float(pile.value)
