"""Advice for learners. Poor strategy is never a call."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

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


@dataclass(frozen=True, slots=True)
class Choice:
    """A decision that the cards show was made."""

    round: int
    player: str
    bet: Fraction
    cost: float  # in counters, on average; 0 for the best play, or one too close to call
    habit: str  # "standing on 16"
    remark: str  # "with 10-6 against K, hitting beats standing"; empty where it cost nothing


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
    mistakes = [choice for result in rounds for choice in choices(result) if choice.cost]
    given: Counter[str] = Counter()
    kept = []
    for choice in sorted(mistakes, key=lambda choice: -choice.cost):
        given[choice.player] += 1
        if given[choice.player] <= each:
            text = f"{choice.player}, round {choice.round}: {choice.remark} (about {choice.cost:.1f})."
            kept.append(Lesson(choice.round, choice.player, choice.cost, text))
    return kept


def choices(result: RoundResult) -> Iterator[Choice]:
    """Every decision of a closed round, priced. A hand that is void, unseen or in doubt is not judged."""
    if showing := _showing(result):
        for player in result.players:
            if not player.held and all(hand.outcome != "void" and _faces(hand.cards) for hand in player.hands):
                for cost, habit, remark in _priced(result, player, showing):
                    yield Choice(result.number, player.name, player.bet, cost, habit, remark)


def _priced(result: RoundResult, player: PlayerResult, showing: list[Card]) -> Iterator[tuple[float, str, str]]:
    rules = result.rules
    # Even money is insurance on a natural by another name.
    even_money = player.hands[0].outcome == "even-money"
    insured = player.bet / 2 if even_money else player.insurance
    if insured and (value := insurance_value(_values(_faces(player.hands[0].cards)[:2]), rules)) < 0:
        habit = "taking even money" if even_money else "taking insurance"
        yield -value * float(insured), habit, "insurance loses on average, so decline it"
    if rules.has_hole_card and result.dealer.label == "blackjack":
        return
    for cards, hand_count, chosen in _decisions(player, rules):
        plays = hands.legal_plays(cards, rules, hand_count)
        if chosen not in plays or len(plays) == 1:
            continue
        best, *others = weigh(cards, showing, rules, hand_count)
        cost = next((option.cost for option in others if option.play == chosen), 0.0)
        habit = _habit(cards, chosen, best.play)
        if cost < WORTH_A_LESSON:
            yield 0.0, habit, ""
        else:
            remark = f"with {_situation(cards, showing)}, {_DOING[best.play]} beats {_DOING[chosen]}"
            yield cost * float(player.bet), habit, remark


def _habit(cards: list[Card], chosen: Move, best: Move) -> str:
    """A play in the words that people use of it, whatever the dealer showed."""
    if "split" in (chosen, best):
        pair = {1: "aces", 10: "tens"}.get(cards[0].value, f"{cards[0].rank}s")
        return f"splitting {pair}" if chosen == "split" else f"not splitting {pair}"
    if chosen == "hit" and best in ("double", "surrender"):
        return f"not {_DOING[best]} on {hands.label(cards)}"
    return f"{_DOING[chosen]} on {hands.label(cards)}"


def _decisions(player: PlayerResult, rules: Rules) -> Iterator[tuple[list[Card], int, Move]]:
    """Each choice that the cards show was made: the hand at the time, the number of hands, and the play."""
    firsts = [_faces(hand.cards)[0] for hand in player.hands]
    for count in range(1, len(firsts)):
        yield [firsts[0], firsts[count]], count, "split"
    for hand in player.hands:
        cards = _faces(hand.cards)
        for held in range(2, len(cards) + 1):
            chosen = _choice(hand, held, len(cards))
            # Staying on 21 is no decision, unless one more card would make a Charlie.
            if chosen and (chosen != "stand" or hand.total < 21 or held + 1 == rules.charlie):
                yield cards[:held], len(firsts), chosen


def _choice(hand: HandResult, held: int, final: int) -> Move | None:
    if hand.doubled and held >= final - 1:
        return "double" if held < final else None
    if held < final:
        return "hit"
    return "surrender" if hand.surrendered else "stand"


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
