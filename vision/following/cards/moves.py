"""Every way in which an account can explain one more arrival, with its cost. The rules propose, and never forbid."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from upcard.vision.following import tuning
from upcard.vision.following.cards import costs
from upcard.vision.following.cards.account import Account
from upcard.vision.following.cards.arrivals import Arrival, Correction, Source
from upcard.vision.following.cards.costs import scatter
from upcard.vision.following.cards.priors import Priors
from upcard.vision.following.hands import Dealt, Hand
from upcard.vision.following.plan import Owner

DEAL_GAP = 0.45  # the least seconds between two cards from one hand

Move = tuple[float, Account]


def moves(account: Account, arrival: Arrival) -> Iterable[Move]:
    if arrival.face is None:
        return _back_moves(account, arrival)
    if (given := arrival.correction) is None:
        return FaceMoves(account, arrival).all()
    deals = () if given.struck or given.position < math.inf else FaceMoves(account, arrival).deals()
    fitting = [move for move in deals if _fits(move[1], arrival, given)]
    return fitting or [(costs.AS_CORRECTED, _as_corrected(account, arrival, given))]


class FaceMoves:
    def __init__(self, account: Account, arrival: Arrival) -> None:
        self._account, self._arrival, self._priors = account, arrival, Priors(account, arrival)

    def all(self) -> Iterator[Move]:
        account, arrival = self._account, self._arrival
        yield self._clutter()
        if account.lying:
            yield self._next_round()
        for cost, dealt in self.deals():
            yield cost + self._new_face + costs.FLEETING * arrival.fleeting, dealt
        for source in arrival.sources:
            if source.track in account.strays:
                yield self._leftover(source)
            elif source.track in account.lying:
                hand, card = account.lying[source.track]
                yield self._shift(source, hand, card)
                yield self._sweep(source, hand, card)
                yield from self._pass_on(source, hand, card)

    # A card that the round has not had yet

    def deals(self) -> Iterator[Move]:
        for owner, mark in self._account.marks.items():
            hands = self._account.of(owner)
            if self._nearest([mark, *(card.place for hand in hands for card in hand.cards)]) > costs.OUT_OF_REACH:
                continue
            touched = {hand.owner for hand in self._hands_touched}
            astray = costs.OVER_A_NEIGHBOURS * (bool(touched) and owner not in touched)
            account = self._account if hands else _seat(self._account, str(owner), self._arrival)
            for hand in account.of(owner):
                for cost, dealt in [self._to_dealer()] if owner is None else self._to_player(account, hand):
                    yield cost + astray, dealt

    def _to_dealer(self) -> Move:
        """The first card goes on the mark, and the others in a row beside it, either way."""
        account, hand = self._account, self._account.dealer
        mark, places = account.marks[None], [card.place for card in hand.cards]
        landing = scatter(self._nearest([mark]), costs.ON_AIM)
        if hand.cards:
            step = complex(*(hand.cards[0].axis or (0, 0))) * 1j * costs.ROW_STEP
            in_line = scatter(self._nearest([place + way for place in places for way in (step, -step)]), costs.IN_LINE)
            landing = costs.OTHER_AIM + min(
                in_line, costs.OTHER_AIM + scatter(self._nearest([mark, *places]), costs.ROUGHLY)
            )
        return self._priors.dealers_card() + landing, _give(account, hand, self._arrival, turned=not hand.shown)

    def _to_player(self, account: Account, hand: Hand) -> Iterator[Move]:
        arrival, priors = self._arrival, self._priors
        if not hand.shown:
            yield priors.turn(hand) + self._turned_at(hand), _give(account, hand, arrival, turned=True)
        if len(hand.cards) < 2 and not hand.split:
            yield priors.deal(hand) + self._dealt_at(hand), _give(account, hand, arrival)
            return
        hit, split = priors.hit_or_split(hand)
        yield priors.draw(hand) + hit + self._drawn_at(hand), _give(account, hand, arrival)
        for drawing in hand.cards if split < math.inf else ():
            parted, first = _split(account, hand, drawing)
            yield priors.draw(first) + split + self._drawn_at(first), _give(parted, first, arrival)

    def _dealt_at(self, hand: Hand) -> float:
        """On the mark or the first card, or short of the mark, for the player to pull in."""
        mark, dealer = self._account.marks[hand.owner], self._account.marks[None]
        short = mark + (dealer - mark) * costs.SHORT_BY / (abs(dealer - mark) or 1)
        on_aim = scatter(self._nearest([mark, *(card.place for card in hand.cards)]), costs.ON_AIM)
        return min(on_aim, costs.DEALT_SHORT + scatter(self._nearest([short]), costs.ROUGHLY))

    def _drawn_at(self, hand: Hand) -> float:
        """On the last card, most often one step further the way that the hand has been growing."""
        places = [card.place for card in hand.cards]
        landings = [scatter(self._nearest(places[-1:]), costs.ON_AIM)]
        if len(places) > 1 and abs(step := places[-1] - places[-2]) < costs.ROW_STEP:
            landings.append(scatter(self._nearest([places[-1] + step]), costs.IN_LINE))
        others = places if hand.split else [*places, self._account.marks[hand.owner]]
        return min(*landings, costs.OTHER_AIM + scatter(self._nearest(others), costs.ON_AIM))

    def _turned_at(self, hand: Hand) -> float:
        beside = scatter(self._nearest([card.place for card in hand.cards if card.face_down]), costs.ON_AIM)
        return min(beside, scatter(self._nearest([self._account.marks[hand.owner]]), costs.ROUGHLY))

    @cached_property
    def _new_face(self) -> float:
        """The cost of drawing this face, or of its being a stray card that has now reached its hand."""
        account, arrival, decks = self._account, self._arrival, self._account.rules.decks
        left = decks - sum(card.face == arrival.face for card in account.cards)
        cost = costs.ANY_FACE + (math.log(decks / left) if left > 0 else costs.NO_COPY_LEFT)
        cost += costs.ON_ANOTHER_HAND * self._is_on_a_heap
        astray = (source for source in arrival.sources if source.track in account.strays and not source.old)
        return min([cost, *(costs.MOVED + self._trail(source) + self._away(source) for source in astray)])

    # A card that has been seen elsewhere

    def _shift(self, source: Source, hand: Hand, card: Dealt) -> Move:
        """It is nudged, pulled in, split off or put back, and stays in its hand."""
        account, arrival = self._account, self._arrival
        nudged = scatter(self._nearest([card.place]), costs.ON_AIM)
        relaid = scatter(self._nearest([account.marks[hand.owner]]), costs.ABOUT_THE_SEAT)
        cost = self._priors.shift(hand, card) + self._trail(source) + min(nudged, relaid)
        cost += costs.ON_ANOTHER_HAND * any(other.owner != hand.owner for other in self._hands_touched)
        axis = arrival.axis if account.turned_at == math.inf else card.axis
        return cost, account.with_card(
            hand, card, replace(_shown_again(card, arrival), place=arrival.place, axis=axis, swept=None)
        )

    def _sweep(self, source: Source, hand: Hand, card: Dealt) -> Move:
        """It is on its way to the discards."""
        arrival = self._arrival
        cost = self._priors.sweep(hand, bool(self._hands_touched)) + costs.ANYWHERE + self._trail(source)
        cost += self._away(source) * costs.IN_A_HEAP
        left = card.swept or self._priors.left(source.track)
        return cost, self._account.with_card(hand, card, replace(card, stays=(*card.stays, arrival), swept=left))

    def _pass_on(self, source: Source, hand: Hand, card: Dealt) -> Iterator[Move]:
        """It went to the wrong hand, and is now dealt to the right one."""
        newest = card is hand.cards[-1] and len(card.stays) == 1 and card.shown_at == self._account.last_card
        if newest and not card.face_down and not (hand.split and len(hand.cards) == 1):
            for cost, dealt in FaceMoves(self._account.with_card(hand, card), self._arrival).deals():
                yield costs.PASSED_ON + self._trail(source) + self._away(source) + cost, dealt

    def _leftover(self, source: Source) -> Move:
        """It is one of the last round's, or was never in the game."""
        account, arrival, away = self._account, self._arrival, self._away(source)
        landing = min(costs.ANYWHERE, away + scatter(self._nearest([source.place]), costs.ON_AIM))
        cost = costs.SWEPT + landing + self._trail(source) + away * (costs.IN_A_HEAP if self._is_on_a_heap else 1)
        alone = source.old and bool(account.lying) and set(arrival.touching) <= {source.track} and not arrival.together
        cost += costs.ON_ANOTHER_HAND * bool(self._hands_touched) + costs.LONE_LEFTOVER * alone
        return cost, _stray(account, arrival)

    def _away(self, source: Source) -> float:
        """A card of this round may have lain covered all along. An old one would have been cleared."""
        absence = self._arrival.scene.get(source.track)
        return self._priors.time_away(absence._replace(gone=True) if absence and source.old else absence)

    def _trail(self, source: Source) -> float:
        """How well its old place, and the reading there, bear out that it came from it."""
        if source.track in self._arrival.scene:
            return source.mismatch
        return source.mismatch + costs.UNCHECKED[source.stayed and self._arrival.lasting]

    # No card of this round

    def _next_round(self) -> Move:
        account, arrival = self._account, self._arrival
        owner = min(account.marks, key=lambda owner: abs(account.marks[owner] - arrival.place))
        begun = Hand(owner, tuple(_dealt(owner, each) for each in account.next_round))
        cost = self._priors.next_round(owner) + self._dealt_at(begun) + costs.FLEETING * arrival.fleeting
        cost += costs.OVER_A_NEIGHBOURS * any(hand.owner != owner for hand in self._hands_touched)
        return cost + costs.ANY_FACE, replace(account, next_round=(*account.next_round, arrival))

    def _clutter(self) -> Move:
        """It was burned, shown, spread or carried past, or was never there."""
        account, arrival = self._account, self._arrival
        if arrival.fanned and not account.lying:
            return costs.SWEPT, _stray(account, arrival)
        return costs.ANY_FACE + arrival.clutter, _stray(account, arrival) if arrival.lasting else account

    @cached_property
    def _hands_touched(self) -> list[Hand]:
        """Those that are still in play."""
        touched = (self._account.lying.get(track) for track in self._arrival.touching)
        return [hand for hand, card in filter(None, touched) if not card.swept]

    @cached_property
    def _is_on_a_heap(self) -> bool:
        """It lies on a card that is out of play, and has only just left some other place."""
        sources = [source.track for source in self._arrival.sources if self._away(source) < costs.LONG_AWAY / 3]
        heap = (track for track in self._arrival.touching if track in self._account.strays)
        return bool(sources) and any(track not in sources for track in heap)

    def _nearest(self, places: list[complex]) -> float:
        return min(abs(place - self._arrival.place) for place in places)


