"""Which doubts about the cards are worth a question: only those that could move counters."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from upcard.engine import events as ev
from upcard.engine import hands as worth
from upcard.engine.cards import RANKS, Card
from upcard.engine.results import RoundResult
from upcard.vision.following import tuning
from upcard.vision.following.cards.order import came_together
from upcard.vision.following.hands import Dealt, Hand
from upcard.vision.following.plan import Owner
from upcard.vision.following.round import Round
from upcard.vision.following.teller import Doubt, Teller
from upcard.vision.following.tracks import PatchTrack

LIKELY_ANSWER = 0.1  # the share that makes another value worth asking about
PLAIN_VIEW = 1.5  # seconds that the dealer's last total must lie before stopping on it is a foul
AS_IT_STANDS = "As it stands"
CHIP_FOULS = ("wrong_payout", "not_blackjack", "bet_changed", "bad_double")
OUT_OF_ORDER = ("out_of_turn", "hole_card_exposed")  # also what a phantom card looks like


def card_doubts(round_: Round, teller: Teller) -> list[Doubt]:
    doubts = [doubt for card in round_.cards if (doubt := _misread(card, round_, teller))]
    doubts += [*_unread(round_, teller), *_guessed_order(round_, teller), *_under_fingers(round_, teller)]
    return [*doubts, *_lost_track(round_, teller), *_muddles(teller)]


def dealers_hand_doubt(round_: Round) -> Doubt:
    """One misread card of the dealer's would otherwise accuse the whole table."""
    cards = worth.spoken(round_.dealer.faces)
    text = f"The dealer seems to hold {cards}, but several hands were settled otherwise: are those cards right?"
    return Doubt("settled", "hand", text, None, None, (ev.Answer(AS_IT_STANDS),))


def any_rank(deal: ev.CardDealt) -> list[ev.Answer]:
    return [ev.Answer(rank, (replace(deal, card=Card(rank)),)) for rank in reversed(RANKS[:10])]


def whose(owner: Owner) -> str:
    return "the dealer's" if owner is None else f"{owner}'s"


def outcome_of(result: RoundResult) -> object:
    return result.net, fouls_in(result)


def fouls_in(result: RoundResult) -> set[tuple[str, str | None]]:
    return {(call.code, call.player) for call in result.calls if call.level == "foul"}


def has_chip_foul(result: RoundResult) -> bool:
    return any(code in CHIP_FOULS for code, _ in fouls_in(result))


def _misread(card: Dealt, round_: Round, teller: Teller) -> Doubt | None:
    if card.face is None or card.pinned or not card.tracks or any(track.sure for track in card.tracks):
        return None
    track, card_id, as_read = card.tracks[0], teller.id_of(card), teller.result()
    may_clear_up = track.showing and track.looks < tuning.MOST_LOOKS - 2 and round_.closed_at == math.inf
    if may_clear_up and not fouls_in(as_read):
        return None
    others = [
        ev.Answer(other.rank, (ev.CardAmended(round=round_.number, card_id=card_id, card=other),))
        for other, share in track.reading.faces[1:]
        if share >= LIKELY_ANSWER
    ]
    rulings = (teller.result(answer.events) for answer in others)
    different = (ruled for ruled in rulings if outcome_of(ruled) != outcome_of(as_read))
    if all(has_chip_foul(ruled) > has_chip_foul(as_read) for ruled in different):  # the chips bear the reading out
        return None
    text = f"Which card is this, in {whose(card.owner)} hand?"
    return Doubt(card.id, "card", text, card.owner, card.landed, (ev.Answer(card.face.rank), *others), card_id)


def _unread(round_: Round, teller: Teller) -> Iterator[Doubt]:
    """Something like a card lay in a hand, and no look could read it."""
    for patch, owner in round_.patches.items():
        if not (patch.like_card and patch.lasting and patch.let_go and round_.of(None)):
            continue
        if (
            _read_in_the_end(patch, round_)
            or _cannot_matter(patch, owner, round_)
            or _is_pale_back(patch, owner, round_)
        ):
            continue
        nearest = min(round_.of(owner), key=lambda card: math.dist(card.landed, patch.at), default=None)
        hand = round_.hand_of(nearest) if nearest else Hand(owner)
        if _left_alone(patch, hand):
            continue
        # It goes before the next card, or the hand would seem to have drawn on a total that it never had.
        later = (card for card in hand.cards if card.face and card.since > patch.since + tuning.TOGETHER)
        before = next(map(teller.id_of, later), None)
        answers = any_rank(ev.CardDealt(round=round_.number, player=owner, card=None, hand=hand.number, before=before))
        text = f"A card in {whose(owner)} hand could not be read: which is it?"
        yield Doubt(patch, "card", text, owner, patch.at, (*answers, ev.Answer("No card")), answers_rest_on=before)


def _guessed_order(round_: Round, teller: Teller) -> Iterator[Doubt]:
    """A card too many came into view with the one before it, so the camera did not see the draw that it would call."""
    for call in teller.result().calls:
        hands = round_.hands.get(call.player, []) if call.player else [round_.dealer]
        for hand in hands if call.code in ("dealer_overdraw", "extra_card") else ():
            if len(hand.cards) > 2 and hand.shown and came_together(*hand.cards[-2:]) and not hand.cards[-2].pinned:
                text = f"Several of {whose(call.player)} cards showed at once: are they {worth.spoken(hand.faces)}?"
                yield Doubt((call.player, "together"), "hand", text, call.player, None, (ev.Answer(AS_IT_STANDS),))


