"""Reads what comes before the colon in a line of game notation: whose line it is, and the bet."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from upcard.engine.errors import UpcardError
from upcard.engine.money import CURRENCY, read_typed_amount, written
from upcard.engine.rules import Rules
from upcard.engine.table import name_key, tidy_name

HOUSE = "house"  # as in `dealer (house):`, someone who is not playing

_TITLE = r"(?:round|hand|game|deal)"
_NO_WORD = r"[^\w\"“”]*"
HEADING = re.compile(rf"{_NO_WORD}(?:{_TITLE}(?: ?n[or]\.?)? ?\d*(?: ?(?:of|/) ?\d+)?{_NO_WORD})?", re.IGNORECASE)
_TITLED = re.compile(rf"^{_TITLE}(?![^\W\d])", re.IGNORECASE)
LIST_MARK = re.compile(r"^(?:[-–—*•·>]|\d{1,2}[.)]) ")

_MARK = r"(?: ?[,;=@(\[|] ?| ?[-–—→>]+ | )"
_VERB = r"(?:(?:bets?|betting|stakes?|wagers?|puts|plays|has|with|for|in|of|down)\b" + _MARK + "?)"
_SYMBOL = rf"(?:(?![a-z]{{2,}} ){CURRENCY}|(?:eur|usd|gbp|chf)\b)"  # Pound and RS are also names
_BET = (
    rf"(?P<link>(?:['’]s(?= bet))?{_MARK}{_VERB}*)"
    rf"(?P<bet>(?:{_SYMBOL} ?)?[-+−]?{_SYMBOL}?\.?\d[\d.,'’/]*(?: ?{CURRENCY})?)"
    r"(?: (?:chips?|counters?|points?|bet))?[)\]]?"
)
_QUOTED = re.compile(rf"[\"“](?P<name>.+)[\"”]{_BET}", re.IGNORECASE)
_UNQUOTED = re.compile(rf"(?P<name>.+?){_BET}", re.IGNORECASE)
_SPACED_THOUSANDS = re.compile(r"(?<![\w.,])[1-9]\d{0,2}(?: \d{3})+\b")
_ARITHMETIC = re.compile(r"(?:^| )\d+ ?[x×*+&/]$| [+×*&]$", re.IGNORECASE)
_DEALER = re.compile(
    r"(?:the )?dealer(?: ?\((?P<named>.+)\)| (?P<bare>.+))?|(?P<before>.+?) ?\(dealer\)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class PlayersHead:
    name: str
    bet: Fraction
    quoted: bool  # the name is to be taken as it stands


class Names:
    """Everyone in the game so far, under the spelling that came first."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._exact: dict[str, str] = {}
        self._loose: dict[str, str] = {}
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        self._exact.setdefault(name_key(name), name)
        self._loose.setdefault(_loose_key(name), name)

    def find(self, typed: str, exactly: bool = False) -> str | None:
        return self._exact.get(name_key(typed)) or (None if exactly else self._loose.get(_loose_key(typed)))

    def before_a_remark(self, typed: str) -> str | None:
        """The known player in a new name such as 'Ana raises', whose other words may be no part of a name."""
        stem = _without_remark(typed)
        return self.find(stem) if stem != typed else None


def is_dealers(head: str) -> bool:
    match = _DEALER.fullmatch(head)
    return match is not None and not (match["bare"] and _UNQUOTED.fullmatch(head))


def read_dealer(head: str, names: Names) -> str | None:
    """Who a dealer's line says is dealing: None if it does not say, and "" for someone who is not playing."""
    match = _DEALER.fullmatch(head)
    if match is None or match.lastgroup is None:
        return None
    typed = tidy_name(match[match.lastgroup])
    if quoted := re.fullmatch(r"[\"“](.+)[\"”]", typed):
        return names.find(quoted[1], exactly=True) or quoted[1]
    if typed.lower() == HOUSE:
        return ""
    if match["bare"] and not names.find(typed):
        raise UpcardError(f"{typed[:40]!r} is not a player: write 'dealer:', or 'dealer (Ana):' to say who dealt.")
    return names.find(typed) or typed


