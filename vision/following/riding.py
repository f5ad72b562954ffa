"""Whether old chips that lie against a bet were let ride. They look the same either way, so the play must tell."""

from fractions import Fraction

from upcard.vision.following import tuning
from upcard.vision.following.spot import Spot
from upcard.vision.following.tracks import ChipTrack


def winnings_rode(spot: Spot, play_ended: float, odds: Fraction) -> bool:
    """Bet and winnings were matched by a stake, paid or taken as one. `odds` is what this hand is paid if it wins."""
    if not spot.may_ride:
        return False
    whole = spot.worth([*spot.bet, *spot.may_ride])
    rises = [step for step in spot.steps if step.change > 0]
    stakes = [step for step in rises if step.by != "dealer" and step.seconds < play_ended]
    for amount in (whole, spot.worth(spot.bet)):
        if any(stake.change == amount and stake.by == "player" for stake in stakes):
            return amount == whole
    paid = sum(step.change for step in rises if step.by != "player" and step.total > step.change and step not in stakes)
    return paid == whole * odds or (not paid and _taken_with_the_bet(spot))


def left_by_dealer(spot: Spot) -> list[ChipTrack]:
    """The older chips of what was read as a lost bet, if the dealer took the newer ones and no more."""
    taken = [chip for chip in spot.bet if chip.gone is not None and spot.mover(chip.taken) == "dealer"]
    if not taken or 2 * spot.worth(taken) == spot.worth(spot.bet):  # or it was a surrender
        return []
    put_out, lost = min(chip.since for chip in taken), max(chip.gone or 0 for chip in taken)
    left = [chip for chip in spot.bet if chip not in taken]
    older = all(chip.since < put_out - tuning.HANDFUL for chip in left)
    stayed = all(chip.gone is None or spot.mover(chip.taken) == "player" for chip in left)
    change_given = any(step.change > 0 and step.by == "dealer" and step.seconds > lost for step in spot.steps)
    return left if older and stayed and not change_given else []


def _taken_with_the_bet(spot: Spot) -> bool:
    """In one sweep if no arm was seen, since a player who loses may pick up their winnings a moment later."""
    chips = [*spot.bet, *spot.may_ride]
    gone = [chip.gone for chip in chips if chip.gone is not None]
    takers = {spot.mover(chip.taken) for chip in chips} - {None}
    within = tuning.HANDFUL if takers else tuning.TOGETHER
    return len(gone) == len(chips) and max(gone) - min(gone) < within and "player" not in takers
