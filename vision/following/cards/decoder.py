"""Decodes the cards of one round, afresh whenever the evidence changes, and shows the round the leading account."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter

from upcard.engine.record import Record
from upcard.vision.following import tuning
from upcard.vision.following.cards import costs
from upcard.vision.following.cards.account import Account
from upcard.vision.following.cards.arrivals import LONGEST_HELD, PEEK, Arrival, Correction, Observer, Scene
from upcard.vision.following.cards.hindsight import STALLED, Hindsight
from upcard.vision.following.cards.search import Beam, Search
from upcard.vision.following.round import Round
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import CardTrack, Track

OUTSTRIPPED = 3.0  # a cost
PLAINLY_A_DEAL = 4  # cards
REFITTED = 0.04  # the share by which a new fit of the camera must change a distance before the round is measured anew


class CardDecoder:
    def __init__(self, round_: Round, old: Iterable[Track] = (), face_up: int | None = None) -> None:
        """`old` are the tracks that earlier rounds account for, and `face_up` is how the last was dealt."""
        self._round, self._old, self._face_up = round_, dict.fromkeys(old), face_up
        self._tracks: dict[Track, None] = {}
        self._logged: dict[Track, Correction] = {}
        self._ruler = round_.ruler
        self._search: Search | None = None
        self._setting: object = None
        self._evidence: object = None
        self._weighed: object = None
        self._arrivals: list[Arrival] = []
        self._scene: Scene = {}
        self._beam: Beam = []

    def update(
        self,
        tracker: Tracker,
        now: float,
        hindsight: Hindsight,
        corrections: Mapping[str, Correction],
        dealer: str | None,
    ) -> None:
        """`corrections` are by the id of a card, and `dealer` is the player whom the host says is dealing."""
        round_, search = self._round, self._search_for(dealer)
        self._gather(tracker, now)
        given = self._logged | {
            round_.first_tracks[key]: each for key, each in corrections.items() if key in round_.first_tracks
        }
        evidence = search, given, [_state(track, now) for track in (*self._old, *self._tracks)]
        if evidence != self._evidence:
            old = [track for track in self._old if isinstance(track, CardTrack) and track.believed]
            observer = Observer(list(self._tracks), old, self._ruler, now)
            marks = list(map(self._ruler.place, round_.plan.cards_at.values()))
            self._evidence, self._scene, self._arrivals = evidence, observer.scene, observer.arrivals(marks, given)
            self._beam = search.beam_after(self._arrivals)
        last = max((arrival.seconds for arrival in self._arrivals), default=now)
        hindsight = replace(hindsight, stalled=now > last + STALLED)
        weighed = self._beam, self._scene, hindsight, corrections
        if weighed != self._weighed:
            self._weighed = weighed
            ranked = sorted(((cost + hindsight.loose_ends(each), each) for cost, each in self._beam), key=itemgetter(0))
            round_.show(ranked, self._scene, corrections)

    @property
    def is_settled(self) -> bool:
        """No card in view has only just come."""
        return all(each.lasting or not each.track.showing for each in self._arrivals)

    @property
    def next_has_begun(self) -> bool:
        """A round cannot be opened again, so the accounts in which it goes on must have fallen well behind."""
        lasting = sum(arrival.lasting for arrival in self._round.account.next_round)
        contested = any(cost < OUTSTRIPPED and not rival.next_round for cost, rival in self._round.rivals)
        return lasting >= (PLAINLY_A_DEAL if contested else 1 if self._round.sweeping else 2)

    def resume(self, record: Record, lying: Sequence[CardTrack]) -> None:
        """All these were seen at once, so only the log knows their hands and their order."""
        marks = self._round.plan.cards_at
        spare = [place for place in record.cards() if place[0] in marks]
        for track in lying:
            if same := [place for place in spare if place[2].card == track.card]:
                player, hand, entry = found = min(same, key=lambda place: math.dist(marks[place[0]], track.at))
                position = (record.dealer_cards() if player is None else hand.cards).index(entry)
                self._logged[track] = Correction(
                    player, hand.number, None, entry.face_down, hand.number + position / 100
                )
                spare.remove(found)

    def accounted_for(self, tracker: Tracker) -> list[Track]:
        """What the next round can ignore. A card that came after the play, and still lies there, may be its first."""
        account = self._round.account
        played = {card.stays[0].track for card in account.cards if card.stays}
        moved = {stay.track for card in account.cards for stay in card.stays[1:]}
        recent = self._round.closed_at - tuning.DEAL_PASS

        def may_open_it(track: Track) -> bool:
            if not isinstance(track, CardTrack):
                return track.since > max(recent, account.last_card) and track.gone is None
            late = track.since > account.last_card and track not in played
            return late and track.gone is None and (track.since > recent or track in moved)

        following = {each.track for each in account.next_round}
        ours = (track for track in self._tracks if not (track in following or may_open_it(track)))
        remembered = {*tracker.cards, *tracker.backs, *tracker.patches}
        return [track for track in (*self._old, *ours) if track in remembered]

    def _gather(self, tracker: Tracker, now: float) -> None:
        round_ = self._round
        pale = (patch for patch in tracker.patches if patch.like_card and patch.lasting)
        for track in (*tracker.cards, *tracker.backs, *pale):
            if track not in self._tracks and track not in self._old:
                dealt = track.gone is None and track.since > round_.began - tuning.DEAL_PASS
                if isinstance(track, CardTrack) or (dealt and track.believed and round_.is_by_a_hand(track.at)):
                    self._tracks[track] = None
        if not round_.cards:  # or a long shuffle would slow the round that follows it
            self._tracks = {track: None for track in self._tracks if (track.gone or now) > now - tuning.CARRY}

    def _search_for(self, dealer: str | None) -> Search:
        plan, ruler = self._round.plan, self._round.ruler
        if ruler is not self._ruler and _differ(ruler, self._ruler, list(plan.cards_at.values())):
            self._ruler = ruler
        if self._search is None or self._setting != (plan, self._ruler, dealer):
            self._setting, self._search = (plan, self._ruler, dealer), Search(self._openings(dealer))
        return self._search

    def _openings(self, dealer: str | None) -> Beam:
        """An empty account for each way of dealing, and each place that the dealer may deal from."""
        plan, openings = self._round.plan, []
        places = {owner: self._ruler.place(mark) for owner, mark in plan.cards_at.items()}
        for face_up, way in costs.FACE_UP.items():
            way = way if self._face_up is None else costs.NEW_WAY * (face_up != self._face_up)
            for seat in (None, *plan.players):
                marks = {owner: at for owner, at in places.items() if owner not in (None, seat)} | {None: places[seat]}
                account = Account(marks, plan.rules, face_up, seat, strays=frozenset(self._old))
                openings.append((way + (costs.SEATED_DEALER[seat == dealer] if seat else 0), account))
        return openings


def _state(track: Track, now: float) -> object:
    """All that an arrival rests on."""
    if not isinstance(track, CardTrack):
        return track.gone, track.established, track.believed
    aged = [now - track.first_seen >= age for age in (PEEK, LONGEST_HELD)]
    return track.seen_at, track.chances, track.free, track.showing, track.gone, track.missing_since, aged


def _differ(one: Ruler, other: Ruler, marks: Sequence[tuple[float, float]]) -> bool:
    return any(
        not math.isclose(one.between(marks[-1], at), other.between(marks[-1], at), rel_tol=REFITTED) for at in marks
    )
