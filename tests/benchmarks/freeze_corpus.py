"""Freeze the corpus that tests/vision/test_corpus.py follows. Its figures must then be set anew.

PYTHONPATH=tests python tests/benchmarks/freeze_corpus.py
"""

from scripted_nights import ROUGH, rare_night
from support.corpus import CORPUS, freeze

from upcard.models.simulator.mistakes import night_with
from upcard.models.simulator.style import home_style

FIRST_SEED = 20000
PLANTED = ("not_blackjack", "wrong_payout", "dealer_overdraw", "extra_card", "bad_double", "bet_changed")

if __name__ == "__main__":
    nights = [night_with(mistake, home_style(seed)) for seed, mistake in enumerate(PLANTED, FIRST_SEED)]
    freeze([*nights, *(rare_night(FIRST_SEED + n, rough=n > 1) for n in range(4))], ROUGH)
    print(f"{CORPUS.stat().st_size // 1000} kB")
