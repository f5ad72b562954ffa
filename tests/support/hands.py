"""Builders that let a test of the engine read as a hand."""

from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine.cards import read_card
from upcard.engine.night import Night
from upcard.engine.notation import score
from upcard.engine.rules import Rules

CHIPS = {"green": Fraction(25), "blue": Fraction(10), "red": Fraction(5)}


def settle(game, **settings):
    """The result of a typed round. A semicolon stands for a new line."""
    return score(game.replace(";", "\n"), Rules().changed(settings))[-1]


def codes(result, level="foul"):
    return sorted(call.code for call in result.calls if call.level == level)


def counted(hand):
    return " ".join(str(shown.card or "?") for shown in hand.cards if not shown.burned)


class LiveTable:
    """A night fed one event at a time, by the camera unless `source` says otherwise."""

    def __init__(self, *players, chips=None, **settings):
        self.night = Night()
        self.night.apply(ev.RulesChanged(rules=Rules().changed(settings), source="typed"))
        self.night.apply(ev.ChipsChanged(chips=chips or {}, source="typed"))
        for player in players or ["Ana"]:
            self.night.apply(ev.PlayerJoined(player=player, source="typed"))

    def send(self, kind, source="camera", **values):
        if issubclass(kind, ev.RoundEvent):
            values.setdefault("round", self.night.round_number)
        if isinstance(values.get("card"), str):
            values["card"] = read_card(values["card"])
        if values.get("amount") is not None:
            values["amount"] = Fraction(values["amount"])
        event = kind(source=source, **values)
        self.night.apply(event)
        return event.id

    def tap(self, kind, **values):
        return self.send(kind, source="host", **values)

    def deal(self, player, cards, **values):
        """Returns the cards' ids. A '?' is dealt face down."""
        return [self.send(ev.CardDealt, player=player, card=None if c == "?" else c, **values) for c in cards.split()]

    def play(self, player, cards, bet=10):
        self.send(ev.BetPlaced, player=player, amount=bet, basis="seen")
        return self.deal(player, cards)

    def sweep(self):
        self.send(ev.RoundClosed)
        return self.view.last_round

    def play_round(self, dealer, bet=10, **hands):
        """Returns the ids of each player's cards."""
        ids = {player: self.play(player, cards, bet) for player, cards in hands.items()}
        self.deal(None, dealer)
        self.sweep()
        return ids

    @property
    def view(self):
        return self.night.view()

    @property
    def round(self):
        return self.view.round

    @property
    def balances(self):
        return {player.name: player.balance for player in self.view.players}

    def standing(self, name):
        return next(player for player in self.view.players if player.name == name)
