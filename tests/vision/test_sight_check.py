"""The verdict on each seat, and the instructions, which are carried out here to see that they lead to "Ready"."""

import re
from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.kitchen import BLANK, Kitchen, Stand, practised, row

from upcard.vision.looking.registration import Mapping
from upcard.vision.setting_up import coaching
from upcard.vision.setting_up.sight_check import is_dark, judge, stack_advice

RECIPE = Stand()
OVERHEAD = Stand(height=1000, back=100)


def check(kitchen, flat=False, picture=BLANK, sight=None):
    scene = practised(sight or kitchen.sight(), times=1, picture=picture).scene
    verdicts = judge(picture, scene, kitchen.layout(), flat)
    faults = {(each.owner, each.part, each.fault) for each in verdicts if each.fault}
    return faults, coaching.instruction(scene, verdicts, flat), stack_advice(scene, verdicts)


def obeying(stand, instruction):
    numbers = [10 * int(number) for number in re.findall(r"(\d+) cm", instruction)]
    if "behind the dealer's cards" in instruction:
        return Stand(height=numbers[0], back=numbers[1] + 250, focal=stand.focal)
    moves = {
        "Raise the camera": lambda: {"height": stand.height + numbers[0]},
        "Lower the camera": lambda: {"height": stand.height - numbers[0]},
        "back from": lambda: {"back": stand.back + numbers[0]},
        "closer to": lambda: {"back": stand.back - numbers[0]},
        "its left": lambda: {"aim": stand.aim - 80},
        "its right": lambda: {"aim": stand.aim + 80},
        "camera up": lambda: {"aim": stand.aim - 80j, "back": stand.back + 80},
        "camera down": lambda: {"aim": stand.aim + 80j, "back": stand.back - 80},
    }
    [move] = [move for words, move in moves.items() if words in instruction]
    return replace(stand, **move())


@pytest.mark.parametrize("players", [1, 4])
def test_the_recipe_is_ready(players):
    faults, instruction, stacks = check(Kitchen(row(players), RECIPE))
    assert (faults, instruction) == (set(), None)
    assert "can be counted from here" in stacks


@pytest.mark.parametrize(
    ("stand", "first_words"),
    [
        (replace(RECIPE, height=300), "Raise the camera"),
        (replace(RECIPE, height=950), "Lower the camera"),
        (replace(RECIPE, height=500, back=300), "Move the camera"),
        (replace(RECIPE, height=700, back=1200), "Move the camera"),
        (replace(RECIPE, aim=260 - 250j), "Turn the camera a little to its left"),
        (replace(RECIPE, aim=-260 - 250j), "Turn the camera a little to its right"),
        (replace(RECIPE, aim=150j, back=350), "Tip the camera up"),
        (OVERHEAD, "Take the camera to the dealer's side"),
    ],
    ids=["low", "high", "close", "far", "right", "left", "down", "overhead"],
)
def test_doing_as_told_leads_to_ready(stand, first_words):
    said = []
    while (instruction := check(Kitchen(row(4), stand))[1]) and len(said) < 5:
        said.append(instruction)
        stand = obeying(stand, instruction)
    assert said[0].startswith(first_words)
    assert instruction is None, said


def test_from_the_players_side_the_dealers_cards_are_too_small():
    faults, instruction, _ = check(Kitchen(row(4), Stand(back=850, side=180)))
    assert (None, "cards", "too small") in faults
    assert instruction


def test_six_seats_need_4k():
    kitchen, picture = Kitchen(row(6, apart=240), Stand(height=800, back=950)), np.full((2160, 3840, 3), 120, np.uint8)
    faults, instruction, _ = check(kitchen)
    assert {fault for *_, fault in faults} == {"too small"}
    assert "4K" in instruction
    assert check(kitchen, picture=picture, sight=Mapping(2).sight(kitchen.sight()))[0] == set()


def test_a_pile_at_the_edge_is_cut_off_and_one_that_is_missing_is_not_seen():
    assert check(Kitchen(row(4), replace(RECIPE, aim=-260 - 250j)))[0] >= {("D", "pile", "cut off")}
    sight = Kitchen(row(3)[:2]).sight()
    assert check(Kitchen(row(3)), sight=sight)[0] == {("C", "pile", "not seen")}


def test_from_overhead_stacks_cannot_be_counted_which_flat_bets_and_beans_do_not_mind():
    kitchen = Kitchen(row(3), OVERHEAD)
    faults, _, stacks = check(kitchen)
    assert {fault for *_, fault in faults} == {"from above"}
    assert stacks.startswith("Stacks cannot be counted")
    assert check(kitchen, flat=True) == (set(), None, stacks)
    assert check(kitchen, sight=kitchen.sight(chips=False))[0] == set()


def test_glare_is_blamed_on_its_seat_and_a_dark_room_on_the_lamp():
    kitchen = Kitchen(row(3))
    x, y = kitchen.card(kitchen.seats[2][0] + 70 + 40j).at
    glaring = cv2.circle(BLANK.copy(), (round(x), round(y)), 70, (255, 255, 255), -1)
    assert check(kitchen, picture=glaring)[:2] == ({("C", "cards", "glare")}, "Move the lamp to one side.")
    assert check(kitchen, picture=BLANK // 3)[1] == "Switch on a lamp."
    assert (is_dark(BLANK), is_dark(BLANK // 3)) == (False, True)


def test_cards_that_read_badly_are_named():
    kitchen = Kitchen(row(3))
    *others, dealers = (sight := kitchen.sight()).cards
    blurred = replace(sight, cards=(*others, replace(dealers, confidence=0.7)))
    assert check(kitchen, sight=blurred)[0] == {(None, "cards", "blurred")}
