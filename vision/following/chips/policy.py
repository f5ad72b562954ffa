"""What to say of one seat's chips: call a foul, ask, or say nothing.

Accounts are grouped by what they pay and call. A foul is called when its group is nearly certain and has stayed so.
The host is asked when rival groups differ in counters, or when a foul is likely but short of certain, and the rival
accounts are the answers.
"""

import math
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine.money import written
from upcard.vision.following.chips.amounts import Account, Stake, plays_of
from upcard.vision.following.chips.seat import SeatChips
from upcard.vision.following.doubts import AS_IT_STANDS, any_rank
from upcard.vision.following.round import Round
from upcard.vision.following.teller import Choice, Doubt, Teller

CALL, NAMED = 0.9, 0.8  # a foul is called from this chance that there is one, and this that it is that one
UPHOLD = 0.5  # and from which one that was called stands
STAYED = 0.5  # seconds
SUSPECT = 0.15  # the chance of some foul from which the host is asked
SUSPECT_AS_READ = 0.045  # the same, where the rules are kept only if a fairly clear reading is wrong
SURE = 0.9  # the chance of one net below which the host is asked
WORTH_OFFERING, MOST_ANSWERS = 0.002, 6


@dataclass(slots=True)
class Verdict:
    bet: tuple[Fraction, ev.Basis] | None = None  # None: none was seen
    choices: dict[tuple[ev.Action, int], Choice] = field(default_factory=dict)
    changed_bet: Fraction | None = None
    paid: Fraction | None = None
    doubt: Doubt | None = None
    wrong_way: bool = False  # it seems settled as if the dealer held other cards


