"""A camera whose sightings a test dictates, for testing all that lies between the watcher and the pages."""

import queue

import cv2
import numpy as np

from upcard.vision.watcher import Update

FRAME = np.full((90, 160, 3), (60, 110, 30), np.uint8)


def jpeg(shade):
    return cv2.imencode(".jpg", np.full((120, 160, 3), shade, np.uint8))[1].tobytes()


class ScriptedCamera:
    """Stands in for the Watcher class. `watchers` counts how often the server has started one afresh."""

    def __init__(self, host, monkeypatch):
        self.host, self.script, self.watchers = host, queue.Queue(), 0
        self.heard, self.layout, self.piles, self.uncounted_piles = [], None, dict, {}
        monkeypatch.setattr("upcard.api.live.shift.Watcher", self._start)
        monkeypatch.setattr("upcard.api.live.camera.REST_AFTER_TROUBLE", 0.3)
        host.ask("PUT", "/api/camera", {"source": "phone"})

    def sees(self, *events, pictures=None, failure=None):
        """Returns once the watcher has been asked about a frame that shows this."""
        self.script.put(failure or Update(events, pictures or {}))
        assert self.host.send_picture("/api/camera/frames", FRAME).is_success
        self.script.join()

    def _start(self, recogniser, layout, rules):
        self.watchers += 1
        self.heard, self.layout = [], layout
        return self

    def see(self, picture, seconds):
        if self.script.empty():
            return Update()
        update = self.script.get()
        self.script.task_done()
        if isinstance(update, Exception):
            raise update
        return update

    def finish(self):
        return Update()

    def take_up(self, notebook, log):
        self.heard += log
        return Update()

    def put_down(self, for_good):
        pass

    def record_to(self, recorder):
        pass

    def hear(self, events):
        self.heard += events

    def set_table(self, layout, rules):
        self.layout = layout

    def picture_of(self, player):
        return jpeg(200 if player else 100)

    def marks(self):
        return ()
