"""The follower: looks in, engine events out. It decides where one round ends and the next begins."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import uuid4

from upcard.engine import events as ev
from upcard.engine.journal import Journal
from upcard.vision.following import tuning
from upcard.vision.following.account import RoundAccount
from upcard.vision.following.cards.decoder import CardDecoder
from upcard.vision.following.chips.seat import SeatChips
from upcard.vision.following.habits import Habits
from upcard.vision.following.plan import Plan
from upcard.vision.following.round import Round
from upcard.vision.following.teller import Doubt, Teller
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import CardTrack, ChipTrack, PatchTrack, Track
from upcard.vision.look import Look
from upcard.vision.sight import Point

SECOND_THOUGHTS = 1.0  # seconds for which a lone up card may be off the table before the round is over
RETHINK = 0.3  # seconds between two thoughts, while nothing new is seen


@dataclass(frozen=True, slots=True)
class Waited:
    """The table was in view, and nothing on it needed reading."""

    seconds: float
    for_good: bool = False  # the film has ended


Observation = Look | Waited | Plan | tuple[ev.Event, ...]  # the events came from elsewhere


class Follower:
    """What it says depends only on its observations, so that they can be replayed."""

    def __init__(self, plan: Plan, tracker: Tracker | None = None) -> None:
        self.tracker = tracker or Tracker()
        self.journal = Journal()
        self.spans: dict[int, tuple[float, float]] = {}  # from each closed round's first card to its sweep
        self.plan = plan
        self._habits = Habits()
        self._outbox: list[ev.Event] = []
        self._signature = uuid4().hex  # keeps its events' ids apart from an earlier follower's
        self._looked = self._thought = self._gap_at = -math.inf
        self.paying: RoundAccount | None = None  # the last round, while its chips may still change hands
        self._last: RoundAccount | None = None
        self._face_up: int | None = None  # how the last round was dealt
        self._begin(-math.inf, [])

    @property
    def round(self) -> Round:
        return self._account.round

    @property
    def seats(self) -> dict[str, SeatChips]:
        return self._account.seats

    @property
    def seconds(self) -> float:
        """When it last saw the table."""
        return max(self._looked, self._thought)

    def is_between_payments(self, player: str) -> bool:
        """The last round is done with at this seat, and nothing is due yet in this one."""
        last, seat = self.paying.seats.get(player) if self.paying else None, self.seats.get(player)
        play = seat.evidence.play if seat and seat.evidence else None
        return (last is None or last.finished) and (play is None or play.settles_from == math.inf)

    def heeds(self, observation: Observation) -> bool:
        """Could this change anything?"""
        if isinstance(observation, Waited):
            due = self._thought + RETHINK <= observation.seconds
            return observation.for_good or (due and self._thought < self._looked + tuning.QUIET)
        return observation not in ((), self.plan)

    def observe(self, observation: Observation) -> list[ev.Event]:
        match observation:
            case Look():
                return self.see(observation)
            case Waited(seconds, for_good):
                return self.finish(seconds) if for_good else self.wait(seconds)
            case Plan():
                self.set_plan(observation)
            case _:
                self.hear(observation)
        return []

    def second_looks(self, seconds: float) -> list[Point]:
        """The places to read again. Counting stacks is slow, so a player's own pile waits until it is tallied."""
        accounts = filter(None, (self.paying, self._account))
        in_play = {chip for account in accounts for seat in account.seats.values() for chip in seat.decoding.tracks}

        def matters(track: Track) -> bool:
            if track in in_play or not self.plan.cards_at or isinstance(track, CardTrack):
                return True
            if any(self.tracker.ruler.between(track.at, mark) < tuning.ON_SPOT for mark in self.plan.bet_at.values()):
                return True
            if isinstance(track, ChipTrack):
                return not track.believed or (track.looks < 2 and not self.round.cards)
            return (isinstance(track, PatchTrack) and track.looks < 2) or self.round.is_by_a_hand(track.at)

        return [track.at for track in self.tracker.due(seconds) if matters(track)]

    def see(self, look: Look) -> list[ev.Event]:
        self.tracker.update(look)
        if not self.plan.cards_at:
            return []
        first = self._looked == -math.inf
        self._looked = look.seconds
        if look.after_gap and self.tracker.changed_at(look.seconds):
            self._gap_at = look.seconds
        for account in filter(None, (self.paying, self._account)):
            account.round.ruler, account.round.gap_at = self.tracker.ruler, self._gap_at
            for seat in account.seats.values():
                seat.gather(self.tracker)
        if first:
            self._join(look.seconds)
        self._think(look.seconds)
        self.round.note_unread(look, self.tracker.patches, self.tracker.cards)
        return self._flush()

    def wait(self, seconds: float) -> list[ev.Event]:
        """Nothing new was seen, but some things are known only by their lasting."""
        if self.heeds(Waited(seconds)):
            self._think(seconds)
        return self._flush()

    def finish(self, seconds: float) -> list[ev.Event]:
        """There will be no more looks. A round that is decided is closed as it lies."""
        round_ = self.round
        if round_.decided and (round_.dealer_stands or round_.sweeping or not round_.live_hands()):
            self._close(seconds)
        if self.paying:
            self.paying.tell(seconds + tuning.QUIET)
        return self._flush()

    def hear(self, events: Iterable[ev.Event]) -> None:
        """Events that came from elsewhere: the host's, the engine's, or a stored log."""
        for event in events:
            if event.id not in self.journal.events:
                self.journal.add(event)
        if self.journal.round_number != self.round.number:
            self.round.closed_at = min(self.round.closed_at, self._thought)
            self._move_on(self._thought, keep_paying=self.journal.round_number == self.round.number + 1)

    def set_plan(self, plan: Plan) -> None:
        """Marks move at once. A round in progress keeps its rules, as it does in the engine."""
        self.plan = plan
        if not plan.cards_at:
            self._looked = -math.inf
        if self.round.cards and plan.cards_at.keys() == self.round.plan.cards_at.keys():
            self.round.plan = Plan(plan.cards_at, plan.bet_at, plan.chips, self.round.plan.rules)
        elif not self.round.cards:
            self._account.teller.withdraw_all(plan.players)
            self._begin(self.round.began, self._cards.accounted_for(self.tracker))

    def pictures_wanted(self) -> dict[str, Doubt]:
        """The pictures that new questions name, and the doubt that each should show."""
        wanted: dict[str, Doubt] = {}
        for account in filter(None, (self._last, self._account)):
            wanted |= account.teller.pictures_wanted
            account.teller.pictures_wanted.clear()
        return wanted

    def _begin(self, seconds: float, old: Iterable[Track]) -> None:
        round_ = Round(self.journal.round_number, self.plan, seconds)
        round_.ruler, round_.gap_at = self.tracker.ruler, self._gap_at
        teller = Teller(round_, self.journal, self._outbox, self._signature)
        self._account = RoundAccount(round_, teller, self._habits, self._last)
        self._cards = CardDecoder(round_, old, self._face_up)
        for seat in self._account.seats.values():
            seat.gather(self.tracker)

    def _think(self, now: float) -> None:
        self._thought = now
        self._follow_cards(now)
        if self._is_over(now):
            self._close(now)
            self._follow_cards(now)
        if self.paying:
            next_deal = len(self.round.cards) > 1  # one may be the last round's, being tidied or gathered up
            self.paying.tell(now, self.round.first_card if next_deal else math.inf)
            if next_deal:
                self.paying.learn()
                self.paying = None
        self._account.tell(now, settled=self._cards.is_settled)

    def _follow_cards(self, now: float) -> None:
        account, dealer = self._account, self.journal.table.dealer.at(self.round.number)
        self._cards.update(self.tracker, now, account.hindsight(), account.teller.corrections(), dealer)

    def _is_over(self, now: float) -> bool:
        round_ = self.round
        if self._cards.next_has_begun:
            return True
        dealer, hands = round_.dealer, round_.all_hands()
        if not round_.cards or (len(dealer.faces) == 1 and now - (dealer.gone or -math.inf) < SECOND_THOUGHTS):
            return False  # the up card may only have been lifted, to get at the hole card
        cleared = all(hand.gone is not None for hand in hands if hand.faces)
        if cleared and (dealer.gone is not None or not dealer.cards):
            unturned = (back for back, owner in round_.backs.items() if owner and round_.face_down(owner))
            return all(back.gone is not None for back in unturned)
        return round_.dealer_stands and dealer.gone is not None and all(hand.shown or hand.gone for hand in hands)

    def _close(self, now: float) -> None:
        round_, account = self.round, self._account
        round_.closed_at = min([now, *(arrival.seconds for arrival in round_.account.next_round)])
        self._follow_cards(now)
        played = bool(round_.dealer.faces) and any(len(hand.cards) >= 2 for hand in round_.all_hands())
        if not played and not round_.resumed:  # someone was only handling the cards
            account.teller.withdraw_all(round_.plan.players)
            self._begin(round_.closed_at, self._cards.accounted_for(self.tracker))
            return
        account.tell(now)
        account.teller.say(ev.RoundClosed(round=round_.number))
        self.spans[round_.number] = max(min(round_.first_card, now), 0.0), round_.closed_at
        self._face_up = round_.account.face_up
        self._move_on(round_.closed_at, keep_paying=True)

    def _move_on(self, seconds: float, keep_paying: bool) -> None:
        self.tracker.forget_covered_cards(seconds)
        self._last = self._account
        self.paying = self._account if keep_paying and self.round.cards else None
        self._begin(seconds, self._cards.accounted_for(self.tracker))

    def _join(self, now: float) -> None:
        """Take up whatever lies on the table: a round in progress, perhaps the one that the log has open."""
        lying, record = [track for track in self.tracker.cards if track.showing], self._account.teller.record
        logged = [card.card for _, _, card in record.cards() if card.card and not card.pinned]
        if logged and not self.round.cards:
            self.round.resumed = True
            if 2 * sum(track.card in logged for track in lying) > len(lying):
                self._cards.resume(record, lying)
                return
            self.round.joined_late = self._account.teller.result().phase != "paying"
        if logged:
            self._close(now)
            self.paying = None
        self._begin(-math.inf if logged else now + tuning.TOGETHER, [])
        self._follow_cards(now + tuning.QUIET)
        self.round.joined_late = any(len(self.round.of(player)) > 2 for player in self.round.hands)
        if self.round.turned_at < math.inf:  # too late to referee, and it may be in the ledger already
            self._begin(now, lying)

    def _flush(self) -> list[ev.Event]:
        events = self._outbox.copy()
        self._outbox.clear()
        return events
