"""Hands that ended before the dealer played: by even money, by surrender, or by a bust on a card that was missed."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from upcard.engine import events as ev
from upcard.engine import hands as worth
from upcard.engine.cards import Card
from upcard.vision.following import tuning
from upcard.vision.following.chips.seat import SeatChips
from upcard.vision.following.hands import Dealt, Hand
from upcard.vision.following.round import Round
from upcard.vision.following.teller import Choice, Doubt, Teller

LEAST_BUSTABLE = 12


class EarlyLeavers:
    def __init__(self, round_: Round, seats: Mapping[str, SeatChips], teller: Teller) -> None:
        self._round, self._seats, self._teller = round_, seats, teller
        self._guesses: dict[tuple[str, int], Dealt] = {}

    def explain(self, now: float) -> tuple[dict[str, dict[tuple[ev.Action, int], Choice]], list[Doubt]]:
        """Each player's choices, and a question about any other hand."""
        round_, doubts = self._round, []
        self._guesses = {}
        found: dict[str, dict[tuple[ev.Action, int], Choice]] = {}
        for player, hands in round_.hands.items():
            seat, choices = self._seats[player], found.setdefault(player, {})
            bet, early = seat.bet_as_read, seat.decoding.flow(round_.turned_at)
            last_paid = max((lot.came for lot in seat.decoding.lots("payment")), default=math.inf)
            offered = hands[0].natural and round_.ace_up and round_.plan.rules.offers_even_money
            if offered and early == bet and now > last_paid + tuning.HANDFUL:
                choices["even-money", 0] = Choice()
            halved = bool(bet) and early == -bet / 2
            lost = bool(bet) and all(lot.taken == "dealer" and lot.went < round_.turned_at for lot in seat.bet)
            may_surrender = round_.plan.rules.surrender != "none" or halved
            for hand in filter(self._left_early, hands):
                if hand.held and not (halved or lost):
                    continue
                if may_surrender and len(hand.cards) == 2 and not hand.split and (halved or not hand.held):
                    choices["surrender", 0] = Choice()
                else:
                    doubts.append(self._what_happened(player, hand))
        return found, doubts

    def hands(self) -> Iterator[Hand]:
        """The players' hands, with the card that is guessed to have bust each that left."""
        for player, hands in self._round.hands.items():
            for hand in hands:
                guess = self._guesses.get((player, hand.number))
                yield replace(hand, cards=(*hand.cards, guess)) if guess else hand

    def _what_happened(self, player: str, hand: Hand) -> Doubt:
        key, at = (player, hand.number), hand.cards[-1].landed
        text = f"{player}'s cards left the table on {worth.total(hand.faces)}: what happened?"
        if worth.hard_total(hand.faces) < LEAST_BUSTABLE:
            return Doubt(key, "hand", text, player, at, (ev.Answer("It stood"),))
        ten = self._guesses[key] = Dealt(f"guess {key}", player, math.inf, at, 0j, Card("10"))
        stood = ev.Answer("It stood", (ev.CardRetracted(round=self._round.number, card_id=self._teller.id_of(ten)),))
        return Doubt(key, "hand", text, player, ten.landed, (ev.Answer("It bust"), stood))

    def _left_early(self, hand: Hand) -> bool:
        round_ = self._round
        if hand.gone is None or not hand.shown or len(hand.cards) < 2 or worth.total(hand.faces) >= 21:
            return False
        if round_.turned_at < math.inf:
            return hand.gone < round_.turned_at - tuning.TOGETHER
        others_played_on = any(card.since > hand.gone for card in round_.cards if card.track)
        dealer_never_played = round_.closed_at < math.inf and len(round_.dealer.faces) < 2
        return others_played_on or (dealer_never_played and round_.plan.rules.surrender != "none")
