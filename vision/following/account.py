"""The follower's best account of one round, worked out afresh from the evidence whenever there is more."""

import math
from collections.abc import Iterator
from fractions import Fraction

from upcard.engine import events as ev
from upcard.vision.following import tuning
from upcard.vision.following.certainty import Certainty
from upcard.vision.following.chip_doubts import ChipDoubts
from upcard.vision.following.doubts import card_doubts
from upcard.vision.following.early_leavers import EarlyLeavers
from upcard.vision.following.habits import Habits
from upcard.vision.following.hands import Dealt, Hand, arrange
from upcard.vision.following.recount import recount_by_habit, recount_by_stake
from upcard.vision.following.riding import left_by_dealer, winnings_rode
from upcard.vision.following.round import Round
from upcard.vision.following.settlement import Settlement
from upcard.vision.following.spot import Spot
from upcard.vision.following.stakes import Stakes, count_stakes, read_stakes
from upcard.vision.following.teller import Doubt, Teller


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
        self._stakes: dict[str, Stakes] = {}
        self._stakes_trusted: set[str] = set()  # settled when play ends, before payment muddles the spots
        self._certainty = Certainty(round_, self.spots, habits)
        self._early_leavers = EarlyLeavers(round_, self.spots)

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
            elif left := left_by_dealer(spot):
                spot.leave_out(left, now)
            self._habits.learn(spot, dealt_to=player in seats)
            recount_by_habit(spot, self._habits)
            recount_by_stake(spot, until, self._habits)
        round_.betting = {player for player, spot in self.spots.items() if spot.freshly_placed}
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
        round_, teller, trusted = self.round, self.teller, self._certainty.trusted()
        if round_.play_ended > now - tuning.STAKE_LAG:
            self._stakes_trusted = trusted.intersection(round_.hands)
        self._stakes_trusted -= {name for name, spot in self.spots.items() if spot.has_backdated(round_.play_ended)}
        tossed = self._habits.tosses_cards
        self._stakes = {
            player: read_stakes(round_, player, hands, self.spots.get(player), player in self._stakes_trusted, tossed)
            for player, hands in round_.hands.items()
        }
        doubts = self._early_leavers.explain(self._stakes, trusted)
        for player in self.spots:
            if not self.round.resumed:
                teller.bet(player, self._bet(player, player in trusted))
        teller.cards([*self._early_leavers.hands(), (None, round_.dealer)])
        for player in round_.plan.players:
            stakes = self._stakes.get(player, Stakes())
            teller.choices(player, round_.hands.get(player, []), stakes.choices)
            teller.changed_bet(player, stakes.changed_bet)
        if any(stakes.settling for stakes in self._stakes.values()) or round_.closed_at < math.inf:
            doubts += Settlement(round_, self.spots, self._stakes, self._habits, teller).tell(now, next_deal)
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
        if self.round.resumed or self.round.joined_late:
            return None
        return count_stakes(self.spots.get(player), until, self.round.ace_up)

    def _bet(self, player: str, trusted: bool) -> tuple[Fraction, ev.Basis] | None:
        """None leaves the engine to repeat the player's last bet."""
        round_, spot = self.round, self.spots[player]
        amount, rules = spot.worth(spot.bet), round_.plan.rules
        if player not in round_.hands:
            return (amount, "seen") if self._waits_for_cards(player, trusted) else None
        if not spot.bet or not spot.legible(spot.bet):
            seat = self.teller.record.seats.get(player)
            told = seat is not None and seat.bet is not None and seat.bet.source == "camera"
            return (self.teller.usual_bet(player), "assumed") if told else None
        plausible = rules.min_bet <= amount <= rules.max_bet or player in self._stakes_trusted
        return amount, "seen" if self._certainty.bet_is_clear(spot) and plausible else "assumed"

    def _waits_for_cards(self, player: str, trusted: bool) -> bool:
        """A bet is shown before the deal. After it, one with no cards is a misdeal, so it must be beyond doubt."""
        round_, spot = self.round, self.spots[player]
        if not (spot.freshly_placed and self._certainty.bet_is_clear(spot)) or player == round_.dealers_seat:
            return False
        if round_.play_ended == math.inf:
            return round_.dealt_at == math.inf
        stayed = round_.turned_at < math.inf and spot.total_at(round_.turned_at) == spot.worth(spot.bet)
        return stayed and trusted and player not in round_.patches.values()

    def _chip_doubts(self) -> Iterator[Doubt]:
        if self.round.play_ended == math.inf:
            return
        for player, stakes in self._stakes.items():
            if player in self.spots:
                doubts = ChipDoubts(player, self.spots[player], stakes, self.round, self.teller)
                if not self.round.resumed:
                    yield from doubts.about_the_bet(self._habits)
                yield from doubts.about_the_stakes()
