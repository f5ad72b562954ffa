"""One betting spot through one round: which chips are in play there, and how their sum went up and down."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations

from upcard.vision.following import tuning
from upcard.vision.following.bets import BetFinder, touches
from upcard.vision.following.plan import Plan
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.steps import Move, Mover, Step, in_steps
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import ChipTrack, PatchTrack, Track
from upcard.vision.geometry import cross, dot, is_a_gap
from upcard.vision.look import Reach
from upcard.vision.sight import Colours, Point


class Spot:
    def __init__(self, player: str, plan: Plan, last_round: "Spot | None") -> None:
        self._player, self._plan = player, plan
        self.at = self._mark = plan.bet_at[player]  # `at` moves to the bet, once there is one
        self._ruler = Ruler(1.0)
        # The very set, since the last round may be paid after this one has begun.
        self._old_winnings: set[ChipTrack] = last_round._winnings if last_round else set()
        self._old_chips = set(last_round.chips) if last_round else set()
        self._old_pile = last_round._pile if last_round else None
        self._pile: set[ChipTrack] = set()
        self._loose = False  # some chips that were taken for a stake lie clear of the rest
        self._maybe_paid: list[ChipTrack] = []  # taken for the player's own, though no arm was seen
        self.nearby: dict[ChipTrack, None] = {}
        self.neighbours: list[Spot] = []
        self.bet: list[ChipTrack] = []
        self.chips: list[ChipTrack] = []  # the bet, and all that joined it
        self._winnings: set[ChipTrack] = set()
        self.steps: list[Step] = []
        self.locked_at = math.inf
        self.beside_winnings = self.off_spot = False
        # Stacks that are taken to be other than they read: by what this table usually bets, and by what was paid.
        self.as_usual: dict[ChipTrack, Colours] = {}
        self.as_paid: dict[ChipTrack, Colours] = {}
        self.paid_when_recounted = Fraction(0)
        self._patches: set[PatchTrack] = set()

    def gather(self, tracker: Tracker) -> None:
        self._ruler = tracker.ruler
        for chip in tracker.chips:
            if chip not in self.nearby and chip.gone is None and self._from_mark(chip) < 1.5 * tuning.SPOT_WIDTH:
                self.nearby[chip] = None
        for patch in tracker.patches:
            beside = touches(patch, self.chips, tuning.TOUCHING)
            if patch.gone is None and not patch.like_card and (beside or self._from_mark(patch) < 0.5):
                self._patches.add(patch)

    @property
    def murky(self) -> bool:
        """Something that could not be read lies among the chips, or lay there for long."""
        return any(patch.gone is None or patch.lasting for patch in self._patches)

    @property
    def murky_at_lock(self) -> bool:
        return bool(self._unread_at_lock())

    @property
    def colour_guessed(self) -> bool:
        return any(len(chip.colours) == 1 and not chip.named for chip in self.bet)

    @property
    def recounted(self) -> bool:
        return any(chip in self.as_usual or chip in self.as_paid for chip in self.bet)

    def partly_read(self, never_stacked: bool) -> bool:
        """The looks disagree on a chip in the bet, or something put down with it never was read."""
        if not all(chip.steady or (never_stacked and chip.steady_as_one) for chip in self.bet):
            return True
        return any(
            abs(patch.since - chip.since) < tuning.PASSING and not touches(patch, self.bet, tuning.FRINGE)
            for patch in self._unread_at_lock()
            for chip in self.bet
        )

    def count(self, first_card: float, dealt: float, now: float, dealer_from: Point, dealt_to: bool) -> None:
        """Work out the bet as it lay at the first card, and each change since. The deal ended at `dealt`."""
        believed = [chip for chip in self.nearby if chip.believed and not chip.fleeting]
        believed.sort(key=lambda chip: (chip.since, self._from_mark(chip)))
        finder = self._bet_finder()
        on_spot = list(filter(finder.on_spot, believed))
        lock = first_card + tuning.LATE_BET
        if not any(_lay(chip, lock) for chip in on_spot):  # a hand was over it, or it came late
            lock = next((chip.since + tuning.PASSING for chip in on_spot if lock < chip.since < dealt), lock)
        self.locked_at = lock
        lying = [chip for chip in believed if _lay(chip, lock)]
        self.bet, self.beside_winnings = finder.find(lying, dealt_to)
        self.at = self.bet[0].at if self.bet else self._mark
        self.off_spot = any(not finder.on_spot(chip) or chip in (self._old_pile or ()) for chip in self.bet[:1])
        winnings = [chip for chip in lying if self.beside_winnings and chip in self._old_winnings]
        pile = [chip for chip in lying if chip not in self.bet and chip not in winnings]
        self.chips, self._pile = list(self.bet), set(pile) - self._old_winnings
        self._loose, self._maybe_paid = False, []
        for chip in believed:
            if chip.since > lock and self._joins(chip, [*self.chips, *winnings], pile):
                self._take_in(chip, [*self.chips, *winnings], dealer_from)
        self.steps = self._find_steps(now, dealer_from)

    def note_winnings(self, settled_at: float) -> None:
        """All that came beside the bet until it was settled is no part of the next bet."""
        left_over = {chip for chip in self._old_winnings if chip.gone is None}
        won = {chip for chip in self.chips if chip.since < settled_at + tuning.PASSING}
        self._winnings.clear()
        self._winnings.update((left_over | won).difference(self.bet))

    def sit_out(self) -> None:
        """With no cards dealt here, winnings were not bet, and are winnings still."""
        self._winnings.update(chip for chip in self._old_winnings if chip.gone is None)

    def worth(self, chips: Iterable[ChipTrack]) -> Fraction:
        return self.value([colour for chip in chips for colour in self.colours_of(chip)])

    def colours_of(self, chip: ChipTrack) -> Colours:
        return self.as_paid.get(chip) or self.as_usual.get(chip) or chip.colours

    def value(self, colours: Iterable[str]) -> Fraction:
        return sum((self._plan.chips.get(colour, Fraction(0)) for colour in colours), Fraction(0))

    def legible(self, chips: Iterable[ChipTrack]) -> bool:
        return all(colour in self._plan.chips for chip in chips for colour in chip.colours)

    @property
    def sure(self) -> bool:
        """Every chip that has been in play was read beyond doubt, and nothing else lies among them."""
        doubted = (chip for chip in self.nearby if not chip.believed and chip.support > tuning.FAINT and chip.free)
        if any(touches(chip, self.chips, tuning.ALONGSIDE) and chip.gone is None for chip in doubted):
            return False
        lasting = [chip for chip in self.chips if chip.gone is None or chip.gone - chip.since > tuning.PASSING]
        if any(_maybe_no_chip(chip, lasting) or _maybe_buried(chip, lasting) for chip in lasting):
            return False
        return (
            not (self.murky or self._loose)
            and self.legible(lasting)
            and all(chip.sure and chip.looks >= 2 for chip in lasting)
        )

    def disputed_sums(self, dealer_from: Point) -> set[Fraction]:
        """What the spot's total would be too high by, if one chip or handful had been given to the wrong place."""
        mine = [chip for chip in self.chips if chip not in self.bet]
        theirs = [chip for spot in self.neighbours for chip in spot.chips if chip not in spot.bet]
        claimed = {chip for spot in (self, *self.neighbours) for chip in spot.chips}
        strays = [chip for chip in self.nearby if chip.believed and chip not in claimed and chip.since > self.locked_at]
        dealers = [chip for chip in strays if self._mover(chip.brought, dealer_from) == "dealer"] + self._maybe_paid
        sums = {-self.worth(_handful(chip, among)) for chip in dealers for among in (dealers, strays)}
        for own, rivals, sign in ((mine, self.neighbours, 1), (theirs, [self], -1)):
            for chip in own:
                if any(spot.might_claim(chip) for spot in rivals):
                    sums |= {sign * self.worth([chip]), sign * self.worth(_handful(chip, own))}
        return sums

    def might_claim(self, chip: ChipTrack) -> bool:
        within_reach = chip.widths_from(self.at) < tuning.IN_REACH
        return within_reach or touches(chip, self.chips, tuning.TOUCHING)

    @property
    def laid_flat(self) -> bool:
        """One handful was put down as single chips, side by side."""
        together = any(abs(a.since - b.since) < tuning.TOGETHER for a, b in combinations(self.chips, 2))
        return together and all(len(chip.colours) == 1 for chip in self.chips)

    @property
    def freshly_placed(self) -> bool:
        return bool(self.bet) and self._old_chips.isdisjoint(self.bet) and any(chip.brought for chip in self.bet)

    def has_backdated(self, seconds: float) -> bool:
        """Some chips are dated before then, but first showed well after. So does a card's pip that passes for one."""
        return any(chip.since < seconds < chip.first_seen - tuning.STAKE_LAG for chip in self.chips)

    def held_old_chips(self, seconds: float) -> bool:
        return any(_lay(chip, seconds) for chip in self._old_chips)

    def gap_to(self, handful: Sequence[Point], since: float) -> float:
        """How near a handful came to this mark, or to the chips that were already in play here."""
        earlier = (chip.at for chip in self.chips if chip.since <= since - tuning.TOGETHER)
        return min(self._ruler.between(at, other) for at in (self.at, *earlier) for other in handful)

    def total_at(self, seconds: float) -> Fraction:
        return next((step.total for step in reversed(self.steps) if step.seconds <= seconds), self.worth(self.bet))

    def _unread_at_lock(self) -> list[PatchTrack]:
        """A chip of the cloth's colour can fade out in the dealer's shadow, so the first card counts as well.

        What shows only once the bet has gone was no part of it, however long its place seems to have been unchanged.
        """
        moments = self.locked_at - tuning.LATE_BET, self.locked_at
        bet_gone = max((chip.gone or math.inf for chip in self.bet), default=math.inf)
        in_time = (patch for patch in self._patches if patch.lasting and patch.first_seen <= bet_gone)
        return [patch for patch in in_time if any(_lay(patch, when) for when in moments)]

    def _bet_finder(self) -> BetFinder:
        unseen_coming = {chip for chip in self.nearby if chip.brought is None}
        pile = unseen_coming if self._old_pile is None else self._old_pile
        rivals = [spot._mark for spot in self.neighbours]
        return BetFinder(self._mark, self._outward, rivals, self._ruler, self._old_winnings, pile)

    def _take_in(self, chip: ChipTrack, here: Sequence[ChipTrack], dealer_from: Point) -> None:
        """People toy with their chips. What they put down clear of the bet and behind it is still their own."""
        mover = self._mover(chip.brought, dealer_from)
        if self.bet and mover != "dealer":
            handful = [other for other in _handful(chip, self.nearby) if touches(other, [chip], tuning.ALONGSIDE)]
            depth = min(dot(self._ruler.step(self.at, each.at), self._outward) for each in handful)
            if depth > tuning.BEHIND and not any(touches(each, self.bet, tuning.CLEAR) for each in handful):
                self._maybe_paid += [chip] if mover is None else []
                return
            self._loose |= not any(touches(each, here, tuning.CLEAR) for each in handful)
        self.chips.append(chip)

    def _joins(self, chip: ChipTrack, here: Sequence[ChipTrack], pile: Sequence[ChipTrack]) -> bool:
        """Is a chip that arrived during the round in play, rather than on the player's own pile?"""
        if touches(chip, _handful(chip, self.chips), tuning.TOUCHING):
            return True
        away = partial(self._ruler.between, chip.at)
        in_play = [self.at, *(other.at for other in here)]
        to_play = min(map(away, in_play))
        if touches(chip, (other for other in pile if away(other.at) < to_play), tuning.TOUCHING):
            return False
        together = (other for other in _handful(chip, self.nearby) if other.believed)
        laid = [other.at for other in together if touches(other, [chip], tuning.TOUCHING)]
        if any(spot.gap_to(laid, chip.since) < self.gap_to(laid, chip.since) for spot in self.neighbours):
            return False
        offset = self._ruler.step(self.at, chip.at)
        depth, aside = dot(offset, self._outward), abs(cross(offset, self._outward))
        if depth > tuning.BET_DEPTH:
            return False
        if aside > tuning.SPOT_WIDTH or depth > tuning.ON_SPOT:
            return touches(chip, here, tuning.TOUCHING)
        by_the_cards = away(self._plan.cards_at[self._player]) < tuning.LANDING
        return by_the_cards or to_play < tuning.BET_DEPTH or min(map(chip.widths_from, in_play)) < tuning.ALONGSIDE

    @property
    def _outward(self) -> Point:
        return self._ruler.direction(self._plan.cards_at[self._player], self._mark)

    def _from_mark(self, thing: Track) -> float:
        return self._ruler.between(thing.at, self._mark)

    def _find_steps(self, now: float, dealer_from: Point) -> list[Step]:
        moves = []
        for chip in self.chips:
            if chip not in self.bet:
                moves.append(Move(chip.since, self.worth([chip]), self._mover(chip.brought, dealer_from), chip.since))
            if chip.gone is not None:
                moves.append(Move(chip.gone, -self.worth([chip]), self._mover(chip.taken, dealer_from), chip.since))
        return in_steps(moves, self.worth(self.bet), now)

    def _mover(self, reach: Reach | None, dealer_from: Point) -> Mover:
        if reach is None:
            return None
        came = self._ruler.direction(self.at, reach.origin)
        dealers, players = dot(came, self._ruler.direction(self.at, dealer_from)), dot(came, self._outward)
        if abs(dealers - players) < tuning.TOWARDS / 2 or max(dealers, players) < tuning.TOWARDS:
            return None
        return "dealer" if dealers > players else "player"


