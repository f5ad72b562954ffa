"""Which doubts about the cards are worth a question: only those that could move counters."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from upcard.engine import events as ev
from upcard.engine import hands as worth
from upcard.engine.cards import RANKS, Card
from upcard.engine.results import RoundResult
from upcard.vision.following import tuning
from upcard.vision.following.hands import Dealt, Hand
from upcard.vision.following.landing import may_be_meant_for
from upcard.vision.following.order import came_together
from upcard.vision.following.plan import Owner
from upcard.vision.following.round import Round
from upcard.vision.following.teller import Doubt, Teller
from upcard.vision.following.tracks import PatchTrack

AS_IT_STANDS = "As it stands"
OUT_OF_ORDER = ("out_of_turn", "hole_card_exposed")  # also what a phantom card looks like


def card_doubts(round_: Round, teller: Teller) -> list[Doubt]:
    doubts = [doubt for card in round_.cards if (doubt := _misread(card, round_, teller))]
    doubts += [*_unread(round_), *_twins(round_, teller), *_strays(round_, teller), *_dealt_between(round_, teller)]
    doubts += [*_guessed_order(round_, teller), *_under_fingers(round_, teller)]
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


def _outcome(result: RoundResult) -> object:
    return result.net, _fouls(result)


def _fouls(result: RoundResult) -> set[tuple[str, str | None]]:
    return {(call.code, call.player) for call in result.calls if call.level == "foul"}


def _misread(card: Dealt, round_: Round, teller: Teller) -> Doubt | None:
    track = card.track
    if track is None or card.given_face or track.sure:
        return None
    as_read = teller.result()
    may_clear_up = track.showing and track.looks < tuning.MOST_LOOKS - 2 and round_.closed_at == math.inf
    if may_clear_up and not _fouls(as_read):
        return None
    others = [
        ev.Answer(other.rank, (ev.CardAmended(round=round_.number, card_id=card.id, card=other),))
        for other, share in track.readings[1:]
        if share >= tuning.LIKELY_ANSWER
    ]
    if track.support < tuning.CERTAIN and len(round_.hand_of(card).cards) > 2:
        others.append(ev.Answer("No card", (ev.CardRetracted(round=round_.number, card_id=card.id),)))
    if all(_outcome(teller.result(answer.events)) == _outcome(as_read) for answer in others):
        return None
    text = f"Which card is this, in {whose(card.owner)} hand?"
    return Doubt(card, "card", text, card.owner, card.landed, (ev.Answer(track.card.rank), *others), card.id)


def _unread(round_: Round) -> Iterator[Doubt]:
    """Something like a card lay in a hand, and no look could read it."""
    for patch, owner in round_.patches.items():
        if not (patch.like_card and patch.lasting and patch.let_go and round_.of(None)):
            continue
        if _read_in_the_end(patch, round_) or _cannot_matter(round_, owner) or _is_pale_back(patch, owner, round_):
            continue
        nearest = min(round_.of(owner), key=lambda card: math.dist(card.landed, patch.at), default=None)
        hand = round_.hand_of(nearest) if nearest else Hand(0, [])
        if _left_alone(patch, hand):
            continue
        before = _next_drawn(hand, patch.since)
        answers = any_rank(ev.CardDealt(round=round_.number, player=owner, card=None, hand=hand.number, before=before))
        text = f"A card in {whose(owner)} hand could not be read: which is it?"
        yield Doubt(patch, "card", text, owner, patch.at, (*answers, ev.Answer("No card")), answers_rest_on=before)


def _twins(round_: Round, teller: Teller) -> Iterator[Doubt]:
    """A foul rests on a card that seemed to be nudged, and may have had its twin laid squarely on it."""
    for card in round_.cards:
        if card.track and _shifted_on_its_turn(card, round_) and (fouls := _fouls(teller.result())):
            hand = round_.hand_of(card)
            before = _next_drawn(hand, card.since)
            twin = ev.CardDealt(round=round_.number, player=card.owner, card=card.face, hand=hand.number, before=before)
            accused = card.owner is not None and any(player == card.owner for _, player in fouls)
            if accused or _fouls(teller.result([twin])) < fouls:
                text = f"Is there a second {card.track.card.rank} in {whose(card.owner)} hand, under the first?"
                answers = ev.Answer("Only one"), ev.Answer("Two", (twin,))
                yield Doubt((card, "twin"), "card", text, card.owner, card.landed, answers, answers_rest_on=before)


def _strays(round_: Round, teller: Teller) -> Iterator[Doubt]:
    """Cards that fell on a bust hand, within reach of a live one, may have been meant for that."""
    for hand in round_.all_hands():
        if not (strays := [card for card in hand.after_bust if card.since < round_.turned_at]):
            continue
        first = strays[0]
        live = (card for other in round_.live_hands() for card in other.cards if card.owner != first.owner)
        beside = min(live, key=lambda card: math.dist(card.landed, first.landed), default=None)
        if beside is None or round_.ruler.between(beside.landed, first.landed) > tuning.BESIDE:
            continue
        other = round_.hand_of(beside)
        pass_on = partial(ev.CardMoved, round=round_.number, player=beside.owner, hand=other.number)
        moves = tuple(pass_on(card_id=card.id, before=_next_drawn(other, card.since)) for card in strays)
        if _outcome(teller.result(moves)) != _outcome(teller.result()):
            ranks = " and the ".join(card.face.rank for card in strays if card.face)
            text = f"Who was dealt the {ranks} on {whose(first.owner)} bust hand?"
            answers = ev.Answer(str(first.owner)), ev.Answer(str(beside.owner), moves)
            rest_on = tuple((move.card_id, move.before) for move in moves)
            yield Doubt((first, "stray"), "round", text, None, first.landed, answers, answers_rest_on=rest_on)


def _dealt_between(round_: Round, teller: Teller) -> Iterator[Doubt]:
    """A foul may rest on a card that lies between two seats, and that the other player has yet to pull in."""
    for card in round_.cards:
        if card.owner and card.face and card.track and (neighbour := may_be_meant_for(round_, card)):
            move = ev.CardMoved(round=round_.number, card_id=card.id, player=neighbour)
            if (fouls := _fouls(teller.result())) and fouls - _fouls(teller.result([move])):
                text = f"Is the {card.face.rank} between {card.owner} and {neighbour} {whose(card.owner)}?"
                answers = ev.Answer(whose(card.owner)), ev.Answer(whose(neighbour), (move,))
                yield Doubt((card, "between"), "card", text, card.owner, card.at, answers)


def _guessed_order(round_: Round, teller: Teller) -> Iterator[Doubt]:
    """A card too many came into view with the one before it, so the camera did not see the draw that it would call."""
    for call in teller.result().calls:
        hands = round_.hands.get(call.player, []) if call.player else [round_.dealer]
        for hand in hands if call.code in ("dealer_overdraw", "extra_card") else ():
            if len(hand.cards) > 2 and hand.shown and came_together(*hand.cards[-2:]) and not hand.cards[-2].given_face:
                text = f"Several of {whose(call.player)} cards showed at once: are they {worth.spoken(hand.faces)}?"
                yield Doubt((call.player, "together"), "hand", text, call.player, None, (ev.Answer(AS_IT_STANDS),))


def _under_fingers(round_: Round, teller: Teller) -> Iterator[Doubt]:
    """The dealer seems to have stopped short, but a hand has lain where the next card would be."""
    short = any(call.code == "dealer_stopped_short" and call.level == "foul" for call in teller.result().calls)
    if short and round_.row_under_a_hand:
        answers = (ev.Answer("No card"), *any_rank(ev.CardDealt(round=round_.number, player=None, card=None)))
        text = f"The dealer seems to hold {worth.spoken(round_.dealer.faces)}: was another card under a hand?"
        yield Doubt("fingers", "card", text, None, None, answers)


def _next_drawn(hand: Hand, seconds: float) -> str | None:
    """A missed card goes before this one, or the hand would seem to have drawn on a total that it never had."""
    return next((card.id for card in hand.cards if card.face and card.since > seconds + tuning.TOGETHER), None)


def _shifted_on_its_turn(card: Dealt, round_: Round) -> bool:
    """It lay on top of a hand that could still draw, and was not being split off, nudged with it or swept up."""
    drawn = round_.of(card.owner)[2:3]
    for seconds in card.track.shifted_at if card.track else ():
        swept = card.gone is not None and card.gone - seconds < tuning.BRIEF
        nudged = any(other.moved_at(seconds) for other in round_.of(card.owner) if other is not card and other.track)
        if swept or nudged or (round_.hand_of(card).split and drawn and seconds < drawn[0].since):
            continue
        held = [each for each in round_.hand_of(card).cards if each.since <= seconds]
        faces = [each.face for each in held if each.face]
        dealer_draws = seconds > round_.turned_at and worth.dealer_must_draw(faces, round_.plan.rules)
        player_draws = seconds < round_.turned_at and worth.total(faces) < 21
        if held[-1:] == [card] and (dealer_draws if card.owner is None else player_draws):
            return True
    return False


def _read_in_the_end(patch: PatchTrack, round_: Round) -> bool:
    if patch.gone is None:
        return False
    until = min(patch.gone, patch.since + tuning.BRIEF) + tuning.TOGETHER
    landings = (card.trail[0] for card in round_.cards if card.track)
    here = (when for when, at in landings if round_.ruler.between(at, patch.at) < tuning.HEAPED)
    return any(patch.since - tuning.TOGETHER < when < until for when in here)


def _left_alone(patch: PatchTrack, hand: Hand) -> bool:
    """A card goes from sight only under the next one, or with the rest of its hand. A resting arm goes alone."""
    if patch.gone is None:
        return False
    laid = (seconds for card in hand.cards for seconds, _ in card.trail)
    covered = any(patch.since < seconds < patch.gone + tuning.TOGETHER for seconds in laid)
    return not covered and any(card.track and card.track.seen_at >= patch.gone for card in hand.cards)


def _is_pale_back(patch: PatchTrack, owner: Owner, round_: Round) -> bool:
    """A pale back looks like a face that cannot be read. A hole card lies beside the up card until it is turned."""
    if owner is not None:
        if not _was_dealt(patch, round_):
            return False
        in_the_deal = {holder for each, holder in round_.patches.items() if _was_dealt(each, round_)} - {None}
        all_round = len(in_the_deal) > max(1, len(round_.hands) / 2)
        return all_round or any(card.face_down for card in round_.of(owner))
    if not round_.plan.rules.has_hole_card or not round_.dealer.faces:
        return False
    up_card_dealt = min((card.trail[0][0] for card in round_.of(None) if card.track), default=math.inf)
    beside_it = up_card_dealt < patch.seen_at < round_.turned_at + tuning.BRIEF
    deal_ended = max(round_.dealt_at + tuning.DEAL_PASS, round_.dealt_by)
    return beside_it and patch.since < min(deal_ended, round_.turned_at)


def _was_dealt(patch: PatchTrack, round_: Round) -> bool:
    return patch.like_card and patch.lasting and patch.since < round_.dealt_by


def _cannot_matter(round_: Round, owner: Owner) -> bool:
    """One more card on a finished hand would only be burned."""
    if owner is None:
        return False
    return owner in round_.hands and all(hand.bust for hand in round_.hands[owner])


def _lost_track(round_: Round, teller: Teller) -> Iterator[Doubt]:
    """A round that was not watched from its start, or to its end, accuses nobody."""
    void = ev.Answer("Void the round", (ev.HandVoided(round=round_.number, player=None),))
    answers = ev.Answer(AS_IT_STANDS), void
    if round_.joined_late or round_.resumed or (round_.interrupted and _fouls(teller.result())):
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
    if owner is not None and any(len(card.trail) > 1 or card.face_down for card in round_.of(owner)):
        return True
    after = round_.turned_at + tuning.TOGETHER if owner is None else -math.inf
    return any(holder == owner and patch.evidence and patch.seen_at > after for patch, holder in round_.patches.items())


def _watched_to_the_end(round_: Round) -> bool:
    """The dealer's last card lay in plain view, and the camera never lost sight of the table."""
    tracks = [card.track for card in round_.dealer.cards if card.track]
    if len(tracks) < 2:
        return False
    lay = (round_.dealer.gone or round_.closed_at) - max(track.since for track in tracks)
    return lay >= tuning.PLAIN_VIEW and not round_.interrupted
