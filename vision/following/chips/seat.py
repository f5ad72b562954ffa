"""One seat's chips through one round: gathers the evidence, and keeps the latest decoding of it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from upcard.vision.following import tuning
from upcard.vision.following.chips.amounts import Terms
from upcard.vision.following.chips.decoder import Decoding, Evidence, decode
from upcard.vision.following.chips.dues import Dues, Plays, decisions, dues_of
from upcard.vision.following.chips.lots import Lot, LotFinder, Past, was_there
from upcard.vision.following.chips.play import Play, play_of
from upcard.vision.following.chips.readings import ChipSet
from upcard.vision.following.chips.roles import Places
from upcard.vision.following.chips.spot import Currency, Spot
from upcard.vision.following.habits import Habits
from upcard.vision.following.round import Round
from upcard.vision.following.teller import Teller
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import ChipTrack, Track

NEARBY = 3.3  # card lengths from the mark
THEIRS = 1.8  # and nearer a neighbour's by this much, chips are the neighbour's
RECONSIDER = 0.5  # seconds between two decodings, while neither chips nor cards have changed


class SeatChips:
    """A seat with no betting mark, or a table with no chips, has no lots, and is decoded all the same."""

    def __init__(self, player: str, round_: Round, teller: Teller, habits: Habits, last: "SeatChips | None") -> None:
        self.player, self._round, self._teller, self._habits = player, round_, teller, habits
        self._pasts = last.leftovers if last else None  # the very dict: that round may be paid after this one begins
        self.leftovers: dict[Track, Past] = {}
        self.nearby: dict[Track, None] = {}
        self.lots: tuple[Lot, ...] = ()
        self.decoding = self.alone = Decoding()  # and with no regard to the neighbours
        self.finished = False  # the dealer has moved on from this seat
        self.currency = Currency(round_.plan.chips)
        self.evidence: Evidence | None = None
        self._contested: Evidence | None = None
        self._seen: object = None
        self._news: object = None
        self._gathered = self._thought = -math.inf
        self._places = Places((), (), (), ())
        self._cards = 0
        self._dues: dict[Plays, Dues | None] = {}

    @property
    def reads_chips(self) -> bool:
        return bool(self._round.plan.chips) and self.player in self._round.plan.bet_at

    @property
    def bet(self) -> list[Lot]:
        return [lot for lot in self.decoding.lots("bet") if not lot.unread]

    @property
    def bet_as_read(self) -> float:
        return sum(lot.as_read for lot in self.bet)

    @property
    def freshly_placed(self) -> bool:
        bet = self.bet
        return all(lot.past == "fresh" for lot in bet) and any(t.brought for lot in bet for t in lot.tracks)

    @property
    def further_stakes(self) -> int | None:
        """How many the size of the bet went out during play, whatever for. None: the chips cannot tell."""
        bet = self.bet_as_read
        staked = sum(lot.as_read for lot, role, _ in self.decoding.parts if role not in ("bet", "payment"))
        if not bet:
            return 1 if staked else None
        return math.ceil(staked / bet - self._round.ace_up / 2)

    def gather(self, tracker: Tracker) -> None:
        """Take in what has been sighted near this seat since the last time."""
        things = (*tracker.chips, *tracker.patches) if self.reads_chips else ()
        sighted = [each for each in things if each.seen_at > self._gathered and each.gone is None]
        self._gathered = max((each.seen_at for each in sighted), default=self._gathered)
        if new := [each for each in sighted if each not in self.nearby]:
            spot = Spot.of(self._round, self.player)
            near = (each for each in new if spot.from_mark(each) < NEARBY and spot.nearer_another(each.at) < THEIRS)
            self.nearby |= dict.fromkeys(near)

    def decode(self, now: float, until: float, chips: ChipSet, others: Sequence[Fraction], murky: bool) -> None:
        """Chips that came after `until` belong to the next round. `others` are what the other seats seem to bet."""
        round_, habits, cards = self._round, self._habits, self._teller.cards_version
        tracks = [track for track in self.nearby if track.since < until and was_there(track)]
        sights = list(map(_news, tracks)), chips, round_.plan
        news = sights, cards, round_.closed_at, until
        if news == self._news and now < self._thought + RECONSIDER:
            return
        self._news, self._thought = news, now
        play = play_of(round_, self.player, not habits.tosses_cards)
        if self.currency.values != round_.plan.chips:
            self.currency = Currency(round_.plan.chips)
        pasts = self._first_pasts() if self._pasts is None else self._pasts
        seen = sights, list(map(pasts.get, tracks)), play.locked_at, play.settles_from
        if self.reads_chips and seen != self._seen:
            spot = Spot.of(round_, self.player)
            finder = LotFinder(spot, chips, self.currency, min(play.locked_at, now), play.settles_from)
            self._seen, self.lots = seen, tuple(finder.find(tracks, pasts))
            self._places = Places.of(self.lots, spot)
        if not (self.bet or habits.tosses_cards):  # no stake could be seen, so a sideways card is all there is
            play = replace(play, slots=tuple(replace(s, unstaked=100 * s.unstaked) for s in play.slots))
        if self._cards != cards:
            self._cards, self._dues = cards, {}
        if dues := self.dues(frozenset()):  # with an ace up, a winner may still lose their insurance
            play = replace(play, lost=dues.to_take > 0, may_lose=dues.to_take > 0 or round_.ace_up)
        terms, unclaimed = self._terms(play, now, until < math.inf, others, murky), (0.0,) * len(self.lots)
        evidence = Evidence(self.lots, self._places, play, terms, habits.ways, unclaimed, cards if dues else 0)
        if evidence != self.evidence:
            self.evidence, self._contested = evidence, None
            self.decoding = self.alone = decode(evidence, self.dues)

    def contest(self, claims: Sequence[Mapping[Track, float]]) -> None:
        """Decode again, given the neighbours' claims to the same chips: one round of belief propagation."""
        assert self.evidence
        claims = [other for other in claims if not self.alone.claims.keys().isdisjoint(other)]
        odds = (sum(max(other.get(track, 0) for track in lot.tracks) for other in claims) for lot in self.lots)
        evidence = replace(self.evidence, elsewhere=tuple(float(f"{each:.0e}") * (each > 0.1) for each in odds))
        if evidence != self._contested:
            self._contested = evidence
            self.decoding = decode(evidence, self.dues) if any(evidence.elsewhere) else self.alone
            self._note_leftovers(evidence)

    def dues(self, plays: Plays) -> Dues | None:
        if plays not in self._dues:
            self._dues[plays] = None
            if any(each.name == self.player and each.net is not None for each in self._teller.result().players):
                supposed = decisions(plays, self._round.number, self.player)
                self._dues[plays] = dues_of(self._teller.result_on_cards(self.player, supposed), self.player)
        return self._dues[plays]

    def teach(self) -> None:
        """The round is closed and paid, so the table's habits may learn from it."""
        if self.evidence:
            self._habits.learn_of_round(self.player, self.decoding, self.evidence.play, self.currency)

    def _first_pasts(self) -> dict[Track, Past]:
        """In the first round, a pile is whatever lay there first, with no arm seen to bring it."""
        first = min((track.since for track in self.nearby), default=0)
        return {track: "pile" for track in self.nearby if track.brought is None and track.since < first + tuning.BRIEF}

    def _terms(self, play: Play, now: float, next_deal: bool, others: Sequence[Fraction], murky: bool) -> Terms:
        rules, units, teller = self._round.plan.rules, self.currency.units, self._teller
        too_much, too_little = self._standing(play, now)
        self.finished = too_little or next_deal
        given = teller.given_bet(self.player)
        return Terms(
            chips=tuple(map(float, self.currency.of_colour.values())),
            never_seen=tuple(
                each for name, each in self.currency.of_colour.items() if name not in self._habits.colours
            ),
            limits=(units(rules.min_bet), units(rules.max_bet)),
            usual_bets=tuple((units(bet), each) for bet, each in self._habits.usual_bets(self.player, others).items()),
            last_bet=units(teller.usual_bet(self.player)),
            given_bet=None if given is None else units(given),
            double_for_less=rules.double_for_less,
            too_much_stands=too_much or next_deal,
            too_little_stands=self.finished,
            spot_is_done=next_deal or (too_little and all(lot.went < math.inf for lot in self.bet)),
            murky=murky,
        )

    def _standing(self, play: Play, now: float) -> tuple[bool, bool]:
        """Has there been time to take change, and has the dealer moved on? Both are so once the chips are picked up."""
        new = [lot for lot in self.lots if lot.tracks[0] not in self.alone.claims and lot.came > play.pays_from]
        paid = [lot for lot in (*self.decoding.lots("payment"), *new) if lot.brought != "player"]
        taken = [lot.went for lot, _, fate in self.decoding.parts if fate == "taken"]
        last = max([*(lot.came for lot in paid), *taken], default=play.settles_from)
        collected = any(lot.went < now for lot in paid) and now > last + 2 * tuning.PASSING
        one_large_chip = any(lot.as_read == max(self.currency.of_colour.values()) for lot in paid)
        for_change = tuning.FUMBLING if one_large_chip else tuning.HANDFUL
        moved_on = now > max(play.cleared_at, last) + tuning.MOVED_ON
        return collected or now > last + for_change, collected or moved_on

    def _note_leftovers(self, evidence: Evidence) -> None:
        """What each chip that stays will have been, when the next round's bet is sought."""
        play, theirs = evidence.play, [lot for lot, odds in zip(self.lots, evidence.elsewhere, strict=True) if odds > 1]
        old = self._first_pasts() if self._pasts is None else self._pasts
        pasts = {track: old[track] for track in self.nearby if track in old}
        lots = {track: lot for lot in self.lots for track in lot.tracks}
        for track in self.nearby if play.dealt_to else ():
            lot = lots.get(track)
            if lot and lot.came > play.locked_at and (lot.brought == "dealer" or lot in theirs):
                pasts[track] = "winnings"
            elif track.since <= play.locked_at < (track.gone or math.inf) or (lot is None and track.gone is None):
                pasts.setdefault(track, "pile")
        for lot, role, _ in self.decoding.parts if play.dealt_to else ():
            pasts |= dict.fromkeys(lot.tracks, "bet" if role == "bet" else "winnings")
        self.leftovers.clear()
        self.leftovers |= pasts


def _news(track: Track) -> object:
    """What is worth thinking again for. Each further look at a still thing adds less, so only every doubling counts."""
    topped = isinstance(track, ChipTrack) and track.may_be_topped
    return track, track.since, track.gone, int(track.chances).bit_length(), track.believed, topped
