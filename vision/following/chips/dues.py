"""What a seat is owed for each unit of its bet. The engine rules on it, so the rules are written only there."""

from collections.abc import Sequence
from typing import NamedTuple

from upcard.engine import events as ev
from upcard.engine import hands as worth
from upcard.engine.payment import USUAL_BLACKJACK
from upcard.engine.results import RoundResult

Plays = frozenset[tuple[ev.Action, int, int]]  # doubles and insurance, each with its hand and the cards that it held

# The chance of each mistake that a hand invites, where a table needs a referee at all.
TEMPTING = 0.08  # a plain 21 paid as blackjack, a blackjack paid evens, a bust refunded as the dealer bust
LOOKS_NATURAL = 0.25  # a split ace and a ten paid as blackjack
MISJUDGED = 0.04  # a push or a win is taken
CARELESS = 0.015  # a loser is paid or left, a push is paid, or a double is paid on its first stake alone


class Dues(NamedTuple):
    net: float  # with each double and split at its proper stake, and without insurance
    to_take: float  # of that
    rates: tuple[tuple[int, float], ...]  # for each hand, the net on one more unit of stake
    insurance: float  # the net on each unit of it
    slips: tuple[tuple[float, float], ...]  # how much too much a usual mistake would pay, and its chance
    fouled: bool  # the cards hold a foul, so the dealer may have settled on other cards than count
    rests_on_dealer: bool


def dues_of(result: RoundResult, player: str) -> Dues | None:
    """None until every hand is decided."""
    owed = next((each for each in result.players if each.name == player), None)
    if owed is None or owed.net is None or not owed.bet:
        return None
    nets, slips = [float((hand.net or 0) / owed.bet) for hand in owed.hands], []
    for hand, net in zip(owed.hands, nets, strict=True):
        stake = float(hand.stake / owed.bet)
        if hand.outcome == "blackjack":
            slips.append((stake - net, TEMPTING))
        elif hand.total == 21 and not hand.charlie:
            ratios = sorted({USUAL_BLACKJACK, result.rules.blackjack_pays})
            chance = LOOKS_NATURAL if len(hand.cards) == 2 else TEMPTING
            slips += [(stake * float(ratio) - net, chance) for ratio in ratios]
        elif hand.outcome == "bust" and _dealer_bust(result):
            slips.append((-net, TEMPTING))
        slips += [(-stake - net, MISJUDGED), (-net, CARELESS), (stake - net, CARELESS), (net / stake - net, CARELESS)]
    others = {call.player for call in result.calls if call.level != "note"}
    return Dues(
        net=sum(nets),
        to_take=-sum(net for net in nets if net < 0),
        rates=tuple((hand.hand, float((hand.net or 0) / hand.stake)) for hand in owed.hands),
        insurance=float((owed.insurance_net or 0) / owed.insurance) if owed.insurance else 0.0,
        slips=tuple(slip for slip in slips if slip[0]),
        fouled=not others.isdisjoint({None, player}),
        rests_on_dealer=any(hand.outcome != "bust" for hand in owed.hands),
    )


def _dealer_bust(result: RoundResult) -> bool:
    return worth.is_bust([shown.card for shown in result.dealer.cards if shown.card and not shown.burned])


def decisions(plays: Plays, number: int, player: str) -> Sequence[ev.Decided]:
    return [
        ev.Decided(source="camera", round=number, player=player, action=action, hand=hand, after=held)
        for action, hand, held in sorted(plays)
    ]
