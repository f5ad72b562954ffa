"""One run of Upcard: the open night, its camera and its viewers."""

import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from upcard.api.live.bookmark import read_bookmark
from upcard.api.live.broadcast import Broadcast
from upcard.api.live.camera import NO_PICTURE_YET, Camera
from upcard.api.live.memory import Change, Memory
from upcard.api.live.phones import Phones
from upcard.api.live.practice import PracticeRound
from upcard.api.live.recognition import Recognition
from upcard.api.live.season_book import SeasonBook
from upcard.api.live.setup import Table
from upcard.api.live.show import Show, load_show, save_show
from upcard.api.live.state import StateEncoder, Surroundings
from upcard.api.live.writer import Current, Writer, rehearse
from upcard.api.store import Store
from upcard.engine.errors import UpcardError
from upcard.engine.events import Event, RoundEvent
from upcard.engine.table import MAX_SEATS, name_key
from upcard.vision.capture import open_source
from upcard.vision.sight import Picture
from upcard.vision.watcher import Watcher
from upcard.vision.webcams import by_name

STOP_CAMERA_WITHIN = 0.5  # seconds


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
        self._claim = store.claim()
        self.memory = Memory(store.folder, table, record)
        self.recognition = Recognition(store.folder, weights)
        self.practice = PracticeRound(self.recognition)
        self.broadcast = Broadcast()
        self.writer = Writer(store, self.publish)
        self.phones = Phones()
        self.season_book = SeasonBook(store, self.writer)
        self.camera: Camera | None = None
        self.camera_lock = threading.Lock()
        self.guest_url: str | None = None
        self.show = load_show(store.folder)
        self._demo = demo
        self._encoder = StateEncoder()
        if weights:
            self.recognition.recogniser()  # a file that will not load is reported now, not when a camera is chosen
        self.publish()

    def start(self, camera_name: str | None = None, *, afresh: bool = False) -> None:
        """Open the night and the camera. Last week's camera is waited for; one named now has to answer."""
        table = self.memory.lent and self.memory.table
        opening = table.opening_events() if table and table.players else None
        if not afresh:
            self.writer.resume(opening)
        name = camera_name or self.memory.setup.camera
        camera = self._new_camera(by_name(name), patient=not camera_name) if name else None
        if opening and self.writer.current.id is None:
            self.writer.begin(opening)
        self._use(camera)

    def publish(self) -> None:
        with self.writer.reading() as night:
            current, camera = self.writer.current, self.camera
            state, trouble = (camera.state, camera.trouble) if camera else ("none", None)
            phones, piles = self.phones.tonight(current), camera.uncounted_piles if camera else {}
            surroundings = Surroundings(
                current.id, state, trouble, self.guest_url, self._demo, self.show, phones, piles
            )
            self.broadcast.publish(self._encoder.encode(night, current.view, surroundings))

    def act(self, events: Sequence[Event], night_id: str | None = None) -> None:
        """Log what the host did."""
        with self.writer.reading():  # so that the camera sees the night and its seats change together
            before, after = self.writer.current, self.writer.apply(events, night_id)
            if not all(isinstance(event, RoundEvent) for event in events):
                self._carry_over(before, after)

    def put_on(self, show: Show) -> None:
        save_show(self.store.folder, self.show, show)
        self.show = show
        if camera := self.camera:
            camera.held = show.holds_camera
        self.publish()

    def set_table(self, table: Table, *, also_tonight: bool) -> None:
        """Set the next night's table. Whoever plays tonight and is not in it keeps their place."""
        names = [name_key(guest.name) for guest in table.players]
        if twice := next((guest.name for guest in table.players if names.count(name_key(guest.name)) > 1), None):
            raise UpcardError(f"Two players are called {twice}.")
        # Each is tried alone: a night may have seen more people than a table seats at once.
        for players in [[], *([guest] for guest in table.players)]:
            rehearse(table.with_players(players).opening_events())
        before = self.memory.table
        self._change_tables(lambda _: table, lambda tonight: tonight.marked_as(table) if also_tonight else tonight)
        self.memory.last_view.follow(before, table, self._picture)

    def mark_seats(self, marked: Table) -> None:
        """Move tonight's marks, and those of the same people for the next night."""

        def mark(table: Table) -> Table:
            return table.marked_as(marked)

        self._change_tables(mark, mark)
        self.memory.last_view.keep(self.memory.table, self._picture)

    def begin_night(self) -> None:
        table = self.memory.table
        if not table.players:
            raise UpcardError("Add a player first.")
        if len(table.players) > MAX_SEATS:
            raise UpcardError(f"The table has {MAX_SEATS} seats: change the set-up, and take off whoever is not here.")
        if (picture := self._picture) is not None:  # the camera may have been put up afresh since the seats were marked
            _, placed = self.memory.last_view.compare(table, picture)
            self._change_tables(lambda _: placed, lambda tonight: tonight)
            self.memory.last_view.keep(placed, picture)
        with self.writer.reading():
            self.writer.begin(table.opening_events())
            self.memory.begin_night()

    def choose_camera(self, name: str | None) -> None:
        """Use this camera, or none. One that does not answer leaves the old one in use."""
        with self.camera_lock:
            name = name and by_name(name)
            if name != (self.camera and by_name(self.camera.name)):
                self._use(self._new_camera(name, patient=False) if name else None)
            self.memory.remember(camera=name)

    def newest_picture(self) -> Picture:
        if (picture := self._camera().picture) is None:
            raise UpcardError(NO_PICTURE_YET)
        return picture

    def picture_to_study(self) -> Picture:
        """The newest, for the set-up to read whole."""
        self._camera().rest()
        return self.newest_picture()

    def watcher(self) -> AbstractContextManager[Watcher]:
        return self._camera().watcher()

    def close(self) -> None:
        self.broadcast.close()
        if self.camera:
            self.camera.stop(STOP_CAMERA_WITHIN)
        self.writer.close()
        self._claim.release()

    @property
    def _picture(self) -> Picture | None:
        return camera.picture if (camera := self.camera) else None

    def _change_tables(self, next_night: Change, tonight: Change) -> None:
        with self.writer.reading():
            self.memory.change(self.writer.current.view, next_night, tonight)

    def _carry_over(self, before: Current, after: Current) -> None:
        """The latest night's rules, chips and people carry over to the next."""
        is_latest = after.id in self.store.ids()[:1]
        renames = after.renames[len(before.renames) :]
        # As it was, so that whoever has just been renamed or has left is still found, with their place.
        guests = self.memory.tonight(before.view)

        def rename(table: Table) -> Table:
            for old, new in renames:
                table = table.renamed(old, new)
            return table

        tonight = rename(guests).as_played(after.view, self.memory.table.players)
        known = {guest.name: guest for guest in tonight.players}
        if is_latest:
            self.memory.change(
                after.view, lambda table: rename(table).carried_over(before.view, after.view, known), lambda _: tonight
            )
        elif renames:
            self.memory.change(after.view, lambda table: table, lambda _: tonight)

    def _camera(self) -> Camera:
        if (camera := self.camera) is None:
            raise UpcardError("No camera has been chosen.")
        return camera

    def _new_camera(self, name: str, patient: bool) -> Camera:
        recogniser = self.recognition.recogniser()
        source = open_source(name, patient=patient, start=read_bookmark(self.writer.current.album, name))
        return Camera(name, source, recogniser, self.writer, self.memory, self.publish)

    def _use(self, camera: Camera | None) -> None:
        if self.camera:
            self.camera.stop()
        self.camera = camera
        if camera:
            camera.held = self.show.holds_camera
            camera.start()
        self.publish()
