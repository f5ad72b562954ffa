"""What lamps, lenses and codecs do to a clean picture."""

from random import Random

import cv2
import numpy as np

from upcard.models.art.paint import Image, log_uniform, noise, polygon

HALF_COLOUR, FULL_COLOUR = cv2.IMWRITE_JPEG_SAMPLING_FACTOR_420, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444


def photograph(picture: Image, rng: Random, detail: float, gentle: bool = False, punchy: bool = False) -> bytes:
    """Return a JPEG. `detail` is the size in pixels of the finest marks that must stay legible.

    `gentle` relights it only now and then, as suits a real photo, which has had its own lamp already. `punchy` is a
    phone's rendering, with local contrast lifted hard.
    """
    light = picture.astype(np.float32)
    if not gentle or (rng.random() < 0.5 and np.percentile(picture, 95) > 150):
        light = _light(light, rng)
    # The coarser levels of the finder's pyramid are sharper and cleaner than any camera's own pixels.
    crisp = rng.random() < 0.3
    if rng.random() < 0.12:
        light = _fringed(light, rng)
    developed = _process(light if crisp else _focus(light, rng, detail), rng, punchy or rng.random() < 0.08)
    quality = rng.randint(85 if crisp else int(np.clip(75 - 18 * detail, 22, 60)), 96)
    return _compress(developed, quality, rng.choice([HALF_COLOUR, FULL_COLOUR]))


def sharp_photograph(picture: Image, rng: Random) -> bytes:
    """Return a JPEG from a camera that resolves every pixel, as one does whose larger sensor is scaled down."""
    height, width = picture.shape[:2]
    light = picture * np.float32(rng.choice([1, rng.uniform(0.5, 1.1)])) + rng.uniform(0, 8)
    light += noise(rng, width, height, rng.choice([1, 1.5]))[..., None] * rng.uniform(1, 3)
    return _compress(light, 98, FULL_COLOUR)


def webcam_photograph(picture: Image, rng: Random) -> bytes:
    """Return a frame of a cheap camera's video: soft, under a household lamp, with its colour softer still."""
    height, width = picture.shape[:2]
    planes = cv2.cvtColor(cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 1.05)), cv2.COLOR_BGR2YCrCb)
    planes[..., 1:] = cv2.GaussianBlur(planes, (0, 0), rng.uniform(0.3, 1.3))[..., 1:]
    warmth = rng.choice([0, rng.uniform(-0.05, 0.2)])
    lamp = rng.uniform(0.5, 1.08) * np.exp([-1.5 * warmth, -0.4 * warmth, 0], dtype=np.float32)
    soft = cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR) * lamp
    soft += cv2.merge([noise(rng, width, height) for _ in range(3)]) * log_uniform(rng, 0.4, 4.5)
    return _compress(soft, rng.randint(62, 94), HALF_COLOUR)


def _light(picture: Image, rng: Random) -> Image:
    height, width = picture.shape[:2]
    gain = np.exp(noise(rng, width, height, rng.uniform(60, 200)) * rng.uniform(0, 0.2))
    if rng.random() < 0.3:
        shade = np.zeros((height, width), np.uint8)
        polygon(shade, [(rng.uniform(-0.4, 1.4) * width, rng.uniform(-0.4, 1.4) * height) for _ in range(4)], [255])
        softness = rng.randint(2, 24)
        gain *= 1 - cv2.blur(shade, (softness, softness)).astype(np.float32) * (rng.uniform(0.15, 0.6) / 255)
    picture *= cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR)
    if rng.random() < 0.22:
        glare = np.clip(noise(rng, width, height, rng.uniform(20, 80)) * 0.45 - 0.05, 0, rng.uniform(0.3, 0.72))
        picture += (250 - picture) * cv2.cvtColor(glare, cv2.COLOR_GRAY2BGR)
    exposure = rng.choice([rng.uniform(0.72, 1.08), rng.uniform(0.72, 1.08), log_uniform(rng, 0.3, 1.75)])
    warmth, tint = rng.gauss(0, 0.08), rng.gauss(0, 0.025)
    saturation = rng.choice([rng.uniform(0.8, 1.2), rng.uniform(0.4, 1.3)])
    colour = np.diag(np.exp([-warmth, tint, warmth])) @ (np.eye(3) * saturation + (1 - saturation) / 3)
    haze = rng.random() ** 3 * 0.48
    return cv2.transform(picture, np.column_stack([colour * (1 - haze), np.full(3, 220 * haze)]) * exposure)


def _fringed(picture: Image, rng: Random) -> Image:
    """A cheap lens shifts red against blue, which looks like a sliver of another chip."""
    blue, green, red = cv2.split(picture)
    shift = np.array([rng.gauss(0, 0.25), rng.gauss(0, 0.25)])
    size, middle = picture.shape[1::-1], (np.array(picture.shape[1::-1]) - 1) / 2
    return cv2.merge(
        [cv2.getRectSubPix(blue, size, middle - shift), green, cv2.getRectSubPix(red, size, middle + shift)]
    )


def _focus(picture: Image, rng: Random, detail: float) -> Image:
    if rng.random() < 0.12:
        streak = np.zeros((9, 9), np.uint8)
        reach = np.clip([rng.gauss(0, 0.45 * detail), rng.gauss(0, 0.45 * detail)], -3, 3)
        polygon(streak, [4 - reach, 4 + reach], [255], 1, closed=False)
        return cv2.filter2D(picture, -1, streak / np.float32(streak.sum()))
    return cv2.GaussianBlur(picture, (0, 0), 0.3 + rng.random() ** 2 * 0.5 * detail)


def _process(picture: Image, rng: Random, punchy: bool) -> Image:
    height, width = picture.shape[:2]
    if rng.random() < 0.6:
        grain, level = rng.choice([1, 1, 1.7]), rng.random() ** 2 * 0.055 * cv2.mean(picture)[1] + 1
        picture += cv2.merge([noise(rng, width, height, grain) * level for _ in range(3)])
    if rng.random() < 0.35:
        amount = rng.uniform(0.3, 1.4)
        picture = cv2.addWeighted(
            picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2)), -amount, 0
        )
    developed = cv2.convertScaleAbs(np.maximum(picture, 0))
    if punchy:
        amount, reach = rng.uniform(0, 1), rng.randint(7, 31)
        developed = cv2.addWeighted(developed, 1 + amount, cv2.blur(developed, (reach, reach)), -amount, 0)
        hue = cv2.cvtColor(developed, cv2.COLOR_BGR2YCrCb)
        hue[..., 0] = cv2.createCLAHE(rng.uniform(1, 4), (4, 4)).apply(cv2.extractChannel(hue, 0))
        developed = cv2.cvtColor(hue, cv2.COLOR_YCrCb2BGR)
    return cv2.LUT(developed, (np.linspace(0, 1, 256) ** log_uniform(rng, 0.72, 1.45) * 255).astype(np.uint8))


def _compress(picture: Image, quality: int, chroma: int) -> bytes:
    settings = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, chroma]
    return cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), settings)[1].tobytes()
