"""Reads the words of one line of game notation."""

import difflib
import re
from collections import deque
from fractions import Fraction
from typing import Any

from upcard.engine import events as ev
from upcard.engine.calls import CODES, call_key
from upcard.engine.cards import Card, read_card
from upcard.engine.errors import UpcardError
from upcard.engine.money import read_amount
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
)
_TOKEN = re.compile(r"/|[^\s,/]+")


class LineReader:
    """The `events` of a player's line, or of the dealer's when `player` is None."""

    def __init__(self, number: int, player: str | None, bet: str, words: str) -> None:
        self.events: list[ev.Event] = []
        self._round = number
        self._player = player
        self._hands = [0]  # hand numbers, in playing order
        self._position = 0
        self._held = {0: 0}  # how many cards each hand has
        words = " ".join(words.split())
        for pattern, replacement in _SPELLINGS:
            words = re.sub(pattern, replacement, words, flags=re.IGNORECASE)
        self._words = deque(_TOKEN.findall(words))
        lowered = [word.lower() for word in self._words]
        self._face_down = "face-down" in lowered
        if player is not None:
            self._add(
                ev.BetPlaced, player=player, amount=_amount(bet), basis="assumed" if "assumed" in lowered else "typed"
            )
        while self._words:
            self._read(self._words.popleft())

    @property
    def _hand(self) -> int:
        return self._hands[self._position]

    def _add(self, kind: type[ev.RoundEvent], **values: Any) -> ev.Event:
        self.events.append(kind(round=self._round, source="typed", **values))
        return self.events[-1]

    def _read(self, typed: str) -> None:
        word, player = typed.lower(), self._player
        if word not in (*_WORDS, "/"):
            self._deal(None if word == "?" else _card(typed))
        elif word in ("allow", "dismiss"):
            code = setting_name(self._next(typed, "a call's code"), CODES, "call")
            self._add(ev.CallOverruled, call=call_key(code, player, self._hand), let_stand=word == "allow")
        elif word == "void":
            self._add(ev.HandVoided, player=player, hand=self._hand)
        elif word in (*_UNSEEN, "assumed", "face-down"):
            pass
        elif player is None:
            raise UpcardError(f"{typed!r} is for a player's line, not the dealer's.")
        elif word == "/":
            if self._position + 1 == len(self._hands):
                raise UpcardError(f"'/' goes on to the next hand, but {player} has no more: is a 'split' missing?")
            self._position += 1
        elif word == "bet-now":
            self._add(ev.BetChanged, player=player, amount=_amount(self._next(typed, "an amount")))
        elif word == "paid":
            self._add(ev.Paid, player=player, amount=_amount(self._next(typed, "an amount")))
            if self._words:
                raise UpcardError(f"{self._words[0][:40]!r} comes after the payment, which must be last on the line.")
        else:
            self._decide(word)

    def _deal(self, card: Card | None) -> None:
        if card and self._face_down and self._held[self._hand] < 2:
            dealt = self._add(ev.CardDealt, player=self._player, card=None, hand=self._hand)
            self._add(ev.CardAmended, card_id=dealt.id, card=card)
        else:
            self._add(ev.CardDealt, player=self._player, card=card, hand=self._hand)
        self._held[self._hand] += 1

    def _decide(self, word: str) -> None:
        amount = new_hand = None
        if word in _STAKED and self._words and self._words[0].lower() == "for":
            amount = _amount(self._next(self._words.popleft(), "an amount"))
        held = self._held[self._hand]
        if word == "split":
            if held < 2:
                raise UpcardError("'split' needs two cards before it.")
            if len(self._hands) == MAX_HANDS:
                raise UpcardError(f"'split' makes more than {MAX_HANDS} hands.")
            new_hand = len(self._hands)
            self._hands.insert(self._position + 1, new_hand)
            self._held |= {self._hand: held - 1, new_hand: 1}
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

    def _next(self, after: str, wanted: str) -> str:
        if not self._words:
            raise UpcardError(f"{after!r} needs {wanted} after it.")
        return str(self._words.popleft())


def _amount(word: str) -> Fraction:
    return read_amount(re.sub("[$€£]", "", word))


def _card(word: str) -> Card:
    try:
        return read_card(word)
    except UpcardError:
        nearest = difflib.get_close_matches(word.lower(), _WORDS, n=1)
        if not nearest:
            raise
        meant = nearest[0].replace("claims-", "claims ")
        raise UpcardError(f"{word[:40]!r} is not a card or a decision: did you mean '{meant}'?") from None
