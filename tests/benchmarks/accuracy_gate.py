"""Measures the `upcard` command on labelled photos, films and rulings, and fails if it falls short of the docs.

python tests/benchmarks/accuracy_gate.py DATA [--altered]

DATA holds score.py, photos/, the folders of films and rulings.toml. Each figure is compared with the row of the same
name in docs/measurements.md.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from PIL import Image

MEASUREMENTS = Path(__file__).parents[2] / "docs" / "measurements.md"
ALTERATIONS = {
    "turned by 90 degrees": lambda image, path: image.transpose(Image.Transpose.ROTATE_90).save(path, "BMP"),
    "at JPEG quality 50": lambda image, path: image.save(path, "JPEG", quality=50),
}
FILM_FIGURES = {
    "cards_right": ("rounds with every card right", True),
    "settled_right": ("rounds settled right", True),
    "right_unasked": ("rounds settled right with no question", True),
    "silently_wrong": ("rounds wrong with no question", False),
    "caught": ("mistakes caught", True),
    "false_fouls": ("false fouls", False),
    "phantom_rounds": ("phantom rounds", False),
    "piles_right": ("piles counted right", True),
    "piles_wrong": ("piles counted wrong", False),
}
FILMS = {
    "casino": ("Real game", "cards_right silently_wrong false_fouls phantom_rounds"),
    "kitchens": ("Kitchens", " ".join(FILM_FIGURES)),
    "games": ("Flat bets", "cards_right settled_right right_unasked caught false_fouls phantom_rounds"),
    "upsets": ("Upsets", "settled_right false_fouls phantom_rounds"),
}
# Processors round differently, which tips a borderline reading. These figures may be short by so much.
SLACK = {"Kitchens: rounds settled right with no question": 1, "Kitchens: piles counted right": 4}


def lines_of(*command):
    return subprocess.run(
        [str(word) for word in command], stdout=subprocess.PIPE, text=True, check=True
    ).stdout.splitlines()


def score(data, what, *paths):
    return Counter(json.loads(lines_of(sys.executable, data / "score.py", what, *paths)[-1]))


def read(images):
    return [json.loads(line) for line in lines_of("upcard", "read", "--json", *images)]


def labels(folder):
    return [json.loads(line) for line in (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()]


def altered(folders, alter, scratch):
    for folder in folders:
        if wanted := [label for label in labels(folder) if "cards" in label]:
            (copy := scratch / folder.name).mkdir()
            (copy / "labels.jsonl").write_text("".join(json.dumps(label) + "\n" for label in wanted), encoding="utf-8")
            for label in wanted:
                alter(Image.open(folder / label["image"]), copy / label["image"])
            yield copy


def figures(data, alterations):
    """Each figure's name, its value, and whether more is better."""
    folders = sorted((data / "photos" / "test").iterdir())
    photos = score(data, "photos", *folders)
    yield "Cards read right", photos["cards_right"], True
    yield "Wrong extra cards", photos["read"] - photos["cards_right"], False
    yield "Flat chips: photos counted exactly", photos["flat_count_exact"], True
    yield "Flat chips: photos with every colour right", photos["flat_colours_exact"], True
    yield "Stacks: photos counted exactly", photos["stack_count_exact"], True
    yield "Stacks: photos with every colour right", photos["stack_colours_exact"], True
    hard = score(data, "photos", *sorted((data / "photos" / "hard").iterdir()))
    yield "Harder photos: cards read right", hard["cards_right"], True
    yield "Harder photos: wrong or extra cards", hard["read"] - hard["cards_right"], False
    yield "Casino bets found", hard["bets_found"], True
    yield "Casino bets counted as labelled", hard["bets_exact"], True
    yield "Other chip photos counted exactly", hard["flat_count_exact"] + hard["stack_count_exact"], True
    for name, alter in alterations.items():
        with tempfile.TemporaryDirectory() as scratch:
            photos = score(data, "photos", *altered(folders, alter, Path(scratch)))
        yield f"Cards read right, {name}", photos["cards_right"], True
        yield f"Wrong extra cards, {name}", photos["read"] - photos["cards_right"], False

    backs = {
        folder / label["image"]: label["backs"] for folder in folders for label in labels(folder) if "backs" in label
    }
    pairs = list(zip(backs.values(), (line["backs"] for line in read(backs)), strict=True))
    yield "Card backs found", sum(min(pair) for pair in pairs), True
    yield "Wrong extra backs", sum(max(0, seen - there) for there, seen in pairs), False
    empty = read(sorted(data.glob("photos/train/no-cards-*/*.jpg")))
    yield "Cards read in photos without any", sum(len(line["cards"]) for line in empty), False
    yield "Chips read in those photos", sum(sum(line["chips"].values()) for line in empty), False

    for folder, (title, keys) in FILMS.items():
        games = score(data, "games", *(path.parent for path in sorted(data.glob(f"{folder}/*/video.mp4"))))
        for key in keys.split():
            name, more_is_better = FILM_FIGURES[key]
            yield f"{title}: {name}", games[key], more_is_better
    yield "Written rulings right", score(data, "rulings", data / "rulings.toml")["rulings_right"], True


def main(data, alterations):
    documented = dict(re.findall(r"^\| ([^|]+?) \| (\d+)\b", MEASUREMENTS.read_text(encoding="utf-8"), re.MULTILINE))
    short = False
    for name, value, more_is_better in figures(data, alterations):
        promised = documented.get(name)
        holds = promised is not None and (int(promised) - value) * (1 if more_is_better else -1) <= SLACK.get(name, 0)
        print(f"{'ok  ' if holds else 'FAIL'} {name}: {value} (the docs say {promised})", flush=True)
        short |= not holds
    return int(short)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--altered", action="store_true", help="read the photos turned and recompressed too")
    args = parser.parse_args()
    sys.exit(main(args.data, ALTERATIONS if args.altered else {}))
