"""Sharing a set of chips out, and whether every blackjack can then be paid exactly."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from upcard.engine.money import smallest_step
from upcard.engine.rules import Rules

PLAYERS_SHARE = Fraction(2, 3)  # of each colour in the box: the rest is the bank
LARGEST_SHARE = Fraction(1, 5)  # of a stack, for one chip
MOST_KINDS = 4  # in a pile
LEEWAY = 5  # chips more or fewer of each kind than the even share


@dataclass(frozen=True, slots=True)
class HandOut:
    each: Mapping[str, int]  # empty if the set cannot make the stack
    bank_only: tuple[str, ...]  # too small to bet: they are for paying with
    bet_step: Fraction  # a blackjack on any multiple of this can be paid exactly
    missing: Fraction | None  # the chip without which some bets' blackjacks cannot be


def hand_out(
    chips: Mapping[str, Fraction], stack: Fraction, players: int, rules: Rules, box: Mapping[str, int]
) -> HandOut:
    """`box` is how many there are of each colour, where that is known."""
    step, smallest = smallest_step(chips.values()), min(chips.values())
    pays = rules.blackjack_pays
    by_value = sorted(chips, key=chips.__getitem__)
    most = {colour: int(box[colour] * PLAYERS_SHARE / players) for colour in box}
    # Best are chips that can be bet alone and paid 3:2; then any that add up to a bet; then any at all.
    bettable = [colour for colour in by_value if chips[colour] >= rules.min_bet]
    payable = [colour for colour in by_value if colour in bettable or not chips[colour] * pays % step]
    choices = [bettable, payable, by_value] if smallest < rules.min_bet else [by_value]
    each = next(filter(None, (_shared(chips, colours, stack, most) for colours in choices)), {})
    bet_unit = smallest_step([*(chips[colour] for colour in each or bettable), rules.min_bet])
    needed = smallest_step([bet_unit * pays, step])
    return HandOut(
        each,
        tuple(colour for colour in by_value if chips[colour] < rules.min_bet and colour not in each),
        step * pays.denominator,
        needed if needed < step else None,
    )


def _shared(
    chips: Mapping[str, Fraction], colours: list[str], stack: Fraction, most: Mapping[str, int]
) -> dict[str, int]:
    """Columns as nearly of one height as will make the stack. `colours` is from the smallest up."""
    for largest in (stack * LARGEST_SHARE, stack):
        usable = [colour for colour in colours if chips[colour] <= largest and most.get(colour, 1)]
        if not usable:
            continue
        smallest, larger = usable[0], usable[1:][1 - MOST_KINDS :]
        even = _even_shares(chips, [smallest, *larger], stack, most)
        options = []
        for counts in itertools.product(*(range(max(even[c] - LEEWAY, 0), even[c] + LEEWAY + 1) for c in larger)):
            pile = dict(zip(larger, counts, strict=True))
            rest, odd = divmod(stack - sum(chips[colour] * count for colour, count in pile.items()), chips[smallest])
            pile = {smallest: rest, **pile}
            if not odd and rest >= even[smallest] / 2 and all(n <= most.get(c, n) for c, n in pile.items()):
                options.append(pile)
        if options:
            best = min(options, key=lambda pile: sum((count - even[colour]) ** 2 for colour, count in pile.items()))
            return {colour: count for colour, count in best.items() if count}
    return {}


def _even_shares(
    chips: Mapping[str, Fraction], colours: list[str], stack: Fraction, most: Mapping[str, int]
) -> dict[str, int]:
    """The same number of each, but that the others make up for a colour that runs short."""
    shares: dict[str, int] = {}
    for colour in sorted(colours, key=lambda colour: most.get(colour, stack / chips[colour])):
        share = round(stack / sum(chips[other] for other in colours if other not in shares))
        shares[colour] = max(min(share, most.get(colour, share)), 0)
        stack -= shares[colour] * chips[colour]
    return shares
