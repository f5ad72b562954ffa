"""One seat's chips through one round: gathers the evidence, and keeps the latest decoding of it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from upcard.vision.following import tuning
from upcard.vision.following.chips.amounts import Terms
from upcard.vision.following.chips.decoder import Decoding, Evidence, decode
from upcard.vision.following.chips.dues import Dues, Plays, decisions, dues_of
from upcard.vision.following.chips.lots import Lot, LotFinder, Past
from upcard.vision.following.chips.play import Play, play_of
from upcard.vision.following.chips.readings import ChipSet
from upcard.vision.following.chips.roles import Places
from upcard.vision.following.chips.spot import Currency, Spot
from upcard.vision.following.habits import Habits
from upcard.vision.following.round import Round
from upcard.vision.following.teller import Teller
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import Track

NEARBY = 3.3  # card lengths from the mark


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
        self._usual: tuple[tuple[float, float], ...] = ()
        self._others: Sequence[Fraction] | None = None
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
        return sum(lot.worth[0][0] for lot in self.bet)

    @property
    def freshly_placed(self) -> bool:
        bet = self.bet
        return all(lot.past == "fresh" for lot in bet) and any(t.brought for lot in bet for t in lot.tracks)

    @property
    def further_stakes(self) -> int | None:
        """How many the size of the bet went out during play, whatever for. None: the chips cannot tell."""
        bet = self.bet_as_read
        staked = sum(lot.worth[0][0] for lot, role, _ in self.decoding.parts if role not in ("bet", "payment"))
        if not bet:
            return 1 if staked else None
        return math.ceil(staked / bet - self._round.ace_up / 2)

    def gather(self, tracker: Tracker) -> None:
        if self.reads_chips:
            mark, things = self._round.plan.bet_at[self.player], (*tracker.chips, *tracker.patches)
            new = (each for each in things if each.gone is None and each not in self.nearby)
            self.nearby |= {each: None for each in new if tracker.ruler.between(each.at, mark) < NEARBY}

    def decode(self, now: float, until: float, chips: ChipSet, others: Sequence[Fraction], murky: bool) -> None:
        """Chips that came after `until` belong to the next round. `others` are what the other seats seem to bet."""
        play = play_of(self._round, self.player, not self._habits.tosses_cards)
        if self.currency.values != self._round.plan.chips:
            self.currency = Currency(self._round.plan.chips)
        if self.reads_chips:
            self._find_lots(play, now, until, chips)
        if not (self.bet or self._habits.tosses_cards):  # no stake could be seen, so a sideways card is all there is
            play = replace(play, slots=tuple(replace(s, unstaked=100 * s.unstaked) for s in play.slots))
        if self._cards != (cards := self._teller.cards_version):
            self._cards, self._dues = cards, {}
        if others != self._others:
            usual = self._habits.usual_bets(self.player, others)
            self._others, self._usual = others, tuple((self.currency.units(bet), weight) for bet, weight in usual)
        if dues := self.dues(frozenset()):  # with an ace up, a winner may still lose their insurance
            play = replace(play, lost=dues.to_take > 0, may_lose=dues.to_take > 0 or self._round.ace_up)
        terms = self._terms(play, now, until < math.inf, murky)
        evidence = Evidence(self.lots, self._places, play, terms, self._habits.ways, (0.0,) * len(self.lots), cards)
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
            self._note_leftovers(evidence.play)

    def dues(self, plays: Plays) -> Dues | None:
        if plays not in self._dues:
            self._dues[plays] = None
            if any(each.name == self.player and each.net is not None for each in self._teller.result().players):
                supposed = decisions(plays, self._round.number, self.player)
                self._dues[plays] = dues_of(self._teller.result_on_cards(self.player, supposed), self.player)
        return self._dues[plays]

    def _find_lots(self, play: Play, now: float, until: float, chips: ChipSet) -> None:
        round_, plan = self._round, self._round.plan
        tracks = [track for track in self.nearby if track.since < until]
        pasts = self._first_pasts() if self._pasts is None else self._pasts
        locked_at = min(play.locked_at, now)
        facts = [(t.since, t.gone, t.chances, t.evidence, t.free, pasts.get(t), t.since <= locked_at) for t in tracks]
        seen = facts, play.locked_at, play.settles_from, chips, plan, round_.ruler, len(round_.cards)
        if seen != self._seen:
            marks = plan.bet_at[self.player], plan.cards_at[self.player], plan.cards_at[None]
            spot = Spot(*marks, round_.dealer_from, round_.ruler)
            finder = LotFinder(spot, chips, self.currency, locked_at, play.settles_from)
            self._seen, self.lots = seen, tuple(finder.find(tracks, pasts))
            self._places = Places.of(self.lots, spot)

    def _first_pasts(self) -> dict[Track, Past]:
        """In the first round, a pile is whatever lay there first, with no arm seen to bring it."""
        first = min((track.since for track in self.nearby), default=0)
        return {track: "pile" for track in self.nearby if track.brought is None and track.since < first + tuning.BRIEF}

    def _terms(self, play: Play, now: float, next_deal: bool, murky: bool) -> Terms:
        rules, units, teller = self._round.plan.rules, self.currency.units, self._teller
        too_much, too_little = self._standing(play, now)
        self.finished = too_little or next_deal
        given = teller.given_bet(self.player)
        return Terms(
            chips=tuple(map(float, self.currency.of_colour.values())),
            limits=(units(rules.min_bet), units(rules.max_bet)),
            usual_bets=self._usual,
            last_bet=units(teller.usual_bet(self.player)),
            given_bet=None if given is None else units(given),
            double_for_less=rules.double_for_less,
            too_much_stands=too_much or next_deal,
            too_little_stands=self.finished,
            loss_left_stands=next_deal or (too_little and all(lot.went < math.inf for lot in self.bet)),
            murky=murky,
        )

    def _standing(self, play: Play, now: float) -> tuple[bool, bool]:
        """Has there been time to take change, and has the dealer moved on? Both are so once the chips are picked up."""
        paid = [lot for lot in self.alone.lots("payment") if lot.brought != "player"]
        taken = [lot.went for lot, _, fate in self.alone.parts if fate == "taken"]
        last = max([*(lot.came for lot in paid), *taken], default=play.settles_from)
        collected = any(lot.went < now for lot in paid) and now > last + 2 * tuning.PASSING
        one_large_chip = any(lot.worth[0][0] == max(self.currency.of_colour.values()) for lot in paid)
        for_change = tuning.FUMBLING if one_large_chip else tuning.HANDFUL
        moved_on = now > max(play.cleared_at, last) + tuning.MOVED_ON
        return collected or now > last + for_change, collected or moved_on

    def _note_leftovers(self, play: Play) -> None:
        """What each chip that stays will have been, when the next round's bet is sought."""
        old = self._first_pasts() if self._pasts is None else self._pasts
        pasts = {track: old[track] for track in self.nearby if track in old}
        lots = {track: lot for lot in self.lots for track in lot.tracks}
        for track in self.nearby if play.dealt_to else ():
            lot = lots.get(track)
            if lot and lot.came > play.locked_at and lot.brought == "dealer":
                pasts[track] = "winnings"
            elif track.since <= play.locked_at < (track.gone or math.inf) or (lot is None and track.gone is None):
                pasts.setdefault(track, "pile")
        for lot, role, _ in self.decoding.parts if play.dealt_to else ():
            pasts |= dict.fromkeys(lot.tracks, "bet" if role == "bet" else "winnings")
        self.leftovers.clear()
        self.leftovers |= pasts
