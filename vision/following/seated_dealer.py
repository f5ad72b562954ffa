"""When the deal passes round, the dealer's cards may lie at that player's own seat."""

from collections.abc import Set

from upcard.vision.following import tuning
from upcard.vision.following.round import Round


def seated_dealer(round_: Round, with_bets: Set[str], named: str | None, now: float) -> str | None:
    """The player whose cards have just proved to be the dealer's. `named` is who the host says is dealing."""
    if round_.dealers_seat is not None or round_.of(None):
        return None
    no_bet = [player for player in round_.hands if player not in with_bets]
    if named in no_bet:
        return named
    for player in no_bet:
        cards, others = round_.of(player), [round_.of(other) for other in round_.hands if other != player]
        if not others or any(len(hand) < 2 for hand in others):
            continue
        lone_face = len(cards) == 1 and not cards[0].face_down
        if lone_face and round_.has_back(player) and all(hand[1].track for hand in others):
            return player
        if (lone_face or no_bet == [player]) and _deal_is_over(round_, now):
            return player
    return None


def _deal_is_over(round_: Round, now: float) -> bool:
    """And it left no card in the dealer's usual place."""
    if any(owner is None and patch.lasting for patch, owner in round_.patches.items()):
        return False
    return round_.first_draw < now or now > max(card.since for card in round_.cards) + 2 * tuning.DEAL_PASS
