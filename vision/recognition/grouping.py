"""Groups corner indices into physical cards.

Geometry decides which corners can share a card: they point at one middle, lie square to each other, and fill different
corners of it. Their print only weighs in after that, so twins stay two cards and a misread corner adds none.
"""

import itertools
import math
from dataclasses import replace

import numpy as np

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.models.weights.formats import Array
from upcard.vision.calibration import card_size_ratio
from upcard.vision.camera_model import CameraModel
from upcard.vision.geometry import Footprint, minus, plus
from upcard.vision.sight import Corner, SeenCard

LEAST_CONFIDENCE = 0.5  # that a card is there, over all its corners
# A link is made when its log odds are above zero. It starts at PERFECT_FIT and loses one for each of these steps.
PERFECT_FIT = 2.2
MIDDLES_APART = 0.14  # in distances from a corner to the middle
OUT_OF_SQUARE = math.radians(16)
HEIGHTS_DIFFER = 0.22  # as a log ratio
FURTHEST_MIDDLES = 0.85
MISJUDGED = 1.7  # the most that one corner is wrong about its card's size, if it is a card's at all
MISREAD = 0.03  # how often even a confident corner is wrong
SURE, ODD_SIZE = 0.9, 1.6
SURE_OF_SIDE = 0.85
WRONG_SIDE = 2.0  # the log odds against a corner having been taken for one of the card's other side


def group_corners(corners: list[Corner], camera: CameraModel | None = None) -> list[SeenCard]:
    groups = _with_strays_joined(_linked(corners))
    if camera:
        sized = [_of_the_tables_size(corner, camera) for corner in corners]
        groups = min(groups, _with_strays_joined(_linked(sized)), key=len)  # the camera may be wrong, so it must help
        groups = [card if len(card) > 1 else [_of_the_tables_size(card[0], camera)] for card in groups]
    cards = _one_for_each_outline([card for card in map(_card, groups) if card.presence >= LEAST_CONFIDENCE])
    heights = [card.corners[0].height for card in cards if card.presence >= SURE]
    return [card for card in cards if card.presence >= SURE or _borne_out(card, heights)]


def _one_for_each_outline(cards: list[SeenCard]) -> list[SeenCard]:
    """Of two cards in one outline, the upper would hide the lower."""
    kept: list[SeenCard] = []
    for card in sorted(cards, key=lambda card: -card.confidence):
        if other := next((other for other in kept if _are_two_ends(card, other)), None):
            kept[kept.index(other)] = _card([*other.corners, *card.corners])
        elif not any(_is_print_on(card, other) for other in kept):
            kept.append(card)
    return kept


def _are_two_ends(one: SeenCard, other: SeenCard) -> bool:
    """Under a near lens, each end of a card sees it as a different size."""
    if one.card != other.card:
        return False
    turns = (_turn(first, second) for first in one.corners for second in other.corners)
    facing = min(turns) > math.pi / 2
    return facing and (_shows_within(one, other, 1.05) or _shows_within(other, one, 1.05))


def _is_print_on(card: SeenCard, other: SeenCard) -> bool:
    whole = any(_turn(other.corners[0], corner) > math.pi / 2 for corner in other.corners)
    return (
        whole
        and math.dist(card.at, other.at) < math.hypot(*other.corners[0].halves[0])
        and _shows_within(card, other, 0.9)
        and _shows_within(other, card, 1)
    )


def _shows_within(card: SeenCard, other: SeenCard, scale: float) -> bool:
    return all(Footprint.of_card(other).holds(corner.at, scale) for corner in card.corners)


def _of_the_tables_size(corner: Corner, camera: CameraModel) -> Corner:
    """Where a card's edges hardly show, a jumbo index puts its middle as far off as a small index would."""
    ratio = card_size_ratio(_card([corner]), camera)
    return _resized(corner, 1 / ratio) if 1 / MISJUDGED < ratio < MISJUDGED else corner


def _resized(corner: Corner, times: float) -> Corner:
    """With its card grown about the index."""
    end, side = (plus((0, 0), half, times) for half in corner.halves)
    return replace(corner, centre=plus(corner.top, minus(corner.centre, corner.top), times), halves=(end, side))


def _borne_out(card: SeenCard, heights: list[float]) -> bool:
    """A doubtful index needs a second corner, or sure cards of about its size."""
    if not heights:
        return len(card.corners) > 1
    return 1 / ODD_SIZE < card.corners[0].height / float(np.median(heights)) < ODD_SIZE


