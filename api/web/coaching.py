"""The sight check as the pages get it: a verdict to draw on each part of each seat, and one instruction."""

from typing import Annotated

import cv2
import numpy as np
from fastapi import Query
from pydantic import BaseModel, Field

from upcard.api.live.setup import Table
from upcard.vision.setting_up import coaching
from upcard.vision.setting_up.seating import in_picture
from upcard.vision.setting_up.sight_check import Fault, Part, Scene, Verdict, is_dark, judge, stack_advice
from upcard.vision.sight import Picture, Point

FlatBets = Annotated[bool, Query(description="Bets are laid out flat, so it is no fault if stacks cannot be counted.")]


class PartInSight(BaseModel):
    player: str | None = Field(description="Null for the dealer.")
    part: Part
    outline: list[Point] = Field(description="In fractions of the picture's width and height.")
    fault: Fault | None
    finding: str


class Coaching(BaseModel):
    problems: list[str] = Field(description="What to mend, the worst first. None means ready.")
    instruction: str | None = Field(description="The one thing to do next. Null means ready.")
    verdicts: list[PartInSight] = Field(description="The dealer's cards, then each seat's cards, bet and pile.")
    stacks: str = Field(description="Whether stacked chips can be counted from here.")


def coach(picture: Picture, scene: Scene, table: Table, flat_bets: bool, hindrances: list[str]) -> Coaching:
    """`hindrances` are to be mended before anything that the picture shows."""
    layout = table.layout()
    verdicts = judge(picture, scene, layout, flat_bets) if layout else []
    if not hindrances and not scene.has_cards:
        hindrances = [coaching.DARK if is_dark(picture) else coaching.NO_CARD]
    findings = (f"{coaching.finding(each)} {coaching.remedy(each)}" for each in coaching.worst_first(verdicts))
    return Coaching(
        problems=[*hindrances, *findings],
        instruction=hindrances[0] if hindrances else coaching.instruction(scene, verdicts, flat_bets),
        verdicts=[_drawn(verdict, scene) for verdict in verdicts],
        stacks=stack_advice(scene, verdicts),
    )


def _drawn(verdict: Verdict, scene: Scene) -> PartInSight:
    assert scene.camera
    points = np.array([in_picture(scene.camera, place) for place in verdict.outline]) / scene.size
    hull = cv2.convexHull(points.astype(np.float32)).reshape(-1, 2).tolist()
    outline = [(round(x, 3), round(y, 3)) for x, y in hull]
    finding = coaching.finding(verdict)
    return PartInSight(player=verdict.owner, part=verdict.part, outline=outline, fault=verdict.fault, finding=finding)
