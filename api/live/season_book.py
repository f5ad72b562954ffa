"""Tonight's luck and skill, and the season: each stored night is summed up once, and the sum kept beside it."""

import json
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from upcard.api.live.files import write_whole
from upcard.api.live.setup import Model, Name
from upcard.api.live.writer import Writer
from upcard.api.store import Store
from upcard.engine.errors import UpcardError
from upcard.engine.luck import LuckAndSkill, Reviewer
from upcard.engine.night_summary import NightSummary, summarise
from upcard.engine.results import RoundResult
from upcard.engine.season import Season, season_of

FORMAT = 1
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
        self._release = version("upcard")
        self._reviewer = Reviewer()
        self._reviewed: tuple[list[RoundResult], list[LuckAndSkill]] = [], []
        self._reviewing = threading.Lock()
        self._summing = threading.Lock()
        self._known: dict[str, tuple[str, NightSummary | None]] = {}  # by night, with its stamp; None: unreadable

    def tonight(self) -> list[LuckAndSkill]:
        _, rounds = self._open_night()
        with self._reviewing:
            if rounds != self._reviewed[0]:  # every phone asks after every card
                self._reviewed = rounds, list(self._reviewer.review(rounds).values())
            return self._reviewed[1]

    def season(self, merges: Sequence[Merge]) -> tuple[Season, SeasonNotes]:
        open_id, rounds = self._open_night()
        summaries: dict[str, NightSummary | None] = {}
        if open_id:
            with self._reviewing:
                summaries[open_id] = summarise(open_id, rounds, self._reviewer)
        with self._summing:
            stamps, deadline = self._store.stamps(), time.monotonic() + WORK_AT_ONCE
            has_worked = False
            for night_id in (night_id for night_id in stamps if night_id != open_id):
                stamp = f"{self._release} {stamps[night_id]}"
                if not self._recall(night_id, stamp):
                    if has_worked and time.monotonic() > deadline:
                        continue
                    self._sum_up(night_id, stamp)
                    has_worked = True
                summaries[night_id] = self._known[night_id][1]
        in_order = [summary for night_id in reversed(stamps) if (summary := summaries.get(night_id))]
        unreadable = tuple(night_id for night_id, summary in summaries.items() if summary is None)
        season = season_of(in_order, [(merge.spelling, merge.name) for merge in merges])
        return season, SeasonNotes(len(stamps.keys() - summaries.keys()), unreadable)

    def merges(self) -> list[Merge]:
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["format"] > FORMAT:
                raise UpcardError(f"{self._path} was written by a newer Upcard: upgrade to open it.")
            return _SeasonFile.model_validate(stored).merges
        except FileNotFoundError:
            return []
        except OSError as error:
            raise UpcardError(f"{self._path} cannot be read: {error.strerror}.") from error
        except (ValueError, TypeError, KeyError) as error:
            raise UpcardError(f"{self._path} is damaged: delete it (it holds only merged names).") from error

    def set_merges(self, merges: list[Merge]) -> None:
        self.merges()  # so that a file which is damaged or too new is left as it is
        write_whole(self._path, _SeasonFile(merges=merges).model_dump_json(indent=2).encode())

    def _open_night(self) -> tuple[str | None, list[RoundResult]]:
        with self._writer.reading() as night:
            return self._writer.current.id, night.rounds()

    def _summary_path(self, night_id: str) -> Path:
        return self._store.nights_folder / night_id / SUMMARY_NAME

    def _recall(self, night_id: str, stamp: str) -> bool:
        if night_id not in self._known:
            with suppress(OSError, ValueError, TypeError, KeyError, ZeroDivisionError):
                stored = json.loads(self._summary_path(night_id).read_bytes())
                self._known[night_id] = stored["stamp"], NightSummary.from_json(stored | {"night": night_id})
        return night_id in self._known and self._known[night_id][0] == stamp

    def _sum_up(self, night_id: str, stamp: str) -> None:
        try:
            summary = summarise(night_id, self._store.read(night_id).rounds())
        except UpcardError:
            self._known[night_id] = stamp, None
            return
        self._known[night_id] = stamp, summary
        # It only saves time, so neither a full disk nor a write cut short matters. A deleted night gets no folder back.
        with suppress(OSError):
            self._summary_path(night_id).write_text(json.dumps({"stamp": stamp, **summary.to_json()}), "ascii")
