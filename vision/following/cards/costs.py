"""Every prior and likelihood of the cards' decoder, as a cost: the negative natural log of a chance or a density.

A cost of 2.3 is one chance in ten, and 4.6 one in a hundred. Places are in card lengths. A pair of costs is indexed by
whether what its comment says is so.
"""

import math

# How a table deals
FACE_UP = {2: 0.0, 1: 4.0, 0: 3.0}  # by how many of each player's first two cards show, until a round has been seen
NEW_WAY = 4.5  # and after that, any other way than the last round's
SEATED_DEALER = 4.5, 0.5  # a player deals from their own seat: the host has named them as the dealer

# Whether a hand draws
EXPECTED, LIKELY, UNWISE = 0.3, 1.0, 3.0
MISTAKE = 5.0  # against the rules: low enough that a plain sighting outweighs it
GUESSED_MISTAKE = 2.0  # only if two cards that showed together came in this order

# When a card comes
OUT_OF_ORDER = 2.0  # in the deal, or in the play
DURING_THE_DEAL = 3.0  # a draw, or a turn
AFTER_THE_DEALER = 4.0  # a player's
AFTER_ITS_TIME = 5.0  # once the sweep or the next deal has begun
TO_A_LIFTED_HAND, TO_A_CLEARED_HAND = 1.0, 5.0
OVER_A_NEIGHBOURS = 2.5  # it lies on another's cards, and on none of its own hand's
PEEKED = 5.0  # a hole card that has not yet outlasted a peek
WRONG_ARM = 3.0
ODD_ARM = 1.0  # the dealer's, where a player's is more usual

# Face-down cards
UNSEEN_BACK = 1.2
TURNED_APART = 2.5  # the two of a pair, or with a draw between them
DOUBLED_DOWN = 2.5

# Splits. Each pair of costs is for a hit and for a split.
OVERLAPPING, SIDE_BY_SIDE, PARTED = (0.0, 8.0), (0.3, 1.5), (2.0, 0.0)
UNEQUAL_SPLIT = 4.0

# A card of the round in a new place
MOVED, MOVED_ALONG = 1.5, 0.3  # the second, with another card of its hand
PASSED_ON = 4.5  # from the wrong hand to the right one
SWEPT = 0.5
SWEPT_EARLY = 3.5, 6.0  # and left on the table, before the round is over: its hand is live
LONE_LEFTOVER = 3.0  # moved during the next deal
ON_ANOTHER_HAND = 4.0
UNCHECKED = 1.0, 5.0  # its old place has not been read: and has had time to be, had it changed
PER_SECOND_AWAY, LONG_AWAY = 1.0, 9.0
IN_A_HEAP = 1 / 3  # the share of that cost: a heap can hide a card for long
ANOTHER_FACE = 6.0  # readings that differ by more than this are of two cards

# A new card
ANY_FACE = math.log(52)
NO_COPY_LEFT = 4.0  # so a suit was misread
FLEETING = 6.0
AS_CORRECTED = 12.0  # no move leads to where the host has put it

# The first cards of the next round
NEXT_ROUND = 0.5
BEFORE_THE_SWEEP = 3.0
UNDECIDED = 2.0
STILL_IN_VIEW = 7.0  # the cards of this round that would be in its way

# No card of the game
ANYWHERE = math.log(40)  # on a table of so many square card lengths
PASSING_CARD = ANYWHERE + 1
STRAY_CARD = ANYWHERE + 5.5, ANYWHERE + 8  # one that lasts: it lies beside other cards
ANNOUNCED = -2.0, 1.0  # added to a phantom's cost: it reads plainly, or its place had just changed
SUREST = 0.998  # no reading counts for more
NO_PHANTOM = 9.0  # from this cost on it is surely a card, and further looks need not be decoded again
UNJOINED_CORNERS = 0.0
STRAY_BACK = 2.5, 4.5  # it was seen well
PALE_BACK = 2.0

# What an account leaves unexplained, once play has got past it
NO_DEALER, SHORT_HAND, NEVER_TURNED = 8.0, 4.0, 2.0
STOPPED_SHORT = 2.0, 4.0  # or a card was missed: on two cards or more that no card could bust
BET_WITH_NO_CARDS, DEALER_WITH_A_BET, UNSTAKED_SPLIT = 2.5, 4.0, 2.5
DRAWN_WHILE_PAYING = 8.0  # someone only wanted to know what would have come

# Where a card lands: the spread about each place that it may be aimed at
IN_LINE, ON_AIM, ROUGHLY, ABOUT_THE_SEAT = 0.32, 0.42, 0.7, 0.8
ROW_STEP = 0.85  # from one of the dealer's cards to the next
SHORT_BY, DEALT_SHORT = 1.2, 1.5  # the distance towards the dealer, and its cost
OTHER_AIM = 0.7  # the cost of any aim but the usual one
OUT_OF_REACH = 2.9
TAILS = 4  # degrees of freedom


def scatter(distance: float, spread: float) -> float:
    """The cost of landing this far from the aim: a Student's t in the plane, for its heavy tails."""
    return math.log(math.tau * spread**2) + (TAILS / 2 + 1) * math.log1p((distance / spread) ** 2 / TAILS)