def _back_moves(account: Account, back: Arrival) -> Iterator[Move]:
    """Most backs tell nothing new, and only the likeliest way of their doing so is worth a place in the beam."""
    if account.next_round or account.is_sweeping(back.scene):  # it is of the next deal
        yield costs.NEXT_ROUND, account
        return
    no_news = [(back.clutter, account)]
    for owner, mark in account.marks.items():
        hands = account.of(owner)
        distance = min(abs(back.place - place) for place in (mark, *(card.place for h in hands for card in h.cards)))
        if distance > tuning.LANDING:
            continue
        noted, landing = replace(account, backs=(*account.backs, (back.track, owner))), scatter(distance, costs.ON_AIM)
        if owner is None:
            if account.rules.hole_card == "peek":
                no_news.append((scatter(distance, costs.ROUGHLY), noted))
                yield from _turn_back(noted, back)
        elif not hands and account.face_up < 2:
            yield landing + costs.OUT_OF_ORDER * account.is_in_play, _seat(noted, owner, back)
        elif not all(hand.shown for hand in hands):
            no_news.append((landing, noted))
        elif account.is_dealt and back.seconds < account.turned_at + tuning.TOGETHER:
            for hand in (hand for hand in hands if len(hand.cards) == 2 and back.seconds > _last_shown(hand)):
                card = Dealt(_name(back), owner, back.seconds, back.track.at, back.place, face_down=True)
                cost = costs.DOUBLED_DOWN + scatter(abs(back.place - hand.cards[-1].place), costs.ON_AIM)
                yield cost, noted.with_card(hand, None, card)
    yield min(no_news, key=lambda move: move[0])


