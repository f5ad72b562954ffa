"""Finds the chips in a picture: recalls those that were counted before, and fits and counts the rest."""

import statistics

import numpy as np

from upcard.models.weights.formats import CHIP, Place
from upcard.vision.geometry import foreshortening
from upcard.vision.recognition.chips import ChipReader, part_of
from upcard.vision.recognition.colours import Palette
from upcard.vision.recognition.finder import AT_ONE_SCALE, MOST_ZOOM, Find, Finder, distinct
from upcard.vision.recognition.fitting import Fit, Fitter, proposed_place
from upcard.vision.recognition.hints import Hints
from upcard.vision.recognition.indices import point
from upcard.vision.recognition.memory import Counted
from upcard.vision.sight import Box, ChipStack, Picture

BEST_DIAMETER = 60  # pixels, for the finder
NEIGHBOURHOOD = 2.5  # diameters
LOW_DOWN = 55.0  # degrees off vertical, from which a chip crowds the one behind it out of the finder's sight


class ChipSearch:
    def __init__(self, finder: Finder, fitter: Fitter, reader: ChipReader) -> None:
        self._finder, self._fitter, self._reader = finder, fitter, reader

    def stacks(
        self, picture: Picture, box: Box, finds: list[Find], palette: Palette, hints: Hints, closer: bool
    ) -> list[ChipStack]:
        """`closer`: the finds were made at a scale that suits an index, which is small for the columns of a pile."""
        known = hints.stacks.recall(picture, box, palette)
        places = [each.place for each in known]
        fits = self._new_fits(picture, finds, places, hints)
        plain = [fit for fit in fits if fit.plainly_a_chip]
        if any(fit.is_a_stack if closer else fit.tilt > LOW_DOWN for fit in plain):
            taken = places + [fit.place for fit in plain]
            fits += self._new_fits(picture, self._around(picture, box, plain), taken, hints)
        return [*self._reader.read(picture, fits, palette, hints, places), *map(Counted.next_reading, known)]

    def _new_fits(self, picture: Picture, finds: list[Find], known: list[Place], hints: Hints) -> list[Fit]:
        def is_new(place: Place) -> bool:
            return hints.wanted(point(place.top)) and not any(part_of(place, other) for other in known)

        fits = self._fitter.fit(picture, [find for find in distinct(finds, CHIP) if is_new(proposed_place(find))])
        return [fit for fit in fits if is_new(fit.place)]

    def _around(self, picture: Picture, box: Box, fits: list[Fit]) -> list[Find]:
        """Search beside these chips, at their own size and with their slant undone."""
        diameter, tops = (
            statistics.median(fit.place.diameter for fit in fits),
            np.array([fit.place.top for fit in fits]),
        )
        corners = np.array([tops.min(0) - NEIGHBOURHOOD * diameter, tops.max(0) + NEIGHBOURHOOD * diameter])
        left, top, right, bottom = corners.clip(box[:2], box[2:]).astype(int).ravel().tolist()
        if right <= left or bottom <= top:
            return []
        lean = complex(np.mean([fit.lean for fit in fits]))
        slant = foreshortening(lean).diagonal() if abs(lean) > LOW_DOWN else 1
        scale = min(MOST_ZOOM, BEST_DIAMETER / diameter) / slant
        return self._finder.find(picture, (left, top, right, bottom), scale, {CHIP: AT_ONE_SCALE[CHIP]})
