"""The pages, and the source that the AGPL promises to everyone who uses them."""

import io
import zipfile
from functools import cache
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

PAGES = Path(__file__).parents[2] / "pages"
PACKAGES = ("api", "engine", "models", "vision")

router = APIRouter(include_in_schema=False)


@router.get("/")
def scoreboard() -> Response:
    return FileResponse(PAGES / "scoreboard.html")


@router.get("/host")
def console() -> Response:
    return FileResponse(PAGES / "host.html")


@router.get("/me")
def seat() -> Response:
    return FileResponse(PAGES / "seat.html")


@router.get("/camera")
def camera() -> Response:
    return FileResponse(PAGES / "camera.html")


@router.get("/favicon.ico")
def icon() -> Response:
    return FileResponse(PAGES / "shared" / "logo.svg")


@router.get("/source")
def source() -> Response:
    """The very code that is running, so the link holds offline and for a changed copy."""
    headers = {"content-disposition": 'attachment; filename="upcard-source.zip"'}
    return Response(_source_archive(), media_type="application/zip", headers=headers)


@cache
def _source_archive() -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as files:
        for package in PACKAGES:
            folder = Path(import_module(f"upcard.{package}").__path__[0])
            for path in sorted(folder.rglob("*")):
                if path.is_file() and "__pycache__" not in path.parts:
                    files.write(path, Path("upcard", package, path.relative_to(folder)))
        installed = distribution("upcard")
        files.writestr("upcard/METADATA", str(installed.metadata))
        for licence in (file for file in installed.files or () if file.name == "LICENSE"):
            files.writestr("upcard/LICENSE", licence.read_text("utf-8"))
    return archive.getvalue()
