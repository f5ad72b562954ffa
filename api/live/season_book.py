"""Tonight's luck and skill, and the season: each stored night is summed up once, and the sum kept beside it."""

import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from upcard.api import digests
from upcard.api.files import read_versioned, write_whole
from upcard.api.live.setup import Model, Name
from upcard.api.live.writer import Writer
from upcard.api.store import Store
from upcard.engine.errors import UpcardError
from upcard.engine.luck import LuckAndSkill, Reviewer
from upcard.engine.night_summary import NightSummary, summarise
from upcard.engine.results import RoundResult
from upcard.engine.season import Season, season_of

FORMAT = 1
IF_DAMAGED = "delete it (it holds only merged names)"
SUMMARY_NAME = "summary.json"
WORK_AT_ONCE = 1.5  # seconds spent on nights not yet summed up, before answering with those that are


class Merge(Model):
    spelling: Name
    name: Name


class _SeasonFile(Model):
    format: int = FORMAT
    merges: list[Merge]


@dataclass(frozen=True, slots=True)
class SeasonNotes:
    pending: int  # nights not added yet: ask again
    unreadable: tuple[str, ...]  # nights that cannot be opened


class SeasonBook:
    def __init__(self, store: Store, writer: Writer) -> None:
        self._store, self._writer = store, writer
        self._path = store.folder / "season.json"
        self._reviewer = Reviewer()
        self._reviewed: tuple[list[RoundResult], list[LuckAndSkill]] = [], []
        self._reviewing = threading.Lock()
        self._summing = threading.Lock()

    def tonight(self) -> list[LuckAndSkill]:
        _, rounds = self._open_night()
        with self._reviewing:
            if rounds != self._reviewed[0]:  # every phone asks after every card
                self._reviewed = rounds, list(self._reviewer.review(rounds).values())
            return self._reviewed[1]

    def season(self, merges: Sequence[Merge]) -> tuple[Season, SeasonNotes]:
        open_id, rounds = self._open_night()
        summaries: dict[str, NightSummary | None] = {}  # None: the night cannot be opened
        if open_id:
            with self._reviewing:
                summaries[open_id] = summarise(open_id, rounds, self._reviewer)
        with self._summing:
            ids = self._store.ids()
            summaries |= self._summaries(night_id for night_id in ids if night_id != open_id)
        in_order = [summary for night_id in reversed(ids) if (summary := summaries.get(night_id))]
        unreadable = tuple(night_id for night_id, summary in summaries.items() if summary is None)
        season = season_of(in_order, [(merge.spelling, merge.name) for merge in merges])
        return season, SeasonNotes(len(set(ids) - summaries.keys()), unreadable)

    def merges(self) -> list[Merge]:
        stored = read_versioned(self._path, FORMAT, _SeasonFile.model_validate, IF_DAMAGED)
        return stored.merges if stored else []

    def set_merges(self, merges: list[Merge]) -> None:
        self.merges()  # so that a file which is damaged or too new is left as it is
        write_whole(self._path, _SeasonFile(merges=merges).model_dump_json(indent=2).encode())

    def _open_night(self) -> tuple[str | None, list[RoundResult]]:
        with self._writer.reading() as night:
            return self._writer.current.id, night.rounds()

    def _summaries(self, ids: Iterable[str]) -> dict[str, NightSummary | None]:
        """Those that were kept, and as many more as there is time for, but at least one."""
        summaries: dict[str, NightSummary | None] = {}
        deadline, is_late = time.monotonic() + WORK_AT_ONCE, False
        for night_id in ids:
            path = self._store.nights_folder / night_id / SUMMARY_NAME
            if summary := digests.recall(path, NightSummary):
                summaries[night_id] = summary
            elif not is_late:
                try:
                    summaries[night_id] = digests.renew(path, partial(self._sum_up, night_id))
                    is_late = time.monotonic() > deadline
                except UpcardError:
                    summaries[night_id] = None
        return summaries

    def _sum_up(self, night_id: str) -> NightSummary:
        return summarise(night_id, self._store.read(night_id).rounds())
