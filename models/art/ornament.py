"""Busy print: card backs, court figures and the filigree of aces and chip labels."""

import math
from random import Random

import cv2
import numpy as np

from upcard.models.art.paint import Colour, Image, any_colour, blend, filled, hsv, mix, noise, polygon, resized

WHITE = (250, 250, 250)


def scrollwork(rng: Random, width: int, height: int, grain: float) -> Image:
    """A mask of curling lines, mirrored both ways as engravers do."""
    field = noise(rng, width // 2 + 1, height // 2 + 1, grain)
    lines = np.abs(field) < rng.uniform(0.15, 0.45) if rng.random() < 0.7 else field > rng.uniform(0.2, 0.8)
    half = np.hstack([lines, lines[:, ::-1]])
    return resized(np.vstack([half, half[::-1]]).astype(np.uint8) * 255, width, height)


def lattice(rng: Random, width: int, height: int, pitch: float) -> Image:
    rows, columns = np.ogrid[:height, :width]
    x, y = columns * (2 * math.pi / pitch), rows * (2 * math.pi / pitch / rng.uniform(1, 1.7))
    first, second = (np.sin(x + y), np.sin(x - y)) if rng.random() < 0.7 else (np.sin(x), np.sin(y))
    field = rng.choice([np.maximum(first, second) - 0.7, first * second, first + second - 0.6])
    return np.asarray(np.clip(field * 600 + 128, 0, 255), np.uint8)


def back_design(rng: Random, width: int, height: int) -> Image:
    hue = rng.choice([0, 0, 355, 215, 225, 235, 245, rng.uniform(0, 360)])
    ink = hsv(hue, rng.uniform(0.45, 0.95), rng.uniform(0.3, 0.85)) if rng.random() < 0.88 else (30, 30, 30)
    line = mix(WHITE, ink, rng.uniform(0, 0.4)) if rng.random() < 0.85 else hsv(45, 0.6, 0.85)
    design, lines = filled(width, height, ink), filled(width, height, line)
    ornate = rng.random() < 0.65
    pattern = (
        scrollwork(rng, width, height, rng.uniform(3, 9)) if ornate else lattice(rng, width, height, rng.uniform(7, 26))
    )
    if rng.random() < 0.93:
        blend(design, lines, pattern)
    if rng.random() < (0.85 if ornate else 0.3):
        radius = int(width * rng.uniform(0.16, 0.33))
        for y in rng.choice([(0.5,), (0.3, 0.7), (0.3, 0.7)]):
            centre = width // 2, int(y * height)
            cv2.circle(design, centre, radius, rng.choice([ink, ink, line]), -1, cv2.LINE_AA)
            rosette = scrollwork(rng, width, height, rng.uniform(4, 14))
            disc = cv2.circle(np.zeros_like(rosette), centre, int(radius * 0.85), [255], -1)
            blend(design, lines, np.minimum(rosette, disc))
            cv2.circle(design, centre, radius, line, rng.randint(1, 3), cv2.LINE_AA)
    for _ in range(rng.randint(0, 3)):
        inset = rng.randint(1, 22)
        cv2.rectangle(
            design, (inset, inset), (width - inset, height - inset), rng.choice([ink, line]), rng.randint(1, 4)
        )
    return design


def court_figure(rng: Random, width: int, height: int, paper: Colour) -> Image:
    """A two-headed figure in a patchwork robe."""
    black = (35, 30, 30)
    inks = [hsv(0, 0.85, 0.82), hsv(48, 0.8, 0.92), hsv(222, 0.75, 0.55), black, paper, any_colour(rng)]
    size = np.array([width, height])
    robe = filled(width, height, inks[0])
    for _ in range(26):
        patch = (
            np.array([[rng.gauss(0, 0.2), rng.gauss(0, 0.1)] for _ in range(4)])
            + (rng.random(), rng.uniform(0.25, 0.55))
        ) * size
        polygon(robe, patch, rng.choice(inks))
        polygon(robe, patch, black, 1)
    blend(
        robe, filled(width, height, rng.choice(inks[3:5])), scrollwork(rng, width, height, 6) // 4 * rng.randint(1, 3)
    )
    figure, body = filled(width, height, paper), np.zeros((height, width), np.uint8)
    polygon(body, np.array([(0, 0.55), (0.03, 0.34), (0.35, 0.22), (0.7, 0.22), (1, 0.33), (1, 0.55)]) * size, [255])
    crown = rng.uniform(0.3, 0.4)
    polygon(
        figure, np.array([(crown, 0), (crown + 0.5, 0), (crown + 0.42, 0.26), (crown + 0.06, 0.26)]) * size, inks[1]
    )
    blend(figure, robe, body)
    head = int(width * (crown + 0.22)), int(height * 0.16)
    for colour, thickness in ((paper, -1), (black, 1)):
        cv2.ellipse(figure, head, (width // 8, height // 12), 0, 0, 360, colour, thickness, cv2.LINE_AA)
    for across, down in ((-0.05, -0.02), (0.05, -0.02), (0, 0.04)):
        x, y = int(head[0] + across * width), int(head[1] + down * height)
        cv2.line(figure, (x - 3, y), (x + 3, y), black, 2)
    figure[height - height // 2 :] = figure[: height // 2][::-1, ::-1]
    return figure
