"""Setting up from the picture: the practice round, last time's table, and what to hand out."""

from typing import Annotated

from fastapi import Response
from pydantic import BaseModel, Field

from upcard.api.live.last_view import Likeness
from upcard.api.live.practice import PracticeRound, seated
from upcard.api.live.setup import Amount, Model, Name, Table
from upcard.api.live.shapes import shape_of
from upcard.api.live.writer import rehearse
from upcard.api.web.coaching import Coaching, FlatBets, coach
from upcard.api.web.context import TheSession, host_router
from upcard.api.web.routes.camera import data_url
from upcard.api.web.routes.sight import not_sending
from upcard.api.web.wire import json_response, model_of
from upcard.engine.codec import as_json
from upcard.engine.errors import UpcardError
from upcard.engine.hand_out import HandOut, hand_out
from upcard.engine.money import read_amount
from upcard.vision.setting_up.coaching import DARK
from upcard.vision.setting_up.practice import RECENT
from upcard.vision.setting_up.sight_check import is_dark

DEAL = "Deal each player two cards beside their bet, and the dealer one card up and one down."
GO_ON = "Go on until the picture shows a bet and a card for each player, and the dealer's card up and card down."
UNDEALT = "Deal a card to {}, where only a pile of chips has been seen."

router = host_router("Practice round")


class KindOfChip(BaseModel):
    colour: str
    picture: str = Field(description="A small JPEG of one such chip, as a data URL.")


class PracticeReport(Coaching):
    table: Table | None = Field(description="The set-up's table at the seats that were found. Nothing is saved.")
    kinds: list[KindOfChip]
    piles: list[dict[str, int]] = Field(description="The chips of each seat whose pile could be counted, by kind.")


class Comparison(BaseModel):
    view: Likeness = Field(description="Whether the camera stands as it did when the seats were marked.")
    table: Table = Field(description="With its positions followed, if it has `shifted`. The next night begins so.")


class ChipSet(Model):
    chips: dict[Name, Amount] = Field(min_length=1, max_length=20, description="Value by colour.")
    stack: Annotated[Amount, Field(gt=0)] = Field(description="What each player starts with.")
    box: dict[Name, Annotated[int, Field(ge=0, le=100_000)]] = Field(
        default={}, max_length=20, description="How many there are of each colour, where that is known."
    )


@router.get("/camera/practice")
def watch_practice(session: TheSession, flat: FlatBets = False) -> PracticeReport:
    """Read the newest frame, and add it to the practice round. Ask every second or two while one is dealt."""
    picture = session.picture_to_study()
    reading = session.practice.read(picture)
    view, known = session.memory.last_view.compare(session.memory.table, picture)
    found, seats = None, reading.found[1] if reading.found else []
    if reading.found:
        found = seated(known, *reading.found).model_copy(update={"shape": shape_of(picture)})
    table = found or (known if view in ("same", "shifted") else Table())
    unseated = [DARK if is_dark(picture) else GO_ON if reading.scene.sights[-1].cards else DEAL]
    coaching = coach(picture, reading.scene, table, flat, not_sending(session) or ([] if table.layout() else unseated))
    undealt = [UNDEALT.format(guest.name) for guest, seat in zip(table.players, seats, strict=False) if not seat.dealt]
    coaching.problems += undealt
    coaching.instruction = coaching.instruction or next(iter(undealt), None)
    return PracticeReport(
        **dict(coaching),
        table=found,
        kinds=[KindOfChip(colour=kind.colour, picture=data_url(kind.jpeg())) for kind in reading.kinds],
        piles=[seat.chips for seat in seats if seat.chips],
    )


@router.delete("/camera/practice", status_code=204)
def forget_practice(session: TheSession) -> None:
    """Begin the practice round afresh."""
    session.practice.forget()


@router.get("/camera/suggestion")
def suggest_seats(session: TheSession) -> Table:
    """The table of the set-up, with its positions found from a practice deal that lies there now. Nothing is saved."""
    table = session.memory.table
    if found := PracticeRound(session.recognition).read(session.newest_picture(), RECENT).found:
        dealer_at, seats = found
        for offered in ([seat for seat in seats if seat.dealt], seats):
            if len(offered) == len(table.players):
                return seated(table, dealer_at, offered)
    raise UpcardError("No practice deal shows: deal one card to each player and two to the dealer, or tap instead.")


@router.get("/camera/comparison")
def compare_with_last_time(session: TheSession) -> Comparison:
    """Check the remembered table against the newest frame."""
    view, table = session.memory.last_view.compare(session.memory.table, session.picture_to_study())
    return Comparison(view=view, table=table)


@router.post("/setup/hand-out", response_model=model_of(HandOut))
def suggest_hand_out(session: TheSession, chip_set: ChipSet) -> Response:
    """What to give each player of the set-up from these chips, and whether they can pay every blackjack."""
    table = session.memory.table
    with_chips = Table(rules=table.rules, chips=chip_set.chips)
    rehearse(with_chips.opening_events())
    file, stack = with_chips.to_file(), read_amount(chip_set.stack)
    return json_response(as_json(hand_out(file.chips, stack, len(table.players) or 1, file.rules, chip_set.box)))
