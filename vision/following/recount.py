"""Other evidence for a stacked bet that the camera could not read for certain.

Either kind only chooses among the camera's own readings, and the host is still asked.
"""

import math
from fractions import Fraction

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
    for chip in _doubtful(spot) if habits.stacks else ():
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
    return [chip for chip in spot.bet if not chip.counted]


def _chances(chip: ChipTrack, habits: Habits) -> dict[Colours, float]:
    """They need not add up to one."""
    others = [other.readings for other in habits.bets if other is not chip]
    return {
        colours: chance * (tuning.NEW_BET + sum(other.get(colours, 0) for other in others))
        for colours, chance in chip.readings.items()
    }