def _under_fingers(round_: Round, teller: Teller) -> Iterator[Doubt]:
    """The dealer seems to have stopped short, but a hand has lain where the next card would be."""
    short = any(call.code == "dealer_stopped_short" and call.level == "foul" for call in teller.result().calls)
    if short and round_.row_under_a_hand:
        answers = (ev.Answer("No card"), *any_rank(ev.CardDealt(round=round_.number, player=None, card=None)))
        text = f"The dealer seems to hold {worth.spoken(round_.dealer.faces)}: was another card under a hand?"
        yield Doubt("fingers", "card", text, None, None, answers)


def _read_in_the_end(patch: PatchTrack, round_: Round) -> bool:
    if patch.gone is None:
        return False
    until = min(patch.gone, patch.since + tuning.BRIEF) + tuning.TOGETHER
    stays = (stay for card in round_.cards for stay in card.stays)
    here = (stay.seconds for stay in stays if round_.ruler.between(stay.track.at, patch.at) < tuning.HEAPED)
    return any(patch.since - tuning.TOGETHER < when < until for when in here)


def _left_alone(patch: PatchTrack, hand: Hand) -> bool:
    """A card goes from sight only under the next one, or with the rest of its hand. A resting arm goes alone."""
    if patch.gone is None:
        return False
    laid = (stay.seconds for card in hand.cards for stay in card.stays)
    covered = any(patch.since < seconds < patch.gone + tuning.TOGETHER for seconds in laid)
    return not covered and any(card.track and card.track.seen_at >= patch.gone for card in hand.cards)


def _is_pale_back(patch: PatchTrack, owner: Owner, round_: Round) -> bool:
    """A pale back looks like a face that cannot be read. A hole card lies beside the up card until it is turned."""
    dealt_by = round_.dealer.cards[0].since + tuning.DEAL_PASS * len(round_.plan.players)
    if owner is not None:
        return round_.account.face_up < 2 and patch.since < dealt_by
    beside_it = round_.dealer.cards[0].since < patch.seen_at < round_.turned_at + tuning.BRIEF
    in_the_deal = patch.since < min(max(round_.dealt_at + tuning.DEAL_PASS, dealt_by), round_.turned_at)
    return round_.plan.rules.has_hole_card and beside_it and in_the_deal


def _cannot_matter(patch: PatchTrack, owner: Owner, round_: Round) -> bool:
    """One more card on a finished hand would only be burned."""
    if owner is None:
        return round_.dealer_stands and patch.since > round_.dealer.cards[-1].shown_at + tuning.TOGETHER
    return owner in round_.hands and all(hand.bust for hand in round_.hands[owner])


def _lost_track(round_: Round, teller: Teller) -> Iterator[Doubt]:
    """A round that was not watched from its start, or to its end, accuses nobody."""
    void = ev.Answer("Void the round", (ev.HandVoided(round=round_.number, player=None),))
    answers = ev.Answer(AS_IT_STANDS), void
    if round_.joined_late or round_.resumed or (round_.interrupted and fouls_in(teller.result())):
        yield Doubt("late", "round", "The camera missed part of this round: are its cards right?", None, None, answers)
    elif round_.closed_at < math.inf:
        calls = teller.result([] if teller.record.swept else [ev.RoundClosed(round=round_.number)]).calls
        fouls = (call for call in calls if call.level == "foul")  # the engine asks about any other itself
        short = [call.player for call in fouls if call.code in ("dealer_stopped_short", "misdeal")]
        unseen = len(short) > 1 or any(_may_hold_more(round_, owner) for owner in short)
        if short and (unseen or not _watched_to_the_end(round_)):
            text = "The camera did not see how this round ended: are its cards right?"
            yield Doubt("end", "round", text, None, None, answers)


def _muddles(teller: Teller) -> Iterator[Doubt]:
    """Several faults in one round, or at one seat, are more likely one slip of the camera's than the table's."""
    calls = teller.result().calls
    if any(call.code in OUT_OF_ORDER for call in calls) and any(call.level == "foul" for call in calls):
        text = "Some cards seemed to come out of order: are this round's cards right?"
        yield Doubt("order", "round", text, None, None, (ev.Answer(AS_IT_STANDS),))
        return
    fouls = {(call.player, call.code) for call in calls if call.level == "foul" and call.player}
    for player in sorted(player for player, kinds in Counter(player for player, _ in fouls).items() if kinds > 1):
        text = f"The camera may have lost track of {player}'s hand: are its cards and stakes right?"
        yield Doubt((player, "muddle"), "hand", text, player, None, (ev.Answer(AS_IT_STANDS),))


def _may_hold_more(round_: Round, owner: Owner) -> bool:
    """Something unread lay there that was not the hole card, or a lone card may have hidden a twin or a back."""
    if owner is not None and any(len(card.stays) > 1 or card.face_down for card in round_.of(owner)):
        return True
    after = round_.turned_at + tuning.TOGETHER if owner is None else -math.inf
    return any(holder == owner and patch.evidence and patch.seen_at > after for patch, holder in round_.patches.items())


def _watched_to_the_end(round_: Round) -> bool:
    """The dealer's last card lay in plain view, and the camera never lost sight of the table."""
    shown = [card.shown_at for card in round_.dealer.cards if card.stays]
    if len(shown) < 2:
        return False
    lay = (round_.dealer.gone or round_.closed_at) - max(shown)
    return lay >= PLAIN_VIEW and not round_.interrupted
