"""How this table handles chips and cards: counts, most of them from closed rounds only."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise, permutations

from upcard.vision.following import tuning
from upcard.vision.following.chips.decoder import Decoding
from upcard.vision.following.chips.play import Play
from upcard.vision.following.chips.readings import ChipSet
from upcard.vision.following.chips.roles import Ways
from upcard.vision.following.chips.spot import Currency
from upcard.vision.following.hands import Hand
from upcard.vision.following.tracks import ChipTrack, Track

ASKEW, TOSSED = 30.0, 0.2  # where this share of the cards land so many degrees off the last, sideways means nothing
CARDS_REMEMBERED = 40
# Each chance before this table has shown anything, and how many moves that is worth: `fit_ways.py` prints them.
AT_FIRST = {
    "dealer_unseen": (0.34, 6.0),
    "player_unseen": (0.12, 6.0),
    "collects_early": (0.37, 0.5),
    # The simulator seldom shows these, so they are set by hand.
    "wrong_arm": (0.003, 2.0),
    "takes_late": (0.1, 2.0),
    "left_lying": (0.3, 0.02),
    "handed_straight": (0.2, 0.05),
}
LEAST_CHANCE = 0.003  # so that a table can change its ways
SAME_BET = 2.5  # what each bet adds to the weight of that amount, and as much again for its own player
USUAL_AT_FIRST, MOST_USUAL = 10.0, 40.0  # the most that an amount can weigh, which each bet of a closed round raises
WORTH_COUNTING = 0.05  # the least chance of a bet, or of a chip's colour
PLAIN_STACK = 0.95
FALSE_STACK = 0.05  # how often one chip of a patterned design reads as two
LAID_FLAT = -3.0  # the log odds against stacking that one handful laid side by side gives
MOST_LOG_ODDS = 5.0


@dataclass(slots=True)
class Habits:
    colours: set[str] = field(default_factory=set)  # of the chips that have been seen at any seat
    moves: Counter[tuple[str, bool]] = field(default_factory=Counter)  # how often each of the ways held, and did not
    _confused: set[tuple[str, str]] = field(default_factory=set)  # two names that one chip in play has had
    _torn: set[tuple[str, str]] = field(default_factory=set)  # and two that any chip might have had
    _stacks: Counter[frozenset[str]] = field(default_factory=Counter)  # in play, by their colours
    _stacking: float = math.log(0.5)  # log odds
    _bets: defaultdict[tuple[str, Fraction], float] = field(default_factory=lambda: defaultdict(float))
    _askew: dict[tuple[int, str], bool] = field(default_factory=dict)  # by round and card, the latest last

    @property
    def tosses_cards(self) -> bool:
        askew = sum(self._askew.values())
        return askew > 1 and askew >= TOSSED * len(self._askew)

    @property
    def ways(self) -> Ways:
        def chance(way: str, at_first: float, worth: float) -> float:
            held, failed = self.moves[way, True], self.moves[way, False]
            return max((held + at_first * worth) / (held + failed + worth), LEAST_CHANCE)

        return Ways(**{way: chance(way, *prior) for way, prior in AT_FIRST.items()})

    def usual_bets(self, player: str, others_now: Iterable[Fraction]) -> dict[Fraction, float]:
        """How many times likelier each amount is than one that nobody has bet."""
        counts: defaultdict[Fraction, float] = defaultdict(float)
        for (name, bet), count in self._bets.items():
            counts[bet] += count * (2 if name == player else 1)
        most = min(USUAL_AT_FIRST + sum(counts.values()), MOST_USUAL)
        for bet in others_now:
            counts[bet] += 1
        return {bet: min(1 + SAME_BET * count, most) for bet, count in counts.items()}

    def chip_set(self, values: Mapping[str, Fraction], this_round: Iterable[Decoding]) -> ChipSet:
        """A colour that has never been seen may be one that is always misnamed."""
        log_odds = round(_bounded(self._stacking + sum(map(_stacking_shown, this_round))))
        unseen = {(true, read) for true in values.keys() - self.colours for read in values}
        misnamed = {(true, read) for true, read in self._torn if true in values and read not in values}
        passes_for = frozenset(self._confused | unseen | misnamed)
        return ChipSet(tuple(values), 1 / (1 + math.exp(-log_odds)), passes_for, tuple(self._stacks.items()))

    def learn_of_colours(self, nearby: Iterable[Track], in_play: Iterable[Track], seconds: float) -> None:
        for chip in nearby:
            if isinstance(chip, ChipTrack) and chip.seen_at == seconds and chip.established:
                self.colours.add(chip.colours[0])
                tops = {colours[0] for colours, chance in chip.readings.items() if chance > WORTH_COUNTING}
                self._torn.update(permutations(tops, 2))
        for chip in in_play:
            if isinstance(chip, ChipTrack) and len(chip.votes) > 1:
                self._confused.update(permutations(chip.names_given, 2))

    def learn_of_round(self, player: str, decoding: Decoding, play: Play, currency: Currency) -> None:
        """A doubtful bet counts for each amount by its chance, or only the amounts that read well would be learnt."""
        for account, chance in decoding.outcomes.items():
            if chance > WORTH_COUNTING:
                self._bets[player, currency.amount(account.bet)] += chance
        self._stacking = _bounded(self._stacking + _stacking_shown(decoding))
        stacks = (track.colours for track in decoding.tracks if isinstance(track, ChipTrack))
        self._stacks.update(frozenset(colours) for colours in stacks if len(colours) > 1)
        self.moves.update(_moves(decoding, play))

    def learn_of_aim(self, hands: Iterable[Hand], number: int) -> None:
        """A third card, and the one card of a split ace, may be turned on purpose."""
        for hand in hands:
            for position, (last, card) in enumerate(pairwise(hand.cards), 2):
                meant = position == 3 == len(hand.cards) or (hand.split and position == 2)
                if last.axis and card.axis and not (meant or last.face_down):
                    self._askew[number, card.id] = card.lies_across(last, ASKEW)
        self._askew = dict(list(self._askew.items())[-CARDS_REMEMBERED:])


def _moves(decoding: Decoding, play: Play) -> Iterator[tuple[str, bool]]:
    """Which of the ways held at one seat, and which did not."""
    for lot, role, _ in decoding.parts:
        if role != "bet" or lot.past == "fresh":
            side = "dealer" if role == "payment" else "player"
            yield f"{side}_unseen", lot.brought is None
            yield from [("wrong_arm", lot.brought != side)] * bool(lot.brought)
    for bet in decoding.lots("bet")[:1]:
        if decoding.chance(lambda account: (account.net or 0) > 0) > 0.5:
            yield "handed_straight", not decoding.lots("payment")
        if not play.lost and not bet.buried:
            yield "collects_early", bet.went < play.cleared_at
        elif decoding.chance(lambda account: (account.net or 0) <= -account.bet) > 0.5:
            left = bet.went == math.inf or bet.taken == "player"
            yield "left_lying", left
            yield from [("takes_late", bet.went > play.closed_at), ("dealer_unseen", bet.taken is None)] * (not left)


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
