"""A guest's own seat, and the host's say in which phone plays it."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request, Response
from fastapi.security import HTTPBearer
from pydantic import Field

from upcard.api.live.phones import Phone
from upcard.api.live.session import Session
from upcard.api.live.setup import Amount, Model, Text
from upcard.api.web.context import TheSession, guest_router, host_router, state_response
from upcard.api.web.guard import bearer
from upcard.api.web.wire import State, json_response, model_of
from upcard.engine.codec import as_json
from upcard.engine.guest import GuestAction, Offer, advice_to, guests_event, offers_to
from upcard.engine.money import read_amount
from upcard.engine.view import Advice

SEAT_KEY = HTTPBearer(auto_error=False, scheme_name="SeatKey", description="The `key` of a request for a seat.")

guests = guest_router("Phones")
router = host_router("Phones")


@dataclass(frozen=True, slots=True)
class SeatView:
    version: int  # of the state that it goes with
    offers: tuple[Offer, ...]  # what an allowed phone may do now
    advice: Advice | None


@dataclass(frozen=True, slots=True)
class SeatKey:
    key: str


class SeatRequest(Model):
    player: Text


class SeatTap(Model):
    round: int
    action: GuestAction
    hand: int = 0
    amount: Amount | None = Field(default=None, description="Of a bet; 0 skips the round.")


def _allowed_phone(request: Request, session: Session) -> Phone:
    with session.writer.reading():
        phone = session.phones.holder_of(bearer(request.headers), session.writer.current)
    if not (phone and phone.allowed):
        raise HTTPException(401, "The host has not allowed this phone to play.", {"www-authenticate": "Bearer"})
    return phone


def _require_consent(request: Request, session: TheSession, _: Annotated[object, Depends(SEAT_KEY)]) -> None:
    _allowed_phone(request, session)


@guests.get("/seat", response_model=model_of(SeatView))
def get_seat(session: TheSession, player: Text) -> Response:
    """What one player may do from a phone now, and the coach's advice, whether or not the scoreboard shows any."""
    with session.writer.reading() as night:
        view, offers = session.writer.current.view, offers_to(player, night)
    return json_response(as_json(SeatView(view.version, offers, advice_to(player, view.round))))


@guests.post("/seat/requests", response_model=model_of(Phone, SeatKey, name="PhoneWithKey"))
def ask_for_seat(session: TheSession, body: SeatRequest) -> Response:
    """Ask the host to let this phone play a seat. The key is of no use until the host allows it."""
    with session.writer.reading():
        phone, key = session.phones.ask(body.player, session.writer.current)
        session.publish()
    return json_response(as_json(phone) | as_json(SeatKey(key)))


@guests.post("/seat/taps", response_model=State, dependencies=[Depends(_require_consent)])
def tap_for_seat(request: Request, session: TheSession, tap: SeatTap) -> Response:
    """Take up one of the `offers` of the key's own seat, in the open round."""
    amount = None if tap.amount is None else read_amount(tap.amount)
    with session.writer.reading() as night:
        phone = _allowed_phone(request, session)  # again, now that no revoking can slip in between
        session.act([guests_event(phone.player, night, tap.round, Offer(tap.action, tap.hand), amount)])
    return state_response(session)


@router.put("/phones/{phone}", response_model=State)
def allow_phone(session: TheSession, phone: Text) -> Response:
    """Let one of the state's `phones` play its seat for the rest of the night, in place of any other."""
    with session.writer.reading():
        session.phones.allow(phone, session.writer.current)
        session.publish()
    return state_response(session)


@router.delete("/phones/{phone}", response_model=State)
def revoke_phone(session: TheSession, phone: Text) -> Response:
    """Turn a request down, or take consent back. What the phone has already done stands."""
    with session.writer.reading():
        try:
            session.phones.revoke(phone, session.writer.current)
        finally:
            session.publish()
    return state_response(session)
