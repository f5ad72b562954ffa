"""Other evidence for a stacked bet that the camera could not read for certain.

Either kind only chooses among the camera's own readings, and the host is still asked.
"""

import math
from fractions import Fraction
from statistics import median

from upcard.engine.results import PlayerResult
from upcard.vision.following import tuning
from upcard.vision.following.payments import Habits
from upcard.vision.following.spot import Spot
from upcard.vision.following.tracks import ChipTrack
from upcard.vision.sight import Colours


def recount_by_habit(spot: Spot, habits: Habits) -> None:
    """A table bets the same few stacks all night."""
    habits.bets.extend([chip for chip in spot.bet if chip not in habits.bets])
    spot.as_usual = {}
    for chip in _doubtful(spot):
        if not habits.stacks and len(chip.colours) == 1:
            continue
        chances = _chances(chip, habits)
        if (likeliest := max(chances, key=chances.__getitem__)) != chip.colours:
            spot.as_usual[chip] = likeliest


def recount_by_payment(spot: Spot, owed: PlayerResult, paid: Fraction, habits: Habits) -> None:
    """The dealer saw it from close by. So a payment decides, unless a slip or a misread payment is likelier."""
    bet = spot.worth(spot.bet)
    if spot.as_paid or not owed.net or owed.net < 0 or paid <= 0 or owed.bet != bet:
        return
    later = [chip for chip in spot.chips if chip not in spot.bet]
    paid_as_read = math.prod(chip.readings[chip.colours] for chip in later)
    paid_as_owed = sum(
        chance
        for chip in later
        for colours, chance in chip.readings.items()
        if spot.value(colours) - spot.worth([chip]) == owed.net - paid
    )
    for chip in _doubtful(spot):
        chances = _chances(chip, habits)
        as_it_stands = chances[spot.colours_of(chip)] * (paid_as_owed + tuning.DEALERS_SLIP * paid_as_read)
        for colours, chance in chances.items():
            explains = (bet + spot.value(colours) - spot.worth([chip])) * owed.net == bet * paid
            if explains and chance * paid_as_read > as_it_stands:
                spot.as_paid[chip] = colours
                return


def rival_bets(spot: Spot) -> set[Fraction]:
    """What the bet comes to if any one stack in it is read otherwise."""
    bet = spot.worth(spot.bet)
    return {
        bet - spot.worth([chip]) + spot.value(colours)
        for chip in spot.bet
        for colours, chance in chip.readings.items()
        if chance >= tuning.LIKELY_ANSWER or colours == chip.colours
    }


def _doubtful(spot: Spot) -> list[ChipTrack]:
    return [chip for chip in spot.bet if not chip.counted or _barely_counted(chip)]


def _barely_counted(chip: ChipTrack) -> bool:
    """A stack that is likely enough in its height, and in its colours, may still be doubtful as a whole."""
    return len(chip.colours) > 1 and chip.readings[chip.colours] < tuning.SURE_STACK


def _chances(chip: ChipTrack, habits: Habits) -> dict[Colours, float]:
    """They need not add up to one."""
    others = [other.readings for other in habits.bets if other is not chip]
    taller = 1.0 if habits.lays_flat else _unlike_a_single(chip.readings, others)
    return {
        colours: chance
        * (taller if len(colours) > 1 else 1)
        * (tuning.NEW_BET + sum(o.get(colours, 0) for o in others))
        for colours, chance in chip.readings.items()
    }


def _unlike_a_single(readings: dict[Colours, float], others: list[dict[Colours, float]]) -> float:
    """Single chips of one set all leave about the same doubt. One that leaves far more is probably two."""
    singles = [doubt for doubt in map(_chance_of_several, others) if doubt < 0.5]
    if not singles:
        return 1.0
    return max(1.0, _chance_of_several(readings) / max(median(singles), tuning.LEAST_DOUBT))


def _chance_of_several(readings: dict[Colours, float]) -> float:
    return 1 - sum(chance for colours, chance in readings.items() if len(colours) == 1)
