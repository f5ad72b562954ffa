"""How well beans and buttons are counted: `python tests/benchmarks/beans.py [FOLDER OF COIN PHOTOS]`.

Each kind is taught on each of six drawn tables, seen from above with a card 120 pixels long. Handfuls of 1 to 10 are
then spread so that some touch, and heaps of 6 to 15 are laid on each other.
The coins are real pixels, cut out of one photo.
"""

import sys
from collections import Counter
from pathlib import Path
from random import Random

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import beans
from support.pictures import Table

from upcard.engine.errors import UpcardError
from upcard.models.art import surfaces
from upcard.vision.camera_model import CARD_LENGTH
from upcard.vision.recogniser import Recogniser

CARD, SIZE = 120, (1920, 1080)
SPOTS = [(x, y) for x in range(240, 1800, 360) for y in (270, 540, 810)]
CLOTHS = (surfaces.felt, surfaces.felt, surfaces.wood, surfaces.wood, surfaces.plain, surfaces.gingham)


def coins(folder):
    """Four coins on dark leather, each made 18 mm across."""
    photo = cv2.imread(str(folder / "34.jpg"))
    mask = cv2.morphologyEx((photo[..., 0] > 110).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5)))
    cut_out = []
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if 1000 < cv2.contourArea(outline) < 5000:
            x, y, width, height = cv2.boundingRect(outline)
            alpha = cv2.fillConvexPoly(np.zeros_like(mask), cv2.convexHull(outline), 255)
            cut_out.append(
                cv2.resize(np.dstack([photo, alpha])[y : y + height, x : x + width], (18 * beans.DRAWN_AT,) * 2)
            )

    def sprite(rng):
        return rng.choice(cut_out)

    sprite.length = 18
    return sprite


def measure(recogniser, kind, seed, cloth):
    rng, table, scale = Random(seed), Table(card_height=CARD), CARD / CARD_LENGTH
    bare = cloth(rng, *SIZE)
    table.picture = bare.copy()
    try:
        recogniser.teach_beans(beans.blurred(beans.shown(table, kind, (900, 500)), rng), "bean")
    except UpcardError:
        return Counter(refused=1)
    watch, picture, tally = beans.BeanWatch(recogniser.beans(), beans.blurred(bare, rng)), bare.copy(), Counter()
    counts = [*range(1, 11), *(rng.randint(6, 15) for _ in SPOTS[10:])]
    for number, (count, at) in enumerate(zip(counts, SPOTS, strict=True)):
        apart = kind.length * scale * (1.0 if number < 10 else 0.35)
        beans.lay(picture, kind, beans.scattered(count, at, apart, rng), scale, rng)
    seen = watch.show(beans.blurred(picture, rng))
    for number, (count, at) in enumerate(zip(counts, SPOTS, strict=True)):
        here = [stack for stack in seen if np.hypot(*np.subtract(stack.at, at)) < 130]
        exact, sure = sum(len(stack.colours) for stack in here) == count, all(stack.counted for stack in here)
        if number < 10:
            tally.update(handfuls=1, exact=exact, doubted=not sure, sure_and_wrong=sure and not exact)
        else:
            tally.update(heaps=1, heaps_doubted=not sure)
    return tally


if __name__ == "__main__":
    kinds = {name.lower(): getattr(beans, name) for name in dir(beans) if name.endswith(("_BEANS", "_BUTTONS"))}
    reader = Recogniser()
    reader.expect_colours(["bean"])
    kinds |= {"coins": coins(Path(sys.argv[1]))} if sys.argv[1:] else {}
    for name, kind in kinds.items():
        print(name, dict(sum((measure(reader, kind, *each) for each in enumerate(CLOTHS)), Counter())), flush=True)
