"""Acts one round out on the stage: the bets, the deal, the play, the payment and the sweep."""

import cmath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from random import Random

from upcard.engine import events as ev
from upcard.engine.cards import Card
from upcard.engine.results import PlayerResult, RoundResult
from upcard.models.simulator.counters import BettingSpot
from upcard.models.simulator.room import Place
from upcard.models.simulator.stage import Pose, Stage, Thing, unit
from upcard.models.simulator.style import Style

CASCADE = (0.24, -0.2)  # to the player's right, and away from them
ROW, WIDE_ROW = 0.8, 1.4  # between the dealer's cards
TOSSED = 0.55  # radians
SHORT = (0.8, 1.8)  # towards the dealer
SPLIT_GAP = 1.15
DECK, DISCARDS, BURNED = (-3.2, 1.1), (2.4, 1.1), (1.2, 0.5)  # from the dealer's cards
RAISE = Fraction(5)
THINK = 0.7  # seconds
RESTING = (1.25, 2.1)  # where a player's fingertips lie, from their cards


@dataclass(slots=True)
class Company:
    """All that lasts from round to round."""

    stage: Stage
    style: Style
    rng: Random
    dealer: Place
    places: Mapping[str, Place]
    spots: Mapping[str, BettingSpot]
    unswept: list[list[Thing]] = field(default_factory=list)
    next_bets: dict[str, Fraction] = field(default_factory=dict)


