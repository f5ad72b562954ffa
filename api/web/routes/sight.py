"""Asking the recogniser: the sight check, the deck check, and teaching it."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, Field

from upcard.api.live.seat_check import MOVED
from upcard.api.live.session import Session
from upcard.api.live.setup import Model, Name, Position, Table, Text
from upcard.api.live.shapes import OTHER_SHAPE, is_same_shape, shape_of
from upcard.api.web.coaching import Coaching, FlatBets, coach
from upcard.api.web.context import TheSession, host_router
from upcard.engine.cards import read_card
from upcard.vision.deck_check import check_deck
from upcard.vision.recogniser import Recogniser
from upcard.vision.sight import Picture, Point

NOT_SENDING = {
    "lost": "The camera has stopped sending pictures: plug it in again, or wake the phone.",
    "ended": "The film has ended, so there is no table to look at.",
}

router = host_router("Checks and counts")


class CardInSight(BaseModel):
    card: str
    at: Point = Field(description="Its corner, in fractions of the picture's width and height.")
    suspect: bool = Field(description="Read badly, or seen more often than the decks hold it.")


class ChipInSight(BaseModel):
    colour: str
    at: Point


class SightReport(Coaching):
    deck: list[str] = Field(description="What is missing, doubled or read badly, if the whole deck is spread out.")
    cards: list[CardInSight]
    chips: list[ChipInSight]
    taught_cards: int
    taught_chips: int


class ChipLesson(Model):
    at: Position
    colour: Name


class BeanLesson(Model):
    name: Name


class CardLesson(Model):
    at: Position
    card: Text = Field(examples=["QH"])


@router.get("/camera/sight")
def check_camera(
    session: TheSession,
    decks: Annotated[int, Query(ge=1, le=8)] = 1,
    tonight: Annotated[bool, Query(description="Check the seats of the night in play, not the next one's.")] = False,
    flat: FlatBets = True,
) -> SightReport:
    """Read the newest frame afresh."""
    picture, lessons = session.picture_to_study(), session.recognition.recogniser().lessons
    height, width = picture.shape[:2]
    reading = session.practice.read(picture)
    sight = reading.scene.sights[-1]
    deck = check_deck(sight.cards, decks)
    suspects = (*deck.doubled, *deck.doubtful)
    view = session.writer.current.view
    table = session.memory.tonight(view) if tonight else session.memory.table
    gone = {player.name for player in view.players if tonight and player.status == "left"}
    table = table.with_players(guest for guest in table.players if guest.name not in gone)
    likeness, table = session.memory.last_view.compare(table, picture)
    stale, moved = not_sending(session), [MOVED] if likeness == "different" else []

    def placed(at: Point) -> Point:
        return round(at[0] / width, 3), round(at[1] / height, 3)

    return SightReport(
        **dict(coach(picture, reading.scene, table, flat, stale or _unmarked(table, picture) or moved)),
        deck=stale or deck.sentences(),
        cards=[CardInSight(card=str(s.card), at=placed(s.corners[0].at), suspect=s in suspects) for s in sight.cards],
        chips=[ChipInSight(colour=stack.colours[0], at=placed(stack.at)) for stack in sight.chips],
        taught_cards=len(lessons.cards),
        taught_chips=len(lessons.chips),
    )


@router.post("/lessons/chips", status_code=204)
def teach_chip(session: TheSession, lesson: ChipLesson) -> None:
    """Chips that look like the one at this place are this colour from now on."""
    picture = session.newest_picture()
    session.recognition.teach(
        lambda recogniser: recogniser.teach_chip(picture, _pixels(lesson.at, picture), lesson.colour)
    )


@router.post("/lessons/beans")
def teach_beans(session: TheSession, lesson: BeanLesson) -> list[Point]:
    """Count things like the few that lie around one face-up card, once this name has a value. Gives their places."""
    picture = session.newest_picture()
    shown = session.recognition.teach(lambda recogniser: recogniser.teach_beans(picture, lesson.name))
    return [(round(x / picture.shape[1], 4), round(y / picture.shape[0], 4)) for x, y in shown]


@router.post("/lessons/cards", status_code=204)
def teach_card(session: TheSession, lesson: CardLesson) -> None:
    """Print like that of the corner at this place is this rank and suit from now on."""
    picture, card = session.newest_picture(), read_card(lesson.card)
    session.recognition.teach(lambda recogniser: recogniser.teach_card(picture, _pixels(lesson.at, picture), card))


@router.delete("/lessons/{subject}", status_code=204)
def forget(session: TheSession, subject: Literal["chips", "beans", "cards"]) -> None:
    """Forget all that was taught about chips, beans or cards."""

    def unlearn(recogniser: Recogniser) -> None:
        recogniser.lessons = replace(recogniser.lessons, **{subject: ()})

    session.recognition.teach(unlearn)


def not_sending(session: Session) -> list[str]:
    state = session.camera.source.state if session.camera else None
    return [NOT_SENDING[state]] if state in NOT_SENDING else []


def _unmarked(table: Table, picture: Picture) -> list[str]:
    names = [guest.name for guest in table.players if guest.cards_at is None]
    if len(names) == len(table.players):
        return ["No seat is marked: show the camera where each player's cards land."]
    if names := names + ([] if table.dealer_at else ["the dealer"]):
        return [f"No place is marked for {', '.join(names)}: show the camera where those cards land."]
    return [] if is_same_shape(shape_of(picture), table.shape) else [OTHER_SHAPE]


def _pixels(at: Position, picture: Picture) -> Point:
    return at[0] * picture.shape[1], at[1] * picture.shape[0]
