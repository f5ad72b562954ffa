"""Stands in for a computer's webcams, behaving as OpenCV's backend for each system does."""

import math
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
        self.modes = {(1280, 720): 30, (1920, 1080): 30}  # frames a second, by size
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
        self.asked = {cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FRAME_HEIGHT: 480}
        computer.in_use.add(webcam)

    def isOpened(self):
        return self.webcam is not None

    def set(self, setting, value):
        self.computer.settings.append(setting)
        self.asked[setting] = value

    def get(self, setting):
        sides = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT
        size = min(self.computer.modes, key=lambda size: math.dist(size, [self.asked[side] for side in sides]))
        return self.computer.modes[size] if setting == cv2.CAP_PROP_FPS else size[sides.index(setting)]

    def grab(self):
        time.sleep(0.01)
        return self.webcam in self.computer.plugged + self.computer.directshow_only

    def retrieve(self):
        return (True, np.full((90, 160, 3), self.webcam[1], np.uint8)) if self.webcam else (False, None)

    read = retrieve

    def release(self):
        self.computer.in_use.discard(self.webcam)