class RoundActor:
    def __init__(self, company: Company, events: Sequence[ev.RoundEvent], truth: RoundResult, dealer: Place) -> None:
        self._company, self._truth, self._dealer = company, truth, dealer
        self._stage, self._style, self._rng = company.stage, company.style, company.rng
        self._row = (WIDE_ROW if company.style.wide_row else ROW) * (-1 if company.style.row_rightwards else 1)
        self._players = {player.name: player for player in truth.players}
        moves = [event for event in events if isinstance(event, ev.CardDealt | ev.Decided)]
        self._moves = {name: [move for move in moves if move.player == name] for name in (*self._players, None)}
        self._bets = {event.player: event.amount for event in events if isinstance(event, ev.BetPlaced)}
        self._hands: dict[str, dict[int, list[Thing]]] = {name: {0: []} for name in self._players}
        self._stakes: dict[tuple[str, int], list[Thing]] = {}
        self._dealers: list[Thing] = []
        self._burned: list[Thing] = []
        self._settled: set[tuple[str, int]] = set()
        self._collected: set[str] = set()
        self._short: dict[Thing, Pose] = {}  # where each belongs
        self._held: dict[Thing, Pose] = {}  # as each lay before it was picked up

    def act(self) -> None:
        self._gather_cards_needed_again()
        self._bet()
        self._deal()
        self._pull_in()
        self._meddle()
        self._pick_up()
        for player in self._players.values():
            if player.hands[0].outcome == "even-money":
                self._clear_early(player, 0)
        self._peek()
        for player in self._players.values():
            if player.hands[0].outcome == "blackjack" and self._truth.rules.has_hole_card:
                self._clear_early(player, 0)
        for player in list(self._players.values())[:: -1 if self._style.out_of_turn else 1]:
            self._play(player)
            self._wave(player)
            self._put_back(player.name)
        self._play_dealer()
        self._pause()
        for player in list(self._players.values())[:: -1 if self._style.settles_backwards else 1]:
            self._settle(player)
            self._bet_early(player)
        self._sweep()

    def _gather_cards_needed_again(self) -> None:
        """A card that still lies on the table cannot also be dealt from a single deck."""
        unswept, moves = self._company.unswept, (move for moves in self._moves.values() for move in moves)
        needed = {move.card for move in moves if isinstance(move, ev.CardDealt)}
        if self._truth.rules.decks == 1 and any(thing.card in needed for heap in unswept for thing in heap):
            while unswept:
                self._discard(unswept.pop())

    def _bet(self) -> None:
        for name in self._players:
            spot, began = self._company.spots[name], self._stage.now
            self._stakes[name, 0] = spot.bet(self._bets[name])
            self._stage.now = began + 0.5
        self._stage.now += 1.2

    def _deal(self) -> None:
        hole = self._truth.rules.has_hole_card
        if self._style.burns:
            self._burned = [Thing(Card("2", "C"))]
            goal = replace(self._aim(self._dealer, self._dealer.spot(*BURNED)), face_up=False)
            self._stage.carry(self._dealer.shoulder, self._burned, [goal], 1.0, start=self._company.dealer.spot(*DECK))
        for turn in range(2):
            down = self._style.face_down or (self._style.one_down, self._style.second_down)[turn]
            for name in (name for name in self._players if self._moves[name]):  # or it is a misdeal
                self._deal_to(name, 0, self._next_card(name), face_up=not down)
                if self._company.unswept:
                    self._discard(self._company.unswept.pop(0))
            if not self._style.dealer_last and (turn == 0 or hole):
                self._deal_to_dealer()
        while len(self._dealers) < 1 + hole:
            self._deal_to_dealer()
        self._stage.now += THINK

    def _pull_in(self) -> None:
        for name, hands in self._hands.items() if self._short else ():
            began, goals = self._stage.now, [self._short.pop(card) for card in hands[0]]
            self._stage.carry(self._company.places[name].shoulder, hands[0], goals, 1.0)
            self._stage.now = began + self._rng.uniform(0.2, 1.2)
        self._stage.now += 2 * THINK * self._style.deals_short

    def _meddle(self) -> None:
        """What people do to a table besides playing on it."""
        stage, style, name = self._stage, self._style, self._rng.choice(list(self._players))
        place, hand = self._company.places[name], self._hands[name][0]
        if style.raises_bet in self._players:
            self._company.spots[style.raises_bet].stake(RAISE)
        if style.nudges and hand:
            shift = cmath.rect(self._rng.uniform(0.1, 0.4), self._rng.uniform(0, cmath.tau))
            stage.carry(place.shoulder, hand, [replace(t.last, at=t.last.at + shift, layer=0) for t in hand], 1.0)
        if style.straightens:
            self._company.spots[name].straighten()
        for spot in self._company.spots.values() if style.toys else ():
            spot.toy()
        if style.resting_arm:
            over = place.spot(0.1, -0.7)
            stage.reach(place.shoulder, [(stage.now + 0.5, over), (stage.now + style.resting_arm, over)], 0.5)
            stage.now += style.resting_arm + 0.8
        if style.fidgets:
            for other in self._company.places.values():
                when = stage.now + self._rng.uniform(0, 12)
                stops = [(when + step * 0.6, other.spot(self._rng.uniform(-0.8, 0.8), 2.5)) for step in range(4)]
                stage.reach(other.shoulder, stops, 0.4)

    def _pick_up(self) -> None:
        for name in self._players if self._style.holds_cards else ():
            place, hand, began = self._company.places[name], self._hands[name][0], self._stage.now
            self._held |= {card: card.last for card in hand}
            goals = [replace(card.last, at=card.last.at + 4 * place.outward) for card in hand]
            self._stage.carry(place.shoulder, hand, goals, 1.0, away=True)
            self._stage.now = began + self._rng.uniform(0.2, 1.2)
        self._stage.now += 2 * THINK * self._style.holds_cards

    def _put_back(self, name: str) -> None:
        """Clear of any cards that were drawn meanwhile."""
        place, hand = self._company.places[name], self._hands[name][0]
        if held := [card for card in hand if card in self._held]:
            shift = place.spot(-1.1 if len(hand) > 2 else 0) - place.cards + self._slip(2 * self._style.sloppy)
            goals = [replace(pose, at=pose.at + shift, layer=0) for pose in map(self._held.pop, held)]
            self._stage.carry(place.shoulder, held, goals, 1.2, start=place.spot(out=4))

    def _peek(self) -> None:
        for name, moves in self._moves.items():
            if name and moves and isinstance(moves[0], ev.Decided) and moves[0].action == "insure":
                self._company.spots[name].insure(moves[0].amount or self._bets[name] / 2)
                moves.pop(0)
        up = self._dealers[0].card
        if self._truth.rules.hole_card != "peek" or up is None or up.value not in (1, 10):
            return
        stage, hole = self._stage, self._dealers[1]
        lying = hole.last
        if self._style.shows_peek:
            hole.set(
                stage.now + 0.4, replace(lying, at=lying.at + self._dealer.outward * 0.2, face_up=True, layer=10**6)
            )
            hole.set(stage.now + 1.3, lying)
        edge = lying.at + self._dealer.outward * 0.45
        stage.reach(self._dealer.shoulder, [(stage.now + 0.3, edge), (stage.now + 1.4, edge)], 0.3)
        stage.now += 1.9
        if self._truth.dealer.label != "blackjack":
            for name in self._players:
                self._company.spots[name].take(self._company.spots[name].insurance, self._dealer)

    def _play(self, player: PlayerResult) -> None:
        name, spot, doubled = player.name, self._company.spots[player.name], set()
        while self._moves[name]:
            move = self._moves[name].pop(0)
            self._stage.now += THINK * self._style.pace
            self._pause()
            if isinstance(move, ev.CardDealt):
                self._signal(name)
                sideways = move.hand in doubled and (self._style.sideways or self._style.chips == "none")
                last = not any(later.hand == move.hand for later in self._moves[name])
                busts = last and next(hand for hand in player.hands if hand.hand == move.hand).outcome == "bust"
                down = self._style.doubles_down and move.hand in doubled and len(player.hands) == 1 and last
                self._deal_to(name, move.hand, move.card, face_up=not down or busts, sideways=sideways)
                if busts:
                    self._clear_early(player, move.hand)
            elif move.action in ("double", "split"):
                self._turn_up(name)
                spot.stake(move.amount or self._bets[name])
                if move.action == "double":
                    doubled.add(move.hand)
                    self._stakes[name, move.hand] += spot.stakes[-1]
                else:
                    self._split(name, move)
            elif move.action == "surrender":
                self._put_back(name)
                spot.take(self._stakes[name, 0], self._dealer)
                spot.pay(player.bet / 2, self._dealer)
                self._discard(self._hands[name][0])
                self._settled.add((name, 0))

    def _pause(self) -> None:
        if self._style.pauses and self._rng.random() < 0.3:
            self._stage.now += self._style.pauses

    def _signal(self, name: str) -> None:
        if self._style.hands_rest:
            place, now = self._company.places[name], self._stage.now
            taps = [(now + 0.2 * tap, place.spot(-0.9, 0.9 + 0.15 * (tap % 2))) for tap in range(4)]
            self._stage.reach(place.shoulder, taps, 0.3)
            self._stage.now += 1.0

    def _wave(self, player: PlayerResult) -> None:
        if self._style.waves and player.hands[-1].outcome not in ("bust", "blackjack"):
            place, now = self._company.places[player.name], self._stage.now
            passes = [(now + 0.4 + 0.25 * n, place.spot(0.5 * (-1) ** n, 0.1)) for n in range(3)]
            self._stage.reach(place.shoulder, passes, 0.3)
            self._stage.now += 1.3

    def _split(self, name: str, move: ev.Decided) -> None:
        hands, place = self._hands[name], self._company.places[name]
        number = move.new_hand or len(hands)
        hands[number] = [hands[move.hand].pop()]
        self._stakes[name, number] = list(self._company.spots[name].stakes[-1])
        if len(hands) == 2:
            for hand, side in ((hands[number], 1), (hands[0], -1)):
                goal = self._aim(place, place.spot(side * SPLIT_GAP / 2 - 0.1))
                self._stage.carry(self._dealer.shoulder, hand, [goal], self._style.pace)
        else:
            goal = self._aim(place, place.spot(-0.1 + 0.3 * (len(hands) - 3), -1.75))
            self._stage.carry(self._dealer.shoulder, hands[number], [goal], self._style.pace)
        moves = self._moves[name]
        if self._style.split_at_once and not any(isinstance(m, ev.Decided) and m.action == "split" for m in moves):
            theirs = next(later for later in moves if later.hand == number)
            moves.remove(theirs)
            moves.insert(1, theirs)

    def _clear_early(self, player: PlayerResult, number: int) -> None:
        self._turn_up(player.name)
        if self._style.clears_early and (player.paid is None or len(player.hands) == 1):
            self._stage.now += THINK
            self._settle(player, only=number)
            self._stage.now += THINK
            self._discard(self._hands[player.name][number])
            if len(player.hands) == 1 and not player.insurance:
                self._bet_early(player)

    def _bet_early(self, player: PlayerResult) -> None:
        if self._style.bets_early and player.name not in self._collected:
            self._stage.now += THINK
            self._collect(player.name)
            spot = self._company.spots[player.name]
            spot.next_bet, spot.stakes = spot.bet(self._company.next_bets.get(player.name, Fraction(0))), []

    def _collect(self, name: str) -> None:
        if name not in self._collected:
            self._collected.add(name)
            self._company.spots[name].collect(self._company.next_bets.get(name, Fraction(0)))

    def _play_dealer(self) -> None:
        self._stage.now += THINK
        if self._truth.rules.hole_card == "peek":
            goal = self._aim(self._dealer, self._dealer.spot(-self._row))
            self._stage.carry(self._dealer.shoulder, self._dealers[1:], [goal], self._style.pace)
        while self._moves[None]:
            self._stage.now += THINK * self._style.pace
            self._deal_to_dealer()
        self._stage.now += 2 * THINK
        for name in self._players:
            self._turn_up(name)

    def _settle(self, player: PlayerResult, only: int | None = None) -> None:
        spot = self._company.spots[player.name]
        hands = [h for h in player.hands if (player.name, h.hand) not in self._settled and only in (None, h.hand)]
        self._settled |= {(player.name, hand.hand) for hand in hands}
        nets = {hand.hand: hand.net or Fraction(0) for hand in hands}
        if hands and player.paid is not None:
            paid = player.paid - (player.insurance_net or 0)  # which is settled apart
            nets = dict.fromkeys(nets, min(paid, Fraction(0))) | {hands[0].hand: paid}
        for number, net in nets.items():
            if net < 0:
                spot.take(self._stakes[player.name, number], self._dealer)
            elif net:
                spot.pay(net, self._dealer)
        if only is None and player.insurance_net:
            if player.insurance_net > 0:
                spot.pay(player.insurance_net, self._dealer)
            else:
                spot.take(spot.insurance, self._dealer)

    def _sweep(self) -> None:
        self._stage.now += 2 * THINK
        hands = [hand for seat in self._hands.values() for hand in seat.values() if hand and hand[0].poses[-1]]
        hands.append(self._dealers)
        if self._style.sweep == "partial" and len(self._players) > 1:
            last_seat = list(self._hands.values())[-1].values()
            self._company.unswept = [[card for hand in last_seat for card in hand if card.poses[-1]] + self._dealers]
            hands = [hand for hand in hands[:-1] if hand not in last_seat]
        if self._style.sweep == "gathered":
            heap: list[Thing] = []
            for hand, onto in pairwise(hands):
                heap = hand + heap
                top = onto[-1].last
                goals = [replace(top, at=top.at + self._slip(0.12), layer=0) for _ in heap]
                self._stage.carry(self._dealer.shoulder, heap, goals, 1.3 * self._style.pace)
            hands = [hands[-1] + heap]
        for hand in filter(None, (*hands, self._burned)):
            self._discard(hand)
        for name in self._players:
            self._collect(name)
        self._stage.now += THINK

    def _next_card(self, owner: str | None, skipping: int = 0) -> Card | None:
        move = self._moves[owner].pop(skipping)
        assert isinstance(move, ev.CardDealt)
        return move.card

    def _deal_to(self, name: str, number: int, card: Card | None, face_up: bool = True, sideways: bool = False) -> None:
        place, hand, style = self._company.places[name], self._hands[name][number], self._style
        top = (self._held | self._short).get(hand[-1], hand[-1].last) if hand else None
        at = top.at + place.spot(*CASCADE) - place.cards if top else place.cards
        if len(hand) == 1 and style.side_by_side and len(self._hands[name]) == 1:
            at = self._short.get(hand[0], hand[0].last).at + place.spot(ROW) - place.cards
        goal = replace(self._aim(place, at, 0.4 if hand else 1.0), face_up=face_up)
        if top and len(hand) == 2 and style.covering and not sideways and top.face_up:
            goal = replace(top, at=top.at + place.spot(-0.1, -0.08) - place.cards, layer=0)
        if sideways:
            goal = replace(goal, at=goal.at - place.outward * 0.15, up=goal.up * 1j)
        over = self._rng.choice(list(self._company.places.values())).spot(0.2, -0.3)
        pause = (over, 0.6) if style.carries and self._rng.random() < 0.2 else None
        hand.append(Thing(card))
        if style.deals_short and len(hand) <= 2 and len(self._hands[name]) == 1:
            self._short[hand[-1]], short = goal, unit(self._dealer.cards - place.cards) * self._rng.uniform(*SHORT)
            goal = replace(goal, at=goal.at + short + self._slip(0.3))
        deck = self._company.dealer.spot(*DECK)
        self._stage.carry(self._dealer.shoulder, hand[-1:], [goal], style.pace, start=deck, pause=pause)

    def _deal_to_dealer(self) -> None:
        dealer, style, dealt = self._dealer, self._style, len(self._dealers)
        has_hole, last = self._truth.rules.hole_card == "peek", 2 if style.wide_row else 3
        position = 1 - dealt if has_hole and style.hole_first and dealt < 2 else dealt
        at = dealer.spot(-self._row * min(position, last), -0.5 * max(position - last, 0))
        goal = replace(self._aim(dealer, at, 0.5), face_up=not (has_hole and position == 1))
        if has_hole and style.tucked and dealt == 0 and style.hole_first:
            goal = replace(goal, at=goal.at + dealer.cards - at)
        elif has_hole and style.tucked and dealt == 1:
            first = self._dealers[0].last
            goal = replace(first, at=first.at + self._slip(0.04), face_up=goal.face_up, layer=0 if goal.face_up else -1)
        card = Thing(self._next_card(None, skipping=int(position > dealt)))
        self._dealers.insert(position, card)
        self._stage.carry(dealer.shoulder, [card], [goal], style.pace, start=self._company.dealer.spot(*DECK))

    def _turn_up(self, name: str) -> None:
        """Face-down cards are laid out again, clear of any that were drawn to them."""
        self._put_back(name)
        place = self._company.places[name]
        down = [card for card in self._hands[name][0] if card.poses[-1] and not card.last.face_up]
        if down and down == self._hands[name][0][2:]:
            goal = replace(down[0].last, at=down[0].last.at + self._slip(0.1), face_up=True, layer=0)
            self._stage.carry(self._dealer.shoulder, down, [goal], 1.0)
        elif down:
            aside = -0.7 if len(down) == 1 else -1.1 if len(self._hands[name][0]) > 2 else 0.0
            goals = [self._aim(place, place.spot(aside + 0.36 * n, -0.1 * n), 0.4) for n in range(len(down))]
            self._stage.carry(place.shoulder, down, goals, 1.2)

    def _discard(self, cards: list[Thing]) -> None:
        goal = self._company.dealer.spot(*DISCARDS)
        goals = [replace(card.last, at=goal + 0.3 * (card.last.at - cards[0].last.at)) for card in cards]
        self._stage.carry(self._dealer.shoulder, cards, goals, self._style.pace, away=True)

    def _aim(self, place: Place, at: complex, care: float = 1.0) -> Pose:
        turn = cmath.rect(1, self._rng.gauss(0, TOSSED if self._style.tosses else 1.6 * self._style.sloppy))
        return Pose(at + self._slip(self._style.sloppy * care), -place.outward * turn)

    def _slip(self, spread: float) -> complex:
        return complex(self._rng.gauss(0, spread), self._rng.gauss(0, spread))
