"""Follow rare rounds from scripted sightings, with no pixels: splits, resplits, doubles, insurance and wrong payments.

PYTHONPATH=tests python tests/benchmarks/scripted_nights.py --nights 500 --jobs 2

Tables have more ways with their cards and chips than in simulated_nights.py.
Every card and chip in view is read right, so a miss is the follower's own, unless --rough is given.
With --mistakes, each night has instead one mistake, of each kind in the rule book in turn.
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from random import Random

from judging import followed_lines, fouls, judge, report
from support.sightings import Errors, Followed
from support.slant import Slant

from upcard.engine.report import round_json
from upcard.models.simulator.games import NAMES, any_game, any_rules
from upcard.models.simulator.mistakes import MISTAKES, night_with
from upcard.models.simulator.night import StagedNight
from upcard.models.simulator.style import any_style, home_style

RARE = [("split",), ("split", "double"), ("split", "split"), ("split", "paid"), ("double", "paid")]
INSURED = [("insure", "split"), ("insure", "double")]
CHIP_HABITS = ("winnings_stay", "bets_stay", "bets_early", "settles_backwards", "straightens")
CARD_HABITS = ("holds_cards", "one_down", "burns", "tosses", "wide_row")
HABITS = (*CHIP_HABITS, *CARD_HABITS, "bets_stray", "toys", "doubles_down", "deals_short")
ROUGH = Errors(miscount=0.1, blunder=0.005, dropped=0.1, tilt=50)
SHOWN_BY_CHIPS = ("not_blackjack", "wrong_payout", "bad_double", "bad_insurance", "bet_changed")
SURE = 0.99


def usual_style(seed, rough):
    """No chance was fitted with a home table's habits in view."""
    return home_style(seed) if rough else any_style(seed)


def rare_night(seed, rough=False):
    """A round in which one seat makes some rare moves, and then an ordinary one."""
    rng = Random(seed)
    rules, players = any_rules(rng), rng.randint(2, 4)
    moves = Counter(rng.choice(RARE + INSURED * rules.insurance))
    games = iter(lambda: any_game(rng, players, 1, rules), None)
    rare = next(game for game in games if any(moves <= Counter(seat.split()) for seat in game.splitlines()))
    style = replace(usual_style(seed, rough), **{habit: rng.random() < 0.25 for habit in HABITS})
    return StagedNight(f"{rare}\n\n{next(games)}", rules, style, NAMES[:players])


def any_slant(seed):
    """From either long side of the table, and from 0.9 to 1.6 m away."""
    rng = Random(f"slant {seed}")
    return Slant(rng.uniform(30, 55), rng.choice([0, 180]) + rng.uniform(-15, 15), rng.uniform(1000, 1800))


class Calibrated(Followed):
    """Keeps each round's seats, whose last decodings can then be checked against the truth."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.seats = {}

    def apply(self, *events):
        super().apply(*events)
        self.seats[self.follower.round.number] = self.follower.seats

    def calibration(self):
        """Of the bets and stakes that were given 99%, at seats whose cards were followed right."""
        tally = Counter()
        for number, (got, want) in enumerate(zip(self.rounds, self.truth, strict=False), 1):
            for name, seat in self.seats[number].items():
                account, chance = next(iter(seat.decoding.outcomes.items()), (None, 0))
                cards_right = name in want["net"] and all(got[key] == want[key] for key in ("hands", "dealer"))
                if cards_right and chance >= SURE and account.net is not None:
                    codes = {code for _, code, player in want["calls"] if player == name}
                    same_call = bool(codes) if account.foul else codes.isdisjoint(SHOWN_BY_CHIPS)
                    right = seat.currency.amount(account.net) == want["net"][name] and same_call
                    tally.update(sure=1, sure_and_right=right)
        return tally


def follow_night(seed, slanted=False, rough=False, mistakes=False):
    night = (
        night_with(MISTAKES[seed % len(MISTAKES)], usual_style(seed, rough)) if mistakes else rare_night(seed, rough)
    )
    slant = any_slant(seed) if slanted else None
    followed = Calibrated(night, ROUGH if rough else None, rate=5 if rough else 6, slant=slant).finish()
    truth = [round_json(each.result) | {"seconds": each.seconds} for each in followed.staged.truth]
    lines = followed_lines(followed)
    tally = judge(truth, lines, f"seed {seed}")
    standing = {(line["round"], *foul) for line in (*truth, *lines) for foul in fouls(line)}
    if withdrawn := followed.fouls_shown - standing:
        print(f"seed {seed}: shown and withdrawn: {withdrawn}", flush=True)
    return tally + Counter(withdrawn=len(withdrawn)) + followed.calibration()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--first-seed", type=int, default=30000, help="seeds below 30000 were used in development")
    parser.add_argument("--nights", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--slanted", action="store_true", help="as seen from 30 to 55 degrees off vertical")
    parser.add_argument("--rough", action="store_true", help="with miscounted stacks, dropped frames and new habits")
    parser.add_argument("--mistakes", action="store_true", help="plant every kind of mistake")
    args = parser.parse_args()
    with ProcessPoolExecutor(args.jobs) as pool:
        seeds = range(args.first_seed, args.first_seed + args.nights)
        follow = partial(follow_night, slanted=args.slanted, rough=args.rough, mistakes=args.mistakes)
        total = sum(pool.map(follow, seeds), Counter())
    print(f"{report(total)}, {total['withdrawn']} fouls shown and withdrawn")
    print(f"{total['sure_and_right']} of {total['sure']} accounts that were given {SURE:.0%} were right")


if __name__ == "__main__":
    main()
