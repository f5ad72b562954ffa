"""Seeded nights: one played properly, and one made of any events at all."""

import random
from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine import hands
from upcard.engine.calls import CODES, call_key
from upcard.engine.cards import JOKER, RANKS, SUITS, Card
from upcard.engine.codec import encode_event
from upcard.engine.errors import UpcardError
from upcard.engine.night import Night
from upcard.engine.rules import CHOICES, Rules

NAMES = ("Ana", "Ben", "Zoë M", "Dev")
DECK = [Card(rank, suit) for rank in RANKS for suit in SUITS]


def opening(names=NAMES):
    return [ev.PlayerJoined(player=name, id=f"join {name}", source="typed") for name in names]


def proper_round(number, rng, names=NAMES):
    """The events of a round in which everyone draws to 17."""
    deck = iter(rng.sample(DECK, len(DECK)))
    held = {name: [] for name in (*names, None)}
    events = [ev.BetPlaced(round=number, player=name, amount=Fraction(rng.choice((5, 10, 20)))) for name in names]

    def deal(name):
        held[name].append(next(deck))
        events.append(ev.CardDealt(round=number, player=name, card=held[name][-1]))

    for name in (*held, *held):
        deal(name)
    for name in () if hands.is_natural(held[None]) else held:
        while hands.total(held[name]) < 17:
            deal(name)
    return [*events, ev.RoundClosed(round=number)]


def as_request(event):
    """An event as the host's console sends it."""
    return {key: value for key, value in encode_event(event).items() if key != "source"}


def any_rules(rng):
    switches = {name: rng.random() < 0.5 for name, value in Rules().settings().items() if isinstance(value, bool)}
    return Rules(
        decks=rng.choice((1, 2, 8)),
        blackjack_pays=rng.choice((Fraction(3, 2), Fraction(6, 5), Fraction(7, 3))),
        max_hands=rng.choice((1, 2, 4)),
        rotate_dealer_every=rng.choice((0, 0, 2)),
        **{name: rng.choice(choices) for name, choices in CHOICES.items()},
        **switches,
    )


def any_event(rng, night):
    """A well-formed event that pays no heed to the rules or to the order of play."""
    log = night.log
    number = rng.choice([night.round_number] * 12 + [night.round_number + 1, rng.randint(1, night.round_number)])
    name, hand = rng.choice(NAMES[:3]), rng.choice((0, 0, 0, 0, 0, 1, 2))
    whose = rng.choice((name, name, None))
    card = rng.choice([*DECK, *DECK[:4] * 3, None, None, JOKER])
    amount = Fraction(rng.choice(("0", "3", "5", "7.5", "10", "10", "10", "15", "20", "80")))
    card_id = rng.choice([e.id for e in log if isinstance(e, ev.CardDealt) and e.round == number] or ["none"])
    action = rng.choice(("stand", "double", "split", "split", "insure", "even-money", "surrender", "claim"))
    calls = [call.key for call in night.round(number).calls] or [call_key(rng.choice(CODES), whose)]
    answer = ev.Answer("8", (ev.CardAmended(round=number, card_id=card_id, card=Card("8")),))
    decision = {"player": name, "action": action, "hand": hand}
    weight, kind, values = zip(
        (40, ev.CardDealt, {"player": whose, "card": card, "hand": hand, "before": rng.choice((None, None, card_id))}),
        (8, ev.BetPlaced, {"player": name, "amount": amount, "basis": rng.choice(("seen", "typed", "assumed"))}),
        (1, ev.BetChanged, {"player": name, "amount": amount}),
        (3, ev.CardAmended, {"card_id": card_id, "card": card}),
        (3, ev.CardMoved, {"card_id": card_id, "player": whose, "hand": hand}),
        (2, ev.CardRetracted, {"card_id": card_id}),
        (12, ev.Decided, decision | {"amount": rng.choice((None, amount)), "after": rng.choice((None, None, 2, 3))}),
        (2, ev.DecisionWithdrawn, decision),
        (4, ev.Paid, {"player": name, "amount": rng.choice((amount, -amount, None))}),
        (
            1,
            ev.QuestionAsked,
            {"about": rng.choice(("card", "round")), "text": "?", "player": whose, "answers": (answer,)},
        ),
        (1, ev.QuestionAnswered, {"question": rng.choice(calls), "choice": rng.choice((None, 0, 5))}),
        (1, ev.PictureTaken, {"picture": "p", "call": rng.choice(calls)}),
        (4, ev.CallOverruled, {"call": rng.choice(calls), "let_stand": rng.random() < 0.7}),
        (0.5, ev.HandVoided, {"player": whose, "hand": rng.choice((None, hand))}),
        (3, ev.RoundClosed, {}),
        (4, ev.Undone, {"target": rng.choice(log[-20:]).id}),
        (2, ev.RulesChanged, {"rules": any_rules(rng), "from_round": rng.choice((None, number))}),
        (0.5, ev.ChipsChanged, {"chips": rng.choice(({}, {"red": Fraction(5), "green": Fraction(25)}))}),
        (0.3, ev.CoachSwitched, {"on": rng.random() < 0.5}),
        (1, ev.PlayerJoined, {"player": name, "seat": rng.choice((None, 0, 9))}),
        (0.5, ev.PlayerLeft, {"player": name}),
        (0.5, ev.SatOut, {"player": name, "out": rng.random() < 0.5}),
        (0.5, ev.Rebought, {"player": name, "amount": amount}),
        (0.5, ev.DealPassed, {"player": whose, "from_round": rng.choice((None, number))}),
        (1, ev.PileCounted, {"player": name, "amount": 10 * amount}),
        (0.1, ev.NightEnded, {}),
        strict=True,
    )
    [chosen] = rng.choices(range(len(kind)), weight)
    where = {"round": number} if issubclass(kind[chosen], ev.RoundEvent) else {}
    return kind[chosen](id=f"e{len(log)}", source=rng.choice(("camera", "host")), **where, **values[chosen])


def chaotic_night(seed, length):
    """Yields the night after each of `length` arbitrary events."""
    rng, night = random.Random(seed), Night()
    for event in (*opening(), ev.RulesChanged(rules=any_rules(rng), id="rules")):
        night.apply(event)
    for _ in range(length):
        version = night.version
        try:
            night.apply(any_event(rng, night))
        except UpcardError:
            assert night.version == version, "a refused event must leave no trace"
        yield night
