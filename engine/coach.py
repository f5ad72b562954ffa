"""Advice for learners. Poor strategy is never a call."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from upcard.engine import hands
from upcard.engine.cards import Card
from upcard.engine.hands import Move
from upcard.engine.odds import insurance_value, play_values
from upcard.engine.results import HandResult, PlayerResult, RoundResult, ShownCard
from upcard.engine.rules import Rules
from upcard.engine.view import Advice, Lesson, Option

# A smaller loss, in bets, is too close to call a mistake.
WORTH_A_LESSON = 0.005
_DOING = {
    "hit": "hitting",
    "stand": "standing",
    "double": "doubling",
    "split": "splitting",
    "surrender": "surrendering",
}


def weigh(cards: Sequence[Card], showing: Sequence[Card], rules: Rules, hand_count: int = 1) -> tuple[Option, ...]:
    """The plays that the rules allow for one of a player's `hand_count` hands, the best first."""
    plays = hands.legal_plays(cards, rules, hand_count)
    values = play_values(_values(cards), _values(showing), rules, plays, hand_count)
    best = max(values.values())
    return tuple(sorted((Option(play, value, best - value) for play, value in values.items()), key=lambda o: o.cost))


def advise(result: RoundResult) -> Advice | None:
    """The best play for the hand whose turn it is, and what the others cost."""
    turn = result.turn
    player = next((player for player in result.players if turn and player.name == turn.player), None)
    if turn is None or player is None:
        return None
    hand = next(hand for hand in player.hands if hand.hand == turn.hand)
    cards, showing = _faces(hand.cards), _showing(result)
    if "stand" not in hand.actions or not cards or not showing:
        return None
    best, *others = options = weigh(cards, showing, result.rules, len(player.hands))
    costs = ", ".join(f"{_DOING[other.play]} costs {other.cost * float(hand.stake):.1f}" for other in others)
    text = f"{_situation(cards, showing)}: {best.play}." + (f" On average, {costs}." if costs else "")
    if "insure" in hand.actions and insurance_value(_values(cards), result.rules) < 0:
        text = f"Decline insurance. {text}"
    return Advice(player.name, hand.hand, options, text)


def costliest(rounds: Iterable[RoundResult], each: int) -> list[Lesson]:
    lessons = [lesson for result in rounds for player in result.players for lesson in _lessons(result, player)]
    given: Counter[str] = Counter()
    kept = []
    for lesson in sorted(lessons, key=lambda lesson: -lesson.cost):
        given[lesson.player] += 1
        if given[lesson.player] <= each:
            kept.append(lesson)
    return kept


def _lessons(result: RoundResult, player: PlayerResult) -> Iterator[Lesson]:
    rules, showing = result.rules, _showing(result)
    if not showing or player.held or any(hand.outcome == "void" or not _faces(hand.cards) for hand in player.hands):
        return

    def lesson(cost: float, what: str) -> Lesson:
        return Lesson(
            result.number, player.name, cost, f"{player.name}, round {result.number}: {what} (about {cost:.1f})."
        )

    # Even money is insurance on a natural by another name.
    insured = player.bet / 2 if player.hands[0].outcome == "even-money" else player.insurance
    if insured and (value := insurance_value(_values(_faces(player.hands[0].cards)[:2]), rules)) < 0:
        yield lesson(-value * float(insured), "insurance loses on average, so decline it")
    if rules.has_hole_card and result.dealer.label == "blackjack":
        return
    for cards, hand_count, chosen in _decisions(player):
        options = weigh(cards, showing, rules, hand_count)
        taken = next((option for option in options if option.play == chosen), None)
        if taken and taken.cost >= WORTH_A_LESSON:
            what = f"with {_situation(cards, showing)}, {_DOING[options[0].play]} beats {_DOING[chosen]}"
            yield lesson(taken.cost * float(player.bet), what)


def _decisions(player: PlayerResult) -> Iterator[tuple[list[Card], int, Move]]:
    """Each choice that the cards show was made: the hand at the time, the number of hands, and the play."""
    firsts = [_faces(hand.cards)[0] for hand in player.hands]
    for count in range(1, len(firsts)):
        yield [firsts[0], firsts[count]], count, "split"
    for hand in player.hands:
        cards = _faces(hand.cards)
        for held in range(2, len(cards) + 1):
            if (chosen := _choice(hand, held, len(cards))) and hands.hard_total(cards[:held]) < 21:
                yield cards[:held], len(firsts), chosen


def _choice(hand: HandResult, held: int, final: int) -> Move | None:
    if hand.doubled and held >= final - 1:
        return "double" if held < final else None
    if held < final:
        return "hit"
    if hand.total >= 21:
        return None
    return "surrender" if hand.outcome == "surrender" else "stand"


def _faces(shown: Iterable[ShownCard]) -> list[Card]:
    """The cards that count, or none if any is face down."""
    counted = [card.card for card in shown if not card.burned]
    return [card for card in counted if card] if all(counted) else []


def _showing(result: RoundResult) -> list[Card]:
    """What the players can see of the dealer's hand as they decide."""
    counted = [card for card in result.dealer.cards if not card.burned]
    showing = _faces(counted[: 2 if result.rules.hole_card == "open" else 1])
    return [] if hands.is_natural(showing) else showing


def _values(cards: Iterable[Card]) -> tuple[int, ...]:
    return tuple(sorted(card.value for card in cards))


def _situation(cards: Sequence[Card], showing: Sequence[Card]) -> str:
    return f"{hands.spoken(cards)} against {hands.spoken(showing)}"
