"""Stands in for a computer's webcams, behaving as OpenCV's backend for each system does."""

import threading
import time
from types import SimpleNamespace

import cv2
import numpy as np

from upcard.vision import webcams

OTHER_CAPTURE = cv2.VideoCapture


class Computer:
    """`plugged` holds each webcam's name and the grey that it shows, in the order that they are numbered."""

    def __init__(self, monkeypatch, *plugged, system="linux"):
        self.plugged, self.directshow_only = list(plugged), []
        self.allowed, self.asked = system != "darwin", False
        self.settings, self.in_use = [], set()
        monkeypatch.setattr(webcams, "SYSTEM", system)
        monkeypatch.setattr("cv2_enumerate_cameras.enumerate_cameras", self._enumerate)
        monkeypatch.setattr(cv2, "VideoCapture", self._capture)

    def _seen_by(self, backend):
        return self.directshow_only + self.plugged if backend == cv2.CAP_DSHOW else self.plugged

    def _enumerate(self, backend):
        listed = enumerate(self._seen_by(backend))
        return [SimpleNamespace(index=index, name=name, backend=backend) for index, (name, _) in listed][::-1]

    def _capture(self, index=None, backend=cv2.CAP_ANY):
        if index is None:
            return OTHER_CAPTURE()
        self.asked |= not self.allowed and threading.current_thread() is threading.main_thread()
        webcam = dict(enumerate(self._seen_by(backend))).get(index)
        return Device(self, webcam if self.allowed and webcam not in self.in_use else None)


class Device:
    def __init__(self, computer, webcam):
        self.computer, self.webcam = computer, webcam
        computer.in_use.add(webcam)

    def isOpened(self):
        return self.webcam is not None

    def set(self, setting, value):
        self.computer.settings.append(setting)

    def grab(self):
        time.sleep(0.01)
        return self.webcam in self.computer.plugged + self.computer.directshow_only

    def retrieve(self):
        return (True, np.full((90, 160, 3), self.webcam[1], np.uint8)) if self.webcam else (False, None)

    read = retrieve

    def release(self):
        self.computer.in_use.discard(self.webcam)
