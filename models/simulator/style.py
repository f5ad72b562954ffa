"""How a table plays and how it is filmed. The defaults are a tidy game under an overhead camera."""

from dataclasses import dataclass, replace
from random import Random
from typing import Literal

Shape = Literal["arc", "round", "square"]


@dataclass(frozen=True, slots=True)
class Style:
    """Distances are in card lengths."""

    seed: int = 0  # of the deck, the chips, the cloth and every slip of the hand

    shape: Shape = "arc"
    tilt: float = 0.0  # degrees off vertical
    turn: float = 0.0  # degrees around the table
    distance: float = 18.0  # from the lens to the table's middle: a webcam on a kitchen table is about half as far
    real_lens: bool = False  # each stack leans as it is seen from the lens, and not as one in the middle does
    pace: float = 1.0  # seconds that the dealer takes over one card
    sloppy: float = 0.04  # how far a card lands from where it was aimed
    tosses: bool = False  # cards land at any angle
    deals_short: bool = False  # the first two cards land well short of each seat, and players then pull them in
    wide_row: bool = False  # the dealer's cards lie well apart
    row_rightwards: bool = False  # they run to the dealer's right
    bets_stray: bool = False  # each player bets in a place of their own, beside the mark

    dealer_last: bool = False  # the dealer takes both cards after the players have theirs
    side_by_side: bool = False  # a player's first two cards do not overlap
    covering: bool = False  # a third card hides the second altogether
    face_down: bool = False  # the players' first two cards
    one_down: bool = False  # only the first of them
    second_down: bool = False  # or only the second
    holds_cards: bool = False  # players pick up their cards after the deal, and put them back once they have played
    burns: bool = False  # a card is laid face down beside the dealer's place before the deal
    hole_first: bool = False  # the dealer's first card is the one that lies face down
    tucked: bool = False  # the hole card, under the up card
    shows_peek: bool = False  # the camera glimpses the hole card
    split_at_once: bool = False  # both split hands get a card before either is played
    sideways: bool = False  # a double's card
    doubles_down: bool = False  # that card lies face down until the dealer has played, unless the hand was split
    clears_early: bool = True  # a natural or a bust
    sweep: Literal["hand by hand", "gathered", "partial"] = "hand by hand"
    seated_dealer: bool = False  # a player who deals does so from their own seat

    chips: Literal["flat", "stacked", "none"] = "flat"
    piles_move: bool = False  # chips come off their player's columns and go back on them
    any_chips: bool = False  # an amount may be all of one colour, and not the fewest chips
    two_handfuls: bool = False
    winnings_stay: bool = False  # beside the next bet
    bets_stay: bool = False  # one that was not lost is left for the next round, and added to if need be
    lets_ride: bool = False  # all that lies on the spot is left there, if it comes to the next bet
    bets_early: bool = False  # a seat collects and bets again as soon as it is settled
    settles_backwards: bool = False  # from the last seat to the first
    straightens: bool = False  # a player shifts their bet a little during play

    carries: bool = False  # a card pauses over another seat on its way
    nudges: bool = False
    resting_arm: float = 0.0  # seconds
    fidgets: bool = False  # players' arms move while the dealer's does
    toys: bool = False  # players put a chip down behind their bet during play, and take it up again
    hands_rest: bool = False  # each player's hand lies on the table beside their chips, and taps it for a card
    waves: bool = False  # a player who stands passes a hand over their cards
    holds_deck: bool = False  # the dealer's other hand lies on the deck all night
    pauses: float = 0.0  # seconds, now and then, in which nobody moves
    raises_bet: str = ""  # this player adds to the bet after the deal
    out_of_turn: bool = False  # the last seat plays first

    glare: bool = False
    lamp_at: tuple[float, ...] = ()  # seconds at which it is switched
    bump_at: tuple[float, ...] = ()
    hunting: bool = False  # exposure and focus


def any_style(seed: int) -> Style:
    rng = Random(seed)

    def chance(share: float) -> bool:
        return rng.random() < share

    tilt = rng.choice([0, 10, 20, 32, 40])
    shape: Shape = rng.choice(["arc", "arc", "round", "square"])
    side = rng.choice([0, 0, 180, 180, 90, 270])
    if side % 180:  # any lower, and a camera at one end would see the far cards too small to pass the sight check
        tilt = min(tilt, 20)
    return Style(
        seed=seed,
        shape=shape,
        tilt=tilt,
        turn=side + rng.uniform(-6, 6),
        pace=rng.uniform(0.65, 1.3),
        sloppy=rng.uniform(0.03, 0.09),
        dealer_last=chance(0.4),
        side_by_side=chance(0.1),
        covering=chance(0.2),
        face_down=chance(0.1),
        tucked=chance(0.3),
        shows_peek=chance(0.3),
        split_at_once=chance(0.5),
        sideways=chance(0.5),
        clears_early=chance(0.7),
        sweep=rng.choice(["hand by hand", "gathered", "partial"]),
        chips="stacked" if tilt >= 30 and chance(0.7) else "flat",
        two_handfuls=chance(0.3),
        carries=chance(0.25),
        nudges=chance(0.35),
        resting_arm=rng.uniform(3, 8) * chance(0.25),
        fidgets=chance(0.4),
        glare=chance(0.25),
        lamp_at=tuple(sorted(rng.uniform(10, 150) for _ in range(2 * chance(0.3)))),
        bump_at=(rng.uniform(10, 150),) * chance(0.3),
        hunting=chance(0.2),
        hole_first=chance(0.3),
    )


def home_style(seed: int) -> Style:
    """A webcam at one of a kitchen table's long sides, and people who stack their chips and lean on it."""
    rng = Random(f"home {seed}")
    return replace(
        any_style(seed),
        tilt=rng.uniform(40, 55),
        turn=rng.choice([0, 180]) + rng.uniform(-15, 15),
        distance=rng.uniform(10, 14),
        real_lens=True,
        chips="stacked",
        piles_move=rng.random() < 0.6,
        any_chips=rng.random() < 0.6,
        hands_rest=rng.random() < 0.6,
        waves=rng.random() < 0.6,
        holds_deck=rng.random() < 0.6,
        row_rightwards=rng.random() < 0.6,
        pauses=rng.choice([0, 0, 8, 20]),
    )