def _last_shown(hand: Hand) -> float:
    return max(card.stays[-1].seconds for card in hand.cards) + DEAL_GAP


def _turn_back(account: Account, back: Arrival) -> Iterator[Move]:
    """The hole card was only being peeked at."""
    dealer = account.dealer
    if len(dealer.faces) == 2 and not dealer.departure(back.scene):
        hole = dealer.cards[1]
        if hole.absence(back.scene) and abs(back.place - hole.place) < tuning.HEAPED:
            yield 0.0, account.with_card(dealer, hole, replace(hole, face=None, stays=()))


def _fits(account: Account, arrival: Arrival, given: Correction) -> bool:
    hand, _ = account.lying[arrival.track]
    return (hand.owner, hand.number) == (given.owner, given.hand)


def _as_corrected(account: Account, arrival: Arrival, given: Correction) -> Account:
    if given.struck or given.owner not in account.marks:
        return _stray(account, arrival)
    if given.owner is not None and not account.of(given.owner):
        account = _seat(account, given.owner, arrival)
    hands = account.of(given.owner)
    if given.face_down and (hidden := next((hand for hand in hands if not hand.shown), None)):
        return _give(account, hidden, arrival, turned=True)
    if (hand := next((hand for hand in hands if hand.number == given.hand), None)) is None:
        hand = Hand(given.owner, number=given.hand, split=True)
        account = account.with_hand(hands[-1], replace(hands[-1], split=True), hand)
    return _give(account, hand, arrival)


