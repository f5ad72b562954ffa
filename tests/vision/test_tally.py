"""Piles that are written out stack by stack, as the tracker would hold them. A card is 100 pixels long."""

from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import pytest
from support.sightings import Errors, Followed, stage

from upcard.engine import events as ev
from upcard.engine.journal import Journal
from upcard.engine.rules import Rules
from upcard.models.simulator import counters
from upcard.vision.following.plan import Plan
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.tracks import ChipTrack
from upcard.vision.look import Reach
from upcard.vision.sight import ChipStack
from upcard.vision.tally import Tally

CHIPS = {"red": Fraction(5), "blue": Fraction(10)}
REDS, BLUES, BEHIND, SPOT, BESIDE = (-30, 130), (30, 130), (30, 180), (0, 0), (-50, 0)
DEALER, PLAYER = (0, -700), (0, 500)


def chips(words):
    return tuple({"r": "red", "b": "blue"}[word[-1]] for word in words.split() for _ in range(int(word[:-1])))


class Seat:
    """Stands in for the follower. Ana begins with ten reds and five blues, which is 100."""

    def __init__(self, ledger=100, in_view=lambda _: True, tilt=55, reds="10r"):
        self.plan = Plan({"Ana": (0, -120), None: (0, -400)}, {"Ana": SPOT}, CHIPS, Rules())
        self.tracker = SimpleNamespace(chips=[], ruler=Ruler(100))
        self.round = SimpleNamespace(number=1, cards=[1], first_draw=0, turned_at=0, dealer_from=DEALER)
        self.journal, self.tally = Journal(), Tally(in_view)
        self.seconds, self.tilt, self.paying = 0.0, tilt, False
        self.journal.add(ev.PlayerJoined(id="joins", player="Ana", stack=Fraction(ledger)))
        self.move({REDS: reds, BLUES: "5b"})

    def is_between_payments(self, _):
        return not self.paying

    def move(self, stacks, by=PLAYER, wait=3):
        """Each place now holds this: None, a plain reading such as "2r 1b", or readings with their chances."""
        for at, read in stacks.items():
            for old in (chip for chip in self.tracker.chips if chip.at == at and chip.gone is None):
                old.gone, old.taken = self.seconds, Reach(self.seconds, by)
            if read:
                chances = {read: 0.99} if isinstance(read, str) else read
                readings = tuple((chips(words), chance) for words, chance in chances.items())
                track = ChipTrack(at=at, radius=22, since=self.seconds, brought=Reach(self.seconds, by))
                for _ in range(2):
                    track.vote(ChipStack(at, 22, readings[0][0], 1, False, self.tilt, readings=readings), 1)
                    track.sighted(self.seconds, 1, held=False)
                self.tracker.chips.append(track)
        return self.wait(wait)

    def wait(self, seconds):
        for _ in range(2 * seconds):
            self.seconds += 0.5
            for event in self.tally.follow(self, self.seconds):
                self.journal.add(replace(event, id=str(self.seconds)))
        return self

    def settle(self, net, stacks, wait=3):
        """The rules award `net`, and the dealer leaves these stacks on the spot."""
        self.paying = True
        self.move(stacks, DEALER, wait)
        self.journal.add(
            ev.RoundSettled(id=f"{self.round.number}", round=self.round.number, net={"Ana": Fraction(net)})
        )
        self.paying, self.round.number = False, self.round.number + 1
        return self

    @property
    def count(self):
        return self.tally.counted[self.round.number - 1].get("Ana")


def betting(**table):
    return Seat(**table).move({BLUES: "4b", SPOT: "1b"})


@pytest.mark.parametrize("ledger", [90, 95, 100, 105, 110])
def test_the_count_is_what_is_seen_whatever_the_ledger_says(ledger):
    assert betting(ledger=ledger).wait(15).count == 100


@pytest.mark.parametrize(("ledger", "count"), [(100, 100), (95, None), (105, None)])
def test_the_ledger_never_chooses_a_less_likely_reading(ledger, count):
    assert Seat(ledger, reds={"10r": 0.55, "9r": 0.25, "11r": 0.2}).wait(20).count == count


@pytest.mark.parametrize(("paid", "reds", "count"), [("2r", "12r", 110), ("3r", "13r", 115), ("1r", "11r", 105)])
def test_a_payment_that_is_one_chip_out_shows_in_that_rounds_count(paid, reds, count):
    seat = betting().settle(10, {BESIDE: paid}).move({BESIDE: None, SPOT: None, BLUES: "5b", REDS: reds}, wait=20)
    assert seat.count == count


@pytest.mark.parametrize("on_the_spot_for", [3, 0])
def test_a_doubtful_column_is_read_by_the_chips_that_came_to_it(on_the_spot_for):
    seat = betting().settle(10, {BESIDE: "2r"}, on_the_spot_for)
    seat.move({BESIDE: None, SPOT: None, BLUES: "5b", REDS: {"11r": 0.6, "12r": 0.4}})
    assert seat.count == 110


def test_a_lost_bet_leaves_the_count():
    assert betting().settle(-10, {SPOT: None}).wait(1).count == 90


def test_winnings_that_go_behind_a_column_are_hidden_and_not_gone():
    seat = betting().settle(10, {BESIDE: "2r"}).move({BESIDE: None, SPOT: None, BLUES: "5b"})
    assert seat.count == 110
    assert seat.settle(0, {}).wait(260).settle(0, {}).wait(20).count is None  # but not for ever
    assert seat.tally.uncounted == {"Ana": "hidden"}
    assert (seat.move({BEHIND: "2r"}).count, seat.tally.uncounted) == (110, {})


def test_a_chip_that_is_toyed_with_is_not_missing_but_one_that_stays_away_is():
    seat = betting().move({REDS: "9r"}).settle(0, {}, wait=0).wait(12)
    assert seat.count is None
    assert seat.move({REDS: "10r"}, wait=7).count == 100
    assert seat.move({REDS: "9r"}, wait=30).count == 100  # this round's count stands
    assert seat.settle(0, {}).wait(1).count == 95


def test_a_stray_colour_is_a_misreading_in_a_faint_reading_and_a_chip_in_a_plain_one():
    assert Seat(reds={"9r 1b": 0.2, "10r": 0.1}).count == 100
    assert Seat(105, reds="9r 1b").count == 105


@pytest.mark.parametrize(
    ("table", "hindrance"),
    [({"ledger": 120, "in_view": lambda at: at[0] < 60}, "cut-off"), ({"ledger": 120, "tilt": 15}, "too-steep")],
)
def test_a_pile_that_cannot_be_counted_says_why(table, hindrance):
    seat = Seat(**table).wait(20)
    assert (seat.count, seat.tally.uncounted, seat.tally.count(seat)["Ana"].value) == (None, {"Ana": hindrance}, None)


@pytest.mark.parametrize("overhead", [False, True])
def test_a_real_followers_piles_are_told_once_a_round_and_not_guessed_from_straight_above(overhead):
    followed, tally = Followed(stage("Ana 20: KS 9H; dealer: 10H 8C"), Errors(overhead=overhead)).finish(), Tally()
    seconds = (followed.seconds + step for step in range(5, 40))
    told = [(event.after_round, event.amount) for now in seconds for event in tally.follow(followed.follower, now)]
    lying, pile = followed.staged.stage.lying(0), followed.staged.places["Ana"].pile
    worth = sum(counters.CHIPS[chip] for thing, pose in lying if abs(pose.at - pile) < 1 for chip in thing.chips)
    assert told == ([] if overhead else [(1, worth)])
