"""Reads a game as people type it: a line for each player, the dealer's line, and a blank line between rounds."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from upcard.engine import events as ev
from upcard.engine.errors import UpcardError
from upcard.engine.money import read_amount
from upcard.engine.night import Night
from upcard.engine.notation_words import LineReader
from upcard.engine.results import RoundResult
from upcard.engine.rules import Rules
from upcard.engine.table import MAX_SEATS, name_key, tidy_name

MAX_GAME_BYTES = 1_000_000
MAX_LINE_LENGTH = 1_000


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    head: str  # before the colon
    body: str

    @property
    def is_dealers(self) -> bool:
        return self.head.lower() == "dealer"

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
        self._names = {name_key(name): name for name in self._seated}

    def change_setting(self, line: _Line) -> None:
        with _blaming(line.number):
            if line.head.lower() == "chips":
                values = line.body.replace(",", " ").split()
                self.night.apply(ev.ChipsChanged(chips={word: read_amount(word) for word in values}, source="typed"))
                return
            pairs = (part.partition("=") for part in re.split("[,;]", line.body) if part.strip())
            settings = {name: value.strip().strip('"') for name, _, value in pairs}
            self.night.apply(ev.RulesChanged(rules=self.night.rules.changed(settings), source="typed"))

    def play_round(self, lines: list[_Line]) -> None:
        number = self.night.round_number
        names: list[str] = []
        events: list[tuple[int, ev.Event]] = []
        for line in lines:
            with _blaming(line.number):
                name, bet = (None, "") if line.is_dealers else self._player(line.head, names)
                events += [(line.number, event) for event in LineReader(number, name, bet, line.body).events]
            if name:
                names.append(name)
        with _blaming(lines[-1].number):
            if len(names) == len(lines):
                raise UpcardError(f"the round ends at {lines[-1].head[:40]!r} with no 'dealer:' line.")
            if not names and not any(isinstance(event, ev.HandVoided) for _, event in events):
                raise UpcardError(f"{lines[-1].head!r} has no players' lines before it in this round.")
        self._seat(names, [line for line in lines if not line.is_dealers])
        for line_number, event in events:
            with _blaming(line_number):
                self.night.apply(event)
        self.night.apply(ev.RoundClosed(round=number, source="typed"))

    def _player(self, head: str, so_far: list[str]) -> tuple[str, str]:
        typed, _, bet = head.rpartition(" ")
        if not typed:
            raise UpcardError(f"{head[:40]!r} needs a name and a bet before the colon, as in 'Ana 10:'.")
        name = self._names.setdefault(name_key(typed), typed)
        if name in so_far:
            raise UpcardError(f"{typed!r} already has a line in this round: a blank line must end each round.")
        if len(so_far) == MAX_SEATS:
            raise UpcardError(f"{typed!r} is one player too many: a table has {MAX_SEATS} seats.")
        return name, bet

    def _seat(self, names: list[str], lines: list[_Line]) -> None:
        """The lines give the playing order, and whoever has none gives up their seat."""
        if names == self._seated:
            return
        for absent in (name for name in self._seated if name not in names):
            self.night.apply(ev.PlayerLeft(player=absent, source="typed"))
        for seat, (name, line) in enumerate(zip(names, lines, strict=True)):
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
    """Each line that says something, and None for a blank one."""
    if len(text) > MAX_GAME_BYTES:
        raise UpcardError(f"A game can have at most {MAX_GAME_BYTES:,} characters.")
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        said, comment, _ = raw.replace("\ufeff", "").replace("\u200b", "").partition("#")
        if len(said.strip()) > MAX_LINE_LENGTH:
            raise UpcardError(f"Line {number}: a line can have at most {MAX_LINE_LENGTH:,} characters.")
        head, colon, body = said.partition(":")
        if colon:
            yield _Line(number, tidy_name(head), unicodedata.normalize("NFKC", body))
        elif words := head.split():
            raise UpcardError(f"Line {number}: {words[0][:40]!r} starts a line with no colon, unlike 'Ana 10: AS KH'.")
        elif not comment:
            yield None


@contextmanager
def _blaming(line_number: int) -> Iterator[None]:
    try:
        yield
    except UpcardError as error:
        raise UpcardError(f"Line {line_number}: {error}") from None
