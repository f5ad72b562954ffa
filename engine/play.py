"""Rules on one player's play: which cards count, what is at stake, and what was not allowed."""

from dataclasses import dataclass, field
from fractions import Fraction

from upcard.engine import hands
from upcard.engine.calls import Docket
from upcard.engine.cards import Card
from upcard.engine.money import ZERO, written
from upcard.engine.record import DealtCard, Decision, Hand, Seat
from upcard.engine.results import Level
from upcard.engine.rules import CHARLIES, Rules


@dataclass(slots=True, eq=False)
class PlayedHand:
    dealt: Hand
    stake: Fraction
    split: bool
    counted: list[DealtCard] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)  # the counted cards that are face up
    one_card_only: bool = False  # a split ace
    doubled_on: int | None = None  # how many cards it held when it doubled
    second_stake: Fraction = ZERO
    natural: bool = False
    charlie: bool = False
    surrendered: bool = False
    even_money: bool = False

    @property
    def number(self) -> int:
        return self.dealt.number

    @property
    def hidden(self) -> bool:
        return len(self.cards) < len(self.counted)

    @property
    def short(self) -> bool:
        """It is still owed a card."""
        return len(self.counted) < 2 or len(self.counted) == self.doubled_on

    @property
    def live(self) -> bool:
        """The dealer still has it to beat."""
        over = self.natural or self.charlie or self.surrendered or self.even_money or hands.is_bust(self.cards)
        return len(self.counted) >= 2 and not over

    @property
    def plain_21(self) -> bool:
        return hands.total(self.cards) == 21 and not self.natural and not self.hidden

    @property
    def acted(self) -> bool:
        return len(self.counted) > 2 or self.split or self.doubled_on is not None


