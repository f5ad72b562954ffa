"""Reads the words of one line of game notation."""

import difflib
import re
from collections import deque
from fractions import Fraction
from itertools import takewhile
from typing import Any

from upcard.engine import events as ev
from upcard.engine import hands
from upcard.engine.calls import CODES, call_key
from upcard.engine.cards import Card, read_card
from upcard.engine.errors import UpcardError
from upcard.engine.money import CURRENCY, ZERO, read_typed_amount
from upcard.engine.notation_heads import PlayersHead
from upcard.engine.rules import MAX_HANDS, setting_name

_STAKED: dict[str, ev.Action] = {"double": "double", "split": "split", "insure": "insure"}
_SAID: dict[str, ev.Action] = {"even-money": "even-money", "surrender": "surrender", "claims-blackjack": "claim"}
_UNSEEN = ("hit", "stand")  # allowed, though the cards already say it
_WORDS = (*_STAKED, *_SAID, *_UNSEEN, "paid", "bet-now", "assumed", "face-down", "void", "allow", "dismiss")
_SPELLINGS = (
    (r"\beven[\s_–-]*money\b", "even-money"),
    (r"\bclaim(s|ed)?\s+black[\s-]?jack\b", "claims-blackjack"),
    (r"\binsur(ance|es|ed)\b", "insure"),
    (r"\bdouble[sd]?(\s+down)?\b", "double"),
    (r"\b(split|surrender|hit|stand)s\b", r"\1"),
    (r"\s+(?=[♠♥♦♣])", ""),
    (r"\b(paid\s*[-−–+])\s+", r"\1"),
    # A currency sign joins the number before it or, failing that, the one after.
    (r"([$€£])\s+(?=[-−–+]?\d)(?<!\d. )(?<!\d . )", r"\1"),
    (rf"(?<=\d)\s({CURRENCY})(?![-−–+]?\d)", r"\1"),
)
# An amount may hold a comma, as 2,5 and 1,000 do, and so may a list of cards.
_AMOUNT_WITH_COMMA = re.compile(
    r"\b(?P<word>for|paid|bet-now|insure)(?P<whole> [-−–+$€£]*\d+)(?P<rest>(?:,\d{3})+|,\d\d?)(?![\w♠♥♦♣♤♡♢♧])",
    re.IGNORECASE,
)
_KEPT_COMMA = "\uff0c"  # cannot be in a line, which is in normal form
_TOKEN = re.compile(r"[/,]|[^\s,/]+")
_NUMBER_CARD = re.compile(r"[2-9]|10")
_NUMBER = re.compile(r"[$€£]?\.?\d[\d.,]*[$€£]?")
# These may have an amount after them, so a card that is only a number is parted from them by a comma.
_BEFORE_A_NUMBER = re.compile(r"\b(double|split|insure|surrender|even-money) (?=\d+(?!\S))")


def unambiguous(words: str) -> str:
    """The words of a line, written so that no card can be taken for a stake."""
    return _BEFORE_A_NUMBER.sub(r"\1, ", words)


