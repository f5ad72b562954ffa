"""Keeps the camera model up to date from what each look has seen."""

import math
from collections import deque
from statistics import median

from upcard.vision.calibration import fit_camera
from upcard.vision.camera_model import CARD_LENGTH, CameraModel
from upcard.vision.geometry import middle, squash
from upcard.vision.places import Places
from upcard.vision.sight import ChipStack, Point, SeenCard, Sight

PLACES, ONE_PLACE = 60, 0.25  # that are remembered, and the size of each in card lengths
REMEMBERED = 60  # readings
SURE = 0.65
PLAIN_INDEX = 0.97  # the confidence from which a lone index may set the scale
ENOUGH_CARDS, ENOUGH_THINGS = 2, 3
REFIT_AFTER = 0.15  # the share of the places that must be new
PLAIN = 0.99  # the confidence that most designs are read with; a third of the readings must have it
LARGEST_INDEX = 24.0  # millimetres: a jumbo one counts as smaller, or the chips would shrink out of the finder's sight
# Guesses for the time before the first card.
CARD_PER_PICTURE = 0.06
USUAL_INDEX = 18.5


class Survey:
    """In table pixels."""

    def __init__(self, size: Point) -> None:
        self._size = size
        self.camera = CameraModel.overhead(CARD_PER_PICTURE * max(size))
        self.card_length = CARD_PER_PICTURE * max(size)  # amid the cards, with half the slant counted
        self.chip_radius = self.card_length / CARD_LENGTH * self.camera.chip / 2  # amid the chips
        self._cards, self._chips = Places[SeenCard](PLACES), Places[ChipStack](PLACES)
        self._confidences = deque[float](maxlen=REMEMBERED)
        self._index, self._card_readings, self._news = USUAL_INDEX, 0, 0

    @property
    def knows_the_cards(self) -> bool:
        return self._card_readings >= ENOUGH_CARDS

    @property
    def trusted(self) -> CameraModel | None:
        """The camera, once enough has been seen that it can be held against a reading."""
        return self.camera if len(self._cards.votes) + len(self._chips.votes) >= ENOUGH_THINGS else None

    @property
    def chips_read_plainly(self) -> bool:
        return 3 * sum(confidence >= PLAIN for confidence in self._confidences) > len(self._confidences)

    def learn(self, sight: Sight) -> None:
        # Sought at any scale, two chips that touch can pass for the 8 of a huge card.
        alone = SURE if self.knows_the_cards else PLAIN_INDEX
        cards = {card.at: card for card in sight.cards if card.confidence >= (SURE if card.corners[1:] else alone)}
        chips = {chip.at: chip for chip in sight.chips if chip.confidence >= SURE}
        self._news += self._cards.vote(cards, ONE_PLACE * self.card_length)
        self._news += self._chips.vote(chips, ONE_PLACE * self.card_length)
        self._confidences.extend(chip.confidence for chip in sight.chips)
        first_cards = bool(cards) and not self.knows_the_cards
        self._card_readings += len(cards)
        if first_cards or self._news > REFIT_AFTER * (len(self._cards.votes) + len(self._chips.votes)):
            self._refit()

    def index_height(self, at: Point) -> float:
        """The size to read a region for: that of an index along the line of sight, with half its slant undone."""
        return min(self._index * math.sqrt(squash(self.camera.lean_at(at))), LARGEST_INDEX) * float(
            self.camera.scale(at)
        )

    def _refit(self) -> None:
        cards, chips = list(self._cards.votes.values()), list(self._chips.votes.values())
        self.camera, self._news = fit_camera(cards, chips, self._size) or self.camera, 0
        amid_cards, amid_chips = (middle(each.at for each in things) for things in (cards or chips, chips or cards))
        half_slant = math.sqrt(squash(self.camera.lean_at(amid_cards)))
        self.card_length = CARD_LENGTH * float(self.camera.scale(amid_cards)) * half_slant
        self.chip_radius = self.camera.chip / 2 * float(self.camera.scale(amid_chips))
        if indices := [card.corners[0] for card in cards]:
            on_table = self.camera.on_table
            self._index = median(math.dist(on_table(index.top), on_table(index.bottom)) for index in indices)
