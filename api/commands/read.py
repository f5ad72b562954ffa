"""`upcard read`: say what is in photos."""

import argparse
import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from upcard.engine.errors import UpcardError

if TYPE_CHECKING:
    from upcard.vision.sight import Picture, Sight

DRAWN_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser("read", help="name the cards and count the chips in photos")
    parser.add_argument("images", nargs="+", metavar="IMAGE")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each image")
    parser.add_argument("--out", type=Path, metavar="PATH", help="draw what was seen: a folder, or one .jpg or .png")
    parser.add_argument("--weights", type=Path, metavar="FILE", help="another ultralytics model, as .onnx or .pt")
    parser.add_argument("--deck", action="store_true", help="check that the photos together show one whole deck")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from upcard.vision.deck_check import check_deck
    from upcard.vision.pictures import load_picture
    from upcard.vision.recogniser import Recogniser

    drawings = _drawing_paths(args.images, args.out)
    recogniser = Recogniser(min(4, os.cpu_count() or 1), args.weights)
    status, cards = 0, []
    for image, drawing in zip(args.images, drawings, strict=True):
        try:
            picture = load_picture(Path(image))
        except UpcardError as error:
            status = 1
            print(f"upcard: {image}: {error}", file=sys.stderr)
            if args.json:
                print(json.dumps({"image": image, "cards": [], "backs": 0, "chips": {}, "error": str(error)}))
            continue
        sight = recogniser.read(picture)
        cards += list(sight.cards)
        print(json.dumps(_as_json(image, sight)) if args.json else f"{image}: {_as_words(sight)}", flush=True)
        if drawing:
            _save_drawing(picture, sight, drawing)
    if args.deck:
        print(*check_deck(cards).sentences(), sep="\n", file=sys.stderr if args.json else sys.stdout)
    return status


def _as_json(image: str, sight: "Sight") -> dict[str, Any]:
    return {
        "image": image,
        "cards": [
            {"card": str(seen.card), "confidence": round(seen.confidence, 3), "at": [round(value) for value in seen.at]}
            for seen in sight.cards
        ],
        "backs": len(sight.backs),
        "chips": Counter(colour for stack in sight.chips for colour in stack.colours),
        "stacks": [
            {"colours": stack.colours, "counted": stack.counted, "at": [round(value) for value in stack.at]}
            for stack in sight.chips
        ],
    }


def _as_words(sight: "Sight") -> str:
    from upcard.vision.overlay import SURE

    chips = Counter(colour for stack in sight.chips if stack.counted for colour in stack.colours)
    uncounted = [stack.colours[0] for stack in sight.chips if not stack.counted]
    parts = [
        " ".join(f"{seen.card}{'' if seen.confidence >= SURE else '?'}" for seen in sight.cards) or "no cards",
        f"{len(sight.backs)} face down" if sight.backs else "",
        "chips: " + ", ".join(f"{count} {colour}" for colour, count in chips.items()) if chips else "",
        f"spread these stacks out to count them: {', '.join(uncounted)}" if uncounted else "",
    ]
    return "; ".join(filter(None, parts))


def _drawing_paths(images: list[str], out: Path | None) -> list[Path | None]:
    """Where each image's drawing goes. None may replace a photo or another drawing."""
    if out is None:
        return [None] * len(images)
    paths: list[Path] = []
    if out.suffix.lower() in DRAWN_SUFFIXES and not out.is_dir():
        if len(images) > 1:
            raise UpcardError("--out must name a folder when there are several images.")
        paths = [out]
    else:
        copies = Counter[str]()
        for stem in (Path(image).stem for image in images):
            copies[stem.casefold()] += 1
            number = copies[stem.casefold()]
            paths.append(out / (f"{stem}.seen.jpg" if number == 1 else f"{stem}.seen-{number}.jpg"))
    if {path.resolve() for path in paths} & {Path(image).resolve() for image in images}:
        raise UpcardError("--out would draw over a photo that is being read: give another name.")
    return [*paths]


def _save_drawing(picture: "Picture", sight: "Sight", path: Path) -> None:
    from PIL import Image

    from upcard.vision.overlay import draw

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(draw(picture, sight)[..., ::-1]).save(path, quality=90)
    except OSError as error:
        raise UpcardError(f"Cannot write {path}: {error.strerror or error}.") from error
