"""Writes a night in game notation, so that scoring it gives the same results."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain

from upcard.engine.calls import CODES, HAND_CODES, call_key
from upcard.engine.cards import JOKER
from upcard.engine.events import Action
from upcard.engine.money import ZERO, written
from upcard.engine.night import Night
from upcard.engine.notation_heads import write_dealer, write_player
from upcard.engine.notation_words import unambiguous
from upcard.engine.record import DealtCard, Hand, Record, Seat
from upcard.engine.rules import Rules

_TIMED: tuple[Action, ...] = ("insure", "even-money", "surrender", "double")


def write_game(night: Night) -> str:
    """Every closed round. A round still in progress follows as a comment."""
    blocks = []
    rules: Rules | None = None
    chips: list[Fraction] = []
    for number in range(1, night.round_number + 1):
        result, record = night.round(number), night.record(number)
        lines = [_player_line(player.name, record) for player in result.players]
        dealer = write_dealer(result.banker) if result.rules.bank == "dealer" else "dealer:"
        lines.append(" ".join([dealer, *_dealer_words(record)]))
        if not result.closed:
            if record.has_cards:
                blocks.append("\n# ".join([f"# Round {number}, unfinished", *lines]))
            break
        if result.rules != rules:
            blocks.append(_rules_line(result.rules, rules))
            rules = result.rules
        if chips != (chips := sorted(night.chips(number).values())):
            blocks.append(" ".join(["chips:", *map(written, chips)]))
        blocks.append("\n".join([f"# Round {number}", *lines]))
    return "\n\n".join(blocks) + "\n"


def _rules_line(rules: Rules, before: Rules | None) -> str:
    """The first line names a preset, so that the game does not depend on any table file."""
    old = (before or Rules()).settings()
    changes = [
        f"{name} = {written(value) if isinstance(value, Fraction) else str(value).lower()}"
        for name, value in rules.settings().items()
        if value != old[name]
    ]
    return "rules: " + ", ".join(changes if before else ["preset = practice", *changes])


def _dealer_words(record: Record) -> Iterator[str]:
    yield from map(_card, record.dealer_cards())
    if record.is_void(None) or not any(seat.takes_part for seat in record.seats.values()):
        yield "void"
    yield from _overrulings(record, CODES, None)


def _player_line(name: str, record: Record) -> str:
    seat = record.seats[name]
    words = []
    if seat.bet and seat.bet.basis == "assumed":
        words.append("assumed")
    if seat.dealt_face_down:
        words.append("face-down")
    in_play = seat.in_play()
    first = in_play.hands[0]
    words += map(_card, first.cards[:1])
    words += _hand_words(name, first, in_play, record)
    words += ("joker" for hand in seat.hands for dealt in hand.cards if dealt.card == JOKER)
    if seat.changed_bet is not None:
        words += ["bet-now", written(seat.changed_bet)]
    words += _overrulings(record, (code for code in CODES if code not in HAND_CODES), name)
    if seat.paid and seat.paid.amount is not None and seat.paid.basis != "assumed" and not record.is_void(name):
        words += ["paid", written(seat.paid.amount)]
    head = write_player(name, seat.bet.amount if seat.bet else ZERO, seat.has_cards)
    return f"{head} {unambiguous(' '.join(words))}".rstrip()


def _hand_words(name: str, hand: Hand, seat: Seat, record: Record) -> Iterator[str]:
    """A hand from its second card on, and then the hands that were split from it."""
    offshoots = [other for other in seat.hands[1:] if seat.parent_of(other) is hand]
    for other in reversed(offshoots):
        yield from (_card(other.cards[0]), *_decision(other, "split"))
    words = [[_card(dealt)] if position else [] for position, dealt in enumerate(hand.cards)] or [[]]
    for action in _TIMED:
        if action in hand.decisions:
            words[max(min(_cards_before(hand, action), len(words)), 1) - 1] += _decision(hand, action)
    yield from chain.from_iterable(words)
    if "claim" in hand.decisions:
        yield "claims blackjack"
    if record.is_void(name, hand.number) and not record.is_void(None):
        yield "void"
    yield from _overrulings(record, HAND_CODES, name, hand.number)
    for other in offshoots:
        yield from ("/", *_hand_words(name, other, seat, record))


def _cards_before(hand: Hand, action: Action) -> int:
    if action == "double":
        return hand.doubled_on()
    return max(hand.cards_before(hand.decisions[action]), 2) if action == "surrender" else 2


def _decision(hand: Hand, action: Action) -> list[str]:
    decision = hand.decisions.get(action)
    if decision is None or decision.amount is None or action in ("surrender", "even-money"):
        return [action]
    return [action, "for", written(decision.amount)]


def _overrulings(record: Record, codes: Iterable[str], player: str | None, hand: int = 0) -> Iterator[str]:
    for code in codes:
        if (let_stand := record.overruled.get(call_key(code, player, hand))) is not None:
            yield f"{'allow' if let_stand else 'dismiss'} {code}"


def _card(dealt: DealtCard) -> str:
    return str(dealt.card or "?")
