"""The values that the tracker and the cards are tuned by. Distances are in card lengths, and times in seconds."""

# Matching a sighting to a card already known
UNMOVED = 0.025  # an index this close to a known one is that index, whatever suit it reads as
SAME_INDEX = 0.045  # likewise, unless a whole other card is plainly seen
SAME_PLACE = 0.12  # likewise, unless the place has changed and both readings are sure
NUDGE = 0.22  # a card of the same name this close is the same card, even with two decks
ONE_CARD = 0.55  # two lone indices of one name that face each other, and put its middle this close, are one card
SLIDE = 1.7  # and this close, if it is missing from where it lay
SAME_ANGLE = 20.0  # degrees
CHIP_UNMOVED = 0.2  # of its radius: a misreading can misplace a chip this far
CHIP_UNTOUCHED = 0.06  # and two good readings differ by less than this
PART_OF_A_CHIP = 0.75  # a reading that is smaller than this saw only some of the chip

# Believing what was seen
AT_ONCE = 0.8  # confidence at which one sighting is enough
PLAIN_READING = 0.9  # that a card needs once, if no arm or change of its place announced it
UNOBSTRUCTED = 0.97  # a half-covered index seldom reads this well
BELIEVED = 0.5  # mean confidence over the looks in which a thing should have shown
CERTAIN = 0.7  # below this, whether it is there at all is in doubt
FAINT = 0.3  # below this, it is noise
SOMETHING_THERE = 0.3  # how much a miss counts against a chip or a back, when something still lies in its place
SURE_READING = 0.8  # the share of the votes that a value or a colour needs
LIKELY_ANSWER = 0.1  # the share that makes another value worth asking about
POSSIBLE_SUIT = 0.02  # the share that lets a card take another suit, when the shoe has no more of its own
HALF_COVERED = 0.15  # the weight of an index that a later card or a hand is touching
HELD = 2.0  # a card with a hand on it is being carried or peeked at, until it has lain this long
LONGEST_HELD = 6.0  # and if it lay longer than this, what seemed a hand was something beside it
SECOND_LOOK = 0.25  # the wait before looking again, which doubles each time
MOST_LOOKS = 6
FORGET = 30.0  # after a thing has gone

# Whose card it is
LANDING = 1.5  # from a seat's mark
BESIDE = 1.45  # from another card of the same hand
STRAY = 2.6  # or from a seat that is waiting for a card
ON_MARK = 1.0  # from its mark, a lone card at an empty seat was dealt there and not swept there
FINISHED_HAND = 0.3  # added to the distance to a hand that wants no card
DEALT_TO = 0.8  # or, during the deal, to one that has more cards than another
BUST_HAND = 0.6  # or to one that has bust, since a dealer draws to that still more rarely
ON_TOP = 0.5  # a card this close lies on the other
HEAPED = 0.7  # cards this close overlap
CARRY = 4.0  # a card that turns up within this long of leaving another place was carried from there
BRIEF = 1.3  # a card that leaves alone within this long was never dealt there
SECOND_THOUGHTS = 1.0  # a card that would be a foul, or would begin a round early, must first lie this long
PEEK = 1.5  # a hole card shown before anyone has played must lie this long
DEAL_GAP = 0.45  # the least between two cards from one hand
TOWARDS = 0.6  # the cosine within which an arm comes from someone's side
TOGETHER = 0.3  # cards that appear within this long came in no known order

# Splits and doubles
APART = 0.72  # split cards lie at least this far apart
NEARLY_APART = 0.55  # or this far, if they pair and a stake bought them more cards than a double does
PARTED = 0.3  # and were moved apart by this much
SIDEWAYS = 58.0  # degrees
ASKEW, TOSSED = 30.0, 0.2  # where this share of the cards land so many degrees off the last, sideways means nothing
CARDS_REMEMBERED = 40

# Chips. A chip is about half a card length across.
ON_SPOT = 0.75  # from the betting mark
OFF_SPOT, TOWARDS_PILE = 1.6, 1.05  # the farthest that a fresh bet is sought from it, and towards its player
BEHIND = 0.25  # the bet, towards its player
TOUCHING = 1.45  # chip widths, middle to middle
ONE_MOVE = 0.45  # seconds within which chips came or went together
CLEAR = 1.8  # chip widths, beyond which a chip was not put with the others
PLAIN_EDGES = 45.0  # degrees off vertical, from which a stack of two is usually told from one chip
LATE_BET = 1.0  # after the first card, a bet that was on its way may still land
HANDFUL = 2.5  # chips put down within this long are one stake or one payment
PASSING = 0.8  # an amount that lasts less than this was a hand's work in progress
STAKE_LAG = 1.5  # a stake may be seen this long after the card that it bought
FUMBLING = 6.0  # the longest that a player takes to find the chips for a stake, or for change
MOVED_ON = 3.0  # after a hand is cleared, the dealer has finished paying it

# Rounds
DEAL_PASS = 2.5  # the longest that one pass of the deal takes for each seat
FAN = 5  # cards that appear in one place at once were not dealt
PLAIN_VIEW = 1.5  # the dealer's last total must lie this long before stopping on it is a foul
QUIET = 6.0  # after the last look, nothing more can follow from waiting
RETHINK = 0.3  # between two thoughts, while nothing new is seen