def _seat(account: Account, player: str, first: Arrival) -> Account:
    """Deal a player in, with whatever cards this table deals face down."""
    since = first.seconds if first.face is None or not account.is_dealt else account.dealer.cards[0].since
    place = first.place if first.face is None else account.marks[player]
    down = (
        Dealt(f"{player} {n}", player, since, first.track.at, place, face_down=True) for n in range(2 - account.face_up)
    )
    return account.with_hand(None, Hand(player, tuple(down)))


def _give(account: Account, hand: Hand, arrival: Arrival, turned: bool = False) -> Account:
    """The arrival as the next card of this hand, or as one of its face-down cards `turned` over."""
    if turned:
        card = next(card for card in hand.cards if card.face is None)
        shown = replace(card, place=arrival.place, face=arrival.face, stays=(arrival,), axis=arrival.axis)
        return account.with_card(hand, card, replace(shown, landed=arrival.track.at))
    cards = [_dealt(hand.owner, arrival)]
    if hand.owner is None and not hand.cards and account.rules.hole_card == "peek":  # it may be tucked out of sight
        cards.append(Dealt("hole", None, arrival.seconds, arrival.track.at, arrival.place, face_down=True))
    return account.with_card(hand, None, *cards)


def _split(account: Account, hand: Hand, drawing: Dealt) -> tuple[Account, Hand]:
    """Either card of a pair may be played first. That one keeps the hand's number."""
    first = replace(hand, cards=(drawing,), split=True)
    number = max(other.number for other in account.of(hand.owner)) + 1
    second = Hand(hand.owner, tuple(card for card in hand.cards if card is not drawing), number, hand.number, True)
    return account.with_hand(hand, first, second), first


def _stray(account: Account, arrival: Arrival) -> Account:
    return replace(account, strays=account.strays | {arrival.track})


def _dealt(owner: Owner, arrival: Arrival) -> Dealt:
    at, place = arrival.track.at, arrival.place
    return Dealt(_name(arrival), owner, arrival.seconds, at, place, arrival.face, (arrival,), axis=arrival.axis)


def _shown_again(card: Dealt, arrival: Arrival) -> Dealt:
    """A card keeps its first legible reading."""
    named = any(stay.legible or stay.correction for stay in card.stays) or not arrival.legible
    return replace(card, stays=(*card.stays, arrival), face=card.face if named else arrival.face)


def _name(arrival: Arrival) -> str:
    return f"track {arrival.track.number}"
