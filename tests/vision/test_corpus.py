"""The follower keeps its figures on the frozen corpus. `freeze_corpus.py` makes a new one."""

from collections import Counter

from benchmarks.judging import followed_lines, judge
from support.corpus import thawed

AT_LEAST = {
    "settled_right": 18,
    "caught": 5,
    "raised": 8,
}  # of 20 rounds with 10 mistakes, and one stack in ten misread
AT_MOST = {"questions": 11, "wrong_unasked": 0, "false_fouls": 0, "phantom_rounds": 0}


def test_the_frozen_corpus_is_refereed_as_well_as_before():
    nights = enumerate(thawed(), 1)
    tally = sum((judge(truth, followed_lines(followed), f"night {n}") for n, (truth, followed) in nights), Counter())
    assert {name: tally[name] for name, least in AT_LEAST.items() if tally[name] < least} == {}
    assert {name: tally[name] for name, most in AT_MOST.items() if tally[name] > most} == {}
