"""Seeded games in the game notation, played plausibly, with a dealer who sometimes errs."""

from fractions import Fraction
from random import Random

from upcard.engine import hands
from upcard.engine.cards import RANKS, SUITS, Card
from upcard.engine.money import written
from upcard.engine.notation import score
from upcard.engine.rules import Rules

NAMES = ("Ana", "Ben", "Cara", "Dev", "Eli", "Fay")
BETS = (10, 10, 10, 20, 20, 30)
SITS_OUT = 0.06
MISTAKE = 0.15  # of rounds


def any_rules(rng: Random) -> Rules:
    return Rules(
        decks=rng.choice([1, 2, 2, 6]),
        dealer_hits_soft_17=rng.random() < 0.3,
        hole_card=rng.choice(["peek", "peek", "peek", "none"]),
        insurance=rng.random() < 0.3,
    )


def any_game(rng: Random, players: int, rounds: int, rules: Rules) -> str:
    return "\n\n".join(_Round(rng, rules).play(NAMES[:players]) for _ in range(rounds))


class _Round:
    """The shoe is shuffled before every round, so one round's cards can come straight back in the next."""

    def __init__(self, rng: Random, rules: Rules) -> None:
        self._rng, self._rules = rng, rules
        self._shoe = [Card(rank, suit) for rank in RANKS for suit in SUITS] * rules.decks
        rng.shuffle(self._shoe)
        self._dealer = [self._shoe.pop(), self._shoe.pop()]
        self._live = False

    def play(self, names: tuple[str, ...]) -> str:
        rng, rules, dealer = self._rng, self._rules, self._dealer
        playing = [name for name in names if rng.random() > SITS_OUT] or [names[0]]
        lines = [f"{name} {rng.choice(BETS)}: {self._seat()}" for name in playing]
        mistake = rng.choice(["overdraw", "stop", "payout", "payout"]) if rng.random() < MISTAKE else None
        while self._live and hands.dealer_must_draw(dealer, rules):
            if mistake == "stop" and hands.total(dealer) in (15, 16):
                break
            dealer.append(self._shoe.pop())
        if mistake == "overdraw" and self._live and hands.total(dealer) in (17, 18):
            dealer.append(self._shoe.pop())
        last = "dealer: " + " ".join(map(str, dealer))
        if mistake == "payout":
            nets = score("\n".join([*lines, last]), rules)[0].net
            if winners := [seat for seat, name in enumerate(playing) if nets[name] > 5]:
                seat = rng.choice(winners)
                lines[seat] += f" paid {written(nets[playing[seat]] + Fraction(rng.choice([-5, 5, 10])))}"
        return "\n".join([*lines, last])

    def _seat(self) -> str:
        cards = [self._shoe.pop(), self._shoe.pop()]
        words = [str(card) for card in cards]
        natural = hands.is_natural(cards)
        if self._rules.insurance and self._dealer[0].rank == "A" and not natural and self._rng.random() < 0.5:
            words.append("insure")
        if natural or (self._rules.has_hole_card and hands.is_natural(self._dealer)):
            return " ".join(words)
        waiting, count = [cards], 1
        while waiting:
            hand = waiting.pop()
            while len(hand) == 1 or self._splits(hand, count):
                if len(hand) == 2:
                    waiting.append([hand.pop()])
                    words.append("split")
                    count += 1
                words.append(self._draw(hand))
            if count == 1 or hand[0].rank != "A":
                words += self._finish(hand)
            self._live |= not hands.is_bust(hand)
            words += ["/"] * bool(waiting)
        return " ".join(words)

    def _splits(self, hand: list[Card], count: int) -> bool:
        pair = hand[0].value == hand[1].value and hand[0].value not in (5, 10)
        return pair and count < (2 if hand[0].rank == "A" else 3)

    def _finish(self, hand: list[Card]) -> list[str]:
        if hands.total(hand) in (9, 10, 11) and self._rng.random() < 0.6:
            return ["double", self._draw(hand)]
        stands_on = self._rng.choice([13, 15, 17, 17])
        words = []
        while hands.total(hand) < stands_on:
            words.append(self._draw(hand))
        return words

    def _draw(self, hand: list[Card]) -> str:
        hand.append(self._shoe.pop())
        return str(hand[-1])
