"""A written game, staged: everything that happens on the table, the table file that goes with it, and the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from random import Random

from upcard.engine import events as ev
from upcard.engine.notation import play_game, read_game
from upcard.engine.results import RoundResult
from upcard.engine.rules import Rules
from upcard.models.simulator.acting import DECK, DISCARDS, RAISE, RESTING, Company, RoundActor
from upcard.models.simulator.counters import CHIPS, BettingSpot
from upcard.models.simulator.games import NAMES, any_game, any_rules
from upcard.models.simulator.room import SHOULDER, Camera, seat_table
from upcard.models.simulator.stage import Pose, Stage, Thing
from upcard.models.simulator.style import Style, any_style

OPENING = 1.5  # seconds of empty table


@dataclass(frozen=True, slots=True)
class Truth:
    result: RoundResult
    seconds: tuple[float, float]


class StagedNight:
    def __init__(self, game: str, rules: Rules, style: Style, seats: Sequence[str] = (), long_side: int = 1920) -> None:
        """`seats` names everyone at the table from the dealer's left; by default, in the order that they first play."""
        results, events = _rulings(game, rules, style), [e for e in read_game(game) if isinstance(e, ev.RoundEvent)]
        names = seats or list(dict.fromkeys(player.name for result in results for player in result.players))
        self.rules, self.style, self.stage = rules, style, Stage()
        self.dealer, places = seat_table(len(names), style.shape)
        self.places = dict(zip(names, places, strict=True))
        self.camera = Camera(style, [self.dealer, *places], long_side)
        spots = {name: BettingSpot(self.stage, place, style) for name, place in self.places.items()}
        company = Company(self.stage, style, Random(style.seed), self.dealer, self.places, spots)
        self._lay_table(company)
        self.stage.now = OPENING
        self.truth: list[Truth] = []
        for result, following in zip_longest(results, results[1:]):
            company.next_bets = {player.name: player.bet for player in following.players} if following else {}
            idle = [place for name, place in self.places.items() if name not in result.net]
            dealer = idle[0] if style.seated_dealer and idle else self.dealer
            began = self.stage.now
            RoundActor(company, [event for event in events if event.round == result.number], result, dealer).act()
            self.truth.append(Truth(result, (began, self.stage.now)))
        self.seconds = self.stage.now + OPENING
        self._rest_hands()

    def table_text(self) -> str:
        """The table file."""
        rules, marks = self.rules, self.camera.fractions
        changed = {key: value for key, value in rules.settings().items() if value != Rules().settings()[key]}
        lines = ["[rules]", *(f'{key} = "{value}"' for key, value in changed.items())]
        if self.style.chips != "none":
            lines += ["", "[chips]", *(f"{colour} = {value}" for colour, value in CHIPS.items())]
        lines += ["", "[dealer]", f"cards_at = {list(marks(self.dealer.cards))}"]
        for name, place in self.places.items():
            lines += ["", "[[players]]", f'name = "{name}"']
            lines += [f"cards_at = {list(marks(place.cards))}", f"bet_at = {list(marks(place.bet))}"]
        return "\n".join(lines) + "\n"

    def _rest_hands(self) -> None:
        hands = [(place, RESTING) for place in self.places.values()] * self.style.hands_rest
        for place, (aside, out) in hands + [(self.dealer, DECK)] * self.style.holds_deck:
            at = place.spot(aside, out)
            self.stage.reach(place.spot(aside * 1.3, SHOULDER), [(OPENING, at), (self.seconds, at)], 0.4)

    def _lay_table(self, company: Company) -> None:
        for heap in (DECK, DISCARDS):
            self.stage.put(Thing(), Pose(self.dealer.spot(*heap), up=complex(0.15, -0.99), face_up=False))
        for spot in company.spots.values() if self.style.chips != "none" else ():
            spot.stack_up(company.rng)


def _rulings(game: str, rules: Rules, style: Style) -> list[RoundResult]:
    night = play_game(game, [ev.RulesChanged(rules=rules, source="typed")])
    for result in night.rounds():
        for player in (player for player in result.players if player.name == style.raises_bet):
            night.apply(ev.BetChanged(round=result.number, player=player.name, amount=player.bet + RAISE))
    return night.rounds()


def any_night(seed: int, rounds: int, long_side: int = 1920, style: Style | None = None) -> StagedNight:
    rng = Random(seed)
    rules, players = any_rules(rng), rng.randint(2, 6)
    game = any_game(rng, players, rounds, rules)
    return StagedNight(game, rules, style or any_style(seed), NAMES[:players], long_side)
