"""Puts the sight check's verdicts in words, and chooses the one thing that the host should do next."""

import math
from collections.abc import Sequence

import numpy as np

from upcard.vision.camera_model import CameraModel
from upcard.vision.setting_up.placing import Lens, Needs, nearest_stand, stand_behind
from upcard.vision.setting_up.seating import along, in_picture
from upcard.vision.setting_up.sight_check import (
    MOST_TILT,
    OVERHEAD,
    SMALLEST_INDEX,
    SMALLEST_STACK_CHIP,
    Fault,
    Scene,
    Verdict,
    least_tilt,
)

DARK = "The picture is too dark: switch on a lamp."
NO_CARD = "No card can be read: lay a few face up, and if some are there already, bring the camera closer."
# Worst first: what is wrong with {0}, which {1} "is" or "are", and the remedy that leaves the camera where it is.
WORDS: dict[Fault, tuple[str, str]] = {
    "dark": ("{0} {1} too dark.", "Switch on a lamp."),
    "cut off": ("{0} {1} cut off by the edge of the picture.", "Move {0} towards the middle of the table."),
    "from above": ("{0} {1} seen from too high to count a stack.", "Lower the camera, or lay the bets out flat."),
    "too small": ("{0} {1} too small in the picture.", "Bring {0} nearer the camera, or use a 4K camera."),
    "from too low": ("{0} {1} seen from so low that stacks hide each other.", "Raise the camera."),
    "glare": ("There is glare around {0}.", "Move the lamp to one side."),
    "blurred": ("{0} {1} hard to read.", "Wipe the lens, and look for a shadow on {0}."),
    "not seen": ("{0} {1} not in sight.", "Stand {0} behind the bet, clear of hands and mugs."),
}
OF_THE_CAMERA = ("cut off", "from above", "too small", "from too low")
TO_SPARE = 0.02  # of the picture, for a turn to be enough
NEAR_ENOUGH = 80  # millimetres
FROM_BEHIND = 0.7  # the cosine within which the camera looks the way that the dealer does


def worst_first(verdicts: Sequence[Verdict]) -> list[Verdict]:
    return [verdict for fault in WORDS for verdict in verdicts if verdict.fault == fault]


def finding(verdict: Verdict) -> str:
    sentence = WORDS[verdict.fault][0] if verdict.fault else "{0} {1} seen well."
    text = sentence.format(_subject(verdict), "are" if verdict.part == "cards" else "is")
    return text[0].upper() + text[1:]


def remedy(verdict: Verdict) -> str:
    return WORDS[verdict.fault][1].format(_subject(verdict)) if verdict.fault else ""


def instruction(scene: Scene, verdicts: Sequence[Verdict], flat_bets: bool) -> str | None:
    """None when nothing is wrong. A move of the camera is only asked for if it would do for every seat at once."""
    faulty, camera = worst_first(verdicts), scene.camera
    if not faulty or camera is None:
        return None
    if faulty[0].fault not in OF_THE_CAMERA:
        return remedy(faulty[0])
    only_framing = {each.fault for each in faulty if each.fault in OF_THE_CAMERA} == {"cut off"}
    needs = _needs(scene, camera, verdicts, flat_bets)
    turn = _turn(scene, camera, verdicts) if only_framing else None
    return turn or _short_move(scene, camera, needs) or _long_move(scene, camera, needs, verdicts) or remedy(faulty[0])


def _subject(verdict: Verdict) -> str:
    return f"{'the dealer' if verdict.owner is None else verdict.owner}'s {verdict.part}"


def _turn(scene: Scene, camera: CameraModel, verdicts: Sequence[Verdict]) -> str | None:
    """If all would fit in the picture, were the camera only aimed better."""
    seen = np.array([in_picture(camera, place) for each in verdicts for place in each.outline]) / scene.size
    (left, top), (right, bottom) = seen.min(0), seen.max(0)
    if max(right - left, bottom - top) > 1 - TO_SPARE:
        return None
    sides = ("right", "left") if scene.mirrored else ("left", "right")
    beyond = {
        f"Turn the camera a little to its {sides[0]}.": -left,
        f"Turn the camera a little to its {sides[1]}.": right - 1,
        "Tip the camera up a little.": -top,
        "Tip the camera down a little.": bottom - 1,
    }
    return max(beyond, key=beyond.__getitem__)


def _needs(scene: Scene, camera: CameraModel, verdicts: Sequence[Verdict], flat_bets: bool) -> Needs:
    cards = [each for each in verdicts if each.part == "cards"]
    stacks = [each for each in verdicts if each.part != "cards" and scene.has_chips and not flat_bets]
    return Needs(
        outline=np.array([place for each in verdicts for place in each.outline]),
        cards=np.array([each.at for each in cards]),
        indices=np.array([each.outward * scene.index for each in cards]),
        least_index=SMALLEST_INDEX,
        stacks=np.array([each.at for each in stacks], complex),
        least_tilts=np.array([least_tilt(each.part) for each in stacks]),
        most_tilt=MOST_TILT,
        least_scale=SMALLEST_STACK_CHIP / camera.chip,
    )


def _short_move(scene: Scene, camera: CameraModel, needs: Needs) -> str | None:
    """Up or down, or back or forth, whichever is the longer part of the shortest move."""
    overhead = abs(camera.lean) < OVERHEAD
    if overhead and needs.stacks.size:
        return None
    facing = -1j if overhead else -camera.lean / abs(camera.lean)
    across, upright = scene.size if abs(facing.imag) > abs(facing.real) else scene.size[::-1]
    up, back = nearest_stand(needs, Lens(camera.focal, across, upright), camera.height, facing, overhead) or (0, 0)
    if abs(back) > abs(up):
        return f"Move the camera {_cm(back)} {'back from' if back > 0 else 'closer to'} the table, and aim it again."
    return f"{'Raise' if up > 0 else 'Lower'} the camera {_cm(up)}, and aim it again." if up else None


def _long_move(scene: Scene, camera: CameraModel, needs: Needs, verdicts: Sequence[Verdict]) -> str | None:
    """To the dealer's side, from where the seats lie across the picture and all about as far away."""
    dealer, (width, height) = verdicts[0], scene.size
    lens = Lens(camera.focal, max(width, height), min(width, height))
    if (stand := stand_behind(needs, lens, dealer.at, -dealer.outward)) is None:
        return None
    is_there = math.hypot(abs(dealer.at + stand[1] * dealer.outward), stand[0] - camera.height) < NEAR_ENOUGH
    if is_there and width > height:
        return None
    where = f"{_cm(stand[0])} above the table and {_cm(stand[1])} behind the dealer's cards"
    if abs(camera.lean) < OVERHEAD or along(camera.lean / abs(camera.lean), dealer.outward) < FROM_BEHIND:
        return f"Take the camera to the dealer's side: {where}."
    return "Turn the camera on its side, for a wide picture." if height > width else f"Stand the camera {where}."


def _cm(millimetres: float) -> str:
    return f"{abs(millimetres) / 10:.0f} cm"