def _linked(corners: list[Corner]) -> list[list[Corner]]:
    links = {
        (first, second): _link(corners[first], corners[second])
        for first, second in itertools.combinations(range(len(corners)), 2)
    }
    groups = {number: [number] for number in range(len(corners))}
    for (first, second), odds in sorted(links.items(), key=lambda link: -link[1]):
        if odds <= 0:
            break
        joined = sorted({*groups[first], *groups[second]})
        if len(joined) <= 4 and all(links[pair] > -math.inf for pair in itertools.combinations(joined, 2)):
            groups.update(dict.fromkeys(joined, joined))
    return [[corners[number] for number in group] for first, group in groups.items() if group[0] == first]


def _with_strays_joined(cards: list[list[Corner]]) -> list[list[Corner]]:
    """Beside another white card, a corner can look for its own on the wrong side. Lone ones try the other."""
    four_corners = any(len(card) > 1 and corner.on_right > SURE_OF_SIDE for card in cards for corner in card)
    for stray in sorted((card for card in cards if len(card) == 1), key=lambda card: abs(card[0].on_right - 0.5)):
        if len(stray) > 1 or not (four_corners or stray[0].on_right > 1 - SURE_OF_SIDE):
            continue
        mirrored = _on_the_other_side(stray[0])
        for card in cards:
            links = [_link(mirrored, corner) for corner in card]
            if card is not stray and 0 < len(card) < 4 and max(links) > WRONG_SIDE and min(links) > -math.inf:
                card.append(mirrored)
                stray.clear()
                break
    return [card for card in cards if card]


def _on_the_other_side(corner: Corner) -> Corner:
    end, side = corner.halves
    across = np.linalg.solve(np.transpose(corner.halves), minus(corner.centre, corner.top))[1]
    centre = plus(corner.centre, side, -2 * float(across))
    return replace(corner, centre=centre, halves=(end, (-side[0], -side[1])), on_right=float(corner.on_right < 0.5))


def _link(first: Corner, second: Corner) -> float:
    """Log odds that two corners belong to one card; minus infinity if they cannot."""
    reach = (math.dist(first.at, first.centre) + math.dist(second.at, second.centre)) / 2
    apart = math.dist(first.centre, second.centre) / max(reach, 1)
    if apart > FURTHEST_MIDDLES:
        return -math.inf
    turn = _turn(first, second)
    same_end = turn < math.pi / 2
    sides_differ = first.on_right * (1 - second.on_right) + second.on_right * (1 - first.on_right)
    if same_end and (sides_differ < 0.2 or math.dist(first.at, second.at) < 0.5 * reach):
        return -math.inf
    misfit = (
        apart / MIDDLES_APART
        + (min(turn, math.pi - turn) / OUT_OF_SQUARE) ** 2
        + (math.log(first.height / second.height) / HEIGHTS_DIFFER) ** 2
    )
    ranks = len(RANKS) * _tempered(first, first.ranks) @ _tempered(second, second.ranks)
    suits = len(SUITS) * _tempered(first, first.suits) @ _tempered(second, second.suits)
    return PERFECT_FIT - misfit + math.log(ranks * suits)


def _turn(first: Corner, second: Corner) -> float:
    return abs(math.remainder(_bearing(first) - _bearing(second), math.tau))


def _bearing(corner: Corner) -> float:
    return math.atan2(corner.bottom[1] - corner.top[1], corner.bottom[0] - corner.top[0])


def _tempered(corner: Corner, probabilities: tuple[float, ...]) -> Array:
    trust = (1 - MISREAD) * corner.confidence
    return np.array([trust * share + (1 - trust) / len(probabilities) for share in probabilities])


def _card(corners: list[Corner]) -> SeenCard:
    ranks = np.prod([np.array(corner.ranks) ** corner.confidence + 1e-4 for corner in corners], 0)
    suits = np.prod([np.array(corner.suits) ** corner.confidence + 1e-4 for corner in corners], 0)
    x, y = np.mean([corner.centre for corner in corners], 0).tolist()
    # Opposite corners fix the middle and the size exactly; any others only guess them.
    if len(corners) == 4 or (len(corners) == 2 and abs(corners[0].on_right - corners[1].on_right) < 0.5):
        x, y = np.mean([corner.at for corner in corners], 0).tolist()
        corners = [_resized(each, math.dist(each.top, (x, y)) / math.dist(each.top, each.centre)) for each in corners]
    card = Card(RANKS[int(ranks.argmax())], SUITS[int(suits.argmax())])
    seen = SeenCard(card, 1, (x, y), tuple(sorted(corners, key=lambda corner: -corner.confidence)))
    return replace(seen, confidence=float(seen.presence * ranks.max() / ranks.sum() * suits.max() / suits.sum()))