def _handful(chip: ChipTrack, chips: Iterable[ChipTrack]) -> list[ChipTrack]:
    return [other for other in chips if abs(other.since - chip.since) < tuning.TOGETHER]


def _maybe_no_chip(chip: ChipTrack, chips: Sequence[ChipTrack]) -> bool:
    """It may be another of its colour found twice, or the gap between several."""
    beside = [other for other in chips if other is not chip and _lay(other, chip.first_seen)]
    twin = any(other.colours == chip.colours and math.dist(other.at, chip.at) < 0.7 * chip.radius for other in beside)
    radius = max(other.radius for other in (chip, *beside))  # a gap reads smaller than the chips around it
    return twin or is_a_gap(chip.at, radius, [other.at for other in beside])


def _maybe_buried(chip: ChipTrack, chips: Sequence[ChipTrack]) -> bool:
    """It changed colour, or seemed to leave as another took its very place: so looks a chip laid on it."""
    if chip.may_be_topped:
        return True
    if chip.gone is None or chip.left_bare_table:
        return False
    return any(
        abs(other.since - chip.gone) < tuning.TOGETHER
        and math.dist(other.at, chip.at) < chip.radius
        and other.colours[-len(chip.colours) :] != chip.colours
        for other in chips
    )


def _lay(track: Track, seconds: float) -> bool:
    return track.since <= seconds and (track.gone is None or track.gone > seconds)
