"""Values that several stages share. Distances are in card lengths, and times in seconds.

Every other value stands at the top of the one file that uses it, or in `cards/costs.py`.
"""

# Believing what was seen
AT_ONCE = 0.8  # confidence at which one sighting is enough
PLAIN_READING = 0.9  # a card that reads less well may be a misreading
UNOBSTRUCTED = 0.97  # a half-covered index seldom reads this well
BELIEVED = 0.5  # mean confidence over the looks in which a thing should have shown
FAINT = 0.3  # below this, it is noise
SOMETHING_THERE = 0.3  # how much a miss counts against a chip or a back, when something still lies in its place
HALF_COVERED = 0.15  # the weight of an index that a later card or a hand is touching
HELD = 2.0  # a card with a hand on it is being carried or peeked at, until it has lain this long
SECOND_LOOK = 0.25  # the wait before looking again, which doubles each time
MOST_LOOKS = 6

# How cards and arms move
LANDING = 1.5  # from a seat's mark
HEAPED = 0.7  # cards this close overlap
CARRY = 4.0  # a card that turns up within this long of leaving another place was carried from there
BRIEF = 1.3  # one movement of an arm
TOGETHER = 0.3  # cards that appear within this long came in no known order

# Splits
APART = 0.72  # split cards lie at least this far apart
PARTED = 0.3  # and were moved apart by this much

# Chips. A chip is about half a card length across.
ON_SPOT = 0.75  # from the betting mark
OFF_SPOT = 1.6  # the farthest that a fresh bet is sought from it
TOUCHING = 1.45  # chip widths, middle to middle
ONE_MOVE = 0.45  # seconds within which chips came or went together
CLEAR = 1.8  # chip widths, beyond which a chip was not put with the others
LATE_BET = 1.0  # after the first card, a bet that was on its way may still land
HANDFUL = 2.5  # chips put down within this long are one stake or one payment
PASSING = 0.8  # an amount that lasts less than this was a hand's work in progress
STAKE_LAG = 1.5  # a stake may be seen this long after the card that it bought
FUMBLING = 6.0  # the longest that a player takes to find the chips for a stake, or for change
MOVED_ON = 3.0  # after a hand is cleared, the dealer has finished paying it

# Rounds
DEAL_PASS = 2.5  # the longest that one pass of the deal takes for each seat
QUIET = 6.0  # after the last look, nothing more can follow from waiting
