"""What each play is worth on average, for the table's own decks and rules.

Only the hand and the dealer's showing cards are taken out of the shoe: the coach does not count cards.
Standing, doubling and one more card are exact. Further on, each drawn card's effect on the dealer's chances is added
up rather than worked out afresh, and split hands are valued one at a time.
"""

from collections import Counter
from functools import cache, lru_cache
from math import perm
from typing import NamedTuple

from upcard.engine import hands
from upcard.engine.cards import RANKS, Card
from upcard.engine.hands import Move
from upcard.engine.rules import Rules

NATURAL, BUST = 0, 22  # the dealer's endings, beside the totals 17 to 21
VALUES = range(1, 11)

Values = tuple[int, ...]  # of cards, with an ace as 1
Shoe = dict[int, int]  # how many cards of each value
Chances = dict[int, float]  # by ending


@lru_cache(maxsize=4096)
def play_values(
    cards: Values, showing: Values, rules: Rules, plays: tuple[Move, ...], hand_count: int
) -> dict[Move, float]:
    """The expected gain, in bets, of each of `plays` for one of a player's `hand_count` hands."""
    solver = _Solver(showing, _shoe(rules, cards + showing), rules)
    hand = _Hand(sum(cards), 1 in cards, len(cards))
    at_risk = solver.natural_chance(())
    worth = {
        "stand": lambda: solver.stand(hand),
        "hit": lambda: solver.hit(hand),
        "double": lambda: solver.double(hand),
        "split": lambda: solver.split(cards[0], hand_count),
        "surrender": lambda: -0.5 if rules.surrender == "early" else -0.5 * (1 - at_risk) - at_risk,
    }
    values = {play: worth[play]() for play in plays}
    before_the_peek = rules.surrender == "early" and "surrender" in plays
    if rules.hole_card != "peek" or before_the_peek:
        return values
    return {play: (value + at_risk) / (1 - at_risk) for play, value in values.items()}


def insurance_value(cards: Values, rules: Rules) -> float:
    """The expected gain for each counter of insurance."""
    shoe = _shoe(rules, (*cards, 1))
    return 3 * shoe[10] / sum(shoe.values()) - 1


def _shoe(rules: Rules, dealt: Values) -> Shoe:
    return {value: max(rules.decks * (16 if value == 10 else 4) - dealt.count(value), 0) for value in VALUES}


@cache
def _dealer_draws(showing: Values, hits_soft_17: bool) -> list[tuple[int, int, int, tuple[tuple[int, int], ...]]]:
    """Each set of cards that finishes the dealer's hand: its ending, orderings, size, and counts by value."""
    rules = Rules(dealer_hits_soft_17=hits_soft_17)
    finished = []
    drawing: Counter[Values] = Counter({(): 1})
    while drawing:
        longer: Counter[Values] = Counter()
        for drawn, orderings in drawing.items():
            cards = [Card(RANKS[value - 1]) for value in showing + drawn]
            if hands.dealer_must_draw(cards, rules):
                for value in VALUES:
                    longer[tuple(sorted((*drawn, value)))] += orderings
            else:
                ending = NATURAL if hands.is_natural(cards) else min(hands.total(cards), BUST)
                finished.append((ending, orderings, len(drawn), tuple(Counter(drawn).items())))
        drawing = longer
    return finished


def _dealer_chances(showing: Values, shoe: Shoe, rules: Rules) -> tuple[Chances, dict[int, Chances]]:
    """The dealer's chances from this shoe, and from this shoe less one card of each value, in one pass."""
    size = sum(shoe.values())
    endings = (NATURAL, *range(17, BUST + 1))
    whole, rescaled = dict.fromkeys(endings, 0.0), dict.fromkeys(endings, 0.0)
    uses = {value: dict.fromkeys(endings, 0.0) for value in VALUES}
    for ending, ways, length, counts in _dealer_draws(showing, rules.dealer_hits_soft_17):
        for value, count in counts:
            ways *= perm(shoe[value], count)
        chance = ways / perm(size, length)
        whole[ending] += chance
        # Taking out one card of a value scales a draw's chance by size/(size - length) * (1 - count/shoe[value]).
        chance *= size / (size - length)
        rescaled[ending] += chance
        for value, count in counts:
            uses[value][ending] += chance * count
    return whole, {
        value: {ending: rescaled[ending] - uses[value][ending] / shoe[value] for ending in endings}
        for value in VALUES
        if shoe[value]
    }


def _without_natural(chances: Chances) -> Chances:
    return {ending: chance / (1 - chances[NATURAL]) for ending, chance in chances.items() if ending != NATURAL}


def _standing_values(chances: Chances) -> list[float]:
    """What standing on each total is worth, given that the dealer has no natural."""
    endings = _without_natural(chances)
    values = [2 * endings[BUST] - 1] * 17
    for total in range(17, BUST):  # one more beats the total below, where it tied, and ties its own, where it lost
        values.append(values[-1] + endings.get(total - 1, 0) + endings[total])
    return values


