"""`upcard nights`: list, export and delete stored nights."""

import argparse
import json
import sys
from pathlib import Path

from upcard.engine.errors import UpcardError

FORM_BY_SUFFIX = {".csv": "csv", ".json": "json"}


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser("nights", help="list, export or delete stored nights")
    parser.add_argument("action", nargs="?", default="list", choices=("list", "export", "delete"))
    parser.add_argument(
        "night", nargs="?", metavar="NIGHT", help="an id from the list; export takes the latest if none"
    )
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="where nights are stored")
    parser.add_argument("--json", action="store_true", help="list: print one JSON line for each night")
    parser.add_argument("--format", choices=("notation", "csv", "json"), help="export: by default, as --out ends")
    parser.add_argument("--out", type=Path, metavar="FILE", help="export: write here, not to standard output")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    {"list": _list, "export": _export, "delete": _delete}[args.action](args)
    return 0


def _list(args: argparse.Namespace) -> None:
    from upcard.api.store import Store
    from upcard.engine.codec import as_json
    from upcard.engine.money import signed

    store = Store(args.data)
    nights = store.list()
    if not nights and not args.json:
        print(f"No nights are stored in {store.folder}.")
    for night in nights:
        if args.json:
            print(json.dumps(as_json(night)))
        elif night.problem:
            print(f"{night.id}  {night.problem}")
        else:
            length = f"{night.rounds} round{'' if night.rounds == 1 else 's'}{'' if night.finished else ' so far'}"
            gains = ", ".join(f"{player.name} {signed(player.gain)}" for player in night.players)
            print(f"{night.id}  {length}  {gains}")


def _export(args: argparse.Namespace) -> None:
    from upcard.api.exports import export
    from upcard.api.store import Store

    store = Store(args.data)
    night_id = args.night or next(iter(store.ids()), None)
    if night_id is None:
        raise UpcardError(f"No nights are stored in {store.folder}.")
    implied = "json" if args.json else FORM_BY_SUFFIX.get(args.out.suffix.lower() if args.out else "", "notation")
    data = export(store.read(night_id), args.format or implied).encode()
    if args.out is None:
        sys.stdout.buffer.write(data)
        return
    try:
        args.out.write_bytes(data)
    except OSError as error:
        raise UpcardError(f"Cannot write {args.out}: {error.strerror}.") from None


def _delete(args: argparse.Namespace) -> None:
    from upcard.api.store import Store

    if args.night is None:
        raise UpcardError("Say which night to delete: 'upcard nights' lists them.")
    Store(args.data).delete(args.night)
    print(f"Deleted {args.night}.")
