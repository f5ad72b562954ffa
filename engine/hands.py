"""What a hand of cards is worth, and what the dealer must do with one."""

from collections.abc import Sequence
from typing import Literal

from upcard.engine.cards import Card
from upcard.engine.rules import Rules

Move = Literal["hit", "stand", "double", "split", "surrender"]


def hard_total(cards: Sequence[Card]) -> int:
    return sum(card.value for card in cards)


def is_soft(cards: Sequence[Card]) -> bool:
    """A hand is soft while an ace counts eleven, which it does unless that would bust."""
    return total(cards) != hard_total(cards)


def total(cards: Sequence[Card]) -> int:
    values = [card.value for card in cards]
    hard = sum(values)
    return hard + 10 if hard <= 11 and 1 in values else hard


def is_bust(cards: Sequence[Card]) -> bool:
    return hard_total(cards) > 21


def is_natural(cards: Sequence[Card], *, split: bool = False) -> bool:
    """A natural is an ace and a ten-value as the first two cards of an unsplit hand."""
    return len(cards) == 2 and total(cards) == 21 and not split


def is_charlie(cards: Sequence[Card], rules: Rules) -> bool:
    """By agreement, a hand that reaches so many cards without a bust wins at once."""
    return 0 < rules.charlie <= len(cards) and not is_bust(cards)


def is_pair(first: Card, second: Card, rules: Rules) -> bool:
    return first.rank == second.rank if rules.split_by == "rank" else first.value == second.value


def legal_plays(cards: Sequence[Card], rules: Rules, hand_count: int = 1) -> tuple[Move, ...]:
    """What may be done with one of a player's `hand_count` hands, once it has two cards."""
    split, first_two = hand_count > 1, len(cards) == 2
    split_ace = split and cards[0].rank == "A"
    may_draw = hard_total(cards) < 21 and not is_charlie(cards, rules) and (rules.hit_split_aces or not split_ace)
    may_split_again = hand_count < rules.max_hands and (rules.resplit_aces or not split_ace)
    allowed: dict[Move, bool] = {
        "stand": True,
        "hit": may_draw,
        "double": first_two and may_draw and (rules.double_after_split or not split),
        "split": first_two and is_pair(cards[0], cards[1], rules) and may_split_again,
        "surrender": first_two and not split and rules.surrender != "none",
    }
    return tuple(play for play, is_allowed in allowed.items() if is_allowed)


def dealer_must_draw(cards: Sequence[Card], rules: Rules) -> bool:
    """The dealer draws on 16 or less and stands on 17, or by agreement hits a soft 17."""
    if total(cards) == 17:
        return rules.dealer_hits_soft_17 and is_soft(cards)
    return total(cards) <= 16


def label(cards: Sequence[Card], *, natural: bool = False) -> str:
    """The total as it is called at the table."""
    if natural:
        return "blackjack"
    if is_bust(cards):
        return f"bust ({total(cards)})"
    if is_soft(cards) and total(cards) < 21:
        return f"soft {total(cards)}"
    return str(total(cards)) if cards else ""


def spoken(cards: Sequence[Card]) -> str:
    """Cards as they are said aloud: 7-7-7."""
    return "-".join(card.rank for card in cards)
