"""The follower: looks in, engine events out. It decides where one round ends and the next begins."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import uuid4

from upcard.engine import events as ev
from upcard.engine.journal import Journal
from upcard.vision.following import tuning
from upcard.vision.following.account import RoundAccount
from upcard.vision.following.chips.seat import SeatChips
from upcard.vision.following.dealing import Dealing
from upcard.vision.following.habits import Habits
from upcard.vision.following.landing import owner_at
from upcard.vision.following.plan import Plan
from upcard.vision.following.round import Round
from upcard.vision.following.seated_dealer import seated_dealer
from upcard.vision.following.teller import Doubt, Teller
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import CardTrack, ChipTrack, Track
from upcard.vision.look import Look
from upcard.vision.sight import Point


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
        self._on_view: set[CardTrack] = set()
        self.paying: RoundAccount | None = None  # the last round, while its chips may still change hands
        self._last: RoundAccount | None = None
        self._begin(-math.inf, set())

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
            due = self._thought + tuning.RETHINK <= observation.seconds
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
            return track.looks < 2 or owner_at(self.round, track.at) is not None

        return [track.at for track in self.tracker.due(seconds) if matters(track)]

    def see(self, look: Look) -> list[ev.Event]:
        self.tracker.update(look, twins=self.plan.rules.decks > 1)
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
        if not first and self._table_replaced(look):
            self.tracker.start_afresh(look, twins=self.plan.rules.decks > 1)
            first = True
        if first:
            self._join(look.seconds)
        self._think(look.seconds)
        self.round.note_hands(look, self.tracker.cards)
        self._on_view = {track for track in self.round.tracks() if track.showing}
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
            self._begin(self.round.began, self._dealing.ignored)

    def pictures_wanted(self) -> dict[str, Doubt]:
        """The pictures that new questions name, and the doubt that each should show."""
        wanted: dict[str, Doubt] = {}
        for account in filter(None, (self._last, self._account)):
            wanted |= account.teller.pictures_wanted
            account.teller.pictures_wanted.clear()
        return wanted

    def _begin(self, seconds: float, ignored: set[Track]) -> None:
        round_ = Round(self.journal.round_number, self.plan, seconds)
        round_.ruler, round_.gap_at = self.tracker.ruler, self._gap_at
        teller = Teller(round_, self.journal, self._outbox, self._signature)
        self._account = RoundAccount(round_, teller, self._habits, self._last)
        self._dealing = Dealing(round_, self.tracker, self._last.round if self._last else None, ignored)
        for seat in self._account.seats.values():
            seat.gather(self.tracker)

    def _think(self, now: float) -> None:
        self._thought = now
        self._follow_cards(now)
        if self.round.is_spread:
            self._abandon(now)
        elif self._is_over(now):
            self._close(now)
            self._follow_cards(now)
        if self.paying:
            next_deal = len(self.round.cards) > 1  # one may be the last round's, being tidied or gathered up
            self.paying.arrange()
            self.paying.tell(now, self.round.first_card if next_deal else math.inf)
            if next_deal:
                self.paying.learn()
                self.paying = None
        self._account.tell(now)

    def _follow_cards(self, now: float) -> None:
        round_, account = self.round, self._account
        for struck in account.teller.obey_host():
            round_.cards.remove(struck)
            self._dealing.ignored.update([struck.track] if struck.track else [])
        self._dealing.update(now)
        account.teller.adopt()
        account.arrange()
        with_bets = {player for player, seat in account.seats.items() if seat.bet}
        if player := seated_dealer(round_, with_bets, self.journal.table.dealer.at(round_.number), now):
            round_.seat_dealer(player)
            account.arrange()

    def _is_over(self, now: float) -> bool:
        round_ = self.round
        tracks = list(round_.tracks())
        if not tracks:
            return False
        if len(self._dealing.waiting) >= (1 if round_.sweeping else 2):
            return True
        if len(round_.dealer.faces) == 1 and now - (round_.dealer.gone or -math.inf) < tuning.SECOND_THOUGHTS:
            return False  # the up card may only have been lifted, to get at the hole card
        if all(track.gone is not None for track in tracks) and not any(
            back.gone is None and owner is not None for back, owner in round_.backs.items()
        ):
            return True
        if round_.decided and round_.cleared(None) and (round_.dealer_stands or not self._any_hand_lies()):
            return not any(round_.face_down(player) and not round_.cleared(player) for player in round_.hands)
        return False

    def _any_hand_lies(self) -> bool:
        return not all(map(self.round.cleared, self.round.hands))

    def _close(self, now: float) -> None:
        round_, account = self.round, self._account
        round_.closed_at = min([now, *(track.since for track in self._dealing.waiting)])
        played = bool(round_.dealer.faces) and any(len(hand.cards) >= 2 for hand in round_.all_hands())
        if not played and not round_.resumed:
            self._abandon(now)
            return
        self._dealing.unread.drop_needless_backs()
        account.arrange()
        account.tell(now)
        account.teller.say(ev.RoundClosed(round=round_.number))
        self.spans[round_.number] = max(min(round_.first_card, now), 0.0), round_.closed_at
        self._move_on(round_.closed_at, keep_paying=True)

    def _abandon(self, now: float) -> None:
        """Someone was only handling the cards."""
        leftovers = self._leftovers()
        self._account.teller.withdraw_all(self.round.plan.players)
        self._begin(now, leftovers)

    def _move_on(self, seconds: float, keep_paying: bool) -> None:
        self.tracker.forget_covered_cards(seconds)
        self._last = self._account
        self.paying = self._account if keep_paying and self.round.cards else None
        self._begin(seconds, self._leftovers())

    def _leftovers(self) -> set[Track]:
        """The cards that still lie on the table belong to the round that is over."""
        return {track for track in (*self.round.tracks(), *self._dealing.ignored) if track.gone is None}

    def _table_replaced(self, look: Look) -> bool:
        """After a freeze or a gap, most of the cards that were in view are other cards."""
        names = {seen.card for seen in look.sight.cards}
        lost = [t for t in self._on_view if t.card not in names and not t.hidden and look.ground.was_read(t.at)]
        if len(lost) <= len(self._on_view) / 2:
            return False
        known = {track.card for track in self.round.tracks()}
        arrived = [seen for seen in look.sight.cards if seen.card not in known and seen.confidence >= tuning.AT_ONCE]
        places = {claim[0] for seen in arrived if (claim := owner_at(self.round, seen.at, marks_only=True))}
        return len(places) >= 2

    def _join(self, now: float) -> None:
        """Take up whatever lies on the table: a round in progress, perhaps the one that the log has open."""
        lying = [track for track in self.tracker.cards if track.showing]
        logged = [card.card for _, _, card in self._account.teller.record.cards() if card.card and not card.pinned]
        if logged and not self.round.cards:
            self.round.resumed = True
            if 2 * sum(track.card in logged for track in lying) > len(lying):
                return
            self.round.joined_late = self._account.teller.result().phase != "paying"
        if logged:
            self._close(now)
            self._dealing.forget_last_round()
            self.paying = None
        for track in lying:
            track.since = now
        self.round.began = -math.inf if logged else now + tuning.TOGETHER
        self._dealing.update(now + tuning.QUIET)
        self._account.arrange()
        if self.round.turned_at < math.inf:  # too late to referee, and it may be in the ledger already
            self._dealing.ignored |= set(lying)
            self.round.cards.clear()
            self.round.hands.clear()
        self.round.joined_late = any(len(self.round.of(player)) > 2 for player in self.round.hands)

    def _flush(self) -> list[ev.Event]:
        events = self._outbox.copy()
        self._outbox.clear()
        return events
