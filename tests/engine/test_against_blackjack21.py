"""An independent engine plays at random, and ours must reach the same outcome for every hand."""

import random
from collections import Counter

import blackjack21
import pytest

from upcard.engine.notation import score
from upcard.engine.rules import MAX_HANDS, Rules

ROUNDS = 5_000  # for each dealer rule
OUTCOMES = {
    "BLACKJACK": ("blackjack", 1.5),
    "PLAYER_WIN": ("win", 1),
    "DEALER_BUST": ("win", 1),
    "PUSH": ("push", 0),
    "DEALER_WIN": ("lose", -1),
    "PLAYER_BUST": ("bust", -1),
    "SURRENDER": ("surrender", -0.5),
}
WEIGHTS = {"hit": 4, "stand": 5, "double": 1, "split": 8, "surrender": 1}


def play_a_round(table, rng):
    """Returns the round in our notation."""
    table.deck.reset()
    table.start_game()
    [player] = table.players
    offshoots = {}  # the hands split from each hand, the latest first
    while hand := table.current_hand:
        actions = sorted(action.value for action in table.available_actions())
        [action] = rng.choices(actions, [WEIGHTS[action] for action in actions])
        getattr(table, "double_down" if action == "double" else action)()
        if action == "split":
            offshoots.setdefault(hand, []).insert(0, player.hands[player.hands.index(hand) + 1])

    def words(hand):
        splits = [f"{other[0].rank} split" for other in reversed(offshoots.get(hand, []))]
        second, *drawn = (card.rank for card in list(hand)[1:])
        decision = "surrender" if hand.surrendered else "double" if hand.bet > 10 else ""
        return " ".join(
            [*splits, second, decision, *drawn, *(f"/ {words(other)}" for other in offshoots.get(hand, []))]
        )

    dealer = " ".join(card.rank for card in table.dealer.hand)
    return f"Ana 10: {player.hands[0][0].rank} {words(player.hands[0])}\ndealer: {dealer}\n"


@pytest.mark.parametrize("hits_soft_17", [False, True])
def test_every_hand_agrees(hits_soft_17, monkeypatch):
    rng = random.Random(hits_soft_17)
    monkeypatch.setattr(blackjack21.deck, "shuffle", rng.shuffle)
    deck = blackjack21.Deck(blackjack21.DEFAULT_SUITS)
    table = blackjack21.Table([("Ana", 10)], deck, hit_soft_17=hits_soft_17)
    games, expected = [], []
    for _ in range(ROUNDS):
        games.append(play_a_round(table, rng))
        hands = [(OUTCOMES[hand.result.value], hand.bet) for hand in table.players[0].hands]
        expected.append([(outcome, rate * bet) for (outcome, rate), bet in hands])

    results = score("\n".join(games), Rules(dealer_hits_soft_17=hits_soft_17, surrender="late", max_hands=MAX_HANDS))

    for game, hands, result in zip(games, expected, results, strict=True):
        assert ([(hand.outcome, hand.net) for hand in result.players[0].hands], result.calls) == (hands, ()), game
    assert min(Counter(outcome for hands in expected for outcome, _ in hands).values()) > 100
    assert sum(len(hands) > 2 for hands in expected) > 20