class _Hand(NamedTuple):
    hard: int
    has_ace: bool
    size: int  # how many cards
    drawn: Values = ()  # since the solver's shoe, sorted
    first_bet: float = 1.0  # its share of what a natural takes, where that is the first bet only

    @property
    def total(self) -> int:
        return self.hard + 10 if self.has_ace and self.hard <= 11 else self.hard

    def plus(self, value: int) -> "_Hand":
        drawn = tuple(sorted((*self.drawn, value)))
        return _Hand(self.hard + value, self.has_ace or value == 1, self.size + 1, drawn, self.first_bet)


class _Solver:
    """Values here include the chance that the dealer has a natural, as if nobody had peeked."""

    def __init__(self, showing: Values, shoe: Shoe, rules: Rules) -> None:
        self._shoe, self._size, self._rules = shoe, sum(shoe.values()), rules
        self._natural_maker = {1: 10, 10: 1}.get(showing[0]) if len(showing) == 1 else None
        whole, less_one = _dealer_chances(showing, shoe, rules)
        self._standing = _standing_values(whole)
        self._standing_less = {value: _standing_values(chances) for value, chances in less_one.items()}
        self._best: dict[_Hand, float] = {}

    def natural_chance(self, drawn: Values) -> float:
        return self._chance(self._natural_maker, drawn) if self._natural_maker else 0.0

    def stand(self, hand: _Hand, stake: int = 1) -> float:
        if self._is_charlie(hand):
            return self._with_natural(hand, stake, 1.0) if self._rules.has_hole_card else float(stake)
        value = -1.0
        if (total := hand.total) <= 21:
            base = self._standing[total]
            value = base + sum(self._standing_less[card][total] - base for card in hand.drawn)
        return self._with_natural(hand, stake, value)

    def hit(self, hand: _Hand) -> float:
        # Most draws bust, and need no hand made of them unless a natural would give the stake back.
        largest = 10 if self._natural_maker and not hand.first_bet else 21 - hand.hard
        return sum(
            chance * self._hit_or_stand(hand.plus(value)) if value <= largest else -chance
            for value, chance in self._draws(hand)
        )

    def double(self, hand: _Hand) -> float:
        return sum(chance * self.stand(hand.plus(value), stake=2) for value, chance in self._draws(hand))

    def split(self, pair: int, hand_count: int) -> float:
        rules = self._rules
        start = _Hand(pair, pair == 1, 1, first_bet=0.0)
        played = {value: (chance, self._after_split(start.plus(value), pair)) for value, chance in self._draws(start)}
        pair_chance, paired = played.pop(pair, (0.0, 0.0))
        unpaired = sum(chance * value for chance, value in played.values()) / (1 - pair_chance)
        most_hands = rules.max_hands if pair != 1 or rules.resplit_aces else 0

        @cache
        def worth(waiting: int, count: int) -> float:
            """Of `waiting` hands that each need a second card, when the player has `count` hands."""
            if not waiting:
                return 0.0
            again = max(self._chance(pair, (pair,) * (count - hand_count - 1)), 0.0)
            rest = worth(waiting - 1, count)
            if_paired = max(paired + rest, worth(waiting + 1, count + 1)) if count < most_hands else paired + rest
            return again * if_paired + (1 - again) * (unpaired + rest)

        first_bet = 0.0 if rules.hole_card == "none" else self.natural_chance(())
        return worth(2, hand_count + 1) - first_bet

    def _after_split(self, hand: _Hand, pair: int) -> float:
        rules = self._rules
        if hand.total == 21 and rules.blackjack_after_split:
            return float(rules.blackjack_pays) * (1 - self.natural_chance(hand.drawn))
        if pair == 1 and not rules.hit_split_aces:
            return self.stand(hand)
        best = self._hit_or_stand(hand)
        return max(best, self.double(hand)) if rules.double_after_split else best

    def _hit_or_stand(self, hand: _Hand) -> float:
        if (best := self._best.get(hand)) is None:
            # A soft 21 may be worth drawing to a Charlie.
            stands = hand.hard >= 21 or self._is_charlie(hand) or (hand.total == 21 and not self._rules.charlie)
            best = self._best[hand] = self.stand(hand) if stands else max(self.stand(hand), self.hit(hand))
        return best

    def _is_charlie(self, hand: _Hand) -> bool:
        return 0 < self._rules.charlie <= hand.size and hand.hard <= 21

    def _with_natural(self, hand: _Hand, stake: int, value: float) -> float:
        if not self._natural_maker:
            return stake * value
        if self._rules.hole_card == "none":
            taken = float(stake)
        else:
            taken = hand.first_bet
            if self._rules.hole_card == "none-refund" and hand.hard > 21:
                taken += stake - 1  # a doubled bust is lost before the dealer draws
        natural = self.natural_chance(hand.drawn)
        return (1 - natural) * stake * value - natural * taken

    def _chance(self, value: int, drawn: Values) -> float:
        return (self._shoe[value] - drawn.count(value)) / (self._size - len(drawn))

    def _draws(self, hand: _Hand) -> list[tuple[int, float]]:
        drawn, size = hand.drawn, self._size - len(hand.drawn)
        return [(value, left / size) for value, count in self._shoe.items() if (left := count - drawn.count(value)) > 0]
