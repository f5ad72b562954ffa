"""One run of Upcard: the open night, its camera and its viewers."""

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from upcard.api.live.bookmark import read_bookmark
from upcard.api.live.broadcast import Broadcast
from upcard.api.live.setup import Memory, Table
from upcard.api.live.state import StateEncoder, Surroundings
from upcard.api.live.writer import Writer, rehearse
from upcard.api.store import Store
from upcard.engine.errors import UpcardError
from upcard.engine.events import ChipsChanged, Event, PlayerJoined, RulesChanged, Undone
from upcard.vision.capture import is_film, open_source

if TYPE_CHECKING:
    from upcard.api.live.lookout import Lookout
    from upcard.vision.recogniser import Recogniser

STOP_CAMERA_WITHIN = 0.7  # seconds


class Session:
    def __init__(
        self,
        store: Store,
        *,
        table: Table | None = None,
        weights: Path | None = None,
        record: bool = False,
        demo: bool = False,
    ) -> None:
        self.store = store
        self.memory = Memory(store.folder, table, record)
        self.broadcast = Broadcast()
        self.writer = Writer(store, self.publish)
        self.lookout: Lookout | None = None
        self.guest_url: str | None = None
        self.camera_lock = threading.RLock()
        self._weights = weights
        self._demo = demo
        self._encoder = StateEncoder()
        self.publish()

    @cached_property
    def recogniser(self) -> "Recogniser":
        from upcard.vision.recogniser import Recogniser  # a night with no camera never loads the model

        return Recogniser(weights=self._weights)

    def start(self, camera: str | None, *, afresh: bool = False, patient: bool = False) -> None:
        """Open the night, then the camera. A camera that does not answer leaves no empty night behind."""
        table = self.memory.lent
        opening = table.opening_events() if table and table.players else None
        if not afresh:
            self.writer.resume(opening)
        lookout = self._new_lookout(camera, patient) if camera else None
        if opening and self.writer.current.id is None:
            self.writer.begin(opening)
        self._use(lookout)

    def publish(self) -> None:
        with self.writer.reading() as night:
            lookout, current = self.lookout, self.writer.current
            camera, trouble = (lookout.state, lookout.trouble) if lookout else ("none", None)
            surroundings = Surroundings(current.id, camera, trouble, self.guest_url, self._demo)
            self.broadcast.publish(self._encoder.encode(night, current.view, surroundings))

    def act(self, events: Sequence[Event], night_id: str | None = None) -> None:
        """Log what the host did. Changes to the rules, chips and people carry over to the next night."""
        self.writer.apply(events, night_id)
        if any(isinstance(event, RulesChanged | ChipsChanged | PlayerJoined | Undone) for event in events):
            self.memory.change_table(lambda table: table.as_played(self.writer.current.view))

    def set_table(self, table: Table) -> None:
        rehearse(table.model_copy(update={"players": [], "first_dealer": None}).opening_events())
        self.memory.change_table(lambda _: table)

    def begin_night(self) -> None:
        if not self.memory.table.players:
            raise UpcardError("Add a player first.")
        self.writer.begin(self.memory.table.opening_events())

    def choose_camera(self, camera: str | None) -> None:
        """Use this camera, or none. One that does not answer leaves the old one in use."""
        with self.camera_lock:
            if camera != (self.lookout and self.lookout.camera):
                self._use(self._new_lookout(camera, patient=False) if camera else None)
            self.memory.remember(camera=camera)

    def close(self) -> None:
        self.broadcast.close()
        if self.lookout:
            self.lookout.stop(STOP_CAMERA_WITHIN)
        self.writer.close()

    def _use(self, lookout: "Lookout | None") -> None:
        if self.lookout:
            self.lookout.stop()
        self.lookout = lookout
        if lookout:
            lookout.start()
        self.publish()

    def _new_lookout(self, camera: str, patient: bool) -> "Lookout":
        from upcard.api.live.lookout import Lookout

        album = self.writer.current.album
        start = read_bookmark(album.folder, camera) if album and is_film(camera) else 0
        source = open_source(camera, patient=patient, start=start)
        return Lookout(camera, source, self.recogniser, self.writer, self.memory, self.publish)
