"""Refereeing a film or a recording from start to end, with nobody there to answer questions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from upcard.api.table_file import TableFile
from upcard.engine import events as ev
from upcard.engine.ledger import Amounts
from upcard.engine.night import Night
from upcard.engine.results import RoundResult
from upcard.vision.layout import Layout
from upcard.vision.looking.lookout import Reader
from upcard.vision.sight import Picture
from upcard.vision.watcher import Watcher

Footage = Iterable[tuple[float, Picture] | Layout | ev.Event]

SAME_SWEEP = 5.0  # seconds within which a replayed round is the one that was settled on the night
SEATING = ev.PlayerJoined | ev.PlayerLeft | ev.SatOut | ev.DealPassed | ev.RulesChanged | ev.ChipsChanged


@dataclass(frozen=True, slots=True)
class Replayed:
    result: RoundResult
    seconds: tuple[float, float]
    piles: Mapping[str, Fraction | None]  # None: the camera could not tell
    recorded_net: Amounts | None  # in a recording: how it was settled on the night, after the host's corrections


class Replay:
    def __init__(self, table: TableFile, reader: Reader) -> None:
        self.night = Night()
        self.watcher = Watcher(reader, table.layout, table.rules)
        self._settled: dict[int, tuple[float, Amounts | None]] = {}
        self._seconds = 0.0
        self._reported = 0
        self._apply(table.opening_events())

    def rounds(self, footage: Footage) -> Iterator[Replayed]:
        """Each round once the next has been played, since its chips may change hands until then."""
        for item in footage:
            if isinstance(item, Layout):
                self.watcher.set_table(item, self.night.rules)
            elif isinstance(item, ev.Event):
                self._hear(item)
            else:
                self._seconds = item[0]
                self._apply(self.watcher.see(item[1], item[0]).events)
                if not self._settled:  # a correction may come rounds later
                    yield from self._report(self.night.round_number - 2)
        self._apply(self.watcher.finish().events)
        yield from self._report(self.night.round_number - 1)

    def _hear(self, event: ev.Event) -> None:
        """Who played, and by which rules, is replayed. What the host said of the cards is only compared with."""
        if isinstance(event, ev.RoundSettled):
            self._settled[event.round] = self._settled.get(event.round, (self._seconds,))[0], event.net
        elif isinstance(event, SEATING) and event.source != "engine":
            self._apply([_from_now(event)])
            self.watcher.set_table(self.watcher.layout, self.night.rules)

    def _apply(self, events: Iterable[ev.Event]) -> None:
        logged = [entry for event in events for entry in self.night.apply(event)]
        if logged:
            self.watcher.hear(logged)

    def _report(self, last: int) -> Iterator[Replayed]:
        while self._reported < last:
            self._reported += 1
            span = self.watcher.span(self._reported) or (self._seconds, self._seconds)
            nets = (net for seconds, net in self._settled.values() if abs(seconds - span[1]) < SAME_SWEEP)
            piles = self.watcher.piles_after(self._reported)
            yield Replayed(self.night.round(self._reported), span, piles, next(nets, None))


def _from_now(event: ev.Event) -> ev.Event:
    """A recording that began in mid-night numbers its rounds differently."""
    return replace(event, from_round=None) if isinstance(event, ev.RulesChanged | ev.DealPassed) else event
