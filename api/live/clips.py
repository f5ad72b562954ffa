"""Cuts a round's tape to what shows one call or one hand, and says what to ring."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from upcard.api.live.tape import DEALER, LEAD_IN, Piece, Still
from upcard.engine.results import Call

ABOUT_CHIPS = ("wrong_payout", "bet_changed", "bet_outside_limits", "bad_insurance", "unsure_bet", "unsure_payment")
ABOUT_BOTH = ("not_blackjack", "bad_double", "bad_split")
HAND_LEAD_IN = 6

Renames = Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Ring:
    """A card or a stack to ring."""

    chips: bool
    x: float  # fractions of the picture's width and height
    y: float
    size: float  # a fraction of its width


@dataclass(frozen=True, slots=True)
class Shot:
    picture: int
    covered: bool  # the dealer's side is blanked, as the hole card was still a secret
    rings: tuple[Ring, ...]


def clip_of_call(stills: Sequence[Still], call: Call, renames: Renames) -> list[Shot]:
    """The seconds before the seat first held all its cards or, for a call about chips, the most chips."""
    owner, settled = call.player or DEALER, _settled(stills, renames)
    chips, cards = call.code in ABOUT_CHIPS + ABOUT_BOTH, call.code not in ABOUT_CHIPS

    def fullness(number: int) -> tuple[float, ...]:
        own = [piece for piece in settled[number] if piece.owner == owner]
        stacks = [piece for piece in own if piece.chips]
        if not chips:
            return (len(own) - len(stacks), sum(bool(piece.label) for piece in own if not piece.chips))
        dealers = sum(piece.owner == DEALER and bool(piece.label) for piece in settled[number])
        return sum(map(_worth, stacks)), len(own), dealers

    seen = [number for number, pieces in settled.items() if any(piece.owner == owner for piece in pieces)]
    if not seen:
        return []
    last = max(seen, key=fullness)
    ringed = [piece for piece in settled[last] if piece.owner == owner and (chips if piece.chips else cards)]
    return [_shot(stills, each, ringed if each == last else ()) for each in range(max(last - LEAD_IN, 0), last + 1)]


def clip_of_hand(stills: Sequence[Still], player: str | None, renames: Renames) -> list[Shot]:
    """Each change to a player's cards and chips, and to the dealer's. With no player, the whole round."""
    if player is None:
        return [_shot(stills, number, ()) for number in range(len(stills))]
    shots: dict[int, Shot] = {}
    before: list[tuple[str, str]] = []
    for number, pieces in _settled(stills, renames).items():
        lying = sorted((piece.owner, piece.label) for piece in pieces if piece.owner in (player, DEALER))
        if lying != before:
            for earlier in range(max(number - HAND_LEAD_IN, 0), number):
                shots.setdefault(earlier, _shot(stills, earlier, ()))
            shots[number] = _shot(stills, number, [piece for piece in pieces if piece.owner == player])
        before = lying
    return [shots[number] for number in sorted(shots)]


def _settled(stills: Sequence[Still], renames: Renames) -> dict[int, list[Piece]]:
    """What lay on the table after each change, under today's names."""
    settled = {}
    for number, still in enumerate(stills):
        if still.pieces is not None:
            pieces = list(still.pieces)
            for old, new in renames[still.renames :]:
                pieces = [replace(piece, owner=new) if piece.owner == old else piece for piece in pieces]
            settled[number] = pieces
    return settled


def _worth(stack: Piece) -> float:
    try:
        return float(stack.label)
    except ValueError:  # it could not be counted
        return 0


def _shot(stills: Sequence[Still], number: int, ringed: Sequence[Piece]) -> Shot:
    return Shot(number, stills[number].covered, tuple(Ring(each.chips, each.x, each.y, each.size) for each in ringed))
