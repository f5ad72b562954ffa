"""Short games for the follower's tests, and what to check of them."""

from upcard.engine import events as ev
from upcard.engine.rules import Rules

PLAIN = "Ana 10: 9S 7H 4D; Ben 20: KC 8D; dealer: 10H 6C 2S"
TWO_ROUNDS = PLAIN + "\n\nAna 10: 5C 6D 9H; Ben 10: QS QD; dealer: 7D JC"
SPLIT = "Ana 10: 8S 8D split 3C 9H / KD; Ben 10: JC 9D; dealer: 6H 10S 2D"
RESPLIT = "Ana 10: 8S 8D split 8C split 10H / 9H / KD; Ben 10: JC 9D; dealer: 7H 10S"
DOUBLE = "Ana 10: 6C 5D double 9S; Ben 10: 10S 8H; dealer: 9C 10H"
EARLY = "Ana 10: AS KH; Ben 10: 10S 6H QD; Cara 10: 9D 9H; dealer: 9C 8H"
FOUR_SEATS = "Ana 10: 9S 7H 4D; Ben 20: KC QD; Cara 10: JS 8H; Dev 10: 10D 9C; dealer: 10H 6C 2S"
WIN = "Ana 20: KS 9H; Ben 10: 10C 7D; dealer: 10H 8C"
TWO_DECKS = Rules(decks=2)


def assert_followed(followed):
    assert followed.rounds == followed.truth
    planted = {(n, code, who or None) for n, truth in enumerate(followed.truth, 1) for _, code, who in truth["calls"]}
    assert followed.fouls_shown == planted


def assert_settled(followed):
    """Nobody can see in which order two face-down cards were dealt."""
    assert [(line["net"], line["calls"]) for line in followed.rounds] == [(line["net"], []) for line in followed.truth]
    assert not followed.fouls_shown


def calls(followed):
    return [call for result in followed.rounds for call in result["calls"]]


def payments(followed):
    return {event.player: event.amount for event in followed.night.log if isinstance(event, ev.Paid)}