class LineReader:
    """The `events` of a player's line, or of the dealer's when `head` is None."""

    def __init__(self, number: int, head: PlayersHead | None, words: str) -> None:
        self.events: list[ev.Event] = []
        self._round = number
        self._player = head.name if head else None
        self._bet = head.bet if head else ZERO
        self._hands = [0]  # hand numbers, in playing order
        self._position = 0
        self._cards: dict[int, list[Card | None]] = {0: []}
        self._stood: set[int] = set()
        words = " ".join(words.split())
        for pattern, replacement in _SPELLINGS:
            words = re.sub(pattern, replacement, words, flags=re.IGNORECASE)
        self._words = deque(word.replace(_KEPT_COMMA, ",") for word in _TOKEN.findall(_keep_commas_in_amounts(words)))
        lowered = [word.lower() for word in self._words]
        self._face_down = "face-down" in lowered
        if head:
            basis = "assumed" if "assumed" in lowered else "typed"
            self._add(ev.BetPlaced, player=head.name, amount=head.bet, basis=basis)
        while self._words:
            self._read(self._words.popleft())
        if len(self._cards[self._hand]) > 2 and self._position + 1 < len(self._hands):
            raise UpcardError("'split' makes another hand, but no '/' says where its cards begin.")

    @property
    def _hand(self) -> int:
        return self._hands[self._position]

    def _add(self, kind: type[ev.RoundEvent], **values: Any) -> ev.Event:
        self.events.append(kind(round=self._round, source="typed", **values))
        return self.events[-1]

    def _read(self, typed: str) -> None:
        word, player = typed.lower(), self._player
        if word not in (*_WORDS, "/", ","):
            self._deal(None if word == "?" else _card(typed))
        elif word == "stand":
            self._stood.add(self._hand)
        elif word in ("allow", "dismiss"):
            code = setting_name(self._next(typed, "a call's code"), CODES, "call")
            self._add(ev.CallOverruled, call=call_key(code, player, self._hand), let_stand=word == "allow")
        elif word == "void":
            self._add(ev.HandVoided, player=player, hand=self._hand)
        elif word in ("hit", "assumed", "face-down", ","):
            pass
        elif player is None:
            raise UpcardError(f"{typed!r} is for a player's line, not the dealer's.")
        elif word == "/":
            if self._position + 1 == len(self._hands):
                raise UpcardError(f"'/' goes on to the next hand, but {player} has no more: is a 'split' missing?")
            self._position += 1
        elif word == "bet-now":
            self._add(ev.BetChanged, player=player, amount=self._amount_after(typed))
        elif word == "paid":
            self._add(ev.Paid, player=player, amount=self._amount_after(typed))
            if later := next((other for other in self._words if other != ","), None):
                raise UpcardError(f"{later[:40]!r} comes after the payment, which must be last on the line.")
        else:
            self._decide(word)

    def _deal(self, card: Card | None) -> None:
        if self._hand in self._stood:
            raise UpcardError(
                f"'{card or '?'}' comes after 'stand': leave out one of them, or put '/' before a new hand."
            )
        if card and self._face_down and len(self._cards[self._hand]) < 2:
            dealt = self._add(ev.CardDealt, player=self._player, card=None, hand=self._hand)
            self._add(ev.CardAmended, card_id=dealt.id, card=card)
        else:
            self._add(ev.CardDealt, player=self._player, card=card, hand=self._hand)
        self._cards[self._hand].append(card)

    def _decide(self, word: str) -> None:
        amount, new_hand, held = self._stake(word), None, len(self._cards[self._hand])
        if word == "split":
            if held < 2:
                raise UpcardError("'split' needs two cards before it.")
            if len(self._hands) == MAX_HANDS:
                raise UpcardError(f"'split' makes more than {MAX_HANDS} hands.")
            new_hand = len(self._hands)
            self._hands.insert(self._position + 1, new_hand)
            self._cards[new_hand] = [self._cards[self._hand].pop(1)]
        action = (_STAKED | _SAID)[word]
        self._add(
            ev.Decided,
            player=self._player,
            action=action,
            hand=self._hand,
            amount=amount,
            after=held,
            new_hand=new_hand,
        )

    def _stake(self, word: str) -> Fraction | None:
        """The amount after a decision. Without 'for', a number may as well be the next card."""
        following = self._words[0] if self._words else ""
        if word in _STAKED and following.lower() == "for":
            return self._amount_after(self._words.popleft())
        if not _NUMBER.fullmatch(following):
            return None
        if not _NUMBER_CARD.fullmatch(following):
            is_stake = word == "insure" or (word in _STAKED and self._another_card_follows())
        elif word == "insure" and self._nobody_would_hit():
            is_stake = True
        elif self._could_be_the_stake(word, int(following)):
            stake = f"'{word} for {following}'" if word in _STAKED else f"only '{word}'"
            raise UpcardError(
                f"in '{word} {following}', the {following} could be an amount or a card: "
                f"write {stake} for the amount, or '{word}, {following}' for the card."
            )
        else:
            is_stake = False
        return self._amount_after(word) if is_stake else None

    def _could_be_the_stake(self, word: str, number: int) -> bool:
        half = self._bet / 2
        if word not in ("double", "split"):
            return {"insure": number <= half, "surrender": number == half}.get(word, number == self._bet)
        if not self._another_card_follows():
            return False
        # Among cards with suits a bare number stands out. Without them, only a double's second card does.
        if any(card and card.suit for card in self._cards[self._hand]):
            return number <= self._bet
        return word == "double" and number in (half, self._bet)

    def _nobody_would_hit(self) -> bool:
        cards = [card for card in self._cards[self._hand] if card]
        return hands.total(cards) >= (19 if hands.is_soft(cards) else 17)

    def _another_card_follows(self) -> bool:
        """After the next word, and before the next decision or hand."""
        later = takewhile(lambda word: word.lower() not in (*_WORDS, "/"), list(self._words)[1:])
        return any(word != "," for word in later)

    def _amount_after(self, word: str) -> Fraction:
        return read_typed_amount(self._next(word, "an amount"))

    def _next(self, after: str, wanted: str) -> str:
        while self._words and self._words[0] == ",":
            self._words.popleft()
        if not self._words:
            raise UpcardError(f"{after!r} needs {wanted} after it.")
        return str(self._words.popleft())


def _keep_commas_in_amounts(words: str) -> str:
    parts_cards = re.search(r",\S", _AMOUNT_WITH_COMMA.sub("", words))

    def keep(amount: re.Match[str]) -> str:
        whole, rest = amount["whole"].strip(), amount["rest"][1:]
        if amount["word"].lower() != "paid" and _NUMBER_CARD.fullmatch(rest):
            if parts_cards and rest != "5":
                return amount[0]
            if parts_cards or rest != "5":
                raise UpcardError(
                    f"'{whole},{rest}' could be one amount or two words: write '{whole}.{rest}' or '{whole}, {rest}'."
                )
        return amount[0].replace(",", _KEPT_COMMA)

    return _AMOUNT_WITH_COMMA.sub(keep, words)


def _card(word: str) -> Card:
    try:
        return read_card(word)
    except UpcardError:
        nearest = difflib.get_close_matches(word.lower(), _WORDS, n=1)
        if not nearest:
            raise
        meant = nearest[0].replace("claims-", "claims ")
        raise UpcardError(f"{word[:40]!r} is not a card or a decision: did you mean '{meant}'?") from None
