"""A frozen corpus of scripted sightings: a line of JSON for each night, with its table, its frames and its truth.

It holds plain numbers, so that it outlives both the simulator's ways and the follower's classes.
"""

import json
import lzma
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

from support.sightings import PIXELS, Followed, ScriptedEyes, covers, place, point, under

from upcard.api.table_file import parse_table
from upcard.engine.cards import read_card
from upcard.engine.report import round_json
from upcard.models.simulator.room import Place
from upcard.models.simulator.stage import Pose, Thing
from upcard.models.simulator.style import Style
from upcard.vision.look import Cover, Look, Patch
from upcard.vision.sight import Back, ChipStack, Corner, SeenCard, Sight

CORPUS = Path(__file__).parents[1] / "vision" / "corpus.jsonl.xz"
RATE = 5


def freeze(nights, errors):
    lines = []
    for staged in nights:
        followed = Followed(staged, errors, RATE)
        followed.eyes = recorder = Recorder(followed.eyes)
        followed.finish()
        seats = {name: [seat.cards, seat.outward] for name, seat in (*staged.places.items(), ("", staged.dealer))}
        truth = [round_json(each.result) | {"seconds": each.seconds} for each in staged.truth]
        night = {"table": staged.table_text(), "seats": seats, "truth": truth, "frames": recorder.frames}
        lines.append(json.dumps(_plain(night), separators=(",", ":")))
    CORPUS.write_bytes(lzma.compress("\n".join(lines).encode(), preset=9 | lzma.PRESET_EXTREME))


def thawed():
    """Each night's truth, and that night as it is followed now."""
    for night in map(json.loads, lzma.decompress(CORPUS.read_bytes()).splitlines()):
        places = {name: Place(*map(place, seat)) for name, seat in night["seats"].items()}
        staged = SimpleNamespace(dealer=places.pop(""), places=places, style=Style(), table_text=night["table"].strip)
        staged.rules, staged.seconds = parse_table(night["table"]).rules, max(map(int, night["frames"])) / RATE
        followed = Followed(staged, rate=RATE)
        followed.eyes = Recalled(staged, night["frames"])
        yield night["truth"], followed.finish()


class Recorder:
    def __init__(self, eyes):
        self.eyes, self.frames = eyes, {}

    def see(self, seconds, again):
        eyes, look = self.eyes, self.eyes.see(seconds, again)
        frame = self.frames[round(seconds * RATE)] = {"arms": eyes.limbs}
        if look:
            frame |= asdict(look.sight) | {"unread": list(map(asdict, look.unread)), "read": eyes.area}
            frame["changed"] = [_shape(thing, pose) for when, thing, pose in eyes.changes if when == seconds]
            frame["lying"] = [[*_shape(thing, pose), eyes.cover_of(thing)] for thing, pose in eyes.lying]
            for card, seen in zip(frame["cards"], look.sight.cards, strict=True):
                card["card"] = str(seen.card)
        return look


class Recalled(ScriptedEyes):
    """It shows what was frozen, whatever the follower now asks to see again."""

    def __init__(self, staged, frames):
        super().__init__(staged, None)
        self.frames, self.began = frames, 0.0

    def see(self, seconds, again):
        frame = self.frames.get(str(round(seconds * RATE)), {"arms": []})
        self.limbs = [tuple(map(place, arm)) for arm in frame["arms"]]
        self.reaches = [*self.reaches[-40:], *((seconds, limb) for limb in self.limbs)]
        if "read" not in frame:
            return None
        self.area = list(map(place, frame["read"]))
        self.changes += [(seconds, *_thing(*shape)) for shape in frame["changed"]]
        self.lying = [(*_thing(*shape), Cover(cover)) for *shape, cover in frame["lying"]]
        cards = (
            SeenCard(read_card(each["card"]), each["confidence"], tuple(each["at"]), _all(Corner, each["corners"]))
            for each in frame["cards"]
        )
        chips = _all(ChipStack, (each | {"lean": place(each["lean"])} for each in frame["chips"]))
        sight = Sight(tuple(cards), _all(Back, frame["backs"]), chips)
        return Look(seconds, sight, self, PIXELS, _all(Patch, frame["unread"]))

    def cover(self, at):
        if any(under(limb, place(at)) for limb in self.limbs):
            return Cover.HIDDEN
        return next((cover for *shape, cover in reversed(self.lying) if covers(*shape, place(at))), Cover.BARE)


def _shape(thing, pose):
    return bool(thing.chips), pose.at, pose.up


def _thing(is_chip, at, up):
    return Thing(chips=("any",) * is_chip), Pose(place(at), place(up))


def _all(kind, entries):
    return tuple(kind(**{name: _tupled(value) for name, value in entry.items()}) for entry in entries)


def _tupled(value):
    return tuple(map(_tupled, value)) if isinstance(value, list) else value


def _plain(value):
    """Places become whole pixels, and chances keep three decimals."""
    match value:
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case tuple((float(), float())) | complex():
            return [round(each) for each in (point(value) if isinstance(value, complex) else value)]
        case list() | tuple():
            return list(map(_plain, value))
    return round(value, 3) if isinstance(value, float) else value
