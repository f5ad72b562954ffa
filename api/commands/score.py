"""`upcard score`: referee a typed game."""

import argparse
import json
from pathlib import Path


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser("score", help="referee a typed game", description="Referee a game in game notation.")
    parser.add_argument("game", type=Path, metavar="GAME.txt")
    parser.add_argument("--table", type=Path, metavar="TABLE.toml", help="the rules and the starting stacks")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each round")
    parser.add_argument("--coach", action="store_true", help="end with each player's costliest decisions")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from upcard.api.table_file import TableFile, read_table
    from upcard.api.text_files import read_text
    from upcard.engine.errors import UpcardError
    from upcard.engine.funds import noting_empty_stacks
    from upcard.engine.notation import MAX_GAME_BYTES, play_game
    from upcard.engine.report import round_json, round_text, standings_text

    table = read_table(args.table) if args.table else TableFile()
    night = play_game(read_text(args.game, MAX_GAME_BYTES), table.opening_events())
    rounds = noting_empty_stacks(night)
    if not rounds:
        raise UpcardError(f"{args.game} holds no rounds.")
    if args.json:
        for result in rounds:
            print(json.dumps(round_json(result)))
        return 0
    print(*map(round_text, rounds), standings_text(night.view().players), sep="\n\n")
    if args.coach:
        lessons = [f"  {lesson.text}" for lesson in night.lessons()]
        print("\nCostliest decisions", *lessons or ["  None: every decision was the best one."], sep="\n")
    return 0
