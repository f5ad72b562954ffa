"""Reads a game as people type it: a line for each player, the dealer's line, and a blank line between rounds."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from upcard.engine import events as ev
from upcard.engine import notation_heads as heads
from upcard.engine.errors import UpcardError
from upcard.engine.money import read_typed_amount
from upcard.engine.night import Night
from upcard.engine.notation_words import LineReader
from upcard.engine.results import RoundResult
from upcard.engine.rules import Rules
from upcard.engine.table import MAX_SEATS, tidy_name

MAX_GAME_BYTES = 1_000_000
MAX_LINE_LENGTH = 1_000

# Chat programs and word processors leave these behind, and they would make a second player of the same name.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_EXAMPLE = "unlike 'Ana 10: AS KH'. A remark must start with '#'."
_TIME_OF_DAY = re.compile(r"(?<!\d)[0-2]?\d:[0-5]\d$")


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    head: str  # before the colon
    body: str

    @property
    def is_dealers(self) -> bool:
        return heads.is_dealers(self.head)

    @property
    def is_setting(self) -> bool:
        return self.head.lower() in ("rules", "chips")


def score(text: str, rules: Rules | None = None) -> list[RoundResult]:
    """Referee a typed game, by the practice rules unless others are given."""
    return play_game(text, [ev.RulesChanged(rules=rules or Rules(), source="typed")]).rounds()


def play_game(text: str, opening: Iterable[ev.Event] = ()) -> Night:
    """The night that a typed game makes, after any opening events such as a table file's."""
    game = _Game(opening)
    for lines in _rounds(text):
        if lines[0].is_setting:
            game.change_setting(lines[0])
        else:
            game.play_round(lines)
    return game.night


def read_game(text: str) -> list[ev.Event]:
    """A typed game as the events that a host would have tapped in."""
    return [event for event in play_game(text).log if event.source != "engine"]


class _Game:
    def __init__(self, opening: Iterable[ev.Event]) -> None:
        self.night = Night()
        for event in opening:
            self.night.apply(event)
        self._seated = [player.name for player in self.night.view().players]
        self._names = heads.Names(self._seated)
        self._dealer = self._dealt_by()

    def change_setting(self, line: _Line) -> None:
        with _blaming(line.number):
            if line.head.lower() == "chips":
                # Among spaces, a comma inside a number is a decimal or thousands mark.
                values = re.findall(r"[^\s,]+(?:,\d+)*" if len(line.body.split()) > 1 else r"[^\s,]+", line.body)
                chips = {word: read_typed_amount(word) for word in values}
                self.night.apply(ev.ChipsChanged(chips=chips, source="typed"))
                return
            pairs = (part.partition("=") for part in re.split(r";|,(?!\d)", line.body) if part.strip())
            settings: dict[str, str] = {}
            for name, _, value in pairs:
                if name.strip() in settings:
                    raise UpcardError(f"The setting {name.strip()[:40]!r} is given twice.")
                settings[name.strip()] = value.strip().strip('"“”')
            self.night.apply(ev.RulesChanged(rules=self.night.rules.changed(settings), source="typed"))

    def play_round(self, lines: list[_Line]) -> None:
        number = self.night.round_number
        players: dict[str, _Line] = {}
        newcomers: list[str] = []
        dealers: list[_Line] = []
        events: list[tuple[int, ev.Event]] = []
        for line in lines:
            with _blaming(line.number):
                head = None
                if not line.is_dealers:
                    head = self._player(line, players, newcomers)
                    players[head.name] = line
                elif dealers:
                    raise UpcardError("the round already has a 'dealer:' line: a blank line must end each round.")
                else:
                    dealers.append(line)
                events += [(line.number, event) for event in LineReader(number, head, line.body).events]
        with _blaming(lines[-1].number):
            if not dealers:
                raise UpcardError(f"the round ends at {lines[-1].head[:40]!r} with no 'dealer:' line.")
            if not players and not any(isinstance(event, ev.HandVoided) for _, event in events):
                raise UpcardError(f"{lines[-1].head!r} has no players' lines before it in this round.")
        self._check_newcomers(newcomers, players)
        self._pass_the_deal(dealers[0], players)
        for line_number, event in events:
            with _blaming(line_number):
                self.night.apply(event)
        self.night.apply(ev.RoundClosed(round=number, source="typed"))

    def _player(self, line: _Line, so_far: Collection[str], newcomers: list[str]) -> heads.PlayersHead:
        head = heads.read_player(line.head, self._names, self.night.rules)
        if head.name in so_far:
            typed = line.head[: len(head.name)]
            raise UpcardError(f"{typed!r} already has a line in this round: a blank line must end each round.")
        if len(so_far) == MAX_SEATS:
            raise UpcardError(f"{head.name!r} is one player too many: a table has {MAX_SEATS} seats.")
        if not head.quoted and not self._names.find(head.name):
            newcomers.append(head.name)
            # In any language, the first of a run of headings is a word and the number one.
            if head.bet == self.night.round_number == 1 and not so_far and not line.body.strip():
                fix = f"start it with '#'. {heads.if_a_name(head.name)}"
                raise UpcardError(f"{line.head[:40]!r} has no cards and looks like a heading: {fix}")
        self._names.add(head.name)
        return head

    def _check_newcomers(self, newcomers: list[str], players: dict[str, _Line]) -> None:
        """'Ana raises 20:' in a round without Ana is more likely Ana than somebody new."""
        for name in newcomers:
            if (known := self._names.before_a_remark(name)) and known not in players:
                with _blaming(players[name].number):
                    fix = f"if this is {known}, leave out the other words. {heads.if_a_name(name)}"
                    raise UpcardError(f"{name[:40]!r} would be a new player: {fix}")

    def _pass_the_deal(self, line: _Line, players: dict[str, _Line]) -> None:
        """Seat the round. Who deals it matters only where they are the bank."""
        with _blaming(line.number):
            dealer = heads.read_dealer(line.head, self._names)
            if self.night.rules.bank != "dealer":
                dealer = None
            elif dealer is None:
                dealer = self._likely_dealer(players)
        self._dealer = dealer or None
        self._seat({**players, dealer: line} if dealer else players)
        if dealer:
            self._names.add(dealer)
        if self._dealt_by() != self._dealer:
            self.night.apply(ev.DealPassed(player=self._dealer, source="typed"))

    def _likely_dealer(self, players: Collection[str]) -> str | None:
        """The deal stays where it is until its holder plays. Then it is with whoever at the table has no line."""
        due = self._dealt_by()
        if self.night.round_number > 1 and due not in players:
            return due
        idle = [name for name in self._seated if name not in players]
        if self._dealer in idle:
            return self._dealer
        if len(idle) > 1 or (self._dealer and not idle):
            example = idle[0] if idle else heads.HOUSE
            raise UpcardError(f"the dealer is the bank, so say who deals, as in 'dealer ({example}):'.")
        return idle[0] if idle else None

    def _dealt_by(self) -> str | None:
        return self.night.round(self.night.round_number).dealt_by

    def _seat(self, lines: dict[str, _Line]) -> None:
        """The lines give the playing order, and whoever has none gives up their seat."""
        if (names := list(lines)) == self._seated:
            return
        for absent in (name for name in self._seated if name not in names):
            self.night.apply(ev.PlayerLeft(player=absent, source="typed"))
        for seat, (name, line) in enumerate(lines.items()):
            with _blaming(line.number):
                self.night.apply(ev.PlayerJoined(player=name, seat=seat, source="typed"))
        self._seated = names


