"""Other evidence for a stacked bet that the camera could not read for certain, and whether the host must be asked."""

import math
from collections.abc import Sequence
from fractions import Fraction
from statistics import median

from upcard.engine.results import PlayerResult
from upcard.vision.following import tuning
from upcard.vision.following.habits import Habits
from upcard.vision.following.spot import Spot
from upcard.vision.following.tracks import ChipTrack
from upcard.vision.sight import Colours


def recount_by_habit(spot: Spot, habits: Habits) -> None:
    """A table bets the same few stacks all night, or none."""
    spot.as_usual = {}
    if habits.never_stacks:
        spot.as_usual = {chip: chip.colours[:1] for chip in spot.chips if len(chip.colours) > 1 and not chip.counted}
        return
    for chip in filter(_doubtful, spot.chips):
        if habits.stacks or len(chip.colours) > 1:
            chances = _chances(chip, habits) if chip in spot.bet else chip.readings
            if (likeliest := max(chances, key=chances.__getitem__)) != chip.colours:
                spot.as_usual[chip] = likeliest


def recount_by_stake(spot: Spot, play_ended: float, habits: Habits) -> None:
    """A double or a split is never more than the bet, so one that seems to be shows a chip that was missed."""
    for step in spot.steps:
        if step.by == "player" and step.seconds < play_ended and step.change > spot.worth(spot.bet):
            stake = [chip for chip in spot.chips if 0 <= chip.since - step.seconds < tuning.PASSING]
            spot.as_usual |= _explanation(spot, stake, step.change, Fraction(1), habits) or _as_staked(spot, stake)


def _as_staked(spot: Spot, stake: Sequence[ChipTrack]) -> dict[ChipTrack, Colours]:
    """The stake is the bet's own stack on a chip of another colour, which in the bet may have passed for a shadow."""
    if len(spot.bet) == len(stake) == 1:
        *upper, foot = stake[0].colours
        if tuple(upper) == spot.colours_of(spot.bet[0]) and foot != upper[-1]:
            return {spot.bet[0]: stake[0].colours}
    return {}


def recount_by_payment(spot: Spot, owed: PlayerResult, paid: Fraction, habits: Habits) -> None:
    """The dealer saw it from close by."""
    bet = spot.worth(spot.bet)
    if spot.as_paid:
        if paid != spot.paid_when_recounted:  # that was only the first handful
            spot.as_paid = {}
    elif owed.net and owed.net > 0 and paid > 0 and bet and owed.bet == bet:
        later = [chip for chip in spot.chips if chip not in spot.bet]
        spot.as_paid, spot.paid_when_recounted = _explanation(spot, later, paid, owed.net / bet, habits), paid


def payment_may_be_misread(spot: Spot, excess: Fraction, habits: Habits) -> bool:
    """Another reading of a stack that was paid would make it right, and is likelier than the dealer's slip."""
    return any(
        spot.worth([chip]) - spot.value(colours) == excess and chance > tuning.SLIP
        for chip in spot.chips
        if chip not in spot.bet and (habits.stacks or len(spot.colours_of(chip)) > 1)
        for colours, chance in chip.readings.items()
    )


def is_uncounted(spot: Spot, habits: Habits) -> bool:
    """Some stack in the bet leaves a doubt worth a question. At a table that stacks, what seems one chip may be two."""
    for chip in spot.bet:
        taken = spot.colours_of(chip)
        if habits.never_stacks and len(taken) == 1 and chip.steady_as_one:
            continue
        doubtful = taken != chip.colours or (not chip.counted and (habits.stacks or len(taken) > 1))
        if doubtful and not _is_a_usual_stack(chip, taken, habits):
            return True
        if _may_hide_another(chip, habits) and _share(chip, taken, habits) < tuning.USUAL_SINGLE:
            return True  # this table has bet that colour only on top of another
    return False


def rival_bets(spot: Spot) -> set[Fraction]:
    """What the bet comes to if any one stack in it is read otherwise."""
    bet = spot.worth(spot.bet)
    return {
        bet - spot.worth([chip]) + spot.value(colours)
        for chip in spot.bet
        for colours, chance in chip.readings.items()
        if chance >= tuning.LIKELY_ANSWER or colours == chip.colours
    }


def _explanation(
    spot: Spot, later: Sequence[ChipTrack], amount: Fraction, rate: Fraction, habits: Habits
) -> dict[ChipTrack, Colours]:
    """A reading of the bet that makes `amount` right at this rate, unless a slip or a misread amount is likelier."""
    bet = spot.worth(spot.bet)
    as_read = math.prod(chip.readings.get(spot.colours_of(chip), 0) for chip in later)
    as_due = sum(
        chance
        for chip in later
        for colours, chance in chip.readings.items()
        if spot.value(colours) - spot.worth([chip]) == rate * bet - amount
    )
    for chip in spot.bet:
        unusual = habits.stacks and _share(chip, spot.colours_of(chip), habits) < tuning.SURE_STACK
        if not (_doubtful(chip) or _may_hide_another(chip, habits) or unusual):
            continue
        chances = _chances(chip, habits)
        as_it_stands = chances.get(spot.colours_of(chip), 0) * (as_due + tuning.SLIP * as_read)
        for colours, chance in chances.items():
            explains = (bet + spot.value(colours) - spot.worth([chip])) * rate == amount
            if explains and chance * as_read > as_it_stands:
                return {chip: colours}
    return {}


def _is_a_usual_stack(chip: ChipTrack, colours: Colours, habits: Habits) -> bool:
    """The table's other bets confirm its likeliest reading. They never overrule one unasked."""
    likeliest = len(chip.readings) > 1 and chip.readings.get(colours, 0) > 0.5
    return habits.stacks and likeliest and _share(chip, colours, habits) >= tuning.SURE_STACK


def _share(chip: ChipTrack, colours: Colours, habits: Habits) -> float:
    chances = _chances(chip, habits)
    return chances.get(colours, 0) / sum(chances.values())


def _doubtful(chip: ChipTrack) -> bool:
    """A stack that is likely enough in its height, and in its colours, may still be doubtful as a whole."""
    return not chip.counted or (len(chip.colours) > 1 and chip.readings[chip.colours] < tuning.SURE_STACK)


def _may_hide_another(chip: ChipTrack, habits: Habits) -> bool:
    """From high up, a chip that lies a pixel further back than the one on top shows nothing of itself."""
    return habits.stacks and len(chip.colours) == 1 and chip.edges_hardly_show


def _chances(chip: ChipTrack, habits: Habits) -> dict[Colours, float]:
    """They need not add up to one."""
    others = [other for other in habits.bets if other is not chip]
    taller = float(habits.stacks) if habits.lays_flat else _unlike_a_single(chip, others)
    readings = {colours: chance * (taller if len(colours) > 1 else 1) for colours, chance in chip.readings.items()}
    if _may_hide_another(chip, habits):
        pairs = [(*chip.colours, lower) for lower in sorted(habits.colours)]
        readings |= {pair: max(readings.get(pair, 0), tuning.HIDDEN_CHIP) for pair in pairs}
    return {
        colours: chance * (tuning.NEW_BET + sum(other.readings.get(colours, 0) for other in others))
        for colours, chance in readings.items()
    }


def _unlike_a_single(chip: ChipTrack, others: Sequence[ChipTrack]) -> float:
    """Single chips of one set all leave about the same doubt. One that leaves far more is probably two."""
    singles = [other.chance_of_several for other in others if other.chance_of_several < 0.5]
    if not singles:
        return 1.0
    return max(1.0, chip.chance_of_several / max(median(singles), tuning.LEAST_DOUBT))
