"""Collects a round's calls, leaving out those that the host has overruled or that rest on a doubtful reading."""

from collections import Counter
from collections.abc import Sequence

from upcard.engine.cards import JOKER, SUITS, Card, in_words
from upcard.engine.record import Record
from upcard.engine.results import Call, Level, Unheard
from upcard.engine.rules import Rules

CODES = (
    "not_blackjack",
    "wrong_payout",
    "dealer_overdraw",
    "dealer_stopped_short",
    "extra_card",
    "bad_double",
    "bad_split",
    "bad_insurance",
    "bad_surrender",
    "missed_peek",
    "bet_changed",
    "bet_outside_limits",
    "misdeal",
    "impossible_card",
    "out_of_turn",
    "hole_card_exposed",
    "unread_card",
)
# These can be called once on each of a player's hands; the rest, once on the player.
HAND_CODES = ("extra_card", "bad_double", "bad_split", "bad_surrender", "misdeal", "unread_card")
# A doubt about a seat's amounts holds every call there but these, which rest on its cards alone.
_ON_CARDS_ALONE = ("extra_card", "dealer_stopped_short", "missed_peek")
# As questions, these mean that part of a hand may have gone unseen, so nothing that follows from it is a foul.
_GAPS = ("unread_card", "misdeal", "dealer_stopped_short")


def call_key(code: str, player: str | None, hand: int | None = None) -> str:
    return f"{code}:{player or ''}:{hand or 0 if code in HAND_CODES else ''}"


class Docket:
    def __init__(self, number: int, record: Record) -> None:
        self._number = number
        self._record = record
        self._calls: dict[str, Call] = {}
        self._in_doubt: set[str | None] = set()
        self._amounts_in_doubt: set[str | None] = set()
        self._incomplete: set[str | None] = set()
        self._all_in_doubt = any(asked.about == "round" for asked in record.questions.values())
        for asked in record.questions.values():
            if record.is_void(asked.player):
                continue
            (self._amounts_in_doubt if asked.about in ("bet", "payment") else self._in_doubt).add(asked.player)
            self._calls[asked.id] = Call(
                key=asked.id,
                round=number,
                code=f"unsure_{asked.about}",
                level="question",
                player=asked.player,
                message=asked.text,
                picture=asked.picture,
                card_id=asked.card_id,
                answers=tuple(answer.label for answer in asked.answers),
            )

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(self._calls.values())

    def in_doubt(self, player: str | None, code: str = "") -> bool:
        amounts = player in self._amounts_in_doubt and code not in _ON_CARDS_ALONE
        return self._all_in_doubt or player in self._in_doubt or amounts

    def lets_stand(self, code: str, player: str | None, hand: int | None = None) -> bool:
        return self._record.overruled.get(call_key(code, player, hand), False)

    def call(
        self,
        code: str,
        player: str | None,
        message: str,
        *,
        hand: int | None = None,
        level: Level = "foul",
        rests_on: Sequence[str | None] = (),
        card_id: str | None = None,
        unheard: Unheard | None = None,
    ) -> bool:
        """Make a call, and say whether its remedy applies. `rests_on` names other hands that must be read right."""
        key = call_key(code, player, hand)
        held = any(self.in_doubt(whose, code) for whose in (player, *rests_on)) and code != "impossible_card"
        if level == "question" and code in _GAPS:
            self._incomplete.add(player)
        elif level == "foul":
            held |= not self._incomplete.isdisjoint((player, *rests_on))
        if not held and not self._record.is_void(player, hand) and key not in self._record.overruled:
            picture = self._record.pictures.get(key)
            self._calls[key] = Call(
                key, self._number, code, level, player, message, hand, picture, card_id, unheard=unheard
            )
        return not self.lets_stand(code, player, hand)

    def check_the_deck(self, rules: Rules) -> None:
        """A joker, or more copies of a card than the decks hold, is a question."""
        copies: Counter[str] = Counter()
        for player, _, dealt in self._record.cards():
            if (card := dealt.card) is None:
                continue
            rank, name = card.rank, str(card)
            for kind in {rank, name}:
                copies[kind] += 1
            if card == JOKER:
                message = "A joker is no part of the game, so it does not count: is it really one?"
            elif card.suit and copies[name] > rules.decks:
                message = f"The {in_words(card)} {_too_often(copies[name], rules)}"
            elif copies[rank] > rules.decks * len(SUITS):
                message = f"The {in_words(Card(rank))} {_too_often(copies[rank], rules)}"
            else:
                continue
            self.call("impossible_card", player, message, level="question", card_id=dealt.id)
            if call_key("impossible_card", player) in self._calls:
                self._doubt_copies_of(card)

    def _doubt_copies_of(self, card: Card) -> None:
        """Any of the copies could be the misread one, unless a person gave it."""
        self._in_doubt.update(
            player for player, _, dealt in self._record.cards() if dealt.card == card and not dealt.pinned
        )


def _too_often(times: int, rules: Rules) -> str:
    decks = "one deck holds" if rules.decks == 1 else f"{rules.decks} decks hold"
    return f"has turned up {times} times, more than {decks}: is it read right?"
