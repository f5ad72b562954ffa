"""What follows from where a round's cards lie, and from when they came and went."""

from upcard.engine.cards import RANKS, SUITS, read_card
from upcard.engine.rules import Rules
from upcard.vision.following.hands import Dealt, arrange
from upcard.vision.following.plan import Plan
from upcard.vision.following.round import Round
from upcard.vision.following.tracks import CardTrack
from upcard.vision.geometry import Footprint

LENGTH = 100


def track(name, x, y, since, evidence=3):
    footprint = Footprint((x, y), (0, -1), LENGTH, 71)
    card = CardTrack(at=(x, y), footprint=footprint, since=since, evidence=evidence, chances=3, free=True)
    card.readings, card.trail = [(read_card(name), 1.0)], [(since, (x, y))]
    card.ranks[RANKS.index(card.card.rank)] = card.suits[SUITS.index(card.card.suit)] = 1
    return card


def dealt(owner, name, x, y, since):
    return Dealt(owner, since, (x, y), track(name, x, y, since))


def round_of(*cards):
    round_ = Round(1, Plan({None: (0, -300), "Ana": (0, 0), "Ben": (300, 0)}, {}, {}, Rules(decks=2)), 0)
    round_.card_length, round_.cards = LENGTH, list(cards)
    round_.hands = {player: arrange(round_.of(player), LENGTH, 0, 99) for player in ("Ana", "Ben")}
    return round_


def test_the_sweep_begins_with_any_hand_when_none_is_left_for_the_dealer_to_draw_against():
    ana = [dealt("Ana", name, 0, 0, since) for since, name in enumerate(["10S", "6H", "QD"])]
    ben = [dealt("Ben", name, 300, 0, since) for since, name in enumerate(["AS", "KH"])]
    round_ = round_of(*ana, *ben, dealt(None, "9C", 0, -300, 1), dealt(None, "4C", 30, -300, 10))
    assert not round_.sweeping
    for card in ana:
        card.track.gone, card.track.showing = 14, False
    assert round_.sweeping


def test_a_pair_that_was_barely_parted_is_split_if_a_stake_bought_a_card_for_each():
    first, second = dealt("Ana", "8S", 0, 0, 1), dealt("Ana", "8D", 20, 0, 2)
    second.follow(track("8D", 63, 0, 6))
    cards = [first, second, dealt("Ana", "10C", -10, -20, 8), dealt("Ana", "9H", 75, -20, 10)]
    assert [len(hand.cards) for hand in arrange(cards, LENGTH, 1, 99)] == [2, 2]
    assert [len(hand.cards) for hand in arrange(cards, LENGTH, 0, 99)] == [4]


def test_a_card_that_was_misread_somewhere_else_goes_back_to_where_it_was_seen_well():
    card = dealt("Ana", "8S", 0, 0, 1)
    card.follow(track("8S", 200, 0, 9, evidence=0))
    card.forget_move()
    assert (card.at, card.trail) == ((0, 0), [(1, (0, 0))])


def test_a_card_turned_up_at_the_end_goes_with_its_mate_rather_than_to_the_nearer_mark():
    mate = dealt("Ana", "2D", 110, 0, 12)
    mate.face_down = True
    backs = [Dealt(owner, 1, (x, 0), face_down=True) for owner, x in (("Ana", 0), ("Ben", 300), ("Ben", 300))]
    round_ = round_of(mate, *backs, dealt(None, "9C", 0, -300, 1), dealt(None, "9D", 30, -300, 10))
    assert round_.owner_at((160, 0))[0] == "Ana"