class Play:
    """A player's round as the rules count it."""

    def __init__(self, name: str, seat: Seat, upcard: Card | None, rules: Rules, docket: Docket, closed: bool) -> None:
        self.name = name
        self.seat = seat
        self._upcard = upcard
        self._rules = rules
        self._docket = docket
        self._placed = seat.bet.amount if seat.bet else ZERO
        # An amount cannot be called wrong for certain beside a bet that nobody saw.
        self.amount_level: Level = "question" if seat.bet and seat.bet.basis == "assumed" else "foul"
        self.bet = self._rule_on_bet()
        dealt = self._rule_on_splits(closed)
        self.hands = [self._play(hand, split=len(dealt) > 1, is_first=hand is dealt[0]) for hand in dealt]
        self.insurance = self._rule_on_insurance()

    def _rule_on_bet(self) -> Fraction:
        """Bets go down before the first card, stay untouched, and keep within the limits."""
        bet, changed, rules = self._placed, self.seat.changed_bet, self._rules
        if changed is not None and changed != bet:
            message = (
                f"{self.name}'s bet went from {written(bet)} to {written(changed)} after the first card: "
                f"it is settled as {written(bet)}."
            )
            if not self._docket.call("bet_changed", self.name, message, level=self.amount_level):
                bet = changed
        if rules.min_bet <= bet <= rules.max_bet:
            return bet
        if bet > rules.max_bet:
            fault = f"over the maximum of {written(rules.max_bet)}"
            remedy = f"it plays as {written(rules.max_bet)} and {written(bet - rules.max_bet)} goes back"
        else:
            fault, remedy = f"under the minimum of {written(rules.min_bet)}", "it stands this time"
        level = self.amount_level
        if not self.seat.has_cards:
            level, remedy = "note", "change it before the deal"
        message = f"{self.name}'s bet of {written(bet)} is {fault}: {remedy}."
        capped = self._docket.call("bet_outside_limits", self.name, message, level=level)
        return min(bet, rules.max_bet) if capped else bet

    def _second_stake(self, decision: Decision | None) -> Fraction:
        """Matching a bet that was then capped is the same mistake, not a new one."""
        amount = decision.amount if decision else None
        return self.bet if amount is None or amount == self._placed else amount

    def _rule_on_splits(self, closed: bool) -> list[Hand]:
        """A bad split is undone before a card lands on it; afterwards the hands stand."""
        seat = self.seat.in_play()
        for count, new in enumerate(sorted(seat.hands[1:], key=lambda hand: hand.opened_at), 2):
            old = seat.parent_of(new)
            fault, level = self._split_fault(old, new, count)
            if not fault:
                continue
            untouched = len(old.cards) == len(new.cards) == 1
            remedy = "the cards go back together" if untouched else "cards have landed, so the hands stand"
            message = f"{self.name} split {fault}: {remedy}."
            upheld = self._docket.call("bad_split", self.name, message, hand=new.number, level=level)
            if upheld and untouched and closed:
                old.cards += new.cards
                seat.hands.remove(new)
        return seat.hands

    def _split_fault(self, old: Hand, new: Hand, hand_count: int) -> tuple[str, Level]:
        rules, decision = self._rules, new.decisions.get("split")
        first, second = (hand.cards[0].card if hand.cards else None for hand in (old, new))
        if first and second and not hands.is_pair(first, second, rules):
            return f"{hands.spoken([first, second])}, but only equal {rules.split_by}s may be split", "foul"
        if decision and len(decision.earlier) > 2:
            return "after taking a card, but only the first two cards may be split", "foul"
        if hand_count > rules.max_hands:
            return f"into {hand_count} hands, but the most allowed is {rules.max_hands}", "foul"
        if hand_count > 2 and first and first.rank == "A" and not rules.resplit_aces:
            return "aces again, but aces may be split only once", "foul"
        if (stake := self._second_stake(decision)) != self.bet:
            return f"for {written(stake)}, but the stake must equal the bet of {written(self.bet)}", self.amount_level
        return "", "foul"

    def _play(self, dealt: Hand, split: bool, is_first: bool) -> PlayedHand:
        rules = self._rules
        hand = PlayedHand(dealt, self.bet if is_first else self._second_stake(dealt.decisions.get("split")), split)
        first = dealt.cards[0].card if dealt.cards else None
        hand.one_card_only = split and first is not None and first.rank == "A" and not rules.hit_split_aces
        self._rule_on_double(hand)
        self._rule_on_surrender(hand)
        self._rule_on_even_money(hand)
        self._count_cards(hand)
        hand.natural = (
            hands.is_natural(hand.cards, split=split and not rules.blackjack_after_split)
            and not hand.hidden
            and hand.doubled_on is None
        )
        hand.charlie = hands.is_charlie(hand.cards, rules) and not hand.hidden and not hand.surrendered
        return hand

    def _rule_on_double(self, hand: PlayedHand) -> None:
        """A double is an equal second stake on the first two cards."""
        if (decision := hand.dealt.decisions.get("double")) is None:
            return
        held = hand.dealt.doubled_on()
        stake = allowed = self._second_stake(decision)
        level: Level = "foul"
        refused = f"the extra {written(stake)} goes back and the card counts as a hit"
        if held > 2:
            allowed, fault = ZERO, f"after a hit, but only the first two cards may be doubled: {refused}"
        elif hand.split and not self._rules.double_after_split:
            allowed, fault = ZERO, f"after a split, which this table does not allow: {refused}"
        elif hand.one_card_only:
            allowed, fault = ZERO, f"a split ace, which gets one card only: the extra {written(stake)} goes back"
        elif stake > self.bet:
            allowed, level = self.bet, self.amount_level
            fault = f"for {written(stake)}, more than the bet: {written(stake - allowed)} goes back"
        elif stake < self.bet and not self._rules.double_for_less:
            level, fault = self.amount_level, f"for {written(stake)}, less than the bet: it stands as placed"
        else:
            fault = ""
        message = f"{self.name} doubled {fault}."
        if fault and self._docket.call("bad_double", self.name, message, hand=hand.number, level=level):
            stake = allowed
        if stake:
            hand.doubled_on, hand.second_stake = held, stake

    def _rule_on_surrender(self, hand: PlayedHand) -> None:
        """Surrender is the first decision or none at all."""
        if (decision := hand.dealt.decisions.get("surrender")) is None:
            return
        fault = ""
        if self._rules.surrender == "none":
            fault = "this table does not offer it"
        elif hand.split or hand.doubled_on or hand.dealt.cards_before(decision) > 2:
            fault = "that must be the first decision"
        message = f"{self.name} surrendered, but {fault}: the hand stands on its cards."
        hand.surrendered = not (fault and self._docket.call("bad_surrender", self.name, message, hand=hand.number))

    def _rule_on_even_money(self, hand: PlayedHand) -> None:
        """A natural against an ace may take 1:1 at once."""
        cards = [dealt.card for dealt in hand.dealt.cards[:2] if dealt.card]
        if "even-money" not in hand.dealt.decisions or self._upcard is None or len(cards) < 2:
            return
        fault = self._insurance_fault(self._rules.offers_even_money)
        if not fault and (hand.doubled_on or not hands.is_natural(cards, split=hand.split)):
            fault = "that is only for a blackjack"
        message = f"{self.name} took even money, but {fault}: the hand stands on its cards."
        hand.even_money = not (fault and self._docket.call("bad_insurance", self.name, message))

    def _rule_on_insurance(self) -> Fraction:
        """Insurance is up to half the bet, and only against an ace."""
        decision = self.hands[0].dealt.decisions.get("insure")
        if decision is None:
            return ZERO
        half = self.bet / 2
        stake = half if decision.amount is None else decision.amount
        if self._upcard is None:
            return stake
        if fault := self._insurance_fault(self._rules.insurance):
            message = f"{self.name} took insurance, but {fault}: the {written(stake)} goes back."
            return ZERO if self._docket.call("bad_insurance", self.name, message) else stake
        if stake > half:
            message = f"{self.name} insured for {written(stake)}, over half the bet: {written(stake - half)} goes back."
            return half if self._docket.call("bad_insurance", self.name, message, level=self.amount_level) else stake
        return stake

    def _insurance_fault(self, offered: bool) -> str:
        if not offered:
            return "this table does not offer it"
        return "" if self._upcard and self._upcard.rank == "A" else "the dealer shows no ace"

    def _count_cards(self, hand: PlayedHand) -> None:
        """A card dealt to a finished hand is burned, and so is every card after it."""
        in_order = not self.seat.dealt_face_down
        for dealt in hand.dealt.cards:
            if finished := _why_finished(hand, in_order, self._rules):
                extra = f"the {dealt.card.rank}" if dealt.card else "the card"
                message = f"{self.name}'s {finished}: {extra} does not count."
                if self._docket.call("extra_card", self.name, message, hand=hand.number, card_id=dealt.id):
                    return
            hand.counted.append(dealt)
            if dealt.card:
                hand.cards.append(dealt.card)


def _why_finished(hand: PlayedHand, in_order: bool, rules: Rules) -> str:
    if len(hand.counted) < 2:
        return ""
    if hand.doubled_on is not None and len(hand.counted) > hand.doubled_on:
        return "double gets one card only"
    if hand.one_card_only:
        return "split ace gets one card only"
    if hand.surrendered or hand.even_money:
        return "hand was already given up"
    if in_order and hands.is_bust(hand.cards):
        return f"hand had already bust with {hands.total(hand.cards)}"
    if in_order and hands.is_charlie(hand.cards, rules):
        return f"{CHARLIES[rules.charlie]} had already won"
    if in_order and hands.hard_total(hand.cards) == 21:
        return "21 takes no more cards"
    return ""