def read_player(head: str, names: Names, rules: Rules) -> PlayersHead:
    typed, _, last = head.rpartition(" ")
    if match := _QUOTED.fullmatch(head):
        return PlayersHead(names.find(match["name"], exactly=True) or match["name"], _bet(match["bet"]), True)
    if (known := names.find(typed, exactly=True)) and re.fullmatch(r"[1-9]\d*", last):
        return PlayersHead(known, _bet(last), False)
    if (match := _UNQUOTED.fullmatch(head)) is None:
        if typed:
            read_typed_amount(last)  # names the word at fault
        raise UpcardError(f"{head[:40]!r} needs a name and a bet before the colon, as in 'Ana 10:'.")
    joined = _UNQUOTED.fullmatch(_SPACED_THOUSANDS.sub(lambda number: number[0].replace(" ", ""), head))
    if joined and joined["bet"] != match["bet"] and _means_thousands(match, joined, names, rules):
        match = joined
    name = match["name"]
    if not (known := names.find(name)):
        if _ARITHMETIC.search(name):
            raise UpcardError(f"{head[:40]!r} must give the bet as one amount, as in 'Ana 10:'.")
        if re.fullmatch(_TITLE, name, re.IGNORECASE):
            raise UpcardError(f"{head[:40]!r} looks like a heading, which needs a line of its own. {if_a_name(name)}")
    return PlayersHead(known or name, _bet(match["bet"]), False)


def if_a_name(name: str) -> str:
    return f'If it is a player, put the name in quotes: "{name[:40]}".'


def write_player(name: str, bet: Fraction, has_cards: bool) -> str:
    """A head that reads back as this name and bet, in any game."""
    head = f"{name} {written(bet)}"
    match = _UNQUOTED.fullmatch(head)
    plain = (
        match is not None
        and match["name"] == name == _without_remark(name)
        and name[0].isalpha()
        and not any(pattern.search(head) for pattern in (_SPACED_THOUSANDS, _TITLED))
        and not _ARITHMETIC.search(name)
        and (has_cards or bet != 1)
    )
    return f"{head}:" if plain else f'"{name}" {written(bet)}:'


def write_dealer(name: str | None) -> str:
    plain = name is None or (name.isalpha() and name.lower() != HOUSE)
    return f"dealer ({name or HOUSE}):" if plain else f'dealer ("{name}"):'


def _means_thousands(apart: re.Match[str], joined: re.Match[str], names: Names, rules: Rules) -> bool:
    """Whether 'Ana 1 500' is Ana betting 1500, and not Ana 1 betting 500."""
    if apart["bet"].startswith("0") or joined["link"] != " " or not joined["bet"][0].isdigit():
        return True
    if joined["name"].lower() in ("player", "seat"):
        return False
    if names.find(joined["name"]) or names.find(apart["name"]):
        return not names.find(apart["name"])
    small, large = _bet(apart["bet"]), _bet(joined["bet"])
    if (fits := rules.min_bet <= large <= rules.max_bet) != (rules.min_bet <= small <= rules.max_bet):
        return fits
    raise UpcardError(
        f"{apart[0][:40]!r} can be read in two ways: write '{joined['name'][:40]} {written(large)}:' "
        f"or '{apart['name'][:40]} bets {written(small)}:'."
    )


def _bet(typed: str) -> Fraction:
    if "/" in typed:
        raise UpcardError(f"{typed[:40]!r} is not a bet: write one amount, such as 10 or 7.5.")
    return read_typed_amount(typed)


def _without_remark(name: str) -> str:
    """A capitalised name without the words in lower case or in brackets that follow it."""
    words = re.sub(r" ?\([^(]*\)$", "", name).split()
    while len(words) > 1 and words[-1].islower() and not words[0].islower():
        words.pop()
    return " ".join(words)


def _loose_key(name: str) -> str:
    """Phones curl an apostrophe on one line and not on the next, and an initial may lose its full stop."""
    return name_key(unicodedata.normalize("NFKC", name)).replace("’", "'").rstrip(".")
