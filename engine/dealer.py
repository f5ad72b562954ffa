"""Rules on the dealer's own hand."""

from upcard.engine import hands
from upcard.engine.calls import Docket
from upcard.engine.cards import JOKER, Card
from upcard.engine.record import DealtCard
from upcard.engine.rules import Rules


class Dealer:
    """The dealer's cards as the rules count them: a card drawn on a standing total is burned."""

    def __init__(self, cards: list[DealtCard], rules: Rules, docket: Docket) -> None:
        self.dealt = cards
        self.counted: list[DealtCard] = []
        self.cards: list[Card] = []  # the counted cards that are face up
        for dealt in self.dealt:
            if dealt.card == JOKER:
                continue
            if not self.hidden and not hands.dealer_must_draw(self.cards, rules):
                extra = f"the {dealt.card.rank}" if dealt.card else "the card"
                message = f"The dealer drew on {self.label}, which takes no more cards: {extra} does not count."
                if docket.call("dealer_overdraw", None, message, card_id=dealt.id):
                    break
            self.counted.append(dealt)
            if dealt.card:
                self.cards.append(dealt.card)
        self.stands = not self.hidden and not hands.dealer_must_draw(self.cards, rules)

    @property
    def upcard(self) -> Card | None:
        return self.counted[0].card if self.counted else None

    @property
    def shows_an_ace(self) -> bool:
        return self.upcard is not None and self.upcard.rank == "A"

    @property
    def hidden(self) -> bool:
        return len(self.cards) < len(self.counted)

    @property
    def revealed(self) -> bool:
        return len(self.counted) >= 2 and all(dealt.card for dealt in self.counted[:2])

    @property
    def natural(self) -> bool:
        return hands.is_natural(self.cards) and not self.hidden

    @property
    def may_have_natural(self) -> bool:
        """The second card is still unknown, and it matters."""
        return not self.revealed and (self.upcard is None or self.upcard.value in (1, 10))

    @property
    def label(self) -> str:
        return hands.label(self.cards, natural=self.natural)
