"""How this table handles chips and cards: counts, most of them from closed rounds only."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise, permutations

from upcard.vision.following import tuning
from upcard.vision.following.chips.decoder import Decoding
from upcard.vision.following.chips.readings import ChipSet
from upcard.vision.following.chips.roles import Ways
from upcard.vision.following.hands import Hand
from upcard.vision.following.tracks import ChipTrack, Track

OWN_BET, OTHERS_BET, MOST_USUAL = 2.5, 2.5, 10.0  # what each earlier bet adds to the weight of the same again
PLAIN_STACK = 0.95
FALSE_STACK = 0.05  # how often one chip of a patterned design reads as two
LAID_FLAT = -3.0  # the log odds against stacking that one handful laid side by side gives
MOST_LOG_ODDS = 5.0  # so that a table can change its ways
WRONG_ARM = 0.003  # until this table has shown otherwise
UNKNOWN_WAYS = 0.3  # that losers hand over or leave their chips, before the dealer has been seen to collect any
FIRST_WAYS = Ways(WRONG_ARM, UNKNOWN_WAYS)


@dataclass(slots=True)
class Habits:
    colours: set[str] = field(default_factory=set)  # of the chips that have been seen at any seat
    ways: Ways = FIRST_WAYS
    _confused: set[tuple[str, str]] = field(default_factory=set)  # two names that one chip in play has had
    _stacking: float = math.log(0.5)  # log odds
    _bets: defaultdict[str, Counter[Fraction]] = field(default_factory=lambda: defaultdict(Counter))
    _arms: Counter[bool] = field(default_factory=Counter)  # by whether each was the one expected
    _losses: Counter[str | None] = field(default_factory=Counter)  # by whose arm each lost bet left, or "stayed"
    _askew: dict[str, bool] = field(default_factory=dict)  # by card, the latest last

    @property
    def tosses_cards(self) -> bool:
        askew = sum(self._askew.values())
        return askew > 1 and askew >= tuning.TOSSED * len(self._askew)

    def _counted_ways(self) -> Ways:
        wrong_arm = max((self._arms[False] + 2 * WRONG_ARM) / (self._arms.total() + 2), WRONG_ARM)
        unknown, losses = UNKNOWN_WAYS * (not self._losses["dealer"]), self._losses.total() + 1
        return Ways(wrong_arm, (self._losses["player"] + self._losses["stayed"] + unknown) / losses)

    def usual_bets(self, player: str, others_now: Iterable[Fraction]) -> list[tuple[Fraction, float]]:
        own, anyones = self._bets.get(player, Counter()), sum(self._bets.values(), Counter(others_now))
        return [(bet, min(1 + OWN_BET * own[bet] + OTHERS_BET * n, MOST_USUAL)) for bet, n in anyones.items()]

    def chip_set(self, values: Mapping[str, Fraction], this_round: Iterable[Decoding]) -> ChipSet:
        """A colour that has never been seen may be one that is always misnamed."""
        log_odds = round(_bounded(self._stacking + sum(map(_stacking_shown, this_round))))
        unseen = {(true, read) for true in values.keys() - self.colours for read in values}
        return ChipSet(tuple(values), 1 / (1 + math.exp(-log_odds)), frozenset(self._confused | unseen))

    def learn_of_colours(self, nearby: Iterable[Track], in_play: Iterable[Track], seconds: float) -> None:
        chips = (track for track in nearby if isinstance(track, ChipTrack) and track.seen_at == seconds)
        self.colours.update(chip.colours[0] for chip in chips if chip.established)
        for chip in in_play:
            if isinstance(chip, ChipTrack) and len(chip.votes) > 1:
                self._confused.update(permutations(chip.names_given, 2))

    def learn_of_round(self, player: str, bet: Fraction, net: Fraction, decoding: Decoding) -> None:
        self._bets[player][bet] += 1
        self._stacking = _bounded(self._stacking + _stacking_shown(decoding))
        for lot, role, _ in decoding.parts:
            if lot.brought and (role != "bet" or lot.past == "fresh"):
                self._arms[(lot.brought == "dealer") == (role == "payment")] += 1
        for lot in decoding.lots("bet")[:1] if net <= -bet else ():
            self._losses["stayed" if lot.went == math.inf else lot.taken] += 1
        self.ways = self._counted_ways()

    def learn_of_aim(self, hands: Iterable[Hand]) -> None:
        """A third card, and the one card of a split ace, may be turned on purpose."""
        for hand in hands:
            for position, (last, card) in enumerate(pairwise(hand.cards), 2):
                meant = position == 3 == len(hand.cards) or (hand.split and position == 2)
                if last.axis and card.axis and not (meant or last.face_down):
                    self._askew[card.id] = card.lies_across(last, tuning.ASKEW)
        self._askew = dict(list(self._askew.items())[-tuning.CARDS_REMEMBERED :])


def _stacking_shown(decoding: Decoding) -> float:
    """The log of how much likelier these chips in play are at a table that stacks than at one that does not."""
    log_odds = 0.0
    for lot, _, _ in decoding.parts:
        chips = [
            track for track in lot.tracks if isinstance(track, ChipTrack) and track.since < lot.came + tuning.BRIEF
        ]
        if len(chips) > 1:
            log_odds += LAID_FLAT
        elif chips and (several := chips[0].chance_of_several) > PLAIN_STACK:
            log_odds += math.log(0.5 / (several * FALSE_STACK + (1 - several) * (1 - FALSE_STACK)))
    return log_odds


def _bounded(log_odds: float) -> float:
    return min(max(log_odds, -MOST_LOG_ODDS), MOST_LOG_ODDS)
