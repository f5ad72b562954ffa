"""Turns picture files into pixels."""

import io
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.Image import open as open_image  # bound now, since importing ultralytics replaces it

from upcard.engine.errors import UpcardError
from upcard.vision.sight import Picture

MAX_BYTES = 200_000_000
MAX_PIXELS = 210_000_000  # the largest phone cameras have 200 million
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # MAX_PIXELS is checked instead, with a plainer message


def decode_picture(data: bytes, max_pixels: int = MAX_PIXELS) -> Picture:
    """The picture the right way up, in colour, with anything transparent shown over white."""
    if len(data) > MAX_BYTES:
        raise UpcardError(f"The picture is larger than {MAX_BYTES // 10**6} MB.")
    try:
        with open_image(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > max_pixels:
                raise UpcardError(f"The picture has more than {max_pixels // 10**6} megapixels.")
            ImageOps.exif_transpose(image, in_place=True)
            return _pixels(image)
    except UnidentifiedImageError:
        raise UpcardError("This is not a JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP or GIF picture.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise UpcardError("The picture is damaged or cut short.") from error


def load_picture(path: Path) -> Picture:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UpcardError(f"The file cannot be opened: {error.strerror}.") from error
    return decode_picture(data)


def _pixels(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):
        # Pillow would clip 16-bit grey to white.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR), np.uint8)
