"""The follower's best account of one round, worked out afresh from the evidence whenever there is more."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine import hands as worth
from upcard.engine.cards import Card
from upcard.engine.money import smallest_step
from upcard.engine.results import PlayerResult
from upcard.vision.following import tuning
from upcard.vision.following.chip_doubts import ChipDoubts
from upcard.vision.following.doubts import card_doubts, dealers_hand_doubt
from upcard.vision.following.habits import Habits
from upcard.vision.following.hands import Dealt, Hand, arrange
from upcard.vision.following.payments import Clearing, Payment
from upcard.vision.following.plan import Owner
from upcard.vision.following.recount import (
    payment_may_be_misread,
    recount_by_habit,
    recount_by_payment,
    recount_by_stake,
)
from upcard.vision.following.riding import winnings_rode
from upcard.vision.following.round import Round
from upcard.vision.following.spot import Spot
from upcard.vision.following.stakes import Choice, Stakes, count_stakes, read_stakes
from upcard.vision.following.teller import Doubt, Teller
from upcard.vision.following.tracks import ChipTrack

PAYMENT_CALLS = ("wrong_payout", "not_blackjack")
LEAST_BUSTABLE = 12


class Account:
    def __init__(self, round_: Round, teller: Teller, habits: Habits, last: "Account | None") -> None:
        self.round, self.teller, self._habits = round_, teller, habits
        plan = round_.plan
        players = plan.bet_at if plan.chips else ()
        self.spots: dict[str, Spot] = {
            player: Spot(player, plan, last.spots.get(player) if last else None) for player in players
        }
        for spot in self.spots.values():
            spot.neighbours = [other for other in self.spots.values() if other is not spot]
        self.resumed = False  # its start is known only from the log
        self._stakes: dict[str, Stakes] = {}
        self._stakes_trusted: set[str] = set()  # settled when play ends, before payment muddles the spots
        self._guesses: dict[tuple[str, int], Dealt] = {}

    def arrange(self, now: float) -> None:
        """Count the chips, and sort each seat's cards into hands."""
        round_ = self.round
        seats = {player: cards for player in round_.plan.players if (cards := round_.of(player))}
        dealt, until, dealer_from = round_.dealt_at, round_.play_ended, round_.dealer_from
        for player, spot in self.spots.items():
            first = min(round_.first_card, now)
            if player in seats and spot.held_old_chips(first):  # the deal began before the spot was cleared
                first = seats[player][0].since
            spot.count(first, dealt, now, dealer_from, dealt_to=player in seats)
            if player not in seats:
                spot.sit_out()
            elif winnings_rode(spot, until, self._odds(seats[player])):
                spot.let_ride(now)
            self._habits.learn(spot, dealt_to=player in seats)
            recount_by_habit(spot, self._habits)
            recount_by_stake(spot, until, self._habits)
        round_.hands = {
            player: arrange(cards, round_.ruler, self._further_stakes(player, until), until)
            for player, cards in seats.items()
        }
        round_.settling_from = self._settling_from()
        self._habits.learn_of_aim([*round_.all_hands(), round_.dealer])
        for player, stakes in self._stakes.items():
            for hand in round_.hands.get(player, ()):
                hand.doubled = ("double", hand.number) in stakes.choices and len(hand.cards) > 2

    def tell(self, now: float, next_deal: bool = False) -> None:
        round_, teller = self.round, self.teller
        if round_.play_ended > now - tuning.STAKE_LAG:
            self._stakes_trusted = set(filter(self._trusted, round_.hands))
        self._stakes_trusted -= {name for name, spot in self.spots.items() if spot.has_backdated(round_.play_ended)}
        tossed = self._habits.tosses_cards
        self._stakes = {
            player: read_stakes(round_, player, hands, self.spots.get(player), player in self._stakes_trusted, tossed)
            for player, hands in round_.hands.items()
        }
        doubts = list(self._explain_early_leavers())
        for player in self.spots:
            if not self.resumed:
                teller.bet(player, self._bet(player))
        teller.cards([*self._hands_with_guesses(), (None, round_.dealer)])
        for player in round_.plan.players:
            stakes = self._stakes.get(player, Stakes())
            teller.choices(player, round_.hands.get(player, []), stakes.choices)
            teller.changed_bet(player, stakes.changed_bet)
        if any(stakes.settling for stakes in self._stakes.values()) or round_.closed_at < math.inf:
            doubts += self._tell_payments(now, next_deal)
        teller.doubts([*card_doubts(round_, teller), *doubts, *self._chip_doubts()])

    def _settling_from(self) -> float:
        round_ = self.round
        drawn = max((card.trail[0][0] for card in round_.of(None) if card.track), default=math.inf)
        waited = (spot for name, spot in self.spots.items() if any(each.live for each in round_.hands.get(name, ())))
        settled = (step for spot in waited for step in spot.steps if step.by != "player")
        return min((step.seconds for step in settled if step.seconds > max(drawn, round_.turned_at)), default=math.inf)

    def _odds(self, cards: list[Dealt]) -> Fraction:
        return self.round.plan.rules.blackjack_pays if Hand(0, cards).natural else Fraction(1)

    def _further_stakes(self, player: str, until: float) -> int | None:
        if self.resumed or self.round.joined_late:
            return None
        return count_stakes(self.spots.get(player), until, self.round.ace_up)

    def _trusted(self, player: str) -> bool:
        """Are the amounts at this spot certain enough to accuse someone on?"""
        spot = self.spots.get(player)
        if spot is None or self.resumed or not self._bet_is_clear(spot):
            return False
        if not self._habits.lays_flat and any(chip.edges_hardly_show for chip in spot.chips):
            return False  # the first stack of the night may have passed for one chip
        if sum(other.murky_at_lock for name, other in self.spots.items() if name in self.round.hands) > 1:
            return False  # chips are hard to see on this cloth, so one may have been missed here too
        return spot.sure and not spot.murky_at_lock and self._heights_known(spot.chips)

    def _heights_known(self, chips: Sequence[ChipTrack]) -> bool:
        if self._habits.stacks and any(chip.edges_hardly_show for chip in chips):
            return False
        return all(chip.counted or (self._habits.lays_flat and len(chip.colours) == 1) for chip in chips)

    def _bet_is_clear(self, spot: Spot) -> bool:
        read = bool(spot.bet) and spot.legible(spot.bet) and all(chip.sure for chip in spot.bet)
        in_doubt = spot.recounted or spot.beside_winnings or spot.off_spot or self.round.joined_late
        return read and self._heights_known(spot.bet) and not in_doubt

    def _bet(self, player: str) -> tuple[Fraction, ev.Basis] | None:
        """None leaves the engine to repeat the player's last bet."""
        round_, spot = self.round, self.spots[player]
        amount, rules = spot.worth(spot.bet), round_.plan.rules
        if player not in round_.hands:
            return (amount, "seen") if self._waits_for_cards(player) else None
        if not spot.bet or not spot.legible(spot.bet):
            seat = self.teller.record.seats.get(player)
            told = seat is not None and seat.bet is not None and seat.bet.source == "camera"
            return (self.teller.usual_bet(player), "assumed") if told else None
        plausible = rules.min_bet <= amount <= rules.max_bet or player in self._stakes_trusted
        return amount, "seen" if self._bet_is_clear(spot) and plausible else "assumed"

    def _waits_for_cards(self, player: str) -> bool:
        """A bet is shown before the deal. After it, one with no cards is a misdeal, so it must be beyond doubt."""
        round_, spot = self.round, self.spots[player]
        if not (spot.freshly_placed and self._bet_is_clear(spot)) or player == round_.dealers_seat:
            return False
        if round_.play_ended == math.inf:
            return round_.dealt_at == math.inf
        stayed = round_.turned_at < math.inf and spot.total_at(round_.turned_at) == spot.worth(spot.bet)
        return stayed and self._trusted(player) and player not in round_.patches.values()

    def _explain_early_leavers(self) -> Iterator[Doubt]:
        """A live hand that left before the dealer played was surrendered, or bust on a card that was missed."""
        round_ = self.round
        guesses = {}
        for player, hands in round_.hands.items():
            spot, stakes = self.spots.get(player), self._stakes[player]
            bet = spot.worth(spot.bet) if spot else Fraction(0)
            early = [step for step in stakes.settling if step.seconds < round_.turned_at]
            if hands[0].natural and round_.ace_up and round_.plan.rules.offers_even_money:
                paid_evens = bool(early) and early[0].change == bet and early[0].lasted > tuning.HANDFUL
                if paid_evens and ("insure", 0) not in stakes.choices:
                    stakes.choices["even-money", 0] = Choice()
            for hand in hands:
                if not self._left_early(hand):
                    continue
                untouched = len(hand.cards) == 2 and not hand.split
                halved = bool(bet) and any(step.total == bet / 2 for step in early)
                if hand.held and not halved:
                    continue
                if untouched and (round_.plan.rules.surrender != "none" or (halved and self._trusted(player))):
                    stakes.choices["surrender", 0] = Choice()
                    continue
                key, answers = (player, hand.number), (ev.Answer("It stood"),)
                text = f"{player}'s cards left the table on {worth.total(hand.faces)}: what happened?"
                if worth.hard_total(hand.faces) >= LEAST_BUSTABLE:
                    ten = self._guesses.get(key) or Dealt(
                        player, math.inf, hand.cards[-1].landed, given_face=Card("10")
                    )
                    guesses[key] = ten
                    stood = ev.Answer("It stood", (ev.CardRetracted(round=round_.number, card_id=ten.id),))
                    yield Doubt(key, "hand", text, player, ten.landed, (ev.Answer("It bust"), stood))
                else:
                    yield Doubt(key, "hand", text, player, hand.cards[-1].landed, answers)
        self._guesses = guesses

    def _left_early(self, hand: Hand) -> bool:
        round_ = self.round
        if hand.gone is None or not hand.shown or len(hand.cards) < 2 or worth.total(hand.faces) >= 21:
            return False
        if round_.turned_at < math.inf:
            return hand.gone < round_.turned_at - tuning.TOGETHER
        others_played_on = any(card.since > hand.gone for card in round_.cards if card.track)
        return others_played_on or (round_.closed_at < math.inf and round_.plan.rules.surrender != "none")

    def _hands_with_guesses(self) -> Iterator[tuple[Owner, Hand]]:
        for player, hands in self.round.hands.items():
            for hand in hands:
                guess = self._guesses.get((player, hand.number))
                yield player, Hand(hand.number, [*hand.cards, guess]) if guess else hand

    def _tell_payments(self, now: float, next_deal: bool) -> list[Doubt]:
        """A wrong amount is told only when it is complete and certain, and nothing else can explain it."""
        round_, result = self.round, self.teller.result()
        other_fouls = {c.player for c in result.calls if c.level != "note" and c.code not in PAYMENT_CALLS}
        owed = {player.name: player for player in result.players if player.net is not None}
        payments = {
            player: self._payment(owed[player], next_deal)
            for player in self._stakes
            if player in owed and player in self.spots
        }
        wrong = [
            player
            for player, payment in payments.items()
            if payment.wrong(now) and other_fouls.isdisjoint({None, player}) and not self._excused(player, payment)
        ]
        for player in wrong:
            recount_by_payment(self.spots[player], owed[player], payments[player].amount, self._habits)
        misnamed = [player for player in wrong if self._may_be_misnamed(player, payments[player].excess)]
        certain = [player for player in wrong if self._trusted(player) and player not in misnamed]
        for player, payment in payments.items():
            spot = self.spots[player]
            spot.note_winnings(payment.last_moved or round_.play_ended)
            standing = owed[player].paid == payment.amount  # the next bet, half seen, must not lift a call
            told = payment.right or player in certain or (standing and player in wrong)
            self.teller.paid(player, payment.amount if told and spot.bet else None)
        if sum(payments[player].wrong_way and _rests_on_dealer(owed[player]) for player in wrong) > 1:
            return [dealers_hand_doubt(round_)]
        return [
            self._doubts(player).about_the_payment(payments[player].amount, payments[player].due)
            for player in wrong
            if player not in certain and (player in misnamed or self._bet_in_doubt(player))
        ]

    def _excused(self, player: str, payment: Payment) -> bool:
        """The stakes are unclear, or stray or hidden chips or another reading of a stack would make it right."""
        spot = self.spots[player]
        disputed = payment.excess in spot.disputed_sums()
        misread = payment_may_be_misread(spot, payment.excess, self._habits)
        return self._stakes[player].unexplained or disputed or misread or payment.found_no_room

    def _may_be_misnamed(self, player: str, excess: Fraction) -> bool:
        """Taking one colour for another would explain the mistake, and this table's chips are not past doubt."""
        spot, colours = self.spots[player], self.round.plan.chips
        return any(
            abs(excess) == abs(colours[true] - spot.value([taken]))
            for taken in {chip.colours[0] for chip in spot.chips}
            for true in colours
            if self._habits.may_pass_for(true, taken)
        )

    def _payment(self, owed: PlayerResult, next_deal: bool) -> Payment:
        round_ = self.round
        left = [hand.gone or round_.closed_at for hand in round_.hands[owed.name]]
        clearing = Clearing(max(left), round_.closed_at, next_deal)
        smallest = smallest_step(round_.plan.chips.values())
        return Payment(self._stakes[owed.name].settling, owed, smallest, clearing, self._habits)

    def _bet_in_doubt(self, player: str) -> bool:
        spot = self.spots[player]
        return bool(spot.bet) and (spot.murky_at_lock or not self._bet_is_clear(spot))

    def _chip_doubts(self) -> Iterator[Doubt]:
        if self.round.play_ended == math.inf:
            return
        for player in self._stakes:
            if player in self.spots:
                if not self.resumed:
                    yield from self._doubts(player).about_the_bet(self._habits)
                yield from self._doubts(player).about_a_double()

    def _doubts(self, player: str) -> ChipDoubts:
        return ChipDoubts(player, self.spots[player], self._stakes[player], self.round, self.teller)


def _rests_on_dealer(owed: PlayerResult) -> bool:
    return any(hand.outcome != "bust" for hand in owed.hands)
