"""`upcard replay`: referee a film, or a night that `serve` recorded."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from upcard.engine.errors import UpcardError
from upcard.engine.money import json_number, signed
from upcard.engine.report import round_json, round_text, standings_text

if TYPE_CHECKING:
    from upcard.api.replaying import Replayed
    from upcard.vision.sight import Picture

THREADS = 2  # no scoreboard needs the other core


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser("replay", help="referee a filmed game", description=__doc__)
    parser.add_argument("video", type=Path, help="a video file, or a folder that `serve --record` wrote")
    parser.add_argument("--table", type=Path, help="the table file; a recording has its own")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each round")
    parser.add_argument("--weights", type=Path, metavar="FILE", help="find cards with another model")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from upcard.api.replaying import Replay
    from upcard.api.table_file import read_table
    from upcard.vision import recording
    from upcard.vision.recogniser import Recogniser

    recorded = args.video.is_dir()
    if args.table is None and not recorded:
        raise UpcardError("A video needs a table file that says where everyone sits: add --table TABLE.toml.")
    path = args.table or args.video / recording.TABLE
    table = read_table(path)
    if table.layout is None and not recorded:
        raise UpcardError(f"{path} does not say where the cards land: give cards_at for the dealer and each player.")
    replay = Replay(table, Recogniser(THREADS, args.weights))
    for replayed in replay.rounds(recording.play_back(args.video) if recorded else _frames(args.video)):
        print(_as_json(replayed) if args.json else _as_text(replayed), flush=True)
    night = replay.night
    if night.record(night.round_number).has_cards:
        print(f"upcard: the film ends in the middle of round {night.round_number}.", file=sys.stderr)
    elif night.round_number == 1:
        print("upcard: no round was seen: check that the table file belongs to this film.", file=sys.stderr)
    if night.round_number > 1 and not args.json:
        print(standings_text(night.view().players))
    return 0


def _frames(path: Path) -> Iterator[tuple[float, Picture]]:
    from tqdm import tqdm

    from upcard.vision.video import Video
    from upcard.vision.watcher import MOST_FRAMES

    with Video(path, max_rate=MOST_FRAMES - 1) as video:
        with tqdm(total=round(video.seconds), unit="s", leave=False, disable=None) as progress:
            for seconds, picture in video:
                progress.update(int(seconds) - progress.n)
                yield seconds, picture
        if video.cut_short:
            print(f"upcard: {path} is cut short: it stops at {video.reached:.0f} s.", file=sys.stderr)


def _as_json(replayed: Replayed) -> str:
    line = round_json(replayed.result) | {"seconds": [round(seconds, 1) for seconds in replayed.seconds]}
    line["piles"] = {name: None if pile is None else json_number(pile) for name, pile in replayed.piles.items()}
    if replayed.recorded_net is not None:
        line["recorded_net"] = {name: json_number(net) for name, net in replayed.recorded_net.items()}
    return json.dumps(line)


def _as_text(replayed: Replayed) -> str:
    heading, _, body = round_text(replayed.result).partition("\n")
    began, ended = (f"{int(seconds) // 60}:{int(seconds) % 60:02}" for seconds in replayed.seconds)
    text = f"{heading} ({began} to {ended})\n{body}\n"
    if replayed.recorded_net not in (None, replayed.result.net):
        amounts = ", ".join(f"{name} {signed(net)}" for name, net in (replayed.recorded_net or {}).items())
        text += f"  On the night it was settled otherwise: {amounts}.\n"
    return text
