"""The house rules: each setting, the named presets, and the rules in words."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Any, Literal, get_args

from upcard.engine.errors import SettingError, UpcardError
from upcard.engine.money import check_amount, read_typed_amount, written

HoleCard = Literal["peek", "none", "none-refund", "open"]
SplitBy = Literal["value", "rank"]
Surrender = Literal["none", "late", "early"]
Bank = Literal["house", "dealer"]

CHOICES = {
    "hole_card": get_args(HoleCard),
    "split_by": get_args(SplitBy),
    "surrender": get_args(Surrender),
    "bank": get_args(Bank),
}
CHARLIES = {5: "five-card Charlie", 6: "six-card Charlie", 7: "seven-card Charlie"}
MAX_HANDS = 16
MAX_ROUNDS = 100_000
RANGES = {
    "decks": (1, 8),
    "max_hands": (1, MAX_HANDS),
    "rounds": (0, MAX_ROUNDS),
    "rotate_dealer_every": (0, MAX_ROUNDS),
}
_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_RATIO = re.compile(r"([1-9]\d{0,3})\s*(?::|/|to)\s*([1-9]\d{0,3})")


@dataclass(frozen=True, slots=True)
class Rules:
    """The defaults are the practice game."""

    decks: int = 1
    blackjack_pays: Fraction = Fraction(3, 2)
    dealer_hits_soft_17: bool = False
    hole_card: HoleCard = "peek"
    double_after_split: bool = True
    double_for_less: bool = False
    split_by: SplitBy = "value"
    max_hands: int = 4
    hit_split_aces: bool = False
    resplit_aces: bool = False
    blackjack_after_split: bool = False
    insurance: bool = False
    surrender: Surrender = "none"
    min_bet: Fraction = Fraction(5)
    max_bet: Fraction = Fraction(50)
    rounds: int = 0  # 0: no limit
    rotate_dealer_every: int = 0  # 0: never
    charlie: int = 0  # a hand of this many cards that has not bust wins at once; 0: off
    bank: Bank = "house"  # "dealer": whoever deals wins and loses from their own stack

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise SettingError(name, f"cannot be {getattr(self, name)!r}: choose from {', '.join(choices)}.")
        for name, (least, most) in RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise SettingError(name, f"must be from {least} to {most}, not {getattr(self, name)}.")
        if self.charlie and self.charlie not in CHARLIES:
            raise SettingError("charlie", f"must be 5, 6 or 7 cards, or 0 for none, not {self.charlie}.")
        check_amount(self.min_bet)
        check_amount(self.max_bet)
        if not 0 < self.min_bet <= self.max_bet:
            smallest, largest = written(self.min_bet), written(self.max_bet)
            raise SettingError(
                "min_bet",
                f"must be above 0 and no more than the largest bet ({largest}), not {smallest}.",
                f"min_bet ({smallest}) must be above 0 and no more than max_bet ({largest}).",
            )

    @property
    def offers_even_money(self) -> bool:
        return self.insurance and self.blackjack_pays == Fraction(3, 2)

    @property
    def has_hole_card(self) -> bool:
        return self.hole_card in ("peek", "open")

    @property
    def blackjack_ratio(self) -> str:
        return f"{self.blackjack_pays.numerator}:{self.blackjack_pays.denominator}"

    def settings(self) -> dict[str, Any]:
        """Every setting, as a table file spells it."""
        values = {setting.name: getattr(self, setting.name) for setting in fields(self)}
        return values | {"blackjack_pays": self.blackjack_ratio}

    def changed(self, settings: Mapping[str, object]) -> "Rules":
        """These rules with settings as a person typed them. A `preset` among them is applied first."""
        given = named_settings(settings, [*self.settings(), "preset"])
        base = PRESETS[setting_name(str(given.pop("preset")), PRESETS, "preset")] if "preset" in given else self
        return replace(base, **{name: _read_setting(name, value) for name, value in given.items()})

    def in_words(self) -> tuple[str, ...]:
        """The house rules as a placard."""
        lines = [
            f"Blackjack pays {self.blackjack_ratio}",
            "Dealer draws on a soft 17" if self.dealer_hits_soft_17 else "Dealer stands on every 17",
            f"Bets {written(self.min_bet)} to {written(self.max_bet)}",
            "1 deck" if self.decks == 1 else f"{self.decks} decks",
            _HOLE_CARD_WORDS[self.hole_card],
            "Double on any first two cards"
            + (", also for less" if self.double_for_less else "")
            + ("" if self.double_after_split else ", but not after a split"),
            f"Split {_PAIR_WORDS[self.split_by]}, up to {self.max_hands} hands"
            if self.max_hands > 1
            else "No splitting",
        ]
        optional = {
            "Split aces get one card": self.max_hands > 1 and not self.hit_split_aces,
            "Aces may be split again": self.resplit_aces,
            "Blackjack counts after a split": self.blackjack_after_split,
            "Insurance pays 2:1": self.insurance,
            "Even money offered": self.offers_even_money,
            "Surrender for half the bet": self.surrender == "late",
            "Surrender for half, even to a blackjack": self.surrender == "early",
            f"{self.charlie} cards without a bust win at once": self.charlie,
            "Whoever deals is the bank": self.bank == "dealer",
            f"{self.rounds} rounds": self.rounds,
            f"The deal passes left every {self.rotate_dealer_every} rounds": self.rotate_dealer_every,
        }
        return (*lines, *(line for line, applies in optional.items() if applies))


PRESETS = {
    "practice": Rules(),
    "casino": Rules(decks=6, dealer_hits_soft_17=True, double_for_less=True, insurance=True, surrender="late"),
    "european": Rules(decks=6, hole_card="none", max_hands=2, insurance=True),
}

_PAIR_WORDS = {"value": "any two of equal value", "rank": "two of a kind"}
_HOLE_CARD_WORDS = {
    "peek": "Dealer peeks for blackjack",
    "none": "Dealer's second card comes last: a blackjack takes every bet",
    "none-refund": "Dealer's second card comes last: a blackjack takes first bets only",
    "open": "Teaching: the dealer's cards are face up",
}


def setting_name(typed: str, known: Iterable[str], kind: str = "setting") -> str:
    """The known name that was typed, whatever its case or spacing, or an error that offers the nearest."""
    name, names = re.sub(r"[\s-]+", "_", typed.strip().lower()), list(known)
    if name in names:
        return name
    nearest = difflib.get_close_matches(name[:100], names, n=1, cutoff=0)[0]
    raise UpcardError(f"There is no {kind} called {typed[:40]!r}: did you mean '{nearest}'?")


def named_settings(typed: Mapping[str, Any], known: Collection[str], kind: str = "setting") -> dict[str, Any]:
    """The same values under their proper names."""
    values: dict[str, Any] = {}
    for key, value in typed.items():
        if (name := setting_name(key, known, kind)) in values:
            raise UpcardError(f"The {kind} '{name}' is given twice, spelt in two ways.")
        values[name] = value
    return values


def _read_setting(name: str, value: object) -> Any:
    text = str(value).strip().lower()
    if name == "blackjack_pays":
        if ratio := _RATIO.fullmatch(text):
            return Fraction(int(ratio[1]), int(ratio[2]))
        wanted = 'a ratio such as "3:2"'
    elif name in CHOICES:
        return re.sub(r"[\s_]+", "-", text[:40])
    elif name == "charlie" and _SWITCH_WORDS.get(text) is False:
        return 0
    elif name in RANGES or name == "charlie":
        if re.fullmatch(r"-?\d{1,9}(\.0{0,2})?", text):
            return int(Fraction(text))
        wanted = "a whole number"
    elif name in ("min_bet", "max_bet"):
        try:
            return read_typed_amount(value)
        except UpcardError as error:
            raise SettingError(name, f"must be an amount: {error}") from None
    elif text in _SWITCH_WORDS:
        return _SWITCH_WORDS[text]
    else:
        wanted = "true or false"
    raise SettingError(name, f"must be {wanted}, not {str(value)[:40]!r}.")
