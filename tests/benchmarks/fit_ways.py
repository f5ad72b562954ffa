"""Fit the chances that habits.py starts each night with, from the moves of simulated nights that were followed right.

PYTHONPATH=tests python tests/benchmarks/fit_ways.py --nights 40

Each way gets a beta prior, by the method of moments: tables that differ much make it worth few moves. People are
less regular than the simulator, so each chance is drawn a tenth of the way to evens. A way that the simulator never
shows cannot be fitted. The habits that `scripted_nights.py --rough` adds are left out, so that it can check the result.
"""

import argparse
from statistics import fmean

from scripted_nights import rare_night
from support.sightings import Errors, Followed

from upcard.vision.following.habits import AT_FIRST

HEAVY_TAIL = 0.1
LEAST_WORTH, MOST_WORTH = 0.5, 6.0
LEAST_SHOWN = 5


def moves(seed):
    followed = Followed(rare_night(seed), Errors(dropped=0.1), rate=5).finish()
    return followed.follower._habits.moves if followed.rounds == followed.truth else None


def beta_prior(counts):
    """From how often a way held at each table, and how often it could have."""
    mean = sum(held for held, _ in counts) / sum(tries for _, tries in counts)
    spread = fmean((held - mean * tries) ** 2 / (mean * (1 - mean)) - tries for held, tries in counts)
    alike = spread / fmean(tries * (tries - 1) for _, tries in counts)  # the correlation of two moves at one table
    worth = min(max(1 / alike - 1, LEAST_WORTH), MOST_WORTH) if alike > 0 else MOST_WORTH
    return round(mean + HEAVY_TAIL * (0.5 - mean), 2), round(worth, 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--nights", type=int, default=40)
    tables = list(filter(None, map(moves, range(parser.parse_args().nights))))
    for way in AT_FIRST:
        counts = [(table[way, True], table[way, True] + table[way, False]) for table in tables]
        held, tries = map(sum, zip(*counts, strict=True))
        print(f"{way}: held in {held} of {tries}:", beta_prior(counts) if held >= LEAST_SHOWN else "too rare to fit")


if __name__ == "__main__":
    main()
