"""Referees one round: from the record of what happened to hands, calls and amounts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from upcard.engine import hands
from upcard.engine.calls import Docket
from upcard.engine.dealer import Dealer
from upcard.engine.money import ZERO, written
from upcard.engine.payment import Purse, payout, rule_on_claims, rule_on_payment
from upcard.engine.play import Play, PlayedHand
from upcard.engine.record import DealtCard, Record
from upcard.engine.results import Call, DealerResult, HandResult, Level, PlayerResult, RoundResult, ShownCard
from upcard.engine.rules import CHARLIES, Rules
from upcard.engine.settle import Showdown, Verdict, blackjack, settle_hand, settle_insurance, settle_unshown
from upcard.engine.turns import (
    Turn,
    allowed_actions,
    find_turn,
    is_finished,
    note_order_of_play,
    paying_has_begun,
    play_has_begun,
)


@dataclass(frozen=True, slots=True)
class Setting:
    """What a round needs to know about the night around it."""

    number: int
    rules: Rules
    closed: bool
    order: Sequence[str] = ()  # everyone at the table, in playing order
    resting: frozenset[str] = frozenset()  # dealing or sitting out
    chips: Mapping[str, Fraction] = field(default_factory=dict)
    carried: Mapping[str, Fraction] = field(default_factory=dict)
    dealer: str | None = None  # None: someone who is not playing


def referee(record: Record, setting: Setting) -> RoundResult:
    return _Referee(record, setting).result()


def calls_in(record: Record, setting: Setting) -> tuple[Call, ...]:
    """The same calls, without the cost of describing every hand."""
    return _Referee(record, setting).docket.calls


@dataclass(frozen=True, slots=True)
class _Settlement:
    verdicts: list[Verdict | None]
    insurance_net: Fraction | None
    net: Fraction | None
    purse: Purse


class _Referee:
    def __init__(self, record: Record, setting: Setting) -> None:
        self.record, self.setting = record, setting
        self.rules, self.closed = setting.rules, setting.closed
        self.docket = Docket(setting.number, record)
        self.docket.check_the_deck(self.rules)
        self.dealer = Dealer(record.dealer_cards(), self.rules, self.docket)
        order = list(dict.fromkeys([*setting.order, *record.seats]))
        self.plays = [
            Play(name, seat, self.dealer.upcard, self.rules, self.docket, self.closed)
            for name in order
            if (seat := record.seats.get(name)) and seat.takes_part
        ]
        expected = [name for name in order if self._is_expected(name)]
        self.turn = Turn("closed", "") if self.closed else find_turn(self.plays, expected, self.dealer, self.rules)
        # A round that looks unfinished is someone's fault only if it was watched to its end.
        self.unfinished_level: Level = (
            "foul" if record.swept and record.has_cards and not record.lost_track else "question"
        )
        self.showdown = Showdown(
            self.dealer,
            self.rules,
            self.closed,
            peeked=self.rules.has_hole_card and self.dealer.upcard is not None and play_has_begun(self.plays),
            final=self._rule_on_stopping(),
            first_bet_only=self._rule_on_peek(),
        )
        note_order_of_play(self.plays, self.dealer, self.rules, self.docket)
        self.settlements = [self._settle(play) for play in self.plays]

    def result(self) -> RoundResult:
        dealer, turn = self.dealer, self.turn
        players = tuple(map(self._player_result, self.plays, self.settlements))
        return RoundResult(
            number=self.setting.number,
            rules=self.rules,
            phase=turn.phase,
            dealer=DealerResult(_shown(dealer.dealt, dealer.counted), hands.total(dealer.cards), dealer.label),
            players=players,
            calls=self.docket.calls,
            turn=turn.next_card if turn.phase in ("playing", "dealer") else None,
            next_card=turn.next_card,
            instruction=turn.instruction,
            picture=self.record.pictures.get(None),
            dealt_by=self.setting.dealer,
            skipping=tuple(name for name, seat in self.record.seats.items() if seat.declined and not seat.has_cards),
        )

    def _is_expected(self, name: str) -> bool:
        seat = self.record.seats.get(name)
        if seat and seat.takes_part:
            return True
        declined = seat is not None and seat.declined
        return name in self.setting.order and name not in self.setting.resting and not declined

    def _rule_on_stopping(self) -> bool:
        """The dealer must finish while any hand is live. Says whether the dealer's total is the one to beat."""
        dealer = self.dealer
        if dealer.stands:
            return self.turn.phase in ("paying", "closed")
        awaits_second_card = dealer.may_have_natural and not self.rules.has_hole_card
        live = [
            play.name
            for play in self.plays
            for hand in play.hands
            if (hand.live or (hand.natural and awaits_second_card and not hand.even_money))
            and not self.record.is_void(play.name, hand.number)
            and not settle_unshown(play, dealer)
        ]
        if not live or not (self.closed or (dealer.revealed and not dealer.hidden and paying_has_begun(self.plays))):
            return False
        hole_card_missed = self.rules.has_hole_card and len(dealer.counted) == 1 and not dealer.counted[0].pinned
        if dealer.hidden or not dealer.counted or hole_card_missed:
            message = "The dealer's cards were not all seen, so hands still in play keep their bets: what were they?"
            self.docket.call("unread_card", None, message, level="question")
            return False
        remedy = "the cards are gone, so hands still in play keep their bets" if self.closed else "take a card now"
        upheld = self.docket.call(
            "dealer_stopped_short",
            None,
            f"The dealer stopped on {dealer.label} and has to draw: {remedy}.",
            level=self.unfinished_level if self.closed else "foul",
            rests_on=self._if_all_in_doubt(live),
        )
        return not upheld and dealer.revealed

    def _rule_on_peek(self) -> bool:
        """A dealer natural should have ended the round at once. Says whether it takes first bets only."""
        if not self.rules.has_hole_card:
            return self.rules.hole_card == "none-refund"
        played_on = [play.name for play in self.plays if any(hand.acted for hand in play.hands)]
        if not self.dealer.natural or not played_on:
            return True
        message = "Play went on although the dealer had blackjack: only each first bet is lost, and the rest goes back."
        return self.docket.call("missed_peek", None, message, rests_on=self._if_all_in_doubt(played_on))

    def _if_all_in_doubt(self, witnesses: list[str]) -> list[str]:
        """One hand that is read for certain is enough to prove the dealer's mistake."""
        return witnesses if all(map(self.docket.in_doubt, witnesses)) else []

    def _verdict(self, play: Play, hand: PlayedHand) -> Verdict | None:
        if self.record.is_void(play.name, hand.number):
            return Verdict("void", ZERO, "The host cancelled the hand: the stake goes back.")
        if hand.short and not self.closed:
            return None
        if hand.short and (verdict := self._rule_on_misdeal(play, hand)):
            return verdict
        verdict = settle_hand(hand, hand is play.hands[0], self.showdown)
        if verdict is None and self.closed and (unshown := settle_unshown(play, self.dealer)):
            return unshown
        if verdict is None and self.closed:
            message = f"{play.name}'s cards were not all seen, so the stake goes back: what were they?"
            self.docket.call("unread_card", play.name, message, hand=hand.number, level="question")
            return Verdict("void", ZERO, "The cards were not all seen: the stake goes back.")
        return verdict

    def _rule_on_misdeal(self, play: Play, hand: PlayedHand) -> Verdict | None:
        """A hand that never got its two cards is void; a double that never got its card is no double."""
        level = self.unfinished_level
        if len(hand.counted) < 2:
            dealt = "only one card" if hand.counted else "no cards"
            message = f"{play.name} was dealt {dealt}: the bet of {written(hand.stake)} goes back."
            upheld = self.docket.call("misdeal", play.name, message, hand=hand.number, level=level)
            return Verdict("void", ZERO, "A misdeal: the bet goes back.") if upheld or not hand.counted else None
        if not self.dealer.natural:
            level = level if hand.dealt.decisions["double"].pinned else "question"
            message = f"{play.name} doubled but was dealt no card: the extra {written(hand.second_stake)} goes back."
            if self.docket.call("misdeal", play.name, message, hand=hand.number, level=level):
                hand.second_stake = ZERO
        return None

    def _settle(self, play: Play) -> _Settlement:
        verdicts = [self._verdict(play, hand) for hand in play.hands]
        promoted = rule_on_claims(play, self.showdown, self.docket)
        if promoted and verdicts[position := play.hands.index(promoted)] and not self.dealer.natural:
            verdicts[position] = blackjack(promoted.stake + promoted.second_stake, self.rules)
        decided = [verdict for verdict in verdicts if verdict]
        all_void = len(decided) == len(verdicts) and all(verdict.outcome == "void" for verdict in decided)
        insurance_net = ZERO if all_void else settle_insurance(play.insurance, self.showdown)
        purse = Purse(self.setting.chips, self.setting.carried.get(play.name, ZERO))
        net = None
        if len(decided) == len(verdicts) and insurance_net is not None:
            net = sum((verdict.net for verdict in decided), insurance_net)
            if not self.record.is_void(play.name):
                net = rule_on_payment(play, decided, net, purse, self.showdown, self.docket)
        return _Settlement(verdicts, insurance_net, net, purse)

    def _player_result(self, play: Play, settled: _Settlement) -> PlayerResult:
        verdicts, net = settled.verdicts, settled.net
        rests_on_dealer = any(verdict is None or verdict.outcome != "bust" for verdict in verdicts)
        return PlayerResult(
            name=play.name,
            bet=play.bet,
            basis=play.seat.bet.basis if play.seat.bet else "assumed",
            hands=tuple(self._hand_result(play, *pair) for pair in zip(play.hands, verdicts, strict=True)),
            insurance=play.insurance,
            insurance_net=settled.insurance_net,
            net=net,
            paid=play.seat.paid.amount if play.seat.paid else None,
            payout=None if net is None else payout(play.name, net, settled.purse),
            held=self.docket.in_doubt(play.name) or (rests_on_dealer and self.docket.in_doubt(None)),
        )

    def _hand_result(self, play: Play, hand: PlayedHand, verdict: Verdict | None) -> HandResult:
        # A lone natural has no turn, yet may still take even money.
        may_decide = self.turn.phase == "playing" or (hand.natural and self.turn.phase == "dealer")
        on_table = play.seat.hand(hand.number) or hand.dealt
        jokers = [card for card in on_table.cards if card not in hand.dealt.cards]
        return HandResult(
            hand=hand.number,
            cards=_shown(hand.dealt.cards + jokers, hand.counted),
            total=hands.total(hand.cards),
            label=_label(hand, self.rules),
            stake=hand.stake + hand.second_stake,
            doubled=bool(hand.second_stake),
            finished=self.turn.phase in ("dealer", "paying", "closed") or is_finished(play, hand, self.rules),
            actions=allowed_actions(play, hand, self.dealer, self.rules) if may_decide else (),
            outcome=verdict.outcome if verdict else None,
            net=verdict.net if verdict else None,
            reason=verdict.reason if verdict else "",
            charlie=hand.charlie,
            surrendered=hand.surrendered,
        )


def _label(hand: PlayedHand, rules: Rules) -> str:
    if hand.charlie:
        return CHARLIES[rules.charlie]
    return "21, not blackjack" if hand.plain_21 else hands.label(hand.cards, natural=hand.natural)


def _shown(dealt: Sequence[DealtCard], counted: Sequence[DealtCard]) -> tuple[ShownCard, ...]:
    return tuple(ShownCard(card.id, card.card, burned=card not in counted, pinned=card.pinned) for card in dealt)
