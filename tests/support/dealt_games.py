"""Rounds dealt from a real deck, as game notation, with each decision left to a strategy."""

from support.random_nights import DECK

from upcard.engine import hands
from upcard.engine.coach import weigh


def by_the_book(cards, showing, rules, hand_count):
    if len(plays := hands.legal_plays(cards, rules, hand_count)) == 1:
        return plays[0]
    return weigh(cards, showing, rules, hand_count)[0].play


def never_bust(cards, showing, rules, hand_count):
    return "hit" if hands.total(cards) < 12 else "stand"


def shuffled(rng, rules):
    return rng.sample(DECK * rules.decks, len(DECK) * rules.decks)


def dealt_round(deck, rules, strategies, bet=10):
    """Takes its cards off the deck. `strategies` is by player."""
    dealer = [deck.pop(), deck.pop()]
    showing, over = dealer[: 2 if rules.hole_card == "open" else 1], rules.has_hole_card and hands.is_natural(dealer)
    lines = []
    for name, strategy in strategies.items():
        cards = [deck.pop(), deck.pop()]
        words = [*cards] if over or hands.is_natural(cards) else _played(cards, deck, showing, rules, strategy)
        lines.append(" ".join(map(str, [f"{name} {bet}:", *words])))
    while hands.dealer_must_draw(dealer, rules):
        dealer.append(deck.pop())
    return "\n".join([*lines, " ".join(map(str, ["dealer:", *dealer])), "\n"])


def _played(first_two, deck, showing, rules, strategy):
    words, waiting, count = [*first_two], [first_two], 1
    while waiting:
        cards, play = waiting.pop(), "hit"
        while play in ("hit", "split") and not hands.is_bust(cards):
            play = "hit" if len(cards) == 1 else strategy(cards, showing, rules, count)
            words += [play] if play in ("double", "split", "surrender") else []
            if play == "split":
                waiting.append([cards.pop()])
                count += 1
            elif play in ("hit", "double"):
                cards.append(deck.pop())
                words.append(cards[-1])
        words += ["/"] if waiting else []
    return words


def dealt_game(rng, rules, rounds, **strategies):
    """With a shuffle before every round."""
    return "".join(dealt_round(shuffled(rng, rules), rules, strategies) for _ in range(rounds))
