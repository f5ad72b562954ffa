"""Choosing a camera, feeding it from a phone, and seeing what it sees."""

import base64
from typing import Annotated

import cv2
from fastapi import Body, Query, Response
from pydantic import BaseModel, Field

from upcard.api.live.setup import Model
from upcard.api.web.context import JpegResponse, TheSession, TheSite, host_router
from upcard.api.web.routes.setup import SetupView, Switch, setup_view
from upcard.api.web.wire import json_response, model_of
from upcard.engine.codec import as_json
from upcard.engine.errors import UpcardError
from upcard.vision import capture, webcams
from upcard.vision.pictures import decode_picture
from upcard.vision.sight import Picture
from upcard.vision.watcher import Mark

PREVIEW_WIDTH = 320
MAX_FRAME_PIXELS = 13_000_000  # above 4K

PictureBody = Annotated[bytes, Body(media_type="application/octet-stream")]

router = host_router("Camera")


class Webcam(BaseModel):
    source: str = Field(description="What to choose it by: `webcam:NAME`, or its number if it has no name.")
    name: str
    preview: str = Field(description="A small JPEG, as a data URL.")


class CameraChoice(Model):
    source: str | None = Field(
        max_length=2000, description="A webcam's number or `webcam:NAME`, a stream's URL, `phone`, or null."
    )


@router.get("/cameras")
def list_webcams(session: TheSession) -> list[Webcam]:
    """The webcams of this computer. Each is switched on for a moment."""
    found = []
    with session.camera_lock:
        camera = session.camera
        in_use = camera and webcams.by_name(camera.name)
        for source in webcams.sources():
            picture = camera.picture if camera and source == in_use else capture.peek_webcam(source)
            if picture is not None:
                preview = data_url(small_jpeg(picture, PREVIEW_WIDTH))
                found.append(Webcam(source=source, name=capture.describe(source), preview=preview))
    return found


@router.put("/camera")
def choose_camera(site: TheSite, choice: CameraChoice) -> SetupView:
    """Use this camera from now on, and next week. A webcam is remembered by its name."""
    source = choice.source and choice.source.strip()
    if source and capture.is_film(source):
        raise UpcardError("Give a webcam's number, a stream's URL or 'phone'. A video file needs --camera.")
    site.session.choose_camera(source or None)
    return setup_view(site)


@router.put("/camera/pause", status_code=204)
def pause_camera(session: TheSession, switch: Switch) -> None:
    """Keep what lies on the table out of the night, as during a deck check. Unless repeated, it lapses in 8 seconds."""
    if camera := session.camera:
        camera.pause(switch.on)


@router.post("/camera/frames", status_code=204)
def post_frame(session: TheSession, frame: PictureBody) -> None:
    """One frame, as a JPEG, when the camera is `phone`."""
    camera = session.camera
    if not (camera and camera.name == capture.PHONE and isinstance(camera.source, capture.PushedSource)):
        raise UpcardError("Choose 'A phone' as the camera on the host's console.")
    camera.source.push(decode_picture(frame, MAX_FRAME_PIXELS))


@router.get("/camera/picture", response_class=JpegResponse)
def get_live_picture(session: TheSession, width: Annotated[int, Query(ge=64, le=3840)] = 1280) -> Response:
    """The newest frame."""
    return JpegResponse(small_jpeg(session.newest_picture(), width), headers={"cache-control": "no-store"})


@router.get("/camera/marks", response_model=list[model_of(Mark)])  # type: ignore[misc]
def get_marks(session: TheSession) -> Response:
    """The cards and chips that the camera is following, placed by fractions of the picture's width and height."""
    with session.watcher() as watcher:
        return json_response(as_json(watcher.marks()))


def data_url(jpeg: bytes) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()


def small_jpeg(picture: Picture, width: int) -> bytes:
    scale = min(width / picture.shape[1], 1)
    size = round(picture.shape[1] * scale), max(round(picture.shape[0] * scale), 1)
    return cv2.imencode(".jpg", cv2.resize(picture, size), [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
