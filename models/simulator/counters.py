"""The chips on one betting spot, as people put them out, pay them and take them."""

from collections import Counter
from fractions import Fraction
from random import Random

from upcard.engine.money import in_chips
from upcard.models.simulator.room import BET, PILE, Place
from upcard.models.simulator.stage import CHIP_WIDTH, Pose, Stage, Thing
from upcard.models.simulator.style import Style

CHIPS = {"green": Fraction(25), "blue": Fraction(10), "red": Fraction(5)}
BESIDE = 0.52  # card lengths between one handful and the next
IN_A_COLUMN = 2  # chips laid flat
HANDFUL = 6  # the most chips of one colour that an amount is made of


class BettingSpot:
    def __init__(self, stage: Stage, place: Place, style: Style) -> None:
        self._stage, self._place, self._style = stage, place, style
        self._rng = Random(f"{style.seed} {place.cards}")
        self._astray = (self._rng.uniform(-1, 1), self._rng.uniform(-0.1, 0.4)) if style.bets_stray else (0, 0)
        self._columns: dict[int, list[Thing]] = {}
        self._pile: dict[str, Thing] = {}
        self.stakes: list[list[Thing]] = []
        self.insurance: list[Thing] = []
        self.winnings: list[Thing] = []
        self.next_bet: list[Thing] = []

    def stack_up(self, rng: Random) -> None:
        """The player's own pile: a column of each colour."""
        for column, colour in enumerate(CHIPS, -1):
            chips = (colour,) * (rng.randint(2, 6) + 4 * self._style.piles_move)
            self._pile[colour] = self._stage.put(Thing(chips=chips), Pose(self._place.spot(column * 0.55, PILE)))

    def stake(self, amount: Fraction) -> None:
        self.stakes.append(self._put_out(amount, 1))

    def insure(self, amount: Fraction) -> None:
        self.insurance = self._put_out(amount, -1)

    def pay(self, amount: Fraction, dealer: Place) -> None:
        first = CHIPS["red"] if self._style.two_handfuls and amount > CHIPS["red"] else Fraction(0)
        for handful in filter(None, (amount - first, first)):
            self.winnings += self._lay(handful, dealer, -1, 1.2 * self._style.pace)
            self._stage.now += 0.7 * bool(first)

    def take(self, things: list[Thing], by: Place) -> None:
        lying = [thing for thing in things if thing.poses[-1]]
        if lying:
            goals = [Pose(by.pile + thing.last.at - lying[0].last.at) for thing in lying]
            self._stage.carry(by.shoulder, lying, goals, max(self._style.pace, 0.9), away=True)
            if by is self._place:
                self._restack(lying, lying[0].times[-1], 1)

    def bet(self, amount: Fraction) -> list[Thing]:
        """Some or all of it may be out already."""
        if missing := amount - _worth(self.next_bet):
            self.stake(missing)
            self.next_bet += self.stakes.pop()
        self.stakes, self.next_bet = [self.next_bet], []
        return list(self.stakes[0])

    def collect(self, next_amount: Fraction) -> None:
        bet = self.stakes[0] if self.stakes else []
        lying = [thing for things in self._columns.values() for thing in things if thing.poses[-1]]
        if self._style.lets_ride and _worth(lying) == next_amount:
            self.next_bet = lying
        elif self._style.bets_stay and all(thing.poses[-1] for thing in bet) and _worth(bet) <= next_amount:
            self.next_bet += bet
        left = self.next_bet + self.winnings * self._style.winnings_stay
        self.take([thing for thing in lying if thing not in left], self._place)
        self.stakes, self.insurance, self.winnings = [], [], []

    def straighten(self) -> None:
        shift = complex(self._rng.gauss(0, 0.08), self._rng.gauss(0, 0.08))
        if bet := self.stakes[0]:
            self._stage.carry(self._place.shoulder, bet, [Pose(thing.last.at + shift) for thing in bet], 1.0)

    def toy(self) -> None:
        """Meanwhile the game goes on."""
        stage, place, rng, now = self._stage, self._place, self._rng, self._stage.now
        aside, out = self._astray
        chip = Thing(chips=("red",))
        at = place.spot(aside + rng.choice([-1, 1]) * rng.uniform(0.9, 1.5), BET + out + rng.uniform(0.4, 0.9))
        stage.now += rng.uniform(0, 8)
        stage.carry(place.shoulder, [chip], [Pose(at)], 1.0, start=place.pile)
        stage.now += rng.uniform(2, 15)
        stage.carry(place.shoulder, [chip], [Pose(place.pile)], max(self._style.pace, 0.9), away=True)
        stage.now = now

    def _put_out(self, amount: Fraction, side: int) -> list[Thing]:
        things = self._lay(amount, self._place, side, 1.1)
        if things:
            self._restack(things, things[0].times[0], -1)
        return things

    def _restack(self, moved: list[Thing], seconds: float, sign: int) -> None:
        """A column keeps its last chip: the rest then come from a pocket."""
        counts = Counter(colour for thing in moved for colour in thing.chips)
        for colour, count in counts.items() if self._style.piles_move else ():
            old = self._pile[colour]
            new = self._pile[colour] = Thing(chips=(colour,) * max(len(old.chips) + sign * count, 1))
            old.set(seconds, None)
            new.set(old.times[-1], old.last)
            self._stage.things.append(new)
            self._stage.reach(self._place.shoulder, [(seconds - 0.15, old.last.at), (seconds + 0.1, old.last.at)], 0.25)

    def _chips_for(self, amount: Fraction) -> list[str]:
        fewest = [colour for colour, count in in_chips(amount, CHIPS).items() for _ in range(count)]
        plain = [[colour] * (amount // each) for colour, each in CHIPS.items() if not amount % each]
        if not self._style.any_chips:
            return fewest
        return self._rng.choice([fewest, *(chips for chips in plain if len(chips) <= HANDFUL)])

    def _lay(self, amount: Fraction, by: Place, side: int, seconds: float) -> list[Thing]:
        if self._style.chips == "none":
            return []
        colours = self._chips_for(amount)
        if self._style.chips == "stacked":
            things = [Thing(chips=tuple(reversed(colours)))]
        else:
            things = [Thing(chips=(colour,)) for colour in colours]
        goals = []
        for first in range(0, len(things), IN_A_COLUMN):
            column, laid = self._free_column(side), things[first : first + IN_A_COLUMN]
            self._columns.setdefault(column, []).extend(laid)
            rows = range(len(laid))
            aside, out = (self._rng.gauss(astray, self._style.sloppy / 3) for astray in self._astray)
            outs = (BET + out + row * CHIP_WIDTH * 1.05 for row in rows)
            goals += [Pose(self._place.spot(column * BESIDE + aside, each)) for each in outs]
        self._stage.carry(by.shoulder, things, goals, seconds, start=by.pile if by is self._place else by.spot(out=3))
        return things

    def _free_column(self, side: int) -> int:
        """Stakes go to the player's right and winnings to the left. When the spot is full, they go on the bet."""
        order = [0, 1, 2, -1, -2, 3, -3] if side > 0 else [-1, -2, 1, 2, -3, 3, 0]
        taken = {column for column, things in self._columns.items() if any(not t.poses or t.poses[-1] for t in things)}
        return next((column for column in order if column not in taken), 0)


def _worth(things: list[Thing]) -> Fraction:
    return sum((CHIPS[colour] for thing in things for colour in thing.chips), Fraction(0))