def _rounds(text: str) -> Iterator[list[_Line]]:
    """The lines of each round, with each `rules:` or `chips:` line as a group of its own."""
    group: list[_Line] = []
    for line in _lines(text):
        if group and (line is None or line.is_setting):
            yield group
            group = []
        if line is None:
            continue
        group.append(line)
        # The dealer's line comes last, so it ends the round even where the blank line was forgotten.
        if line.is_setting or (line.is_dealers and len(group) > 1):
            yield group
            group = []
    if group:
        yield group


def _lines(text: str) -> Iterator[_Line | None]:
    """Each line that says something, and None for a blank one or a heading."""
    if len(text) > MAX_GAME_BYTES:
        raise UpcardError(f"A game can have at most {MAX_GAME_BYTES:,} characters.")
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        typed, comment, _ = _INVISIBLE.sub("", raw).partition("#")
        if len(typed.strip()) > MAX_LINE_LENGTH:
            raise UpcardError(f"Line {number}: a line can have at most {MAX_LINE_LENGTH:,} characters.")
        said = tidy_name(typed)
        if heads.HEADING.fullmatch(said):
            if said or not comment:
                yield None
            continue
        head, colon, body = said.partition(":")
        if ":" in body and head and heads.HEADING.fullmatch(head):
            yield None
            head, colon, body = body.partition(":")
        if not colon:
            raise UpcardError(f"Line {number}: {said.split()[0][:40]!r} starts a line with no colon, {_EXAMPLE}")
        line = _Line(number, heads.LIST_MARK.sub("", head.strip()), unicodedata.normalize("NFKC", body))
        if _TIME_OF_DAY.search(said) and not line.is_setting:
            raise UpcardError(f"Line {number}: {said[-40:]!r} looks like a time of day, {_EXAMPLE}")
        yield line


@contextmanager
def _blaming(line_number: int) -> Iterator[None]:
    try:
        yield
    except UpcardError as error:
        raise UpcardError(f"Line {line_number}: {error}") from None
