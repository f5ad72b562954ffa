"""The follower's account of one round, worked out afresh from the evidence whenever there is more."""

import math
from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine import hands as worth
from upcard.vision.following.cards.hindsight import Hindsight
from upcard.vision.following.cards.policy import RivalPolicy
from upcard.vision.following.chips.policy import Policy, Verdict
from upcard.vision.following.chips.seat import SeatChips
from upcard.vision.following.doubts import card_doubts, dealers_hand_doubt
from upcard.vision.following.early_leavers import EarlyLeavers
from upcard.vision.following.habits import Habits
from upcard.vision.following.round import Round
from upcard.vision.following.teller import Choice, Teller


class RoundAccount:
    def __init__(self, round_: Round, teller: Teller, habits: Habits, last: "RoundAccount | None") -> None:
        self.round, self.teller, self._habits = round_, teller, habits
        self.seats: dict[str, SeatChips] = {
            player: SeatChips(player, round_, teller, habits, last.seats.get(player) if last else None)
            for player in round_.plan.players
        }
        self._policies = {player: Policy(seat, round_, teller) for player, seat in self.seats.items()}
        self._early_leavers = EarlyLeavers(round_, self.seats, teller)
        self._rivals = RivalPolicy(round_, teller)

    def hindsight(self) -> Hindsight:
        """What the chips say of the cards."""
        seats = self.seats.items()
        return Hindsight(
            bets={player for player, seat in seats if seat.bet},
            fresh_bets={player for player, seat in seats if seat.freshly_placed},
            stakes={player: self._further_stakes(player) for player in self.round.hands},
            paying_from=self._paying_from(),
            over=self.round.closed_at < math.inf,
        )

    def count_chips(self, now: float, next_deal: float = math.inf) -> None:
        seats, habits = self.seats.values(), self._habits
        chips = habits.chip_set(self.round.plan.chips, (seat.decoding for seat in seats))
        unread = sum(any(lot.unread for lot in seat.decoding.lots("bet")) for seat in seats)
        dealt_to = (self.seats[player] for player in self.round.hands if self.round.dealt_at < math.inf)
        bets = {seat: seat.currency.amount(seat.bet_as_read) for seat in dealt_to if seat.bet}
        for seat in seats:  # where chips are hard to see on the cloth, one may have been missed at any spot
            habits.learn_of_colours(seat.nearby, seat.decoding.tracks, now)
            others = [bet for other, bet in bets.items() if other is not seat]
            seat.decode(now, next_deal, chips, others, murky=unread > 1 or self.round.interrupted)
        for seat in seats:
            seat.contest([other.alone.claims for other in seats if other is not seat])

    def tell(self, now: float, next_deal: float = math.inf, settled: bool = True) -> None:
        """The cards go first, since what the chips should do depends on the engine's ruling on them.

        `settled`: no card has only just come.
        """
        round_, teller = self.round, self.teller
        self._habits.learn_of_aim([*round_.all_hands(), round_.dealer], round_.number)
        early_choices, doubts = self._early_leavers.explain(now)
        teller.cards([*self._early_leavers.hands(), round_.dealer])
        self.count_chips(now, next_deal)
        verdicts = {name: policy.verdict(now, bool(self._habits.colours)) for name, policy in self._policies.items()}
        if sum(verdict.wrong_way for verdict in verdicts.values()) > 1:
            doubts.append(dealers_hand_doubt(round_))
        for player, verdict in verdicts.items():
            hands = round_.hands.get(player, [])
            if not round_.resumed:
                teller.bet(player, self._bet(player, verdict))
            splits: dict[tuple[ev.Action, int], Choice] = {
                ("split", hand.number): Choice() for hand in hands if hand.number
            }
            teller.choices(player, splits | verdict.choices | early_choices.get(player, {}))
            teller.changed_bet(player, verdict.changed_bet)
            teller.paid(player, self._paid_unshown(player) if verdict.paid is None else verdict.paid)
            doubts += [verdict.doubt] if verdict.doubt and hands else []
        teller.doubts([*card_doubts(round_, teller), *self._rivals.doubts(settled), *doubts])

    def learn(self) -> None:
        """The round is closed and paid."""
        for player in self.teller.result().players:
            if (seat := self.seats.get(player.name)) and (seat.bet or player.basis != "assumed"):
                seat.teach()

    def _paying_from(self) -> float:
        """When the dealer first paid or took a hand that had waited for the dealer's."""
        round_, faces = self.round, self.round.dealer.faces
        stood = (
            card.shown_at
            for held, card in enumerate(round_.dealer.cards, 1)
            if not worth.dealer_must_draw(faces[:held], round_.plan.rules)
        )
        played = max(next(stood, math.inf), round_.turned_at)
        waited = (self.seats[name] for name, hands in round_.hands.items() if any(hand.live for hand in hands))
        parts = [part for seat in waited for part in seat.decoding.parts]
        moves = [lot.came for lot, role, _ in parts if role == "payment"]
        moves += [lot.went for lot, _, fate in parts if fate == "taken"]
        return min((when for when in moves if when > played), default=math.inf)

    def _further_stakes(self, player: str) -> int | None:
        return None if self.round.resumed or self.round.joined_late else self.seats[player].further_stakes

    def _bet(self, player: str, verdict: Verdict) -> tuple[Fraction, ev.Basis] | None:
        """None leaves the engine to repeat the player's last bet."""
        if player not in self.round.hands:
            return verdict.bet if verdict.bet and self._waits_for_cards(player, verdict.bet[1]) else None
        seat = self.teller.record.seats.get(player)
        told = seat is not None and seat.bet is not None and seat.bet.source == "camera"
        return verdict.bet or ((self.teller.usual_bet(player), "assumed") if told else None)

    def _waits_for_cards(self, player: str, basis: ev.Basis) -> bool:
        """A bet is shown before the deal. After it, one with no cards is a misdeal, so it must be beyond doubt."""
        round_, seat = self.round, self.seats[player]
        if not seat.freshly_placed or player == round_.dealers_seat:
            return False
        if round_.play_ended == math.inf:
            return round_.dealt_at == math.inf
        stayed = all(lot.went > round_.turned_at for lot in seat.bet)
        return basis == "seen" and stayed and not round_.resumed and player not in round_.patches.values()

    def _paid_unshown(self, player: str) -> Fraction | None:
        """Where a hand was never turned up, the engine may settle on its chips instead."""
        round_, seat = self.round, self.seats[player]
        flow = seat.currency.amount(seat.decoding.flow())
        if not flow or round_.play_ended == math.inf or all(hand.shown for hand in round_.hands.get(player, ())):
            return None
        paid = ev.Paid(round=round_.number, player=player, amount=flow, basis="seen")
        return flow if self.teller.result([paid]).net.get(player) == flow else None
