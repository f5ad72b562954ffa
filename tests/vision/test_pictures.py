import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from upcard.engine.errors import UpcardError
from upcard.vision.pictures import decode_picture, load_picture


def sample():
    """Red on the left, blue on the right, wider than tall."""
    image = Image.new("RGB", (96, 64), (200, 30, 30))
    image.paste((30, 30, 200), (48, 0, 96, 64))
    return image


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def assert_is_the_sample(picture):
    assert (picture.shape, picture.dtype) == ((64, 96, 3), np.uint8)
    assert np.abs(picture[32, [20, 76]].astype(int) - [(30, 30, 200), (200, 30, 30)]).max() < 12


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "TIFF", "BMP", "GIF"])
def test_every_common_format_gives_the_same_pixels(kind):
    assert_is_the_sample(decode_picture(saved(sample(), kind)))


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "WEBP"])
def test_a_phone_held_upright_is_turned_back(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert_is_the_sample(decode_picture(saved(sample().rotate(90, expand=True), kind, exif=exif.tobytes())))


def test_cmyk_is_converted():
    assert_is_the_sample(decode_picture(saved(sample().convert("CMYK"), "JPEG")))


def test_a_phones_multi_picture_jpeg_gives_its_first():
    assert_is_the_sample(
        decode_picture(saved(sample(), "MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))]))
    )


@pytest.mark.parametrize("grey", [np.full((8, 8), 100, np.uint8), np.full((8, 8), 100 * 257, np.uint16)])
def test_grey_keeps_its_level_at_any_depth(grey):
    assert decode_picture(saved(Image.fromarray(grey), "PNG"))[0, 0].tolist() == [100] * 3


def test_transparency_shows_as_white():
    assert decode_picture(saved(Image.new("RGBA", (8, 8), (0, 0, 0, 0)), "PNG"))[0, 0].tolist() == [255] * 3


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a JPEG"),
        (b"hello", "not a JPEG"),
        (saved(Image.effect_noise((64, 64), 50), "JPEG")[:900], "cut short"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(UpcardError, match=cause):
        decode_picture(data)


def test_too_many_pixels_are_refused_from_the_header():
    png = saved(sample(), "PNG")
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + png[24:29]
    with pytest.raises(UpcardError, match="megapixels"):
        decode_picture(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


def test_a_path_may_have_spaces_and_accents(tmp_path):
    sample().save(path := tmp_path / "soirée à la maison.png")
    assert_is_the_sample(load_picture(path))
