"""Runs the counter over stacks: how many chips each has, and what each layer looks like."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from upcard.models.weights.formats import (
    MOST_CHIPS,
    ROW_STEP,
    SIDE_SCALE,
    TALLEST_STACK,
    Array,
    Place,
    layer_weights,
    side_crop,
    side_rows,
)
from upcard.vision.recognition.network import Network, sigmoid, softmax
from upcard.vision.recognition.seams import follow
from upcard.vision.sight import Picture

FROM_AFAR, IN_A_CLOSE_UP = 2, 4  # looks, at most
SETTLED = 0.99  # the chance of the likeliest count from which another look is not worth its time
HOPELESS = -4.0  # the log odds of being chips below which it is not either
FOOT_ROWS = 5  # a stack that reaches these last rows of its crop goes on below it
FIRST_LOOK = 0.5  # its say, beside those that it helped to place
BY_HEAD, BY_SEAMS = 0.6, 0.35  # the weights of the counter's own log odds, and of following the seams down
CLOSE_UP = 110  # pixels across
BEST_PITCH, MOST_STRETCH = 5.5, 1.8  # rows to a chip
WORTH_FOLLOWING = 3  # chips


@dataclass(frozen=True, slots=True)
class _Look:
    """The counter's outputs for one crop, in their order. See models/recipe/counter.py."""

    is_chip: Array
    counts: Array
    colour: Array
    inks: Array
    error: Array
    inside: Array
    share: Array
    phase: Array
    colours: Array
    bodies: Array

    def count_logits(self) -> Array:
        logits = np.log(softmax(self.counts) + 1e-9)
        if logits.argmax() + 1 < WORTH_FOLLOWING or softmax(logits).max() > SETTLED:
            return np.asarray(logits)
        by_seams = follow(sigmoid(self.inside), self.share, self.phase)[1 : MOST_CHIPS + 1]
        return np.asarray(BY_HEAD * logits + BY_SEAMS * np.log(by_seams + 1e-3))

    def layers(self, number: int) -> Array:
        """If it has so many chips: a row for each, of its colour logits and then its body's ink."""
        chips = sigmoid(self.inside) * self.share
        reached = np.append(0, chips.cumsum()) * number / max(chips.sum(), 1e-6)
        return np.asarray(layer_weights(reached, number) @ np.vstack([self.colours, self.bodies]).T)


class Count:
    """All the looks at one stack. Every other one is mirrored, and each says where the next should be cut."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self._looks: list[_Look] = []
        self._logits: list[Array] = []

    @property
    def is_chip(self) -> float:
        return float(self._mean([look.is_chip for look in self._looks]))

    @property
    def chances(self) -> Array:
        """Of each count from one up."""
        return softmax(self._mean(self._logits))

    @property
    def colour(self) -> Array:
        """The top chip's logits."""
        return self._mean([look.colour for look in self._looks])

    @property
    def inks(self) -> Array:
        """The top chip's body and spots, as they would look in white light."""
        return self._mean([look.inks for look in self._looks])

    def lower_layers(self, number: int) -> tuple[Array, Array]:
        """The colour logits and the inks of the chips under the top one, if there are so many in all."""
        layers = self._mean([look.layers(number) for look in self._looks])[1:]
        return layers[:, :-3], layers[:, -3:]

    @property
    def rows(self) -> int:
        return side_rows(self.place.length * self._stretch)

    def wants_a_look(self) -> bool:
        if not self._looks:
            return True
        most = FROM_AFAR if self.place.diameter < CLOSE_UP else IN_A_CLOSE_UP
        return len(self._looks) < most and self.is_chip > HOPELESS and self.chances.max() < SETTLED

    def crop(self, picture: Picture) -> Array:
        return side_crop(picture, self.place, self.rows, self._stretch)[:, :: self._way]

    def take(self, look: _Look) -> None:
        on_stack = sigmoid(look.inside)
        if on_stack[-FOOT_ROWS:].mean() > 0.3 and self.place.length < TALLEST_STACK:
            self.place = replace(self.place, length=1.5 * self.place.length + 0.3)
            return
        length = int((on_stack > 0.1).sum()) * ROW_STEP / SIDE_SCALE / self._stretch
        self.place = replace(self.place.corrected(look.error, self._way, self._stretch), length=length)
        self._looks.append(look)
        self._logits.append(look.count_logits())

    @property
    def _way(self) -> int:
        return -1 if len(self._looks) % 2 else 1

    @property
    def _stretch(self) -> float:
        """A close-up has detail to spare, so later looks spread its chips over more rows."""
        if self.place.diameter < CLOSE_UP or not self._looks:
            return 1
        first = self._looks[0]
        pitch = 1 / np.average(first.share, weights=sigmoid(first.inside) + 1e-6)
        return float(np.clip(min(BEST_PITCH / pitch, 1 / self.place.squash), 1, MOST_STRETCH))

    def _mean(self, values: list[Array]) -> Array:
        first, *later = values
        return np.asarray(sum(later, FIRST_LOOK * first) / (FIRST_LOOK + len(later)))


class Counter:
    def __init__(self, network: Network) -> None:
        self._network = network

    def count(self, picture: Picture, places: Sequence[Place]) -> list[Count]:
        counts = [Count(place) for place in places]
        while waiting := [count for count in counts if count.wants_a_look()]:
            by_rows = defaultdict(list)
            for count in waiting:
                by_rows[count.rows].append(count)
            for batch in by_rows.values():
                outputs = self._network.run_on_crops([count.crop(picture) for count in batch])
                for count, answer in zip(batch, zip(*outputs, strict=True), strict=True):
                    count.take(_Look(*answer))
        return counts
