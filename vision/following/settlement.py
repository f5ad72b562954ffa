"""The whole table's payments against what is owed: which to tell the engine, and which to ask about."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine.results import PlayerResult
from upcard.vision.following.certainty import Certainty
from upcard.vision.following.chip_doubts import ChipDoubts
from upcard.vision.following.doubts import dealers_hand_doubt
from upcard.vision.following.habits import Habits
from upcard.vision.following.payments import Clearing, Payment
from upcard.vision.following.recount import payment_may_be_misread, recount_by_payment
from upcard.vision.following.round import Round
from upcard.vision.following.spot import Spot
from upcard.vision.following.stakes import Stakes
from upcard.vision.following.teller import Doubt, Teller

PAYMENT_CALLS = ("wrong_payout", "not_blackjack")


@dataclass(frozen=True, slots=True)
class Settlement:
    round: Round
    spots: Mapping[str, Spot]
    stakes: Mapping[str, Stakes]
    habits: Habits
    teller: Teller

    def tell(self, now: float, next_deal: bool) -> list[Doubt]:
        """A wrong amount is told only when it is complete and certain, and nothing else can explain it."""
        round_, result = self.round, self.teller.result()
        other_fouls = {c.player for c in result.calls if c.level != "note" and c.code not in PAYMENT_CALLS}
        owed = {player.name: player for player in result.players if player.net is not None}
        payments = {
            player: self._payment(owed[player], next_deal)
            for player in self.stakes
            if player in owed and player in self.spots
        }
        wrong = [
            player
            for player, payment in payments.items()
            if payment.wrong(now) and other_fouls.isdisjoint({None, player}) and not self._excused(player, payments)
        ]
        for player in wrong:
            recount_by_payment(self.spots[player], owed[player], payments[player].amount, self.habits)
        certainty = Certainty(round_, self.spots, self.habits)
        misnamed = {player for player in wrong if self._may_be_misnamed(player, payments[player].excess)}
        certain = certainty.trusted().intersection(wrong) - misnamed if wrong else set()
        for player, payment in payments.items():
            spot = self.spots[player]
            spot.note_winnings(payment.last_moved or round_.play_ended)
            standing = owed[player].paid == payment.amount  # the next bet, half seen, must not lift a call
            told = payment.right or player in certain or (standing and player in wrong)
            told |= self._settles_unshown(owed[player], payment)
            self.teller.paid(player, payment.amount if told and spot.bet else None)
        if sum(payments[player].wrong_way and _rests_on_dealer(owed[player]) for player in wrong) > 1:
            return [dealers_hand_doubt(round_)]
        return [
            self._ask_about(player, payments[player])
            for player in wrong
            if player not in certain and (player in misnamed or certainty.bet_in_doubt(self.spots[player]))
        ]

    def _payment(self, owed: PlayerResult, next_deal: bool) -> Payment:
        round_ = self.round
        left = [hand.gone or round_.closed_at for hand in round_.hands[owed.name]]
        clearing = Clearing(max(left), round_.closed_at, next_deal)
        return Payment(self.stakes[owed.name].settling, owed, round_.plan.chips.values(), clearing, self.habits)

    def _settles_unshown(self, owed: PlayerResult, payment: Payment) -> bool:
        """The cards were never turned, and the engine can settle on this payment in their place."""
        if not payment.amount or all(hand.shown for hand in self.round.hands[owed.name]):
            return False
        paid = ev.Paid(round=self.round.number, player=owed.name, amount=payment.amount, basis="seen")
        return self.teller.result([paid]).net.get(owed.name) == payment.amount

    def _excused(self, player: str, payments: Mapping[str, Payment]) -> bool:
        """The stakes are unclear, or stray or hidden chips or another reading of a stack would make it right."""
        spot, payment = self.spots[player], payments[player]
        paid_right = [self.spots[name] for name, other in payments.items() if other.square]
        opposite = (self.spots[name] for name, other in payments.items() if other.excess == -payment.excess)
        disputed = payment.excess in spot.disputed_payments(paid_right) or any(map(spot.borders, opposite))
        misread = payment_may_be_misread(spot, payment.excess, self.habits)
        return self.stakes[player].unexplained or disputed or misread or payment.found_no_room

    def _may_be_misnamed(self, player: str, excess: Fraction) -> bool:
        """Taking one colour for another would explain the mistake, and this table's chips are not past doubt."""
        spot, colours = self.spots[player], self.round.plan.chips
        return any(
            abs(excess) == abs(colours[true] - spot.value([taken]))
            for taken in {chip.colours[0] for chip in spot.chips}
            for true in colours
            if self.habits.may_pass_for(true, taken)
        )

    def _ask_about(self, player: str, payment: Payment) -> Doubt:
        doubts = ChipDoubts(player, self.spots[player], self.stakes[player], self.round, self.teller)
        return doubts.about_the_payment(payment.amount, payment.due)


def _rests_on_dealer(owed: PlayerResult) -> bool:
    return any(hand.outcome != "bust" for hand in owed.hands)
