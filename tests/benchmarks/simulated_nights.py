"""Referee simulated nights from their pixels. Every seed has its own deck, chips, table, camera and habits.

python tests/benchmarks/simulated_nights.py --first-seed 55700 --nights 75 --jobs 2
"""

import argparse
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

from judging import judge, replayed_lines, report

from upcard.api.table_file import parse_table
from upcard.engine.report import round_json
from upcard.models.simulator.film import Film
from upcard.models.simulator.night import any_night
from upcard.models.simulator.style import any_style


def stacking_style(seed, tilt):
    """So low a camera sees the far cards well enough only from one of the table's long sides."""
    style = any_style(seed)
    return replace(style, chips="stacked", tilt=tilt, turn=style.turn - 90 * (45 < style.turn % 180 < 135))


def referee_night(seed, rounds, rate, stacked_from=None):
    night = any_night(seed, rounds, style=stacking_style(seed, stacked_from) if stacked_from else None)
    truth = [round_json(each.result) | {"seconds": each.seconds} for each in night.truth]
    lines = replayed_lines(parse_table(night.table_text()), Film(night).frames(rate))
    return night.style.chips, judge(truth, lines, f"seed {seed}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--first-seed", type=int, default=55700, help="seeds below 55700 were used in development")
    parser.add_argument("--nights", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=4, help="in each night")
    parser.add_argument("--rate", type=float, default=6, help="frames a second")
    parser.add_argument("--stacked-from", type=float, metavar="DEGREES", help="stack every bet, and film at this tilt")
    parser.add_argument("--jobs", type=int, default=1)
    args, totals = parser.parse_args(), defaultdict(Counter)
    seeds = range(args.first_seed, args.first_seed + args.nights)
    with ProcessPoolExecutor(args.jobs) as pool:
        referee = partial(referee_night, rounds=args.rounds, rate=args.rate, stacked_from=args.stacked_from)
        for chips, tally in pool.map(referee, seeds):
            for name in (f"{chips} bets", "all"):
                totals[name].update(tally)
                print(f"{name}: {report(totals[name])}", flush=True)


if __name__ == "__main__":
    main()
