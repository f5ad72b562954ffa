"""One betting spot through one round: which chips are in play there, and how their sum went up and down."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from upcard.vision.following import tuning
from upcard.vision.following.plan import Plan
from upcard.vision.following.tracks import ChipTrack
from upcard.vision.geometry import direction, dot, minus, ring
from upcard.vision.look import Cover, Look, Reach
from upcard.vision.sight import Point

Mover = Literal["dealer", "player"] | None

TOWARDS = 0.6  # the cosine within which an arm comes from someone's side


@dataclass(frozen=True, slots=True)
class Step:
    seconds: float
    change: Fraction
    total: Fraction
    by: Mover
    lasted: float


class Spot:
    def __init__(self, player: str, plan: Plan, last_round: "Spot | None") -> None:
        self._player, self._plan = player, plan
        self.at = plan.bet_at[player]
        self._outward = direction(plan.cards_at[player], self.at)
        self._old_winnings = set(last_round.winnings) if last_round else set()
        self._old_chips = set(last_round.chips) if last_round else set()
        self._nearby: dict[ChipTrack, None] = {}
        self.bet: list[ChipTrack] = []
        self.chips: list[ChipTrack] = []  # the bet, and all that joined it
        self.winnings: list[ChipTrack] = []
        self.steps: list[Step] = []
        self.locked_at = math.inf
        self.beside_winnings = False
        self.murky = False  # something unread lay on it at the last look
        self.murky_at_lock = False

    def gather(self, tracks: Iterable[ChipTrack], card_length: float) -> None:
        for track in tracks:
            if track not in self._nearby and track.gone is None and self._is_mine(track.at, card_length):
                self._nearby[track] = None

    def look(self, look: Look, tracks: Iterable[ChipTrack]) -> None:
        self.gather(tracks, look.card_length)
        lying = [chip for chip in self.chips if chip.gone is None]
        if not any(map(look.ground.was_read, (self.at, *(chip.at for chip in lying)))):
            return
        around = [self.at, *(point for chip in lying for point in ring(chip.at, 2 * chip.radius))]
        covers = [look.ground.cover(point) for point in around]
        self.murky = covers.count(Cover.UNKNOWN) >= 2 or covers[0] == Cover.UNKNOWN
        if look.seconds <= self.locked_at + tuning.LATE_BET:
            self.murky_at_lock = self.murky

    def count(self, first_card: float, dealt: float, now: float, card_length: float, dealer_from: Point) -> None:
        """Work out the bet as it lay at the seat's first card, and each change since. The deal ended at `dealt`."""
        believed = sorted((chip for chip in self._nearby if chip.believed), key=lambda chip: chip.since)
        on_spot = [chip for chip in believed if math.dist(chip.at, self.at) < tuning.ON_SPOT * card_length]
        lock = first_card + tuning.LATE_BET
        if not any(_lay(chip, lock) for chip in on_spot):  # a hand was over it, or it came late
            lock = next((chip.since + tuning.PASSING for chip in on_spot if lock < chip.since < dealt), lock)
        self.locked_at = lock
        lying = [chip for chip in believed if _lay(chip, lock)]
        self.bet = self._find_bet(lying, card_length)
        pile = [chip for chip in lying if chip not in self.bet]
        self.chips = list(self.bet)
        for chip in believed:
            if chip.since > lock and self._joins(chip, pile, card_length):
                self.chips.append(chip)
        self.steps = self._find_steps(now, dealer_from)

    def worth(self, chips: Iterable[ChipTrack]) -> Fraction:
        values = self._plan.chips
        return sum((values[colour] for chip in chips for colour in chip.colours if colour in values), Fraction(0))

    def legible(self, chips: Iterable[ChipTrack]) -> bool:
        return all(colour in self._plan.chips for chip in chips for colour in chip.colours)

    @property
    def sure(self) -> bool:
        """Every chip that has been in play was read beyond doubt, and nothing else lies among them."""
        doubted = (chip for chip in self._nearby if not chip.believed and chip.support > tuning.FAINT and chip.free)
        if any(self._touches(chip, self.chips, tuning.ALONGSIDE) and chip.gone is None for chip in doubted):
            return False
        lasting = [chip for chip in self.chips if chip.gone is None or chip.gone - chip.since > tuning.PASSING]
        return not self.murky and self.legible(lasting) and all(chip.sure and chip.looks >= 2 for chip in lasting)

    @property
    def freshly_placed(self) -> bool:
        return bool(self.bet) and self._old_chips.isdisjoint(self.bet) and all(chip.brought for chip in self.bet)

    def total_at(self, seconds: float) -> Fraction:
        return next((step.total for step in reversed(self.steps) if step.seconds <= seconds), self.worth(self.bet))

    def _is_mine(self, at: Point, card_length: float) -> bool:
        marks = self._plan.bet_at
        nearest = min(marks, key=lambda player: math.dist(at, marks[player]))
        return nearest == self._player and math.dist(at, self.at) < 2 * tuning.SPOT_WIDTH * card_length

    def _find_bet(self, lying: Sequence[ChipTrack], card_length: float) -> list[ChipTrack]:
        """The chips nearest the mark and those that touch them, less any winnings left beside them."""
        by_distance = sorted(lying, key=lambda chip: math.dist(chip.at, self.at))
        bet: list[ChipTrack] = []
        self.beside_winnings = False
        for chip in by_distance:
            distance = math.dist(chip.at, self.at) / card_length
            if not bet:
                bet += [chip] if distance < tuning.ON_SPOT else []
            elif chip in self._old_winnings and bet[0] not in self._old_winnings:
                self.beside_winnings = True
            elif distance < tuning.BET_DEPTH and self._touches(chip, bet, tuning.TOUCHING):
                with_the_rest = abs(chip.since - bet[0].since) < tuning.HANDFUL or chip.since > bet[0].since
                bet += [chip] if distance < tuning.ON_SPOT or with_the_rest else []
            elif distance < tuning.ON_SPOT and chip.since > bet[0].since - tuning.HANDFUL:
                bet.append(chip)
        return bet

    def _joins(self, chip: ChipTrack, pile: Sequence[ChipTrack], card_length: float) -> bool:
        """Is a chip that arrived during the round in play, rather than on the player's own pile?"""
        to_play = min((math.dist(chip.at, other.at) for other in self.chips), default=math.dist(chip.at, self.at))
        if any(math.dist(chip.at, other.at) < min(to_play, tuning.TOUCHING * 2 * chip.radius) for other in pile):
            return False
        offset = minus(chip.at, self.at)
        depth = dot(offset, self._outward) / card_length
        aside = abs(dot(offset, (-self._outward[1], self._outward[0]))) / card_length
        if aside > tuning.SPOT_WIDTH or depth > tuning.BET_DEPTH:
            return False
        if depth > tuning.ON_SPOT:
            return self._touches(chip, self.chips, tuning.TOUCHING)
        by_the_cards = math.dist(chip.at, self._plan.cards_at[self._player]) < tuning.LANDING * card_length
        return by_the_cards or to_play < max(tuning.ALONGSIDE * 2 * chip.radius, tuning.BET_DEPTH * card_length)

    @staticmethod
    def _touches(chip: ChipTrack, others: Iterable[ChipTrack], widths: float) -> bool:
        return any(math.dist(chip.at, other.at) < widths * 2 * chip.radius for other in others)

    def _find_steps(self, now: float, dealer_from: Point) -> list[Step]:
        moves = [(chip.since, self.worth([chip]), chip.brought) for chip in self.chips if chip not in self.bet]
        moves += [(chip.gone, -self.worth([chip]), chip.taken) for chip in self.chips if chip.gone is not None]
        groups: list[list[tuple[float, Fraction, Reach | None]]] = []
        for move in sorted(moves, key=lambda move: move[0]):
            if groups and move[0] - groups[-1][-1][0] < tuning.TOGETHER * 1.5:
                groups[-1].append(move)
            else:
                groups.append([move])
        groups = [group for group in groups if sum(change for _, change, _ in group)]
        steps, total = [], self.worth(self.bet)
        for position, group in enumerate(groups):
            change = sum((change for _, change, _ in group), Fraction(0))
            movers = {self._mover(reach, dealer_from) for _, _, reach in group} - {None}
            until = groups[position + 1][0][0] if position + 1 < len(groups) else now
            total += change
            by = movers.pop() if len(movers) == 1 else None
            steps.append(Step(group[0][0], change, total, by, until - group[-1][0]))
        return steps

    def _mover(self, reach: Reach | None, dealer_from: Point) -> Mover:
        if reach is None:
            return None
        came = direction(self.at, reach.origin)
        dealers, players = dot(came, direction(self.at, dealer_from)), dot(came, self._outward)
        if abs(dealers - players) < TOWARDS / 2 or max(dealers, players) < TOWARDS:
            return None
        return "dealer" if dealers > players else "player"


def _lay(chip: ChipTrack, seconds: float) -> bool:
    return chip.since <= seconds and (chip.gone is None or chip.gone > seconds)
