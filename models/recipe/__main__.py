"""`python -m upcard.models.recipe`: train the networks, or write their synthetic data out."""

import argparse
import sys
from pathlib import Path

import cv2

from upcard.engine.errors import UpcardError
from upcard.models.weights import NETWORKS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m upcard.models.recipe", description="Train Upcard's networks.")
    parser.add_argument(
        "run", type=Path, help="a folder for pictures, checkpoints and weights; name it again to resume"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", type=float, default=1, help="scales pictures and steps (default 1)")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--fonts", type=Path, metavar="FOLDER", help="typefaces to letter cards with")
    parser.add_argument("--decks", type=Path, metavar="FOLDER", help="the .svgz decks of gnome-cards-data")
    parser.add_argument(
        "--photos", type=Path, metavar="FOLDER", help="folders of real photos, each with a labels.jsonl"
    )
    parser.add_argument("--start", type=Path, metavar="FOLDER", help="train these exported weights further")
    parser.add_argument("--dataset", type=Path, metavar="FOLDER", help="only write tiles here, in ultralytics' format")
    parser.add_argument("--only", nargs="+", choices=NETWORKS, default=NETWORKS, help="train just these networks")
    args = parser.parse_args()
    try:
        import torch

        from upcard.models.recipe.stages import Recipe
        from upcard.models.recipe.yolo_dataset import write_dataset
    except ImportError:
        parser.exit(1, "Training needs Upcard's train extra: pip install '.[train]'\n")
    torch.set_num_threads(args.threads)
    cv2.setNumThreads(1)
    recipe = Recipe(args.run, args.seed, args.effort, args.fonts, args.decks, args.photos, args.start)
    try:
        if args.dataset:
            print(f"Wrote {write_dataset(recipe.pictures('tiles', 0), args.dataset)}")
        else:
            recipe.make(args.only)
            print(f"The weights are in {args.run / 'weights'}.")
    except (UpcardError, OSError) as error:
        parser.exit(1, f"{error}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