class Policy:
    def __init__(self, seat: SeatChips, round_: Round, teller: Teller) -> None:
        self._seat, self._player, self._round, self._teller = seat, seat.player, round_, teller
        self._certain: tuple[Hashable, float] | None = None  # the foul that is, and since when

    def verdict(self, now: float, chips_in_use: bool) -> Verdict:
        seat, decoding = self._seat, self._seat.decoding
        chips_in_use |= bool(seat.bet)
        groups = decoding.outcomes
        if not groups:
            return Verdict()
        leading, chance = next(iter(groups.items()))
        called = self._is_called(leading, chance, now)
        told = leading if called else _innocent(leading)
        sure_bet = decoding.chance(lambda account: account.bet == told.bet) >= SURE and not self._unpriced
        if self._player not in self._round.hands and self._round.play_ended < math.inf:  # a misdeal, whatever its size
            sure_bet = all(decoding.claims[lot.tracks[0]] > SURE / (1 - SURE) for lot in seat.bet)
        verdict = Verdict(choices=self._choices(told), paid=self._amount(told.paid))
        verdict.changed_bet = self._amount(told.changed_bet)
        if seat.bet or (chips_in_use and told.paid is not None):
            seen = bool(seat.bet) and (sure_bet or called) and not self._round.joined_late
            verdict.bet = seat.currency.amount(told.bet), "seen" if seen else "assumed"
        verdict.wrong_way = leading.mispaid and self._is_wrong_way(leading)
        verdict.doubt = self._unseen_play(told)
        may_ask = chips_in_use and seat.reads_chips and not self._round.resumed  # which has a question of its own
        if may_ask and seat.finished and not (called or verdict.doubt):
            verdict.doubt = self._question(told, groups)
            if verdict.doubt:  # it holds any foul, so the round can be settled on the likeliest stakes
                verdict.choices = self._choices(leading)
        return verdict

    @property
    def _unpriced(self) -> bool:
        return any(lot.unpriced for lot, _, _ in self._seat.decoding.parts)

    @property
    def _dealer_unseen(self) -> bool:
        """Then the end of play is unknown, and winnings may pass for a stake."""
        return self._round.turned_at == math.inf and bool(self._round.live_hands())

    def _is_called(self, account: Account, chance: float, now: float) -> bool:
        since = self._certain[1] if self._certain and self._certain[0] == account.outcome else None
        certain = chance >= NAMED and self._seat.decoding.chance(lambda each: each.foul) >= CALL
        stands = certain or (since is not None and chance >= UPHOLD)
        if not (account.foul and stands and self._may_accuse(account)):
            self._certain = None
            return False
        self._certain = account.outcome, now if since is None else since
        return now >= self._certain[1] + STAYED or self._seat.finished

    def _may_accuse(self, account: Account) -> bool:
        """Not of a round that was seen only in part, nor while a stake may yet buy a card or be made up."""
        round_ = self._round
        if self._unpriced or round_.joined_late or round_.resumed or not self._seat.bet:
            return False
        odd_split = any(stake.amount and stake.slot.purpose == "split" for stake in account.stakes)
        if round_.play_ended == math.inf:
            return account.changed_bet is None and not odd_split
        return account.changed_bet is None or not self._dealer_unseen

    def _is_wrong_way(self, account: Account) -> bool:
        dues, paid, net = self._seat.dues(plays_of(account.stakes)), account.paid or 0, account.net or 0
        return bool(dues and dues.rests_on_dealer) and (paid > 0, paid < 0) != (net > 0, net < 0)

    def _choices(self, account: Account) -> dict[tuple[ev.Action, int], Choice]:
        choices: dict[tuple[ev.Action, int], Choice] = {}
        for slot, amount in sorted(account.stakes, key=_order):
            if slot.purpose in ("split", "insure"):
                choices[slot.purpose, slot.hand] = Choice(self._amount(amount))
            elif slot.purpose == "double" or (slot.purpose == "unseen double" and self._round.play_ended < math.inf):
                choices["double", slot.hand] = Choice(self._amount(amount), slot.held)
        return choices

    def _unseen_play(self, account: Account) -> Doubt | None:
        """A stake was put out for a card or a split that was never seen."""
        round_, player = self._round, self._player
        for slot, _ in sorted(account.stakes, key=_order) if round_.play_ended < math.inf else ():
            if slot.purpose == "unseen split":
                text = f"{player} put out a further stake, and may have split unseen: are those cards right?"
                return Doubt((player, "split"), "hand", text, player, None, (ev.Answer(AS_IT_STANDS),))
            unread = any(owner == player and each.like_card and each.lasting for each, owner in round_.patches.items())
            if slot.purpose == "unseen double" and not unread:  # which has a question of its own
                number, doubled = round_.number, self._seat.currency.amount(2 * account.bet)
                undo = ev.DecisionWithdrawn(round=number, player=player, action="double", hand=slot.hand)
                no_card = ev.Answer("No card", (undo, ev.BetChanged(round=number, player=player, amount=doubled)))
                answers = any_rank(ev.CardDealt(round=number, player=player, card=None, hand=slot.hand))
                text = f"{player} seems to have doubled, but no card was seen: which is it?"
                return Doubt(
                    (player, "unseen"), "card", text, player, round_.plan.cards_at[player], (*answers, no_card)
                )
        return None

    def _question(self, told: Account, groups: Mapping[Account, float]) -> Doubt | None:
        round_, player, decoding = self._round, self._player, self._seat.decoding
        fouls = {each: p for each, p in groups.items() if each.foul and not (self._dealer_unseen and each.changed_bet)}
        suspect = next(iter(fouls)) if sum(fouls.values()) >= (SUSPECT_AS_READ if decoding.bends else SUSPECT) else None
        unsure = decoding.chance(lambda account: account.net == told.net) < SURE or (self._unpriced and bool(told.net))
        if not (suspect or unsure):
            return None
        rivals = [account for account, chance in groups.items() if chance >= WORTH_OFFERING or self._unpriced]
        accounts = [told, *list(fouls)[: 2 * bool(suspect)], *(each for each in rivals if not each.foul)]
        answers: dict[str, Account] = {}
        for account in accounts:
            answers.setdefault(self._label(account), account)
        offered = tuple(
            ev.Answer(label, tuple(self._facts(each, next(iter(groups))))) for label, each in answers.items()
        )[:MOST_ANSWERS]
        about: ev.Topic = "bet"
        if suspect and suspect.mispaid:
            about, text = "payment", f"{self._mispayment(suspect)}: what happened?"
        elif suspect or len({plays_of(account.stakes) for account in list(answers.values())[:2]}) > 1:
            about, text = "hand", f"{player}'s stakes could not be followed for certain: what happened?"
        else:
            text = f"{player}'s chips could not be read for certain: what was the bet?"
        at = next((track.at for track in decoding.tracks), round_.plan.bet_at[player])
        return Doubt((player, "chips"), about, text, player, at, offered, answers_rest_on=(told.bet, about))

    def _mispayment(self, account: Account) -> str:
        paid, due = (self._seat.currency.amount(units or 0) for units in (account.paid, account.net))
        if min(paid, due) > 0:
            return f"{self._player} seems to have been paid {written(paid)} instead of {written(due)}"
        return f"The chips at {self._player}'s spot do not match the result"

    def _label(self, account: Account) -> str:
        """The bet, and whatever sets this account apart."""

        def text(units: float) -> str:
            return written(self._seat.currency.amount(abs(units)))

        words = [text(account.bet)]
        verbs = {"double": "doubled", "split": "split", "insure": "insured"}
        for stake in sorted(account.stakes, key=_order):
            if (verb := verbs.get(stake.slot.purpose)) and (stake.amount or stake.slot.purpose != "split"):
                words.append(f"{verb} for {text(stake.amount)}" if stake.amount else verb)
        if account.changed_bet is not None:
            words.append(f"changed to {text(account.changed_bet)}")
        if account.mispaid and account.paid is not None:
            words.append(
                f"{'paid' if account.paid > 0 else 'lost'} {text(account.paid)}" if account.paid else "not settled"
            )
        return ", ".join(words)

    def _facts(self, account: Account, told: Account) -> Iterator[ev.RoundEvent]:
        """The events that make the log tell this account."""
        number, player, choices = self._round.number, self._player, self._choices(account)
        yield ev.BetPlaced(round=number, player=player, amount=self._seat.currency.amount(account.bet))
        for action, hand in sorted(self._choices(told).keys() - choices.keys()):
            yield ev.DecisionWithdrawn(round=number, player=player, action=action, hand=hand)
        for (action, hand), choice in choices.items():
            yield self._teller.decided(player, action, hand, choice)
        if account.changed_bet is not None:
            yield ev.BetChanged(round=number, player=player, amount=self._seat.currency.amount(account.changed_bet))
        yield ev.Paid(round=number, player=player, amount=self._amount(account.paid if account.mispaid else None))

    def _amount(self, units: float | None) -> Fraction | None:
        return None if units is None else self._seat.currency.amount(units)


def _innocent(account: Account) -> Account:
    """The same bet and plays, with nobody accused."""
    if not account.foul:
        return account
    plays = (stake for stake in account.stakes if stake.amount is None or stake.slot.purpose == "split")
    stakes = frozenset(stake._replace(amount=None) for stake in plays if not stake.slot.barred)
    return account._replace(stakes=stakes, changed_bet=None, paid=None, foul=False)


def _order(stake: Stake) -> tuple[float, str, int]:
    return stake.slot.opens, stake.slot.purpose, stake.slot.hand
