"""Writes a night in game notation, so that scoring it gives the same results."""

from collections.abc import Iterator
from fractions import Fraction

from upcard.engine.calls import CODES, call_key
from upcard.engine.cards import JOKER
from upcard.engine.events import Action
from upcard.engine.money import written
from upcard.engine.night import Night
from upcard.engine.record import DealtCard, Hand, Record, Seat
from upcard.engine.rules import Rules

_AT_THE_DEAL: tuple[Action, ...] = ("insure", "even-money")


def write_game(night: Night) -> str:
    """Every closed round. A round still in progress follows as a comment."""
    blocks = []
    rules: Rules | None = None
    chips: list[Fraction] = []
    for number in range(1, night.round_number + 1):
        result, record = night.round(number), night.record(number)
        lines = [_player_line(player.name, record) for player in result.players]
        lines.append(" ".join(["dealer:", *_dealer_words(record)]))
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
    if record.is_void(None):
        yield "void"
    yield from _overrulings(record, None, None)


def _player_line(name: str, record: Record) -> str:
    seat = record.seats[name]
    words = [f"{name} {written(seat.bet.amount) if seat.bet else 0}:"]
    if seat.bet and seat.bet.basis == "assumed":
        words.append("assumed")
    if seat.dealt_face_down:
        words.append("face-down")
    words += _hand_words(name, seat.hands[0], seat, record)
    if seat.changed_bet is not None:
        words += ["bet-now", written(seat.changed_bet)]
    words += _overrulings(record, name, None)
    if seat.paid and seat.paid.amount is not None and seat.paid.basis != "assumed" and not record.is_void(name):
        words += ["paid", written(seat.paid.amount)]
    return " ".join(words)


def _hand_words(name: str, hand: Hand, seat: Seat, record: Record) -> list[str]:
    """A hand and then those split from it. A split hand's first card has been written already."""
    plain = hand.without_jokers()
    offshoots = [other for other in seat.hands if other.number and seat.parent_of(other) is hand]
    words = [_first_card(hand)] if not hand.number and (plain.cards or offshoots) else []
    for other in sorted(offshoots, key=lambda other: other.opened_at):
        words += [_first_card(other), *_decision(other, "split")]
    # Each decision goes after the card that it followed.
    timing: dict[Action, int] = dict.fromkeys(_AT_THE_DEAL, 2)
    if "double" in hand.decisions:
        timing["double"] = plain.doubled_on()
    if "surrender" in hand.decisions:
        timing["surrender"] = plain.cards_before(hand.decisions["surrender"])
    for held in range(1, max(len(plain.cards), 1) + 1):
        if held > 1:
            words.append(_card(plain.cards[held - 1]))
        for action, after in timing.items():
            if action in hand.decisions and held == max(min(after, len(plain.cards)), 1):
                words += _decision(hand, action)
    words += ["joker" for dealt in hand.cards if dealt.card == JOKER]
    if "claim" in hand.decisions:
        words.append("claims blackjack")
    if record.is_void(name, hand.number) and not record.is_void(None):
        words.append("void")
    words += _overrulings(record, name, hand.number)
    for other in sorted(offshoots, key=lambda other: -other.opened_at):
        words += ["/", *_hand_words(name, other, seat, record)]
    return words


def _decision(hand: Hand, action: Action) -> list[str]:
    decision = hand.decisions.get(action)
    if decision is None or decision.amount is None or action in ("surrender", "even-money"):
        return [action]
    return [action, "for", written(decision.amount)]


def _overrulings(record: Record, player: str | None, hand: int | None) -> Iterator[str]:
    for code in CODES:
        if (let_stand := record.overruled.get(call_key(code, player, hand))) is not None:
            yield f"{'allow' if let_stand else 'dismiss'} {code}"


def _first_card(hand: Hand) -> str:
    return next(map(_card, hand.without_jokers().cards), "?")


def _card(dealt: DealtCard) -> str:
    return str(dealt.card or "?")
