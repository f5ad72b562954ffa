"""Which doubts about one player's chips are worth a question, and the answers to offer."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine.money import written
from upcard.vision.following.doubts import AS_IT_STANDS, any_rank
from upcard.vision.following.habits import Habits
from upcard.vision.following.recount import is_uncounted, rival_bets
from upcard.vision.following.round import Round
from upcard.vision.following.spot import Spot
from upcard.vision.following.stakes import Stakes
from upcard.vision.following.teller import Doubt, Teller


@dataclass(frozen=True, slots=True)
class ChipDoubts:
    player: str
    spot: Spot
    stakes: Stakes
    round: Round
    teller: Teller

    def about_the_bet(self, habits: Habits) -> Iterator[Doubt]:
        """It has a stack that cannot be counted, or something unread in it."""
        spot = self.spot
        missed = not spot.bet and spot.murky_at_lock and habits.colours  # or they play for beans
        uncounted = is_uncounted(spot, habits)
        unread = spot.partly_read(habits.never_stacks) or spot.colour_guessed or missed
        if (unread or uncounted) and self._bet_matters():
            trouble = "stack could not be counted, so lay bets flat" if uncounted else "chips could not all be read"
            yield self._what_was_the_bet(f"{self.player}'s {trouble}")

    def about_the_stakes(self) -> Iterator[Doubt]:
        """A double's card or a split was not seen, or a double's stake seems to be the wrong size."""
        player, stakes = self.player, self.stakes
        doubles = [hand for action, hand in stakes.choices if action == "double"]
        if stakes.doubled_unseen is not None:
            if not any(
                owner == player and patch.like_card and patch.lasting for patch, owner in self.round.patches.items()
            ):
                yield self._which_card(stakes.doubled_unseen)  # something unread has a question of its own
        elif stakes.split_unseen:
            text = f"{player} put out a further stake, and may have split unseen: are those cards right?"
            yield Doubt((player, "split"), "hand", text, player, None, (ev.Answer(AS_IT_STANDS),))
        elif stakes.unexplained and doubles and stakes.changed_bet is None:
            undo = ev.DecisionWithdrawn(round=self.round.number, player=player, action="double", hand=doubles[0])
            answers = ev.Answer("Doubled"), ev.Answer("Only hit", (undo,))
            yield Doubt((player, "double"), "hand", f"Did {player} double?", player, self.spot.at, answers)

    def about_the_payment(self, paid: Fraction, due: Fraction) -> Doubt:
        """It gives the amounts, so that a host who knows the bet can see the dealer's slip."""
        if min(paid, due) > 0:
            reason = f"{self.player} seems to have been paid {written(paid)} instead of {written(due)}"
        else:
            reason = f"The chips at {self.player}'s spot do not match the result"
        return self._what_was_the_bet(reason)

    def _bet_matters(self) -> bool:
        """It does not if the hand pushes, or if the dealer's payment or a further stake bears the reading out."""
        spot, owed = self.spot, next((each for each in self.teller.result().players if each.name == self.player), None)
        if owed is None or not owed.net:
            return False
        if (spot.bet and spot.murky_at_lock) or spot.colour_guessed:
            return True  # a colour that is unread in the bet is unread in the payment too
        matched = self.stakes.matches_bet and not spot.recounted
        return bool(spot.as_paid) or not (matched or (owed.paid == owed.net and owed.net > 0))

    def _which_card(self, hand: int) -> Doubt:
        player, number = self.player, self.round.number
        undo = ev.DecisionWithdrawn(round=number, player=player, action="double", hand=hand)
        raised = ev.BetChanged(round=number, player=player, amount=2 * self.spot.worth(self.spot.bet))
        answers = any_rank(ev.CardDealt(round=number, player=player, card=None, hand=hand))
        text = f"{player} seems to have doubled, but no card was seen: which is it?"
        at = self.round.plan.cards_at[player]
        return Doubt((player, "unseen"), "card", text, player, at, (*answers, ev.Answer("No card", (undo, raised))))

    def _what_was_the_bet(self, reason: str) -> Doubt:
        player, spot, number = self.player, self.spot, self.round.number
        read = spot.worth(spot.bet) or self.teller.usual_bet(player)
        values = self.round.plan.chips.values()
        likely = {read + value for value in values} if spot.bet else set(values)
        paid = {abs(step.change) for step in self.stakes.settling if step.by != "player"}
        others = sorted((paid | likely | rival_bets(spot)) - {read, Fraction(0)})
        answers = [ev.Answer(written(bet), (ev.BetPlaced(round=number, player=player, amount=bet),)) for bet in others]
        text = f"{reason}: what was the bet?"
        return Doubt((player, "bet"), "bet", text, player, spot.at, (ev.Answer(written(read)), *answers))
